// Package actions chooses the Top 3 actions, and words the summary, strengths and opportunities.
package actions

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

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

// gapOrder is the order in which layers' gaps fill free rows.
var gapOrder = []int{0, 5, 3, 6, 4, 8, 1, 2, 7}

// harms says what each layer's gap lets happen.
var harms = [assess.LayerCount]string{
	"a newcomer starts from a guess",
	"what is in use looks the same as what is dead",
	"a value of the wrong type shows only at run time",
	"a function can grow without anything objecting",
	"a dependency can cross a boundary unnoticed",
	"a bad change can reach the main branch",
	"wrong behaviour can pass the tests",
	"a design flaw is caught only if a person happens to see it",
	"the same mistake can be made twice",
}

// Candidates lists every possible row in the order in which they fill the table: the prescribed ones,
// tests, broken references, layer gaps, then further attention paths.
func (p *Planner) Candidates() []assess.Row {
	var rows []assess.Row
	add := func(row assess.Row) {
		if !slices.ContainsFunc(rows, func(r assess.Row) bool { return r.ID == row.ID || r.Action == row.Action }) {
			rows = append(rows, row)
		}
	}
	for _, action := range p.Prescribed {
		row := p.attentionRow(action.Path, action.Action, action.Findings)
		row.Prescribed = true
		add(row)
	}
	if s := p.Survey; s != nil && s.Main().Files > 0 && s.Tests() == 0 && p.Archetype.Applies(5) {
		add(gapRow(layers.AddTests(p.Facts), "tests", 5,
			"no test covers the "+wording.Count(s.Main().Files, s.Main().Name+" file")+", so any change can break behaviour unnoticed"))
	}
	if n := len(p.BrokenInstructionRefs); n > 0 && p.Archetype.Applies(0) {
		add(gapRow(layers.MendReferences(p.Context), "references", 0,
			"the instructions have "+wording.Count(n, "broken reference")+", so an agent is sent to a file that is not there"))
	}
	for _, status := range []assess.Status{assess.Missing, assess.Partial} {
		for _, n := range gapOrder {
			if l := p.Layers[n]; l.Counted() == status {
				add(gapRow(p.remedy(l), fmt.Sprintf("layer/%d", n), n, fmt.Sprintf("%s is %s, so %s", assess.LayerName(n), status.Label(), harms[n])))
			}
		}
	}
	for _, row := range p.Attention {
		add(p.attentionRow(row.Path, "", row.Findings))
	}
	return rows
}

func gapRow(row assess.Row, id string, layer int, why string) assess.Row {
	row.ID, row.Layer, row.Why, row.Mode = id, &layer, why, characterizeFirst
	return row
}

// remedy is the suggested action as long as the gap is the suggested one. Else it is to close the gap as the person put it.
func (p *Planner) remedy(l assess.Layer) assess.Row {
	if l.Suggestion.Gap != "" && l.Gap == l.Suggestion.Gap {
		return l.Suggestion.Remedy
	}
	row := assess.Row{
		Action:     "close the gap in " + assess.LayerName(l.Number),
		FirstStep:  "Open " + layers.Starts[l.Number],
		DoneWhen:   "A person confirms that this gap is closed. " + l.Gap,
		ScopeFence: "The configuration or docs that the gap concerns; no source edits to quiet old violations",
		Effort:     assess.Medium,
	}
	if sources := l.Suggestion.Sources; len(sources) > 0 {
		row.FirstStep = "Open " + wording.Code(sources[0].Path)
	}
	return row
}

// since is the date some days before a run, or the same as an age that git understands.
func since(runDate string, days float64) string {
	date, err := time.Parse(time.DateOnly, runDate)
	if err != nil {
		return fmt.Sprintf("%.0f.days", days)
	}
	return date.AddDate(0, 0, -int(days)).Format(time.DateOnly)
}

// shownPaths and shownAttention are how much the collector's findings block lists.
const (
	shownPaths     = 10
	shownAttention = 5
)

// FindingsNote says what the collector's block does not: where to start, and what it leaves out.
func (p *Planner) FindingsNote() string {
	parts := []string{"No path is on the attention list"}
	if len(p.Attention) > 0 {
		first := p.Attention[0]
		parts[0] = fmt.Sprintf("The first path on the attention list is %s, for %s", wording.Code(first.Path), cmp.Or(wording.Codes(first.Findings, 10), "no stated finding"))
		tied := 1
		for tied < len(p.Attention) && p.Attention[tied].Score == first.Score {
			tied++
		}
		if tied > 1 {
			parts = append(parts, fmt.Sprintf("The top %d rows are tied at a score of %s and ordered by name, not by severity", tied, wording.Decimal(first.Score)))
		}
	}
	omitted, gone := p.listed()
	if len(omitted) > 0 {
		parts = append(parts, "The lists below leave out "+wording.Join(omitted)+"; `run-context.json` has them all")
	}
	if len(gone) > 0 {
		parts = append(parts, wording.Codes(gone, len(gone))+wording.Agree(len(gone), " no longer exists", " no longer exist"))
	}
	if n := p.Excluded.Count; n > 0 {
		parts = append(parts, "Configuration hid "+wording.Count(n, "more path"))
	}
	if p.Accretion.Available && !p.Accretion.Reliable {
		parts = append(parts, "The history is too thin for the figures on growth to be reliable")
	} else if !p.Accretion.Available && p.Accretion.Reason != "" {
		parts = append(parts, "Growth of files was not assessed: "+p.Accretion.Reason)
	}
	if p.Markers.Available && !p.Markers.AgingReliable {
		parts = append(parts, "The ages of markers are unreliable")
	} else if !p.Markers.Available && p.Markers.Reason != "" {
		parts = append(parts, "Markers were not assessed: "+p.Markers.Reason)
	}
	return wording.Paragraph(parts...)
}

// listed counts what the block leaves out, and finds the paths in it that are gone.
func (p *Planner) listed() (omitted, gone []string) {
	hidden := 0
	var shown []string
	for _, f := range p.Findings {
		n := min(len(f.Paths), shownPaths)
		hidden, shown = hidden+len(f.Paths)-n, append(shown, f.Paths[:n]...)
	}
	for _, row := range p.Attention[:min(len(p.Attention), shownAttention)] {
		shown = append(shown, row.Path)
	}
	if hidden > 0 {
		omitted = append(omitted, wording.Count(hidden, "path"))
	}
	if n := len(p.Attention) - shownAttention; n > 0 {
		omitted = append(omitted, wording.Count(n, "attention row"))
	}
	slices.SortFunc(shown, strings.Compare)
	return omitted, slices.DeleteFunc(slices.Compact(shown), func(path string) bool { return !p.Repo.Gone(path) })
}
