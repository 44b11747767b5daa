package campaigns

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// merged returns the groups of several findings, the largest first, and the number of lone findings.
func (p *pairs) merged() (groups []campaigns.Group, alone int) {
	all := p.engine.Grouping().Groups
	total := len(all)
	groups = slices.DeleteFunc(all, func(g campaigns.Group) bool { return len(g.Findings) == 1 })
	slices.SortStableFunc(groups, func(a, b campaigns.Group) int { return cmp.Compare(len(b.Findings), len(a.Findings)) })
	return groups, total - len(groups)
}

func (p *pairs) overview() flow.Card {
	groups, alone := p.merged()
	facts := []flow.Fact{
		{Text: escape.Count(len(groups)+alone, "unique issue") + " from " + escape.Count(len(p.engine.Findings()), "finding"), Tone: flow.Strong},
		{Text: escape.Count(len(groups), "group") + ", " + escape.Count(alone, "lone finding")},
	}
	if tally := p.engine.Tally(); tally.Required+tally.Optional > 0 {
		facts = append(facts, flow.Fact{Text: left(p.engine.Left()), Tone: flow.Quiet})
	}
	var page strings.Builder
	for _, g := range groups {
		fmt.Fprintf(&page, "**%s**\n\n%s. %s\n\n", escape.Inline(g.Findings[0].Title), escape.Inline(strings.Join(keys(g.Findings), " + ")), escape.Inline(g.Rationale))
	}
	if len(groups) == 0 {
		page.WriteString("No two findings are merged. Press f to find a pair yourself.")
	}
	return flow.Card{Facts: facts, Panes: []flow.Pane{{Title: "Groups", Text: page.String()}}}
}

func keys(findings []*campaigns.Finding) []string {
	all := make([]string, len(findings))
	for i, f := range findings {
		all[i] = f.Key()
	}
	return all
}

func madeBy(g campaigns.Group) string {
	switch automatic := len(slices.DeleteFunc(slices.Clone(g.Links), func(l campaigns.Pair) bool { return l.Answer != "" })); automatic {
	case 0:
		return "reviewed"
	case len(g.Links):
		return "automatic"
	}
	return "partly automatic"
}

func (p *pairs) listGroups() (flow.Outcome, error) {
	groups, _ := p.merged()
	rows := make([]flow.Row, len(groups))
	for i, g := range groups {
		rows[i] = flow.Row{Cells: []string{escape.Count(len(g.Findings), "finding"), madeBy(g), g.Findings[0].Title}}
		for _, f := range g.Findings {
			rows[i].Search += f.Key() + " " + f.Title + " "
		}
	}
	return flow.Outcome{Picker: &flow.Picker{
		Title:  "Groups",
		Rows:   rows,
		Empty:  "No two findings are merged yet.",
		Detail: func(row int) []flow.Pane { return []flow.Pane{groupPane(groups[row])} },
		Choices: []flow.Choice{{Key: "enter", Label: "inspect or split", Do: func(rows []int) (flow.Outcome, error) {
			members := p.engine.Family(groups[rows[0]].Findings[0], nil)
			for i := range members {
				members[i].Likely = members[i].Grouped
			}
			return p.familyPicker(members, p.listGroups), nil
		}}},
	}}, nil
}

func groupPane(g campaigns.Group) flow.Pane {
	var page strings.Builder
	for _, f := range g.Findings {
		fmt.Fprintf(&page, "- **%s** %s\n", escape.Inline(f.Key()), escape.Inline(f.Title))
	}
	page.WriteString("\nHeld together by:\n\n")
	for _, l := range g.Links {
		how := "automatic"
		if l.Answer != "" {
			how = "your answer"
		}
		fmt.Fprintf(&page, "- %s\n", escape.Inline(fmt.Sprintf("%s + %s, %s: %s", l.A.Key(), l.B.Key(), how, l.Rationale)))
	}
	return flow.Pane{Title: escape.Count(len(g.Findings), "finding"), Text: page.String()}
}

// proposeFamily builds the family round the larger of the pair's groups.
func (p *pairs) proposeFamily(a, b *campaigns.Finding) flow.Outcome {
	if len(p.engine.Group(b)) > len(p.engine.Group(a)) {
		a, b = b, a
	}
	return p.familyPicker(p.engine.Family(a, b), nil)
}

// familyPicker ticks the likely members. Those that the reviewer unticks are held apart; those never ticked stay open.
func (p *pairs) familyPicker(members []pipeline.Member, then func() (flow.Outcome, error)) flow.Outcome {
	anchor := members[0].Finding
	rows := make([]flow.Row, len(members))
	for i, m := range members {
		standing, tone := "doubtful", flow.Quiet
		switch {
		case m.Grouped:
			standing, tone = "in group", flow.Plain
		case m.Likely:
			standing, tone = "proposed", flow.Warning
		}
		rows[i] = flow.Row{Cells: []string{m.Finding.Key(), standing, percent(m.Likeness), m.Finding.Title}, Tone: tone, Ticked: m.Likely}
	}
	settle := func(ticked []int) (flow.Outcome, error) {
		var kept, strays []*campaigns.Finding
		for i, m := range members {
			if slices.Contains(ticked, i) {
				kept = append(kept, m.Finding)
			} else if m.Likely {
				strays = append(strays, m.Finding)
			}
		}
		return p.settle(kept, strays, then)
	}
	return flow.Outcome{Picker: &flow.Picker{
		Title:   "Family of " + anchor.Key() + ": untick the strays",
		Rows:    rows,
		Ticks:   true,
		Detail:  func(row int) []flow.Pane { return p.beside(members[row].Finding, anchor) },
		Choices: []flow.Choice{{Key: "m", Label: "merge the ticked", Do: settle}},
	}}
}

// beside shows a finding and the one that it is compared with.
func (p *pairs) beside(f, anchor *campaigns.Finding) []flow.Pane {
	if f == anchor {
		return []flow.Pane{p.findingPane(f, nil)}
	}
	marks := p.engine.Evidence(f, anchor).Marks
	return []flow.Pane{p.findingPane(f, marks), p.findingPane(anchor, marks)}
}

func (p *pairs) settle(kept, strays []*campaigns.Finding, then func() (flow.Outcome, error)) (flow.Outcome, error) {
	if len(kept) == 0 {
		return flow.Outcome{}, errors.New("tick at least one finding to keep")
	}
	s := p.engine.Settle(kept, strays)
	if len(s.Decisions) == 0 {
		return flow.Outcome{}, errors.New("that would change nothing")
	}
	outcome := flow.Outcome{Record: s.Decisions, Then: then, Message: fmt.Sprintf("Merged %d findings", len(kept))}
	if len(kept) == 1 {
		outcome.Message = "Kept " + kept[0].Key()
	}
	if len(strays) > 0 {
		outcome.Message += fmt.Sprintf(", and held %d apart", len(strays))
	}
	outcome.Message += "."
	warning := conflicts(s.Overruled, s.SameCampaign)
	if warning == "" {
		return outcome, nil
	}
	return flow.Outcome{Form: &flow.Form{
		Title:  "Merge the ticked findings?",
		Text:   escape.Inline(warning),
		Submit: func([]string) (flow.Outcome, error) { return outcome, nil },
	}}, nil
}
