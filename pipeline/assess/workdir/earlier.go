package workdir

import (
	"errors"
	"io/fs"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/shared/input"
)

// Earlier is what the actions.json on disk hands on.
type Earlier struct {
	RunID string
	// Lifecycles is keyed by an action's exact text.
	Lifecycles map[string]assess.Lifecycle
	// Unreadable is the file itself where it could not be read, and Warning says why.
	Unreadable []byte
	Warning    string
}

// Actions reads the actions of the run before. One from a newer version is an error.
func (f Folder) Actions() (Earlier, error) {
	data, err := f.read(assess.ActionsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Earlier{}, nil
	}
	if err != nil {
		return Earlier{}, err
	}
	return decodeActions(f.Path(assess.ActionsFile), data)
}

func decodeActions(shown string, data []byte) (Earlier, error) {
	// Only the fields that carry over are decoded, so that no other can make the file unreadable.
	var file struct {
		Schema  int    `json:"schema"`
		RunID   string `json:"run_id"`
		Actions []struct {
			Action string `json:"action"`
			assess.Lifecycle
		} `json:"actions"`
	}
	err := input.JSON(shown, data, &file)
	if file.Schema > assess.ActionsSchema {
		return Earlier{}, model.Newer(shown, file.Schema)
	}
	if err == nil && file.Actions == nil {
		err = &model.Problem{File: shown, Cause: "has no list of actions"}
	}
	if err != nil {
		return Earlier{Unreadable: data, Warning: cause(err)}, nil
	}
	earlier := Earlier{RunID: file.RunID, Lifecycles: map[string]assess.Lifecycle{}}
	for _, a := range file.Actions {
		switch a.Status {
		case assess.Claimed, assess.Done, assess.Reopened:
		default:
			a.Status = assess.Pending
		}
		if _, seen := earlier.Lifecycles[a.Action]; !seen && file.Schema != 1 {
			earlier.Lifecycles[a.Action] = a.Lifecycle
		}
	}
	return earlier, nil
}

// Previous is what the scorecard.json on disk says of the run before this one.
type Previous struct {
	Layers []assess.ScorecardLayer
	// Superseded is set where the file is that run's own, so that this run's takes its place.
	Superseded bool
	// Warning says why the file could not be read.
	Warning string
}

// Previous reads the stored scorecard. One from a newer version is an error.
func (f Folder) Previous(runID string) (previous Previous, err error) {
	data, err := f.read(assess.ScorecardFile)
	if errors.Is(err, fs.ErrNotExist) {
		return previous, nil
	}
	if err != nil {
		return previous, err
	}
	var card assess.Scorecard
	unreadable := input.JSON(f.Path(assess.ScorecardFile), data, &card)
	switch {
	case card.Version > assess.ScorecardVersion:
		return previous, model.Newer(f.Path(assess.ScorecardFile), card.Version)
	case unreadable != nil:
		return Previous{Warning: cause(unreadable)}, nil
	case card.RunID == runID || card.RunID == "":
		card.Layers = card.Previous
	default:
		previous.Superseded = true
	}
	for _, l := range card.Layers {
		if status, ok := assess.ParseStatus(string(l.Status)); ok && l.Layer != nil {
			l.Suggested, _ = assess.ParseStatus(string(l.Suggested))
			l.Status, l.Evidence, l.Gap = status, f.Clean(l.Evidence), f.Clean(l.Gap)
			previous.Layers = append(previous.Layers, l)
		}
	}
	return previous, nil
}

// cause words an error without its remedy.
func cause(err error) string {
	if problem, ok := errors.AsType[*model.Problem](err); ok {
		return problem.File + " " + problem.Cause
	}
	return err.Error()
}
