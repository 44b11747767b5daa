package pdf

import (
	"math"
	"slices"
	"strings"
)

const deepestLevel = 6

// levels gives each heading its depth: by its number or id where it has one, else by the size of its type.
type levels struct{ open []*heading }

func (v *levels) of(h *heading) int {
	v.open = v.open[:v.parents(h)]
	if len(v.open) > 0 {
		parent := v.open[len(v.open)-1]
		h.inFinding = parent.finding && parent.lines.last().look != h.lines.first().look
	}
	v.open = append(v.open, h)
	return min(len(v.open), deepestLevel)
}

// parents is how many of the open headings a new one stands below.
func (v *levels) parents(h *heading) int {
	if n, ok := v.parentsByID(h); ok {
		return n
	}
	n := len(v.open)
	if n > 0 && v.open[n-1].isPart() && h.setLikePart(v.open[n-1]) {
		return n - 1
	}
	for n > 0 && !v.open[n-1].holds(h) {
		n--
	}
	return n
}

func (v *levels) parentsByID(h *heading) (n int, known bool) {
	for i, open := range slices.Backward(v.open) {
		switch {
		case h.sibling(open):
			return i, true
		case h.numberedBelow(open), open.isSection() && h.opensSectionsList(open, i == len(v.open)-1):
			return i + 1, true
		case open.size > 1.5*h.size && !h.Coded:
			// A chapter ends the search.
			return 0, false
		}
	}
	return 0, false
}

func (h *heading) isSection() bool { return h.Band && !h.Part }

// opensSectionsList reports whether a heading belongs below a severity, although its type may be no smaller.
func (h *heading) opensSectionsList(section *heading, directlyBelow bool) bool {
	numbered := h.ID != "" && section.ID == "" && !h.Chapter && h.size <= section.size*larger
	return h.Coded || numbered && directlyBelow
}

// setLikePart reports whether a heading such as "Retest" is one more part of a finding, by its type.
func (h *heading) setLikePart(part *heading) bool {
	return h.lines.first().look == part.lines.first().look && h.ID == "" && !h.finding && !h.Band && !h.Chapter && part.inFinding
}

func (h *heading) sibling(other *heading) bool {
	alike := h.size < 1.35*other.size && other.size < 1.35*h.size
	if h.isSection() && other.isSection() && h.ID == "" && other.ID == "" {
		return alike
	}
	if h.Coded || other.Coded {
		return h.Coded && other.Coded && alike
	}
	return strings.Contains(h.ID, ".") && h.parentNumber() == other.parentNumber() && alike
}

// parentNumber is "5.1." for 5.1.2.
func (h *heading) parentNumber() string { return h.ID[:strings.LastIndex(h.ID, ".")+1] }

func (h *heading) numberedBelow(other *heading) bool {
	return !h.Coded && other.ID != "" && h.parentNumber() == other.ID+"." && h.size <= other.size*larger
}

func (h *heading) holds(below *heading) bool {
	switch {
	case h.isPart():
		// A finding's title may be no larger than its parts, but a part holds only smaller headings without an id.
		return h.size > below.size*1.02 && !below.finding && !below.isPart()
	case below.isPart():
		return h.holdsPart(below)
	}
	return h.size > below.size*1.02
}

// holdsPart allows for a "Description" that is set as large as its finding's title, or larger.
func (h *heading) holdsPart(part *heading) bool {
	noLarger, smaller := part.size < h.size*1.02, h.size > part.size*1.02
	if part.Chapter {
		// "Summary" may as well be the report's.
		return smaller || noLarger && h.ID != ""
	}
	return noLarger || h.finding && !part.Band
}

func (h *heading) isPart() bool { return h.Part && h.ID == "" }

// hasLike reports whether an open heading has an id too, and the same size.
func (v *levels) hasLike(h *heading) bool {
	return slices.ContainsFunc(v.open, func(open *heading) bool { return open.ID != "" && math.Abs(open.size-h.size) < 0.3 })
}
