package campaigns

import (
	"cmp"
	"maps"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/rulings"
	"auditdesk/pipeline/campaigns/scoring"
)

// Estimate returns each auditor's share in cents, were these the groups of duplicates.
func (r *Run) Estimate(groups [][]*campaigns.Finding) map[string]int64 {
	return r.estimate(r.Issues.book, groups)
}

func (r *Run) estimate(book *rulings.Book, groups [][]*campaigns.Finding) map[string]int64 {
	return scoring.Estimate(r.Roster.Included(), book.Judge(groups).Groups, r.Config.Campaigns.Rules())
}

// Severity is what a group of findings would have as an issue, under the rulings on them.
func (r *Run) Severity(group []*campaigns.Finding) model.Severity {
	judged := r.Issues.book.Judge([][]*campaigns.Finding{group}).Groups[0]
	if len(judged.Findings) == 0 {
		return campaigns.Highest(group)
	}
	return scoring.Severity(judged)
}

// ShareMove is what a ruling would give an auditor, or take away.
type ShareMove struct {
	Auditor  string
	From, To campaigns.Cents
}

// Change is negative for a loss.
func (m ShareMove) Change() campaigns.Cents { return m.To - m.From }

// Moves estimates, to a cent, what some rulings would do to the pot. The largest move comes first.
func (i *Issues) Moves(decisions []model.Decision) []ShareMove {
	groups := i.run.Duplicates.Groups()
	before := i.run.estimate(i.book, groups)
	after := i.run.estimate(i.book.With(i.run.Roster.Findings(), decisions), groups)
	return shareMoves(before, after)
}

func shareMoves(before, after map[string]int64) []ShareMove {
	everyone := maps.Clone(before)
	maps.Copy(everyone, after)
	size := func(m ShareMove) campaigns.Cents { return max(m.Change(), -m.Change()) }
	var moves []ShareMove
	for name := range everyone {
		move := ShareMove{Auditor: name, From: campaigns.Cents(before[name]), To: campaigns.Cents(after[name])}
		// A cent either way is the rounding of the estimate.
		if size(move) > 1 {
			moves = append(moves, move)
		}
	}
	slices.SortFunc(moves, func(a, b ShareMove) int {
		return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(a.Auditor, b.Auditor))
	})
	return moves
}

// Moved is the money that changes hands.
func Moved(moves []ShareMove) campaigns.Cents {
	var gained, lost campaigns.Cents
	for _, move := range moves {
		gained += max(move.Change(), 0)
		lost += max(-move.Change(), 0)
	}
	return max(gained, lost)
}
