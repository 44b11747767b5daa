package campaigns

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// proposal is a ruling that waits for its reason.
type proposal struct {
	// on names what is ruled on, and answer what it is to be.
	on, answer string
	// about is markdown on the subjects.
	about string
	// fields are asked for before the reason, and reason is its first text.
	fields []flow.Field
	reason string
	rule   func(values []string, reason string) []model.Decision
	// then, if set, opens what is shown afterwards.
	then func() (flow.Outcome, error)
}

func (v *issues) moves(p proposal) []pipeline.ShareMove {
	return v.Moves(p.rule(make([]string, len(p.fields)), ""))
}

// menu offers the answers to a ruling, each with its effect on the pot.
func (v *issues) menu(title string, proposals []proposal) (flow.Outcome, error) {
	picker := &flow.Picker{Title: title, Choices: []flow.Choice{{
		Key: "enter", Label: "choose", Do: func(rows []int) (flow.Outcome, error) { return v.confirm(proposals[rows[0]]) },
	}}}
	var effects []string
	for i, p := range proposals {
		key := strconv.Itoa(i + 1)
		moves := v.moves(p)
		effects = append(effects, effect(moves))
		picker.Rows = append(picker.Rows, flow.Row{Cells: []string{key, p.answer, briefEffect(moves)}})
		picker.Choices = append(picker.Choices, flow.Choice{
			Key: key, Label: p.answer, Do: func([]int) (flow.Outcome, error) { return v.confirm(p) },
		})
	}
	picker.Detail = func(row int) []flow.Pane {
		return []flow.Pane{{Title: "If " + proposals[row].answer, Text: proposals[row].about + "\n\n" + effects[row]}}
	}
	return flow.Outcome{Picker: picker}, nil
}

// confirm shows a ruling's effect, and takes its reason.
func (v *issues) confirm(p proposal) (flow.Outcome, error) {
	return flow.Outcome{Form: &flow.Form{
		Title:  "Rule " + p.on + " " + p.answer,
		Text:   p.about + "\n\n" + effect(v.moves(p)),
		Fields: append(slices.Clone(p.fields), flow.Field{Label: "Reason, for the scorecard", Value: p.reason}),
		Verb:   "rule",
		Submit: func(values []string) (flow.Outcome, error) {
			decisions := p.rule(values, strings.TrimSpace(values[len(values)-1]))
			return flow.Outcome{Record: decisions, Then: p.then, Message: "Ruled " + p.on + " " + p.answer + "; u takes it back."}, nil
		},
	}}, nil
}

const noEffect = "no share moves"

func briefEffect(moves []pipeline.ShareMove) string {
	if len(moves) == 0 {
		return noEffect
	}
	return fmt.Sprintf("%s moves; most for %s, %s", dollars(pipeline.Moved(moves)), moves[0].Auditor, moves[0].Change().Signed())
}

// effect is markdown.
func effect(moves []pipeline.ShareMove) string {
	if len(moves) == 0 {
		return wording.Sentence(noEffect)
	}
	t := escape.NewTable("Auditor", ">Now", ">After", ">Change")
	for _, move := range moves {
		t.Row(escape.Cell(move.Auditor), move.From.String(), move.To.String(), move.Change().Signed())
	}
	return fmt.Sprintf("**%s of the pot changes hands.**\n\n%s", pipeline.Moved(moves), t)
}

// onRows starts a proposal on some issues.
func onRows(rows []pipeline.Row, answer string) proposal {
	const mostNames = 3
	about := wording.Each(rows, func(row pipeline.Row) string { return name(row) + " (" + claimCounts(row) + ") " + row.Title })
	return proposal{
		on:     wording.Some(wording.Each(rows, name), mostNames),
		answer: answer,
		about:  escape.Inline(wording.Some(about, mostNames)),
	}
}

var errRuledOut = errors.New("a row that is ruled out is no issue; rule it valid first")

func (v *issues) rate(rows []pipeline.Row) (flow.Outcome, error) {
	if slices.ContainsFunc(rows, pipeline.Row.Out) {
		return flow.Outcome{}, errRuledOut
	}
	var proposals []proposal
	for _, severity := range model.Severities() {
		p := onRows(rows, strings.ToLower(string(severity)))
		p.rule = func(_ []string, reason string) (decisions []model.Decision) {
			for _, row := range rows {
				decisions = append(decisions, campaigns.RuleSeverity(row.All(), severity, reason))
			}
			return decisions
		}
		proposals = append(proposals, p)
	}
	return v.menu("Severity of "+proposals[0].on, proposals)
}

func (v *issues) validate(rows []pipeline.Row) (flow.Outcome, error) {
	var proposals []proposal
	for _, validity := range campaigns.Validities() {
		p := onRows(rows, string(validity))
		p.rule = func(_ []string, reason string) (decisions []model.Decision) {
			for _, row := range rows {
				decisions = append(decisions, campaigns.RuleIssueValidity(row.All(), validity, reason)...)
			}
			return decisions
		}
		proposals = append(proposals, p)
	}
	return v.menu("Validity of every finding of "+proposals[0].on, proposals)
}

func (v *issues) mark(rows []pipeline.Row) (flow.Outcome, error) {
	if slices.ContainsFunc(rows, pipeline.Row.Out) {
		return flow.Outcome{}, errRuledOut
	}
	var proposals []proposal
	for _, status := range campaigns.Statuses() {
		proposals = append(proposals, v.proposeStatus(rows, status))
	}
	return v.menu("Status of "+proposals[0].on, proposals)
}

func (v *issues) proposeStatus(rows []pipeline.Row, status campaigns.Status) proposal {
	p := onRows(rows, string(status))
	commit := flow.Field{Label: "Commit of the fix, if known"}
	switch said := rows[0].Suggested; {
	case len(rows) > 1:
		commit.Label = "Commit of the fix; if empty, the one that each report gives"
	case said.Status == status:
		p.about += "\n\n" + escape.Inline(said.Finding.Key()+" says: "+said.Words)
		commit.Value, p.reason = said.FixCommit, "as "+said.Finding.Key()+" says"
	case rows[0].Status == status:
		commit.Value = rows[0].FixCommit
	}
	if !v.Pinned() {
		p.about += "\n\nSetting a status pins the UIDs."
	}
	p.rule = func(_ []string, reason string) []model.Decision { return v.SetStatus(rows, status, "", reason) }
	if status == campaigns.Fixed {
		p.fields = []flow.Field{commit}
		p.rule = func(values []string, reason string) []model.Decision {
			return v.SetStatus(rows, status, values[0], reason)
		}
	}
	return p
}

// questionCard asks for a ruling again.
func (v *issues) questionCard(q model.Question) flow.Card {
	findings := v.Subjects(q)
	card := flow.Card{Prompt: q.Title}
	if v.Regression(q) {
		card.Prompt = "Is it open again, or is it fixed and the finding out of date?"
	}
	// The newcomer is most likely the last.
	card.Panes = []flow.Pane{textPane(findings[0])}
	for _, f := range slices.Backward(findings[1:]) {
		card.Panes = append(card.Panes, textPane(f))
	}
	for i, answer := range q.Choices {
		option := flow.Option{Key: strconv.Itoa(i + 1), Answer: answer}
		if q.Kind == campaigns.KindQuality {
			option.Key = answer
		}
		if decisions, err := v.Decide(q, answer, ""); err == nil {
			if moves := v.Moves(decisions); len(moves) > 0 {
				option.Effect = dollars(pipeline.Moved(moves)) + " moves"
			}
		}
		card.Options = append(card.Options, option)
	}
	return card
}

// rulingQuestion is a question of the step under --jsonl.
type rulingQuestion struct {
	Title      string   `json:"title"`
	Findings   []string `json:"findings"`
	Regression bool     `json:"regression,omitempty"`
}

func (v *issues) questionLine(q model.Question) any {
	findings := v.Subjects(q)
	return rulingQuestion{findings[0].Title, keys(findings), v.Regression(q)}
}
