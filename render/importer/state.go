package importer

import (
	"fmt"
	"strconv"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/render/escape"
)

func state(c *importer.Campaign) string {
	var out strings.Builder
	out.WriteString("# Imported campaign\n\n")
	writeFields(&out, c)
	out.WriteString("The findings were taken as reported and not reviewed, so they have no quality score.\n\n")
	if c.PartOf != "" {
		fmt.Fprintf(&out, "This is one auditor's share of the report. Decisions on it are logged in %s.\n\n", escape.Code("../"+c.PartOf))
	}
	out.WriteString("## Counts\n\n| Severity | Found | Report states | Imported |\n|---|--:|--:|--:|\n")
	for _, row := range c.Counts {
		fmt.Fprintf(&out, "| %s | %d | %s | %d |\n", row.Label, row.Found, stated(row), row.Imported)
	}
	list(&out, "Notes on the report", c.Report.Notes)
	list(&out, "Rejected by the report", Rejections(c))
	list(&out, "Changes on import", Changes(c))
	out.WriteString("\n## Findings\n\n| ID | Severity | Title | Severity read from |\n|---|---|---|---|\n")
	for _, e := range c.Entries {
		if !e.Imported() {
			continue
		}
		basis := e.Basis
		if e.Corrected() {
			basis = "set on import"
		}
		fmt.Fprintf(&out, "| %s | %s | %s | %s |\n", escape.Cell(e.ID), e.Assessed, escape.Cell(e.Title), escape.Cell(basis))
	}
	return out.String()
}

func writeFields(out *strings.Builder, c *importer.Campaign) {
	field := func(name, value string) {
		if value != "" {
			fmt.Fprintf(out, "**%s:** %s\n\n", name, value)
		}
	}
	field("Report", escape.Inline(withoutPipes(c.Report.File)))
	field("Auditor", literal(c.Auditor))
	field("Part of", literal(c.PartOf))
	switch {
	case c.Commit == "":
		field("Commit", "unknown")
	case c.CommitGiven:
		field("Commit", literal(c.Commit))
		field("Commit Source", "given on import")
	default:
		field("Commit", literal(c.Commit))
		field("Commit Source", "the report")
	}
	field("Framework", "unknown")
	field("Total Findings", strconv.Itoa(c.Total().Imported+c.Rejected()))
	field("Review", "none (imported as reported)")
	switch extension := (importer.Source{Name: c.Report.File}).Extension(); {
	case c.Report.Scanner:
		field("Source", "scanner")
	// Without the line, a campaign from such a file is taken for a scan.
	case extension == ".json", extension == ".sarif":
		field("Source", "report")
	}
	field("Unfinished", escape.Inline(withoutPipes(c.Report.Unfinished)))
}

// literal is in a code span where escaping would change it, so that it reads back as it is.
func literal(s string) string {
	s = withoutPipes(s)
	if escape.Inline(s) == s {
		return s
	}
	return escape.Code(s)
}

// withoutPipes keeps a line of STATE.md from passing for a copy of a RESULT.
func withoutPipes(s string) string { return strings.ReplaceAll(s, "|", "¦") }

func list(out *strings.Builder, heading string, items []string) {
	if len(items) > 0 {
		out.WriteString("\n## " + heading + "\n\n")
	}
	for _, item := range items {
		out.WriteString("- " + escape.Inline(withoutPipes(item)) + "\n")
	}
}

func stated(row importer.Count) string {
	if row.Stated < 0 {
		return "-"
	}
	return strconv.Itoa(row.Stated)
}

// Rejections has a line for each finding that is written as Disputed or Duplicate.
func Rejections(c *importer.Campaign) []string {
	var lines []string
	for _, e := range c.Entries {
		if e.Rejected() {
			lines = append(lines, escape.Line(fmt.Sprintf("%s is %s (%s): %s", label(c, e), e.Verdict.Status, said(e), e.Title)))
		}
	}
	return lines
}

// label is a finding's id, with its auditor where the campaign is that of several.
func label(c *importer.Campaign, e importer.Entry) string {
	if c.PartOf != "" {
		return e.ID
	}
	return e.Subject().ID
}

// Changes has a line for each finding that is not imported as reported.
func Changes(c *importer.Campaign) []string {
	var lines []string
	for _, e := range c.Entries {
		change := change(e)
		if change == "" {
			continue
		}
		if e.Note != "" {
			change += " (" + e.Note + ")"
		}
		lines = append(lines, escape.Line(fmt.Sprintf("%s %s: %s", label(c, e), change, e.Title)))
	}
	return lines
}

func change(e importer.Entry) string {
	switch {
	case e.Omitted:
		return "is left out"
	case !e.Written():
		return "is left out, because " + e.Basis
	case e.Overruled:
		return fmt.Sprintf("is confirmed as %s, although the report says %q", e.Assessed, said(e))
	case e.Corrected() && e.Severity == "":
		return "is set to " + string(e.Assessed)
	case e.Corrected():
		return fmt.Sprintf("is corrected from %s to %s", e.Severity, e.Assessed)
	}
	return ""
}
