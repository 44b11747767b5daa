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
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func findingPane(r *pipeline.Review, f *importer.Finding) flow.Pane {
	title := f.ID + " · " + string(f.Severity) + " by " + f.Basis
	switch {
	case f.Verdict.Rejects():
		title = fmt.Sprintf("%s · %s · the report says %q", f.ID, cmp.Or(string(f.Severity), "no severity"), f.Verdict.Said)
	case f.Severity == "":
		title = f.ID + " · no severity"
	}
	body := pipeline.ForScreen(f)
	if !f.Headed {
		body = "# " + escape.Inline(f.Title) + "\n\n" + body
	}
	if f.Page > 0 {
		return flow.Pane{Title: escape.Line(fmt.Sprintf("Page %d · %s", f.Page, title)), Text: body}
	}
	return flow.Pane{Title: escape.Line(title), Text: body, Path: r.FileOf(f), Line: f.Line}
}

// severityOptions go by number, because l is taken.
func severityOptions() []flow.Option {
	var all []flow.Option
	for i, severity := range model.Severities() {
		all = append(all, flow.Option{Key: strconv.Itoa(i + 1), Answer: pipeline.Answer(severity)})
	}
	return append(all, flow.Option{Key: omitKey, Answer: pipeline.Omit})
}

func findingOptions() []flow.Option {
	return append(severityOptions(), flow.Option{Key: keepKey, Answer: pipeline.Keep})
}

// offered keeps the options that a question takes.
func offered(q model.Question, options []flow.Option) []flow.Option {
	return slices.DeleteFunc(options, func(o flow.Option) bool { return !slices.Contains(q.Choices, o.Answer) })
}

func findingCard(r *pipeline.Review, q model.Question) flow.Card {
	e := r.Entry(q)
	card := flow.Card{
		Panes:   []flow.Pane{findingPane(r, e.Finding)},
		Prompt:  "Which severity has this finding? Omit it if it is none.",
		Options: offered(q, findingOptions()),
	}
	if e.Page > 0 {
		card.Actions = []flow.Action{openAction(r, e.Page)}
	}
	if e.Severity == "" {
		card.Facts = []flow.Fact{{Text: escape.Line(r.Report.File + ", " + e.Subject().ID + ": " + e.Basis), Tone: flow.Warning}}
	}
	return card
}

// listed is a row of the list of findings.
type listed struct {
	review *pipeline.Review
	index  int
}

func (l listed) entry() importer.Entry { return l.review.Entries[l.index] }

func (w *workflow) picker() *flow.Picker {
	var all []listed
	picker := &flow.Picker{
		Title:  "Findings of " + escape.Line(w.Reviews[0].Report.File),
		Empty:  "There is no finding yet.",
		Detail: func(row int) []flow.Pane { return []flow.Pane{findingPane(all[row].review, all[row].entry().Finding)} },
	}
	if len(w.Reviews) > 1 {
		picker.Title = "Findings of " + wording.Count(len(w.Reviews), "report")
	}
	for _, r := range w.Reviews {
		for i, e := range r.Entries {
			all = append(all, listed{r, i})
			picker.Rows = append(picker.Rows, w.row(r, e))
		}
	}
	labels := map[string]string{"critical": "crit", "medium": "med", "informational": "info", pipeline.Keep: "as reported"}
	for _, option := range findingOptions() {
		picker.Choices = append(picker.Choices, flow.Choice{
			Key: option.Key, Label: cmp.Or(labels[option.Answer], option.Answer),
			Do: func(rows []int) (flow.Outcome, error) { return w.decide(all[rows[0]], option.Answer) },
		})
	}
	if slices.ContainsFunc(all, func(l listed) bool { return l.entry().Verdict.Rejects() }) {
		picker.Choices = append(picker.Choices, flow.Choice{Key: validKey, Label: "valid", Do: func(rows []int) (flow.Outcome, error) {
			return w.decide(all[rows[0]], pipeline.Answer(all[rows[0]].entry().Severity))
		}})
	}
	if slices.ContainsFunc(w.Reviews, (*pipeline.Review).IsPDF) {
		page := func(row int) (*pipeline.Review, int) { return all[row].review, all[row].entry().Page }
		picker.Choices = append(picker.Choices, openChoice(page, w.picker))
	}
	return picker
}

func (w *workflow) row(r *pipeline.Review, e importer.Entry) flow.Row {
	row := flow.Row{Cells: []string{e.ID, standing(e), escape.Line(e.Title)}, Search: e.Verdict.Said}
	if len(w.Reviews) > 1 || r.Split() {
		row.Cells = slices.Insert(row.Cells, 0, fmt.Sprintf("%.18s", escape.Line(cmp.Or(e.Auditor, r.Name))))
		row.Search += " " + e.Auditor
	}
	switch {
	case e.Omitted, e.Rejected():
		row.Tone = flow.Quiet
	case e.Corrected(), e.Overruled, !e.Imported():
		row.Tone = flow.Warning
	}
	return row
}

// decide records an answer, and shows the list again as it then stands.
func (w *workflow) decide(l listed, answer string) (flow.Outcome, error) {
	q := l.review.Questions[l.index]
	if !slices.Contains(q.Choices, answer) {
		return flow.Outcome{}, errors.New("the report gives it no severity: choose one with 1 to 5")
	}
	return flow.Outcome{
		Record: []model.Decision{q.Decide(answer, q.Note)},
		Then: func() (flow.Outcome, error) {
			e := l.entry()
			return flow.Outcome{Picker: w.picker(), Message: e.ID + " is " + strings.TrimSuffix(standing(e), "*")}, nil
		},
	}, nil
}

// severityLine is the question under --jsonl.
type severityLine struct {
	Report   string         `json:"report"`
	Auditor  string         `json:"auditor,omitempty"`
	Finding  string         `json:"finding"`
	Title    string         `json:"title"`
	Line     int            `json:"line,omitempty"`
	Reported model.Severity `json:"reported,omitempty"`
	Basis    string         `json:"basis"`
	Text     string         `json:"text"`
}

func newSeverityLine(r *pipeline.Review, q model.Question) severityLine {
	return lineOf(r, r.Entry(q).Finding)
}

func lineOf(r *pipeline.Review, f *importer.Finding) severityLine {
	return severityLine{
		Report: r.Report.File, Auditor: f.Auditor, Finding: f.ID, Title: f.Title, Line: f.Line,
		Reported: f.Severity, Basis: f.Basis, Text: f.Text,
	}
}
