package binarytest

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"
	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"auditdesk/model"
	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/cli"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/screens"
)

const panicVariable = "AUDITDESK_TEST_PANIC"

// panicking is a workflow whose first step panics in a worker.
type panicking struct{}

func (panicking) Locate(context.Context) (session.Output, error) {
	return session.Output{Dir: "out"}, nil
}
func (panicking) Preflight(context.Context, model.Answers, func(model.Check)) error { return nil }
func (panicking) Apply(context.Context, model.Answers) error                        { return nil }
func (panicking) Files(context.Context) ([]model.File, error)                       { return nil, nil }

func (panicking) Steps() []session.Step {
	return []session.Step{{Name: "Break", Work: func(context.Context, func(model.Progress)) error {
		parallel.For(2, func(int) { panic("broken") })
		return nil
	}}}
}

// runPanickingWorkflow is the program with that workflow.
func runPanickingWorkflow() int {
	workflow := &flow.Workflow{Pipeline: panicking{}}
	entry := flow.Entry{Command: func(env *flow.Env) *cobra.Command {
		return &cobra.Command{Use: "break", RunE: func(c *cobra.Command, _ []string) error { return env.Run(c.Context(), workflow) }}
	}}
	app := &cli.App{Entries: []flow.Entry{entry}, Stdout: os.Stdout, Stderr: os.Stderr, Terminal: &screens.Terminal{}}
	return app.Main(context.Background(), []string{"break"})
}

func TestTerminalIsRestored(t *testing.T) {
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	panicking := command(t.TempDir())
	panicking.Path, panicking.Env = self, append(panicking.Env, panicVariable+"=1")
	for name, c := range map[string]struct {
		cmd    *exec.Cmd
		keys   string
		signal os.Signal
		status int
	}{
		"ctrl-c":  {cmd: command(project(t), "campaigns"), keys: "\x03"},
		"SIGTERM": {cmd: command(project(t), "campaigns"), signal: syscall.SIGTERM},
		"panic":   {cmd: panicking, keys: "\r", status: 1},
	} {
		t.Run(name, func(t *testing.T) {
			terminal, err := pty.StartWithSize(c.cmd, &pty.Winsize{Rows: 24, Cols: 80})
			if err != nil {
				t.Fatal(err)
			}
			defer terminal.Close()
			if readUntil(terminal, "Ready."); cooked(t, terminal) {
				t.Fatal("the app never took the terminal")
			}
			if _, err = terminal.WriteString(c.keys); c.signal != nil {
				err = c.cmd.Process.Signal(c.signal)
			}
			if err != nil {
				t.Fatal(err)
			}
			rest := readUntil(terminal, "the end of the output")
			if _ = c.cmd.Wait(); c.cmd.ProcessState.ExitCode() != c.status || !cooked(t, terminal) {
				t.Errorf("%v; line mode restored: %v", c.cmd.ProcessState, cooked(t, terminal))
			}
			for what, sequence := range map[string]string{"main screen": "\x1b[?1049l", "cursor": "\x1b[?25h", "mouse": "\x1b[?1002l"} {
				if !strings.Contains(rest, sequence) {
					t.Errorf("the %s was not given back", what)
				}
			}
		})
	}
}

func readUntil(terminal *os.File, text string) string {
	var seen strings.Builder
	for buffer := make([]byte, 4096); !strings.Contains(seen.String(), text); {
		n, err := terminal.Read(buffer)
		if seen.Write(buffer[:n]); err != nil {
			break
		}
	}
	return seen.String()
}

func cooked(t *testing.T, terminal *os.File) bool {
	state, err := unix.IoctlGetTermios(int(terminal.Fd()), unix.TCGETS)
	if err != nil {
		t.Fatal(err)
	}
	return state.Lflag&unix.ECHO != 0 && state.Lflag&unix.ICANON != 0
}
