package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

var (
	staleSlot = fault{Assembly, zeroize.StackRetention, zeroize.High}
	spill     = fault{Assembly, zeroize.RegisterSpill, zeroize.Medium}
)

// slot is a secret variable whose bytes lie on the stack.
type slot struct {
	*object
	// moved is where it is moved away unwiped, or nil.
	moved *program.Exit
}

// watchSlot takes the variables that are moved or wiped. One that just dies has a finding already.
func (c *checker) watchSlot(o *object, walk program.Walk) {
	moved := firstExit(walk, inState(program.HandedOn))
	if !c.config.Zeroize.EnableASM || o.variable == nil || o.storage.Inline < c.Crate.MinBytes || !o.secret.Sure && !c.wide() {
		return
	}
	if !c.holdsInline(o.storage.Def) {
		return
	}
	isWipedSecret := o.wipe != "" && (!o.secret.ByWipe || c.wide())
	if moved != nil || isWipedSecret {
		c.slots = append(c.slots, slot{o, moved})
	}
}

// firstUse is the statement that gives the variable its value, or for a parameter the function's first.
func (s slot) firstUse() *mir.Statement {
	for statement := range s.function.Statements() {
		if statement.Assigns() && statement.Place.Local == s.variable.Place.Local {
			return statement
		}
	}
	return s.function.Blocks[0].Statements[0]
}

// holdsInline is false for one of the crate's types whose secrets lie on the heap, or in inner types that are watched themselves.
func (c *checker) holdsInline(d *program.Def) bool {
	return !c.isReported(d) || slices.ContainsFunc(d.Fields, func(field *program.Field) bool {
		storage := field.Storage()
		return c.secrets.OfField(field) != nil && storage.Inline >= c.Crate.MinBytes && !c.isReported(storage.Def)
	})
}

// frameSlot is an entry of LLVM's remark on the layout of a stack frame:
//
//	Offset: [SP-64], Type: Variable, Align: 8, Size: 32
//	    key @ src/lib.rs:21
type frameSlot struct {
	offset, size int
	spill        bool
	variables    []string
}

var slotLine = regexp.MustCompile(`^Offset: \[SP([-+]\d+)\], Type: (\w+), Align: \d+, Size: (\d+)`)

// frames returns the slots of each function, by its symbol.
func frames(remarks string) map[string][]*frameSlot {
	all, symbol := map[string][]*frameSlot{}, ""
	for line := range strings.Lines(remarks) {
		line = strings.TrimSpace(line)
		slots := all[symbol]
		if name, ok := strings.CutPrefix(line, "Function: "); ok {
			symbol = name
		} else if m := slotLine.FindStringSubmatch(line); m != nil {
			s := &frameSlot{spill: m[2] == "Spill"}
			s.offset, _ = strconv.Atoi(m[1])
			s.size, _ = strconv.Atoi(m[3])
			all[symbol] = append(slots, s)
		} else if len(slots) > 0 && strings.Contains(line, " @ ") {
			slots[len(slots)-1].variables = append(slots[len(slots)-1].variables, line)
		}
	}
	return all
}

func (s *frameSlot) holds(o *object) bool {
	return slices.ContainsFunc(s.variables, func(v string) bool {
		return strings.HasPrefix(v, o.name+" @ ") && strings.HasSuffix(v, fmt.Sprintf("%s:%d", o.file, o.line))
	})
}

func (c *checker) judgeSlots(m *llvm.Module, code Optimised) {
	if code.IR != "" && code.Assembly == "" && len(c.slots) > 0 {
		c.Gaps = append(c.Gaps, "the assembly of "+c.Crate.Name+" is not that of x86-64, so its stack was not looked at")
		return
	}
	layouts := frames(code.Remarks)
	for _, s := range c.slots {
		function := compiledFunction(m, s.function)
		if function == nil {
			continue
		}
		asm := readAssembly(code.Assembly, function.Name)
		var spills []*frameSlot
		for _, place := range layouts[function.Name] {
			switch {
			case !place.holds(s.object):
			case place.spill:
				spills = append(spills, place)
			case s.moved != nil && int64(place.size) >= c.Crate.MinBytes:
				c.judgeMove(s, place, asm)
			}
		}
		c.judgeSpills(s, spills, asm)
	}
}

// judgeMove reports a slot that the code copies from last. One that it wipes, or lends to the new owner, holds no stale copy.
func (c *checker) judgeMove(s slot, place *frameSlot, asm *assembly) {
	uses := asm.uses(place)
	if len(uses) == 0 || !asm.copiesFrom(uses[len(uses)-1]) {
		return
	}
	// Such moves have one cause and one fix, in the type.
	d := s.storage.Def
	if first := c.movedTypes[d]; first != nil {
		first.note(zeroize.FromASM, "Moving `%s` in `%s` leaves a copy too, at %s:%d.", s.name, s.function.Title(), c.Path(s.file), s.line)
		return
	}
	f := c.report(s.object, staleSlot, "Moving `%s` leaves its bytes on the stack of `%s`.", s.name, s.function.Title())
	c.locate(f, s.function, s.moved.Cause.At)
	f.note(zeroize.FromASM, "At %s it has a slot of %d bytes at SP%+d, which is copied from and never overwritten.",
		c.level(), place.size, place.offset)
	f.Assembly = asm.excerpt(c.level(), uses[len(uses)-1])
	if d != nil && d.Crate == c.Crate {
		c.movedTypes[d] = f
		f.fix("Keep the secret of `"+d.Name()+"` in a `Box`, and fill it there, so that a move copies only a pointer.", c.boxedFields(d))
		return
	}
	if s.storage.Wiping {
		f.fix("Keep `"+s.name+"` in a `Box` from the start, so that only a pointer is moved.",
			"let mut "+s.name+" = Box::new("+blank(s.typ)+");")
		return
	}
	f.fix("Fill the secret in its final place, or wipe `"+s.name+"` after it has been copied there.", s.name+".zeroize();")
}

func (c *checker) judgeSpills(s slot, spills []*frameSlot, asm *assembly) {
	size, first := 0, -1
	for _, place := range spills {
		if uses := asm.uses(place); len(uses) > 0 {
			size, first = size+place.size, uses[0]
		}
	}
	// What is spilled of a struct with several fields may be a length or a pointer.
	if d := s.storage.Def; first < 0 || s.storage.Heap || d != nil && len(d.Fields) > 1 {
		return
	}
	f := c.report(s.object, spill, "Parts of `%s` are spilled to the stack of `%s`, where no wipe reaches them.",
		s.name, s.function.Title())
	f.note(zeroize.FromASM, "At %s, spill slots of %d bytes in all hold it.", c.level(), size)
	f.Assembly, f.MIR = asm.excerpt(c.level(), first), excerpt(s.function, s.firstUse(), nil)
	f.fix("Keep `"+s.name+"` behind a reference that the optimiser cannot see through, or overwrite the stack after the call.",
		"let "+s.name+" = core::hint::black_box(&mut "+s.name+");")
}

// assembly is the instructions of one function of x86-64, up to its last return. What follows that handles panics.
type assembly struct {
	lines []string
	// base is the register through which slots are reached, and distance how far it lies below the stack pointer of the entry.
	base     string
	distance int
}

func readAssembly(text, symbol string) *assembly {
	_, body, _ := strings.Cut(text, "\n"+symbol+":")
	body, _, _ = strings.Cut(body, ".Lfunc_end")
	a, end := &assembly{base: "%rsp"}, 0
	for line := range strings.Lines(body) {
		line = wording.OneLine(line)
		word, rest, _ := strings.Cut(line, " ")
		switch n, _ := strconv.Atoi(rest); {
		case word == ".cfi_def_cfa_register" && rest == "%rbp":
			a.base, a.distance = rest, 8
		case word == ".cfi_def_cfa_offset" && a.base == "%rsp":
			a.distance = max(a.distance, n-8)
		case line != "" && line[0] != '.':
			a.lines = append(a.lines, line)
		}
		if word == "retq" {
			end = len(a.lines)
		}
	}
	a.lines = a.lines[:end]
	return a
}

// frameOperand matches the 24(%rsp) of: movups 24(%rsp), %xmm0
var frameOperand = regexp.MustCompile(`(-?\d*)\((%r[sb]p)[,)]`)

// uses returns the positions of the instructions that name a slot.
func (a *assembly) uses(place *frameSlot) []int {
	var uses []int
	for i, line := range a.lines {
		m := frameOperand.FindStringSubmatch(line)
		if m == nil || m[2] != a.base {
			continue
		}
		displacement, _ := strconv.Atoi(m[1])
		if offset := displacement - a.distance - place.offset; offset >= 0 && offset < place.size {
			uses = append(uses, i)
		}
	}
	return uses
}

// copiesFrom reports whether an instruction loads from the stack, or passes its address to memcpy as the source.
func (a *assembly) copiesFrom(i int) bool {
	line := a.lines[i]
	if strings.HasPrefix(line, "lea") && strings.HasSuffix(line, "%rsi") {
		call := slices.IndexFunc(a.lines[i:], func(line string) bool { return strings.HasPrefix(line, "call") })
		return call >= 0 && strings.Contains(a.lines[i+call], "memcpy")
	}
	return strings.HasPrefix(strings.TrimPrefix(line, "v"), "mov") && !strings.HasSuffix(line, ")")
}

func (a *assembly) excerpt(level string, marked int) *zeroize.Excerpt {
	const before, after = 6, 6
	text := strings.Join(a.lines[max(marked-before, 0):min(marked+after+1, len(a.lines))], "\n")
	return &zeroize.Excerpt{Level: level, Text: readable(text), Mark: min(marked, before) + 1}
}

var mangled = regexp.MustCompile(`_(?:R|ZN)[\w.$]+`)

// readable spells the symbols in some code as Rust does. Their hashes differ from one folder to the next.
func readable(code string) string {
	return mangled.ReplaceAllStringFunc(code, func(symbol string) string { return demangle.Filter(symbol, demangle.NoTemplateParams) })
}
