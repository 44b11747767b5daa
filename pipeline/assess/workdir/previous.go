package workdir

import (
	"errors"
	"io/fs"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/shared/input"
)

// Previous is what the scorecard.json on disk says of the run before this one.
type Previous struct {
	Layers []assess.ScorecardLayer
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
	shown := f.Path(assess.ScorecardFile)
	unreadable := input.JSON(shown, data, &card)
	switch {
	case card.Version > assess.ScorecardVersion:
		return previous, model.Newer(shown, card.Version)
	case unreadable != nil:
		return Previous{Warning: shown + " " + model.Cause(unreadable)}, nil
	case card.RunID == runID || card.RunID == "":
		card.Layers = card.Previous
	}
	for _, l := range card.Layers {
		if status, ok := assess.ParseStatus(string(l.Status)); ok && l.Layer != nil {
			l.Status = status
			l.Suggested, _ = assess.ParseStatus(string(l.Suggested))
			l.Evidence, l.Gap = f.Clean(l.Evidence), f.Clean(l.Gap)
			previous.Layers = append(previous.Layers, l)
		}
	}
	return previous, nil
}
