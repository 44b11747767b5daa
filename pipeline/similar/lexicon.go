package similar

import (
	"context"

	"auditdesk/pipeline/parallel"
)

// Terms are numbered in shards, each small enough for the processor's cache and for a core of its own.
const shards = 256

func (t term) shard() uint8 { return uint8(t >> aspectBits) }

// batches is how many runs of bags are dealt out to the shards side by side. The result does not depend on it.
const batches = 64

// number gives each term that several bags have an id, and the others -1. It then gives the ids of each bag's terms to use, on all cores.
func (x *Index) number(ctx context.Context, bags []Bag, use func(bag int, ids []int32)) error {
	// places holds, for each batch, first how many of its terms go to each shard and then where they start in uses.
	var places [batches][shards]int
	eachBag := func(do func(i int, next *[shards]int), keep bool) error {
		return parallel.Each(ctx, batches, func() func(int) {
			return func(batch int) {
				next := places[batch]
				for i := batch * len(bags) / batches; i < (batch+1)*len(bags)/batches; i++ {
					do(i, &next)
				}
				if keep {
					places[batch] = next
				}
			}
		})
	}
	if err := eachBag(func(i int, next *[shards]int) { bags[i].count(next) }, true); err != nil {
		return err
	}
	var bounds [shards + 1]int
	for s := range shards {
		bounds[s+1] = bounds[s]
		for batch := range places {
			places[batch][s], bounds[s+1] = bounds[s+1], bounds[s+1]+places[batch][s]
		}
	}
	uses := make([]term, bounds[shards])
	if err := eachBag(func(i int, next *[shards]int) { bags[i].deal(uses, next) }, false); err != nil {
		return err
	}
	var parts [shards]shard
	err := parallel.Each(ctx, shards, func() func(int) {
		var c census
		return func(s int) { parts[s] = c.number(uses[bounds[s]:bounds[s+1]]) }
	})
	if err != nil {
		return err
	}
	var first [shards]int32
	total := 0
	for _, part := range parts {
		total += len(part.terms)
	}
	x.terms, x.spread = make([]term, 0, total), make([]int32, 0, total)
	for s, part := range parts {
		first[s] = int32(len(x.terms))
		x.terms, x.spread = append(x.terms, part.terms...), append(x.spread, part.spread...)
	}
	return eachBag(func(i int, next *[shards]int) { use(i, bags[i].collect(uses, next, &first)) }, false)
}

func (b Bag) count(sizes *[shards]int) {
	for _, t := range b.terms {
		sizes[t.shard()]++
	}
}

func (b Bag) deal(uses []term, next *[shards]int) {
	for _, t := range b.terms {
		uses[next[t.shard()]] = t
		next[t.shard()]++
	}
}

// collect takes back, in the order of dealing, the ids that the shards have put in place of the terms.
func (b Bag) collect(uses []term, next *[shards]int, first *[shards]int32) []int32 {
	ids := make([]int32, len(b.terms))
	for k, t := range b.terms {
		if ids[k] = int32(uses[next[t.shard()]]); ids[k] >= 0 {
			ids[k] += first[t.shard()]
		}
		next[t.shard()]++
	}
	return ids
}

type shard struct {
	terms  []term
	spread []int32
}

// census is one worker's scratch space for numbering shards.
type census struct {
	seen   table
	terms  []term
	counts []int32
}

// number keeps the terms that occur more than once, and puts each one's position among those, or -1, in its place.
func (c *census) number(uses []term) (s shard) {
	c.seen.reset(len(uses))
	terms, counts := c.terms[:0], c.counts[:0]
	for i, t := range uses {
		number, added := c.seen.number(t)
		if added {
			terms, counts = append(terms, t), append(counts, 0)
		}
		counts[number]++
		uses[i] = term(number)
	}
	c.terms, c.counts = terms, counts
	ids := counts
	for number, count := range counts {
		if ids[number] = -1; count > 1 {
			ids[number] = int32(len(s.terms))
			s.terms, s.spread = append(s.terms, terms[number]), append(s.spread, count)
		}
	}
	for i, number := range uses {
		uses[i] = term(ids[number])
	}
	return s
}
