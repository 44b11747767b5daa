// Package actions chooses the Top 3 actions, and words the summary, strengths and opportunities.
package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// The order in which layers' gaps fill free rows.
var (
	importedOrder = []int{0, 5, 3, 6, 4, 8, 1, 2, 7}
	// The gates stop a bad change whoever makes it, and the basic layers are the others that every repository needs.
	gateLayers    = []int{3, 5}
	basicLayers   = []int{0, 6}
	furtherLayers = []int{4, 8, 1, 2, 7}
	// A backlog, telemetry and a review service mostly live outside the repository.
	unseenLayers = []int{8, 1, 7}
)

// Candidates lists every possible row, in the order in which they fill the table.
func (p *Planner) Candidates() []assess.Row {
	var prescribed, attention []assess.Row
	for _, action := range p.Prescribed {
		row := p.attentionRow(action.Path, action.Action, action.Findings)
		row.Prescribed = true
		prescribed = append(prescribed, row)
	}
	for _, path := range p.Attention {
		row := p.attentionRow(path.Path, "", path.Findings)
		row.Reserve = path.Hint
		attention = append(attention, row)
	}
	all := slices.Concat(prescribed, p.repairs(), p.gaps(importedOrder), attention)
	if p.Own() {
		// Our findings are ranked by risk, so one about this code is worth more than a safeguard that few have.
		reachableLinks, remoteLinks := p.linkRepair()
		all = slices.Concat(prescribed, p.repairs(), p.hotspotRows(), reachableLinks,
			p.gaps(gateLayers), p.gaps(basicLayers), remoteLinks, attention, p.gaps(furtherLayers))
	}
	// Where two layers ask for one job, the reason that counts for more stands.
	slices.SortStableFunc(all, func(a, b assess.Row) int { return layers.TrueFirst(!a.Reserve, !b.Reserve) })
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
	return rows
}

// gaps are the rows for some layers, Missing before Partial.
func (p *Planner) gaps(order []int) []assess.Row {
	var rows []assess.Row
	for _, status := range []assess.Status{assess.Missing, assess.Partial} {
		for _, n := range order {
			if l := p.Layers[n]; l.Counted() == status {
				rows = append(rows, p.layerRow(l))
			}
		}
	}
	return rows
}

func (p *Planner) layerRow(l assess.Layer) assess.Row {
	fact := assess.LayerName(l.Number) + " is " + l.Counted().Label()
	if p.Own() && l.Gap == l.Suggestion.Gap {
		fact += ": " + l.Suggestion.Lack
	}
	row := p.gapRow(layers.Remedy(p.Facts, l), fmt.Sprintf("layer/%d", l.Number), l.Number, fact)
	asSuggested := l.Basis == "" && l.Counted() == l.Suggestion.Status && l.Gap == l.Suggestion.Gap
	row.Reserve = p.Own() && asSuggested && (row.Reserve || slices.Contains(unseenLayers, l.Number))
	return row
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
		row.Headline = strings.ReplaceAll(cmp.Or(row.Phrase, row.Action+", starting with {file}"), "{file}", wording.Code(file))
		row.Action, row.Target = assess.Unmarked(row.Headline), file
	}
	return row
}
