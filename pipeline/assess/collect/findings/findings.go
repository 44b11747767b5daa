// Package findings draws the findings from the measurements, ranks the paths that they name, and words the result.
package findings

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/history"
	"auditdesk/pipeline/assess/collect/stats"
	"auditdesk/pipeline/assess/collect/syntax"
	"auditdesk/pipeline/assess/collect/tree"
)

// Facts are the measurements in full, where the context holds only the start of each list.
type Facts struct {
	Tree    *tree.Tree
	Files   *files.Set
	Ranking *stats.Ranking
	// Window is nil where the history is missing or degenerate.
	Window  *history.Window
	Pairs   []assess.Pair
	Folders map[string]history.Folder
	// Stale holds the stale markers, the worst first.
	Stale []assess.Offender
	Dead  []assess.Candidate
	// Subjects holds the code that each doc covers.
	Subjects map[string][]string
	// Contradicting is the file whose archetype marker disagrees with the files, if any.
	Contradicting string
}

// evidence maps each path of a finding to a clause that shows it.
type evidence = map[string]string

type rule struct {
	name, label, action string
	// weight is what the finding adds to a path's priority.
	weight float64
	find   func(*deriver) evidence
}

// rules lists the findings, worst first. Other tools match the names and the actions.
var rules = []rule{
	{assess.HiddenCoupling, "hidden coupling", "investigate the seam", 2, (*deriver).hiddenCoupling},
	{assess.LyingMapFinding, "lying map", "fix or delete the doc", 2, (*deriver).lyingMaps},
	{
		assess.UnexplainedComplexity, "unexplained complexity",
		"write the missing contract (do NOT auto-generate)", 2, (*deriver).unexplained,
	},
	{
		assess.UntrustedHotspot, "untrusted hotspot",
		"strengthen tests to pin observable behaviour (not internal state)", 2, (*deriver).untrusted,
	},
	{
		assess.SelfReferentialTests, "self-referential tests",
		"request human review - tests verify internal consistency, not truth", 1, (*deriver).selfReferential,
	},
	{
		assess.UnactionedIntent, "unactioned intent",
		"action the promise: fix it, ticket it, or delete the marker/skip", 1, (*deriver).unactioned,
	},
	{assess.AccretionRatchet, "accretion ratchet", "refactor down: extract, delete dead code, or split the file", 1, (*deriver).accretion},
	{assess.OrphanedUnderstanding, "orphaned understanding", "assign a human anchor before further change", 1, (*deriver).orphaned},
	{assess.CandidateDeadWeight, "candidate dead weight", "verify liveness, then delete if dead", 1, (*deriver).deadWeight},
	{
		assess.OverrideContradicts, "override contradicts signals",
		"Review archetype marker - deterministic signals suggest a different classification", 1, (*deriver).override,
	},
	{assess.RefactorBoundary, "", "safe to hand an agent in isolation", 0, (*deriver).boundaries},
}

type deriver struct {
	Facts
	context *assess.Context
	// hidden holds the pair behind each hidden coupling, by its riskier file.
	hidden map[string]assess.Pair
	// provenWrong holds the lying maps against which there is more than their age.
	provenWrong map[string]bool
	// cited holds the stale marker to cite for each file.
	cited map[string]assess.Offender
}

// Derive fills in the findings, the attention list, the prescribed actions and their text. Every scan must be in the context.
func Derive(facts Facts, c *assess.Context) {
	d := &deriver{
		Facts: facts, context: c,
		hidden: map[string]assess.Pair{}, provenWrong: map[string]bool{}, cited: map[string]assess.Offender{},
	}
	for _, r := range rules {
		finding := assess.Finding{Name: r.name, Action: r.action, Evidence: r.find(d)}
		finding.Paths = slices.Sorted(maps.Keys(finding.Evidence))
		c.Findings = append(c.Findings, finding)
	}
	rows := d.rank()
	d.prescribe(rows)
	d.keepEvidence()
	c.Keyhole = keyhole(c.Findings)
	c.FindingsMarkdown = new(markdown(c, rows))
}

// complexFiles lists the band's files in which a function reaches the limit.
func (d *deriver) complexFiles() []assess.FileStats {
	return slices.DeleteFunc(d.Ranking.Band(), func(row assess.FileStats) bool {
		return row.MaxFnCCN == nil || *row.MaxFnCCN < assess.HighCCN
	})
}

func worstFunction(row assess.FileStats) string {
	return fmt.Sprintf("%s (line %.0f, complexity %.0f)", wording.Code(row.MaxFnName), row.MaxFnLine, *row.MaxFnCCN)
}

func (d *deriver) lyingMaps() evidence {
	found := evidence{}
	for _, doc := range d.context.LyingMaps() {
		switch {
		case !doc.Firm:
			continue
		case doc.Provenance.Source != "":
			found[doc.Path] = "its source " + wording.Code(doc.Provenance.Source) + " changed after it"
		default:
			found[doc.Path] = fmt.Sprintf("unchanged for %s, with %s to its code in the window",
				wording.Count(*doc.Days, "day"), wording.Count(doc.Churn, "commit"))
		}
		d.provenWrong[doc.Path] = doc.Provenance.Source != "" || len(doc.Dangling) > 0
		if len(doc.Dangling) > 0 {
			found[doc.Path] += "; it names " + wording.Codes(doc.Dangling, 3) + ", which the repository does not have"
		}
	}
	return found
}

func (d *deriver) unexplained() evidence {
	// C and C++ document a function where a header declares it.
	described := map[string]bool{}
	for _, s := range d.Files.Sources {
		if files.IsHeader(s.Path) {
			for _, name := range s.Described {
				described[name] = true
			}
		}
	}
	found := evidence{}
	for _, row := range d.complexFiles() {
		source := d.Files.Source(row.Path)
		worst, _ := source.Worst()
		inHeader := (source.Language == "C" || source.Language == "C++") && described[worst.BareName()]
		if !worst.Documented && !inHeader && !worst.IsTable() {
			found[row.Path] = worstFunction(row) + " has no doc comment"
		}
	}
	return found
}

func (d *deriver) untrusted() evidence {
	found := evidence{}
	for _, m := range d.context.TestPressure.PerFile {
		hot := slices.ContainsFunc(d.context.Hotspots(), func(row assess.FileStats) bool { return row.Path == m.File })
		if hot && m.Hollow() {
			found[m.File] = fmt.Sprintf("%s of %s survived", wording.Whole(m.Survived), wording.Count(m.Total, "mutant"))
		}
	}
	return found
}

// pressing reports whether a marker is an overdue removal, or admits a fault in a function that is hard to follow.
// Most others are musings, or explain a workaround.
func (d *deriver) pressing(m assess.Offender) bool {
	if m.Keyword != "FIXME" {
		return m.Family == assess.Deprecation
	}
	return slices.ContainsFunc(d.Files.Source(m.Path).Functions, func(f syntax.Function) bool {
		return f.Line <= int(m.Line) && int(m.Line) <= f.EndLine && f.Complexity >= assess.WatchCCN
	})
}

func (d *deriver) unactioned() evidence {
	for _, m := range d.Stale {
		if best, has := d.cited[m.Path]; !has || d.pressing(m) && !d.pressing(best) {
			d.cited[m.Path] = m
		}
	}
	found := evidence{}
	for _, m := range d.cited {
		found[m.Path] = fmt.Sprintf("the %s at line %.0f is %s old and outlived %s",
			wording.Code(m.Keyword), m.Line, wording.Count(m.Days, "day"), wording.Count(m.Survived, "edit"))
		if others := d.context.Markers.StaleByFile[m.Path].Count - 1; others > 0 {
			found[m.Path] += "; " + wording.Count(others, "more marker is", "more markers are") + " stale"
		}
	}
	return found
}

func (d *deriver) accretion() evidence {
	found := evidence{}
	for _, g := range d.context.Accretion.Files {
		found[g.Path] = fmt.Sprintf("grew by %s in %s, and deletions were %s of the lines changed",
			wording.Count(g.Additions, "line"), wording.Count(g.Commits, "commit"), wording.Percent(g.Deletions))
	}
	return found
}

func (d *deriver) deadWeight() evidence {
	found := evidence{}
	for _, row := range d.complexFiles() {
		var symbols []string
		for _, candidate := range d.Dead {
			if candidate.Path == row.Path {
				symbols = append(symbols, fmt.Sprintf("%s (line %.0f)", wording.Code(candidate.Symbol), candidate.Line))
			}
		}
		if len(symbols) > 0 {
			found[row.Path] = "nothing in the repository calls " + wording.Some(symbols, 3)
		}
	}
	return found
}

func (d *deriver) override() evidence {
	if d.Contradicting == "" {
		return nil
	}
	return evidence{d.Contradicting: d.context.Archetype.Contradiction}
}

// boundaries finds the outermost folders that can be worked on alone.
func (d *deriver) boundaries() evidence {
	const minCommits, minContainment = 5, 0.7
	tokens, total := map[string]float64{}, 0.0
	for _, row := range d.Ranking.Production {
		total += row.Tokens
		for dir := path.Dir(row.Path); dir != "."; dir = path.Dir(dir) {
			tokens[dir] += row.Tokens
		}
	}
	qualifies := func(dir string) bool {
		folder := d.Folders[dir]
		small := tokens[dir] > 0 && tokens[dir] <= min(stats.Budget, total/2)
		return small && !strings.HasPrefix(dir, ".") && folder.Commits >= minCommits && folder.Containment() > minContainment
	}
	found := evidence{}
	for dir, folder := range d.Folders {
		outermost := qualifies(dir)
		for above := path.Dir(dir); outermost && above != "."; above = path.Dir(above) {
			outermost = !qualifies(above)
		}
		if outermost {
			found[dir] = fmt.Sprintf("%s of its %s changed no code outside it",
				wording.Whole(folder.Contained), wording.Count(folder.Commits, "commit"))
		}
	}
	return found
}
