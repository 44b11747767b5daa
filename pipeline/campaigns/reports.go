package campaigns

import (
	"context"
	"path/filepath"
	"slices"

	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/roster"
	importerpipeline "auditdesk/pipeline/importer"
)

// Imports are reports to turn into campaigns before a run can begin.
type Imports struct {
	Jobs []importerpipeline.Job
	// Then are the options of the run that follows, which counts the new campaigns too.
	Then Options
}

// IsReport tells a report from the other paths that lead to campaigns.
func IsReport(path string) bool { return importerpipeline.IsReport(path) }

// PlanImports takes the reports out of the paths, and gives each a folder beside the other campaigns.
func PlanImports(ctx context.Context, options Options) (Imports, error) {
	var reports, folders []string
	for _, path := range options.Paths {
		if IsReport(path) {
			reports = append(reports, path)
		} else {
			folders = append(folders, path)
		}
	}
	if len(reports) == 0 {
		return Imports{Then: options}, nil
	}
	if len(folders) == 0 && len(reports) == 1 {
		// One report alone can only be meant to join the campaigns here.
		folders = []string{"."}
	}
	options.Paths = folders
	r := New(options)
	var err error
	if len(folders) > 0 {
		if r.found, err = roster.Find(ctx, r.Paths); err != nil {
			return Imports{}, r.Reworded(err)
		}
	}
	jobs, err := importerpipeline.Plan(reports, r.reviewFolder(), nil, "")
	for _, job := range jobs {
		options.Paths = append(options.Paths, job.Dir)
	}
	return Imports{Jobs: jobs, Then: options}, err
}

// AddReport plans the import of one more report. It reads the report, so that a bad one is refused at once.
func (r *Run) AddReport(path string) (Imports, error) {
	jobs, err := importerpipeline.Plan([]string{path}, r.reviewFolder(), nil, "")
	if err != nil {
		return Imports{}, err
	}
	if _, err := jobs[0].Begin(context.Background()); err != nil {
		return Imports{}, r.Reworded(err)
	}
	options := r.Options
	options.Paths = append(slices.Clone(r.Paths), jobs[0].Dir)
	options.Out = r.out
	return Imports{Jobs: jobs, Then: options}, nil
}

// reviewFolder is where an imported campaign belongs.
func (r *Run) reviewFolder() string {
	if len(r.found.Dirs) > 0 {
		dir := filepath.Dir(roster.DefaultOutput(r.found.Dirs))
		if filepath.Base(dir) == discovery.ReviewFolder {
			return dir
		}
	}
	return filepath.Join(r.Dir, discovery.ReviewFolder)
}
