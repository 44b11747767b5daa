package markdown

import "strings"

// withoutStrays drops the few headings that are unlike the rest of a report's findings and have no parts.
func withoutStrays(all []*span) (spans []*span, strays []*heading) {
	inSections, rated := map[idShape]int{}, map[idShape]int{}
	for _, f := range all {
		if f.inSection() {
			inSections[f.shape()]++
		}
		if f.isRated() {
			rated[f.shape()]++
		}
	}
	for _, f := range all {
		if !f.coded && !f.described && f.isStray(inSections, rated, len(all)) {
			strays = append(strays, f.heading)
		} else {
			spans = append(spans, f)
		}
	}
	return spans, strays
}

// isStray takes the numbers of findings that stand in a section, and of rated ones, by the shapes of their ids.
func (f *span) isStray(inSections, rated map[idShape]int, all int) bool {
	outnumbered := func(counts map[idShape]int) bool {
		for shape, n := range counts {
			if shape != f.shape() && shape != noID && 2*n >= all {
				return true
			}
		}
		return false
	}
	// "Code complexity - Moderate" in an overview
	outside := !f.inSection() && outnumbered(inSections)
	// "2.1 Vault", a contract's chapter among "Issue #01" and "Issue #02"
	unrated := !f.isRated() && f.section == nil && rated[f.shape()] == 0 && outnumbered(rated)
	return outside || unrated
}

// inSection reports whether a finding stands in a section or a chapter of findings.
func (f *span) inSection() bool { return f.section != nil || f.inFindings && !f.inRecap }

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
