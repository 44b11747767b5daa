package model

import "time"

// Words that every queue takes besides a question's own choices.
const (
	Skip = "skip"
	Undo = "undo"
	// Noted stands in place of an answer on a line that only holds a note for the answer to come.
	Noted = "note"
	// Recorded is the answer of a line on what was written. Nobody decided it, so an undo passes over it.
	Recorded = "recorded"
)

// Decision is one line of decisions.jsonl. A workflow fills Kind to Fields; the log fills the rest.
type Decision struct {
	Version int    `json:"version"`
	ID      string `json:"id"`

	Kind     string    `json:"kind"`
	Subjects []Subject `json:"subjects,omitempty"`
	Asked    string    `json:"asked,omitempty"`
	Answer   string    `json:"answer,omitempty"`
	Note     string    `json:"note,omitempty"`
	// Fields holds the text of an edit that has several parts.
	Fields map[string]string `json:"fields,omitempty"`

	// Batch is shared by the decisions made with one key, which are undone together.
	Batch string `json:"batch,omitempty"`
	// Replaces names the earlier answers that the person saw and changed. Answers that differ and
	// did not see each other, as after a git merge, are in conflict.
	Replaces []string `json:"replaces,omitempty"`
	// Undoes names the decisions that a line of kind Undo takes back.
	Undoes []string  `json:"undoes,omitempty"`
	By     string    `json:"by,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// Key identifies the question or edit that the decision settles.
func (d Decision) Key() string { return Key(d.Kind, d.Subjects...) }
