package tokens

import (
	"hash/maphash"
	"strings"
)

// dictionary holds the words met so far, by the hash of their spelling. Looking them up is the scanner's inner loop,
// which waits mostly for memory: a flat table takes one fetch for each, where a map takes three.
type dictionary struct {
	seed  maphash.Seed
	slots []slot
	used  int
}

type slot struct {
	hash uint64
	word *Word
}

// spelling is a word that has yet to be looked up.
type spelling struct {
	text string
	hash uint64
}

func (d *dictionary) spell(text string) spelling { return spelling{text, maphash.String(d.seed, text)} }

func (d *dictionary) word(text string) *Word {
	s := d.spell(text)
	if word := d.find(s.hash).word; word != nil {
		return word
	}
	return d.add(s)
}

// fill gives tokens their words, all in one loop so that the fetches overlap.
func (d *dictionary) fill(tokens []Token, spellings []spelling) {
	for i, s := range spellings {
		if tokens[i].Word = d.find(s.hash).word; tokens[i].Word == nil {
			tokens[i].Word = d.add(s)
		}
	}
	for i := range tokens {
		tokens[i].Stem = tokens[i].Word.Stem
	}
}

func (d *dictionary) find(hash uint64) *slot {
	for at := hash; ; at++ {
		if s := &d.slots[at&uint64(len(d.slots)-1)]; s.hash == hash || s.word == nil {
			return s
		}
	}
}

func (d *dictionary) add(s spelling) *Word {
	word := d.newWord(strings.Clone(s.text))
	if d.used++; d.used > len(d.slots)/2 {
		old := d.slots
		d.slots = make([]slot, 2*len(old))
		for _, moved := range old {
			if moved.word != nil {
				*d.find(moved.hash) = moved
			}
		}
	}
	*d.find(s.hash) = slot{s.hash, word}
	return word
}
