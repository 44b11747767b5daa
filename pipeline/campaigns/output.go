package campaigns

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
)

// checkOutput refuses a folder in which we would change a campaign, or replace a newer version's reports.
func checkOutput(out string) error {
	const remedy = "Choose another folder with --out"
	if discovery.IsCampaign(out) {
		return &model.Problem{File: out, Cause: "is a campaign, so the reports cannot go there", Remedy: remedy}
	}
	for dir := out; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "findings" && discovery.IsCampaign(filepath.Dir(dir)) {
			return &model.Problem{File: out, Cause: "lies among a campaign's findings, so the reports cannot go there", Remedy: remedy}
		}
	}
	if _, err := ReadManifest(out); errors.Is(err, model.ErrNewer) {
		return err
	}
	return nil
}

// FindWritten returns the output folder that a path is, or that the campaigns under it have, if it holds reports.
func FindWritten(ctx context.Context, path string) (string, error) {
	path = paths.Real(path)
	places := []string{
		path,
		filepath.Join(path, discovery.OutputFolder),
		filepath.Join(path, discovery.ReviewFolder, discovery.OutputFolder),
	}
	for _, dir := range places {
		if holds(dir, campaigns.IssuesFile) {
			return dir, nil
		}
	}
	// A search that fails half-way may still have found the campaigns.
	found, _ := roster.Find(ctx, []string{path})
	if len(found.Dirs) > 0 {
		if dir := roster.DefaultOutput(found.Dirs); holds(dir, campaigns.IssuesFile) {
			return dir, nil
		}
	}
	return "", &model.Problem{
		File:   path,
		Cause:  "holds no written campaign reports",
		Remedy: "Run `auditdesk campaigns` and write them first, or name their folder",
	}
}

func holds(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// Nearby is what a quick look at a folder finds.
type Nearby struct {
	Campaigns int
	// Out is their output folder.
	Out string
	// Written is nil until reports have been written there.
	Written *Manifest
	// Answered is set where that folder holds decisions.
	Answered bool
}

// Look searches a folder without writing. When ctx ends, it returns what it has found with the error.
func Look(ctx context.Context, dir string) (Nearby, error) {
	found, err := roster.Find(ctx, []string{dir})
	if len(found.Dirs) == 0 {
		return Nearby{}, err
	}
	nearby := Nearby{Campaigns: len(found.Dirs), Out: roster.DefaultOutput(found.Dirs)}
	nearby.Answered = holds(nearby.Out, store.LogName)
	if manifest, err := ReadManifest(nearby.Out); err == nil {
		nearby.Written = &manifest
	}
	return nearby, err
}

// Place is the folder that holds the campaigns, as spelled from the one that was searched.
func (n Nearby) Place(dir string) string { return paths.Relative(paths.Real(dir), filepath.Dir(n.Out)) }
