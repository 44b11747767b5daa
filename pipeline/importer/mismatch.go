package importer

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
)

// KindTotals is that of the question whether to import findings that are not what their report says of itself.
const KindTotals = "totals"

// Accept is its one answer. The other way on is to mend the findings, which makes the question go away.
const Accept = "accept"

// Mismatches lists where the findings disagree with the report's totals, its table of findings, its outline or its ids.
func (r *Review) Mismatches() []string {
	differences := r.Differences()
	all := slices.Concat(differences, r.Report.Layout.Mismatches)
	if !r.totalsCoverAll() || differences != nil {
		all = append(all, r.Report.Layout.Gaps...)
	}
	return all
}

// totalsCoverAll reports whether a missed finding would show in the totals, whichever of the report's severities it has.
func (r *Review) totalsCoverAll() bool {
	stated := r.Report.Stated
	uncounted := func(f importer.Finding) bool {
		_, counted := stated.BySeverity[f.Severity]
		return f.Severity != "" && !counted
	}
	return stated.All > 0 || r.HasTotals() && !slices.ContainsFunc(r.Report.Findings, uncounted)
}

// applyTotals asks about the mismatches. An answer stands for as long as they stay the same.
func (r *Review) applyTotals(answers model.Answers) {
	r.Totals = model.Question{}
	mismatches := r.Mismatches()
	if mismatches == nil {
		return
	}
	r.Totals = r.scoped(answers.Resolve(model.Question{
		Kind: KindTotals, Subjects: []model.Subject{{ID: "totals", Hash: model.Hash(mismatches...)}},
		Title:   fmt.Sprintf("%s disagrees with its findings as read (%s)", r.Report.File, strings.TrimSuffix(mismatches[0], ".")),
		Choices: []string{Accept}, Required: true,
	}))
}

// CheckedAgainst names what the report offers to compare its findings with.
func (r *Review) CheckedAgainst() []string {
	if r.HasTotals() {
		return append([]string{"its totals"}, r.Report.Layout.Checks...)
	}
	return r.Report.Layout.Checks
}

// selfCheck tells how a document compares with itself. A sheet or a scanner's log that states no totals needs no such line.
func (r *Review) selfCheck() []model.Check {
	const name = "Own counts"
	mismatches, against := r.Mismatches(), r.CheckedAgainst()
	switch {
	case mismatches != nil:
		first := wording.Each(mismatches, func(line string) string { return strings.TrimSuffix(line, ".") })
		return []model.Check{model.Warned(name, r.Report.File+": "+wording.Some(first, 3), "Compare the findings with the report")}
	case r.Report.Layout.Reread == nil:
		return nil
	case against == nil:
		detail := r.Report.File + " has no totals, table of findings, outline or ids to check against"
		return []model.Check{model.Warned(name, detail, "Compare the findings with the report")}
	case !r.HasTotals():
		return []model.Check{model.Passed(name, r.Report.File+" states no totals, and agrees with "+wording.Join(against))}
	}
	return []model.Check{model.Passed(name, r.Report.File+" agrees with "+wording.Join(against))}
}
