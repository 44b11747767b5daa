package pdf

import (
	"slices"
	"strings"
	"unicode"

	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/pdf/pages"
)

const (
	// larger is by how much a heading's type exceeds the body's, at least: 12 against 11 points.
	larger = 1.06
	// headingPitch is the furthest apart that the lines of a heading stand.
	headingPitch = 1.75
	// doubleSpacing is the furthest for a title that plainly goes on.
	doubleSpacing = 2.4
	// maxHeadingLines tells a heading from a paragraph in large type.
	maxHeadingLines = 5
	// fieldsWithin is how many rows below its title a finding has its severity.
	fieldsWithin = 6
)

// heading is a title, which may have been wrapped or set in cells.
type heading struct {
	markdown.Title
	lines cell
	// beside is what shares its row, such as a badge.
	beside *row
	// rows is how many it takes.
	rows int
	size float64
	// finding is set where it has a code or a severity.
	finding bool
	// inFinding is set directly below a finding whose title is in another style.
	inFinding bool
}

// headingAt reads the heading that starts on a row, or returns nil.
func (d *document) headingAt(at int) *heading {
	idAbove := d.idAboveTitle(at)
	if d.rows[at].contents || !idAbove && !d.mayHead(at) {
		return nil
	}
	h := d.gather(at, idAbove)
	h.Title = markdown.ReadTitle(h.lines.text())
	namesOtherMatter := h.Part || h.Chapter || h.Band
	h.finding = h.Coded || h.Rated || d.titlesDescription(at) || !namesOtherMatter && d.severityFollows(at+h.rows-1)
	tooLong := len(h.lines) > maxHeadingLines && !h.Coded
	if tooLong || !h.finding && h.ID == "" && isSentence(h.lines) {
		return nil
	}
	return h
}

// gather puts together the lines of a title, and sets apart what stands beside them.
func (d *document) gather(at int, idAbove bool) *heading {
	title, rest := d.rows[at].titleAndRest()
	h := &heading{lines: title, rows: 1}
	if idAbove {
		below, others := d.rows[at+1].titleAndRest()
		h.lines, rest = slices.Concat(title, below), slices.Concat(rest, others)
		h.rows++
	}
	for _, l := range h.lines {
		h.size = max(h.size, l.look.Size)
	}
	for at+h.rows < len(d.rows) && len(h.lines) <= maxHeadingLines && d.wraps(h, d.rows[at+h.rows]) {
		next := d.rows[at+h.rows]
		h.lines = append(h.lines, next.cells[0]...)
		rest = slices.Concat(rest, next.cells[1:])
		h.rows++
	}
	h.bracketBadge()
	rest = slices.Concat(h.cutLeadingBadge(), h.cutSmallEnd(), rest)
	if len(rest) > 0 {
		h.beside = newRow(rest...)
	}
	return h
}

func isSentence(lines cell) bool {
	const mostWords = 6
	text := lines.text()
	long := len(lines) > 1 || len(strings.Fields(text)) > mostWords
	return long && (strings.HasSuffix(text, ".") || strings.HasSuffix(text, ":")) || startsLower(text) && endsSentence(text)
}

// idAboveTitle reports whether a row has only a finding's id, perhaps with badges, and the next has its title.
func (d *document) idAboveTitle(at int) bool {
	if at+1 == len(d.rows) || len(d.rows[at].text) > 2*longestLabel {
		return false
	}
	title, _ := d.rows[at].titleAndRest()
	id, next := markdown.ReadTitle(title.text()), d.rows[at+1]
	if !id.Coded || !id.Bare || next.first().page != title.first().page || next.contents {
		return false
	}
	if d.isLarger(next.first()) {
		return d.isBareTitle(next)
	}
	// An id just below a heading is that heading's.
	afterHeading := at-d.lastHeadingEnd < badgeWithin
	return !afterHeading && next.first().look.Bold && d.standsOut(next.first()) && d.isBareTitle(next)
}

// isBareTitle reports whether a row's words are no id, name of a chapter, field or badge.
func (d *document) isBareTitle(r *row) bool {
	named := r.title.ID != "" || r.title.Band || r.title.Chapter
	return !named && !isLabel(r.label()) && !d.statesSeverity(r) && badge(r) == ""
}

// titleAndRest sorts the cells of a heading's row: its id and its title, and then badges and the like.
func (r *row) titleAndRest() (title cell, rest []cell) {
	cells := r.cells
	if len(cells) > 1 && badgeWord.MatchString(cells[0].text()) {
		rest, cells = []cell{cells[0]}, cells[1:]
	}
	title = slices.Clone(cells[0])
	for _, c := range cells[1:] {
		if markdown.ReadTitle(title.text()).Bare && !badgeWord.MatchString(c.text()) && !isDigits(c.text()) {
			title = append(title, c...)
		} else {
			rest = append(rest, c)
		}
	}
	// The id may stand at the right.
	if at := slices.IndexFunc(rest, isCodeAlone); at >= 0 && markdown.ReadTitle(title.text()).ID == "" {
		return slices.Concat(rest[at], title), slices.Delete(rest, at, at+1)
	}
	return title, rest
}

func isCodeAlone(c cell) bool {
	title := markdown.ReadTitle(c.text())
	return title.Coded && title.Bare && !strings.Contains(c.text(), " ")
}

// cutLeadingBadge takes off a severity before the title, if it is set otherwise than the title.
func (h *heading) cutLeadingBadge() []cell {
	l := h.lines.first()
	if len(l.words) < 3 || !badgeWord.MatchString(l.words[0].Text) || l.words[0].Style == l.words[1].Style || isSeverityWord(l.text) {
		return nil
	}
	if l.words[1].Mono && l.words[0].Style == l.look || !strings.ContainsFunc(l.words[1].Text, isAlphanumeric) {
		return nil
	}
	h.lines[0] = newLine(l.words[1:], l.page)
	return []cell{{newLine(l.words[:1], l.page)}}
}

// bracketBadge makes a tag of a severity between a number and its title, if it is set otherwise than the title.
func (h *heading) bracketBadge() {
	if !markdown.ReadTitle(h.lines.first().words[0].Text).Bare {
		return
	}
	onLine, at := 0, 1
	if len(h.lines.first().words) == 1 && len(h.lines) > 1 {
		// The number has a cell of its own.
		onLine, at = 1, 0
	}
	words := slices.Clone(h.lines[onLine].words)
	if len(words) < at+2 || !isBadgeBefore(words[at], words[at+1]) {
		return
	}
	words[at].Text, words[at].Mono = "["+words[at].Text+"]", false
	h.lines[onLine] = newLine(words, h.lines[onLine].page)
}

// isBadgeBefore leaves out "Low `fee` is refused", where the types differ only because one word is code.
func isBadgeBefore(word, next pages.Word) bool {
	if !isSeverityWord(word.Text) || strings.ContainsFunc(word.Text, unicode.IsPunct) || next.Mono || next.Link != "" {
		return false
	}
	return word.Colour != next.Colour || word.Style != next.Style && !word.Mono
}

// cutSmallEnd takes off the words in small type after a title, which are badges.
func (h *heading) cutSmallEnd() []cell {
	l := h.lines.last()
	n := len(l.words)
	for n > 0 && !l.words[n-1].Mono && l.words[n-1].Size < 0.8*l.look.Size {
		n--
	}
	if n == 0 || n == len(l.words) {
		return nil
	}
	h.lines[len(h.lines)-1] = newLine(l.words[:n], l.page)
	return []cell{{newLine(l.words[n:], l.page)}}
}
