package markdown

import "strings"

// opensSection reports whether a heading gives its severity, or its verdict, to the findings below.
func (s *scanner) opensSection(h *heading) bool {
	if h.band == nil || h.inScale {
		// Beside the severities, a section such as "Client Reported" holds findings without one.
		return s.inRowOfSections(h) && unratedName.has(h.name)
	}
	switch {
	case everyday.has(h.band.Word):
		return s.everydaySection(h)
	case s.belowSection(h) && h.readsAsFinding():
		// A finding may be called "Gas optimizations".
		return false
	case s.belowFinding(h) && !s.besideSection(h):
		return h.empty && h.after != nil && h.after.marked()
	}
	return true
}

// everydaySection reports whether "Notes" or "Recommendations" is a severity: in a row of severity sections, above
// findings with codes or parts, or above numbered ones where the report counts its notes.
func (s *scanner) everydaySection(h *heading) bool {
	if s.inRowOfSections(h) && (!h.part || strings.HasSuffix(h.name, "s")) {
		return true
	}
	counted := s.counted[h.band.Word] && h.numbered > 0
	likeFindings := h.holdsCoded || h.holdsDescribed && !h.holdsMarked && h.numbered > 0
	return s.last != nil && !s.belowFinding(h) && !h.inRecap && (counted || likeFindings && h.level < s.last.level)
}

func (s *scanner) inRowOfSections(h *heading) bool {
	if len(s.sections) == 0 || s.current != nil && h.level >= s.current.level {
		return false
	}
	return h.siblingOf(s.sections[len(s.sections)-1])
}

func (h *heading) readsAsFinding() bool {
	numberedText := h.id != "" && !h.empty && !h.holdsMarked
	return h.described || h.rated.severity != "" || numberedText
}

// introduces reports whether a heading is a remark at the head of a section, set smaller than the findings that follow.
func (s *scanner) introduces(h *heading) bool {
	if s.section == nil || h.before != s.section || h.after == nil {
		return false
	}
	bare := h.id == "" && !h.described && !h.marked()
	return bare && h.after.level < h.level && s.belowSection(h.after)
}

func (s *scanner) opensFinding(h *heading) bool {
	switch {
	case s.belowFinding(h), s.current != nil && h.loose:
		return s.breaksOut(h)
	case h.marked():
		return !h.groupsMarked() && !h.definesSeverity()
	case s.holdsOtherMatter(h):
		return false
	case h.part || h.chapter:
		return s.namedLikePart(h)
	case s.belowSection(h):
		// Among numbered findings, a heading without a number is a remark.
		return h.id != "" || h.described || s.section.numbered <= 0 && !s.section.holdsCoded
	case s.besideSection(h):
		return s.opensBesideSection(h)
	}
	return s.opensUnrated(h)
}

// groupsMarked reports whether a marked heading, such as a report's title above "Overall risk: High", only holds findings.
func (h *heading) groupsMarked() bool {
	ratedID := h.id != "" && h.severity != ""
	return h.holdsMarked && !ratedID && (h.parent == nil || !h.described)
}

// definesSeverity reports whether a marked heading is a row of the report's scale.
func (h *heading) definesSeverity() bool {
	return h.inScale && h.id == "" && !h.described && strings.HasSuffix(h.text, ".")
}

// holdsOtherMatter reports whether a heading stands over findings, or explains the severities.
func (s *scanner) holdsOtherMatter(h *heading) bool {
	inSection := s.belowSection(h) || s.besideSection(h)
	groups := h.holdsMarked || h.holdsDescribed && !h.described && h.empty
	explains := h.inScale || h.scale && !inSection
	if groups || explains {
		return true
	}
	return h.namesFindings(inSection) && !h.part && !h.chapter
}

// namesFindings reports whether a heading is as "Key Findings" or a stray "High" is. In a section, a numbered one is a finding.
func (h *heading) namesFindings(inSection bool) bool {
	if inSection {
		return findingsName.has(h.name) && h.id == ""
	}
	return findingsName.has(h.name) && !h.coded || h.band != nil
}

// namedLikePart reports whether a numbered "Comments" below a severity is a finding about comments.
func (s *scanner) namedLikePart(h *heading) bool {
	if !s.belowSection(h) || h.id == "" {
		return false
	}
	return h.described || !s.sectionHasFinding() || h.level == s.last.level && h.follows(s.last.label)
}

// opensBesideSection reports whether a heading on the level of its section is a finding all the same.
func (s *scanner) opensBesideSection(h *heading) bool {
	nextInSeries := s.sectionHasFinding() && h.follows(s.last.label) && h.described
	hasOwnParts := h.described && !h.holdsDescribed
	numberedUnlikeSection := h.id != "" && s.section.id == ""
	return h.coded || nextInSeries || hasOwnParts || numberedUnlikeSection || s.flat(h)
}

// flat reports whether all headings seem to have one level, as after a converter.
func (s *scanner) flat(h *heading) bool {
	afterPlainTitle := s.current == nil || s.current.id == "" && !s.current.described
	return s.section.empty && !h.empty && afterPlainTitle && (s.last == nil || s.last.level == h.level)
}

// opensUnrated reports whether a heading outside any severity section is a finding that gives no severity.
func (s *scanner) opensUnrated(h *heading) bool {
	sibling := s.last != nil && h.siblingOf(s.last.heading)
	switch {
	case h.coded:
		return h.inFindings || h.described || sibling
	case sibling && h.rated.word != "" && s.last.rated.word != "":
		// Its severity line has a word that we do not know.
		return true
	case sibling && h.follows(s.last.label):
		return h.inFindings || h.described
	}
	return h.inFindings && !h.inRecap && (h.described || h.numberedInFindings())
}

func (h *heading) numberedInFindings() bool {
	return h.id != "" && !h.empty && findingsName.has(h.parent.name)
}

// breaksOut reports whether a heading below a finding is the next finding, set at the wrong level.
func (s *scanner) breaksOut(h *heading) bool {
	current := s.current
	bothDescribed := h.described && current.described
	switch {
	case h.coded && s.shallowest[h.key()] < h.level:
		// It quotes a finding that stands elsewhere.
		return false
	case h.follows(current.label) && (h.coded || h.severity != "" || bothDescribed):
		return true
	case h.loose && current.loose && h.marked():
		return true
	case bothDescribed && h.ratedByCodeAfter(current.heading):
		return s.opensLowerSeries(h)
	}
	return h.hasSecondSeverityLine(current.heading)
}

func (h *heading) ratedByCodeAfter(other *heading) bool {
	return h.coded && other.coded && h.severity != ""
}

// opensLowerSeries reports whether a heading is as M-01 is after the last High.
func (s *scanner) opensLowerSeries(h *heading) bool {
	return h.opensSeries() && !s.resumesAfter(h) && h.severity.Rank() > s.current.severity.Rank()
}

// hasSecondSeverityLine: a finding has one severity line, so a second one under a like title belongs to another.
func (h *heading) hasSecondSeverityLine(open *heading) bool {
	if !h.marked() || h.rated.word == "" || open.rated.word == "" {
		return false
	}
	if h.id == "" || open.id == "" {
		return h.id == open.id && h.described
	}
	bothThreeDeep := strings.Count(h.id, ".") == 2 && strings.Count(open.id, ".") == 2
	return h.coded || h.follows(open.label) || bothThreeDeep
}

// continues reports whether a heading that starts nothing belongs to the open finding.
func (s *scanner) continues(h *heading) bool {
	switch {
	case s.belowFinding(h), h.part && !h.chapter:
		return true
	case h.part:
		return s.resumesAfter(h) || s.ownSummary(h)
	case h.chapter:
		return s.resumesAfter(h) && s.current.coded && !h.holdsMarked
	case h.headsFindings():
		return false
	case s.resumesAfter(h), h.level == s.current.level && s.belowSection(h):
		s.absorbed = append(s.absorbed, h)
		return true
	}
	return false
}

func (h *heading) headsFindings() bool {
	return h.empty && (h.holdsMarked || h.holdsDescribed) || findingsName.has(h.name) || h.rejects()
}

// ownSummary tells a finding's "Summary" or "Recommendations" from the report's, where both have the finding's level.
func (s *scanner) ownSummary(h *heading) bool {
	if h.level != s.current.level {
		return false
	}
	moreToCome := s.section != nil || s.nextMarked[h] != nil
	return h.before == s.current.heading || !h.holdsMarked && moreToCome
}
