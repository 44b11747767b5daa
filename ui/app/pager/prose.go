package pager

import (
	"regexp"
	"strings"

	"github.com/charmbracelet/glamour"
	styles "github.com/charmbracelet/glamour/ansi"
	"github.com/muesli/termenv"

	"auditdesk/ui/app/theme"
)

// Glamour hides HTML and turns entities such as &#27; into control characters, even in code spans.
// So < and & pass through it as characters from the private use area.
const (
	lessThan  = "\uE000"
	ampersand = "\uE001"
	// It also rewrites a relative link, but not one that seems to have a scheme.
	asWritten = "x-as-written:"
)

var (
	shieldCode  = strings.NewReplacer("<", lessThan, "&", ampersand)
	shieldProse = strings.NewReplacer(
		`\\`, `\\`, `\<`, lessThan, `\&`, ampersand, `\~`, "~",
		"&lt;", lessThan, "&gt;", `\>`, "&amp;", ampersand, "&#124;", `\|`, "<", lessThan, "&", ampersand,
		"](", "]("+asWritten,
	)
	unshield = strings.NewReplacer(lessThan, "<", ampersand, "&", asWritten, "")
	codeSpan = regexp.MustCompile("\\\\.|``.+?``|`[^`]+`")
	// A link reference definition renders as nothing, and is a common way to hide a comment.
	definition = regexp.MustCompile(`^(\s*)(\[[^\]]*\]:)`)
	listMarker = regexp.MustCompile(`^[ │]*(• |\d+\. )?`)
)

func shield(s string) string {
	s = definition.ReplaceAllString(s, `$1\$2`)
	var out strings.Builder
	done := 0
	for _, span := range codeSpan.FindAllStringIndex(s, -1) {
		if s[span[0]] == '`' {
			out.WriteString(shieldProse.Replace(s[done:span[0]]) + shieldCode.Replace(s[span[0]:span[1]]))
			done = span[1]
		}
	}
	return out.String() + shieldProse.Replace(s[done:])
}

var (
	wrappedLine  = regexp.MustCompile(`^ {0,3}[^#\s].{58,}[^;{}\\\s]$`)
	continuation = regexp.MustCompile("^ {0,3}[\\pL`(\"]")
)

// runsOn reports whether a line break is only the author's wrapping. Others are kept, because
// findings hold header lines and code without a fence.
func runsOn(l, next string) bool { return wrappedLine.MatchString(l) && continuation.MatchString(next) }

// prose renders markdown without Glamour's wrapping, which pads each line and cannot hang an indent.
func (p *Pager) prose(source []string, width int) []line {
	var markdown strings.Builder
	for i, l := range source {
		if i > 0 && runsOn(source[i-1], l) {
			markdown.WriteString(" " + shield(strings.TrimSpace(l)))
		} else {
			markdown.WriteString("\n" + shield(l))
		}
	}
	rendered, err := p.glamour(markdown.String())
	if err != nil {
		rendered = strings.Join(source, "\n")
	}
	var lines []line
	for s := range strings.SplitSeq(unshield.Replace(rendered), "\n") {
		l := parse(s, "").trimmed()
		if len(l) == 0 && (len(lines) == 0 || len(lines[len(lines)-1]) == 0) {
			continue
		}
		lines = append(lines, l.wrap(width, hangOf(l))...)
	}
	if len(lines) > 0 && len(lines[len(lines)-1]) == 0 {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// hangOf returns the indent under a list item's marker, with the bars of any quotation around it.
func hangOf(l line) line {
	hang := spaces(len([]rune(listMarker.FindString(l[:min(len(l), 40)].plain()))))
	for i := range min(len(hang), len(l)) {
		if l[i].text == "│" {
			hang[i] = l[i]
		}
	}
	return hang
}

func (p *Pager) glamour(markdown string) (string, error) {
	if p.renderer == nil {
		var err error
		p.renderer, err = glamour.NewTermRenderer(
			glamour.WithStyles(glamourStyle(p.theme.Palette)),
			glamour.WithColorProfile(termenv.ANSI256),
			glamour.WithWordWrap(0),
			glamour.WithPreservedNewLines(),
		)
		if err != nil {
			return "", err
		}
	}
	return p.renderer.Render(markdown)
}

func glamourStyle(palette theme.Palette) styles.StyleConfig {
	type primitive = styles.StylePrimitive
	colour := func(number string) *string {
		if number == "" {
			return nil
		}
		return &number
	}
	block := func(p primitive) styles.StyleBlock { return styles.StyleBlock{StylePrimitive: p} }
	heading := func(level int) styles.StyleBlock { return block(primitive{Prefix: strings.Repeat("#", level) + " "}) }
	code := primitive{Color: colour(palette.Code)}
	if palette.Code == "" {
		code.Prefix, code.Suffix = "`", "`"
	}
	return styles.StyleConfig{
		Heading: block(primitive{BlockSuffix: "\n", Bold: new(true), Color: colour(palette.Accent)}),
		H1:      heading(1), H2: heading(2), H3: heading(3), H4: heading(4), H5: heading(5), H6: heading(6),
		BlockQuote:     styles.StyleBlock{Indent: new(uint(1)), IndentToken: new("│ ")},
		List:           styles.StyleList{LevelIndent: 2},
		Item:           primitive{BlockPrefix: "• "},
		Enumeration:    primitive{BlockPrefix: ". "},
		Task:           styles.StyleTask{Ticked: "[x] ", Unticked: "[ ] "},
		Strong:         primitive{Bold: new(true)},
		Emph:           primitive{Italic: new(true)},
		Strikethrough:  primitive{CrossedOut: new(true)},
		HorizontalRule: primitive{Color: colour(palette.Quiet), Format: "\n────────\n"},
		Link:           primitive{Color: colour(palette.Quiet)},
		LinkText:       primitive{Color: colour(palette.Accent)},
		Image:          primitive{Color: colour(palette.Quiet)},
		ImageText:      primitive{Format: "Image: {{.text}} →"},
		Code:           block(code),
		CodeBlock: styles.StyleCodeBlock{
			StyleBlock: styles.StyleBlock{StylePrimitive: primitive{Color: colour(palette.Code)}, Margin: new(uint(2))},
		},
	}
}
