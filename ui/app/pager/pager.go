// Package pager shows markdown or code in a box that scrolls both ways. It renders only the part in
// view, hides nothing of the text, and lets no control character through.
package pager

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/glamour"

	"auditdesk/model"
	"auditdesk/render/escape"
	"auditdesk/ui/app/theme"
)

// Source is what a pager shows.
type Source struct {
	// Text is markdown, unless Language makes it code.
	Text, Language string
	// Wrap breaks long lines of code in place of scrolling them.
	Wrap bool
	// FirstLine, if not 0, numbers code from there. Line is marked and scrolled to.
	FirstLine, Line int
	// Marks are words to underline.
	Marks []string
	// Folds makes <details> elements open and close. Otherwise their tags show as text.
	Folds   bool
	Figures []model.Figure
}

// position is a rendered line: its block, and its index there.
type position struct{ block, line int }

func (a position) before(b position) bool {
	return a.block < b.block || a.block == b.block && a.line < b.line
}

type pens struct{ strong, cursor, mark, accent, good, bad, warning, quiet, code string }

// Pager is a text and the place in it that is in view.
type Pager struct {
	source   Source
	theme    *theme.Theme
	pens     pens
	renderer *glamour.TermRenderer
	blocks   []*block
	digits   int
	folded   bool
	figures  []*block

	width, height int
	top           position
	left          int
	// placed is set once the view has been moved to Source.Line.
	placed bool
	query  string
	hit    *position
	fold   *block
}

// New prepares a text. Nothing is rendered yet.
func New(t *theme.Theme, source Source) *Pager {
	p := &Pager{source: source, theme: t, width: 80, height: 1}
	p.pens = pens{
		sequence(t.Strong), sequence(t.Cursor), sequence(t.Mark), sequence(t.Accent), sequence(t.Good),
		sequence(t.Bad), sequence(t.Warning), sequence(t.Quiet), sequence(t.Code),
	}
	lines := strings.Split(strings.TrimRight(escape.Visible(strings.TrimPrefix(source.Text, "\uFEFF")), "\n"), "\n")
	if source.Language == "" {
		p.blocks = markdownBlocks(lines, source)
	} else {
		p.blocks = codeBlocks(lines, source.Language, source.FirstLine)
		p.digits = len(strconv.Itoa(source.FirstLine + len(lines)))
	}
	if len(p.blocks) == 0 {
		p.blocks = codeBlocks([]string{""}, "", 0)
	}
	p.folded = slices.ContainsFunc(p.blocks, isFold)
	p.figures = slices.DeleteFunc(slices.Clone(p.blocks), func(b *block) bool { return b.kind != figureBlock })
	return p
}

// lines renders a block at the current width. The result has at least one line.
func (p *Pager) lines(index int) []line {
	b := p.blocks[index]
	if b.rendered != nil && b.width == p.width && b.kind != foldBlock {
		return b.rendered
	}
	var lines []line
	switch b.kind {
	case proseBlock:
		lines = p.prose(b.source, p.width)
	case codeBlock:
		lines = p.code(b, p.width)
	case tableBlock:
		lines = p.tableRows(b, p.width)
	case foldBlock:
		lines = p.foldLabel(b)
	case figureBlock:
		lines = append(lines, parse(b.source[0], p.pens.quiet))
		for _, l := range b.source[1:] {
			lines = append(lines, parse(l, ""))
		}
	}
	if b.spaced || len(lines) == 0 {
		lines = slices.Insert(lines, 0, nil)
	}
	b.rendered, b.width = lines, p.width
	return lines
}

// step returns the line after or before a position, passing over closed folds.
func (p *Pager) step(at position, by int) (position, bool) {
	if line := at.line + by; line >= 0 && line < len(p.lines(at.block)) {
		return position{at.block, line}, true
	}
	for i := at.block + by; i >= 0 && i < len(p.blocks); i += by {
		switch {
		case p.blocks[i].hidden():
		case by > 0:
			return position{i, 0}, true
		default:
			return position{i, len(p.lines(i)) - 1}, true
		}
	}
	return at, false
}

// walk returns up to n positions from one on.
func (p *Pager) walk(from position, n int) []position {
	all := make([]position, 0, n)
	for at, ok := from, true; ok && len(all) < n; at, ok = p.step(at, 1) {
		all = append(all, at)
	}
	return all
}

// Scroll moves the view by lines; down is positive.
func (p *Pager) Scroll(lines int) {
	by := 1
	if lines < 0 {
		by, lines = -1, -lines
	}
	for range lines {
		p.top, _ = p.step(p.top, by)
	}
	for range p.height - len(p.walk(p.top, p.height)) {
		p.top, _ = p.step(p.top, -1)
	}
}

// Page moves the view by screens.
func (p *Pager) Page(pages int) { p.Scroll(pages * max(p.height-1, 1)) }

// Home shows the start.
func (p *Pager) Home() { p.top, p.left = position{}, 0 }

// End shows the end.
func (p *Pager) End() {
	last := len(p.blocks) - 1
	for p.blocks[last].hidden() {
		last--
	}
	p.top = position{last, len(p.lines(last)) - 1}
	p.Scroll(0)
}

// Slide moves tables and code sideways by thirds of the view. It reports whether anything moved.
func (p *Pager) Slide(thirds int) bool {
	was := p.left
	p.left = max(min(p.left+thirds*max(p.width/3, 1), p.overhang()), 0)
	return p.left != was
}

// overhang is how far the widest line in view reaches past the right edge.
func (p *Pager) overhang() int {
	widest := 0
	for _, at := range p.walk(p.top, p.height) {
		widest = max(widest, p.lines(at.block)[at.line].width())
	}
	return max(widest-p.width, 0)
}

// Resize sets the size of the view.
func (p *Pager) Resize(width, height int) {
	p.width, p.height = max(width, 8), max(height, 1)
	p.top.line = min(p.top.line, len(p.lines(p.top.block))-1)
	if !p.placed && p.source.FirstLine > 0 {
		for i, b := range p.blocks {
			if offset := p.source.Line - b.number; offset >= 0 && offset < len(b.source) {
				p.top = position{i, offset}
				p.Scroll(-p.height / 3)
				break
			}
		}
	}
	p.placed = true
	p.Scroll(0)
}

// Height counts the lines of the text at a width, up to a limit.
func (p *Pager) Height(width, limit int) int {
	p.width = max(width, 8)
	return len(p.walk(position{}, limit))
}

// View returns the lines in view, none wider than the view.
func (p *Pager) View() []string {
	p.left = min(p.left, p.overhang())
	var view []string
	for _, at := range p.walk(p.top, p.height) {
		l := p.lines(at.block)[at.line]
		for _, word := range p.source.Marks {
			l = l.marked(l.find(strings.ToLower(word), true), p.pens.mark)
		}
		style := p.pens.mark
		if p.hit != nil && *p.hit == at {
			style = p.pens.cursor
		}
		l = l.marked(l.find(p.query, false), style)
		view = append(view, p.slid(at.block, l).String())
	}
	return view
}

// slid cuts a line to the view. A block moves no further than it overhangs, and a table keeps a narrow first column in place.
func (p *Pager) slid(index int, l line) line {
	b, widest := p.blocks[index], 0
	for _, other := range p.lines(index) {
		widest = max(widest, other.width())
	}
	var kept line
	if b.table != nil && !b.table.stacked(p.width) {
		widths := b.table.widths(p.width)
		widest = max(widest, span(widths))
		if widths[0] <= p.width/4 {
			kept, l = l[:l.fit(widths[0]+2)], l[l.fit(widths[0]+2):]
		}
	}
	return slices.Concat(kept, l.window(max(min(p.left, widest-p.width), 0), p.width-kept.width(), p.pens.accent))
}

// Place says in a few characters where the view is, or nothing if it holds the whole text.
func (p *Pager) Place() string {
	seen := p.walk(p.top, p.height+1)
	above, below := p.top != position{}, len(seen) > p.height
	switch {
	case !below && !above:
		return ""
	case !below:
		return "↑ end"
	case !above:
		return "↓ more"
	}
	last := seen[len(seen)-1]
	part := float64(last.block) + float64(last.line)/float64(len(p.lines(last.block)))
	return "↕ " + strconv.Itoa(int(100*part)/len(p.blocks)) + "%"
}

// Figure returns the address of the figure whose caption is in view, else of one partly in view, else of the first.
func (p *Pager) Figure() string {
	var captioned, partly []*block
	for _, at := range p.walk(p.top, p.height) {
		partly = append(partly, p.blocks[at.block])
		if at.line <= 1 {
			captioned = append(captioned, p.blocks[at.block])
		}
	}
	for _, b := range slices.Concat(captioned, partly, p.figures) {
		if b.kind == figureBlock {
			return b.target
		}
	}
	return ""
}

// reveal opens the folds around a position and scrolls just enough to show it.
func (p *Pager) reveal(at position) {
	for fold := p.blocks[at.block].parent; fold != nil; fold = fold.parent {
		fold.open = true
	}
	if !slices.Contains(p.walk(p.top, p.height), at) {
		p.top = at
		p.Scroll(-p.height / 3)
	}
}

// Size returns the size of the view.
func (p *Pager) Size() (width, height int) { return p.width, p.height }
