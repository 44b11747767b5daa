package rules

import (
	"cmp"
	"fmt"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
)

// keptByLuck returns a plain memset of a stack object that nothing obliges the compiler to keep, or nil. It survives only
// while some later call might read the object.
func (c *checker) keptByLuck(o *object) *memory.Access {
	if !o.inStackSlot() || o.inferred() || len(c.removable(o)) < len(o.final) {
		return nil
	}
	for in := range o.in.Function.Instrs() {
		if in.Callee.Text == "asm" || in.Op == "fence" {
			// This is the usual way to keep a memset on purpose.
			return nil
		}
	}
	for _, z := range o.final {
		if c.isPlainMemset(z) && c.deliberate(o, z) && o.callFollows(z) {
			return z
		}
	}
	return nil
}

// isPlainMemset reports whether a wipe is the compiler's own memset, here or in a helper of this unit that does no more.
// Under -fno-builtin it is an ordinary call, which stays.
func (c *checker) isPlainMemset(z *memory.Access) bool {
	isMemset := func(symbol string) bool { return strings.HasPrefix(symbol, "llvm.memset") }
	helper := c.Module.Function(z.Callee)
	if helper == nil || !helper.Defined() || z.Incidental {
		return isMemset(z.Callee)
	}
	found := false
	for in := range helper.Instrs() {
		if in.Op == "call" && !strings.HasPrefix(in.Calls(), "llvm.") {
			return false
		}
		found = found || isMemset(in.Calls())
	}
	return found
}

// callFollows reports whether the function can make a call after an access.
func (o *object) callFollows(a *memory.Access) bool {
	for in := range o.in.Function.Instrs() {
		isCall := in.Op == "call" && !strings.HasPrefix(in.Calls(), "llvm.")
		if isCall && o.in.Reaches(a.At, memory.Point{Block: in.Block, Index: in.Index}) {
			return true
		}
	}
	return false
}

func (c *checker) reportFragile(o *object, b *build, wipe *memory.Access, evidence *zeroize.CompilerEvidence) {
	left := c.remnants(b, o, o.wipesOnPathOf(wipe))
	if len(left) == 0 {
		return
	}
	f := c.report(o, IR, zeroize.OptimizedAwayZeroize, "The wipe of `%s` is a plain `memset`, which the compiler is free to remove.",
		o.name)
	f.Severity, f.Confidence = zeroize.Low, cmp.Or(f.Confidence, zeroize.Likely)
	c.locateWipe(f, wipe)
	evidence.O0 = fmt.Sprintf("%s wipes it at line %d", c.actor(wipe), c.line(wipe.Instr))
	evidence.DiffSummary = fmt.Sprintf("At %s the wipe is still there, since a later call might read the object. "+
		"It can vanish when that call is moved, removed or inlined.", b.level)
	f.CompilerEvidence = evidence
	f.note(zeroize.FromIR, "%s", evidence.DiffSummary)
	f.IRBefore = c.excerpt(c.Module, "O0", wipe.Instr)
	f.IRAfter = c.excerpt(b.module, b.level, left[0].Instr)
	c.fixVanished(o, f, wipe)
}
