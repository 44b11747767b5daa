package markdown

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// withListed adds the findings of severity sections that give them as a list, with no headings.
func (d *document) withListed(s *scanner, within reach) []*span {
	filled, seen := map[*heading]bool{}, map[string]bool{}
	for _, f := range s.spans {
		filled[f.section], seen[f.key()] = true, true
	}
	spans := slices.Clone(s.spans)
	for _, section := range s.sections {
		if filled[section] || section.inRecap && within < taggedLines {
			continue
		}
		items := d.codedItems(section)
		if len(items) == 0 {
			items = d.numberedItems(section)
		}
		for i, h := range items {
			f := &span{heading: h, section: section, end: section.next}
			if i+1 < len(items) {
				f.end = items[i+1].at
			}
			if !h.coded || !seen[h.key()] {
				spans = append(spans, f)
			}
		}
	}
	slices.SortFunc(spans, func(a, b *span) int { return a.at - b.at })
	return spans
}

// codedItems are list items and bold lines that begin with an id.
func (d *document) codedItems(section *heading) (items []*heading) {
	for at := section.at + 1; at < section.next; at++ {
		if l := d.lines[at]; l.item || l.bold() {
			if h := newHeading(at, looseFinding, plain(l.text)); h.coded && h.title != "" {
				items = append(items, h)
			}
		}
	}
	return items
}

var (
	itemNumber = regexp.MustCompile(`^(\**)(\d{1,3})(\\?[.)](?: |\b|\**))\s*(\D.*)`)
	place      = regexp.MustCompile(`^\S*[\w-]\.[a-z]+\S*(?:,? \S*\d\S*)*$`)
)

// numberedItems are the paragraphs 1, 2, 3… of a section. They are all marked alike, which a finding's own steps seldom are.
func (d *document) numberedItems(section *heading) (items []*heading) {
	style := ""
	for at := section.at + 1; at < section.next; at++ {
		l := d.lines[at]
		m := itemNumber.FindStringSubmatch(l.source)
		if m == nil || l.text == "" || m[2] != strconv.Itoa(len(items)+1) || style != "" && m[1]+strings.TrimSpace(m[3]) != style {
			continue
		}
		style = m[1] + strings.TrimSpace(m[3])
		h := &heading{at: at, level: looseFinding, text: plain(m[4])}
		h.id = m[2]
		if !place.MatchString(h.text) {
			h.title = h.text
		}
		items = append(items, h)
	}
	return items
}

// wouldBeHeading matches a line that is set like a heading, or that begins with an id in brackets.
var wouldBeHeading = regexp.MustCompile(`^[\s\pZ]*(?:(#{1,6})[\s\pZ]+(.*)|((?:\*\*|__|\[[A-Z]+-\d+\] |(?:<details>\s*)?<summary>).*))`)

// hiddenAt reads a line that is no heading to the parser as if it were one. It returns nil unless that has an id.
func (d *document) hiddenAt(at int) *heading {
	l := d.lines[at]
	if l.level > 0 {
		return nil
	}
	m := wouldBeHeading.FindStringSubmatch(l.source[:min(len(l.source), maxLabel)])
	if m == nil || m[1] == "" && !l.opens {
		return nil
	}
	if h := newHeading(at, cmp.Or(len(m[1]), looseFinding), plain(m[2]+m[3])); h.coded {
		return h
	}
	return nil
}

// withHidden recovers findings whose heading is inside a stray code block, indented, or only in bold. Only
// a gap in the report's numbering proves that they are findings; the others are returned as suspects.
func (d *document) withHidden(all []*span) (spans []*span, suspects []*heading) {
	ids := map[string]bool{}
	for _, f := range all {
		ids[f.key()] = true
	}
	for i, f := range all {
		spans = append(spans, f)
		hidden, firsts := d.hiddenIn(f, ids)
		suspects = append(suspects, firsts...)
		last := f.heading
		if hidden != nil {
			last = hidden[len(hidden)-1]
		}
		if i+1 == len(all) || !all[i+1].follows(last.label) {
			suspects = append(suspects, hidden...)
			continue
		}
		for _, h := range hidden {
			previous := spans[len(spans)-1]
			spans = append(spans, &span{heading: h, section: f.section, end: previous.end})
			previous.end = h.at
		}
	}
	slices.SortFunc(suspects, func(a, b *heading) int { return a.at - b.at })
	return spans, suspects
}

// hiddenIn returns the lines of a finding that go on with its series, and those that open another.
func (d *document) hiddenIn(f *span, taken map[string]bool) (following, firsts []*heading) {
	last := f.heading
	for at := f.at + 1; at < f.end && f.coded; at++ {
		h := d.hiddenAt(at)
		switch {
		case h == nil || taken[h.key()]:
		case h.follows(last.label) && (h.level == f.level || h.level == looseFinding):
			following = append(following, h)
			last = h
		case h.opensSeries() && !d.lines[at].code:
			firsts = append(firsts, h)
		}
	}
	return following, firsts
}

// withoutRepeats drops the mentions of a finding in summaries, tables of contents and fix reviews.
// It returns as repeats those that had text of their own.
func withoutRepeats(all []*span) (spans, repeats []*span) {
	ids, titles := map[string]bool{}, map[string]bool{}
	hasText := map[string]bool{}
	for _, f := range all {
		if !f.inRecap {
			ids[f.key()], titles[f.name] = true, true
			hasText[f.key()+f.name] = hasText[f.key()+f.name] || !f.bare()
		}
	}
	repeated := func(f *span) bool {
		switch {
		case !f.inRecap:
			return f.bare() && hasText[f.key()+f.name]
		case f.coded:
			return ids[f.key()]
		}
		return titles[f.name]
	}
	for _, f := range all {
		if !repeated(f) {
			spans = append(spans, f)
		} else if !f.bare() {
			repeats = append(repeats, f)
		}
	}
	return spans, repeats
}

// withoutStrays drops the few headings that are unlike the rest of a report's findings and have no parts.
func withoutStrays(all []*span) (spans []*span, strays []*heading) {
	housed, rated := map[idShape]int{}, map[idShape]int{}
	for _, f := range all {
		if f.housed() {
			housed[f.shape()]++
		}
		if f.isRated() {
			rated[f.shape()]++
		}
	}
	// outnumbered reports whether half of the findings have ids of another shape.
	outnumbered := func(f *span, counts map[idShape]int) bool {
		for shape, n := range counts {
			if shape != f.shape() && shape != noID && 2*n >= len(all) {
				return true
			}
		}
		return false
	}
	for _, f := range all {
		// "Code complexity - Moderate" in an overview
		outside := !f.housed() && !f.coded && outnumbered(f, housed)
		// "2.1 Vault", a contract's chapter among "Issue #01" and "Issue #02"
		unrated := !f.isRated() && !f.coded && f.section == nil && rated[f.shape()] == 0 && outnumbered(f, rated)
		if (outside || unrated) && !f.described {
			strays = append(strays, f.heading)
		} else {
			spans = append(spans, f)
		}
	}
	return spans, strays
}

// housed reports whether a finding stands in a section or a chapter of findings.
func (f *span) housed() bool { return f.section != nil || f.inFindings && !f.inRecap }

func (f *span) isRated() bool {
	return f.severity != "" || f.rated.word != "" || f.section.sectionSeverity() != ""
}

// idShape is noID, codedID, or the number of dots in a number.
type idShape int

const (
	noID    idShape = -1
	codedID idShape = -2
)

func (l label) shape() idShape {
	switch {
	case l.id == "":
		return noID
	case l.coded:
		return codedID
	}
	return idShape(strings.Count(l.id, "."))
}

// bare reports whether a finding is a heading and nothing more.
func (f *span) bare() bool { return f.empty && f.end == f.next }

// withMarked adds the findings that the user has marked, by their lines from 1. One inside another finding takes the rest of it.
func (r reading) withMarked(lines []int) []*span {
	spans := slices.Clone(r.spans)
	if len(lines) == 0 {
		return spans
	}
	for _, h := range r.markable() {
		next, taken := slices.BinarySearchFunc(spans, h.at, func(f *span, at int) int { return f.at - at })
		if taken || !slices.Contains(lines, h.at+1) {
			continue
		}
		f := &span{heading: h, end: r.endOf(h), section: r.sectionAbove(h)}
		if next < len(spans) {
			f.end = min(f.end, spans[next].at)
		}
		if next > 0 && spans[next-1].end > h.at {
			host := *spans[next-1]
			f.end, f.section = host.end, host.section
			host.end = h.at
			spans[next-1] = &host
		}
		spans = slices.Insert(spans, next, f)
	}
	return spans
}

// endOf is the line of the next heading that is neither below this one nor a part.
func (r reading) endOf(h *heading) int {
	for _, other := range r.headings {
		if other.at > h.at && other.level <= h.level && (!other.part || other.chapter) {
			return other.at
		}
	}
	return len(r.lines)
}

func (r reading) sectionAbove(h *heading) *heading {
	var above *heading
	for _, other := range r.headings {
		if other.at < h.at && other.level < h.level {
			above = other
		}
	}
	for above != nil && above.band == nil {
		above = above.parent
	}
	return above
}
