// Package likeness measures how alike the texts of findings are, as a weighted sum of TF-IDF cosines.
//
// A Counter turns each finding into a Bag of terms. NewIndex weighs the terms by their rarity, and Neighbours
// finds for each text the few that are worth comparing with it, through an inverted index.
package likeness

import (
	"math/bits"
	"path"
	"slices"
	"strings"

	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// Aspect is one way of looking at a text. Each gives a cosine of its own.
type Aspect uint8

// The aspects.
const (
	Wording Aspect = iota
	Headline
	Phrases
	Names
	Remedy
	LinkedLines
	QuotedCode
	aspects
)

func (a Aspect) String() string {
	return [aspects]string{"wording", "title and summary", "phrases", "names", "fix", "linked lines", "quoted code"}[a]
}

var aspectWeights = [aspects]float64{
	Wording: tuning.WordingWeight, Headline: tuning.HeadlineWeight, Phrases: tuning.PhrasesWeight, Names: tuning.NamesWeight,
	Remedy: tuning.RemedyWeight, LinkedLines: tuning.LinkedLinesWeight, QuotedCode: tuning.QuotedCodeWeight,
}

// term is a hash whose low bits hold its aspect.
type term uint64

const aspectBits = 3

func newTerm(aspect Aspect, hash uint64) term { return term(hash<<aspectBits) | term(aspect) }

func (t term) aspect() Aspect { return Aspect(t & (1<<aspectBits - 1)) }

// join hashes two hashes in order.
func join(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xbf58476d1ce4e5b9)
	return high ^ low
}

// Bag is the terms of one finding, with how much each is used.
type Bag struct {
	terms  []term
	counts []float32
}

// Counter fills bags. It is not safe for concurrent use.
type Counter struct {
	seen table
	bag  Bag
}

// Count collects a document's terms.
func (c *Counter) Count(doc *tokens.Document) Bag {
	c.seen.reset(4 * len(doc.Tokens))
	c.bag.terms, c.bag.counts = c.bag.terms[:0], c.bag.counts[:0]
	var before tokens.Token
	for _, token := range doc.Tokens {
		if token.StopWord {
			continue
		}
		follows := before.Word != nil && before.Line == token.Line
		if token.Is(tokens.InCode) {
			c.code(token, tuning.TermCounts[token.Zone]*codeWeight(token))
			if follows {
				c.add(QuotedCode, join(before.Stem, token.Stem), codeWeight(token)/tuning.QuotedCodeCount)
			}
		} else {
			c.prose(token, tuning.TermCounts[token.Zone])
			if follows {
				c.add(Phrases, join(before.Stem, token.Stem), tuning.TermCounts[token.Zone])
			}
		}
		before = token
	}
	for _, ref := range doc.References {
		c.lines(ref)
	}
	return Bag{terms: slices.Clone(c.bag.terms), counts: slices.Clone(c.bag.counts)}
}

func codeWeight(token tokens.Token) float32 {
	if token.Is(tokens.Marked) {
		return tuning.MarkedCodeCount
	}
	return tuning.QuotedCodeCount
}

func (c *Counter) prose(token tokens.Token, weight float32) {
	c.word(Wording, token, weight)
	switch token.Zone {
	case tokens.Title, tokens.Summary:
		c.word(Headline, token, weight)
	case tokens.Fix:
		c.word(Remedy, token, weight)
	}
	if !token.Keyword && (token.Identifier || token.Is(tokens.InlineCode|tokens.FileName|tokens.Called)) {
		c.add(Names, token.Stem, weight)
	}
}

func (c *Counter) code(token tokens.Token, weight float32) {
	if token.Keyword {
		return
	}
	if token.Identifier {
		c.add(Names, token.Stem, weight)
	}
	if token.Zone == tokens.Fix {
		c.word(Remedy, token, weight)
	}
}

// word counts an identifier both whole and in its parts, so that healthFactor meets "health factor".
func (c *Counter) word(aspect Aspect, token tokens.Token, weight float32) {
	c.add(aspect, token.Stem, weight)
	for _, part := range token.Parts {
		c.add(aspect, part, weight*tuning.IdentifierPartCount)
	}
}

// Linked lines are counted in buckets, so that ranges which overlap or nearly touch share terms.
const (
	bucketLines = 8
	maxBuckets  = 16
	lineSlack   = 2
)

func (c *Counter) lines(ref tokens.Reference) {
	if ref.From == 0 {
		return
	}
	file := tokens.Hash(strings.ToLower(path.Base(ref.Path)))
	from := max(ref.From-lineSlack, 0) / bucketLines
	to := min((ref.To+lineSlack)/bucketLines, from+maxBuckets)
	for at := from; at <= to; at++ {
		c.add(LinkedLines, join(file, uint64(at)), 2/float32(to-from+2))
	}
}

func (c *Counter) add(aspect Aspect, hash uint64, weight float32) {
	t := newTerm(aspect, hash)
	at, added := c.seen.number(t)
	if added {
		c.bag.terms, c.bag.counts = append(c.bag.terms, t), append(c.bag.counts, 0)
	}
	c.bag.counts[at] += weight
}
