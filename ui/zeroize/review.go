package zeroize

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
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
		Facts:  append(facts(f), flow.Fact{Text: strings.ReplaceAll(f.Claim(), "`", ""), Tone: flow.Quiet}),
		Panes:  []flow.Pane{checksPane(review), source, pocPane(e), findingPane(f)},
		Prompt: "The PoC " + review.Showed() + ", unverified. Does it count?",
		Options: []flow.Option{
			{Key: "a", Answer: pipeline.Accept, Effect: review.Effect(pipeline.Accept)},
			{Key: "r", Answer: pipeline.Reject, Effect: review.Effect(pipeline.Reject)},
		},
	}
	if review.Inconclusive() {
		card.Prompt = "The PoC " + review.Showed() + ". Keep it on record as inconclusive?"
	}
	card.Actions = []flow.Action{
		show("p", "PoC", "show the PoC beside the audited code", &flow.Card{Facts: facts(f), Panes: []flow.Pane{pocPane(e), source}}),
		show("f", "finding", "show the finding with all its evidence", w.findingCard(f)),
	}
	if w.RunsPoCs() {
		card.Actions = append(w.setupActions(f.ID), card.Actions...)
	}
	return card
}

// checksPane has the failed checks and the run's output first, since they are why the question is asked.
func checksPane(review pipeline.Review) flow.Pane {
	e, failed := review.Entry, review.FailedChecks()
	parts := []string{"**Failed:** " + escape.Inline(strings.Join(failed, ", ")) + "."}
	if len(failed) == 0 {
		parts[0] = "**Not verified,** though no check is recorded as failed."
	}
	parts[0] += " " + escape.Inline(e.Verification.Notes)
	if strings.TrimSpace(e.Output) == "" {
		parts = append(parts, "No output of the run is recorded.")
	} else {
		parts = append(parts, escape.Fence("text", e.Output))
	}
	var others []string
	for _, name := range slices.Sorted(maps.Keys(e.Verification.Checks)) {
		if !slices.Contains(failed, name) {
			others = append(others, "- "+escape.Inline(string(e.Verification.Checks[name])+": "+name))
		}
	}
	return flow.Pane{Title: "Checks and output", Text: strings.Join(append(parts, strings.Join(others, "\n")), "\n\n")}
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
