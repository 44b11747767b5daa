package rules

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
	"auditdesk/pipeline/zeroize/toolchain/x86"
)

// probe asks where in the frame an object, or a temporary that holds its value, has come to lie.
type probe struct {
	object *object
	slot
	// copy is the access that copies the temporary into the object, or nil for the object itself.
	copy *memory.Access

	code  *x86.Function
	place x86.Slot
	fate  x86.Fate
}

// assembly has the back end compile a build, once, and follows each stack object through the result.
func (c *checker) assembly(ctx context.Context, b *build) {
	if b.assembled {
		return
	}
	b.assembled = true
	probes := c.probes(b)
	if len(probes) == 0 {
		return
	}
	if !strings.HasPrefix(b.module.Triple, "x86_64") || strings.Contains(b.module.Triple, "windows") {
		c.failures[Assembly] = fmt.Sprintf("the assembly of %s is not read; only x86-64 with the System V calling convention is",
			b.module.Triple)
		return
	}
	text, err := c.Assemble(ctx, b.level, withMarkers(b.module, probes))
	if err != nil {
		c.failures[Assembly] = fmt.Sprintf("the assembly at -%s could not be made: %v", b.level, err)
		return
	}
	functions := x86.Parse(text)
	for i, p := range probes {
		p.code = functions[p.alloca.Block.Function.Name]
		if p.code == nil {
			continue
		}
		p.place = p.code.Slots[i]
		p.fate = p.code.Trace(p.place, func(symbol string) bool { return c.Library.Wipes(symbol) || c.Index.Wipes(c.Number, symbol) })
		if len(p.fate.Uses) > 0 && p.fate.Return >= 0 {
			b.probes = append(b.probes, p)
		}
	}
}

// followsSpills leaves out objects that are merely wiped: code that wipes all its scratch space would be reported
// wherever registers run short, which differs from one compiler to the next.
func (c *checker) followsSpills(o *object) bool {
	return o.basis != wiped || c.config.Analysis.WideSearch
}

// wantsAssembly reports whether the assembly can make or back a finding about an object.
func (c *checker) wantsAssembly(o *object) bool {
	if !c.config.Zeroize.EnableASM || !o.inStackSlot() || o.inferred() || len(o.fills) == 0 {
		return false
	}
	_, from := c.temporaries(o)
	if o.shipped == lostInShipped {
		return len(from) > 0
	}
	return o.unwiped != nil || len(c.removable(o)) > 0 || len(from) > 0 || c.followsSpills(o)
}

func (c *checker) probes(b *build) []*probe {
	var probes []*probe
	for _, o := range c.objects {
		if !c.wantsAssembly(o) {
			continue
		}
		if s, ok := b.slot(o, o.Region, o.line); ok {
			probes = append(probes, &probe{object: o, slot: s})
		}
		// With no wipe at all, a copy beside the object is not a fault of its own.
		if _, from := c.temporaries(o); len(from) > 0 && len(o.final) > 0 {
			if s, ok := b.slot(o, from[0].From.Region, c.line(from[0].Instr)); ok {
				probes = append(probes, &probe{object: o, slot: s, copy: from[0]})
			}
		}
	}
	return probes
}

var linkage = regexp.MustCompile(`^define (?:internal |private |weak |weak_odr |linkonce_odr )?`)

// withMarkers adds to the IR, for each probe, inline assembly that is only a comment with the slot's address.
// Functions without a probe are marked as defined elsewhere, which spares the back end their code.
func withMarkers(m *llvm.Module, probes []*probe) string {
	text := slices.Clone(m.Lines)
	probed := map[*llvm.Function]bool{}
	for i, p := range probes {
		typ, pointer := p.alloca.Type, "ptr"
		if m.TypedPointers {
			pointer = typ + "*"
		}
		probed[p.alloca.Block.Function] = true
		text[p.born.End] += fmt.Sprintf("\n  call void asm sideeffect \"# %s %d %d $0\", \"*m\"(%s elementtype(%s) %s)",
			x86.Marker, i, m.SizeOf(typ), pointer, typ, p.alloca.Result)
	}
	for _, f := range m.Functions {
		// The target of an alias and a member of a comdat have to stay defined.
		needed := probed[f] || len(m.Aliases()) > 0 || strings.Contains(text[f.Start], " comdat")
		if f.Defined() && !needed && f.Linkage != "available_externally" {
			text[f.Start] = linkage.ReplaceAllString(text[f.Start], "define available_externally ")
		}
	}
	return strings.Join(text, "\n")
}

func (c *checker) judge(b *build, p *probe) {
	o := p.object
	retained := func(f *Finding, what string) {
		f.note(zeroize.FromASM, "%s %s lies at `%s`, and nothing clears those %d bytes before the return.",
			c.at(b), what, p.place, p.place.Size)
		f.Assembly = quote(b, p.code, p.fate.Uses[len(p.fate.Uses)-1], p.fate.Uses[0], p.fate.Return)
	}
	switch {
	case p.copy != nil:
		if !p.fate.Cleared {
			f := c.report(o, Assembly, zeroize.StackRetention,
				"A temporary copy of `%s` stays on the stack, where its wipe does not reach.", o.name)
			c.locate(f, p.copy.Instr)
			f.note(zeroize.FromSource, "The value assigned at line %d is first built in a temporary that has no name.",
				c.line(p.copy.Instr))
			retained(f, "the temporary")
			c.onlyInClang(f)
			f.IRBefore = c.excerpt(c.Module, "O0", p.copy.Instr)
			f.FixCode = fmt.Sprintf("/* instead of: %s */\nfill(&%s);", c.statement(p.copy.Instr), o.name)
			f.Fix = fmt.Sprintf("Have the value written straight into `%s` through a pointer, and not returned and assigned.", o.name)
		}
	case o.unwiped != nil || o.removed != nil:
		for _, f := range []*Finding{o.unwiped, o.removed} {
			if f != nil && !p.fate.Cleared && o.shipped != lostInShipped {
				retained(f, "`"+o.name+"`")
			}
		}
	case len(p.fate.Spills) > 0 && len(o.final) > 0 && c.followsSpills(o):
		c.spilled(b, p)
	}
}

// maxExpanded is the longest memset that the back end turns into stores, which it may then drop.
const maxExpanded = 256

// droppedByBackEnd reports whether all that the IR has left of a wipe are plain stores, and the assembly has none of them.
func (c *checker) droppedByBackEnd(ctx context.Context, b *build, o *object) bool {
	left := c.remnants(b, o, o.final)
	stays := func(r remnant) bool {
		return !r.sized || r.Volatile || r.span.Len() > maxExpanded || b.module.Location(r.Instr).Line == 0
	}
	if len(left) == 0 || slices.ContainsFunc(left, stays) {
		return false
	}
	c.assembly(ctx, b)
	return slices.ContainsFunc(b.probes, func(p *probe) bool {
		emitted := func(r remnant) bool {
			at := b.module.Location(r.Instr)
			return p.code.Has(at.Line, at.Column)
		}
		return p.object == o && p.copy == nil && !p.fate.Cleared && !slices.ContainsFunc(left, emitted)
	})
}

func (c *checker) spilled(b *build, p *probe) {
	o, spill := p.object, p.fate.Spills[0]
	var bytes int64
	for _, s := range p.fate.Spills {
		bytes += s.Slot.Size
	}
	// A word or two is what any arithmetic leaves; it takes a key's worth to be worth a finding.
	if bytes < min(c.config.Analysis.MinSecretBytes, p.place.Size) {
		return
	}
	f := c.report(o, Assembly, zeroize.RegisterSpill, "%d bytes of `%s` are spilled to the stack, where its wipe does not reach.",
		bytes, o.name)
	f.note(zeroize.FromASM,
		"%s `%s` lies at `%s`. `%s` loads from it, `%s` spills that register, and nothing overwrites `%s` before the return.",
		c.at(b), o.name, p.place, p.code.Lines[spill.Load].Text, p.code.Lines[spill.Store].Text, spill.Slot)
	if o.basis == wiped {
		f.Confidence = zeroize.NeedsReview
	}
	c.onlyInClang(f)
	f.Assembly = quote(b, p.code, spill.Store, spill.Load, p.fate.Return)
	f.FixCode = fmt.Sprintf("/* in the caller, once %s has returned; burn_stack must not be inlined */\n"+
		"static void burn_stack(void) { unsigned char frame[4096]; %s(frame, sizeof frame); }", o.in.source.Name, c.Wiper)
	f.Fix = fmt.Sprintf("Read `%s` where each value is used, and hold none across a call; or clear the stack once `%s` has returned.",
		o.name, o.in.source.Name)
}

// quote shows the assembly around some instructions, and marks the first of them.
func quote(b *build, code *x86.Function, marked int, others ...int) *zeroize.Excerpt {
	const around = 2
	excerpt := &zeroize.Excerpt{Level: b.level}
	var text []string
	last := -1
	for i, line := range code.Lines {
		if !slices.ContainsFunc(append(others, marked), func(j int) bool { return i >= j-around && i <= j+around }) {
			continue
		}
		if last >= 0 && i > last+1 {
			text = append(text, "  ...")
		}
		shown := line.Text
		if line.Op != "" {
			shown = "  " + shown
		}
		if strings.HasSuffix(line.Comment, "Spill") {
			shown += "  # " + line.Comment
		} else if line.SourceLine > 0 {
			shown += fmt.Sprintf("  # line %d", line.SourceLine)
		}
		text = append(text, shown)
		last = i
		if i == marked {
			excerpt.Mark = len(text)
		}
	}
	excerpt.Text = strings.Join(text, "\n")
	return excerpt
}
