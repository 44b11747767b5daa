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

// typesLayer is the first of the layers that are judged from tracked files.
const typesLayer = 2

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
	if layer >= typesLayer && f.Survey == nil {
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
	d.Judge = advice.Layers[layer].Judge
	return d.Suggestion
}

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
	d.Status = status
	d.Gap, d.Lack = wording.Sentence(gap), gap
	d.Remedy = remedy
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

// TrueFirst compares for a sort that puts true before false.
func TrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
