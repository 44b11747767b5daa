// Package screens is the full-screen app: the five beats, for any workflow.
//
// Update and View do no work. Each event goes to the desk inside a command, one at a time, and comes
// back as a finished frame; meanwhile Update only draws the progress of slow work, and can cancel it.
package screens

import (
	"context"
	"errors"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/pipeline/shared/input"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/theme"
)

// Terminal is where the app runs. Tests replace its parts; the zero value is the real one.
type Terminal struct {
	Theme   *theme.Theme
	Options []tea.ProgramOption
	// Started gets the program before it runs, and Drawn each frame and whether events are still pending.
	Started func(*tea.Program)
	Drawn   func(frame string, busy bool)
	// Clashed is told of a key that has two meanings on one screen.
	Clashed func(key string)
}

// Start says what the app opens on: a workflow, or else a home screen.
type Start struct {
	Workflow *flow.Workflow
	Home     func() Home
}

// Run shows the app until the user quits. It returns the lines to leave on the terminal.
func Run(ctx context.Context, env *flow.Env, terminal Terminal, start Start) (farewell []string, err error) {
	if terminal.Theme == nil {
		terminal.Theme = theme.Detect()
	}
	work, cancel := context.WithCancel(ctx)
	defer cancel()
	shown := &display{theme: terminal.Theme}
	nav := &navigator{display: shown, ctx: work, env: env, start: start, monitor: &monitor{theme: terminal.Theme}}
	d := &desk{display: shown, nav: nav, clashed: terminal.Clashed}
	options := append([]tea.ProgramOption{tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithoutSignalHandler()}, terminal.Options...)
	app := tea.NewProgram(&program{desk: d, cancel: cancel, drawn: terminal.Drawn, width: 80, height: 24}, options...)
	defer context.AfterFunc(ctx, func() { app.Send(stopMsg{}) })()
	if terminal.Started != nil {
		terminal.Started(app)
	}
	last, err := app.Run()
	if p, ok := last.(*program); err != nil || !ok || p.busy {
		return nil, errors.Join(err, errors.New("stopped before the work was finished; your answers are saved"))
	}
	return nav.close()
}

type (
	// stopMsg is a signal to end.
	stopMsg struct{}
	tickMsg struct{}
	// frameMsg is the desk's reply to an event.
	frameMsg struct {
		frame string
		then  tea.Cmd
	}
)

const (
	tickEvery = 100 * time.Millisecond
	// stopWithin is how long cancelled work may take to end.
	stopWithin = 10 * time.Second
)

type program struct {
	desk   *desk
	cancel context.CancelFunc
	drawn  func(string, bool)

	width, height int
	frame         string
	events        []tea.Msg
	busy, ticking bool
	// watching is set while the frame shows the progress of slow work.
	watching bool
	stopping bool
}

func (p *program) Init() tea.Cmd { return nil }

func (p *program) View() string { return p.frame }

func (p *program) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	cmd := p.receive(msg)
	if cmd == nil {
		cmd = p.next()
	}
	if p.busy && !p.ticking {
		p.ticking = true
		cmd = tea.Batch(cmd, tea.Tick(tickEvery, func(time.Time) tea.Msg { return tickMsg{} }))
	}
	if p.drawn != nil {
		p.drawn(p.frame, p.busy || p.desk.editor.lent.Load())
	}
	return p, cmd
}

func (p *program) receive(msg tea.Msg) tea.Cmd {
	switch msg := msg.(type) {
	case frameMsg:
		p.frame = msg.frame
		p.busy, p.watching = false, false
		return msg.then
	case tickMsg:
		p.ticking = false
		if frame, ok := p.desk.nav.monitor.draw(p.width, p.height); ok && p.busy {
			p.frame, p.watching = frame, true
			// Keys pressed during a wait must not answer a question that has not been seen.
			p.events = slices.DeleteFunc(p.events, func(event tea.Msg) bool {
				_, isKey := event.(tea.KeyMsg)
				return isKey
			})
		}
	case stopMsg:
		return p.stop()
	case tea.KeyMsg:
		return p.key(msg)
	case tea.WindowSizeMsg:
		if msg.Width > 0 && msg.Height > 0 {
			p.width, p.height = msg.Width, msg.Height
		}
		p.events = append(p.events, tea.WindowSizeMsg{Width: p.width, Height: p.height})
	case tea.MouseMsg:
		if tea.MouseEvent(msg).IsWheel() && !p.watching {
			p.events = append(p.events, msg)
		}
	case editedMsg:
		p.events = append(p.events, msg)
	}
	return nil
}

func (p *program) key(msg tea.KeyMsg) tea.Cmd {
	switch key := msg.String(); {
	case key == "ctrl+c", p.watching && key == "q":
		return p.stop()
	case p.watching:
		if key == "esc" {
			p.desk.nav.monitor.cancel()
		}
	case key == "alt+esc":
		// Two quick presses of esc arrive as one key.
		p.events = append(p.events, tea.KeyMsg{Type: tea.KeyEsc}, tea.KeyMsg{Type: tea.KeyEsc})
	case msg.Paste:
		// A terminal sends a pasted line end as a carriage return.
		msg.Runes = []rune(input.Text([]byte(string(msg.Runes))))
		p.events = append(p.events, msg)
	case msg.Type == tea.KeyRunes && !msg.Alt:
		// Fast typing arrives as one message.
		for _, r := range msg.Runes {
			p.events = append(p.events, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	default:
		p.events = append(p.events, msg)
	}
	return nil
}

// stop cancels slow work and quits once it has ended; a second stop does not wait.
func (p *program) stop() tea.Cmd {
	if p.stopping {
		return tea.Quit
	}
	p.stopping = true
	p.cancel()
	if !p.busy {
		return nil
	}
	return tea.Tick(stopWithin, func(time.Time) tea.Msg { return stopMsg{} })
}

func (p *program) next() tea.Cmd {
	switch {
	case p.busy:
		return nil
	case p.stopping || p.desk.quit:
		return tea.Quit
	case len(p.events) == 0:
		return nil
	}
	event := p.events[0]
	p.events, p.busy = p.events[1:], true
	return func() tea.Msg { return p.desk.handle(event) }
}
