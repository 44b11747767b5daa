package campaigns

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/ui/app/flow"
)

func (w *workflow) listView() flow.View {
	return flow.View{
		Passing:  true,
		Card:     w.listCard,
		Overview: func() flow.Card { return w.listCard(w.Roster.Question()) },
		Line:     func(model.Question) any { return w.listLine() },
		Actions: []flow.Action{
			{Key: addKey, Label: "add path", Help: "add a campaign, a folder that holds some, or a report", Do: w.addPathOnList},
			{Key: takeInKey, Label: "take in/leave out", Help: "leave a campaign out, or take one in from another branch", Do: w.choose},
			{Key: auditorsKey, Label: "auditors", Help: "name the auditor of some campaigns, or mark them unpaid", Do: w.auditors},
		},
	}
}

func (w *workflow) listCard(q model.Question) flow.Card {
	card := flow.Card{
		Facts:   []flow.Fact{{Text: w.Summary(), Tone: flow.Strong}},
		Panes:   []flow.Pane{{Title: "Campaigns", Text: w.listText(), Language: "text"}},
		Prompt:  "Is this every campaign? One that is missed changes every group and score.",
		Options: []flow.Option{{Key: completeKey, Answer: pipeline.Complete}},
	}
	if !q.Open() {
		card.Prompt = "You have confirmed that this is every campaign."
	}
	if n := len(w.Roster.Omitted()); n > 0 {
		card.Facts = append(card.Facts, flow.Fact{Text: fmt.Sprintf("%d left out", n), Tone: flow.Warning})
	}
	if n := len(w.Offered()); n > 0 {
		card.Facts = append(card.Facts, flow.Fact{Text: fmt.Sprintf("%d more on other branches", n), Tone: flow.Warning})
	}
	if problem := w.Roster.Ready(); problem != nil {
		card.Options[0].Refused = w.Reworded(problem).Error()
		card.Prompt = "It takes at least two campaigns: add a path, or take one in."
	}
	if faults := w.Roster.Faults(); len(faults) > 0 {
		card.Facts = append(card.Facts, flow.Fact{Text: wording.Count(len(faults), "fault"), Tone: flow.Bad})
		card.Prompt = "Mend each fault (e opens the first), or leave its campaign out."
		card.Panes[0].Path = editable(faults[0].File)
	}
	return card
}

// editable returns the path if an editor can open or create a file there.
func editable(path string) string {
	info, err := os.Lstat(path)
	special := err == nil && !info.Mode().IsRegular()
	if special || !filepath.IsAbs(path) {
		return ""
	}
	return path
}

func (w *workflow) addPathOnList() (flow.Outcome, error) { return w.askPath(false) }

// addPath starts the run again with the new campaign, since every later step depends on the list.
func (w *workflow) addPath() (flow.Outcome, error) { return w.askPath(true) }

func (w *workflow) askPath(restart bool) (flow.Outcome, error) {
	return flow.Outcome{Form: &flow.Form{
		Title:  "Add campaigns",
		Text:   "Name a campaign's folder, a folder with `audit_review` somewhere under it, or a report to import.",
		Fields: []flow.Field{{Label: "Path"}},
		Submit: func(values []string) (flow.Outcome, error) {
			typed := strings.Trim(strings.TrimSpace(values[0]), `"'`)
			if typed == "" {
				return flow.Outcome{}, errors.New("type a path, or press esc")
			}
			if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(typed, "~/") {
				typed = filepath.Join(home, typed[2:])
			}
			return w.add(w.Absolute(typed), restart)
		},
	}}, nil
}

// add takes in the campaigns under a path. For a report it leaves the list for the import, and comes back with the new campaign.
func (w *workflow) add(path string, restart bool) (flow.Outcome, error) {
	if pipeline.IsReport(path) {
		var imports pipeline.Imports
		return flow.Outcome{
			Read: func(ctx context.Context, _ func(model.Progress)) (err error) {
				imports, err = w.AddReport(ctx, path)
				return err
			},
			Then: func() (flow.Outcome, error) { return flow.Outcome{Start: after(w.env, imports)}, nil },
		}, nil
	}
	var decision model.Decision
	var count int
	return flow.Outcome{
		Read: func(ctx context.Context, _ func(model.Progress)) (err error) {
			decision, count, err = w.Roster.AddPath(ctx, path)
			return w.Reworded(err)
		},
		Then: func() (flow.Outcome, error) {
			outcome := flow.Outcome{Record: []model.Decision{decision}, Message: "Added " + wording.Count(count, "campaign")}
			if restart {
				outcome.Start = New(w.env, w.Again())
			}
			return outcome, nil
		},
	}, nil
}

func (w *workflow) choose() (flow.Outcome, error) {
	entries := slices.Clone(w.Roster.Entries)
	picker := &flow.Picker{
		Title: "Campaigns that count",
		Empty: "There is no campaign yet. Go back and add a path.",
		Ticks: true,
		Detail: func(row int) []flow.Pane {
			return []flow.Pane{{Title: entries[row].Name, Text: w.detail(entries[row])}}
		},
		Choices: []flow.Choice{{Key: "enter", Label: "count the ticked", Do: func(ticked []int) (flow.Outcome, error) {
			var outcome flow.Outcome
			var changes []string
			for i, e := range entries {
				if slices.Contains(ticked, i) == e.Included {
					continue
				}
				outcome.Record = append(outcome.Record, w.Roster.Toggle(e))
				if e.Included {
					changes = append(changes, "left out "+e.Name)
				} else {
					changes = append(changes, "took in "+e.Name)
				}
			}
			outcome.Message = "Nothing changed: space ticks and unticks"
			if changes != nil {
				outcome.Message = "You " + wording.Some(changes, 4)
			}
			return outcome, nil
		}}},
	}
	for _, e := range entries {
		confirmed := fmt.Sprintf("%d confirmed", len(e.Findings))
		row := flow.Row{Cells: []string{e.Name, shortCommit(e.Campaign), confirmed, w.location(e)}, Ticked: e.Included}
		if len(e.NoticesOf(campaigns.Fault)) > 0 {
			row.Cells[2], row.Tone = "has a fault", flow.Bad
		}
		picker.Rows = append(picker.Rows, row)
	}
	return flow.Outcome{Picker: picker}, nil
}

// listLine is the question under --jsonl.
type listLine struct {
	Campaigns []campaignLine `json:"campaigns"`
	// NotCounted are the campaigns that were left out, or that only another branch has.
	NotCounted []campaignLine `json:"not_counted,omitempty"`
	// Warnings are the folders that the search passed over, each with the reason.
	Warnings []string `json:"warnings,omitempty"`
}

type campaignLine struct {
	Name       string             `json:"name"`
	Auditor    string             `json:"auditor"`
	Paid       bool               `json:"paid"`
	Commit     string             `json:"commit"`
	Confirmed  int                `json:"confirmed"`
	Location   string             `json:"location"`
	Branch     string             `json:"branch,omitempty"`
	Unfinished string             `json:"unfinished,omitempty"`
	Unreviewed bool               `json:"unreviewed,omitempty"`
	Notices    []campaigns.Notice `json:"notices,omitempty"`
}

func (w *workflow) listLine() listLine {
	var line listLine
	for _, problem := range w.Roster.Passed {
		line.Warnings = append(line.Warnings, w.Reworded(problem).Error())
	}
	for _, e := range w.Roster.Entries {
		row := campaignLine{
			Name: e.Name, Auditor: e.AuditorName(), Paid: !e.Unpaid, Commit: e.Commit, Confirmed: len(e.Findings),
			Location: e.Location, Branch: e.Branch, Unfinished: e.Unfinished, Unreviewed: e.Unreviewed, Notices: e.Notices,
		}
		if e.Dir != "" {
			row.Location = w.Shown(e.Dir)
		}
		if e.Included {
			line.Campaigns = append(line.Campaigns, row)
		} else {
			line.NotCounted = append(line.NotCounted, row)
		}
	}
	return line
}
