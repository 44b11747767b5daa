package screens

import (
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/theme"
)

// screen is one view with its keys.
type screen interface {
	keys() []binding
	draw(width, height int) []string
}

// typist is a screen that at times takes keys as text.
type typist interface {
	typing() bool
	typed(key tea.KeyMsg)
}

// wheeled is a screen that the mouse wheel scrolls; x and y count from its top left corner.
type wheeled interface{ wheel(x, y, lines int) }

// display is what is on the terminal. It knows nothing of workflows, and is all that a dialog gets.
type display struct {
	theme         *theme.Theme
	width, height int
	// stack is the screen of the current beat, with dialogs above it.
	stack []screen
	// message is the status line.
	message flow.Fact
	editor  editor
	quit    bool
}

func (d *display) top() screen {
	if len(d.stack) == 0 {
		return nil
	}
	return d.stack[len(d.stack)-1]
}

func (d *display) show(s screen) { d.stack = []screen{s} }
func (d *display) push(s screen) { d.stack = append(d.stack, s) }
func (d *display) pop()          { d.stack = d.stack[:max(len(d.stack)-1, 1)] }

func (d *display) say(format string, args ...any) {
	d.message = flow.Fact{Text: fmt.Sprintf(format, args...)}
}

func (d *display) closeKey() binding {
	return move("esc", "go back; nothing is decided", d.pop, "esc").labelled("back").always()
}

const leastWidth, leastHeight = 40, 12

func (d *display) cramped() bool { return d.width < leastWidth || d.height < leastHeight }
