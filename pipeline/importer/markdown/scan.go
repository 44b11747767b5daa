package markdown

import "strings"

// span is the lines of one finding.
type span struct {
	*heading
	end int
	// section is the severity heading above it, or nil.
	section *heading
}

// scanner walks the outline once and decides, for each heading, whether it starts a finding,
// continues one or ends one.
type scanner struct {
	all   []*heading
	spans []*span
	// current and section are the open finding and severity section; last is the latest finding.
	current, last *span
	section       *heading
	sections      []*heading
	// absorbed are headings beside a finding that were taken as part of it.
	absorbed []*heading
	// passed are headings with text in a severity section that were taken for no finding.
	passed []*heading
	// shallowest is the highest level at which each id stands.
	shallowest map[string]int
	// nextMarked has, for each heading, the first marked one after it.
	nextMarked map[*heading]*heading
}

func scan(all []*heading, lines int) *scanner {
	s := &scanner{all: all, shallowest: map[string]int{}, nextMarked: map[*heading]*heading{}}
	var next *heading
	for i := len(all) - 1; i >= 0; i-- {
		h := all[i]
		s.nextMarked[h] = next
		if h.marked() {
			next = h
		}
		if level, seen := s.shallowest[h.key()]; h.coded && (!seen || h.level < level) {
			s.shallowest[h.key()] = h.level
		}
	}
	for i, h := range all {
		switch {
		case s.opensSection(i):
			s.close(h.at)
			s.section, s.sections = h, append(s.sections, h)
		case !s.introduces(i) && s.opensFinding(h):
			s.close(h.at)
			if s.section != nil && h.level < s.section.level && !s.section.loose {
				s.section = nil
			}
			s.current = &span{heading: h, section: s.section}
			s.last, s.spans = s.current, append(s.spans, s.current)
		case s.current != nil && s.continues(i):
		default:
			s.close(h.at)
			if s.passesOver(h) {
				s.passed = append(s.passed, h)
			}
			if s.section != nil && h.level <= s.section.level {
				s.section = nil
			}
		}
	}
	s.close(lines)
	return s
}

// passesOver reports whether a heading that starts nothing might have been a finding. A part needs a finding above it.
func (s *scanner) passesOver(h *heading) bool {
	return s.section != nil && h.level > s.section.level && !h.chapter && !h.empty && !h.holdsMarked &&
		(!h.part || s.last == nil || s.last.section != s.section)
}

func (s *scanner) close(at int) {
	if s.current != nil {
		s.current.end, s.current = at, nil
	}
}

func (s *scanner) opensSection(i int) bool {
	h := s.all[i]
	inRow := len(s.sections) > 0 && h.level == s.sections[len(s.sections)-1].level && h.parent == s.sections[len(s.sections)-1].parent &&
		(s.current == nil || h.level < s.current.level)
	if h.band == nil || h.inScale {
		// Beside the severities, a section such as "Client Reported" holds findings without one.
		return inRow && unratedName.MatchString(h.name)
	}
	beside := s.section != nil && h.level == s.section.level
	switch {
	case everyday[h.band.Word]:
		// "Notes" or "Recommendations" is a severity only in a row of severity sections.
		return inRow && (!h.part || strings.HasSuffix(h.name, "s"))
	case s.section != nil && h.level > s.section.level && (h.described || h.rated.severity != "" || h.id != "" && !h.empty && !h.holdsMarked):
		// A finding may be called "Gas optimizations".
		return false
	case s.current != nil && h.level > s.current.level && !beside:
		return h.empty && i+1 < len(s.all) && s.all[i+1].marked()
	}
	return true
}

// introduces reports whether a heading is a remark at the head of a section, set smaller than the findings that follow.
func (s *scanner) introduces(i int) bool {
	h := s.all[i]
	return i > 0 && i+1 < len(s.all) && s.all[i-1] == s.section && h.id == "" && !h.described && !h.marked() &&
		s.all[i+1].level < h.level && s.all[i+1].level > s.section.level
}

func (s *scanner) opensFinding(h *heading) bool {
	if s.current != nil && (h.level > s.current.level || h.loose) {
		return s.breaksOut(h)
	}
	inSection := s.section != nil && h.level >= s.section.level
	switch {
	case h.marked():
		return h.id != "" && h.severity != "" || !h.holdsMarked || h.parent != nil && h.described
	case h.inScale, h.scale && !inSection, h.holdsMarked, h.holdsDescribed && !h.described && h.empty:
		return false
	case h.part || h.chapter:
		// Below a severity, a numbered "Comments" is a finding about comments.
		return inSection && h.level > s.section.level && h.id != "" && (h.described || s.last == nil || s.last.section != s.section || h.level == s.last.level && h.follows(s.last.label))
	case findingsName.MatchString(h.name) && h.id == "" || h.band != nil && !inSection:
		return false
	case inSection && h.level > s.section.level:
		// Among numbered findings, a heading without a number is a remark.
		return h.id != "" || h.described || s.section.numbered <= 0
	case inSection:
		return h.coded || s.last != nil && s.last.section == s.section && h.follows(s.last.label) && h.described || h.described && !h.holdsDescribed || h.id != "" && s.section.id == "" || s.flat(h)
	}
	return s.opensUnrated(h)
}

// opensUnrated reports whether a heading outside any severity section is a finding that gives no severity.
func (s *scanner) opensUnrated(h *heading) bool {
	sibling := s.last != nil && h.level == s.last.level && h.parent == s.last.parent
	return sibling && h.follows(s.last.label) && (h.coded || h.inFindings || h.described) ||
		h.coded && (h.inFindings || h.described || sibling) || h.inFindings && !h.inRecap && (h.described || h.id != "" && !h.empty && findingsName.MatchString(h.parent.name))
}

// flat reports whether a heading on the level of its section is a finding, as where a converter gave all headings one level.
func (s *scanner) flat(h *heading) bool {
	return s.section.empty && !h.empty && (s.current == nil || s.current.id == "" && !s.current.described) &&
		(s.last == nil || s.last.level == h.level)
}

// breaksOut reports whether a heading below a finding is the next finding, set at the wrong level.
func (s *scanner) breaksOut(h *heading) bool {
	current := s.current
	switch {
	case h.coded && s.shallowest[h.key()] < h.level:
		return false
	case (h.coded || h.severity != "" || h.described && current.described) && h.follows(current.label):
		return true
	case h.loose && current.loose && h.marked():
		return true
	case h.coded && current.coded && h.severity != "" && h.described && current.described:
		_, n := h.series()
		return n == 1 && !s.resumesAfter(h) && h.severity.Rank() > current.severity.Rank()
	}
	// A finding has one severity line, so a second one under a title belongs to another.
	return h.marked() && h.rated.word != "" && current.rated.word != "" && (h.id == "") == (current.id == "") &&
		(h.id == "" && h.described || h.coded || h.follows(current.label) || strings.Count(h.id, ".") == 2 && strings.Count(current.id, ".") == 2)
}

// resumesAfter reports whether the open finding's series goes on after a heading.
func (s *scanner) resumesAfter(h *heading) bool {
	next := s.nextMarked[h]
	return next != nil && next.follows(s.current.label)
}

// continues reports whether a heading that starts nothing belongs to the open finding.
func (s *scanner) continues(i int) bool {
	h, current := s.all[i], s.current
	next, beforeNext := s.nextMarked[h], s.resumesAfter(h)
	switch {
	case h.level > current.level:
		return true
	case h.part && !h.chapter:
		return true
	case h.part:
		return beforeNext || h.level == current.level && (!h.holdsMarked || s.all[i-1] == current.heading) && (s.section != nil || s.all[i-1] == current.heading || next != nil)
	case h.chapter:
		return beforeNext && current.coded && !h.holdsMarked
	case h.empty && (h.holdsMarked || h.holdsDescribed), findingsName.MatchString(h.name):
		return false
	case beforeNext, h.level == current.level && s.section != nil && h.level > s.section.level:
		s.absorbed = append(s.absorbed, h)
		return true
	}
	return false
}
