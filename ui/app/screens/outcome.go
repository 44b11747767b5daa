package screens

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"auditdesk/model"
	"auditdesk/ui/app/flow"
)

func (n *navigator) actionKeys(actions []flow.Action) []binding {
	bindings := make([]binding, len(actions))
	for i, action := range actions {
		bindings[i] = bind(action.Key, action.Label, action.Help, func() error { return n.follow(action.Do()) })
		bindings[i].keyRange = action.Range
	}
	return bindings
}

// follow carries out what an action, a choice or a form has returned.
func (n *navigator) follow(outcome flow.Outcome, err error) error {
	if err != nil {
		return err
	}
	before := n.stack
	outcome, changed, err := n.carryOut(outcome)
	if changed && outcome.Start == nil {
		err = errors.Join(err, n.afterChange())
	}
	if err != nil {
		return err
	}
	if _, ok := n.top().(*form); ok {
		n.pop()
	}
	if outcome.Message != "" {
		n.say("%s", outcome.Message)
	}
	switch {
	case outcome.Show != nil:
		n.push(n.cardScreen(*outcome.Show))
	case outcome.Picker != nil:
		n.openPicker(*outcome.Picker, before)
	case outcome.Form != nil:
		submit := outcome.Form.Submit
		n.push(n.newForm(*outcome.Form, func(values []string) error { return n.follow(submit(values)) }))
	case outcome.Ask != nil:
		n.push(n.questionScreen(*outcome.Ask))
	case outcome.Start != nil:
		n.begin(outcome.Start)
	case !changed:
		n.closeDialogs()
	}
	return nil
}

// carryOut records and works its way along a chain of outcomes, and returns the last.
func (n *navigator) carryOut(outcome flow.Outcome) (last flow.Outcome, changed bool, err error) {
	for {
		if outcome.Read != nil {
			if err := n.work("Reading", outcome.Read); err != nil {
				return outcome, changed, err
			}
		}
		if err := n.run.Record(n.ctx, outcome.Record...); err != nil {
			return outcome, changed, err
		}
		changed = changed || len(outcome.Record) > 0 || outcome.Work != nil
		if outcome.Work != nil {
			work := func(ctx context.Context, report func(model.Progress)) error {
				return n.run.Do(ctx, outcome.Work, report)
			}
			if err := n.work("Working", work); err != nil {
				return outcome, changed, err
			}
		}
		if outcome.Then == nil {
			return outcome, changed, nil
		}
		message := outcome.Message
		if outcome, err = outcome.Then(); err != nil {
			return outcome, changed, err
		}
		outcome.Message = cmp.Or(outcome.Message, message)
	}
}

// afterChange brings the screen of the beat up to date. After writing, that takes the files too.
func (n *navigator) afterChange() error {
	if _, ok := n.currentStep(); ok {
		n.refresh()
		return nil
	}
	changes, err := n.run.Save(n.ctx)
	if err != nil {
		return err
	}
	return n.finish(changes)
}

// closeDialogs returns to the step, or to its list view.
func (n *navigator) closeDialogs() {
	n.stack = slices.Concat(n.stack[:1], slices.DeleteFunc(slices.Clone(n.stack[1:]), func(s screen) bool {
		_, isList := s.(*questionList)
		return !isList
	}))
}

// openPicker opens a picker, in place of an earlier one of the same title and with its cursor and filter.
func (n *navigator) openPicker(source flow.Picker, before []screen) {
	same := func(s screen) bool {
		p, ok := s.(*picker)
		return ok && p.source.Title == source.Title
	}
	p := n.newPicker(source, n.follow)
	if i := slices.IndexFunc(before, same); i >= 0 {
		p = before[i].(*picker)
		p.load(source)
		p.filtering = false
	}
	if i := slices.IndexFunc(n.stack, same); i > 0 {
		n.stack = n.stack[:i]
	}
	n.push(p)
}
