package actions

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// sizeableDocs is the number of docs from which pages may contradict each other unnoticed.
const sizeableDocs = 10

// Opportunities lists what found no room in the table, then what was not checked, then the files to watch.
func (p *Planner) Opportunities(spare []assess.Row) []string {
	lines := p.spareLines(spare)
	for _, tool := range p.DeadCode.Tools {
		if tool.Status != assess.ToolRan {
			reason := assess.Scan{Reason: tool.Reason}.Why()
			lines = append(lines, wording.Sentence(fmt.Sprintf("The dead-code tool %s did not run: %s", wording.Code(tool.Name), reason)))
		}
	}
	if g := p.DocGraph; g.Available && g.Curated() >= sizeableDocs {
		lines = append(lines, fmt.Sprintf("The %s were not checked for contradictions between pages.", wording.Count(g.Curated(), "doc")))
	}
	if watch := p.watched(); len(watch) > 0 {
		limits := fmt.Sprintf("ccn %d for a function and %s lines for a file", assess.HighMaxCCN, wording.Whole(assess.HighMaxLOC))
		lines = append(lines, wording.Paragraph(
			"At the Watch level, but under the limits of "+limits+": "+wording.Some(watch, 5),
			"Annotate the hard parts rather than split "+wording.Agree(len(watch), "the file", "the files")))
	}
	return lines
}

func (p *Planner) spareLines(spare []assess.Row) []string {
	var lines []string
	grouped := map[string]bool{}
	for _, row := range spare {
		switch {
		case strings.HasPrefix(row.ID, "layer/"):
			l := p.Layers[*row.Layer]
			status := fmt.Sprintf("Layer %d is %s", l.Number, l.Counted().Label())
			lines = append(lines, wording.Paragraph(status, l.Gap, "Next step: "+row.Worded()))
		case row.Path == "":
			lines = append(lines, wording.Sentence(fmt.Sprintf("Layer %d: %s", *row.Layer, row.Worded())))
		case p.Own():
			lines = append(lines, wording.Sentence(row.Worded()))
		case !grouped[row.Finding]:
			// Another collector asks the same of every path with a finding, so they share a line.
			grouped[row.Finding] = true
			paths := pathsWith(spare, row.Finding)
			asked, _ := row.Asked()
			lines = append(lines, wording.Sentence("For "+wording.Codes(paths, len(paths))+", "+asked))
		}
	}
	return lines
}

func pathsWith(rows []assess.Row, finding string) []string {
	var paths []string
	for _, row := range rows {
		if row.Path != "" && row.Finding == finding {
			paths = append(paths, row.Path)
		}
	}
	return paths
}

func (p *Planner) watched() []string {
	var files []string
	for _, f := range p.Ranked() {
		worst := 0.0
		if f.MaxFnCCN != nil {
			worst = *f.MaxFnCCN
		}
		switch {
		case worst >= assess.HighMaxCCN || f.LOC >= assess.HighMaxLOC || p.Repo.Gone(f.Path):
		case slices.Contains(p.Finding(assess.AccretionRatchet).Paths, f.Path) || p.tangled(f): // It is to be split.
		case worst >= assess.WatchMaxCCN:
			files = append(files, fmt.Sprintf("%s (worst function %s)", wording.Code(f.Path), wording.Decimal(worst)))
		case f.LOC >= assess.WatchMaxLOC:
			files = append(files, fmt.Sprintf("%s (%s)", wording.Code(f.Path), wording.Count(f.LOC, "line")))
		}
	}
	return files
}
