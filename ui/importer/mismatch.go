package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	render "auditdesk/render/importer"
	"auditdesk/ui/app/flow"
)

func (w *workflow) totalsCard(r *pipeline.Review) flow.Card {
	lines := marked("", r.Mismatches())
	for _, p := range r.Pieces {
		if p.Suspect {
			lines = append(lines, marked("", []string{p.Place() + ": not read as a finding: " + p.Text})...)
		}
	}
	lines = slices.Concat(lines, []string{""}, render.Table(&r.Campaign), []string{""}, findingLines(r))
	card := flow.Card{
		Facts: []flow.Fact{
			{Text: escape.Line(r.Report.File), Tone: flow.Strong}, {Text: wording.Count(len(r.Entries), "finding")},
			{Text: "! not what the report says of itself", Tone: flow.Warning},
		},
		Panes:   []flow.Pane{{Title: "What does not agree", Text: strings.Join(lines, "\n"), Language: "text", Path: editable(r)}},
		Prompt:  "h marks or joins findings, f corrects one. Accept if the report miscounts.",
		Options: []flow.Option{{Key: acceptKey, Answer: pipeline.Accept}},
		Actions: w.headingsActions(),
	}
	if r.IsPDF() {
		card.Actions = append(card.Actions, openAction(r, firstDoubt(r)))
	}
	return card
}

// firstDoubt is the page of the first heading that may be a missed finding, else that of the first finding.
func firstDoubt(r *pipeline.Review) (page int) {
	for _, p := range r.Pieces {
		if p.Suspect {
			return p.Page
		}
		if page == 0 && p.Finding != nil {
			page = p.Page
		}
	}
	return max(page, 1)
}

// headingsActions lists the headings of the reports that are documents.
func (w *workflow) headingsActions() []flow.Action {
	if !slices.ContainsFunc(w.Reviews, func(r *pipeline.Review) bool { return r.Pieces != nil }) {
		return nil
	}
	return []flow.Action{{
		Key: headingsKey, Label: "headings", Help: "List the headings; mark one as a finding, or join a finding to the one before it",
		Do: func() (flow.Outcome, error) { return flow.Outcome{Picker: headingsPicker(w.Reviews)}, nil },
	}}
}

// piece is a row of the list of headings.
type piece struct {
	review *pipeline.Review
	pipeline.Piece
}

func headingsPicker(reviews []*pipeline.Review) *flow.Picker {
	var all []piece
	picker := &flow.Picker{Title: "Headings"}
	for _, r := range reviews {
		for _, p := range r.Pieces {
			row := pieceRow(p)
			if len(reviews) > 1 {
				row.Cells = slices.Insert(row.Cells, 0, fmt.Sprintf("%.12s", escape.Line(r.Name)))
			}
			all = append(all, piece{r, p})
			picker.Rows = append(picker.Rows, row)
		}
	}
	picker.Detail = func(row int) []flow.Pane {
		p := all[row]
		return []flow.Pane{{Title: p.Place(), Text: pipeline.ReadableText(p.Excerpt), Path: editable(p.review), Line: p.Line}}
	}
	change := func(decide func(pipeline.Piece) (model.Decision, error)) func([]int) (flow.Outcome, error) {
		return func(rows []int) (flow.Outcome, error) {
			decision, err := decide(all[rows[0]].Piece)
			if err != nil {
				return flow.Outcome{}, err
			}
			again := func() (flow.Outcome, error) {
				return flow.Outcome{Picker: headingsPicker(reviews), Message: agreement(all[rows[0]].review)}, nil
			}
			return flow.Outcome{Record: []model.Decision{decision}, Then: again}, nil
		}
	}
	picker.Choices = []flow.Choice{
		{Key: markKey, Label: "mark as finding", Do: change(toggleMark)},
		{Key: joinKey, Label: "join to previous", Do: change(toggleJoin)},
	}
	if slices.ContainsFunc(reviews, (*pipeline.Review).IsPDF) {
		page := func(row int) (*pipeline.Review, int) { return all[row].review, all[row].Page }
		picker.Choices = append(picker.Choices, openChoice(page, func() *flow.Picker { return picker }))
	}
	return picker
}

func pieceRow(p pipeline.Piece) flow.Row {
	standing, tone := "", flow.Quiet
	switch {
	case p.Joined():
		standing, tone = "joined*", flow.Warning
	case p.Marked != nil:
		standing, tone = cmp.Or(string(p.Finding.Severity), "finding")+"*", flow.Warning
	case p.Finding != nil:
		standing, tone = cmp.Or(string(p.Finding.Severity), "finding"), flow.Plain
	case p.Suspect:
		standing, tone = "missed?", flow.Warning
	}
	title := p.Text
	if p.Finding != nil {
		title = p.Finding.ID + " " + title
	}
	place := strconv.Itoa(p.Line)
	if p.Page > 0 {
		place = "p." + strconv.Itoa(p.Page)
	}
	return flow.Row{Cells: []string{place, standing, escape.Line(title)}, Tone: tone}
}

func toggleMark(p pipeline.Piece) (model.Decision, error) {
	switch {
	case p.Marked != nil:
		return p.Marked.Decide(pipeline.IsText, ""), nil
	case p.Finding != nil:
		return model.Decision{}, errors.New("it is a finding already: J joins it to the one before, and x under f leaves it out")
	}
	return p.Decide(pipeline.IsFinding, ""), nil
}

func toggleJoin(p pipeline.Piece) (model.Decision, error) {
	switch {
	case p.Finding == nil:
		return model.Decision{}, errors.New("only a finding can be joined")
	case p.Choices == nil:
		return model.Decision{}, errors.New("no finding comes before this one")
	case p.Joined():
		return p.Decide(pipeline.Apart, ""), nil
	}
	return p.Decide(pipeline.Join, ""), nil
}

// agreement says how a change has left the report.
func agreement(r *pipeline.Review) string {
	if mismatches := r.Mismatches(); mismatches != nil {
		return "Still differs: " + escape.Line(mismatches[0])
	}
	return wording.Count(len(r.Entries), "finding") + ", and nothing in the report disagrees"
}

// totalsLine is the question under --jsonl. Its headings are what a line of the log can mark or join.
type totalsLine struct {
	Report     string      `json:"report"`
	Mismatches []string    `json:"mismatches"`
	Headings   []pieceLine `json:"headings,omitempty"`
}

type pieceLine struct {
	Kind    string `json:"kind"`
	Subject string `json:"subject"`
	Text    string `json:"text"`
	Line    int    `json:"line"`
	Page    int    `json:"page,omitempty"`
	Suspect bool   `json:"suspect,omitempty"`
}

func newTotalsLine(r *pipeline.Review) totalsLine {
	line := totalsLine{Report: r.Report.File, Mismatches: r.Mismatches()}
	for _, p := range r.Pieces {
		subject := strings.TrimPrefix(p.Subjects[0].ID, r.Name+"/")
		line.Headings = append(line.Headings, pieceLine{p.Kind, subject, p.Text, p.Line, p.Page, p.Suspect})
	}
	return line
}
