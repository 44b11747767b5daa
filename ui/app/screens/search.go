package screens

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/ui/app/pager"
)

// This file is the preview's search, which runs on through all files.

func (p *previewScreen) typing() bool { return p.searching }

func (p *previewScreen) typed(key tea.KeyMsg) { p.search, _ = p.search.Update(key) }

func (p *previewScreen) query() string { return strings.TrimSpace(p.search.Value()) }

func (p *previewScreen) findKeys() []binding {
	const idle = "nothing has been searched for; press /"
	return []binding{
		move("/", "search this file and the others", func() {
			p.search.Reset()
			p.pager.Forget()
			p.searching = true
		}, "/").labelled("search"),
		bind("n", "next match", "go to the next match", func() error { return p.find(1) }).unless(p.query() == "", idle),
		bind("N", "", "go to the match before", func() error { return p.find(-1) }).unless(p.query() == "", idle),
	}
}

func (p *previewScreen) searchKeys() []binding {
	return []binding{
		bind("enter", "find", "", func() error {
			p.searching = false
			return p.find(1)
		}),
		move("esc", "", func() {
			p.search.Reset()
			p.searching = false
		}, "esc").labelled("cancel"),
	}
}

func (p *previewScreen) find(by int) error {
	query, n := p.query(), len(p.changes)
	if query == "" || p.pager.Find(query, by) {
		return nil
	}
	for distance := 1; distance <= n; distance++ {
		file, candidate := (p.file+distance*by+n)%n, p.pager
		if file != p.file {
			candidate = pager.New(p.nav.theme, sourceOf(p.changes[file], p.view))
			candidate.Resize(p.pager.Size())
		}
		if candidate.FindFirst(query, by) {
			p.file, p.pager = file, candidate
			return nil
		}
	}
	return fmt.Errorf("%q is in no file's %s view", query, p.view)
}
