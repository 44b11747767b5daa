package markdown

import (
	"fmt"
	"slices"
)

// maxNotes is how many doubts of one kind are spelt out.
const maxNotes = 5

// doubts tells where a finding may have been missed, so that none is lost in silence.
func (d *document) doubts(s *scanner, spans, repeats []*span, suspects []*heading, p *preface) []string {
	ids, titles, filled := map[string]bool{}, map[string]bool{}, map[*heading]bool{}
	for _, f := range spans {
		ids[f.key()], titles[f.name], filled[f.section] = true, true, true
	}
	var open, repeated, absorbed, unread, missing, hidden []string
	for _, h := range suspects {
		why := "is not set as a heading"
		if d.lines[h.at].code {
			why = "is inside a code block"
		}
		hidden = append(hidden, fmt.Sprintf("Line %d: %s %s, so it is not read as a finding.", h.at+1, h.id, why))
	}
	for _, at := range d.repaired {
		open = append(open, fmt.Sprintf("Line %d: a code block is never closed; it was ended at the next heading.", at+1))
	}
	for _, f := range repeats {
		repeated = append(repeated, fmt.Sprintf("Line %d: %s repeats a finding, and is not imported again.", f.at+1, f.shown()))
	}
	for _, h := range s.absorbed {
		absorbed = append(absorbed, fmt.Sprintf("Line %d: the heading %s is read as part of the finding above it.", h.at+1, h.shown()))
	}
	for _, h := range s.passed {
		unread = append(unread, fmt.Sprintf("Line %d: the heading %s is not read as a finding.", h.at+1, h.shown()))
	}
	for i, h := range s.sections {
		divided := i+1 < len(s.sections) && s.sections[i+1].parent == h
		if !filled[h] && !divided && !h.inRecap && d.wordy(h) {
			unread = append(unread, fmt.Sprintf("Line %d: the section %s has text, but no finding was recognised in it.", h.at+1, h.shown()))
		}
	}
	for _, row := range p.index {
		if row.coded && !ids[row.key()] && !titles[words(row.title)] {
			missing = append(missing, fmt.Sprintf("Line %d: the report lists %s, but no such finding was recognised.", row.at+1, row.id))
		}
	}
	return slices.Concat(few(missing), few(hidden), few(unread), few(open), few(absorbed), few(repeated))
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
