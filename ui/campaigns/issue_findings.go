package campaigns

import (
	"errors"
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	render "auditdesk/render/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

var errOneIssue = errors.New("this is for one issue at a time; untick the others")

// inspect lists the findings of an issue, for the rulings on single ones.
func (v *issues) inspect(rows []pipeline.Row) (flow.Outcome, error) {
	if len(rows) > 1 {
		return flow.Outcome{}, errOneIssue
	}
	return v.findings(rows[0].All())
}

// findings keeps the order that it is given, so that a ruling does not move the rows under the cursor.
func (v *issues) findings(all []*campaigns.Finding) (flow.Outcome, error) {
	rows := v.Table(pipeline.ByUID)
	row := rows[slices.IndexFunc(rows, func(row pipeline.Row) bool { return slices.Contains(row.All(), all[0]) })]
	again := func() (flow.Outcome, error) { return v.findings(all) }
	on := func(rule func(proposal, *campaigns.Finding) (flow.Outcome, error), mustCount bool) func([]int) (flow.Outcome, error) {
		return func(picked []int) (flow.Outcome, error) {
			f := all[picked[0]]
			if mustCount && !slices.Contains(row.Findings, f) {
				return flow.Outcome{}, errors.New(f.Key() + " is ruled out; rule it valid first")
			}
			return rule(proposal{on: f.Key(), about: escape.Inline(f.Title), then: again}, f)
		}
	}
	picker := &flow.Picker{
		Title:  "Findings of the issue",
		Header: []string{"Finding", "Sev", "Score", "Standing", "Title"},
		Detail: func(at int) []flow.Pane { return []flow.Pane{textPane(all[at])} },
		Choices: []flow.Choice{
			{Key: validityKey, Label: "validity", Help: "rule it valid, invalid, out of scope or known", Do: on(v.validateOne, false)},
			{Key: qualityKey, Label: "quality", Help: "give it a quality score", Do: on(v.score, true)},
			{Key: primaryKey, Label: "lead", Help: "make it the primary, which leads the issue", Do: on(v.lead, true)},
			{Key: codeKey, Label: "code", Help: codeHelp, Do: func(picked []int) (flow.Outcome, error) {
				return showCode(v.duplicates, all[picked[0]]), nil
			}},
		},
	}
	for _, f := range all {
		picker.Rows = append(picker.Rows, findingRow(row, f))
	}
	return flow.Outcome{Picker: picker}, nil
}

func findingRow(row pipeline.Row, f *campaigns.Finding) flow.Row {
	score, standing := "none", "counts"
	tone := flow.Plain
	if f.Scored {
		score = fmt.Sprint(f.Score)
	}
	if f == row.Primary {
		standing = "primary"
	}
	for _, ruling := range row.Rulings {
		if ruling.Kind == campaigns.KindQuality && ruling.Key() == f.Key() {
			score = ruling.Answer + " ✓"
		}
	}
	for _, out := range row.Excluded {
		if out.Finding == f {
			standing, tone = string(out.Validity), flow.Quiet
		}
	}
	return flow.Row{Cells: []string{f.Key(), render.Short(f.Severity), score, standing, f.Title}, Tone: tone}
}

func (v *issues) lead(p proposal, f *campaigns.Finding) (flow.Outcome, error) {
	p.answer = "the primary"
	p.rule = func(_ []string, reason string) []model.Decision {
		return []model.Decision{campaigns.RulePrimary(f, reason)}
	}
	return v.confirm(p)
}

func (v *issues) score(p proposal, f *campaigns.Finding) (flow.Outcome, error) {
	return flow.Outcome{Form: &flow.Form{
		Title:  "Quality of " + f.Key(),
		Text:   p.about,
		Fields: []flow.Field{{Label: "Score, from 0 to 5"}},
		Verb:   "see the effect",
		Submit: func(values []string) (flow.Outcome, error) {
			score, ok := campaigns.ParseScore(values[0])
			if !ok {
				return flow.Outcome{}, fmt.Errorf("%q is not a number from 0 to 5", values[0])
			}
			p.answer = fmt.Sprintf("%v/5", score)
			p.rule = func(_ []string, reason string) []model.Decision {
				return []model.Decision{campaigns.RuleQuality(f, score, reason)}
			}
			return v.confirm(p)
		},
	}}, nil
}

func (v *issues) validateOne(p proposal, f *campaigns.Finding) (flow.Outcome, error) {
	var proposals []proposal
	for _, validity := range campaigns.Validities() {
		p.answer = string(validity)
		p.rule = func(_ []string, reason string) []model.Decision {
			return []model.Decision{campaigns.RuleValidity(f, validity, reason)}
		}
		proposals = append(proposals, p)
	}
	return v.menu("Validity of "+f.Key(), proposals)
}
