package assess

import (
	"auditdesk/model"
	"auditdesk/model/assess"
)

// Actions renders actions.json.
func Actions(r *assess.Report) ([]byte, error) {
	file := assess.Actions{Schema: assess.ActionsSchema, Actions: []assess.Action{}, SetAside: r.SetAside}
	if r.Context.RunID != "" {
		file.RunID = &r.Context.RunID
	}
	for i, row := range r.Rows {
		file.Actions = append(file.Actions, assess.Action{
			Rank: i + 1, Action: row.Action, DoneWhen: row.DoneWhen, ScopeFence: row.ScopeFence, Lifecycle: row.Lifecycle,
			Mode: row.Mode, Layer: row.Layer, Effort: row.Effort, Files: row.Files, FirstStep: row.FirstStep, Finding: row.Finding,
		})
	}
	file.Checksum = file.Sum()
	return model.JSON(file)
}

// Scorecard renders scorecard.json.
func Scorecard(r *assess.Report) ([]byte, error) {
	card := assess.Scorecard{
		Version: assess.ScorecardVersion, RunID: r.Context.RunID, Previous: r.Previous,
		Addressed: append([]assess.Addressed{}, r.Addressed...),
	}
	for _, l := range r.Layers {
		card.Layers = append(card.Layers, assess.ScorecardLayer{
			Layer: &l.Number, Suggested: l.Suggestion.Status, Status: l.Status, Evidence: l.Evidence, Gap: l.Gap,
		})
	}
	return model.JSON(card)
}
