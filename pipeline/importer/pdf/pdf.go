// Package pdf reads an audit report from a PDF, by turning its pages into markdown.
//
// A PDF has only words at places. They are gathered into lines (lines.go), freed of running headers (margins.go),
// and sorted into rows of cells (rows.go). The rows are written as headings, fields, code, tables and
// paragraphs (write.go), and package markdown finds the findings in that. So this page
//
//	W-01     Sweep is open to anyone        large type
//	Severity     Warning
//	Anyone may call sweep.                  "sweep" in a font for code
//	Acme Audits                  Page 7     as on other pages
//
// becomes
//
//	### W-01 Sweep is open to anyone
//	**Severity:** Warning
//	Anyone may call `sweep`.
package pdf

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/pdf/pages"
)

// Name is the Format of a report that this package has read.
const Name = "PDF"

// Format is that of reports in PDF.
var Format = importer.Format{Extensions: []string{".pdf"}, Binary: true, Recognises: recognises, Read: read}

var signature = []byte("%PDF-")

func recognises(file importer.Source) bool {
	return bytes.HasPrefix(file.Data, signature) || file.Extension() == ".pdf"
}

func read(ctx context.Context, file importer.Source) (*importer.Report, error) {
	if problem := notPDF(file.Data); problem != nil {
		return nil, problem
	}
	file.Progress(model.Progress{Label: "Starting the PDF reader, which is slow only the first time"})
	doc, err := pages.Read(ctx, file.Data, func(done, total int) {
		file.Progress(model.Progress{Label: "Reading the pages of " + file.Name, Done: done, Total: total})
	})
	if err != nil {
		return nil, err
	}
	return reportOf(doc, file.Name)
}

// signatureWithin is how far into a file viewers look for the signature.
const signatureWithin = 1024

func notPDF(data []byte) *model.Problem {
	head := data[:min(len(data), signatureWithin)]
	switch {
	case bytes.Contains(head, signature):
		return nil
	case len(data) == 0:
		return &model.Problem{Cause: "is empty", Remedy: "Download it again"}
	case bytes.HasPrefix(head, []byte("version https://git-lfs")):
		return &model.Problem{Cause: "is a Git LFS pointer to a PDF", Remedy: "Fetch the PDF with `git lfs pull`"}
	case bytes.Contains(bytes.ToLower(head), []byte("<html")):
		return &model.Problem{Cause: "is a web page, saved under the name of a PDF", Remedy: "Download the PDF itself, by its raw link"}
	}
	return &model.Problem{Cause: "is named as a PDF, but is none", Remedy: "Download it again, or give it the ending of its format"}
}

func reportOf(file *pages.Document, name string) (*importer.Report, error) {
	if problem := withoutText(file); problem != nil {
		return nil, problem
	}
	d := newDocument(file)
	out := d.markdown()
	text := strings.Join(out.lines, "\n") + "\n"
	report, err := markdown.Read(markdown.Input{Text: text, Saved: text, Pages: out.pages, Outline: d.outline})
	if problem, ok := errors.AsType[*model.Problem](err); ok {
		problem.Remedy = "If it has findings, ask the auditor for the markdown, or list them in a CSV file with Title and Severity columns"
	}
	if err != nil {
		return nil, err
	}
	firm, unread := d.firm(file.Author, name), unreadPages(file)
	finish := func(report *importer.Report) *importer.Report {
		report.Format = Name
		if firm != "" {
			report.Author = firm
		}
		report.Notes = append(report.Notes, unread...)
		useStatedIDs(report.Findings)
		return report
	}
	reread := report.Layout.Reread
	report.Layout.Reread = func(lines []int) *importer.Report { return finish(reread(lines)) }
	return finish(report), nil
}

// leastWords is how many words a page has on average, if it has more than a stamp or a page number on a picture.
const leastWords = 8

func withoutText(file *pages.Document) *model.Problem {
	words, turned := 0, 0
	for _, page := range file.Pages {
		words += len(page.Words)
		turned += page.Turned
	}
	switch {
	case words >= max(1, leastWords*len(file.Pages)):
		return nil
	case turned > 100*len(file.Pages):
		return &model.Problem{Cause: "is a PDF whose text runs sideways", Remedy: "Print it to a new PDF with upright pages"}
	}
	return &model.Problem{
		Cause:  "is a PDF without text: its pages are pictures, as in a scan",
		Remedy: "Ask the auditor for the original, or add the text with `ocrmypdf REPORT.pdf copy.pdf` and import that",
	}
}

// unreadPages tells of the pages that may hold findings which were not seen. The covers are often pictures.
func unreadPages(file *pages.Document) []string {
	var numbers []string
	for i, page := range file.Pages {
		cover := i == 0 || i == len(file.Pages)-1
		sideways := page.Turned > 200 && page.Turned > 10*len(page.Words)
		if !cover && (len(page.Words) == 0 || sideways) {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	if numbers == nil {
		return nil
	}
	noun := wording.Agree(len(numbers), "page", "pages")
	return []string{fmt.Sprintf("Nothing was read on %s %s: blank, a picture or set sideways.", noun, wording.Some(numbers, 8))}
}

var statedID = regexp.MustCompile(`(?mi)^\*\*(?:finding |issue )?id:\*\* ([A-Z][\w-]*\d)$`)

// useStatedIDs prefers "Finding ID: ACME-3" to the number of a heading.
func useStatedIDs(findings []importer.Finding) {
	for i, f := range findings {
		if m := statedID.FindStringSubmatch(f.Text); m != nil && strings.Trim(f.ID, "0123456789.") == "" {
			findings[i].ID = m[1]
		}
	}
}
