package screens

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/cli/browser"
	"github.com/mattn/go-shellwords"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
)

// editedMsg says that the editor has given the terminal back.
type editedMsg struct {
	path   string
	before []byte
	err    error
}

// takesLine lists the editors that go to a line given as +N.
var takesLine = []string{"vi", "vim", "nvim", "nano", "emacs", "emacsclient", "micro", "kak", "hx", "joe"}

func (d *desk) edit(file string, line int) error {
	fallback := "vi"
	if runtime.GOOS == "windows" {
		fallback = "notepad"
	}
	words, err := shellwords.Parse(cmp.Or(os.Getenv("VISUAL"), os.Getenv("EDITOR"), fallback))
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
	d.lent.Store(true)
	d.then = tea.ExecProcess(exec.Command(words[0], append(words[1:], file)...), func(err error) tea.Msg {
		return editedMsg{path: file, before: before, err: err}
	})
	return nil
}

// edited reads the inputs again if the file was changed, and returns to the step where that is possible.
func (d *desk) edited(msg editedMsg) error {
	d.lent.Store(false)
	// Bubble Tea does not turn the mouse back on by itself.
	d.then = tea.EnableMouseCellMotion
	// An editor may save and still end with an error, so the file is looked at first.
	if after, _ := input.Read(msg.path); !bytes.Equal(after, msg.before) {
		if d.reread() {
			d.say("%s has changed, so the inputs were read again.", filepath.Base(msg.path))
		}
	} else if msg.err != nil {
		return &model.Problem{Cause: "the editor failed: " + msg.err.Error(), Remedy: "Set $EDITOR to your editor"}
	}
	return nil
}

// reread runs the preflight again and, if it passes, returns to the step and the question on screen.
func (d *desk) reread() bool {
	step, top := d.step, d.top()
	_, inStep := d.currentStep()
	if d.preflight(); d.verdict != nil {
		return false
	}
	if !inStep {
		d.enter(0, true)
		return true
	}
	d.goTo(step)
	if card, ok := top.(*cardScreen); ok && card.question != nil {
		d.showAgain(card.question.Key())
	}
	return true
}

// image returns the path, in the output folder, of the image that the preview shows or stands in for.
func (p *previewScreen) image() string {
	if len(p.changes) == 0 {
		return ""
	}
	file := p.changes[p.file].Path
	if target := p.pager.Figure(); target != "" {
		file = path.Join(path.Dir(file), target)
	}
	if path.Ext(file) != ".svg" {
		return ""
	}
	return file
}

func (p *previewScreen) openFigure(d *desk) error {
	image := p.image()
	if slices.ContainsFunc(p.changes, func(c model.Change) bool { return c.Path == image && c.State != model.FileUnchanged }) {
		return fmt.Errorf("%s is not written yet; press w first", image)
	}
	file, err := filepath.Abs(filepath.Join(d.run.Session.Dir, image))
	if err != nil {
		return err
	}
	if err := openInViewer(file); err != nil {
		return &model.Problem{File: file, Cause: "could not be opened: " + err.Error(), Remedy: "Set $BROWSER, or open it yourself"}
	}
	d.say("Opened %s.", image)
	return nil
}

// openInViewer does not wait for $BROWSER, which may run until its window is closed.
func openInViewer(file string) error {
	words, err := shellwords.Parse(os.Getenv("BROWSER"))
	if err != nil || len(words) == 0 {
		browser.Stdout, browser.Stderr = nil, nil
		return browser.OpenFile(file)
	}
	viewer := exec.Command(words[0], append(words[1:], file)...)
	if err := viewer.Start(); err != nil {
		return err
	}
	go func() { _ = viewer.Wait() }() // Only to reap it.
	return nil
}
