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
	limit := fmt.Sprintf("%s the limit of %d", side, assess.HighCCN)
	return wording.Paragraph(where, "the 95th percentile of complexity per function is "+wording.Decimal(*fn.P95)+", "+limit)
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
		line += fmt.Sprintf(" - **HEAD was %.0f commit(s) behind %s; "+
			"absolute figures are a snapshot and may read low against current code**",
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
	all = append(all, limitsReached(c)...)
	switch {
	case v.HasHeatmap():
		const key = "area is estimated tokens, at about four characters each; darker red is more complex; stronger colour is more churn."
		all = append(all, bullet{Label: "Heatmap key", Text: key})
	case c.HasCode():
		all = append(all, bullet{Text: "The heatmap is left out, because the collector wrote no " + wording.Code(assess.HeatmapFile) + "."})
	default:
		all = append(all, bullet{Text: "The heatmap is left out, because there is no scored code to draw."})
	}
	return all
}

// limitsReached tells what our collector could not measure in full.
func limitsReached(c *assess.Context) []bullet {
	if !c.Own() {
		return nil
	}
	var all []bullet
	for _, anomaly := range c.Doubts() {
		all = append(all, bullet{Label: "Note", Text: wording.Sentence(anomaly.Description)})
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
		Items: wording.Each(hot[:min(3, len(hot))], hotspot),
	}}
}

func hotspot(f assess.FileStats) string {
	worst := "no breakdown by function"
	if f.MaxFnCCN != nil {
		worst = "worst function ccn " + wording.Decimal(*f.MaxFnCCN)
		if f.MaxFnLine > 0 {
			worst += fmt.Sprintf(" (%s, line %.0f)", wording.Code(f.MaxFnName), f.MaxFnLine)
		} else if f.MaxFnName != "" {
			worst += " (" + wording.Code(f.MaxFnName) + ")"
		}
	}
	facts := []string{wording.Count(f.Tokens, "estimated token"), wording.Count(f.LOC, "line")}
	facts = append(facts, "file-total ccn "+wording.Decimal(f.CCN), worst)
	if f.Commits != nil {
		facts = append(facts, wording.Count(*f.Commits, "commit")+" in the window")
	}
	if f.LeftAlone != "" {
		facts = append(facts, "no action as it seems to be "+f.LeftAlone)
	}
	return wording.Code(f.Path) + ": " + strings.Join(facts, ", ")
}

func budget(b *assess.Budget) []bullet {
	if b == nil {
		return nil
	}
	over := "Every file and every top-level subtree fits"
	if b.FilesOver+b.SubtreesOver > 0 {
		over = fmt.Sprintf("%s and %s exceed it", wording.Count(b.FilesOver, "file"), wording.Count(b.SubtreesOver, "top-level subtree"))
		if b.FilesOver == 0 {
			over = "Every file fits, but " + wording.Count(b.SubtreesOver, "top-level subtree exceeds", "top-level subtrees exceed") + " it"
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
