package markdown

// span is the lines of one finding.
type span struct {
	*heading
	end int
	// section is the severity heading above it, or nil.
	section *heading
}

// scanner walks the outline once and decides, for each heading, whether it opens a section, starts a
// finding, continues one or ends one. The rules for that are in rules.go.
type scanner struct {
	spans []*span
	// current and section are the open finding and severity section; last is the latest finding.
	current, last *span
	section       *heading
	sections      []*heading
	// absorbed are headings beside a finding that were taken as part of it.
	absorbed []*heading
	// passed are headings with text in a severity section that were taken for no finding.
	passed []*heading
	// counted has the severity words under which the report counts some findings.
	counted map[string]bool
	// shallowest is the highest level at which each id stands.
	shallowest map[string]int
	// nextMarked has, for each heading, the first marked one after it.
	nextMarked map[*heading]*heading
}

func scan(all []*heading, lines int, counted map[string]bool) *scanner {
	s := &scanner{counted: counted, shallowest: map[string]int{}, nextMarked: map[*heading]*heading{}}
	s.lookAhead(all)
	for _, h := range all {
		switch {
		case s.opensSection(h):
			s.close(h.at)
			s.section = h
			s.sections = append(s.sections, h)
		case !s.introduces(h) && s.opensFinding(h):
			s.open(h)
		case s.current != nil && s.continues(h):
		default:
			s.pass(h)
		}
	}
	s.close(lines)
	return s
}

func (s *scanner) lookAhead(all []*heading) {
	var next *heading
	for i := len(all) - 1; i >= 0; i-- {
		h := all[i]
		s.nextMarked[h] = next
		if h.marked() {
			next = h
		}
		level, seen := s.shallowest[h.key()]
		if h.coded && (!seen || h.level < level) {
			s.shallowest[h.key()] = h.level
		}
	}
}

func (s *scanner) open(h *heading) {
	s.close(h.at)
	if s.section != nil && h.level < s.section.level && !s.section.loose {
		s.section = nil
	}
	s.current = &span{heading: h, section: s.section}
	s.last = s.current
	s.spans = append(s.spans, s.current)
}

func (s *scanner) close(at int) {
	if s.current != nil {
		s.current.end = at
		s.current = nil
	}
}

// pass takes a heading that belongs to no finding.
func (s *scanner) pass(h *heading) {
	s.close(h.at)
	// A part needs a finding above it.
	strayPart := h.part && s.sectionHasFinding()
	if s.belowSection(h) && !h.chapter && !h.empty && !h.holdsMarked && !strayPart {
		s.passed = append(s.passed, h)
	}
	if !s.belowSection(h) {
		s.section = nil
	}
}

func (s *scanner) belowSection(h *heading) bool { return s.section != nil && h.level > s.section.level }

func (s *scanner) besideSection(h *heading) bool {
	return s.section != nil && h.level == s.section.level
}

func (s *scanner) belowFinding(h *heading) bool { return s.current != nil && h.level > s.current.level }

func (s *scanner) sectionHasFinding() bool { return s.last != nil && s.last.section == s.section }

// resumesAfter reports whether the open finding's series goes on after a heading.
func (s *scanner) resumesAfter(h *heading) bool {
	next := s.nextMarked[h]
	return next != nil && next.follows(s.current.label)
}
