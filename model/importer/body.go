package importer

import (
	"fmt"
	"strings"

	"auditdesk/model/wording"
)

// AffectedCode heads the list of places, where the search for duplicates looks for files and functions.
const AffectedCode = "Affected Code"

// Body joins the fields of a scanner's result or of a spreadsheet's row into a finding's text.
type Body struct{ strings.Builder }

// Add appends the author's text as it is, under a heading if one is given. Blank text adds nothing.
func (b *Body) Add(heading, text string) {
	if strings.TrimSpace(text) == "" {
		return
	}
	if b.Len() > 0 {
		b.WriteString("\n")
	}
	heading = line(heading)
	if strings.ContainsAny(heading, "<[") {
		heading = Code(heading)
	}
	if heading != "" {
		b.WriteString("## " + heading + "\n\n")
	}
	b.WriteString(text)
	if !strings.HasSuffix(text, "\n") {
		b.WriteString("\n")
	}
}

// Code makes a code span of a path or a name.
func Code(name string) string {
	name = line(strings.ReplaceAll(name, "`", ""))
	if name == "" {
		return ""
	}
	return "`" + name + "`"
}

func line(s string) string { return wording.Visible(wording.OneLine(s)) }

// Place is a file with its first and last line, as "src/Pool.sol:88-97".
func Place(file string, first, last int) string {
	if last > first {
		return fmt.Sprintf("%s:%d-%d", file, first, last)
	}
	return fmt.Sprintf("%s:%d", file, first)
}
