package dedup

import (
	"math"

	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// chance is how often a question of this linkage has been a merge in judged contests.
func (e *Engine) chance(c candidate) float64 {
	// even is the linkage at which half of all questions are merges. It is lower where duplicates abound.
	even := max(tuning.EvenLinkage-tuning.EvenSlope*e.redundancy, tuning.MinEvenLinkage)
	chance := 1 / (1 + math.Pow(even/float64(c.linkage), tuning.Steepness))
	if c.need == required && signals.StatedScore(&e.profiles[c.a], &e.profiles[c.b], e.config.PairWeights) >= e.config.ReviewScore {
		// Stated signals make an even chance, whatever the texts.
		return max(chance, 0.5)
	}
	return chance
}

// Left estimates how many merges the open questions still hold. Of the questions that would join the same groups it counts only the best.
func (e *Engine) Left() float64 {
	sets := e.groups.clone()
	left := 0.0
	for _, c := range e.queue {
		if roots := sets.roots(c.pair); roots.a != roots.b && c.need != askedAgain && !sets.shareCampaign(roots) {
			sets.union(roots)
			left += e.chance(c)
		}
	}
	return left
}

// spared plays the required questions through with the likelier answer to each, and counts those that are settled before their turn.
func (e *Engine) spared() int {
	open, sets := e.queue[:e.required()], e.groups.clone()
	apart := map[pair]bool{}
	asked := 0
	for _, c := range open {
		switch roots := sets.roots(c.pair); {
		case c.need == askedAgain:
			asked++
		case roots.a == roots.b || apart[roots]:
		case !sets.shareCampaign(roots) && e.chance(c) >= 0.5:
			sets.union(roots)
			asked++
		default:
			apart[roots] = true
			asked++
		}
	}
	return len(open) - asked
}
