package session

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/store"
)

// Choice returns the question's own spelling of an answer as it was typed.
func Choice(q model.Question, typed string) (string, error) {
	choices := append(slices.Clone(q.Choices), model.Skip)
	for _, choice := range choices {
		if strings.EqualFold(choice, strings.TrimSpace(typed)) {
			return choice, nil
		}
	}
	return "", fmt.Errorf("%q is not an answer here; use %s or %s", typed, strings.Join(choices, ", "), model.Undo)
}

// Blocking returns the required questions that are open, skipped ones included.
func Blocking(queue model.Queue) []model.Question {
	if queue == nil || queue.Tally().Required == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(queue.List()), func(q model.Question) bool { return !q.Open() || !q.Required })
}

// Edited returns the paths of the files that writing would replace although someone has edited them.
func Edited(changes []model.Change) []string {
	var paths []string
	for _, change := range changes {
		if change.Edited && change.State == model.FileChanged {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// Write carries out a plan, unless it would replace an edited file without leave.
func (s *Session) Write(changes []model.Change, overwrite bool) error {
	if s.options.DryRun {
		return nil
	}
	if edited := Edited(changes); len(edited) > 0 && !overwrite {
		return &model.Problem{
			File:   s.Dir,
			Cause:  "nothing was written, because these files hold text that auditdesk did not write: " + strings.Join(edited, ", "),
			Remedy: "Move your edits elsewhere, or pass --overwrite",
		}
	}
	return store.Commit(s.Dir, changes)
}
