package pager

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	gmtext "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// Tables are laid out here, because Glamour drops the cells that do not fit.
const (
	widestColumn    = 48
	narrowestColumn = 18
	// measuredRows bounds the cost of a huge table. A wider cell further down wraps.
	measuredRows = 100
	columnGap    = " │ "
)

type table struct {
	header, rule string
	rows         []string

	natural []int
	right   []bool
}

func splitRow(row string) []string {
	const pipe = "\uE002"
	row = strings.ReplaceAll(strings.TrimSpace(row), `\|`, pipe)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(row, "|"), "|"), "|")
	for i, c := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(c), pipe, "|")
	}
	return cells
}

func (p *Pager) measure(t *table) {
	for _, rule := range splitRow(t.rule) {
		t.right = append(t.right, strings.HasSuffix(rule, ":") && !strings.HasPrefix(rule, ":"))
	}
	// The last rows often hold the longest numbers.
	sample := t.rows
	if len(sample) > measuredRows {
		sample = slices.Concat(sample[:measuredRows-10], sample[len(sample)-10:])
	}
	for _, row := range append([]string{t.header}, sample...) {
		for i, c := range splitRow(row) {
			if i == len(t.natural) {
				t.natural = append(t.natural, 1)
			}
			t.natural[i] = max(t.natural[i], p.inline(c, "").width())
		}
	}
}

// widths narrows the widest columns until the table fits. One that cannot fit scrolls instead.
func (t *table) widths(room int) []int {
	if span(t.capped(narrowestColumn)) > room {
		return t.capped(max(min(widestColumn, room/2), narrowestColumn))
	}
	return t.capped(sort.Search(room, func(limit int) bool { return span(t.capped(limit+1)) > room }))
}

func (t *table) capped(limit int) []int {
	widths := make([]int, len(t.natural))
	for i, w := range t.natural {
		widths[i] = min(w, limit)
	}
	return widths
}

// span is the width of a table with these columns.
func span(widths []int) int {
	total := (len(widths) - 1) * utf8.RuneCountInString(columnGap)
	for _, w := range widths {
		total += w
	}
	return total
}

// stacked reports whether the table has several columns of sentences that cannot fit. Each row then reads better as a list.
func (t *table) stacked(room int) bool {
	sentences := 0
	for _, w := range t.natural {
		if w > widestColumn {
			sentences++
		}
	}
	return sentences > 1 && span(t.capped(narrowestColumn)) > room
}

func (p *Pager) stackedRows(b *block, room int) (lines []line) {
	if b.number == 0 {
		return []line{parse("A table, one row after another:", p.pens.quiet)}
	}
	header := splitRow(b.table.header)
	for _, row := range b.source {
		lines = append(lines, parse(strings.Repeat("─", room), p.pens.quiet))
		for i, c := range splitRow(row) {
			var label line
			if i < len(header) {
				label = p.inline(header[i]+":", p.pens.strong)
			}
			lines = append(lines, slices.Concat(label, spaces(1), p.inline(c, "")).wrap(room, spaces(2))...)
		}
	}
	return lines
}

func (p *Pager) tableRows(b *block, room int) []line {
	t := b.table
	if t.natural == nil {
		p.measure(t)
	}
	if t.stacked(room) {
		return p.stackedRows(b, room)
	}
	widths := t.widths(room)
	if b.number > 0 {
		var lines []line
		for _, row := range b.source {
			lines = append(lines, p.tableRow(t, row, widths, "")...)
		}
		return lines
	}
	rules := make([]string, len(widths))
	for i, w := range widths {
		rules[i] = strings.Repeat("─", w)
	}
	return append(p.tableRow(t, t.header, widths, p.pens.strong), parse(strings.Join(rules, "─┼─"), p.pens.quiet))
}

func (p *Pager) tableRow(t *table, row string, widths []int, style string) []line {
	cells := splitRow(row)
	columns := make([][]line, max(len(cells), len(widths)))
	widths = append(slices.Clone(widths), slices.Repeat([]int{narrowestColumn}, len(columns)-len(widths))...)
	height := 1
	for i, c := range cells {
		columns[i] = p.inline(c, style).wrap(widths[i], nil)
		height = max(height, len(columns[i]))
	}
	lines := make([]line, height)
	for y := range lines {
		for i, column := range columns {
			if i > 0 {
				lines[y] = append(lines[y], parse(columnGap, p.pens.quiet)...)
			}
			var content line
			if y < len(column) {
				content = column[y]
			}
			padding := spaces(widths[i] - content.width())
			if i < len(t.right) && t.right[i] {
				content, padding = padding, content
			}
			lines[y] = append(append(lines[y], content...), padding...)
		}
		lines[y] = lines[y].trimmed()
	}
	return lines
}

var inlineParser = parser.NewParser(
	parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
	parser.WithInlineParsers(parser.DefaultInlineParsers()...),
)

// inline renders a cell or a label. A link shows its text only, to keep columns narrow.
func (p *Pager) inline(markdown, style string) line {
	if !strings.ContainsAny(markdown, "\\`*_[&") {
		return parse(markdown, style)
	}
	source := []byte(shield(markdown))
	return p.inlineNode(inlineParser.Parse(gmtext.NewReader(source)), source, style)
}

func (p *Pager) inlineNode(node ast.Node, source []byte, style string) line {
	switch n := node.(type) {
	case *ast.Text:
		value := n.Value(source)
		if !n.IsRaw() {
			value = util.UnescapePunctuations(value)
		}
		return parse(unshield.Replace(string(value)), style)
	case *ast.CodeSpan:
		style += p.pens.code
	case *ast.Emphasis:
		style += p.pens.strong
	case *ast.Link:
		style += p.pens.accent
	}
	var l line
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		l = append(l, p.inlineNode(child, source, style)...)
	}
	return l
}
