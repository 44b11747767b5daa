// Package dedup sorts findings into unique issues, and ranks the pairs that a person has to judge.
package dedup

import (
	"cmp"
	"context"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/dupes"
)

// KindPair is the kind of a pair question and of its answer.
const KindPair = "pair"

// Engine holds the grouping of one set of findings under the answers last applied.
type Engine struct {
	findings []*model.Finding
	answers  model.Answers
}

// New indexes the findings, in any order.
func New(ctx context.Context, findings []*model.Finding, _ configs.Dedup, _ func(model.Progress)) (*Engine, error) {
	sorted := slices.SortedFunc(slices.Values(findings), func(a, b *model.Finding) int {
		return cmp.Or(cmp.Compare(a.Campaign, b.Campaign), cmp.Compare(a.ID, b.ID))
	})
	return &Engine{findings: sorted}, ctx.Err()
}

// Apply brings the grouping and the queue up to date.
func (e *Engine) Apply(answers model.Answers) { e.answers = answers }

// Grouping returns the result as it stands.
func (e *Engine) Grouping() dupes.Grouping {
	var result dupes.Grouping
	groups := make([][]*model.Finding, len(e.findings))
	at := map[string]int{}
	for i, f := range e.findings {
		groups[i], at[f.Key()] = []*model.Finding{f}, i
	}
	for _, d := range e.answers.All() {
		if d.Kind != KindPair || d.Answer != dupes.Merge || len(d.Subjects) != 2 {
			continue
		}
		a, okA := at[d.Subjects[0].ID]
		b, okB := at[d.Subjects[1].ID]
		if a, b = min(a, b), max(a, b); okA && okB && a != b {
			for _, f := range groups[b] {
				at[f.Key()] = a
			}
			groups[a], groups[b] = append(groups[a], groups[b]...), nil
		}
	}
	for _, group := range groups {
		if group != nil {
			result.Groups = append(result.Groups, dupes.Group{Findings: group})
		}
	}
	return result
}
