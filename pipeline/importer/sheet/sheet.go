// Package sheet reads findings from a CSV file, as spreadsheets save it.
package sheet

import (
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
)

const (
	// headerWithin is how many rows, such as a title, may stand above the header.
	headerWithin = 30
	maxColumns   = 500
	// maxLines leaves room for the million empty rows that a spreadsheet may save.
	maxLines = 2_000_000
	maxRow   = 4 << 20
)

// Format is that of spreadsheets saved as text.
var Format = importer.Format{
	Extensions: []string{".csv", ".tsv"},
	// Spreadsheets give this name to text with tabs.
	VagueExtensions: []string{".txt"},
	Read: func(_ context.Context, file importer.Source) (*importer.Report, error) {
		return Read(file.Text)
	},
}

// Read takes the file's decoded text. Its errors do not name the file.
func Read(text string) (*importer.Report, error) {
	if strings.Count(text, "\n") > maxLines {
		return nil, &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d lines", maxLines), Remedy: "Split the file"}
	}
	for _, separator := range ",;\t|" {
		// The reader holds a whole row, at some 40 bytes a cell, so each row gets an allowance.
		allowance := &io.LimitedReader{R: strings.NewReader(text), N: maxRow}
		reader := csv.NewReader(allowance)
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
		reader.TrimLeadingSpace = separator != '\t'
		for range headerWithin {
			header, err := reader.Read()
			if err != nil || allowance.N == 0 {
				break
			}
			if len(header) > maxColumns {
				continue
			}
			if c := match(header); c.complete() {
				s := &sheet{header: header, columns: c, report: &importer.Report{Format: "CSV"}}
				return s.read(reader, allowance, text)
			}
		}
	}
	return nil, &model.Problem{
		Cause: fmt.Sprintf("no finding was recognised. Looked for: a header within the first %d rows, with a column Severity (or Risk, Priority) "+
			"and a column Title (or Name, Finding, Summary, Description), divided by commas, semicolons or tabs", headerWithin),
		Remedy: "Name the columns so",
	}
}

type sheet struct {
	header []string
	columns
	report *importer.Report
}

func (s *sheet) read(reader *csv.Reader, allowance *io.LimitedReader, text string) (*importer.Report, error) {
	if err := s.unambiguous(); err != nil {
		return nil, err
	}
	for {
		start := reader.InputOffset()
		allowance.N = maxRow
		row, err := reader.Read()
		if allowance.N == 0 {
			return nil, &model.Problem{
				Cause:  fmt.Sprintf("line %d starts a row that is longer than the limit of %d MiB", 1+strings.Count(text[:start], "\n"), maxRow>>20),
				Remedy: "Shorten it, or close a quotation that it leaves open",
			}
		}
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, &model.Problem{Cause: err.Error(), Remedy: "Save the sheet as CSV again"}
		}
		at, _ := reader.FieldPos(0)
		if err := s.wellFormed(row, text[start:reader.InputOffset()], reader.Comma, at); err != nil {
			return nil, err
		}
		if s.take(row, at); len(s.report.Findings)+len(s.report.Notes) > importer.MaxFindings {
			return nil, &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d rows", importer.MaxFindings), Remedy: "Split the file"}
		}
	}
	if len(s.report.Findings) == 0 {
		return nil, &model.Problem{Cause: "no finding was recognised. Looked for: rows below the header", Remedy: "Check that the right sheet was saved"}
	}
	return s.report, nil
}

func (s *sheet) unambiguous() error {
	chosen := max(s.columns[rating], s.columns[assessed])
	for i, name := range s.header {
		if i != chosen && fold(name) == fold(s.header[chosen]) {
			return &model.Problem{
				Cause:  fmt.Sprintf("columns %d and %d are both named like %q", chosen+1, i+1, name),
				Remedy: "Rename the one that should not count",
			}
		}
	}
	return nil
}

// wellFormed refuses rows whose cells cannot be told apart. A quote inside a cell is let pass, but
// not one that is left open and swallows the rows below.
func (s *sheet) wellFormed(row []string, source string, separator rune, at int) error {
	if strings.Contains(strings.Trim(source, "\n"), "\n") {
		strict := csv.NewReader(strings.NewReader(source))
		strict.Comma, strict.TrimLeadingSpace = separator, separator != '\t'
		if _, err := strict.Read(); errors.Is(err, csv.ErrQuote) {
			return &model.Problem{
				Cause:  fmt.Sprintf("line %d opens a quotation that is not closed where its cell ends", at),
				Remedy: `Close it, and double each " inside the cell`,
			}
		}
	}
	if len(row) > len(s.header) && !blank(row[len(s.header):]) {
		return &model.Problem{
			Cause:  fmt.Sprintf("line %d has %d cells, but the header has %d", at, len(row), len(s.header)),
			Remedy: fmt.Sprintf("Put quotes around each cell that holds %q, or name the further columns", separator),
		}
	}
	return nil
}

func blank(cells []string) bool { return strings.TrimSpace(strings.Join(cells, "")) == "" }

var (
	totalRow = regexp.MustCompile(`(?i)^\W*(?:grand |sub)?totals?(?: findings| issues)?\W*(\d*)\W*$`)
	rejected = regexp.MustCompile(`(?i)^(?:false.?positive|invalid|duplicate|disputed|rejected|withdrawn)`)
)

func (s *sheet) take(row []string, at int) {
	if blank(row) || match(row) == s.columns {
		return
	}
	note := func(format string, args ...any) {
		s.report.Notes = append(s.report.Notes, fmt.Sprintf("Line %d: ", at)+fmt.Sprintf(format, args...))
	}
	if m := totalRow.FindStringSubmatch(strings.Join(row, " ")); m != nil {
		s.report.Stated.All, _ = strconv.Atoi(m[1])
		return
	}
	firstLine, _, _ := strings.Cut(s.cell(row, description), "\n")
	f := importer.Finding{ID: s.cell(row, id), Title: cmp.Or(s.cell(row, title), firstLine), Line: at, Text: s.body(row)}
	if f.Title+s.cell(row, rating)+s.cell(row, assessed) == "" {
		note("the row %.60q has no title, description or severity, and is left out.", strings.TrimSpace(strings.Join(row, " ")))
		return
	}
	f.Severity, f.Basis = s.rate(row)
	if state := s.cell(row, status); rejected.MatchString(state) {
		note("%.40q has the status %q. It is imported unless you leave it out.", cmp.Or(f.ID, f.Title), state)
	}
	s.report.Findings = append(s.report.Findings, f)
}

func (s *sheet) rate(row []string) (model.Severity, string) {
	source := rating
	if s.cell(row, assessed) != "" || s.columns[rating] < 0 {
		source = assessed
	}
	column, word := strings.TrimSpace(s.header[s.columns[source]]), s.cell(row, source)
	if word == "" {
		if severity, ok := severity.OfID(s.cell(row, id)); ok {
			return severity, "its id"
		}
		return "", fmt.Sprintf("its cell under %q is empty", column)
	}
	rated, ok := severity.Value(word)
	// A bare number is a score only where the column says so: elsewhere 1 may be the worst or the least.
	if score, err := strconv.ParseFloat(strings.Replace(word, ",", ".", 1), 64); err == nil && strings.Contains(strings.ToLower(column), "cvss") {
		rated, ok = severity.OfScore(score)
	}
	if !ok {
		return "", fmt.Sprintf("its cell under %q says %q, which is no severity that we know", column, word)
	}
	return rated, fmt.Sprintf("its cell under %q, %q", column, word)
}

// body is the description, the place, and every other cell under its column's name.
func (s *sheet) body(row []string) string {
	var body importer.Body
	used := []int{s.columns[id], s.columns[title], s.columns[rating], s.columns[assessed], s.columns[description]}
	if s.cell(row, description) != "" {
		body.Add("", row[s.columns[description]])
	}
	if place := s.cell(row, file); place != "" {
		used = append(used, s.columns[file], s.columns[line], s.columns[function])
		if lines := s.cell(row, line); lines != "" {
			place += ":" + lines
		}
		var places []string
		for one := range strings.Lines(place) {
			if one = importer.Code(one); one != "" {
				places = append(places, "- "+one)
			}
		}
		listed := strings.Join(places, "\n")
		if name := s.cell(row, function); name != "" {
			if !strings.Contains(name, "(") {
				name += "()"
			}
			listed += " - in " + importer.Code(name)
		}
		body.Add(importer.AffectedCode, listed)
	}
	for i, cell := range row[:min(len(row), len(s.header))] {
		if !slices.Contains(used, i) {
			body.Add(cmp.Or(fmt.Sprintf("%.80s", strings.TrimSpace(s.header[i])), fmt.Sprintf("Column %d", i+1)), cell)
		}
	}
	return body.String()
}
