package campaigns

import (
	"context"
	"path/filepath"
	"slices"

	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/roster"
	importerpipeline "auditdesk/pipeline/importer"
	"auditdesk/ui/app/flow"
	importerui "auditdesk/ui/importer"
)

// In returns a run on the campaigns in a folder.
func In(env *flow.Env, dir string) *flow.Workflow {
	return New(env, Options{Paths: []string{dir}, Config: env.Config})
}

// withReports is New for paths that may name reports. They are imported first, beside the other campaigns.
func withReports(env *flow.Env, options Options) (*flow.Workflow, error) {
	reports := slices.DeleteFunc(slices.Clone(options.Paths), func(path string) bool { return !importerpipeline.IsReport(path) })
	if len(reports) == 0 {
		return New(env, options), nil
	}
	options.Paths = slices.DeleteFunc(slices.Clone(options.Paths), importerpipeline.IsReport)
	if len(options.Paths) == 0 && len(reports) == 1 {
		// One report alone can only be meant to join the campaigns here.
		options.Paths = []string{"."}
	}
	w := newWorkflow(env, options)
	if len(options.Paths) > 0 {
		var err error
		if w.found, err = roster.Find(context.Background(), w.Paths); err != nil {
			return nil, w.reworded(err)
		}
	}
	jobs, err := importerpipeline.Plan(reports, w.reviewFolder(), nil, "")
	if err != nil {
		return nil, err
	}
	for _, job := range jobs {
		options.Paths = append(options.Paths, job.Dir)
	}
	return importerui.Chain(env, jobs, importerui.Next{Then: func() *flow.Workflow { return New(env, options) }}), nil
}

// reviewFolder is where an imported campaign belongs.
func (w *workflow) reviewFolder() string {
	if len(w.found.Dirs) > 0 {
		if dir := filepath.Dir(roster.DefaultOutput(w.found.Dirs)); filepath.Base(dir) == discovery.ReviewFolder {
			return dir
		}
	}
	return filepath.Join(w.Dir, discovery.ReviewFolder)
}

// addReport leaves the list for the import, and comes back to it with the new campaign.
func (w *workflow) addReport(path string) (flow.Outcome, error) {
	jobs, err := importerpipeline.Plan([]string{path}, w.reviewFolder(), nil, "")
	if err != nil {
		return flow.Outcome{}, err
	}
	// Tried here, so that a bad report leaves the user on the list.
	if _, err := jobs[0].Begin(); err != nil {
		return flow.Outcome{}, w.reworded(err)
	}
	options := w.Options
	options.Paths, options.Out = append(slices.Clone(w.Paths), jobs[0].Dir), w.out
	back := importerui.Next{Then: func() *flow.Workflow { return New(w.env, options) }}
	return flow.Outcome{Start: importerui.Chain(w.env, jobs, back)}, nil
}
