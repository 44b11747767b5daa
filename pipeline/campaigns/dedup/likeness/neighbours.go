package likeness

import (
	"context"
	"math/bits"
	"slices"

	"auditdesk/pipeline/shared/parallel"
)

// Neighbour is another text and its likeness.
type Neighbour struct {
	Text     int32
	Likeness Likeness
}

// These bound the work for one text, so that the whole grows with the number of texts and not with its square.
const (
	// signature is how many of a text's heaviest terms are used to find candidates.
	signature = 64
	// reach is how many texts are read to either side in the list of those that have a term.
	reach = 40
	// nearest is how many candidates have their likeness worked out in full.
	nearest = 40
	// slightest is the likeness of signatures below which a text is no candidate.
	slightest = int32(Whole / 100)
)

// widened doubles a bound for up to 2,000 texts, where there is time for it, and comes down to the bound itself at 4,000.
func (x *Index) widened(bound int) int {
	return min(max(bound*4000/max(len(x.vectors), 1), bound), 2*bound)
}

// Neighbours returns for each text those most like it, in the order of their positions.
// A text is a neighbour of its neighbours, and each likeness is exact.
func (x *Index) Neighbours(ctx context.Context) ([][]Neighbour, error) {
	lists := x.postings()
	candidates := make([][]entry, len(x.vectors))
	err := parallel.Each(ctx, len(candidates), func() func(int) {
		s := search{postings: lists, reach: x.widened(reach), nearest: x.widened(nearest)}
		s.sums, s.touched = make([]int32, len(candidates)), make([]int32, len(candidates)+1)
		return func(i int) { candidates[i] = s.candidates(int32(i), x.signatures[i]) }
	})
	if err != nil {
		return nil, err
	}

	// Each pair is measured once, by its later text.
	earlier := make([][]Neighbour, len(candidates))
	room := make([]int, len(candidates))
	for text, found := range candidates {
		room[text] += len(found)
		for _, other := range found {
			room[other.id]++
		}
	}
	for text := range earlier {
		earlier[text] = make([]Neighbour, 0, room[text])
	}
	for text, found := range candidates {
		for _, other := range found {
			later := max(int32(text), other.id)
			earlier[later] = append(earlier[later], Neighbour{Text: min(int32(text), other.id)})
		}
	}
	order := clustered(candidates)
	err = parallel.Each(ctx, len(order), func() func(int) {
		dense := make([]uint16, len(x.terms))
		return func(at int) {
			i := order[at]
			slices.SortFunc(earlier[i], func(a, b Neighbour) int { return int(a.Text - b.Text) })
			earlier[i] = slices.Compact(earlier[i])
			x.measure(i, earlier[i], dense)
		}
	})
	for text, neighbours := range earlier {
		for _, n := range neighbours {
			earlier[n.Text] = append(earlier[n.Text], Neighbour{int32(text), n.Likeness})
		}
	}
	return earlier, err
}

// clustered orders the texts by their first good candidate. Texts that follow each other then need much the same vectors, which stay in the cache.
func clustered(candidates [][]entry) []int {
	order, first := make([]int, len(candidates)), make([]int, len(candidates))
	for text, found := range candidates {
		order[text], first[text] = text, text
		var best int32
		for _, other := range found {
			if int(other.id) < text && other.weight > best {
				best, first[text] = other.weight, first[other.id]
			}
		}
		if best < 5*slightest {
			first[text] = text
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return first[a] - first[b] })
	return order
}

// measure fills in the likeness of others to a text. Dense is all zero before and after.
func (x *Index) measure(text int, others []Neighbour, dense []uint16) {
	for _, e := range x.vectors[text] {
		dense[e.id] = uint16(e.weight)
	}
	for i, other := range others {
		others[i].Likeness = dot(dense, x.vectors[other.Text])
	}
	for _, e := range x.vectors[text] {
		dense[e.id] = 0
	}
}

// dot takes four entries at a time, so that their fetches overlap.
func dot(dense []uint16, v []entry) Likeness {
	var sum int32
	for ; len(v) >= 4; v = v[4:] {
		sum += int32(dense[v[0].id])*v[0].weight + int32(dense[v[1].id])*v[1].weight +
			int32(dense[v[2].id])*v[2].weight + int32(dense[v[3].id])*v[3].weight
	}
	for _, e := range v {
		sum += int32(dense[e.id]) * e.weight
	}
	return Likeness(sum)
}

// postings lists, for each term, the texts that have it in their signature.
type postings struct {
	// The list of term t is entries[start[t]:start[t+1]], in the order of the texts.
	start   []int32
	entries []entry
}

func (x *Index) postings() postings {
	p := postings{start: make([]int32, len(x.terms)+1)}
	for _, terms := range x.signatures {
		for _, e := range terms {
			p.start[e.id]++
		}
	}
	for id := range x.terms {
		p.start[id+1] += p.start[id]
	}
	p.entries = make([]entry, p.start[len(x.terms)])
	for text, terms := range slices.Backward(x.signatures) {
		for _, e := range terms {
			p.start[e.id]--
			p.entries[p.start[e.id]] = entry{int32(text), e.weight}
		}
	}
	return p
}

// search is the scratch space of one worker. Its sums are all zero between texts.
type search struct {
	postings
	reach, nearest int
	sums           []int32
	touched        []int32
	found          []entry
}

func (s *search) candidates(text int32, terms []entry) []entry {
	sums, touched, met := s.sums, s.touched, 0
	s.found = s.found[:0]
	for _, e := range terms {
		list := s.entries[s.start[e.id]:s.start[e.id+1]]
		if len(list) > 2*s.reach {
			at, _ := slices.BinarySearchFunc(list, text, func(other entry, text int32) int { return int(other.id - text) })
			list = list[min(max(at-s.reach, 0), len(list)-2*s.reach):][:2*s.reach]
		}
		for _, other := range list {
			// Written whether it is new or not, since a branch here cannot be predicted.
			sum := sums[other.id]
			touched[met] = other.id
			if sum == 0 {
				met++
			}
			sums[other.id] = sum + e.weight*other.weight
		}
	}
	for _, other := range touched[:met] {
		if other != text && s.sums[other] >= slightest {
			s.found = append(s.found, entry{other, s.sums[other]})
		}
		s.sums[other] = 0
	}
	return heaviest(s.found, s.nearest)
}

// heaviest returns a copy of the n entries of most weight, without sorting: weights within about 6% count as equal.
func heaviest(entries []entry, n int) []entry {
	// A class is a weight's magnitude and its next four bits.
	class := func(e entry) int {
		shift := max(bits.Len32(uint32(e.weight))-5, 0)
		return shift<<4 + int(e.weight>>shift)
	}
	var counts [29 << 4]int32
	for _, e := range entries {
		counts[class(e)]++
	}
	least, room := len(counts)-1, int32(n)
	for ; least > 0 && counts[least] < room; least-- {
		room -= counts[least]
	}
	kept := make([]entry, 0, min(n, len(entries)))
	for _, e := range entries {
		if c := class(e); c > least {
			kept = append(kept, e)
		} else if c == least && room > 0 && e.weight > 0 {
			kept, room = append(kept, e), room-1
		}
	}
	return kept
}
