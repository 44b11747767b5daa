// Package markdown finds the findings of an audit report from the structure of the document.
package markdown

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
)

var (
	lineEnd   = regexp.MustCompile(`\r\n?|\n`)
	titleLine = regexp.MustCompile(`(?i)^title\s*:\s*`)
)

// Format is that of reports in markdown.
var Format = importer.Format{
	Extensions:      []string{".md", ".markdown"},
	VagueExtensions: []string{".txt"},
	Read: func(_ context.Context, file importer.Source) (*importer.Report, error) {
		return Read(file.Text, file.Saved)
	},
}

// Read takes the report's decoded text, and the same lines as they were saved, from which each finding's text is cut.
func Read(text, saved string) (*importer.Report, error) {
	text, err := withinLimits(text)
	if err != nil {
		return nil, err
	}
	d := parse(text)
	s := scan(d.outline(false), len(d.lines))
	if len(s.spans) == 0 && slices.ContainsFunc(d.lines, line.bold) {
		s = scan(d.outline(true), len(d.lines))
	}
	spans, repeats := withoutRepeats(d.withListed(s))
	spans, suspects := d.withHidden(spans)
	if len(spans) == 0 {
		return nil, &model.Problem{
			Cause: "no finding was recognised. Looked for: headings with an id such as [H-01], Issue H-1 or ACME-M-3; " +
				"headings under a severity heading such as \"High Risk\"; headings followed by a line such as \"Severity: High\"",
			Remedy: "If it has findings, give each such a heading, or list them in a CSV file with Title and Severity columns",
		}
	}
	p := d.readPreface(spans)
	report := &importer.Report{Format: "Markdown", Commit: p.commit, Stated: p.totals()}
	starts := []int{0}
	for _, end := range lineEnd.FindAllStringIndex(saved, -1) {
		starts = append(starts, end[1])
	}
	offset := func(line int) int {
		if line >= len(starts) {
			return len(saved)
		}
		return starts[line]
	}
	index := p.severities()
	for _, f := range spans {
		end := f.end
		for end > f.at+1 && strings.TrimSpace(saved[offset(end-1):offset(end)]) == "" {
			end--
		}
		finding := importer.Finding{ID: f.id, Title: d.title(f), Line: f.at + 1, Headed: true, Text: saved[offset(f.at):offset(end)]}
		var doubt string
		finding.Severity, finding.Basis, doubt = d.rate(f, index)
		if doubt != "" {
			report.Notes = append(report.Notes, fmt.Sprintf("Line %d: %s.", finding.Line, doubt))
		}
		report.Findings = append(report.Findings, finding)
	}
	report.Notes = slices.Concat(few(report.Notes), d.doubts(s, spans, repeats, suspects, p))
	return report, nil
}

// title falls back on the first line of text where the heading is an id alone.
func (d *document) title(f *span) string {
	if f.title != "" {
		return f.title
	}
	for _, l := range d.lines[f.at+1 : f.end] {
		text := titleLine.ReplaceAllString(plain(l.text), "")
		if text != "" && !partName.MatchString(words(text)) && !severityField.MatchString(text) && !strings.HasPrefix(text, "|") && !place.MatchString(text) {
			sentence, _, _ := strings.Cut(text, ". ")
			return sentence
		}
	}
	return f.text
}

// severities maps the ids and titles in the report's table of findings to their severity, where that is one only.
func (p *preface) severities() map[string]model.Severity {
	index := map[string]model.Severity{}
	for _, row := range p.index {
		for _, key := range []string{row.key(), words(row.title)} {
			if other, seen := index[key]; seen && other != row.severity {
				index[key] = ""
			} else {
				index[key] = row.severity
			}
		}
	}
	return index
}

// rate takes the severity from the best source that gives one.
func (d *document) rate(f *span, index map[string]model.Severity) (severity model.Severity, basis, doubt string) {
	own := d.severityIn(f.at, f.end)
	section := f.section.sectionSeverity()
	inIndex := index[f.name]
	if f.id != "" {
		inIndex = cmp.Or(inIndex, index[f.key()])
	}
	switch {
	case own.severity != "":
		severity, basis = own.severity, fmt.Sprintf("its severity line, %q", own.word)
		if other := cmp.Or(f.severity, section); other != "" && other != severity {
			doubt = fmt.Sprintf("%s is %s by its severity line, but %s by %s", f.shown(), severity, other, cmp.Or(f.basis, "its section"))
		}
		return severity, basis, doubt
	case own.word != "" && cmp.Or(f.severity, section) == "":
		return "", fmt.Sprintf("its severity line says %q, which is no severity that we know", own.word), ""
	case f.severity != "":
		severity, basis = f.severity, f.basis
		// Low and informational findings often share a section.
		if section != "" && section != severity && min(section.Rank(), severity.Rank()) < model.Low.Rank() {
			doubt = fmt.Sprintf("%s is %s by %s, but %s by its section", f.shown(), severity, basis, section)
		}
	case section != "":
		severity, basis = section, fmt.Sprintf("its section, %q", f.section.text)
	case inIndex != "":
		severity, basis = inIndex, "the report's table of findings"
	case strings.HasPrefix(f.key(), "QA"):
		severity, basis = model.Low, "its id"
	default:
		if severity, basis = d.impactIn(f.at, f.end), "its impact or CVSS line"; severity == "" {
			basis = "the report gives it no severity"
		}
	}
	if own.word != "" {
		doubt = fmt.Sprintf("%s has the unknown severity %q, and is %s by %s", f.shown(), own.word, severity, basis)
	}
	return severity, basis, doubt
}

// shown names a heading in a note.
func (h *heading) shown() string {
	if h.coded {
		return h.id
	}
	return fmt.Sprintf("%q", fmt.Sprintf("%.50s", h.text))
}
