package screens

import (
	"cmp"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

const skipKey = "s"

func (n *navigator) questionScreen(q model.Question) *cardScreen {
	step, _ := n.currentStep()
	c := n.cardScreen(step.Card(q))
	c.question = &q
	if c.card.List != nil {
		c.list, c.listed = n.newCardList(*c.card.List, q), true
	}
	return c
}

func (c *cardScreen) answerKeys() []binding {
	q := *c.question
	var bindings []binding
	for _, option := range c.card.Options {
		answer := func() error { return c.answer(option.Answer, c.note) }
		do := answer
		if option.Confirm != "" {
			do = func() error {
				c.nav.confirm("Answer "+option.Answer+"?", escape.Inline(option.Confirm), answer)
				return nil
			}
		}
		bindings = append(
			bindings,
			bind(option.Key, option.Answer, "answer "+option.Answer, do).unless(option.Refused != "", option.Refused).
				unless(c.offSubjects(), "that answer is about the first rows only; space unticks this one").always(),
		)
	}
	skip := func() error { return c.answer(model.Skip, "") }
	if c.listed {
		skip = c.skipList
	}
	return append(bindings,
		bind(skipKey, "skip", "leave the question open and go on", skip).unless(!q.Open(), "the question has an answer"),
		move("n", "write a note, which is stored with the answer", c.askNote, "n").labelled("note"),
	)
}

func (c *cardScreen) answer(answer, note string) error {
	q := *c.question
	step, _ := c.nav.currentStep()
	if err := c.nav.run.Answer(c.nav.ctx, step.Step, q, session.Reply{Answer: answer, Note: note}); err != nil {
		return err
	}
	delete(c.nav.revisit, q.Key())
	c.nav.message = flow.Fact{Text: clipped("Saved “"+answer+"” for: "+q.Title, c.nav.width-2), Tone: flow.Quiet}
	c.nav.answered()
	return nil
}

// noteOn asks the log, since a screen may hold the question as it was before the note.
func (n *navigator) noteOn(q model.Question) string {
	answers := n.run.Session.Answers()
	if standing, ok := answers.Lookup(q.Kind, q.Subjects...); ok && !q.Open() {
		q.Note = standing.Note
	}
	return cmp.Or(answers.PendingNote(q.Key()), q.Note)
}

// askNote stores a note at once, so that quitting does not lose it, and stays on the question.
func (c *cardScreen) askNote() {
	source := flow.Form{
		Title:  "Note",
		Text:   escape.Inline(c.question.Title),
		Fields: []flow.Field{{Label: "Note", Value: c.nav.noteOn(*c.question)}},
	}
	c.nav.push(c.nav.newForm(source, func(values []string) error {
		note := strings.TrimSpace(values[0])
		if err := c.nav.run.Annotate(c.nav.ctx, *c.question, note); err != nil {
			return err
		}
		c.note = note
		c.nav.pop()
		return nil
	}))
}
