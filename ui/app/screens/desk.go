package screens

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/model"
	"auditdesk/ui/app/flow"
)

// desk turns one event at a time into a finished frame.
type desk struct {
	*display
	nav *navigator
	// clashed, if set, is told of a key that has two meanings on one screen.
	clashed func(key string)
}

func (d *desk) handle(event tea.Msg) frameMsg {
	var err error
	switch event := event.(type) {
	case tea.WindowSizeMsg:
		d.width, d.height = event.Width, event.Height
		if d.stack == nil {
			d.nav.open()
		}
	case tea.KeyMsg:
		// No key may answer a question that there is no room to show.
		if d.stack != nil && (!d.cramped() || event.String() == "q") {
			d.message = flow.Fact{}
			err = d.press(event)
		}
	case tea.MouseMsg:
		d.wheel(event)
	case editedMsg:
		err = d.edited(event)
	}
	if err != nil {
		d.message = flow.Fact{Text: explain(err), Tone: flow.Bad}
	}
	return frameMsg{frame: d.draw(), then: d.editor.takeCommand()}
}

func explain(err error) string {
	if errors.Is(err, context.Canceled) {
		return "Cancelled. What was done is kept."
	}
	return err.Error()
}

func (d *desk) press(key tea.KeyMsg) error {
	for _, b := range d.bindings() {
		if key.Paste || !slices.Contains(b.keys, key.String()) {
			continue
		}
		if b.why != "" {
			d.message = flow.Fact{Text: "Not now: " + strings.TrimSuffix(b.why, ".") + ".", Tone: flow.Warning}
			return nil
		}
		return b.do()
	}
	if t, ok := d.top().(typist); ok && t.typing() {
		t.typed(key)
	}
	return nil
}

// wheelLines is how far one notch of the mouse wheel scrolls.
const wheelLines = 3

func (d *desk) wheel(event tea.MouseMsg) {
	w, ok := d.top().(wheeled)
	switch {
	case ok && event.Button == tea.MouseButtonWheelUp:
		w.wheel(event.X, event.Y-1, -wheelLines)
	case ok && event.Button == tea.MouseButtonWheelDown:
		w.wheel(event.X, event.Y-1, wheelLines)
	}
}

// edited reads the inputs again if the editor has changed the file.
func (d *desk) edited(msg editedMsg) error {
	d.editor.returned()
	// An editor may save and still end with an error, so the file is looked at first.
	if msg.changed() {
		if d.nav.reread() {
			d.say("%s has changed, so the inputs were read again.", filepath.Base(msg.path))
		}
		return nil
	}
	if msg.err != nil {
		return &model.Problem{Cause: "the editor failed: " + msg.err.Error(), Remedy: "Set $EDITOR to your editor"}
	}
	return nil
}

// bindings are the keys of the top screen, with those that every screen has.
func (d *desk) bindings() []binding {
	bindings := d.top().keys()
	if t, ok := d.top().(typist); ok && t.typing() {
		return bindings
	}
	quit := move("q", "quit; every answer is already saved", func() { d.quit = true }, "q").labelled("quit")
	if _, ok := d.top().(*helpScreen); ok {
		return append(bindings, quit)
	}
	if d.nav.run != nil && d.nav.beat != atPreflight && len(d.stack) == 1 {
		bindings = append(bindings, d.nav.actionKeys(d.nav.run.Actions)...)
	}
	showHelp := func() { d.push(&helpScreen{display: d.display, bindings: d.bindings()}) }
	return append(bindings, move("?", "show the keys", showHelp, "?").labelled("help").always(), quit)
}

func (d *desk) draw() string {
	if d.stack == nil {
		return ""
	}
	if d.cramped() {
		return strings.Join(paragraph(d.theme.Plain, "Make the terminal larger; 80×24 is enough.", "", d.width), "\n")
	}
	bar := d.nav.beats()
	if step, ok := d.nav.currentStep(); ok {
		bar.tally = step.Tally()
	}
	bindings := d.bindings()
	if key := clash(bindings); key != "" && d.clashed != nil {
		d.clashed(key)
	}
	status := clip(paragraph(toned(d.theme, d.message.Tone), d.message.Text, " ", d.width), d.height/4)
	keys := footer(d.theme, bindings, d.width)
	room := d.height - 1 - len(status) - len(keys)
	body := fill(d.top().draw(d.width, room), d.width, room)
	lines := slices.Concat([]string{bar.draw(d.theme, d.width)}, body, status, keys)
	return strings.Join(fill(lines, d.width, d.height), "\n")
}
