package sheet

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/shared/input"
)

// Records is the format of a tracker's export as JSON: a list of objects, whose keys are read as a sheet's header.
// It has no schema, so it is the one place where JSON is decoded without a type.
var Records = importer.Format{VagueExtensions: []string{".json"}, Read: readRecords}

var (
	// listKeys hold the list where the file is an object.
	listKeys = []string{"findings", "results", "issues", "reports", "submissions", "vulnerabilities", "items", "data"}
	// wrapperKeys hold more of a record's own fields, in Jira and in JSON:API.
	wrapperKeys = []string{"fields", "attributes", "relationships"}
	// valueKeys hold what an object stands for, as in "priority": {"name": "High"}.
	valueKeys = []string{"data", "attributes", "rating", "username", "login", "displayName", "name", "value", "text"}
)

func readRecords(_ context.Context, file importer.Source) (*importer.Report, error) {
	var document any
	if err := input.JSON("", file.Data, &document); err != nil {
		return nil, err
	}
	list := listIn(document)
	if len(list) > importer.MaxFindings {
		return nil, importer.TooMany("records")
	}
	records := make([]map[string]string, len(list))
	keys := map[string]bool{}
	for i, item := range list {
		records[i] = map[string]string{}
		addFields(records[i], item)
		for key := range records[i] {
			keys[key] = true
		}
	}
	if len(keys) > maxColumns {
		return nil, &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d fields", maxColumns), Remedy: "Export fewer"}
	}
	t := &table{header: slices.Sorted(maps.Keys(keys))}
	for _, record := range records {
		cells := make([]string, len(t.header))
		for i, key := range t.header {
			cells[i] = record[key]
		}
		t.rows = append(t.rows, row{cells: cells})
	}
	// Jira's id is a number that nobody sees, beside the key.
	if at := slices.Index(t.header, "id"); at >= 0 && keys["key"] && keys["summary"] {
		t.header[at] = "issue id"
		t.header[slices.Index(t.header, "key")] = "issue key"
	}
	if !match(t).complete() {
		return nil, importer.NoFindings(
			"a SARIF log, Slither's --json, a weAudit file, GitHub issues, and a list of records with a title and a severity",
			"Have a scanner write SARIF, as with semgrep --sarif, or export from a tracker as CSV")
	}
	return book{format: "JSON", tables: []*table{t}}.open()
}

func listIn(document any) []any {
	if object, ok := document.(map[string]any); ok {
		for _, key := range listKeys {
			if list, ok := object[key].([]any); ok {
				return list
			}
		}
	}
	list, _ := document.([]any)
	return list
}

// addFields leaves out the fields that are empty.
func addFields(record map[string]string, item any) {
	object, _ := item.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if slices.Contains(wrapperKeys, key) {
			addFields(record, object[key])
		} else if value := textOf(object[key], textDepth); value != "" {
			record[key] = value
		}
	}
}

// textDepth is enough for the nested lists of a description in Jira's own document format.
const textDepth = 24

func textOf(value any, depth int) string {
	switch value := value.(type) {
	case string:
		return value
	case bool:
		return strconv.FormatBool(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case []any:
		return joined(value, depth, "\n")
	case map[string]any:
		return objectText(value, depth)
	}
	return ""
}

func joined(values []any, depth int, separator string) string {
	var parts []string
	for _, value := range values {
		if depth == 0 {
			return "…"
		}
		if text := textOf(value, depth-1); text != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, separator)
}

func objectText(object map[string]any, depth int) string {
	// Jira's rich text: a paragraph holds runs of text, and all else holds paragraphs.
	if content, ok := object["content"].([]any); ok {
		if object["type"] == "paragraph" {
			return joined(content, depth, "")
		}
		return joined(content, depth, "\n\n")
	}
	for _, key := range valueKeys {
		if object[key] != nil {
			return joined([]any{object[key]}, depth, "")
		}
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if text := joined([]any{object[key]}, depth, ""); text != "" {
			lines = append(lines, key+": "+text)
		}
	}
	return strings.Join(lines, "\n")
}
