package campaigns

import (
	"fmt"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// familyList is the screen that a question opens with, or nil where that is the pair.
func (p *pairs) familyList(q model.Question) *flow.List {
	family := p.engine.Offered(q)
	if family == nil {
		return nil
	}
	list := &flow.List{
		Picker: p.familyPicker(family, "", nil),
		Key:    familyKey, Label: "family", CardLabel: "pair",
		Prompt: "Would one code change fix all the ticked? (" + left(p.engine.Left()) + ")",
		Covers: func() []model.Question { return p.engine.Within(family.Ticked()) },
		Effect: func(ticked []int) string {
			settled, err := p.engine.Settle(family, memberKeys(family, ticked), "")
			if err != nil {
				return err.Error()
			}
			return mergeEffect(p.engine.Effect(settled.Decisions, settled.Kept[0]))
		},
	}
	// The note may be written while the list is on screen.
	list.Choices[0].Do = func(ticked []int) (flow.Outcome, error) {
		return p.settle(family, ticked, p.engine.PendingNote(q), nil)
	}
	return list
}

// familyPicker ticks the likely members. Those that the reviewer unticks are held apart; those never ticked stay open.
func (p *pairs) familyPicker(family pipeline.Family, note string, then func() (flow.Outcome, error)) flow.Picker {
	anchor := family[0].Finding
	rows := make([]flow.Row, len(family))
	for i, m := range family {
		standing, tone := percent(m.Likeness), flow.Plain
		switch {
		case i == 0:
			standing = "first"
		case m.Grouped:
			standing = "merged"
		case !m.Ticked:
			standing, tone = standing+" ?", flow.Quiet
		}
		cells := []string{m.Finding.Key(), initial(m.Finding.Severity), standing, m.Finding.Title}
		rows[i] = flow.Row{Cells: cells, Tone: tone, Ticked: m.Ticked}
	}
	return flow.Picker{
		Title:  "Family of " + anchor.Key() + ": untick the strays",
		Rows:   rows,
		Ticks:  true,
		Detail: func(row int) []flow.Pane { return p.beside(family[row].Finding, anchor) },
		Choices: []flow.Choice{
			{Key: mergeKey, Label: "merge ticked", Help: "merge the ticked findings, and hold those that you unticked apart from them",
				Do: func(ticked []int) (flow.Outcome, error) { return p.settle(family, ticked, note, then) }},
		},
	}
}

func memberKeys(family pipeline.Family, rows []int) []string {
	return wording.Each(rows, func(row int) string { return family[row].Finding.Key() })
}

// beside shows a finding and the one that it is compared with.
func (p *pairs) beside(f, anchor *campaigns.Finding) []flow.Pane {
	if f == anchor {
		return []flow.Pane{p.findingPane(f, nil)}
	}
	marks := p.engine.Evidence(f, anchor).Marks
	return []flow.Pane{p.findingPane(f, marks), p.findingPane(anchor, marks)}
}

func (p *pairs) settle(family pipeline.Family, ticked []int, note string, then func() (flow.Outcome, error)) (flow.Outcome, error) {
	s, err := p.engine.Settle(family, memberKeys(family, ticked), note)
	if err != nil {
		return flow.Outcome{}, err
	}
	outcome := flow.Outcome{Record: s.Decisions, Then: then, Message: settledMessage(s)}
	warning := conflicts(s.Overruled, s.SameCampaign)
	if warning == "" {
		return outcome, nil
	}
	return flow.Outcome{Form: &flow.Form{
		Title:  "Merge the ticked findings?",
		Text:   escape.Inline(warning),
		Submit: func([]string) (flow.Outcome, error) { return outcome, nil },
	}}, nil
}

func settledMessage(s pipeline.Settlement) string {
	message := fmt.Sprintf("Merged %d findings", len(s.Kept))
	if len(s.Kept) == 1 {
		message = "Kept " + s.Kept[0].Key()
	}
	if len(s.Strays) > 0 {
		message += fmt.Sprintf(", and held %d apart", len(s.Strays))
	}
	return message + "."
}
