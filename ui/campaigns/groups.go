package campaigns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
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

// membersShown keeps a large group to a few lines of the overview; the list of groups has all.
const membersShown = 4

func (p *pairs) overview() flow.Card {
	groups, alone := p.merged()
	issues := wording.Count(len(groups)+alone, "unique issue")
	facts := []flow.Fact{
		{Text: issues + " from " + wording.Count(len(p.engine.Findings()), "finding"), Tone: flow.Strong},
		{Text: wording.Count(len(groups), "group") + ", " + wording.Count(alone, "lone finding")},
	}
	if tally := p.engine.Tally(); tally.Required+tally.Optional > 0 {
		facts = append(facts, flow.Fact{Text: left(p.engine.Left()), Tone: flow.Quiet})
	}
	var page strings.Builder
	for _, g := range groups {
		members := wording.Some(keys(g.Findings), membersShown)
		fmt.Fprintf(&page, "**%s**\n\n%s. %s\n\n", escape.Inline(g.Findings[0].Title), escape.Inline(members), escape.Inline(g.Rationale))
	}
	if len(groups) == 0 {
		page.WriteString("No two findings are merged. Press " + findKey + " to find a pair yourself.")
	}
	return flow.Card{Facts: facts, Panes: []flow.Pane{{Title: "Groups", Text: page.String()}}}
}

func keys(findings []*campaigns.Finding) []string {
	return wording.Each(findings, (*campaigns.Finding).Key)
}

func madeBy(g campaigns.Group) string {
	switch g.Automatic() {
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
		rows[i] = flow.Row{Cells: []string{wording.Count(len(g.Findings), "finding"), madeBy(g), g.Findings[0].Title}}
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
			picker := p.familyPicker(p.engine.Inspect(groups[rows[0]].Findings[0]), "", p.listGroups)
			return flow.Outcome{Picker: &picker}, nil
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
	return flow.Pane{Title: wording.Count(len(g.Findings), "finding"), Text: page.String()}
}
