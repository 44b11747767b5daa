package sheet

import (
	"slices"
	"strings"

	"auditdesk/pipeline/importer/severity"
)

// role is what a column holds.
type role int

const (
	id role = iota
	title
	rating
	assessed
	description
	file
	line
	function
	status
	roles
)

// names lists the headers of each role, the best first.
var names = [roles][]string{
	id:          {"id", "finding id", "issue id", "vulnerability id", "identifier", "#", "no", "nr", "number", "ref", "reference", "key", "issue key"},
	title:       {"title", "finding title", "issue title", "finding name", "issue name", "vulnerability name", "vulnerability title", "name", "finding", "issue", "vulnerability", "summary", "subject", "headline"},
	rating:      {"severity", "severity level", "severity rating", "sev", "risk", "risk level", "risk rating", "criticality", "rating", "level", "priority", "cvss", "cvss score", "impact"},
	assessed:    {"assessed severity", "final severity"},
	description: {"description", "finding description", "issue description", "details", "detail", "body", "text", "desc"},
	file:        {"file", "files", "file path", "filepath", "filename", "file name", "path", "location", "locations", "affected file", "affected files", "affected code", "contract"},
	line:        {"line", "lines", "line number", "line numbers", "line no"},
	function:    {"function", "affected function", "function name", "method"},
	status:      {"status", "state", "verdict", "resolution"},
}

// columns has each role's place in a row, or -1.
type columns [roles]int

func fold(header string) string {
	if strings.TrimSpace(header) == "#" {
		return "#"
	}
	header, _, _ = strings.Cut(header, "(")
	return strings.Join(severity.Words(header), " ")
}

func match(header []string) columns {
	folded := make([]string, len(header))
	for i, name := range header {
		folded[i] = fold(name)
	}
	var c columns
	for r := range roles {
		c[r] = -1
		for _, name := range names[r] {
			if c[r] = slices.IndexFunc(folded, func(have string) bool { return have == name || have == strings.ReplaceAll(name, " ", "") }); c[r] >= 0 {
				break
			}
		}
	}
	return c
}

func (c columns) complete() bool {
	return max(c[rating], c[assessed]) >= 0 && max(c[title], c[description]) >= 0
}

func (c columns) cell(row []string, r role) string {
	if c[r] < 0 || c[r] >= len(row) {
		return ""
	}
	return strings.TrimSpace(row[c[r]])
}
