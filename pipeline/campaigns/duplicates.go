package campaigns

import (
	"context"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/shared/session"
)

// What the engine hands to a caller.
type (
	// Family is the findings that may report one issue.
	Family = dedup.Family
	// Settlement is the decisions that make one group of some findings.
	Settlement = dedup.Settlement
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
		DecideMembers: d.mergeMembers,
	}
}

// mergeMembers does for an answer that names its members what m does on the family screen.
func (d *Duplicates) mergeMembers(q model.Question, answer, note string, members []string) ([]model.Decision, error) {
	a, b, ok := d.Subjects(q)
	if !ok || answer != campaigns.Merge {
		return nil, &model.Problem{Cause: `"members" goes with the answer "merge" to a pair only`}
	}
	settled, err := d.Settle(d.FamilyOf(a, b), members, note)
	return settled.Decisions, err
}

// PendingNote is the note that waits for the answer to a question.
func (d *Duplicates) PendingNote(q model.Question) string { return d.answers.PendingNote(q.Key()) }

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
	settings := dedup.Settings{Dedup: d.run.Config.Dedup, Rules: d.run.Config.Campaigns.Rules()}
	engine, err := dedup.New(ctx, findings, settings, d.answers, report)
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

// Effect is what some decisions on pairs would do to the issue of one finding, and to the pot.
type Effect struct {
	// Findings and Severity are those that the issue would have.
	Findings int
	Severity model.Severity
	// Raised are its findings that now count with a lower severity, and Was is the lowest of those.
	Raised []*campaigns.Finding
	Was    model.Severity
	// Moves has the largest first.
	Moves []ShareMove
}

// Effect looks ahead at decisions, from the point of view of one finding.
func (d *Duplicates) Effect(decisions []model.Decision, f *campaigns.Finding) Effect {
	before, after := d.Groups(), d.After(decisions)
	holdsFinding := func(group []*campaigns.Finding) bool { return slices.Contains(group, f) }
	issue := after[slices.IndexFunc(after, holdsFinding)]
	effect := Effect{
		Findings: len(issue),
		Severity: d.run.Severity(issue),
		Moves:    shareMoves(d.run.Estimate(before), d.run.Estimate(after)),
	}
	effect.Was = effect.Severity
	now := map[*campaigns.Finding]model.Severity{}
	for _, member := range issue {
		if _, known := now[member]; !known {
			group := d.Group(member)
			severity := d.run.Severity(group)
			for _, other := range group {
				now[other] = severity
			}
		}
		if now[member].Rank() > effect.Severity.Rank() {
			effect.Raised = append(effect.Raised, member)
		}
		if now[member].Rank() > effect.Was.Rank() {
			effect.Was = now[member]
		}
	}
	return effect
}

// EffectOf looks ahead at an answer to a pair. It is false for an answer that would be refused.
func (d *Duplicates) EffectOf(q model.Question, answer string) (Effect, bool) {
	a, _, ok := d.Subjects(q)
	decisions, err := d.Decide(q, answer, "")
	if !ok || err != nil {
		return Effect{}, false
	}
	return d.Effect(decisions, a), true
}

// Brief arranges a finding's text for a pane of a few lines.
func Brief(f *campaigns.Finding) string { return tokens.Brief(f.Text) }
