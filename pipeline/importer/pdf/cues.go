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

// mayHead reports whether a row is set as a heading, or stands where one does.
func (d *document) mayHead(at int) bool {
	r := d.rows[at]
	l := r.first()
	if r.card || d.titlesDescription(at) {
		return true
	}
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
	return (large || d.standsOut(title.first())) && isBadgedTitle(title, rest) && !d.statesSeverity(r) &&
		d.labelFollows(at) && !d.belowHeader(at)
}

// belowHeader reports whether a row is one of a table that names its columns.
func (d *document) belowHeader(at int) bool {
	const mostRows = 100
	for _, above := range slices.Backward(d.rows[max(0, at-mostRows):at]) {
		if len(above.cells) != len(d.rows[at].cells) {
			return false
		}
		if isTableHeader(above) {
			return true
		}
	}
	return false
}

// titlesDescription reports whether a row stands out directly above a "Description" that has no title yet.
func (d *document) titlesDescription(at int) bool {
	r := d.rows[at]
	if !d.titleDue || at+1 == len(d.rows) || !d.rows[at+1].title.Opening || !d.rows[at+1].single() {
		return false
	}
	return d.standsOut(r.first()) && !d.isCode(r.first()) && d.isBareTitle(r) && !d.runsOn(at)
}

// isBoldLabel takes any name, for a part that we have no word for.
func isBoldLabel(r *row) bool {
	return r.first().look.Bold && len(r.text) <= longestLabel && strings.HasSuffix(r.text, ":")
}

// isBadgedTitle tells "Sweep is open | High" from "Exploitability | High".
func isBadgedTitle(title cell, rest []cell) bool {
	const shortestTitle = 12
	text := title.text()
	if rest == nil || len(text) < shortestTitle || isLabel(text) || ratingNames.MatchString(text[:shortestTitle]) {
		return false
	}
	return badge(newRow(rest...)) != ""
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
	case t.ID != "" && !t.Bare && r.first().look.Bold && (d.labelFollows(at) || slices.ContainsFunc(d.below(at), isBoldLabel)):
		return true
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
	if r.title.Coded && r.title.Rated && at+1 < len(d.rows) && markdown.ReadTitle(d.rows[at+1].label()).Opening {
		return true
	}
	if !r.title.Coded || d.isBody(r.first().words[0]) && r.single() {
		return false
	}
	return d.labelFollows(at)
}

func (d *document) labelFollows(at int) bool {
	return slices.ContainsFunc(d.below(at), func(next *row) bool {
		return isLabel(next.label()) && !isTableHeader(next)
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
		if r.title.ID != "" || r.contents || rival && !isLabel(r.label()) {
			return rows[:i]
		}
	}
	return rows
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
