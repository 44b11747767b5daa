package rules

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// allocation reports a secret in a block that may be swapped out or dumped.
func (c *checker) allocation(o *object) {
	call := c.ordinaryAllocation(o)
	if call == nil || c.LocksAll || o.inferred() || o.merelyWiped() || len(o.Of(memory.Lock)) > 0 {
		return
	}
	allocator := c.actor(&memory.Access{Instr: call, Callee: call.Calls()})
	f := c.report(o, Source, zeroize.InsecureHeapAlloc, "`%s` is in a block from %s that is not locked in memory.", o.name, allocator)
	c.locate(f, call)
	f.note(zeroize.FromSource, "Neither this function nor one that it passes the block to locks it, so it can reach swap.")
	if o.basis == wiped || o.life == outlives {
		// A wipe may be mere tidiness, and a block that is handed on may be locked later.
		f.Confidence = zeroize.NeedsReview
	}
	f.IRBefore = c.excerpt(c.Module, "O0", call)
	f.FixCode = fmt.Sprintf("%s\nif (mlock(%s) != 0) { /* handle the failure */ }", c.statement(call), c.wipeArguments(o))
	f.Fix = fmt.Sprintf("Take `%s` from an allocator that locks its blocks, or call `mlock(%s)` before it is filled.",
		o.name, c.wipeArguments(o))
}

// temporaries returns the nameless stack slots that the object is copied to, or from.
func (c *checker) temporaries(o *object) (to, from []*memory.Access) {
	for _, region := range o.in.Regions {
		for _, a := range region.Of(memory.Write) {
			if a.Instr.Op != "call" || a.Sized && a.Span.Len() < c.config.Analysis.MinSecretBytes {
				continue
			}
			if isTemporary(region) && o.isSourceOf(a) {
				to = append(to, a)
			} else if region == o.Region && o.takesTemporary(a) {
				from = append(from, a)
			}
		}
	}
	return to, from
}

func isTemporary(r *memory.Region) bool {
	return r != nil && r.Stack && r.Local == nil && r.Address != memory.ResultSlot
}

// isSourceOf reports whether a write copies some of the object's secret.
func (o *object) isSourceOf(write *memory.Access) bool {
	return write.From.Region == o.Region && slices.ContainsFunc(o.secret, write.From.Span(write.Length.Constant()).Overlaps)
}

// takesTemporary reports whether a write to the object copies its secret from a temporary.
func (o *object) takesTemporary(write *memory.Access) bool {
	source := write.From.Region
	return isTemporary(source) && write.Sized && o.touches(write) && len(source.Of(memory.Write)) > 0
}

// passedByValue reports a call that is given a copy of the object and leaves that copy behind.
func (c *checker) passedByValue(o *object) {
	calls := slices.DeleteFunc(o.Of(memory.Read), func(a *memory.Access) bool { return !a.ByValue || !o.touches(a) })
	to, _ := c.temporaries(o)
	for _, copying := range to {
		temporary := copying.Ref.Region
		for _, a := range temporary.Of(memory.Read) {
			// A class with a copy constructor is passed as a pointer to the temporary.
			indirect := isContainer(o.typ) && strings.HasPrefix(temporary.Address, "%agg.tmp")
			if a.ByValue || indirect && len(temporary.Of(memory.Zero, memory.Move)) == 0 {
				calls = append(calls, a)
			}
		}
	}
	if len(calls) == 0 {
		return
	}
	a := calls[0]
	f := c.report(o, Source, zeroize.SecretCopy, "`%s` is passed by value to %s, and that copy is not wiped.", o.name, c.actor(a))
	c.locate(f, a.Instr)
	f.note(zeroize.FromSource, "The call at line %d copies it, and a wipe of `%s` does not reach the copy.", c.line(a.Instr), o.name)
	f.IRBefore = c.excerpt(c.Module, "O0", a.Instr)
	f.FixCode = fmt.Sprintf("%s(&%s);", strings.Trim(c.actor(a), "`"), o.name)
	f.Fix = fmt.Sprintf("Have %s take a pointer or a reference, and pass `&%s`.", c.actor(a), o.name)
	o.passed = passing{f, a.Instr}
}

// passing is a finding about a call that takes its argument by value.
type passing struct {
	finding *Finding
	call    *llvm.Instr
}
