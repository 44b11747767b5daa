package markdown

import (
	"regexp"
	"strings"
)

// reach says which lines may stand for headings. A wider reach is tried only where a narrower one finds nothing.
type reach int

const (
	// ratedLines are numbered lines directly above a severity line.
	ratedLines reach = iota
	boldLines
	// taggedLines begin with an id and give a severity, or name a section.
	taggedLines
)

// The levels of lines that stand for headings, below all real ones.
const (
	looseBand = 7 + iota
	looseFinding
)

const (
	longestLooseHeading = 400
	longestUnderlined   = 150
)

var (
	// "**Title**", "<summary>Title</summary>", "**[H-1]** Title"
	boldLine = regexp.MustCompile(`^(?:\*\*.*\*\*|__.*__|(?:<details>\s*)?<summary>.*</summary>):?$|^\*\*\[?[\w.-]+\d\]?[.:]?\*\*`)
	listMark = regexp.MustCompile(`^\s*\d+[.)]\s+`)
	boldPart = regexp.MustCompile(`^(?:\*\*|__)([^*_]{3,40})(?:\*\*|__)`)
	// "5.1.1 Title"
	sectionNumber = regexp.MustCompile(`^\d+(?:\.\d+)+\.?\s+\p{Lu}`)
)

func (l line) bold() bool { return l.opens && !l.quoted && boldLine.MatchString(l.text) }

// outline lists the headings.
func (d *document) outline(within reach) []*heading {
	var all []*heading
	for at, l := range d.lines {
		var h *heading
		switch {
		case l.text == "" || l.quoted:
		case l.level > 0:
			h = d.headingAt(at)
		default:
			h = d.looseHeadingAt(at, within)
		}
		if h == nil {
			continue
		}
		if len(all) > 0 {
			h.before = all[len(all)-1]
			h.before.after = h
		}
		all = append(all, h)
	}
	d.readBodies(all)
	nest(all)
	return all
}

func (d *document) headingAt(at int) *heading {
	l := d.lines[at]
	h := newHeading(at, l.level, plain(l.text))
	if h.text == "" {
		return nil
	}
	sentence := !l.opens || len(h.text) > longestUnderlined || strings.ContainsAny(h.text[len(h.text)-1:], ".:")
	if l.underlined && h.id == "" && sentence {
		return nil
	}
	if h.name == "title" && h.id == "" {
		// A form, as weAudit exports it: the title is the line below.
		h.title = plain(d.nextText(at, len(d.lines)))
		h.name = words(h.title)
	}
	return h
}

// nextText returns the first text within a few lines below.
func (d *document) nextText(at, to int) string {
	for _, l := range d.lines[at+1 : max(at+1, min(to, at+5))] {
		if l.text != "" {
			return l.text
		}
	}
	return ""
}

func (d *document) looseHeadingAt(at int, within reach) *heading {
	l := d.lines[at]
	startsLine := l.opens || sectionNumber.MatchString(l.text)
	if !startsLine || len(l.text) > longestLooseHeading || strings.HasPrefix(l.text, "|") {
		return nil
	}
	inBold := within >= boldLines && l.bold()
	rated := d.severityFollows(at)
	if !rated && !inBold && within < taggedLines {
		return nil
	}
	h := newHeading(at, looseFinding, plain(listMark.FindString(l.source)+l.text))
	h.loose = true
	if h.band != nil && within >= boldLines && !everyday.has(h.band.Word) {
		h.level = looseBand
		return h
	}
	if !h.standsForFinding(inBold, rated) {
		return nil
	}
	return h
}

// standsForFinding wants two signs of a loose line, among bold type, a severity line below, an id and a severity in the title.
func (h *heading) standsForFinding(inBold, rated bool) bool {
	switch {
	case h.band != nil || h.part:
		return false
	case inBold:
		return h.id != "" || rated || h.severity != ""
	case rated:
		return h.id != ""
	}
	return h.coded && h.severity != "" && h.title != ""
}

// severityFollows reports whether the next line of text, after a title that may wrap once, is a severity line.
func (d *document) severityFollows(at int) bool {
	for i := at + 1; i < min(len(d.lines), at+5); i++ {
		l := d.lines[i]
		if l.text == "" {
			continue
		}
		if l.level > 0 || sectionNumber.MatchString(l.text) {
			return false
		}
		if severityHint.MatchString(l.text[:min(len(l.text), 30)]) {
			_, certain := d.severityAt(i, len(d.lines))
			return certain
		}
		if i > at+1 || l.opens {
			return false
		}
	}
	return false
}

// readBodies looks at the text of each heading, which runs on through its parts. It works from the end.
func (d *document) readBodies(all []*heading) {
	end, next := len(d.lines), len(d.lines)
	described := false
	for i := len(all) - 1; i >= 0; i-- {
		h := all[i]
		h.next = next
		next = h.at
		described = d.readOwnText(h) || described
		if h.belongsAbove() {
			described = described || corePart.has(h.name)
			continue
		}
		h.rated = d.severityIn(h.at, end)
		if h.band != nil && h.id != "" && !h.empty && severityField.MatchString(field(d.nextText(h.at, h.next))) {
			// "6.1 Gas Optimizations" right above a severity line is a finding.
			h.band = nil
		}
		h.described = described || h.id != "" && h.opensWithPart()
		end, described = h.at, false
	}
}

// readOwnText reads up to the next heading, and reports whether a part such as "**Description**" is there.
func (d *document) readOwnText(h *heading) (described bool) {
	h.empty = true
	for _, l := range d.lines[h.at+1 : h.next] {
		h.empty = h.empty && l.text == "" && !l.code
		if m := boldPart.FindStringSubmatch(l.text); m != nil {
			name := words(m[1])
			described = described || partName.has(name) && corePart.has(name)
		}
	}
	return described
}

// belongsAbove reports whether a heading is a part of what it follows, or the value of a part, as "High" below "Severity".
func (h *heading) belongsAbove() bool {
	if h.before == nil {
		return h.part
	}
	if h.band != nil && h.before.part && h.level > h.before.level {
		return true
	}
	// A finding's "Summary" stands among other parts; the report's does not.
	amongParts := h.before.part && h.after != nil && h.after.part
	return h.part && (!h.chapter || h.level >= h.before.level || amongParts)
}

func (h *heading) opensWithPart() bool {
	return h.after != nil && h.after.part && !h.after.chapter && h.after.level > h.level
}

// nest links each heading to the one above it, and passes down and up what that tells.
func nest(all []*heading) {
	var open []*heading
	for _, h := range all {
		for len(open) > 0 && open[len(open)-1].level >= h.level {
			open = open[:len(open)-1]
		}
		if len(open) > 0 {
			h.inherit(open[len(open)-1])
		}
		inSection := h.parent != nil && h.parent.band != nil
		if chapterOpening.has(h.name) && !h.marked() && !h.described && !inSection {
			h.chapter = true
		}
		open = append(open, h)
	}
	for i := len(all) - 1; i >= 0; i-- {
		if all[i].parent != nil && !all[i].loose {
			all[i].parent.hold(all[i])
		}
	}
}

func (h *heading) inherit(parent *heading) {
	// The title of the whole report says nothing about its chapters.
	isTitle := parent.before == nil
	ordinary := !parent.marked() && (!isTitle || parent.chapter)
	h.parent = parent
	h.inRecap = parent.inRecap || ordinary && recapName.has(parent.name)
	h.inScale = parent.inScale || ordinary && !isTitle && parent.scale
	h.inFindings = parent.inFindings || findingsName.has(parent.name)
	if m := annexName.FindStringSubmatch(parent.text); m != nil && strings.HasPrefix(h.id, m[1]+".") && h.basis == byID {
		// C.1 of Appendix C is not Critical.
		h.severity, h.basis = "", ""
	}
}

// "Appendix C: Tools", "C. Tools"
var annexName = regexp.MustCompile(`^(?i:appendix |annex )?([A-Z])\b`)

func (h *heading) hold(child *heading) {
	if child.id != "" {
		h.numbered++
	} else if !child.part && !child.chapter {
		h.numbered--
	}
	h.holdsCoded = h.holdsCoded || child.holdsCoded || child.coded
	h.holdsMarked = h.holdsMarked || child.holdsMarked || child.marked()
	h.holdsDescribed = h.holdsDescribed || child.holdsDescribed || child.described && !child.part
}
