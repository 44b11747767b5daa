package rules

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// ladder builds a unit's optimisation levels as they are asked for.
type ladder struct {
	// levels are those to compare, without O0; main is the one that is always built.
	levels []string
	main   string
	built  map[string]*build
}

// compiled runs the checks that need optimised code.
func (c *checker) compiled(ctx context.Context) error {
	l := &ladder{built: map[string]*build{}}
	for _, level := range zeroize.OptLevels()[1:] {
		if slices.Contains(c.config.Zeroize.OptLevels, level) {
			if l.levels = append(l.levels, level); l.main != "O2" {
				l.main = level
			}
		}
	}
	objects := slices.DeleteFunc(slices.Clone(c.objects), func(o *object) bool { return !c.needsBuild(o) })
	if len(objects) == 0 || l.main == "" {
		return nil
	}
	main, err := c.build(ctx, l, l.main)
	for _, o := range objects {
		if err == nil {
			err = c.vanished(ctx, l, o)
		}
	}
	if err != nil {
		return err
	}
	for _, o := range objects {
		c.unrolled(main, o)
		c.stillPassed(main, o)
	}
	b := c.witness(l)
	c.assembly(ctx, b)
	for _, p := range b.probes {
		c.judge(b, p)
	}
	return nil
}

// witness picks the build whose assembly is judged. That is the main one, unless all it could add is to show wipes
// gone that the assembly of a lower level, which is already made, lacks too.
func (c *checker) witness(l *ladder) *build {
	main, first := l.built[l.main], l.built[l.levels[0]]
	if main.assembled || first == nil || !first.assembled {
		return main
	}
	if slices.ContainsFunc(slices.Concat(c.probes(main), first.probes), func(p *probe) bool {
		return p.copy != nil || p.object.removed == nil || p.object.removed.CompilerEvidence.GoneAt != first.level
	}) {
		return main
	}
	return first
}

func (c *checker) needsBuild(o *object) bool {
	if o.life == outlives || o.life == static {
		return false
	}
	// Only a loop in this unit can be unrolled here.
	loops := slices.ContainsFunc(o.final, func(z *memory.Access) bool {
		callee := c.Module.Function(z.Callee)
		return z.Loop && (z.Callee == "" || callee != nil && callee.Defined())
	})
	return len(c.removable(o)) > 0 || o.passed.finding != nil || c.wantsAssembly(o) || o.Stack && c.config.Zeroize.EnableSemanticIR && loops
}

func (c *checker) build(ctx context.Context, l *ladder, level string) (*build, error) {
	if l.built[level] == nil {
		m, err := c.Optimise(ctx, level)
		if err != nil {
			return nil, fmt.Errorf("the build at -%s failed: %w", level, err)
		}
		l.built[level] = newBuild(level, m, c.objects)
	}
	return l.built[level], nil
}

// removable lists the final wipes that the optimiser can see through.
func (c *checker) removable(o *object) []*memory.Access {
	return slices.DeleteFunc(slices.Clone(o.final), func(z *memory.Access) bool {
		callee := c.Module.Function(z.Instr.Calls())
		if callee == nil || !callee.Defined() {
			builtIn := z.Instr.Op == "store" || c.Library.Wipes(z.Callee) || strings.HasPrefix(z.Callee, "llvm.")
			return z.Durable || !builtIn
		}
		// An approved name is no promise where the body is in sight.
		effect := c.Index.Effect(c.Number, z.Callee, z.Arg, len(z.Instr.Args))
		return z.Durable && !slices.ContainsFunc(effect.Wipes, func(w memory.Step) bool { return !w.Wipe.Durable })
	})
}

// gone returns the removable wipes of which a build has nothing left.
func (c *checker) gone(b *build, o *object) []*memory.Access {
	if len(b.code[o.origin()]) == 0 {
		// The function itself is gone.
		return nil
	}
	return slices.DeleteFunc(c.removable(o), func(z *memory.Access) bool {
		// Wipes on one path may have been joined, or one may make another needless.
		left := c.remnants(b, o, o.together(z))
		return slices.ContainsFunc(left, func(r remnant) bool { return r.span.Overlaps(z.Span) })
	})
}

// The states of a wipe at one level.
const (
	kept        = "the wipe is there"
	goneFromIR  = "the wipe is gone"
	goneFromASM = "the wipe is in the IR, and gone from the assembly"
)

// state says what has become of an object's wipes in a build, and which of them are lost.
func (c *checker) state(ctx context.Context, b *build, o *object) (string, []*memory.Access) {
	if gone := c.gone(b, o); len(gone) > 0 {
		return goneFromIR, gone
	}
	if c.droppedByBackEnd(ctx, b, o) {
		return goneFromASM, c.removable(o)
	}
	return kept, nil
}

func (c *checker) vanished(ctx context.Context, l *ladder, o *object) error {
	if len(c.removable(o)) == 0 {
		return nil
	}
	levels := l.levels
	if state, _ := c.state(ctx, l.built[l.main], o); state == kept {
		// What the main level keeps, a lower one keeps too.
		levels = levels[slices.Index(levels, l.main):]
	}
	evidence := &zeroize.CompilerEvidence{OptLevels: []string{"O0"}}
	// shown is the first build whose IR lacks the wipe, or else the first whose assembly does.
	var shown *build
	var wipes []*memory.Access
	for _, level := range levels {
		b, err := c.build(ctx, l, level)
		if err != nil {
			return err
		}
		state, lost := c.state(ctx, b, o)
		evidence.OptLevels, *evidence.State(level) = append(evidence.OptLevels, level), state
		if state != kept && shown == nil {
			evidence.GoneAt = level
		}
		if state != kept && (shown == nil || state == goneFromIR && *evidence.State(shown.level) == goneFromASM) {
			shown, wipes = b, lost
		}
	}
	if shown != nil {
		c.reportVanished(shown, o, wipes, evidence)
	}
	return nil
}

func (c *checker) reportVanished(b *build, o *object, wipes []*memory.Access, evidence *zeroize.CompilerEvidence) {
	z := wipes[0]
	var at []int
	for _, wipe := range wipes {
		at = append(at, c.line(wipe.Instr))
	}
	f := c.report(o, IR, zeroize.OptimizedAwayZeroize, "The compiler removes the wipe of `%s` at -%s.", o.name, evidence.GoneAt)
	c.locateWipe(f, z)
	evidence.O0 = fmt.Sprintf("%s wipes it at %s", c.means(z), lines(at))
	evidence.DiffSummary = fmt.Sprintf("The IR at O0 has the wipe at %s.", lines(at))
	if *evidence.State(evidence.GoneAt) == goneFromASM {
		evidence.DiffSummary += fmt.Sprintf(" At %s the IR still has it, but no instruction of the assembly comes from it.", evidence.GoneAt)
	}
	if *evidence.State(b.level) == goneFromIR {
		evidence.DiffSummary += fmt.Sprintf(" At %s no store or call is left of it in the IR, inlined or not.", b.level)
	}
	f.CompilerEvidence = evidence
	f.note(zeroize.FromIR, "%s", evidence.DiffSummary)
	if _, has := b.slot(o, o.Region, o.line); o.Stack && !has && o.size > 0 && !isContainer(o.typ) {
		f.note(zeroize.FromIR, "At %s it has no stack slot of its own, so the secret stays only in registers and where they are spilled.", b.level)
	}
	f.IRBefore, f.IRAfter = c.excerpt(c.Module, "O0", z.Instr), c.excerpt(b.module, b.level, b.near(o, c.line(z.Instr)))
	f.FixCode = c.wipeCall(o)
	f.Fix = fmt.Sprintf("Use a wipe that the compiler has to keep: `%s`", f.FixCode)
	if f.InDestructor {
		if path, member := memory.MemberAt(o.typ, z.Span.Start); path != "" {
			f.FixCode = c.wipeCall(&object{Region: o.Region, life: destroyed, name: path, typ: member})
		}
		f.Fix = fmt.Sprintf("In the destructor, use a wipe that the compiler has to keep: `%s`", f.FixCode)
	}
	o.removed = f
}

// near returns the instruction that stands where a line's code would be.
func (b *build) near(o *object, line int) *llvm.Instr {
	code := b.code[o.origin()]
	best := code[len(code)-1]
	for _, p := range code {
		if p.at.Line >= line && (best.at.Line < line || p.at.Line < best.at.Line) {
			best = p
		}
	}
	return best.Instr
}

// unrolled reports a wiping loop whose stores, once laid out one by one, miss part of the secret.
func (c *checker) unrolled(b *build, o *object) {
	if !c.config.Zeroize.EnableSemanticIR || !o.Stack {
		return
	}
	for _, z := range o.final {
		left := c.remnants(b, o, o.together(z))
		if !z.Loop || !z.Sized && z.Instr.Op != "store" || len(left) == 0 || slices.ContainsFunc(left, func(r remnant) bool { return !r.sized }) {
			continue
		}
		var covered []memory.Span
		for _, r := range left {
			covered = append(covered, r.span)
		}
		exposed := o.exposed(covered)
		if len(exposed) == 0 || slices.ContainsFunc(o.together(z), func(other *memory.Access) bool { return !other.Loop && !other.Store }) {
			continue
		}
		f := c.report(o, Semantic, zeroize.LoopUnrolledIncomplete, "The stores left of the loop that wipes `%s` cover only part of it.", o.name)
		c.locateWipe(f, z)
		summary := fmt.Sprintf("At %s the loop has become %d stores, which cover %s; %s keep their content.", b.level, len(left), describe(covered), describe(exposed))
		f.note(zeroize.FromIR, "%s", summary)
		f.CompilerEvidence = &zeroize.CompilerEvidence{OptLevels: []string{"O0", b.level}, O0: "a loop wipes it", DiffSummary: summary}
		*f.CompilerEvidence.State(b.level) = "stores cover " + describe(covered)
		f.IRBefore, f.IRAfter = c.excerpt(c.Module, "O0", z.Instr), c.excerpt(b.module, b.level, left[len(left)-1].Instr)
		f.FixCode = c.wipeCall(o)
		f.Fix = fmt.Sprintf("Replace the loop with one wipe of all of it: `%s`", f.FixCode)
		if o.short != nil {
			f.Replaces, f.Confidence = o.short, o.short.Confidence
			c.findings = slices.DeleteFunc(c.findings, func(other *Finding) bool { return other == o.short })
		}
		return
	}
}

// stillPassed adds evidence that optimisation has not spared a copy made for a call.
func (c *checker) stillPassed(b *build, o *object) {
	if o.passed.finding == nil {
		return
	}
	for _, p := range b.code[o.origin()] {
		byValue := slices.ContainsFunc(p.Args, func(v llvm.Value) bool { return strings.Contains(v.Attrs, "byval(") })
		if p.depth == 0 && p.at == c.Module.Location(o.passed.call) && p.Calls() == o.passed.call.Calls() && (byValue || isContainer(o.typ)) {
			o.passed.finding.note(zeroize.FromIR, "At %s the call still takes a copy.", b.level)
			o.passed.finding.IRAfter = c.excerpt(b.module, b.level, p.Instr)
			return
		}
	}
}
