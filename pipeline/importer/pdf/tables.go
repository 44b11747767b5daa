package pdf

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/importer/pdf/pages"
)

var (
	// listHeading heads a column of a table that lists or counts findings.
	listHeading = regexp.MustCompile(`(?i)^(?:(?:issue |finding )?(?:title|name)|count|total|amount|` +
		`(?:#|no\.?|number) of .*|findings?|issues?)$`)
	tableHeading = regexp.MustCompile(`(?i)^(?:(?:issue |finding )?(?:title|name|id)|#|no\.?|count|total|amount|(?:#|no\.?|number) of .*|` +
		`findings?|issues?|description|severity|status|categor(?:y|ies)|type|` +
		`found|level|score|definition|meaning|explanation|criteria|color|colour|action(?: required)?)$`)
)

func isTableHeader(r *row) bool {
	headings := 0
	for _, c := range r.cells {
		if tableHeading.MatchString(c.text()) {
			headings++
		}
	}
	return headings >= 2 && 2*headings > len(r.cells) || headings >= 3
}

// table is rows whose cells stand in the columns of the first.
type table struct {
	columns []cell
	header  string
	rows    [][]cell
	// headed is set where the first row names the columns.
	headed bool
	pages  []int
}

// tableAt reads the table that starts on a row, through the pages, and returns how many rows it takes.
func (d *document) tableAt(at int) (*table, int) {
	if at+1 < len(d.rows) {
		d.rows[at] = d.rows[at].splitOver(d.rows[at+1])
	}
	t := &table{columns: d.rows[at].cells, header: d.rows[at].text, headed: isTableHeader(d.rows[at])}
	if t.headed && at+1 < len(d.rows) && len(d.rows[at+1].cells) == len(t.columns)+1 {
		// The column of titles or numbers may have no header.
		next := d.rows[at+1].cells
		if next[0].right() < t.columns[0].left() {
			t.columns = append([]cell{next[0]}, t.columns...)
		}
	}
	n := 0
	for ; at+n < len(d.rows); n++ {
		r := d.rows[at+n]
		if n > 0 && r.text == t.header {
			continue
		}
		places := t.places(r)
		if n > 0 && (places == nil || !d.goesOn(t, at+n)) {
			break
		}
		if !r.single() {
			t.rows = append(t.rows, make([]cell, len(t.columns)))
			t.pages = append(t.pages, r.first().page)
		}
		for i, c := range r.cells {
			last := t.rows[len(t.rows)-1]
			last[places[i]] = append(last[places[i]], c...)
		}
	}
	return t, n
}

// splitOver parts the names of columns that stand as close as words, if that gives one for each cell of the next row.
func (r *row) splitOver(next *row) *row {
	if len(r.cells) >= len(next.cells) {
		return r
	}
	var cells []cell
	for _, c := range r.cells {
		l := c.first()
		if len(c) > 1 || !slices.ContainsFunc(l.words, func(w pages.Word) bool { return severityLabel.MatchString(w.Text) }) {
			cells = append(cells, c)
			continue
		}
		for i := range l.words {
			cells = append(cells, cell{newLine(l.words[i:i+1], l.page)})
		}
	}
	if len(cells) != len(next.cells) {
		return r
	}
	return newRow(cells...)
}

// goesOn reports whether a row that fits the columns belongs to the table. In a table that is set larger than the
// body, the rest of a cell looks like a heading.
func (d *document) goesOn(t *table, at int) bool {
	r := d.rows[at]
	if r.single() {
		return d.restOfCell(t, at) && (startsLower(r.text) || !d.endsTable(at))
	}
	return !d.endsTable(at)
}

// restOfCell reports whether a single line belongs to the row above, as when a cell goes on over the page.
func (d *document) restOfCell(t *table, at int) bool {
	l := d.rows[at].first()
	above := t.rows[len(t.rows)-1]
	column := t.places(d.rows[at])[0]
	for i, c := range above {
		if i != column && c != nil && c.overlap(cell{l}) > 0 {
			return false
		}
	}
	if above[column] == nil || startsEntry(l) || len(above[column]) > maxHeadingLines {
		return false
	}
	last := above[column].last()
	aligned := l.left() > last.left()-l.look.Size && l.left() < last.right()
	directlyBelow := l.page == last.page && d.close(last, l)
	overleaf := l.page > last.page && column > 0 && startsLower(l.text)
	return aligned && (directlyBelow || overleaf)
}

func (d *document) endsTable(at int) bool {
	r := d.rows[at]
	statesSeverity := d.statesSeverity(r) && d.fieldsOf(r) != nil
	return r.contents || isTableHeader(r) || statesSeverity || d.headingAt(at) != nil
}

// places returns the column of each cell, or nil if the row does not fit.
func (t *table) places(r *row) (places []int) {
	for i, c := range r.cells {
		best := 0
		for j, column := range t.columns {
			if c.overlap(column) > c.overlap(t.columns[best]) {
				best = j
			}
		}
		if len(r.cells) == len(t.columns) {
			best = i
		}
		// A justified cell falls into several.
		if slices.Contains(places, best) && (!t.headed || len(r.cells) <= len(t.columns)) {
			return nil
		}
		places = append(places, best)
	}
	return places
}

func (w *writer) writeTable(t *table) {
	w.out.blank()
	for i, cells := range t.rows {
		texts := make([]string, len(cells))
		for j, c := range cells {
			texts[j] = strings.ReplaceAll(w.prose(c), "|", `\|`)
		}
		w.out.add(t.pages[i], "| "+strings.Join(texts, " | ")+" |")
		if i == 0 {
			w.out.add(t.pages[i], "|"+strings.Repeat("---|", len(cells)))
		}
	}
}
