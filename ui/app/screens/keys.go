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
	// keyRange spells them in the footer alone, where the label speaks for other bindings too.
	keyRange string
	// label is for the footer; without one the key is in the help only.
	label, help string
	// why, if set, is said in place of acting.
	why string
	// essential keys stay in the footer when there is no room for all.
	essential bool
	do        func() error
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

func (b binding) always() binding {
	b.essential = true
	return b
}

func (b binding) spelled() string { return cmp.Or(b.shown, b.keys[0]) }

// clash returns a key that two of the bindings claim, or "".
func clash(bindings []binding) string {
	taken := map[string]bool{}
	for _, b := range bindings {
		for _, key := range b.keys {
			if taken[key] {
				return key
			}
			taken[key] = true
		}
	}
	return ""
}

// footerKeys is as many keys as can be taken in at a glance, help and quit included.
const footerKeys = 10

// footer shows the essential keys that can act now, and then as many of the first others as fit on one row.
func footer(t *theme.Theme, bindings []binding, width int) []string {
	shown := slices.DeleteFunc(slices.Clone(bindings), func(b binding) bool { return b.label == "" || b.why != "" })
	rows := func(gap string) []string {
		items := make([]string, len(shown))
		for i, b := range shown {
			items[i] = t.Accent.Bold(true).Render(cmp.Or(b.keyRange, b.spelled())) + " " + t.Quiet.Render(b.label)
		}
		return flowed(items, gap, width)
	}
	for i, b := range slices.Backward(slices.Clone(shown)) {
		crowded := len(shown) > footerKeys || len(rows("  ")) > 1
		if crowded && !b.essential {
			shown = slices.Delete(shown, i, i+1)
		}
	}
	if roomy := rows("   "); len(roomy) == 1 {
		return roomy
	}
	return rows("  ")
}

// helpScreen lists the keys of the screen under it.
type helpScreen struct {
	display  *display
	bindings []binding
	scroller
}

func (h *helpScreen) keys() []binding {
	return append(h.scroller.keys(), move("esc", "close the help", h.display.pop, "esc", "?", "enter").labelled("back").always())
}

func (h *helpScreen) draw(width, height int) []string {
	column := 0
	for _, b := range h.bindings {
		column = max(column, ansi.StringWidth(b.spelled()))
	}
	var lines []string
	for _, b := range h.bindings {
		help, style := cmp.Or(b.help, b.label), h.display.theme.Plain
		if b.why != "" {
			help, style = help+" (not now: "+b.why+")", h.display.theme.Quiet
		}
		lines = append(lines, paragraph(style, help, h.display.theme.Accent.Bold(true).Render(fit(b.spelled(), column+2)), width-3)...)
	}
	view := h.window(lines, height-2)
	return box{title: "Keys", tag: h.place()}.draw(h.display.theme, view, width, height)
}
