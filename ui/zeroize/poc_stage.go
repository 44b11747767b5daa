package zeroize

import (
	"context"
	"fmt"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/poc"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// Stage is the PoC stage of one run. It writes the PoCs' sources, zero.ManifestFile, zero.ValidationFile,
// zero.VerificationFile and the regression tests; assembly reads those and writes zero.FinalResultsFile.
type Stage struct {
	env     *flow.Env
	consent poc.Consent
	answers model.Answers
	plan    *poc.Plan
	// unconfined is set where nothing can run, so that there is nothing to ask.
	unconfined error
}

// New returns the stage. With run set, as by --run-pocs, it asks nothing.
func New(env *flow.Env, run bool) *Stage {
	return &Stage{env: env, consent: poc.Consent{Always: run}, plan: &poc.Plan{}}
}

// Apply belongs at the end of the workflow's own Apply.
func (s *Stage) Apply(request poc.Request, answers model.Answers) error {
	plan, err := poc.NewPlan(request, answers)
	if err == nil {
		s.plan, s.answers = plan, answers
	}
	return err
}

// Steps go between the interim findings and the review of unverified PoCs.
func (s *Stage) Steps() []flow.Step {
	return []flow.Step{{
		Name: "PoCs", Kinds: []string{poc.ConsentKind, poc.SetupKind}, Passing: true,
		Work: s.check, Queue: model.ListQueue(s.questions), Card: s.card, Line: s.line,
		Decide: func(q model.Question, answer, note string) ([]model.Decision, error) {
			return []model.Decision{s.consent.Decide(q, answer, note)}, nil
		},
		Overview: s.overview,
	}, {
		Name: "Run", Passing: true, Work: s.run, Overview: s.overview,
	}}
}

func (s *Stage) check(ctx context.Context, _ func(model.Progress)) error {
	if len(s.plan.Runnable()) > 0 && !s.env.DryRun {
		s.unconfined = sandbox.Available(ctx)
	}
	return ctx.Err()
}

func (s *Stage) questions() []model.Question {
	if s.unconfined != nil {
		return nil
	}
	return s.consent.Questions(s.plan, s.answers)
}

func (s *Stage) run(ctx context.Context, report func(model.Progress)) error {
	say := func(format string, args ...any) { report(model.Progress{Log: fmt.Sprintf(format, args...)}) }
	count := escape.Count(len(s.plan.Runnable()), "PoC")
	switch {
	case len(s.plan.Findings) == 0:
		return nil
	case len(s.plan.Runnable()) == 0 && len(s.plan.Jobs) > 0:
		say("No PoC for %s: %s.", escape.Count(len(s.plan.Jobs), "finding"), s.plan.Jobs[0].Obstacle)
	case len(s.plan.Runnable()) == 0:
	case s.env.DryRun:
		say("%s would be built and run; a dry run starts none.", count)
	case s.unconfined != nil, s.consent.Given(s.plan, s.answers):
		return s.do(ctx, s.plan.Jobs, report)
	default:
		say("%s not run, because PoCs run the audited code. Pass --run-pocs, or answer `run` on a terminal.", escape.Count(len(s.plan.Runnable()), "PoC was", "PoCs were"))
	}
	if s.env.DryRun {
		return nil
	}
	return s.plan.Finish()
}

// do finishes even after a cancel, so that the Makefile has the PoCs that were made.
func (s *Stage) do(ctx context.Context, jobs []poc.Job, report func(model.Progress)) error {
	runErr := s.plan.Run(ctx, jobs, report)
	err := s.Apply(s.plan.Request, s.answers)
	if err == nil {
		err = s.plan.Finish()
	}
	if runErr != nil {
		return runErr
	}
	return err
}

func (s *Stage) overview() flow.Card {
	status := "No PoC is waiting to run."
	if n := len(s.plan.Runnable()); n > 0 {
		status = escape.Count(n, "PoC has", "PoCs have") + " not been run. Their findings are reported without one."
	}
	if s.unconfined != nil {
		status = "No PoC can run here: " + escape.Inline(s.unconfined.Error()) + "."
	}
	return flow.Card{Panes: []flow.Pane{{Title: "PoCs", Text: status}}}
}
