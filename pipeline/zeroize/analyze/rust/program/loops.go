package program

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// loop has its blocks, and the one through which it is entered.
type loop struct {
	head   int
	blocks map[int]bool
}

// loops finds a loop for each edge that leads back to a block on the way from the entry.
func (f *Func) loops() []loop {
	predecessors := make([][]int, len(f.Blocks))
	for i, block := range f.Blocks {
		for _, target := range block.Last().Targets {
			predecessors[target] = append(predecessors[target], i)
		}
	}
	var all []loop
	seen, onWay := make([]bool, len(f.Blocks)), make([]bool, len(f.Blocks))
	var visit func(block int)
	visit = func(block int) {
		seen[block], onWay[block] = true, true
		for _, target := range f.Blocks[block].Last().Targets {
			if onWay[target] {
				all = append(all, loopOf(target, block, predecessors))
			} else if !seen[target] {
				visit(target)
			}
		}
		onWay[block] = false
	}
	visit(0)
	return all
}

func loopOf(head, tail int, predecessors [][]int) loop {
	l := loop{head: head, blocks: map[int]bool{head: true}}
	for left := []int{tail}; len(left) > 0; left = left[1:] {
		if !l.blocks[left[0]] {
			l.blocks[left[0]] = true
			left = append(left, predecessors[left[0]]...)
		}
	}
	return l
}

// InLoop reports whether a statement can run more than once.
func (f *Func) InLoop(s *mir.Statement) bool {
	return slices.ContainsFunc(f.loops(), func(l loop) bool { return l.blocks[s.Block] })
}

// hoistWipes moves the wipe of an element to the head of its loop, as one of all the elements. Otherwise the path
// on which the loop runs no round would look like a leak. Outside a loop, a plain store of one zero is no wipe.
func (f *Func) hoistWipes() {
	var hoisted []Access
	isElement := func(a Access) bool { return a.Effect == Overwrites && a.Element }
	for s := range f.Statements() {
		for _, a := range f.accesses[s] {
			if isElement(a) {
				hoisted = append(hoisted, a)
			}
		}
		if f.accesses[s] != nil {
			f.accesses[s] = slices.DeleteFunc(f.accesses[s], isElement)
		}
	}
	if len(hoisted) == 0 {
		return
	}
	loops := f.loops()
	for _, a := range hoisted {
		at := a.At
		a.Element = false
		switch l := f.widest(loops, a); {
		case l != nil:
			at = f.Blocks[l.head].Statements[0]
		case !a.Durable:
			continue
		case a.To == 0 && !a.Computed:
			a.To = a.From + 1
		}
		f.accesses[at] = append(f.accesses[at], a)
	}
}

// widest returns the outermost loop around a wipe that does not also fill its region, or else the innermost.
func (f *Func) widest(loops []loop, a Access) *loop {
	around := slices.DeleteFunc(slices.Clone(loops), func(l loop) bool { return !l.blocks[a.At.Block] })
	slices.SortFunc(around, func(x, y loop) int { return len(x.blocks) - len(y.blocks) })
	var found *loop
	for i, l := range around {
		if i > 0 && f.touchesIn(l, a.Key) {
			break
		}
		found = &around[i]
	}
	return found
}

func (f *Func) touchesIn(l loop, k Key) bool {
	for block := range l.blocks {
		for _, s := range f.Blocks[block].Statements {
			if slices.ContainsFunc(f.accesses[s], func(a Access) bool { return a.Effect != Reads && a.Overlaps(k) }) {
				return true
			}
		}
	}
	return false
}
