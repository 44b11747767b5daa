package screens

// scrollable is whatever the scrolling keys move.
type scrollable interface {
	Scroll(lines int)
	Page(pages int)
	Home()
	End()
}

func scrollKeys(s scrollable) []binding {
	return []binding{
		move("↓ j", "down a line; the mouse wheel scrolls too", func() { s.Scroll(1) }, "down", "j"),
		move("↑ k", "up a line", func() { s.Scroll(-1) }, "up", "k"),
		move("pgdown ctrl+d", "down a page", func() { s.Page(1) }, "pgdown", "ctrl+d"),
		move("pgup ctrl+u", "up a page", func() { s.Page(-1) }, "pgup", "ctrl+u"),
		move("home", "to the start", s.Home, "home"),
		move("end", "to the end", s.End, "end"),
	}
}

// scroller moves a window over lines that are already drawn.
type scroller struct{ offset, height, total int }

func (s *scroller) Scroll(lines int) { s.offset = max(min(s.offset+lines, s.total-s.height), 0) }
func (s *scroller) Page(pages int)   { s.Scroll(pages * max(s.height-1, 1)) }
func (s *scroller) Home()            { s.offset = 0 }
func (s *scroller) End()             { s.Scroll(s.total) }

func (s *scroller) keys() []binding { return scrollKeys(s) }

func (s *scroller) wheel(_, _, lines int) { s.Scroll(lines) }

func (s *scroller) window(lines []string, height int) []string {
	s.height, s.total = max(height, 1), len(lines)
	s.Scroll(0)
	return lines[s.offset:min(s.offset+s.height, len(lines))]
}

// follow moves the window just enough to hold a line.
func (s *scroller) follow(line, total, height int) {
	s.height, s.total = max(height, 1), total
	s.offset = max(min(s.offset, line), line-s.height+1)
	s.Scroll(0)
}

func (s *scroller) place() string {
	switch {
	case s.offset+s.height < s.total:
		return "↓ more"
	case s.offset > 0:
		return "↑ end"
	}
	return ""
}
