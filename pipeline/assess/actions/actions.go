// Package actions chooses the Top 3 actions, and words the summary, strengths and opportunities.
package actions

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/assess/layers"
)

// TopRows is the size of the table.
const TopRows = 3

// Planner holds what the choices are made from.
type Planner struct {
	layers.Facts
	// Repo is nil without a repository at hand.
	Repo   *checkout.Checkout
	Layers []assess.Layer
}

// The order in which layers' gaps fill free rows. The basic layers are those that every repository needs.
var (
	basicLayers   = []int{0, 5, 3, 6}
	furtherLayers = []int{4, 8, 1, 2, 7}
)

// Candidates lists every possible row, in the order in which they fill the table.
func (p *Planner) Candidates() []assess.Row {
	var prescribed, attention []assess.Row
	for _, action := range p.Prescribed {
		row := p.attentionRow(action.Path, action.Action, action.Findings)
		row.Prescribed = true
		prescribed = append(prescribed, row)
	}
	for _, row := range p.Attention {
		attention = append(attention, p.attentionRow(row.Path, "", row.Findings))
	}
	all := slices.Concat(prescribed, p.repairs(), p.gaps(slices.Concat(basicLayers, furtherLayers)), attention)
	if p.Own() {
		// Our findings are ranked by risk, so one about this code is worth more than a safeguard that few have.
		all = slices.Concat(prescribed, p.repairs(), p.gaps(basicLayers), attention, p.gaps(furtherLayers))
	}
	var rows []assess.Row
	for _, row := range all {
		if !slices.ContainsFunc(rows, func(r assess.Row) bool { return r.ID == row.ID || r.Action == row.Action }) {
			rows = append(rows, row)
		}
	}
	return rows
}

// repairs are the rows for what is plainly absent or broken.
func (p *Planner) repairs() []assess.Row {
	var rows []assess.Row
	if s := p.Survey; s != nil && s.Main().Files > 0 && s.Tests() == 0 && p.Archetype.Applies(5) {
		row := layers.AddTests(p.Facts)
		row.Harm = "any change can break behaviour unnoticed"
		rows = append(rows, p.gapRow(row, "tests", 5, "no test covers the "+wording.Count(s.Main().Files, s.Main().Name+" file")))
	}
	if !p.Archetype.Applies(0) {
		return rows
	}
	if n := len(p.BrokenInstructionRefs); n > 0 {
		row := layers.MendReferences(p.Context)
		row.Harm = "an agent is sent to a file that is not there"
		rows = append(rows, p.gapRow(row, "references", 0, "the instructions have "+wording.Count(n, "broken reference")))
	}
	if row, found := p.mendLinks(); found {
		rows = append(rows, p.gapRow(row, "links", 0, "the docs have "+wording.Count(p.DocGraph.Dangling, "broken link")))
	}
	return rows
}

// mendLinks is the row for broken links, unless another row takes in their files. Other collectors count links that work.
func (p *Planner) mendLinks() (assess.Row, bool) {
	broken := slices.DeleteFunc(slices.Clone(p.DocGraph.BrokenLinks), func(link assess.BrokenRef) bool {
		_, inInstructions := p.InstructionFiles[link.From]
		return inInstructions || slices.Contains(p.Finding(assess.LyingMapFinding).Paths, link.From)
	})
	if !p.Own() || len(broken) == 0 {
		return assess.Row{}, false
	}
	first := broken[0]
	return assess.Row{
		Action:     "mend the broken links in the docs",
		Source:     assess.Source{Path: first.From},
		FirstStep:  fmt.Sprintf("In %s, correct or remove the link to %s", wording.Code(first.From), wording.Code(first.Target)),
		DoneWhen:   "`auditdesk assess` reports no broken link; `doc_graph.broken_links` in `run-context.json` lists today's",
		ScopeFence: "Those links only; add no empty page to satisfy one",
		Effort:     assess.Small,
		Harm:       "a reader who follows one finds nothing",
	}, true
}

// gaps are the rows for some layers, Missing before Partial.
func (p *Planner) gaps(order []int) []assess.Row {
	var rows []assess.Row
	for _, status := range []assess.Status{assess.Missing, assess.Partial} {
		for _, n := range order {
			if l := p.Layers[n]; l.Counted() == status {
				fact := assess.LayerName(n) + " is " + status.Label()
				rows = append(rows, p.gapRow(layers.Remedy(p.Facts, l), fmt.Sprintf("layer/%d", n), n, fact))
			}
		}
	}
	return rows
}

func (p *Planner) gapRow(row assess.Row, id string, layer int, fact string) assess.Row {
	row.ID = id
	row.Layer = &layer
	row.Mode = characterizeFirst
	row.Harm = cmp.Or(row.Harm, layers.Harm(layer))
	row.Why = fact + ", so " + row.Harm
	// With another collector's context the text stays bare, as other tools match it exactly.
	if file := row.Source.Path; p.Own() && row.Target == "" && file != "" {
		row.Formerly = row.Action
		row.Action, row.Target = row.Action+": "+file, file
	}
	return row
}
