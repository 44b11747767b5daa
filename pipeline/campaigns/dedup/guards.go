package dedup

import (
	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

type doubt int

const (
	noDoubt doubt = iota
	otherFunction
	bridging
	// The doubts from here on are about the texts.
	littleInCommon
	hasRival
	otherCluster
	unsupported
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

// guard lets stated signals merge as they are. Inferred ones need the texts to support them.
func (e *Engine) guard(p pair, alike likeness.Likeness) objection {
	if e.stated(p) {
		if e.bridge(p) {
			return objection{doubt: bridging}
		}
		return objection{}
	}
	switch {
	case signals.OtherFunction(&e.profiles[p.a], &e.profiles[p.b]):
		return objection{doubt: otherFunction}
	case alike.Float() < tuning.MinMergeLikeness:
		return objection{doubt: littleInCommon}
	}
	if found := e.rival(p, alike); found.doubt != noDoubt {
		return found
	}
	switch {
	case alike.Float() < tuning.ClearLikeness && !e.supportedByClusters(p):
		return objection{doubt: unsupported}
	case e.clusters[p.a] != e.clusters[p.b]:
		return objection{doubt: otherCluster}
	}
	return objection{}
}

// supportedByClusters reports whether duplicates abound, as in a contest, and other findings repeat each of the two.
func (e *Engine) supportedByClusters(p pair) bool {
	smaller := min(e.clusters[p.a].size, e.clusters[p.b].size)
	return e.redundancy >= tuning.MinRedundancy && smaller >= tuning.MinClusterSize
}

// rival looks in each finding's campaign for another that fits the partner nearly as well. At most one of them is its duplicate.
func (e *Engine) rival(p pair, likeness likeness.Likeness) objection {
	least := tuning.RivalShare * max(likeness.Float(), tuning.MinMergeLikeness)
	for _, side := range []pair{p, {p.b, p.a}} {
		for _, n := range e.neighbours[side.a] {
			if n.Text != side.b && e.campaign[n.Text] == e.campaign[side.b] && n.Likeness.Float() >= least {
				return objection{hasRival, n.Text, side.a}
			}
		}
	}
	return objection{}
}
