package campaigns

import (
	"fmt"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func (p *pairs) signalsPane(findings ...*campaigns.Finding) flow.Pane {
	var page strings.Builder
	for _, f := range findings {
		found, outdated := p.engine.Signals(f)
		fmt.Fprintf(&page, "**%s**\n\n", escape.Inline(f.Key()))
		if outdated {
			page.WriteString("Your correction is set aside, because the finding has changed since.\n\n")
		}
		for _, field := range found.Fields() {
			value := "unknown"
			if field.Known() {
				value = escape.Code(field.String())
			}
			if where := source(*field.Signal); where != "" {
				value += " (" + where + ")"
			}
			fmt.Fprintf(&page, "- %s: %s\n", field.Label, value)
		}
		page.WriteString("\n")
	}
	return flow.Pane{Title: "Signals, and where they were found", Text: page.String()}
}

func source(s campaigns.Signal) string {
	if s.Line == 0 {
		return string(s.Origin)
	}
	return fmt.Sprintf("%s, line %d", s.Origin, s.Line)
}

func (p *pairs) chooseToCorrect(findings ...*campaigns.Finding) flow.Outcome {
	rows := make([]flow.Row, len(findings))
	for i, f := range findings {
		rows[i] = flow.Row{Cells: []string{f.Key(), f.Title}}
	}
	return flow.Outcome{Picker: &flow.Picker{
		Title: "Correct the signals of which finding?",
		Rows:  rows,
		Detail: func(row int) []flow.Pane {
			return []flow.Pane{p.signalsPane(findings[row]), p.findingPane(findings[row], nil)}
		},
		Choices: []flow.Choice{{Key: "enter", Label: "correct", Do: func(rows []int) (flow.Outcome, error) {
			return flow.Outcome{Form: p.correctionForm(findings[rows[0]])}, nil
		}}},
	}}
}

func (p *pairs) correctionForm(f *campaigns.Finding) *flow.Form {
	found, _ := p.engine.Signals(f)
	form := &flow.Form{
		Title: "Signals of " + f.Key(),
		Text: "Commas part several values, and an empty field means unknown. " +
			"A pair that then reaches the merge score may merge by itself.",
	}
	for _, field := range found.Fields() {
		label := field.Label
		if where := source(*field.Signal); where != "" {
			label += " (" + where + ")"
		}
		form.Fields = append(form.Fields, flow.Field{Label: label, Value: field.String()})
	}
	form.Submit = func(typed []string) (flow.Outcome, error) {
		values := map[string]string{}
		for i, field := range found.Fields() {
			values[field.Key] = typed[i]
		}
		decisions := p.engine.Correct(f, values)
		if decisions == nil {
			return flow.Outcome{Message: "Nothing was changed."}, nil
		}
		before := len(p.engine.Group(f))
		return flow.Outcome{Record: decisions, Then: func() (flow.Outcome, error) {
			message := "Corrected " + f.Key()
			if size := len(p.engine.Group(f)); size != before && size > 1 {
				message += fmt.Sprintf(", which is now in a group of %d", size)
			} else if size != before {
				message += ", which now stands alone"
			}
			return flow.Outcome{Message: message + "."}, nil
		}}, nil
	}
	return form
}
