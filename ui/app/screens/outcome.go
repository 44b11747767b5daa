package screens

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"auditdesk/ui/app/flow"
)

func (d *desk) actionKeys(actions []flow.Action) []binding {
	bindings := make([]binding, len(actions))
	for i, action := range actions {
		bindings[i] = bind(action.Key, action.Label, action.Help, func() error { return d.follow(action.Do()) })
	}
	return bindings
}

// follow carries out what an action, a choice or a form has returned.
func (d *desk) follow(outcome flow.Outcome, err error) error {
	if err != nil {
		return err
	}
	before := d.stack
	outcome, changed, err := d.carryOut(outcome)
	if changed {
		err = errors.Join(err, d.afterChange())
	}
	if err != nil {
		return err
	}
	if _, ok := d.top().(*form); ok {
		d.pop()
	}
	if outcome.Message != "" {
		d.say("%s", outcome.Message)
	}
	switch {
	case outcome.Show != nil:
		d.push(d.cardScreen(*outcome.Show))
	case outcome.Picker != nil:
		d.openPicker(*outcome.Picker, before)
	case outcome.Form != nil:
		d.push(d.newForm(*outcome.Form))
	case outcome.Ask != nil:
		d.push(d.questionScreen(*outcome.Ask))
	case outcome.Start != nil:
		d.begin(outcome.Start)
	case !changed:
		d.closeDialogs()
	}
	return nil
}

// carryOut records and works its way along a chain of outcomes, and returns the last.
func (d *desk) carryOut(outcome flow.Outcome) (last flow.Outcome, changed bool, err error) {
	for {
		if outcome.Read != nil {
			read := func(ctx context.Context) error { return outcome.Read(ctx, d.monitor.report) }
			if err := d.work("Reading", read); err != nil {
				return outcome, changed, err
			}
		}
		if err := d.run.Record(d.ctx, outcome.Record...); err != nil {
			return outcome, changed, err
		}
		changed = changed || len(outcome.Record) > 0 || outcome.Work != nil
		if outcome.Work != nil {
			if err := d.slowly("Working", outcome.Work); err != nil {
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
func (d *desk) afterChange() error {
	if _, ok := d.currentStep(); ok {
		d.refresh()
		return nil
	}
	changes, err := d.run.Save(d.ctx)
	if err != nil {
		return err
	}
	return d.finish(changes)
}

// closeDialogs returns to the step, or to its list view.
func (d *desk) closeDialogs() {
	d.stack = slices.Concat(d.stack[:1], slices.DeleteFunc(slices.Clone(d.stack[1:]), func(s screen) bool {
		_, isList := s.(*questionList)
		return !isList
	}))
}

// openPicker opens a picker, in place of an earlier one of the same title and with its cursor and filter.
func (d *desk) openPicker(source flow.Picker, before []screen) {
	same := func(s screen) bool {
		p, ok := s.(*picker)
		return ok && p.source.Title == source.Title
	}
	p := d.newPicker(source)
	if i := slices.IndexFunc(before, same); i >= 0 {
		p = before[i].(*picker)
		p.load(source)
		p.filtering = false
	}
	if i := slices.IndexFunc(d.stack, same); i > 0 {
		d.stack = d.stack[:i]
	}
	d.push(p)
}
