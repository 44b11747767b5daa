package screens

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/pager"
	"auditdesk/ui/app/theme"
)

func newInput(t *theme.Theme, prompt string) textinput.Model {
	input := textinput.New()
	input.Prompt, input.Cursor.Style = prompt, t.Plain
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	return input
}

func drawInput(input *textinput.Model, focused bool, width int) string {
	if !focused {
		return input.Prompt + escape.Line(input.Value())
	}
	input.Width = width
	return input.View()
}

// form asks for text or, without fields, for a yes. Every field wraps, so that long text stays in view.
type form struct {
	display *display
	source  flow.Form
	text    *pager.Pager
	inputs  []textarea.Model
	focus   int
	submit  func(values []string) error
	window  scroller
}

func (d *display) newForm(source flow.Form, submit func(values []string) error) *form {
	f := &form{display: d, source: source, submit: submit, text: pager.New(d.theme, pager.Source{Text: source.Text})}
	for _, field := range source.Fields {
		input := textarea.New()
		input.Prompt, input.ShowLineNumbers = "", false
		input.CharLimit, input.MaxHeight = 0, 0
		input.FocusedStyle, input.BlurredStyle = textarea.Style{}, textarea.Style{}
		input.Cursor.Style = d.theme.Plain
		input.Cursor.SetMode(cursor.CursorStatic)
		input.SetValue(escape.Visible(field.Value))
		f.inputs = append(f.inputs, input)
	}
	f.turn(0)
	return f
}

// confirm asks before a step that is hard to take back. The question is markdown.
func (d *display) confirm(title, question string, yes func() error) {
	d.push(d.newForm(flow.Form{Title: title, Text: question}, func([]string) error {
		d.pop()
		return yes()
	}))
}

func (f *form) turn(by int) {
	if n := len(f.inputs); n > 0 {
		f.inputs[f.focus].Blur()
		f.focus = (f.focus + by + n) % n
		f.inputs[f.focus].Focus()
	}
}

func (f *form) typing() bool { return len(f.inputs) > 0 }

func (f *form) typed(key tea.KeyMsg) {
	if key.Paste && !f.source.Fields[f.focus].Lines {
		key.Runes = []rune(escape.Line(string(key.Runes)))
	}
	f.inputs[f.focus], _ = f.inputs[f.focus].Update(key)
}

func (f *form) wheel(_, _, lines int) { f.text.Scroll(lines) }

func (f *form) keys() []binding {
	save := func() error {
		values := make([]string, len(f.inputs))
		for i, input := range f.inputs {
			values[i] = input.Value()
		}
		return f.submit(values)
	}
	if len(f.inputs) == 0 {
		return slices.Concat([]binding{
			bind("y", "yes", "go ahead", save),
			move("esc", "go back; nothing is decided", f.display.pop, "esc", "n").labelled("no"),
		}, scrollKeys(f.text), f.display.slideKeys(f.text))
	}
	bindings := []binding{{keys: []string{"enter", "ctrl+s"}, label: cmp.Or(f.source.Verb, "save"), do: save}}
	if f.source.Fields[f.focus].Lines {
		bindings[0].keys = []string{"ctrl+s"}
	}
	return append(bindings,
		move("tab", "", func() { f.turn(1) }, "tab").labelled("next field").unless(len(f.inputs) == 1, "there is one field"),
		move("shift+tab", "", func() { f.turn(-1) }, "shift+tab"),
		move("pgdown", "", func() { f.text.Page(1) }, "pgdown"),
		move("pgup", "", func() { f.text.Page(-1) }, "pgup"),
		binding{keys: []string{"ctrl+u"}, label: "erase", do: func() error { f.inputs[f.focus].Reset(); return nil }},
		move("esc", "", f.display.pop, "esc").labelled("cancel"),
	)
}

func (f *form) draw(width, height int) []string {
	b := box{title: f.source.Title}
	room, rows := b.inner(width, height)
	fields, focusFrom, focusTo := f.drawFields(room, rows)
	var lines []string
	if f.source.Text != "" {
		f.text.Resize(room, f.text.Height(room, max(rows-len(fields)-1, rows/4)))
		lines, b.tag = append(f.text.View(), ""), f.text.Place()
	}
	f.window.follow(focusTo, len(fields), rows-len(lines))
	f.window.follow(focusFrom, len(fields), rows-len(lines))
	return b.draw(f.display.theme, append(lines, f.window.window(fields, rows-len(lines))...), width, height)
}

// drawFields also returns the first and last line of the focused field.
func (f *form) drawFields(width, height int) (lines []string, from, to int) {
	for i, field := range f.source.Fields {
		input := &f.inputs[i]
		needed := len(paragraph(f.display.theme.Plain, input.Value()+"__", "", width-2))
		if field.Lines {
			needed = max(needed+1, 3)
		}
		input.SetWidth(width - 2)
		input.SetHeight(max(min(needed, height*2/3), 1))
		label, edge := f.display.theme.Quiet.Render("  "+escape.Line(field.Label)), f.display.theme.Quiet.Render("▏ ")
		if i == f.focus {
			label, edge = f.display.theme.Strong.Render("▸ "+escape.Line(field.Label)), f.display.theme.Accent.Render("▌ ")
			from, to = len(lines), len(lines)+input.Height()
			// A textarea scrolls to its cursor in Update, by the content of its last View.
			input.View()
			*input, _ = input.Update(nil)
		}
		lines = append(lines, label)
		for line := range strings.SplitSeq(input.View(), "\n") {
			lines = append(lines, edge+line)
		}
	}
	return lines, from, to
}
