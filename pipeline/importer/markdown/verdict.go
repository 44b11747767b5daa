package markdown

import (
	"regexp"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
)

var (
	// "[Invalid]", "(false positive)", " - Withdrawn"
	titleRemark = regexp.MustCompile(`^[\[(]([^\])]{3,40})[\])]|[\[(]([^\[\]()]{3,40})[\])]$|\s[-–—]\s([\w #-]{3,40})$`)
	// "Duplicate of H-01", but not "duplicate entries"
	duplicateOf = regexp.MustCompile(`(?i)^dup\w* of \S*\d\S*$`)
)

// verdict finds a rejection in the finding's fields or title, in its row of the table of findings, or in a heading above it.
func (d *document) verdict(f *span, row listed) importer.Verdict {
	var said []string
	for _, field := range d.fieldsIn(f.at, f.end) {
		if statusName.has(field.name) && isStatus(field.value) || field.name == "severity" && rejection(field.value) {
			said = append(said, field.value)
		}
		if field.name == "duplicate of" && strings.ContainsAny(field.value, "0123456789") {
			said = append(said, "Duplicate of "+field.value)
		}
	}
	for _, m := range titleRemark.FindAllStringSubmatch(f.title, -1) {
		if remark := m[1] + m[2] + m[3]; rejection(remark) {
			said = append(said, remark)
		}
	}
	said = append(said, row.status)
	for above := f.parent; above != nil; above = above.parent {
		if above.rejects() {
			said = append(said, above.title)
		}
	}
	for _, text := range said {
		if verdict := severity.Verdict(text); verdict.Rejects() {
			return verdict
		}
	}
	return importer.Verdict{}
}

// rejection reports whether words are a rejection and nothing else.
func rejection(text string) bool {
	name := words(text)
	return rejectedName.has(name) || name == "not an issue" || duplicateOf.MatchString(text)
}

var statusEnd = regexp.MustCompile(`[.,;:(]|\s[-–—]\s`)

// isStatus tells "Invalid: the guard exists" from a sentence such as "Invalid input is now refused".
func isStatus(value string) bool {
	const longest = 4
	return len(strings.Fields(statusEnd.Split(value, 2)[0])) <= longest
}
