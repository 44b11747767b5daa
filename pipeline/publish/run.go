package publish

import (
	"bytes"
	"context"
	"path/filepath"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/publish"
	campaignspipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/publish/github"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/session"
)

// The steps of a run.
const (
	StepChoose = "Choose"
	StepPlan   = "Plan"
)

// Clock paces the requests.
type Clock = github.Clock

// Consent is what the user has agreed to.
type Consent struct {
	Send bool
	// Disclose is needed as well where the repository is public.
	Disclose bool
}

// Options are the inputs of one run.
type Options struct {
	// Path is the output folder of the campaigns, or a folder above it.
	Path string
	// Given are the choices made by flags, and UIDs the issues named by one. They hold for this run and are not recorded.
	Given []model.Decision
	UIDs  []string
	// Unattended is the consent given by flags. It counts only where nobody is there to ask.
	Unattended Consent
	// Recreate makes again the issues that were deleted on GitHub.
	Recreate bool
	Mode     session.Mode
	// Clock is nil for the real one.
	Clock Clock
	// Reports renders the campaigns' reports, and Compose the issues.
	Reports func(*campaigns.Result, campaigns.Grouping) ([]model.File, error)
	Compose func(publish.Source) publish.Composer
}

// Run is one publication. It is a session.Workflow and a session.Sender.
type Run struct {
	Options
	// Out is the folder of the reports.
	Out    string
	Result *campaigns.Result
	Log    *Log
	Choice Choice
	// Site is the repository as last read, under the name SiteFor.
	Site    *Site
	SiteFor string
	// Plan is what the preview shows, and Followed what Send has since carried out, in whole or in part.
	Plan, Followed *Plan

	grouping campaigns.Grouping
	pins     []model.Decision
	chooser  Chooser
	answers  model.Answers
	// agreed is the consent that a person has given to Plan.
	agreed Consent
}

// New returns a run that has read nothing yet.
func New(options Options) *Run {
	if options.Clock == nil {
		options.Clock = github.WallClock{}
	}
	return &Run{Options: options}
}

// Locate finds the written reports.
func (r *Run) Locate(ctx context.Context) (output session.Output, err error) {
	r.Out, err = campaignspipeline.FindWritten(ctx, r.Path)
	return session.Output{Dir: r.Out, Partial: true}, err
}

// Apply brings the choice up to date.
func (r *Run) Apply(_ context.Context, answers model.Answers) (err error) {
	r.answers = answers
	r.Result.Publication = r.Log.Publication(r.Result.Issues, answers)
	r.Choice, err = r.chooser.Choose(r.Result.Issues, r.Log, answers)
	return err
}

// Steps are the choice of where and what, then the plan.
func (r *Run) Steps() []session.Step {
	return []session.Step{
		{Name: StepChoose, Kinds: []string{KindRepository, KindMode, KindParent, KindSubset}},
		{Name: StepPlan, Work: r.makePlan},
	}
}

// Open reads a repository, and makes it the Site. It writes nothing.
func (r *Run) Open(ctx context.Context, name string, report func(model.Progress)) error {
	if name == "" {
		remedy := "Pass --repo OWNER/NAME"
		if r.Mode.Interactive {
			remedy = "Go back with esc, and name one with r"
		}
		return &model.Problem{Cause: "no repository is chosen yet", Remedy: remedy}
	}
	site, err := Open(ctx, name, r.Log, r.Clock, report)
	if err != nil {
		return err
	}
	r.Site, r.SiteFor = site, name
	return nil
}

func (r *Run) makePlan(ctx context.Context, report func(model.Progress)) (err error) {
	r.Followed, r.agreed = nil, Consent{}
	// On a terminal, the repository may have changed since the preflight, or be another one.
	if r.Mode.Interactive || r.SiteFor != r.Choice.Repository {
		if err := r.Open(ctx, r.Choice.Repository, report); err != nil {
			return err
		}
	}
	r.Plan, err = r.Site.Plan(ctx, Request{
		Issues:     r.Result.Issues,
		Chosen:     r.Choice.Chosen,
		Parent:     r.Choice.Parent,
		ParentOnly: r.Choice.ParentOnly,
		Overwrite:  r.Mode.Overwrite,
		Recreate:   r.Recreate,
		Compose:    r.compose,
	}, report)
	return err
}

func (r *Run) compose(listed []*campaigns.Issue) publish.Composer {
	return r.Compose(publish.Source{
		Result:   r.Result,
		Grouping: r.grouping,
		Listed:   listed,
		Host:     r.Site.Host(),
		MaxTitle: github.MaxTitle,
		MaxPart:  MaxPart,
		Decode:   input.Text,
	})
}

// Recheck fails unless the plan is still that of the written reports, and of the choice in the log.
func (r *Run) Recheck(ctx context.Context) error {
	rebuilt, err := campaignspipeline.Rebuild(ctx, r.Out, r.answers)
	if err != nil {
		return err
	}
	rebuilt.Result.Publication = r.Result.Publication
	now, err := r.Reports(rebuilt.Result, rebuilt.Grouping)
	if err != nil {
		return err
	}
	planned, err := r.Reports(r.Result, r.grouping)
	if err != nil {
		return err
	}
	sameFile := func(a, b model.File) bool { return a.Path == b.Path && bytes.Equal(a.Data, b.Data) }
	if !slices.EqualFunc(now, planned, sameFile) || !r.planIsChosen() {
		return &model.Problem{
			Cause:  "a campaign or the decision log has changed since the plan was made, so nothing was sent",
			Remedy: "Start publishing again",
		}
	}
	_, err = checkWritten(r.Out, now)
	return err
}

func (r *Run) planIsChosen() bool {
	request := r.Plan.request
	return r.Choice.Repository == r.SiteFor && r.Choice.Parent == request.Parent && r.Choice.ParentOnly == request.ParentOnly &&
		slices.Equal(r.Choice.Chosen, request.Chosen)
}

// Sources gives the reports that tell of the publication the permissions of those that are there.
func (r *Run) Sources() []string { return []string{filepath.Join(r.Out, campaigns.IssuesFile)} }

// Agree records a person's consent to the plan as it stands. A new plan needs it again.
func (r *Run) Agree(consent Consent) { r.agreed = consent }

// Send carries out the plan, if the user has agreed to it.
func (r *Run) Send(ctx context.Context, report func(model.Progress)) error {
	consent := r.Unattended
	if r.Mode.Interactive {
		consent = r.agreed
	}
	followed, err := r.Plan.Run(ctx, consent, report)
	if followed != nil {
		r.Followed = followed
	}
	return err
}

// Files returns the reports that tell of the publication.
func (r *Run) Files(context.Context) ([]model.File, error) {
	files, err := r.Reports(r.Result, r.grouping)
	return slices.DeleteFunc(files, func(file model.File) bool { return !tellsOfPublication(file.Path) }), err
}

// Records pins the UIDs, once they stand in issues on GitHub.
func (r *Run) Records() []model.Decision {
	if !r.Result.Publication.Sent() {
		return nil
	}
	return r.pins
}

// Published tells what has become of the issues of an output folder on GitHub, or that they are not to go there.
func Published(out string, issues []*campaigns.Issue, answers model.Answers) (campaigns.Publication, error) {
	log, err := ReadLog(out)
	if err != nil {
		return campaigns.Publication{}, err
	}
	return log.Publication(issues, answers), nil
}

// Look finds the written reports under a folder, and the repository that they last went to, if any.
func Look(ctx context.Context, dir string) (out, repository string, err error) {
	if out, err = campaignspipeline.FindWritten(ctx, dir); err != nil {
		return "", "", err
	}
	// The preflight says what is wrong with a log that cannot be read.
	if log, err := ReadLog(out); err == nil {
		repository = log.Repository()
	}
	return out, repository, nil
}

// Resolve gives a repository's name as HOST/OWNER/NAME, however it was typed. It sends nothing.
func Resolve(name string) (string, error) {
	target, err := github.Resolve(name)
	return target.String(), err
}
