package screens

import (
	"slices"

	"auditdesk/ui/app/flow"
)

// Home is a menu of things to start.
type Home struct {
	Title  string
	Offers []flow.Offer
}

type homeScreen struct {
	Home
	cursor int
	window scroller
}

func (d *desk) goHome() {
	d.leave()
	h := &homeScreen{Home: d.start.Home()}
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
	d.show(h)
}

func (d *desk) homeKey(key string) binding {
	return move(key, "go to the home screen", d.goHome, key).labelled("home").unless(d.start.Home == nil, "this is the first screen; q quits")
}

func (h *homeScreen) Scroll(rows int)       { h.cursor = max(min(h.cursor+rows, len(h.Offers)-1), 0) }
func (h *homeScreen) wheel(_, _, lines int) { h.Scroll(lines / 3) }

func (h *homeScreen) keys(d *desk) []binding {
	offer := h.Offers[h.cursor]
	start := func() {
		d.farewell = nil // The new run may change what it says.
		d.begin(offer.Start())
	}
	return []binding{
		move("enter", "start, or resume", start, "enter").labelled("start").
			unless(offer.Start == nil, "this folder has nothing for it to work on"),
		move("↓ j", "the next entry", func() { h.Scroll(1) }, "down", "j", "tab").labelled("down"),
		move("↑ k", "the entry before", func() { h.Scroll(-1) }, "up", "k", "shift+tab").labelled("up"),
	}
}

func (h *homeScreen) draw(d *desk, width, height int) []string {
	var lines []string
	var from, to int
	for i, offer := range h.Offers {
		title, mark, lead := d.theme.Strong, "● ", "  "
		if offer.Start == nil {
			title, mark = d.theme.Quiet, "○ "
		}
		if i == h.cursor {
			title, lead, from = d.theme.Cursor, "▸ ", len(lines)
		}
		lines = append(lines, lead+mark+title.Render(offer.Title))
		lines = append(lines, paragraph(d.theme.Quiet, offer.Status, "    ", min(width-3, wide))...)
		if i == h.cursor {
			to = len(lines) - 1
		}
		lines = append(lines, "")
	}
	lines = lines[:len(lines)-1]
	h.window.follow(to, len(lines), height-2)
	h.window.follow(from, len(lines), height-2)
	view := h.window.window(lines, height-2)
	return box{title: h.Title, tag: h.window.place()}.draw(d.theme, view, width, height)
}
