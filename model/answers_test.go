package model

import (
	"strings"
	"testing"
)

func TestResolve(t *testing.T) {
	x, y := Subject{"x", "1"}, Subject{"y", "2"}
	q := Question{Kind: "pair", Subjects: []Subject{x, y}, Choices: []string{"merge", "distinct"}}
	line := func(id, answer string, replaces ...string) Decision {
		return Decision{ID: id, Kind: "pair", Subjects: []Subject{y, x}, Answer: answer, Replaces: replaces}
	}
	undo := func(id string) Decision { return Decision{ID: "u" + id, Kind: Undo, Undoes: []string{id}} }
	for name, c := range map[string]struct {
		lines          []Decision
		answer, reason string
	}{
		"none":              {nil, "", ""},
		"answered":          {[]Decision{line("a", "merge")}, "merge", ""},
		"changed":           {[]Decision{line("a", "merge"), line("b", "distinct", "a")}, "distinct", ""},
		"change undone":     {[]Decision{line("a", "merge"), line("b", "distinct", "a"), undo("b")}, "merge", ""},
		"undone":            {[]Decision{line("a", "merge"), undo("a")}, "", ""},
		"skipped elsewhere": {[]Decision{line("a", "merge"), line("b", Skip)}, "merge", ""},
		"branches agree":    {[]Decision{line("a", "merge"), line("b", "merge")}, "merge", ""},
		"branches differ":   {[]Decision{line("a", "merge"), line("b", "distinct")}, "", "conflict"},
		"conflict settled":  {[]Decision{line("a", "merge"), line("b", "distinct"), line("c", "merge", "a", "b")}, "merge", ""},
		"unknown answer":    {[]Decision{line("a", "maybe")}, "", "not one of"},
		"subject changed":   {[]Decision{{Kind: "pair", Subjects: []Subject{x, {"y", "old"}}, Answer: "merge"}}, "", "y changed"},
		"no hash recorded":  {[]Decision{{Kind: "pair", Subjects: []Subject{{ID: "x"}, {ID: "y"}}, Answer: "merge"}}, "merge", ""},
	} {
		got := Fold(c.lines...).Resolve(q)
		if got.Answer != c.answer || !strings.Contains(got.Reason, c.reason) || (got.Reason == "") != (c.reason == "") {
			t.Errorf("%s: answer %q, reason %q", name, got.Answer, got.Reason)
		}
	}
}
