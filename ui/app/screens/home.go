package screens

import (
	"slices"

	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/theme"
)

// Home is a menu of things to start.
type Home struct {
	Title  string
	Offers []flow.Offer
}

type homeScreen struct {
	Home
	theme  *theme.Theme
	begin  func(flow.Offer)
	cursor int
	window scroller
}

func (n *navigator) goHome() {
	n.leave()
	h := &homeScreen{Home: n.start.Home(), theme: n.theme}
	h.begin = func(offer flow.Offer) {
		n.ending.farewell = nil // The new run may change what it says.
		n.begin(offer.Start())
	}
	// What can be started comes first.
	var ready, idle []flow.Offer
	for _, offer := range h.Offers {
		if offer.Start != nil {
			ready = append(ready, offer)
		} else {
			idle = append(idle, offer)
		}
	}
	h.Offers = slices.Concat(ready, idle)
	n.show(h)
}

func (n *navigator) homeKey(key string) binding {
	return move(key, "go to the home screen", n.goHome, key).labelled("home").
		unless(n.start.Home == nil, "this is the first screen; q quits")
}

func (h *homeScreen) Scroll(rows int)       { h.cursor = max(min(h.cursor+rows, len(h.Offers)-1), 0) }
func (h *homeScreen) wheel(_, _, lines int) { h.Scroll(lines / wheelLines) }

func (h *homeScreen) keys() []binding {
	offer := h.Offers[h.cursor]
	return []binding{
		move("enter", "start, or resume", func() { h.begin(offer) }, "enter").labelled("start").
			unless(offer.Start == nil, "this folder has nothing for it to work on"),
		move("↓ j", "the next entry", func() { h.Scroll(1) }, "down", "j", "tab").labelled("down"),
		move("↑ k", "the entry before", func() { h.Scroll(-1) }, "up", "k", "shift+tab").labelled("up"),
	}
}

func (h *homeScreen) draw(width, height int) []string {
	var lines []string
	var from, to int
	for i, offer := range h.Offers {
		title, mark := h.theme.Strong, "● "
		if offer.Start == nil {
			title, mark = h.theme.Quiet, "○ "
		}
		lead := "  "
		if i == h.cursor {
			title, lead = h.theme.Cursor, "▸ "
			from = len(lines)
		}
		lines = append(lines, lead+mark+title.Render(offer.Title))
		lines = append(lines, paragraph(h.theme.Quiet, offer.Status, "    ", min(width-3, wide))...)
		if i == h.cursor {
			to = len(lines) - 1
		}
		lines = append(lines, "")
	}
	lines = lines[:len(lines)-1]
	h.window.follow(to, len(lines), height-2)
	h.window.follow(from, len(lines), height-2)
	view := h.window.window(lines, height-2)
	return box{title: h.Title, tag: h.window.place()}.draw(h.theme, view, width, height)
}
