package publish

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/publish"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

func (w *workflow) summary() string { return counts(w.Plan, "to create", "to update") }

func (w *workflow) effort() string {
	if w.Plan.Writes() == 0 {
		return "nothing to send"
	}
	return fmt.Sprintf("%s, about %s", wording.Count(w.Plan.Writes(), "write"), w.Plan.Duration().Round(time.Second))
}

// changes is the plan, a line for each issue.
func (w *workflow) changes() []string {
	var lines []string
	for _, label := range w.Plan.Labels {
		lines = append(lines, fmt.Sprintf("%-9s the label %q", pipeline.Create, label))
	}
	for _, item := range w.Plan.Items {
		line := fmt.Sprintf("%-9s ", item.Action)
		if item.Number > 0 {
			line += fmt.Sprintf("#%d ", item.Number)
		}
		line += shown(escape.Line(item.Title))
		if len(item.Comments) > 0 {
			line += " (with " + wording.Count(len(item.Comments), "comment") + ")"
		}
		lines = append(lines, line)
	}
	if w.Plan.Links > 0 {
		lines = append(lines, fmt.Sprintf("%-9s %s", "link", wording.Count(w.Plan.Links, "sub-issue")))
	}
	return lines
}

// shown leaves out the zero-width spaces of a title, which terminals disagree about.
func shown(title string) string { return strings.ReplaceAll(title, "\u200b", "") }

func (w *workflow) planCard() flow.Card {
	card := flow.Card{
		Facts:  []flow.Fact{w.siteFact(), {Text: w.summary(), Tone: flow.Strong}, {Text: w.effort()}},
		Prompt: "Enter shows every issue as it will appear.",
	}
	if len(w.Plan.Notes) > 0 {
		notes := ""
		for _, note := range w.Plan.Notes {
			notes += "- " + escape.Inline(note) + ".\n"
		}
		card.Panes = []flow.Pane{{Title: "Needs your attention", Text: notes}}
	}
	card.Panes = append(card.Panes, flow.Pane{Title: "Plan", Text: strings.Join(w.changes(), "\n"), Language: "text"})
	return card
}

func (w *workflow) planLines() []string {
	lines := append([]string{"Repository: " + w.siteFact().Text}, w.changes()...)
	if w.bodies {
		for _, item := range w.Plan.Items {
			lines = append(lines, "", "===== "+item.Name+" =====", w.draft(item), "")
		}
	}
	for _, note := range w.Plan.Notes {
		lines = append(lines, "Note: "+note+".")
	}
	if held := len(w.Result.Issues) - len(w.Choice.Chosen); held > 0 {
		lines = append(lines, fmt.Sprintf("Held back: %s (chosen: %s).", wording.Count(held, "issue"), w.Choice.Subset))
	}
	return append(lines, fmt.Sprintf("Plan: %s; %s.", w.summary(), w.effort()))
}

// draft is an issue's body and comments, byte for byte, under a quotation that is not sent.
func (w *workflow) draft(item pipeline.Item) string {
	effect := effectOf(item) + " in " + escape.Inline(w.Site.Name())
	if item.Labels != nil {
		effect += ", labelled " + wording.Join(wording.Each(item.Labels, escape.Code))
	}
	if item.Name == pipeline.ParentName && !w.Choice.ParentOnly && w.Plan.Count(pipeline.Create) > 0 {
		effect += ". The grid gains links once the issues have numbers"
	}
	parts := []string{"> **Title:** " + escape.Inline(shown(item.Title)) + "\n>\n> " + effect}
	if item.Body != "" {
		parts = append(parts, item.Body)
	}
	for i, comment := range item.Comments {
		parts = append(parts, fmt.Sprintf("> **Comment %d of %d**", i+1, len(item.Comments)), comment)
	}
	return strings.Join(parts, "\n\n")
}

func effectOf(item pipeline.Item) string {
	switch item.Action {
	case pipeline.Create:
		return "**New issue**"
	case pipeline.Update:
		return fmt.Sprintf("**Updates #%d**", item.Number)
	case pipeline.Unchanged:
		return fmt.Sprintf("**Already #%d**", item.Number)
	}
	return fmt.Sprintf("**Not sent:** #%d is left as it is", item.Number)
}

func (w *workflow) drafts() ([]model.File, error) {
	files := make([]model.File, len(w.Plan.Items))
	for i, item := range w.Plan.Items {
		name := shown(item.Title)
		if item.Name == pipeline.ParentName {
			name = "Parent: " + name
		}
		files[i] = model.File{Path: name, Data: []byte(w.draft(item) + "\n")}
	}
	return files, nil
}

func (w *workflow) confirmation() *flow.Form {
	if w.Plan.Writes() == 0 {
		return &flow.Form{
			Title:  "Nothing to send. Finish?",
			Text:   escape.Inline(w.Site.Name()) + " stays as it is. The reports get the issues' numbers, if they lack them.",
			Submit: func([]string) (flow.Outcome, error) { return flow.Outcome{}, nil },
		}
	}
	facts := fmt.Sprintf("- %s\n- %s\n- %s\n\n", escape.Inline(w.siteFact().Text), w.summary(), w.effort())
	if w.Followed != nil {
		facts += "This plan has been started. Only what is still missing is sent.\n\n"
	}
	return &flow.Form{
		Title: "Publish to " + w.Site.ShortName() + "?",
		Text: facts + "Everyone who watches the repository is notified, and a notification cannot be taken back. " +
			"You can cancel at any time: what is done is kept, and publishing again goes on from there.",
		Submit: func([]string) (flow.Outcome, error) {
			if w.Site.Public() {
				return flow.Outcome{Form: w.disclosure()}, nil
			}
			w.Agree(pipeline.Consent{Send: true})
			return flow.Outcome{}, nil
		},
	}
}

func (w *workflow) disclosure() *flow.Form {
	name := w.Site.ShortName()
	return &flow.Form{
		Title: "This repository is PUBLIC",
		Text: "Anyone will be able to read these findings and their proofs of concept, at once and for good. " +
			"**If they are not fixed, this tells attackers how to use them.**",
		Fields: []flow.Field{{Label: "To disclose them, type " + name}},
		Submit: func(values []string) (flow.Outcome, error) {
			if !strings.EqualFold(strings.TrimSpace(values[0]), name) {
				return flow.Outcome{}, errors.New("that is not " + name + ", so nothing was sent")
			}
			w.Agree(pipeline.Consent{Send: true, Disclose: true})
			return flow.Outcome{}, nil
		},
	}
}
