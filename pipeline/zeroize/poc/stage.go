package poc

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/poc/rustpoc"
	"auditdesk/pipeline/zeroize/sandbox"
)

// Stage is the PoC stage of one run, and the only way to run a PoC: it holds the user's consent.
// It writes the PoCs' sources, their manifest, their results and the regression tests.
type Stage struct {
	// Plan is what is left to do.
	Plan *Plan
	// Unconfined says why nothing can run here, so that there is nothing to ask.
	Unconfined error

	dryRun  bool
	consent Consent
	answers model.Answers
	// typed holds the setup that the user last typed in this run, by finding. Typing it is consent to run it.
	typed map[string]harness.Setup
}

// NewStage returns the stage. With always set, as by --run-pocs, it asks nothing.
func NewStage(always, dryRun bool) *Stage {
	return &Stage{Plan: &Plan{}, dryRun: dryRun, consent: Consent{Always: always}, typed: map[string]harness.Setup{}}
}

// Apply works out the plan again.
func (s *Stage) Apply(request Request, answers model.Answers) error {
	plan, err := NewPlan(request, answers)
	if err != nil {
		return err
	}
	s.Plan, s.answers = plan, answers
	return nil
}

// CheckSandbox finds out whether anything can run, before the user is asked.
func (s *Stage) CheckSandbox(ctx context.Context, _ func(model.Progress)) error {
	if len(s.Plan.Runnable()) > 0 && !s.dryRun {
		s.Unconfined = sandbox.Available(ctx)
	}
	return ctx.Err()
}

// Questions has the question for consent, if anything would run.
func (s *Stage) Questions() []model.Question {
	if s.Unconfined != nil {
		return nil
	}
	return s.consent.Questions(s.Plan, s.answers)
}

// Decide takes the answer to that question.
func (s *Stage) Decide(q model.Question, answer, note string) ([]model.Decision, error) {
	return []model.Decision{s.consent.Decide(q, answer, note)}, nil
}

// Run builds and runs the PoCs that are waiting, if the user has agreed to that.
func (s *Stage) Run(ctx context.Context, report func(model.Progress)) error {
	say := func(format string, args ...any) { report(model.Progress{Log: fmt.Sprintf(format, args...)}) }
	runnable := len(s.Plan.Runnable())
	switch {
	case len(s.Plan.Findings) == 0:
		return nil
	case runnable == 0 && len(s.Plan.Jobs) > 0:
		say("No PoC for %s: %s.", wording.Count(len(s.Plan.Jobs), "finding"), s.Plan.Jobs[0].Obstacle)
	case runnable == 0:
	case s.dryRun:
		say("%s would be built and run; a dry run starts none.", wording.Count(runnable, "PoC"))
	case s.Unconfined != nil, s.consent.Given(s.Plan, s.answers):
		if err := s.do(ctx, s.Plan.Jobs, report); err != nil || s.Unconfined != nil {
			return err
		}
		say("%s done.", wording.Count(runnable, "PoC is", "PoCs are"))
		return nil
	default:
		say("%s not run, because PoCs run the audited code. Pass --run-pocs, or answer `run` on a terminal.",
			wording.Count(runnable, "PoC was", "PoCs were"))
	}
	if s.dryRun {
		return nil
	}
	return s.Plan.Finish()
}

// TrySetup compiles a PoC with a setup that the user has typed, and returns the compiler's first complaint or "".
func (s *Stage) TrySetup(ctx context.Context, job Job, setup harness.Setup) (complaint string, err error) {
	if s.dryRun {
		return "", errors.New("a dry run starts no PoC")
	}
	s.typed[job.Finding.ID] = setup.Trimmed()
	return s.Plan.trySetup(ctx, job, setup)
}

// Rerun runs one PoC with the setup that was last tried, and has since been recorded.
func (s *Stage) Rerun(ctx context.Context, findingID string, report func(model.Progress)) error {
	job, editable := s.Plan.Editable(findingID)
	setup, typed := s.typed[findingID]
	if !editable || !typed || setup != job.Target.Setup {
		return &session.ConsentError{Message: "the PoC was not run, because its setup was not typed in this run"}
	}
	return s.do(ctx, []Job{job}, report)
}

// declaration matches a line of a PoC's source such as:
//
//	char *header = poc_buffer(0);
var declaration = regexp.MustCompile(`(?m)^    ([\w:<>, *]+[ *](\w+)) = `)

// Arguments returns the declarations of the arguments in a finding's PoC, which a setup can change.
func (s *Stage) Arguments(findingID string) []string {
	arguments := rustpoc.Inputs(s.Plan.Source(findingID))
	for _, m := range declaration.FindAllStringSubmatch(s.Plan.Source(findingID), -1) {
		if !strings.HasPrefix(m[2], "poc_") {
			arguments = append(arguments, m[1])
		}
	}
	return arguments
}

// do finishes even after a cancel, so that the Makefile has the PoCs that were made.
func (s *Stage) do(ctx context.Context, jobs []Job, report func(model.Progress)) error {
	runErr := s.Plan.run(ctx, jobs, report)
	err := s.Apply(s.Plan.Request, s.answers)
	if err == nil {
		err = s.Plan.Finish()
	}
	if runErr != nil {
		return runErr
	}
	return err
}
