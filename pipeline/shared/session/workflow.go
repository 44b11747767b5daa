package session

import (
	"context"
	"time"

	"auditdesk/model"
)

// Workflow is the rules of one run: its checks, its questions and its files. Run takes it through them.
//
// No method is called while another is running, so a workflow needs no locks.
type Workflow interface {
	// Locate is called first. The folder is then created, locked and its log read; one that stays empty is removed.
	Locate(ctx context.Context) (Output, error)
	// Preflight reports each check as it starts and ends. An error stops the run; it is shown as a
	// failed check unless one was reported. The user may try again, so it can be called again.
	Preflight(ctx context.Context, answers model.Answers, report func(model.Check)) error
	// Apply brings the result up to date: after Preflight, after a step's work, and after every decision or undo.
	Apply(ctx context.Context, answers model.Answers) error
	// Steps is called once, before all else.
	Steps() []Step
	// Files returns the bytes to preview and write, most important first. An error blocks writing.
	Files(ctx context.Context) ([]model.File, error)
}

// Sender is a workflow whose result goes somewhere other than the disk. Its files record what was sent.
type Sender interface {
	// Send returns a *ConsentError, and sends nothing, unless the user has agreed.
	Send(ctx context.Context, report func(model.Progress)) error
}

// Finisher is a workflow with something left to do once its files are written.
type Finisher interface {
	Finish() error
}

// Recorder is a workflow whose written files hold something that later runs must keep to.
type Recorder interface {
	// Records is called once the files are written. It returns lines for the log, with the answer model.Recorded.
	Records() []model.Decision
}

// Rechecker is a workflow whose preflight is too slow to repeat at the moment of writing. Apply is called before it.
type Rechecker interface {
	// Recheck fails if an input has changed since the result was made from it.
	Recheck(ctx context.Context) error
}

// SlowLocator is a workflow whose Locate may take long enough to show progress.
type SlowLocator interface {
	// Watch is called before Locate, and with nil after it.
	Watch(progress func(model.Progress))
}

// ConsentError says that nothing was done, because the user has not agreed to it.
type ConsentError struct{ Message string }

func (e *ConsentError) Error() string { return e.Message }

// Output is the folder that a workflow writes to, which also holds its decision log.
type Output struct {
	Dir string
	// Parts and Others are set where the run has several folders in Dir, as store.Folders describes.
	Parts, Others []string
	// Private keeps the files, and a new folder, for their owner alone.
	Private bool
	// Partial leaves alone the files that an earlier run wrote and Files does not return.
	Partial bool
	// NoPreview is set where the run ends with its preflight, and has no files.
	NoPreview bool
}

// Step is one stop between preflight and preview. Only Name is needed.
type Step struct {
	// Name is one or two words for the bar at the top.
	Name string
	// Kinds are the kinds of decision made here. An undo returns to the step that owns the kind.
	Kinds []string
	// Work runs each time the step is entered from the one before, so it must return at once when
	// there is nothing left to do.
	Work  model.Work
	Queue model.Queue
	// Decide turns an answer into decisions, or refuses it with an error. Nil means Question.Decide.
	Decide func(q model.Question, answer, note string) ([]model.Decision, error)
	// DecideMembers takes the place of Decide for a reply with members. Nil means that the step takes none.
	DecideMembers func(q model.Question, answer, note string, members []string) ([]model.Decision, error)
}

// Tally counts the step's questions.
func (s Step) Tally() model.Tally {
	if s.Queue == nil {
		return model.Tally{}
	}
	return s.Queue.Tally()
}

// Mode says how a run is carried out. It is the same for every workflow.
type Mode struct {
	// Interactive is set where a person is at the screen, and can put right in a later step what a check finds.
	Interactive bool
	// Yes takes the default answers, and AllowOpen writes although required questions are open.
	Yes, AllowOpen bool
	// DryRun keeps decisions in memory and touches nothing on disk.
	DryRun bool
	// Overwrite replaces files that someone has edited.
	Overwrite bool
	Now       func() time.Time
}

// Failed is a workflow that could not be set up. Its preflight shows why.
func Failed(err error) Workflow { return failed{err} }

type failed struct{ err error }

func (f failed) Locate(context.Context) (Output, error)                            { return Output{}, f.err }
func (f failed) Preflight(context.Context, model.Answers, func(model.Check)) error { return f.err }
func (f failed) Apply(context.Context, model.Answers) error                        { return f.err }
func (f failed) Steps() []Step                                                     { return nil }
func (f failed) Files(context.Context) ([]model.File, error)                       { return nil, f.err }
