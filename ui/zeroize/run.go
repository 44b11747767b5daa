package zeroize

import (
	"path/filepath"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/assemble"
	"auditdesk/pipeline/zeroize/poc"
	"auditdesk/pipeline/zeroize/workdir"
	"auditdesk/ui/app/flow"
)

const rustComesFromPlugin = "the analysis of a Rust crate comes from Trail of Bits' zeroize-audit plugin"

// job is the part of the audit that a command asks for.
type job int

const (
	everyStage job = iota
	preflightStage
	analyzeStage
	pocsStage
	assembleStage
)

type options struct {
	job job
	// repo and workdir are as typed, and may be empty.
	repo, workdir string
	// settings lays the flags over the settings. It may be nil.
	settings     func(*settings)
	interim      bool
	runPoCs      bool
	pocResults   string
	mcpAvailable *bool
	failOn       zeroize.Severity
}

// run is the state of one audit.
type run struct {
	env *flow.Env
	options
	runID string
	dir   workdir.Dir
	// named is the repository that the user named, if any, and root the one in use.
	named, root string
	config      configs.Config
	preflight   *zeroize.Preflight
	// chosen are the units to analyse, of all in the database.
	chosen, all []zeroize.Unit
	// due is set until the analysis that this run owes has been done.
	due, finished bool
	// notices are for the last screen.
	notices []string

	pocs *Stage
	// gated is nil until there are findings to assemble. In final mode audit is gated with the PoCs merged.
	gated, audit *zeroize.Audit
	reviews      []assemble.Review
}

func newRun(env *flow.Env, o options) *run {
	return &run{env: env, options: o, runID: workdir.NewRunID(), pocs: New(env, o.runPoCs), due: o.job == analyzeStage}
}

func (r *run) workflow() *flow.Workflow {
	w := &flow.Workflow{Locate: r.locate, Private: true, Preflight: r.check, Partial: true, Done: r.done}
	if r.job == preflightStage {
		return w
	}
	w.Resume = func() string { return "Pass that folder to auditdesk zeroize --workdir to go on." }
	w.Apply, w.Files, w.Steps = r.apply, r.files, []flow.Step{r.findingsStep()}
	if r.runsPoCs() {
		w.Steps = append(w.Steps, r.pocs.Steps()...)
	}
	if !r.interim {
		w.Steps = append(w.Steps, r.reviewStep())
	}
	return w
}

func (r *run) runsPoCs() bool { return r.job == pocsStage || r.job == everyStage && r.pocResults == "" }

func (r *run) apply(answers model.Answers) error {
	r.audit, r.reviews = r.gated, nil
	if r.interim {
		return nil
	}
	request := poc.Request{Repo: r.root, Workdir: string(r.dir), Units: r.all, Config: r.config, Now: r.env.Now}
	if r.gated != nil {
		set, err := r.dir.PoCs(r.dir.PoCFolder(r.config.Zeroize.PoCOutputDir), r.otherResults())
		if err != nil {
			return err
		}
		r.audit = assemble.Final(r.gated, set, answers)
		r.reviews, request.Findings = assemble.Reviews(r.gated, r.audit, answers), r.gated.Assembled
	}
	if !r.runsPoCs() {
		return nil
	}
	return r.pocs.Apply(request, answers)
}

// otherResults is --poc-results, unless that names the directory's own file, which may be missing.
func (r *run) otherResults() string {
	if full, err := filepath.Abs(r.pocResults); err == nil && full == r.dir.Join(zeroize.FinalResultsFile) {
		return ""
	}
	return r.pocResults
}
