package cli_test

import (
	"testing"
)

func TestListKeepsItsCursorOnTheQuestion(t *testing.T) {
	s := inNotes(t)
	s.ranked = true
	app := s.open(t)
	app.Press("l", "down", "y", "d")
	app.See("open a.md ▸ [ ] drop b.md [ ] open c.md")
}
