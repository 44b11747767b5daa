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

// basis is what an automatic merge rests on.
type basis int

const (
	mergeScore basis = iota
	// alikeText merges only under merge_similar.
	alikeText
	sameWords
	sameResult
)

// link is an automatic merge.
type link struct {
	pair
	basis basis
}

// maxPairs bounds the pairs that share a function, each of which is scored.
const maxPairs = 20_000_000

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
	if pairs <= maxPairs {
		return nil
	}
	return &model.Problem{
		Cause:  fmt.Sprintf("%d pairs of findings share a signal, which is over the limit of %d", pairs, maxPairs),
		Remedy: "Check that no campaign is there many times over, or raise review_score",
	}
}

// score finds every pair at the review score or above, and then the automatic merges, the surest kind first.
func (e *Engine) score() {
	buckets := e.buckets()
	e.scored = make([][]scoredPair, len(e.findings))
	parallel.For(len(e.findings), func(i int) { e.scored[i] = e.scoreFinding(id(i), buckets) })
	e.bridges = e.findBridges()

	groups := e.newUnionFind()
	stated := func(p pair, _ likeness.Likeness) bool { return e.stated(p) && !e.bridge(p) }
	e.automatic = e.mergeCopies(groups)
	e.automatic = append(e.automatic, e.mergeByScore(groups, stated)...)
	// The guards on inferred signals look at the clusters.
	byText := e.findClusters()
	passesGuards := func(p pair, alike likeness.Likeness) bool { return e.guard(p, alike).doubt == noDoubt }
	e.automatic = append(e.automatic, e.mergeByScore(groups, passesGuards)...)
	for _, l := range byText {
		if groups.join(l.pair) {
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
		missing := e.config.ReviewScore - score
		if missing <= 0 || missing <= e.config.PairWeights.Function && signals.Namesakes(&e.profiles[a], &e.profiles[b]) {
			scored = append(scored, scoredPair{b, int32(score), e.adjustedLikeness(a, b)})
		}
	}
	return scored
}

func (e *Engine) pairScore(p pair) int {
	return signals.Score(&e.profiles[p.a], &e.profiles[p.b], e.config.PairWeights)
}

// mergeByScore joins the pairs at the merge score that are allowed, the best first.
func (e *Engine) mergeByScore(groups *unionFind, allowed func(pair, likeness.Likeness) bool) []link {
	group, found := make([]id, len(e.findings)), make([][]edge, len(e.findings))
	for a := range group {
		group[a] = groups.find(id(a))
	}
	parallel.For(len(found), func(i int) {
		for _, s := range e.scored[i] {
			p := pair{id(i), s.other}
			wouldMerge := p.a < p.b && int(s.score) >= e.config.MergeScore && group[p.a] != group[p.b]
			if wouldMerge && allowed(p, s.likeness) {
				found[i] = append(found[i], edge{best: p, score: s.score, likeness: s.likeness})
			}
		}
	})
	edges := slices.Concat(found...)
	slices.SortFunc(edges, func(x, y edge) int {
		if x.score != y.score || x.likeness != y.likeness {
			return cmp.Or(cmp.Compare(y.score, x.score), cmp.Compare(y.likeness, x.likeness))
		}
		return x.best.compare(y.best)
	})
	var links []link
	for _, edge := range edges {
		if roots := groups.roots(edge.best); roots.a != roots.b && !groups.shareCampaign(roots) {
			groups.union(roots)
			links = append(links, link{edge.best, mergeScore})
		}
	}
	return links
}
