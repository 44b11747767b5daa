// Package sheet reads findings from the rows of a table: a CSV file, a workbook, or a tracker's export as JSON.
package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
)

// book is the tables of one file that hold findings.
type book struct {
	format string
	tables []*table
	notes  []string
}

// open reads the book by the names of its columns.
func (b book) open() (*importer.Report, error) {
	for _, t := range b.tables {
		if err := t.unambiguous(); err != nil {
			return nil, err
		}
	}
	report := b.read(importer.Mapping{})
	if len(report.Findings) == 0 && (report.Columns.Known || len(b.tables[0].rows) == 0) {
		return nil, importer.NoFindings("rows below the header", "Check that the right sheet was saved")
	}
	return report, nil
}

// read makes findings of the rows. The columns that it tells of are those of the first table.
func (b book) read(mapping importer.Mapping) *importer.Report {
	report := &importer.Report{Format: b.format, Notes: slices.Clone(b.notes)}
	for _, t := range b.tables {
		s := newSheet(t, mapping, report)
		if report.Columns == nil {
			report.Columns = s.describe(mapping)
			report.Columns.With = b.read
		}
		rated := s.complete() || mapping.Roles[importer.RoleSeverity] != ""
		if rated && s.titled() {
			for _, r := range t.rows {
				s.take(r)
			}
		}
	}
	return report
}

// sheet is a table with its columns.
type sheet struct {
	*table
	columns
	statuses map[string]importer.Status
	// fromZero is set where priorities begin at P0, so that nobody can tell what P1 is.
	fromZero bool
	report   *importer.Report
}

func newSheet(t *table, mapping importer.Mapping, report *importer.Report) *sheet {
	s := &sheet{table: t, columns: match(t), statuses: mapping.Statuses, report: report}
	spelt := t.columnNames()
	for role, name := range mapping.Roles {
		if at := slices.Index(spelt, name); at != absent || name == importer.NoColumn {
			s.assign(role, at)
		}
	}
	s.fromZero = slices.ContainsFunc(t.rows, func(r row) bool {
		number, ok := s.priority(r.cell(s.severity))
		return ok && number == 0
	})
	return s
}

// assign gives a role to the column that the user chose, and to no other.
func (s *sheet) assign(role importer.Role, at int) {
	switch role {
	case importer.RoleStatus:
		s.status = []int{at}
		s.rejecting, s.valid = nil, nil
	case importer.RoleSeverity:
		// A revised severity still outranks the column that was the severity already.
		if at != s.severity {
			s.revised, s.impact = absent, absent
		}
		s.severity = at
	case importer.RoleID:
		s.id = at
	case importer.RoleTitle:
		s.title = at
	case importer.RoleDescription:
		s.description = at
	case importer.RoleAuditor:
		s.auditor = at
	}
}

const (
	samples = 3
	// maxStatuses is more than any workflow has. A column with more is prose.
	maxStatuses = 20
)

func (s *sheet) describe(mapping importer.Mapping) *importer.Columns {
	spelt := s.columnNames()
	described := &importer.Columns{Roles: map[importer.Role]string{}, Known: match(s.table).complete()}
	for i, name := range spelt {
		if values := s.distinct(i, samples); values != nil {
			described.All = append(described.All, importer.Column{Name: name, Samples: values})
		}
	}
	rating := slices.DeleteFunc([]int{s.severity, s.revised, s.impact}, func(at int) bool { return at == absent })
	for role, at := range map[importer.Role]int{
		importer.RoleID: s.id, importer.RoleTitle: s.title, importer.RoleDescription: s.description, importer.RoleAuditor: s.auditor,
		importer.RoleStatus: first(s.status), importer.RoleSeverity: first(rating),
	} {
		if at != absent {
			described.Roles[role] = spelt[at]
		}
	}
	if mapping.Roles[importer.RoleStatus] != "" {
		for _, cell := range s.distinct(first(s.status), maxStatuses) {
			word := statusKey(cell)
			if !severity.KnownStatus(word) && !slices.Contains(described.Statuses, word) {
				described.Statuses = append(described.Statuses, word)
			}
		}
	}
	return described
}

// "Total;2", "Grand total findings: 12"
var totalRow = regexp.MustCompile(`(?i)^\W*(?:grand |sub)?totals?(?: findings| issues)?\W*(\d*)\W*$`)

func (s *sheet) isHeader(r row) bool {
	for i, name := range s.header {
		if !strings.EqualFold(r.cell(i), strings.TrimSpace(name)) {
			return false
		}
	}
	return true
}

func (s *sheet) take(r row) {
	if s.isHeader(r) {
		return
	}
	whole := strings.TrimSpace(strings.Join(r.cells, " "))
	if m := totalRow.FindStringSubmatch(whole); m != nil {
		s.report.Stated.All, _ = strconv.Atoi(m[1])
		return
	}
	firstLine, _, _ := strings.Cut(r.cell(s.description), "\n")
	f := importer.Finding{
		ID: r.cell(s.id), Title: cmp.Or(r.cell(s.title), firstLine), Auditor: r.shared(s.auditor), Line: r.line, Text: s.body(r),
	}
	if f.Title+r.cell(s.severity)+r.cell(s.revised) == "" {
		note := fmt.Sprintf("Line %d: the row %.60q has no title, description or severity, and is left out.", r.line, whole)
		s.report.Notes = append(s.report.Notes, note)
		return
	}
	s.rate(r, &f)
	f.Verdict = s.verdict(r)
	if f.Auditor != "" && !isNothing(r.shared(s.group)) {
		f.Judged.Group = r.shared(s.group)
	}
	s.report.Findings = append(s.report.Findings, f)
}

// shared is cell for a column whose value may span several rows.
func (r row) shared(column int) string { return cmp.Or(r.cell(column), r.merged[column]) }

// body is the description, the place, and every other cell under its column's name.
func (s *sheet) body(r row) string {
	var body importer.Body
	used := []int{s.id, s.title, s.severity, s.revised, s.description}
	if r.cell(s.description) != "" {
		body.Add("", r.cells[s.description])
	}
	if r.cell(s.file) != "" {
		used = append(used, s.file, s.line, s.function)
		body.Add(importer.AffectedCode, s.places(r))
	}
	for i, cell := range r.cells[:min(len(r.cells), len(s.header))] {
		if !slices.Contains(used, i) {
			body.Add(cmp.Or(fmt.Sprintf("%.80s", strings.TrimSpace(s.header[i])), fmt.Sprintf("Column %d", i+1)), cell)
		}
	}
	return body.String()
}

func (s *sheet) places(r row) string {
	files := r.cell(s.file)
	if lines := r.cell(s.line); lines != "" {
		files += ":" + lines
	}
	var places []string
	for file := range strings.Lines(files) {
		if code := importer.Code(file); code != "" {
			places = append(places, "- "+code)
		}
	}
	listed := strings.Join(places, "\n")
	function := r.cell(s.function)
	if function == "" {
		return listed
	}
	if !strings.Contains(function, "(") {
		function += "()"
	}
	return listed + " - in " + importer.Code(function)
}
