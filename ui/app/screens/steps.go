package screens

import (
	"cmp"
	"context"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
)

// This file moves between the steps of a run.

func (n *navigator) currentStep() (flow.Step, bool) {
	if n.beat != atStep {
		return flow.Step{}, false
	}
	return n.run.Steps[n.step], true
}

// arrive makes a step the current one, and does its work. It is false where that has failed, which is then on screen.
func (n *navigator) arrive(index int) bool {
	n.beat, n.step = atStep, index
	step := n.run.Steps[index]
	err := n.work(step.Name, func(ctx context.Context, report func(model.Progress)) error {
		return n.run.Enter(ctx, step.Step, report)
	})
	if err != nil {
		n.fail(step.Name, err, func() { n.enter(index, false) })
	}
	return err == nil
}

// enter goes forward to the first step, from this one on, that has something to show, or else to the preview.
// When resuming it passes the steps that an earlier run had left behind.
func (n *navigator) enter(from int, resuming bool) {
	for index := from; index < len(n.run.Steps); index++ {
		if !n.arrive(index) {
			return
		}
		step := n.run.Steps[index]
		_, waiting := n.waiting(step)
		behind := resuming && n.decidedAfter(index)
		if waiting || !passes(step) && !behind {
			n.show(n.stepScreen())
			return
		}
	}
	n.preview()
}

// resume starts the run again, and stops at a failure, at the first required question, or else at the preview.
func (n *navigator) resume() {
	n.preflight()
	if n.ending.verdict != nil {
		return
	}
	for index := range n.run.Steps {
		if !n.arrive(index) {
			return
		}
		if n.heldUp() {
			n.show(n.stepScreen())
			return
		}
	}
	n.preview()
}

// goTo shows a step. On the way forward it does each step's work, and stops where a required question waits.
func (n *navigator) goTo(target int) {
	reached := n.reached()
	if reached >= target {
		n.beat, n.step = atStep, target
	}
	for index := reached + 1; index <= target && !n.heldUp(); index++ {
		if !n.arrive(index) {
			return
		}
	}
	n.show(n.stepScreen())
}

// reached is the index of the current step. Before the steps it is -1, and after them it is past the last.
func (n *navigator) reached() int {
	switch n.beat {
	case atPreflight:
		return -1
	case atStep:
		return n.step
	}
	return len(n.run.Steps)
}

// heldUp reports whether a required question waits in the current step.
func (n *navigator) heldUp() bool {
	step, _ := n.currentStep()
	q, waiting := n.waiting(step)
	return waiting && q.Required && !n.env.AllowOpen
}

// back goes to the last earlier step that has something to show.
func (n *navigator) back() {
	for index := n.reached() - 1; index >= 0; index-- {
		if !blank(n.run.Steps[index]) {
			n.goTo(index)
			return
		}
	}
	n.preflight()
}

// blank steps have nothing to show.
func blank(step flow.Step) bool {
	return step.Overview == nil && step.Table == nil && step.Tally() == model.Tally{}
}

func passes(step flow.Step) bool { return blank(step) || step.Passing && step.Tally().Required == 0 }

func (n *navigator) decidedAfter(index int) bool {
	return slices.ContainsFunc(n.run.Steps[index+1:], func(step flow.Step) bool { return n.run.Session.Began(step.Kinds) })
}

// waiting returns the question to ask next. Skipped ones wait until the user asks for them.
func (n *navigator) waiting(step flow.Step) (model.Question, bool) {
	if step.Queue == nil {
		return model.Question{}, false
	}
	answers := n.run.Session.Answers()
	return step.Queue.Next(func(key string) bool { return answers.Skipped(key) && !n.revisit[key] })
}

// refresh redraws a step after its result has changed. The list view stays open; other dialogs close.
func (n *navigator) refresh() {
	var list *questionList
	if len(n.stack) > 1 {
		list, _ = n.stack[1].(*questionList)
	}
	n.show(n.stepScreen())
	if list != nil {
		list.reload()
		n.push(list)
	}
}

// answered moves on after an answer.
func (n *navigator) answered() {
	step, _ := n.currentStep()
	if _, waiting := n.waiting(step); !waiting && passes(step) {
		n.enter(n.step+1, false)
		return
	}
	n.refresh()
}

func (n *navigator) undoKey() binding {
	return bind("u", "undo", "take back the last decision", n.undo).unless(n.run.Session.LastKind() == "", "there is nothing to undo")
}

func (n *navigator) undo() error {
	undone, owner, err := n.run.Undo(n.ctx)
	if err != nil {
		return err
	}
	switch {
	case owner >= 0 && owner != n.reached():
		n.goTo(owner)
	case n.beat == atStep:
		n.refresh()
	default:
		n.preview()
	}
	n.say("Took back %q: %s", cmp.Or(undone[0].Answer, undone[0].Kind), session.Describe(undone[0]))
	n.showAgain(undone[0].Key())
	return nil
}

// showAgain brings back the question that the user expects, although the queue may rank another first.
func (n *navigator) showAgain(key string) {
	switch top := n.top().(type) {
	case *questionList:
		top.point(key)
	case *cardScreen:
		if top.question != nil && top.question.Key() == key {
			return
		}
		if q, ok := n.listed(key); ok {
			n.push(n.questionScreen(q))
		}
	}
}

// listed returns a question of the current step as it stands now.
func (n *navigator) listed(key string) (model.Question, bool) {
	if step, _ := n.currentStep(); step.Queue != nil {
		for _, q := range step.Queue.List() {
			if q.Key() == key {
				return q, true
			}
		}
	}
	return model.Question{}, false
}
