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
	"auditdesk/render/escape"
)

//go:embed templates
var sources embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"inline": escape.Inline, "cell": escape.Cell, "count": escape.Count,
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
	var files []model.File
	var failed error
	render := func(file model.File, data any) {
		var out bytes.Buffer
		failed = errors.Join(failed, templates.ExecuteTemplate(&out, path.Base(file.Path)+".tmpl", data))
		file.Data = out.Bytes()
		files = append(files, file)
	}
	render(model.File{Path: "AUDITOR_SCORECARD.md", Figures: []model.Figure{{Target: leaderboardChart, Drawing: leaderboardDrawing(r)}}}, v)
	render(model.File{Path: "COVERAGE_GRID.md", Figures: []model.Figure{{Target: overlapChart, Drawing: overlapDrawing(r)}}}, v)
	for _, name := range []string{"DEDUP_GROUPS.md", campaigns.StateFile, "SCORING_RULES.md", "PARSED_FINDINGS.md"} {
		render(model.File{Path: name}, v)
	}
	if r.Publication.Parent.Number != 0 || len(r.Publication.Issues) > 0 {
		render(model.File{Path: "CREATED_ISSUES.md"}, v)
	}
	render(model.File{Path: "ISSUE_MAPPING.sh", Executable: true}, v)
	document, err := IssuesJSON(r)
	files = append(files, model.File{Path: campaigns.IssuesFile, Data: document},
		model.File{Path: leaderboardChart, Data: leaderboardSVG(r)}, model.File{Path: overlapChart, Data: overlapSVG(r)})
	if long(r) {
		files = append(files, model.File{Path: "coverage_grid.csv", Data: gridCSV(r)}, model.File{Path: "overlap_matrix.csv", Data: overlapCSV(r)})
	}
	for _, issue := range r.Issues {
		render(model.File{Path: IssuePath(issue)}, v.issue(issue))
		if poc := issue.Primary.PoC; poc != nil {
			files = append(files, model.File{Path: path.Join(path.Dir(IssuePath(issue)), pocName(poc)), Data: []byte(poc.Raw)})
		}
	}
	return append(files, dedupResults(grouping.Answered)...), errors.Join(failed, err)
}
