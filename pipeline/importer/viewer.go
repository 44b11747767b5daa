package importer

import (
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/cli/browser"

	"auditdesk/model"
	"auditdesk/pipeline/importer/pdf"
	"auditdesk/pipeline/shared/shell"
)

// IsPDF reports whether the report has pages to show.
func (r *Review) IsPDF() bool { return r.Report.Format == pdf.Name }

// ShowPage opens a PDF, by its absolute path, and does not wait for the viewer. The system's own viewer, which is the
// last resort, cannot be told a page.
func ShowPage(path string, page int) (atPage bool, err error) {
	failed := func(cause string) (bool, error) {
		remedy := fmt.Sprintf("Set $BROWSER, or open page %d yourself", page)
		return false, &model.Problem{File: filepath.Base(path), Cause: "could not be opened: " + cause, Remedy: remedy}
	}
	headless := runtime.GOOS == "linux" && os.Getenv("DISPLAY") == "" && os.Getenv("WAYLAND_DISPLAY") == ""
	if headless && os.Getenv("BROWSER") == "" {
		return failed("there is no display")
	}
	for _, command := range viewers(path, page) {
		viewer := exec.Command(command[0], command[1:]...)
		if viewer.Start() == nil {
			go func() { _ = viewer.Wait() }() // Only to reap it.
			return true, nil
		}
	}
	browser.Stdout, browser.Stderr = nil, nil
	if err := browser.OpenFile(path); err != nil {
		return failed(err.Error())
	}
	return false, nil
}

// viewers are the commands that take a page, the user's own choice first.
func viewers(path string, page int) (commands [][]string) {
	number := strconv.Itoa(page)
	address := (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), Fragment: "page=" + number}).String()
	if chosen, err := shell.Split(os.Getenv("BROWSER")); err == nil && len(chosen) > 0 {
		commands = append(commands, append(chosen, address))
	}
	return append(commands, [][]string{
		{"zathura", "--page", number, path},
		{"okular", "--page", number, path},
		{"evince", "--page-index", number, path},
		{"papers", "--page-index", number, path},
		{"mupdf", path, number},
		{"firefox", address},
		{"chromium", address},
		{"google-chrome", address},
		{"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome", address},
		{`C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe`, address},
	}...)
}
