package likeness

import (
	"cmp"
	"context"
	"math"
	"slices"

	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// Likeness is how alike two texts are, from 0 to Whole. It is a whole number so that
// sums do not depend on their order, nor on the processor.
type Likeness int32

// Whole is the likeness of a text to its own copy.
const Whole Likeness = unit * unit

// unit is the length of a vector.
const unit = 1 << 15

// Of converts a likeness on a scale of 0 to 1.
func Of(share float64) Likeness { return Likeness(share * float64(Whole)) }

// Square is the likeness times itself, on the same scale.
func (l Likeness) Square() int64 { return int64(l) * int64(l) / int64(Whole) }

// Float gives the likeness on a scale of 0 to 1.
func (l Likeness) Float() float64 { return float64(l) / float64(Whole) }

// entry is a term's weight in a text; id is the term in a vector, and the text in a posting list.
type entry struct {
	id, weight int32
}

// Index holds the texts as vectors, without the terms that only one of them has. It is not safe for concurrent use.
type Index struct {
	vectors, signatures [][]entry
	// terms gives each id its hash.
	terms []term
	// dense is scratch space for comparing two texts, all zero in between.
	dense []uint16
}

// NewIndex weighs the terms of the bags. Texts are known by their position among them.
func NewIndex(ctx context.Context, bags []Bag) (*Index, error) {
	x := &Index{vectors: make([][]entry, len(bags)), signatures: make([][]entry, len(bags))}
	idf := make([]float64, len(bags)+1)
	for frequency := 1; frequency < len(idf); frequency++ {
		idf[frequency] = 1 + math.Log(float64(len(bags)+1)/float64(frequency))
	}
	idf[min(1, len(bags))] *= tuning.UnsharedTermFactor
	return x, x.number(ctx, bags, func(i int, ids []termID) {
		x.vectors[i] = vector(bags[i], ids, idf)
		x.signatures[i] = heaviest(x.vectors[i], x.widened(tuning.SignatureTerms))
	})
}

// vector gives each aspect its share of a unit length. An aspect that the text lacks leaves its share to the others.
func vector(bag Bag, ids []termID, idf []float64) []entry {
	var squares, scale [aspects]float64
	shared := 0
	for k, n := range ids {
		weight := idf[n.frequency]
		if n.frequency > 1 {
			shared++
		}
		squares[bag.terms[k].aspect()] += float64(float64(bag.counts[k]) * weight * weight)
	}
	present := 0.0
	for aspect, square := range squares {
		if square > 0 {
			present += aspectWeights[aspect]
		}
	}
	for aspect, square := range squares {
		scale[aspect] = unit * math.Sqrt(aspectWeights[aspect]/present/square)
	}
	entries := make([]entry, 0, shared)
	for k, n := range ids {
		if n.frequency > 1 {
			weight := math.Sqrt(float64(bag.counts[k])) * idf[n.frequency] * scale[bag.terms[k].aspect()]
			entries = append(entries, entry{n.id, int32(weight)})
		}
	}
	return entries
}

// Likeness compares two texts, neighbours or not.
func (x *Index) Likeness(a, b int) Likeness {
	var sum Likeness
	x.common(a, b, func(_ term, product Likeness) { sum += product })
	return sum
}

// common calls each for the terms that two texts share, with what the term adds to their likeness.
func (x *Index) common(a, b int, each func(term, Likeness)) {
	if x.dense == nil {
		x.dense = make([]uint16, len(x.terms))
	}
	for _, e := range x.vectors[a] {
		x.dense[e.id] = uint16(e.weight)
	}
	for _, e := range x.vectors[b] {
		if product := int32(x.dense[e.id]) * e.weight; product > 0 {
			each(x.terms[e.id], Likeness(product))
		}
	}
	for _, e := range x.vectors[a] {
		x.dense[e.id] = 0
	}
}

// Shared is what two texts have in common.
type Shared struct {
	Likeness Likeness
	// Aspects are those that add to the likeness, the largest part first.
	Aspects []Part
	// Stems are the hashes of the shared words and names, the most telling first.
	Stems []Stem
}

// Part is the cosine of one aspect.
type Part struct {
	Aspect Aspect
	Cosine float64
	adds   Likeness
}

// Stem stands for a word in Shared.
type Stem term

// StemOf gives the Stem of a tokens.Word's hash.
func StemOf(hash uint64) Stem { return Stem(newTerm(0, hash)) }

// Compare explains the likeness of two texts.
func (x *Index) Compare(a, b int) Shared {
	var shared Shared
	var byAspect [aspects]Likeness
	byStem := map[Stem]Likeness{}
	x.common(a, b, func(t term, product Likeness) {
		shared.Likeness += product
		byAspect[t.aspect()] += product
		if aspect := t.aspect(); aspect != Phrases && aspect != QuotedCode && aspect != LinkedLines {
			stem := Stem(t) - Stem(aspect)
			if byStem[stem] == 0 {
				shared.Stems = append(shared.Stems, stem)
			}
			byStem[stem] += product
		}
	})
	slices.SortFunc(shared.Stems, func(s, t Stem) int { return cmp.Or(cmp.Compare(byStem[t], byStem[s]), cmp.Compare(s, t)) })
	for aspect, adds := range byAspect {
		if adds > 0 {
			shared.Aspects = append(shared.Aspects, Part{Aspect(aspect), min(adds.Float()/aspectWeights[aspect], 1), adds})
		}
	}
	slices.SortStableFunc(shared.Aspects, func(p, q Part) int { return cmp.Compare(q.adds, p.adds) })
	return shared
}
