package poc

import (
	"fmt"

	"auditdesk/model"
)

// The question whether to run the PoCs, and its answers.
const (
	ConsentKind   = "run-pocs"
	AnswerRun     = "run"
	AnswerDecline = "decline"
)

// Consent says whether code may run. A work directory can come from anyone, and its decision log with it,
// so an answer "run" counts only in the run of the program in which it was given.
type Consent struct {
	// Always is set by --run-pocs.
	Always bool
	// given is the hash of the plan to which the user has said yes in this run.
	given string
}

// Questions returns the question, if the plan would run anything. It is never required, and has no default.
func (c *Consent) Questions(p *Plan, answers model.Answers) []model.Question {
	n := len(p.Runnable())
	if c.Always || n == 0 {
		return nil
	}
	q := answers.Resolve(model.Question{
		Kind: ConsentKind, Subjects: []model.Subject{{ID: "pocs", Hash: p.Hash()}},
		Title: fmt.Sprintf("Build and run the PoCs that are waiting (%d)?", n), Choices: []string{AnswerRun, AnswerDecline},
	})
	if q.Answer == AnswerRun && c.given != p.Hash() {
		q.Answer, q.Reason = "", "consent to run code is not taken from the log"
	}
	return []model.Question{q}
}

// Decide returns the decision for an answer that the user has just given.
func (c *Consent) Decide(q model.Question, answer, note string) model.Decision {
	if answer == AnswerRun {
		c.given = q.Subjects[0].Hash
	}
	return q.Decide(answer, note)
}

// Given reports whether the plan's jobs may run.
func (c *Consent) Given(p *Plan, answers model.Answers) bool {
	questions := c.Questions(p, answers)
	return c.Always || len(questions) == 1 && questions[0].Answer == AnswerRun
}
