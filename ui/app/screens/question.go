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

func (d *desk) questionScreen(q model.Question) *cardScreen {
	step, _ := d.currentStep()
	c := d.cardScreen(step.Card(q))
	c.question = &q
	return c
}

func (d *desk) answerKeys(c *cardScreen) []binding {
	q := *c.question
	var bindings []binding
	for _, option := range c.card.Options {
		answer := func() error { return d.answer(q, option.Answer, c.note) }
		do := answer
		if option.Confirm != "" {
			do = func() error {
				d.confirm("Answer "+option.Answer+"?", escape.Inline(option.Confirm), answer)
				return nil
			}
		}
		bindings = append(bindings, bind(option.Key, option.Answer, "answer "+option.Answer, do).unless(option.Refused != "", option.Refused))
	}
	return append(bindings,
		bind(skipKey, "skip", "leave the question open and go on", func() error { return d.answer(q, model.Skip, "") }).
			unless(!q.Open(), "the question has an answer"),
		move("n", "write a note, which is stored with the answer", func() { d.askNote(c) }, "n").labelled("note"),
	)
}

func (d *desk) answer(q model.Question, answer, note string) error {
	step, _ := d.currentStep()
	if err := d.run.Answer(d.ctx, step.Step, q, session.Reply{Answer: answer, Note: note}); err != nil {
		return err
	}
	delete(d.revisit, q.Key())
	d.message = flow.Fact{Text: clipped("Saved “"+answer+"” for: "+q.Title, d.width-2), Tone: flow.Quiet}
	d.answered()
	return nil
}

// noteOn asks the log, since a screen may hold the question as it was before the note.
func (d *desk) noteOn(q model.Question) string {
	answers := d.run.Session.Answers()
	if standing, ok := answers.Lookup(q.Kind, q.Subjects...); ok && !q.Open() {
		q.Note = standing.Note
	}
	return cmp.Or(answers.PendingNote(q.Key()), q.Note)
}

// askNote stores a note at once, so that quitting does not lose it, and stays on the question.
func (d *desk) askNote(c *cardScreen) {
	f := d.newForm(flow.Form{Title: "Note", Text: escape.Inline(c.question.Title), Fields: []flow.Field{{Label: "Note", Value: d.noteOn(*c.question)}}})
	f.submit = func(values []string) error {
		note := strings.TrimSpace(values[0])
		if err := d.run.Annotate(d.ctx, *c.question, note); err != nil {
			return err
		}
		c.note = note
		d.pop()
		return nil
	}
	d.push(f)
}
