package screens

import (
	"cmp"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/ui/app/theme"
)

// binding is all there is to know of a key: the footer, the help and the handling come from it.
type binding struct {
	keys []string
	// shown spells the keys where the first of them would not do.
	shown string
	// label is for the footer; without one the key is in the help only.
	label, help string
	// why, if set, is said in place of acting.
	why string
	do  func() error
}

func bind(key, label, help string, do func() error) binding {
	return binding{keys: []string{key}, label: label, help: help, do: do}
}

// move binds keys to something that cannot fail.
func move(shown, help string, do func(), keys ...string) binding {
	return binding{keys: keys, shown: shown, help: help, do: func() error { do(); return nil }}
}

// unless makes a key unavailable, with the reason.
func (b binding) unless(condition bool, why string) binding {
	if condition && b.why == "" {
		b.why = why
	}
	return b
}

func (b binding) labelled(label string) binding {
	b.label = label
	return b
}

func (b binding) spelled() string { return cmp.Or(b.shown, b.keys[0]) }

// footer lists the keys that can act now, on at most two lines. The last two, help and quit, always stay.
func footer(t *theme.Theme, bindings []binding, width int) []string {
	var items []string
	for _, b := range bindings {
		if b.label != "" && b.why == "" {
			items = append(items, t.Accent.Bold(true).Render(b.spelled())+" "+t.Quiet.Render(b.label))
		}
	}
	if lines := flowed(items, "   ", width); len(lines) == 1 {
		return lines
	}
	for len(items) > 2 && len(flowed(items, "  ", width)) > 2 {
		items = slices.Delete(items, len(items)-3, len(items)-2)
	}
	return flowed(items, "  ", width)
}

// helpScreen lists the keys of the screen under it.
type helpScreen struct {
	bindings []binding
	scroller
}

func (h *helpScreen) keys(d *desk) []binding {
	return append(h.scroller.keys(), move("esc", "close the help", d.pop, "esc", "?", "enter").labelled("back"))
}

func (h *helpScreen) draw(d *desk, width, height int) []string {
	column := 0
	for _, b := range h.bindings {
		column = max(column, ansi.StringWidth(b.spelled()))
	}
	var lines []string
	for _, b := range h.bindings {
		help, style := cmp.Or(b.help, b.label), d.theme.Plain
		if b.why != "" {
			help, style = help+" (not now: "+b.why+")", d.theme.Quiet
		}
		lines = append(lines, paragraph(style, help, d.theme.Accent.Bold(true).Render(fit(b.spelled(), column+2)), width-3)...)
	}
	view := h.window(lines, height-2)
	return box{title: "Keys", tag: h.place()}.draw(d.theme, view, width, height)
}
