package assess

import (
	"fmt"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func (w *workflow) layerLine(q model.Question) any {
	l := w.Result.LayerOf(q)
	return struct {
		Layer     int           `json:"layer"`
		Suggested assess.Status `json:"suggested"`
		Name      string        `json:"name"`
		Question  string        `json:"question"`
		Evidence  string        `json:"evidence"`
		Gap       string        `json:"gap"`
		Judge     string        `json:"judge"`
		Previous  assess.Status `json:"previous,omitempty"`
		Capped    bool          `json:"capped,omitempty"`
	}{
		Layer: l.Number, Suggested: l.Suggestion.Status, Name: assess.Topics[l.Number].Name, Question: assess.Topics[l.Number].Question,
		Evidence: l.Evidence, Gap: l.Gap, Judge: l.Suggestion.Judge,
		Previous: assess.Stored(w.Result.Previous, l.Number).Status, Capped: w.Result.Refusal(l.Number, assess.Present) != "",
	}
}

// scoreFacts gives the score, and a mark for each layer.
func (w *workflow) scoreFacts() []flow.Fact {
	score := "Score " + w.Result.Score.String()
	if open := len(w.Result.Unconfirmed()); open > 0 {
		score += fmt.Sprintf(" (%d unconfirmed)", open)
	}
	marks := map[assess.Status]string{assess.Present: "●", assess.Partial: "◐", assess.Missing: "○", assess.NA: "-", "": "?"}
	var strip []string
	for _, l := range w.Result.Layers {
		strip = append(strip, fmt.Sprintf("%d%s", l.Number, marks[l.Status]))
	}
	return []flow.Fact{{Text: score, Tone: flow.Strong}, {Text: strings.Join(strip, " "), Tone: flow.Quiet}}
}

func (w *workflow) layerCard(q model.Question) flow.Card {
	l := w.Result.LayerOf(q)
	card := flow.Card{
		Facts:  w.scoreFacts(),
		Panes:  []flow.Pane{{Title: q.Title, Text: w.layerText(l)}},
		Prompt: assess.Topics[l.Number].Question,
		Actions: []flow.Action{{
			Key: textKey, Label: "change text", Help: "change the evidence and the gap",
			Do: func() (flow.Outcome, error) { return w.layerForm(l.Number), nil },
		}},
	}
	for _, source := range l.Suggestion.Sources {
		if pane, ok := w.sourcePane(source); ok {
			card.Panes = append(card.Panes, pane)
		}
	}
	keys := map[assess.Status]string{assess.Present: presentKey, assess.Partial: partialKey, assess.Missing: missingKey}
	for _, status := range []assess.Status{assess.Present, assess.Partial, assess.Missing} {
		option := flow.Option{Key: keys[status], Answer: string(status), Refused: w.Result.Refusal(l.Number, status)}
		if score := w.Result.ScoreIf(l.Number, status); option.Refused == "" {
			option.Effect = fmt.Sprintf("%.1f", score.Points)
			if score.Band != w.Result.Score.Band {
				option.Effect += " " + score.Band.Name
			}
		}
		if status == l.Suggestion.Status {
			option.Effect += " (suggested)"
		}
		card.Options = append(card.Options, option)
	}
	return card
}

func (w *workflow) layerText(l assess.Layer) string {
	head := "**No suggestion.**"
	if s := l.Suggestion.Status; s != "" {
		head = "**Suggested: " + s.Label() + ".**"
	}
	before := assess.Stored(w.Result.Previous, l.Number)
	if before.Status != "" {
		head += " Last run: " + before.Status.Label() + "."
	}
	if l.Gap != "-" {
		head += " **Gap:** " + escape.Inline(l.Gap)
	}
	evidence := l.Suggestion.Evidence
	if l.Evidence != strings.Join(evidence, " ") {
		evidence = []string{l.Evidence}
	}
	parts := []string{head, bullets(evidence), "**Yours to judge:** " + escape.Inline(l.Suggestion.Judge)}
	if before.Evidence != "" && before.Evidence != l.Evidence {
		parts = append(parts, "**Last run's evidence:** "+escape.Inline(before.Evidence))
	}
	return strings.Join(parts, "\n\n")
}

func bullets(items []string) string {
	var list strings.Builder
	for _, item := range items {
		list.WriteString("- " + escape.Inline(item) + "\n")
	}
	return list.String()
}

func (w *workflow) layerForm(n int) flow.Outcome {
	evidence, gap := w.Result.LayerText(n)
	return flow.Outcome{Form: &flow.Form{
		Title:  fmt.Sprintf("Layer %d: %s", n, assess.Topics[n].Name),
		Text:   "An empty field brings back the suggested text. A Present layer shows no gap.",
		Fields: []flow.Field{{Label: "Evidence", Value: evidence, Lines: true}, {Label: "Gap", Value: gap}},
		Submit: func(values []string) (flow.Outcome, error) {
			return record(fmt.Sprintf("Changed the text of layer %d.", n), w.Result.EditLayer(n, values[0], values[1])), nil
		},
	}}
}

func (w *workflow) scorecardCard() flow.Card {
	table := escape.NewTable("Layer", "Status", "Suggested")
	var rows []flow.Row
	var editable []int
	for _, l := range w.Result.Layers {
		name, status := fmt.Sprintf("%d: %s", l.Number, assess.Topics[l.Number].Name), l.Status.Label()
		if l.Status == "" {
			status = "open"
		}
		suggested := "none"
		if l.Suggestion.Status != "" {
			suggested = l.Suggestion.Status.Label()
		}
		table.Row(name, status, suggested)
		if l.Status != assess.NA {
			rows = append(rows, flow.Row{Cells: []string{name, status}})
			editable = append(editable, l.Number)
		}
	}
	picker := &flow.Picker{
		Title: "Change a layer's evidence and gap", Rows: rows,
		Detail: func(row int) []flow.Pane {
			return []flow.Pane{{Title: rows[row].Cells[0], Text: w.layerText(w.Result.Layers[editable[row]])}}
		},
		Choices: []flow.Choice{{
			Key: "enter", Label: "change",
			Do: func(rows []int) (flow.Outcome, error) { return w.layerForm(editable[rows[0]]), nil },
		}},
	}
	return flow.Card{
		Facts: w.scoreFacts(),
		Panes: []flow.Pane{{Title: "Scorecard", Text: table.String()}},
		Actions: []flow.Action{{
			Key: textKey, Label: "change text", Help: "change a layer's evidence and gap",
			Do: func() (flow.Outcome, error) { return flow.Outcome{Picker: picker}, nil },
		}},
	}
}
