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
		if m == nil || l.text == "" || m[2] != strconv.Itoa(len(items)+1) {
			continue
		}
		marks := m[1] + strings.TrimSpace(m[3])
		if style != "" && marks != style {
			continue
		}
		style = marks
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

// bare reports whether a finding is a heading and nothing more.
func (f *span) bare() bool { return f.empty && f.end == f.next }
