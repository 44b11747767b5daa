package rules

import (
	"slices"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// outliving checks memory that the function does not end. It need not be wiped here, but a wipe that is made
// can be too short, and a block that is handed on can come from the wrong allocator.
func (c *checker) outliving(f *function, region *memory.Region) {
	if region.Name == "" || region.Stack {
		return
	}
	o := newObject(f, region)
	o.life, o.secret = outlives, []memory.Span{memory.Whole}
	if o.typ.Kind() != llvm.Struct {
		o.size = 0
	}
	for _, z := range region.Of(memory.Zero) {
		if !c.tooShort(o, z) || f.Precedes(z, region.Of(memory.Read, memory.Write)) {
			continue
		}
		o.because(wiped, zeroize.ByType, "the code wipes it at line %d", c.line(z.Instr))
		o.final = []*memory.Access{z}
		c.add(o)
		found := c.reportShort(o, z)
		if o.size > 0 {
			found.note(zeroize.FromSource, "%s is given %d bytes, and `%s` has %d.", capital(c.actor(z)), z.Span.Len(), o.typ, o.size)
		} else {
			found.note(zeroize.FromSource, "%s is given %d bytes, the size of a pointer.", capital(c.actor(z)), z.Span.Len())
		}
		return
	}
	if c.ordinaryAllocation(o) == nil {
		return
	}
	// Whether it is secret is judged as for any heap block.
	o.life, o.size = freed, c.blockSize(o)
	o.secret = []memory.Span{o.whole()}
	if c.byDeclaration(o) {
		o.life = outlives
		c.add(o)
		c.allocation(o)
	}
}

// tooShort reports whether a wipe has the length of a pointer, or is aimed at a whole struct and ends inside it.
func (c *checker) tooShort(o *object, z *memory.Access) bool {
	if c.sizeOfPointer(o, z) {
		return o.size != c.Module.PointerSize
	}
	givesLength := slices.ContainsFunc(z.Instr.Args, func(v llvm.Value) bool { return o.in.Length(v).Constant() == z.Span.End })
	return z.Durable && !z.Incidental && z.Sized && givesLength && z.Ref.Field == memory.Whole &&
		z.Span.Start == 0 && z.Span.End < o.size && len(o.Of(memory.Zero)) == 1
}
