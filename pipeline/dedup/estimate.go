package dedup

import "math"

// Left estimates how many merges the open questions still hold. Of the questions that would join the same
// groups it counts only the best, each with the chance that its strength has had in judged contests.
func (e *Engine) Left() float64 {
	even := e.evenChance()
	sets := e.groups.clone()
	left := 0.0
	for _, c := range e.queue {
		if roots := sets.roots(c.pair); roots.a != roots.b && c.need != askedAgain && !sets.clash(roots) {
			sets.union(roots)
			left += 1 / (1 + math.Pow(even/float64(c.strength), 4))
		}
	}
	return left
}

// evenChance is the strength at which half of all questions are merges. It is lower where duplicates abound.
func (e *Engine) evenChance() float64 {
	repeats := 0
	for i, family := range e.families {
		if family.root != id(i) {
			repeats++
		}
	}
	return max(0.30-0.45*float64(repeats)/float64(len(e.families)), 0.12)
}
