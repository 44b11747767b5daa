package screens

import (
	"cmp"
	"context"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
)

// This file moves between the beats.

func (d *desk) open() {
	if d.start.Workflow != nil {
		d.begin(d.start.Workflow)
	} else {
		d.goHome()
	}
}

func (d *desk) leave() {
	if d.run != nil {
		d.retractResults()
		d.run.Close()
	}
	d.run, d.step, d.verdict, d.written = nil, -1, nil, nil
}

func (d *desk) begin(workflow *flow.Workflow) {
	d.leave()
	d.run, d.revisit = flow.NewRun(d.env, workflow), map[string]bool{}
	d.preflight()
}

func (d *desk) verb() string {
	if d.run.Send != nil {
		return d.run.Send.Verb
	}
	return "write"
}

func (d *desk) currentStep() (flow.Step, bool) {
	if d.run == nil || d.step < 0 || d.step >= len(d.run.Steps) {
		return flow.Step{}, false
	}
	return d.run.Steps[d.step], true
}

// enter goes forward to a step. When resuming it passes the steps that an earlier run had left behind.
func (d *desk) enter(index int, resuming bool) {
	for d.step = index; d.step < len(d.run.Steps); d.step++ {
		step := d.run.Steps[d.step]
		if err := d.prepare(step); err != nil {
			failed := d.step
			d.fail(step.Name, err, func() { d.enter(failed, false) })
			return
		}
		_, waiting := d.waiting(step)
		behind := resuming && d.decidedAfter(d.step)
		if waiting || !passes(step) && !behind {
			d.show(d.stepScreen())
			return
		}
	}
	d.preview()
}

func (d *desk) prepare(step flow.Step) error {
	return d.work(step.Name, func(ctx context.Context) error { return d.run.Enter(ctx, step.Step, d.monitor.report) })
}

func (d *desk) slowly(title string, work model.Work) error {
	return d.work(title, func(ctx context.Context) error { return d.run.Do(ctx, work, d.monitor.report) })
}

// blank steps have nothing to show.
func blank(step flow.Step) bool { return step.Overview == nil && step.Tally() == model.Tally{} }

func passes(step flow.Step) bool { return blank(step) || step.Passing && step.Tally().Required == 0 }

func (d *desk) decidedAfter(index int) bool {
	return slices.ContainsFunc(d.run.Steps[index+1:], func(step flow.Step) bool { return d.run.Session.Began(step.Kinds) })
}

// waiting returns the question to ask next. Skipped ones wait until the user asks for them.
func (d *desk) waiting(step flow.Step) (model.Question, bool) {
	if step.Queue == nil {
		return model.Question{}, false
	}
	answers := d.run.Session.Answers()
	return step.Queue.Next(func(key string) bool { return answers.Skipped(key) && !d.revisit[key] })
}

// back goes to the last earlier step that has something to show.
func (d *desk) back() {
	for d.step = min(d.step, len(d.run.Steps)) - 1; d.step >= 0; d.step-- {
		if !blank(d.run.Steps[d.step]) {
			d.show(d.stepScreen())
			return
		}
	}
	d.preflight()
}

// refresh redraws a step after its result has changed. The list view stays open; other dialogs close.
func (d *desk) refresh() {
	var list *questionList
	if len(d.stack) > 1 {
		list, _ = d.stack[1].(*questionList)
	}
	d.show(d.stepScreen())
	if list != nil {
		list.reload(d)
		d.push(list)
	}
}

// answered moves on after an answer.
func (d *desk) answered() {
	step, _ := d.currentStep()
	if _, waiting := d.waiting(step); !waiting && passes(step) {
		d.enter(d.step+1, false)
		return
	}
	d.refresh()
}

func (d *desk) undo() error {
	undone, owner, err := d.run.Undo(d.ctx)
	if err != nil {
		return err
	}
	switch _, inStep := d.currentStep(); {
	case owner >= 0 && owner != d.step:
		d.goTo(owner)
	case inStep:
		d.refresh()
	default:
		d.preview()
	}
	d.say("Took back %q: %s", cmp.Or(undone[0].Answer, undone[0].Kind), session.Describe(undone[0]))
	d.showAgain(undone[0].Key())
	return nil
}

// goTo shows a step. On the way forward it does each step's work, and stops where a required question waits.
func (d *desk) goTo(target int) {
	for d.step = min(d.step, target); d.step < target; {
		if step, ok := d.currentStep(); ok {
			if q, waiting := d.waiting(step); waiting && q.Required && !d.env.AllowOpen {
				break
			}
		}
		d.step++
		if step := d.run.Steps[d.step]; step.Work != nil {
			if err := d.slowly(step.Name, step.Work); err != nil {
				failed := d.step
				d.fail(step.Name, err, func() { d.enter(failed, false) })
				return
			}
		}
	}
	d.show(d.stepScreen())
}

// showAgain brings back the question that the user expects, although the queue may rank another first.
func (d *desk) showAgain(key string) {
	switch top := d.top().(type) {
	case *questionList:
		top.point(key)
	case *cardScreen:
		if top.question != nil && top.question.Key() == key {
			return
		}
		if q, ok := d.listed(key); ok {
			d.push(d.questionScreen(q))
		}
	}
}

// listed returns a question of the current step as it stands now.
func (d *desk) listed(key string) (model.Question, bool) {
	if step, _ := d.currentStep(); step.Queue != nil {
		for _, q := range step.Queue.List() {
			if q.Key() == key {
				return q, true
			}
		}
	}
	return model.Question{}, false
}
