package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// build is a unit's IR at one optimisation level, indexed by the source function that each instruction comes from.
type build struct {
	level  string
	module *llvm.Module
	// code lists, for a source function, its instructions in every function that it was inlined into.
	code      map[origin][]placed
	resolvers map[*llvm.Function]*memory.Resolver
	// probes are the stack slots found in the assembly, once that is made.
	assembled bool
	probes    []*probe
}

type origin struct{ file, function string }

// placed is an instruction with its place in one source function. Depth counts the calls inlined below that place.
type placed struct {
	*llvm.Instr
	at    llvm.Location
	depth int
}

func newBuild(level string, m *llvm.Module, objects []*object) *build {
	b := &build{level: level, module: m, code: map[origin][]placed{}, resolvers: map[*llvm.Function]*memory.Resolver{}}
	for _, o := range objects {
		b.code[o.origin()] = nil
	}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			chain := m.Locations(in)
			if source, ok := f.Subprogram(); len(chain) == 0 && ok && (in.Op == "store" || in.Op == "call") {
				chain = []llvm.Location{{File: source.File, Function: source.Name}}
			}
			for depth, at := range chain {
				if list, ok := b.code[origin{at.File, at.Function}]; ok {
					b.code[origin{at.File, at.Function}] = append(list, placed{in, at, depth})
				}
			}
		}
	}
	return b
}

func (o *object) origin() origin { return origin{o.in.source.File, o.in.source.Name} }

func (b *build) resolve(in *llvm.Instr, v llvm.Value) memory.Ref {
	f := in.Block.Function
	if b.resolvers[f] == nil {
		b.resolvers[f] = memory.NewResolver(b.module, f)
	}
	return b.resolvers[f].Resolve(v)
}

// suffixes are what the optimiser adds to a value's name when it inlines, splits or replaces it:
// %key may become %key3, %key.i.i or %key.sroa.0.1.
var suffixes = regexp.MustCompile(`^(?:\d*\.(?:i|sroa(?:\.\d+)*))*\d*$`)

// sameSlot reports whether an optimised alloca can stem from the one at O0.
func sameSlot(optimised, region *memory.Region) bool {
	name := strings.TrimRight(region.Address, "0123456789")
	if region.Local != nil && region.Local.Arg == 0 {
		name = "%" + region.Local.Name
	}
	rest, ok := strings.CutPrefix(optimised.Address, name)
	return ok && suffixes.MatchString(rest)
}

// slot is where a stack region lies in optimised code.
type slot struct {
	alloca *llvm.Instr
	// born is the instruction after which it is in use.
	born *llvm.Instr
}

// slot finds the stack slot of a region that is declared, or first used, at a line.
func (b *build) slot(o *object, region *memory.Region, line int) (slot, bool) {
	var best slot
	distance := -1
	for _, p := range b.code[o.origin()] {
		if p.depth > 0 || !strings.HasPrefix(p.Calls(), "llvm.lifetime.start") || p.at.Line > line {
			continue
		}
		r := b.resolve(p.Instr, p.Arg(len(p.Args)-1)).Region
		if r != nil && sameSlot(r, region) && !strings.Contains(r.Address, ".sroa") && (distance < 0 || line-p.at.Line < distance) {
			best, distance = slot{p.Block.Function.Def(r.Address), p.Instr}, line-p.at.Line
		}
	}
	// A variable that a goto jumps over has no lifetime markers.
	if f := b.module.Function(o.in.Function.Name); distance < 0 && f != nil {
		if alloca := f.Def(region.Address); alloca != nil && alloca.Op == "alloca" {
			best = slot{alloca, alloca}
		}
	}
	return best, best.alloca != nil && len(best.alloca.Args) == 0
}

// remnant is an instruction that is left of a wipe. Its span is Whole where its place is not known.
type remnant struct {
	placed
	span  memory.Span
	sized bool
}

// remnants returns what is left of the wipes of an object, by the wipes' places.
func (c *checker) remnants(b *build, o *object, wipes []*memory.Access) []remnant {
	var left []remnant
	byGuard := slices.ContainsFunc(wipes, func(z *memory.Access) bool { return z.Indirect })
	for _, p := range b.code[o.origin()] {
		// Code that two places share has line 0.
		if p.at.Line != 0 && !slices.ContainsFunc(wipes, func(z *memory.Access) bool { return c.Module.Location(z.Instr) == p.at }) {
			continue
		}
		if byGuard && p.Op == "call" && !strings.HasPrefix(p.Calls(), "llvm.") {
			// The guard was not inlined, or has a barrier.
			left = append(left, remnant{placed: p, span: memory.Whole})
			continue
		}
		targets, size := c.overwrites(b, p.Instr)
		for _, target := range targets {
			ref := b.resolve(p.Instr, target)
			if c.mayPointInto(b, o, p.Instr, ref.Region) {
				left = append(left, newRemnant(o, p, ref, size))
			}
		}
	}
	return left
}

// inStackSlot reports whether the object's bytes lie on the stack, which a container's do not.
func (o *object) inStackSlot() bool { return o.Stack && !isContainer(o.typ) }

// mayPointInto reports whether a region that an instruction of optimised code overwrites can be the object.
func (c *checker) mayPointInto(b *build, o *object, in *llvm.Instr, region *memory.Region) bool {
	onStack := region != nil && region.Stack
	switch {
	case onStack && o.inStackSlot():
		return sameSlot(region, o.Region)
	case onStack && in.Op == "store" && (o.life == freed || isContainer(o.typ)):
		// A store to the stack resets the owner, and leaves the block as it was.
		return false
	}
	return o.life != freed || !c.otherBlock(b, o, in.Block.Function, region)
}

func newRemnant(o *object, p placed, to memory.Ref, size int64) remnant {
	// The offsets in a piece of a slot that has been split are not the object's.
	wholeSlot := to.Region != nil && to.Region.Stack && !strings.Contains(to.Region.Address, ".sroa")
	if wholeSlot && o.inStackSlot() && to.Exact && size > 0 {
		return remnant{placed: p, span: to.Span(size), sized: true}
	}
	return remnant{placed: p, span: memory.Whole}
}

// otherBlock reports whether a region of optimised code is plainly not a heap object. Two wipes of one macro have
// one place in the source, and only this tells them apart.
func (c *checker) otherBlock(b *build, o *object, in *llvm.Function, region *memory.Region) bool {
	if region == nil || in.Name != o.in.Function.Name {
		return false
	}
	own, other := provenance(c.Module, o.in.Function, o.Region), provenance(b.module, in, region)
	return own != "" && other != "" && own != other
}

// provenance names where a region comes from, in a way that optimisation does not change, or is "".
func provenance(m *llvm.Module, f *llvm.Function, region *memory.Region) string {
	switch {
	case region.Param > 0:
		// What the optimiser makes of a promoted argument has a dot in its name.
		if name := f.Params[region.Param-1].Text; !strings.Contains(name, ".") {
			return name
		}
	case len(region.Origins) == 1 && !region.Reassigned() && slices.Contains([]string{"malloc", "calloc"}, region.Origins[0].Calls()):
		if at := m.Locations(region.Origins[0]); len(at) == 1 && at[0].Line > 0 {
			return fmt.Sprint(at[0].Line, at[0].Column)
		}
	}
	return ""
}

// isFillHelper reports whether a function is std::fill, or one such as std::__fill_a that optimised code calls in its place.
func isFillHelper(symbol string) bool {
	f := cxx.Parse(symbol)
	return f.InStd() && f.StdClass() == "" && strings.Contains(f.Base, "fill")
}

// overwrites returns the pointers through which an instruction may wipe, and how many bytes if that is known.
func (c *checker) overwrites(b *build, in *llvm.Instr) ([]llvm.Value, int64) {
	name := in.Calls()
	switch {
	case in.Op == "store" && !strings.HasPrefix(in.Arg(0).Text, "%") && in.Arg(0).Global() == "":
		return []llvm.Value{in.Arg(1)}, b.module.SizeOf(in.Arg(0).Type)
	case in.Op != "call" || in.Callee.Text == "asm":
	case strings.HasPrefix(name, "llvm.memset"):
		size, _ := in.Arg(2).Int()
		return []llvm.Value{in.Arg(0)}, size
	case name == "" || c.Library.Wipes(name) || isFillHelper(name) || c.Index.Wipes(c.Number, name):
		return slices.DeleteFunc(slices.Clone(in.Args), func(v llvm.Value) bool { return !v.Pointer() }), 0
	}
	return nil, 0
}
