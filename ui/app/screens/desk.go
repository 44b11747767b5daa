package screens

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/model"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/theme"
)

// screen is one view with its keys.
type screen interface {
	keys(d *desk) []binding
	draw(d *desk, width, height int) []string
}

// typist is a screen that at times takes keys as text.
type typist interface {
	typing() bool
	typed(d *desk, key tea.KeyMsg)
}

// wheeled is a screen that the mouse wheel scrolls; x and y count from its top left corner.
type wheeled interface{ wheel(x, y, lines int) }

// desk is the state of the app. Only one event is on it at a time.
type desk struct {
	ctx     context.Context
	env     *flow.Env
	theme   *theme.Theme
	start   Start
	monitor *monitor

	width, height int
	// stack is the screen of the current beat, with dialogs above it.
	stack   []screen
	message flow.Fact

	run *flow.Run
	// step counts from the workflow's first; the preflight is -1, and the preview follows the last.
	step int
	// revisit holds the skipped questions that the user has asked to see again.
	revisit map[string]bool

	then tea.Cmd
	// lent is set while an editor has the terminal.
	lent     atomic.Bool
	quit     bool
	farewell []string
	// written holds the answers with which this run's files were last written.
	written *model.Answers
	verdict error
}

func (d *desk) handle(event tea.Msg) frameMsg {
	var err error
	switch event := event.(type) {
	case tea.WindowSizeMsg:
		d.width, d.height = event.Width, event.Height
		if d.stack == nil {
			d.open()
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
	reply := frameMsg{frame: d.draw(), then: d.then}
	d.then = nil
	return reply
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
		t.typed(d, key)
	}
	return nil
}

func (d *desk) wheel(event tea.MouseMsg) {
	lines := map[tea.MouseButton]int{tea.MouseButtonWheelUp: -3, tea.MouseButtonWheelDown: 3}[event.Button]
	if w, ok := d.top().(wheeled); ok {
		w.wheel(event.X, event.Y-1, lines)
	}
}

func (d *desk) bindings() []binding {
	bindings := d.top().keys(d)
	if t, ok := d.top().(typist); ok && t.typing() {
		return bindings
	}
	quit := move("q", "quit; every answer is already saved", func() { d.quit = true }, "q").labelled("quit")
	if _, ok := d.top().(*helpScreen); ok {
		return append(bindings, quit)
	}
	help := move("?", "show the keys", func() { d.push(&helpScreen{bindings: d.bindings()}) }, "?").labelled("help")
	return append(bindings, help, quit)
}

func (d *desk) top() screen {
	if len(d.stack) == 0 {
		return nil
	}
	return d.stack[len(d.stack)-1]
}

func (d *desk) show(s screen) { d.stack = []screen{s} }
func (d *desk) push(s screen) { d.stack = append(d.stack, s) }
func (d *desk) pop()          { d.stack = d.stack[:max(len(d.stack)-1, 1)] }

func (d *desk) say(format string, args ...any) {
	d.message = flow.Fact{Text: fmt.Sprintf(format, args...)}
}

const leastWidth, leastHeight = 40, 12

func (d *desk) cramped() bool { return d.width < leastWidth || d.height < leastHeight }

func (d *desk) draw() string {
	if d.stack == nil {
		return ""
	}
	if d.cramped() {
		return strings.Join(paragraph(d.theme.Plain, "Make the terminal larger; 80×24 is enough.", "", d.width), "\n")
	}
	b := d.beats()
	if step, ok := d.currentStep(); ok && step.Queue != nil {
		b.tally = step.Queue.Tally()
	}
	status := clip(paragraph(toned(d.theme, d.message.Tone), d.message.Text, " ", d.width), d.height/4)
	keys := footer(d.theme, d.bindings(), d.width)
	room := d.height - 1 - len(status) - len(keys)
	body := fill(d.top().draw(d, d.width, room), d.width, room)
	return strings.Join(fill(slices.Concat([]string{b.draw(d.theme, d.width)}, body, status, keys), d.width, d.height), "\n")
}

// work runs something slow under the monitor, where esc cancels it.
func (d *desk) work(title string, do func(context.Context) error) error {
	ctx, stop := context.WithCancel(d.ctx)
	defer stop()
	d.monitor.begin(d.beats(), title, stop)
	err := do(ctx)
	if _, log := d.monitor.end(); len(log) > 0 {
		d.message = flow.Fact{Text: strings.Join(log[max(len(log)-3, 0):], "\n"), Tone: flow.Quiet}
	}
	return err
}

// close releases the folder, and returns what the terminal should show afterwards.
func (d *desk) close() ([]string, error) {
	if d.run == nil {
		return d.farewell, d.verdict
	}
	defer d.run.Close()
	d.retractResults()
	if s := d.run.Session; d.written == nil && !d.env.DryRun && s != nil && len(s.Answers().History()) > 0 {
		how := "Run the same command to go on."
		if d.run.Resume != nil {
			how = d.run.Resume()
		}
		d.farewell = append(d.farewell, strings.TrimSpace("Your answers are saved in "+flow.Shown(s.Dir)+". "+how))
	}
	return d.farewell, d.verdict
}

// retractResults takes the headline results out of the farewell if a decision has changed since they were written.
func (d *desk) retractResults() {
	same := func(a, b model.Decision) bool { return a.ID == b.ID }
	if s := d.run.Session; d.written != nil && s != nil && !slices.EqualFunc(d.written.History(), s.Answers().History(), same) {
		d.written, d.farewell = nil, []string{"The files were written before your last change, and do not hold it."}
	}
}
