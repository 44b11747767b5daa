package pdf

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/markdown"
)

// widestPitch is the furthest apart that the lines of a cell stand, in parts of the font's size.
const widestPitch = 2.05

// cell is lines that wrap into one another.
type cell []*line

func (c cell) first() *line { return c[0] }
func (c cell) last() *line  { return c[len(c)-1] }
func (c cell) top() float64 { return c.first().baseline - 0.7*c.first().look.Size }

func (c cell) bottom() float64 { return c.last().baseline }

func (c cell) left() float64 {
	return slices.MinFunc(c, func(a, b *line) int { return cmp.Compare(a.left(), b.left()) }).left()
}

func (c cell) right() float64 {
	return slices.MaxFunc(c, func(a, b *line) int { return cmp.Compare(a.right(), b.right()) }).right()
}

// overlap is how much of their width two cells share. It is negative where they stand apart.
func (c cell) overlap(other cell) float64 {
	return min(c.right(), other.right()) - max(c.left(), other.left())
}

func (c cell) text() string {
	return strings.Join(wording.Each(c, func(l *line) string { return l.text }), " ")
}

// row is cells side by side, or else a single line.
type row struct {
	cells []cell
	text  string
	title markdown.Title
	// contents marks an entry of the table of contents.
	contents bool
	// card marks the head of a finding that is set as a table.
	card bool
}

// longestTitle is how much of a row is read for an id or a heading's name.
const longestTitle = 160

func newRow(cells ...cell) *row {
	r := &row{cells: cells, text: strings.Join(wording.Each(cells, cell.text), " ")}
	r.title = markdown.ReadTitle(strings.ToValidUTF8(r.text[:min(len(r.text), longestTitle)], ""))
	return r
}

func (r *row) first() *line { return r.cells[0].first() }
func (r *row) single() bool { return len(r.cells) == 1 }

// label is what would be the name, if the row began with a field.
func (r *row) label() string {
	name, _, _ := strings.Cut(withoutBullet(r.cells[0].text()), ":")
	return name
}

// maxPageLines bounds the search for a page's cells. A page with more, such as a chart, is read line by line.
const maxPageLines = 1500

// rowsOf returns a page's rows from the top.
func rowsOf(lines []*line) (rows []*row) {
	if len(lines) > maxPageLines {
		return lineByLine(lines)
	}
	return stack(cellsOf(lines))
}

func lineByLine(c cell) (rows []*row) {
	for _, l := range c {
		rows = append(rows, newRow(cell{l}))
	}
	return rows
}

// cellsOf follows the order of drawing, in which a table's cell is finished before the next begins.
func cellsOf(lines []*line) (cells []cell) {
	tiers := map[int][]*line{}
	for _, l := range lines {
		tiers[l.tier] = append(tiers[l.tier], l)
	}
	drawn := slices.SortedStableFunc(slices.Values(lines), func(a, b *line) int { return a.drawn - b.drawn })
	for _, l := range drawn {
		if n := len(cells) - 1; n >= 0 && cells[n].wrapsInto(l, tiers) {
			cells[n] = append(cells[n], l)
		} else {
			cells = append(cells, cell{l})
		}
	}
	return cells
}

func (c cell) wrapsInto(l *line, tiers map[int][]*line) bool {
	last := c.last()
	size := max(last.look.Size, l.look.Size)
	pitch := (l.baseline - last.baseline) / size
	if pitch < sameBaseline || pitch > widestPitch || c.overlap(cell{l}) <= 0 {
		return false
	}
	if !l.look.Mono && !last.look.Mono && math.Abs(l.look.Size-last.look.Size) > size/10 {
		return false
	}
	// A line that reaches under a neighbour, or has one under the cell, belongs to another row.
	reaches := func(a cell, b *line) bool {
		return slices.ContainsFunc(tiers[b.tier], func(mate *line) bool { return mate != b && a.overlap(cell{mate}) > 0 })
	}
	if reaches(c, l) || slices.ContainsFunc(c[max(0, len(c)-3):], func(above *line) bool { return reaches(cell{l}, above) }) {
		return false
	}
	beside := len(tiers[l.tier]) > 1 || len(tiers[last.tier]) > 1
	if !beside {
		return true
	}
	sameText := !startsEntry(l) && l.look.Bold == last.look.Bold
	inlineCode := l.look.Mono != last.look.Mono && pitch < 1.6
	return sameText || inlineCode
}

// startsEntry reports whether a line begins a field or a row of a list, and so continues no cell.
func startsEntry(l *line) bool {
	name, _, _ := strings.Cut(l.text, ":")
	title := markdown.ReadTitle(l.text)
	return isLabel(name) || title.Coded || isDigits(l.text) || isSeverityWord(l.text)
}

// stack sorts cells into rows: those whose heights overlap stand side by side.
func stack(cells []cell) (rows []*row) {
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.top(), b.top()) })
	for len(cells) > 0 {
		n, bottom := 1, cells[0].bottom()
		for n < len(cells) && cells[n].top() < bottom {
			bottom = max(bottom, cells[n].bottom())
			n++
		}
		rows = append(rows, sideBySide(cells[:n])...)
		cells = cells[n:]
	}
	return rows
}

func sideBySide(cells []cell) []*row {
	if len(cells) == 1 {
		return lineByLine(cells[0])
	}
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.left(), b.left()) })
	for i := 1; i < len(cells); i++ {
		if cells[i].overlap(cells[i-1]) > 0 {
			return unstack(cells)
		}
	}
	return withSideHeading(cells)
}

// unstack reads cells of which some stand above others, as beside a side bar: the tallest is read apart.
func unstack(cells []cell) []*row {
	tallest := 0
	for i, c := range cells {
		if c.bottom()-c.top() > cells[tallest].bottom()-cells[tallest].top() {
			tallest = i
		}
	}
	apart := cells[tallest]
	rest := slices.Delete(slices.Clone(cells), tallest, tallest+1)
	if slices.ContainsFunc(rest, func(c cell) bool { return c.overlap(apart) > 0 }) || len(cells) > maxStacked {
		// They are one text that was drawn out of order.
		return byTier(slices.Concat(cells...))
	}
	before := slices.DeleteFunc(slices.Clone(rest), func(c cell) bool { return c.left() > apart.left() })
	after := slices.DeleteFunc(rest, func(c cell) bool { return c.left() <= apart.left() })
	return slices.Concat(stack(before), lineByLine(apart), stack(after))
}

// maxStacked bounds the search for columns.
const maxStacked = 200

func byTier(lines []*line) (rows []*row) {
	slices.SortStableFunc(lines, func(a, b *line) int { return cmp.Or(a.tier-b.tier, cmp.Compare(a.left(), b.left())) })
	var cells []cell
	for i, l := range lines {
		cells = append(cells, cell{l})
		if i+1 == len(lines) || lines[i+1].tier != l.tier {
			rows = append(rows, newRow(cells...))
			cells = nil
		}
	}
	return rows
}

// withSideHeading gives a heading that stands beside smaller text a row of its own.
func withSideHeading(cells []cell) []*row {
	whole := newRow(cells...)
	lead := markdown.ReadTitle(cells[0].text())
	if lead.Part && lead.ID == "" && len(cells) == 2 && len(cells[1]) > 2 {
		// "Description" beside its paragraphs
		return append([]*row{newRow(cells[0])}, lineByLine(cells[1])...)
	}
	named := lead.ID != "" && !lead.Bare || lead.Chapter
	next := cells[1].first().look
	besideSmallerProse := cells[0].first().look.Size >= 1.15*next.Size && !next.Mono && !isDigits(cells[1].text())
	if !named || !besideSmallerProse {
		return []*row{whole}
	}
	return append(lineByLine(cells[0]), sideBySide(cells[1:])...)
}
