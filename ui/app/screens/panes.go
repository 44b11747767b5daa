package screens

import (
	"fmt"
	"strings"

	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/pager"
)

// panes shows a card's panes two at a time.
type panes struct {
	display *display
	source  []flow.Pane
	pagers  []*pager.Pager
	focus   int
	zoomed  bool
	// unfocused is set while the keys go to a list above the panes.
	unfocused bool
	// second reports whether a point lies in the second of the two panes last drawn.
	second func(x, y int) bool
}

func newPanes(d *display, source []flow.Pane) *panes {
	return &panes{display: d, source: source, pagers: make([]*pager.Pager, len(source))}
}

func (p *panes) pager(i int) *pager.Pager {
	if p.pagers[i] == nil {
		s := p.source[i]
		p.pagers[i] = pager.New(p.display.theme, pager.Source{
			Text: s.Text, Language: s.Language, FirstLine: s.FirstLine, Line: s.Line, Marks: s.Marks,
			Wrap: s.Language == "text" && s.FirstLine == 0,
		})
	}
	return p.pagers[i]
}

func (p *panes) keys() []binding {
	n := len(p.source)
	if n == 0 {
		return nil
	}
	focused := p.pager(p.focus)
	const single = "there is one pane"
	bindings := []binding{
		move("tab", "go to the next pane", func() { p.focus = (p.focus + 1) % n }, "tab").labelled("pane").unless(n == 1, single),
		move("shift+tab", "go to the pane before", func() { p.focus = (p.focus + n - 1) % n }, "shift+tab").unless(n == 1, single),
		move("z", "give the pane all the room, or share it again", func() { p.zoomed = !p.zoomed }, "z").unless(n == 1, single),
		p.editKey(),
	}
	return append(append(bindings, scrollKeys(focused)...), p.display.slideKeys(focused)...)
}

// editKey opens the focused pane's file, or else the first that any pane has.
func (p *panes) editKey() binding {
	pane := p.source[p.focus]
	for _, other := range p.source {
		if pane.Path == "" {
			pane = other
		}
	}
	return bind("e", "", "open the pane's file in $EDITOR", func() error { return p.display.editor.edit(pane.Path, pane.Line) }).
		unless(pane.Path == "", "nothing here is a file on disk")
}

func (d *display) slideKeys(p *pager.Pager) []binding {
	slide := func(by int) func() {
		return func() {
			if !p.Slide(by) {
				d.say("Nothing more lies that way.")
			}
		}
	}
	return []binding{
		move("→", "scroll tables and code to the right; › marks a line that goes on", slide(1), "right"),
		move("←", "scroll them back", slide(-1), "left"),
	}
}

func (p *panes) wheel(x, y, lines int) {
	if len(p.source) == 0 {
		return
	}
	if p.second != nil {
		p.focus = p.firstShown()
		if p.second(x, y) {
			p.focus++
		}
	}
	p.pager(p.focus).Scroll(lines)
}

// firstShown is the first of the two panes that the focus is in.
func (p *panes) firstShown() int { return p.focus - p.focus%2 }

func (p *panes) draw(width, height int) []string {
	first := p.firstShown()
	p.second = nil
	switch {
	case len(p.source) == 0:
		return fill(nil, width, height)
	case p.zoomed || first+1 == len(p.source) || width < wide && height < 7:
		return p.drawOne(p.focus, box{}, width, height)
	case width >= wide:
		p.second = func(x, _ int) bool { return x >= width/2 }
		return beside(p.drawOne(first, box{}, width/2, height), p.drawOne(first+1, box{}, width-width/2, height))
	}
	// Stacked panes share the lines evenly, unless one needs fewer.
	room := height - 3
	upperNeeds := p.pager(first).Height(width-4, room)
	lowerNeeds := p.pager(first+1).Height(width-4, room)
	upper := min(upperNeeds, max((room+1)/2, room-lowerNeeds)) + 1
	p.second = func(_, y int) bool { return y >= upper }
	return append(p.drawOne(first, box{over: true}, width, upper), p.drawOne(first+1, box{under: true}, width, height-upper)...)
}

func (p *panes) drawOne(i int, b box, width, height int) []string {
	view := p.pager(i)
	view.Resize(b.inner(width, height))
	b.title, b.tag = p.source[i].Title, view.Place()
	b.focused = i == p.focus && len(p.source) > 1 && !p.unfocused
	if len(p.source) > 2 || p.zoomed {
		b.tag = strings.TrimSpace(fmt.Sprintf("%s %d/%d", b.tag, i+1, len(p.source)))
	}
	return b.draw(p.display.theme, view.View(), width, height)
}
