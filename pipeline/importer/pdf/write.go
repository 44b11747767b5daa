package pdf

import (
	"regexp"
	"strings"

	"auditdesk/pipeline/importer/severity"
)

// output is markdown, with the page of each line.
type output struct {
	lines []string
	pages []int
}

func (o *output) add(page int, text string) {
	o.lines = append(o.lines, text)
	o.pages = append(o.pages, page)
}

func (o *output) blank() {
	if n := len(o.lines); n > 0 && o.lines[n-1] != "" {
		o.add(o.pages[n-1], "")
	}
}

func (o *output) paragraph(page int, text string) {
	o.blank()
	o.add(page, text)
}

// markdown writes the rows as headings, fields, code, tables and paragraphs.
func (d *document) markdown() *output {
	w := &writer{document: d, out: &output{}}
	for at := 0; at < len(d.rows); {
		at += w.write(at)
	}
	return w.out
}

type writer struct {
	*document
	out    *output
	levels levels
	// unrated is the latest heading, while a badge below may still give its severity.
	unrated *heading
}

// badgeWithin is how many rows below its title a finding has its badges.
const badgeWithin = 3

// write returns how many rows it has taken.
func (w *writer) write(at int) int {
	r := w.rows[at]
	if r.contents {
		w.out.paragraph(r.first().page, "- "+escaped(pageReference.ReplaceAllString(r.text, "$1")))
		return 1
	}
	if at-w.lastHeadingEnd < badgeWithin && w.writeBadge(r, at) {
		return 1
	}
	if h := w.headingAt(at); h != nil {
		w.lastHeadingEnd = at + h.rows
		h.Part = h.Part && !w.isSectionOfNotes(h)
		w.writeHeading(h)
		return h.rows
	}
	return w.writeText(at)
}

// isSectionOfNotes reports whether "Notes" stands directly above a title like those of the findings.
func (w *writer) isSectionOfNotes(h *heading) bool {
	if !h.Band || w.lastHeadingEnd == len(w.rows) {
		return false
	}
	next := w.headingAt(w.lastHeadingEnd)
	return next != nil && next.ID != "" && w.levels.hasLike(next)
}

func (w *writer) writeText(at int) int {
	r := w.rows[at]
	if w.statesSeverity(r) {
		w.unrated = nil
	}
	if lines := w.codeAt(at); lines != nil {
		writeCode(w.out, lines)
		return len(lines)
	}
	mayBeFields := !r.single() || w.statesSeverity(r) && !strings.Contains(r.text, ":")
	if mayBeFields && w.writeFields(r) {
		return 1
	}
	if r.single() {
		return w.writeParagraph(at)
	}
	t, rows := w.tableAt(at)
	w.writeTable(t)
	return rows
}

func (w *writer) writeHeading(h *heading) {
	page := h.lines.first().page
	text := w.prose(h.lines)
	if h.isMonospacedProse() {
		text = escaped(h.lines.text())
	}
	w.out.paragraph(page, strings.Repeat("#", w.levels.of(h))+" "+text)
	w.titleDue = h.isSection() || h.Opening || w.titleDue && h.isPart()
	w.unrated = h
	if h.Band && h.ID == "" || h.Part || h.Chapter {
		w.unrated = nil
	}
	if h.beside != nil {
		w.writeBeside(h.beside)
	}
}

// writeBeside writes what shares a heading's row: as a badge, else as fields, else as it stands.
func (w *writer) writeBeside(r *row) {
	if w.writeBadge(r, w.lastHeadingEnd-1) || w.writeFields(r) {
		return
	}
	w.writeCells(r)
}

// isMonospacedProse reports whether a heading is set in the type of code, and is none.
func (h *heading) isMonospacedProse() bool {
	return h.lines.first().words[0].Mono && h.ID != "" || h.lines.first().look.Mono && (h.Band || h.Chapter || h.Part)
}

// writeBadge writes a row that shows the severity of the heading above it without naming it as one.
func (w *writer) writeBadge(r *row, at int) bool {
	h := w.unrated
	if h == nil || w.statesSeverity(r) {
		return false
	}
	word := badge(r)
	section := r.title.Band && (w.isLarger(r.first()) && r.first().look.Size > 0.9*h.size || w.headsFindings(at))
	if word == "" || section || r.first().look.Size > h.size || w.isCount(r, at) {
		return false
	}
	w.unrated = nil
	w.out.paragraph(r.first().page, severityLine(word))
	w.writeCells(r)
	return true
}

func severityLine(word string) string { return "**Severity:** " + word }

// headsFindings reports whether a title or "No findings" comes right after a row.
func (w *writer) headsFindings(at int) bool {
	return at+1 < len(w.rows) && (w.rows[at+1].title.Coded && !w.rows[at+1].title.Bare || noFindings.MatchString(w.rows[at+1].text))
}

var noFindings = regexp.MustCompile(`(?i)^(?:none|not found|no \w+( \w+){0,4})\.?$`)

// isCount reports whether a row is one of a table with a row for each severity.
func (w *writer) isCount(r *row, at int) bool {
	if !r.single() && isDigits(r.cells[1].text()) {
		return true
	}
	return at+1 < len(w.rows) && isSeverityWord(w.rows[at+1].cells[0].text())
}

// writeCells writes a row of badges. One that rejects the finding becomes its status.
func (w *writer) writeCells(r *row) {
	var texts []string
	for _, c := range r.cells {
		text := c.text()
		switch {
		case len(text) <= longestLabel && severity.Verdict(text).Rejects():
			w.out.paragraph(c.first().page, "**Status:** "+escaped(text))
		case !badgeWord.MatchString(text) || w.out.lines[len(w.out.lines)-1] != severityLine(text):
			texts = append(texts, w.prose(c))
		}
	}
	if texts != nil {
		w.out.paragraph(r.first().page, asText(strings.Join(texts, " · ")))
	}
}

func (w *writer) writeFields(r *row) bool {
	fields := w.fieldsOf(r)
	for _, f := range fields {
		w.out.paragraph(r.first().page, strings.TrimSpace("**"+escaped(f.name)+":** "+f.value))
	}
	return fields != nil
}

func (w *writer) writeParagraph(at int) int {
	lines := cell{w.rows[at].first()}
	for at+len(lines) < len(w.rows) && w.continues(lines, at+len(lines)) {
		lines = append(lines, w.rows[at+len(lines)].first())
	}
	taken := len(lines)
	first := lines.first()
	lead, n := w.leadOf(first)
	if n == len(first.words) {
		lines = lines[1:]
	} else {
		lines[0] = newLine(first.words[n:], first.page)
	}
	w.out.paragraph(first.page, strings.TrimSpace(lead+asText(w.prose(lines))))
	return taken
}

// leadOf returns the markdown for a paragraph's bullet, number or label, and how many words that is.
func (w *writer) leadOf(l *line) (lead string, words int) {
	first := l.words[0].Text
	switch {
	case isBullet(first) && len(l.words) > 1:
		return "- ", 1
	case itemNumber.MatchString(first) && isDigits(first[:len(first)-1]) && len(l.words) > 1:
		return first + " ", 1
	}
	return w.labelOf(l)
}

// labelOf reads the "Description:" with which a paragraph begins. Bold type may stand in for the colon, or for a known name.
func (w *writer) labelOf(l *line) (lead string, words int) {
	for n := 1; n <= min(4, len(l.words)); n++ {
		name := newLine(l.words[:n], l.page)
		setApart := n < len(l.words) && name.look.Bold && !w.isBody(l.words[0]) && l.words[n].Font != name.look.Font
		hasColon := strings.HasSuffix(name.text, ":")
		knownName := isLabel(name.text) && (hasColon || setApart && l.words[n].Text != ":")
		boldName := hasColon && setApart
		if knownName || boldName {
			return "**" + escaped(strings.TrimSpace(strings.TrimSuffix(name.text, ":"))) + ":** ", n
		}
	}
	return "", 0
}

// continues reports whether a row is the next line of a paragraph, on this page or the next.
func (w *writer) continues(lines cell, at int) bool {
	r := w.rows[at]
	above, l := lines.last(), r.first()
	if !r.single() || r.contents || !w.full(above) || w.headingAt(at) != nil {
		return false
	}
	near := l.page == above.page && w.close(above, l)
	if near && w.wrapsFormula(above, l) {
		return true
	}
	if w.opensItem(r) {
		return false
	}
	if w.isCode(l) {
		// A long name may fill a line.
		return near && !endsSentence(above.text) && len(w.codeAt(at)) == 1
	}
	return near || l.page == above.page+1 && !endsSentence(above.text) && l.look.Size == above.look.Size
}

// wrapsFormula reports whether a line's dash is a minus sign, before which code was wrapped.
func (w *writer) wrapsFormula(above, l *line) bool {
	return isBullet(l.words[0].Text) && l.words[0].Mono && above.words[len(above.words)-1].Mono && !w.isCode(l)
}

// opensItem reports whether a row begins a field, or an item of a list.
func (w *writer) opensItem(r *row) bool {
	lead, _ := w.leadOf(r.first())
	return lead != "" || itemNumber.MatchString(r.first().words[0].Text) || w.statesSeverity(r)
}

// blockMark begins a heading, a quotation, a list, a rule or a table.
var blockMark = regexp.MustCompile(`^(?:[#>|=]|[-+](?:\s|$|-))`)

func asText(markdown string) string { return blockMark.ReplaceAllString(markdown, `\$0`) }
