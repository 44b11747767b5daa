package dedup

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/shared/parallel"
)

// scoredPair is another campaign's finding with which one has the review score or more, or would if their functions of one name were one.
type scoredPair struct {
	other id
	score int32
	// likeness is 0 unless the two are neighbours.
	likeness likeness.Likeness
}

// link is an automatic merge.
type link struct {
	pair
	// byText is the strength of a merge made by merge_similar, and 0 for one made by the score.
	byText float64
}

// mostPairs bounds the pairs that share a function, each of which is scored.
const mostPairs = 20_000_000

func (e *Engine) buckets() map[uint64][]id {
	buckets := map[uint64][]id{}
	for i := range e.profiles {
		for _, key := range e.profiles[i].Keys(e.config.PairWeights, e.config.ReviewScore) {
			buckets[key] = append(buckets[key], id(i))
		}
	}
	return buckets
}

func (e *Engine) checkPairLimit() error {
	pairs := 0
	for _, bucket := range e.buckets() {
		pairs += len(bucket) * (len(bucket) - 1) / 2
	}
	if pairs <= mostPairs {
		return nil
	}
	return &model.Problem{
		Cause:  fmt.Sprintf("%d pairs of findings share a signal, which is over the limit of %d", pairs, mostPairs),
		Remedy: "Check that no campaign is there many times over, or raise review_score",
	}
}

// score finds every pair at the review score or above, and from those the automatic merges.
func (e *Engine) score() {
	buckets := e.buckets()
	e.scored = make([][]scoredPair, len(e.findings))
	parallel.For(len(e.findings), func(i int) { e.scored[i] = e.scoreFinding(id(i), buckets) })

	e.bridges = e.findBridges()
	groups := e.newForest()
	e.automatic = e.mergeByScore(groups, func(p pair, _ likeness.Likeness) bool { return e.stated(p) && !e.bridge(p) })
	families := e.newForest()
	for _, l := range e.automatic {
		families.union(families.roots(l.pair))
	}
	byText := e.mergeByText(families)
	e.redundancy = float64(len(e.automatic)+len(byText)) / float64(max(len(e.findings), 1))
	e.families = make([]family, len(e.findings))
	for i := range e.families {
		root := families.find(id(i))
		e.families[i] = family{root, families.size[root]}
	}
	e.automatic = append(e.automatic, e.mergeByScore(groups, func(p pair, likeness likeness.Likeness) bool {
		return e.guard(p, likeness).doubt == noDoubt
	})...)
	for _, l := range byText {
		if roots := groups.roots(l.pair); e.config.MergeSimilar && roots.a != roots.b {
			groups.union(roots)
			e.automatic = append(e.automatic, l)
		}
	}
	e.groups = nil
}

func (e *Engine) scoreFinding(a id, buckets map[uint64][]id) []scoredPair {
	var others []id
	for _, key := range e.profiles[a].Keys(e.config.PairWeights, e.config.ReviewScore) {
		others = append(others, buckets[key]...)
	}
	slices.Sort(others)
	var scored []scoredPair
	for _, b := range slices.Compact(others) {
		if e.campaign[a] == e.campaign[b] {
			continue
		}
		score := e.pairScore(pair{a, b})
		if short := e.config.ReviewScore - score; short <= 0 || short <= e.config.PairWeights.Function && signals.Namesakes(&e.profiles[a], &e.profiles[b]) {
			scored = append(scored, scoredPair{b, int32(score), e.nearness(a, b)})
		}
	}
	return scored
}

func (e *Engine) pairScore(p pair) int {
	return signals.Score(&e.profiles[p.a], &e.profiles[p.b], e.config.PairWeights)
}

// mergeByScore joins the pairs at the merge score that are allowed, the best first.
func (e *Engine) mergeByScore(groups *forest, allowed func(pair, likeness.Likeness) bool) []link {
	type edge struct {
		a id
		scoredPair
	}
	group, found := make([]id, len(e.findings)), make([][]edge, len(e.findings))
	for a := range group {
		group[a] = groups.find(id(a))
	}
	parallel.For(len(found), func(i int) {
		for _, s := range e.scored[i] {
			if a := id(i); a < s.other && int(s.score) >= e.config.MergeScore && group[a] != group[s.other] && allowed(pair{a, s.other}, s.likeness) {
				found[a] = append(found[a], edge{a, s})
			}
		}
	})
	edges := slices.Concat(found...)
	slices.SortFunc(edges, func(x, y edge) int {
		if x.score != y.score || x.likeness != y.likeness {
			return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(y.likeness, x.likeness))
		}
		return pair{x.a, x.other}.compare(pair{y.a, y.other})
	})
	var links []link
	for _, edge := range edges {
		p := pair{edge.a, edge.other}
		if roots := groups.roots(p); roots.a != roots.b && !groups.clash(roots) {
			groups.union(roots)
			links = append(links, link{pair: p})
		}
	}
	return links
}
