// Package importer writes an imported report as a campaign's files.
package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/render/escape"
)

// Files returns STATE.md, and the ISSUE.md and RESULT of each imported finding.
func Files(c *importer.Campaign) []model.File {
	files := []model.File{{Path: campaigns.StateFile, Data: []byte(state(c))}}
	for _, e := range c.Entries {
		if e.Imported() {
			files = append(files,
				model.File{Path: "findings/" + e.ID + "/ISSUE.md", Data: []byte(issue(e))},
				model.File{Path: "findings/" + e.ID + "/RESULT", Data: []byte(result(e))})
		}
	}
	return files
}

// issue puts our lines first, because a reader takes the first of each. They hold no line number or file
// name: a change elsewhere in the report must not change this finding, or answers about it would lapse.
func issue(e importer.Entry) string {
	severity := string(e.Assessed)
	if e.Corrected() && e.Severity != "" {
		severity = fmt.Sprintf("%s → Assessed: %s", e.Severity, e.Assessed)
	}
	header := fmt.Sprintf("# %s\n\n**Severity:** %s\n\n**Status:** Confirmed (as reported)\n", escape.Inline(e.Title), severity)
	if e.Text == "" {
		return header
	}
	return header + "\n---\n\n" + e.Text
}

// trailingField matches what a reader of RESULT would take for a field after the summary.
var trailingField = regexp.MustCompile("(?i)\\|([\\s*_`\"]*(?:dup|validation|missing)[\\s*_`\"]*:)")

func result(e importer.Entry) string {
	summary := trailingField.ReplaceAllString(escape.Line(e.Title), "¦$1")
	return fmt.Sprintf("%s|Confirmed|%s|%s||||%s\n", e.ID, cmp.Or(e.Severity, e.Assessed), e.Assessed, summary)
}

func state(c *importer.Campaign) string {
	var out strings.Builder
	field := func(name, value string) { fmt.Fprintf(&out, "**%s:** %s\n\n", name, value) }
	out.WriteString("# Imported campaign\n\n")
	field("Report", escape.Inline(c.Report.File))
	switch {
	case c.Commit == "":
		field("Commit", "unknown")
	case c.CommitGiven:
		field("Commit", commit(c.Commit))
		field("Commit Source", "given on import")
	default:
		field("Commit", commit(c.Commit))
		field("Commit Source", "the report")
	}
	field("Framework", "unknown")
	field("Total Findings", strconv.Itoa(c.Total().Imported))
	field("Review", "none (imported as reported)")
	out.WriteString("The findings were taken as reported and not reviewed, so they have no quality score.\n\n")
	out.WriteString("## Counts\n\n| Severity | Found | Report states | Imported |\n|---|--:|--:|--:|\n")
	for _, row := range c.Counts {
		fmt.Fprintf(&out, "| %s | %d | %s | %d |\n", row.Label, row.Found, stated(row), row.Imported)
	}
	list(&out, "Notes on the report", c.Report.Notes)
	list(&out, "Changes on import", Changes(c))
	out.WriteString("\n## Findings\n\n| ID | Severity | Title | Severity read from |\n|---|---|---|---|\n")
	for _, e := range c.Entries {
		if e.Imported() {
			basis := e.Basis
			if e.Corrected() {
				basis = "set on import"
			}
			fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", escape.Cell(e.ID), e.Assessed, escape.Cell(e.Title), escape.Cell(basis))
		}
	}
	return out.String()
}

// commit is in a code span where escaping would change it.
func commit(s string) string {
	if escape.Inline(s) == s && !strings.Contains(s, "|") {
		return s
	}
	return escape.Code(strings.ReplaceAll(s, "|", ""))
}

func list(out *strings.Builder, heading string, items []string) {
	if len(items) > 0 {
		out.WriteString("\n## " + heading + "\n\n")
	}
	for _, item := range items {
		out.WriteString("- " + escape.Cell(item) + "\n")
	}
}

func stated(row importer.Count) string {
	if row.Stated < 0 {
		return "-"
	}
	return strconv.Itoa(row.Stated)
}

// Changes has a line for each finding that is not imported as reported.
func Changes(c *importer.Campaign) []string {
	var lines []string
	for _, e := range c.Entries {
		var change string
		switch {
		case e.Omitted:
			change = "is left out"
		case !e.Imported():
			change = "is left out, because " + e.Basis
		case e.Corrected() && e.Severity == "":
			change = "is set to " + string(e.Assessed)
		case e.Corrected():
			change = fmt.Sprintf("is corrected from %s to %s", e.Severity, e.Assessed)
		default:
			continue
		}
		if e.Note != "" {
			change += " (" + e.Note + ")"
		}
		lines = append(lines, escape.Line(fmt.Sprintf("%s %s: %s", e.ID, change, e.Title)))
	}
	return lines
}

// Table lays out the counts for a terminal.
func Table(c *importer.Campaign) []string {
	const layout = "%-13s  %5v  %13v  %8v"
	lines := []string{fmt.Sprintf(layout, "Severity", "Found", "Report states", "Imported")}
	for _, row := range c.Counts {
		line := fmt.Sprintf(layout, row.Label, row.Found, stated(row), row.Imported)
		if row.Differs {
			line += "  ! differs"
		}
		lines = append(lines, line)
	}
	return lines
}
