// Package importer holds an audit report as it was read, and what the user made of it.
package importer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
)

// MaxFindings bounds one report.
const MaxFindings = 20_000

// ContentFile holds the Content of a campaign's report. It is hidden because it says nothing to a reader.
const ContentFile = ".auditdesk-report"

// ErrNoFindings marks a file that could be read, but is no report.
var ErrNoFindings = errors.New("no finding was recognised")

// NoFindings refuses a file in which a reader found nothing of what it looked for.
func NoFindings(lookedFor, remedy string) *model.Problem {
	return &model.Problem{Cause: ErrNoFindings.Error() + ". Looked for: " + lookedFor, Remedy: remedy, Err: ErrNoFindings}
}

// TooMany refuses a report that is past MaxFindings.
func TooMany(noun string) *model.Problem {
	return &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d %s", MaxFindings, noun), Remedy: "Split it"}
}

// Report is what a reader found in one file, or in a contest's folder.
type Report struct {
	// File is the report's name, without its folder.
	File string
	// Format names the kind of file for the user, such as "Markdown", "SARIF" or "CSV".
	Format string
	// Author is the firm, auditor or scanner, where the report names one. The campaign is named for it.
	Author string
	// Scanner is set for a tool's output that nobody has reviewed.
	Scanner bool
	// Unfinished says why the report is incomplete, as after a scan that failed.
	Unfinished string
	// Commit is the audited commit, where the report names one.
	Commit   string
	Findings []Finding
	Stated   Totals
	Layout   Layout
	// Notes say what was left out, and where the reader had doubts.
	Notes []string
	// Columns is set for a sheet. While they are not known, it has no findings.
	Columns *Columns
	// Content is a hash of all that the report says, whatever its name and however it was saved.
	Content string
}

// Totals are the counts that a report gives of itself.
type Totals struct {
	BySeverity map[model.Severity]int
	// All is 0 where the report gives no overall count.
	All int
}

// Entry is a finding under the user's decisions.
type Entry struct {
	*Finding
	// Assessed is the severity that counts. It is empty while the user has yet to give one.
	Assessed model.Severity
	Omitted  bool
	// Overruled is set where the user has confirmed a finding that its report rejects.
	Overruled bool
	Note      string
}

// Rejected reports whether the report's own verdict stands. Such a finding is written, and not paid.
func (e Entry) Rejected() bool { return e.Verdict.Rejects() && !e.Overruled && !e.Omitted }

// Imported reports whether the finding is written to the campaign as confirmed.
func (e Entry) Imported() bool { return !e.Omitted && !e.Rejected() && e.Assessed != "" }

// Written reports whether the finding has a folder in the campaign.
func (e Entry) Written() bool { return e.Imported() || e.Rejected() }

// Corrected reports whether the user gave the severity.
func (e Entry) Corrected() bool { return e.Imported() && e.Assessed != e.Severity }

// Count is one row of the comparison with a report's own totals.
type Count struct {
	// Label is a severity, "No severity" or "Total".
	Label           string
	Found, Imported int
	// Stated is -1 where the report gives no count.
	Stated  int
	Differs bool
}

// Campaign is a report ready to be written.
type Campaign struct {
	Report *Report
	// Name is that of its folder.
	Name string
	// Auditor is set where the report names who is paid for it.
	Auditor string
	// PartOf is set for one auditor's share of a report. It names the folder that has the report's decisions.
	PartOf string
	// Decisions, if not nil, is a copy of those among them that are on this auditor's findings.
	Decisions []model.Decision
	// Commit is empty where it is not known. CommitGiven tells the user's word from the report's.
	Commit      string
	CommitGiven bool
	Entries     []Entry
	// Counts ends with the total.
	Counts []Count
}

// Total is the last row of Counts.
func (c *Campaign) Total() Count { return c.Counts[len(c.Counts)-1] }

// Rejected counts the findings that are written as Disputed or Duplicate.
func (c *Campaign) Rejected() int {
	n := 0
	for _, e := range c.Entries {
		if e.Rejected() {
			n++
		}
	}
	return n
}

// Found sums up what the reader found: "12 findings: 2 Critical, 10 Low".
func (c *Campaign) Found() string {
	var parts []string
	for _, row := range c.Counts[:len(c.Counts)-1] {
		if row.Found > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", row.Found, strings.Replace(row.Label, "No ", "without a ", 1)))
		}
	}
	if parts == nil {
		return "no findings"
	}
	return wording.Count(c.Total().Found, "finding") + ": " + strings.Join(parts, ", ")
}

// HasTotals reports whether the report gives any count of itself.
func (c *Campaign) HasTotals() bool {
	return slices.ContainsFunc(c.Counts, func(row Count) bool { return row.Stated >= 0 })
}

// Differences lists the counts that are not what the report states.
func (c *Campaign) Differences() []string {
	var lines []string
	for _, row := range c.Counts {
		if row.Differs {
			lines = append(lines, fmt.Sprintf("%s: %d found, %d stated", row.Label, row.Found, row.Stated))
		}
	}
	return lines
}
