package folder

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/util"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/model/wording/markup"
)

// header is the first heading of a markdown file and the first value of each "**Key:** value" line, by lower-case key.
type header struct {
	title  string
	fields map[string]string
	// strayScore is a line that names a finding score where none is read: in a heading, a table or code.
	strayScore string
}

// parseHeader goes by lines: a markdown parser would cost more than all the rest of reading.
func parseHeader(text string) header {
	h := header{fields: map[string]string{}}
	fence, inBody := "", false
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimSpace(line)
		if h.strayScore == "" && mentionsScore(line) {
			h.strayScore = line
		}
		switch run := markup.Fence(line); {
		case line == "":
		case fence != "":
			if markup.Closes(line, fence) {
				fence = ""
			}
		case run != "":
			fence = run
		case strings.HasPrefix(line, "##"):
			inBody = true
		case isTitle(line):
			if h.title == "" {
				h.title = wording.OneLine(line[1:])
			}
		default:
			h.take(line, inBody)
		}
	}
	return h
}

func isTitle(line string) bool {
	rest, marked := strings.CutPrefix(line, "#")
	next, _ := utf8.DecodeRuneInString(rest)
	return marked && unicode.IsSpace(next)
}

const scoreKey = "finding score"

func mentionsScore(line string) bool {
	line = strings.TrimLeft(line, "#>|-*_ ")
	return len(line) > len(scoreKey) && strings.EqualFold(line[:len(scoreKey)], scoreKey) && strings.ContainsAny(line, "0123456789")
}

const longestKey = 40

// take keeps a field. Below the first section all but the score have to be bold, or prose with a colon would pass for one.
func (h header) take(line string, inBody bool) {
	line = markup.WithoutBullet(line)
	if inBody && !strings.HasPrefix(line, "**") && !mentionsScore(line) {
		return
	}
	colon := strings.IndexByte(line[:min(len(line), longestKey)], ':')
	if colon < 0 {
		return
	}
	key := fold(line[:colon])
	if _, seen := h.fields[key]; !seen {
		h.fields[key] = strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line[colon+1:]), "**"))
	}
}

// bare drops the emphasis, quotes and spaces around a value.
func bare(s string) string {
	return strings.TrimFunc(s, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("*_`\"", r) })
}

// unescaped is the text of a value that was escaped for markdown.
func unescaped(s string) string {
	return string(util.ResolveEntityNames(util.UnescapePunctuations([]byte(s))))
}

// fold is bare in lower case, with single spaces.
func fold(s string) string { return strings.ToLower(wording.OneLine(bare(s))) }

// blank reports whether a value is one of the ways to write nothing.
func blank(s string) bool {
	switch fold(s) {
	case "", "-", "--", "–", "—", "n/a", "na", "none":
		return true
	}
	return false
}

// status is a finding's standing, as the rows of SCORECARD.md tell them apart.
type status string

const (
	accurate   status = "Confirmed (severity accurate)"
	overstated status = "Confirmed (severity overstated)"
	disputed   status = "Disputed"
	duplicate  status = "Duplicate"
	inProgress status = "IN_PROGRESS"
	unknown    status = ""
)

func parseStatus(s string) status {
	s = fold(s)
	switch {
	case strings.HasPrefix(s, "confirmed") && strings.Contains(s, "overstated"):
		return overstated
	case strings.HasPrefix(s, "confirmed"):
		return accurate
	case strings.HasPrefix(s, "disputed"):
		return disputed
	case strings.HasPrefix(s, "duplicate"):
		return duplicate
	case s == "in_progress", s == "in progress", s == "in-progress":
		return inProgress
	}
	return unknown
}

func (s status) confirmed() bool { return s == accurate || s == overstated }

// agrees ignores whether the severity was overstated, which ISSUE.md does not have to say.
func (s status) agrees(other status) bool { return s == other || s.confirmed() && other.confirmed() }

// verdict is what one file says of a finding, in its own words.
type verdict struct {
	id, status, claimed, assessed, score, summary, duplicateOf string
}

// Such as the middle of "High → Assessed: Medium" or of "High (assessed as Low)".
var assessedMark = regexp.MustCompile(`(?i)(?:→|->|=>)?[\s(*]*assessed(?:\s+severity|\s+as)?[\s:*]*|→|->|=>`)

func (h header) verdict() verdict {
	v := verdict{
		status:   h.fields["status"],
		claimed:  h.fields["severity"],
		assessed: h.fields["assessed severity"],
		score:    h.fields[scoreKey],
	}
	if parts := assessedMark.Split(v.claimed, 2); len(parts) == 2 {
		v.claimed, v.assessed = parts[0], parts[1]
	}
	return v
}

const resultLayout = "id|status|auditor severity|assessed severity|score|validity confidence|severity confidence|summary"

func parseResult(text string) (verdict, error) {
	var rows [][]string
	for line := range strings.SplitSeq(text, "\n") {
		row := cells(line)
		isRule := strings.Trim(line, "|-: \t") == ""
		if len(row) > 1 && fold(row[1]) != "status" && !isRule {
			rows = append(rows, row)
		}
	}
	switch {
	case strings.TrimSpace(text) == "":
		return verdict{}, errors.New("is empty")
	case len(rows) == 0:
		return verdict{}, errors.New("has no line of fields divided by |")
	case len(rows) > 1:
		return verdict{}, fmt.Errorf("has %d lines of fields, not one", len(rows))
	}
	row := rows[0]
	v := verdict{id: bare(row[0]), status: bare(row[1])}
	if known := parseStatus(v.status); len(row) < 7 {
		if known.confirmed() || known == unknown {
			return verdict{}, fmt.Errorf("has %d fields, not 8", len(row))
		}
		return v, nil
	}
	v.claimed, v.assessed = row[2], row[3]
	v.score = row[4]
	v.summary, v.duplicateOf = splitSummary(row[7:])
	return v, nil
}

// maxCells is where splitting stops: the last cell keeps the rest of its line.
const maxCells = 1_000

// cells splits a line of RESULT or a row of a markdown table.
func cells(line string) []string {
	line = strings.TrimSpace(line)
	if strings.HasPrefix(line, "|") && strings.HasSuffix(line[1:], "|") {
		line = line[1 : len(line)-1]
	}
	return strings.SplitN(line, "|", maxCells)
}

// splitSummary takes the trailing fields off a summary that may itself hold |.
func splitSummary(fields []string) (summary, duplicateOf string) {
	end := len(fields)
	for i := len(fields) - 1; i > 0; i-- {
		switch key, value, found := strings.Cut(fields[i], ":"); {
		case found && fold(key) == "dup":
			end, duplicateOf = i, strings.TrimSpace(value)
		case found && (fold(key) == "validation" || strings.TrimSpace(key) == "MISSING"):
			end = i
		}
	}
	return strings.TrimSpace(strings.Join(fields[:end], "|")), duplicateOf
}

var fillers = []string{"risk", "severity", "optimization", "optimizations", "optimisation", "optimisations"}

// parseSeverity takes "High", "**high** risk" or "Design/Mitigated": every word has to name the same severity.
func parseSeverity(s string) (model.Severity, bool) {
	var found model.Severity
	for word := range strings.FieldsFuncSeq(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		if slices.Contains(fillers, strings.ToLower(word)) {
			continue
		}
		severity, ok := model.ParseSeverity(word)
		if !ok || found != "" && found != severity {
			return "", false
		}
		found = severity
	}
	return found, found != ""
}

// parseScore takes 4.33, 4,33 or 4.33/5.
func parseScore(s string) (float64, bool) { return campaigns.ParseScore(fold(s)) }

// parseCount takes the number at the start of a value such as "8 (8 scored)".
func parseCount(s string) (int, bool) {
	first, _, _ := strings.Cut(fold(s), " ")
	n, err := strconv.Atoi(strings.ReplaceAll(first, ",", ""))
	return n, err == nil && n >= 0
}

// fingerprint ignores what editors change on saving: blank lines and the white space around a line.
func fingerprint(text string) string {
	var kept strings.Builder
	kept.Grow(len(text) + 1)
	for line := range strings.SplitSeq(text, "\n") {
		if trimmed := strings.TrimSpace(line); trimmed != "" {
			kept.WriteString(trimmed)
			kept.WriteByte('\n')
		}
	}
	return model.Hash(kept.String())
}
