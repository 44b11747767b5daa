package zeroize

import (
	"cmp"
	"fmt"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// waiting is a PoC that would run, as --jsonl prints it.
type waiting struct {
	Finding string `json:"finding"`
	// Commands are those of a PoC that the plugin wrote. One of ours has the other fields.
	Commands    []string `json:"commands,omitempty"`
	Function    string   `json:"function,omitempty"`
	Variable    string   `json:"variable,omitempty"`
	Level       string   `json:"level,omitempty"`
	Statements  string   `json:"statements,omitempty"`
	Definitions string   `json:"definitions,omitempty"`
}

func (w *workflow) waiting() []waiting {
	var all []waiting
	for _, job := range w.PoCs.Plan.Runnable() {
		f, t := job.Finding, job.Target
		item := waiting{Finding: f.ID}
		if job.Plugin != nil {
			item.Commands = job.Commands()
		} else {
			item.Function = cmp.Or(f.Function, t.Function, fmt.Sprintf("%s:%d", f.Location.File, f.Location.Line))
			item.Variable, item.Level = t.Variable, t.Level
			item.Statements, item.Definitions = t.Setup.Statements, t.Setup.Definitions
		}
		all = append(all, item)
	}
	return all
}

func (w *workflow) consentLine(model.Question) any {
	return struct {
		PoCs     []waiting `json:"pocs"`
		Makefile string    `json:"makefile,omitempty"`
	}{w.waiting(), w.PoCs.Plan.Makefile}
}

func (w *workflow) consentCard(model.Question) flow.Card {
	limits, jobs := w.PoCs.Plan.Config.PoCs, w.PoCs.Plan.Runnable()
	card := flow.Card{
		Facts: []flow.Fact{
			{Text: "PoCs run the audited code", Tone: flow.Warning},
			{Text: "no network"}, {Text: "no writes outside a scratch folder"}, {Text: "reads only the project"},
			{Text: fmt.Sprintf("%d s and %d MiB each", limits.TimeoutSeconds, limits.MemoryMiB)},
		},
		Panes:  []flow.Pane{{Title: "What will run", Language: "text", Text: w.listing()}},
		Prompt: "Build and run " + wording.Count(len(jobs), "PoC") + "?",
		Options: []flow.Option{
			{Key: runKey, Answer: pipeline.AnswerRun},
			{Key: declineKey, Answer: pipeline.AnswerDecline, Effect: "the report has these findings without a PoC"},
		},
	}
	if w.PoCs.Plan.Makefile != "" {
		card.Panes = append(card.Panes, flow.Pane{Title: "Makefile", Language: "Makefile", Text: w.PoCs.Plan.Makefile})
	}
	if len(jobs) > 0 && jobs[0].Plugin != nil {
		card.Actions = []flow.Action{{Key: pocKey, Label: "sources", Help: "read the PoCs' sources", Do: w.sources}}
	}
	return card
}

func (w *workflow) listing() string {
	var out strings.Builder
	all := w.waiting()
	for _, item := range all {
		if item.Commands != nil {
			fmt.Fprintf(&out, "%s\n  $ %s\n", item.Finding, strings.Join(item.Commands, "\n  $ "))
			continue
		}
		fmt.Fprintf(&out, "%s  calls %s at -%s, looks for %s\n", item.Finding, item.Function, item.Level, item.Variable)
		for line := range strings.Lines(strings.TrimSpace(item.Definitions + "\n" + item.Statements)) {
			fmt.Fprintf(&out, "  setup: %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	if len(all) > 0 && all[0].Commands != nil {
		return out.String() + "\nThe commands are the manifest's. They run in a copy of\n" + flow.Shown(w.PoCs.Plan.Folder())
	}
	return out.String() + "\nThe arguments are invented, and the project's own compiler builds the PoCs.\nTheir sources go to " +
		flow.Shown(w.PoCs.Plan.Folder())
}

func (w *workflow) sources() (flow.Outcome, error) {
	jobs := w.PoCs.Plan.Runnable()
	picker := &flow.Picker{Title: "PoC sources", Detail: func(row int) []flow.Pane {
		file := jobs[row].Plugin.File
		return []flow.Pane{{Title: file, Language: file, FirstLine: 1, Text: cmp.Or(jobs[row].Source, "The file is missing.")}}
	}}
	for _, job := range jobs {
		picker.Rows = append(picker.Rows, flow.Row{Cells: []string{job.Finding.ID, job.Plugin.File}})
	}
	return flow.Outcome{Picker: picker}, nil
}

func (w *workflow) waitingOverview() flow.Card {
	status := "No PoC is waiting to run."
	if n := len(w.PoCs.Plan.Runnable()); n > 0 {
		status = wording.Count(n, "PoC has", "PoCs have") + " not been run. Their findings are reported without one."
	}
	if w.PoCs.Unconfined != nil {
		status = "No PoC can run here: " + escape.Inline(w.PoCs.Unconfined.Error()) + "."
	}
	return flow.Card{Panes: []flow.Pane{{Title: "PoCs", Text: status}}}
}
