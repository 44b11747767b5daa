// Package importer holds an audit report as it was read, and what the user made of it.
package importer

import (
	"fmt"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
)

// MaxFindings bounds one report.
const MaxFindings = 20_000

// Report is what a reader found in one file.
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
	Note     string
}

// Imported reports whether the finding is written to the campaign.
func (e Entry) Imported() bool { return !e.Omitted && e.Assessed != "" }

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
	// Commit is empty where it is not known. CommitGiven tells the user's word from the report's.
	Commit      string
	CommitGiven bool
	Entries     []Entry
	// Counts ends with the total.
	Counts []Count
}

// Total is the last row of Counts.
func (c *Campaign) Total() Count { return c.Counts[len(c.Counts)-1] }

// Found sums up what the reader found: "12 findings: 2 Critical, 10 Low".
func (c *Campaign) Found() string {
	var parts []string
	for _, row := range c.Counts[:len(c.Counts)-1] {
		if row.Found > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", row.Found, strings.Replace(row.Label, "No ", "without a ", 1)))
		}
	}
	return wording.Count(c.Total().Found, "finding") + ": " + strings.Join(parts, ", ")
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
