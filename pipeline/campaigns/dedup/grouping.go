package dedup

import (
	"fmt"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/signals"
)

// Groups returns the findings of each unique issue.
func (e *Engine) Groups() [][]*campaigns.Finding { return e.listGroups(e.groups) }

func (e *Engine) listGroups(p *partition) [][]*campaigns.Finding {
	var groups [][]*campaigns.Finding
	for i, group := range p.of {
		if group == id(i) {
			groups = append(groups, e.lookUp(p.members(group)))
		}
	}
	return groups
}

// Group returns the findings that are in one group with f, and f.
func (e *Engine) Group(f *campaigns.Finding) []*campaigns.Finding {
	return e.lookUp(e.groups.members(e.groups.of[e.id(f)]))
}

// Grouping returns the result as it stands.
func (e *Engine) Grouping() campaigns.Grouping {
	result := campaigns.Grouping{Places: make(map[string]campaigns.Place, len(e.findings))}
	for i, f := range e.findings {
		result.Places[f.Key()] = campaigns.Place{File: e.profiles[i].File.String(), Function: e.profiles[i].Function.String()}
	}

	links := map[id][]campaigns.Pair{}
	joined := e.newUnionFind()
	for _, v := range e.sortedVerdicts() {
		if !e.stands(v) {
			continue
		}
		answered := e.describe(v.pair)
		d, _ := e.answers.Latest(KindPair, answered.A.Subject(), answered.B.Subject())
		answered.Answer = v.answer
		answered.Note, answered.By = d.Note, d.By
		result.Answered = append(result.Answered, answered)
		if v.answer == campaigns.Related {
			result.Related = append(result.Related, answered)
		}
		if v.answer == campaigns.Merge && joined.join(v.pair) {
			links[e.groups.of[v.a]] = append(links[e.groups.of[v.a]], answered)
		}
	}
	bases := map[id][]basis{}
	for i, l := range e.automatic {
		if group := e.groups.of[l.a]; e.groups.made[i] {
			links[group] = append(links[group], e.describeLink(l))
			bases[group] = append(bases[group], l.basis)
		}
	}
	for _, findings := range e.Groups() {
		group := e.id(findings[0])
		rationale := e.rationale(links[group], bases[group])
		result.Groups = append(result.Groups, campaigns.Group{Findings: findings, Links: links[group], Rationale: rationale})
	}

	required := e.required()
	for _, c := range e.queue[:required] {
		result.Open = append(result.Open, e.describe(c.pair))
	}
	result.Suggestions = len(e.queue) - required
	result.Left = e.Left()
	return result
}

func (e *Engine) describe(p pair) campaigns.Pair {
	var shared []string
	for _, match := range signals.Compare(&e.profiles[p.a], &e.profiles[p.b], e.config.PairWeights) {
		if match.Same {
			shared = append(shared, match.String())
		}
	}
	score := e.pairScore(p)
	rationale := fmt.Sprintf("score %d", score)
	if len(shared) > 0 {
		rationale += " (" + strings.Join(shared, ", ") + ")"
	}
	rationale += fmt.Sprintf(", texts %.0f%% alike", 100*e.texts.Likeness(int(p.a), int(p.b)).Float())
	return campaigns.Pair{A: e.findings[p.a], B: e.findings[p.b], Score: score, Rationale: rationale}
}

func (e *Engine) describeLink(l link) campaigns.Pair {
	merged := e.describe(l.pair)
	switch l.basis {
	case alikeText:
		merged.Rationale = "on alike text (--merge-similar); " + merged.Rationale
	case sameWords:
		merged.Rationale = "title and text are word for word the same"
	case sameResult:
		result := e.results[l.a]
		merged.Rationale = "the same scanner result: rule " + result.Rule + " at " + result.Place + ", with the same message"
	case mergeScore:
	}
	return merged
}

// rationale gives the one link of a pair in full, and counts the links of a larger group. Each automatic link has a basis.
func (e *Engine) rationale(links []campaigns.Pair, bases []basis) string {
	switch {
	case len(links) == 0:
		return ""
	case len(links) == 1 && len(bases) == 1:
		return "Merged automatically: " + links[0].Rationale
	case len(links) == 1:
		return strings.TrimSuffix("Merged by the reviewer: "+links[0].Rationale+"; "+links[0].Note, "; ")
	}
	counts := map[basis]int{}
	for _, b := range bases {
		counts[b]++
	}
	var parts []string
	count := func(n int, how string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, how))
		}
	}
	count(len(links)-len(bases), "by the reviewer")
	count(counts[sameWords], "automatic as word for word the same")
	count(counts[sameResult], "automatic as the same scanner result")
	count(counts[mergeScore], fmt.Sprintf("automatic at a score of %d or more", e.config.MergeScore))
	count(counts[alikeText], "automatic on alike text")
	return "Merges: " + strings.Join(parts, ", ")
}
