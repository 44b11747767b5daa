package zeroize

import (
	"context"
	"errors"

	"auditdesk/model"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// setupActions are for the review card of a finding's PoC. There are none where its setup cannot be edited.
func (w *workflow) setupActions(findingID string) []flow.Action {
	if _, ok := w.PoCs.Plan.Editable(findingID); !ok {
		return nil
	}
	return []flow.Action{{
		Key: setupKey, Label: "setup", Help: "add code that runs before the call, and run the PoC again",
		Do: func() (flow.Outcome, error) {
			job, ok := w.PoCs.Plan.Editable(findingID)
			if !ok || w.Mode.DryRun {
				return flow.Outcome{}, errors.New("a dry run starts no PoC")
			}
			return flow.Outcome{Form: w.setupForm(job, job.Target.Setup, "")}, nil
		},
	}}
}

// setupForm shows the compiler's complaint, if there is one, above the setup that drew it.
func (w *workflow) setupForm(job pipeline.Job, setup pipeline.Setup, complaint string) *flow.Form {
	arguments := wording.Each(w.PoCs.Arguments(job.Finding.ID), escape.Code)
	intro := "Runs just before the call, with all of the audited file in scope. Saving runs the PoC again, confined."
	if job.IsRust() {
		intro += " `let` replaces an input, and `poc::secret_value()` gives secret bytes or text."
	}
	if len(arguments) > 0 {
		intro += " The arguments are " + wording.Join(arguments) + "."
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
			return w.submitSetup(job, pipeline.Setup{Statements: values[0], Definitions: values[1]})
		},
	}
}

// submitSetup tries the setup before it is recorded, so that a slip of the hand does not take the PoC out of the review.
func (w *workflow) submitSetup(job pipeline.Job, setup pipeline.Setup) (flow.Outcome, error) {
	decision, err := job.EditSetup(setup)
	if err != nil {
		return flow.Outcome{}, err
	}
	var complaint, result string
	rerun := func(ctx context.Context, report func(model.Progress)) error {
		return w.PoCs.Rerun(ctx, job.Finding.ID, func(p model.Progress) {
			if p.Log != "" {
				result = p.Log
			}
			report(p)
		})
	}
	return flow.Outcome{
		Work: func(ctx context.Context, report func(model.Progress)) error {
			report(model.Progress{Label: "Compiling the setup"})
			complaint, err = w.PoCs.TrySetup(ctx, job, setup)
			return err
		},
		Then: func() (flow.Outcome, error) {
			if complaint != "" {
				return flow.Outcome{Form: w.setupForm(job, setup, complaint)}, nil
			}
			return flow.Outcome{Record: []model.Decision{decision}, Work: rerun, Then: func() (flow.Outcome, error) {
				return flow.Outcome{Message: result}, nil
			}}, nil
		},
	}, nil
}
