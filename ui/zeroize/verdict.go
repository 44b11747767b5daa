package zeroize

import (
	"slices"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/ui/app/flow"
)

// verdictOptions have the same keys in the browser and in a question.
var verdictOptions = []flow.Option{
	{Key: realKey, Answer: zeroize.Real},
	{Key: falsePositiveKey, Answer: zeroize.FalsePositive, Effect: "stays in the report, and trips no gate"},
	{Key: acceptedRiskKey, Answer: zeroize.AcceptedRisk, Effect: "stays in the report, and trips no gate"},
}

// verdictChoices rule on the ticked findings, or on the one under the cursor.
func (w *workflow) verdictChoices(findings []zeroize.Finding) []flow.Choice {
	ids := func(rows []int) []string { return wording.Each(rows, func(row int) string { return findings[row].ID }) }
	var choices []flow.Choice
	for _, option := range verdictOptions {
		rule := func(rows []int) (flow.Outcome, error) {
			return flow.Outcome{Form: w.verdictForm(ids(rows), option.Answer)}, nil
		}
		choices = append(choices, flow.Choice{Key: option.Key, Label: option.Answer, Do: rule})
	}
	tickGroups := func(rows []int) (flow.Outcome, error) {
		return flow.Outcome{Picker: w.browser(w.withTheirGroups(ids(rows)), true)}, nil
	}
	const help = "tick all the findings about the same function or secret"
	return append(choices, flow.Choice{Key: tickGroupKey, Label: "tick group", Help: help, Do: tickGroups})
}

func (w *workflow) withTheirGroups(ids []string) (all []string) {
	for _, group := range w.Audit.Groups {
		if slices.ContainsFunc(group.IDs, func(id string) bool { return slices.Contains(ids, id) }) {
			all = append(all, group.IDs...)
		}
	}
	return all
}

func (w *workflow) verdictForm(ids []string, answer string) *flow.Form {
	return &flow.Form{
		Title:  "Rule " + wording.Some(ids, 4) + " " + answer,
		Text:   "The reason goes into the report. The verdict holds until the finding itself changes.",
		Fields: []flow.Field{{Label: "Reason"}},
		Submit: func(values []string) (flow.Outcome, error) {
			decisions, err := w.Rule(ids, answer, values[0])
			backToList := func() (flow.Outcome, error) {
				message := wording.Count(len(ids), "finding") + " ruled " + answer + "."
				return flow.Outcome{Picker: w.browser(nil, true), Message: message}, nil
			}
			return flow.Outcome{Record: decisions, Then: backToList}, err
		},
	}
}

func (w *workflow) verdictCard(q model.Question) flow.Card {
	f, found := w.Finding(q.Subjects[0].ID)
	if !found {
		return flow.Card{Prompt: "This finding is no longer there."}
	}
	return flow.Card{
		Facts:   facts(f),
		Panes:   []flow.Pane{w.codePane(f), findingPane(f)},
		Prompt:  "Is it real? To give another reason, write a note first.",
		Options: verdictOptions,
	}
}

// verdictLine is a question's own fields under --jsonl.
type verdictLine struct {
	Finding  string             `json:"finding"`
	Category zeroize.Category   `json:"category"`
	Severity zeroize.Severity   `json:"severity"`
	Location zeroize.Location   `json:"location"`
	Object   zeroize.Variable   `json:"object"`
	Evidence []zeroize.Evidence `json:"evidence"`
}

func (w *workflow) verdictLine(q model.Question) any {
	f, _ := w.Finding(q.Subjects[0].ID) // The queue has just listed it.
	return verdictLine{
		Finding: f.ID, Category: f.Category, Severity: f.Severity,
		Location: f.Location, Object: f.Object, Evidence: f.Evidence,
	}
}
