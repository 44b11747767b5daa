package actions

import (
	"fmt"
	"path"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// linkRepair gives the row for broken links: as reachable if a reader comes across one by following links, else as remote.
// Links in a file that has a row of its own are left to that row, and those in a changelog are not worth one.
func (p *Planner) linkRepair() (reachable, remote []assess.Row) {
	broken := slices.DeleteFunc(slices.Clone(p.DocGraph.BrokenLinks), func(link assess.BrokenRef) bool {
		_, inInstructions := p.InstructionFiles[link.From]
		return inInstructions || p.prescribes(link.From) || link.InRecord
	})
	if len(broken) == 0 {
		return nil, nil
	}
	// A doc at the top is seen without a link.
	inSight := func(link assess.BrokenRef) bool {
		return path.Dir(link.From) == "." || !slices.Contains(p.DocGraph.Unreachable, link.From)
	}
	if link, found := find(broken, inSight); found {
		return []assess.Row{p.mendLinks(link)}, nil
	}
	return nil, []assess.Row{p.mendLinks(broken[0])}
}

func (p *Planner) mendLinks(first assess.BrokenRef) assess.Row {
	row := assess.Row{
		Action:     "mend the broken links in the docs",
		Source:     assess.Source{Path: first.From},
		FirstStep:  fmt.Sprintf("In %s, correct or remove the link to %s", wording.Code(first.From), wording.Code(first.Target)),
		DoneWhen:   "After `auditdesk assess`, `doc_graph.broken_links` in `run-context.json` lists no link outside a changelog",
		ScopeFence: "Those links only; add no empty page to satisfy one",
		Effort:     assess.Small,
		Harm:       "a reader who follows a link finds nothing",
	}
	if p.DocGraph.Dangling == 1 {
		row.Phrase = "mend the broken link in {file}"
	}
	if moved := p.Repo.Named(path.Base(first.Target)); len(moved) == 1 {
		row.FirstStep += "; the only file of that name is " + wording.Code(moved[0])
	}
	return p.gapRow(row, "links", 0, "the docs have "+wording.Count(p.DocGraph.Dangling, "broken link"))
}
