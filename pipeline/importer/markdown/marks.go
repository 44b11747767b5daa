package markdown

import "slices"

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
