package markdown

import (
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/importer/severity"
)

// listed is a row of a report's own table of findings.
type listed struct {
	label
	at     int
	status string
}

// rowIndex has the rows by id and by title. A key that two rows with different severities share tells nothing.
type rowIndex map[string]listed

func (p *preface) rows() rowIndex {
	index := rowIndex{}
	for _, row := range p.index {
		for _, key := range []string{row.key(), words(row.title)} {
			other, seen := index[key]
			index[key] = row
			if seen && (other.severity != row.severity || other.status != row.status) {
				index[key] = listed{label: label{severity: sharedSeverity(other, row)}}
			}
		}
	}
	delete(index, "")
	return index
}

func sharedSeverity(a, b listed) model.Severity {
	if a.severity != b.severity {
		return ""
	}
	return a.severity
}

func (index rowIndex) of(f *span) listed {
	if row := index[f.name]; row.severity != "" || f.id == "" {
		return row
	}
	return index[f.key()]
}

// readIndex reads a table that lists findings with their severities. One with new ids alone continues the list; else the longest counts.
func (p *preface) readIndex(t table) {
	rows := t.listedRows()
	onlyNewIDs := !slices.ContainsFunc(rows, func(row listed) bool { return !row.coded || p.indexed[row.key()] })
	switch {
	case onlyNewIDs && (len(p.index) == 0 || p.index[0].coded):
		p.index = append(p.index, rows...)
	case len(rows) > len(p.index):
		p.index = rows
	}
	for _, row := range rows {
		p.indexed[row.key()] = true
	}
}

func (t table) listedRows() (rows []listed) {
	id, title := t.column(idColumn), t.column(titleColumn)
	rated, status := t.ratingColumn(), t.column(standingColumn)
	if id < 0 && title < 0 && rated > 0 && t.cell(0, 0) == "" {
		title = 0
	}
	// "Severity | Description" explains the scale.
	titled := title >= 0 && !strings.EqualFold(t.cell(0, title), "description")
	if rated < 0 || id < 0 && !titled {
		return nil
	}
	for row := 1; row < len(t.rows); row++ {
		l := readLabel(strings.TrimSpace(t.cell(row, id) + " " + t.cell(row, title)))
		l.severity, _ = severity.Cell(t.cell(row, rated))
		if l.severity != "" && (l.coded || l.title != "") {
			rows = append(rows, listed{label: l, at: t.lines[row], status: t.cell(row, status)})
		}
	}
	return rows
}

// ratingColumn takes a level or an impact for the severity, in a table of statuses that has no other half of a rating.
func (t table) ratingColumn() int {
	rated := t.column(severityColumn)
	if rated < 0 && t.column(likelihoodColumn) < 0 && t.column(standingColumn) >= 0 {
		return t.column(levelColumn)
	}
	return rated
}
