package screens

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// cardScreen shows evidence: for a question, for a step in which none is waiting, or in a dialog.
type cardScreen struct {
	card  flow.Card
	panes *panes
	// question is nil where nothing is asked.
	question *model.Question
	// note was written on this screen, so it goes with an answer that is changed here.
	note string
	// skipped are the step's skipped questions, where none other is waiting.
	skipped  []model.Question
	panesTop int
}

func (d *desk) cardScreen(card flow.Card) *cardScreen {
	return &cardScreen{card: card, panes: newPanes(d.theme, card.Panes)}
}

// stepScreen shows the question that is waiting, else the step's overview.
func (d *desk) stepScreen() *cardScreen {
	step, _ := d.currentStep()
	if q, ok := d.waiting(step); ok {
		return d.questionScreen(q)
	}
	tally := step.Tally()
	card := flow.Card{Facts: []flow.Fact{{Text: "No question is waiting.", Tone: flow.Good}}}
	switch {
	case step.Overview != nil:
		card = step.Overview()
	case tally.Answered+tally.Required+tally.Optional == 1:
		return d.questionScreen(step.Queue.List()[0])
	}
	c := d.cardScreen(card)
	if tally.Required+tally.Optional > 0 {
		c.skipped = slices.DeleteFunc(slices.Clone(step.Queue.List()), func(q model.Question) bool { return !q.Open() })
		notice := escape.Count(len(c.skipped), "skipped question") + " still open"
		if tally.Required > 0 {
			notice += fmt.Sprintf(", %d required", tally.Required)
		}
		c.card.Facts = append([]flow.Fact{{Text: notice, Tone: flow.Warning}}, card.Facts...)
	}
	return c
}

func (c *cardScreen) keys(d *desk) []binding {
	isBase := d.stack[0] == screen(c)
	step, _ := d.currentStep()
	var bindings []binding
	if c.question != nil {
		bindings = d.answerKeys(c)
	}
	if isBase {
		bindings = append(bindings, c.continueKey(d))
	}
	if len(c.skipped) > 0 {
		bindings = append(bindings, move("s", "go through the skipped questions", func() {
			for _, q := range c.skipped {
				d.revisit[q.Key()] = true
			}
			d.refresh()
		}, "s").labelled("skipped"))
	}
	if isBase || c.question != nil {
		bindings = append(bindings, d.undoKey(), move("l", "list the step's questions: filter, change an answer, answer several", d.openList, "l", "/").
			labelled("list").unless(step.Tally() == model.Tally{}, "this step has no questions"))
	}
	bindings = append(bindings, d.actionKeys(c.card.Actions)...)
	if isBase || c.question != nil {
		bindings = append(bindings, d.actionKeys(step.Actions)...)
	}
	back := move("esc", "go back a step; nothing is decided", d.back, "esc")
	if !isBase {
		back = d.closeKey()
	}
	return append(append(bindings, c.panes.keys(d)...), back)
}

func (d *desk) undoKey() binding { return bind("u", "undo", "take back the last decision", d.undo) }

func (d *desk) closeKey() binding {
	return move("esc", "go back; nothing is decided", d.pop, "esc").labelled("back")
}

func (c *cardScreen) continueKey(d *desk) binding {
	label := "continue"
	if d.step == len(d.run.Steps)-1 {
		label = "preview"
	}
	step, _ := d.currentStep()
	unanswered := c.question != nil && c.question.Open() && !d.run.Session.Answers().Skipped(c.question.Key())
	return move("enter", "go on to the next step", func() { d.enter(d.step+1, false) }, "enter").labelled(label).
		unless(unanswered && step.Tally().Required > 0 && !d.env.AllowOpen && c.question.Required,
			escape.Count(step.Tally().Required, "required question is", "required questions are")+" open; answer or skip")
}

func (c *cardScreen) wheel(x, y, lines int) { c.panes.wheel(x, y-c.panesTop, lines) }

func (c *cardScreen) draw(d *desk, width, height int) []string {
	var facts []string
	for _, fact := range slices.Concat(c.standing(d), c.card.Facts) {
		facts = append(facts, paragraph(toned(d.theme, fact.Tone), escape.Line(fact.Text), "", width-1)...)
	}
	above, below := flowed(facts, "   ", width), c.prompt(d, width)
	if len(c.card.Panes) > 0 {
		// The panes keep at least five lines, and the question outranks the facts.
		below = clip(below, (height-5)*2/3)
		above = clip(above, height-5-len(below))
	}
	c.panesTop = len(above)
	return slices.Concat(above, c.panes.draw(width, height-len(above)-len(below)), below)
}

// standing says what the log holds on the question.
func (c *cardScreen) standing(d *desk) (facts []flow.Fact) {
	q := c.question
	if q == nil {
		return nil
	}
	answers := d.run.Session.Answers()
	switch {
	case !q.Open():
		facts = append(facts, flow.Fact{Text: "Answered: " + q.Answer, Tone: flow.Good})
	case q.Reason != "":
		facts = append(facts, flow.Fact{Text: "Asked again: " + q.Reason, Tone: flow.Warning})
	case answers.Skipped(q.Key()):
		facts = append(facts, flow.Fact{Text: "Skipped", Tone: flow.Warning})
	}
	if note := d.noteOn(*q); note != "" {
		facts = append(facts, flow.Fact{Text: "Note: " + note})
	}
	return facts
}

func (c *cardScreen) prompt(d *desk, width int) []string {
	var items []string
	if c.card.Prompt != "" {
		items = paragraph(d.theme.Strong, c.card.Prompt, "", width-1)
	}
	for _, option := range c.card.Options {
		if c.question != nil && option.Effect != "" {
			lead := d.theme.Accent.Bold(true).Render(option.Key) + " " + option.Answer + ": "
			items = append(items, paragraph(d.theme.Plain, option.Effect, lead, width-1)...)
		}
	}
	return flowed(items, "   ", width)
}
