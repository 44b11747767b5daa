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
	// Then are the options of the run that follows.
	Then Options
}

// With returns the options of the run that follows, which counts the imported campaigns too.
func (i Imports) With(campaignDirs []string) Options {
	options := i.Then
	options.Paths = slices.Concat(options.Paths, campaignDirs)
	return options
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
		// One report alone is meant to join the campaigns here, if there are any.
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
	return Imports{Jobs: jobs, Then: options}, err
}

// AddReport plans the import of one more report. It reads the report, so that a bad one is refused at once.
func (r *Run) AddReport(ctx context.Context, path string) (Imports, error) {
	jobs, err := importerpipeline.Plan([]string{path}, r.reviewFolder(), nil, "")
	if err != nil {
		return Imports{}, err
	}
	if _, err := (&importerpipeline.Run{Jobs: jobs}).Locate(ctx); err != nil {
		return Imports{}, r.Reworded(err)
	}
	return Imports{Jobs: jobs, Then: r.Again()}, nil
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
