package assess

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// bullet is a list item with an optional bold label and items of its own.
type bullet struct {
	Label, Text string
	Items       []string
}

// HotspotLine names the directory with most hotspots, and sets per-function p95 against its limit.
func (v view) HotspotLine() string {
	hot := v.Context.Hotspots()
	counts, busiest := map[string]int{}, ""
	for _, file := range hot {
		counts[path.Dir(file.Path)]++
	}
	for _, file := range hot {
		if dir := path.Dir(file.Path); counts[dir] > counts[busiest] {
			busiest = dir
		}
	}
	place := wording.Code(busiest)
	if busiest == "." {
		place = "the top directory"
	}
	var where string
	switch n := counts[busiest]; {
	case len(hot) == 0:
		where = "no hotspots were ranked"
	case len(hot) == 1:
		where = "the only hotspot is " + wording.Code(hot[0].Path)
	case n == 1:
		where = fmt.Sprintf("the top %d hotspots lie in as many directories, led by %s", len(hot), wording.Code(hot[0].Path))
	default:
		where = fmt.Sprintf("%s holds %d of the top %d hotspots", place, n, len(hot))
	}
	fn := v.Context.Stats.PerFunction()
	if !fn.Known() {
		return wording.Paragraph(where, "complexity per function was not assessed")
	}
	side := "under"
	if *fn.P95 >= assess.HighCCN {
		side = "at or over"
	}
	return wording.Paragraph(where, fmt.Sprintf("the 95th percentile of complexity per function is %s, %s the limit of %d", wording.Decimal(*fn.P95), side, assess.HighCCN))
}

// CommitLine is markdown.
func (v view) CommitLine() string {
	c := v.Context.Commit
	if !c.Available {
		return ""
	}
	line := "**Measured at commit:** " + escape.Code(cmp.Or(c.Short, c.SHA, "unknown"))
	if c.Date != "" {
		line += " (" + inline(c.Date) + ")"
	}
	if c.Dirty {
		line += " - **working tree had uncommitted changes; figures include un-committed edits**"
	}
	if c.Behind > 0 {
		line += fmt.Sprintf(" - **HEAD was %.0f commit(s) behind %s; absolute figures are a snapshot and may read low against current code**",
			c.Behind, escape.Code(cmp.Or(c.Upstream, "upstream")))
	}
	return line
}

func (v view) Profile() []bullet {
	c := v.Context
	var all []bullet
	if !c.Commit.Available && c.Commit.Reason != "" {
		all = append(all, bullet{Text: wording.Sentence("The commit was not assessed: " + c.Commit.Reason)})
	}
	switch {
	case c.Summary == nil:
		all = append(all, bullet{Text: "Complexity was not assessed: the collector gave no result."})
	case c.Summary.Failed():
		all = append(all, bullet{Text: wording.Sentence("Complexity was not assessed: " + c.Summary.Why())})
	case !c.HasCode():
		all = append(all, bullet{Text: "No code was scored, so there is no complexity profile."})
	default:
		all = slices.Concat(all, measures(c), hotspots(c), budget(c.Summary.Tokens.Budget))
	}
	switch {
	case v.HasHeatmap():
		all = append(all, bullet{Label: "Heatmap key", Text: "area is estimated tokens, at about four characters each; darker red is more complex; stronger colour is more churn."})
	case c.HasCode():
		all = append(all, bullet{Text: "The heatmap is left out, because the collector wrote no " + wording.Code(assess.HeatmapFile) + "."})
	default:
		all = append(all, bullet{Text: "The heatmap is left out, because there is no scored code to draw."})
	}
	return all
}

func measures(c *assess.Context) []bullet {
	all := []bullet{{Label: "Files scored", Text: wording.Whole(c.Summary.FilesScored)}}
	if window := c.Stats.ChurnWindow; window != "" {
		if _, inside, bracketed := strings.Cut(window, "("); bracketed {
			window, _, _ = strings.Cut(inside, ")")
		}
		all = append(all, bullet{Label: "Churn window", Text: window})
	}
	if c.ChurnDegenerate {
		all = append(all, bullet{Label: "Warning", Text: "the history is shallow or squashed, so churn means nothing in this run."})
	}
	for _, m := range []struct {
		label  string
		spread assess.Spread
		word   func(float64) string
	}{
		{"Cyclomatic complexity (ccn) per function", c.Stats.PerFunction(), wording.Decimal},
		{"File-total ccn, summed over a file's functions", c.Summary.CCN, wording.Decimal},
		{"Estimated tokens per file", c.Summary.Tokens.Spread, wording.Whole[float64]},
		{"Lines per file", c.Summary.LOC, wording.Whole[float64]},
	} {
		if m.spread.Known() {
			all = append(all, bullet{Label: m.label, Text: fmt.Sprintf("p95 %s, maximum %s", m.word(*m.spread.P95), m.word(*m.spread.Max))})
		}
	}
	return all
}

func hotspots(c *assess.Context) []bullet {
	hot := c.Hotspots()
	if len(hot) == 0 {
		return nil
	}
	return []bullet{{
		Label: wording.Agree(len(hot), "Top hotspot", "Top hotspots"),
		Text:  "the rank blends complexity, churn and size, each under a square root.",
		Items: wording.Each(hot[:min(3, len(hot))], func(f assess.FileStats) string {
			facts := []string{wording.Count(f.Tokens, "estimated token"), wording.Count(f.LOC, "line"), "file-total ccn " + wording.Decimal(f.CCN), "no breakdown by function"}
			if f.MaxFnCCN != nil {
				facts[3] = "worst function ccn " + wording.Decimal(*f.MaxFnCCN)
				if f.MaxFnName != "" {
					facts[3] += " (" + wording.Code(f.MaxFnName) + ")"
				}
			}
			if f.Commits != nil {
				facts = append(facts, wording.Count(*f.Commits, "commit")+" in the window")
			}
			return wording.Code(f.Path) + ": " + strings.Join(facts, ", ")
		}),
	}}
}

func budget(b *assess.Budget) []bullet {
	if b == nil {
		return nil
	}
	over := "Every file and every top-level subtree fits"
	if b.FilesOver+b.SubtreesOver > 0 {
		over = fmt.Sprintf("%s and %s exceed it", wording.Count(b.FilesOver, "file"), wording.Count(b.SubtreesOver, "top-level subtree"))
		if b.FilesOver == 0 {
			over = fmt.Sprintf("Every file fits, but %s %s it", wording.Count(b.SubtreesOver, "top-level subtree"), wording.Agree(b.SubtreesOver, "exceeds", "exceed"))
		}
	}
	if len(b.Subtrees) > 0 {
		over += ": " + wording.Join(wording.Each(b.Subtrees, func(s assess.Subtree) string {
			return fmt.Sprintf("%s (%s)", wording.Code(s.Path), wording.Count(s.Tokens, "token"))
		}))
	}
	return []bullet{{Label: "Keyhole budget", Text: fmt.Sprintf("the code comes to %s, and a keyhole (one context window) holds %s. %s.",
		wording.Count(b.Total, "estimated token"), wording.Whole(b.Budget), over)}}
}

// Hatching is markdown.
func (v view) Hatching() string {
	if !v.Context.MutationRun() {
		return "No hatching visible - mutation analysis was not run. The hatching would mark covered-but-unpinned code " +
			"(tests that execute without constraining). Run `/assess` and accept the mutation offer to enable it. " +
			"`/assess` is the collector's command, in bjcoombs/ai-native-toolkit."
	}
	var hatched []string
	totals := false
	for _, m := range v.Context.TestPressure.PerFile {
		totals = totals || m.Total > 0
		if m.Total > 0 && m.Survived/m.Total > assess.SurvivorLimit {
			hatched = append(hatched, fmt.Sprintf("%s (%s)", wording.Code(m.File), wording.Percent(m.Survived/m.Total)))
		}
	}
	switch {
	case len(hatched) > 0:
		return inline("Diagonal lines mark files where over 30% of the mutants survived, and crossed lines over 50%: " + wording.Some(hatched, 5) +
			". The tests execute that code without checking it, and better assertions are the cure.")
	case totals:
		return "Mutation analysis ran, and no file passed the threshold of 30% surviving mutants, so nothing is hatched."
	}
	return "Mutation analysis ran, but the totals per file are unknown, so nothing is hatched."
}

var focusWords = map[string]string{
	"high": "High", "medium": "Medium", "low": "Low",
	"no_covering_test": "No covering test", "covered_but_hollow": "Covered but hollow", "unknown_no_coverage": "Unknown (no coverage)",
	"add_tests": "Add tests", "strengthen_assertions": "Strengthen assertions",
}

func (v view) Focus() [][]string {
	if !v.Context.TestFocus.Available {
		return nil
	}
	var rows [][]string
	word := func(value string) string { return cmp.Or(focusWords[value], value) }
	for _, e := range v.Context.TestFocus.Entries {
		rows = append(rows, []string{wording.Code(e.Path), word(e.Risk), word(e.Signal), word(e.Action)})
	}
	return rows
}

// CoverageLine is markdown.
func (v view) CoverageLine() string {
	switch c := v.Context.Coverage; {
	case !c.Available && c.Reason != "":
		return inline(wording.Paragraph("Coverage data was not assessed: "+c.Reason, "The test signals are heuristic"))
	case !c.Available:
		return "Coverage data: none found - test signals are heuristic-only."
	case !c.Parsed:
		return "Coverage data: " + escape.Code(c.Source) + " was found but is unreadable, so the test signals are heuristic."
	default:
		return fmt.Sprintf("Coverage data: %s (%s)", escape.Code(c.Source), inline(strings.Replace(c.Format, "cobertura", "Cobertura", 1)))
	}
}

// FocusPointers points to where else the report speaks of a file in the testing table.
func (v view) FocusPointers() string {
	var untrusted, sentences []string
	for _, e := range v.Context.TestFocus.Entries {
		if slices.Contains(v.Context.Finding("untrusted_hotspot").Paths, e.Path) {
			untrusted = append(untrusted, e.Path)
		}
		if slices.ContainsFunc(v.LyingSignals, func(s assess.LyingSignal) bool { return s.Layer == assess.CoverageLayer && s.Path == e.Path }) {
			sentences = append(sentences, "For "+wording.Code(e.Path)+", see also the layer 6 lying signal")
		}
	}
	if len(untrusted) > 0 {
		sentences = append(sentences, "For "+wording.Codes(untrusted, len(untrusted))+", see also the `untrusted_hotspot` finding")
	}
	return wording.Paragraph(sentences...)
}

func (v view) Changed() string {
	c := v.Context
	switch d := c.Diff; {
	case !c.PriorStats:
		return "This is the first snapshot, so there is nothing to compare it with."
	case !c.DiffReliable:
		line := "The comparison with the last run is withheld"
		if c.DiffVersionNote != "" {
			line += ": “" + c.DiffVersionNote + "”"
		}
		if c.DiffTrendReset {
			line += ". The trend starts anew with this run"
		}
		return line + "."
	default:
		return fmt.Sprintf("Among the top ten hotspots: %s graduated, %s regressed, %s new and %s persistent.",
			wording.Whole(d.Graduated), wording.Whole(d.Regressed), wording.Whole(d.New), wording.Whole(d.Persistent))
	}
}

func (v view) Movements() []bullet {
	if !v.Context.Comparable() {
		return nil
	}
	name := func(d assess.Delta) string { return wording.Code(d.Path) }
	signed := func(n float64) string {
		if n > 0 {
			return "+" + wording.Decimal(n)
		}
		return wording.Decimal(n)
	}
	detail := v.Context.DiffDetail
	return slices.DeleteFunc([]bullet{
		{"Graduated", "left the top ten, which need not mean improved.", wording.Each(detail.Graduated, name)},
		{"Regressed", "still in the top ten, and worse.", wording.Each(detail.Regressed, func(d assess.Delta) string {
			return fmt.Sprintf("%s: file-total ccn %s, lines %s, commits %s", name(d), signed(d.CCN), signed(d.LOC), signed(d.Commits))
		})},
		{"New", "entered the top ten.", wording.Each(detail.New, name)},
		{"Persistent", "still in the top ten, and no worse.", wording.Each(detail.Persistent, name)},
	}, func(b bullet) bool { return len(b.Items) == 0 })
}
