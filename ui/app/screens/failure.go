package screens

import (
	"context"
	"errors"
)

// failureScreen stands in for a beat whose work has failed or was cancelled.
type failureScreen struct {
	display     *display
	title       string
	err         error
	retry, back func()
	scroller
}

func (n *navigator) fail(title string, err error, retry func()) {
	if !errors.Is(err, context.Canceled) {
		n.ending.verdict = err
	}
	leave := func(to func()) func() {
		return func() {
			n.ending.verdict = nil
			to()
		}
	}
	n.show(&failureScreen{display: n.display, title: title, err: err, retry: leave(retry), back: leave(n.back)})
}

func (f *failureScreen) keys() []binding {
	return append([]binding{
		move("R", "try again; finished work is not redone", f.retry, "R").labelled("try again"),
		move("esc", "go back a step", f.back, "esc").labelled("back"),
	}, f.scroller.keys()...)
}

func (f *failureScreen) draw(width, height int) []string {
	style, title := f.display.theme.Bad, f.title+" failed"
	if errors.Is(f.err, context.Canceled) {
		style, title = f.display.theme.Plain, f.title+" stopped"
	}
	lines := append(paragraph(style, explain(f.err), "", width-3), "", "Your answers are kept.")
	view := f.window(lines, height-2)
	return box{title: title, tag: f.place()}.draw(f.display.theme, view, width, height)
}
