package campaigns

import (
	"cmp"
	"math"
	"math/big"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/rulings"
)

// Row is a group of findings in the table of issues.
type Row struct {
	// Issue has no UID and no Findings where the whole group is ruled out.
	*campaigns.Issue
	// Stake is the part of the pot that the issue pays.
	Stake campaigns.Cents
	// Suggested has a status where the issue has no ruling on that, and one of its reports gives one.
	Suggested Suggestion
}

// Out reports whether the whole group is ruled out.
func (r Row) Out() bool { return len(r.Findings) == 0 }

// Order is a way to sort the table.
type Order string

// The orders.
const (
	// ByDisagreement starts with the issues whose finders differ on severity, those without a ruling first.
	ByDisagreement Order = "disagreement"
	ByUID          Order = "UID"
	BySeverity     Order = "severity"
	ByMoney        Order = "money"
	ByStatus       Order = "status"
)

// Orders lists the orders, the default first.
func Orders() []Order { return []Order{ByDisagreement, ByUID, BySeverity, ByMoney, ByStatus} }

// Table has a row for each issue, then for each group that is ruled out.
func (i *Issues) Table(order Order) []Row {
	result := i.Result()
	rows := make([]Row, len(result.Issues))
	for n, issue := range result.Issues {
		rows[n] = Row{Issue: issue, Stake: stake(result, issue), Suggested: i.suggest(issue)}
	}
	slices.SortStableFunc(rows, order.compare)
	for _, group := range i.judged().Groups {
		if len(group.Findings) == 0 {
			first := group.Excluded[0].Finding
			rows = append(rows, Row{Issue: &campaigns.Issue{
				Title: first.Title, Primary: first, Severity: campaigns.Highest(group.All()),
				Excluded: group.Excluded, Rulings: group.Rulings,
			}})
		}
	}
	return rows
}

func (o Order) compare(a, b Row) int {
	byMoney := cmp.Compare(b.Stake, a.Stake)
	bySeverity := cmp.Compare(a.Severity.Rank(), b.Severity.Rank())
	switch o {
	case ByDisagreement:
		return cmp.Or(cmp.Compare(a.attention(), b.attention()), byMoney)
	case BySeverity:
		return cmp.Or(bySeverity, byMoney)
	case ByMoney:
		return byMoney
	case ByStatus:
		// Backwards by the alphabet, the statuses run open, fixed, accepted.
		return cmp.Or(strings.Compare(string(b.Status), string(a.Status)), cmp.Compare(b.Suggested.Status, a.Suggested.Status), bySeverity)
	}
	return 0
}

// attention is 0 for a disagreement that waits for a ruling, 1 for one that has it, and 2 for the rest.
func (r Row) attention() int {
	switch {
	case !r.Contested():
		return 2
	case r.Ruled:
		return 1
	}
	return 0
}

func stake(result *campaigns.Result, issue *campaigns.Issue) campaigns.Cents {
	float := func(r *big.Rat) float64 {
		f, _ := r.Float64()
		return f
	}
	var points float64
	for _, credit := range issue.Credits {
		points += float(credit.Points)
	}
	if points == 0 {
		return 0
	}
	return campaigns.Cents(math.Round(points / float(result.Points) * float64(result.Rules.Pot)))
}

func (i *Issues) suggest(issue *campaigns.Issue) Suggestion {
	if slices.ContainsFunc(issue.Rulings, func(r campaigns.Ruling) bool { return r.Kind == campaigns.KindStatus }) {
		return Suggestion{}
	}
	for _, f := range issue.Findings {
		suggestion, read := i.suggestions[f]
		if !read {
			suggestion, _ = rulings.Suggest(f)
			i.suggestions[f] = suggestion
		}
		if suggestion.Status != "" {
			return suggestion
		}
	}
	return Suggestion{}
}
