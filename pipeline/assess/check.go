package assess

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
)

// check refuses a table that breaks a promise of the format.
func (r *Result) check() error {
	var faults []string
	for i, row := range r.Rows {
		if row.FirstStep == "" || row.DoneWhen == "" || row.ScopeFence == "" {
			faults = append(faults, fmt.Sprintf("row %d lacks its first step, its check or its scope fence", i+1))
		}
		if slices.ContainsFunc(r.Rows[:i], func(above assess.Row) bool { return above.Action == row.Action }) {
			faults = append(faults, fmt.Sprintf("row %d repeats the action of a row above it", i+1))
		}
	}
	for _, p := range r.Context.Prescribed {
		inTable := slices.ContainsFunc(r.Rows, func(row assess.Row) bool { return slices.Contains(row.Files, p.Path) })
		if !inTable && !r.LeftOut(p.Path) {
			faults = append(faults, "the prescribed path "+p.Path+" is neither in the table nor addressed")
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return &model.Problem{
		File:   assess.ReportFile,
		Cause:  "fails its checks: " + strings.Join(faults, "; "),
		Remedy: "Nothing was written. Look for that text in run-context.json and in your edits",
	}
}
