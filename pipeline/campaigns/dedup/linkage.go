package dedup

import (
	"math"

	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// edge sums up the pairs of findings between one group and another.
type edge struct {
	// to is a finding of the other group.
	to id
	// sum adds up the likeness of the pairs, and squares its squares.
	sum, squares int64
	// best is the pair that speaks for the groups: the highest score of those to be reviewed, then the most alike.
	best     pair
	score    int32
	likeness likeness.Likeness
}

// textEdge is the edge that a finding's neighbour makes to the group of that neighbour.
func textEdge(from id, n likeness.Neighbour, group id) edge {
	return edge{to: group, sum: int64(n.Likeness), squares: n.Likeness.Square(), best: pairOf(from, n.Text), likeness: n.Likeness}
}

func (t *edge) absorb(other edge) {
	t.sum += other.sum
	t.squares += other.squares
	if other.outranks(t) {
		t.best = other.best
		t.score, t.likeness = other.score, other.likeness
	}
}

func (t *edge) outranks(other *edge) bool {
	switch {
	case t.score != other.score:
		return t.score > other.score
	case t.likeness != other.likeness:
		return t.likeness > other.likeness
	}
	return t.best.compare(other.best) < 0
}

// edgeSums adds up edges by group.
type edgeSums struct {
	// at is one more than a group's position in edges, or 0.
	at    []int32
	edges []edge
}

func (e *Engine) newEdgeSums() *edgeSums { return &edgeSums{at: make([]int32, len(e.findings))} }

func (s *edgeSums) add(t edge) {
	if at := s.at[t.to]; at != 0 {
		s.edges[at-1].absorb(t)
		return
	}
	s.edges = append(s.edges, t)
	s.at[t.to] = int32(len(s.edges))
}

// take returns the sums, which are valid until the next add, and starts afresh.
func (s *edgeSums) take() []edge {
	edges := s.edges
	for _, t := range edges {
		s.at[t.to] = 0
	}
	s.edges = s.edges[:0]
	return edges
}

// linkage is the average likeness of two groups' findings, raised a little for larger groups, whose average is surer.
func linkage(sum int64, sizeA, sizeB int32) float64 {
	pairs := float64(sizeA) * float64(sizeB)
	return float64(sum) / float64(likeness.Whole) / pairs * sizeBonus[min(int(pairs), len(sizeBonus)-1)]
}

func (f *unionFind) linkage(groups pair, sum int64) float64 {
	return linkage(sum, f.size[groups.a], f.size[groups.b])
}

// sizeBonus goes by the number of pairs between two groups.
var sizeBonus = func() (bonus [tuning.MaxSizePairs + 1]float64) {
	for pairs := range bonus {
		bonus[pairs] = math.Pow(float64(pairs), tuning.SizeExponent)
	}
	return bonus
}()

// exclusivity is how much of what resembles one of two groups lies in the other, from 0 to 1.
// It takes the squares of the edge between them, and those of all edges of each.
func exclusivity(between, ofA, ofB int64) float64 {
	return float64(between) / float64(max(min(ofA, ofB), between, 1))
}
