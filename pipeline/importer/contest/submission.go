// Package contest reads the submissions to an audit contest: Sherlock's judging repository, Code4rena's data, and GitHub issues.
//
// A finding has the severity that its auditor claimed. What the judges made of it goes into its Judged, to be offered as decisions.
package contest

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// Submission is the format of one submission's file, outside its contest's folder.
var Submission = importer.Format{
	Recognises: func(file importer.Source) bool {
		s, ok := parseSubmission(file.Text)
		_, rated := severity.Cell(s.claim)
		return ok && rated
	},
	Read: func(_ context.Context, file importer.Source) (*importer.Report, error) {
		s, _ := parseSubmission(file.Saved)
		f := s.finding()
		f.ID = numberIn(file.Name)
		return &importer.Report{Format: "Contest", Findings: []importer.Finding{f}}, nil
	},
}

// submission is a text in Sherlock's form. The first contests have no claim.
//
//	Faint Opal Goblin
//
//	high
//
//	# The lock can be bypassed
type submission struct {
	handle, claim, title string
	// text begins with the title's line.
	text string
}

var (
	submissionHead = regexp.MustCompile(`^\s*([^\s#<|>{][^\r\n]{0,59})[\r\n]\s*(?:([^\s#][^\r\n]{0,23})[\r\n]\s*)?(#{1,2}[ \t]+([^\r\n]*))`)
	// The judges' script ends a duplicate with "Duplicate of #48".
	duplicateFooter = regexp.MustCompile(`[\r\n]Duplicate of #(\d+)\s*$`)
	leadingNumber   = regexp.MustCompile(`^\d+`)
)

// headWithin bounds the search for the head, which is the first lines.
const headWithin = 2048

func parseSubmission(text string) (submission, bool) {
	at := submissionHead.FindStringSubmatchIndex(text[:min(len(text), headWithin)])
	if at == nil {
		return submission{text: text}, false
	}
	group := func(n int) string { return strings.TrimSpace(text[max(0, at[2*n]):max(0, at[2*n+1])]) }
	return submission{handle: group(1), claim: group(2), title: group(4), text: text[at[6]:]}, true
}

func (s submission) finding() importer.Finding {
	f := importer.Finding{Auditor: s.handle, Title: s.title, Text: s.text, Headed: s.title != "", Verdict: severity.Verdict(s.claim)}
	severity.Rate(&f, s.claim, "its claimed severity")
	if m := duplicateFooter.FindStringSubmatch(s.text); m != nil && !f.Verdict.Rejects() {
		f.Verdict = importer.Verdict{Status: importer.Duplicate, Said: strings.TrimSpace(m[0]), Of: m[1]}
	}
	return f
}

func numberIn(fileName string) string { return leadingNumber.FindString(fileName) }

// sameNumber is equal for "048" and "48".
func sameNumber(id string) string { return strings.TrimLeft(id, "0") }

// readText reads a file of a contest's folder, with the line ends that it was saved with.
func readText(ctx context.Context, folder fs.FS, name string) (string, error) {
	data, err := input.ReadFS(folder, name, name)
	if err = cmp.Or(ctx.Err(), err, input.CheckText(name, data)); err != nil {
		return "", err
	}
	return input.Decode(data), nil
}

// maxBytes bounds the texts of a contest, all of which are held in memory.
const maxBytes = 256 << 20

// collector gathers a folder's findings within the limits.
type collector struct {
	report *importer.Report
	bytes  int
}

func (c *collector) add(f importer.Finding) error {
	c.report.Findings = append(c.report.Findings, f)
	c.bytes += len(f.Text)
	switch {
	case len(c.report.Findings) > importer.MaxFindings:
		return importer.TooMany("submissions")
	case c.bytes > maxBytes:
		return &model.Problem{Cause: fmt.Sprintf("holds more than the limit of %d MiB of text", maxBytes>>20), Remedy: "Split it"}
	}
	return nil
}
