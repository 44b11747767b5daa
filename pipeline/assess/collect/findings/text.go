package findings

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/stats"
)

// keyhole counts the paths of each finding.
func keyhole(findings []assess.Finding) *assess.Keyhole {
	k := &assess.Keyhole{}
	var counts []string
	for i, finding := range findings {
		switch n := float64(len(finding.Paths)); {
		case finding.Name == assess.RefactorBoundary:
			k.SafeZones = n
		case n > 0:
			k.Total += n
			k.Concerns = append(k.Concerns, assess.Concern{Name: finding.Name, Count: n})
			counts = append(counts, wording.Whole(n)+" "+rules[i].label)
		}
	}
	concerns := "No structural concerns"
	if k.Total > 0 {
		concerns = fmt.Sprintf("%s (%s)", wording.Count(k.Total, "structural concern"), strings.Join(counts, ", "))
	}
	k.Text = concerns + ", " + wording.Count(k.SafeZones, "safe zone") + "."
	return k
}

// shownRows is how many rows of the attention list the block shows.
const shownRows = 5

// markdown is the findings block. A report copies it as it is, so every name in it is a code span on one line.
func markdown(c *assess.Context, rows []*row) string {
	rank := map[string]int{}
	for i, r := range rows {
		rank[r.Path] = i
	}
	blocks := []string{assess.FindingsHeading}
	for _, finding := range c.Findings {
		paths := slices.SortedStableFunc(slices.Values(finding.Paths), func(a, b string) int { return rank[a] - rank[b] })
		items := wording.Each(paths, func(name string) string { return wording.Code(name) + ": " + finding.Evidence[name] })
		if len(items) > 0 {
			blocks = append(blocks, "### "+finding.Name, "Action: "+finding.Action, "Paths:\n"+list(items, stats.Top))
		}
	}
	if len(blocks) == 1 {
		blocks = append(blocks, "No path has a finding.")
	}
	if len(rows) > 0 {
		items := wording.Each(rows, func(r *row) string {
			return fmt.Sprintf("%s (priority %s): %s", wording.Code(r.Path), wording.Whole(r.Priority), strings.Join(r.Findings, ", "))
		})
		blocks = append(blocks, "### Attention List (Priority Order)", list(items, shownRows))
	}
	return strings.Join(blocks, "\n\n") + "\n"
}

// plain keeps a name from breaking its line, or from repeating the heading that a report may hold only once.
var plain = strings.NewReplacer("\n", "␊", "\t", " ", "(Keyhole Readiness)", "(…)")

func list(items []string, limit int) string {
	shown := stats.First(items, limit)
	if len(items) > limit {
		shown = append(shown, "and "+wording.Count(len(items)-limit, "more path"))
	}
	return "- " + strings.Join(wording.Each(shown, func(item string) string { return plain.Replace(wording.Visible(item)) }), "\n- ")
}
