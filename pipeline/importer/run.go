package importer

import (
	"context"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/session"
)

// StepFindings is the one step of an import.
const StepFindings = "Findings"

// DefaultFolder holds the campaigns unless the user names another.
const DefaultFolder = discovery.ReviewFolder

// Run is the import of one report. It is a session.Workflow.
type Run struct {
	Job
	// Later are reports to import after this one. They are tried first: a script should not be left with half of them imported.
	Later []Job
	// Render makes the campaign's files.
	Render func(*importer.Campaign) []model.File
	// Review is nil until the report has been read.
	Review *Review
}

// Locate reads the report, so that no folder is made for a bad one.
func (r *Run) Locate(ctx context.Context) (output session.Output, err error) {
	here := paths.Real(".")
	if r.Review, err = r.Begin(ctx); err != nil {
		return output, paths.ShortProblem(here, err)
	}
	for _, job := range r.Later {
		if _, err := job.Begin(ctx); err != nil {
			return output, paths.ShortProblem(here, err)
		}
	}
	return session.Output{Dir: r.Dir}, nil
}

// Preflight sums up what was read, and compares that with the report's own totals.
func (r *Run) Preflight(_ context.Context, _ model.Answers, report func(model.Check)) error {
	c := &r.Review.Campaign
	report(model.Passed(c.Report.Format+" report", c.Report.File+", "+c.Found()))
	if differences := c.Differences(); differences != nil {
		report(model.Warned("Stated totals", strings.Join(differences, "; "), "Compare the findings with the report"))
	}
	return nil
}

// Apply brings the findings up to date.
func (r *Run) Apply(_ context.Context, answers model.Answers) error {
	r.Review.Apply(answers)
	return nil
}

// Steps is the review of the findings.
func (r *Run) Steps() []session.Step {
	asked := func() []model.Question { return r.Review.Asked() }
	return []session.Step{{Name: StepFindings, Kinds: []string{Kind}, Queue: model.ListQueue(asked)}}
}

// Files returns the campaign.
func (r *Run) Files(context.Context) ([]model.File, error) {
	if err := r.Review.Ready(); err != nil {
		return nil, err
	}
	return r.Render(&r.Review.Campaign), nil
}

// Readable returns a finding's text for the screen. Its Text keeps the line ends that the report was saved with.
func Readable(f *importer.Finding) string { return input.Text([]byte(f.Text)) }
