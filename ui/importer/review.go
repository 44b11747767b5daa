package importer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	render "auditdesk/render/importer"
	"auditdesk/ui/app/flow"
)

func (w *workflow) view() flow.View {
	return flow.View{
		Card:     w.card,
		Line:     func(q model.Question) any { return w.line(q) },
		Overview: w.overview,
		Actions: []flow.Action{{
			Key: "f", Label: "correct findings", Help: "Read each finding; correct its severity or leave it out",
			Do: func() (flow.Outcome, error) { return flow.Outcome{Picker: w.picker()}, nil },
		}},
	}
}

func (w *workflow) overview() flow.Card {
	c := &w.Review.Campaign
	verdict := flow.Fact{Text: "the report states no totals", Tone: flow.Quiet}
	switch {
	case c.Differences() != nil:
		verdict = flow.Fact{Text: "! not what the report states", Tone: flow.Warning}
	case slices.ContainsFunc(c.Counts, func(row importer.Count) bool { return row.Stated >= 0 }):
		verdict = flow.Fact{Text: "✓ as the report states", Tone: flow.Good}
	}
	facts := []flow.Fact{{Text: escape.Line(c.Report.File), Tone: flow.Strong}, {Text: escape.Count(len(c.Entries), "finding")}, verdict}
	if c.Commit != "" {
		facts = append(facts, flow.Fact{Text: fmt.Sprintf("commit %.12s", escape.Line(c.Commit)), Tone: flow.Quiet})
	}
	return flow.Card{
		Facts:  facts,
		Panes:  []flow.Pane{{Title: "What was found", Text: summary(c), Language: "text", Path: w.Report}},
		Prompt: "The findings are imported as reported, without review.",
	}
}

// summary is the counts, then what needs attention, then the findings.
func summary(c *importer.Campaign) string {
	lines := append(render.Table(c), "")
	for _, note := range c.Report.Notes {
		lines = append(lines, "! "+escape.Line(note))
	}
	if len(c.Report.Notes) > 0 {
		lines = append(lines, "")
	}
	width := 0
	for _, e := range c.Entries {
		width = max(width, len([]rune(e.ID)))
	}
	for _, e := range c.Entries {
		lines = append(lines, fmt.Sprintf("%-*s  %-14s  %s", width, e.ID, standing(e), escape.Line(e.Title)))
	}
	return strings.Join(lines, "\n")
}

// standing is a finding's severity as it would be imported; a star marks the user's own.
func standing(e importer.Entry) string {
	switch {
	case e.Omitted:
		return "left out"
	case e.Corrected():
		return string(e.Assessed) + "*"
	}
	return cmp.Or(string(e.Assessed), "no severity")
}

func (w *workflow) entry(q model.Question) importer.Entry {
	return w.Review.Entries[slices.IndexFunc(w.Review.Entries, func(e importer.Entry) bool { return e.ID == q.Subjects[0].ID })]
}

func (w *workflow) pane(e importer.Entry) flow.Pane {
	title := e.ID + " · " + string(e.Severity) + " by " + e.Basis
	if e.Severity == "" {
		title = e.ID + " · no severity"
	}
	body := pipeline.Readable(e.Finding)
	if !e.Headed {
		body = "# " + escape.Inline(e.Title) + "\n\n" + body
	}
	return flow.Pane{Title: escape.Line(title), Text: body, Path: w.Report, Line: e.Line}
}

// options are the answers with their keys. The severities go by number, because l is taken.
func options(q model.Question) []flow.Option {
	var all []flow.Option
	for i, severity := range model.Severities() {
		all = append(all, flow.Option{Key: strconv.Itoa(i + 1), Answer: pipeline.Answer(severity)})
	}
	all = append(all, flow.Option{Key: "x", Answer: pipeline.Omit}, flow.Option{Key: "r", Answer: pipeline.Keep})
	return slices.DeleteFunc(all, func(o flow.Option) bool { return q.Choices != nil && !slices.Contains(q.Choices, o.Answer) })
}

func (w *workflow) card(q model.Question) flow.Card {
	e := w.entry(q)
	card := flow.Card{Panes: []flow.Pane{w.pane(e)}, Prompt: "Which severity has this finding? Omit it if it is none.", Options: options(q)}
	if e.Severity == "" {
		card.Facts = []flow.Fact{{Text: escape.Line(e.ID + ": " + e.Basis), Tone: flow.Warning}}
	}
	return card
}

func (w *workflow) picker() *flow.Picker {
	entries := w.Review.Entries
	picker := &flow.Picker{
		Title:  "Findings of " + escape.Line(w.Review.Report.File),
		Detail: func(row int) []flow.Pane { return []flow.Pane{w.pane(entries[row])} },
	}
	for _, e := range entries {
		row := flow.Row{Cells: []string{e.ID, standing(e), escape.Line(e.Title)}}
		switch {
		case e.Omitted:
			row.Tone = flow.Quiet
		case e.Corrected(), !e.Imported():
			row.Tone = flow.Warning
		}
		picker.Rows = append(picker.Rows, row)
	}
	labels := map[string]string{"critical": "crit", "medium": "med", "informational": "info", pipeline.Keep: "as reported"}
	for _, option := range options(model.Question{}) {
		picker.Choices = append(picker.Choices, flow.Choice{
			Key: option.Key, Label: cmp.Or(labels[option.Answer], option.Answer),
			Do: func(rows []int) (flow.Outcome, error) { return w.decide(rows[0], option.Answer) },
		})
	}
	return picker
}

// decide records an answer, and shows the list again as it then stands.
func (w *workflow) decide(row int, answer string) (flow.Outcome, error) {
	q := w.Review.Questions[row]
	if !slices.Contains(q.Choices, answer) {
		return flow.Outcome{}, errors.New("the report gives it no severity: choose one with 1 to 5")
	}
	return flow.Outcome{
		Record: []model.Decision{q.Decide(answer, q.Note)},
		Then: func() (flow.Outcome, error) {
			e := w.Review.Entries[row]
			return flow.Outcome{Picker: w.picker(), Message: e.ID + " is " + strings.TrimSuffix(standing(e), "*")}, nil
		},
	}, nil
}

// severityLine is the question under --jsonl.
type severityLine struct {
	Report   string         `json:"report"`
	Finding  string         `json:"finding"`
	Title    string         `json:"title"`
	Line     int            `json:"line,omitempty"`
	Reported model.Severity `json:"reported,omitempty"`
	Basis    string         `json:"basis"`
	Text     string         `json:"text"`
}

func (w *workflow) line(q model.Question) severityLine {
	e := w.entry(q)
	return severityLine{w.Review.Report.File, e.ID, e.Title, e.Line, e.Severity, e.Basis, e.Text}
}
