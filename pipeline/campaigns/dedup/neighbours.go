package dedup

import (
	"context"
	"slices"

	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/tuning"
	"auditdesk/pipeline/shared/parallel"
)

// adjust lowers a pair's likeness where either finding has a better match in the other's campaign.
// A campaign reports a bug once, so the second best of its findings is most likely another bug.
func (e *Engine) adjust(ctx context.Context, near [][]likeness.Neighbour) ([][]likeness.Neighbour, error) {
	shares := make([][]float32, len(near))
	err := parallel.Each(ctx, len(near), func() func(int) {
		best := make([]likeness.Likeness, e.campaigns)
		return func(a int) {
			near[a] = slices.DeleteFunc(near[a], func(n likeness.Neighbour) bool { return e.otherOccurrence(id(a), n.Text) })
			clear(best)
			for _, n := range near[a] {
				best[e.campaign[n.Text]] = max(best[e.campaign[n.Text]], n.Likeness, 1)
			}
			shares[a] = make([]float32, len(near[a]))
			for i, n := range near[a] {
				shares[a][i] = float32(n.Likeness) / float32(best[e.campaign[n.Text]])
			}
		}
	})
	if err != nil {
		return nil, err
	}
	// Neighbours are mutual and in order, so going through the findings in order meets each list from its start.
	weakest := likeness.Of(tuning.MinNeighbourLikeness)
	met := make([]int, len(near))
	for a, neighbours := range near {
		for i, n := range neighbours {
			both := shares[a][i] * shares[n.Text][met[n.Text]]
			met[n.Text]++
			neighbours[i].Likeness = likeness.Likeness(float64(n.Likeness) * float64(both))
		}
		near[a] = slices.DeleteFunc(neighbours, func(n likeness.Neighbour) bool { return n.Likeness < weakest })
	}
	return near, nil
}

// adjustedLikeness is the adjusted likeness of two findings, or 0 if they are not neighbours.
func (e *Engine) adjustedLikeness(a, b id) likeness.Likeness {
	at, ok := slices.BinarySearchFunc(e.neighbours[a], b, func(n likeness.Neighbour, b id) int { return int(n.Text - b) })
	if !ok {
		return 0
	}
	return e.neighbours[a][at].Likeness
}
