package session

import (
	"strings"

	"auditdesk/model"
)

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
	return s.folders.Commit(changes)
}
