package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	pipeline "auditdesk/pipeline/importer"
	"auditdesk/render/escape"
	"auditdesk/ui/app/flow"
)

// numberedColumns have a key each. The rest are chosen from a list.
const numberedColumns = 9

var rolePrompts = map[importer.Role]string{
	importer.RoleTitle:       "Which column has each finding's title?",
	importer.RoleSeverity:    "Which column has the severity?",
	importer.RoleDescription: "Which column has the description? Every other cell is kept too.",
	importer.RoleStatus:      "Which column says whether a finding is valid?",
	importer.RoleAuditor:     "Which column names the auditor? Each gets a campaign.",
	importer.RoleID:          "Which column has the finding's id?",
}

func columnCard(r *pipeline.Review, q model.Question) flow.Card {
	columns := r.Report.Columns.All
	card := flow.Card{
		Facts:  []flow.Fact{{Text: escape.Line(r.Report.File), Tone: flow.Strong}, {Text: wording.Count(len(columns), "column")}},
		Panes:  []flow.Pane{columnsPane(r)},
		Prompt: rolePrompts[r.Role(q)],
	}
	for i, column := range columns[:min(len(columns), numberedColumns)] {
		card.Options = append(card.Options, flow.Option{Key: strconv.Itoa(i + 1), Answer: column.Name})
	}
	card.Options = append(card.Options, flow.Option{Key: noColumnKey, Answer: importer.NoColumn})
	if len(columns) > numberedColumns {
		card.Actions = []flow.Action{{
			Key: columnsKey, Label: "all columns", Help: "Choose from all columns",
			Do: func() (flow.Outcome, error) { return flow.Outcome{Picker: columnPicker(r, q)}, nil },
		}}
	}
	return card
}

func samples(column importer.Column) string {
	cut := func(sample string) string { return fmt.Sprintf("%.40s", escape.Line(sample)) }
	return strings.Join(wording.Each(column.Samples, cut), " · ")
}

func columnsPane(r *pipeline.Review) flow.Pane {
	var lines []string
	for i, column := range r.Report.Columns.All {
		role := r.Report.Columns.RoleOf(column.Name)
		lines = append(lines, fmt.Sprintf("%2d %-18.18s %-11s %s", i+1, escape.Line(column.Name), role, samples(column)))
	}
	return flow.Pane{Title: "Columns, their roles and first cells", Text: strings.Join(lines, "\n"), Language: "text"}
}

func columnPicker(r *pipeline.Review, q model.Question) *flow.Picker {
	columns := r.Report.Columns.All
	picker := &flow.Picker{Title: rolePrompts[r.Role(q)]}
	for _, column := range columns {
		picker.Rows = append(picker.Rows, flow.Row{Cells: []string{escape.Line(column.Name), samples(column)}})
	}
	picker.Choices = []flow.Choice{{Key: "enter", Label: "choose", Do: func(rows []int) (flow.Outcome, error) {
		return flow.Outcome{Record: []model.Decision{q.Decide(columns[rows[0]].Name, "")}}, nil
	}}}
	return picker
}

// columnActions lets the user change a role that a column has by its name.
func (w *workflow) columnActions() []flow.Action {
	if !slices.ContainsFunc(w.Reviews, func(r *pipeline.Review) bool { return r.Columns != nil }) {
		return nil
	}
	return []flow.Action{{
		Key: columnsKey, Label: "columns", Help: "See and change which column of a sheet is which",
		Do: func() (flow.Outcome, error) { return flow.Outcome{Picker: w.rolePicker()}, nil },
	}}
}

func (w *workflow) rolePicker() *flow.Picker {
	var questions []model.Question
	picker := &flow.Picker{Title: "Columns"}
	for _, r := range w.Reviews {
		for _, q := range r.Columns {
			questions = append(questions, q)
			column := cmp.Or(r.Report.Columns.Roles[r.Role(q)], importer.NoColumn)
			picker.Rows = append(picker.Rows, flow.Row{Cells: []string{escape.Line(r.Report.File), string(r.Role(q)), escape.Line(column)}})
		}
	}
	picker.Choices = []flow.Choice{{Key: "enter", Label: "change", Do: func(rows []int) (flow.Outcome, error) {
		return flow.Outcome{Ask: &questions[rows[0]]}, nil
	}}}
	return picker
}

// columnLine is the question under --jsonl.
type columnLine struct {
	Report string        `json:"report"`
	Role   importer.Role `json:"role"`
	// Samples has the first cells of each column, by its name.
	Samples map[string][]string `json:"samples"`
}

func newColumnLine(r *pipeline.Review, q model.Question) columnLine {
	line := columnLine{Report: r.Report.File, Role: r.Role(q), Samples: map[string][]string{}}
	for _, column := range r.Report.Columns.All {
		line.Samples[column.Name] = column.Samples
	}
	return line
}
