// Package recheck checks a result against its findings and rules. It shares no code with scoring,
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
	checks := []struct {
		name string
		run  func(*campaigns.Result) (string, bool)
	}{
		{"Every confirmed finding is in exactly one issue", findingsOnce},
		{"No issue is empty", noneEmpty},
		{"Grid rows equal issues", gridRows},
		{"Each issue has its findings' highest severity", highestSeverity},
		{"Severity percentages sum to 100", severityPercentages},
		{"Pot shares sum to 100% and to the pot", potShares},
		{"Each share follows from its points", sharesFollow},
		{"The overlap matrix is symmetric", symmetric},
		{"Its diagonal is each campaign's issue count", diagonal},
		{"Each row's points multiply out", multiplyOut},
		{"Each total is the sum of its rows", totals},
		{"n matches the group", finderCounts},
		{"Informational issues use a uniqueness of 1", informational},
	}
	results := make([]campaigns.Verification, len(checks))
	for i, check := range checks {
		results[i].Name = check.name
		results[i].Value, results[i].Passed = check.run(r)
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

// bestQuality gives the quality that each campaign in an issue has earned.
func bestQuality(issue *campaigns.Issue) map[string]float64 {
	best := make(map[string]float64, len(issue.Findings))
	for _, f := range issue.Findings {
		quality := 1.0
		if f.Scored {
			quality = f.Score / 5
		}
		best[f.Campaign] = max(best[f.Campaign], quality)
	}
	return best
}

func findingsOnce(r *campaigns.Result) (string, bool) {
	placed, places, confirmed := map[string]int{}, 0, 0
	for _, issue := range r.Issues {
		for _, f := range issue.Findings {
			placed[f.Key()]++
			places++
		}
	}
	for _, c := range r.Campaigns {
		for _, f := range c.Findings {
			if confirmed++; placed[f.Key()] != 1 {
				return fmt.Sprintf("%s is in %d issues", f.Key(), placed[f.Key()]), false
			}
		}
	}
	return fmt.Sprintf("confirmed %d, in issues %d", confirmed, places), confirmed == places
}

func noneEmpty(r *campaigns.Result) (string, bool) {
	for _, issue := range r.Issues {
		if len(issue.Findings) == 0 {
			return issue.UID + " has no finding", false
		}
	}
	return fmt.Sprintf("0 of %d", len(r.Issues)), true
}

// gridRows counts as the coverage grid does: a row for each UID that has a finder.
func gridRows(r *campaigns.Result) (string, bool) {
	rows := map[string]bool{}
	for _, issue := range r.Issues {
		if len(issue.Credits) > 0 {
			rows[issue.UID] = true
		}
	}
	return fmt.Sprintf("rows %d, issues %d", len(rows), len(r.Issues)), len(rows) == len(r.Issues)
}

func highestSeverity(r *campaigns.Result) (string, bool) {
	for _, issue := range r.Issues {
		reached := false
		for _, f := range issue.Findings {
			if f.Severity.Rank() < issue.Severity.Rank() {
				return fmt.Sprintf("%s is %s, but %s is %s", issue.UID, issue.Severity, f.Key(), f.Severity), false
			}
			reached = reached || f.Severity == issue.Severity
		}
		if !reached {
			return fmt.Sprintf("no finding of %s is %s", issue.UID, issue.Severity), false
		}
	}
	return all(len(r.Issues)), true
}

func all(n int) string { return fmt.Sprintf("%d of %d", n, n) }

func severityPercentages(r *campaigns.Result) (string, bool) {
	if len(r.Issues) == 0 {
		return "no issue to count", true
	}
	counts, sum := map[model.Severity]int{}, 0.0
	for _, issue := range r.Issues {
		counts[issue.Severity]++
	}
	for _, row := range r.Severities {
		if row.Count != counts[row.Severity] {
			return fmt.Sprintf("%s has %d issues, not %d", row.Severity, counts[row.Severity], row.Count), false
		}
		sum += row.Percent
	}
	return fmt.Sprintf("%.2f%%", sum), math.Abs(sum-100) <= 0.01
}

func potShares(r *campaigns.Result) (string, bool) {
	var paid campaigns.Cents
	percent := 0.0
	for _, auditor := range r.Auditors {
		paid, percent = paid+auditor.Share, percent+auditor.Percent
	}
	if r.Points.Sign() == 0 {
		return fmt.Sprintf("nobody has points; %s is shared", paid), paid == 0
	}
	return fmt.Sprintf("%.2f%%, %s of %s", percent, paid, r.Rules.Pot), paid == r.Rules.Pot && math.Abs(percent-100) <= 0.01
}

func sharesFollow(r *campaigns.Result) (string, bool) {
	for _, auditor := range r.Auditors {
		due := 0.0
		if r.Points.Sign() != 0 {
			due = float(auditor.Points) / float(r.Points) * float64(r.Rules.Pot)
		}
		if math.Abs(due-float64(auditor.Share)) > 1.1 {
			return fmt.Sprintf("%s gets %s, not %s", auditor.Name, auditor.Share, campaigns.Cents(due)), false
		}
	}
	return all(len(r.Auditors)) + ", to the cent", true
}

func symmetric(r *campaigns.Result) (string, bool) {
	for i, row := range r.Overlap {
		for j := range i {
			if row[j] != r.Overlap[j][i] {
				return fmt.Sprintf("%s and %s share %d one way and %d the other", r.Campaigns[i].Name, r.Campaigns[j].Name, row[j], r.Overlap[j][i]), false
			}
		}
	}
	return fmt.Sprintf("%d × %d", len(r.Overlap), len(r.Campaigns)), len(r.Overlap) == len(r.Campaigns)
}

func diagonal(r *campaigns.Result) (string, bool) {
	found, sum := map[string]int{}, 0
	for _, issue := range r.Issues {
		for name := range bestQuality(issue) {
			found[name]++
		}
	}
	for i, row := range r.Overlap {
		if name := r.Campaigns[i].Name; row[i] != found[name] {
			return fmt.Sprintf("%s found %d issues, not %d", name, found[name], row[i]), false
		}
		sum += row[i]
	}
	return fmt.Sprintf("%s, summing to %d", all(len(r.Overlap)), sum), true
}

func multiplyOut(r *campaigns.Result) (string, bool) {
	rows := 0
	for _, issue := range r.Issues {
		best := bestQuality(issue)
		uniqueness := 1.0
		if n := float64(len(best)); issue.Severity != model.Informational {
			uniqueness = math.Pow(r.Rules.Decay, n-1) / n
		}
		for _, credit := range issue.Credits {
			rows++
			due := r.Rules.Base[issue.Severity] * uniqueness * best[credit.Finding.Campaign]
			shown := float(issue.Base) * float(issue.Uniqueness) * float(credit.Quality)
			if points := float(credit.Points); !near(points, due) || !near(points, shown) {
				return fmt.Sprintf("%s gives %s %g; the rules give %g and its factors %g", issue.UID, credit.Finding.Campaign, points, due, shown), false
			}
		}
	}
	return all(rows), true
}

func totals(r *campaigns.Result) (string, bool) {
	sums, sum := map[string]float64{}, 0.0
	for _, issue := range r.Issues {
		for _, credit := range issue.Credits {
			points := float(credit.Points)
			sums[credit.Finding.Campaign] += points
			sum += points
		}
	}
	for _, auditor := range r.Auditors {
		if !near(float(auditor.Points), sums[auditor.Name]) {
			return fmt.Sprintf("%s has %g, but its rows sum to %g", auditor.Name, float(auditor.Points), sums[auditor.Name]), false
		}
	}
	return fmt.Sprintf("%d of %d, %s points in all", len(r.Auditors), len(r.Campaigns), r.Points.FloatString(2)),
		len(r.Auditors) == len(r.Campaigns) && near(sum, float(r.Points))
}

func finderCounts(r *campaigns.Result) (string, bool) {
	for _, issue := range r.Issues {
		uncredited := bestQuality(issue)
		n := len(uncredited)
		for _, credit := range issue.Credits {
			delete(uncredited, credit.Finding.Campaign)
		}
		if n != len(issue.Credits) || len(uncredited) > 0 {
			return fmt.Sprintf("%s credits %d of its %d campaigns, in %d rows", issue.UID, n-len(uncredited), n, len(issue.Credits)), false
		}
	}
	return all(len(r.Issues)), true
}

func informational(r *campaigns.Result) (string, bool) {
	count := 0
	for _, issue := range r.Issues {
		if issue.Severity != model.Informational {
			continue
		}
		if count++; float(issue.Uniqueness) != 1 {
			return fmt.Sprintf("%s uses %g", issue.UID, float(issue.Uniqueness)), false
		}
	}
	return all(count), true
}
