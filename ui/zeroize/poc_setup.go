package zeroize

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/poc"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// Actions are for the review card of a finding's PoC. There are none where its setup cannot be edited.
func (s *Stage) Actions(findingID string) []flow.Action {
	if _, ok := s.plan.Editable(findingID); !ok {
		return nil
	}
	return []flow.Action{{
		Key: "c", Label: "change setup", Help: "add code that runs before the call, and run the PoC again",
		Do: func() (flow.Outcome, error) {
			job, ok := s.plan.Editable(findingID)
			if !ok || s.env.DryRun {
				return flow.Outcome{}, errors.New("a dry run starts no PoC")
			}
			return flow.Outcome{Form: s.form(job, job.Target.Setup, "")}, nil
		},
	}}
}

var declaration = regexp.MustCompile(`(?m)^    ([\w:<>, *]+[ *](\w+)) = `)

// form shows the compiler's complaint, if there is one, above the setup that drew it.
func (s *Stage) form(job poc.Job, setup harness.Setup, complaint string) *flow.Form {
	var arguments []string
	for _, m := range declaration.FindAllStringSubmatch(s.plan.Source(job.Finding.ID), -1) {
		if !strings.HasPrefix(m[2], "poc_") {
			arguments = append(arguments, escape.Code(m[1]))
		}
	}
	intro := "Runs just before the call, with all of the audited file in scope. Saving runs the PoC again, confined."
	if len(arguments) > 0 {
		intro += " The arguments are " + escape.Join(arguments) + "."
	}
	if complaint != "" {
		intro = "**That did not compile:** " + escape.Code(complaint) + "\n\n" + intro
	}
	return &flow.Form{
		Title: "Setup of the PoC for " + job.Finding.ID, Text: intro,
		Fields: []flow.Field{
			{Label: "Statements", Value: setup.Statements, Lines: true},
			{Label: "Definitions, such as a missing function", Value: setup.Definitions, Lines: true},
		},
		Submit: func(values []string) (flow.Outcome, error) {
			return s.submit(job, harness.Setup{Statements: values[0], Definitions: values[1]})
		},
	}
}

// submit tries the setup before it is recorded, so that a slip of the hand does not take the PoC out of the review.
func (s *Stage) submit(job poc.Job, setup harness.Setup) (flow.Outcome, error) {
	decision, err := job.EditSetup(setup)
	if err != nil {
		return flow.Outcome{}, err
	}
	var complaint, result string
	rerun := func(ctx context.Context, report func(model.Progress)) error {
		edited, _ := s.plan.Editable(job.Finding.ID)
		return s.do(ctx, []poc.Job{edited}, func(p model.Progress) {
			if p.Log != "" {
				result = p.Log
			}
			report(p)
		})
	}
	return flow.Outcome{
		Work: func(ctx context.Context, report func(model.Progress)) error {
			report(model.Progress{Label: "Compiling the setup"})
			complaint, err = s.plan.TrySetup(ctx, job, setup)
			return err
		},
		Then: func() (flow.Outcome, error) {
			if complaint != "" {
				return flow.Outcome{Form: s.form(job, setup, complaint)}, nil
			}
			return flow.Outcome{Record: []model.Decision{decision}, Work: rerun, Then: func() (flow.Outcome, error) {
				return flow.Outcome{Message: result}, nil
			}}, nil
		},
	}, nil
}
