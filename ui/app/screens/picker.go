package screens

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// picker is a list with a filter, above the evidence for the row under the cursor.
type picker struct {
	display *display
	// follow carries out what a choice returns.
	follow func(flow.Outcome, error) error
	source flow.Picker
	// cells and haystack are the rows made safe to show, and lower-cased to search.
	cells    [][]string
	haystack []string
	ticked   []bool
	// shown are the rows that pass the filter; cursor indexes it.
	shown  []int
	cursor int
	window scroller

	filter    textinput.Model
	filtering bool

	detail    *panes
	detailRow int
	// inDetail sends the scrolling keys to the evidence.
	inDetail   bool
	zoomed     bool
	listHeight int
}

func (d *display) newPicker(source flow.Picker, follow func(flow.Outcome, error) error) *picker {
	p := &picker{display: d, follow: follow, filter: newInput(d.theme, "/"), filtering: source.Search}
	p.load(source)
	return p
}

func (p *picker) load(source flow.Picker) {
	n := len(source.Rows)
	p.source, p.detail = source, nil
	p.cells = make([][]string, n)
	p.haystack = make([]string, n)
	p.ticked = make([]bool, n)
	for i, row := range source.Rows {
		for _, cell := range row.Cells {
			p.cells[i] = append(p.cells[i], escape.Line(cell))
		}
		p.ticked[i] = row.Ticked
	}
	p.sift()
}

// sift keeps the rows that hold every word of the filter; those that show the words come first.
func (p *picker) sift() {
	words := strings.Fields(strings.ToLower(p.filter.Value()))
	holds := func(s string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(s, word) })
	}
	var deeper []int
	p.shown = nil
	for i, cells := range p.cells {
		visible := strings.ToLower(strings.Join(cells, " "))
		if holds(visible) {
			p.shown = append(p.shown, i)
			continue
		}
		if p.haystack[i] == "" {
			p.haystack[i] = visible + " " + strings.ToLower(p.source.Rows[i].Search)
		}
		if holds(p.haystack[i]) {
			deeper = append(deeper, i)
		}
	}
	p.shown = append(p.shown, deeper...)
	p.Scroll(0)
}

func (p *picker) Scroll(rows int) { p.cursor = max(min(p.cursor+rows, len(p.shown)-1), 0) }
func (p *picker) Page(pages int)  { p.Scroll(pages * max(p.window.height-1, 1)) }
func (p *picker) Home()           { p.cursor = 0 }
func (p *picker) End()            { p.Scroll(len(p.shown)) }

func (p *picker) typing() bool { return p.filtering }

func (p *picker) typed(key tea.KeyMsg) {
	p.filter, _ = p.filter.Update(key)
	p.cursor = 0
	p.sift()
}

func (p *picker) wheel(x, y, lines int) {
	if y >= p.listHeight && p.detail != nil {
		p.detail.wheel(x, y-p.listHeight, lines)
	} else {
		p.Scroll(lines / wheelLines)
	}
}

// current is the row under the cursor, if there is one.
func (p *picker) current() []int { return p.shown[p.cursor:min(p.cursor+1, len(p.shown))] }

func (p *picker) tickedRows() (rows []int) {
	for i, ticked := range p.ticked {
		if ticked {
			rows = append(rows, i)
		}
	}
	return rows
}

func (p *picker) keys() []binding { return p.keysWith(p.choiceKeys()) }

func (p *picker) choiceKeys() []binding {
	rows := p.tickedRows()
	usesCursor := !p.source.Ticks || p.source.OrCursor && rows == nil
	if usesCursor {
		rows = p.current()
	}
	var own []binding
	for _, choice := range p.source.Choices {
		choose := func() error { return p.follow(choice.Do(rows)) }
		key := bind(choice.Key, choice.Label, cmp.Or(choice.Help, choice.Label), choose)
		key.essential = choice.Key == "enter"
		own = append(own, key.unless(len(p.source.Rows) == 0 || usesCursor && len(rows) == 0, "no row is shown"))
	}
	return own
}

// keysWith adds the keys that every list has to its own.
func (p *picker) keysWith(own []binding) []binding {
	if p.filtering {
		return []binding{
			move("enter", "", func() { p.filtering = false }, "enter", "tab").labelled("keep the filter"),
			move("↑↓", "", func() { p.Scroll(1) }, "down").labelled("move"),
			move("↑", "", func() { p.Scroll(-1) }, "up"),
			move("esc", "", p.clearFilter, "esc").labelled("clear"),
		}
	}
	if p.source.Ticks {
		own = append(own,
			move("space", "tick or untick the row", func() { p.tick(p.current()); p.Scroll(1) }, " ").labelled("tick"),
			move("*", "tick or untick all rows shown", func() { p.tick(p.shown) }, "*", "ctrl+a"),
		)
	}
	own = append(own, move("/", "filter the rows", func() { p.filtering, p.inDetail = true, false }, "/").labelled("filter"))
	if p.source.Detail != nil {
		own = append(own, move("tab", "go between the list and its evidence", p.tab, "tab").labelled("pane"))
	}
	if p.inDetail && p.detail != nil {
		own = append(own, slices.DeleteFunc(p.detail.keys(), func(b binding) bool { return strings.HasSuffix(b.keys[0], "tab") })...)
	} else {
		if p.detail != nil && len(p.detail.source) > 0 {
			own = append(own, p.detail.editKey())
		}
		if p.source.Detail != nil {
			zoom := func() { p.zoomed = !p.zoomed }
			own = append(own, move("z", "give the list all the room, or share it again", zoom, "z"))
		}
		own = append(own, scrollKeys(p)...)
	}
	if p.filter.Value() != "" {
		return append(own, move("esc", "clear the filter", p.clearFilter, "esc").labelled("clear filter").always())
	}
	return append(own, p.display.closeKey().unless(len(p.display.stack) == 1, "this is the first screen"))
}

func (p *picker) clearFilter() {
	was := slices.Clone(p.current())
	p.filter.Reset()
	p.filtering = false
	p.sift()
	if len(was) > 0 {
		p.cursor = was[0]
	}
}

func (p *picker) tick(rows []int) {
	on := slices.ContainsFunc(rows, func(i int) bool { return !p.ticked[i] })
	for _, i := range rows {
		p.ticked[i] = on
	}
}

// tab goes from the list through each pane of the evidence and back.
func (p *picker) tab() {
	switch {
	case p.detail == nil || len(p.detail.source) == 0:
	case !p.inDetail:
		p.inDetail, p.detail.focus = true, 0
	case p.detail.focus+1 < len(p.detail.source):
		p.detail.focus++
	default:
		p.inDetail = false
		p.detail.focus, p.detail.zoomed = 0, false
	}
}

func (p *picker) draw(width, height int) []string {
	var search []string
	if p.filtering || p.filter.Value() != "" {
		search = []string{" " + drawInput(&p.filter, p.filtering, width-4)}
	}
	height -= len(search)
	p.listHeight = height
	p.loadDetail()
	if p.detail == nil || len(p.detail.source) == 0 || height < 10 || p.zoomed && !p.inDetail {
		return append(p.drawList(width, height), search...)
	}
	// Rows that one key acts on together should be seen together.
	share := height * 2 / 5
	switch {
	case p.source.OrCursor:
		share = height / 2
	case p.source.Ticks:
		share = height * 3 / 5
	}
	frame := 2 + min(len(p.source.Header), 1)
	p.listHeight = min(len(p.source.Rows)+frame, max(share, 5))
	if p.inDetail {
		p.listHeight = frame + 1
	}
	p.detail.unfocused = !p.inDetail
	return slices.Concat(p.drawList(width, p.listHeight), p.detail.draw(width, height-p.listHeight), search)
}

// loadDetail keeps the evidence in step with the cursor.
func (p *picker) loadDetail() {
	if row := p.current(); p.source.Detail == nil || len(row) == 0 {
		p.detail = nil
	} else if p.detail == nil || p.detailRow != row[0] {
		p.detail, p.detailRow = newPanes(p.display, p.source.Detail(row[0])), row[0]
	}
}

func (p *picker) drawList(width, height int) []string {
	b := box{title: p.source.Title, tag: fmt.Sprintf("%d/%d", min(p.cursor+1, len(p.shown)), len(p.shown))}
	if p.source.Ticks {
		b.tag = fmt.Sprintf("%d ticked, %s", len(p.tickedRows()), b.tag)
	}
	room, rows := b.inner(width, height)
	if len(p.shown) == 0 {
		empty := cmp.Or(p.source.Empty, "There is nothing here.")
		if len(p.cells) > 0 {
			empty = "No row matches the filter. Esc clears it."
		}
		return b.draw(p.display.theme, paragraph(p.display.theme.Quiet, empty, "", room), width, height)
	}
	var lines []string
	indent := ansi.StringWidth(p.lead(0, false))
	widths := columnWidths(append([][]string{p.source.Header}, p.cells...), room-indent)
	if p.source.Header != nil {
		lines = append(lines, p.display.theme.Quiet.Render(strings.Repeat(" ", indent)+inColumns(p.source.Header, widths)))
		rows--
	}
	p.window.follow(p.cursor, len(p.shown), rows)
	for at := p.window.offset; at < min(p.window.offset+rows, len(p.shown)); at++ {
		i := p.shown[at]
		style := toned(p.display.theme, p.source.Rows[i].Tone)
		if at == p.cursor {
			style = p.display.theme.Cursor
		}
		lines = append(lines, style.Render(fit(strings.TrimRight(p.lead(i, at == p.cursor)+inColumns(p.cells[i], widths), " "), room)))
	}
	return b.draw(p.display.theme, lines, width, height)
}

func inColumns(cells []string, widths []int) string {
	fitted := make([]string, len(cells))
	for c, cell := range cells {
		fitted[c] = fit(cell, widths[c])
	}
	return strings.Join(fitted, "  ")
}

func (p *picker) lead(row int, cursor bool) string {
	lead := "  "
	if cursor {
		lead = "▸ "
	}
	switch {
	case !p.source.Ticks:
		return lead
	case p.ticked[row]:
		return lead + "[x] "
	}
	return lead + "[ ] "
}

// columnWidths takes room from the widest columns until the rows fit.
func columnWidths(rows [][]string, room int) []int {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if len(cell) > widths[i] {
				widths[i] = min(max(widths[i], ansi.StringWidth(cell)), room)
			}
		}
	}
	excess := 2*len(widths) - 2 - room
	for _, w := range widths {
		excess += w
	}
	for ; excess > 0 && slices.Max(widths) > 1; excess-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}
