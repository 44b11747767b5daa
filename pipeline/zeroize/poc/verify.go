package poc

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/poc/harness"
)

// check is a verdict with the fact behind it.
type check struct {
	verdict zeroize.Verdict
	fact    string
}

func pass(format string, args ...any) check { return check{zeroize.Pass, fmt.Sprintf(format, args...)} }
func warn(format string, args ...any) check { return check{zeroize.Warn, fmt.Sprintf(format, args...)} }
func fail(format string, args ...any) check { return check{zeroize.Fail, fmt.Sprintf(format, args...)} }

// review has a line of notes for each check, the failures first.
func review(function, variable, technique, level, exit, plausibility check) zeroize.Review {
	names := []string{
		zeroize.CheckTargetFunction, zeroize.CheckTargetVariable, zeroize.CheckTechnique, zeroize.CheckOptLevel, zeroize.CheckExitCode, zeroize.CheckPlausibility,
	}
	r := zeroize.Review{Checks: zeroize.Checks{}}
	facts := map[zeroize.Verdict][]string{}
	for i, c := range []check{function, variable, technique, level, exit, plausibility} {
		r.Checks[names[i]] = c.verdict
		facts[c.verdict] = append(facts[c.verdict], c.fact+".")
	}
	r.Verified = len(facts[zeroize.Fail]) == 0
	r.Notes = strings.Join(slices.Concat(facts[zeroize.Fail], facts[zeroize.Warn], facts[zeroize.Pass]), "\n")
	return r
}

// verify computes the six checks for a PoC of ours from what its three builds showed.
func verify(f zeroize.Finding, p harness.Proof) zeroize.Review {
	return review(called(f, p.Facts), watched(f, p.Facts), technique(f, p), optimised(f, p.Facts), exited(p), plausible(f, p))
}

func called(f zeroize.Finding, facts harness.Facts) check {
	switch {
	case facts.Failed == facts.Tries:
		return fail("%s did not return in %s: %s", facts.Function, tries(facts), facts.Failure)
	case f.Function == "" && f.LinkageName == "":
		return warn("The finding names no function, and %s holds its line", facts.Function)
	case facts.Symbol != f.LinkageName && !strings.HasSuffix(facts.Function, f.Function[strings.LastIndex(f.Function, ":")+1:]):
		return fail("The PoC calls %s, but the finding is about %s", facts.Function, f.Function)
	case len(facts.Stubbed) > 0:
		return warn("The PoC calls %s, with stubs for what nothing defines: %s. Their declarations are trusted", facts.Function, strings.Join(facts.Stubbed, ", "))
	}
	return pass("The PoC calls %s", facts.Function)
}

func watched(f zeroize.Finding, facts harness.Facts) check {
	switch {
	case facts.Windows == 0 && facts.Failed > 0 && facts.Failed < facts.Tries:
		return fail("%s held no secret in %s, of which %d did not return: %s", f.Object.Name, tries(facts), facts.Failed, facts.Failure)
	case facts.Windows == 0:
		return fail("%s held no secret in %s", f.Object.Name, tries(facts))
	}
	return pass("The twin build recorded %d bytes of %s that change with the seed", 8*facts.Windows, f.Object.Name)
}

func technique(f zeroize.Finding, p harness.Proof) check {
	switch facts := p.Facts; {
	case facts.Windows == 0:
		return warn("There was no value to look for")
	case f.Category == zeroize.InsecureHeapAlloc && facts.Place != harness.Heap:
		return fail("The finding is about the heap, but the object is on the stack")
	case f.Category == zeroize.InsecureHeapAlloc && p.Run.Exited(1):
		return fail("That the block is wiped does not show that it was locked while it held the secret")
	case facts.Alive && f.Category != zeroize.InsecureHeapAlloc:
		return fail("The block is still allocated when the function returns, so it may be wiped later")
	case facts.Unattributed != "":
		return fail("The object cannot be told from other copies, since the build with a forced wipe failed: %s", facts.Unattributed)
	case facts.Place == harness.Spilled:
		return pass("The stack was searched, and a build that clears the function's frame told its copies from those of callees")
	}
	return pass("The %s was searched, and a build with a forced wipe told the object from other copies",
		map[harness.Place]string{harness.Stack: "stack", harness.Heap: "heap"}[p.Facts.Place])
}

func optimised(f zeroize.Finding, facts harness.Facts) check {
	switch want, known := level(f); {
	case want != facts.Level:
		return fail("It was built at -%s, but the finding is about -%s", facts.Level, want)
	case !known:
		return warn("The finding names no level, so it was built at -%s", facts.Level)
	}
	return pass("It was built at -%s", facts.Level)
}

func exited(p harness.Proof) check {
	switch facts := p.Facts; {
	case !p.Run.Exited(0) && !p.Run.Exited(1):
		return fail("It %s, which proves nothing", p.Run.Ending())
	case !facts.Concluded || p.Run.Exited(0) != (facts.Left >= min(facts.Windows, 2)):
		return fail("Its exit code does not follow from what it found")
	}
	return pass("Its exit code follows from %d of %d windows being left", p.Facts.Left, p.Facts.Windows)
}

func plausible(f zeroize.Finding, p harness.Proof) check {
	switch facts := p.Facts; {
	case len(facts.Refused) > 0:
		return fail("The code was refused when it tried to %s", strings.Join(facts.Refused, " and to "))
	case p.Run.Exited(1):
		return plausiblyWiped(f, facts)
	case !p.Run.Exited(0):
		return fail("There is no result to weigh")
	case !facts.Apt && f.Category == zeroize.OptimizedAwayZeroize:
		return fail("No try reached the wipe, so the value may be left for another reason than the optimiser")
	case !facts.Apt:
		return fail("The twin build shows the object wiped, so what was found may be another copy")
	case !facts.OutputsMatch:
		return warn("The value was found, though the build's outputs differ from the twin's")
	}
	return pass("The value is there under its own seed and not under another, and the outputs match the twin's")
}

// plausiblyWiped is strict, because a verified exit 1 lowers the finding's severity.
func plausiblyWiped(f zeroize.Finding, facts harness.Facts) check {
	switch {
	case facts.Elsewhere > 0:
		return fail("The value is gone from the object, but another copy of it is left")
	case harness.Compiled(f.Category):
		return fail("The compiler's output shows the fault; the value may have stayed in registers, or been overwritten by luck")
	case facts.Apt:
		return fail("The twin build shows the value in the object at the return, though the real build lost it")
	case f.Category == zeroize.PartialWipe:
		return fail("No try put a secret in the part that the wipe misses")
	case !slices.Contains([]zeroize.Category{zeroize.MissingSourceZeroize, zeroize.SecretCopy, zeroize.InsecureHeapAlloc}, f.Category):
		return fail("No path that lacks the wipe was taken in %s", tries(facts))
	}
	return pass("The twin build too shows the object overwritten, in every try that filled it")
}

func tries(facts harness.Facts) string {
	if facts.Tries == 1 {
		return "1 try"
	}
	return fmt.Sprintf("%d tries", facts.Tries)
}
