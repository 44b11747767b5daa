package assemble

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zero"
)

// Final merges PoC results and the user's answers into a copy of an interim audit.
func Final(interim *zero.Audit, set zero.PoCSet, answers model.Answers) *zero.Audit {
	a := *interim
	a.Final, a.PoCs = true, set
	a.PoCs.Entries, a.Assembled, a.Warnings = slices.Clone(set.Entries), slices.Clone(a.Assembled), slices.Clone(a.Warnings)
	a.Outcomes = make([]zero.Outcome, len(a.Assembled))
	places := make(map[string]int, len(a.Assembled))
	for i, f := range a.Assembled {
		places[f.ID] = i
	}
	for i := range a.PoCs.Entries {
		entry := &a.PoCs.Entries[i]
		place, ok := places[entry.FindingID]
		switch {
		case !ok:
			warn(&a, "The PoC for %s is not used: no finding has that number", entry.FindingID)
		case entry.Category != "" && entry.Category != a.Assembled[place].Category:
			warn(&a, "The PoC for %s is not used: it was made for %s, and the finding is %s", entry.FindingID, entry.Category, a.Assembled[place].Category)
		default:
			a.Outcomes[place] = zero.Outcome{Entry: entry, Note: rule(a.Assembled[place], entry, answers)}
		}
	}
	for i := range a.Assembled {
		a.Assembled[i], a.Outcomes[i].Impact = merge(a.Assembled[i], a.Outcomes[i])
	}
	return &a
}

// ran is false where there was no program to run.
func ran(e *zero.PoCEntry) bool { return e != nil && e.CompileSuccess && e.Result != zero.NoPoC }

// ownResult is what the run showed, whatever anyone has made of it.
func ownResult(e *zero.PoCEntry) zero.Result {
	switch {
	case e.ExitCode != nil && *e.ExitCode == 0:
		return zero.Exploitable
	case e.ExitCode != nil && *e.ExitCode == 1:
		return zero.NotExploitable
	}
	return zero.Inconclusive
}

// FailedChecks lists the checks that a PoC fails. An exit that proves nothing, or that says the
// opposite of the recorded result, fails one whatever its verifier thought.
func FailedChecks(e *zero.PoCEntry) []string {
	failed := e.Verification.Checks.With(zero.Fail)
	own := ownResult(e)
	contradicted := (e.Result == zero.Exploitable || e.Result == zero.NotExploitable) && e.Result != own
	if (own == zero.Inconclusive || contradicted) && !slices.Contains(failed, zero.CheckExitCode) {
		failed = append(failed, zero.CheckExitCode)
	}
	return failed
}

func verified(e *zero.PoCEntry) bool {
	return e.Verification.Verified && len(FailedChecks(e)) == 0 && e.Result != zero.Rejected
}

// merge applies a PoC's outcome to a finding, and says in a few words what that did.
func merge(before zero.Finding, o zero.Outcome) (f zero.Finding, impact string) {
	f, e := before, o.Entry
	f.Evidence = slices.Clone(f.Evidence)
	f.PoC = zero.PoCStatus{Verified: new(false), Result: zero.NoPoC}
	var detail string
	switch {
	case e == nil:
		detail = "No PoC was run for this finding."
	case e.Unrun && e.File != "":
		detail = "A PoC was generated for this finding, but not run."
	case e.Result == zero.NoPoC:
		reason, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(e.Output, e.Manifest.Reason)), "\n")
		detail = strings.TrimSuffix("No PoC was run for this finding: "+strings.TrimSuffix(reason, "."), ": ") + "."
	case !ran(e):
		f.PoC.Result, f.PoC.File, detail = zero.CompileFailure, e.File, "The PoC did not compile."
	case verified(e):
		detail = weighVerified(&f, e)
	default:
		detail = weighUnverified(&f, e)
	}
	if o.Note != "" {
		detail += " Note: " + o.Note
	}
	note(&f, zero.FromPoC, detail)
	switch {
	case f.Confidence != before.Confidence:
		return f, fmt.Sprintf("%s → %s", before.Confidence, f.Confidence)
	case f.Severity != before.Severity:
		return f, fmt.Sprintf("severity %s → %s", before.Severity, f.Severity)
	case f.PoC.Result == zero.Exploitable && f.Unproven:
		return f, "none: unproven"
	}
	return f, "none"
}

func weighVerified(f *zero.Finding, e *zero.PoCEntry) string {
	f.PoC = zero.PoCStatus{Validated: true, Verified: new(true), Result: ownResult(e), File: e.File, ExitCode: e.ExitCode}
	if f.PoC.Result == zero.NotExploitable {
		f.Severity = zero.Low
	} else if !f.Unproven {
		f.Confidence = zero.Confidences()[max(0, f.Confidence.Rank()-1)]
	}
	return "A verified PoC " + Showed(e) + "."
}

func weighUnverified(f *zero.Finding, e *zero.PoCEntry) string {
	f.PoC = zero.PoCStatus{Verified: new(false), Result: zero.Pending, File: e.File, ExitCode: e.ExitCode, FailedChecks: FailedChecks(e)}
	ruling := "has been neither accepted nor rejected"
	switch e.Decision {
	case zero.RulingAccepted:
		f.PoC.Validated, f.PoC.Result, ruling = true, ownResult(e), "was accepted"
		if f.PoC.Result == zero.Exploitable && f.Confidence == zero.NeedsReview && !f.Unproven {
			f.Confidence = zero.Likely
		}
	case zero.RulingRejected:
		f.PoC.Result, ruling = zero.Rejected, "was rejected"
	}
	return fmt.Sprintf("An unverified PoC %s, and %s. Failed checks: %s.", Showed(e), ruling,
		cmp.Or(strings.Join(f.PoC.FailedChecks, ", "), "none recorded"))
}

// Showed words a run's result, to follow "the PoC".
func Showed(e *zero.PoCEntry) string {
	switch result := ownResult(e); {
	case result == zero.Exploitable:
		return "found the secret still in memory (exit 0)"
	case result == zero.NotExploitable:
		return "found the secret wiped (exit 1)"
	case e.ExitCode == nil:
		return "proved nothing (no exit code)"
	}
	return fmt.Sprintf("proved nothing (exit %d)", *e.ExitCode)
}
