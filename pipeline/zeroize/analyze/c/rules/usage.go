package rules

import (
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// uses lists the accesses that would see a zeroing.
func (o *object) uses() []*memory.Access {
	return slices.DeleteFunc(o.Of(memory.Read, memory.Write), func(a *memory.Access) bool { return !o.touches(a) })
}

// findWipes works out what fills the secret, and which zeroings are final: after a fill, and with no use to follow.
func (c *checker) findWipes(o *object) {
	zeros := slices.DeleteFunc(o.Of(memory.Zero), func(a *memory.Access) bool { return !o.touches(a) })
	uses := o.uses()
	// A callee that is handed a wiped object, which nothing uses again, is taken to dispose of it.
	uses = slices.DeleteFunc(uses, func(a *memory.Access) bool {
		return a.Callee != "" && a.From.Region == nil && !o.in.Precedes(a, slices.Concat(o.uses(), zeros)) &&
			slices.ContainsFunc(zeros, func(z *memory.Access) bool { return z.Durable && o.in.Reaches(z.At, a.At) })
	})
	o.fills = slices.DeleteFunc(slices.Clone(uses), func(a *memory.Access) bool { return a.Kind != memory.Write })
	if later := slices.DeleteFunc(slices.Clone(o.fills), isInitialiser); len(later) > 0 {
		o.fills = later
	}
	o.renewals = nil
	for _, call := range o.Origins {
		a := &memory.Access{Instr: call, At: memory.Point{Block: call.Block, Index: call.Index}, Span: memory.Whole, Callee: call.Calls()}
		// What an allocator returns is empty, but any other function may return a secret.
		allocates := memory.Named(c.config.Analysis.AllocFuncs, a.Callee) || strings.HasSuffix(a.Callee, "alloc")
		if allocates && (!call.Arg(0).Pointer() || !llvm.IsPointer(call.Type)) || o.in.AllocatesByCallback(call) {
			a.Kind = memory.Move
			o.renewals = append(o.renewals, a)
		} else {
			a.Kind = memory.Write
			o.fills = append(o.fills, a)
		}
	}
	o.final = slices.DeleteFunc(zeros, func(z *memory.Access) bool {
		seen := slices.DeleteFunc(slices.Clone(uses), func(a *memory.Access) bool { return !a.Span.Overlaps(z.Span) })
		return !o.filledBefore(z) || !o.in.Ends(z.At, seen) || o.followsFree(z)
	})
	o.inPassing = nil
	if c.clearedInPassing(o) {
		o.final, o.inPassing = nil, o.final
	}
}

// isInitialiser reports whether a write copies in the constants of a declaration such as: int a[8] = {1, 2}.
func isInitialiser(a *memory.Access) bool {
	return a.Instr.Op == "call" && strings.HasPrefix(a.Instr.Arg(1).Global(), "__const.")
}

// clearedInPassing reports whether the only final zeroings are those of callees with other work to do, and leave a secret's
// worth of bytes. The last step of a hash often clears its state like that, and not its buffer.
func (c *checker) clearedInPassing(o *object) bool {
	deliberate := slices.ContainsFunc(o.final, func(z *memory.Access) bool { return !z.Incidental })
	return !deliberate && total(o.exposed(spansOf(o.final))) >= c.config.Analysis.MinSecretBytes
}

func spansOf(accesses []*memory.Access) (spans []memory.Span) {
	for _, a := range accesses {
		spans = append(spans, a.Span)
	}
	return spans
}

// filledBefore reports whether the object can hold its secret when an access is made.
func (o *object) filledBefore(a *memory.Access) bool {
	return o.filledAtEntry() || o.in.Follows(a, o.fills)
}

// followsFree reports whether a zeroing comes after the block's free, and before none.
func (o *object) followsFree(z *memory.Access) bool {
	frees := o.Of(memory.Free)
	sameCall := slices.ContainsFunc(frees, func(free *memory.Access) bool { return free.Instr == z.Instr })
	return !sameCall && o.in.Follows(z, frees) && !o.in.Precedes(z, frees)
}

// deliberate reports whether a zeroing can only be there to wipe.
func (c *checker) deliberate(o *object, z *memory.Access) bool {
	switch {
	case !o.touches(z) || !o.filledBefore(z):
		return false
	case o.in.Follows(z, o.renewals) && !o.in.Follows(z, o.fills):
		// It initialises a new block.
		return false
	case z.Store:
		// Single stores also reset flags and end strings, so they have to add up to a secret.
		whole := []memory.Span{o.secret[0]}
		return o.typ.Kind() == llvm.Array && slices.Contains(o.final, z) && !z.Incidental &&
			total(whole)-total(memory.Subtract(whole, spansOf(o.final))) >= c.config.Analysis.MinSecretBytes
	case z.Durable && !z.Incidental:
		return true
	}
	return !o.in.Precedes(z, o.Of(memory.Read, memory.Write, memory.Mention))
}

func total(spans []memory.Span) int64 {
	var sum int64
	for _, s := range spans {
		sum = min(sum+s.Len(), memory.Far)
	}
	return sum
}

// byWipe takes an object for sensitive because the code wipes it. The secret is the part that the wipe aims at.
func (c *checker) byWipe(o *object) bool {
	wipes := slices.DeleteFunc(o.Of(memory.Zero), func(z *memory.Access) bool { return !c.deliberate(o, z) })
	if own := slices.DeleteFunc(slices.Clone(wipes), func(z *memory.Access) bool { return z.Incidental }); len(own) > 0 {
		wipes = own
	}
	// What a callee clears in passing need not be all that a secret has reached.
	if len(wipes) == 0 || wipes[0].Incidental && o.flow != nil && c.couldHoldSecret(o) {
		return false
	}
	all := o.secret[0]
	o.secret = nil
	for _, z := range wipes {
		aim := z.Ref.Field
		givesLength := z.Instr.Op != "call" || slices.ContainsFunc(z.Instr.Args, func(v llvm.Value) bool { return !v.Pointer() })
		if z.Incidental || !givesLength || z.Span.Start > aim.Start {
			aim = z.Span
		}
		aim = memory.Span{Start: max(aim.Start, all.Start), End: min(aim.End, all.End)}
		o.secret = append(o.secret, memory.Subtract([]memory.Span{aim}, o.secret)...)
	}
	o.secret = append(o.secret, memory.Subtract(c.reachedMembers(o), o.secret)...)
	if wipes[0].Incidental {
		return o.because(besideWiped, zeroize.ByName, "%s wipes it at line %d", c.actor(wipes[0]), c.line(wipes[0].Instr))
	}
	return o.because(wiped, zeroize.ByType, "the code wipes it at line %d", c.line(wipes[0].Instr))
}

// secretAt returns the name of the secret at a place, or "".
func (c *checker) secretAt(at memory.Ref, known []*object) string {
	region := at.Region
	if region == nil || region.Name == "" {
		return ""
	}
	for _, o := range known {
		// An object that is merely wiped may hand on its public result, so a copy of it is no secret.
		certain := o.basis == declared || o.basis == copied
		if o.Region == region && certain && slices.ContainsFunc(o.secret, at.Span(0).Overlaps) {
			return o.name
		}
	}
	name := c.bufferName(at)
	marked := region.Param > 0 && region.Local != nil && c.marked(region.Local)
	if name != "" && (marked || c.isSecretName(name, region.Type)) {
		return name
	}
	return ""
}

func (c *checker) isSecretName(name string, content llvm.DebugType) bool {
	if !content.IsChar() {
		return c.Names.Of(name).Sensitive()
	}
	// A string that is called key is as often that of a table. The flow weighs how it is used.
	meaning := c.Names.OfText(name)
	return meaning.Pattern || meaning.Sensitive() && names.Leaf(name) != "key"
}

// bufferName spells a place outside the stack that has room for a secret, as in key or ctx->key, or is "".
func (c *checker) bufferName(at memory.Ref) string {
	region := at.Region
	path, member := memory.MemberAt(region.Type, at.Offset)
	inMember := path != "" && at.Field != memory.Whole
	switch {
	case region.Stack:
		return ""
	case inMember && (member.Kind() == llvm.Array || isContainer(member)):
		return region.Name + "->" + path
	case inMember, region.Type.Kind() == llvm.Struct && c.payload(region.Type) == nil:
		return ""
	}
	return region.Name
}

// copyInto returns the first write that copies a secret into a region, and that secret's name.
func (c *checker) copyInto(region *memory.Region, known []*object) (*memory.Access, string) {
	for _, a := range region.Of(memory.Write) {
		name := c.secretAt(a.From, known)
		if name != "" && a.From.Region != region && (!a.Sized || a.Span.Len() >= c.config.Analysis.MinSecretBytes) {
			return a, name
		}
	}
	return nil, ""
}

// byCopy takes an object for sensitive because a secret is copied into it.
func (c *checker) byCopy(o *object, known []*object) bool {
	a, name := c.copyInto(o.Region, known)
	if a == nil {
		return false
	}
	o.copy, o.secret = a, []memory.Span{{Start: a.Span.Start, End: min(a.Span.End, o.whole().End)}}
	return o.because(copied, zeroize.ByType, "`%s` is copied into it at line %d", name, c.line(a.Instr))
}

// duplicate returns the write that makes a declared secret a second copy, or nil. One that merely takes in the
// caller's value is the function's own secret, unless its name says otherwise or it is a struct that is assigned whole.
func (c *checker) duplicate(o *object, known []*object) *memory.Access {
	a, _ := c.copyInto(o.Region, known)
	if a == nil || o.life == destroyed {
		return nil
	}
	assigned := o.typ.Kind() == llvm.Struct && a.Sized && a.Span == o.whole()
	if a.From.Region.Stack || assigned || names.Has(names.Leaf(o.name), c.config.Analysis.CopyWords) {
		return a
	}
	return nil
}

// byGuess goes by the name of the object's type and, in a wide search, by that of its function.
func (c *checker) byGuess(o *object) bool {
	spans := c.secretBytes(o)
	if spans == nil || len(o.fills) == 0 {
		return false
	}
	o.secret = spans
	for _, name := range o.typ.Names() {
		name, _, _ = strings.Cut(name, "<")
		// Arithmetic has one type for all its scalars, public or not.
		if word := c.Names.Of(name).Word; len(word) > 1 && word != "scalar" {
			return o.because(guessed, zeroize.ByName, "the name of its type has the word %q", word)
		}
	}
	if word := c.Names.Of(o.in.source.Name).Word; word != "" && c.config.Analysis.WideSearch {
		return o.because(guessed, zeroize.ByName, "the name of its function has the word %q", word)
	}
	return false
}
