package zeroize

import (
	"cmp"
	"fmt"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/poc"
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

func (s *Stage) waiting() []waiting {
	var all []waiting
	for _, job := range s.plan.Runnable() {
		f, t := job.Finding, job.Target
		w := waiting{Finding: f.ID}
		if job.Listed != nil {
			w.Commands = job.Commands()
		} else {
			w.Function = cmp.Or(f.Function, fmt.Sprintf("%s:%d", f.Location.File, f.Location.Line))
			w.Variable, w.Level, w.Statements, w.Definitions = t.Variable, t.Level, t.Setup.Statements, t.Setup.Definitions
		}
		all = append(all, w)
	}
	return all
}

func (s *Stage) line(model.Question) any {
	return struct {
		PoCs     []waiting `json:"pocs"`
		Makefile string    `json:"makefile,omitempty"`
	}{s.waiting(), s.plan.Makefile}
}

func (s *Stage) card(model.Question) flow.Card {
	limits, jobs := s.plan.Config.PoCs, s.plan.Runnable()
	card := flow.Card{
		Facts: []flow.Fact{
			{Text: "PoCs run the audited code", Tone: flow.Warning},
			{Text: "no network"}, {Text: "no writes outside a scratch folder"}, {Text: "can read your files"},
			{Text: fmt.Sprintf("%d s and %d MiB each", limits.TimeoutSeconds, limits.MemoryMiB)},
		},
		Panes:  []flow.Pane{{Title: "What will run", Language: "text", Text: s.listing()}},
		Prompt: "Build and run " + escape.Count(len(jobs), "PoC") + "?",
		Options: []flow.Option{
			{Key: "r", Answer: poc.AnswerRun},
			{Key: "d", Answer: poc.AnswerDecline, Effect: "the report has these findings without a PoC"},
		},
	}
	if s.plan.Makefile != "" {
		card.Panes = append(card.Panes, flow.Pane{Title: "Makefile", Language: "Makefile", Text: s.plan.Makefile})
	}
	if len(jobs) > 0 && jobs[0].Listed != nil {
		card.Actions = []flow.Action{{Key: "p", Label: "sources", Help: "read the PoCs' sources", Do: s.sources}}
	}
	return card
}

func (s *Stage) listing() string {
	var out strings.Builder
	all := s.waiting()
	for _, w := range all {
		if w.Commands != nil {
			fmt.Fprintf(&out, "%s\n  $ %s\n", w.Finding, strings.Join(w.Commands, "\n  $ "))
			continue
		}
		fmt.Fprintf(&out, "%s  calls %s at -%s, looks for %s\n", w.Finding, w.Function, w.Level, w.Variable)
		for line := range strings.Lines(strings.TrimSpace(w.Definitions + "\n" + w.Statements)) {
			fmt.Fprintf(&out, "  setup: %s\n", strings.TrimSuffix(line, "\n"))
		}
	}
	if len(all) > 0 && all[0].Commands != nil {
		return out.String() + "\nThe commands are the manifest's. They run in a copy of\n" + flow.Shown(s.plan.Folder())
	}
	return out.String() + "\nThe arguments are invented. " + cmp.Or(s.plan.Config.Analysis.Clang, "clang") +
		" builds the PoCs, whose sources go to\n" + flow.Shown(s.plan.Folder())
}

func (s *Stage) sources() (flow.Outcome, error) {
	jobs := s.plan.Runnable()
	picker := &flow.Picker{Title: "PoC sources", Detail: func(row int) []flow.Pane {
		file := jobs[row].Listed.File
		return []flow.Pane{{Title: file, Language: file, FirstLine: 1, Text: cmp.Or(jobs[row].Source, "The file is missing.")}}
	}}
	for _, job := range jobs {
		picker.Rows = append(picker.Rows, flow.Row{Cells: []string{job.Finding.ID, job.Listed.File}})
	}
	return flow.Outcome{Picker: picker}, nil
}
