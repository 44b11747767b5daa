package pager

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"
)

// A cell is one character as it is seen. Lines of cells can be wrapped, cut and marked without breaking a style.
type cell struct {
	text  string
	style string
	width int
}

type line []cell

const (
	reset    = "\x1b[0m"
	tabWidth = 4
)

// sequence returns the escape sequence with which a style starts.
func sequence(style lipgloss.Style) string {
	start, _, _ := strings.Cut(style.Render("x"), "x")
	return start
}

// parse reads one line. It keeps style sequences, starting from the given one, and drops every other control.
func parse(s, style string) line {
	l := make(line, 0, len(s))
	var state byte
	for s != "" {
		var piece string
		var width, n int
		piece, width, n, state = ansi.DecodeSequence(s, state, nil)
		s = s[n:]
		switch {
		case width > 0:
			l = append(l, cell{piece, style, width})
		case piece == "\t":
			l = append(l, spaces(tabWidth-len(l)%tabWidth)...)
		case piece == reset || piece == "\x1b[m":
			style = ""
		case strings.HasPrefix(piece, "\x1b[") && strings.HasSuffix(piece, "m"):
			style += piece
		case len(l) > 0 && unicode.IsMark([]rune(piece)[0]):
			l[len(l)-1].text += piece
		}
	}
	return l
}

func spaces(n int) line { return slices.Repeat(line{{" ", "", 1}}, max(n, 0)) }

func (l line) width() int {
	total := 0
	for _, c := range l {
		total += c.width
	}
	return total
}

func (l line) plain() string {
	var out strings.Builder
	for _, c := range l {
		out.WriteString(c.text)
	}
	return out.String()
}

func (l line) String() string {
	var out strings.Builder
	style := ""
	for _, c := range l {
		if c.style != style {
			if style != "" {
				out.WriteString(reset)
			}
			style = c.style
			out.WriteString(style)
		}
		out.WriteString(c.text)
	}
	if style != "" {
		out.WriteString(reset)
	}
	return out.String()
}

func (l line) trimmed() line {
	for len(l) > 0 && l[len(l)-1].text == " " {
		l = l[:len(l)-1]
	}
	return l
}

// fit counts the cells that fit in a width.
func (l line) fit(width int) int {
	for i, c := range l {
		width -= c.width
		if width < 0 {
			return i
		}
	}
	return len(l)
}

// wrap breaks a line at spaces where it can. Further lines start with hang.
func (l line) wrap(width int, hang line) []line {
	if hang.width() > width/2 {
		hang = nil
	}
	var lines []line
	for l = l.trimmed(); ; {
		end := max(l.fit(width), len(hang)+1)
		if end >= len(l) {
			return append(lines, l)
		}
		cut := end
		for cut > len(hang) && l[cut].text != " " && l[cut].width == 1 {
			cut--
		}
		if cut <= len(hang) {
			cut = end
		}
		lines = append(lines, l[:cut:cut].trimmed())
		for l = l[cut:]; l[0].text == " "; {
			l = l[1:]
		}
		if len(hang) > 0 {
			l = slices.Concat(hang, l)
		}
	}
}

// window returns the columns from a position on, and shows at either edge whether more lies beyond it.
func (l line) window(from, width int, edge string) line {
	if from > 0 && len(l) > 0 {
		skip := l.fit(from + 1)
		l = slices.Concat(line{{"‹", edge, 1}}, l[skip:])
	}
	if l.fit(width) == len(l) {
		return l
	}
	l = l[:l.fit(width-1)]
	return slices.Concat(l, spaces(width-1-l.width()), line{{"›", edge, 1}})
}

// find returns the cell ranges at which a lower-case term occurs.
func (l line) find(term string, wholeWord bool) (ranges [][2]int) {
	var lower strings.Builder
	var owner []int
	for i, c := range l {
		lower.WriteString(strings.ToLower(c.text))
		for len(owner) < lower.Len() {
			owner = append(owner, i)
		}
	}
	for s, at := lower.String(), 0; term != ""; at += len(term) {
		offset := strings.Index(s[at:], term)
		if offset < 0 {
			break
		}
		at += offset
		first, last := owner[at], owner[at+len(term)-1]
		if !wholeWord || !l.inWord(first-1) && !l.inWord(last+1) {
			ranges = append(ranges, [2]int{first, last + 1})
		}
	}
	return ranges
}

func (l line) inWord(i int) bool {
	if i < 0 || i >= len(l) {
		return false
	}
	r := []rune(l[i].text)[0]
	return unicode.IsLetter(r) || unicode.IsDigit(r)
}

// marked returns the line with a style added over the given ranges.
func (l line) marked(ranges [][2]int, style string) line {
	if len(ranges) == 0 {
		return l
	}
	l = slices.Clone(l)
	for _, r := range ranges {
		for i := r[0]; i < r[1]; i++ {
			l[i].style += style
		}
	}
	return l
}
