// Package escape keeps untrusted text as text in the formats that we write.
package escape

import (
	"regexp"
	"strings"

	"auditdesk/model/wording"
)

// Visible replaces control characters, other than \n and \t, and bidirectional controls with marks that show them.
func Visible(s string) string { return wording.Visible(s) }

// Hanging is Visible with every line but the first indented, so that text cannot pass for a line of our own output.
func Hanging(s string) string { return strings.ReplaceAll(Visible(s), "\n", "\n    ") }

// Line is Visible on one line, with each run of white space made one space.
func Line(s string) string { return wording.OneLine(Visible(s)) }

var (
	backticks = regexp.MustCompile("`+")
	entity    = regexp.MustCompile(`^&#?\w+;`)
)

// Inline makes text safe inside a markdown line or heading. Code spans stay code spans; all other markup is escaped.
func Inline(s string) string {
	s = Line(s)
	var out strings.Builder
	runs := backticks.FindAllStringIndex(s, -1)
	done := 0
	for i := 0; i+1 < len(runs); i++ {
		open, shut := runs[i], runs[i+1]
		if open[1]-open[0] != shut[1]-shut[0] {
			continue
		}
		escape(&out, s[done:open[0]])
		out.WriteString(s[open[0]:shut[1]])
		done = shut[1]
		i++
	}
	escape(&out, s[done:])
	return out.String()
}

func escape(out *strings.Builder, s string) {
	for i := range len(s) {
		switch c := s[i]; {
		case c == '<':
			out.WriteString("&lt;")
		case c == '&' && entity.MatchString(s[i:]):
			out.WriteString("&amp;")
		case c == '_' && i > 0 && i+1 < len(s) && alphanumeric(s[i-1]) && alphanumeric(s[i+1]):
			out.WriteByte(c)
		case strings.IndexByte("\\`*_[]~", c) >= 0, i == 0 && (c == '#' || c == '>'):
			out.WriteByte('\\')
			out.WriteByte(c)
		default:
			out.WriteByte(c)
		}
	}
}

func alphanumeric(c byte) bool { return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' }

// Cell is Inline for a table cell.
func Cell(s string) string { return Pipes(Inline(s)) }

// Pipes fits one line of markdown that is already safe, such as a Code span, into a table cell.
func Pipes(markdown string) string { return strings.ReplaceAll(markdown, "|", `\|`) }

// Code returns text as a markdown code span.
func Code(s string) string {
	s = Line(s)
	if s == "" {
		return ""
	}
	ticks := longerThanAny(s, 1)
	if strings.HasPrefix(s, "`") || strings.HasSuffix(s, "`") {
		s = " " + s + " "
	}
	return ticks + s + ticks
}

// Fence returns text as a fenced code block that nothing inside it can close.
func Fence(language, s string) string {
	ticks := longerThanAny(s, 3)
	language = strings.ReplaceAll(Line(language), "`", "")
	return ticks + language + "\n" + strings.TrimRight(Visible(s), "\n") + "\n" + ticks
}

func longerThanAny(s string, least int) string {
	for _, run := range backticks.FindAllString(s, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

// CSVCell keeps a spreadsheet from running text as a formula. Quoting is encoding/csv's job.
func CSVCell(s string) string {
	s = Line(s)
	if s != "" && strings.IndexByte("=+-@", s[0]) >= 0 {
		return "'" + s
	}
	return s
}

var addressMarks = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "|", "%7C", "<", "%3C", `\`, "%5C")

// Address makes a URL safe between the parentheses of a link, also in a table.
func Address(url string) string { return addressMarks.Replace(Line(url)) }
