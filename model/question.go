// Package model holds the data that every layer shares. It does no I/O.
package model

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strconv"
	"strings"
)

// Subject is what a question is about: a stable id, and a hash that tells when its content has changed.
type Subject struct {
	ID   string `json:"id"`
	Hash string `json:"hash,omitempty"`
}

// Hash fingerprints content for a Subject.
func Hash(parts ...string) string {
	sum := sha256.New()
	for _, part := range parts {
		sum.Write([]byte(strconv.Itoa(len(part)) + ":"))
		sum.Write([]byte(part))
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// Key identifies a question, whatever the order or the content of its subjects.
func Key(kind string, subjects ...Subject) string {
	ids := make([]string, len(subjects))
	for i, subject := range subjects {
		ids[i] = subject.ID
	}
	slices.Sort(ids)
	return kind + "\x00" + strings.Join(ids, "\x00")
}

// Question is one judgement call.
type Question struct {
	Kind     string
	Subjects []Subject
	// Title is the question in one line, for lists and for the log.
	Title string
	// Choices are the answers it takes, besides Skip.
	Choices []string
	// Required questions block writing while they are open.
	Required bool
	// Default is the answer that --yes records; empty where only a person may answer.
	Default string
	// Answer and Note are the standing decision; Answer is empty while the question is open.
	Answer, Note string
	// Reason says why a question that had an answer is asked again.
	Reason string
}

// Key identifies the question.
func (q Question) Key() string { return Key(q.Kind, q.Subjects...) }

// Open reports whether the question still lacks an answer.
func (q Question) Open() bool { return q.Answer == "" }

// Decide returns the decision that answers the question.
func (q Question) Decide(answer, note string) Decision {
	return Decision{Kind: q.Kind, Subjects: q.Subjects, Asked: q.Title, Answer: answer, Note: note}
}

// Tally counts a queue's questions.
type Tally struct {
	Answered int
	// Required and Optional count open questions only.
	Required, Optional int
	// Linked is set where one answer can settle other questions, so that no total can be told beforehand.
	Linked bool
}

// Queue is the questions of one step, as they stand under the answers last applied.
type Queue interface {
	// Next returns the best open question whose key is not passed over.
	Next(passOver func(key string) bool) (Question, bool)
	// List returns every question, answered ones too. Open ones come in the order of Next.
	List() []Question
	// Tally is called after every answer, so it has to be cheap.
	Tally() Tally
}

// ListQueue makes a Queue of a function that lists its questions, for queues too short to need more.
type ListQueue func() []Question

// List implements Queue.
func (l ListQueue) List() []Question { return l() }

// Next implements Queue.
func (l ListQueue) Next(passOver func(string) bool) (Question, bool) {
	for _, q := range l() {
		if q.Open() && !passOver(q.Key()) {
			return q, true
		}
	}
	return Question{}, false
}

// Tally implements Queue.
func (l ListQueue) Tally() Tally {
	var t Tally
	for _, q := range l() {
		switch {
		case !q.Open():
			t.Answered++
		case q.Required:
			t.Required++
		default:
			t.Optional++
		}
	}
	return t
}
