package zeroize

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/render/escape"
	render "auditdesk/render/zeroize"
	"auditdesk/ui/app/flow"
)

// pocOverview shows what each PoC has done to its finding.
func (w *workflow) pocOverview() flow.Card {
	if w.Audit == nil {
		return flow.Card{Prompt: "Nothing has been analysed."}
	}
	card := flow.Card{Facts: []flow.Fact{{Text: "PoCs: " + render.PoCStatus(w.Audit) + ".", Tone: flow.Strong}}}
	if !w.Audit.PoCs.Ran {
		return card
	}
	var rows [][]string
	for i, f := range w.Audit.Assembled {
		rows = append(rows, []string{f.ID, f.Object.Name, string(f.PoC.Result), render.Verified(f.PoC), w.Audit.Outcomes[i].Impact})
	}
	card.Panes = []flow.Pane{{Title: "PoC results", Text: table([]string{"Finding", "Object", "Result", "Verified", "Impact"}, rows)}}
	return card
}

func (w *workflow) reviewCard(q model.Question) flow.Card {
	review, ok := w.Review(q)
	if !ok {
		return flow.Card{Prompt: "This PoC no longer needs an answer."}
	}
	f, e := review.Finding, review.Entry
	source := w.codePane(f)
	card := flow.Card{
		Facts:  facts(f),
		Panes:  []flow.Pane{checksPane(review), source, pocPane(e), findingPane(f)},
		Prompt: "The PoC " + review.Showed() + ", unverified. Does it count?",
		Options: []flow.Option{
			{Key: acceptKey, Answer: pipeline.Accept, Effect: review.Effect(pipeline.Accept)},
			{Key: rejectKey, Answer: pipeline.Reject, Effect: review.Effect(pipeline.Reject)},
		},
	}
	if review.Inconclusive() {
		card.Prompt = "The PoC " + review.Showed() + ". Keep it on record as inconclusive?"
	}
	card.Actions = []flow.Action{
		show(pocKey, "PoC", "show the PoC beside the audited code", &flow.Card{Facts: facts(f), Panes: []flow.Pane{pocPane(e), source}}),
		show(findingKey, "finding", "show the finding with all its evidence", w.findingCard(f)),
	}
	if w.RunsPoCs() {
		card.Actions = append(w.setupActions(f.ID), card.Actions...)
	}
	return card
}

// checksPane opens with the cause, since that is why the question is asked.
func checksPane(review pipeline.Review) flow.Pane {
	e, causes := review.Entry, wording.Each(review.Causes(), escape.Inline)
	parts := []string{strings.Join(causes, " "), "The finding: " + escape.Inline(review.Finding.Claim())}
	if strings.TrimSpace(e.Output) == "" {
		parts = append(parts, "No output of the run is recorded.")
	} else {
		parts = append(parts, escape.Fence("text", e.Output))
	}
	return flow.Pane{Title: "Why it is not verified", Text: strings.Join(append(parts, otherChecks(review)...), "\n\n")}
}

// otherChecks words the checks that have not failed.
func otherChecks(review pipeline.Review) (parts []string) {
	e := review.Entry
	var notes []string
	for note := range strings.Lines(e.Verification.Notes) {
		if note = strings.TrimSpace(note); note != "" && !slices.Contains(review.Causes(), note) {
			notes = append(notes, "- "+escape.Inline(note))
		}
	}
	if len(notes) > 0 {
		return []string{strings.Join(notes, "\n")}
	}
	list := func(lead string, verdict zeroize.Verdict) {
		names := slices.DeleteFunc(e.Verification.Checks.With(verdict), func(name string) bool {
			return slices.Contains(review.FailedChecks(), name)
		})
		if len(names) > 0 {
			parts = append(parts, lead+escape.Inline(wording.Join(wording.Each(names, zeroize.CheckTopic)))+".")
		}
	}
	list("In doubt: ", zeroize.Warn)
	list("Checked and in order: ", zeroize.Pass)
	return parts
}

func pocPane(e *zeroize.PoCEntry) flow.Pane {
	if e.Path == "" {
		name := cmp.Or(escape.Code(e.File), "which has no name")
		return flow.Pane{Title: "PoC", Text: "The PoC's source, " + name + ", cannot be read from the PoC folder."}
	}
	name := filepath.Base(e.Path)
	return flow.Pane{Title: name, Text: e.Source, Language: name, FirstLine: 1, Path: e.Path}
}

// reviewLine is a question's own fields under --jsonl.
type reviewLine struct {
	Finding      string             `json:"finding"`
	Category     zeroize.Category   `json:"category"`
	Severity     zeroize.Severity   `json:"severity"`
	Confidence   zeroize.Confidence `json:"confidence"`
	Location     zeroize.Location   `json:"location"`
	Object       zeroize.Variable   `json:"object"`
	Evidence     []zeroize.Evidence `json:"evidence"`
	Code         string             `json:"code"`
	CodeLine     int                `json:"code_first_line"`
	PoCFile      string             `json:"poc_file"`
	PoCSource    string             `json:"poc_source"`
	ExitCode     *int               `json:"exit_code"`
	Output       string             `json:"output"`
	FailedChecks []string           `json:"failed_checks"`
	Notes        string             `json:"notes"`
	Effects      map[string]string  `json:"effects"`
}

func (w *workflow) reviewLine(q model.Question) any {
	const reach = 20
	review, _ := w.Review(q) // The queue has just listed it.
	f, e := review.Finding, review.Entry
	line := reviewLine{
		Finding: f.ID, Category: f.Category, Severity: f.Severity, Confidence: f.Confidence, Location: f.Location, Object: f.Object,
		Evidence: f.Evidence, PoCFile: e.File, PoCSource: e.Source, ExitCode: e.ExitCode, Output: e.Output,
		FailedChecks: append([]string{}, review.FailedChecks()...), Notes: e.Verification.Notes,
		Effects: map[string]string{pipeline.Accept: review.Effect(pipeline.Accept), pipeline.Reject: review.Effect(pipeline.Reject)},
	}
	if code, _, err := w.Code(f.Location.File); err == nil {
		lines := strings.SplitAfter(code, "\n")
		at := min(f.Location.Line, len(lines))
		line.CodeLine = max(1, at-reach)
		line.Code = strings.Join(lines[line.CodeLine-1:min(len(lines), at+reach)], "")
	}
	return line
}
