package sheet

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
)

const (
	// headerWithin is how many rows, such as a title, may stand above the header.
	headerWithin = 30
	maxColumns   = 500
)

// table is a sheet's cells, whatever file they came from.
type table struct {
	// name is that of a workbook's sheet.
	name   string
	header []string
	// rows are those below the header that are not blank.
	rows []row
}

type row struct {
	cells []string
	// line counts from 1, or is 0.
	line int
	// merged has the value of each cell that is merged with one above it.
	merged map[int]string
}

func (r row) cell(column int) string {
	if column == absent || column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column])
}

func blank(cells []string) bool { return filledCells(cells) == 0 }

func filledCells(cells []string) int {
	n := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// findHeader returns which of the first rows is the header: the first whose names we know, else the first that is about
// as wide as the table. It is absent where there is no table.
func findHeader(top []row) (at int, known bool) {
	widest := 0
	for i, r := range top {
		if len(r.cells) > maxColumns {
			continue
		}
		if match(&table{header: r.cells}).complete() {
			return i, true
		}
		widest = max(widest, filledCells(r.cells))
	}
	at = slices.IndexFunc(top, func(r row) bool { return len(r.cells) <= maxColumns && filledCells(r.cells) > max(1, widest/2) })
	if at == len(top)-1 {
		return absent, false
	}
	return at, false
}

func (t *table) add(r row) error {
	if !blank(r.cells) {
		t.rows = append(t.rows, r)
	}
	if len(t.rows) > importer.MaxFindings {
		return importer.TooMany("rows")
	}
	return nil
}

func (t *table) empty(column int) bool {
	return !slices.ContainsFunc(t.rows, func(r row) bool { return r.cell(column) != "" })
}

// longestRating tells a rating such as "Very high" from a sentence.
const longestRating = 24

// prose reports whether all of a column's cells are too long to be ratings.
func (t *table) prose(column int) bool {
	short := func(r row) bool { return r.cell(column) != "" && len(r.cell(column)) <= longestRating }
	return !t.empty(column) && !slices.ContainsFunc(t.rows, short)
}

// distinct returns a column's first different values.
func (t *table) distinct(column, limit int) []string {
	var values []string
	for _, r := range t.rows {
		if value := r.cell(column); value != "" && len(values) < limit && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	return values
}

// columnNames are the headers as the user's answers spell them: no two alike, and none like another kind of answer.
func (t *table) columnNames() []string {
	taken := map[string]bool{"": true, importer.NoColumn: true, model.Skip: true, model.Undo: true, model.Noted: true}
	spelt := make([]string, len(t.header))
	for i, header := range t.header {
		name := strings.TrimSpace(fmt.Sprintf("%.80s", wording.OneLine(header)))
		for taken[strings.ToLower(name)] {
			name = strings.TrimSpace(fmt.Sprintf("%s column %d", name, i+1))
		}
		spelt[i], taken[strings.ToLower(name)] = name, true
	}
	return spelt
}

// unambiguous refuses a header in which two columns could be the severity.
func (t *table) unambiguous() error {
	c := match(t)
	for _, chosen := range []int{c.severity, c.revised} {
		for i, name := range t.header {
			if chosen != absent && i != chosen && fold(name) == fold(t.header[chosen]) && !t.empty(i) {
				return &model.Problem{
					Cause:  fmt.Sprintf("columns %d and %d are both named like %q", chosen+1, i+1, name),
					Remedy: "Rename the one that should not count",
				}
			}
		}
	}
	return nil
}
