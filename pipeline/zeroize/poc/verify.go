package poc

import (
	"fmt"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/poc/checks"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/sandbox"
)

// verify computes the six checks for a PoC of ours from what its builds showed.
func verify(job Job, p harness.Proof) zeroize.Review {
	f := job.Finding
	return checks.Six{
		Function: called(f, p.Facts), Variable: watched(f, p.Facts), Technique: technique(f, p),
		Level: optimised(job, p.Facts), Exit: exited(p), Plausibility: plausible(f, p),
	}.Review()
}

func called(f zeroize.Finding, facts harness.Facts) checks.Check {
	switch {
	case facts.Failed == facts.Tries:
		return checks.Fail("%s did not return in %s: %s", facts.Function, tries(facts), facts.Failure)
	case f.Function == "" && f.LinkageName == "":
		return checks.Warn("The finding names no function, and %s holds its line", facts.Function)
	case facts.Symbol != f.LinkageName && !strings.HasSuffix(facts.Function, f.Function[strings.LastIndex(f.Function, ":")+1:]):
		return checks.Fail("The PoC calls %s, but the finding is about %s", facts.Function, f.Function)
	case len(facts.Stubbed) > 0:
		return checks.Warn("The PoC calls %s, with stubs for what nothing defines: %s. Their declarations are trusted",
			facts.Function, strings.Join(facts.Stubbed, ", "))
	}
	how := ""
	if len(facts.Constructors) > 0 {
		how += ", with a context from " + wording.Join(facts.Constructors)
	}
	if facts.Learned {
		how += ", with arguments changed to pass its comparisons"
	}
	return checks.Pass("The PoC calls %s%s", facts.Function, how)
}

func watched(f zeroize.Finding, facts harness.Facts) checks.Check {
	switch {
	case facts.Windows == 0 && facts.Published:
		return checks.Fail("%s held no secret: the call also writes its value to a public argument (%s)",
			f.Object.Name, wording.Some(facts.PublicInputs, 3))
	case facts.Windows == 0 && facts.Unchanging && len(facts.PublicInputs) > 0 && facts.Failed == 0:
		return checks.Fail("%s held no secret: its value stays the same while all but the public inputs (%s) change",
			f.Object.Name, wording.Some(facts.PublicInputs, 3))
	case len(facts.Unmarked) > 0:
		return checks.Fail("The value of %s does not depend on %s, so it is a secret only if %s is one",
			f.Object.Name, wording.Some(facts.SecretInputs, 3), strings.Join(facts.Unmarked, " or "))
	case facts.Windows == 0 && facts.Failed > 0 && facts.Failed < facts.Tries:
		return checks.Fail("%s held no secret in %s, of which %d did not return: %s",
			f.Object.Name, tries(facts), facts.Failed, facts.Failure)
	case facts.Windows == 0:
		return checks.Fail("%s held no secret in %s", f.Object.Name, tries(facts))
	}
	return checks.Pass("The twin build recorded %d bytes of %s that change with the secret inputs", 8*facts.Windows, f.Object.Name)
}

func technique(f zeroize.Finding, p harness.Proof) checks.Check {
	facts := p.Facts
	switch {
	case facts.Windows == 0:
		return checks.Warn("There was no value to look for")
	case f.Category == zeroize.InsecureHeapAlloc && facts.Place != harness.Heap:
		return checks.Fail("The finding is about the heap, but the object is on the stack")
	case f.Category == zeroize.InsecureHeapAlloc && p.Run.Exited(1):
		return checks.Fail("That the block is wiped does not show that it was locked while it held the secret")
	case facts.Alive && f.Category != zeroize.InsecureHeapAlloc:
		return checks.Fail("The block is still allocated when the function returns, so it may be wiped later")
	case facts.Unattributed != "":
		return checks.Fail("The object cannot be told from other copies, since the build with a forced wipe failed: %s", facts.Unattributed)
	case facts.CountedByClang:
		return checks.Warn("The stack was searched. The build that told the object from other copies had to be clang's")
	case facts.Place == harness.Spilled:
		return checks.Pass("The stack was searched, and a build that clears the function's frame told its copies from those of callees")
	case facts.Place == harness.Heap:
		return checks.Pass("The heap was searched, and a build with a forced wipe told the object from other copies")
	}
	return checks.Pass("The stack was searched, and a build with a forced wipe told the object from other copies")
}

func optimised(job Job, facts harness.Facts) checks.Check {
	_, known := level(job.Finding)
	switch {
	case facts.StandIn != "":
		return checks.Warn("It was built by %s as a stand-in, because %s", facts.Build, facts.StandIn)
	case job.ships:
		return checks.Pass("It was built as the project is, by %s", facts.Build)
	case !known:
		return checks.Warn("Neither the finding nor the compile database names a level, so it was built by %s", facts.Build)
	}
	return checks.Pass("It was built by %s", facts.Build)
}

func exited(p harness.Proof) checks.Check {
	facts := p.Facts
	switch {
	case facts.Doubt != "" && facts.Windows > 0:
		return checks.Fail("It proved nothing: %s", facts.Doubt)
	case !facts.Concluded:
		return exitFits(p.Run, -1, facts.Windows)
	}
	return exitFits(p.Run, facts.Left, facts.Windows)
}

// exitFits compares a run's exit code with the number of windows that it found left, which is -1 if it printed none.
func exitFits(run sandbox.Result, left, windows int) checks.Check {
	persists := left >= min(windows, 2)
	switch {
	case !run.Exited(0) && !run.Exited(1):
		return checks.Fail("It %s, which proves nothing", run.Ending())
	case left < 0 || run.Exited(0) != persists:
		return checks.Fail("Its exit code does not follow from what it found")
	}
	return checks.Pass("Its exit code follows from %d of %d windows being left", left, windows)
}

func plausible(f zeroize.Finding, p harness.Proof) checks.Check {
	facts := p.Facts
	switch {
	case len(facts.Refused) > 0:
		return checks.Fail("The code was refused when it tried to %s", strings.Join(facts.Refused, " and to "))
	case p.Run.Exited(1):
		return plausiblyWiped(f, facts)
	case !p.Run.Exited(0):
		return checks.Fail("There is no result to weigh")
	case !facts.Reached && f.Category == zeroize.OptimizedAwayZeroize:
		return checks.Fail("No try reached the wipe, so the value may be left for another reason than the optimiser")
	case !facts.Reached:
		return checks.Fail("The twin build shows the object wiped, so what was found may be another copy")
	case !facts.OutputsMatch:
		return checks.Warn("The value was found, though the build's outputs differ from the twin's")
	}
	return checks.Pass("The value is there under its own seed and not under another, and the outputs match the twin's")
}

// plausiblyWiped is strict, because a verified exit 1 lowers the finding's severity.
func plausiblyWiped(f zeroize.Finding, facts harness.Facts) checks.Check {
	switch {
	case facts.Elsewhere > 0:
		return checks.Fail("The value is gone from the object, but another copy of it is left")
	case f.WipeIsKept():
		return checks.Pass("The wipe is made in this build, as the finding says")
	case harness.FromOptimiser(f.Category):
		return checks.Fail("The compiler's output shows the fault; the value may have stayed in registers, or been overwritten by luck")
	case facts.Reached:
		return checks.Fail("Nothing wipes the object, but in this build its value stayed in registers, or was overwritten by luck")
	case f.Category == zeroize.PartialWipe:
		return checks.Fail("No try put a secret in the part that the wipe misses")
	case !harness.OnEveryPath(f.Category):
		return checks.Fail("No path that lacks the wipe was taken in %s", tries(facts))
	}
	return checks.Pass("The twin build too shows the object overwritten, in every try that filled it")
}

func tries(facts harness.Facts) string {
	if facts.Tries == 1 {
		return "1 try"
	}
	return fmt.Sprintf("%d tries", facts.Tries)
}
