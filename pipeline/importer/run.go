package importer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/session"
)

// StepFindings is the one step of an import.
const StepFindings = "Findings"

// DefaultFolder holds the campaigns unless the user names another.
const DefaultFolder = discovery.ReviewFolder

// Run is the import of some reports into one folder of campaigns. It is a session.Workflow.
type Run struct {
	Jobs []Job
	// Render makes a campaign's files.
	Render func(*importer.Campaign) []model.File
	// Reviews is empty until the reports have been read.
	Reviews []*Review

	reader  reader
	folders *folders
	// remarks say which files were passed over, and which were imported before.
	remarks []model.Check
}

// Into is the folder of campaigns.
func (r *Run) Into() string { return r.Jobs[0].Into }

// Locate reads every report first, so that no folder is made for a bad one, and a script is not left with half of them.
func (r *Run) Locate(ctx context.Context) (session.Output, error) {
	if err := r.readAll(ctx); err != nil {
		return session.Output{}, paths.ShortProblem(paths.Real("."), err)
	}
	output := session.Output{Dir: r.Into()}
	for _, review := range r.Reviews {
		output.Parts = append(output.Parts, review.Name)
		if before := r.folders.named(review.Name); before != nil {
			output.Others = slices.AppendSeq(output.Others, maps.Values(before.campaigns))
		}
	}
	slices.Sort(output.Others)
	return output, nil
}

// Watch has the reading of a PDF show its progress.
func (r *Run) Watch(progress func(model.Progress)) { r.reader.progress = progress }

func (r *Run) readAll(ctx context.Context) (err error) {
	if r.folders, err = newFolders(r.Into()); err != nil {
		return err
	}
	r.remarks = nil
	var jobs []Job
	var reports []*importer.Report
	var passedOver error
	for _, job := range r.Jobs {
		report, err := r.reader.read(ctx, job.Path)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case job.found && errors.Is(err, importer.ErrNoFindings):
			passedOver = cmp.Or(passedOver, err)
			r.remark("Passed over", paths.Shown(job.Path)+" has no findings", "To see what was looked for, import it alone")
		case err != nil:
			return err
		case !r.repeats(job, report, reports):
			jobs, reports = append(jobs, job), append(reports, report)
		}
	}
	if jobs == nil {
		return passedOver
	}
	return r.place(jobs, reports)
}

func (r *Run) remark(name, detail, remedy string) {
	r.remarks = append(r.remarks, model.Warned(name, detail, remedy))
}

// repeats reports whether a report is a copy of another in this run.
func (r *Run) repeats(job Job, report *importer.Report, others []*importer.Report) bool {
	at := slices.IndexFunc(others, func(other *importer.Report) bool { return other.Content == report.Content })
	if at < 0 || report.Scanner && job.name != "" {
		return false
	}
	r.remark("Passed over", fmt.Sprintf("%s is the same report as %s", paths.Shown(job.Path), others[at].File), "")
	return true
}

// place gives each report its folder. A commit given to an earlier import stands.
func (r *Run) place(jobs []Job, reports []*importer.Report) error {
	var reviews []*Review
	for i, byFile := range namesByFile(jobs) {
		job, report := jobs[i], reports[i]
		name, err := r.folders.forReport(job, report, byFile)
		if err != nil {
			return err
		}
		commit := job.commit
		if before := r.folders.named(name); before != nil {
			commit = cmp.Or(commit, before.givenCommit)
			askedAnotherName := job.name != "" && job.name != name
			fromAnotherFile := job.name == "" && !before.sameFileName(report.File)
			if askedAnotherName || fromAnotherFile {
				r.remark("Imported before", report.File+" is already the campaign "+name+", so no second one is made", "")
			}
		}
		campaign := importer.Campaign{Report: report, Name: name, Commit: cmp.Or(commit, report.Commit), CommitGiven: commit != ""}
		// Under a name that the user chose, the leaderboard shows that name.
		if author := folderName(report.Author); author != "" && !report.Scanner && strings.HasPrefix(name, author) {
			campaign.Auditor = wording.OneLine(report.Author)
		}
		reviews = append(reviews, &Review{Job: job, Campaign: campaign, read: report})
	}
	r.Reviews = reviews
	return nil
}

// Preflight sums up what was read, and compares that with each report's own totals.
func (r *Run) Preflight(ctx context.Context, answers model.Answers, report func(model.Check)) error {
	if err := r.Apply(ctx, answers); err != nil {
		return err
	}
	for _, review := range r.Reviews {
		for _, check := range review.checks() {
			report(check)
		}
	}
	for _, check := range r.remarks {
		report(check)
	}
	return nil
}

func (r *Review) checks() []model.Check {
	found := r.Found()
	switch {
	case len(r.Entries) == 0 && r.Report.Columns != nil:
		found = "whose columns have to be explained"
	case r.Split():
		found += ", by " + wording.Count(len(r.Campaigns), "auditor")
	}
	checks := []model.Check{model.Passed(r.Report.Format+" report", r.Report.File+", "+found)}
	if r.Report.Unfinished != "" {
		checks = append(checks, model.Warned("Unfinished", r.Report.File+": "+r.Report.Unfinished, "Scan again, and import that log"))
	}
	return append(checks, r.selfCheck()...)
}

// Apply brings the findings and the campaigns up to date.
func (r *Run) Apply(_ context.Context, answers model.Answers) error {
	clear(r.folders.auditors)
	for _, review := range r.Reviews {
		own := answers.Within(review.Name)
		if err := review.apply(own); err != nil {
			return err
		}
		review.Campaigns = review.split(own, r.folders)
	}
	return nil
}

// Steps is the review of the findings.
func (r *Run) Steps() []session.Step {
	asked := func() []model.Question {
		var all []model.Question
		for _, review := range r.Reviews {
			all = append(all, review.Asked()...)
		}
		return all
	}
	kinds := []string{Kind, KindWord, KindColumn, KindTotals, KindHeading, KindJoin}
	return []session.Step{{Name: StepFindings, Kinds: kinds, Queue: model.ListQueue(asked)}}
}

// ReviewOf returns the review that a question belongs to.
func (r *Run) ReviewOf(q model.Question) *Review {
	name, _, _ := strings.Cut(q.Subjects[0].ID, "/")
	return r.Reviews[slices.IndexFunc(r.Reviews, func(review *Review) bool { return review.Name == name })]
}

// Campaigns lists all that the run writes.
func (r *Run) Campaigns() []*importer.Campaign {
	var all []*importer.Campaign
	for _, review := range r.Reviews {
		all = append(all, review.Campaigns...)
	}
	return all
}

// Dirs lists their folders.
func (r *Run) Dirs() []string {
	return wording.Each(r.Campaigns(), func(c *importer.Campaign) string { return filepath.Join(r.Into(), c.Name) })
}

// Sources are the reports, so that a private one makes a private campaign.
func (r *Run) Sources() []string {
	var files []string
	for _, review := range r.Reviews {
		files = append(files, review.Path)
		for _, f := range review.Report.Findings {
			if f.File != "" {
				files = append(files, review.FileOf(&f))
			}
		}
	}
	return files
}

// FileOf returns the file that holds a finding.
func (r *Review) FileOf(f *importer.Finding) string { return paths.Absolute(r.Path, f.File) }

// Files returns the campaigns, each under its name.
func (r *Run) Files(context.Context) ([]model.File, error) {
	for _, review := range r.Reviews {
		if err := cmp.Or(review.Ready(), r.folders.stillRelated(review)); err != nil {
			return nil, err
		}
	}
	var files []model.File
	for _, c := range r.Campaigns() {
		for _, file := range r.Render(c) {
			file.Path = c.Name + "/" + file.Path
			files = append(files, file)
		}
	}
	return files, nil
}
