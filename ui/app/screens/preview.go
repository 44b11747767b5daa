package screens

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/charmbracelet/bubbles/textinput"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/input"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/pager"
)

type view string

const (
	renderedView view = "rendered"
	rawView      view = "raw"
	diffView     view = "diff"
)

// previewScreen shows the very bytes that will be written or sent.
type previewScreen struct {
	nav     *navigator
	changes []model.Change
	// notes stand above the files, on notesHeight lines as last drawn.
	notes       []string
	notesHeight int
	file        int
	view        view
	pager       *pager.Pager
	list        scroller
	// followed is the file that the list was last scrolled to.
	followed int
	// inList reports whether a point lies in the file list as last drawn.
	inList func(x, y int) bool

	search    textinput.Model
	searching bool
}

const draft model.FileState = "draft"

func (n *navigator) preview() {
	if n.run.Output.NoPreview {
		_ = n.finish(nil) // Its error is kept as the verdict.
		return
	}
	n.beat = atPreview
	p := &previewScreen{nav: n, view: renderedView, search: newInput(n.theme, "/")}
	err := n.work("Rendering", func(ctx context.Context, _ func(model.Progress)) (err error) {
		if n.run.Send == nil {
			p.changes, err = n.run.Plan(ctx)
			return err
		}
		drafts, err := n.run.Send.Drafts()
		for _, file := range drafts {
			p.changes = append(p.changes, model.Change{File: file, State: draft})
		}
		return err
	})
	if err != nil {
		n.fail("Preview", err, n.preview)
		return
	}
	if n.run.Notes != nil {
		p.notes = n.run.Notes()
	}
	n.show(p)
	p.open(0)
	if open := len(n.run.Blocking()); open > 0 {
		n.message = flow.Fact{Text: openReason(open) + ".", Tone: flow.Warning}
	}
}

func (p *previewScreen) open(file int) {
	if len(p.changes) == 0 {
		p.pager = pager.New(p.nav.theme, pager.Source{Text: "There is nothing to preview."})
		return
	}
	p.file = (file + len(p.changes)) % len(p.changes)
	p.pager = pager.New(p.nav.theme, sourceOf(p.changes[p.file], p.view))
}

func sourceOf(change model.Change, v view) pager.Source {
	content := change.Data
	if change.State == model.FileStale {
		content = change.Old
	}
	switch {
	case v == diffView && change.State == model.FileUnchanged:
		return pager.Source{Text: "The file on disk is the same."}
	case v == diffView:
		return pager.Source{Text: udiff.Unified("on disk", "to be written", string(change.Old), string(change.Data)), Language: "diff"}
	case v == rawView:
		return pager.Source{Text: string(content), Language: "text", FirstLine: 1, Wrap: true}
	case path.Ext(change.Path) == ".md" || change.State == draft:
		return pager.Source{Text: input.Text(content), Folds: true, Figures: change.Figures}
	}
	return pager.Source{Text: input.Text(content), Language: path.Base(change.Path), FirstLine: 1}
}

// nextView goes round the views. A draft has no file on disk to differ from.
func (p *previewScreen) nextView() view {
	switch {
	case p.view == renderedView:
		return rawView
	case p.view == rawView && p.nav.run.Send == nil:
		return diffView
	}
	return renderedView
}

func (p *previewScreen) keys() []binding {
	if p.searching {
		return p.searchKeys()
	}
	next := p.nextView()
	single, flat := len(p.changes) < 2, !p.pager.HasFolds()
	const noFolds = "this view has no folds"
	return slices.Concat([]binding{
		p.writeKey(),
		move("tab", "show the next file", func() { p.open(p.file + 1) }, "tab", "]").labelled("next file").
			unless(single, "there is one file"),
		move("shift+tab", "show the file before", func() { p.open(p.file - 1) }, "shift+tab", "[").unless(single, "there is one file"),
		move("l", "choose a file from a list with a filter", p.chooseFile, "l").unless(single, "there is one file"),
		move("v", "go round the views: rendered, raw, and the difference from the disk", func() {
			p.view = next
			p.open(p.file)
		}, "v").labelled(string(next) + " view"),
		move("enter", "open or close the selected fold", p.pager.ToggleFold, "enter").labelled("fold").
			unless(flat, "enter opens folds, and this view has none; w will "+p.nav.verb()),
		move("*", "open or close all folds", p.pager.ToggleFolds, "*").unless(flat, noFolds),
		move("}", "select the next fold", func() { p.pager.SelectFold(1) }, "}").unless(flat, noFolds),
		move("{", "select the fold before", func() { p.pager.SelectFold(-1) }, "{").unless(flat, noFolds),
		bind("o", "open image", "open the image in view with the system's viewer", p.openFigure).
			unless(p.image() == "", "this view has no image"),
	}, p.notesKeys(), p.findKeys(), []binding{
		p.nav.undoKey().labelled(""),
		move("esc", "go back to the questions", p.nav.back, "esc").labelled("back").always(),
		move("space", "down a page", func() { p.pager.Page(1) }, " "),
	}, scrollKeys(p.pager), p.nav.slideKeys(p.pager))
}

func (p *previewScreen) chooseFile() {
	rows := make([]flow.Row, len(p.changes))
	for i, change := range p.changes {
		rows[i] = flow.Row{Cells: []string{change.Label(), change.Path}, Tone: toneOf(change)}
	}
	files := p.nav.newPicker(flow.Picker{Title: "Files", Rows: rows, Choices: []flow.Choice{{
		Key: "enter", Label: "show",
		Do: func(rows []int) (flow.Outcome, error) {
			p.open(rows[0])
			return flow.Outcome{}, nil
		},
	}}}, p.nav.follow)
	files.cursor = p.file
	p.nav.push(files)
}

func toneOf(change model.Change) flow.Tone {
	switch {
	case change.Edited, change.State == model.FileStale:
		return flow.Bad
	case change.State == model.FileChanged:
		return flow.Warning
	case change.State == model.FileUnchanged:
		return flow.Quiet
	}
	return flow.Good
}

func (p *previewScreen) wheel(x, y, lines int) {
	if p.inList != nil && p.inList(x, y-p.notesHeight) {
		p.list.Scroll(lines)
	} else {
		p.pager.Scroll(lines)
	}
}

func (p *previewScreen) notesKeys() []binding {
	if p.notes == nil {
		return nil
	}
	notes := flow.Card{Panes: []flow.Pane{{Title: "Changes", Text: strings.Join(p.notes, "\n\n"), Language: "text"}}}
	show := func() { p.nav.push(p.nav.cardScreen(notes)) }
	return []binding{move("D", "read in full what has changed since the last writing", show, "D").labelled("changes")}
}

// draw gives each note one line, and the files the rest.
func (p *previewScreen) draw(width, height int) []string {
	var notes []string
	for _, note := range p.notes {
		notes = append(notes, " "+clipped(note, width-2))
	}
	if most := max(height/4, 1); len(notes) > most {
		more := fmt.Sprintf(" and %d more; D shows all", len(notes)-most+1)
		notes = append(notes[:most-1], p.nav.theme.Quiet.Render(more))
	}
	p.notesHeight = len(notes)
	return append(notes, p.drawFiles(width, height-len(notes))...)
}

func (p *previewScreen) drawFiles(width, height int) []string {
	var search []string
	if p.searching {
		search = []string{" " + drawInput(&p.search, true, width-4)}
		height--
	}
	if width >= wide {
		left := min(width/4+4, 44)
		p.inList = func(x, _ int) bool { return x < left }
		return append(beside(p.drawList(box{}, left, height), p.drawFile(box{}, width-left, height)), search...)
	}
	upper := max(min(len(p.changes), 3, height/5), 1) + 1
	p.inList = func(_, y int) bool { return y < upper }
	return slices.Concat(p.drawList(box{over: true}, width, upper), p.drawFile(box{under: true}, width, height-upper), search)
}

func (p *previewScreen) drawList(b box, width, height int) []string {
	b.title, b.tag = flow.Totals(p.changes), fmt.Sprintf("%d/%d", min(p.file+1, len(p.changes)), len(p.changes))
	if p.nav.run.Send != nil {
		b.title = wording.Count(len(p.changes), "draft")
	}
	room, rows := b.inner(width, height)
	if p.followed != p.file || p.list.height != rows {
		p.list.follow(min(p.file+1, len(p.changes)-1), len(p.changes), rows)
		p.list.follow(p.file, len(p.changes), rows)
		p.followed = p.file
	}
	var lines []string
	for i := p.list.offset; i < min(p.list.offset+rows, len(p.changes)); i++ {
		change := p.changes[i]
		label := " " + change.Label()
		name := fit(escape.Line(change.Path), room-2-len(label))
		if i == p.file {
			lines = append(lines, p.nav.theme.Cursor.Render("▸ "+name+label))
		} else {
			lines = append(lines, "  "+name+toned(p.nav.theme, toneOf(change)).Render(label))
		}
	}
	return b.draw(p.nav.theme, lines, width, height)
}

func (p *previewScreen) drawFile(b box, width, height int) []string {
	p.pager.Resize(b.inner(width, height))
	if len(p.changes) > 0 {
		b.title = p.changes[p.file].Path + " · " + string(p.view)
	}
	b.tag = p.pager.Place()
	return b.draw(p.nav.theme, p.pager.View(), width, height)
}
