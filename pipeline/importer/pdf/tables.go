package pdf

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// listHeading heads a column of a table that lists or counts findings.
	listHeading  = regexp.MustCompile(`(?i)^(?:(?:issue |finding )?(?:title|name)|count|total|amount|(?:#|no\.?|number) of .*|findings?|issues?)$`)
	tableHeading = regexp.MustCompile(`(?i)^(?:(?:issue |finding )?(?:title|name|id)|#|no\.?|count|total|amount|(?:#|no\.?|number) of .*|` +
		`findings?|issues?|description|severity|status|category|type)$`)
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
	rows    [][]string
	pages   []int
}

// tableAt reads the table that starts on a row, through the pages, and returns how many rows it takes.
func (d *document) tableAt(at int) (*table, int) {
	t := &table{columns: d.rows[at].cells, header: d.rows[at].text}
	if at+1 < len(d.rows) && isTableHeader(d.rows[at]) && len(d.rows[at+1].cells) == len(t.columns)+1 {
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
		if n > 0 && (places == nil || d.endsTable(t, at+n)) {
			break
		}
		texts := make([]string, len(t.columns))
		for i, c := range r.cells {
			texts[places[i]] = d.prose(c)
		}
		t.rows = append(t.rows, texts)
		t.pages = append(t.pages, r.first().page)
	}
	return t, n
}

func (d *document) endsTable(t *table, at int) bool {
	r := d.rows[at]
	statesSeverity := d.statesSeverity(r) && d.fieldsOf(r) != nil
	return r.single() || r.contents || isTableHeader(r) || statesSeverity || len(t.rows) > 1 && d.headingAt(at) != nil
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
		if slices.Contains(places, best) {
			return nil
		}
		places = append(places, best)
	}
	return places
}

func (t *table) writeTo(out *output) {
	out.blank()
	for i, cells := range t.rows {
		for j, text := range cells {
			cells[j] = strings.ReplaceAll(text, "|", `\|`)
		}
		out.add(t.pages[i], "| "+strings.Join(cells, " | ")+" |")
		if i == 0 {
			out.add(t.pages[i], "|"+strings.Repeat("---|", len(cells)))
		}
	}
}
