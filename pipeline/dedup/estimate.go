package dedup

import (
	"math"

	"auditdesk/pipeline/signals"
)

// Left estimates how many merges the open questions still hold. Of the questions that would join the same
// groups it counts only the best, each with the chance that its strength has had in judged contests.
func (e *Engine) Left() float64 {
	// even is the strength at which half of all questions are merges. It is lower where duplicates abound.
	even := max(0.30-0.45*e.redundancy, 0.12)
	sets := e.groups.clone()
	left := 0.0
	for _, c := range e.queue {
		if roots := sets.roots(c.pair); roots.a != roots.b && c.need != askedAgain && !sets.clash(roots) {
			sets.union(roots)
			chance := 1 / (1 + math.Pow(even/float64(c.strength), 4))
			if c.need == required && signals.StatedScore(&e.profiles[c.a], &e.profiles[c.b], e.config.PairWeights) >= e.config.ReviewScore {
				// Stated signals make an even chance, whatever the texts.
				chance = max(chance, 0.5)
			}
			left += chance
		}
	}
	return left
}
