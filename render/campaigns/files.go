// Package campaigns renders the reports of a campaign aggregation.
package campaigns

import (
	"bytes"
	"embed"
	"errors"
	"path"
	"text/template"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

//go:embed templates
var sources embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"inline": escape.Inline, "cell": escape.Cell, "count": wording.Count[int],
	"code":  func(s string) string { return escape.Pipes(escape.Code(s)) },
	"plain": plain, "factor": factor, "points": Points, "commit": commit, "reason": reason,
	"long": long, "severityTable": SeverityTable, "leaderboard": Leaderboard, "overlap": Overlap, "insights": Insights,
	"campaignTable": campaignTable, "pointsTable": pointsTable, "splitTable": splitTable,
}).ParseFS(sources, "templates/*.tmpl"))

const (
	leaderboardChart = "leaderboard.svg"
	overlapChart     = "overlap.svg"
)

// Files returns every report, most important first.
func Files(r *campaigns.Result, grouping campaigns.Grouping) ([]model.File, error) {
	v := newView(r, grouping)
	var out output
	out.report("SUMMARY.md", v)
	out.report("AUDITOR_SCORECARD.md", v, model.Figure{Target: leaderboardChart, Drawing: leaderboardDrawing(r)})
	out.report("COVERAGE_GRID.md", v, model.Figure{Target: overlapChart, Drawing: overlapDrawing(r)})
	for _, name := range []string{"DEDUP_GROUPS.md", campaigns.StateFile, "SCORING_RULES.md", "PARSED_FINDINGS.md"} {
		out.report(name, v)
	}
	if r.Publication.Sent() {
		out.report("CREATED_ISSUES.md", v)
	}
	out.fill(model.File{Path: "ISSUE_MAPPING.sh", Executable: true}, "ISSUE_MAPPING.sh", v)
	document, err := model.JSON(r.Document())
	out.add(campaigns.IssuesFile, document)
	out.add(leaderboardChart, leaderboardSVG(r))
	out.add(overlapChart, overlapSVG(r))
	if long(r) {
		out.add("coverage_grid.csv", gridCSV(r))
		out.add("overlap_matrix.csv", overlapCSV(r))
	}
	for _, issue := range r.Issues {
		out.fill(model.File{Path: IssuePath(issue)}, "ISSUE.md", v.issue(issue))
		if poc := issue.Primary.PoC; poc != nil {
			out.add(path.Join(path.Dir(IssuePath(issue)), pocName(poc)), []byte(poc.Raw))
		}
	}
	for _, auditor := range r.Auditors {
		out.fill(model.File{Path: v.statements[auditor.Name]}, "STATEMENT.md", v.statement(auditor))
	}
	return append(out.files, dedupResults(grouping.Answered)...), errors.Join(out.err, err)
}

// output collects the files, and what went wrong in making them.
type output struct {
	files []model.File
	err   error
}

func (o *output) add(path string, data []byte) {
	o.files = append(o.files, model.File{Path: path, Data: data})
}

// report renders the template that has the file's name.
func (o *output) report(name string, v *view, figures ...model.Figure) {
	o.fill(model.File{Path: name, Figures: figures}, name, v)
}

func (o *output) fill(file model.File, template string, data any) {
	var text bytes.Buffer
	o.err = errors.Join(o.err, templates.ExecuteTemplate(&text, template+".tmpl", data))
	file.Data = text.Bytes()
	o.files = append(o.files, file)
}
