package campaigns

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/campaigns"
	render "auditdesk/render/campaigns"
	"auditdesk/ui/app/flow"
)

// issues is how the Issues step looks.
type issues struct {
	*pipeline.Issues
	duplicates *pipeline.Duplicates
	// order indexes pipeline.Orders.
	order int
	// places has the row of each finding as last shown, so that a ruling does not move the rows under the cursor.
	places map[*campaigns.Finding]int
	shown  int
}

func (v *issues) view() flow.View {
	return flow.View{
		Table:   v.table,
		Card:    v.questionCard,
		Line:    v.questionLine,
		Actions: []flow.Action{{Key: pinKey, Label: "pin UIDs", Help: "fix the UIDs, so that they can go into tickets", Do: v.pin}},
	}
}

func (v *issues) pin() (flow.Outcome, error) {
	pins := v.Pin()
	if pins == nil {
		return flow.Outcome{}, errors.New("the UIDs are pinned already")
	}
	return flow.Outcome{Record: pins, Message: "The UIDs are pinned: later issues take new numbers, and none is reused."}, nil
}

// rows are sorted anew only when the order or the groups have changed.
func (v *issues) rows() []pipeline.Row {
	rows := v.Table(pipeline.Orders()[v.order])
	taken := map[int]bool{}
	for _, row := range rows {
		if place, known := v.places[row.Primary]; known {
			taken[place] = true
		}
	}
	sameGroups := len(taken) == len(rows) && v.shown == len(rows)
	if sameGroups {
		slices.SortFunc(rows, func(a, b pipeline.Row) int { return cmp.Compare(v.places[a.Primary], v.places[b.Primary]) })
	}
	v.places, v.shown = map[*campaigns.Finding]int{}, len(rows)
	for place, row := range rows {
		for _, f := range row.All() {
			v.places[f] = place
		}
	}
	return rows
}

func (v *issues) table() flow.Table {
	rows := v.rows()
	on := func(rule func([]pipeline.Row) (flow.Outcome, error)) func([]int) (flow.Outcome, error) {
		return func(picked []int) (flow.Outcome, error) { return rule(flow.Picked(rows, picked)) }
	}
	table := flow.Table{
		Facts: v.facts(rows),
		Reorder: func() {
			v.order = (v.order + 1) % len(pipeline.Orders())
			v.places = nil
		},
	}
	table.Picker = flow.Picker{
		Title:    "Issues by " + string(pipeline.Orders()[v.order]),
		Header:   []string{"UID", "Sev", "Claims", "Pot", "Status", "Title"},
		Empty:    "No campaign has a confirmed finding.",
		Ticks:    true,
		OrCursor: true,
		Detail:   func(row int) []flow.Pane { return issuePanes(rows[row]) },
		Choices: []flow.Choice{
			{Key: severityKey, Label: "severity", Help: "rate the ticked issues, or the one under the cursor", Do: on(v.rate)},
			{Key: validityKey, Label: "validity", Help: "rule them valid, invalid, out of scope or already known", Do: on(v.validate)},
			{Key: statusKey, Label: "status", Help: "mark them open, fixed or accepted; this pins the UIDs", Do: on(v.mark)},
			{Key: inspectKey, Label: "findings", Help: "read its findings; rule one out, score it or make it primary", Do: on(v.inspect)},
			{Key: codeKey, Label: "code", Help: codeHelp, Do: on(v.code)},
		},
	}
	for _, row := range rows {
		table.Rows = append(table.Rows, issueRow(row))
	}
	return table
}

func (v *issues) code(rows []pipeline.Row) (flow.Outcome, error) {
	if len(rows) > 1 {
		return flow.Outcome{}, errOneIssue
	}
	return showCode(v.duplicates, rows[0].Primary), nil
}

func (v *issues) facts(rows []pipeline.Row) []flow.Fact {
	result := v.Result()
	facts := []flow.Fact{{Text: wording.Count(len(result.Issues), "issue"), Tone: flow.Strong}}
	add := func(count int, text string, tone flow.Tone) {
		if count > 0 {
			facts = append(facts, flow.Fact{Text: wording.Whole(count) + " " + text, Tone: tone})
		}
	}
	suggested := 0
	for _, row := range rows {
		if row.Suggested.Status != "" {
			suggested++
		}
	}
	_, total := result.ByStatus()
	add(len(result.Insights().Contested), "rated differently", flow.Warning)
	add(total.Fixed, "fixed", flow.Good)
	add(suggested, "with a suggested status", flow.Warning)
	add(len(result.Excluded), wording.Agree(len(result.Excluded), "finding", "findings")+" out", flow.Plain)
	if v.Pinned() {
		facts = append(facts, flow.Fact{Text: "UIDs pinned", Tone: flow.Quiet})
	}
	return facts
}

func issueRow(row pipeline.Row) flow.Row {
	severity, status := render.Short(row.Severity), string(row.Status)
	tone := flow.Plain
	switch {
	case row.Out():
		status, tone = string(row.Excluded[0].Validity), flow.Quiet
	case row.Regressed:
		status, tone = "regressed", flow.Bad
	case row.Suggested.Status != "":
		status = string(row.Suggested.Status) + "?"
	}
	switch {
	case row.Ruled:
		severity += " ✓"
	case row.Contested():
		tone = flow.Warning
	}
	var search strings.Builder
	search.WriteString(string(row.Severity))
	for _, f := range row.All() {
		search.WriteString(" " + f.Key() + " " + f.Title)
	}
	cells := []string{cmp.Or(row.UID, "out"), severity, claimCounts(row), dollars(row.Stake), status, row.Title}
	return flow.Row{Cells: cells, Tone: tone, Search: search.String()}
}

func dollars(amount campaigns.Cents) string { return "$" + wording.Whole(float64(amount)/100) }

// claimCounts is such as "3H 9M".
func claimCounts(row pipeline.Row) string {
	findings := row.Findings
	if row.Out() {
		findings = row.All()
	}
	var counts []string
	for _, severity := range model.Severities() {
		if n := len(rated(findings, severity)); n > 0 {
			counts = append(counts, fmt.Sprintf("%d%c", n, severity[0]))
		}
	}
	return strings.Join(counts, " ")
}

func rated(findings []*campaigns.Finding, severity model.Severity) []*campaigns.Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f *campaigns.Finding) bool { return f.Severity != severity })
}

// name is how a message speaks of a row.
func name(row pipeline.Row) string { return cmp.Or(row.UID, row.Primary.Key()) }

func issuePanes(row pipeline.Row) []flow.Pane {
	lines := claims(row.Findings)
	if !row.Out() && row.PaidAs != row.Severity {
		lines = append(lines, "Paid as "+string(row.PaidAs)+", since only unpaid campaigns rate it higher.")
	}
	for _, ruling := range row.Rulings {
		lines = append(lines, rulingLine(ruling))
	}
	if said := row.Suggested; said.Status != "" {
		lines = append(lines, said.Finding.Key()+" says: "+said.Words)
	}
	said := flow.Pane{Title: name(row) + " · claims and rulings", Text: strings.Join(lines, "\n"), Language: "text"}
	return []flow.Pane{said, textPane(row.Primary)}
}

// claims has a line for each severity that some finding has.
func claims(findings []*campaigns.Finding) []string {
	var lines []string
	for _, severity := range model.Severities() {
		if those := rated(findings, severity); len(those) > 0 {
			lines = append(lines, string(severity)+": "+strings.Join(keys(those), ", "))
		}
	}
	return lines
}

func rulingLine(ruling campaigns.Ruling) string {
	line := "Ruled " + render.Ruled(ruling)
	if !ruling.OnIssue() {
		line = ruling.Key() + " ruled " + render.Ruled(ruling)
	}
	if ruling.Reason != "" {
		line += ": " + ruling.Reason
	}
	return line
}

func textPane(f *campaigns.Finding) flow.Pane {
	return flow.Pane{Title: f.Key() + " · " + string(f.Severity), Text: pipeline.Brief(f), Path: f.Path}
}
