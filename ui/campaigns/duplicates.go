package campaigns

import (
	"context"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
	"auditdesk/ui/app/flow"
)

// Source is what the step needs of the workflow around it.
type Source struct {
	// Findings returns the confirmed findings of the campaigns now included, in any order.
	// It is called after every answer, and the index is kept as long as it returns the same pointers.
	Findings func() []*campaigns.Finding
	// Shares returns each campaign's share of the pot, in cents, if these were the unique issues.
	// It is called twice for each card, and must not change the groups.
	Shares func(groups [][]*campaigns.Finding) map[string]int64
}

// Review is the state behind the step.
type Review struct {
	config  configs.Dedup
	source  Source
	answers model.Answers
	indexed []*campaigns.Finding
	engine  *dedup.Engine
}

// newReview returns a review that has indexed nothing yet.
func newReview(config configs.Dedup, source Source) *Review {
	return &Review{config: config, source: source}
}

// Step returns the step "Duplicates".
func (r *Review) Step() flow.Step {
	return flow.Step{
		Name:  "Duplicates",
		Kinds: []string{dedup.KindPair, dedup.KindSignals},
		Work:  r.index,
		Queue: queue{r},
		Card:  r.card,
		Line:  r.line,
		Decide: func(q model.Question, answer, note string) ([]model.Decision, error) {
			return r.engine.Decide(q, answer, note)
		},
		Overview: r.overview,
		Actions: []flow.Action{
			{Key: "a", Label: "all groups", Help: "list the groups, to inspect or split one", Do: r.listGroups},
			{Key: "f", Label: "find pair", Help: "find any two findings by search, to merge them", Do: r.findFirst},
		},
	}
}

// queue is the engine's queue, and empty while there is no engine.
type queue struct{ *Review }

func (q queue) current() model.Queue {
	if q.engine == nil {
		return model.ListQueue(func() []model.Question { return nil })
	}
	return q.engine
}

func (q queue) Next(passOver func(string) bool) (model.Question, bool) {
	return q.current().Next(passOver)
}
func (q queue) List() []model.Question { return q.current().List() }
func (q queue) Tally() model.Tally     { return q.current().Tally() }

// Apply belongs in Workflow.Apply, after the findings are up to date. It never builds the index.
func (r *Review) Apply(answers model.Answers) {
	r.answers = answers
	if r.engine != nil && !slices.Equal(r.indexed, r.source.Findings()) {
		r.engine = nil
	}
	if r.engine != nil {
		r.engine.Apply(answers)
	}
}

// Grouping returns the result, and builds the index if the step has not. Call it for the files, not after every answer.
func (r *Review) Grouping() (campaigns.Grouping, error) {
	if err := r.index(context.Background(), func(model.Progress) {}); err != nil {
		return campaigns.Grouping{}, err
	}
	return r.engine.Grouping(), nil
}

func (r *Review) index(ctx context.Context, report func(model.Progress)) error {
	findings := r.source.Findings()
	if r.engine != nil && slices.Equal(r.indexed, findings) {
		return nil
	}
	engine, err := dedup.New(ctx, findings, r.config, r.answers, report)
	if err != nil {
		return err
	}
	r.engine, r.indexed = engine, slices.Clone(findings)
	return nil
}
