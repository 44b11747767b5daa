package importer

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/shared/input"
)

var (
	workbooks = []string{".xlsx", ".xls", ".ods", ".numbers"}
	documents = []string{".docx", ".odt", ".rtf", ".html", ".htm"}

	markdownHeading = regexp.MustCompile(`(?m)^#{1,6} `)
)

// unreadable says how to convert a file that no binary format knows, and that is not the text of a report either.
func unreadable(file importer.Source) error {
	text := strings.TrimSpace(file.Text)
	head := strings.ToLower(text[:min(len(text), 32)])
	// Markdown may begin with a title page in HTML.
	webPage := strings.HasPrefix(head, "<!doctype html") && !markdownHeading.MatchString(text)
	switch extension := file.Extension(); {
	case text == "":
		return &model.Problem{Cause: "is empty", Remedy: "Check that it is the right file", Err: importer.ErrNoFindings}
	case slices.Contains(workbooks, extension):
		return &model.Problem{
			Cause:  "is a workbook of another kind than .xlsx, or one with a password",
			Remedy: "Save the sheet of findings as .xlsx without a password, or as CSV UTF-8",
		}
	case slices.Contains(documents, extension), webPage:
		return &model.Problem{
			Cause:  "is a document of a kind that cannot be imported",
			Remedy: "Convert it, as with `pandoc REPORT -t gfm --wrap=none -o report.md`, and import that",
		}
	}
	return input.CheckText("", file.Data)
}
