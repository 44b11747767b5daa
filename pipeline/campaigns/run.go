// Package campaigns turns audit campaigns into unique issues and a scorecard.
//
// A run finds the campaigns (discovery), reads them (folder), settles which of them count (roster), sorts
// their findings into issues (dedup), applies the judge's decisions (rulings), shares the pot (scoring), keeps
// pinned numbers (uids) and compares the result with the written one (changes).
package campaigns

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/changes"
	"auditdesk/pipeline/campaigns/dedup"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/session"
)

// The steps of a run.
const (
	StepList       = "Campaigns"
	StepDuplicates = "Duplicates"
	StepIssues     = "Issues"
)

// What the packages below hand to a caller.
type (
	// Entry is a row of the list of campaigns.
	Entry = roster.Entry
	// Evidence is what there is to say about two findings.
	Evidence = dedup.Evidence
	// Member is one row of a proposed family of findings.
	Member = dedup.Member
)

// Complete is the answer that confirms the list of campaigns.
const Complete = roster.Complete

// Options are the inputs of one run.
type Options struct {
	// Paths are searched for campaigns. Without any, Dir is.
	Paths []string
	// Out is empty for the default.
	Out string
	// Dir is the folder that relative paths start from, as typed and as shown. Empty is the current one.
	Dir string
	// Config holds where no reports have been written yet.
	Config configs.Config
	Changed
	// PinIDs fixes the UIDs from this run on.
	PinIDs bool
	Mode   session.Mode
	// Render makes the reports.
	Render func(*campaigns.Result, campaigns.Grouping) ([]model.File, error)
	// Published, if set, tells what has become of the issues of an output folder on GitHub.
	Published func(out string, issues []*campaigns.Issue, answers model.Answers) (campaigns.Publication, error)
}

// Run is one aggregation. It is a session.Workflow.
type Run struct {
	Options
	// Roster is nil until the preflight has read the campaigns.
	Roster     *roster.Roster
	Duplicates *Duplicates
	Judges     *Judges
	Issues     *Issues
	// Written is the result behind the files that were last rendered.
	Written *Aggregation

	out     string
	found   discovery.Found
	answers model.Answers
	// given is Config as it came, and unnamed is set where no path did.
	given   configs.Config
	unnamed bool
	// before is the result in the output folder, if there is one.
	before *campaigns.Document
	// ancestry keeps what git has said of two commits.
	ancestry map[string]bool
}

// New returns a run that has read nothing yet.
func New(options Options) *Run {
	r := &Run{Options: options, given: options.Config, unnamed: len(options.Paths) == 0}
	r.Dir = paths.Real(cmp.Or(r.Dir, "."))
	r.Paths = nil
	for _, path := range options.Paths {
		r.Paths = append(r.Paths, r.Absolute(path))
	}
	if r.Paths == nil {
		r.Paths = []string{r.Dir}
	}
	r.Duplicates, r.Issues = &Duplicates{run: r}, &Issues{run: r}
	r.Judges = &Judges{duplicates: r.Duplicates}
	return r
}

// Again returns the options of a run that goes on from this one, with the same output folder.
func (r *Run) Again() Options {
	options := r.Options
	options.Paths, options.Out = slices.Clone(r.Paths), r.out
	options.Config = r.given
	return options
}

// Absolute resolves a path as it was typed.
func (r *Run) Absolute(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Dir, path)
	}
	return paths.Real(path)
}

// Shown shortens a path that lies under the run's folder.
func (r *Run) Shown(path string) string {
	if path == r.Dir {
		return path
	}
	return paths.Short(r.Dir, path)
}

// Reworded shortens the path in a problem.
func (r *Run) Reworded(err error) error { return paths.ShortProblem(r.Dir, err) }

// Locate finds the campaigns, and the output folder that goes with them.
func (r *Run) Locate(ctx context.Context) (session.Output, error) {
	if r.Out != "" {
		r.out = r.Absolute(r.Out)
		r.keepPaths()
	}
	found, out, err := roster.Locate(ctx, r.Paths)
	// A second preflight stays with the answers of the first.
	r.out = cmp.Or(r.out, out)
	if err == nil && r.keepPaths() {
		found, _, err = roster.Locate(ctx, r.Paths)
	}
	if err != nil {
		return session.Output{}, r.Reworded(err)
	}
	r.found = found
	return session.Output{Dir: r.out}, r.Reworded(checkOutput(r.out))
}

// Apply brings the list, the groups and the rulings up to date.
func (r *Run) Apply(ctx context.Context, answers model.Answers) error {
	r.answers = answers
	if err := r.Roster.Apply(ctx, answers); err != nil {
		return err
	}
	renamed := r.Roster.Renamed(answers)
	r.Duplicates.apply(renamed)
	r.Issues.apply(ctx, renamed)
	return nil
}

// Steps are the list of campaigns, the possible duplicates, and the issues.
func (r *Run) Steps() []session.Step {
	list := session.Step{
		Name:   StepList,
		Kinds:  roster.Kinds(),
		Queue:  model.ListQueue(func() []model.Question { return []model.Question{r.Roster.Question()} }),
		Decide: r.confirmList,
	}
	return []session.Step{list, r.Judges.before(r.Duplicates.step()), r.Issues.step()}
}

func (r *Run) confirmList(q model.Question, answer, note string) ([]model.Decision, error) {
	if problem := r.Roster.Ready(); problem != nil {
		return nil, r.Reworded(problem)
	}
	return []model.Decision{q.Decide(answer, note)}, nil
}

// Files scores the campaigns and renders every file of the output folder.
func (r *Run) Files(ctx context.Context) ([]model.File, error) {
	a, err := r.aggregate(ctx)
	if err != nil {
		return nil, err
	}
	r.Written = a
	if written := readWritten(r.out); written != nil {
		a.Changes = changes.Describe(*written, a.Result.Document())
	}
	if r.Published != nil {
		if a.Result.Publication, err = r.Published(r.out, a.Result.Issues, r.answers); err != nil {
			return nil, r.Reworded(err)
		}
	}
	files, err := r.Render(a.Result, a.Grouping)
	if err != nil {
		return nil, err
	}
	manifest := Manifest{Paths: roster.Narrowed(ctx, r.Paths, r.found.Dirs), Campaigns: r.Config.Campaigns, Dedup: r.Config.Dedup}
	stored, err := manifest.File(r.out)
	return append(files, stored), err
}
