package markdown

import "strings"

// Title is what a line's words say of it, for a reader that has to tell headings from other text.
type Title struct {
	// ID is a number such as 3.1, or, where Coded is set, a code such as H-01. Bare is set if nothing follows it.
	ID          string
	Coded, Bare bool
	// Rated is set where the title or its id gives a severity.
	Rated bool
	// Band is as "High Risk", Part as "Impact" and Chapter as "Scope" or "Findings".
	Band, Part, Chapter bool
	// Opening is set for the part with which a finding begins: "Description".
	Opening bool
}

// ReadTitle takes plain text.
func ReadTitle(text string) Title {
	h := newHeading(0, 0, text)
	chapter := h.chapter || h.scale || findingsName.has(h.name) || unratedName.has(h.name)
	return Title{
		ID: h.id, Coded: h.coded, Bare: h.id != "" && strings.TrimSpace(h.title) == "", Rated: h.severity != "",
		Band: h.band != nil, Part: h.part, Chapter: chapter && !h.coded, Opening: h.id == "" && openingPart.has(h.name),
	}
}
