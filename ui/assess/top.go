package assess

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/assess"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// progress words what has become of a row, if anything.
func progress(row assess.Row) string {
	if row.Status == assess.Pending {
		return ""
	}
	return " (" + row.Status + ")"
}

func (w *workflow) topCard() flow.Card {
	card := flow.Card{Facts: w.scoreFacts()[:1]}
	for _, notice := range w.Result.Notices {
		card.Facts = append(card.Facts, flow.Fact{Text: notice, Tone: flow.Warning})
	}
	var list []string
	for i, row := range w.Result.Rows {
		list = append(list, fmt.Sprintf("%d. %s%s", i+1, escape.Inline(wording.Sentence(row.Plain())), progress(row)))
		card.Actions = append(card.Actions, flow.Action{
			Key: strconv.Itoa(i + 1), Help: fmt.Sprintf("open row %d, to change it or take it out", i+1),
			Do: func() (flow.Outcome, error) { return flow.Outcome{Show: w.rowCard(i+1, row)}, nil },
		})
	}
	switch len(list) {
	case 0:
		list = append(list, "Nothing is left to act on.")
	case 1:
		card.Actions[0].Label = "open the action"
	default:
		card.Actions[0].Label, card.Actions[0].Range = "open an action", fmt.Sprintf("1-%d", len(list))
	}
	for _, a := range w.Result.Addressed {
		list = append(list, fmt.Sprintf("\nLeft out: %s (%s): %s", escape.Code(a.Path), a.Label(), escape.Inline(a.Reason)))
	}
	if len(w.Result.Addressed) > 0 {
		restore := flow.Action{Key: bringBackKey, Label: "bring back", Help: "bring back a path that was left out", Do: w.restorePicker}
		card.Actions = append(card.Actions, restore)
	}
	card.Actions = append(card.Actions, flow.Action{Key: textKey, Label: "summary", Help: "change the summary's text", Do: w.summaryForm})
	card.Panes = []flow.Pane{
		{Title: "Top 3 actions", Text: strings.Join(list, "\n")},
		{Title: "Summary", Text: escape.Inline(w.Result.Summary)},
	}
	return card
}

func (w *workflow) rowPanes(title string, row assess.Row) []flow.Pane {
	body := fmt.Sprintf("**%s**\n\n- **Why:** %s\n- **First step:** %s\n- **Done when:** %s\n- **Scope fence:** %s\n",
		escape.Inline(wording.Sentence(row.Plain())), escape.Inline(row.Why),
		escape.Inline(row.FirstStep), escape.Inline(row.DoneWhen), escape.Inline(row.ScopeFence))
	panes := []flow.Pane{{Title: title, Text: body}}
	if pane, ok := w.sourcePane(row.Source); ok {
		panes = append(panes, pane)
	}
	return panes
}

func rowFacts(row assess.Row) []flow.Fact {
	facts := []flow.Fact{{Text: row.Status, Tone: flow.Strong}, {Text: row.Effort + " effort"}}
	if row.Layer != nil {
		facts = append(facts, flow.Fact{Text: fmt.Sprintf("layer %d", *row.Layer)})
	}
	if row.Finding != "" {
		facts = append(facts, flow.Fact{Text: strings.ReplaceAll(row.Finding, "_", " ")})
	}
	if row.ClaimedBy != nil {
		facts = append(facts, flow.Fact{Text: "claimed by " + *row.ClaimedBy})
	}
	if row.CompletedSHA != nil {
		facts = append(facts, flow.Fact{Text: "completed in " + *row.CompletedSHA})
	}
	return facts
}

func (w *workflow) rowCard(rank int, row assess.Row) *flow.Card {
	card := &flow.Card{Facts: rowFacts(row), Panes: w.rowPanes(fmt.Sprintf("Row %d", rank), row)}
	offer := func(key, label, help string, outcome flow.Outcome) {
		do := func() (flow.Outcome, error) { return outcome, nil }
		card.Actions = append(card.Actions, flow.Action{Key: key, Label: label, Help: help, Do: do})
	}
	if row.Status == assess.Done {
		reopened := w.Result.Reopening(row).Decide(assess.Reopened, "")
		offer(reopenKey, "reopen", "reopen an action that is recorded as done", record(fmt.Sprintf("Reopened row %d.", rank), reopened))
	}
	if row.Path != "" {
		offer(falseKey, "false", "dismiss the finding as false", w.reasonForm(row, assess.StateFalse))
		offer(addressedKey, "addressed", "take the path out as already addressed", w.reasonForm(row, assess.StateAddressed))
	}
	offer(textKey, "change text", "change the row's text", w.rowForm(rank, row))
	if row.Prescribed {
		offer(gapKey, "add a gap", "attach a layer's gap to the row, or take it off", w.gapPicker(row))
	}
	return card
}

func (w *workflow) rowForm(rank int, row assess.Row) flow.Outcome {
	form := &flow.Form{Title: fmt.Sprintf("Row %d", rank), Text: "An empty field brings back the generated text."}
	if row.Status != assess.Pending {
		form.Text += " A changed action is a new one, and starts as pending."
	}
	cells := w.Result.RowText(row)
	for _, key := range pipeline.CellKeys {
		label := strings.ToUpper(key[:1]) + strings.ReplaceAll(key[1:], "_", " ")
		form.Fields = append(form.Fields, flow.Field{Label: label, Value: cells[key]})
	}
	form.Submit = func(values []string) (flow.Outcome, error) {
		for i, key := range pipeline.CellKeys {
			cells[key] = values[i]
		}
		decision, err := w.Result.EditRow(row, cells)
		return record(fmt.Sprintf("Changed row %d.", rank), decision), err
	}
	return flow.Outcome{Form: form}
}

func (w *workflow) reasonForm(row assess.Row, state string) flow.Outcome {
	label := assess.Addressed{State: state}.Label()
	return flow.Outcome{Form: &flow.Form{
		Title:  "Why is it " + label + "?",
		Text:   escape.Code(row.Path) + " leaves the table, and the report lists it with your reason.",
		Fields: []flow.Field{{Label: "Reason"}},
		Submit: func(values []string) (flow.Outcome, error) {
			decision, err := w.Result.Address(row.Path, state, values[0])
			return record(row.Path+" is "+label+".", decision), err
		},
	}}
}

func (w *workflow) gapPicker(row assess.Row) flow.Outcome {
	if row.Attached != nil {
		return record("Took the gap off the row.", w.Result.Attach(row, assess.Row{}))
	}
	gaps := w.Result.Attachable()
	picker := &flow.Picker{
		Title: "Attach a gap to " + row.Path, Empty: "No layer has a gap.",
		Detail: func(i int) []flow.Pane { return w.rowPanes("Gap", gaps[i]) },
		Choices: []flow.Choice{{Key: "enter", Label: "attach", Do: func(picked []int) (flow.Outcome, error) {
			return record("Attached the gap.", w.Result.Attach(row, gaps[picked[0]])), nil
		}}},
	}
	for _, gap := range gaps {
		picker.Rows = append(picker.Rows, flow.Row{Cells: []string{fmt.Sprintf("Layer %d", *gap.Layer), gap.Action}})
	}
	return flow.Outcome{Picker: picker}
}

func (w *workflow) restorePicker() (flow.Outcome, error) {
	left := w.Result.Addressed
	picker := &flow.Picker{
		Title: "Bring a path back",
		Choices: []flow.Choice{{Key: "enter", Label: "bring back", Do: func(picked []int) (flow.Outcome, error) {
			decision, err := w.Result.Restore(left[picked[0]])
			return record(left[picked[0]].Path+" is back.", decision), err
		}}},
	}
	for _, a := range left {
		picker.Rows = append(picker.Rows, flow.Row{Cells: []string{a.Path, a.Label(), a.Reason}})
	}
	if !slices.ContainsFunc(left, func(a assess.Addressed) bool { return a.State != assess.StateGone }) {
		return flow.Outcome{}, errors.New("the paths that were left out no longer exist")
	}
	return flow.Outcome{Picker: picker}, nil
}

func (w *workflow) summaryForm() (flow.Outcome, error) {
	return flow.Outcome{Form: &flow.Form{
		Title:  "Summary",
		Text:   "Two or three sentences. An empty field brings back the generated ones.",
		Fields: []flow.Field{{Label: "Summary", Value: w.Result.SummaryText(), Lines: true}},
		Submit: func(values []string) (flow.Outcome, error) {
			return record("Changed the summary.", w.Result.EditSummary(values[0])), nil
		},
	}}, nil
}

// rowOf returns the row that a reopening is about.
func (w *workflow) rowOf(q model.Question) assess.Row {
	if i := slices.IndexFunc(w.Result.Rows, func(row assess.Row) bool { return row.ID == q.Subjects[0].ID }); i >= 0 {
		return w.Result.Rows[i]
	}
	return assess.Row{Action: q.Title}
}

func (w *workflow) reopenCard(q model.Question) flow.Card {
	row := w.rowOf(q)
	return flow.Card{
		Facts:  rowFacts(row),
		Panes:  w.rowPanes("Done, and listed again", row),
		Prompt: "Is there work left? A finding drawn from history stays after a fix.",
		Options: []flow.Option{
			{Key: reopenKey, Answer: assess.Reopened, Effect: "someone takes it up again"},
			{Key: doneKey, Answer: assess.Done, Effect: "it stays done"},
		},
	}
}

func (w *workflow) reopenLine(q model.Question) any {
	row := w.rowOf(q)
	return struct {
		Action       string  `json:"action"`
		Finding      string  `json:"finding,omitempty"`
		DoneWhen     string  `json:"done_when"`
		ClaimedBy    *string `json:"claimed_by"`
		CompletedSHA *string `json:"completed_sha"`
	}{row.Action, row.Finding, row.DoneWhen, row.ClaimedBy, row.CompletedSHA}
}
