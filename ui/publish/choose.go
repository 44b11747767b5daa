package publish

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/publish"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func (w *workflow) chooseView() flow.View {
	return flow.View{
		Overview: w.chooseCard,
		Actions: []flow.Action{
			{Key: "r", Label: "repository", Help: "name the repository to publish to", Do: w.askRepository},
			{Key: "S", Label: "severity", Help: "choose the issues by severity", Do: w.pickSeverities},
			{Key: "i", Label: "issues", Help: "choose the issues one by one", Do: w.pickIssues},
			{Key: "a", Label: "all", Help: "choose all issues", Do: func() (flow.Outcome, error) { return record(pipeline.Everything()) }},
			{Key: "m", Label: "mode", Help: "switch between sub-issues and the parent only", Do: func() (flow.Outcome, error) {
				return record(pipeline.WithMode(!w.Choice.ParentOnly))
			}},
			{Key: "p", Label: "parent", Help: "use an existing issue as the parent", Do: w.askParent},
		},
	}
}

func record(d model.Decision) (flow.Outcome, error) {
	return flow.Outcome{Record: []model.Decision{d}}, nil
}

func (w *workflow) siteFact() flow.Fact {
	fact := flow.Fact{Text: w.Site.Name() + " is " + w.Site.Visibility(), Tone: flow.Good}
	if w.Site.Public() {
		fact.Tone = flow.Bad
	}
	return fact
}

func (w *workflow) chooseCard() flow.Card {
	c := w.Choice
	card := flow.Card{Prompt: "Enter works out the plan. Nothing is sent before you confirm."}
	switch c.Repository {
	case "":
		card.Facts, card.Prompt = []flow.Fact{{Text: "No repository yet", Tone: flow.Warning}}, "Press r to name the repository."
	case w.SiteFor:
		card.Facts = []flow.Fact{w.siteFact()}
	default:
		card.Facts = []flow.Fact{{Text: c.Repository + " (not checked)", Tone: flow.Warning}}
	}
	mode, chosen := "parent with sub-issues", "send"
	if c.ParentOnly {
		mode, chosen = "parent only", "list"
	}
	card.Facts = append(card.Facts, flow.Fact{Text: mode, Tone: flow.Strong})
	if c.Parent > 0 {
		card.Facts = append(card.Facts, flow.Fact{Text: fmt.Sprintf("under #%d", c.Parent)})
	}
	lines := make([]string, len(w.Result.Issues))
	for i, issue := range w.Result.Issues {
		state := "hold"
		if slices.Contains(c.Chosen, issue) {
			state = chosen
		}
		lines[i] = fmt.Sprintf("%s  %-4s %-8s %s%s", state, issue.UID, short(issue.Severity), w.number(issue), escape.Line(issue.Title))
	}
	card.Panes = []flow.Pane{{
		Title:    fmt.Sprintf("%d of %s: %s", len(c.Chosen), wording.Count(len(w.Result.Issues), "issue"), c.Subset),
		Text:     strings.Join(lines, "\n"),
		Language: "text",
	}}
	return card
}

func short(severity model.Severity) string {
	return strings.Replace(string(severity), string(model.Informational), "Info", 1)
}

// number names an issue's place on GitHub, where it has one in the chosen repository.
func (w *workflow) number(issue *campaigns.Issue) string {
	if published, ok := w.Result.Publication.Issues[issue.UID]; ok && w.Choice.Repository == w.Log.Repository() {
		return fmt.Sprintf("(#%d) ", published.Number)
	}
	return ""
}

func (w *workflow) askRepository() (flow.Outcome, error) {
	const intro = "Where should the issues go? These may be unfixed vulnerabilities, so prefer a private repository. " +
		"For now it is only read."
	return flow.Outcome{Form: w.repositoryForm(intro, w.Choice.Repository)}, nil
}

func (w *workflow) repositoryForm(message, value string) *flow.Form {
	return &flow.Form{
		Title:  "Repository",
		Text:   escape.Inline(message),
		Fields: []flow.Field{{Label: "OWNER/NAME, HOST/OWNER/NAME or its URL", Value: value}},
		Submit: func(values []string) (flow.Outcome, error) {
			name, err := pipeline.Resolve(values[0])
			var refusal error
			return flow.Outcome{
				Work: func(ctx context.Context, progress func(model.Progress)) error {
					refusal = w.Open(ctx, name, progress)
					return ctx.Err()
				},
				Then: func() (flow.Outcome, error) {
					if refusal != nil {
						again := w.repositoryForm(refusal.Error()+".", values[0])
						return flow.Outcome{Form: again}, nil //nolint:nilerr // The form shows it.
					}
					return flow.Outcome{Record: w.Choice.MoveTo(w.SiteFor)}, nil
				},
			}, err
		},
	}
}

func (w *workflow) askParent() (flow.Outcome, error) {
	value := ""
	if w.Choice.Parent > 0 {
		value = strconv.Itoa(w.Choice.Parent)
	}
	return flow.Outcome{Form: &flow.Form{
		Title: "Parent issue",
		Text: "An existing issue keeps its title and text, and gets the overview as a comment. " +
			"Leave this empty to keep the parent of an earlier publication, or else to make a new one.",
		Fields: []flow.Field{{Label: "Issue number", Value: value}},
		Submit: func(values []string) (flow.Outcome, error) {
			number, err := strconv.Atoi(cmp.Or(strings.TrimPrefix(strings.TrimSpace(values[0]), "#"), "0"))
			if err != nil || number < 0 {
				return flow.Outcome{}, errors.New("that is not an issue number, such as 12")
			}
			return record(pipeline.UnderParent(number))
		},
	}}, nil
}

func (w *workflow) pickSeverities() (flow.Outcome, error) {
	picker := &flow.Picker{Title: "Severities to publish", Ticks: true, Choices: []flow.Choice{{
		Key: "enter", Label: "choose the ticked",
		Do: func(rows []int) (flow.Outcome, error) {
			return record(pipeline.OfSeverity(flow.Picked(model.Severities(), rows)))
		},
	}}}
	for _, row := range w.Result.Severities {
		picker.Rows = append(picker.Rows, flow.Row{
			Cells:  []string{string(row.Severity), wording.Count(row.Count, "issue")},
			Ticked: slices.ContainsFunc(w.Choice.Chosen, func(issue *campaigns.Issue) bool { return issue.Severity == row.Severity }),
		})
	}
	return flow.Outcome{Picker: picker}, nil
}

func (w *workflow) pickIssues() (flow.Outcome, error) {
	issues := w.Result.Issues
	picker := &flow.Picker{
		Title: "Issues to publish", Ticks: true, Empty: "The result has no issue.",
		Detail: func(row int) []flow.Pane {
			return []flow.Pane{{Title: issues[row].Primary.Key(), Text: issues[row].Primary.Text}}
		},
		Choices: []flow.Choice{{
			Key: "enter", Label: "choose the ticked",
			Do: func(rows []int) (flow.Outcome, error) { return record(pipeline.Only(flow.Picked(issues, rows))) },
		}},
	}
	for _, issue := range issues {
		picker.Rows = append(picker.Rows, flow.Row{
			Cells:  []string{issue.UID, short(issue.Severity), w.number(issue) + issue.Title},
			Ticked: slices.Contains(w.Choice.Chosen, issue),
		})
	}
	return flow.Outcome{Picker: picker}, nil
}
