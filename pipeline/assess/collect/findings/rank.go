package findings

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/stats"
)

// The lengths of the context's lists.
const (
	maxPrescribed = 3
	maxPairs      = 100
	maxDead       = 50
)

// row is a path with its findings, worst first.
type row struct {
	assess.Attention
	// firm holds those of its findings that are more than hints.
	firm    []rule
	commits float64
}

// hintWeight scales the weight of a finding that is only a hint.
const hintWeight = 0.25

// isHint reports whether a finding, true by its rule, is too little to ask for work on.
func (d *deriver) isHint(finding, name string) bool {
	source := d.Files.Source(name)
	if source == nil {
		// Age alone does not make a doc wrong.
		return finding == assess.LyingMapFinding && !d.provenWrong[name]
	}
	// Code that nobody changes puts nobody at risk.
	idle := d.Window != nil && d.Window.Count(name) == 0
	if idle || d.Ranking.Row(name).LeftAlone != "" {
		return true
	}
	worst, _ := source.Worst()
	// Simple code is none the worse for growing or for coming with its tests. What grew in a Rust file may be its tests.
	simple := worst.Complexity < assess.WatchCCN || source.TestLines()*3 > source.Length
	switch finding {
	case assess.UnexplainedComplexity:
		const plainlyComplex = 20
		return worst.Complexity < plainlyComplex && !d.isCentral(name) || d.Ranking.Row(name).MostlySwitch()
	case assess.UnactionedIntent:
		return !d.pressing(d.cited[name])
	case assess.SelfReferentialTests:
		return simple
	case assess.AccretionRatchet:
		return simple || !d.grewByAThird(source)
	}
	return false
}

// isCentral reports whether a file changes often or, where the history cannot tell, is the first hotspot.
func (d *deriver) isCentral(name string) bool {
	const busy = 10
	if d.Window == nil {
		return d.Ranking.Production[0].Path == name
	}
	return d.Window.Count(name) >= busy
}

// grewByAThird tells a file that piled up from one that was long from the start.
func (d *deriver) grewByAThird(source *files.Source) bool {
	return slices.ContainsFunc(d.context.Accretion.Files, func(g assess.Growth) bool {
		return g.Path == source.Path && g.Additions*3 >= float64(source.Length)
	})
}

// rank orders every path that has a finding by the risk of its file times the weight of its findings.
func (d *deriver) rank() []*row {
	byPath := map[string]*row{}
	for i, r := range rules {
		if r.name == assess.RefactorBoundary {
			continue
		}
		for _, name := range d.context.Findings[i].Paths {
			at := cmp.Or(byPath[name], &row{Attention: assess.Attention{Path: name}, commits: d.commits(name)})
			byPath[name] = at
			weight := r.weight * hintWeight
			if !d.isHint(r.name, name) {
				weight = r.weight
				at.firm = append(at.firm, r)
			}
			at.Findings = append(at.Findings, r.name)
			at.Hint = len(at.firm) == 0
			at.Score++
			at.Priority = assess.Rounded(at.Priority + weight*d.risk(name))
		}
	}
	return slices.SortedFunc(maps.Values(byPath), func(a, b *row) int {
		return cmp.Or(cmp.Compare(b.Priority, a.Priority), cmp.Compare(b.commits, a.commits), strings.Compare(a.Path, b.Path))
	})
}

func (d *deriver) commits(name string) float64 {
	if d.Window == nil {
		return 0
	}
	return float64(d.Window.Count(name))
}

// risk is a production file's hotspot score. A doc takes the best of its subject's, and a test has none.
func (d *deriver) risk(name string) float64 {
	if len(d.Ranking.Production) == 0 {
		return d.commits(name)
	}
	if file := d.Ranking.Row(name); file.Test {
		return 0
	}
	risk := stats.Score(d.Ranking.Row(name))
	for _, code := range d.Subjects[name] {
		risk = max(risk, stats.Score(d.Ranking.Row(code)))
	}
	return risk
}

// prescribe picks the first rows whose worst firm findings differ, among the band and the docs. They always get into the attention list.
func (d *deriver) prescribe(rows []*row) {
	c, band := d.context, d.Ranking.Band()
	taken := map[string]bool{}
	for _, r := range rows {
		inBand := slices.ContainsFunc(band, func(file assess.FileStats) bool { return file.Path == r.Path })
		lowRiskCode := !inBand && d.Files.Source(r.Path) != nil
		newFinding := len(r.firm) > 0 && !taken[r.firm[0].name]
		if len(c.Prescribed) == maxPrescribed || lowRiskCode || !newFinding {
			continue
		}
		taken[r.firm[0].name] = true
		c.Prescribed = append(c.Prescribed, assess.Prescribed{
			Rank: float64(len(c.Prescribed) + 1), Path: r.Path, Action: r.firm[0].action,
			Findings: wording.Each(r.firm, func(finding rule) string { return finding.name }),
		})
	}
	free := stats.Top - len(c.Prescribed)
	for _, r := range rows {
		if !slices.ContainsFunc(c.Prescribed, func(p assess.Prescribed) bool { return p.Path == r.Path }) {
			if free == 0 {
				continue
			}
			free--
		}
		c.Attention = append(c.Attention, r.Attention)
	}
}

// keepEvidence shortens the long lists, keeping what the actions on the attention paths will cite.
func (d *deriver) keepEvidence() {
	c := d.context
	c.Behaviour.Pairs = stats.First(d.Pairs, maxPairs)
	c.Markers.Offenders = stats.First(d.Stale, stats.Top)
	onList := map[string]bool{}
	for _, a := range c.Attention {
		onList[a.Path] = true
		if file := d.Ranking.Row(a.Path); file.Path != "" {
			c.AttentionFiles = append(c.AttentionFiles, file)
		}
		if marker, has := d.cited[a.Path]; has {
			c.Markers.Offenders = firstOfItsFile(c.Markers.Offenders, marker)
		}
	}
	for i, pair := range d.Pairs {
		hidden, isHidden := d.hiddenAs(pair)
		switch {
		case isHidden && i < maxPairs:
			c.Behaviour.Pairs[i] = hidden
		case isHidden && onList[hidden.A]:
			c.Behaviour.Pairs = append(c.Behaviour.Pairs, hidden)
		}
	}
	for i, candidate := range d.Dead {
		if i < maxDead || onList[candidate.Path] {
			c.DeadCode.Candidates = append(c.DeadCode.Candidates, candidate)
		}
	}
}

// firstOfItsFile puts a marker ahead of the others of its file, as an action cites the first.
func firstOfItsFile(markers []assess.Offender, marker assess.Offender) []assess.Offender {
	first := slices.IndexFunc(markers, func(m assess.Offender) bool { return m.Path == marker.Path })
	if first < 0 {
		return append(markers, marker)
	}
	return slices.Insert(slices.DeleteFunc(markers, func(m assess.Offender) bool { return m == marker }), first, marker)
}

// hiddenAs returns a pair as the evidence of a hidden coupling, if it is that.
func (d *deriver) hiddenAs(pair assess.Pair) (assess.Pair, bool) {
	if d.hidden[pair.A].B == pair.B {
		return d.hidden[pair.A], true
	}
	return d.hidden[pair.B], d.hidden[pair.B].B == pair.A
}
