package pdf

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/severity"
)

// field is a value under a name, such as "Severity: High".
type field struct {
	name string
	// value is markdown.
	value string
}

var (
	// otherLabel has the names of fields that head no part of a finding.
	otherLabel = regexp.MustCompile(`(?i)^(?:(?:overall |total |final |revised )?(?:severity|risk)(?: level| rating)?|` +
		`rating|criticality|priority|threat level|risk impact|` +
		`probability|exploitability|assets?|source|(?:finding |issue |observation |vulnerability )?id|` +
		`file\(s\)(?: affected)?|commit|classification|state)$`)
	severityLabel = regexp.MustCompile(`(?i)^(?:overall |total |final |revised )?` +
		`(?:severity|risk|criticality|rating|threat level)(?: level| rating)?$`)
	// "Severity Minor", where only the type sets the name apart
	runInField = regexp.MustCompile(`^(?i:(severity|status|impact|likelihood|difficulty|category|source)) (\p{Lu}\S*(?: \S+){0,2})$`)
	// "Finding ID: ACME-1"
	colonField = regexp.MustCompile(`^(\p{Lu}[\pL ()'’/]{1,28}?) ?[:꞉](?: |$)`)
	// ratingNames are followed by the words of severities, and are none.
	ratingNames = regexp.MustCompile(`(?i)\b(?:impact|likelihood|probability|difficulty|confidence|exploitability|complexity)\b`)
	// categoryName may be followed by "Warning".
	categoryName = regexp.MustCompile(`(?i)^(?:category|type) `)
)

const longestLabel = 30

func isLabel(text string) bool {
	text = strings.TrimSpace(strings.TrimSuffix(text, ":"))
	if text == "" || len(text) > longestLabel || strings.ContainsAny(text, ":.,0123456789") {
		return false
	}
	return otherLabel.MatchString(text) || markdown.ReadTitle(text).Part
}

func isSeverityWord(text string) bool {
	_, ok := severity.ReadPhrase(text)
	return ok && len(text) <= longestLabel && !strings.ContainsAny(text, "0123456789")
}

// fieldsOf reads a row as names with their values, or returns nil if it is none such.
func (d *document) fieldsOf(r *row) (fields []field) {
	cells := r.cells
	for len(cells) > 0 {
		f, used := d.fieldAt(cells)
		if used == 0 {
			return nil
		}
		if f.name != "" {
			fields = append(fields, f)
		}
		cells = cells[used:]
	}
	return fields
}

// fieldAt reads one field from the first cell or two.
func (d *document) fieldAt(cells []cell) (f field, used int) {
	text := withoutBullet(cells[0].text())
	name := strings.TrimSpace(strings.TrimSuffix(text, ":"))
	named := isLabel(text) || name != text && len(name) <= longestLabel
	if named && len(cells) > 1 {
		value := cells[1].text()
		if m := colonField.FindStringSubmatch(value); m != nil && ratesOrNames(m[1]) {
			// "Rating | Severity: Low | Impact: Low"
			return field{}, 1
		}
		if !isLabel(value) && fitsName(name, value) {
			return field{name, d.prose(cells[1])}, 2
		}
	}
	if m := colonField.FindStringSubmatch(text); m != nil {
		written := strings.Replace(d.prose(cells[0]), "꞉", ":", 1)
		_, value, _ := strings.Cut(written, ":")
		return field{m[1], strings.TrimSpace(value)}, 1
	}
	if m := runInField.FindStringSubmatch(text); m != nil && fitsName(m[1], m[2]) && !isLabel(m[2]) && fitsRunIn(m[1], m[2]) {
		return field{m[1], escaped(m[2])}, 1
	}
	return field{}, 0
}

func ratesOrNames(name string) bool {
	return severityLabel.MatchString(name) || ratingNames.MatchString(name)
}

// fitsRunIn tells "Impact High" from a table's header, "Impact Level".
func fitsRunIn(name, value string) bool {
	return !ratingNames.MatchString(name) || isSeverityWord(value)
}

// fitsName tells "Severity | High" from a table's header, "Severity | Count".
func fitsName(name, value string) bool {
	if tableHeading.MatchString(value) {
		return false
	}
	if !severityLabel.MatchString(name) {
		return true
	}
	_, rates := severity.Value(value)
	words := strings.Fields(value)
	// "Potentially High"
	qualified := len(words) == 2 && badgeWord.MatchString(words[1])
	return rates || qualified || len(words) == 1 && !isDigits(value)
}

func withoutBullet(text string) string {
	if mark, rest, ok := strings.Cut(text, " "); ok && isBullet(mark) {
		return rest
	}
	return text
}

// statesSeverity reports whether a row has a field for the severity, or a header above one.
func (d *document) statesSeverity(r *row) bool {
	return slices.ContainsFunc(r.cells, func(c cell) bool {
		text := withoutBullet(c.text())
		name, _, _ := strings.Cut(text, ":")
		m := runInField.FindStringSubmatch(text)
		return severityLabel.MatchString(strings.TrimSpace(name)) || m != nil && severityLabel.MatchString(m[1])
	})
}

const longestBadgeRow = 10

// "High Severity Issues"
var sectionName = regexp.MustCompile(`(?i) (?:issues|findings|vulnerabilities)$`)

// badge returns the severity in a row of coloured labels, such as "Correctness Low Version 1 Risk Accepted".
func badge(r *row) string {
	words := strings.Fields(r.text)
	sentence := strings.ContainsAny(r.text, ":,") || strings.HasSuffix(r.text, ".")
	otherField := ratingNames.MatchString(r.text) || categoryName.MatchString(r.text)
	if len(words) > longestBadgeRow || sectionName.MatchString(r.text) || sentence || otherField || r.title.ID != "" {
		return ""
	}
	var named []string
	for _, word := range words {
		if bare := strings.Trim(word, "[]()|/"); badgeWord.MatchString(bare) {
			named = append(named, bare)
		}
	}
	prose := r.single() && slices.ContainsFunc(words, startsLower) && !isSeverityWord(r.text)
	if len(named) != 1 || prose {
		return ""
	}
	return named[0]
}

var badgeWord = regexp.MustCompile(`^(?:Critical|High|Major|Medium|Moderate|Minor|Low|Warning|Informational|Informative|Info|Gas|` +
	`CRITICAL|HIGH|MAJOR|MEDIUM|MODERATE|MINOR|LOW|WARNING|INFORMATIONAL|INFORMATIVE|INFO|GAS|Optimization|Suggestion|SUGGESTION)$`)
