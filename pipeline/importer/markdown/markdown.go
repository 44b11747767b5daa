// Package markdown finds the findings of an audit report from the structure of the document.
//
// parse gives each line its place among the blocks. outline lists the headings, with what their words (label.go,
// words.yaml) and their text say. scan walks them once and cuts the findings, by the rules in rules.go:
//
//	## High Risk              opens a section, whose findings are High
//	### 3.1 Sweep is open     stands below a section, so it starts a finding
//	#### Recommendation       is a part, so it continues the finding
//	## Conclusion             is a chapter, so it ends both
//
// Each finding is then rated, and the whole is compared with what the report says of itself (totals.go, checks.go).
package markdown

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
)

// Format is that of reports in markdown.
var Format = importer.Format{
	Extensions:      []string{".md", ".markdown"},
	VagueExtensions: []string{".txt"},
	Read: func(_ context.Context, file importer.Source) (*importer.Report, error) {
		return Read(Input{Text: file.Text, Saved: file.Saved})
	},
}

// Input is a report in markdown, which may have been made from a PDF.
type Input struct {
	// Text is decoded. Saved has the same lines as they were saved, and each finding's text is cut from it.
	Text, Saved string
	// Pages has the page of each line, and Outline the bookmarks, where the report is a PDF.
	Pages   []int
	Outline []Bookmark
}

// Bookmark is an entry of a PDF's outline.
type Bookmark struct {
	Title       string
	Level, Page int
}

// Read finds the findings.
func Read(in Input) (*importer.Report, error) {
	text, err := withinLimits(in.Text)
	if err != nil {
		return nil, err
	}
	d := parse(withoutMargin(text))
	d.Input = in
	d.cutSaved()
	if report := d.checklist(); report != nil {
		return report, nil
	}
	r := d.read()
	// The user cannot edit a PDF, but can mark the findings that it says it has.
	if len(r.spans) == 0 && (in.Pages == nil || !d.readPreface(nil).statesFindings()) {
		return nil, &model.Problem{
			Cause: "no finding was recognised. Looked for: headings with an id such as [H-01], Issue H-1 or ACME-M-3; " +
				"headings under a severity heading such as \"High Risk\"; headings followed by a line such as \"Severity: High\"",
			Remedy: "If it has findings, give each such a heading, or list them in a CSV file with Title and Severity columns",
			Err:    importer.ErrNoFindings,
		}
	}
	return r.report(nil), nil
}

// reading is a document divided into findings.
type reading struct {
	*document
	headings []*heading
	scanned  *scanner
	// repeats mention a finding again.
	spans, repeats []*span
	// hidden have an id but are no headings, and strays have a rating but stand apart from the findings.
	hidden, strays []*heading
}

func (d *document) read() reading {
	r := reading{document: d}
	for _, within := range []reach{ratedLines, boldLines, taggedLines} {
		r.headings = d.outline(within)
		r.scanned = d.scanWithCounts(r.headings)
		r.spans, r.repeats = withoutRepeats(d.withListed(r.scanned, within))
		onlyListed := len(r.scanned.spans) == 0 && within == ratedLines && slices.ContainsFunc(d.lines, line.bold)
		if len(r.spans) > 0 && !onlyListed {
			break
		}
	}
	r.spans, r.strays = withoutStrays(r.spans)
	r.spans, r.hidden = d.withHidden(r.spans)
	return r
}

// scanWithCounts scans again if the text before the first finding counts notes or the like as findings.
func (d *document) scanWithCounts(headings []*heading) *scanner {
	s := scan(headings, len(d.lines), nil)
	if len(s.spans) == 0 {
		return s
	}
	counted := map[string]bool{}
	for phrase, n := range d.readPreface([]*span{{heading: s.spans[0].heading, end: len(d.lines)}}).counted {
		if n > 0 && everyday.has(phrase.Word) {
			counted[phrase.Word] = true
		}
	}
	if len(counted) == 0 {
		return s
	}
	return scan(headings, len(d.lines), counted)
}

// report words the reading, with a finding starting on each of the marked lines too.
func (r reading) report(marked []int) *importer.Report {
	original := r
	r.spans = r.withMarked(marked)
	p := r.readPreface(r.spans)
	first := len(r.lines)
	if len(r.spans) > 0 {
		first = r.spans[0].at
	}
	report := &importer.Report{Format: "Markdown", Author: r.author(first), Commit: p.commit, Stated: p.totals()}
	index := p.rows()
	for _, f := range r.spans {
		finding := importer.Finding{
			ID: f.id, Title: r.title(f), Line: f.at + 1, Page: r.page(f.at),
			Headed: true, Text: r.cut(f.at, f.end), Verdict: r.verdict(f, index.of(f)),
		}
		if doubt := r.rate(&finding, f, index.of(f)); doubt != "" {
			report.Notes = append(report.Notes, r.note(f.at, "%s", doubt))
		}
		report.Findings = append(report.Findings, finding)
	}
	suspects := r.suspects()
	report.Layout = r.check(p)
	report.Layout.Headings = r.otherHeadings(suspects)
	report.Layout.Reread = original.report
	report.Notes = slices.Concat(few(report.Notes), report.Layout.Mismatches, r.doubts(suspects))
	return report
}

var titleLine = regexp.MustCompile(`(?i)^title\s*:\s*`)

// title falls back on the first line of text where the heading is an id alone.
func (d *document) title(f *span) string {
	if f.title != "" {
		return f.title
	}
	for _, l := range d.lines[f.at+1 : f.end] {
		text := titleLine.ReplaceAllString(plain(l.text), "")
		name, value, hasColon := strings.Cut(text, ":")
		if hasColon && (partName.has(words(name)) || strings.HasPrefix(l.text, "**"+name+":**")) {
			if !corePart.has(words(name)) {
				continue
			}
			text = strings.TrimSpace(value)
		}
		notProse := partName.has(words(text)) || severityField.MatchString(text) || strings.HasPrefix(text, "|") || place.MatchString(text)
		if text != "" && !notProse {
			sentence, _, _ := strings.Cut(text, ". ")
			return sentence
		}
	}
	return f.text
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

func (d *document) cutSaved() {
	d.starts = []int{0}
	for _, end := range lineEnd.FindAllStringIndex(d.Saved, -1) {
		d.starts = append(d.starts, end[1])
	}
}

// cut returns lines as they were saved, without the blank ones at the end.
func (d *document) cut(from, to int) string {
	offset := func(line int) int {
		if line >= len(d.starts) {
			return len(d.Saved)
		}
		return d.starts[line]
	}
	for to > from+1 && strings.TrimSpace(d.Saved[offset(to-1):offset(to)]) == "" {
		to--
	}
	return d.Saved[offset(from):offset(to)]
}

func (d *document) page(at int) int {
	if at >= len(d.Pages) {
		return 0
	}
	return d.Pages[at]
}

// note is a sentence about a line, which the reader of a PDF finds by its page.
func (d *document) note(at int, format string, args ...any) string {
	where := fmt.Sprintf("Line %d", at+1)
	if d.Pages != nil {
		where = fmt.Sprintf("Page %d", d.page(at))
	}
	return where + ": " + fmt.Sprintf(format, args...) + "."
}
