package campaigns

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/model"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// withJudges adds the offer of a contest's decisions to the view of the duplicates.
func withJudges(judges *pipeline.Judges, pairs flow.View) flow.View {
	view := pairs
	view.Card = func(q model.Question) flow.Card {
		if q.Kind != pipeline.KindJudging {
			return pairs.Card(q)
		}
		return judgingCard(judges.Contest(q))
	}
	view.Line = func(q model.Question) any {
		if q.Kind != pipeline.KindJudging {
			return pairs.Line(q)
		}
		return newJudgingLine(judges.Contest(q))
	}
	return view
}

// judgingLine is the question under --jsonl.
type judgingLine struct {
	Contest  string `json:"contest"`
	Findings int    `json:"findings"`
	// Issues have an awarded finding. Rerated are those among them whose severity is not what each finder claims.
	Issues    int `json:"issues"`
	Rerated   int `json:"rerated"`
	Unawarded int `json:"unawarded"`
}

func newJudgingLine(c pipeline.Contest) judgingLine {
	line := judgingLine{Contest: c.Name}
	for _, issue := range c.Issues {
		awarded := len(issue.Awarded())
		line.Findings += len(issue.Findings)
		line.Unawarded += len(issue.Findings) - awarded
		if awarded > 0 {
			line.Issues++
		}
		if issue.Rerated() {
			line.Rerated++
		}
	}
	return line
}

func judgingCard(c pipeline.Contest) flow.Card {
	sum := newJudgingLine(c)
	card := flow.Card{
		Facts:  []flow.Fact{{Text: escape.Line(c.Name), Tone: flow.Strong}, {Text: wording.Count(sum.Findings, "judged finding")}},
		Panes:  []flow.Pane{{Title: "What the judges decided", Text: judgedIssues(c), Language: "text"}},
		Prompt: "Take the judges' decisions as your own? You can change each one later.",
		Options: []flow.Option{{
			Key: "1", Answer: pipeline.TakeAll,
			Effect: fmt.Sprintf("%s, %d rated anew; %s ruled invalid",
				wording.Count(sum.Issues, "issue"), sum.Rerated, wording.Count(sum.Unawarded, "finding")),
		}},
	}
	if c.Grouped {
		card.Options = append(card.Options, flow.Option{
			Key: "2", Answer: pipeline.TakeGroups, Effect: wording.Count(len(c.Issues), "issue") + ", rated as their finders claim",
		})
	}
	card.Options = append(card.Options, flow.Option{Key: "3", Answer: pipeline.Ignore, Effect: "you judge them yourself"})
	return card
}

// judgedIssues has a line for each issue, those that are awarded first.
func judgedIssues(c pipeline.Contest) string {
	const (
		layout = "%-8.8s %-13s %8s  %s"
		// titleWidth is what a pane has left at 80 columns.
		titleWidth = 43
	)
	issues := slices.Clone(c.Issues)
	slices.SortStableFunc(issues, func(a, b pipeline.JudgedIssue) int {
		return cmp.Or(
			cmp.Compare(min(len(b.Awarded()), 1), min(len(a.Awarded()), 1)),
			cmp.Compare(a.Severity.Rank(), b.Severity.Rank()),
			cmp.Compare(len(a.Group), len(b.Group)), cmp.Compare(a.Group, b.Group))
	})
	lines := []string{fmt.Sprintf(layout, "Group", "Verdict", "Findings", "Title")}
	for _, issue := range issues {
		verdict := cmp.Or(string(issue.Severity), "-")
		if len(issue.Awarded()) == 0 {
			verdict = "not awarded"
		}
		group, title := escape.Line(issue.Group), ansi.Truncate(escape.Line(issue.Findings[0].Title), titleWidth, "…")
		lines = append(lines, fmt.Sprintf(layout, group, verdict, strconv.Itoa(len(issue.Findings)), title))
	}
	return strings.Join(lines, "\n")
}
