package recheck

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// audit is a result with its list of rulings looked up by subject.
type audit struct {
	*campaigns.Result
	campaigns map[string]*campaigns.Campaign
	// answers has the answer of each ruling, by its kind and its finding's key.
	answers map[[2]string]string
}

func newAudit(r *campaigns.Result) audit {
	a := audit{Result: r, campaigns: map[string]*campaigns.Campaign{}, answers: map[[2]string]string{}}
	for _, c := range r.Campaigns {
		a.campaigns[c.Name] = c
	}
	for _, ruling := range r.Rulings {
		// What was ruled at import is in the campaign's files already.
		if !ruling.AtImport {
			a.answers[[2]string{ruling.Kind, ruling.Key()}] = ruling.Answer
		}
	}
	return a
}

func (a audit) ruled(kind string, f *campaigns.Finding) string {
	return a.answers[[2]string{kind, f.Key()}]
}

// onIssue returns the answers of a kind that were given on any finding of an issue.
func (a audit) onIssue(kind string, issue *campaigns.Issue) []string {
	var answers []string
	for _, f := range issue.All() {
		if answer := a.ruled(kind, f); answer != "" {
			answers = append(answers, answer)
		}
	}
	return slices.Compact(answers)
}

// finders is who found an issue.
type finders struct {
	// paid gives the quality that each paid auditor has earned.
	paid     map[string]float64
	auditors map[string]bool
}

func (a audit) finders(issue *campaigns.Issue) finders {
	found := finders{map[string]float64{}, map[string]bool{}}
	for _, f := range issue.Findings {
		c := a.campaigns[f.Campaign]
		found.auditors[c.AuditorName()] = true
		if !c.Unpaid {
			found.paid[c.AuditorName()] = max(found.paid[c.AuditorName()], a.quality(f))
		}
	}
	return found
}

func (a audit) quality(f *campaigns.Finding) float64 {
	if ruled, err := strconv.ParseFloat(a.ruled(campaigns.KindQuality, f), 64); err == nil {
		return ruled / 5
	}
	if f.Scored {
		return f.Score / 5
	}
	return 1
}

func (a audit) exclusions() (string, bool) {
	out := map[*campaigns.Finding]campaigns.Validity{}
	for _, exclusion := range a.Excluded {
		out[exclusion.Finding] = exclusion.Validity
	}
	for _, c := range a.Campaigns {
		for _, f := range c.Findings {
			due := campaigns.Validity(a.ruled(campaigns.KindValidity, f))
			if due == campaigns.Valid {
				due = ""
			}
			if out[f] != due {
				return fmt.Sprintf("%s is out as %q, and ruled %q", f.Key(), out[f], due), false
			}
		}
	}
	return fmt.Sprintf("%d ruled out", len(a.Excluded)), true
}

func (a audit) severities() (string, bool) {
	ruled := 0
	for _, issue := range a.Issues {
		due := a.onIssue(campaigns.KindSeverity, issue)
		if due != nil {
			ruled++
		} else {
			due = highest(issue.Findings)
		}
		if !slices.Equal(due, []string{strings.ToLower(string(issue.Severity))}) {
			return fmt.Sprintf("%s is %s, not %s", issue.UID, issue.Severity, strings.Join(due, " and ")), false
		}
	}
	return fmt.Sprintf("%s, %d by a ruling", all(len(a.Issues)), ruled), true
}

// paidAs is the severity that gives an issue's points: without a ruling, only paid findings have a say.
func (a audit) paidAs(issue *campaigns.Issue) model.Severity {
	paid := slices.DeleteFunc(slices.Clone(issue.Findings), func(f *campaigns.Finding) bool { return a.campaigns[f.Campaign].Unpaid })
	if len(paid) == 0 || a.onIssue(campaigns.KindSeverity, issue) != nil {
		return issue.Severity
	}
	severity, _ := model.ParseSeverity(highest(paid)[0])
	return severity
}

func highest(findings []*campaigns.Finding) []string {
	for _, word := range []string{"critical", "high", "medium", "low", "informational"} {
		if slices.ContainsFunc(findings, func(f *campaigns.Finding) bool { return strings.EqualFold(string(f.Severity), word) }) {
			return []string{word}
		}
	}
	return nil
}

func (a audit) statuses() (string, bool) {
	for _, issue := range a.Issues {
		due := a.onIssue(campaigns.KindStatus, issue)
		if due == nil {
			due = []string{string(campaigns.Open)}
		}
		if !slices.Equal(due, []string{string(issue.Status)}) {
			return fmt.Sprintf("%s is %s, not %s", issue.UID, issue.Status, strings.Join(due, " and ")), false
		}
	}
	return all(len(a.Issues)), true
}

func (a audit) unpaid() (string, bool) {
	paid := map[string]bool{}
	for _, c := range a.Campaigns {
		paid[c.AuditorName()] = paid[c.AuditorName()] || !c.Unpaid
	}
	count := 0
	for _, auditor := range a.Auditors {
		if auditor.Paid != paid[auditor.Name] || !auditor.Paid && auditor.Share != 0 {
			return fmt.Sprintf("%s gets %s, and is listed as paid: %t", auditor.Name, auditor.Share, auditor.Paid), false
		}
		if !auditor.Paid {
			count++
		}
	}
	return fmt.Sprintf("%d unpaid of %d", count, len(a.Auditors)), len(paid) == len(a.Auditors)
}
