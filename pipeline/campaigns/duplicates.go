package campaigns

import (
	"cmp"
	"context"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/shared/session"
)

// Duplicates is the step in which a person judges the findings that may be one issue.
type Duplicates struct {
	// Engine is nil until the step's work has indexed the findings that now count.
	*dedup.Engine

	run     *Run
	answers model.Answers
	indexed []*campaigns.Finding
}

func (d *Duplicates) step() session.Step {
	return session.Step{
		Name:  StepDuplicates,
		Kinds: []string{dedup.KindPair, dedup.KindSignals},
		Work:  d.index,
		Queue: pairQueue{d},
		Decide: func(q model.Question, answer, note string) ([]model.Decision, error) {
			return d.Decide(q, answer, note)
		},
	}
}

// upToDate compares pointers, which the roster keeps for as long as a campaign stays as it is.
func (d *Duplicates) upToDate() bool {
	return d.Engine != nil && slices.Equal(d.indexed, d.run.Roster.Findings())
}

// apply never builds the index, which is slow.
func (d *Duplicates) apply(answers model.Answers) {
	d.answers = answers
	if !d.upToDate() {
		d.Engine = nil
		return
	}
	d.Apply(answers)
}

func (d *Duplicates) index(ctx context.Context, report func(model.Progress)) error {
	if d.upToDate() {
		return nil
	}
	findings := d.run.Roster.Findings()
	engine, err := dedup.New(ctx, findings, d.run.Config.Dedup, d.answers, report)
	if err != nil {
		return err
	}
	d.Engine, d.indexed = engine, slices.Clone(findings)
	return nil
}

// pairQueue is the engine's queue, and empty while there is no engine.
type pairQueue struct{ duplicates *Duplicates }

func (q pairQueue) current() model.Queue {
	if q.duplicates.Engine == nil {
		return model.ListQueue(func() []model.Question { return nil })
	}
	return q.duplicates.Engine
}

func (q pairQueue) Next(passOver func(string) bool) (model.Question, bool) {
	return q.current().Next(passOver)
}
func (q pairQueue) List() []model.Question { return q.current().List() }
func (q pairQueue) Tally() model.Tally     { return q.current().Tally() }

// Together reports whether two findings are now one issue.
func (d *Duplicates) Together(a, b *campaigns.Finding) bool { return slices.Contains(d.Group(a), b) }

// PotMove is what one campaign would gain or lose.
type PotMove struct {
	Campaign string
	Change   campaigns.Cents
}

// Size is the amount that moves, in either direction.
func (m PotMove) Size() campaigns.Cents { return max(m.Change, -m.Change) }

// PotMoves estimates what merging two findings would do to the pot or, if they are together, parting them.
// The largest move comes first. It is false where the reviewer's other merges leave no way to part them.
func (d *Duplicates) PotMoves(a, b *campaigns.Finding) (moves []PotMove, possible bool) {
	before, after, possible := d.Effect(a, b)
	if !possible {
		return nil, false
	}
	if d.Together(a, b) {
		before, after = after, before
	}
	was := d.run.Estimate(before)
	for name, share := range d.run.Estimate(after) {
		move := PotMove{Campaign: name, Change: campaigns.Cents(share - was[name])}
		// A cent either way is the rounding of the estimate.
		if move.Size() > 1 {
			moves = append(moves, move)
		}
	}
	slices.SortFunc(moves, func(a, b PotMove) int {
		return cmp.Or(cmp.Compare(b.Size(), a.Size()), cmp.Compare(a.Campaign, b.Campaign))
	})
	return moves, true
}

// Brief arranges a finding's text for a pane of a few lines.
func Brief(f *campaigns.Finding) string { return tokens.Brief(f.Text) }
