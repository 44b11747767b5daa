package actions

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/layers"
)

const maxStrengths = 5

// strength is a clause that cites evidence, with a label for the list.
type strength struct{ label, clause string }

// strengths lists what is in place, best first.
func (p *Planner) strengths() []strength {
	var all []strength
	for _, l := range p.Layers {
		if l.Status != assess.Present {
			continue
		}
		s := strength{assess.LayerName(l.Number), l.Suggestion.Strength}
		if basis, _, _ := strings.Cut(l.Basis, ". "); basis != "" {
			s = strength{"", fmt.Sprintf("%s is Present (%s)", s.label, strings.TrimSuffix(basis, "."))}
		} else if s.clause == "" {
			s = strength{"", s.label + " is confirmed as Present"}
		}
		all = append(all, s)
	}
	if safe := slices.DeleteFunc(slices.Clone(p.Finding(refactorBoundary).Paths), p.Repo.Gone); len(safe) > 0 {
		all = append(all[:min(len(all), maxStrengths-1)], strength{"Safe to delegate alone",
			fmt.Sprintf("edits made in %s stay there", wording.Codes(safe, 5))})
	}
	if zero := p.Layers[0]; zero.Status != assess.Present || zero.Suggestion.Status != assess.Present {
		if assess.GoodGrade(p.InstructionsGrade) {
			all = append(all, strength{"Instructions", layers.MainInstructions(p.Context) + " grades " + p.InstructionsGrade})
		}
		if g := p.DocGraph; g.Navigable() {
			all = append(all, strength{"Navigable docs", fmt.Sprintf("links reach %s of %s", wording.Percent(g.Reachability), wording.Count(g.Curated(), "doc"))})
		}
	}
	if fn := p.Stats.PerFunction(); fn.Known() && *fn.P95 < assess.WatchCCN {
		all = append(all, strength{"Simple functions", fmt.Sprintf("95%% of %s have a cyclomatic complexity of %s or less",
			wording.Count(p.Stats.FnCCN.Functions, "function"), wording.Decimal(*fn.P95))})
	}
	if p.HasCode() && p.Summary.Tokens.Budget != nil {
		if b := p.Summary.Tokens.Budget; b.Total <= b.Budget {
			all = append(all, strength{"Size", fmt.Sprintf("all the code, at about %s, fits one context window", wording.Count(b.Total, "token"))})
		}
	}
	return all[:min(len(all), maxStrengths)]
}

// Strengths gives up to five bullets.
func (p *Planner) Strengths() []string {
	return wording.Each(p.strengths(), func(s strength) string {
		return wording.Sentence(strings.TrimPrefix(s.label+": "+s.clause, ": "))
	})
}

// Summarize words the best strengths, the main step and, after a comparable run, one movement.
func (p *Planner) Summarize(r *assess.Report) string {
	return wording.Paragraph(p.opening(r), p.mainStep(r), p.movement(r))
}

func (p *Planner) opening(r *assess.Report) string {
	clauses := wording.Each(p.strengths(), func(s strength) string { return s.clause })
	name := wording.Code(r.Name)
	switch {
	case len(clauses) > 1:
		return fmt.Sprintf("In %s, %s, and %s", name, clauses[0], clauses[1])
	case len(clauses) == 1:
		return fmt.Sprintf("In %s, %s", name, clauses[0])
	case p.HasCode():
		return fmt.Sprintf("This run scored %s in %s", wording.Count(p.Summary.FilesScored, "source file"), name)
	case p.DocGraph.Available:
		return fmt.Sprintf("This run found %s in %s", wording.Count(p.DocGraph.Curated(), "doc"), name)
	}
	return fmt.Sprintf("%s scores %.1f of %s", name, r.Score.Points, wording.Whole(r.Score.Denominator))
}

func (p *Planner) mainStep(r *assess.Report) string {
	if len(r.Rows) == 0 {
		return fmt.Sprintf("At %.1f of %s, no confirmed gap or attention path is left to act on", r.Score.Points, wording.Whole(r.Score.Denominator))
	}
	row := r.Rows[0]
	if row.Path == "" {
		return fmt.Sprintf("The main blind spot is %s, and the step that closes it is to %s", assess.LayerName(*row.Layer), row.Worded())
	}
	if asked, generated := row.Asked(); generated {
		return fmt.Sprintf("The main step, for %s, is to %s", wording.Code(row.Path), asked)
	}
	return "The main step is this: " + row.Action
}

func (p *Planner) movement(r *assess.Report) string {
	if !p.Comparable() {
		return ""
	}
	before := slices.Clone(p.Layers)
	whole := len(r.Unconfirmed()) == 0
	for i := range before {
		before[i].Status = assess.Stored(r.Previous, i).Status
		whole = whole && before[i].Status != "" && (before[i].Status == assess.NA) == (p.Layers[i].Status == assess.NA)
	}
	if then := layers.Score(p.Archetype, before).Points; whole && then != r.Score.Points {
		moved := "fell"
		if r.Score.Points > then {
			moved = "rose"
		}
		return fmt.Sprintf("Since the last run the score %s from %.1f to %.1f", moved, then, r.Score.Points)
	}
	for i, l := range p.Layers {
		if was := before[i].Status; was != "" && l.Status != "" && was != l.Status {
			return fmt.Sprintf("Since the last run %s went from %s to %s", assess.LayerName(i), was.Label(), l.Status.Label())
		}
	}
	d := p.Diff
	if d == (assess.DiffCounts{}) {
		return ""
	}
	return fmt.Sprintf("Since the last run, %s left the top ten hotspots, %s entered and %s got worse",
		wording.Count(d.Graduated, "file"), wording.Whole(d.New), wording.Whole(d.Regressed))
}

// sizeableDocs is the number of docs from which pages may contradict each other unnoticed.
const sizeableDocs = 10

// Opportunities lists what found no room in the table, then what was not checked, then the files to watch.
func (p *Planner) Opportunities(rest []assess.Row) []string {
	var lines []string
	grouped := map[string]bool{}
	for _, row := range rest {
		if row.Path == "" {
			line := wording.Sentence(fmt.Sprintf("Layer %d: %s", *row.Layer, row.Worded()))
			if l := p.Layers[*row.Layer]; strings.HasPrefix(row.ID, "layer/") {
				line = wording.Paragraph(fmt.Sprintf("Layer %d is %s", l.Number, l.Counted().Label()), l.Gap, "Next step: "+row.Worded())
			}
			lines = append(lines, line)
			continue
		}
		// Paths with one finding share a line.
		var paths []string
		for _, other := range rest {
			if other.Path != "" && other.Finding == row.Finding && !grouped[other.Path] {
				paths, grouped[other.Path] = append(paths, other.Path), true
			}
		}
		if len(paths) > 0 {
			asked, _ := row.Asked()
			lines = append(lines, wording.Sentence("For "+wording.Codes(paths, len(paths))+", "+asked))
		}
	}
	for _, tool := range p.DeadCode.Tools {
		if tool.Status != "ran" {
			lines = append(lines, wording.Sentence(fmt.Sprintf("The dead-code tool %s did not run: %s", wording.Code(tool.Name), assess.Scan{Reason: tool.Reason}.Why())))
		}
	}
	if g := p.DocGraph; g.Available && g.Curated() >= sizeableDocs {
		lines = append(lines, fmt.Sprintf("The %s were not checked for contradictions between pages.", wording.Count(g.Curated(), "doc")))
	}
	if watch := p.watched(); len(watch) > 0 {
		lines = append(lines, fmt.Sprintf("At the Watch level, but under the limits of ccn %d for a function and %s lines for a file: %s. Annotate the hard parts rather than split %s.",
			assess.HighMaxCCN, wording.Whole(assess.HighMaxLOC), wording.Some(watch, 5), wording.Agree(len(watch), "the file", "the files")))
	}
	return lines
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
		case worst >= assess.WatchMaxCCN:
			files = append(files, fmt.Sprintf("%s (worst function %s)", wording.Code(f.Path), wording.Decimal(worst)))
		case f.LOC >= assess.WatchMaxLOC:
			files = append(files, fmt.Sprintf("%s (%s)", wording.Code(f.Path), wording.Count(f.LOC, "line")))
		}
	}
	return files
}
