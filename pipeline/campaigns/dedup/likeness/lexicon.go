package likeness

import (
	"context"
	"slices"

	"auditdesk/pipeline/shared/parallel"
)

// This file numbers the terms of all bags, and counts the bags that have each. One table for millions of terms would
// fit no cache and use one core, and start-up would take 70% longer. So the terms are partitioned by hash, as in a
// radix sort: every use of a term is copied to its shard, each shard is numbered by itself, and the bags read their
// numbers back in the order in which they were copied.

const (
	shards = 256
	// batches is how many runs of bags are copied side by side. The result does not depend on it.
	batches = 64
)

func (t term) shard() uint8 { return uint8(t >> aspectBits) }

// termID is a term's number, and the count of bags that have it. The number means nothing where that count is 1.
type termID struct{ id, frequency int32 }

// pack makes a termID fit in the place of the term that it stands for, which saves a second array.
func (n termID) pack() term { return term(n.frequency)<<32 | term(n.id) }

func unpack(t term) termID { return termID{id: int32(t), frequency: int32(t >> 32)} }

// cursors holds a position for each shard.
type cursors [shards]int

// sharding is the uses of all terms, sorted by shard.
type sharding struct {
	bags []Bag
	uses []term
	// Shard s is uses[bounds[s]:bounds[s+1]]. Within it, the terms of a batch begin at starts[batch][s].
	bounds [shards + 1]int
	starts [batches]cursors
}

// number gives each term that several bags have an id, and then calls use with each bag's terms, on all cores.
func (x *Index) number(ctx context.Context, bags []Bag, use func(bag int, ids []termID)) error {
	s := &sharding{bags: bags}
	s.layOut()
	if err := s.eachBag(ctx, s.copyIn); err != nil {
		return err
	}
	var shared [shards][]term
	err := parallel.Each(ctx, shards, func() func(int) {
		var counter shardCounter
		return func(shard int) { shared[shard] = counter.number(s.uses[s.bounds[shard]:s.bounds[shard+1]]) }
	})
	if err != nil {
		return err
	}
	var firstID [shards]int32
	for shard, terms := range shared {
		firstID[shard] = int32(len(x.terms))
		x.terms = append(x.terms, terms...)
	}
	x.terms = slices.Clip(x.terms)
	return s.eachBag(ctx, func(bag int, next *cursors) { use(bag, s.readBack(bag, next, &firstID)) })
}

// batch returns the first bag of a batch, and the first after it.
func (s *sharding) batch(batch int) (from, to int) {
	return batch * len(s.bags) / batches, (batch + 1) * len(s.bags) / batches
}

// layOut makes room in each shard for the terms of each batch.
func (s *sharding) layOut() {
	var sizes [batches]cursors
	parallel.For(batches, func(batch int) {
		from, to := s.batch(batch)
		for _, bag := range s.bags[from:to] {
			for _, t := range bag.terms {
				sizes[batch][t.shard()]++
			}
		}
	})
	end := 0
	for shard := range shards {
		for batch := range batches {
			s.starts[batch][shard] = end
			end += sizes[batch][shard]
		}
		s.bounds[shard+1] = end
	}
	s.uses = make([]term, end)
}

// eachBag visits the bags of each batch in order, with the places of their terms.
func (s *sharding) eachBag(ctx context.Context, visit func(bag int, next *cursors)) error {
	return parallel.Each(ctx, batches, func() func(int) {
		return func(batch int) {
			next := s.starts[batch]
			from, to := s.batch(batch)
			for bag := from; bag < to; bag++ {
				visit(bag, &next)
			}
		}
	})
}

func (s *sharding) copyIn(bag int, next *cursors) {
	for _, t := range s.bags[bag].terms {
		s.uses[next[t.shard()]] = t
		next[t.shard()]++
	}
}

func (s *sharding) readBack(bag int, next *cursors, firstID *[shards]int32) []termID {
	ids := make([]termID, len(s.bags[bag].terms))
	for i, t := range s.bags[bag].terms {
		ids[i] = unpack(s.uses[next[t.shard()]])
		ids[i].id += firstID[t.shard()]
		next[t.shard()]++
	}
	return ids
}

// shardCounter is one worker's scratch space for numbering shards.
type shardCounter struct {
	seen  table
	terms []term
	ids   []termID
}

// number returns the terms that occur more than once, and replaces each use with its termID among those.
func (c *shardCounter) number(uses []term) (shared []term) {
	c.seen.reset(len(uses))
	c.terms, c.ids = c.terms[:0], c.ids[:0]
	for i, t := range uses {
		number, added := c.seen.number(t)
		if added {
			c.terms = append(c.terms, t)
			c.ids = append(c.ids, termID{})
		}
		c.ids[number].frequency++
		uses[i] = term(number)
	}
	for number, n := range c.ids {
		if n.frequency > 1 {
			c.ids[number].id = int32(len(shared))
			shared = append(shared, c.terms[number])
		}
	}
	for i, number := range uses {
		uses[i] = c.ids[number].pack()
	}
	return shared
}
