package dedup

import (
	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/signals"
)

// What the texts must show before inferred signals merge two findings unasked.
const (
	// leastAlike is the likeness that any such pair needs.
	leastAlike = 0.25
	// plainlyAlike texts need nobody else to bear them out.
	plainlyAlike = 0.45
	// Otherwise duplicates must abound, as in a contest, and the two be in a family of leastFamily findings and among each other's nearest few.
	leastRedundancy = 1.0 / 3
	leastFamily     = 3
	nearestFew      = 8
)

// rivalShare is how much of a pair's likeness or strength makes another pair its rival.
const rivalShare = 0.6

// family is the group that a finding would be in if texts alone merged.
type family struct {
	root id
	size int32
}

type doubt int

const (
	noDoubt doubt = iota
	otherFunction
	bridging
	// The doubts from here on are about the texts.
	littleInCommon
	hasRival
	otherFamily
	notBorneOut
)

// objection is why a pair at the merge score goes to the reviewer.
type objection struct {
	doubt doubt
	// rival fits the finding of nearly as well as its partner does.
	rival, of id
}

// stated reports whether a pair reaches the merge score without any guess.
func (e *Engine) stated(p pair) bool {
	a, b := &e.profiles[p.a], &e.profiles[p.b]
	return signals.StatedScore(a, b, e.config.PairWeights) >= e.config.MergeScore && !signals.OtherFunction(a, b)
}

// guard lets stated signals merge as they are. Inferred ones need the texts to bear them out.
func (e *Engine) guard(p pair, likeness likeness.Likeness) objection {
	switch {
	case e.stated(p) && e.bridge(p):
		return objection{doubt: bridging}
	case e.stated(p):
		return objection{}
	case signals.OtherFunction(&e.profiles[p.a], &e.profiles[p.b]):
		return objection{doubt: otherFunction}
	case likeness.Float() < leastAlike:
		return objection{doubt: littleInCommon}
	case likeness.Float() < plainlyAlike && (e.nearer(p.a, likeness) >= nearestFew || e.nearer(p.b, likeness) >= nearestFew):
		return objection{doubt: notBorneOut}
	}
	if found := e.rival(p, likeness); found.doubt != noDoubt {
		return found
	}
	switch family := e.families[p.a]; {
	case likeness.Float() < plainlyAlike && (e.redundancy < leastRedundancy || min(family.size, e.families[p.b].size) < leastFamily):
		return objection{doubt: notBorneOut}
	case family != e.families[p.b]:
		return objection{doubt: otherFamily}
	}
	return objection{}
}

// nearer counts the neighbours of a finding that are more alike than this, up to nearestFew.
func (e *Engine) nearer(a id, likeness likeness.Likeness) int {
	count := 0
	for _, n := range e.near[a] {
		if n.Likeness > likeness {
			if count++; count == nearestFew {
				break
			}
		}
	}
	return count
}

// rival looks in each finding's campaign for another that fits the partner nearly as well. At most one of them is its duplicate.
func (e *Engine) rival(p pair, likeness likeness.Likeness) objection {
	least := rivalShare * max(likeness.Float(), leastAlike)
	for _, side := range []pair{p, {p.b, p.a}} {
		for _, n := range e.near[side.a] {
			if n.Text != side.b && e.campaign[n.Text] == e.campaign[side.b] && n.Likeness.Float() >= least {
				return objection{hasRival, n.Text, side.a}
			}
		}
	}
	return objection{}
}
