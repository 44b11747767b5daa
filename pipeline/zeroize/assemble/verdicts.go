package assemble

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// VerdictKind is the kind of decision that rules on a finding.
const VerdictKind = "verdict"

// lineNumber matches the ends of "filled at line 12", "lines 3, 7 and 9" and "a.c:12".
var lineNumber = regexp.MustCompile(`\blines? \d+(?:(?:, | and |-|–)\d+)*|:\d+`)

// verdictSubject changes with what a finding claims, and not with where its lines are or what its PoC shows.
func verdictSubject(f zeroize.Finding) model.Subject {
	size := strconv.FormatInt(f.Object.SizeBytes, 10)
	return model.Subject{ID: f.ID, Hash: model.Hash(f.Identity(), f.Object.Type, size, lineNumber.ReplaceAllString(f.Claim(), ""))}
}

// VerdictQuestion asks whether a finding is real. Its answer comes from the log or, failing that, the baseline.
// It is never required: a finding without a verdict counts.
func VerdictQuestion(f zeroize.Finding, answers model.Answers) model.Question {
	subject := verdictSubject(f)
	q := answers.Resolve(model.Question{
		Kind:     VerdictKind,
		Subjects: []model.Subject{subject},
		Title:    fmt.Sprintf("%s %s %s: is it real?", f.ID, f.Category, cmp.Or(f.Object.Name, f.Location.String())),
		Choices:  []string{zeroize.Real, zeroize.FalsePositive, zeroize.AcceptedRisk},
	})
	if !q.Open() || q.Reason != "" || f.InBaseline == nil || f.InBaseline.Verdict == nil {
		return q
	}
	earlier := f.InBaseline.Verdict
	if earlier.Subject == subject.Hash && slices.Contains(q.Choices, earlier.Answer) {
		q.Answer, q.Note = earlier.Answer, earlier.Reason
	} else {
		q.Reason = fmt.Sprintf("%s changed since the baseline's answer %q", f.ID, earlier.Answer)
	}
	return q
}

// WithVerdicts returns a copy of an audit in which each finding has its standing verdict.
func WithVerdicts(gated *zeroize.Audit, answers model.Answers) *zeroize.Audit {
	a := *gated
	a.Assembled, a.Lapsed = slices.Clone(a.Assembled), nil
	for i := range a.Assembled {
		f := &a.Assembled[i]
		q := VerdictQuestion(*f, answers)
		if q.Reason != "" {
			a.Lapsed = append(a.Lapsed, f.ID)
		}
		if q.Open() {
			continue
		}
		f.Verdict = &zeroize.FindingVerdict{Answer: q.Answer, Reason: q.Note, Subject: q.Subjects[0].Hash}
		if decision, logged := answers.Lookup(VerdictKind, q.Subjects...); logged {
			f.Verdict.By = decision.By
		} else {
			f.Verdict.By = f.InBaseline.Verdict.By
		}
	}
	return &a
}

// Rule returns the decision for a verdict. One that dismisses a finding needs a reason, which its readers will ask for.
func Rule(q model.Question, answer, reason string) (model.Decision, error) {
	reason = strings.TrimSpace(reason)
	if reason == "" && answer != zeroize.Real {
		return model.Decision{}, errors.New("say why the finding is dismissed: the report gives the reason")
	}
	return q.Decide(answer, reason), nil
}

// EarlierReason returns the reason that came with the finding's last verdict, if that was this answer.
func EarlierReason(f zeroize.Finding, answer string, answers model.Answers) string {
	if decision, logged := answers.Latest(VerdictKind, verdictSubject(f)); logged && decision.Answer == answer {
		return decision.Note
	}
	if known := f.InBaseline; known != nil && known.Verdict != nil && known.Verdict.Answer == answer {
		return known.Verdict.Reason
	}
	return ""
}
