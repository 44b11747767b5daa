package campaigns

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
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
		Row:      p.row,
		Overview: p.overview,
		Actions: []flow.Action{
			{Key: groupsKey, Label: "groups", Help: "list the groups, to inspect or split one", Do: p.listGroups},
			{Key: findKey, Label: "find pair", Help: "find any two findings by search, to merge them", Do: p.findFirst},
		},
	}
}

func (p *pairs) card(q model.Question) flow.Card {
	a, b, ok := p.engine.Subjects(q)
	if !ok {
		return flow.Card{Prompt: "These findings are no longer among the campaigns."}
	}
	evidence, consequence := p.engine.Evidence(a, b), p.engine.Consequence(a, b)
	merge := flow.Option{Key: mergeKey, Answer: campaigns.Merge, Confirm: conflicts(consequence.Overruled, consequence.SameCampaign)}
	distinct := flow.Option{Key: distinctKey, Answer: campaigns.Distinct, Refused: consequence.Refusal}
	together := p.engine.Together(a, b)
	if !together {
		effect, _ := p.engine.EffectOf(q, campaigns.Merge)
		merge.Effect = mergeEffect(effect)
	} else if effect, possible := p.engine.EffectOf(q, campaigns.Distinct); possible {
		distinct.Effect = "two issues; " + potEffect(effect.Moves)
	}
	card := flow.Card{
		Facts: p.facts(q, evidence, together),
		Panes: []flow.Pane{
			p.findingPane(a, evidence.Marks), p.findingPane(b, evidence.Marks), p.signalsPane(a, b), p.whyPane(a, b, evidence),
		},
		Prompt:  "Would one code change fix both?",
		Options: []flow.Option{merge, {Key: relatedKey, Answer: campaigns.Related, Refused: consequence.Refusal}, distinct},
		Actions: p.actions(a, b),
		List:    p.familyList(q),
	}
	if q.Open() && !together {
		card.Prompt += " (" + left(p.engine.Left()) + ")"
	}
	if card.List == nil {
		card.Actions = slices.Insert(card.Actions, 0, flow.Action{
			Key: familyKey, Label: "family", Help: "show the findings like these two, to merge them with one key",
			Do: func() (flow.Outcome, error) {
				picker := p.familyPicker(p.engine.FamilyOf(a, b), p.engine.PendingNote(q), nil)
				return flow.Outcome{Picker: &picker}, nil
			},
		})
	}
	return card
}

func (p *pairs) actions(a, b *campaigns.Finding) []flow.Action {
	return []flow.Action{
		{Key: codeKey, Label: "code", Help: codeHelp, Do: func() (flow.Outcome, error) {
			return showCode(p.engine, a, b), nil
		}},
		{Key: pocKey, Label: "PoCs", Help: "show the proofs of concept", Do: func() (flow.Outcome, error) { return showPoCs(a, b) }},
		{Key: correctKey, Label: "correct", Help: "correct a finding's function, variable, bug type or file",
			Do: func() (flow.Outcome, error) { return p.chooseToCorrect(a, b), nil }},
	}
}

// row is a pair in the list of questions.
func (p *pairs) row(q model.Question) []string {
	a, b, ok := p.engine.Subjects(q)
	if !ok {
		return []string{"", "", q.Title}
	}
	return []string{initial(a.Severity) + "/" + initial(b.Severity), percent(p.engine.Likeness(a, b)), a.Title, b.Title}
}

func initial(severity model.Severity) string { return fmt.Sprintf("%.1s", string(severity)) }

// termsAbove is how many shared terms stand above the panes; the pane "Why" has the rest.
const termsAbove = 4

func (p *pairs) facts(q model.Question, evidence pipeline.Evidence, together bool) []flow.Fact {
	facts := []flow.Fact{{Text: fmt.Sprintf("Score %d", evidence.Score), Tone: flow.Strong}}
	for _, match := range evidence.Matches {
		if match.A != "" && match.B != "" {
			facts = append(facts, matchFact(match))
		}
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
	if m.Same {
		return flow.Fact{Text: fmt.Sprintf("%s ✓ %s +%d", label, short(m.A), m.Points), Tone: flow.Good}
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
		return "probably no duplicate left"
	}
	return "about " + wording.Count(int(math.Round(merges)), "duplicate") + " left"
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
