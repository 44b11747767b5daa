package screens

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/ui/app/flow"
)

// cardList is the ticked list with which a question opens in place of its card.
type cardList struct {
	*picker
	list flow.List
	// effect is what the first choice would do with the rows effectOf.
	effect   string
	effectOf []int
	top      int
}

func (n *navigator) newCardList(list flow.List, q model.Question) *cardList {
	l := &cardList{picker: n.newPicker(list.Picker, n.follow), list: list}
	// The last of the question's own subjects is shown beside the first.
	l.Scroll(len(q.Subjects) - 1)
	return l
}

func (c *cardScreen) typing() bool         { return c.listed && c.list.typing() }
func (c *cardScreen) typed(key tea.KeyMsg) { c.list.typed(key) }

// switchKey goes between the list and the card.
func (c *cardScreen) switchKey() binding {
	list := c.list.list
	label := list.Label
	if c.listed {
		label = list.CardLabel
	}
	return move(list.Key, "show the "+label, func() { c.listed = !c.listed }, list.Key).labelled(label)
}

// listKeys are the list's choices, then the keys of the question, then those that move in the list.
func (c *cardScreen) listKeys(question []binding, back binding) []binding {
	moves := c.list.keysWith(nil)
	if c.list.filtering {
		return moves
	}
	if c.list.filter.Value() == "" {
		moves[len(moves)-1] = back
	}
	bindings := append(c.list.choiceKeys(), moves[0])
	claimed := slices.Concat(bindings, moves)
	for _, b := range question {
		b.keys = slices.DeleteFunc(slices.Clone(b.keys), func(key string) bool {
			return slices.ContainsFunc(claimed, func(other binding) bool { return slices.Contains(other.keys, key) })
		})
		if len(b.keys) > 0 {
			bindings = append(bindings, b)
		}
	}
	return append(bindings, moves[1:]...)
}

// offSubjects reports whether the cursor is on a row that the question's own answers are not about.
func (c *cardScreen) offSubjects() bool {
	return c.listed && !slices.ContainsFunc(c.list.current(), func(row int) bool { return row < len(c.question.Subjects) })
}

// skipList skips the question and those that its list would answer, which would each bring the same list again.
func (c *cardScreen) skipList() error {
	var skips []model.Decision
	answers := c.nav.run.Session.Answers()
	others := slices.DeleteFunc(c.list.list.Covers(), func(q model.Question) bool { return q.Key() == c.question.Key() })
	for i, q := range append([]model.Question{*c.question}, others...) {
		delete(c.nav.revisit, q.Key())
		if i == 0 || !answers.Skipped(q.Key()) {
			skips = append(skips, q.Decide(model.Skip, answers.PendingNote(q.Key())))
		}
	}
	if err := c.nav.run.Record(c.nav.ctx, skips...); err != nil {
		return err
	}
	c.nav.say("Skipped the %s, with %s.", c.list.list.Label, wording.Count(len(others)+1, "question"))
	c.nav.answered()
	return nil
}

func (c *cardScreen) drawList(width, height int) []string {
	l, theme := c.list, c.nav.theme
	if ticked := l.tickedRows(); l.effect == "" || !slices.Equal(ticked, l.effectOf) {
		l.effect, l.effectOf = l.list.Effect(ticked), ticked
	}
	lead := theme.Accent.Bold(true).Render(l.list.Choices[0].Key) + ": "
	prompt := slices.Concat(paragraph(theme.Strong, l.list.Prompt, "", width-1), paragraph(theme.Plain, l.effect, lead, width-1))
	above := clip(c.nav.factLines(c.standing(), width), height/4)
	below := clip(flowed(prompt, "   ", width), height/3)
	l.top = len(above)
	return slices.Concat(above, l.draw(width, height-len(above)-len(below)), below)
}
