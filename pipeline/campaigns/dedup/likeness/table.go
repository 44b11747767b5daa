package likeness

import "math/bits"

// table numbers terms in the order in which they are first seen. Terms are hashes already, so that
// probing a plain slice is enough. This is the inner loop of indexing: with a map, start-up takes a fifth longer.
type table struct {
	slots []slot
	used  int32
}

// slot holds a term's number plus one, so that the zero value is free.
type slot struct {
	term   term
	number int32
}

// reset empties the table and makes room for about that many terms.
func (t *table) reset(terms int) {
	size := 1 << bits.Len(uint(terms+64))
	if size > cap(t.slots) {
		t.slots = make([]slot, size)
	}
	t.slots, t.used = t.slots[:size], 0
	clear(t.slots)
}

func (t *table) number(key term) (number int32, added bool) {
	s := t.find(key)
	if s.number != 0 {
		return s.number - 1, false
	}
	t.used++
	*s = slot{key, t.used}
	if int(t.used) > len(t.slots)*2/3 {
		old := t.slots
		t.slots = make([]slot, 2*len(old))
		for _, moved := range old {
			if moved.number != 0 {
				*t.find(moved.term) = moved
			}
		}
	}
	return t.used - 1, true
}

func (t *table) find(key term) *slot {
	mask := uint64(len(t.slots) - 1)
	for at := uint64(key) * 0x9e3779b97f4a7c15 >> 32; ; at++ {
		if s := &t.slots[at&mask]; s.number == 0 || s.term == key {
			return s
		}
	}
}
