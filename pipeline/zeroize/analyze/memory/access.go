package memory

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Kind is what an access does.
type Kind int

// The kinds of access.
const (
	Read Kind = iota
	// Write may put a secret there.
	Write
	// Zero overwrites with a constant.
	Zero
	Free
	Lock
	// Mention is the use of a pointer that may lead to the region.
	Mention
	// Move hands the content of a C++ container to another.
	Move
	// Call is an open call, which Index.Apply replaces with the effects of its callee.
	Call
)

// Point is a place in a function: before the instruction Index of a block, or at the block's start if that is -1.
type Point struct {
	Block *llvm.Block
	Index int
}

// Access is one thing that a function does to a region.
type Access struct {
	Kind  Kind
	Instr *llvm.Instr
	// At is where it has taken effect: at the instruction or, for a loop, at the loop's exit.
	At   Point
	Ref  Ref
	Span Span
	// Sized is set where Span is just the bytes touched, and not a bound on them.
	Sized bool
	// Callee is the function called, if any, and Arg the position of the pointer among its arguments.
	Callee string
	Arg    int
	// Parameter is the name that the callee gives the argument.
	Parameter string
	// ByValue is set for a Read that hands the callee a copy which it does not wipe.
	ByValue bool
	// From is the source of a Write that is a copy.
	From Ref
	// Indirect is set for a Zero by an object that only holds a pointer to the region: a scope guard or a closure.
	Indirect bool
	Wipe
}

// Wipe describes a Zero.
type Wipe struct {
	Length Length `json:",omitzero"`
	// Durable is set where the code takes care that the compiler keeps it.
	Durable bool `json:",omitempty"`
	// Loop is set for a loop of stores, and Store for a single one.
	Loop  bool `json:",omitempty"`
	Store bool `json:",omitempty"`
	// Incidental is set where the callee has other work to do on the object, as the last step of a hash has.
	Incidental bool `json:",omitempty"`
	// Site is where the callee itself wipes.
	Site llvm.Location `json:",omitzero"`
}

// Body is a function with its accesses.
type Body struct {
	*Resolver
	library *Library
	reach   map[*llvm.Block][]bool
	loops   []loop
	// exits return or throw, and fatalCalls never return.
	exits, fatalCalls []Point
	tracked           map[string]bool
}

// Scan lists the accesses of a function's unoptimised IR.
func Scan(m *llvm.Module, f *llvm.Function, library *Library) *Body {
	b := &Body{Resolver: NewResolver(m, f), library: library, reach: map[*llvm.Block][]bool{}}
	live := b.reachable(f.Blocks[0])
	for in := range f.Instrs() {
		if in.Block.Index > 0 && !live[in.Block.Index] {
			continue
		}
		if leaves(in) {
			b.exits = append(b.exits, Point{in.Block, in.Index})
		}
		switch in.Op {
		case "load":
			b.note(Read, in, b.Resolve(in.Arg(0)), Length{Bytes: m.SizeOf(in.Type)})
			// Resolved now, so that a region has its name even if it is only handed on.
			b.Resolve(llvm.Value{Text: in.Result})
		case "store":
			b.store(in)
		case "atomicrmw", "cmpxchg":
			b.note(Write, in, b.Resolve(in.Arg(0)), Length{})
		case "call":
			b.call(in)
		}
	}
	b.findLoops()
	for _, region := range b.Regions {
		b.copyToTargets(region)
	}
	for _, region := range b.Regions {
		b.boundWrites(region)
		b.liftLoops(region)
	}
	b.noteMentions()
	for _, region := range b.Regions {
		b.promotePatterns(region)
	}
	return b
}

// note adds an access. It returns one in any case, so that callers can fill it in without a check.
func (b *Body) note(kind Kind, in *llvm.Instr, ref Ref, length Length) *Access {
	n := length.Constant()
	a := &Access{Kind: kind, Instr: in, At: Point{in.Block, in.Index}, Ref: ref, Span: ref.Span(n)}
	a.Sized = ref.Exact && !ref.Inside && n > 0
	a.Length = length
	if in.Op == "call" {
		a.Callee = b.Callee(in)
	}
	if ref.Region != nil && ref.Region != pending {
		ref.Region.Accesses = append(ref.Region.Accesses, a)
	}
	return a
}

func (b *Body) store(in *llvm.Instr) {
	value, to := in.Arg(0), b.Resolve(in.Arg(1))
	size := Length{Bytes: b.Module.SizeOf(value.Type)}
	_, constant := value.Int()
	switch {
	case b.origin(value).Zero() || constant && in.Volatile && !to.Exact:
		a := b.note(Zero, in, to, size)
		a.Store, a.Durable = true, in.Volatile
	case constant && to.Exact && !to.Inside:
		// A flag or a counter that is set holds no secret.
	case value.Pointer():
		if held := b.Resolve(value).Region; held != nil && to.Region != nil && !b.isVariable(to) {
			to.Region.holds = append(to.Region.holds, held)
			b.note(Mention, in, b.Resolve(value), Length{})
		}
	default:
		b.note(Write, in, to, size).From = b.copied(value)
	}
}

// Callee names the function that is called, or the global that holds a pointer to it, or else is "".
func (r *Resolver) Callee(in *llvm.Instr) string {
	callee := r.origin(in.Callee)
	if load := r.Function.Def(callee.Text); load != nil && load.Op == "load" {
		callee = load.Arg(0)
		// A pointer that starts out as memset is the usual way to hide one from the optimiser.
		if target := (llvm.Value{Text: r.Module.Globals[callee.Global()]}).Global(); isMemset(target) {
			return target
		}
	}
	if target, ok := r.Module.Aliases()[callee.Global()]; ok {
		return target
	}
	return callee.Global()
}

func (b *Body) call(in *llvm.Instr) {
	if b.NeverReturns(in) {
		b.fatalCalls = append(b.fatalCalls, Point{in.Block, in.Index})
	}
	name := b.Callee(in)
	if isMarker(name) || b.libraryCall(in, name) {
		return
	}
	for i, arg := range in.Args {
		if !arg.Pointer() {
			continue
		}
		kind := Call
		if in.Callee.Text == "asm" {
			if in.Barrier || !strings.Contains(in.Callee.Attrs, "=") {
				continue
			}
			kind = Write
		}
		a := b.note(kind, in, b.Resolve(arg), Length{})
		a.Arg = i
		if cxx.EndsObject(name) && a.Ref.Region != nil {
			a.Ref.Region.Destructors = append(a.Ref.Region.Destructors, a)
		}
	}
}

// copyToTargets repeats what is done through a pointer with several targets on each target that it may have at the time.
func (b *Body) copyToTargets(pointer *Region) {
	var assigned []Point
	var targets []Ref
	for _, store := range pointer.assignments {
		if target := b.Resolve(store.Arg(0)); target.Region != pointer {
			assigned = append(assigned, Point{store.Block, store.Index})
			targets = append(targets, target)
		}
	}
	for i, target := range targets {
		if target.Region == nil || !target.Region.Stack && target.Region.Param == 0 {
			continue
		}
		pointsThere := b.until(assigned[i], assigned)
		for _, a := range pointer.Of(Read, Write, Zero, Call) {
			if pointsThere(a.At) && (a.Kind != Zero || !a.Store) {
				same := *a
				same.Ref, same.Sized = target, false
				same.Ref.Exact, same.Span = false, target.Span(0)
				target.Region.Accesses = append(target.Region.Accesses, &same)
			}
		}
	}
}

// promotePatterns takes a memset of a pattern other than zero for a wipe where nothing can see the pattern.
func (b *Body) promotePatterns(region *Region) {
	if !region.Stack && len(region.Of(Free)) == 0 {
		return
	}
	for _, a := range region.Of(Write) {
		if _, constant := a.Instr.Arg(1).Int(); constant && isMemset(a.Callee) && !b.Precedes(a, region.Of(Read, Mention, Call)) {
			a.Kind = Zero
		}
	}
}

// noteMentions notes, on each region, the calls and reads that may reach it through another.
func (b *Body) noteMentions() {
	added := map[*Region][]*Access{}
	for _, region := range b.Regions {
		for _, held := range region.reaches() {
			for _, a := range region.Accesses {
				if a.Kind == Call || a.Kind == Read && !region.Stack {
					added[held] = append(added[held], &Access{Kind: Mention, Instr: a.Instr, At: a.At, Span: Whole})
				}
			}
		}
	}
	for region, mentions := range added {
		region.Accesses = append(region.Accesses, mentions...)
	}
}

// reaches lists the stack slots that may be reached through a region, in up to two steps.
func (r *Region) reaches() []*Region {
	var all []*Region
	add := func(held *Region) {
		if held.Stack && held != r && !slices.Contains(all, held) {
			all = append(all, held)
		}
	}
	for _, held := range r.holds {
		add(held)
		for _, further := range held.holds {
			add(further)
		}
	}
	return all
}

// Of lists the region's accesses of the given kinds.
func (r *Region) Of(kinds ...Kind) []*Access {
	var list []*Access
	for _, a := range r.Accesses {
		if slices.Contains(kinds, a.Kind) {
			list = append(list, a)
		}
	}
	return list
}

// Operand returns the pointer through which a call makes an access.
func (b *Body) Operand(a *Access) llvm.Value {
	return a.Instr.Arg(slices.IndexFunc(a.Instr.Args, func(arg llvm.Value) bool { return arg.Pointer() && b.Resolve(arg) == a.Ref }))
}
