package markdown

import (
	"html"
	"path"
	"regexp"
	"strings"

	"auditdesk/model/wording"

	"github.com/yuin/goldmark/util"
)

// maxLabel is how much of a line is read for a title, a severity or a count.
const maxLabel = 2000

var (
	image = regexp.MustCompile(`!\[([^\]]*)\]\(([^)\s]*)[^)]*\)|(?i:<img\b[^>]*?\bsrc=["']([^"']*)[^>]*>)`)
	link  = regexp.MustCompile(`\[((?:[^\[\]]|\[(?:[^\[\]]|\[[^\[\]]*\])*\])*)\]\((?:[^()]|\([^()]*\))*\)`)
	tag   = regexp.MustCompile(`(?i)</?(?:a|b|i|u|p|em|strong|span|font|div|br|sup|sub|code|mark|ins|img|` +
		`center|details|summary|td|th|tr|li)` +
		`(?:\s[^<>]*)?/?>|<!--.*?-->|\{#[\w-]+\}`)
	codeSpan = regexp.MustCompile("`[^`]*`")
	emphasis = regexp.MustCompile(`^(?:__([^_].*?)__|_([^_]+)_|\*([^*]+)\*)(:|\s|$)`)
	emoji    = regexp.MustCompile(`^(?:[\p{So}\x{fe0f}\x{200b}\s]|:[a-z_]+:)+`)
	badge    = regexp.MustCompile(`(?i)critical|high|major|medium|minor|\blow|informational`)
)

// plain takes links, tags and bold out of one line. Code spans stay as they are.
func plain(s string) string {
	s = strings.ToValidUTF8(s[:min(len(s), maxLabel)], "")
	if strings.Contains(s, "](") {
		s = link.ReplaceAllString(image.ReplaceAllString(s, ""), "$1")
	}
	var out strings.Builder
	done := 0
	for _, span := range append(codeSpan.FindAllStringIndex(s, -1), []int{len(s), len(s)}) {
		prose := s[done:span[0]]
		if strings.ContainsAny(prose, "<{") {
			prose = tag.ReplaceAllString(prose, " ")
		}
		prose = strings.ReplaceAll(prose, "**", "")
		out.WriteString(html.UnescapeString(string(util.UnescapePunctuations([]byte(prose)))))
		out.WriteString(s[span[0]:span[1]])
		done = span[1]
	}
	s = emoji.ReplaceAllString(wording.OneLine(out.String()), "")
	return emphasis.ReplaceAllString(s, "$1$2$3$4")
}

// field is plain for a line that may give a severity as a badge, which is read by its text or its file name.
func field(s string) string {
	return plain(image.ReplaceAllStringFunc(s[:min(len(s), maxLabel)], func(picture string) string {
		m := image.FindStringSubmatch(picture)
		return badge.FindString(m[1] + " " + path.Base(m[2]+m[3]))
	}))
}

var (
	cellBreak = regexp.MustCompile(`(?:\\.|[^|\\])*\|?`)
	ruleRow   = regexp.MustCompile(`^[\s|:]*-[-\s|:]*$`)
)

// table is the rows of a pipe table; the first is its header.
type table struct {
	rows [][]string
	// lines has each row's line.
	lines []int
}

// tableAt returns the table whose header is on this line.
func (d *document) tableAt(at int) (table, bool) {
	if at+1 >= len(d.lines) || !strings.Contains(d.lines[at].text, "|") ||
		!strings.Contains(d.lines[at+1].text, "|") || !ruleRow.MatchString(d.lines[at+1].text) {
		return table{}, false
	}
	var t table
	for i := at; i < len(d.lines) && strings.Contains(d.lines[i].text, "|") && d.lines[i].level == 0; i++ {
		if i == at+1 {
			continue
		}
		if ruleRow.MatchString(d.lines[i].text) {
			break
		}
		cells := cellBreak.FindAllString(strings.TrimPrefix(d.lines[i].text, "|"), 64)
		for c, cell := range cells {
			cells[c] = strings.TrimSpace(strings.TrimSuffix(cell, "|"))
		}
		t.rows = append(t.rows, cells)
		t.lines = append(t.lines, i)
	}
	return t, len(t.rows) > 0
}

// column returns the first column whose header matches, or -1.
func (t table) column(name *regexp.Regexp) int {
	for c, header := range t.rows[0] {
		if name.MatchString(plain(header)) {
			return c
		}
	}
	return -1
}

func (t table) cell(row, column int) string {
	if column < 0 || column >= len(t.rows[row]) {
		return ""
	}
	return field(t.rows[row][column])
}
