// Package uitest drives the real program in tests: by keys on a terminal, or without one.
//
//	app := uitest.Start(t, 80, 24, []string{"campaigns", dir}, campaigns.Entry())
//	app.See("Ready.")
//	app.Press("enter", "c", "m")
//	app.Golden("pair-80x24")
//	result := app.Quit()
//
//	result = uitest.Batch(t, `{"answer":"merge"}`, []string{"campaigns", dir, "--jsonl"}, campaigns.Entry())
//
// Golden frames lie in testdata/frames at the top of the project. UPDATE_GOLDEN=1 writes them anew.
package uitest

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"auditdesk/model/wording"
	"auditdesk/ui/app/cli"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/screens"
	"auditdesk/ui/app/theme"
)

// patience only keeps a hung test from hanging for ever.
const patience = 3 * time.Minute

// Testdata returns a path under the project's testdata folder.
func Testdata(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", "..", "testdata"}, parts...)...)
}

// Copy copies a folder of the project's testdata to a temporary one, and returns that.
func Copy(t testing.TB, parts ...string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), parts[len(parts)-1])
	if err := os.CopyFS(dir, os.DirFS(Testdata(parts...))); err != nil {
		t.Fatal(err)
	}
	return dir
}

// Result is how a run ended.
type Result struct {
	Status         int
	Stdout, Stderr string
}

func run(t testing.TB, stdin io.Reader, terminal *screens.Terminal, args []string, entries []flow.Entry) Result {
	var stdout, stderr bytes.Buffer
	app := &cli.App{
		Entries: entries, Samples: os.DirFS(Testdata("demo")), Version: "test",
		Stdin: stdin, Stdout: &stdout, Stderr: &stderr, Terminal: terminal,
	}
	status := app.Main(t.Context(), args)
	return Result{status, stdout.String(), stderr.String()}
}

// Batch runs a command line without a terminal.
func Batch(t testing.TB, stdin string, args []string, entries ...flow.Entry) Result {
	return run(t, strings.NewReader(stdin), nil, args, entries)
}

// App is the program on a terminal.
type App struct {
	t             testing.TB
	program       *tea.Program
	width, height int
	ended         chan struct{}
	result        Result

	mu    sync.Mutex
	frame string
	busy  bool
}

// Start runs a command line on a terminal of a size, and waits for the first screen.
func Start(t testing.TB, width, height int, args []string, entries ...flow.Entry) *App {
	t.Helper()
	a := &App{t: t, ended: make(chan struct{})}
	started := make(chan *tea.Program, 1)
	terminal := &screens.Terminal{
		Theme:   theme.New(theme.Dark()),
		Options: []tea.ProgramOption{tea.WithInput(strings.NewReader("")), tea.WithOutput(io.Discard)},
		Started: func(p *tea.Program) { started <- p },
		Clashed: func(key string) { t.Errorf("the key %q has two meanings on one screen", key) },
		Drawn: func(frame string, busy bool) {
			a.mu.Lock()
			defer a.mu.Unlock()
			a.frame, a.busy = frame, busy
		},
	}
	go func() {
		defer close(a.ended)
		a.result = run(t, strings.NewReader(""), terminal, args, entries)
	}()
	t.Cleanup(func() { <-a.ended })
	select {
	case a.program = <-started:
	case <-a.ended:
		t.Fatalf("the program ended before its first screen: %+v", a.result)
	}
	a.Resize(width, height)
	return a
}

// send returns once Update has taken the message, which it has when it asks for the next.
func (a *App) send(msg tea.Msg) {
	a.program.Send(msg)
	a.program.Send(struct{}{})
}

func (a *App) await(what string, ready func(frame string, busy bool) bool) {
	a.t.Helper()
	for deadline := time.Now().Add(patience); ; time.Sleep(200 * time.Microsecond) {
		a.mu.Lock()
		frame, busy := a.frame, a.busy
		a.mu.Unlock()
		select {
		case <-a.ended:
			return
		default:
		}
		if ready(frame, busy) {
			return
		}
		if time.Now().After(deadline) {
			a.t.Fatalf("gave up waiting for %s:\n%s", what, a.Screen())
		}
	}
}

// Settle waits until the program has nothing left to do.
func (a *App) Settle() {
	a.t.Helper()
	a.await("the program to settle", func(_ string, busy bool) bool { return !busy })
}

// Await waits for text to appear while slow work is under way.
func (a *App) Await(text string) {
	a.t.Helper()
	a.await(text, func(frame string, _ bool) bool { return strings.Contains(ansi.Strip(frame), text) })
}

// Until waits for something that the program has set going.
func (a *App) Until(what string, happened func() bool) {
	a.t.Helper()
	a.await(what, func(string, bool) bool { return happened() })
}

// Resize changes the terminal's size.
func (a *App) Resize(width, height int) {
	a.t.Helper()
	a.width, a.height = width, height
	a.send(tea.WindowSizeMsg{Width: width, Height: height})
	a.Settle()
}

// Tap presses a key without waiting, for work that the test will watch or cancel.
func (a *App) Tap(key string) {
	if key == "space" {
		key = " "
	}
	for code := tea.KeyF20; code <= tea.KeyBackspace; code++ {
		if code != tea.KeyRunes && code.String() == key {
			a.send(tea.KeyMsg{Type: code, Runes: map[string][]rune{" ": {' '}}[key]})
			return
		}
	}
	a.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(key)})
}

// Press presses keys, named as "enter", "esc", "tab", "down", "space", "ctrl+s" or "m", and waits after each.
func (a *App) Press(keys ...string) {
	a.t.Helper()
	for _, key := range keys {
		a.Tap(key)
		a.Settle()
	}
}

// Type types text.
func (a *App) Type(text string) {
	a.t.Helper()
	a.send(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text)})
	a.Settle()
}

// Wheel turns the mouse wheel down at a place.
func (a *App) Wheel(x, y int) {
	a.t.Helper()
	a.send(tea.MouseMsg{X: x, Y: y, Button: tea.MouseButtonWheelDown})
	a.Settle()
}

// Raw returns the screen with its escape sequences.
func (a *App) Raw() string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.frame
}

// Screen returns the screen as plain text.
func (a *App) Screen() string {
	lines := strings.Split(ansi.Strip(a.Raw()), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return strings.Join(lines, "\n") + "\n"
}

// shows looks for text whatever the wrapping.
func (a *App) shows(text string) bool {
	flat := func(s string) string { return wording.OneLine(strings.ReplaceAll(s, "│", " ")) }
	return strings.Contains(flat(a.Screen()), flat(text))
}

// See fails the test unless each text is on screen.
func (a *App) See(texts ...string) {
	a.t.Helper()
	for _, text := range texts {
		if !a.shows(text) {
			a.t.Fatalf("%q is not on screen:\n%s", text, a.Screen())
		}
	}
}

// Miss fails the test if one of the texts is on screen.
func (a *App) Miss(texts ...string) {
	a.t.Helper()
	for _, text := range texts {
		if a.shows(text) {
			a.t.Fatalf("%q is on screen:\n%s", text, a.Screen())
		}
	}
}

// Golden compares the screen with a stored frame. Use t.Chdir and relative paths to keep temporary folders off it.
func (a *App) Golden(name string) {
	a.t.Helper()
	file, screen := Testdata("frames", name+".txt"), a.Screen()
	if lines := strings.Split(a.Raw(), "\n"); len(lines) != a.height || ansi.StringWidth(lines[0]) != a.width {
		a.t.Errorf("the frame is not %d×%d:\n%s", a.width, a.height, screen)
	}
	Golden(a.t, file, screen)
}

// Golden compares text with a stored file.
func Golden(t testing.TB, file, got string) {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(got), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatalf("%v; UPDATE_GOLDEN=1 writes it", err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if rightly, UPDATE_GOLDEN=1 writes it (-want +got):\n%s", file, diff)
	}
}

// Quit ends the program, if it still runs, and returns how it ended.
func (a *App) Quit() Result {
	a.Tap("ctrl+c")
	<-a.ended
	return a.result
}
