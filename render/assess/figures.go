package assess

import (
	"fmt"
	"math"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// Figures draws the report's two images for a terminal, within 72 columns.
func Figures(c *assess.Context) []model.Figure {
	return []model.Figure{
		{Target: "./" + assess.HeatmapFile, Drawing: hotspotChart(c.Hotspots())},
		{Target: "./" + assess.DocGraphFile, Drawing: docChart(c.DocGraph)},
	}
}

// bar shows any share above zero as at least one cell.
func bar(share float64, width int) string {
	filled := 0
	if share > 0 {
		filled = max(1, int(math.Round(min(share, 1)*float64(width))))
	}
	return strings.Repeat("█", filled) + strings.Repeat("░", width-filled)
}

func hotspotChart(files []assess.FileStats) string {
	if len(files) == 0 {
		return "No hotspots were ranked."
	}
	const nameWidth = 34
	most := 1.0
	for _, f := range files {
		most = max(most, f.CCN)
	}
	optional := func(n *float64) string {
		if n == nil {
			return "-"
		}
		return wording.Decimal(*n)
	}
	// The name comes last, so that wide characters in it cannot push the columns apart.
	lines := []string{fmt.Sprintf("%-20s %8s %7s  %s", "File-total ccn", "Worst fn", "Commits", "Hotspot, riskiest first")}
	for _, f := range files {
		name := []rune(escape.Line(f.Path))
		if len(name) > nameWidth {
			name = append([]rune("…"), name[len(name)-nameWidth+1:]...)
		}
		figures := fmt.Sprintf("%5s %8s %7s", wording.Decimal(f.CCN), optional(f.MaxFnCCN), optional(f.Commits))
		lines = append(lines, bar(f.CCN/most, 14)+" "+figures+"  "+string(name))
	}
	return strings.Join(lines, "\n")
}

func docChart(g assess.DocGraph) string {
	total := g.Curated()
	if !g.Available || total == 0 {
		return "There are no docs to draw."
	}
	line := func(label string, n float64) string {
		return fmt.Sprintf("%-17s %s %s of %s", label, bar(n/total, 30), wording.Whole(n), wording.Whole(total))
	}
	reached := math.Round(g.Reachability * total)
	return strings.Join([]string{
		line("Reached by links", reached),
		line("Not reached", total-reached),
		line("Orphans", float64(len(g.Orphans))),
		wording.Count(g.Islands, "island") + ", " + wording.Count(g.Dangling, "broken link"),
	}, "\n")
}
