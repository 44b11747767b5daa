package rules

import (
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// findFlow notes whether a secret from elsewhere reaches the object.
func (c *checker) findFlow(o *object) {
	var ids []string
	switch o.life {
	case onStack:
		ids = []string{o.Address}
	case destroyed:
		ids = []string{flow.MemberID(o.name)}
	case freed:
		for _, free := range o.Of(memory.Free) {
			ids = append(ids, o.in.Operand(free).Text)
		}
	}
	for _, id := range ids {
		key := flow.ObjectKey{Function: o.in.Function.Name, ID: id}
		if secret, ok := c.Secrets[key]; ok && (o.flow == nil || secret.Tier < o.flow.Tier) {
			o.reached, o.flow = key, &secret
		}
	}
}

// byFlow takes an object for sensitive because a secret reaches it, by a way of at least this tier.
func (c *checker) byFlow(o *object, weakest flow.Tier) bool {
	spans := c.secretBytes(o)
	if o.flow == nil || o.flow.Tier > weakest || spans == nil || o.fitsRegisters() {
		return false
	}
	o.secret = shift(spans, o.secret[0].Start)
	switch o.flow.Tier {
	case flow.Likely:
		return o.because(derived, zeroize.ByType, "%s", o.flow.Reason)
	case flow.Wiped:
		return o.because(besideWiped, zeroize.ByName, "%s", o.flow.Reason)
	}
	return o.because(guessed, zeroize.ByName, "%s", o.flow.Reason)
}

// FullChain is the way by which a secret reaches the object from elsewhere, or else the one step that the rules gave.
func (f *Finding) FullChain(secrets flow.Secrets) []zeroize.ChainStep {
	if secret, ok := secrets[f.Reached]; ok {
		return secret.Chain
	}
	return f.Chain
}

// merelyWiped reports whether nothing but a wipe suggests that the object holds a secret.
func (o *object) merelyWiped() bool {
	return o.basis == wiped && (o.flow == nil || o.flow.Tier >= flow.Wiped)
}

// fitsRegisters reports whether the object is a struct of a few numbers that is only copied about, so that optimised code
// gives it no memory. A wipe would not reach it.
func (o *object) fitsRegisters() bool {
	const twoRegisters = 16
	if !o.Stack || o.typ.Kind() != llvm.Struct || o.size > twoRegisters || isContainer(o.typ) {
		return false
	}
	return !slices.ContainsFunc(o.Accesses, func(a *memory.Access) bool {
		return a.Instr.Op == "call" && !strings.HasPrefix(a.Callee, "llvm.")
	})
}

// reachedMembers returns the bytes of those members of a local struct that a secret flows into.
func (c *checker) reachedMembers(o *object) (spans []memory.Span) {
	if o.flow == nil || o.life != onStack {
		return nil
	}
	for _, m := range o.typ.Members() {
		if slices.Contains(o.flow.Members, m.Name) {
			spans = append(spans, shift(c.payload(m.Type), m.Offset)...)
		}
	}
	return spans
}
