package poc

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/sandbox"
)

var (
	remarks     = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"`)
	lastName    = regexp.MustCompile(`(\w+)\W*$`)
	levelFlag   = regexp.MustCompile(`(?:^|\s)-(O[0-3sz])\b`)
	exitsWith0  = regexp.MustCompile(`\bPOC_PASS\b|\b(?:exit\s*\(|return)\s*0\b|\?\s*0\s*:\s*1`)
	exitsWith1  = regexp.MustCompile(`\bPOC_FAIL\b|\b(?:exit\s*\(|return)\s*1\b|\?\s*0\s*:\s*1`)
	asserts     = regexp.MustCompile(`\bassert(?:_eq|_ne)?!\s*\(\s*(!?)`)
	saysWiped   = regexp.MustCompile(`(?i)not[ _]exploitable`)
	readsMemory = regexp.MustCompile(`volatile|\bstack_probe\b|\bheap_residue_check\b`)
)

// verifyListed computes the six checks for a PoC of the plugin's. It has no twin and no controls, so the facts are
// its text, the commands that built it, and its run.
func verifyListed(job Job, header string, build, run sandbox.Result) zeroize.Review {
	f, code := job.Finding, remarks.ReplaceAllString(job.Source, " ")
	return review(listedFunction(job, code), listedVariable(job, code), listedTechnique(job, code),
		listedLevel(job, build), listedExit(job, code, header, run), listedPlausibility(f, run))
}

// bare is the last name in a path such as Key::new or ctx->key.
func bare(name string) string {
	if m := lastName.FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return ""
}

func mentions(code, name, after string) bool {
	return bare(name) != "" && regexp.MustCompile(`\b`+bare(name)+`\b`+after).MatchString(code)
}

func listedFunction(job Job, code string) check {
	claimed, want := job.Listed.TargetFunction, job.Finding.Function
	switch {
	case !mentions(code, cmp.Or(want, claimed), `\s*(?:::<.*>)?\(`):
		return fail("The PoC's code does not call %s", cmp.Or(want, claimed, "a function that the manifest names"))
	case want == "":
		return warn("The PoC calls %s, and the finding names no function to compare with", claimed)
	}
	return pass("The PoC calls %s", want)
}

func listedVariable(job Job, code string) check {
	claimed, want := job.Listed.TargetVariable, job.Finding.Object.Name
	switch same := bare(claimed) == bare(want); {
	case same && mentions(code, want, ""):
		return pass("The PoC's code names %s", want)
	case same && bare(want) != "", mentions(code, want, ""):
		return warn("Only one of the manifest and the PoC's code names %s", want)
	}
	return fail("The PoC is about %q, and the finding about %q", claimed, want)
}

func listedTechnique(job Job, code string) check {
	stack := slices.Contains([]zeroize.Category{zeroize.StackRetention, zeroize.RegisterSpill}, job.Finding.Category)
	switch {
	case job.rust() && !strings.Contains(code, "read_volatile"), !readsMemory.MatchString(code):
		return fail("The PoC has no volatile read, so the compiler may decide what it sees")
	case strings.Contains(code, "heap_residue_check") && !strings.Contains(code, "volatile"):
		return fail("heap_residue_check tests the allocator with a block of its own, not the audited code")
	case stack && !strings.Contains(code, "stack_probe"):
		return warn("The finding is about the stack, and the PoC does not use stack_probe")
	}
	return pass("The PoC reads memory through a volatile pointer")
}

func listedLevel(job Job, build sandbox.Result) check {
	want, _ := level(job.Finding)
	got, seen := "O0", true
	switch flags := levelFlag.FindAllStringSubmatch(build.Output, -1); {
	case job.rust() && strings.Contains(job.Listed.RunCmd, "--release"):
		got = "O2"
	case job.rust():
	case len(flags) > 0:
		got = flags[len(flags)-1][1]
	case !strings.Contains(build.Output, job.Listed.MakefileTarget):
		got, seen = strings.TrimPrefix(job.Listed.CompileOpt, "-"), false
	}
	switch {
	case got != want && (got == "O0" || got == "" || !harness.Compiled(job.Finding.Category)):
		return fail("It was built at -%s, but the finding is about -%s", cmp.Or(got, "O?"), want)
	case got != want:
		return warn("It was built at -%s, and the finding is about -%s", got, want)
	case !seen:
		return warn("The manifest says -%s, and make did not show its commands", got)
	}
	return pass("It was built at -%s", got)
}

func listedExit(job Job, code, header string, run sandbox.Result) check {
	assertion := asserts.FindAllStringSubmatch(code, -1)
	switch {
	case !run.Exited(0) && !run.Exited(1):
		return fail("It %s, which proves nothing", run.Ending())
	case job.rust() && len(assertion) == 0, !job.rust() && (!exitsWith0.MatchString(code) || !exitsWith1.MatchString(code)):
		return fail("The PoC's code has no way to both results")
	case job.rust() && assertion[len(assertion)-1][1] == "!":
		return fail("Its last assertion is negated, so it may pass when the secret is wiped")
	case job.rust():
		return pass("It ends in an assertion, which holds while the secret persists")
	case run.Exited(0) && saysWiped.MatchString(run.Output), run.Exited(1) && saysWiped.MatchString(header) && !saysWiped.MatchString(run.Output):
		return fail("What it printed does not fit its exit code")
	}
	return pass("Its code can reach both results, and what it printed fits its exit code")
}

func listedPlausibility(f zeroize.Finding, run sandbox.Result) check {
	switch {
	case len(run.Refused) > 0:
		return fail("The PoC was refused when it tried to %s", strings.Join(run.Refused, " and to "))
	case run.Exited(1):
		return fail("No control shows that %s ever held the secret, so finding none does not show a wipe", cmp.Or(f.Object.Name, "the object"))
	case !run.Exited(0):
		return fail("There is no result to weigh")
	}
	return warn("The result agrees with the finding, but the PoC has no control run")
}
