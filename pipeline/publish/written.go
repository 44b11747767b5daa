package publish

import (
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/store"
)

// Records reports whether a report is one of those that tell of the publication.
func Records(path string) bool {
	return slices.Contains([]string{"STATE.md", "CREATED_ISSUES.md", "ISSUE_MAPPING.sh"}, path)
}

// CheckWritten fails unless the reports that issues are made of are on disk as rendered, so that what goes out
// is what was read and approved. It returns those of the Records that someone has edited.
func CheckWritten(dir string, files []model.File) (edited []string, err error) {
	changes, err := store.Plan(dir, files, true)
	for _, change := range changes {
		source := strings.HasPrefix(change.Path, "issues/") || change.Path == "COVERAGE_GRID.md" || change.Path == "AUDITOR_SCORECARD.md"
		switch {
		case Records(change.Path) && change.Edited:
			edited = append(edited, change.Path)
		case !source || input.Text(change.Old) == input.Text(change.Data):
		case change.Edited:
			return nil, &model.Problem{
				File: filepath.Join(dir, change.Path), Cause: "has been edited by hand, and the edit would not be published",
				Remedy: "Make the change in the campaign's own file, then run `auditdesk campaigns` and write the reports again",
			}
		default:
			return nil, &model.Problem{
				File: filepath.Join(dir, change.Path), Cause: "is missing or out of date",
				Remedy: "Run `auditdesk campaigns` and write the reports again",
			}
		}
	}
	return edited, err
}
