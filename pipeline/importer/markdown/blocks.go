package markdown

import (
	"bytes"
	"regexp"
	"sort"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// line is one line of the report, with its place in the block structure.
type line struct {
	source string
	// text is the content without block markers. It is empty in code and comments.
	text string
	// level is that of a heading, else 0.
	level int
	// underlined marks a setext heading, which a rule below a line of text makes by accident.
	underlined bool
	// opens marks the first line of a paragraph or of a folded part, and item that of an outermost list item.
	opens, item  bool
	quoted, code bool
}

func (l *line) setHeading(level int, text string) {
	l.level, l.text = level, text
	l.underlined = false
}

// maxRepairs bounds how often the rest of a report is parsed again after a code block that was left open.
const maxRepairs = 20

type document struct {
	Input
	lines []line
	// starts has the offset of each line in Saved.
	starts []int
	fields fieldCache
	// repaired lists the lines that open a code block which is never closed.
	repaired []int
}

// visible drops colour codes and characters without width, which would hide a heading or a severity. It keeps every line.
func visible(source string) string {
	var out strings.Builder
	for l := range strings.Lines(source) {
		l = strings.TrimSuffix(l, "\n")
		if strings.Contains(l, "\x1b") {
			l = ansi.Strip(l)
		}
		l = strings.Map(func(r rune) rune {
			// The two joiners are part of the spelling of some scripts.
			widthless := r > unicode.MaxASCII && unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r)
			if widthless || r != '\t' && unicode.IsControl(r) {
				return -1
			}
			return r
		}, l)
		out.WriteString(l + "\n")
	}
	return out.String()
}

var (
	markedUp = regexp.MustCompile("(?m)^ {0,3}(?:#{1,6}\\s|```|~~~|\\*\\*)")
	margin   = regexp.MustCompile(`(?m)^[ \t]+`)
)

// withoutMargin takes the indent off plain text, as from pdftotext, where it would make code of every centred line.
func withoutMargin(source string) string {
	if markedUp.MatchString(source) {
		return source
	}
	return margin.ReplaceAllString(source, "")
}

func parse(source string) *document {
	d := &document{}
	var starts []int
	offset := 0
	for s := range strings.Lines(source) {
		d.lines = append(d.lines, line{source: strings.TrimSuffix(s, "\n")})
		starts = append(starts, offset)
		offset += len(s)
	}
	for from := 0; from < len(d.lines); {
		base := starts[from]
		pass := &pass{document: d, source: []byte(source[base:]), resume: len(d.lines)}
		pass.lineAt = func(at int) int { return sort.SearchInts(starts, base+at+1) - 1 }
		pass.walk(blockParser(pass.source).Parse(text.NewReader(pass.source)), false, 0)
		from = pass.resume
	}
	return d
}

// blockParser knows blocks only: inline markup has no bearing on where a finding starts.
func blockParser(source []byte) parser.Parser {
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(parser.NewListParser(), 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(parser.NewBlockquoteParser(), 800),
		util.Prioritized(literalHTML{parser.NewHTMLBlockParser(), lastClosings(source)}, 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	))
}

// literalHTML takes comments and <pre> only. Any other tag would swallow a heading on the line below it,
// and one that is never closed would swallow the rest of the report.
type literalHTML struct {
	parser.BlockParser
	lastClosing map[string]int
}

var literalTag = regexp.MustCompile(`(?i)^\s*<(?:!--|(pre|script|style)[\s>])`)

// lastClosings has the offset at which each literal tag is last closed. A comment has no name.
func lastClosings(source []byte) map[string]int {
	last := map[string]int{"": bytes.LastIndex(source, []byte("-->"))}
	for _, name := range []string{"pre", "script", "style"} {
		closing := []byte("</" + name + ">")
		last[name] = max(bytes.LastIndex(source, closing), bytes.LastIndex(source, bytes.ToUpper(closing)))
	}
	return last
}

func (p literalHTML) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	next, at := reader.PeekLine()
	if m := literalTag.FindSubmatch(next); m == nil || p.lastClosing[strings.ToLower(string(m[1]))] < at.Start {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// pass is one run of the parser, from some line to the end or to a broken code block.
type pass struct {
	*document
	source []byte
	lineAt func(offset int) int
	resume int
}

func (p *pass) walk(parent ast.Node, quoted bool, lists int) {
	for node := parent.FirstChild(); node != nil && p.resume == len(p.lines); node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Blockquote:
			p.walk(node, true, lists)
		case *ast.List:
			p.walk(node, quoted, lists+1)
		case *ast.ListItem:
			p.walk(node, quoted, lists)
		case *ast.FencedCodeBlock:
			p.fence(node, !quoted && lists == 0)
		case *ast.Heading, *ast.Paragraph, *ast.TextBlock:
			p.prose(node, quoted, lists == 1 && node.PreviousSibling() == nil)
		}
	}
}

var (
	tightHeading = regexp.MustCompile(`^(?:(#{2,6})([^#\s].*)|(#)(\x{a0}.*|\[[A-Z]+-\d.*))`)
	htmlHeading  = regexp.MustCompile(`(?i)^<h([1-6])\b[^>]*>(.*)</h[1-6]>`)
)

func (p *pass) prose(node ast.Node, quoted, item bool) {
	segments := node.Lines()
	for i := range segments.Len() {
		segment := segments.At(i)
		l := &p.lines[p.lineAt(segment.Start)]
		l.text = strings.TrimSpace(string(segment.Value(p.source)))
		l.quoted = quoted
		l.opens = i == 0 || strings.Contains(l.text, "<summary>")
		l.item = item && i == 0
		if quoted {
			continue
		}
		if heading, ok := node.(*ast.Heading); ok && i == segments.Len()-1 {
			l.level = heading.Level
			l.underlined = !strings.Contains(strings.TrimSuffix(strings.TrimSpace(l.source), l.text), "#")
		}
		if l.level > 0 && !l.underlined {
			continue
		}
		if m := tightHeading.FindStringSubmatch(l.text); m != nil {
			l.setHeading(len(m[1]+m[3]), m[2]+m[4])
		} else if m := htmlHeading.FindStringSubmatch(l.text); m != nil {
			l.setHeading(number(m[1]), m[2])
		}
	}
}

var (
	fenceLine  = regexp.MustCompile("^ {0,3}(`{3,}|~{3,})\\s*(\\w*)")
	lostHeader = regexp.MustCompile(`^(?:#{2,6} +\S|# +(?:Issue )?\[*[A-Z]+-\d)`)
)

// fence marks code. A block that runs to the end of the file, or into the opening of another block, has lost
// its closing fence: it is ended at its first heading, or it would hide the findings below.
func (p *pass) fence(node *ast.FencedCodeBlock, outermost bool) {
	segments := node.Lines()
	if segments.Len() == 0 {
		return
	}
	first, last := p.lineAt(segments.At(0).Start), p.lineAt(segments.At(segments.Len()-1).Start)
	if outermost && first > 0 && len(p.repaired) < maxRepairs {
		if heading := p.lostHeading(first, last); heading > 0 {
			p.repaired = append(p.repaired, first-1)
			p.resume, last = heading, heading-1
		}
	}
	for i := first; i <= last; i++ {
		p.lines[i].code = true
	}
}

func (p *pass) lostHeading(first, last int) int {
	opening := fenceLine.FindStringSubmatch(p.lines[first-1].source)
	if opening == nil || opening[2] == "markdown" || opening[2] == "md" {
		return 0
	}
	heading := 0
	for i := first; i <= last; i++ {
		source := p.lines[i].source
		if heading == 0 && lostHeader.MatchString(source) {
			heading = i
		}
		m := fenceLine.FindStringSubmatch(source)
		opensAnother := m != nil && m[2] != "" && (m[1] == opening[1] || opening[2] != "")
		if heading > 0 && opensAnother {
			return heading
		}
	}
	if last == len(p.lines)-1 {
		return heading
	}
	return 0
}
