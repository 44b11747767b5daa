package actions

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
)

// shownPaths and shownAttention are how much a findings block lists.
const (
	shownPaths     = 10
	shownAttention = 5
)

// FindingsNote says what the findings block does not: how it relates to the Top 3, and what it cannot show.
func (p *Planner) FindingsNote(r *assess.Report) string {
	parts := slices.Concat(p.attentionOrder(), p.notInBlock(), p.caveats())
	if slices.ContainsFunc(p.Attention, func(row assess.Attention) bool { return r.LeftOut(row.Path) }) {
		parts = append(parts, "The lists are as measured, so they still hold the paths that are left out of the Top 3")
	}
	return wording.Paragraph(parts...)
}

func (p *Planner) attentionOrder() []string {
	if len(p.Attention) == 0 {
		return []string{"No path is on the attention list"}
	}
	if p.Own() {
		return []string{
			"The attention list is ordered by priority, which weighs a path's findings by its complexity, size and churn",
			"The Top 3 takes from it the first paths whose worst findings differ, among the docs and the 30 riskiest files, " +
				"and passes over a finding that is only a hint",
		}
	}
	first := p.Attention[0]
	findings := cmp.Or(wording.Codes(first.Findings, 10), "no stated finding")
	parts := []string{fmt.Sprintf("The first path on the attention list is %s, for %s", wording.Code(first.Path), findings)}
	tied := 1
	for tied < len(p.Attention) && p.Attention[tied].Score == first.Score {
		tied++
	}
	if tied > 1 {
		score := wording.Decimal(first.Score)
		parts = append(parts, fmt.Sprintf("The top %d rows are tied at a score of %s and ordered by name, not by severity", tied, score))
	}
	return parts
}

// notInBlock says what another collector's block leaves out or gets wrong. Ours states its own remainders.
func (p *Planner) notInBlock() []string {
	if p.Own() {
		return nil
	}
	var parts []string
	omitted, gone := p.listed()
	if len(omitted) > 0 {
		parts = append(parts, "The lists below leave out "+wording.Join(omitted)+"; `run-context.json` has them all")
	}
	if len(gone) > 0 {
		parts = append(parts, wording.Codes(gone, len(gone))+wording.Agree(len(gone), " no longer exists", " no longer exist"))
	}
	flagged := p.Finding(assess.LyingMapFinding).Paths
	if missed := slices.DeleteFunc(p.FirmLyingMaps(), func(doc string) bool { return slices.Contains(flagged, doc) }); len(missed) > 0 {
		parts = append(parts, "By the collector's own figures, "+wording.Codes(missed, 3)+" also fell behind the code")
	}
	return parts
}

func (p *Planner) caveats() []string {
	var parts []string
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
	return parts
}

// listed counts what the block leaves out, and finds the paths in it that are gone.
func (p *Planner) listed() (omitted, gone []string) {
	hidden := 0
	var shown []string
	for _, f := range p.Findings {
		n := min(len(f.Paths), shownPaths)
		hidden += len(f.Paths) - n
		shown = append(shown, f.Paths[:n]...)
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
	slices.Sort(shown)
	return omitted, slices.DeleteFunc(slices.Compact(shown), func(path string) bool { return !p.Repo.Gone(path) })
}
