package tokens

import (
	"strings"
	"unicode"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording/markup"
)

// Plain reduces text to what was said: no letter case, no marks of emphasis or headings, and single spaces.
func Plain(text string) string {
	words := strings.FieldsFunc(strings.ToLower(text), func(r rune) bool {
		return unicode.IsSpace(r) || r == '*' || r == '`' || r == '#'
	})
	return strings.TrimRight(strings.Join(words, " "), ".")
}

// PlainText returns in plain form what the auditor wrote below the title. It leaves out what differs between two copies of
// one finding: the repeated title with its number, the names of the finders, and what a review has added.
func PlainText(f *campaigns.Finding) string {
	var section Scanner
	var body strings.Builder
	var fence string
	title := Plain(f.Title)
	for raw := range strings.Lines(f.Text) {
		line := strings.TrimSpace(raw)
		heading, depth := headingOf(line)
		name, _, labelled := label(line)
		switch {
		case fence != "":
			if markup.Closes(line, fence) {
				fence = ""
			}
		case markup.Fence(line) != "":
			fence = markup.Fence(line)
			continue
		case depth > 0 && repeatsTitle(heading, title):
			continue
		case depth > 0:
			section.enter(heading, depth)
		case line == "---" || labelled && lists.ReviewLabels[name] || isCredit(line):
			continue
		}
		if section.zone != ignored {
			body.WriteString(raw)
		}
	}
	return Plain(body.String())
}

// headingOf reads a trimmed line such as "## Impact". The depth is 0 for any other.
func headingOf(line string) (text string, depth int) {
	text = strings.TrimLeft(line, "#")
	if !strings.HasPrefix(text, " ") {
		return line, 0
	}
	return strings.TrimSpace(text), len(line) - len(text)
}

// repeatsTitle recognises the plain title with a number before it, as in "[H-01] Title" and "[3.1 Title](link)".
func repeatsTitle(heading, title string) bool {
	before, after, found := strings.Cut(Plain(heading), title)
	numbered := before == "" || strings.ContainsAny(before, "0123456789[:")
	after = strings.TrimSpace(after)
	closed := after == "" || strings.ContainsAny(after[:1], "]([")
	return found && title != "" && numbered && closed
}

// isCredit recognises "*Submitted by someone, also found by another*".
func isCredit(line string) bool {
	line = strings.TrimLeft(line, "*_> ")
	for _, start := range lists.Credits {
		if len(line) >= len(start) && strings.EqualFold(line[:len(start)], start) {
			return true
		}
	}
	return false
}

// Result identifies the result of a scanner.
type Result struct {
	Rule, Message string
	// Place is a path with its lines, as in src/db.py:10.
	Place string
	// Detail is what follows the place, such as the offset in a file without lines.
	Detail string
}

// File is the place without its lines.
func (r Result) File() string {
	file, _, _ := strings.Cut(r.Place, ":")
	return file
}

// ResultOf reads a finding that import has made from a scanner's log, and is false for any other:
//
//	---
//	A query is joined from input.
//	## Affected Code
//	- `shop/db.py:10`
//	## Rule
//	`sql-concat` `scanner`
func ResultOf(f *campaigns.Finding) (Result, bool) {
	rule, _ := firstCodeUnder(f.Text, "\n## Rule\n")
	if rule == "" {
		return Result{}, false
	}
	_, text, _ := strings.Cut(f.Text, "\n---\n")
	message, _, _ := strings.Cut(text, "\n## ")
	place, detail := firstCodeUnder(f.Text, "\n## Affected Code\n")
	return Result{Rule: rule, Message: Plain(message), Place: strings.TrimPrefix(place, "./"), Detail: detail}, place != ""
}

// firstCodeUnder returns the inline code with which the text under a heading starts, and the rest of its line.
func firstCodeUnder(text, heading string) (code, rest string) {
	_, section, _ := strings.Cut(text, heading)
	section, isCode := strings.CutPrefix(markup.WithoutBullet(strings.TrimSpace(section)), "`")
	if !isCode {
		return "", ""
	}
	line, _, _ := strings.Cut(section, "\n")
	code, rest, _ = strings.Cut(line, "`")
	return code, rest
}
