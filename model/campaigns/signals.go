package campaigns

import "strings"

// Origin says where a signal was found.
type Origin string

// The origins, most trusted first.
const (
	Corrected    Origin = "correction"
	Header       Origin = "header"
	AffectedCode Origin = "Affected Code"
	Title        Origin = "title"
	Text         Origin = "text"
	Code         Origin = "code"
	Link         Origin = "link"
)

// Signal is one fact about a finding, such as the function that it is about.
type Signal struct {
	// Values is empty where the fact is unknown. A match on any of them counts.
	Values []string
	Origin Origin
	// Line is the line of ISSUE.md, from 1, or 0 where no line says it.
	Line int
}

// Known reports whether the signal has a value.
func (s Signal) Known() bool { return len(s.Values) > 0 }

// Stated reports whether a person gave the value as such, so that it is no guess.
func (s Signal) Stated() bool { return s.Origin == Header || s.Origin == Corrected }

func (s Signal) String() string { return strings.Join(s.Values, ", ") }

// Signals are the facts that the pair score compares. Contract only tells functions of one name apart, and Lines is only shown.
type Signals struct {
	Function, Contract, Variable, BugType, File, Lines Signal
}

// Field is a signal with its names.
type Field struct {
	// Key names the signal in decisions and in --jsonl; Label names it on screen.
	Key, Label string
	*Signal
}

// Fields lists the signals in the order in which they are shown.
func (s *Signals) Fields() []Field {
	return []Field{
		{"function", "function", &s.Function},
		{"contract", "contract", &s.Contract},
		{"variable", "variable", &s.Variable},
		{"bug_type", "bug type", &s.BugType},
		{"file", "file", &s.File},
		{"lines", "lines", &s.Lines},
	}
}

// Match is how one signal compares in two findings.
type Match struct {
	// Signal is the Key of a Field.
	Signal string `json:"signal"`
	Same   bool   `json:"same"`
	Points int    `json:"points"`
	// A and B are the values compared; one that is unknown is empty.
	A string `json:"a"`
	B string `json:"b"`
}

func (m Match) String() string {
	label := strings.ReplaceAll(m.Signal, "_", " ")
	switch {
	case m.Same:
		return "same " + label + " " + m.A
	case m.A == "" || m.B == "":
		return label + " unknown"
	}
	return label + " " + m.A + " ≠ " + m.B
}
