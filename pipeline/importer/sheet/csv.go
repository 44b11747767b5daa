package sheet

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
)

const (
	// maxLines leaves room for the million empty rows that a spreadsheet may save.
	maxLines = 2_000_000
	maxRow   = 4 << 20
)

// CSV is the format of spreadsheets saved as text.
var CSV = importer.Format{
	Extensions: []string{".csv", ".tsv"},
	// Spreadsheets give this name to text with tabs.
	VagueExtensions: []string{".txt"},
	Read:            readCSV,
}

func readCSV(_ context.Context, file importer.Source) (*importer.Report, error) {
	if strings.Count(file.Text, "\n") > maxLines {
		return nil, &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d lines", maxLines), Remedy: "Split the file"}
	}
	found := findLayout(file.Text)
	// Any prose has commas, so plain text has to name its columns.
	if found.width == 0 || !found.known && file.Extension() == ".txt" {
		return nil, importer.NoFindings(
			fmt.Sprintf("a header within the first %d rows and rows below it, divided by commas, semicolons or tabs", headerWithin),
			"Check that the right sheet was saved")
	}
	t, err := newRows(file.Text, found.separator).table(found.header)
	if err != nil {
		return nil, err
	}
	return book{format: "CSV", tables: []*table{t}}.open()
}

// layout is how a file's cells are divided, and which of its rows is the header.
type layout struct {
	separator     rune
	header, width int
	known         bool
}

// findLayout takes the first separator under which the header is known, else the one that gives the widest.
func findLayout(text string) layout {
	var widest layout
	for _, separator := range ",;\t|" {
		var top []row
		for source := newRows(text, separator); len(top) < headerWithin; {
			r, _, err := source.next()
			if err != nil {
				break
			}
			top = append(top, r)
		}
		at, known := findHeader(top)
		if at == absent {
			continue
		}
		found := layout{separator: separator, header: at, width: filledCells(top[at].cells), known: known}
		if known {
			return found
		}
		if found.width > widest.width {
			widest = found
		}
	}
	return widest
}

// rows reads a file row by row.
type rows struct {
	text   string
	reader *csv.Reader
	// The reader holds a whole row, at some 40 bytes a cell, so each row gets an allowance.
	allowance *io.LimitedReader
}

func newRows(text string, separator rune) *rows {
	allowance := &io.LimitedReader{R: strings.NewReader(text)}
	reader := newReader(allowance, separator)
	reader.LazyQuotes = true
	return &rows{text: text, reader: reader, allowance: allowance}
}

func newReader(source io.Reader, separator rune) *csv.Reader {
	reader := csv.NewReader(source)
	reader.Comma = separator
	reader.FieldsPerRecord = -1
	reader.TrimLeadingSpace = separator != '\t'
	return reader
}

// next returns a row and its source, or io.EOF.
func (r *rows) next() (row, string, error) {
	start := r.reader.InputOffset()
	r.allowance.N = maxRow
	cells, err := r.reader.Read()
	switch {
	case r.allowance.N == 0:
		line := 1 + strings.Count(r.text[:start], "\n")
		return row{}, "", &model.Problem{
			Cause:  fmt.Sprintf("line %d starts a row that is longer than the limit of %d MiB", line, maxRow>>20),
			Remedy: "Shorten it, or close a quotation that it leaves open",
		}
	case errors.Is(err, io.EOF):
		return row{}, "", err
	case err != nil:
		return row{}, "", &model.Problem{Cause: err.Error(), Remedy: "Save the sheet as CSV again"}
	}
	line, _ := r.reader.FieldPos(0)
	return row{cells: cells, line: line}, r.text[start:r.reader.InputOffset()], nil
}

func (r *rows) table(header int) (*table, error) {
	t := &table{}
	for i := 0; ; i++ {
		next, source, err := r.next()
		switch {
		case errors.Is(err, io.EOF):
			return t, nil
		case err != nil:
			return nil, err
		case i <= header:
			t.header = next.cells
			continue
		}
		if err := r.wellFormed(next, source, len(t.header)); err != nil {
			return nil, err
		}
		if err := t.add(next); err != nil {
			return nil, err
		}
	}
}

// wellFormed refuses rows whose cells cannot be told apart. A quote inside a cell is let pass, but
// not one that is left open and swallows the rows below.
func (r *rows) wellFormed(next row, source string, width int) error {
	if strings.Contains(strings.Trim(source, "\n"), "\n") {
		if _, err := newReader(strings.NewReader(source), r.reader.Comma).Read(); errors.Is(err, csv.ErrQuote) {
			return &model.Problem{
				Cause:  fmt.Sprintf("line %d opens a quotation that is not closed where its cell ends", next.line),
				Remedy: `Close it, and double each " inside the cell`,
			}
		}
	}
	if len(next.cells) > width && !blank(next.cells[width:]) {
		return &model.Problem{
			Cause:  fmt.Sprintf("line %d has %d cells, but the header has %d", next.line, len(next.cells), width),
			Remedy: fmt.Sprintf("Put quotes around each cell that holds %q, or name the further columns", r.reader.Comma),
		}
	}
	return nil
}
