package actions

import (
	"cmp"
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
	if safe := slices.DeleteFunc(slices.Clone(p.Finding(assess.RefactorBoundary).Paths), p.Repo.Gone); len(safe) > 0 {
		all = append(all[:min(len(all), maxStrengths-1)], strength{"Safe to delegate alone",
			fmt.Sprintf("edits made in %s stay there", wording.Codes(safe, 5))})
	}
	if zero := p.Layers[0]; zero.Status != assess.Present || zero.Suggestion.Status != assess.Present {
		if assess.GoodGrade(p.InstructionsGrade) {
			all = append(all, strength{"Instructions", layers.MainInstructions(p.Context) + " grades " + p.InstructionsGrade})
		}
		if g := p.DocGraph; g.Navigable() {
			all = append(all, strength{"Navigable docs", g.Reach()})
		}
	}
	if fn := p.Stats.PerFunction(); fn.Known() && *fn.P95 < assess.WatchCCN {
		all = append(all, strength{"Simple functions", fmt.Sprintf("95%% of %s have a cyclomatic complexity of %s or less",
			wording.Count(p.Stats.FnCCN.Functions, "function"), wording.Decimal(*fn.P95))})
	}
	if p.HasCode() && p.Summary.Tokens.Budget != nil {
		if b := p.Summary.Tokens.Budget; b.Total <= b.Budget {
			all = append(all, strength{"Size", "all the code fits one context window, at about " + wording.Count(b.Total, "token")})
		}
	}
	return all[:min(len(all), maxStrengths)]
}

// Strengths gives up to five bullets.
func (p *Planner) Strengths() []string {
	return wording.Each(p.strengths(), func(s strength) string {
		if s.label == "" {
			return wording.Sentence(s.clause)
		}
		return wording.Sentence(s.label + ": " + s.clause)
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
		return fmt.Sprintf("%s has two things going for it: %s, and %s", name, clauses[0], clauses[1])
	case len(clauses) == 1:
		return fmt.Sprintf("%s has one thing going for it: %s", name, clauses[0])
	case p.HasCode():
		return fmt.Sprintf("This run scored %s in %s", wording.Count(p.Summary.FilesScored, "source file"), name)
	case p.DocGraph.Available:
		return fmt.Sprintf("This run found %s in %s", wording.Count(p.DocGraph.Curated(), "doc"), name)
	}
	return fmt.Sprintf("%s scores %.1f of %s", name, r.Score.Points, wording.Whole(r.Score.Denominator))
}

func (p *Planner) mainStep(r *assess.Report) string {
	if len(r.Rows) == 0 {
		score := fmt.Sprintf("%.1f of %s", r.Score.Points, wording.Whole(r.Score.Denominator))
		return "At " + score + ", no confirmed gap or attention path is left to act on"
	}
	row := r.Rows[0]
	if row.Edited {
		return "The assessor puts this first: " + row.Action
	}
	step := row.Headline
	if asked, hasTarget := row.Asked(); step == "" && hasTarget {
		step = asked + ", starting with " + wording.Code(row.Target)
	}
	sentence := "The most useful next step is to " + cmp.Or(step, row.Action)
	if row.Harm != "" {
		sentence += "; until then, " + row.Harm
	}
	return sentence
}

func (p *Planner) movement(r *assess.Report) string {
	if !p.Comparable() {
		return ""
	}
	before := slices.Clone(p.Layers)
	// Two scores can be compared only if they count the same layers.
	sameLayers := len(r.Unconfirmed()) == 0
	for i := range before {
		before[i].Status = assess.Stored(r.Previous, i).Status
		appliesAsBefore := (before[i].Status == assess.NA) == (p.Layers[i].Status == assess.NA)
		if before[i].Status == "" || !appliesAsBefore {
			sameLayers = false
		}
	}
	if then := layers.Score(p.Archetype, before).Points; sameLayers && then != r.Score.Points {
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
