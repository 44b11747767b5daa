package importer

import (
	"fmt"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func wordCard(r *pipeline.Review, q model.Question) flow.Card {
	word := r.Word(q)
	card := flow.Card{
		Facts:  []flow.Fact{{Text: escape.Line(r.Report.File), Tone: flow.Strong}},
		Prompt: escape.Line(fmt.Sprintf("What does %q mean? The answer holds for every finding that has it.", word.Text)),
		Options: offered(q, append(severityOptions(),
			flow.Option{Key: eachKey, Answer: pipeline.Each, Effect: "ask about each finding"},
			flow.Option{Key: validKey, Answer: pipeline.StatusAnswer(importer.Confirmed)},
			flow.Option{Key: disputedKey, Answer: pipeline.StatusAnswer(importer.Disputed)},
			flow.Option{Key: duplicateKey, Answer: pipeline.StatusAnswer(importer.Duplicate)})),
	}
	if word.Findings == nil {
		card.Panes = []flow.Pane{columnsPane(r)}
		return card
	}
	// A word is judged beside the rest of its scale.
	for _, other := range r.Words {
		if other.Findings != nil {
			card.Facts = append(card.Facts, wordFact(other, other.Key() == q.Key()))
		}
	}
	titles := wording.Each(word.Findings, func(f *importer.Finding) string { return "- " + escape.Inline(f.ID+": "+f.Title) })
	title := fmt.Sprintf("%s rated %q", wording.Count(len(titles), "finding"), word.Text)
	card.Panes = []flow.Pane{{Title: escape.Line(title), Text: strings.Join(titles, "\n")}}
	return card
}

func wordFact(word pipeline.Word, asked bool) flow.Fact {
	fact := flow.Fact{Text: fmt.Sprintf("%.40s ×%d", escape.Line(word.Text), len(word.Findings)), Tone: flow.Quiet}
	if !word.Open() {
		fact.Text += " = " + word.Answer
	}
	if asked {
		fact.Tone = flow.Warning
	}
	return fact
}

// wordLine is the question under --jsonl. For a severity word it has the first finding too.
type wordLine struct {
	*severityLine
	Report   string   `json:"report"`
	Word     string   `json:"word"`
	Findings []string `json:"findings,omitempty"`
}

func newWordLine(r *pipeline.Review, q model.Question) wordLine {
	word := r.Word(q)
	line := wordLine{Report: r.Report.File, Word: word.Text}
	if word.Findings != nil {
		line.severityLine = new(lineOf(r, word.Findings[0]))
		line.Findings = wording.Each(word.Findings, func(f *importer.Finding) string { return f.Subject().ID })
	}
	return line
}
