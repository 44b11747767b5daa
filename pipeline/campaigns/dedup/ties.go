package dedup

import (
	"math"

	"auditdesk/pipeline/campaigns/dedup/likeness"
)

// tie sums up the pairs of findings between one group and another.
type tie struct {
	// to is a finding of the other group.
	to  id
	sum int64
	// best is the pair that speaks for the groups: the highest score of those to be reviewed, then the most alike.
	best     pair
	score    int32
	likeness likeness.Likeness
}

func (t *tie) absorb(other tie) {
	t.sum += other.sum
	if other.score > t.score || other.score == t.score &&
		(other.likeness > t.likeness || other.likeness == t.likeness && other.best.compare(t.best) < 0) {
		t.best, t.score, t.likeness = other.best, other.score, other.likeness
	}
}

// tally adds up ties by group.
type tally struct {
	// at is one more than a group's position in ties, or 0.
	at   []int32
	ties []tie
}

func (e *Engine) newTally() *tally { return &tally{at: make([]int32, len(e.findings))} }

func (s *tally) add(t tie) {
	if at := s.at[t.to]; at != 0 {
		s.ties[at-1].absorb(t)
		return
	}
	s.ties = append(s.ties, t)
	s.at[t.to] = int32(len(s.ties))
}

// take returns the sums, which are valid until the next add, and starts afresh.
func (s *tally) take() []tie {
	ties := s.ties
	for _, t := range ties {
		s.at[t.to] = 0
	}
	s.ties = s.ties[:0]
	return ties
}

// strength is the average likeness of two groups' findings, raised a little for larger groups, whose average is surer.
func (f *forest) strength(groups pair, sum int64) float64 {
	pairs := float64(f.size[groups.a]) * float64(f.size[groups.b])
	return float64(sum) / float64(likeness.Whole) / pairs * sizeBonus[min(int(pairs), len(sizeBonus)-1)]
}

// sizeBonus goes by the number of pairs between two groups.
var sizeBonus = func() (bonus [65]float64) {
	for pairs := range bonus {
		bonus[pairs] = math.Pow(float64(pairs), 0.1)
	}
	return bonus
}()
