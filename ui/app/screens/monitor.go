package screens

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"auditdesk/model"
	"auditdesk/render/escape"
	"auditdesk/ui/app/theme"
)

// quickWork ends before a progress screen would be more than a flicker.
const quickWork = 150 * time.Millisecond

// monitor is what slow work shares with Update.
type monitor struct {
	theme *theme.Theme

	mu sync.Mutex
	task
}

// task is the work that is running, or that ran last.
type task struct {
	stop      context.CancelFunc
	cancelled bool
	began     time.Time
	beats     beats
	title     string
	progress  model.Progress
	log       []string
	checks    []model.Check
}

func (m *monitor) begin(b beats, title string, stop context.CancelFunc) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.task = task{stop: stop, began: time.Now(), beats: b, title: title}
}

func (m *monitor) end() (checks []model.Check, log []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stop = nil
	return m.checks, m.log
}

func (m *monitor) cancel() {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.stop != nil {
		m.cancelled = true
		m.stop()
	}
}

func (m *monitor) report(p model.Progress) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if p.Log != "" {
		m.log = append(m.log, p.Log)
	}
	if p.Label != "" || p.Total > 0 {
		m.progress = p
	}
}

func (m *monitor) check(check model.Check) {
	m.mu.Lock()
	defer m.mu.Unlock()
	i := slices.IndexFunc(m.checks, func(c model.Check) bool { return c.Name == check.Name && c.State == model.CheckRunning })
	if i < 0 {
		m.checks = append(m.checks, check)
	} else {
		m.checks[i] = check
	}
}

func (m *monitor) draw(width, height int) (frame string, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	elapsed := time.Since(m.began)
	if m.stop == nil || elapsed < quickWork {
		return "", false
	}
	t, p := m.theme, m.progress
	spinner := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	title := m.title
	if m.cancelled {
		title = "Stopping; what is done is kept"
	}
	top := []string{m.beats.draw(t, width), "", fmt.Sprintf(" %c %s", spinner[int(elapsed/tickEvery)%len(spinner)], t.Strong.Render(title))}
	if p.Total > 0 {
		count := fmt.Sprintf("  %d of %d", p.Done, p.Total)
		if p.Left >= time.Second {
			count += ", about " + p.Left.Round(time.Second).String() + " left"
		}
		top = append(top, "   "+bar(t, p.Done, p.Total, min(40, width/2))+count)
	}
	top = append(top, "   "+escape.Line(p.Label))
	rest := checkLines(t, m.checks, width)
	for _, entry := range m.log[max(len(m.log)-height, 0):] {
		rest = append(rest, paragraph(t.Quiet, entry, "   ", width)...)
	}
	room := max(height-len(top)-1, 0)
	rest = rest[max(len(rest)-room, 0):]
	keys := footer(t, []binding{{keys: []string{"esc"}, label: "cancel"}, {keys: []string{"q"}, label: "quit"}}, width)
	return strings.Join(fill(slices.Concat(top, fill(rest, width, room), keys), width, height), "\n"), true
}
