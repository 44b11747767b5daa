package campaigns

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// pairs is how the step for duplicates looks.
type pairs struct{ engine *pipeline.Duplicates }

func (p *pairs) view() flow.View {
	return flow.View{
		Card:     p.card,
		Line:     p.line,
		Overview: p.overview,
		Actions: []flow.Action{
			{Key: "a", Label: "all groups", Help: "list the groups, to inspect or split one", Do: p.listGroups},
			{Key: "f", Label: "find pair", Help: "find any two findings by search, to merge them", Do: p.findFirst},
		},
	}
}

func (p *pairs) card(q model.Question) flow.Card {
	a, b, ok := p.engine.Subjects(q)
	if !ok {
		return flow.Card{Prompt: "These findings are no longer among the campaigns."}
	}
	evidence, consequence := p.engine.Evidence(a, b), p.engine.Consequence(a, b)
	merge := flow.Option{Key: "m", Answer: campaigns.Merge, Confirm: conflicts(consequence.Overruled, consequence.SameCampaign)}
	distinct := flow.Option{Key: "d", Answer: campaigns.Distinct, Refused: consequence.Refusal}
	together := p.engine.Together(a, b)
	moves, possible := p.engine.PotMoves(a, b)
	switch {
	case possible && together:
		distinct.Effect = potEffect(moves)
	case possible:
		merge.Effect = potEffect(moves)
	}
	prompt := "Would one code change fix both?"
	if q.Open() && !together {
		prompt += " (" + left(p.engine.Left()) + ")"
	}
	return flow.Card{
		Facts:   p.facts(q, evidence, together),
		Panes:   []flow.Pane{p.findingPane(a, evidence.Marks), p.findingPane(b, evidence.Marks), p.signalsPane(a, b), p.whyPane(a, b, evidence)},
		Prompt:  prompt,
		Options: []flow.Option{merge, {Key: "r", Answer: campaigns.Related, Refused: consequence.Refusal}, distinct},
		Actions: []flow.Action{
			{Key: "p", Label: "PoCs", Help: "show the proofs of concept", Do: func() (flow.Outcome, error) { return showPoCs(a, b) }},
			{Key: "g", Label: "group", Help: "show the proposed family, to merge it with one key", Do: func() (flow.Outcome, error) {
				return p.proposeFamily(a, b), nil
			}},
			{Key: "c", Label: "correct", Help: "correct the function, variable, bug type or file of a finding", Do: func() (flow.Outcome, error) {
				return p.chooseToCorrect(a, b), nil
			}},
		},
	}
}

// termsAbove is how many shared terms stand above the panes; the pane "Why" has the rest.
const termsAbove = 4

func (p *pairs) facts(q model.Question, evidence pipeline.Evidence, together bool) []flow.Fact {
	facts := []flow.Fact{{Text: fmt.Sprintf("Score %d", evidence.Score), Tone: flow.Strong}}
	for _, match := range evidence.Matches {
		facts = append(facts, matchFact(match))
	}
	alike := "Texts " + percent(evidence.Likeness) + " alike"
	if len(evidence.Terms) > 0 {
		alike += ": " + clip(strings.Join(evidence.Terms[:min(termsAbove, len(evidence.Terms))], ", "), 60)
	}
	facts = append(facts, flow.Fact{Text: alike})
	switch {
	case together && q.Answer != campaigns.Merge:
		facts = append(facts, flow.Fact{Text: "In one group now", Tone: flow.Warning})
	case q.Open() && evidence.Doubt != "":
		facts = append(facts, flow.Fact{Text: "Not merged unasked: " + evidence.Doubt, Tone: flow.Warning})
	case q.Open() && !q.Required:
		facts = append(facts, flow.Fact{Text: "Suggestion, not required", Tone: flow.Quiet})
	}
	return facts
}

func matchFact(m campaigns.Match) flow.Fact {
	label := strings.TrimPrefix(m.Signal, "bug_")
	short := func(value string) string {
		if m.Signal == "file" && (m.Same || lastPart(m.A) != lastPart(m.B)) {
			return clip(lastPart(value), 28)
		}
		first, _, _ := strings.Cut(value, ", ")
		return clip(first, 28)
	}
	switch {
	case m.Same:
		return flow.Fact{Text: fmt.Sprintf("%s ✓ %s +%d", label, short(m.A), m.Points), Tone: flow.Good}
	case m.A == "" || m.B == "":
		return flow.Fact{Text: label + " ? unknown", Tone: flow.Quiet}
	}
	return flow.Fact{Text: fmt.Sprintf("%s ✗ %s ≠ %s", label, short(m.A), short(m.B)), Tone: flow.Bad}
}

func lastPart(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

func clip(s string, most int) string {
	if runes := []rune(s); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return s
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func left(merges float64) string {
	if merges < 0.5 {
		return "probably no merge left to find"
	}
	return "about " + escape.Count(int(math.Round(merges)), "merge") + " left to find"
}

func (p *pairs) findingPane(f *campaigns.Finding, marks []string) flow.Pane {
	title := f.Key() + " · " + string(f.Severity)
	if f.PoC != nil {
		title += " · PoC"
	}
	if size := len(p.engine.Group(f)); size > 1 {
		title += fmt.Sprintf(" · in a group of %d", size)
	}
	return flow.Pane{Title: title, Text: pipeline.Brief(f), Marks: marks, Path: f.Path}
}

func (p *pairs) whyPane(a, b *campaigns.Finding, evidence pipeline.Evidence) flow.Pane {
	var page strings.Builder
	fmt.Fprintf(&page, "The texts are %s alike.\n\n", percent(evidence.Likeness))
	for _, part := range evidence.Aspects {
		fmt.Fprintf(&page, "- %s: %s\n", part.Aspect, percent(part.Cosine))
	}
	if len(evidence.Terms) > 0 {
		fmt.Fprintf(&page, "\nShared terms: %s\n", escape.Inline(strings.Join(evidence.Terms, ", ")))
	}
	for _, f := range []*campaigns.Finding{a, b} {
		group := p.engine.Group(f)
		if len(group) == 1 {
			continue
		}
		fmt.Fprintf(&page, "\nIn a group with %s:\n\n", escape.Inline(f.Key()))
		for _, other := range group {
			if other != f {
				fmt.Fprintf(&page, "- %s: %s\n", escape.Inline(other.Key()), escape.Inline(other.Title))
			}
		}
	}
	return flow.Pane{Title: "Why they look alike", Text: page.String()}
}

// moversShown is how many campaigns the effect on the pot names.
const moversShown = 3

func potEffect(moves []pipeline.PotMove) string {
	if len(moves) == 0 {
		return "leaves the pot as it is"
	}
	var parts []string
	for _, move := range moves[:min(moversShown, len(moves))] {
		sign := "+"
		if move.Change < 0 {
			sign = "−"
		}
		parts = append(parts, move.Campaign+" "+sign+roughly(move.Size()))
	}
	if len(moves) > moversShown {
		parts = append(parts, "…")
	}
	return "pot " + strings.Join(parts, ", ")
}

// roughly rounds ten dollars or more to the dollar.
func roughly(amount campaigns.Cents) string {
	if amount < 10_00 {
		return amount.String()
	}
	return strings.TrimSuffix(((amount + 50) / 100 * 100).String(), ".00")
}

// conflictsShown keeps a confirmation to one screen.
const conflictsShown = 4

// conflicts words what a merge goes against, or returns "" if nothing.
func conflicts(overruled []model.Question, sameCampaign [][2]*campaigns.Finding) string {
	var sentences []string
	for _, q := range overruled {
		sentences = append(sentences, fmt.Sprintf("This replaces your answer %q for %s and %s.", q.Answer, q.Subjects[0].ID, q.Subjects[1].ID))
	}
	for _, twins := range sameCampaign {
		sentences = append(sentences, fmt.Sprintf("%s and %s are of one campaign, which would be credited once for both.", twins[0].Key(), twins[1].Key()))
	}
	if more := len(sentences) - conflictsShown; more > 0 {
		sentences = append(sentences[:conflictsShown], fmt.Sprintf("And %d more such.", more))
	}
	return strings.Join(sentences, " ")
}

func showPoCs(findings ...*campaigns.Finding) (flow.Outcome, error) {
	var card flow.Card
	for _, f := range findings {
		if f.PoC == nil {
			card.Facts = append(card.Facts, flow.Fact{Text: f.Key() + " has no PoC file.", Tone: flow.Quiet})
			continue
		}
		card.Panes = append(card.Panes, flow.Pane{Title: f.Key() + " · " + f.PoC.Name, Text: f.PoC.Text, Language: f.PoC.Name, FirstLine: 1})
	}
	if card.Panes == nil {
		return flow.Outcome{}, errors.New("neither finding has a PoC file")
	}
	return flow.Outcome{Show: &card}, nil
}
