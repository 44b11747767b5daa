package screens

import (
	"errors"

	"auditdesk/model"
	"auditdesk/ui/app/flow"
)

// doneScreen is the last beat.
type doneScreen struct {
	nav  *navigator
	done flow.Done
	scroller
}

func (n *navigator) finish(changes []model.Change) error {
	done, err := n.run.Finish(changes)
	n.beat = atDone
	n.ending = ending{farewell: done.Lines, verdict: errors.Join(done.Err, err), written: new(n.run.Session.Answers())}
	n.show(&doneScreen{nav: n, done: done})
	return n.ending.verdict
}

func (s *doneScreen) keys() []binding {
	next := move("enter", "finish", func() { s.nav.quit = true }, "enter").labelled("finish")
	switch {
	case s.nav.run.Then != nil:
		next = move("enter", "go on to what follows", func() {
			if workflow := s.nav.run.Then(); workflow != nil {
				s.nav.begin(workflow)
			} else {
				s.nav.quit = true
			}
		}, "enter").labelled("continue")
	case s.nav.start.Home != nil:
		next = s.nav.homeKey("enter")
	}
	bindings := append(
		s.nav.actionKeys(s.done.Actions),
		next.always(),
		move("esc", "go back to the preview", s.nav.preview, "esc").labelled("preview"),
	)
	return append(bindings, s.scroller.keys()...)
}

func (s *doneScreen) draw(width, height int) []string {
	var lines []string
	for _, line := range s.done.Lines {
		lines = append(lines, paragraph(s.nav.theme.Plain, line, "", width-3)...)
	}
	for i, action := range s.done.Actions {
		if i == 0 {
			lines = append(lines, "")
		}
		lines = append(lines, paragraph(s.nav.theme.Plain, action.Help, s.nav.theme.Accent.Bold(true).Render(action.Key)+"  ", width-3)...)
	}
	view := s.window(lines, height-2)
	return box{title: "Done", tag: s.place()}.draw(s.nav.theme, view, width, height)
}
