package similar

import (
	"context"

	"auditdesk/pipeline/parallel"
)

// Terms are numbered in shards, each small enough for the processor's cache and for a core of its own.
const shards = 256

func (t term) shard() uint8 { return uint8(t >> aspectBits) }

// number gives each term that several bags have an id, and returns the ids of each bag's terms; the others get -1.
func (x *Index) number(ctx context.Context, bags []Bag) ([][]int32, error) {
	var sizes [shards]int
	total := 0
	for _, bag := range bags {
		total += len(bag.terms)
		for _, t := range bag.terms {
			sizes[t.shard()]++
		}
	}
	var parts [shards]shard
	room := make([]term, total)
	for i, size := range sizes {
		parts[i].uses, room = room[:0:size], room[size:]
	}
	for _, bag := range bags {
		for _, t := range bag.terms {
			part := &parts[t.shard()]
			part.uses = append(part.uses, t)
		}
	}
	err := parallel.Each(ctx, shards, func() func(int) {
		var seen table
		return func(i int) { parts[i].number(&seen) }
	})
	if err != nil {
		return nil, err
	}
	var first, next [shards]int32
	for i, part := range parts {
		first[i] = int32(len(x.terms))
		x.terms, x.spread = append(x.terms, part.terms...), append(x.spread, part.spread...)
	}
	ids, all := make([][]int32, len(bags)), make([]int32, total)
	for i, bag := range bags {
		ids[i], all = all[:len(bag.terms)], all[len(bag.terms):]
		for k, t := range bag.terms {
			at := t.shard()
			id := int32(parts[at].uses[next[at]])
			if next[at]++; id >= 0 {
				id += first[at]
			}
			ids[i][k] = id
		}
	}
	return ids, nil
}

type shard struct {
	// uses has an element for each bag that has a term, in the order of the bags: first the term, then its id.
	uses   []term
	terms  []term
	spread []int32
}

func (s *shard) number(seen *table) {
	seen.reset(len(s.uses))
	terms, counts := make([]term, 0, len(s.uses)/2), make([]int32, 0, len(s.uses)/2)
	for i, t := range s.uses {
		number, added := seen.number(t)
		if added {
			terms, counts = append(terms, t), append(counts, 0)
		}
		counts[number]++
		s.uses[i] = term(number)
	}
	ids := counts
	for number, count := range counts {
		if ids[number] = -1; count > 1 {
			ids[number] = int32(len(s.terms))
			s.terms, s.spread = append(s.terms, terms[number]), append(s.spread, count)
		}
	}
	for i, number := range s.uses {
		s.uses[i] = term(ids[number])
	}
}
