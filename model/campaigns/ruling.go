package campaigns

import (
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model"
)

// The kinds of decision that are rulings.
const (
	// KindSeverity and KindStatus name findings of the issue that they rule on.
	KindSeverity = "issue-severity"
	KindStatus   = "status"
	// KindValidity, KindPrimary and KindQuality name one finding.
	KindValidity = "validity"
	KindPrimary  = "primary"
	KindQuality  = "quality"
	// KindAuditor and KindPay name a campaign.
	KindAuditor = "auditor"
	KindPay     = "pay"
)

// The fields of a ruling.
const (
	// FieldCommit is the commit that fixed an issue.
	FieldCommit = "commit"
	// FieldRegression names the campaigns that had found a fixed issue again when its status was set.
	FieldRegression = "regression"
	// FieldScope is WholeIssue on the rulings on validity that one key made for all findings of an issue.
	FieldScope = "scope"
	WholeIssue = "issue"
)

// Status says what the audited team has done about an issue.
type Status string

// The statuses.
const (
	Open     Status = "open"
	Fixed    Status = "fixed"
	Accepted Status = "accepted"
)

// Statuses lists the statuses, the default first.
func Statuses() []Status { return []Status{Open, Fixed, Accepted} }

// Validity says whether a finding counts. Only a valid one does.
type Validity string

// The validities.
const (
	Valid      Validity = "valid"
	Invalid    Validity = "invalid"
	OutOfScope Validity = "out-of-scope"
	Known      Validity = "known"
)

// Validities lists the validities, the default first.
func Validities() []Validity { return []Validity{Valid, Invalid, OutOfScope, Known} }

// LeftOut stands in place of a validity in the ruling on a finding that was not imported.
const LeftOut = "left out"

// The answers of KindPay.
const (
	Paid   = "paid"
	Unpaid = "unpaid"
)

// FullScore is the best quality score, and stands in where a finding has none.
const FullScore = 5

// Such as 4.33, 4,33 or "4.33/5 (good)".
var scoreForm = regexp.MustCompile(`^(\d+(?:[.,]\d*)?)(?:\s*/\s*5(?:\.0*)?(?:[\s*].*)?)?$`)

// ParseScore reads a quality score.
func ParseScore(s string) (float64, bool) {
	m := scoreForm.FindStringSubmatch(strings.TrimSpace(s))
	if m == nil {
		return 0, false
	}
	score, err := strconv.ParseFloat(strings.Replace(m[1], ",", ".", 1), 64)
	return score, err == nil && score <= FullScore
}

// Subjects names findings in a decision.
func Subjects(findings []*Finding) []model.Subject {
	subjects := make([]model.Subject, len(findings))
	for i, f := range findings {
		subjects[i] = f.Subject()
	}
	return subjects
}

// RuleSeverity sets the severity of the issue that holds the findings. One of them is enough; with all of
// them, the primary first, the ruling stays with the larger part if the issue is split.
func RuleSeverity(issue []*Finding, severity model.Severity, reason string) model.Decision {
	return model.Decision{
		Kind:     KindSeverity,
		Subjects: Subjects(issue),
		Asked:    "Severity of " + issue[0].Title,
		Answer:   strings.ToLower(string(severity)),
		Note:     reason,
	}
}

// RuleStatus sets an issue's status as RuleSeverity does its severity. The commit is that of a fix, and may be empty.
func RuleStatus(issue []*Finding, status Status, commit, reason string) model.Decision {
	d := model.Decision{Kind: KindStatus, Subjects: Subjects(issue), Asked: "Status of " + issue[0].Title}
	d.Answer, d.Note = string(status), reason
	if status == Fixed && commit != "" {
		d.Fields = map[string]string{FieldCommit: commit}
	}
	return d
}

// RuleValidity rules on one finding, and leaves the rest of its issue as it is.
func RuleValidity(f *Finding, validity Validity, reason string) model.Decision {
	return onFinding(KindValidity, f, "Validity of ", string(validity), reason)
}

// RuleIssueValidity rules on every finding of an issue. A finding that joins the issue later is asked about.
func RuleIssueValidity(issue []*Finding, validity Validity, reason string) []model.Decision {
	decisions := make([]model.Decision, len(issue))
	for i, f := range issue {
		decisions[i] = RuleValidity(f, validity, reason)
		decisions[i].Fields = map[string]string{FieldScope: WholeIssue}
	}
	return decisions
}

// RulePrimary makes a finding the one whose title and text its issue has.
func RulePrimary(f *Finding, reason string) model.Decision {
	return onFinding(KindPrimary, f, "Lead with ", KindPrimary, reason)
}

// RuleQuality gives a finding a score from 0 to FullScore, in place of its own.
func RuleQuality(f *Finding, score float64, reason string) model.Decision {
	return onFinding(KindQuality, f, "Quality of ", strconv.FormatFloat(score, 'f', -1, 64), reason)
}

func onFinding(kind string, f *Finding, asked, answer, reason string) model.Decision {
	return model.Decision{Kind: kind, Subjects: []model.Subject{f.Subject()}, Asked: asked + f.Key(), Answer: answer, Note: reason}
}

// Ruling is a standing decision that the result follows, as the reports list it.
type Ruling struct {
	Kind string
	// Campaign and ID name the finding that was ruled on. ID is empty for a ruling on a campaign.
	Campaign, ID string
	// Answer is in lower case, except for an auditor's name. Was is what would hold without the ruling, if known.
	Answer, Was string
	// Commit is that of a fix.
	Commit string
	// Regressed is set where a fixed issue was found again, and is ruled open.
	Regressed  bool
	Reason, By string
	// AtImport is set for a ruling from the campaign's own decision log.
	AtImport bool
}

// Key is Finding.Key for a ruling on a finding.
func (r Ruling) Key() string { return r.Campaign + "/" + r.ID }

// OnIssue reports whether the ruling is on a whole issue, and not only on the finding that it names.
func (r Ruling) OnIssue() bool {
	return !r.AtImport && (r.Kind == KindSeverity || r.Kind == KindStatus)
}

// Exclusion is a confirmed finding that a ruling takes out of the result.
type Exclusion struct {
	Finding    *Finding
	Validity   Validity
	Reason, By string
}

// Judged is a group of duplicates with the rulings on it. Whatever is not ruled has its zero value.
type Judged struct {
	// Findings are those that count. Without any, the group is no issue.
	Findings []*Finding
	Excluded []Exclusion
	Severity model.Severity
	Primary  *Finding
	// Scores take the place of the findings' own.
	Scores map[*Finding]float64
	Fix
	Rulings []Ruling
}

// All returns its findings, then those that were ruled out.
func (j Judged) All() []*Finding { return withExcluded(j.Findings, j.Excluded) }

// Fix is how far an issue has come.
type Fix struct {
	Status Status
	// FixCommit may be set for a fixed issue.
	FixCommit string
	// Regressed is set for an open issue that was fixed, and has been found again.
	Regressed bool
}
