package sheet

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/xuri/excelize/v2"

	"auditdesk/model"
	"auditdesk/model/importer"
)

// maxUnpacked bounds a workbook once it is unzipped. Within it, the library keeps nothing in temporary files.
const maxUnpacked = 64 << 20

// Workbook is the format of Excel, which other spreadsheets save too.
var Workbook = importer.Format{
	Extensions: []string{".xlsx"},
	Binary:     true,
	Recognises: func(file importer.Source) bool {
		return bytes.HasPrefix(file.Data, []byte("PK\x03\x04")) && bytes.Contains(file.Data, []byte("xl/workbook.xml"))
	},
	Read: readWorkbook,
}

func unreadableWorkbook(cause any) error {
	return &model.Problem{Cause: fmt.Sprintf("is a workbook that cannot be read: %v", cause), Remedy: "Save it again, or as CSV UTF-8"}
}

func readWorkbook(ctx context.Context, source importer.Source) (report *importer.Report, err error) {
	// The library trusts some of the numbers in a file.
	defer func() {
		if cause := recover(); cause != nil {
			report, err = nil, unreadableWorkbook(cause)
		}
	}()
	limits := excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxUnpacked}
	file, err := excelize.OpenReader(bytes.NewReader(source.Data), limits)
	if err != nil {
		return nil, unreadableWorkbook(err)
	}
	defer file.Close()
	var tables []*table
	var notes []string
	for _, name := range file.GetSheetList() {
		if visible, _ := file.GetSheetVisible(name); !visible { // The name is the file's own.
			notes = append(notes, fmt.Sprintf("The sheet %q is hidden, and is not read.", name))
			continue
		}
		t, err := readSheet(ctx, file, name)
		if err != nil {
			return nil, err
		}
		if t != nil {
			tables = append(tables, t)
		}
	}
	if tables == nil {
		return nil, importer.NoFindings("a sheet with a header and rows below it", "Check that it is the right workbook")
	}
	return chooseSheets(tables, notes).open()
}

// readSheet returns nil for a sheet without a table.
func readSheet(ctx context.Context, file *excelize.File, name string) (*table, error) {
	source, err := file.Rows(name)
	if err != nil {
		return nil, unreadableWorkbook(err)
	}
	defer source.Close()
	t := &table{name: name}
	for line := 1; line <= maxLines && source.Next(); line++ {
		cells, err := source.Columns()
		if err != nil {
			return nil, unreadableWorkbook(err)
		}
		if len(cells) > maxColumns && !blank(cells[maxColumns:]) {
			return nil, unreadableWorkbook(fmt.Sprintf("row %d of %q has more than the limit of %d columns", line, name, maxColumns))
		}
		cells = slices.Clone(cells[:min(len(cells), maxColumns)])
		if err := cmp.Or(ctx.Err(), t.add(row{cells: cells, line: line})); err != nil {
			return nil, err
		}
	}
	at, _ := findHeader(t.rows[:min(len(t.rows), headerWithin)])
	if at == absent {
		return nil, nil
	}
	t.header, t.rows = t.rows[at].cells, t.rows[at+1:]
	// A row ends at its last filled cell, and so does the header.
	for _, r := range t.rows {
		t.header = append(t.header, make([]string, max(0, len(r.cells)-len(t.header)))...)
	}
	return t, markMerged(file, t)
}

// markMerged tells each row of the cells above it that reach down to it.
func markMerged(file *excelize.File, t *table) error {
	ranges, err := file.GetMergeCells(t.name)
	if err != nil {
		return unreadableWorkbook(err)
	}
	for _, merged := range ranges {
		// A range that cannot be read comes out as 0 or less, and covers no row.
		column, top, _ := excelize.CellNameToCoordinates(merged.GetStartAxis())
		_, bottom, _ := excelize.CellNameToCoordinates(merged.GetEndAxis())
		from, _ := slices.BinarySearchFunc(t.rows, top+1, func(r row, line int) int { return cmp.Compare(r.line, line) })
		for i := from; i < len(t.rows) && t.rows[i].line <= bottom; i++ {
			if t.rows[i].merged == nil {
				t.rows[i].merged = map[int]string{}
			}
			t.rows[i].merged[column-1] = strings.TrimSpace(merged.GetCellValue())
		}
	}
	return nil
}

// chooseSheets takes each sheet with titles and severities, unless it only sums up a fuller one. Where there is none,
// as beside a cover or a legend, it takes the fullest.
func chooseSheets(tables []*table, notes []string) book {
	fullest := slices.Clone(tables)
	slices.SortStableFunc(fullest, func(a, b *table) int { return cmp.Compare(b.size(), a.size()) })
	taken := map[*table]bool{}
	titles := map[string]bool{}
	for _, t := range fullest {
		c := match(t)
		if !c.complete() || c.title == absent {
			continue
		}
		for _, r := range t.rows {
			title := strings.ToLower(r.cell(c.title))
			if title != "" && !titles[title] && !totalRow.MatchString(title) {
				taken[t] = true
			}
			titles[title] = true
		}
	}
	if !slices.ContainsFunc(tables, func(t *table) bool { return taken[t] }) {
		taken[fullest[0]] = true
	}
	b := book{format: "Excel", notes: notes}
	for _, t := range tables {
		if taken[t] {
			b.tables = append(b.tables, t)
		} else {
			b.notes = append(b.notes, fmt.Sprintf("The sheet %q is not read: it lacks titles or severities, or repeats another's.", t.name))
		}
	}
	return b
}

func (t *table) size() int {
	size := 0
	for _, r := range t.rows {
		size += len(strings.Join(r.cells, ""))
	}
	return size
}
