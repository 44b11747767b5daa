package similar

import (
	"cmp"
	"context"
	"slices"

	"auditdesk/pipeline/parallel"
)

// Neighbour is another text and its likeness.
type Neighbour struct {
	Text     int32
	Likeness Likeness
}

// These bound the work for one text, so that the whole grows with the number of texts and not with its square.
const (
	// nearest is how many candidates have their likeness worked out in full.
	nearest = 64
	// mostPostings is how many entries of the index are read to find them, rarest terms first.
	mostPostings = 6000
)

// Neighbours returns for each text those most like it, in the order of their positions.
// A text is a neighbour of its neighbours, and each likeness is exact.
func (x *Index) Neighbours(ctx context.Context) ([][]Neighbour, error) {
	postings := x.postings()
	found := make([][]Neighbour, len(x.vectors))
	err := parallel.Each(ctx, len(found), func() func(int) {
		s := search{Index: x, postings: postings, sums: make([]int32, len(found)), dense: make([]uint16, len(x.terms))}
		return func(i int) { found[i] = s.around(int32(i)) }
	})
	if err != nil {
		return nil, err
	}
	return mutual(found), nil
}

func (x *Index) postings() [][]entry {
	total := 0
	for _, vector := range x.vectors {
		total += len(vector)
	}
	room := make([]entry, total)
	postings := make([][]entry, len(x.terms))
	for id, spread := range x.spread {
		postings[id], room = room[:0:spread], room[spread:]
	}
	for text, vector := range x.vectors {
		for _, e := range vector {
			postings[e.id] = append(postings[e.id], entry{int32(text), e.weight})
		}
	}
	return postings
}

// search is the scratch space of one worker. Its sums and dense are all zero between texts.
type search struct {
	*Index
	postings [][]entry
	sums     []int32
	dense    []uint16
	touched  []int32
	order    []uint64
}

func (s *search) around(text int32) []Neighbour {
	candidates := s.candidates(text)
	for _, e := range s.vectors[text] {
		s.dense[e.id] = uint16(e.weight)
	}
	found := make([]Neighbour, len(candidates))
	for i, other := range candidates {
		var sum int32
		for _, e := range s.vectors[other] {
			sum += int32(s.dense[e.id]) * e.weight
		}
		found[i] = Neighbour{other, Likeness(sum)}
	}
	for _, e := range s.vectors[text] {
		s.dense[e.id] = 0
	}
	return found
}

// candidates returns the texts that share most of a text's rarer terms.
func (s *search) candidates(text int32) []int32 {
	vector := s.vectors[text]
	s.order, s.touched = s.order[:0], s.touched[:0]
	for k, e := range vector {
		if e.weight > 0 {
			s.order = append(s.order, uint64(s.spread[e.id])<<32|uint64(k))
		}
	}
	slices.Sort(s.order)
	read := 0
	for _, key := range s.order {
		if read >= mostPostings {
			break
		}
		e := vector[uint32(key)]
		read += len(s.postings[e.id])
		for _, other := range s.postings[e.id] {
			if s.sums[other.id] == 0 && other.weight > 0 {
				s.touched = append(s.touched, other.id)
			}
			s.sums[other.id] += e.weight * other.weight
		}
	}
	s.order = s.order[:0]
	for _, other := range s.touched {
		if other != text {
			s.order = append(s.order, uint64(s.sums[other])<<32|uint64(other))
		}
		s.sums[other] = 0
	}
	slices.Sort(s.order)
	s.touched = s.touched[:0]
	for _, key := range s.order[max(len(s.order)-nearest, 0):] {
		s.touched = append(s.touched, int32(uint32(key)))
	}
	return s.touched
}

// mutual adds each link's reverse.
func mutual(found [][]Neighbour) [][]Neighbour {
	all := make([][]Neighbour, len(found))
	for text, neighbours := range found {
		all[text] = append(make([]Neighbour, 0, 2*len(neighbours)), neighbours...)
	}
	for text, neighbours := range found {
		for _, n := range neighbours {
			all[n.Text] = append(all[n.Text], Neighbour{int32(text), n.Likeness})
		}
	}
	for text := range all {
		slices.SortFunc(all[text], func(a, b Neighbour) int { return cmp.Compare(a.Text, b.Text) })
		all[text] = slices.Compact(all[text])
	}
	return all
}
