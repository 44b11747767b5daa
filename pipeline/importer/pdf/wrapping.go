package pdf

import (
	"math"
	"slices"
	"strings"

	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/pdf/pages"
)

// wraps reports whether a row is the next line of a heading.
func (d *document) wraps(h *heading, r *row) bool {
	above, l := h.lines.last(), r.first()
	// A long name that did not fit leaves a short line before it.
	pushedDown := (above.look == l.look || l.look.Mono && d.isLarger(l)) && above.right()+l.words[0].Right-l.left() > d.right
	long := above.right()-h.lines.left() > 0.55*(d.right-d.left) || pushedDown
	return d.follows(h, l, long) && !d.startsAnew(h, r, long) && d.setLike(h, l, long)
}

// follows reports whether a line stands near enough to a heading's last, or plainly goes on with it overleaf.
func (d *document) follows(h *heading, l *line, afterLong bool) bool {
	above := h.lines.last()
	if l.page != above.page {
		return l.page == above.page+1 && afterLong && startsLower(l.text) && l.look == above.look && d.isLarger(l)
	}
	pitch := (l.baseline - above.baseline) / h.size
	return pitch > 0 && pitch <= d.furthestPitch(l, afterLong)
}

// furthestPitch is the wider, the more surely a line is the rest of a title.
func (d *document) furthestPitch(l *line, afterLong bool) float64 {
	midSentence := startsLower(l.text) || l.look.Mono
	switch {
	case !d.isLarger(l):
		return headingPitch
	case afterLong && midSentence:
		return doubleSpacing
	case afterLong, midSentence, strings.HasPrefix(l.text, "("):
		return widestPitch
	}
	return headingPitch
}

// startsAnew reports whether the words of a row, or of the heading above it, keep the two apart.
func (d *document) startsAnew(h *heading, r *row, afterLong bool) bool {
	isField := d.statesSeverity(r) || isLabel(r.label()) && !startsLower(r.text)
	inTable := !r.single() && badge(newRow(r.cells[1:]...)) == ""
	if r.contents || isField || inTable {
		return true
	}
	soFar := markdown.ReadTitle(h.lines.text())
	if r.title.ID != "" {
		return startsOwnID(soFar, r, afterLong)
	}
	if d.isWholeTitle(h, soFar) && r.first().look != h.lines.first().look {
		return true
	}
	complete := (soFar.Chapter || soFar.Band) && !afterLong
	return complete && (soFar.ID != "" || len(r.text) > longestLabel)
}

// isWholeTitle reports whether a heading has reached its closing "(High)", or the end of its bookmark.
func (d *document) isWholeTitle(h *heading, soFar markdown.Title) bool {
	text := h.lines.text()
	return soFar.Rated && strings.HasSuffix(text, ")") || slices.Contains(d.bookmarks[h.lines.first().page], letters(text))
}

// startsOwnID tells the next heading from a title's last line that begins with a number, or is a score: "(6.2)".
func startsOwnID(soFar markdown.Title, r *row, afterLong bool) bool {
	score := r.title.Bare && soFar.ID != "" && !soFar.Bare && strings.Contains(r.text, "(")
	return !score && (!afterLong || r.title.Coded == soFar.Coded)
}

// setLike reports whether a line has a heading's type. After a long line that may be code, or shrunk to fit.
func (d *document) setLike(h *heading, l *line, afterLong bool) bool {
	above := h.lines.last()
	switch {
	case l.look.Mono && !above.look.Mono:
		return d.isCodeInTitle(h, l, afterLong)
	case d.isBody(pages.Word{Style: l.look}) && l.look.Colour == d.body.Colour:
		return l.look == above.look && afterLong && !d.standsOut(above)
	case l.look.Font == h.lines.first().look.Font && math.Abs(l.look.Size-h.size) < 0.3, l.look == above.look:
		return afterLong || d.isLarger(l) && !isSectionAfter(above, l)
	}
	return afterLong && h.isShrunk(l)
}

func (d *document) isCodeInTitle(h *heading, l *line, afterLong bool) bool {
	return l.look.Size > 0.7*h.size && (d.isLarger(l) || l.look.Bold || afterLong && len(l.words) < 3)
}

// isSectionAfter tells "High" as a heading of its own from "(High)" or "- High" at the end of a title.
func isSectionAfter(above, l *line) bool {
	return isSeverityWord(l.text) && !strings.HasPrefix(l.text, "(") && !strings.HasSuffix(above.text, "-")
}

func (h *heading) isShrunk(l *line) bool {
	return l.look.Bold == h.lines.last().look.Bold && math.Abs(l.look.Size-h.size) < h.size/5 && badge(newRow(cell{l})) == ""
}
