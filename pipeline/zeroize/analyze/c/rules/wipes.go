package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// checkWipes checks that an object is wiped, wholly and on every path.
func (c *checker) checkWipes(o *object) {
	// What a destructor of the project leaves in its members is reported once, there.
	if len(o.final) == 0 && o.life != destroyed && c.hasDestructor(o.Region, o.typ, 0) {
		return
	}
	leaks := o.in.Leaks(o.query())
	late := slices.IndexFunc(o.Accesses, func(a *memory.Access) bool { return a.Kind == memory.Zero && !a.Store && o.followsFree(a) })
	switch {
	case len(leaks) == 0:
	case late >= 0:
		c.afterFree(o, o.Accesses[late], leaks[0])
	case len(o.final) > 0:
		c.reportPaths(o, leaks)
	case !c.reportPointerSized(o):
		c.reportMissing(o, leaks[0])
	}
	c.checkCoverage(o)
}

// reportPointerSized reports a wipe that misses the secret altogether because it has the length of the pointer, if there is one.
func (c *checker) reportPointerSized(o *object) bool {
	for _, z := range o.Of(memory.Zero) {
		if !o.touches(z) && c.sizeOfPointer(o, z) && o.in.Ends(z.At, o.uses()) {
			o.short = c.reportShort(o, z)
			o.short.note(zeroize.FromSource, "%s covers %s; %s keep their content.",
				capital(c.actor(z)), describe([]memory.Span{z.Span}), describe(o.secret))
			return true
		}
	}
	return false
}

// query asks for the paths on which the object ends with its secret in it.
func (o *object) query() memory.Query {
	query := memory.Query{Region: o.Region, Filled: o.filledAtEntry(), Heap: o.life == freed}
	query.Accesses = slices.Concat(o.renewals, o.fills)
	for _, a := range o.Of(memory.Zero, memory.Move) {
		if slices.Contains(o.final, a) || len(memory.Subtract(o.secret, []memory.Span{a.Span})) == 0 {
			query.Accesses = append(query.Accesses, a)
		}
	}
	if query.Heap {
		// A block that is wiped somewhere, and is neither stored nor returned, is the function's to clean up.
		// A callee behind a pointer may take it over.
		handedOver := slices.ContainsFunc(o.Of(memory.Write), func(a *memory.Access) bool { return a.Instr.Op == "call" && a.Callee == "" })
		stored := handedOver || len(o.Of(memory.Mention)) > 0
		query.Owned = !o.Inherited && len(o.Origins) > 0 && len(o.final) > 0 && !stored && !llvm.IsPointer(o.in.Function.Result)
		query.Accesses = append(query.Accesses, o.Of(memory.Free)...)
	}
	return query
}

func (c *checker) reportMissing(o *object, leak memory.Leak) {
	end := fmt.Sprintf("`%s` returns", o.in.source.Name)
	switch {
	case leak.Fatal:
		end = fmt.Sprintf("`%s`, which never returns, is called at line %d",
			memory.SourceName(c.Module, leak.Exit.Calls()), c.line(leak.Exit))
	case o.life == freed:
		end = fmt.Sprintf("it is freed at line %d", c.line(leak.Exit))
	case o.life == destroyed:
		end = fmt.Sprintf("`%s` ends", o.in.source.Name)
	}
	f := c.report(o, Source, zeroize.MissingSourceZeroize, "`%s` is not wiped before %s.", o.name, end)
	if o.life != onStack {
		c.locate(f, leak.Exit)
	}
	if o.copy != nil {
		f.Category = zeroize.SecretCopy
		f.Detail = fmt.Sprintf("`%s` holds a copy of a secret, and is not wiped before %s.", o.name, end)
		c.locate(f, o.copy.Instr)
	}
	f.IRBefore = c.excerpt(c.Module, "O0", leak.Exit)
	filled := "It holds its secret when the function starts"
	if leak.Fill != nil {
		filled = fmt.Sprintf("It is filled at line %d", c.line(leak.Fill.Instr))
	}
	if len(o.inPassing) == 0 {
		f.note(zeroize.FromSource, "%s, and nothing zeroes it after its last use, here or in a function that it is passed to.", filled)
	} else {
		f.note(zeroize.FromSource, "%s, and %s clears only part of it: %s keep their content.",
			filled, c.actor(o.inPassing[0]), describe(o.exposed(spansOf(o.inPassing))))
	}
	f.Path = c.path(o, leak)
	o.unwiped = f
	c.fixMissing(o, f, leak)
}

func (c *checker) afterFree(o *object, wipe *memory.Access, leak memory.Leak) {
	f := c.report(o, Source, zeroize.PartialWipe, "`%s` is wiped only after it has been freed.", o.name)
	c.locate(f, wipe.Instr)
	f.note(zeroize.FromSource, "The free is at line %d and the wipe at line %d, when the block belongs to the allocator again.",
		c.line(leak.Exit), c.line(wipe.Instr))
	f.Fix = fmt.Sprintf("Move the wipe above the free at line %d.", c.line(leak.Exit))
	f.FixCode = c.wipeCall(o) + "\n" + c.statement(leak.Exit)
}

// reportPaths reports the exits that an object's wipe does not cover: one finding for them all.
func (c *checker) reportPaths(o *object, leaks []memory.Leak) {
	// The exit that is shown is the first that cannot be put down to the fill's own failure.
	leak := leaks[max(slices.IndexFunc(leaks, func(l memory.Leak) bool { return !l.FillFailed }), 0)]
	var wiped, exits []int
	for _, z := range o.final {
		wiped = append(wiped, c.line(z.Instr))
	}
	for _, l := range leaks {
		exits = append(exits, c.line(l.Exit))
	}
	build := func(stage Stage, category zeroize.Category) *Finding {
		f := c.finding(o, stage, category, "`%s` is wiped at %s, but not on the way out at %s.", o.name, lines(wiped), lines(exits))
		c.locate(f, leak.Exit)
		f.note(zeroize.FromSource, "%s wipes it at %s; the exit at line %d does not pass there.",
			capital(c.actor(o.final[0])), lines(wiped), c.line(leak.Exit))
		f.Path = c.path(o, leak)
		if leak.FillFailed {
			f.Confidence = zeroize.NeedsReview
			f.note(zeroize.FromSource, "That exit is taken only when %s, which fills it, has failed; it may then hold nothing.",
				c.actor(leak.Fill))
		}
		c.fixPaths(o, f, leak, exits)
		return f
	}
	f := build(Source, zeroize.NotOnAllPaths)
	if c.config.Zeroize.EnableCFG {
		category := zeroize.NotDominatingExits
		if leak.Error {
			category = zeroize.MissingOnErrorPath
		}
		plain := f
		f = build(CFG, category)
		f.Replaces = plain
		var steps []string
		for _, step := range f.Path {
			steps = append(steps, fmt.Sprintf("line %d (%s)", step.Line, step.Note))
		}
		f.note(zeroize.FromCFG, "This path passes no wipe: %s.", strings.Join(steps, ", "))
	}
	c.findings = append(c.findings, f)
}

// maxBranches is how many of a path's last decisions are shown.
const maxBranches = 8

func (c *checker) path(o *object, leak memory.Leak) []zeroize.PathStep {
	steps := []zeroize.PathStep{{Line: o.in.source.Line, Note: "holds the secret on entry"}}
	if leak.Fill != nil {
		steps[0] = zeroize.PathStep{Line: c.line(leak.Fill.Instr), Note: "filled"}
	}
	for _, branch := range leak.Branches[max(len(leak.Branches)-maxBranches, 0):] {
		if line := c.line(branch.From); line > 0 && branch.From.Block.Name != "%cleanup" {
			note := "branches"
			if to := slices.IndexFunc(branch.To.Instrs, c.hasLine); to >= 0 && c.line(branch.To.Instrs[to]) != line {
				note = fmt.Sprintf("branches to line %d", c.line(branch.To.Instrs[to]))
			}
			// Of a loop's test, or a condition in several parts, the last outcome says it all.
			if len(steps) > 1 && steps[len(steps)-1].Line == line {
				steps = steps[:len(steps)-1]
			}
			steps = append(steps, zeroize.PathStep{Line: line, Note: note})
		}
	}
	if last := len(steps) - 1; last > 0 && steps[last].Line == c.line(leak.Exit) {
		steps = steps[:last]
	}
	note := "leaves unwiped"
	if slices.ContainsFunc(o.Of(memory.Free), func(free *memory.Access) bool { return free.Instr == leak.Exit }) {
		note = "freed unwiped"
	}
	return append(steps, zeroize.PathStep{Line: c.line(leak.Exit), Note: note})
}

// wipesOnPathOf returns the final wipes that can run on one path with this one.
func (o *object) wipesOnPathOf(z *memory.Access) []*memory.Access {
	return slices.DeleteFunc(slices.Clone(o.final), func(other *memory.Access) bool {
		return other.At != z.At && !o.in.Reaches(z.At, other.At) && !o.in.Reaches(other.At, z.At)
	})
}

// exposed returns the bytes of the secret that may be filled and that the spans do not cover.
func (o *object) exposed(covered []memory.Span) []memory.Span {
	return slices.DeleteFunc(memory.Subtract(o.secret, covered), func(s memory.Span) bool {
		return !o.filledAtEntry() && !slices.ContainsFunc(o.fills, func(a *memory.Access) bool { return a.Span.Overlaps(s) })
	})
}

// checkCoverage reports the first wipe that, with the others on its path, leaves some of the secret.
func (c *checker) checkCoverage(o *object) {
	for _, z := range o.final {
		covered := spansOf(o.wipesOnPathOf(z))
		if isContainer(o.typ) && c.sizeOfPointer(o, z) {
			o.short = c.reportShort(o, z)
			o.short.note(zeroize.FromSource, "%s is given %d bytes, however many `%s` holds.", capital(c.actor(z)), o.size, o.name)
			return
		}
		left := o.exposed(covered)
		sizeUnknown := total(left) >= memory.Far/2
		if len(left) == 0 || sizeUnknown && !c.sizeOfPointer(o, z) {
			continue
		}
		f := c.reportShort(o, z)
		f.note(zeroize.FromSource, "%s covers %s; %s keep their content.", capital(c.actor(z)), describe(covered), describe(left))
		n := z.Length.Constant()
		if slices.ContainsFunc(o.fills, func(a *memory.Access) bool { return !a.Sized && o.passes(a, n) }) && !c.sizeOfPointer(o, z) {
			f.Confidence = zeroize.NeedsReview
			f.note(zeroize.FromSource, "The call that fills it is given %d too, so the rest may never be used.", n)
		}
		o.short = f
		return
	}
}

// passes reports whether a call has a number among its arguments.
func (o *object) passes(a *memory.Access, n int64) bool {
	for _, arg := range a.Instr.Args {
		if a.Instr.Op == "call" && n > 0 && !arg.Pointer() && o.in.Length(arg).Constant() == n {
			return true
		}
	}
	return false
}

func (c *checker) reportShort(o *object, z *memory.Access) *Finding {
	f := c.report(o, Source, zeroize.PartialWipe, "The wipe of `%s` covers only part of it.", o.name)
	if c.sizeOfPointer(o, z) {
		f.Detail = fmt.Sprintf("The wipe of `%s` has the length of the pointer, not of what it points to.", o.name)
	}
	c.locateWipe(f, z)
	f.IRBefore = c.excerpt(c.Module, "O0", z.Instr)
	f.FixCode = c.wipeCall(o)
	f.Fix = fmt.Sprintf("Wipe all of it: `%s`", f.FixCode)
	return f
}

// sizeOfPointer reports whether a wipe's length is written as the size of the pointer, or of the container that has it.
func (c *checker) sizeOfPointer(o *object, z *memory.Access) bool {
	size := c.Module.PointerSize
	if isContainer(o.typ) {
		size = o.size
	} else if o.Stack {
		return false
	}
	if z.Store || z.Length.Constant() != size {
		return false
	}
	at := c.Module.Location(z.Instr)
	// sizeof(key) or sizeof key, but not sizeof key[0] or sizeof *key
	sizeOf := regexp.MustCompile(`sizeof\s*\(?\s*` + regexp.QuoteMeta(strings.TrimPrefix(o.name, "this->")) + `\s*[),;]`)
	return sizeOf.MatchString(c.Text(at.File, at.Line) + c.Text(at.File, at.Line+1))
}
