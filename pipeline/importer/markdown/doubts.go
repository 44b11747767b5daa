package markdown

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/importer"
)

// maxNotes is how many doubts of one kind are spelt out.
const maxNotes = 5

// suspect is a heading that may be a missed finding, and what became of it.
type suspect struct {
	*heading
	fate string
}

// suspects lists the headings that look like those of the findings but start none.
func (r reading) suspects() []suspect {
	var all []suspect
	seen := r.starting()
	add := func(headings []*heading, fate func(*heading) string) {
		for _, h := range headings {
			if !seen[h.at] {
				seen[h.at] = true
				all = append(all, suspect{h, fate(h)})
			}
		}
	}
	add(r.hidden, func(h *heading) string {
		if r.lines[h.at].code {
			return h.id + " is inside a code block, so it is not read as a finding"
		}
		return h.id + " is not set as a heading, so it is not read as a finding"
	})
	unread := func(h *heading) string { return "the heading " + h.shown() + " is not read as a finding" }
	add(r.strays, unread)
	add(r.scanned.passed, unread)
	add(r.scanned.absorbed, func(h *heading) string {
		return "the heading " + h.shown() + " is read as part of the finding above it"
	})
	for _, f := range r.repeats {
		seen[f.at] = true
	}
	add(r.siblings(), unread)
	return all
}

// starting has the lines on which findings start.
func (r reading) starting() map[int]bool {
	lines := map[int]bool{}
	for _, f := range r.spans {
		lines[f.at] = true
	}
	return lines
}

// siblings are the headings with text that stand beside a finding and are numbered as it is.
func (r reading) siblings() (found []*heading) {
	type position struct {
		parent *heading
		level  int
		series string
	}
	positionOf := func(h *heading) position {
		series, n := h.series()
		if n < 0 {
			series = "none"
		}
		return position{h.parent, h.level, series}
	}
	ofFindings := map[position]bool{}
	for _, f := range r.spans {
		ofFindings[positionOf(f.heading)] = true
	}
	for _, h := range r.headings {
		amongFindings := ofFindings[positionOf(h)] || r.betweenSections(h)
		otherMatter := h.band != nil || h.namesOtherMatter() || h.holdsMarked || h.holdsDescribed || h.rejects() || h.before == nil
		if amongFindings && !otherMatter && (!h.empty || h.described) {
			found = append(found, h)
		}
	}
	return found
}

// betweenSections reports whether a heading is set as the severities are, and stands in their row.
func (r reading) betweenSections(h *heading) bool {
	if len(r.spans) == 0 {
		return false
	}
	first, last := r.spans[0].section, r.spans[len(r.spans)-1].section
	return first != nil && last != nil && h.siblingOf(first) && first.at < h.at && h.at < last.at && !r.withinFinding(h.at)
}

func (r reading) withinFinding(at int) bool {
	next, _ := slices.BinarySearchFunc(r.spans, at, func(f *span, at int) int { return f.at - at })
	return next > 0 && at < r.spans[next-1].end
}

// doubts tells where a finding may have been missed, so that none is lost in silence.
func (r reading) doubts(suspects []suspect) []string {
	var unread, open, repeated []string
	for _, s := range suspects {
		unread = append(unread, r.note(s.at, "%s", s.fate))
	}
	for _, at := range r.repaired {
		open = append(open, r.note(at, "a code block is never closed; it was ended at the next heading"))
	}
	for _, f := range r.repeats {
		repeated = append(repeated, r.note(f.at, "%s repeats a finding, and is not imported again", f.shown()))
	}
	return slices.Concat(few(unread), few(r.sectionsWithoutFindings()), few(open), few(repeated))
}

func (r reading) sectionsWithoutFindings() (notes []string) {
	filled := map[*heading]bool{}
	for _, f := range r.spans {
		filled[f.section] = true
	}
	sections := r.scanned.sections
	for i, h := range sections {
		divided := i+1 < len(sections) && sections[i+1].parent == h
		if !filled[h] && !divided && !h.inRecap && r.wordy(h) {
			notes = append(notes, r.note(h.at, "the section %s has text, but no finding was recognised in it", h.shown()))
		}
	}
	return notes
}

// wordy reports whether a section says more than "None found".
func (d *document) wordy(h *heading) bool {
	size := 0
	for _, l := range d.lines[h.at+1 : h.next] {
		size += len(l.text)
	}
	return size > 100
}

func few(notes []string) []string {
	if len(notes) <= maxNotes+1 {
		return notes
	}
	return append(notes[:maxNotes], fmt.Sprintf("The same holds in %d more places.", len(notes)-maxNotes))
}

// excerptLines is how much of the text below a heading is shown with it.
const excerptLines = 40

// otherHeadings lists what the user may mark as a finding.
func (r reading) otherHeadings(suspects []suspect) (list []importer.Heading) {
	suspected := map[int]bool{}
	for _, s := range suspects {
		suspected[s.at] = true
	}
	taken := r.starting()
	for _, h := range r.markable() {
		if !taken[h.at] && (suspected[h.at] || !h.part || h.id != "") {
			list = append(list, importer.Heading{
				Text: h.text, Line: h.at + 1, Page: r.page(h.at), Suspect: suspected[h.at],
				Excerpt: r.cut(h.at, min(len(r.lines), h.at+excerptLines)),
			})
		}
	}
	return list
}

// markable returns the headings, and the lines that may be ones: those in bold, or that begin with an id.
func (r reading) markable() []*heading {
	known := map[int]*heading{}
	for _, h := range slices.Concat(r.hidden, r.headings) {
		known[h.at] = h
	}
	var all []*heading
	for at, l := range r.lines {
		if h := known[at]; h != nil {
			all = append(all, h)
			continue
		}
		// A PDF's table of contents is written as a list.
		inContents := l.item && r.Pages != nil
		if l.mayBeHeading() && !inContents {
			all = append(all, newHeading(at, looseFinding, plain(l.text)))
		}
	}
	return all
}

func (l line) mayBeHeading() bool {
	if !l.opens || l.quoted || len(l.text) > longestLooseHeading || strings.HasPrefix(l.text, "|") {
		return false
	}
	return l.bold() || sectionNumber.MatchString(l.text) || codeID.MatchString(l.text)
}
