package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// Table lays out one report's counts for a terminal.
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

// widestName leaves room for a remark at 80 columns.
const widestName = 26

// Overview lays out several campaigns for a terminal: a line each, with the findings that it confirms.
func Overview(all []*importer.Campaign) []string {
	width := len("Campaign")
	for _, c := range all {
		width = max(width, min(ansi.StringWidth(c.Name), widestName))
	}
	line := func(name string, cells []string, remark string) string {
		name = ansi.Truncate(name, width, "…")
		name += strings.Repeat(" ", width-ansi.StringWidth(name))
		text := fmt.Sprintf("%s %4s %4s %4s %4s %4s %8s  %s",
			name, cells[0], cells[1], cells[2], cells[3], cells[4], cells[5], remark)
		return strings.TrimRight(text, " ")
	}
	lines := []string{line("Campaign", []string{"Crit", "High", "Med", "Low", "Info", "Rejected"}, "")}
	totals := make([]int, len(model.Severities())+1)
	for _, c := range all {
		var counts []int
		for _, row := range c.Counts[:len(model.Severities())] {
			counts = append(counts, row.Imported)
		}
		counts = append(counts, c.Rejected())
		for i, n := range counts {
			totals[i] += n
		}
		lines = append(lines, line(escape.Line(c.Name), wording.Each(counts, countCell), remark(c)))
	}
	if len(all) == 1 {
		return lines
	}
	return slices.Insert(lines, 1, line("All", wording.Each(totals, countCell), ""))
}

func countCell(n int) string {
	if n == 0 {
		return "·"
	}
	return strconv.Itoa(n)
}

func remark(c *importer.Campaign) string {
	switch {
	case c.PartOf != "":
		return ""
	case c.Report.Unfinished != "":
		return "! unfinished"
	case c.Differences() != nil:
		return "! not as stated"
	case c.HasTotals():
		return "✓ as stated"
	}
	return "no stated totals"
}
