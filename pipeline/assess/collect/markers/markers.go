// Package markers finds what a source file marks as unfinished: TODOs, deprecations, suppressions and disabled tests.
package markers

import (
	_ "embed" // For the table.
	"regexp"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/collect/lexer"
)

//go:embed words.yaml
var wordsYAML string

// words is the table in words.yaml, which explains each key.
var words = configs.MustTable[struct {
	CommentStarts      []string       `yaml:"comment_starts"`
	DisablingHints     []string       `yaml:"disabling_hints"`
	Todo               *regexp.Regexp `yaml:"todo"`
	Deprecated         *regexp.Regexp `yaml:"deprecated"`
	Removal            *regexp.Regexp `yaml:"removal"`
	Release            *regexp.Regexp `yaml:"release"`
	Suppression        *regexp.Regexp `yaml:"suppression"`
	SuppressingCode    *regexp.Regexp `yaml:"suppressing_code"`
	DeprecatingCode    *regexp.Regexp `yaml:"deprecating_code"`
	DisablingLine      *regexp.Regexp `yaml:"disabling_line"`
	DisablingStatement *regexp.Regexp `yaml:"disabling_statement"`
	TestHeader         *regexp.Regexp `yaml:"test_header"`
	Condition          *regexp.Regexp `yaml:"condition"`
	Link               *regexp.Regexp `yaml:"link"`
	Standard           *regexp.Regexp `yaml:"standard"`
}](wordsYAML)

// Marker is one mark of unfinished work.
type Marker struct {
	Line            int
	Family, Keyword string
	// Linked is set where it names an issue, a date, a rule or a reason, and so is not forgotten.
	Linked bool
}

// Weight is how much a forgotten marker of each family matters.
var Weight = map[string]int{assess.Todo: 1, assess.Deprecation: 2, assess.Suppression: 3, assess.DisabledTest: 3}

// Find lists the markers of a text, by line. Tests can be disabled only in a file that holds some.
func Find(text string, source *lexer.Source, holdsTests bool) []Marker {
	found := slices.Concat(inComments(source.Comments), inCode(text, source.Tokens, holdsTests))
	slices.SortStableFunc(found, func(a, b Marker) int { return a.Line - b.Line })
	return found
}

// keyword is the first group of a pattern that matches. It is copied, as it outlives the text.
func keyword(pattern *regexp.Regexp, text string) string {
	groups := pattern.FindStringSubmatch(text)
	for i := 1; i < len(groups); i++ {
		if groups[i] != "" {
			return strings.Clone(groups[i])
		}
	}
	return ""
}

func linked(text string) bool {
	return words.Link.MatchString(words.Standard.ReplaceAllString(text, ""))
}

// commentLine is one line of a comment, without its delimiters.
type commentLine struct {
	number int
	text   string
}

func inComments(comments []lexer.Comment) (found []Marker) {
	var lines []commentLine
	for _, c := range comments {
		number := c.Line
		for line := range strings.Lines(c.Text) {
			lines = append(lines, commentLine{number, strings.TrimRight(strings.TrimLeft(line, " \t/*#!;%({-"), " \t\n/*")})
			number++
		}
	}
	for i, line := range lines {
		if m, ok := commentMarker(lines[i:]); ok {
			m.Line = line.number
			explainedAbove := m.Family == assess.Suppression && i > 0 && explains(lines[i-1], line)
			m.Linked = m.Linked || explainedAbove
			found = append(found, m)
		}
	}
	return found
}

// explains reports whether a comment gives the reason for a suppression on the next line.
func explains(above, suppression commentLine) bool {
	return above.number+1 == suppression.number && strings.Contains(above.text, " ") && !words.Suppression.MatchString(above.text)
}

// mayMark spares most lines of comment the patterns.
func mayMark(text string) bool {
	starts := func(start string) bool { return len(text) >= len(start) && strings.EqualFold(text[:len(start)], start) }
	return slices.ContainsFunc(words.CommentStarts, starts) || strings.Contains(text, "eprecated") || strings.Contains(text, "EPRECATED")
}

// commentMarker is the marker of the first of the lines, if it has one.
func commentMarker(lines []commentLine) (Marker, bool) {
	text := lines[0].text
	if !mayMark(text) {
		return Marker{}, false
	}
	if word := keyword(words.Todo, text); word != "" {
		return Marker{Family: assess.Todo, Keyword: strings.ToUpper(word), Linked: linked(paragraph(lines))}, true
	}
	if word := keyword(words.Suppression, text); word != "" {
		explained := strings.Trim(text[len(word):], " :-") != ""
		return Marker{Family: assess.Suppression, Keyword: word, Linked: explained}, true
	}
	if !words.Deprecated.MatchString(text) {
		return Marker{}, false
	}
	text = paragraph(lines)
	planned := linked(text) || words.Release.MatchString(text)
	return Marker{Family: assess.Deprecation, Keyword: "deprecated", Linked: planned}, words.Removal.MatchString(text)
}

// paragraph joins the first line and the few that carry it on.
func paragraph(lines []commentLine) string {
	const most = 5
	text := lines[0].text
	for i := 1; i < min(most, len(lines)); i++ {
		if lines[i].number != lines[0].number+i || lines[i].text == "" || words.Todo.MatchString(lines[i].text) {
			break
		}
		text += " " + lines[i].text
	}
	return text
}

// codeLine is a line that starts with code.
type codeLine struct {
	number, indent int
	text           string
}

func inCode(text string, tokens []lexer.Token, holdsTests bool) (found []Marker) {
	lines := strings.Split(text, "\n")
	// outer holds the lines that the current one is indented under.
	var outer []codeLine
	for _, t := range tokens {
		if !t.First || t.Text == "{" {
			continue
		}
		line := codeLine{int(t.Line), int(t.Indent), strings.TrimSpace(lines[t.Line-1])}
		for len(outer) > 0 && outer[len(outer)-1].indent >= line.indent {
			outer = outer[:len(outer)-1]
		}
		m := annotation(line.text)
		if holdsTests && m.Keyword == "" {
			m = disabledTest(line.text, outer)
		}
		if m.Keyword != "" {
			// The reason for it may stand on the line above or below.
			m.Linked = m.Linked || linked(strings.Join(lines[max(0, line.number-2):min(len(lines), line.number+1)], " "))
			m.Line = line.number
			found = append(found, m)
		}
		outer = append(outer, line)
	}
	return found
}

func annotation(line string) Marker {
	if line == "" || strings.IndexByte("@#[", line[0]) < 0 {
		return Marker{}
	}
	if word := keyword(words.SuppressingCode, line); word != "" {
		return Marker{Family: assess.Suppression, Keyword: strings.TrimLeft(word, "#!["), Linked: line != word}
	}
	return Marker{Family: assess.Deprecation, Keyword: keyword(words.DeprecatingCode, line)}
}

func disabledTest(line string, outer []codeLine) Marker {
	hinted := slices.ContainsFunc(words.DisablingHints, func(hint string) bool { return strings.Contains(line, hint) })
	if !hinted && !strings.HasPrefix(line, "x") {
		return Marker{}
	}
	word := keyword(words.DisablingLine, line)
	if word == "" && len(outer) > 0 && words.TestHeader.MatchString(outer[len(outer)-1].text) && !words.Condition.MatchString(line) {
		word = keyword(words.DisablingStatement, line)
	}
	return Marker{Family: assess.DisabledTest, Keyword: strings.TrimLeft(word, "#[")}
}
