package model

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Answers is what a decision log comes to once undone and replaced lines are taken out.
// The zero value holds no answer. It never changes once made.
type Answers struct {
	live      []Decision
	rivals    map[string][]int
	standing  []Decision
	byKey     map[string]int
	conflicts map[string][]Decision
	skipped   map[string]bool
	notes     map[string]string
}

// Fold works out the standing answers from a log's lines, oldest first.
// A line without an id, as a test or a person may write it, replaces all earlier answers to its question.
func Fold(lines ...Decision) Answers {
	live := Live(lines)
	a := Answers{
		byKey:     make(map[string]int, len(live)),
		conflicts: map[string][]Decision{},
		skipped:   map[string]bool{},
		notes:     map[string]string{},
	}
	replaced := map[string]bool{}
	for _, d := range live {
		for _, id := range d.Replaces {
			replaced[id] = true
		}
	}
	keys := make([]string, len(live))
	rivals := make(map[string][]int, len(live))
	a.live, a.rivals = live, rivals
	for i, d := range live {
		key := d.Key()
		keys[i] = key
		switch {
		case d.Answer == Skip:
			a.skipped[key], a.notes[key] = true, d.Note
			continue
		case d.Answer == Noted:
			a.notes[key] = d.Note
			continue
		case d.ID == "":
			rivals[key] = []int{i}
		case !replaced[d.ID]:
			rivals[key] = append(rivals[key], i)
		}
		delete(a.skipped, key)
		delete(a.notes, key)
	}
	for i, d := range live {
		group := rivals[keys[i]]
		if len(group) == 0 || group[len(group)-1] != i {
			continue
		}
		if !slices.ContainsFunc(group, func(j int) bool { return !agree(live[j], d) }) {
			a.byKey[keys[i]] = len(a.standing)
			a.standing = append(a.standing, d)
			continue
		}
		for _, j := range group {
			a.conflicts[keys[i]] = append(a.conflicts[keys[i]], live[j])
		}
	}
	return a
}

// Live returns the lines that are no undo and have not been undone.
func Live(lines []Decision) []Decision {
	undone := map[string]bool{}
	for _, d := range lines {
		for _, id := range d.Undoes {
			undone[id] = true
		}
	}
	live := make([]Decision, 0, len(lines))
	for _, d := range lines {
		if d.Kind != Undo && !undone[d.ID] {
			live = append(live, d)
		}
	}
	return live
}

func agree(a, b Decision) bool { return a.Answer == b.Answer && maps.Equal(a.Fields, b.Fields) }

// All returns the standing decisions, oldest first, one for each key. Their subjects may have
// changed since: compare the hashes, or use Lookup. The caller must not change the slice.
func (a Answers) All() []Decision { return a.standing }

// History returns every line that is not undone, oldest first, replaced ones too. The caller must not change the slice.
func (a Answers) History() []Decision { return a.live }

// Conflicts returns, for each question or edit with answers that contradict each other, those answers.
func (a Answers) Conflicts() [][]Decision {
	var all [][]Decision
	for _, key := range slices.Sorted(maps.Keys(a.conflicts)) {
		all = append(all, a.conflicts[key])
	}
	return all
}

// Skipped reports whether the question was skipped and not answered since.
func (a Answers) Skipped(key string) bool { return a.skipped[key] }

// PendingNote returns the note that waits for the question's answer.
func (a Answers) PendingNote(key string) string { return a.notes[key] }

// Behind returns the ids of the decisions that a new answer to the question replaces.
func (a Answers) Behind(key string) []string {
	var ids []string
	for _, i := range a.rivals[key] {
		ids = append(ids, a.live[i].ID)
	}
	return ids
}

// Latest returns the standing decision even if its subjects have changed since.
func (a Answers) Latest(kind string, subjects ...Subject) (Decision, bool) {
	i, ok := a.byKey[Key(kind, subjects...)]
	if !ok {
		return Decision{}, false
	}
	return a.standing[i], true
}

// Lookup returns the standing decision on these subjects as they are now.
func (a Answers) Lookup(kind string, subjects ...Subject) (Decision, bool) {
	d, ok := a.Latest(kind, subjects...)
	if !ok || len(changed(d, subjects)) > 0 {
		return Decision{}, false
	}
	return d, true
}

// Resolve fills in a question's standing answer, or the reason why it is asked again.
func (a Answers) Resolve(q Question) Question {
	if rivals, ok := a.conflicts[q.Key()]; ok {
		said := make([]string, len(rivals))
		for i, d := range rivals {
			said[i] = strings.TrimSuffix(fmt.Sprintf("%q by %s", d.Answer, d.By), " by ")
		}
		q.Reason = "the log holds answers that conflict: " + strings.Join(said, ", ")
		return q
	}
	d, ok := a.Latest(q.Kind, q.Subjects...)
	if !ok {
		return q
	}
	switch ids := changed(d, q.Subjects); {
	case len(ids) > 0:
		q.Reason = fmt.Sprintf("%s changed since the answer %q", strings.Join(ids, " and "), d.Answer)
	case !slices.Contains(q.Choices, d.Answer):
		q.Reason = fmt.Sprintf("the recorded answer %q is not one of %s", d.Answer, strings.Join(q.Choices, ", "))
	default:
		q.Answer, q.Note = d.Answer, d.Note
	}
	return q
}

// changed lists the subjects whose content is not what was decided on. No recorded hash fits any content.
func changed(d Decision, now []Subject) []string {
	var ids []string
	for _, subject := range now {
		if slices.ContainsFunc(d.Subjects, func(then Subject) bool {
			return then.ID == subject.ID && then.Hash != "" && then.Hash != subject.Hash
		}) {
			ids = append(ids, subject.ID)
		}
	}
	return ids
}
