// Package flow is how a workflow looks. Its rules are a session.Workflow; here it adds the cards and words
// for its steps. The screens and the line-based front end exist once and show any of them.
//
// No function of a Workflow is called while another is running, and none from Update or View, so they
// need no locks and may read files. The front ends neutralise control characters in all text they show.
package flow

import (
	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
)

// Workflow is one run through the five beats: preflight, questions, preview, write, done.
type Workflow struct {
	Pipeline session.Workflow
	// Views holds how each step looks, by its name.
	Views map[string]View
	// Actions are offered on the screen of every beat after the preflight. What they record has to go with a Start.
	Actions []Action
	// Repairs, if set, returns what can be done from the screen of a preflight that has failed. Each has to lead to a Start.
	Repairs func() []Action
	// Notes, if set, returns sentences for above the preview, such as what has changed since the files were last written.
	Notes func() []string
	// Send is set where Pipeline is a session.Sender.
	Send *Send
	// Done words the result once the files are written, or listed under --dry-run. It may be nil.
	Done func() Done
	// Unwritten, if set, returns what --batch and --jsonl print when open questions keep them from writing.
	Unwritten func() []string
	// Resume, if set, says how to go on after quitting, where the same command would start afresh.
	Resume func() string
	// Then, if set, returns the workflow that follows this one.
	Then func() *Workflow
}

// View is how a step looks. Card and Line go with a step that has a queue.
type View struct {
	// Card lays out a question's evidence, for open and answered questions alike.
	Card func(model.Question) Card
	// Line returns a struct with JSON tags: the question's own fields under --jsonl. The front end
	// adds kind, required, answers and asked_again.
	Line func(model.Question) any
	// Row, if set, returns the cells that stand for a question in the list view, in place of its title.
	Row func(model.Question) []string
	// Overview is shown when no question is waiting, and is all there is to a step without a queue.
	// Its Options are not used.
	Overview func() Card
	// Table takes the place of Overview, where that is a list to work in.
	Table func() Table
	// Actions are offered on every screen of the step.
	Actions []Action
	// Passing steps are left without a key press as soon as nothing in them is open.
	Passing bool
	// Sequential steps ask their questions in the order of the list, so esc shows the question before.
	Sequential bool
}

// Step is a step with its view.
type Step struct {
	session.Step
	View
}

// Send takes the place of writing. The preview shows Drafts; w asks Confirm, then sends.
type Send struct {
	// Verb names the act, such as "publish".
	Verb string
	// Drafts are what will be sent. The line-based front end prints Plan.
	Drafts func() ([]model.File, error)
	Plan   func() []string
	// Confirm is asked on a terminal. Sending starts when its Submit returns no error and no further form.
	Confirm func() *Form
}

// Done is the last beat.
type Done struct {
	// Lines are the headline results: on the last screen, and on standard output.
	Lines []string
	// Actions are optional next steps.
	Actions []Action
	// Err is returned after everything is shown, such as an *Exit for --fail-on.
	Err error
}

// Exit is an error with an exit status other than 1.
type Exit struct {
	Status  int
	Message string
}

func (e *Exit) Error() string { return e.Message }

// Exit statuses.
const (
	StatusUsage         = 2
	StatusAnswersNeeded = 3
	StatusFindings      = 4
)
