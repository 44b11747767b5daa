package plugin

import (
	"cmp"
	"regexp"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/poc/checks"
	"auditdesk/pipeline/zeroize/poc/harness"
)

var (
	// /* key */, // key and "key"
	commentsAndStrings = regexp.MustCompile(`(?s)/\*.*?\*/|//[^\n]*|"(?:[^"\\\n]|\\.)*"`)
	// new in Key::new(), key in ctx->key
	lastName  = regexp.MustCompile(`(\w+)\W*$`)
	levelFlag = regexp.MustCompile(`(?:^|\s)-(O[0-3sz])\b`)
	// POC_PASS(), exit(0), return 0, return found ? 0 : 1
	exitsWith0 = regexp.MustCompile(`\bPOC_PASS\b|\b(?:exit\s*\(|return)\s*0\b|\?\s*0\s*:\s*1`)
	exitsWith1 = regexp.MustCompile(`\bPOC_FAIL\b|\b(?:exit\s*\(|return)\s*1\b|\?\s*0\s*:\s*1`)
	// assert!(left), assert!(!left), assert_eq!(a, b)
	assertion   = regexp.MustCompile(`\bassert(?:_eq|_ne)?!\s*\(\s*(!?)`)
	saysWiped   = regexp.MustCompile(`(?i)not[ _]exploitable`)
	readsMemory = regexp.MustCompile(`volatile|\bstack_probe\b|\bheap_residue_check\b`)
)

// verifier holds the facts about a PoC. It has no twin and no controls, so they are its text, its build and its run.
type verifier struct {
	PoC
	Attempt
	finding zeroize.Finding
	// code is the source without its comments and strings.
	code string
}

// Verify computes the six checks. The level is the one at which the finding's fault shows.
func Verify(p PoC, a Attempt, finding zeroize.Finding, level string) zeroize.Review {
	v := verifier{PoC: p, Attempt: a, finding: finding, code: commentsAndStrings.ReplaceAllString(p.Source, " ")}
	return checks.Six{
		Function: v.function(), Variable: v.variable(), Technique: v.technique(),
		Level: v.level(level), Exit: v.exit(), Plausibility: v.plausibility(),
	}.Review()
}

func unqualified(name string) string {
	if m := lastName.FindStringSubmatch(name); m != nil {
		return m[1]
	}
	return ""
}

// mentions reports whether the code has a name, followed by a pattern.
func (v verifier) mentions(name, after string) bool {
	name = unqualified(name)
	return name != "" && regexp.MustCompile(`\b`+name+`\b`+after).MatchString(v.code)
}

func (v verifier) function() checks.Check {
	// load( or load::<32>(
	const call = `\s*(?:::<.*>)?\(`
	claimed, want := v.TargetFunction, v.finding.Function
	switch {
	case !v.mentions(cmp.Or(want, claimed), call):
		return checks.Fail("The PoC's code does not call %s", cmp.Or(want, claimed, "a function that the manifest names"))
	case want == "":
		return checks.Warn("The PoC calls %s, and the finding names no function to compare with", claimed)
	}
	return checks.Pass("The PoC calls %s", want)
}

func (v verifier) variable() checks.Check {
	claimed, want := v.TargetVariable, v.finding.Object.Name
	inManifest := unqualified(want) != "" && unqualified(claimed) == unqualified(want)
	inCode := v.mentions(want, "")
	switch {
	case inManifest && inCode:
		return checks.Pass("The PoC's code names %s", want)
	case inManifest || inCode:
		return checks.Warn("Only one of the manifest and the PoC's code names %s", want)
	}
	return checks.Fail("The PoC is about %q, and the finding about %q", claimed, want)
}

func (v verifier) technique() checks.Check {
	has := func(text string) bool { return strings.Contains(v.code, text) }
	aboutStack := v.finding.Category == zeroize.StackRetention || v.finding.Category == zeroize.RegisterSpill
	switch {
	case v.IsRust() && !has("read_volatile"), !readsMemory.MatchString(v.code):
		return checks.Fail("The PoC has no volatile read, so the compiler may decide what it sees")
	case has("heap_residue_check") && !has("volatile"):
		return checks.Fail("heap_residue_check tests the allocator with a block of its own, not the audited code")
	case aboutStack && !has("stack_probe"):
		return checks.Warn("The finding is about the stack, and the PoC does not use stack_probe")
	}
	return checks.Pass("The PoC reads memory through a volatile pointer")
}

// builtAt returns the level of the build, and whether its commands show that or only the manifest says it.
func (v verifier) builtAt() (level string, seen bool) {
	flags := levelFlag.FindAllStringSubmatch(v.Build.Output, -1)
	switch {
	case v.IsRust() && strings.Contains(v.RunCmd, "--release"):
		return "O2", true
	case v.IsRust():
		return "O0", true
	case len(flags) > 0:
		return flags[len(flags)-1][1], true
	case strings.Contains(v.Build.Output, v.MakefileTarget):
		return "O0", true
	}
	return strings.TrimPrefix(v.CompileOpt, "-"), false
}

func (v verifier) level(want string) checks.Check {
	got, seen := v.builtAt()
	switch {
	case got != want && (got == "O0" || got == "" || !harness.FromOptimiser(v.finding.Category)):
		return checks.Fail("It was built at -%s, but the finding is about -%s", cmp.Or(got, "O?"), want)
	case got != want:
		return checks.Warn("It was built at -%s, and the finding is about -%s", got, want)
	case !seen:
		return checks.Warn("The manifest says -%s, and make did not show its commands", got)
	}
	return checks.Pass("It was built at -%s", got)
}

const oneResultOnly = "The PoC's code has no way to both results"

func (v verifier) exit() checks.Check {
	switch {
	case !v.Run.Exited(0) && !v.Run.Exited(1):
		return checks.Fail("It %s, which proves nothing", v.Run.Ending())
	case v.IsRust():
		return v.lastAssertion()
	case !exitsWith0.MatchString(v.code) || !exitsWith1.MatchString(v.code):
		return checks.Fail(oneResultOnly)
	}
	printedWiped, canPrintWiped := saysWiped.MatchString(v.Run.Output), saysWiped.MatchString(v.header)
	if v.Run.Exited(0) && printedWiped || v.Run.Exited(1) && canPrintWiped && !printedWiped {
		return checks.Fail("What it printed does not fit its exit code")
	}
	return checks.Pass("Its code can reach both results, and what it printed fits its exit code")
}

func (v verifier) lastAssertion() checks.Check {
	all := assertion.FindAllStringSubmatch(v.code, -1)
	switch {
	case len(all) == 0:
		return checks.Fail(oneResultOnly)
	case all[len(all)-1][1] == "!":
		return checks.Fail("Its last assertion is negated, so it may pass when the secret is wiped")
	}
	return checks.Pass("It ends in an assertion, which holds while the secret persists")
}

func (v verifier) plausibility() checks.Check {
	switch {
	case len(v.Run.Refused) > 0:
		return checks.Fail("The PoC was refused when it tried to %s", strings.Join(v.Run.Refused, " and to "))
	case v.Run.Exited(1):
		object := cmp.Or(v.finding.Object.Name, "the object")
		return checks.Fail("No control shows that %s ever held the secret, so finding none does not show a wipe", object)
	case !v.Run.Exited(0):
		return checks.Fail("There is no result to weigh")
	}
	return checks.Warn("The result agrees with the finding, but the PoC has no control run")
}
