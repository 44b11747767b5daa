package markdown

import (
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/importer/severity"
)

// rated is a severity line. Its severity is empty where the word is not one that we know.
type rated struct {
	word     string
	severity model.Severity
}

const severityName = `(?:overall |total |final |assessed |issue |finding )?(?:severity|risk|criticality|threat level)` +
	`(?: (?:level|rating|classification))?`

var (
	severityHint   = regexp.MustCompile(`(?i)sever|risk|critical|priority|rating|threat`)
	severityColumn = regexp.MustCompile(`(?i)^(?:` + severityName + `|priority)\s*:?$`)
	// "Severity: High", "Status: Fixed | Risk - Low", "Type: Logic Severity: High"
	severityField = regexp.MustCompile(`(?i)(?:^|[|·•;,/]\s*|^(?:[\w ]{2,15}:\s*\S+\s+)+)` +
		`(` + severityName + `|priority|rating)\s*(?:[:|=]|\s[-–—]\s)[\s|:]*([^|]*)`)
	severityBare = regexp.MustCompile(`(?i)^severity\s+(\w+)$|^(\w+) severity$`)
	discussion   = regexp.MustCompile(`(?i)^(?:discussion|escalations?)$`)
)

// quotedHead is how far into a finding a quotation may still be its own header rather than someone's comment.
const quotedHead = 6

// hintWithin is how far into a line the name of its severity may stand.
const hintWithin = 200

// severityIn returns the first severity line of the finding on these lines.
func (d *document) severityIn(from, to int) rated {
	var unknown rated
	for i := from + 1; i < to; i++ {
		l := d.lines[i]
		if d.opensDiscussion(i) {
			break
		}
		if l.quoted && i > from+quotedHead || !severityHint.MatchString(l.text[:min(len(l.text), hintWithin)]) {
			continue
		}
		word, certain := d.severityAt(i, to)
		if severity, ok := severity.Value(word); ok {
			return rated{word: word, severity: severity}
		}
		if certain && unknown.word == "" && len(word) <= 30 && !strings.Contains(word, ":") {
			unknown.word = word
		}
	}
	return unknown
}

// severityAt returns the value that a line gives for the severity. "Risk:" may as well begin a
// sentence, so only a value under the name "severity" is certain to be meant as one.
func (d *document) severityAt(at, to int) (word string, certain bool) {
	if t, ok := d.tableAt(at); ok {
		column := t.column(severityColumn)
		_, valueBeside := severity.Value(t.cell(0, column+1))
		switch {
		case column < 0 || valueBeside:
		case len(t.rows) == 2 && t.column(countColumn) < 0:
			// A list of findings may have lost all rows but one.
			return t.cell(1, column), t.column(titleColumn) < 0
		default:
			return "", false
		}
	}
	text := field(d.lines[at].text)
	if severityColumn.MatchString(text) {
		return field(d.nextText(at, to)), false
	}
	// Only the head of the line was searched for a hint, and this pattern is slow.
	if m := severityField.FindStringSubmatch(text[:min(len(text), 2*hintWithin)]); m != nil {
		return strings.TrimSpace(m[2]), strings.Contains(strings.ToLower(m[1]), "severity")
	}
	if m := severityBare.FindStringSubmatch(text); m != nil && d.lines[at].level == 0 {
		return m[1] + m[2], false
	}
	return "", false
}

// opensDiscussion reports whether other people's comments begin on this line.
func (d *document) opensDiscussion(at int) bool {
	return d.lines[at].level > 0 && discussion.MatchString(plain(d.lines[at].text))
}
