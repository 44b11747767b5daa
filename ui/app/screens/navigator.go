package screens

import (
	"context"

	"auditdesk/model"
	"auditdesk/ui/app/flow"
)

// beat is a stage that every workflow goes through.
type beat int

const (
	atPreflight beat = iota
	atStep
	atPreview
	atWriting
	atDone
)

// navigator takes a run from beat to beat, and puts each beat's screen on the display.
type navigator struct {
	*display
	ctx     context.Context
	env     *flow.Env
	start   Start
	monitor *monitor

	// run is nil on the home screen.
	run  *flow.Run
	beat beat
	// step indexes the run's steps, while the beat is atStep.
	step int
	// revisit holds the skipped questions that the user has asked to see again.
	revisit map[string]bool
	// tables holds the screen of each step that is a table, by its name.
	tables map[string]*tableScreen
	ending ending
}

func (n *navigator) open() {
	if n.start.Workflow != nil {
		n.begin(n.start.Workflow)
	} else {
		n.goHome()
	}
}

func (n *navigator) leave() {
	if n.run != nil {
		n.ending.retractResults(n.run.Session)
		n.run.Close()
	}
	n.run, n.beat = nil, atPreflight
	n.ending = ending{farewell: n.ending.farewell}
}

func (n *navigator) begin(workflow *flow.Workflow) {
	n.leave()
	n.run = flow.NewRun(n.env, workflow)
	n.revisit, n.tables = map[string]bool{}, map[string]*tableScreen{}
	n.preflight()
}

// verb names the last act of the run.
func (n *navigator) verb() string {
	if n.run.Send != nil {
		return n.run.Send.Verb
	}
	return "write"
}

// work runs something slow under the monitor, where esc cancels it.
func (n *navigator) work(title string, do model.Work) error {
	ctx, stop := context.WithCancel(n.ctx)
	defer stop()
	n.monitor.begin(n.beats(), title, stop)
	err := do(ctx, n.monitor.report)
	if _, log := n.monitor.end(); len(log) > 0 {
		// One row, since the next screen's rows are for its evidence.
		n.message = flow.Fact{Text: clipped(log[len(log)-1], n.width-2), Tone: flow.Quiet}
	}
	return err
}

// reread runs the preflight again and, if it passes, returns to the step and the question on screen.
func (n *navigator) reread() bool {
	step, top := n.step, n.top()
	_, inStep := n.currentStep()
	n.preflight()
	if n.ending.verdict != nil {
		return false
	}
	if !inStep {
		n.enter(0, true)
		return true
	}
	n.goTo(step)
	if card, ok := top.(*cardScreen); ok && card.question != nil {
		n.showAgain(card.question.Key())
	}
	return true
}
