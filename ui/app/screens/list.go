package screens

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/session"
	"auditdesk/ui/app/flow"
)

// questionList is the list view of a step's queue.
type questionList struct {
	*picker
	nav       *navigator
	questions []model.Question
	// options are those of the question under the cursor, whose row is optionsRow.
	options    []flow.Option
	optionsRow int
}

func (n *navigator) openList() {
	from, _ := n.top().(*cardScreen)
	l := &questionList{nav: n, picker: n.newPicker(flow.Picker{}, n.follow)}
	l.reload()
	if from.question != nil {
		l.point(from.question.Key())
	}
	n.stack = append(n.stack[:1], l)
}

// point puts the cursor on a question, if it is shown.
func (l *questionList) point(key string) {
	if at := slices.IndexFunc(l.shown, func(row int) bool { return l.questions[row].Key() == key }); at >= 0 {
		l.cursor = at
	}
}

// inOrderOf sorts questions as they stood before, with new ones last. A queue ranks itself anew after
// each answer, which would put another question under the cursor for the next key.
func inOrderOf(before, now []model.Question) []model.Question {
	fresh := make(map[string]model.Question, len(now))
	for _, q := range now {
		fresh[q.Key()] = q
	}
	sorted := make([]model.Question, 0, len(now))
	for _, q := range slices.Concat(before, now) {
		if current, ok := fresh[q.Key()]; ok {
			sorted = append(sorted, current)
			delete(fresh, q.Key())
		}
	}
	return sorted
}

func (l *questionList) reload() {
	if row := l.current(); len(row) > 0 {
		defer l.point(l.questions[row[0]].Key())
	}
	step, _ := l.nav.currentStep()
	l.questions, l.options = inOrderOf(l.questions, step.Queue.List()), nil
	rows := make([]flow.Row, len(l.questions))
	for i, q := range l.questions {
		state, tone := q.Answer, flow.Good
		switch {
		case !q.Open():
		case l.nav.run.Session.Answers().Skipped(q.Key()):
			state, tone = "skipped", flow.Warning
		case q.Required:
			state, tone = "open", flow.Plain
		default:
			state, tone = "optional", flow.Quiet
		}
		cells := []string{q.Title}
		if step.Row != nil {
			cells = step.Row(q)
		}
		rows[i] = flow.Row{Cells: append([]string{state}, cells...), Tone: tone, Search: q.Title + " " + l.nav.noteOn(q)}
	}
	l.load(flow.Picker{
		Title: step.Name, Rows: rows, Ticks: true, Empty: "This step has no questions now. Esc goes back.",
		Detail: func(row int) []flow.Pane { return step.Card(l.questions[row]).Panes },
	})
}

func (l *questionList) keys() []binding {
	var own []binding
	if row := l.current(); len(row) > 0 {
		q := l.questions[row[0]]
		if step, _ := l.nav.currentStep(); l.options == nil || l.optionsRow != row[0] {
			l.options, l.optionsRow = step.Card(q).Options, row[0]
		}
		open := func() { l.nav.push(l.nav.questionScreen(q)) }
		own = append(own, move("enter", "open the question", open, "enter").labelled("open").always())
		for _, option := range l.options {
			own = append(own, bind(option.Key, option.Answer, "answer "+option.Answer+" to the ticked questions, or to this one",
				func() error { return l.answer(option.Answer) }))
		}
		own = append(own, bind(skipKey, "", "skip the ticked questions, or this one", func() error { return l.answer(model.Skip) }))
	}
	return l.keysWith(append(own, l.nav.undoKey()))
}

// answer gives one answer to several questions, as one batch. Each is judged after those before it,
// and one that needs a second look is left as it was.
func (l *questionList) answer(answer string) error {
	rows := l.tickedRows()
	if len(rows) == 0 {
		rows = l.current()
	}
	step, _ := l.nav.currentStep()
	var left []error
	taken := 0
	for _, row := range rows {
		q := l.questions[row]
		err := takesPlainly(step, q, answer)
		if err == nil {
			err = l.nav.run.Answer(l.nav.ctx, step.Step, q, session.Reply{Answer: answer, WithLast: taken > 0})
		}
		if err != nil {
			left = append(left, fmt.Errorf("%s: %w", clipped(q.Title, 40), err))
			continue
		}
		delete(l.nav.revisit, q.Key())
		taken++
	}
	l.nav.refresh()
	verb := "Answered"
	if answer == model.Skip {
		verb = "Skipped"
	}
	if len(left) > 0 {
		return fmt.Errorf("%s %d, left %d; open them with enter. %w", strings.ToLower(verb), taken, len(left), left[0])
	}
	l.nav.say("%s %s; u takes that back.", verb, wording.Count(taken, "question"))
	return nil
}

// takesPlainly goes by the answer, since one key can stand for different answers to questions of different kinds.
func takesPlainly(step flow.Step, q model.Question, answer string) error {
	if answer == model.Skip && q.Open() {
		return nil
	}
	if answer == model.Skip {
		return errors.New("it has an answer")
	}
	for _, option := range step.Card(q).Options {
		switch {
		case option.Answer != answer:
		case option.Refused != "" || option.Confirm != "":
			return errors.New(option.Refused + option.Confirm)
		default:
			return nil
		}
	}
	return errors.New("it takes no such answer")
}
