// Package recheck checks a result against its findings, rules and rulings. It shares no code with scoring,
// and works in floating point where scoring uses fractions, so that one mistake cannot pass both.
package recheck

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Checks runs every check.
func Checks(r *campaigns.Result) []campaigns.Verification {
	a := newAudit(r)
	checks := []struct {
		name string
		run  func() (string, bool)
	}{
		{"Every confirmed finding is in exactly one issue, or ruled out", a.findingsOnce},
		{"Findings are out where a ruling says so, and only there", a.exclusions},
		{"No issue is empty", a.noneEmpty},
		{"Grid rows equal issues", a.gridRows},
		{"Each issue has its ruled severity, or else its findings' highest", a.severities},
		{"Each issue has its ruled status, or else is open", a.statuses},
		{"Severity percentages sum to 100", a.severityPercentages},
		{"Pot shares sum to 100% and to the pot", a.potShares},
		{"Each share follows from its points", a.sharesFollow},
		{"Each auditor has one row, and an unpaid one no share", a.unpaid},
		{"The overlap matrix is symmetric", a.symmetric},
		{"Its diagonal is each campaign's issue count", a.diagonal},
		{"Each row's points multiply out", a.multiplyOut},
		{"Each total is the sum of its rows", a.totals},
		{"n matches the group's paid auditors", a.finderCounts},
		{"Informational issues use a uniqueness of 1", a.informational},
	}
	results := make([]campaigns.Verification, len(checks))
	for i, check := range checks {
		results[i].Name = check.name
		results[i].Value, results[i].Passed = check.run()
	}
	return results
}

// Err is nil if every check passed.
func Err(checks []campaigns.Verification) error {
	var failed []string
	for _, check := range checks {
		if !check.Passed {
			failed = append(failed, fmt.Sprintf("%q (%s)", check.Name, check.Value))
		}
	}
	if failed == nil {
		return nil
	}
	return &model.Problem{
		Cause:  "the result fails the check " + strings.Join(failed, " and "),
		Remedy: "Nothing is written. This is a fault in auditdesk: report it with decisions.jsonl",
	}
}

func float(r *big.Rat) float64 {
	f, _ := r.Float64()
	return f
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-9*max(math.Abs(a), math.Abs(b))+1e-300 }

func (a audit) findingsOnce() (string, bool) {
	placed := map[string]int{}
	var inIssues, confirmed int
	for _, issue := range a.Issues {
		for _, f := range issue.Findings {
			placed[f.Key()]++
			inIssues++
		}
	}
	for _, out := range a.Excluded {
		placed[out.Finding.Key()]++
	}
	for _, c := range a.Campaigns {
		for _, f := range c.Findings {
			confirmed++
			if placed[f.Key()] != 1 {
				return fmt.Sprintf("%s is in %d places", f.Key(), placed[f.Key()]), false
			}
		}
	}
	value := fmt.Sprintf("confirmed %d, in issues %d, ruled out %d", confirmed, inIssues, len(a.Excluded))
	return value, confirmed == inIssues+len(a.Excluded)
}

func (a audit) noneEmpty() (string, bool) {
	for _, issue := range a.Issues {
		if len(issue.Findings) == 0 {
			return issue.UID + " has no finding", false
		}
	}
	return fmt.Sprintf("0 of %d", len(a.Issues)), true
}

// gridRows counts as the coverage grid does: a row for each UID that has a finder.
func (a audit) gridRows() (string, bool) {
	rows := map[string]bool{}
	for _, issue := range a.Issues {
		if len(issue.Credits) > 0 {
			rows[issue.UID] = true
		}
	}
	return fmt.Sprintf("rows %d, issues %d", len(rows), len(a.Issues)), len(rows) == len(a.Issues)
}

func all(n int) string { return fmt.Sprintf("%d of %d", n, n) }

func (a audit) severityPercentages() (string, bool) {
	if len(a.Issues) == 0 {
		return "no issue to count", true
	}
	counts, sum := map[model.Severity]int{}, 0.0
	for _, issue := range a.Issues {
		counts[issue.Severity]++
	}
	for _, row := range a.Severities {
		if row.Count != counts[row.Severity] {
			return fmt.Sprintf("%s has %d issues, not %d", row.Severity, counts[row.Severity], row.Count), false
		}
		sum += row.Percent
	}
	return fmt.Sprintf("%.2f%%", sum), math.Abs(sum-100) <= 0.01
}

func (a audit) potShares() (string, bool) {
	var paid campaigns.Cents
	percent := 0.0
	for _, auditor := range a.Auditors {
		paid, percent = paid+auditor.Share, percent+auditor.Percent
	}
	if a.Points.Sign() == 0 {
		return fmt.Sprintf("nobody has points; %s is shared", paid), paid == 0
	}
	return fmt.Sprintf("%.2f%%, %s of %s", percent, paid, a.Rules.Pot), paid == a.Rules.Pot && math.Abs(percent-100) <= 0.01
}

func (a audit) sharesFollow() (string, bool) {
	for _, auditor := range a.Auditors {
		due := 0.0
		if a.Points.Sign() != 0 {
			due = float(auditor.Points) / float(a.Points) * float64(a.Rules.Pot)
		}
		if math.Abs(due-float64(auditor.Share)) > 1.1 {
			return fmt.Sprintf("%s gets %s, not %s", auditor.Name, auditor.Share, campaigns.Cents(due)), false
		}
	}
	return all(len(a.Auditors)) + ", to the cent", true
}

func (a audit) symmetric() (string, bool) {
	for i, row := range a.Overlap {
		for j := range i {
			if row[j] != a.Overlap[j][i] {
				pair := a.Campaigns[i].Name + " and " + a.Campaigns[j].Name
				return fmt.Sprintf("%s share %d one way and %d the other", pair, row[j], a.Overlap[j][i]), false
			}
		}
	}
	return fmt.Sprintf("%d × %d", len(a.Overlap), len(a.Campaigns)), len(a.Overlap) == len(a.Campaigns)
}

func (a audit) diagonal() (string, bool) {
	found, sum := map[string]int{}, 0
	for _, issue := range a.Issues {
		counted := map[string]bool{}
		for _, f := range issue.Findings {
			if !counted[f.Campaign] {
				found[f.Campaign]++
			}
			counted[f.Campaign] = true
		}
	}
	for i, row := range a.Overlap {
		if name := a.Campaigns[i].Name; row[i] != found[name] {
			return fmt.Sprintf("%s found %d issues, not %d", name, found[name], row[i]), false
		}
		sum += row[i]
	}
	return fmt.Sprintf("%s, summing to %d", all(len(a.Overlap)), sum), true
}

func (a audit) multiplyOut() (string, bool) {
	rows := 0
	for _, issue := range a.Issues {
		best, severity := a.finders(issue).paid, a.paidAs(issue)
		uniqueness := 1.0
		if n := float64(len(best)); n > 0 && severity != model.Informational {
			uniqueness = math.Pow(a.Rules.Decay, n-1) / n
		}
		for _, credit := range issue.Credits {
			rows++
			due := a.Rules.Base[severity] * uniqueness * best[credit.Auditor]
			shown := float(issue.Base) * float(issue.Uniqueness) * float(credit.Quality)
			if points := float(credit.Points); !near(points, due) || credit.Paid && !near(points, shown) {
				const layout = "%s gives %s %g; the rules give %g and its factors %g"
				return fmt.Sprintf(layout, issue.UID, credit.Auditor, points, due, shown), false
			}
		}
	}
	return all(rows), true
}

func (a audit) totals() (string, bool) {
	sums, sum := map[string]float64{}, 0.0
	for _, issue := range a.Issues {
		for _, credit := range issue.Credits {
			points := float(credit.Points)
			sums[credit.Auditor] += points
			sum += points
		}
	}
	for _, auditor := range a.Auditors {
		if !near(float(auditor.Points), sums[auditor.Name]) {
			return fmt.Sprintf("%s has %g, but its rows sum to %g", auditor.Name, float(auditor.Points), sums[auditor.Name]), false
		}
	}
	return fmt.Sprintf("%s, %s points in all", all(len(a.Auditors)), a.Points.FloatString(2)), near(sum, float(a.Points))
}

func (a audit) finderCounts() (string, bool) {
	for _, issue := range a.Issues {
		found := a.finders(issue)
		if issue.N != len(found.paid) {
			return fmt.Sprintf("%s has %d paid finders, not %d", issue.UID, len(found.paid), issue.N), false
		}
		auditors := len(found.auditors)
		for _, credit := range issue.Credits {
			delete(found.auditors, credit.Auditor)
		}
		if auditors != len(issue.Credits) || len(found.auditors) > 0 {
			const layout = "%s credits %d of its %d auditors, in %d rows"
			return fmt.Sprintf(layout, issue.UID, auditors-len(found.auditors), auditors, len(issue.Credits)), false
		}
	}
	return all(len(a.Issues)), true
}

func (a audit) informational() (string, bool) {
	count := 0
	for _, issue := range a.Issues {
		if a.paidAs(issue) != model.Informational {
			continue
		}
		count++
		if float(issue.Uniqueness) != 1 {
			return fmt.Sprintf("%s uses %g", issue.UID, float(issue.Uniqueness)), false
		}
	}
	return all(count), true
}
