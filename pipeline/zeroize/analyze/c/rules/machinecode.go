package rules

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
	"auditdesk/pipeline/zeroize/toolchain/machine"
)

// compiled is the machine code that comes from one source function, wherever that was inlined.
type compiled struct {
	program     *machine.Program
	file        string
	first, last int
	instrs      []emitted
	// columns has, for each line, the sorted columns of the calls and stores that clang found there.
	columns map[int][]int
}

// emitted is an instruction with its place in the function and, if it was inlined there, its place in the callee.
type emitted struct {
	*machine.Instr
	at      machine.Frame
	inlined *machine.Frame
}

func (c *checker) compiled(program *machine.Program, f *function) *compiled {
	code := &compiled{program: program, file: f.source.File, first: f.source.Line, columns: map[int][]int{}}
	for in := range f.Function.Instrs() {
		at := c.Module.Location(in)
		if at.File != code.file {
			continue
		}
		code.last = max(code.last, at.Line)
		if in.Op == "call" || in.Op == "store" {
			code.columns[at.Line] = append(code.columns[at.Line], at.Column)
		}
	}
	for _, columns := range code.columns {
		slices.Sort(columns)
	}
	host := ""
	for _, in := range program.Instrs {
		for depth, at := range in.Frames {
			// Code without a line is taken for this function's if it follows some that is.
			if !code.holds(at) && (at.Line != 0 || in.Function != host) {
				continue
			}
			e := emitted{Instr: in, at: at}
			if depth > 0 {
				e.inlined = &in.Frames[depth-1]
			}
			code.instrs, host = append(code.instrs, e), in.Function
		}
	}
	return code
}

func (code *compiled) holds(at machine.Frame) bool {
	return at.File == code.file && at.Line >= code.first && at.Line <= code.last
}

// comesFrom reports whether a place of the machine code is that of a call or store of clang's. Compilers differ in the column
// that they give a call, so it goes to the nearest one on its left.
func (code *compiled) comesFrom(at machine.Frame, source llvm.Location) bool {
	columns := code.columns[at.Line]
	if at.Line != source.Line || at.Column == 0 || len(columns) == 0 {
		return at.Line == source.Line
	}
	onTheLeft, _ := slices.BinarySearch(columns, at.Column+1)
	return columns[max(onTheLeft-1, 0)] == source.Column
}

// survives reports whether the machine code has a store or a call that can be a wipe's. In doubt it has.
func (c *checker) survives(code *compiled, o *object, z *memory.Access) bool {
	source := c.Module.Location(z.Instr)
	if source.File != code.file {
		return true
	}
	implicit := c.isImplicit(source)
	return slices.ContainsFunc(code.instrs, func(e emitted) bool {
		namedWipe := e.Kind == machine.Call && c.mayWipe(e.Callee, z)
		siteKnown := e.inlined != nil && z.Site.Line > 0
		atSite := siteKnown && e.isInlinedFrom(z.Site)
		switch {
		case !namedWipe && !e.mayStore():
			return false
		case code.comesFrom(e.at, source):
			// An inlined helper may store other things too, such as a flag.
			return namedWipe || atSite || !siteKnown
		case implicit:
			return atSite || e.endsScope(z, source.Line, namedWipe)
		case e.at.Line == 0:
			// Wipes that have been merged have no line.
			return namedWipe || len(o.final) > 1
		}
		// A line of which clang knows nothing lies behind an #if for this compiler.
		return namedWipe && len(code.columns[e.at.Line]) == 0
	})
}

// mayStore reports whether an instruction is a store, or a call through a pointer.
func (e emitted) mayStore() bool {
	return e.Kind == machine.Store || e.Kind == machine.Call && e.Callee == ""
}

func (e emitted) isInlinedFrom(site llvm.Location) bool {
	return e.inlined.Line == site.Line && e.inlined.File == site.File
}

// endsScope reports whether an instruction can be the wipe of a destructor or a scope guard that runs at a line.
func (e emitted) endsScope(z *memory.Access, line int, namedWipe bool) bool {
	if e.inlined == nil {
		return namedWipe
	}
	return z.Indirect && e.at.Line == line
}

// isImplicit reports whether a call is one that the compiler adds at the end of a scope, for which compilers give different places.
func (c *checker) isImplicit(at llvm.Location) bool {
	line := c.Text(at.File, at.Line)
	return at.Column > 0 && at.Column <= len(line) && line[at.Column-1] == '}'
}

// mayWipe reports whether a call of a function can be what a wipe has become.
func (c *checker) mayWipe(symbol string, z *memory.Access) bool {
	if symbol == "" {
		return false
	}
	// These cover __memset_chk, __aeabi_memclr4 and __explicit_bzero_chk.
	fills := strings.Contains(symbol, "memset") || strings.Contains(symbol, "memclr") || strings.Contains(symbol, "bzero")
	same := symbol == z.Callee || memory.SourceName(c.Module, symbol) == memory.SourceName(c.Module, z.Callee)
	return fills || same || isFillHelper(symbol) || c.Library.Wipes(symbol) || c.Index.Wipes(c.Number, symbol)
}

// quote shows the machine code where that of a line would be: after the last instruction from the lines before it.
func (code *compiled) quote(level string, line int) *zeroize.Excerpt {
	const before, after = 7, 5
	near, lineOf := code.instrs[0], map[int]int{}
	for _, e := range code.instrs {
		lineOf[e.Index] = e.at.Line
		isEffect := e.Kind != machine.Other
		if isEffect && e.Function == near.Function && e.at.Line <= line && e.at.Line >= near.at.Line {
			near = e
		}
	}
	excerpt := &zeroize.Excerpt{Level: level}
	var text []string
	for _, in := range code.program.Instrs[max(near.Index-before, 0):min(near.Index+after+1, len(code.program.Instrs))] {
		if in.Function != near.Function {
			continue
		}
		shown := "  " + in.Text
		if lineOf[in.Index] > 0 {
			shown += fmt.Sprintf("  # line %d", lineOf[in.Index])
		}
		text = append(text, shown)
		if in == near.Instr {
			excerpt.Mark = len(text)
		}
	}
	excerpt.Text = strings.Join(text, "\n")
	return excerpt
}
