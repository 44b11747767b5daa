package campaigns

import (
	"auditdesk/model/campaigns"
	"auditdesk/ui/app/flow"
)

// findFirst starts a manual merge, which ends on the usual card with its evidence.
func (p *pairs) findFirst() (flow.Outcome, error) {
	findings := p.engine.Findings()
	rows := make([]flow.Row, len(findings))
	for i, f := range findings {
		rows[i] = flow.Row{Cells: []string{f.Key(), string(f.Severity), f.Title}, Search: f.Text}
	}
	return flow.Outcome{Picker: &flow.Picker{
		Title:  "Find the first finding",
		Rows:   rows,
		Empty:  "No campaign has a confirmed finding.",
		Search: true,
		Detail: func(row int) []flow.Pane { return []flow.Pane{p.findingPane(findings[row], nil)} },
		Choices: []flow.Choice{{Key: "enter", Label: "choose", Do: func(rows []int) (flow.Outcome, error) {
			return p.findSecond(findings[rows[0]]), nil
		}}},
	}}, nil
}

func (p *pairs) findSecond(first *campaigns.Finding) flow.Outcome {
	others := p.engine.Others(first)
	rows := make([]flow.Row, len(others))
	for i, m := range others {
		rows[i] = flow.Row{Cells: []string{m.Finding.Key(), percent(m.Likeness), m.Finding.Title}, Search: m.Finding.Text}
		if m.Grouped {
			rows[i].Cells[1], rows[i].Tone = "in group", flow.Quiet
		}
	}
	return flow.Outcome{Picker: &flow.Picker{
		Title:  "Compare " + first.Key() + " with",
		Rows:   rows,
		Empty:  "There is no other finding.",
		Search: true,
		Detail: func(row int) []flow.Pane { return p.beside(others[row].Finding, first) },
		Choices: []flow.Choice{{Key: "enter", Label: "compare", Do: func(rows []int) (flow.Outcome, error) {
			q := p.engine.Question(first, others[rows[0]].Finding)
			return flow.Outcome{Ask: &q}, nil
		}}},
	}}
}
