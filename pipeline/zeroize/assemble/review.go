package assemble

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/store"
)

// The kind of question that an unverified PoC raises, and its answers.
const (
	Kind   = "poc"
	Accept = "accept"
	Reject = "reject"
)

var rulings = map[string]zeroize.Ruling{Accept: zeroize.RulingAccepted, Reject: zeroize.RulingRejected}

// Review is an unverified PoC, as it is put to the user.
type Review struct {
	Question model.Question
	// Finding is as it stands without the PoC.
	Finding zeroize.Finding
	Entry   *zeroize.PoCEntry
}

// Reviews lists the PoCs of a final audit that ran and are not verified, those of the worst findings first.
func Reviews(interim, final *zeroize.Audit, answers model.Answers) []Review {
	var reviews []Review
	for i, outcome := range final.Outcomes {
		e := outcome.Entry
		if !ran(e) || verified(e) {
			continue
		}
		q := ask(interim.Assembled[i], e, answers)
		for answer, ruling := range rulings {
			if q.Open() && e.Decision == ruling {
				q.Answer, q.Note = answer, "as the file of PoC results has it"
			}
		}
		reviews = append(reviews, Review{Question: q, Finding: interim.Assembled[i], Entry: e})
	}
	slices.SortStableFunc(reviews, func(a, b Review) int { return zeroize.WorstFirst(a.Finding, b.Finding) })
	return reviews
}

// Inconclusive reports whether the run showed nothing, so that no answer can move the finding.
func (r Review) Inconclusive() bool { return ownResult(r.Entry) == zeroize.Inconclusive }

// Showed words what the run showed.
func (r Review) Showed() string { return Showed(r.Entry) }

// FailedChecks names the checks that keep the PoC from being verified.
func (r Review) FailedChecks() []string { return FailedChecks(r.Entry) }

// Causes says in sentences why the PoC is not verified, the first of them the most telling.
func (r Review) Causes() []string { return causes(r.Entry) }

func causes(e *zeroize.PoCEntry) []string {
	notes := strings.Split(strings.TrimSpace(e.Verification.Notes), "\n")
	failed := len(e.Verification.Checks.With(zeroize.Fail))
	if failed > 0 && len(notes) == len(e.Verification.Checks) {
		// Ours have a line for each check, the failures first.
		return notes[:failed]
	}
	notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
	sentences := slices.Concat(notes, wording.Each(FailedChecks(e), zeroize.CheckFailure))
	if len(sentences) == 0 {
		return []string{"No check is recorded as failed, but nothing says that it was verified."}
	}
	return sentences
}

// Effect says what an answer would do to the finding.
func (r Review) Effect(answer string) string {
	e := *r.Entry
	e.Decision = rulings[answer]
	f, _ := merge(r.Finding, zeroize.Outcome{Entry: &e})
	switch {
	case f.Confidence != r.Finding.Confidence:
		return fmt.Sprintf("reported as %s; %s → %s", f.PoC.Result, r.Finding.Confidence, f.Confidence)
	case f.Unproven:
		return fmt.Sprintf("reported as %s; stays unproven", f.PoC.Result)
	}
	return fmt.Sprintf("reported as %s; stays %s, %s", f.PoC.Result, f.Severity, f.Confidence)
}

// ask returns the question about a PoC, with its standing answer. That holds while the PoC and its outcome are the same.
func ask(f zeroize.Finding, e *zeroize.PoCEntry, answers model.Answers) model.Question {
	source := e.Source
	if e.Manifest.Generator == zeroize.Generator {
		// The first line is a title, with the finding's line in it.
		_, source, _ = strings.Cut(source, "\n")
	}
	// The run's output is left out: it may hold addresses, which differ from one run to the next.
	failed := strings.Join(FailedChecks(e), " ")
	subject := model.Subject{ID: f.ID, Hash: model.Hash(f.Identity(), source, Showed(e), failed)}
	// Logs from before findings had a lasting identity name them by their line.
	byLine := model.Subject{ID: f.ID, Hash: model.Hash(string(f.Category), f.Location.String(), f.Object.Name, e.Source, Showed(e), failed)}
	if _, answered := answers.Lookup(Kind, byLine); answered {
		subject = byLine
	}
	return answers.Resolve(model.Question{
		Kind: Kind, Subjects: []model.Subject{subject}, Choices: []string{Accept, Reject},
		// No answer can move a finding whose PoC proved nothing, or that the user has dismissed.
		Required: ownResult(e) != zeroize.Inconclusive && !f.Dismissed(),
		Title:    fmt.Sprintf("%s %s %s: the PoC %s", f.ID, f.Category, cmp.Or(f.Object.Name, f.Location.String()), Showed(e)),
	})
}

// rule settles the entry's Decision, from the log before the file, and returns the user's note.
func rule(f zeroize.Finding, e *zeroize.PoCEntry, answers model.Answers) string {
	filed := e.Final
	e.Decision, e.DecidedIn = "", ""
	if !ran(e) || verified(e) {
		return ""
	}
	q := ask(f, e, answers)
	switch {
	case !q.Open():
		e.Decision, e.DecidedIn = rulings[q.Answer], store.LogName
	case q.Reason != "" || filed.DecidedIn != "":
		e.Decision = zeroize.RulingOpen
	case filed.Decision != "":
		e.Decision = filed.Decision
	case filed.Result == zeroize.Rejected:
		e.Decision = zeroize.RulingRejected
	case filed.Result == zeroize.Pending || filed.Verification.Verified:
		// Nobody was asked about a PoC that the plugin took for verified.
		e.Decision = zeroize.RulingOpen
	default:
		e.Decision = zeroize.RulingAccepted
	}
	if e.DecidedIn != "" || filed.DecidedIn != "" || q.Reason != "" {
		e.Stored = nil
	}
	return q.Note
}

// FinalResults returns the entries of poc_final_results.json, or nil where none of them is ours to write.
// What another tool wrote is kept as it is, unless an answer here has changed it.
func FinalResults(a *zeroize.Audit) ([]json.RawMessage, error) {
	var all []json.RawMessage
	changed := false
	for _, e := range a.PoCs.Entries {
		if e.Unrun {
			continue
		}
		if e.Stored == nil {
			var err error
			if e.Stored, err = json.Marshal(settled(&e)); err != nil {
				return nil, err
			}
			changed = true
		}
		all = append(all, e.Stored)
	}
	if !changed {
		return nil, nil
	}
	return append(all, a.PoCs.Unused...), nil
}

func settled(e *zeroize.PoCEntry) zeroize.Final {
	f := e.Final
	f.Verification.Checks = zeroize.Checks{}
	maps.Copy(f.Verification.Checks, e.Verification.Checks)
	if !ran(e) || verified(e) {
		f.Decision = ""
		return f
	}
	f.Verification.Verified = false
	for _, name := range FailedChecks(e) {
		f.Verification.Checks[name] = zeroize.Fail
	}
	f.Result = ownResult(e)
	if f.Decision == zeroize.RulingRejected {
		f.Result = zeroize.Rejected
	}
	return f
}
