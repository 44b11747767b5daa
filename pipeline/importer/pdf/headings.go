package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"auditdesk/pipeline/importer/markdown"
	"auditdesk/pipeline/importer/pdf/pages"
	"auditdesk/pipeline/importer/severity"
)

const (
	// larger is by how much a heading's type exceeds the body's, at least: 12 against 11 points.
	larger = 1.06
	// headingPitch is the furthest apart that the lines of a heading stand.
	headingPitch = 1.75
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
	r := d.rows[at]
	idAbove := d.idAboveTitle(at)
	if r.contents || !idAbove && !d.mayHead(at) {
		return nil
	}
	title, rest := r.titleAndRest()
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
	rest = slices.Concat(h.cutLeadingBadge(), h.cutSmallEnd(), rest)
	if len(rest) > 0 {
		h.beside = newRow(rest...)
	}
	text := h.lines.text()
	h.Title = markdown.ReadTitle(text)
	h.finding = h.Coded || h.Rated || !h.Part && !h.Chapter && !h.Band && d.severityFollows(at+h.rows-1)
	if len(h.lines) > maxHeadingLines && !h.Coded || !h.finding && h.ID == "" && isSentence(h.lines) {
		return nil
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
	name, _, _ := strings.Cut(withoutBullet(next.cells[0].text()), ":")
	other := next.title.ID != "" || next.title.Band || next.title.Chapter || isLabel(name) || d.statesSeverity(next) || badge(next) != ""
	afterHeading := at-d.lastHeadingEnd < badgeWithin && !d.isLarger(next.first())
	return !other && !afterHeading && (d.isLarger(next.first()) || next.first().look.Bold && d.standsOut(next.first()))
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

// mayHead reports whether a row is set as a heading, or stands where one does.
func (d *document) mayHead(at int) bool {
	r := d.rows[at]
	l := r.first()
	if !r.single() {
		return d.cellsMayHead(at)
	}
	switch {
	case d.bookmarked(r):
		return true
	case !strings.ContainsFunc(r.text, isAlphanumeric), isBullet(l.words[0].Text) && !l.look.Bold, d.fieldLine(r), d.runsOn(at):
		return false
	case d.isLarger(l):
		return true
	case d.isCode(l), isBullet(l.words[0].Text):
		return false
	case d.standsOut(l):
		return d.namesSomething(at)
	}
	return r.title.Part && isLabel(r.text) || r.title.ID != "" && !d.inList(at) && d.opensFinding(at)
}

func (d *document) isLarger(l *line) bool {
	return l.look.Size > larger*d.body.Size && l.share(d.isBody) < 0.3
}

func (d *document) cellsMayHead(at int) bool {
	r := d.rows[at]
	title, rest := r.titleAndRest()
	if !strings.ContainsFunc(title.text(), unicode.IsLetter) {
		return false
	}
	large := d.isLarger(title.last()) && len(title.last().text) > 3
	if r.title.ID != "" || isCodeAlone(title[:1]) && large {
		return !d.inList(at) && (large || d.opensFinding(at))
	}
	const shortestTitle = 12
	if rest == nil || len(title.text()) < shortestTitle || isLabel(title.text()) || ratingNames.MatchString(r.text[:shortestTitle]) {
		return false
	}
	badged := badge(newRow(rest...)) != "" && !d.statesSeverity(r)
	return badged && (large || d.standsOut(title.first())) && d.labelFollows(at)
}

func (d *document) isBody(w pages.Word) bool {
	return w.Font == d.body.Font && math.Abs(w.Size-d.body.Size) < 0.3
}

// standsOut reports whether all of a line is in another font or colour than the body.
func (d *document) standsOut(l *line) bool {
	return l.share(func(w pages.Word) bool { return d.isBody(w) && (w.Colour == d.body.Colour || w.Link != "") }) < 0.1
}

// namesSomething reports whether a line that only stands out has the words or the place of a heading.
func (d *document) namesSomething(at int) bool {
	r := d.rows[at]
	t := r.title
	switch {
	case t.Band, t.Part, t.Chapter:
		return r.first().look.Size > 0.85*d.body.Size
	case t.Coded, t.Rated, strings.Contains(t.ID, "."):
		return !d.inList(at) && (r.first().look.Bold || d.opensFinding(at))
	}
	return r.first().look.Bold && d.severityFollows(at)
}

// fieldLine reports whether a line is as "Severity: High" is, which some reports set large.
func (d *document) fieldLine(r *row) bool {
	m := colonField.FindStringSubmatch(r.text)
	if m != nil && r.title.ID == "" && isLabel(m[1]) && len(r.text) > len(m[0]) {
		return true
	}
	return runInField.MatchString(r.text) && d.fieldsOf(r) != nil && d.statesSeverity(r)
}

// runsOn reports whether a row goes on with the sentence of the one above, in the same type.
func (d *document) runsOn(at int) bool {
	if at == 0 || !d.rows[at-1].single() || d.lastHeadingEnd == at {
		return false
	}
	above, l := d.rows[at-1].first(), d.rows[at].first()
	end := above.words[len(above.words)-1]
	sameType := end.Style == l.words[0].Style || end.Mono && above.look == l.look
	unfinished := !endsSentence(above.text) || d.isLarger(above)
	return sameType && unfinished && above.page == l.page && d.close(above, l) && d.full(above)
}

// inList reports whether a row with an id is one of several, as in a summary.
func (d *document) inList(at int) bool {
	r := d.rows[at]
	alike := func(other *row) bool {
		return other.title.ID != "" && !other.contents && other.title.Coded == r.title.Coded && other.single() == r.single() &&
			strings.Count(other.title.ID, ".") == strings.Count(r.title.ID, ".") && other.first().look == r.first().look
	}
	if at > 0 && (alike(d.rows[at-1]) || !r.single() && isTableHeader(d.rows[at-1])) {
		return true
	}
	return at+1 < len(d.rows) && alike(d.rows[at+1])
}

// opensFinding reports whether a row with an id has a finding's fields below it.
func (d *document) opensFinding(at int) bool {
	r := d.rows[at]
	if d.severityFollows(at) {
		return r.title.Coded || !d.isBody(r.first().words[0]) || d.statesSeverity(d.rows[at+1])
	}
	if !r.title.Coded || d.isBody(r.first().words[0]) && r.single() {
		return false
	}
	return d.labelFollows(at)
}

func (d *document) labelFollows(at int) bool {
	return slices.ContainsFunc(d.below(at), func(next *row) bool {
		name, _, _ := strings.Cut(next.cells[0].text(), ":")
		return isLabel(name) && !isTableHeader(next)
	})
}

func (d *document) severityFollows(at int) bool {
	for _, next := range d.below(at) {
		if d.statesSeverity(next) {
			return !slices.ContainsFunc(next.cells, func(c cell) bool { return listHeading.MatchString(c.text()) })
		}
		if next.single() && d.isLarger(next.first()) && !next.title.Part && !d.fieldLine(next) {
			return false
		}
	}
	return false
}

// below returns the next few rows, up to one with an id or one that is set like this one.
func (d *document) below(at int) []*row {
	rows := d.rows[at+1 : min(len(d.rows), at+1+fieldsWithin)]
	for i, r := range rows {
		above := d.rows[at+i].first()
		rival := r.single() && d.standsOut(r.first()) && r.first().look == d.rows[at].first().look && !d.close(above, r.first())
		name, _, _ := strings.Cut(r.text, ":")
		if r.title.ID != "" || r.contents || rival && !isLabel(name) {
			return rows[:i]
		}
	}
	return rows
}

// wraps reports whether a row is the next line of a heading.
func (d *document) wraps(h *heading, r *row) bool {
	above, l := h.lines.last(), r.first()
	long := above.right()-h.lines.left() > 0.55*(d.right-d.left)
	unfinished := long || startsLower(l.text) || strings.HasPrefix(l.text, "(") || l.look.Mono
	pitch := (l.baseline - above.baseline) / h.size
	near := l.page == above.page && pitch > 0 && (pitch <= headingPitch || pitch <= widestPitch && unfinished && d.isLarger(l))
	return near && !d.startsAnew(h, r, long) && d.setLike(h, l, long)
}

// startsAnew reports whether the words of a row, or of the heading above it, keep the two apart.
func (d *document) startsAnew(h *heading, r *row, afterLong bool) bool {
	name, _, _ := strings.Cut(r.cells[0].text(), ":")
	isField := d.statesSeverity(r) || isLabel(name) && !startsLower(name)
	inTable := !r.single() && badge(newRow(r.cells[1:]...)) == ""
	sofar := markdown.ReadTitle(h.lines.text())
	complete := (sofar.Chapter || sofar.Band) && !afterLong && (sofar.ID != "" || len(r.text) > longestLabel)
	// "… - MEDIUM" and "(6.2)"
	score := r.title.Bare && sofar.ID != "" && !sofar.Bare && strings.Contains(r.text, "(")
	ownID := r.title.ID != "" && !score && (!afterLong || r.title.Coded == sofar.Coded)
	return r.contents || isField || inTable || complete || ownID
}

// setLike reports whether a line has a heading's type. After a long line that may be code, or shrunk to fit.
func (d *document) setLike(h *heading, l *line, afterLong bool) bool {
	above := h.lines.last()
	switch {
	case l.look.Mono && !above.look.Mono:
		return l.look.Size > 0.7*h.size && (d.isLarger(l) || l.look.Bold || afterLong && len(l.words) < 3)
	case d.isBody(pages.Word{Style: l.look}) && l.look.Colour == d.body.Colour:
		return l.look == above.look && afterLong && !d.standsOut(above)
	case l.look.Font == h.lines.first().look.Font && math.Abs(l.look.Size-h.size) < 0.3, l.look == above.look:
		return afterLong || d.isLarger(l) && (!isSeverityWord(l.text) || strings.HasPrefix(l.text, "(") || strings.HasSuffix(above.text, "-"))
	}
	return afterLong && l.look.Bold == above.look.Bold && math.Abs(l.look.Size-h.size) < h.size/5 && badge(newRow(cell{l})) == ""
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

// bookmarked reports whether the outline has an entry for a row.
func (d *document) bookmarked(r *row) bool {
	text := letters(r.text)
	if len(text) < 4 || d.isBody(r.first().words[0]) && r.title.ID == "" || d.fieldLine(r) {
		return false
	}
	for _, title := range d.bookmarks[r.first().page] {
		if title == text || len(text) > 25 && strings.HasPrefix(title, text) {
			return !isBullet(r.first().words[0].Text)
		}
	}
	return false
}

func letters(text string) string { return strings.Join(severity.Words(text), "") }
