package plugin

import (
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/sandbox"
)

var (
	// test result: ok. 1 passed; 0 failed
	testsPassed = regexp.MustCompile(`(?m)^test result: ok\. [1-9]`)
	// thread 'wiped' panicked at drop.rs:14:5:
	// thread 'wiped' panicked at 'Secret was wiped', drop.rs:14:5
	panicked = regexp.MustCompile(`panicked at (?:'.*', )?(\S+\.rs):(\d+):`)
	// What differs from run to run:
	//
	//	; finished in 0.01s
	//	thread 'wiped' (4711)
	timesAndThreadIDs = regexp.MustCompile(`; finished in [\d.]+s|(thread '[^']*') \(\d+\)`)
)

// fromCargoTest reads cargo's exit as a PoC's: 0 if a test passed, 1 if an assertion of the PoC's failed, and otherwise neither.
func fromCargoTest(run sandbox.Result, source string) sandbox.Result {
	run.Output = timesAndThreadIDs.ReplaceAllString(run.Output, "$1")
	switch {
	case run.Exited(0) && testsPassed.MatchString(run.Output):
	case run.Exited(0):
		run.ExitCode = new(2)
		run.Output += "\nNo test ran."
	case run.ExitCode != nil && strings.Contains(run.Output, "test result: FAILED") && failedAssertion(run.Output, source):
		run.ExitCode = new(1)
	case run.Exited(1):
		run.ExitCode = new(2)
	}
	return run
}

func failedAssertion(output, source string) bool {
	m := panicked.FindStringSubmatch(output)
	// A panic in the audited crate comes with a path from outside the folder.
	if m == nil || !filepath.IsLocal(m[1]) {
		return false
	}
	lines := strings.Split(source, "\n")
	number, _ := strconv.Atoi(m[2])
	return number >= 1 && number <= len(lines) && strings.Contains(lines[number-1], "assert")
}
