package pdf

import (
	"slices"
	"strings"
)

const deepestLevel = 6

// levels gives each heading its depth: by its number or id where it has one, else by the size of its type.
type levels struct{ open []*heading }

func (v *levels) of(h *heading) int {
	v.open = append(v.open[:v.parents(h)], h)
	return min(len(v.open), deepestLevel)
}

// parents is how many of the open headings a new one stands below.
func (v *levels) parents(h *heading) int {
	for i, open := range slices.Backward(v.open) {
		switch {
		case h.sibling(open):
			return i
		case h.numberedBelow(open), h.Coded && open.Band && !open.Part:
			return i + 1
		}
		if open.size > 1.5*h.size && !h.Coded {
			break
		}
	}
	n := len(v.open)
	for n > 0 && !v.open[n-1].holds(h) {
		n--
	}
	return n
}

func (h *heading) sibling(other *heading) bool {
	alike := h.size < 1.35*other.size && other.size < 1.35*h.size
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
		return h.size > below.size*1.02 && !below.Coded && !below.isPart()
	case below.isPart():
		// "Description" may be set larger than a title in a table's cell.
		return h.size*1.02 > below.size && (!below.Chapter || h.ID != "" || h.size > below.size*1.02) || h.Coded && !below.Chapter && !below.Band
	}
	return h.size > below.size*1.02
}

func (h *heading) isPart() bool { return h.Part && h.ID == "" }
