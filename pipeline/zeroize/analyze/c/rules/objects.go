package rules

import (
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// lifetime says how an object ends.
type lifetime int

const (
	// onStack ends with the function.
	onStack lifetime = iota
	// freed ends at a free.
	freed
	// destroyed is a member, and ends with the destructor of its class.
	destroyed
	// outlives belongs to the caller.
	outlives
	// static ends with the program.
	static
)

// basis is the rule that makes an object sensitive.
type basis int

const (
	// declared goes by a name, a type or a marker.
	declared basis = iota
	// wiped is secret because the code wipes it, and copied because a secret is copied into it.
	wiped
	copied
	// derived gets its content from a secret with a sensitive name. Its findings are likely, and no more.
	derived
	// guessed gives findings that need review.
	guessed
	// besideWiped is wiped by a callee in passing, or gets its content from an object that is secret only because it is wiped.
	besideWiped
)

// inferred reports whether the object's own name and treatment say nothing of a secret. A stack slot or an unlocked block
// proves nothing about secrecy, so neither is looked for.
func (o *object) inferred() bool { return o.basis >= derived }

// object is a region that holds a secret.
type object struct {
	*memory.Region
	in     *function
	number int
	life   lifetime
	name   string
	typ    llvm.DebugType
	file   string
	line   int
	// size is 0 where it is not known.
	size int64
	// secret are the bytes that have to be wiped.
	secret []memory.Span

	basis     basis
	certainty zeroize.Certainty
	// reason completes "it is sensitive because".
	reason string
	// flow is how a secret reaches it, if one does, and reached its name in the unit's Secrets.
	flow    *flow.Secret
	reached flow.ObjectKey
	// copy is the access that made it a copy of a secret.
	copy *memory.Access

	// fills may put a secret there, and final are the zeroings that nothing reads after.
	fills, final []*memory.Access
	// inPassing are final too, but are no attempt to wipe it.
	inPassing []*memory.Access
	// renewals are the allocations, after which the pointer leads to an empty block.
	renewals []*memory.Access
	// Its findings so far: that no wipe is made, that the wipe is too short, and that the compiler removes it.
	unwiped, short, removed *Finding
	passed                  passing
	shipped                 shippedFate
}

func (o *object) touches(a *memory.Access) bool {
	return slices.ContainsFunc(o.secret, a.Span.Overlaps)
}

// isRegister reports whether the variable is a SIMD value, which optimised code keeps in a register.
func (o *object) isRegister() bool {
	slot := o.in.Function.Def(o.Address)
	return slot != nil && strings.HasPrefix(slot.Type, "<")
}

// filledAtEntry reports whether the secret is there before the function does anything.
func (o *object) filledAtEntry() bool {
	if o.Stack {
		return o.Local.Arg > 0 && o.Param > 0
	}
	return o.Inherited || len(o.Origins) == 0 && len(o.Of(memory.Write)) == 0
}

// candidates returns what ends with a region in this function: nothing, the region, or the members of this.
func (c *checker) candidates(f *function, region *memory.Region) []*object {
	o := newObject(f, region)
	switch {
	case region.Name == "" || region.Local == nil && len(region.Of(memory.Free)) == 0:
		return nil
	case region.Name == "this":
		return c.members(o)
	case region.Stack:
		// A pointer holds no secret itself, and the function's result lives on.
		if region.Type.Kind() == llvm.Pointer || region.Address == memory.ResultSlot {
			return nil
		}
		if slot := f.Function.Def(region.Address); slot != nil && len(slot.Args) > 0 && region.Type.Kind() != llvm.Array {
			o.size = 0
		}
	case len(region.Of(memory.Free)) > 0:
		o.life, o.size = freed, c.blockSize(o)
	default:
		return nil
	}
	o.secret = []memory.Span{o.whole()}
	return []*object{o}
}

func newObject(f *function, region *memory.Region) *object {
	o := &object{Region: region, in: f, name: region.Name, typ: region.Type, size: region.Type.Size()}
	o.file, o.line = f.source.File, f.source.Line
	if region.Local != nil && region.Local.SourceLine > 0 {
		o.file, o.line = region.Local.File, region.Local.SourceLine
	}
	return o
}

func (o *object) whole() memory.Span {
	if o.size == 0 {
		return memory.Whole
	}
	return memory.Span{End: o.size}
}

// members makes an object of each member that a destructor is the last to see.
func (c *checker) members(this *object) []*object {
	if !cxx.EndsMembers(this.in.Function.Name) {
		return nil
	}
	var objects []*object
	for _, m := range this.typ.Members() {
		// A member with a destructor of the project's own is dealt with there.
		if m.Name != "" && m.Type.Kind() != llvm.Pointer && m.Type.Size() > 0 && !c.hasDestructor(this.Region, m.Type, m.Offset) {
			o := *this
			o.life, o.name = destroyed, m.Name
			o.typ, o.size = m.Type, m.Type.Size()
			o.secret = []memory.Span{extent(m.Type, m.Offset)}
			if file := this.typ.File(); m.Line > 0 && file != "" {
				o.file, o.line = file, m.Line
			}
			objects = append(objects, &o)
		}
	}
	return objects
}

// hasDestructor reports whether a class of the project has a destructor that this function calls on the region.
func (c *checker) hasDestructor(region *memory.Region, t llvm.DebugType, offset int64) bool {
	if t.Kind() != llvm.Struct || t.Symbol() == "" || !c.Audited(t.File()) {
		return false
	}
	return slices.ContainsFunc(region.Destructors, func(a *memory.Access) bool {
		return a.Ref.Offset == offset && c.Index.Defines(c.Number, a.Callee)
	})
}

// blockSize takes the size from the allocation, or else from the struct that the pointer points to.
func (c *checker) blockSize(o *object) int64 {
	if len(o.Origins) == 1 && (c.ordinaryAllocation(o) != nil || o.in.takesOnlyASize(o.Origins[0])) {
		return o.in.allocatedBytes(o.Origins[0])
	}
	if o.typ.Kind() == llvm.Struct {
		return o.typ.Size()
	}
	return 0
}

// takesOnlyASize reports whether a call goes to an allocator callback whose one number has to be the size.
func (f *function) takesOnlyASize(call *llvm.Instr) bool {
	return len(slices.DeleteFunc(slices.Clone(call.Args), llvm.Value.Pointer)) == 1 && f.AllocatesByCallback(call)
}

// allocatedBytes evaluates the size that an allocator is given, or is 0.
func (f *function) allocatedBytes(call *llvm.Instr) (size int64) {
	for _, arg := range call.Args {
		// CRYPTO_malloc takes a file name and a line number after the size.
		if arg.Pointer() || arg.Type == "i32" && size > 0 {
			continue
		}
		n := f.Length(arg).Constant()
		switch {
		case n == 0:
			return 0
		case size > 0 && strings.Contains(call.Calls(), "calloc"):
			size *= n
		default:
			size = n
		}
	}
	return size
}

// ordinaryAllocation returns the call that took the object from an allocator which does not lock it, or nil.
func (c *checker) ordinaryAllocation(o *object) *llvm.Instr {
	for _, call := range o.Origins {
		name := call.Calls()
		if memory.Named(c.config.Analysis.AllocFuncs, name) && !memory.Named(c.config.Zeroize.SecureHeapAllocFuncs, name) {
			return call
		}
	}
	return nil
}

func (c *checker) inventory(o *object) zeroize.Object {
	entry := zeroize.Object{
		Name: o.name, Type: o.typeName(), SizeBytes: o.bytes(), Function: o.in.source.Name, File: o.file, Line: o.line,
		Confidence: o.certainty, Heuristic: o.reason, HasWipe: len(o.final) > 0,
	}
	if entry.HasWipe {
		entry.WipeAPI = strings.Trim(c.actor(o.final[len(o.final)-1]), "`")
	}
	return entry
}

func (o *object) typeName() string {
	if o.life == freed || o.life == outlives {
		return o.typ.String() + " *"
	}
	return o.typ.String()
}

// bytes is the size of the secret, which for a container is not that of the variable.
func (o *object) bytes() int64 {
	if isContainer(o.typ) {
		return 0
	}
	return o.size
}
