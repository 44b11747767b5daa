package program

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// Func is a function, a closure or the body of an async function.
type Func struct {
	*mir.Body
	Crate *Crate

	// definitions has, for each local that is assigned once, that statement. consumers has the first that takes its value.
	definitions, consumers []*mir.Statement
	calls                  map[*mir.Statement]*Call
	borrows                *borrows
	accesses               map[*mir.Statement][]Access
	wipes                  []Wipe
	summarised             bool
}

// Type is that of a local.
func (f *Func) Type(local int) *mir.Type { return f.Crate.Type(f.Locals[local].Type) }

// PlaceType is the type of a place.
func (f *Func) PlaceType(p mir.Place) *mir.Type { return f.project(p, nil) }

// OperandType is Opaque for a constant.
func (f *Func) OperandType(arg mir.Operand) *mir.Type {
	if arg.Constant != "" {
		return &mir.Type{}
	}
	return f.PlaceType(arg.Place)
}

// project shows each step of a place to visit, if that is set, with the type and the variant that it starts from.
func (f *Func) project(p mir.Place, visit func(owner *mir.Type, variant string, s mir.Step)) *mir.Type {
	t, variant := f.Type(p.Local), ""
	for _, s := range p.Steps {
		if s.Kind == mir.Downcast {
			variant = s.Text
			continue
		}
		if visit != nil {
			visit(t, variant, s)
		}
		if s.Kind == mir.Field {
			t, variant = f.Crate.Type(s.Text), ""
		} else {
			t = t.Inner()
		}
	}
	return t
}

func (f *Func) index() {
	if f.definitions != nil {
		return
	}
	f.definitions, f.consumers = make([]*mir.Statement, len(f.Locals)), make([]*mir.Statement, len(f.Locals))
	counts := make([]int, len(f.Locals))
	for s := range f.Statements() {
		if s.Assigns() && (len(s.Place.Steps) == 0 || s.Place.Steps[0].Kind != mir.Deref) {
			counts[s.Place.Local]++
			f.definitions[s.Place.Local] = s
		}
		for _, arg := range s.Args {
			if arg.Constant == "" && s.Kind != mir.Borrow && s.Kind != mir.Discriminant && f.consumers[arg.Place.Local] == nil {
				f.consumers[arg.Place.Local] = s
			}
		}
	}
	for local, count := range counts {
		if count != 1 || f.IsParam(local) {
			f.definitions[local] = nil
		}
	}
}

// IsParam reports whether a local is a parameter.
func (f *Func) IsParam(local int) bool { return local >= 1 && local <= len(f.Params) }

// Definition returns the one statement that gives an operand's local its value, or nil.
func (f *Func) Definition(arg mir.Operand) *mir.Statement {
	f.index()
	if arg.Constant != "" {
		return nil
	}
	return f.definitions[arg.Place.Local]
}

// maxChain bounds how far a value is followed through temporaries.
const maxChain = 12

// Origin follows an operand back through copies, borrows, casts and the calls that are named, to where its value is made.
func (f *Func) Origin(arg mir.Operand, through ...string) *mir.Statement {
	var s *mir.Statement
	for range maxChain {
		s = f.Definition(arg)
		if s == nil || len(s.Args) == 0 || s.Args[0].Constant != "" {
			break
		}
		if s.Kind != mir.Use && s.Kind != mir.Borrow && s.Kind != mir.Cast && !f.Calls(s, through...) {
			break
		}
		arg = s.Args[0]
	}
	return s
}

// Destination follows the value that a statement assigns through the temporaries, to the statement that uses or keeps it.
func (f *Func) Destination(s *mir.Statement) *mir.Statement {
	f.index()
	for range maxChain {
		if s.Kind != mir.Use || len(s.Place.Steps) > 0 || f.VariableIn(s.Place.Local) != nil || f.consumers[s.Place.Local] == nil {
			break
		}
		s = f.consumers[s.Place.Local]
	}
	return s
}

// Consumer returns the first statement that takes a local's value, or nil.
func (f *Func) Consumer(local int) *mir.Statement {
	f.index()
	return f.consumers[local]
}

// VariableIn returns the variable that a local is, or nil for a temporary.
func (f *Func) VariableIn(local int) *mir.Variable {
	for i, v := range f.Variables {
		if v.Place.Local == local && len(v.Place.Steps) == 0 && f.IsWritten(v) {
			return &f.Variables[i]
		}
	}
	return nil
}

// IsConstant reports whether an operand is known when the crate is compiled, or is an empty or zeroed value.
func (f *Func) IsConstant(arg mir.Operand) bool { return f.isConstant(arg, maxChain/2) }

func (f *Func) isConstant(arg mir.Operand, depth int) bool {
	if arg.Constant != "" {
		return true
	}
	s := f.Definition(arg)
	// A variable may have been filled through a reference since.
	return depth > 0 && s != nil && f.VariableIn(arg.Place.Local) == nil && f.givesConstant(s, depth-1)
}

func (f *Func) givesConstant(s *mir.Statement, depth int) bool {
	args := s.Args
	switch {
	case s.Kind != mir.Call:
	case f.Calls(s, library.Blanks...):
		return true
	case !f.Call(s).IsStandard() || f.Call(s).UsesEnvOrFiles():
		return false
	case f.Calls(s, "from_elem") && len(args) > 0:
		args = args[:1]
	}
	return !slices.ContainsFunc(args, func(arg mir.Operand) bool { return !f.isConstant(arg, depth) })
}

// Integer returns the value of an operand, or -1 if that is not known.
func (f *Func) Integer(arg mir.Operand) int64 {
	if s := f.Origin(arg); s != nil && s.Kind == mir.Use {
		arg = s.Args[0]
	}
	return f.Crate.length(arg.Constant)
}

// Span is that of a statement or, for one from a macro of another crate, that of the nearest statement of the function's own.
func (f *Func) Span(s *mir.Statement) mir.Span {
	own := f.Locals[0].Span
	for block := s.Block; block >= max(0, s.Block-4) && s.Span.File != own.File; block-- {
		statements := f.Blocks[block].Statements
		if block == s.Block {
			statements = statements[:s.Index]
		}
		for _, earlier := range slices.Backward(statements) {
			if earlier.Span.File == own.File {
				return earlier.Span
			}
		}
	}
	if s.Span.File != own.File {
		return own
	}
	return s.Span
}

// IsCoroutine reports whether this is the body of an async function or block.
func (f *Func) IsCoroutine() bool {
	return len(f.Params) > 0 && strings.Contains(f.Params[0], "Pin<&mut {async ") && strings.HasSuffix(f.Name, "}")
}
