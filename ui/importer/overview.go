package importer

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	render "auditdesk/render/importer"
	"auditdesk/ui/app/flow"
)

func (w *workflow) view() flow.View {
	return flow.View{
		Card:     w.card,
		Line:     w.line,
		Overview: w.overview,
		Actions: []flow.Action{{
			Key: findingsKey, Label: "findings", Help: "Read each finding; correct its severity, confirm it or leave it out",
			Do: func() (flow.Outcome, error) { return flow.Outcome{Picker: w.picker()}, nil },
		}},
	}
}

func (w *workflow) card(q model.Question) flow.Card {
	switch r := w.ReviewOf(q); q.Kind {
	case pipeline.KindColumn:
		return columnCard(r, q)
	case pipeline.KindTotals:
		return w.totalsCard(r)
	case pipeline.KindWord:
		return wordCard(r, q)
	default:
		card := findingCard(r, q)
		card.Actions = append(card.Actions, w.headingsActions()...)
		return card
	}
}

func (w *workflow) line(q model.Question) any {
	switch r := w.ReviewOf(q); q.Kind {
	case pipeline.KindColumn:
		return newColumnLine(r, q)
	case pipeline.KindTotals:
		return newTotalsLine(r)
	case pipeline.KindWord:
		return newWordLine(r, q)
	default:
		return newSeverityLine(r, q)
	}
}

func (w *workflow) overview() flow.Card {
	card := flow.Card{Prompt: "The findings are imported as reported, without review."}
	card.Actions = append(w.headingsActions(), w.columnActions()...)
	pane := flow.Pane{Title: "What was found", Language: "text"}
	if r := w.Reviews[0]; len(w.Reviews) == 1 && !r.Split() {
		card.Facts = reportFacts(r)
		pane.Text, pane.Path = summary(r), editable(r)
	} else {
		card.Facts = w.runFacts()
		pane.Text = w.summaryOfAll()
	}
	card.Panes = []flow.Pane{pane}
	return card
}

func reportFacts(r *pipeline.Review) []flow.Fact {
	verdict := flow.Fact{Text: "the report states no totals", Tone: flow.Quiet}
	switch {
	case r.Mismatches() != nil:
		verdict = flow.Fact{Text: "! not what the report states", Tone: flow.Warning}
	case r.HasTotals():
		verdict = flow.Fact{Text: "✓ as the report states", Tone: flow.Good}
	}
	facts := []flow.Fact{{Text: escape.Line(r.Report.File), Tone: flow.Strong}, {Text: wording.Count(len(r.Entries), "finding")}, verdict}
	if r.Rejected() > 0 {
		facts = append(facts, flow.Fact{Text: fmt.Sprintf("%d rejected by the report", r.Rejected()), Tone: flow.Warning})
	}
	if r.Commit != "" {
		facts = append(facts, flow.Fact{Text: fmt.Sprintf("commit %.12s", escape.Line(r.Commit)), Tone: flow.Quiet})
	}
	return facts
}

func (w *workflow) runFacts() []flow.Fact {
	source := wording.Count(len(w.Reviews), "report")
	if len(w.Reviews) == 1 {
		source = escape.Line(w.Reviews[0].Report.File)
	}
	findings, differing := 0, 0
	for _, r := range w.Reviews {
		findings += len(r.Entries)
		if r.Mismatches() != nil {
			differing++
		}
	}
	facts := []flow.Fact{
		{Text: source, Tone: flow.Strong},
		{Text: wording.Count(findings, "finding")},
		{Text: wording.Count(len(w.Campaigns()), "campaign")},
	}
	if differing > 0 {
		facts = append(facts, flow.Fact{Text: fmt.Sprintf("! %d not as the report states", differing), Tone: flow.Warning})
	}
	return facts
}

// summary is one report's counts, then what needs attention, then its findings.
func summary(r *pipeline.Review) string {
	lines := append(render.Table(&r.Campaign), "")
	lines = append(lines, marked("", notes(r))...)
	if len(notes(r)) > 0 {
		lines = append(lines, "")
	}
	return strings.Join(append(lines, findingLines(r)...), "\n")
}

// findingLines wraps each title within its own column.
func findingLines(r *pipeline.Review) (lines []string) {
	const leastTitleWidth = 30
	idWidth, standingWidth := 0, 0
	for _, e := range r.Entries {
		idWidth = max(idWidth, len([]rune(e.ID)))
		standingWidth = max(standingWidth, len(standing(e)))
	}
	for _, e := range r.Entries {
		head := fmt.Sprintf("%-*s  %-*s  ", idWidth, e.ID, standingWidth, standing(e))
		indent := ansi.StringWidth(head)
		title := ansi.Wrap(escape.Line(e.Title), max(textWidth-indent, leastTitleWidth), "")
		lines = append(lines, head+strings.ReplaceAll(title, "\n", "\n"+strings.Repeat(" ", indent)))
	}
	return lines
}

// summaryOfAll has a line for each campaign. Notes on a single report come first, as its auditors fill many screens.
func (w *workflow) summaryOfAll() string {
	table := strings.Join(render.Overview(w.Campaigns()), "\n")
	if len(w.Reviews) == 1 {
		return strings.TrimSpace(strings.Join(marked("", notes(w.Reviews[0])), "\n") + "\n\n" + table)
	}
	lines := []string{table, ""}
	for _, r := range w.Reviews {
		lines = append(lines, marked(r.Report.File+": ", append(r.Differences(), notes(r)...))...)
	}
	return strings.Join(lines, "\n")
}

// textWidth fits a pane at 80 columns, which would break a longer line anywhere.
const textWidth = 76

func marked(prefix string, notes []string) []string {
	var lines []string
	for _, note := range notes {
		lines = append(lines, "! "+strings.ReplaceAll(ansi.Wordwrap(escape.Line(prefix+note), textWidth-len("! "), ""), "\n", "\n  "))
	}
	return lines
}

// standing is how a finding would be imported; a star marks the user's own word.
func standing(e importer.Entry) string {
	rated := string(e.Assessed)
	if e.Assessed == model.Informational {
		rated = "Info"
	}
	switch {
	case e.Omitted:
		return "left out"
	case e.Rejected():
		return string(e.Verdict.Status)
	case e.Corrected(), e.Overruled:
		return rated + "*"
	}
	return cmp.Or(rated, "no severity")
}
