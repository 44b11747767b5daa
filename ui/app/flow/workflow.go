// Package flow is the contract between a workflow and the two front ends. A workflow describes its
// checks, questions and files; the screens and the line-based front end exist once and run any of them.
//
// No function of a Workflow is called while another is running, and none from Update or View, so they
// need no locks and may read files. The front ends neutralise control characters in all text they show.
package flow

import (
	"context"

	"auditdesk/model"
)

// Workflow is one run through the five beats: preflight, questions, preview, write, done.
type Workflow struct {
	// Locate returns the output folder, which holds decisions.jsonl. It is called first. The front
	// end then creates the folder, locks it and reads the log; it removes a folder that stays empty.
	Locate func() (string, error)
	// Private creates the output folder with mode 0700.
	Private bool
	// Preflight reports each check as it starts and ends. An error stops the run; it is shown as a
	// failed check unless one was reported. The user may try again, so it can be called again.
	Preflight func(ctx context.Context, answers model.Answers, report func(model.Check)) error
	// Apply brings the result up to date: after Preflight, and after every decision or undo.
	Apply func(model.Answers) error
	Steps []Step
	// Files returns the bytes to preview and write, most important first. An error blocks writing.
	Files func() ([]model.File, error)
	// Partial leaves alone the files that an earlier run wrote and Files does not return.
	Partial bool
	// Send is set by a workflow whose result goes somewhere other than the disk.
	Send *Send
	// Done is called once the files are written, or listed under --dry-run. It may be nil.
	Done func() (Done, error)
	// Unwritten, if set, returns what --batch and --jsonl print when open questions keep them from writing.
	Unwritten func() []string
	// Resume, if set, says how to go on after quitting, where the same command would start afresh.
	Resume func() string
	// Then, if set, returns the workflow that follows this one.
	Then func() *Workflow
}

// Step is one stop between preflight and preview. Only Name is needed; Card and Line go with Queue.
type Step struct {
	// Name is one or two words for the bar at the top.
	Name string
	// Kinds are the kinds of decision made here. An undo returns to the step that owns the kind.
	Kinds []string
	// Work runs each time the step is entered from the one before, so it must return at once when
	// there is nothing left to do. Apply is called after it.
	Work  Work
	Queue model.Queue
	// Card lays out a question's evidence, for open and answered questions alike.
	Card func(model.Question) Card
	// Line returns a struct with JSON tags: the question's own fields under --jsonl. The front end
	// adds kind, required, answers and asked_again.
	Line func(model.Question) any
	// Decide turns an answer into decisions, or refuses it with an error. Nil means Question.Decide.
	Decide func(q model.Question, answer, note string) ([]model.Decision, error)
	// Overview is shown when no question is waiting, and is all there is to a step without a Queue.
	// Its Options are not used.
	Overview func() Card
	// Actions are offered on every screen of the step.
	Actions []Action
	// Passing steps are left without a key press as soon as nothing in them is open.
	Passing bool
}

// Work is slow work that shows progress. When ctx is cancelled it stops soon and keeps what is done.
type Work func(ctx context.Context, report func(model.Progress)) error

// Send takes the place of writing. The preview shows Drafts; w asks Confirm, then calls Run.
// Workflow.Files is written afterwards, even if Run failed or was cancelled.
type Send struct {
	// Verb names the act, such as "publish".
	Verb string
	// Drafts are what will be sent. The line-based front end prints Plan.
	Drafts func() ([]model.File, error)
	Plan   func() []string
	// Confirm is asked on a terminal. Sending starts when its Submit returns no error.
	Confirm func() *Form
	// Unattended returns nil if flags have allowed sending without a terminal.
	Unattended func() error
	Run        Work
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
