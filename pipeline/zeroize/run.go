// Package zeroize audits code for secrets left in memory.
//
// A run checks the repository (preflight), has each analyser write raw findings (analyze) to a work directory
// (workdir), gates and numbers them (assemble), and tries to prove each with a confined program (poc).
package zeroize

import (
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/zeroize/assemble"
	"auditdesk/pipeline/zeroize/poc"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/workdir"
)

// The steps of a run. Which of them it has depends on its Task.
const (
	StepFindings = "Findings"
	StepConsent  = "PoCs"
	StepRun      = "Run"
	StepReview   = "Review"
)

// What the packages below hand to a caller.
type (
	// Review is an unverified PoC, as it is put to the user.
	Review = assemble.Review
	// Job is one PoC to build and run.
	Job = poc.Job
	// Setup is the user's code for a PoC.
	Setup = harness.Setup
)

// The answers: whether to run the PoCs, and whether an unverified one counts.
const (
	AnswerRun     = poc.AnswerRun
	AnswerDecline = poc.AnswerDecline
	Accept        = assemble.Accept
	Reject        = assemble.Reject
)

// Task is the part of the audit that a command asks for.
type Task int

// The tasks.
const (
	EveryStage Task = iota
	PreflightStage
	AnalyzeStage
	PoCsStage
	AssembleStage
)

// Options are the inputs of one run.
type Options struct {
	Task Task
	// Repo and Workdir are as typed, and may be empty.
	Repo, Workdir string
	// ConfigPath is a file of settings, and Flags lays the command line over those. Either may be unset.
	ConfigPath string
	Flags      func(*configs.Zeroize)
	// Interim stops before the PoC results and the report.
	Interim bool
	// RunPoCs is consent, given beforehand, to run the audited code.
	RunPoCs bool
	// MakeCompileDB is consent to run the project's build scripts, if it has no compile database.
	MakeCompileDB bool
	// PoCResults is a file to take them from, in place of running them.
	PoCResults string
	// MCPAvailable, if set, overrules what the work directory says.
	MCPAvailable *bool
	// FailOn is the least severity that fails the run, if any does.
	FailOn zeroize.Severity
	// AllowGaps lets that gate pass although some code was not analysed.
	AllowGaps bool
	// Baseline names an earlier findings.json, to take numbers and verdicts from. The gate then counts only new findings.
	Baseline string
	// AsStored takes the directory's findings without a look at the code, for a demo.
	AsStored bool
	Mode     session.Mode
	Render   Renderer
}

// Renderer makes the files.
type Renderer struct {
	Reports      func(*zeroize.Audit) ([]model.File, error)
	FinalResults func(*zeroize.Audit, []json.RawMessage) (model.File, error)
	ErrorReport  func(model.Problem) (model.File, error)
}

// Run is one audit. It is a session.Workflow, a session.Rechecker and a session.Finisher.
type Run struct {
	Options
	Dir workdir.Dir
	// Audit is nil until there are findings to assemble. Unless Interim is set, the PoC results are merged into it.
	Audit *zeroize.Audit
	PoCs  *poc.Stage
	// CanMakeDatabase is set where the preflight has failed for want of MakeCompileDB.
	CanMakeDatabase bool
	// Notices are for the last screen.
	Notices []string

	runID string
	// named is the repository that the user named, if any.
	named string
	// analysed is set once this run has made an analysis.
	analysed bool
	finished bool
	answers  model.Answers
	state
}

// state is what each preflight works out afresh.
type state struct {
	// root is the repository in use.
	root   string
	config configs.Config
	// configText is the file of --config, and fromDefaults is set where the directory's own settings play no part.
	configText   []byte
	fromDefaults bool
	preflight    *zeroize.Preflight
	baseline     *zeroize.Baseline
	now          survey
	// due is set until the analysis that this run owes has been done. Stale says why one that it cannot make is needed.
	due   bool
	stale []zeroize.Gap
	// gated is the audit without its PoC results.
	gated   *zeroize.Audit
	reviews []Review
}

// New returns a run that has read nothing yet.
func New(options Options) *Run {
	options.Interim = options.Interim || options.Task == AnalyzeStage
	return &Run{
		Options: options,
		PoCs:    poc.NewStage(options.RunPoCs, options.Mode.DryRun),
		runID:   workdir.NewRunID(),
	}
}

// Steps are the analysis, the PoCs and their review, as far as the task has them.
func (r *Run) Steps() []session.Step {
	if r.Task == PreflightStage {
		return nil
	}
	steps := []session.Step{{
		Name:   StepFindings,
		Kinds:  []string{assemble.VerdictKind},
		Work:   r.findings,
		Queue:  model.ListQueue(r.verdictQuestions),
		Decide: r.decideVerdict,
	}}
	if r.RunsPoCs() {
		consent := session.Step{
			Name:   StepConsent,
			Kinds:  []string{poc.ConsentKind, poc.SetupKind},
			Work:   r.PoCs.CheckSandbox,
			Queue:  model.ListQueue(r.PoCs.Questions),
			Decide: r.PoCs.Decide,
		}
		steps = append(steps, consent, session.Step{Name: StepRun, Work: r.PoCs.Run})
	}
	if !r.Interim {
		review := session.Step{Name: StepReview, Kinds: []string{assemble.Kind}, Work: r.beginReview, Queue: model.ListQueue(r.questions)}
		steps = append(steps, review)
	}
	return steps
}

// RunsPoCs reports whether the task has the PoC stage.
func (r *Run) RunsPoCs() bool {
	return r.Task == PoCsStage || r.Task == EveryStage && r.PoCResults == ""
}

// Apply merges the verdicts, the PoC results and the answers on those into the audit.
func (r *Run) Apply(_ context.Context, answers model.Answers) error {
	r.answers = answers
	r.Audit, r.reviews = nil, nil
	if r.gated != nil && !r.due {
		r.Audit = assemble.WithVerdicts(r.gated, answers)
	}
	if r.Interim || r.Task == PreflightStage {
		return nil
	}
	set, err := r.pocResults()
	if err != nil || r.Audit == nil {
		return err
	}
	interim := r.Audit
	r.Audit = assemble.Final(interim, set, answers)
	r.reviews = assemble.Reviews(interim, r.Audit, answers)
	return nil
}

func (r *Run) pocRequest() poc.Request {
	request := poc.Request{Repo: r.root, Workdir: string(r.Dir), Units: r.now.All(), Basis: r.now.basis, Config: r.config, Now: r.Mode.Now}
	if r.gated != nil && !r.due {
		request.Findings = r.gated.Assembled
	}
	return request
}

// pocResults also brings the plan of the PoC stage up to date.
func (r *Run) pocResults() (zeroize.PoCSet, error) {
	request := r.pocRequest()
	if file := r.otherResults(); file != "" {
		return r.Dir.PoCs(request.Folder(), file)
	}
	if err := r.PoCs.Apply(request, r.answers); err != nil {
		return zeroize.PoCSet{}, err
	}
	return r.PoCs.Plan.Current(), nil
}

// otherResults is --poc-results, unless that names the directory's own file, which may be missing.
func (r *Run) otherResults() string {
	if full, err := filepath.Abs(r.PoCResults); err == nil && full == r.Dir.Join(zeroize.FinalResultsFile) {
		return ""
	}
	return r.PoCResults
}

func (r *Run) beginReview(context.Context, func(model.Progress)) error {
	if r.Mode.DryRun || r.Task == AssembleStage {
		return nil
	}
	return r.record(false)
}

func (r *Run) questions() []model.Question {
	questions := make([]model.Question, len(r.reviews))
	for i, review := range r.reviews {
		questions[i] = review.Question
		// Only the report waits for the answers.
		questions[i].Required = review.Question.Required && r.Task != PoCsStage
	}
	return questions
}

// Review returns the PoC that a question is about, if that still needs an answer.
func (r *Run) Review(q model.Question) (Review, bool) {
	i := slices.IndexFunc(r.reviews, func(review Review) bool { return review.Finding.ID == q.Subjects[0].ID })
	if i < 0 {
		return Review{}, false
	}
	return r.reviews[i], true
}

// Code returns the text and the path of an audited file.
func (r *Run) Code(file string) (text, fullPath string, err error) { return workdir.Code(r.root, file) }
