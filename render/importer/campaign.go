// Package importer writes an imported report as a campaign's files.
package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/importer"
	"auditdesk/render/escape"
)

// Files returns STATE.md, each written finding's ISSUE.md, RESULT and PoC, and what others have decided on them.
func Files(c *importer.Campaign) []model.File {
	files := []model.File{{Path: campaigns.StateFile, Data: []byte(state(c))}}
	judged := map[string]importer.Judgement{}
	for _, e := range c.Entries {
		if !e.Written() {
			continue
		}
		dir := "findings/" + e.ID + "/"
		files = append(files,
			model.File{Path: dir + "ISSUE.md", Data: []byte(issue(e))},
			model.File{Path: dir + "RESULT", Data: []byte(result(e))})
		if e.PoC != nil {
			files = append(files, model.File{Path: dir + "POC." + e.PoC.Extension, Data: []byte(e.PoC.Code)})
		}
		if e.Imported() && e.Judged != (importer.Judgement{}) {
			judged[e.ID] = e.Judged
		}
	}
	if len(judged) > 0 {
		judging := importer.Judging{Version: importer.JudgingVersion, Contest: cmp.Or(c.PartOf, c.Name), Findings: judged}
		data, _ := model.JSON(judging) // Strings always encode.
		files = append(files, model.File{Path: importer.JudgingFile, Data: data})
	}
	if c.Decisions != nil {
		files = append(files, model.File{Path: "decisions.jsonl", Data: decisions(c.Decisions)})
	}
	return append(files, model.File{Path: importer.ContentFile, Data: []byte(c.Report.Content + "\n")})
}

func decisions(all []model.Decision) []byte {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	encoder.SetEscapeHTML(false)
	for _, d := range all {
		_ = encoder.Encode(d) // It was read from JSON, or written as that.
	}
	return lines.Bytes()
}

// issue puts our lines first, because a reader takes the first of each. They hold no line number or file
// name: a change elsewhere in the report must not change this finding, or answers about it would lapse.
func issue(e importer.Entry) string {
	severity := cmp.Or(string(e.Assessed), "-")
	if e.Corrected() && e.Severity != "" {
		severity = fmt.Sprintf("%s → Assessed: %s", e.Severity, e.Assessed)
	}
	status := "Confirmed (as reported)"
	switch {
	case e.Rejected():
		status = fmt.Sprintf("%s (%s)", e.Verdict.Status, escape.Inline(said(e)))
	case e.Overruled:
		status = "Confirmed (on import, against its report)"
	}
	header := fmt.Sprintf("# %s\n\n**Severity:** %s\n\n**Status:** %s\n", escape.Inline(e.Title), severity, status)
	if e.Page > 0 {
		header += fmt.Sprintf("\n**Page:** %d\n", e.Page)
	}
	if e.Text == "" {
		return header
	}
	return header + "\n---\n\n" + e.Text
}

// said is the report's own verdict, at a length that fits a line.
func said(e importer.Entry) string { return fmt.Sprintf("%.120s", escape.Line(e.Verdict.Said)) }

// trailingField matches what a reader of RESULT would take for a field after the summary, such as "|dup:".
var trailingField = regexp.MustCompile("(?i)\\|([\\s*_`\"]*(?:dup|validation|missing)[\\s*_`\"]*:)")

func result(e importer.Entry) string {
	summary := trailingField.ReplaceAllString(escape.Line(e.Title), "¦$1")
	status := importer.Confirmed
	if e.Rejected() {
		status = e.Verdict.Status
	}
	if status == importer.Duplicate && e.Verdict.Of != "" {
		summary += fmt.Sprintf("|dup:%.60s", strings.ReplaceAll(escape.Line(e.Verdict.Of), "|", ""))
	}
	return fmt.Sprintf("%s|%s|%s|%s||||%s\n", e.ID, status, cmp.Or(e.Severity, e.Assessed), e.Assessed, summary)
}
