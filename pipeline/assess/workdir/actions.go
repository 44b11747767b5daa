package workdir

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/shared/input"
)

// Earlier is what the actions.json on disk hands on.
type Earlier struct {
	RunID string
	// Actions holds those of the table, then those that were set aside.
	Actions []assess.Action
	// Replaceable is set where the file is ours, and others have changed nothing in it that does not carry over.
	Replaceable bool
}

// Find returns the action that has one of the texts, trying them in order.
func (e Earlier) Find(texts ...string) (assess.Action, bool) {
	for _, text := range texts {
		if i := slices.IndexFunc(e.Actions, func(a assess.Action) bool { return a.Action == text }); i >= 0 {
			return e.Actions[i], true
		}
	}
	return assess.Action{}, false
}

// Actions reads the actions of the run before. A file that cannot be read is an error, as it may hold claims.
func (f Folder) Actions() (Earlier, error) {
	data, err := f.read(assess.ActionsFile)
	if errors.Is(err, fs.ErrNotExist) {
		return Earlier{}, nil
	}
	if err != nil {
		return Earlier{}, err
	}
	file, err := decodeActions(f.Path(assess.ActionsFile), data)
	if problem, ok := errors.AsType[*model.Problem](err); ok && !errors.Is(err, model.ErrNewer) {
		problem.Remedy = "It records who has taken up which action, so nothing was written. Mend it, or delete it to start afresh"
	}
	if err != nil || file.Schema == 1 {
		// Schema 1 has no statuses.
		return Earlier{}, err
	}
	return Earlier{
		RunID:       *cmp.Or(file.RunID, new("")),
		Actions:     slices.Concat(file.Actions, file.SetAside),
		Replaceable: onlyKnownKeys(data) && f.wrote(file),
	}, nil
}

func decodeActions(shown string, data []byte) (file assess.Actions, err error) {
	// The schema is read first, because a newer one may have other shapes.
	var head struct {
		Schema int `json:"schema"`
	}
	if err := input.JSON(shown, data, &head); err != nil {
		return file, err
	}
	if head.Schema > assess.ActionsSchema {
		return file, model.Newer(shown, head.Schema)
	}
	if err := input.JSON(shown, data, &file); err != nil {
		return file, err
	}
	if file.Actions == nil {
		return file, &model.Problem{File: shown, Cause: "has no list of actions"}
	}
	if cause := normalizeStatuses(file); cause != "" && file.Schema != 1 {
		return file, &model.Problem{File: shown, Cause: cause}
	}
	return file, nil
}

// normalizeStatuses puts each status in lower case. It says why one cannot be carried over, if so.
func normalizeStatuses(file assess.Actions) (cause string) {
	seen := map[string]bool{}
	for _, list := range [][]assess.Action{file.Actions, file.SetAside} {
		for i, a := range list {
			status := cmp.Or(strings.ToLower(strings.TrimSpace(a.Status)), assess.Pending)
			if !slices.Contains(assess.ActionStatuses, status) {
				known := strings.Join(assess.ActionStatuses, ", ")
				return fmt.Sprintf("gives %q the status %q, which is none of %s", a.Action, a.Status, known)
			}
			if seen[a.Action] {
				return fmt.Sprintf("has the action %q twice", a.Action)
			}
			seen[a.Action] = true
			list[i].Status = status
		}
	}
	return ""
}

func onlyKnownKeys(data []byte) bool {
	decoder := json.NewDecoder(bytes.NewBufferString(input.Text(data)))
	decoder.DisallowUnknownFields()
	return decoder.Decode(&assess.Actions{}) == nil
}

// wrote tells our file by its checksum or, where it has none, by our scorecard of the same run.
func (f Folder) wrote(file assess.Actions) bool {
	if file.Checksum != "" {
		return file.Checksum == file.Sum()
	}
	var card assess.Scorecard
	data, err := f.read(assess.ScorecardFile)
	if err != nil || input.JSON(assess.ScorecardFile, data, &card) != nil {
		return false
	}
	return card.Version > 0 && card.RunID == *cmp.Or(file.RunID, new(""))
}
