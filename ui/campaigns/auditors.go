package campaigns

import (
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// auditors lists who is credited with each campaign, and whether it is paid.
func (w *workflow) auditors() (flow.Outcome, error) {
	entries := slices.DeleteFunc(slices.Clone(w.Roster.Entries), func(e *pipeline.Entry) bool { return !e.Included })
	picker := &flow.Picker{
		Title:    "Auditors",
		Header:   []string{"Campaign", "Auditor", "Pot", "Findings"},
		Empty:    "No campaign counts yet.",
		Ticks:    true,
		OrCursor: true,
		Detail: func(row int) []flow.Pane {
			return []flow.Pane{{Title: entries[row].Name, Text: w.detail(entries[row])}}
		},
		Choices: []flow.Choice{
			{Key: "enter", Label: "name the auditor", Do: func(rows []int) (flow.Outcome, error) {
				return w.nameAuditor(flow.Picked(entries, rows))
			}},
			{Key: payKey, Label: "paid/unpaid", Do: func(rows []int) (flow.Outcome, error) {
				return w.togglePay(flow.Picked(entries, rows))
			}},
		},
	}
	for _, e := range entries {
		cells := []string{e.Name, e.AuditorName(), pay(!e.Unpaid), wording.Whole(len(e.Findings))}
		picker.Rows = append(picker.Rows, flow.Row{Cells: cells})
	}
	return flow.Outcome{Picker: picker}, nil
}

func pay(paid bool) string {
	if paid {
		return campaigns.Paid
	}
	return campaigns.Unpaid
}

func campaignNames(entries []*pipeline.Entry) string {
	const most = 4
	return wording.Some(wording.Each(entries, func(e *pipeline.Entry) string { return e.Name }), most)
}

func (w *workflow) nameAuditor(entries []*pipeline.Entry) (flow.Outcome, error) {
	return flow.Outcome{Form: &flow.Form{
		Title:  "Auditor of " + campaignNames(entries),
		Text:   "Campaigns of one auditor have one row on the leaderboard, and are paid once for an issue.",
		Fields: []flow.Field{{Label: "Name", Value: entries[0].AuditorName()}, {Label: "Reason, for the scorecard"}},
		Submit: func(values []string) (flow.Outcome, error) {
			outcome := flow.Outcome{Then: w.auditors, Message: "Credited " + campaignNames(entries) + " to " + escape.Line(values[0])}
			for _, e := range entries {
				decision, err := w.Roster.Credit(e, values[0], strings.TrimSpace(values[1]))
				if err != nil {
					return flow.Outcome{}, err
				}
				outcome.Record = append(outcome.Record, decision)
			}
			return outcome, nil
		},
	}}, nil
}

// togglePay makes the campaigns unpaid, unless they all are.
func (w *workflow) togglePay(entries []*pipeline.Entry) (flow.Outcome, error) {
	paid := !slices.ContainsFunc(entries, func(e *pipeline.Entry) bool { return !e.Unpaid })
	return flow.Outcome{Form: &flow.Form{
		Title:  "Make " + campaignNames(entries) + " " + pay(paid),
		Text:   "An unpaid campaign shows in the grid. It earns nothing, and does not divide the points of those who found the same issue.",
		Fields: []flow.Field{{Label: "Reason, for the scorecard"}},
		Submit: func(values []string) (flow.Outcome, error) {
			outcome := flow.Outcome{Then: w.auditors, Message: "Made " + campaignNames(entries) + " " + pay(paid)}
			for _, e := range entries {
				outcome.Record = append(outcome.Record, w.Roster.Pay(e, paid, strings.TrimSpace(values[0])))
			}
			return outcome, nil
		},
	}}, nil
}
