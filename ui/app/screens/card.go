package screens

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// cardScreen shows evidence: for a question, for a step in which none is waiting, or in a dialog.
type cardScreen struct {
	nav   *navigator
	card  flow.Card
	panes *panes
	// question is nil where nothing is asked.
	question *model.Question
	// note was written on this screen, so it goes with an answer that is changed here.
	note string
	// skipped are the step's skipped questions, where none other is waiting.
	skipped  []model.Question
	panesTop int
	// list is nil unless the card has one, and listed is set while it is shown.
	list   *cardList
	listed bool
}

func (n *navigator) cardScreen(card flow.Card) *cardScreen {
	return &cardScreen{nav: n, card: card, panes: newPanes(n.display, card.Panes)}
}

// stepScreen shows the question that is waiting, else the step's overview.
func (n *navigator) stepScreen() screen {
	step, _ := n.currentStep()
	if q, ok := n.waiting(step); ok {
		return n.questionScreen(q)
	}
	tally := step.Tally()
	card := flow.Card{Facts: []flow.Fact{{Text: "No question is waiting.", Tone: flow.Good}}}
	switch {
	case step.Table != nil:
		return n.tableScreen(step)
	case step.Overview != nil:
		card = step.Overview()
	case tally.Answered+tally.Required+tally.Optional == 1:
		return n.questionScreen(step.Queue.List()[0])
	}
	c := n.cardScreen(card)
	c.skipped = skippedIn(step)
	c.card.Facts = append(skippedFacts(step), card.Facts...)
	return c
}

// skippedIn returns the open questions of a step in which none is waiting.
func skippedIn(step flow.Step) []model.Question {
	if tally := step.Tally(); tally.Required+tally.Optional == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(step.Queue.List()), func(q model.Question) bool { return !q.Open() })
}

func skippedFacts(step flow.Step) []flow.Fact {
	skipped := skippedIn(step)
	if skipped == nil {
		return nil
	}
	notice := wording.Count(len(skipped), "skipped question") + " still open"
	if required := step.Tally().Required; required > 0 {
		notice += fmt.Sprintf(", %d required", required)
	}
	return []flow.Fact{{Text: notice, Tone: flow.Warning}}
}

func (n *navigator) skippedKey(skipped []model.Question) binding {
	return move("s", "go through the skipped questions", func() {
		for _, q := range skipped {
			n.revisit[q.Key()] = true
		}
		n.refresh()
	}, "s").labelled("skipped").always()
}

func (n *navigator) backKey() binding {
	return move("esc", "go back a step; nothing is decided", n.back, "esc")
}

func (n *navigator) continueKey() binding {
	label := "continue"
	if n.step == len(n.run.Steps)-1 {
		label = "preview"
	}
	return move("enter", "go on to the next step", func() { n.enter(n.step+1, false) }, "enter").labelled(label).always()
}

func (c *cardScreen) keys() []binding {
	isBase := c.nav.stack[0] == screen(c)
	step, _ := c.nav.currentStep()
	var bindings []binding
	if c.question != nil {
		bindings = c.answerKeys()
	}
	if c.list != nil {
		bindings = append(bindings, c.switchKey().always())
	}
	if isBase {
		bindings = append(bindings, c.continueKey())
	}
	if len(c.skipped) > 0 {
		bindings = append(bindings, c.nav.skippedKey(c.skipped))
	}
	ofStep := isBase || c.question != nil
	if ofStep {
		bindings = append(bindings, c.nav.undoKey())
	}
	bindings = append(bindings, c.nav.actionKeys(c.card.Actions)...)
	if ofStep {
		list := move("l", "list the step's questions: filter, change an answer, answer several", c.nav.openList, "l", "/").
			labelled("list").unless(step.Tally() == model.Tally{}, "this step has no questions")
		bindings = slices.Concat(bindings, c.nav.actionKeys(step.Actions), []binding{list})
	}
	back := c.backKey()
	if !isBase {
		back = c.nav.closeKey()
	}
	if c.listed {
		return c.listKeys(bindings, back)
	}
	return append(append(bindings, c.panes.keys()...), back)
}

// backKey goes back through the questions of a sequential step, and from its first to the step before.
func (c *cardScreen) backKey() binding {
	step, _ := c.nav.currentStep()
	if !step.Sequential {
		return c.nav.backKey()
	}
	before := step.Queue.List()
	if c.question != nil {
		here := slices.IndexFunc(before, func(q model.Question) bool { return q.Key() == c.question.Key() })
		before = before[:max(here, 0)]
	}
	if len(before) == 0 {
		return c.nav.backKey()
	}
	show := func() { c.nav.show(c.nav.questionScreen(before[len(before)-1])) }
	return move("esc", "show the question before; nothing is decided", show, "esc").labelled("back")
}

func (c *cardScreen) continueKey() binding {
	step, _ := c.nav.currentStep()
	if step.Sequential && c.question != nil && !c.question.Open() {
		return move("enter", "keep this answer and go on", c.nav.refresh, "enter").labelled("keep").always()
	}
	unanswered := c.question != nil && c.question.Open() && !c.nav.run.Session.Answers().Skipped(c.question.Key())
	required := step.Tally().Required
	blocked := unanswered && c.question.Required && required > 0 && !c.nav.env.AllowOpen
	why := wording.Count(required, "required question is", "required questions are") + " open; answer or skip"
	return c.nav.continueKey().unless(blocked, why)
}

func (c *cardScreen) wheel(x, y, lines int) {
	if c.listed {
		c.list.wheel(x, y-c.list.top, lines)
	} else {
		c.panes.wheel(x, y-c.panesTop, lines)
	}
}

// factLines sets facts side by side, on as many lines as they need.
func (d *display) factLines(facts []flow.Fact, width int) []string {
	var items []string
	for _, fact := range facts {
		items = append(items, paragraph(toned(d.theme, fact.Tone), escape.Line(fact.Text), "", width-1)...)
	}
	return flowed(items, "   ", width)
}

func (c *cardScreen) draw(width, height int) []string {
	if c.listed {
		return c.drawList(width, height)
	}
	above := c.nav.factLines(slices.Concat(c.standing(), c.card.Facts), width)
	below := c.prompt(width)
	if len(c.card.Panes) > 0 {
		// The panes keep at least five lines, and the question outranks the facts.
		below = clip(below, (height-5)*2/3)
		above = clip(above, height-5-len(below))
	}
	c.panesTop = len(above)
	return slices.Concat(above, c.panes.draw(width, height-len(above)-len(below)), below)
}

// standing says what the log holds on the question.
func (c *cardScreen) standing() (facts []flow.Fact) {
	q := c.question
	if q == nil {
		return nil
	}
	answers := c.nav.run.Session.Answers()
	switch {
	case !q.Open():
		facts = append(facts, flow.Fact{Text: "Answered: " + q.Answer, Tone: flow.Good})
	case q.Reason != "":
		facts = append(facts, flow.Fact{Text: "Asked again: " + q.Reason, Tone: flow.Warning})
	case answers.Skipped(q.Key()):
		facts = append(facts, flow.Fact{Text: "Skipped", Tone: flow.Warning})
	}
	if note := c.nav.noteOn(*q); note != "" {
		facts = append(facts, flow.Fact{Text: "Note: " + note})
	}
	return facts
}

func (c *cardScreen) prompt(width int) []string {
	var items []string
	if c.card.Prompt != "" {
		items = paragraph(c.nav.theme.Strong, c.card.Prompt, "", width-1)
	}
	for _, option := range c.card.Options {
		if c.question != nil && option.Effect != "" {
			lead := c.nav.theme.Accent.Bold(true).Render(option.Key) + " " + option.Answer + ": "
			items = append(items, paragraph(c.nav.theme.Plain, option.Effect, lead, width-1)...)
		}
	}
	return flowed(items, "   ", width)
}
