package campaigns

import (
	"bytes"
	"context"
	"path/filepath"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/campaigns/scoring"
	"auditdesk/pipeline/campaigns/scoring/recheck"
	"auditdesk/pipeline/shared/input"
	render "auditdesk/render/campaigns"
)

// Aggregation is a result that has passed its checks.
type Aggregation struct {
	// Out is the output folder.
	Out      string
	Result   *campaigns.Result
	Grouping campaigns.Grouping

	manifest pipeline.Manifest
}

func (w *workflow) aggregate() (*Aggregation, error) {
	if problem := w.roster.Ready(); problem != nil {
		return nil, w.reworded(problem)
	}
	grouping, err := w.review.Grouping()
	if err != nil {
		return nil, err
	}
	a := &Aggregation{
		Out:      w.out,
		Grouping: grouping,
		manifest: pipeline.Manifest{Paths: roster.Narrowed(w.Paths, w.found.Dirs), Campaigns: w.Config.Campaigns, Dedup: w.Config.Dedup},
	}
	groups := make([][]*campaigns.Finding, len(a.Grouping.Groups))
	for i, group := range a.Grouping.Groups {
		groups[i] = group.Findings
	}
	r := scoring.Score(w.roster.Included(), groups, w.Config.Campaigns.Rules())
	r.Omitted, r.Confirmed = w.roster.Omitted(), !w.roster.Question().Open()
	r.Checks = recheck.Checks(r, render.GridRows(r))
	a.Result = r
	return a, recheck.Err(r.Checks)
}

// Files returns every file of the output folder, with Result.Publication as it now stands.
func (a *Aggregation) Files() ([]model.File, error) {
	files, err := render.Files(a.Result, a.Grouping)
	if err != nil {
		return nil, err
	}
	stored, err := a.manifest.File(a.Out)
	return append(files, stored), err
}

// Rebuild works out the result behind the reports in an output folder, from that folder's manifest and
// decisions. It fails if the campaigns or the answers no longer give the issues that were written.
func Rebuild(ctx context.Context, out string, answers model.Answers) (*Aggregation, error) {
	out = discovery.Real(out)
	stored, err := pipeline.Read(out)
	if err != nil {
		return nil, err
	}
	config := configs.Default()
	config.Campaigns, config.Dedup = stored.Campaigns, stored.Dedup
	w := newWorkflow(nil, Options{Paths: stored.Paths, Config: config})
	w.out = out
	if w.found, err = roster.Find(ctx, w.Paths); err != nil {
		return nil, w.reworded(err)
	}
	if w.roster, err = roster.Load(ctx, w.Paths, w.found, out, answers); err != nil {
		return nil, err
	}
	if err := w.apply(answers); err != nil {
		return nil, err
	}
	a, err := w.aggregate()
	if err != nil {
		return nil, err
	}
	return a, w.reworded(a.matchesDisk())
}

func (a *Aggregation) matchesDisk() error {
	written, err := input.Read(filepath.Join(a.Out, render.IssuesFile))
	if err != nil {
		return err
	}
	now, err := render.IssuesJSON(a.Result)
	if err != nil || bytes.Equal(now, []byte(input.Text(written))) {
		return err
	}
	return &model.Problem{
		File:   a.Out,
		Cause:  "is out of date: the campaigns or the answers have changed since its reports were written",
		Remedy: "Run `auditdesk campaigns` and write them again",
	}
}
