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

// builds holds a unit's optimised IR, each level being built when it is first needed.
type builds struct {
	// levels are those to compare, without O0; main is the one that ships.
	levels []string
	main   string
	built  map[string]*build
}

// unrolling is the level at which to look at a loop. One that skips bytes does so at any, but -Os does not lay it out.
func (l *builds) unrolling() string {
	if l.main != "O3" && slices.Contains(l.levels, "O2") {
		return "O2"
	}
	return l.main
}

// checkOptimised runs the checks that need optimised code.
func (c *checker) checkOptimised(ctx context.Context) error {
	configured := c.config.Zeroize.OptLevels
	if c.Shipped.Level == "O0" || !slices.ContainsFunc(configured, func(level string) bool { return level != "O0" }) {
		return nil
	}
	l := &builds{main: c.Shipped.Level, built: map[string]*build{}}
	for _, level := range zeroize.OptLevels()[1:] {
		if level == l.main || slices.Contains(configured, level) {
			l.levels = append(l.levels, level)
		}
	}
	c.checkShipped(ctx)
	objects := slices.DeleteFunc(slices.Clone(c.objects), func(o *object) bool { return !c.needsBuild(o) })
	if len(objects) == 0 {
		return nil
	}
	main, err := c.build(ctx, l, l.main)
	if err != nil {
		return err
	}
	for _, o := range objects {
		if err := c.vanished(ctx, l, o); err != nil {
			return err
		}
	}
	for _, o := range objects {
		if c.mayUnroll(o) {
			unrolling, err := c.build(ctx, l, l.unrolling())
			if err != nil {
				return err
			}
			c.unrolled(unrolling, o)
		}
		c.stillPassed(main, o)
	}
	b := c.buildToAssemble(l)
	c.assembly(ctx, b)
	for _, p := range b.probes {
		c.judge(b, p)
	}
	return nil
}

// buildToAssemble picks the build whose assembly is judged, which is the main one. To save a run of the compiler it is the
// lowest one where that has been assembled already, and shows the wipe of every probed object gone.
func (c *checker) buildToAssemble(l *builds) *build {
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
	mayVanish := len(c.removable(o)) > 0 && o.shipped != lostInShipped
	return c.mayUnroll(o) || mayVanish || o.passed.finding != nil || c.wantsAssembly(o)
}

func (c *checker) mayUnroll(o *object) bool {
	// Only a loop in this unit can be unrolled here.
	loops := slices.ContainsFunc(o.final, func(z *memory.Access) bool {
		callee := c.Module.Function(z.Callee)
		return z.Loop && (z.Callee == "" || callee != nil && callee.Defined())
	})
	return loops && o.Stack && c.config.Zeroize.EnableSemanticIR
}

func (c *checker) build(ctx context.Context, l *builds, level string) (*build, error) {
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
		return !c.plainInside(z)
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
		left := c.remnants(b, o, o.wipesOnPathOf(z))
		return slices.ContainsFunc(left, func(r remnant) bool { return r.span.Overlaps(z.Span) })
	})
}

// fate is what an optimisation level makes of a wipe. A later one is stronger evidence.
type fate int

const (
	kept fate = iota
	goneFromASM
	goneFromIR
)

// String is what the finding says of the level.
func (f fate) String() string {
	return [...]string{
		kept:        "the wipe is there",
		goneFromASM: "the wipe is in the IR, and gone from the assembly",
		goneFromIR:  "the wipe is gone",
	}[f]
}

// outcome is the fate of an object's wipes in one build, with those that are lost.
type outcome struct {
	*build
	fate fate
	lost []*memory.Access
}

func (c *checker) outcome(ctx context.Context, b *build, o *object) outcome {
	if gone := c.gone(b, o); len(gone) > 0 {
		return outcome{b, goneFromIR, gone}
	}
	if c.droppedByBackEnd(ctx, b, o) {
		return outcome{b, goneFromASM, c.removable(o)}
	}
	return outcome{build: b}
}

// vanished reports a wipe that some level removes.
func (c *checker) vanished(ctx context.Context, l *builds, o *object) error {
	if len(c.removable(o)) == 0 || o.shipped == lostInShipped {
		return nil
	}
	levels := l.levels
	ships := o.shipped == keptInShipped || c.outcome(ctx, l.built[l.main], o).fate == kept
	if ships || c.Shipped.OtherCompiler {
		// What the main level keeps, a lower one keeps too.
		levels = levels[slices.Index(levels, l.main):]
	}
	evidence := &zeroize.CompilerEvidence{Compiler: c.Shipped.Name, OptLevels: append([]string{"O0"}, levels...)}
	if c.Shipped.OtherCompiler && o.shipped == undecided {
		evidence.Compiler = "clang, in place of " + c.Shipped.Name
	}
	var first, strongest outcome
	for _, level := range levels {
		b, err := c.build(ctx, l, level)
		if err != nil {
			return err
		}
		here := c.outcome(ctx, b, o)
		*evidence.State(level) = here.fate.String()
		if first.fate == kept {
			first = here
		}
		if here.fate > strongest.fate {
			strongest = here
		}
	}
	lucky := c.keptByLuck(o)
	switch {
	case !ships:
		c.reportVanished(o, first, strongest, evidence)
	case first.fate != kept:
		c.reportKeptOnlyHere(o, first)
	case lucky != nil:
		c.reportFragile(o, l.built[l.main], lucky, evidence)
	}
	return nil
}

// reportVanished names the first level that loses the wipe, and quotes the IR of the one that shows it best.
func (c *checker) reportVanished(o *object, first, shown outcome, evidence *zeroize.CompilerEvidence) {
	z := shown.lost[0]
	var at []int
	for _, wipe := range shown.lost {
		at = append(at, c.line(wipe.Instr))
	}
	f := c.report(o, IR, zeroize.OptimizedAwayZeroize, "The compiler removes the wipe of `%s` at -%s.", o.name, first.level)
	c.locateWipe(f, z)
	evidence.GoneAt = first.level
	evidence.O0 = fmt.Sprintf("%s wipes it at %s", c.actor(z), lines(at))
	evidence.DiffSummary = fmt.Sprintf("The IR at O0 has the wipe at %s.", lines(at))
	if first.fate == goneFromASM {
		evidence.DiffSummary += fmt.Sprintf(" At %s the IR still has it, but no instruction of the assembly comes from it.", first.level)
	}
	if shown.fate == goneFromIR {
		evidence.DiffSummary += fmt.Sprintf(" At %s no store or call is left of it in the IR, inlined or not.", shown.level)
	}
	f.CompilerEvidence = evidence
	f.note(zeroize.FromIR, "%s", evidence.DiffSummary)
	if _, has := shown.slot(o, o.Region, o.line); o.Stack && !has && o.size > 0 && !isContainer(o.typ) {
		f.note(zeroize.FromIR, "At %s it has no stack slot of its own, so the secret stays only in registers and where they are spilled.",
			shown.level)
	}
	f.IRBefore = c.excerpt(c.Module, "O0", z.Instr)
	f.IRAfter = c.excerpt(shown.module, shown.level, shown.near(o, c.line(z.Instr)))
	c.fixVanished(o, f, z)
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
	for _, z := range o.final {
		left := c.remnants(b, o, o.wipesOnPathOf(z))
		boundedLoop := z.Loop && (z.Sized || z.Instr.Op == "store")
		if !boundedLoop || len(left) == 0 || slices.ContainsFunc(left, func(r remnant) bool { return !r.sized }) {
			continue
		}
		var covered []memory.Span
		for _, r := range left {
			covered = append(covered, r.span)
		}
		exposed := o.exposed(covered)
		byCall := func(other *memory.Access) bool { return !other.Loop && !other.Store }
		if len(exposed) == 0 || slices.ContainsFunc(o.wipesOnPathOf(z), byCall) {
			continue
		}
		f := c.report(o, Semantic, zeroize.LoopUnrolledIncomplete, "The stores left of the loop that wipes `%s` cover only part of it.",
			o.name)
		c.locateWipe(f, z)
		summary := fmt.Sprintf("At %s the loop has become %d stores, which cover %s; %s keep their content.",
			b.level, len(left), describe(covered), describe(exposed))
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
		sameCall := p.depth == 0 && p.at == c.Module.Location(o.passed.call) && p.Calls() == o.passed.call.Calls()
		if sameCall && (byValue || isContainer(o.typ)) {
			o.passed.finding.note(zeroize.FromIR, "At %s the call still takes a copy.", b.level)
			o.passed.finding.IRAfter = c.excerpt(b.module, b.level, p.Instr)
			return
		}
	}
}
