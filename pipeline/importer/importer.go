// Package importer turns an audit report, as its authors gave it, into a campaign.
package importer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/shared/input"
)

// Read finds the findings in a report. It never returns a report without any.
func Read(ctx context.Context, path string) (*importer.Report, error) {
	data, err := input.Read(path)
	if err != nil {
		return nil, err
	}
	report, err := Parse(ctx, filepath.Base(path), data)
	if problem, ok := errors.AsType[*model.Problem](err); ok {
		problem.File = path
	}
	return report, err
}

// Parse is Read for a file's name and bytes.
func Parse(ctx context.Context, name string, data []byte) (*importer.Report, error) {
	file := importer.Source{Name: name, Data: data, Progress: func(model.Progress) {}}
	if !isBinary(file) {
		file.Text = input.Text(data)
		if problem := unreadable(name, data, file.Text); problem != nil {
			return nil, problem
		}
		// A file in UTF-16 cannot be kept byte for byte inside one in UTF-8.
		file.Saved = strings.TrimPrefix(string(data), "\uFEFF")
		if bytes.HasPrefix(data, []byte{0xff, 0xfe}) || bytes.HasPrefix(data, []byte{0xfe, 0xff}) {
			file.Saved = file.Text
		}
	}
	report, err := readAs(ctx, file)
	if err != nil {
		return nil, err
	}
	if len(report.Findings) > importer.MaxFindings {
		return nil, &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d findings", importer.MaxFindings), Remedy: "Split the file"}
	}
	if !utf8.ValidString(file.Saved) {
		report.Notes = slices.Insert(report.Notes, 0, "The file is not in UTF-8, so some characters show as \uFFFD. Save it as UTF-8 to mend them.")
	}
	report.File = name
	complete(report.Findings)
	return report, nil
}

var markdownHeading = regexp.MustCompile(`(?m)^#{1,6} `)

// unreadable says how to convert a file of a kind that we do not read.
func unreadable(name string, data []byte, text string) *model.Problem {
	head := strings.ToLower(strings.TrimSpace(text[:min(len(text), 1024)]))
	switch extension := strings.ToLower(filepath.Ext(name)); {
	case extension == ".pdf" || bytes.HasPrefix(data, []byte("%PDF-")):
		return &model.Problem{
			Cause: "is a PDF, whose headings cannot be read reliably",
			Remedy: "Ask the auditor for the markdown, or convert it with a tool that keeps headings, such as " +
				"`docling REPORT.pdf --to md`. Then import the .md file, and compare the counts with the PDF's",
		}
	case slices.Contains([]string{".xlsx", ".xls", ".ods", ".numbers"}, extension):
		return &model.Problem{Cause: "is a workbook", Remedy: "Save the sheet of findings as CSV UTF-8, and import that"}
	case slices.Contains([]string{".docx", ".odt", ".rtf", ".html", ".htm"}, extension),
		// Markdown may begin with a title page in HTML.
		strings.HasPrefix(head, "<!doctype html") && !markdownHeading.MatchString(text):
		return &model.Problem{Cause: "is not markdown, SARIF or CSV", Remedy: "Convert it, as with `pandoc REPORT -t gfm --wrap=none -o report.md`, and import that"}
	case strings.TrimSpace(text) == "":
		return &model.Problem{Cause: "is empty", Remedy: "Check that it is the right file"}
	case strings.Contains(head, "\x00"):
		return &model.Problem{Cause: "is not text in UTF-8, or in UTF-16 with a byte order mark", Remedy: "Import a markdown, SARIF or CSV file, saved as UTF-8"}
	}
	return nil
}

const longestTitle = 300

// complete gives each finding a title of one line, an id that can name a folder, and its hash.
func complete(findings []importer.Finding) {
	assignIDs(findings)
	twins := map[string]int{}
	for i := range findings {
		f := &findings[i]
		f.Title = cmp.Or(strings.Join(strings.Fields(f.Title), " "), f.ID)
		if title := []rune(f.Title); len(title) > longestTitle {
			f.Title = string(title[:longestTitle]) + "…"
		}
		f.Hash = model.Hash(f.Title, string(f.Severity), strings.Join(strings.Fields(input.Text([]byte(f.Text))), " "))
		// Leaving out one of two equal findings must not take the other with it.
		if twins[f.Hash]++; twins[f.Hash] > 1 {
			f.Hash = model.Hash(f.Hash, strconv.Itoa(twins[f.Hash]))
		}
	}
}
