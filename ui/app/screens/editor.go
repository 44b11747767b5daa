package screens

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync/atomic"

	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/shell"
)

// editor lends the terminal to the user's editor.
type editor struct {
	// command is for Bubble Tea to run after the frame.
	command tea.Cmd
	// lent is set while the editor has the terminal.
	lent atomic.Bool
}

// editedMsg says that the editor has given the terminal back.
type editedMsg struct {
	path   string
	before []byte
	err    error
}

func (m editedMsg) changed() bool {
	after, _ := input.Read(m.path) // A file that is gone has changed.
	return !bytes.Equal(after, m.before)
}

// takesLine lists the editors that go to a line given as +N.
var takesLine = []string{"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "hx", "joe"}

func (e *editor) edit(file string, line int) error {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	words, err := shell.Split(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), fallback))
	if err != nil || len(words) == 0 {
		return &model.Problem{Cause: "$VISUAL or $EDITOR is not a command", Remedy: "Set it to your editor"}
	}
	// An absolute path cannot be taken for an option.
	if file, err = filepath.Abs(file); err != nil {
		return err
	}
	before, err := input.Read(file)
	if err != nil {
		return err
	}
	if line > 0 && slices.Contains(takesLine, filepath.Base(words[0])) {
		words = append(words, fmt.Sprintf("+%d", line))
	}
	e.lent.Store(true)
	e.command = tea.ExecProcess(exec.Command(words[0], append(words[1:], file)...), func(err error) tea.Msg {
		return editedMsg{path: file, before: before, err: err}
	})
	return nil
}

// returned is called when the editor has given the terminal back.
func (e *editor) returned() {
	e.lent.Store(false)
	// Bubble Tea does not turn the mouse back on by itself.
	e.command = tea.EnableMouseCellMotion
}

func (e *editor) takeCommand() tea.Cmd {
	command := e.command
	e.command = nil
	return command
}
