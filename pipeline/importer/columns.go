package importer

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/importer"
)

// KindColumn is that of the decisions on which of a sheet's columns has a role.
const KindColumn = "column"

// applyColumns reads a sheet as the user has explained it. Where its header is not known, each role that no column's name
// gives is asked for, as long as a column is left to have it.
func (r *Review) applyColumns(answers model.Answers) error {
	r.Columns = nil
	columns := r.read.Columns
	if columns == nil {
		return nil
	}
	mapping := importer.Mapping{Roles: map[importer.Role]string{}}
	for _, role := range importer.Roles() {
		q := answers.Resolve(columnQuestion(r.read, role))
		if !q.Open() {
			mapping.Roles[role] = q.Answer
		}
		r.Columns = append(r.Columns, r.scoped(q))
	}
	if len(mapping.Roles) > 0 {
		mapping.Statuses = r.applyStatuses(answers, columns.With(mapping).Columns.Statuses)
		r.Report = columns.With(mapping)
		r.Report.File, r.Report.Content = r.read.File, r.read.Content
	}
	spare := len(r.Report.Columns.Spare()) > 0
	for i, role := range importer.Roles() {
		q := &r.Columns[i]
		needed := role == importer.RoleTitle || role == importer.RoleSeverity
		unnamed := !columns.Known && columns.Roles[role] == ""
		answeredBefore := !q.Open() || q.Reason != ""
		q.Required = answeredBefore || unnamed && (needed || spare)
	}
	if r.Report == r.read {
		return nil
	}
	return finish(r.Report)
}

func columnQuestion(report *importer.Report, role importer.Role) model.Question {
	q := model.Question{
		Kind: KindColumn, Subjects: []model.Subject{{ID: string(role)}},
		Title: fmt.Sprintf("which column of %s has the %s", report.File, role),
	}
	for _, column := range report.Columns.All {
		q.Choices = append(q.Choices, column.Name)
	}
	q.Choices = append(q.Choices, importer.NoColumn)
	return q
}

// Role returns the role that a question of kind KindColumn is about.
func (r *Review) Role(q model.Question) importer.Role {
	return importer.Roles()[slices.IndexFunc(r.Columns, func(own model.Question) bool { return own.Key() == q.Key() })]
}
