package screens

import (
	"context"
	"errors"
)

// failureScreen stands in for a beat whose work has failed or was cancelled.
type failureScreen struct {
	title string
	err   error
	retry func()
	scroller
}

func (d *desk) fail(title string, err error, retry func()) {
	if !errors.Is(err, context.Canceled) {
		d.verdict = err
	}
	d.show(&failureScreen{title: title, err: err, retry: retry})
}

func (f *failureScreen) keys(d *desk) []binding {
	leave := func(to func()) func() {
		return func() {
			d.verdict = nil
			to()
		}
	}
	return append([]binding{
		move("R", "try again; finished work is not redone", leave(f.retry), "R").labelled("try again"),
		move("esc", "go back a step", leave(d.back), "esc").labelled("back"),
	}, f.scroller.keys()...)
}

func (f *failureScreen) draw(d *desk, width, height int) []string {
	style, title := d.theme.Bad, f.title+" failed"
	if errors.Is(f.err, context.Canceled) {
		style, title = d.theme.Plain, f.title+" stopped"
	}
	lines := append(paragraph(style, explain(f.err), "", width-3), "", "Your answers are kept.")
	view := f.window(lines, height-2)
	return box{title: title, tag: f.place()}.draw(d.theme, view, width, height)
}
