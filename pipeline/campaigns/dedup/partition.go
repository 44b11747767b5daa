package dedup

import (
	"slices"

	"auditdesk/model/campaigns"
)

// forest is a union-find that knows each set's size and campaigns. A set's root is its lowest id.
type forest struct {
	parent []id
	size   []int32
	// campaigns holds a row of bits for each root.
	campaigns []uint64
	row       int
}

func (e *Engine) newForest() *forest {
	n, row := len(e.findings), (e.campaigns+63)/64
	f := &forest{parent: make([]id, n), size: make([]int32, n), campaigns: make([]uint64, n*row), row: row}
	for i, campaign := range e.campaign {
		f.parent[i], f.size[i] = id(i), 1
		f.campaigns[i*row+int(campaign/64)] = 1 << (campaign % 64)
	}
	return f
}

func (f *forest) clone() *forest {
	return &forest{parent: slices.Clone(f.parent), size: slices.Clone(f.size), campaigns: slices.Clone(f.campaigns), row: f.row}
}

func (f *forest) find(x id) id {
	for f.parent[x] != x {
		f.parent[x] = f.parent[f.parent[x]]
		x = f.parent[x]
	}
	return x
}

func (f *forest) roots(p pair) pair { return pairOf(f.find(p.a), f.find(p.b)) }

func (f *forest) bits(root id) []uint64 { return f.campaigns[int(root)*f.row:][:f.row] }

// clash reports whether one campaign has a finding in both of two sets.
func (f *forest) clash(roots pair) bool {
	other := f.bits(roots.b)
	for i, word := range f.bits(roots.a) {
		if word&other[i] != 0 {
			return true
		}
	}
	return false
}

// union puts the set roots.b into roots.a.
func (f *forest) union(roots pair) {
	f.parent[roots.b] = roots.a
	f.size[roots.a] += f.size[roots.b]
	into := f.bits(roots.a)
	for i, word := range f.bits(roots.b) {
		into[i] |= word
	}
}

// partition is the groups under one set of answers.
type partition struct {
	*forest
	// of gives each finding's group, and next the following finding of that group, or 0.
	of, next []id
	// made marks the automatic merges that were carried out.
	made []bool
	// answered lists, for each group, the verdicts other than merges that touch it.
	answered map[id][]verdict
}

// partition takes the reviewer's merges first, since they outrank the automatic ones.
func (e *Engine) partition(verdicts []verdict) *partition {
	p := &partition{forest: e.newForest(), made: make([]bool, len(e.automatic)), answered: map[id][]verdict{}}
	for _, v := range verdicts {
		if roots := p.roots(v.pair); v.answer == campaigns.Merge && roots.a != roots.b {
			p.union(roots)
		}
	}
	for _, v := range verdicts {
		if v.answer == campaigns.Merge {
			continue
		}
		roots := p.roots(v.pair)
		p.answered[roots.a] = append(p.answered[roots.a], v)
		if roots.b != roots.a {
			p.answered[roots.b] = append(p.answered[roots.b], v)
		}
	}
	for i, l := range e.automatic {
		roots := p.roots(l.pair)
		if roots.a == roots.b || p.clash(roots) || len(p.between(roots)) > 0 {
			continue
		}
		p.union(roots)
		p.made[i] = true
		if moved := p.answered[roots.b]; moved != nil {
			p.answered[roots.a] = append(p.answered[roots.a], moved...)
			delete(p.answered, roots.b)
		}
	}
	n := len(e.findings)
	p.of, p.next = make([]id, n), make([]id, n)
	for i := id(n) - 1; i >= 0; i-- {
		group := p.find(i)
		if p.of[i] = group; group != i {
			p.next[i], p.next[group] = p.next[group], i
		}
	}
	return p
}

// between returns the verdicts that stand between two groups.
func (p *partition) between(groups pair) []verdict {
	fewer := p.answered[groups.a]
	if other := p.answered[groups.b]; len(other) < len(fewer) {
		fewer = other
	}
	var found []verdict
	for _, v := range fewer {
		if p.roots(v.pair) == groups {
			found = append(found, v)
		}
	}
	return found
}

// refusals is the answers other than merge that a group has had, for each of its findings.
func (p *partition) refusals(group id) float64 {
	return float64(len(p.answered[group])) / float64(p.size[group])
}

func (p *partition) members(group id) []id {
	all := append(make([]id, 0, p.size[group]), group)
	for at := p.next[group]; at != 0; at = p.next[at] {
		all = append(all, at)
	}
	return all
}
