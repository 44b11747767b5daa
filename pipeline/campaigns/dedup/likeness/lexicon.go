package likeness

import (
	"context"
	"slices"

	"auditdesk/pipeline/shared/parallel"
)

// Terms are numbered in shards, each small enough for the processor's cache and for a core of its own.
const shards = 256

func (t term) shard() uint8 { return uint8(t >> aspectBits) }

// batches is how many runs of bags are dealt out to the shards side by side. The result does not depend on it.
const batches = 64

// number gives each term that several bags have an id, and then calls use with each bag's terms, on all cores.
func (x *Index) number(ctx context.Context, bags []Bag, use func(bag int, ids []numbered)) error {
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
	var parts [shards][]term
	err := parallel.Each(ctx, shards, func() func(int) {
		var c census
		return func(s int) { parts[s] = c.number(uses[bounds[s]:bounds[s+1]]) }
	})
	if err != nil {
		return err
	}
	var first [shards]int32
	for s := 1; s < shards; s++ {
		first[s] = first[s-1] + int32(len(parts[s-1]))
	}
	x.terms = slices.Concat(parts[:]...)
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

// collect takes back, in the order of dealing, what the shards have put in place of the terms.
func (b Bag) collect(uses []term, next *[shards]int, first *[shards]int32) []numbered {
	ids := make([]numbered, len(b.terms))
	for k, t := range b.terms {
		packed := uses[next[t.shard()]]
		ids[k] = numbered{id: first[t.shard()] + int32(packed), spread: int32(packed >> 32)}
		next[t.shard()]++
	}
	return ids
}

// numbered is a term with the number of bags that have it. Its id means nothing where that is 1.
type numbered struct{ id, spread int32 }

// census is one worker's scratch space for numbering shards.
type census struct {
	seen  table
	terms []term
	found []numbered
}

// number returns the terms that occur more than once. In place of each use it packs the term's position among those, and its spread.
func (c *census) number(uses []term) (shared []term) {
	c.seen.reset(len(uses))
	c.terms, c.found = c.terms[:0], c.found[:0]
	for i, t := range uses {
		number, added := c.seen.number(t)
		if added {
			c.terms, c.found = append(c.terms, t), append(c.found, numbered{})
		}
		c.found[number].spread++
		uses[i] = term(number)
	}
	for number, n := range c.found {
		if n.spread > 1 {
			c.found[number].id, shared = int32(len(shared)), append(shared, c.terms[number])
		}
	}
	for i, number := range uses {
		uses[i] = term(c.found[number].spread)<<32 | term(c.found[number].id)
	}
	return shared
}
