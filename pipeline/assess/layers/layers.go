// Package layers suggests a status for each of the nine layers, and scores them.
package layers

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/survey"
)

// Facts is what suggestions are made from.
type Facts struct {
	*assess.Context
	// Survey is nil without a repository at hand, and NoSurvey then says why.
	Survey   *survey.Survey
	NoSurvey string
}

// staleLimit is how many stale suppressions or disabled tests a Present layer can bear.
const staleLimit = 10

var suggesters = [assess.LayerCount]func(Facts, *draft){
	orientation, liveness, types, linters, structure, pipeline, coverage, review, learning,
}

// Suggest works out one layer.
func Suggest(f Facts, layer int) assess.Suggestion {
	if !f.Archetype.Applies(layer) {
		return assess.Suggestion{Status: assess.NA, Evidence: []string{"The repository has no code for this layer to govern."}}
	}
	d := &draft{}
	if layer >= 2 && f.Survey == nil {
		d.say("No status is suggested: this layer is judged from tracked files, and %s", f.NoSurvey)
	} else {
		suggesters[layer](f, d)
	}
	switch layer {
	case 3:
		measuredSize(f, d)
	case assess.CoverageLayer:
		measuredTests(f, d)
	case 8:
		measuredHabits(f, d)
	}
	d.Judge = judged[layer]
	return d.Suggestion
}

// judged holds what no file can show.
var judged = [assess.LayerCount]string{
	"Whether the instructions and docs are true, which a grade cannot tell.",
	"Whether dead-code candidates are tracked. If they are not, the layer is Partial at best.",
	"Whether the code has domain types and immutable data, or passes strings and maps around.",
	"Whether the limits are low enough to bite.",
	"Whether the rules cover the boundaries that matter.",
	"Whether a failure blocks merging, and whether the skipped tests are more than platform conditions.",
	"Whether the threshold covers the code that matters.",
	"Whether the service is active and comments on design. Only then is the layer Present.",
	"Whether a lesson has ever changed a rule.",
}

// Needs holds what Present needs, and Starts where to begin, for a gap that the facts do not name.
var (
	Needs = [assess.LayerCount]string{
		"Present needs accurate instructions for agents, and current docs that links reach.",
		"Present needs telemetry that an agent can query, and dead-code candidates that are tracked.",
		"Present needs strictly checked types that model the domain.",
		"Present needs a limit on complexity or length that fails CI.",
		"Present needs boundary rules that fail CI.",
		"Present needs build, lint, test and coverage steps whose failure blocks a merge.",
		"Present needs an enforced coverage threshold, and a mutation run that at most 30% of mutants survive.",
		"Present needs a review service that comments on the design of every change.",
		"Present needs a tracked backlog, and lessons that have changed a rule.",
	}
	Starts = [assess.LayerCount]string{
		"the root instruction file and `README.md`", "the runbook, or create `docs/runbook.md`", "the type checker's configuration",
		"the linter's configuration", "the boundary rules, or add one to the linter's configuration", "the CI configuration",
		"the coverage configuration", "the review service's configuration", "the backlog and the latest retrospective, or create `docs/learnings.md`",
	}
)

// draft is a suggestion in the making.
type draft struct{ assess.Suggestion }

func (d *draft) say(format string, args ...any) {
	d.Evidence = append(d.Evidence, wording.Sentence(fmt.Sprintf(format, args...)))
}

// cite names a hit's file, and offers it to the person.
func (d *draft) cite(hit survey.Hit) string {
	if !slices.ContainsFunc(d.Sources, func(s assess.Source) bool { return s.Path == hit.Path }) {
		d.Sources = append(d.Sources, hit.Source)
	}
	return wording.Code(hit.Path)
}

func (d *draft) present(format string, args ...any) {
	d.Status, d.Strength = assess.Present, fmt.Sprintf(format, args...)
}

func (d *draft) lacks(status assess.Status, gap string, remedy assess.Row) {
	d.Status, d.Gap, d.Remedy = status, wording.Sentence(gap), remedy
}

// Score adds up the layers; an unconfirmed one counts as suggested.
func Score(archetype assess.Archetype, layers []assess.Layer) assess.Score {
	score, applicable := assess.Score{Denominator: 8}, 0
	for _, l := range layers {
		if archetype.Applies(l.Number) {
			score.Sum += l.Counted().Points()
			applicable++
		}
	}
	score.Points = min(score.Sum, score.Denominator)
	if archetype.KnowledgeBase() {
		score.Points, score.Denominator = score.Sum, max(1, cmp.Or(archetype.Denominator, float64(applicable)))
	}
	score.Band = assess.BandOf(score.Points, score.Denominator)
	score.Label = score.Band.Name
	if archetype.KnowledgeBase() {
		score.Label = fmt.Sprintf("Knowledge Base · %s (%s)", score.Band.Name, wording.Count(applicable, "applicable layer"))
	}
	return score
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
