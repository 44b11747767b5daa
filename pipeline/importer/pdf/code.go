package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/pdf/pages"
)

func (d *document) isCode(l *line) bool {
	words := codeWords(l)
	if len(words) == 0 || !words[0].Mono && len(words[0].Text) > 3 {
		return false
	}
	// "I02 Use `a.b` for `c.d`" is a title.
	titled := !words[0].Mono && markdown.ReadTitle(words[0].Text).Coded
	prose := titled || words[0].Text == "•" || slices.ContainsFunc(words, func(w pages.Word) bool { return !w.Mono && d.isBody(w) })
	return !prose && newLine(words, l.page).share(func(w pages.Word) bool { return w.Mono }) > 0.6
}

// codeWords leaves out the mark with which TeX begins the rest of a wrapped line, which is in small type.
func codeWords(l *line) []pages.Word {
	words := l.words
	isWrapMark := func(w pages.Word) bool {
		return w.Size < 0.75*words[len(words)-1].Size && !isDigits(w.Text) && len(w.Text) <= 4
	}
	for len(words) > 1 && isWrapMark(words[0]) {
		words = words[1:]
	}
	return words
}

// codeAt returns the lines of the code block that starts on a row. A comment in it may be in another font.
func (d *document) codeAt(at int) (lines []*line) {
	for i := at; i < len(d.rows) && !d.rows[i].contents; i++ {
		l := d.rows[i].asLine()
		if l == nil || d.isLarger(l) {
			break
		}
		inBlock := len(lines) > 0 && (isDigits(l.text) || l.share(d.isBody) == 0 && isComment(l.text))
		if !d.isCode(l) && !inBlock {
			break
		}
		nextFinding := len(lines) > 0 && d.rows[i].title.Coded && d.headingAt(i) != nil
		if nextFinding {
			break
		}
		lines = append(lines, l)
	}
	return lines
}

func isComment(text string) bool {
	text = strings.TrimLeft(text, "0123456789 ")
	return strings.HasPrefix(text, "//") || strings.HasPrefix(text, "/*") || strings.HasPrefix(text, "*") || strings.HasPrefix(text, "#")
}

// asLine joins cells of one line each, as code with a comment beside it is. It returns nil for other rows.
func (r *row) asLine() *line {
	if r.single() {
		return r.first()
	}
	var words []pages.Word
	for _, c := range r.cells {
		if len(c) > 1 {
			return nil
		}
		words = append(words, c.first().words...)
	}
	return newLine(words, r.first().page)
}

const (
	deepestIndent = 40
	// blankPitch is the least distance between two lines of code that have an empty one between them.
	blankPitch = 2.1
)

func writeCode(out *output, lines []*line) {
	numbered := hasLineNumbers(lines)
	texts := make([][]pages.Word, len(lines))
	margin := math.Inf(1)
	fence := "```"
	for i, l := range lines {
		texts[i] = codeWords(l)
		if numbered && isDigits(texts[i][0].Text) {
			texts[i] = texts[i][1:]
		}
		if len(texts[i]) > 0 {
			margin = min(margin, texts[i][0].Left)
		}
		for strings.Contains(l.text, fence) {
			fence += "`"
		}
	}
	out.blank()
	out.add(lines[0].page, fence)
	for i, l := range lines {
		if i > 0 && l.page == lines[i-1].page && !numbered && l.baseline-lines[i-1].baseline > blankPitch*l.look.Size {
			out.add(l.page, "")
		}
		out.add(l.page, spaced(texts[i], margin))
	}
	out.add(lines[len(lines)-1].page, fence)
}

func hasLineNumbers(lines []*line) bool {
	numbered := 0
	for _, l := range lines {
		if isDigits(l.words[0].Text) && (len(l.words) == 1 || l.words[1].Spaced) {
			numbered++
		}
	}
	return 2*numbered > len(lines)
}

// spaced sets words as far apart as they stand on the page.
func spaced(words []pages.Word, from float64) string {
	var text strings.Builder
	for i, w := range words {
		width := 0.6 * w.Size
		if n := utf8.RuneCountInString(w.Text); n > 3 && w.Right > w.Left {
			width = (w.Right - w.Left) / float64(n)
		}
		spaces := int(min(deepestIndent, max(0, math.Round((w.Left-from)/width))))
		if i > 0 && w.Spaced {
			spaces = max(1, spaces)
		}
		text.WriteString(strings.Repeat(" ", spaces) + w.Text)
		from = w.Right
	}
	return strings.ReplaceAll(text.String(), string(pages.LineEndHyphen), "-")
}
