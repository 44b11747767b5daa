package campaigns

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/campaigns/scoring"
	render "auditdesk/render/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// workflow is the state of one run.
type workflow struct {
	Options
	env    *flow.Env
	out    string
	found  discovery.Found
	roster *roster.Roster
	review *Review
	// written is the result of the last call of files.
	written *Aggregation
	answers model.Answers
}

// New returns a run of the workflow.
func New(env *flow.Env, options Options) *flow.Workflow {
	w := newWorkflow(env, options)
	return &flow.Workflow{
		Locate:    w.locate,
		Preflight: w.preflight,
		Apply:     w.apply,
		Steps:     []flow.Step{w.listStep(), w.review.Step()},
		Files:     w.files,
		Done:      w.done,
	}
}

func newWorkflow(env *flow.Env, options Options) *workflow {
	w := &workflow{Options: options, env: env}
	w.Dir = discovery.Real(cmp.Or(w.Dir, "."))
	w.Paths = nil
	for _, path := range options.Paths {
		w.Paths = append(w.Paths, w.absolute(path))
	}
	if w.Paths == nil {
		w.Paths = []string{w.Dir}
	}
	rules := w.Config.Campaigns.Rules()
	w.review = newReview(w.Config.Dedup, Source{
		Findings: func() []*campaigns.Finding { return w.roster.Findings() },
		Shares:   func(groups [][]*campaigns.Finding) map[string]int64 { return scoring.Estimate(groups, rules) },
	})
	return w
}

func (w *workflow) absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(w.Dir, path)
	}
	return discovery.Real(path)
}

// shown shortens a path that lies under the run's folder.
func (w *workflow) shown(path string) string {
	if rel, err := filepath.Rel(w.Dir, path); err == nil && filepath.IsLocal(rel) && rel != "." {
		return rel
	}
	return path
}

func (w *workflow) locate() (string, error) {
	found, beside, err := roster.Locate(context.Background(), w.Paths)
	if err != nil {
		return "", w.reworded(err)
	}
	if w.Out != "" {
		beside = w.absolute(w.Out)
	}
	// A second preflight stays with the answers of the first.
	w.found, w.out = found, cmp.Or(w.out, beside)
	return w.out, w.reworded(roster.CheckOutput(w.out))
}

func (w *workflow) apply(answers model.Answers) error {
	w.answers = answers
	if err := w.roster.Apply(answers); err != nil {
		return err
	}
	w.review.Apply(w.roster.Renamed(answers))
	return nil
}

func (w *workflow) files() ([]model.File, error) {
	var err error
	if w.written, err = w.aggregate(); err != nil {
		return nil, err
	}
	if err := w.recallPublication(); err != nil {
		return nil, err
	}
	return w.written.Files()
}

func (w *workflow) done() (flow.Done, error) {
	return flow.Done{Lines: headlines(w.written.Result, len(w.written.Grouping.Open)), Actions: w.publishing()}, nil
}

func headlines(r *campaigns.Result, open int) []string {
	const leaders = 5
	findings := 0
	for _, c := range r.Campaigns {
		findings += len(c.Findings)
	}
	var bySeverity []string
	for _, row := range r.Severities {
		if row.Count > 0 {
			bySeverity = append(bySeverity, fmt.Sprintf("%d %s", row.Count, row.Severity))
		}
	}
	lines := []string{fmt.Sprintf("%s from %s in %s.",
		escape.Count(len(r.Issues), "unique issue"), escape.Count(findings, "finding"), escape.Count(len(r.Campaigns), "campaign"))}
	if bySeverity != nil {
		lines = append(lines, strings.Join(bySeverity, ", ")+".")
	}
	if open > 0 {
		lines = append(lines, "Provisional: "+escape.Count(open, "possible duplicate is", "possible duplicates are")+" not reviewed.")
	}
	lines = append(lines, "")
	for _, a := range r.Auditors[:min(leaders, len(r.Auditors))] {
		lines = append(lines, fmt.Sprintf("%2d. %*s %8s points  %s", a.Rank, len(r.Rules.Pot.String()), a.Share, render.Points(a.Points), escape.Line(a.Name)))
	}
	if more := len(r.Auditors) - leaders; more > 0 {
		lines = append(lines, fmt.Sprintf("    and %d more in AUDITOR_SCORECARD.md", more))
	}
	return lines
}
