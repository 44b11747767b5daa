package screens

import (
	"context"
	"errors"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func openReason(open int) string {
	return escape.Count(open, "required question is", "required questions are") + " open; esc goes back, or start with --allow-open"
}

func (d *desk) writeKey(p *previewScreen) binding {
	help, do := "write the files", func() error { return d.askToWrite(p.changes) }
	if d.run.Send != nil {
		help, do = d.verb()+", after a confirmation", d.askToSend
	}
	open := len(d.run.Blocking())
	return bind("w", d.verb(), help, do).unless(d.env.DryRun, "this is a dry run").unless(open > 0, openReason(open))
}

func (d *desk) askToWrite(changes []model.Change) error {
	edited := session.Edited(changes)
	if len(edited) == 0 || d.env.Overwrite {
		return d.write(changes)
	}
	var question strings.Builder
	question.WriteString("These files hold text that auditdesk did not write. Replacing them loses it; the diff view shows what.\n\n")
	for _, path := range edited {
		question.WriteString("- " + escape.Code(path) + "\n")
	}
	d.confirm("Replace "+escape.Count(len(edited), "edited file")+"?", question.String(), func() error { return d.write(changes) })
	return nil
}

func (d *desk) write(changes []model.Change) error {
	err := d.work("Writing", func(context.Context) error { return d.run.Session.Write(changes, true) })
	if err != nil {
		// The disk may no longer be as the preview showed it.
		d.preview()
		return err
	}
	return d.finish(changes)
}

func (d *desk) askToSend() error {
	d.push(d.sendForm(*d.run.Send.Confirm()))
	return nil
}

// sendForm sends once its form, and any that the form leads to, has been accepted.
func (d *desk) sendForm(source flow.Form) *form {
	source.Verb = d.verb()
	f := d.newForm(source)
	f.submit = func(values []string) error {
		outcome, err := source.Submit(values)
		if err != nil {
			return err
		}
		if outcome.Form == nil {
			return d.send()
		}
		d.pop()
		d.push(d.sendForm(*outcome.Form))
		return nil
	}
	return f
}

func (d *desk) send() error {
	var changes []model.Change
	d.step = len(d.run.Steps) + 1
	err := d.work("Sending", func(ctx context.Context) (err error) {
		changes, err = d.run.Deliver(ctx, d.monitor.report)
		return err
	})
	if err != nil {
		d.fail("Sending", err, d.preview)
		return nil
	}
	return d.finish(changes)
}

// doneScreen is the last beat.
type doneScreen struct {
	done flow.Done
	scroller
}

func (d *desk) finish(changes []model.Change) error {
	done, err := d.run.Finish(changes)
	d.step = len(d.run.Steps) + 2
	d.farewell, d.verdict, d.written = done.Lines, errors.Join(done.Err, err), new(d.run.Session.Answers())
	d.show(&doneScreen{done: done})
	return d.verdict
}

func (s *doneScreen) keys(d *desk) []binding {
	next := move("enter", "finish", func() { d.quit = true }, "enter").labelled("finish")
	switch {
	case d.run.Then != nil:
		next = move("enter", "go on to what follows", func() {
			if workflow := d.run.Then(); workflow != nil {
				d.begin(workflow)
			} else {
				d.quit = true
			}
		}, "enter").labelled("continue")
	case d.start.Home != nil:
		next = d.homeKey("enter")
	}
	bindings := append(d.actionKeys(s.done.Actions), next, move("esc", "go back to the preview", d.preview, "esc").labelled("preview"))
	return append(bindings, s.scroller.keys()...)
}

func (s *doneScreen) draw(d *desk, width, height int) []string {
	var lines []string
	for _, line := range s.done.Lines {
		lines = append(lines, paragraph(d.theme.Plain, line, "", width-3)...)
	}
	for i, action := range s.done.Actions {
		if i == 0 {
			lines = append(lines, "")
		}
		lines = append(lines, paragraph(d.theme.Plain, action.Help, d.theme.Accent.Bold(true).Render(action.Key)+"  ", width-3)...)
	}
	view := s.window(lines, height-2)
	return box{title: "Done", tag: s.place()}.draw(d.theme, view, width, height)
}
