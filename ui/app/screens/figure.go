package screens

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"

	"github.com/cli/browser"

	"auditdesk/model"
	"auditdesk/pipeline/shared/shell"
)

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

func (p *previewScreen) openFigure() error {
	image := p.image()
	if slices.ContainsFunc(p.changes, func(c model.Change) bool { return c.Path == image && c.State != model.FileUnchanged }) {
		return fmt.Errorf("%s is not written yet; press w first", image)
	}
	file, err := filepath.Abs(filepath.Join(p.nav.run.Session.Dir, image))
	if err != nil {
		return err
	}
	if err := openInViewer(file); err != nil {
		return &model.Problem{File: file, Cause: "could not be opened: " + err.Error(), Remedy: "Set $BROWSER, or open it yourself"}
	}
	p.nav.say("Opened %s.", image)
	return nil
}

// openInViewer does not wait for $BROWSER, which may run until its window is closed.
func openInViewer(file string) error {
	words, err := shell.Split(os.Getenv("BROWSER"))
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
