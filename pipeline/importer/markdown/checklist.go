package markdown

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
)

var (
	// " - [ ] ID-12"
	checklistItem = regexp.MustCompile(`^\s*- \[[ xX]\] (ID-\d+)\s*$`)
	// " - [timestamp](#timestamp) (2 results) (Low)"
	checklistTotal  = regexp.MustCompile(`^\s*- \[[\w-]+\]\(#[\w-]+\) \((\d+) results?\) \((\w+)\)`)
	checklistImpact = regexp.MustCompile(`^Impact: (\w+)`)
)

// checklist reads what Slither prints under --checklist: a heading and an impact for each detector, then its
// results. It returns nil for any other document.
func (d *document) checklist() *importer.Report {
	report := &importer.Report{Format: "Markdown", Author: "Slither", Scanner: true}
	report.Stated.BySeverity = map[model.Severity]int{}
	var detector, impact string
	for at, l := range d.lines {
		if m := checklistTotal.FindStringSubmatch(l.source); m != nil {
			rated, _ := severity.Value(m[2])
			report.Stated.BySeverity[rated] += number(m[1])
		}
		if l.level > 0 {
			detector, impact = plain(l.text), ""
		}
		if m := checklistImpact.FindStringSubmatch(l.text); m != nil && at > 0 && d.lines[at-1].level > 0 {
			impact = m[1]
		}
		if m := checklistItem.FindStringSubmatch(l.source); m != nil && impact != "" {
			report.Findings = append(report.Findings, d.checklistResult(at, m[1], detector, impact))
		}
	}
	if report.Findings == nil {
		return nil
	}
	return report
}

func (d *document) checklistResult(at int, id, detector, impact string) importer.Finding {
	end := at + 1
	for end < len(d.lines) && d.lines[end].level == 0 && !checklistItem.MatchString(d.lines[end].source) {
		end++
	}
	title := detector + ": " + strings.TrimSuffix(plain(d.nextText(at, end)), ":")
	// The search for duplicates knows a scanner's result by its message, its place and its rule.
	var body importer.Body
	if end > at+1 {
		body.Add("", d.cut(at+1, end))
	}
	if where := d.lastText(at, end); place.MatchString(where) {
		body.Add(importer.AffectedCode, "- "+importer.Code(where))
	}
	body.Add("Rule", importer.Code(detector))
	f := importer.Finding{ID: id, Title: title, Basis: "its detector's impact", Line: at + 1, Text: body.String()}
	f.Severity, _ = severity.Value(impact)
	return f
}

func (d *document) lastText(from, to int) string {
	for _, l := range slices.Backward(d.lines[from:to]) {
		if l.text != "" {
			return l.text
		}
	}
	return ""
}
