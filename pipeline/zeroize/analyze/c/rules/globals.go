package rules

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
)

// globals gathers, over the functions of a unit, which of its variables get a copy of a secret and which get zeroed.
type globals struct {
	copies []*object
	zeroed []string
}

func (c *checker) global(f *function, region *memory.Region, known []*object) {
	// A global that another unit defines may well be wiped there.
	if !region.Global || strings.HasPrefix(c.Module.Globals[region.Name], "external ") {
		return
	}
	if slices.ContainsFunc(region.Of(memory.Zero), func(z *memory.Access) bool { return !z.Store }) {
		c.globals.zeroed = append(c.globals.zeroed, region.Name)
	}
	o := newObject(f, region)
	if !c.byCopy(o, known) || slices.ContainsFunc(c.globals.copies, func(other *object) bool { return other.Name == o.Name }) {
		return
	}
	if v := c.Module.Variable(region.Name); v != nil && !c.Names.Of(v.Name).NoSecret() {
		o.life, o.name = static, v.Name
		o.typ, o.size = v.Type, v.Type.Size()
		o.file, o.line = v.File, v.SourceLine
		if path, member := memory.MemberAt(v.Type, o.copy.Span.Start); path != "" && o.copy.Ref.Field != memory.Whole {
			o.name += "." + path
			o.typ, o.size = member, member.Size()
		}
		c.globals.copies = append(c.globals.copies, o)
	}
}

// copiesInGlobals reports the copies that stay until the program ends.
func (c *checker) copiesInGlobals() {
	for _, o := range c.globals.copies {
		if slices.Contains(c.globals.zeroed, o.Name) {
			continue
		}
		c.add(o)
		f := c.report(o, Source, zeroize.SecretCopy, "`%s` holds a copy of a secret for as long as the program runs.", o.name)
		c.locate(f, o.copy.Instr)
		f.note(zeroize.FromSource, "It has static storage, and no function of this unit zeroes it.")
		if !strings.HasPrefix(c.Module.Globals[o.Name], "internal ") {
			f.Confidence = zeroize.NeedsReview
			f.note(zeroize.FromSource, "Other units can see it, and may wipe it.")
		}
		f.IRBefore, f.FixCode = c.excerpt(c.Module, "O0", o.copy.Instr), c.wipeCall(o)
		f.Fix = fmt.Sprintf("Do without the copy, or call `%s` once it is no longer needed.", f.FixCode)
	}
}
