package assemble

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// Final merges PoC results and the user's answers into a copy of an interim audit.
func Final(interim *zeroize.Audit, set zeroize.PoCSet, answers model.Answers) *zeroize.Audit {
	a := *interim
	a.Final, a.PoCs = true, set
	a.PoCs.Entries = slices.Clone(set.Entries)
	a.Assembled = slices.Clone(a.Assembled)
	a.Warnings = slices.Clone(a.Warnings)
	a.Outcomes = make([]zeroize.Outcome, len(a.Assembled))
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
			warn(&a, "The PoC for %s is not used: it was made for %s, and the finding is %s",
				entry.FindingID, entry.Category, a.Assembled[place].Category)
		default:
			a.Outcomes[place] = zeroize.Outcome{Entry: entry, Note: rule(a.Assembled[place], entry, answers)}
		}
	}
	for i := range a.Assembled {
		a.Assembled[i], a.Outcomes[i].Impact = merge(a.Assembled[i], a.Outcomes[i])
	}
	return &a
}

// ran is false where there was no program to run.
func ran(e *zeroize.PoCEntry) bool { return e != nil && e.CompileSuccess && e.Result != zeroize.NoPoC }

// ownResult is what the run showed, whatever anyone has made of it.
func ownResult(e *zeroize.PoCEntry) zeroize.Result {
	switch {
	case e.ExitCode != nil && *e.ExitCode == 0:
		return zeroize.Exploitable
	case e.ExitCode != nil && *e.ExitCode == 1:
		return zeroize.NotExploitable
	}
	return zeroize.Inconclusive
}

// FailedChecks lists the checks that a PoC fails. An exit that proves nothing, or that says the
// opposite of the recorded result, fails one whatever its verifier thought.
func FailedChecks(e *zeroize.PoCEntry) []string {
	failed := e.Verification.Checks.With(zeroize.Fail)
	own := ownResult(e)
	contradicted := (e.Result == zeroize.Exploitable || e.Result == zeroize.NotExploitable) && e.Result != own
	if (own == zeroize.Inconclusive || contradicted) && !slices.Contains(failed, zeroize.CheckExitCode) {
		failed = append(failed, zeroize.CheckExitCode)
	}
	return failed
}

func verified(e *zeroize.PoCEntry) bool {
	return e.Verification.Verified && len(FailedChecks(e)) == 0 && e.Result != zeroize.Rejected
}

// merge applies a PoC's outcome to a finding, and says in a few words what that did.
func merge(before zeroize.Finding, o zeroize.Outcome) (f zeroize.Finding, impact string) {
	f, e := before, o.Entry
	f.Evidence = slices.Clone(f.Evidence)
	f.PoC = zeroize.PoCStatus{Verified: new(false), Result: zeroize.NoPoC}
	var detail string
	switch {
	case e == nil:
		detail = "No PoC was run for this finding."
	case e.Unrun && e.File != "":
		detail = "A PoC was generated for this finding, but not run."
	case e.Result == zeroize.NoPoC:
		detail = whyNoPoC(e)
	case !ran(e):
		f.PoC.Result, f.PoC.File = zeroize.CompileFailure, e.File
		detail = "The PoC did not compile."
	case verified(e):
		detail = weighVerified(&f, e)
	default:
		detail = weighUnverified(&f, e)
	}
	if e != nil {
		f.PoC.MakefileTarget, f.PoC.CompileOpt = e.Manifest.MakefileTarget, e.Manifest.CompileOpt
	}
	if o.Note != "" {
		detail += " Note: " + o.Note
	}
	note(&f, zeroize.FromPoC, detail)
	return f, impactOf(before, f)
}

func impactOf(before, after zeroize.Finding) string {
	switch {
	case after.Confidence != before.Confidence:
		return fmt.Sprintf("%s → %s", before.Confidence, after.Confidence)
	case after.Severity != before.Severity:
		return fmt.Sprintf("severity %s → %s", before.Severity, after.Severity)
	case after.PoC.Result == zeroize.Exploitable && after.Unproven:
		return "none: unproven"
	}
	return "none"
}

func whyNoPoC(e *zeroize.PoCEntry) string {
	reason, _, _ := strings.Cut(strings.TrimSpace(cmp.Or(e.Output, e.Manifest.Reason)), "\n")
	if reason == "" {
		return "No PoC was run for this finding."
	}
	return "No PoC was run for this finding: " + strings.TrimSuffix(reason, ".") + "."
}

func weighVerified(f *zeroize.Finding, e *zeroize.PoCEntry) string {
	f.PoC = zeroize.PoCStatus{Validated: true, Verified: new(true), Result: ownResult(e), File: e.File, ExitCode: e.ExitCode}
	if f.PoC.Result == zeroize.NotExploitable {
		f.Severity = zeroize.Low
	} else if !f.Unproven {
		f.Confidence = zeroize.Confidences()[max(0, f.Confidence.Rank()-1)]
	}
	return "A verified PoC " + Showed(e) + "."
}

func weighUnverified(f *zeroize.Finding, e *zeroize.PoCEntry) string {
	f.PoC = zeroize.PoCStatus{Verified: new(false), Result: zeroize.Pending, File: e.File, ExitCode: e.ExitCode}
	f.PoC.FailedChecks = FailedChecks(e)
	ruling := "has been neither accepted nor rejected"
	switch e.Decision {
	case zeroize.RulingAccepted:
		f.PoC.Validated = true
		f.PoC.Result, ruling = ownResult(e), "was accepted"
		if f.PoC.Result == zeroize.Exploitable && f.Confidence == zeroize.NeedsReview && !f.Unproven {
			f.Confidence = zeroize.Likely
		}
	case zeroize.RulingRejected:
		f.PoC.Result, ruling = zeroize.Rejected, "was rejected"
	default:
		if ownResult(e) == zeroize.Inconclusive {
			f.PoC.Result, ruling = zeroize.Inconclusive, "is on record as inconclusive"
		}
	}
	return fmt.Sprintf("An unverified PoC %s, and %s. %s Failed checks: %s.", Showed(e), ruling, causes(e)[0],
		cmp.Or(strings.Join(f.PoC.FailedChecks, ", "), "none recorded"))
}

// Showed words a run's result, to follow "the PoC".
func Showed(e *zeroize.PoCEntry) string {
	switch result := ownResult(e); {
	case result == zeroize.Exploitable:
		return "found the secret still in memory (exit 0)"
	case result == zeroize.NotExploitable:
		return "found the secret wiped (exit 1)"
	case e.ExitCode == nil:
		return "proved nothing (no exit code)"
	}
	return fmt.Sprintf("proved nothing (exit %d)", *e.ExitCode)
}
