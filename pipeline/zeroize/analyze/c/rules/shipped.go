package rules

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/machine"
)

// Shipped is the project's own build of a unit, which decides whether a wipe survives.
type Shipped struct {
	// Name is as in "gcc 12.2.0 -O2 -flto".
	Name, Level string
	// OtherCompiler is set unless it is the clang of the Unit's Optimise.
	LTO, OtherCompiler bool
	// Code builds the unit, under LTO together with the units that define the helpers. It is nil where the
	// Unit's Optimise and Assemble are that build.
	Code func(ctx context.Context, helpers []string) (*machine.Program, error)
}

// inQuestion lists the final wipes that the shipped build may remove.
func (c *checker) inQuestion(o *object) []*memory.Access {
	if o.life == outlives || o.life == static {
		return nil
	}
	wipes := c.removable(o)
	for _, z := range o.final {
		if c.Shipped.LTO && !slices.Contains(wipes, z) && c.Index.Defines(c.Number, z.Callee) && c.plainInside(z) {
			wipes = append(wipes, z)
		}
	}
	return wipes
}

// plainInside reports whether the function that makes a wipe takes no care to have it kept.
func (c *checker) plainInside(z *memory.Access) bool {
	effect := c.Index.Effect(c.Number, z.Callee, z.Arg, len(z.Instr.Args))
	return !z.Durable || slices.ContainsFunc(effect.Wipes, func(w memory.Step) bool { return !w.Wipe.Durable })
}

// checkShipped looks for the wipes in the machine code of a build that gives no IR. Where that build fails, clang's stands in.
func (c *checker) checkShipped(ctx context.Context) {
	objects := slices.DeleteFunc(slices.Clone(c.objects), func(o *object) bool { return len(c.inQuestion(o)) == 0 })
	c.questioned = len(objects) > 0
	if !c.questioned || c.Shipped.Code == nil {
		return
	}
	var helpers []string
	for _, o := range objects {
		// Once a wrapper of free is inlined, the wipe before it is dead.
		for _, a := range slices.Concat(c.inQuestion(o), o.Of(memory.Free)) {
			helpers = append(helpers, a.Callee)
		}
	}
	program, err := c.Shipped.Code(ctx, helpers)
	if err != nil {
		c.unbuilt = err.Error()
		return
	}
	functions := map[*function]*compiled{}
	for _, o := range objects {
		if functions[o.in] == nil {
			functions[o.in] = c.compiled(program, o.in)
		}
		c.judgeShipped(functions[o.in], o)
	}
}

func (c *checker) judgeShipped(code *compiled, o *object) {
	wipes := c.inQuestion(o)
	lost := slices.DeleteFunc(slices.Clone(wipes), func(z *memory.Access) bool {
		// Wipes on one path may have been joined, or one may make another needless.
		return slices.ContainsFunc(o.wipesOnPathOf(z), func(other *memory.Access) bool {
			return other.Span.Overlaps(z.Span) && c.survives(code, o, other)
		})
	})
	switch {
	case len(code.instrs) == 0:
		// The function itself is gone.
		o.shipped = keptInShipped
	case len(lost) > 0:
		o.shipped = lostInShipped
		c.reportLost(code, o, lost)
	case c.Shipped.OtherCompiler && !slices.ContainsFunc(wipes, func(z *memory.Access) bool { return c.sharesPlace(o, z) }):
		o.shipped = keptInShipped
	}
}

// shippedFate is what the machine code says of an object's wipes.
type shippedFate int

const (
	// undecided leaves it to clang's IR.
	undecided shippedFate = iota
	keptInShipped
	lostInShipped
)

// sharesPlace reports whether a macro writes to other memory too, so that a store from that place proves nothing.
func (c *checker) sharesPlace(o *object, z *memory.Access) bool {
	at := c.Module.Location(z.Instr)
	for _, region := range o.in.Regions {
		elsewhere := func(a *memory.Access) bool { return a.Instr != z.Instr && c.Module.Location(a.Instr) == at }
		inMemory := !region.Stack || region.Type.Size() > c.Module.PointerSize
		if region != o.Region && inMemory && slices.ContainsFunc(region.Of(memory.Zero), elsewhere) {
			return true
		}
	}
	return false
}

// shippedEvidence starts the evidence about a wipe with what the shipped build makes of it.
func (c *checker) shippedEvidence(state string) *zeroize.CompilerEvidence {
	evidence := &zeroize.CompilerEvidence{Compiler: c.Shipped.Name, OptLevels: []string{"O0", c.Shipped.Level}}
	*evidence.State(c.Shipped.Level) = state
	return evidence
}

func (c *checker) reportLost(code *compiled, o *object, lost []*memory.Access) {
	z, level := lost[0], c.Shipped.Level
	var at []int
	for _, wipe := range lost {
		at = append(at, c.line(wipe.Instr))
	}
	how := "at -" + level
	if c.Shipped.LTO {
		how += " with link-time optimisation"
	}
	f := c.report(o, IR, zeroize.OptimizedAwayZeroize, "The compiler removes the wipe of `%s` %s.", o.name, how)
	c.locateWipe(f, z)
	evidence := c.shippedEvidence(goneFromIR.String())
	evidence.GoneAt = level
	evidence.O0 = fmt.Sprintf("%s wipes it at %s", c.actor(z), lines(at))
	evidence.DiffSummary = fmt.Sprintf("The IR at O0 has the wipe at %s. In the code that %s makes, no store or call comes from it.",
		lines(at), c.Shipped.Name)
	f.CompilerEvidence = evidence
	f.note(zeroize.FromASM, "%s", evidence.DiffSummary)
	f.IRBefore = c.excerpt(c.Module, "O0", z.Instr)
	f.Assembly = code.quote(level, c.line(z.Instr))
	c.fixVanished(o, f, z)
	o.removed = f
}

// reportKeptOnlyHere is for a wipe that the shipped build keeps, and another compiler or level removes.
func (c *checker) reportKeptOnlyHere(o *object, other outcome) {
	z := other.lost[0]
	f := c.report(o, IR, zeroize.OptimizedAwayZeroize,
		"This build keeps the wipe of `%s`, but clang removes it at -%s.", o.name, other.level)
	f.Severity, f.Confidence = zeroize.Low, cmp.Or(f.Confidence, zeroize.Likely)
	c.locateWipe(f, z)
	evidence := c.shippedEvidence(kept.String())
	evidence.O0 = fmt.Sprintf("%s wipes it at line %d", c.actor(z), c.line(z.Instr))
	evidence.DiffSummary = fmt.Sprintf("The code that %s makes has the wipe. That of clang -%s has not, so a change of compiler or level "+
		"can lose it.", c.Shipped.Name, other.level)
	f.CompilerEvidence = evidence
	f.note(zeroize.FromIR, "%s", evidence.DiffSummary)
	f.IRBefore = c.excerpt(c.Module, "O0", z.Instr)
	f.IRAfter = c.excerpt(other.module, other.level, other.near(o, c.line(z.Instr)))
	c.fixVanished(o, f, z)
}

// at begins a sentence about one of clang's builds, and says so where another compiler ships.
func (c *checker) at(b *build) string {
	if !c.Shipped.OtherCompiler {
		return "At " + b.level
	}
	return "In clang's code at " + b.level
}

// onlyInClang holds back a finding about registers and stack slots where another compiler ships, which lays them out in its own way.
func (c *checker) onlyInClang(f *Finding) {
	if !c.Shipped.OtherCompiler {
		return
	}
	f.Confidence = cmp.Or(f.Confidence, zeroize.Likely)
	compiler, _, _ := strings.Cut(c.Shipped.Name, " -")
	f.note(zeroize.FromASM, "The unit ships from %s, whose stack may differ. Its PoC is built with that.", compiler)
}
