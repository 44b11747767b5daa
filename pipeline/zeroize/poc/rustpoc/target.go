// Package rustpoc writes, builds and runs the PoC for one field or one variable of a Rust crate.
//
// The PoC is compiled as a part of the crate, so that private items are in reach, and linked with runtime/ into a program.
// For a field it makes a value of the type (values.go) and drops it. For a variable it makes the arguments and calls the
// function (source.go). Then it searches the stack and the freed blocks. What it looks for is learnt first (prove.go):
//
//  1. The object is recorded under two seeds. The 8-byte windows that differ are the secret. A field is read before the
//     drop; a variable is read at the end of its scope, by a guard in a twin build.
//  2. The twin's guard wipes the variable. What is left of the secret then are other copies, which the finding is not about.
//  3. The real build has no guard. More copies than those mean exit 0, and else exit 1.
//  4. Under the other seed, the real build must not find the secret.
package rustpoc

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

// Target is the finding that a PoC is for.
type Target struct {
	Finding zeroize.Finding
	// Name is that of the PoC's files, without an ending. Title heads its source, and Level is such as O3.
	Name, Title, Level string
	Setup              harness.Setup
}

// IsField reports whether a finding is about a field of a type, and not about a variable.
func IsField(f zeroize.Finding) bool { return f.LinkageName == "" }

// IsLeak reports whether a finding is about a value that is never dropped, whose block therefore stays allocated.
func IsLeak(f zeroize.Finding) bool {
	return !IsField(f) && f.Category == zeroize.MissingSourceZeroize && strings.HasPrefix(f.OriginalID, "F-RUST-SRC")
}

// Obstacle says why a finding can have no PoC, or returns "".
func Obstacle(f zeroize.Finding) string {
	switch {
	case f.MIR == nil && f.Assembly == nil:
		return "another tool made the finding, and it does not say where in the MIR its object is"
	case f.Category == zeroize.RegisterSpill:
		return "a spilled part cannot be told from other copies on the stack"
	case f.Category == zeroize.SecretCopy && f.Local == "":
		return "no variable holds the copy, so there is nothing to watch"
	case f.Object.Type == "crate":
		return "the finding is about the crate as a whole"
	}
	return ""
}

// subject is a target as found in its crate. Either field is set, or all that follows it.
type subject struct {
	member *cargo.Package
	record *cargo.Record
	crate  *program.Crate

	field *program.Field

	// function is what the PoC calls. The variable may lie in a closure or an async body of it.
	function    *program.Func
	declaration *rustsrc.Function
	variable    mir.Variable
	storage     program.Storage
}

func (p *Prover) locate(f zeroize.Finding) (*subject, error) {
	for _, member := range p.Packages {
		if p.Hash(member) != f.TUHash {
			continue
		}
		for _, record := range p.Records(member) {
			s := &subject{member: member, record: record, crate: p.Crate(record)}
			functions := p.functionsOf(s.crate)
			isInFile := func(file string) bool { return p.Shown(record, file) == f.Location.File }
			if IsField(f) && s.findField(f, isInFile) {
				return s, nil
			}
			if !IsField(f) && s.findVariable(f, functions) {
				return s, s.findFunction(functions)
			}
		}
	}
	return nil, harness.Unsupportedf("the build has no field or variable %s", f.Object.Name)
}

// findField prefers the type in the finding's file, since two modules may each have a Key.
func (s *subject) findField(f zeroize.Finding, isInFile func(string) bool) bool {
	best := -1
	for _, d := range s.crate.Defs() {
		i := slices.IndexFunc(d.Fields, func(field *program.Field) bool { return field.String() == f.Object.Name })
		if i < 0 || d.Declaration() == nil {
			continue
		}
		fit := 0
		if isInFile(d.Declaration().File) {
			fit++
		}
		if d.Fields[i].Line() == f.DeclLine {
			fit++
		}
		if fit > best {
			s.field, best = d.Fields[i], fit
		}
	}
	return s.field != nil
}

// findVariable takes the last of its name that is declared by the finding's line.
func (s *subject) findVariable(f zeroize.Finding, functions []*program.Func) bool {
	name, _, _ := strings.Cut(f.Object.Name, ".")
	for _, function := range functions {
		if function.Name != f.LinkageName {
			continue
		}
		for _, v := range function.Variables {
			if v.Name == name && v.Span.Line <= f.DeclLine && v.Span.Line >= s.variable.Span.Line && function.IsWritten(v) {
				s.function, s.variable = function, v
				s.storage = s.crate.Storage(function.PlaceType(v.Place))
			}
		}
	}
	return s.function != nil
}

func (s *subject) findFunction(functions []*program.Func) error {
	name, _, _ := strings.Cut(s.function.Name, "::{closure#")
	if i := slices.IndexFunc(functions, func(f *program.Func) bool { return f.Name == name }); i >= 0 && name != s.function.Name {
		s.function = functions[i]
	}
	s.declaration = s.function.Declaration()
	if s.declaration == nil || s.declaration.InMacro || s.declaration.Name != s.function.BaseName() {
		return harness.Unsupportedf("a macro writes %s, so no guard can be put in it", s.function.Title())
	}
	return nil
}

// title names what the PoC calls.
func (s *subject) title() string {
	if s.field != nil {
		return "the drop of " + s.field.Def.Name()
	}
	return s.function.Title()
}

// addGuard makes the edits of the twin build.
func (s *subject) addGuard(edits rustsrc.Edits, f zeroize.Finding) error {
	span := s.variable.Span
	source := s.crate.Source(span.File)
	declared := source.Offset(span.Line, span.Column)
	at := s.declaration.Body
	if let, found := source.LetAt(declared); found {
		at = let.End
	} else if declared > at {
		return harness.Unsupportedf("%s gets its value elsewhere than in a let, so no guard can follow it", s.variable.Name)
	}
	edits.Add(span.File, at, fmt.Sprintf(" let _auditdesk_guard = auditdesk_poc::watch(&raw const %s, %t);", f.Object.Name, f.Heap))
	if f.Category != zeroize.OptimizedAwayZeroize {
		return nil
	}
	if wipe, found := source.BeforeStatement(source.Offset(f.Location.Line, 1)); found {
		edits.Add(span.File, wipe, "auditdesk_poc::before_wipe(); ")
	}
	return nil
}
