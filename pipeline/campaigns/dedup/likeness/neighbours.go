package likeness

import (
	"context"
	"math/bits"
	"slices"

	"auditdesk/pipeline/campaigns/dedup/tuning"
	"auditdesk/pipeline/shared/parallel"
)

// Neighbour is another text and its likeness.
type Neighbour struct {
	Text     int32
	Likeness Likeness
}

// minCandidate is the likeness of signatures below which a text is no candidate.
var minCandidate = int32(Of(tuning.MinSignatureLikeness))

// widened raises a bound on the search, up to double, where the texts are so few that there is time for it.
func (x *Index) widened(bound int) int {
	scaled := bound * tuning.FullBoundsAt / max(len(x.vectors), 1)
	return min(max(scaled, bound), 2*bound)
}

// Neighbours returns for each text those most like it, in the order of their positions.
// A text is a neighbour of its neighbours, and each likeness is exact.
func (x *Index) Neighbours(ctx context.Context) ([][]Neighbour, error) {
	candidates, err := x.candidates(ctx)
	if err != nil {
		return nil, err
	}
	// Each pair is measured once, by its later text, and then copied to the earlier.
	neighbours := earlierTexts(candidates)
	order := cacheOrder(candidates)
	err = parallel.Each(ctx, len(order), func() func(int) {
		dense := make([]uint16, len(x.terms))
		return func(at int) {
			text := order[at]
			slices.SortFunc(neighbours[text], func(a, b Neighbour) int { return int(a.Text - b.Text) })
			neighbours[text] = slices.Compact(neighbours[text])
			x.measure(text, neighbours[text], dense)
		}
	})
	for text, earlier := range neighbours {
		for _, n := range earlier {
			neighbours[n.Text] = append(neighbours[n.Text], Neighbour{int32(text), n.Likeness})
		}
	}
	return neighbours, err
}

// candidates returns for each text those whose signatures are most like its own.
func (x *Index) candidates(ctx context.Context) ([][]entry, error) {
	lists := x.postings()
	texts := len(x.vectors)
	candidates := make([][]entry, texts)
	err := parallel.Each(ctx, texts, func() func(int) {
		s := search{
			postings: lists, reach: x.widened(tuning.PostingsReach), nearest: x.widened(tuning.Candidates),
			sums: make([]int32, texts), touched: make([]int32, texts+1),
		}
		return func(i int) { candidates[i] = s.candidates(int32(i), x.signatures[i]) }
	})
	return candidates, err
}

// earlierTexts lists each pair of candidates under its later text, with room for that text's later neighbours too.
func earlierTexts(candidates [][]entry) [][]Neighbour {
	room := make([]int, len(candidates))
	for text, found := range candidates {
		room[text] += len(found)
		for _, other := range found {
			room[other.id]++
		}
	}
	earlier := make([][]Neighbour, len(candidates))
	for text := range earlier {
		earlier[text] = make([]Neighbour, 0, room[text])
	}
	for text, found := range candidates {
		for _, other := range found {
			later := max(int32(text), other.id)
			earlier[later] = append(earlier[later], Neighbour{Text: min(int32(text), other.id)})
		}
	}
	return earlier
}

// cacheOrder sorts the texts by their first good candidate.
// Texts that follow each other then need much the same vectors, which stay in the cache.
func cacheOrder(candidates [][]entry) []int {
	order := make([]int, len(candidates))
	leader := make([]int, len(candidates))
	for text, found := range candidates {
		order[text], leader[text] = text, text
		best := 5 * minCandidate
		for _, other := range found {
			if int(other.id) < text && other.weight > best {
				best, leader[text] = other.weight, leader[other.id]
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return leader[a] - leader[b] })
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
	sums, touched := s.sums, s.touched
	met := 0
	s.found = s.found[:0]
	for _, e := range terms {
		list := s.entries[s.start[e.id]:s.start[e.id+1]]
		if len(list) > 2*s.reach {
			at, _ := slices.BinarySearchFunc(list, text, func(other entry, text int32) int { return int(other.id - text) })
			from := min(max(at-s.reach, 0), len(list)-2*s.reach)
			list = list[from : from+2*s.reach]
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
		if other != text && s.sums[other] >= minCandidate {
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
			kept = append(kept, e)
			room--
		}
	}
	return kept
}
