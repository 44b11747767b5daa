package publish

import (
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
)

// tellsOfPublication picks the reports that name the issues on GitHub.
func tellsOfPublication(path string) bool {
	return slices.Contains([]string{campaigns.StateFile, "CREATED_ISSUES.md", "ISSUE_MAPPING.sh"}, path)
}

// checkCurrent fails if the campaigns or the answers no longer give the issues that were written.
func checkCurrent(dir string, files []model.File) error {
	written, err := input.Read(filepath.Join(dir, campaigns.IssuesFile))
	if err != nil {
		return err
	}
	same := func(file model.File) bool {
		return file.Path == campaigns.IssuesFile && string(file.Data) == input.Text(written)
	}
	if slices.ContainsFunc(files, same) {
		return nil
	}
	return &model.Problem{
		File:   paths.Shown(dir),
		Cause:  "is out of date: the campaigns or the answers have changed since its reports were written",
		Remedy: "Run `auditdesk campaigns` and write them again",
	}
}

// checkWritten fails unless the reports that issues are made of are on disk as rendered, so that what goes out
// is what was read and approved. It returns the edited ones among those that tell of the publication.
func checkWritten(dir string, files []model.File) (edited []string, err error) {
	changes, err := store.Plan(dir, files, true)
	for _, change := range changes {
		source := strings.HasPrefix(change.Path, "issues/") || change.Path == "COVERAGE_GRID.md" || change.Path == "AUDITOR_SCORECARD.md"
		switch {
		case tellsOfPublication(change.Path) && change.Edited:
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
