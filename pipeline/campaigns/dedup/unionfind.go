package dedup

import "slices"

// unionFind holds disjoint sets of findings, and knows each set's size and campaigns. A set's root is its lowest id.
type unionFind struct {
	parent []id
	size   []int32
	// campaigns holds a row of bits for each root.
	campaigns []uint64
	row       int
}

func (e *Engine) newUnionFind() *unionFind {
	n, row := len(e.findings), (e.campaigns+63)/64
	f := &unionFind{parent: make([]id, n), size: make([]int32, n), campaigns: make([]uint64, n*row), row: row}
	for i, campaign := range e.campaign {
		f.parent[i], f.size[i] = id(i), 1
		f.campaigns[i*row+int(campaign/64)] = 1 << (campaign % 64)
	}
	return f
}

func (f *unionFind) clone() *unionFind {
	return &unionFind{parent: slices.Clone(f.parent), size: slices.Clone(f.size), campaigns: slices.Clone(f.campaigns), row: f.row}
}

func (f *unionFind) find(x id) id {
	for f.parent[x] != x {
		f.parent[x] = f.parent[f.parent[x]]
		x = f.parent[x]
	}
	return x
}

func (f *unionFind) roots(p pair) pair { return pairOf(f.find(p.a), f.find(p.b)) }

func (f *unionFind) bits(root id) []uint64 { return f.campaigns[int(root)*f.row:][:f.row] }

// shareCampaign reports whether one campaign has a finding in both of two sets.
func (f *unionFind) shareCampaign(roots pair) bool {
	other := f.bits(roots.b)
	for i, word := range f.bits(roots.a) {
		if word&other[i] != 0 {
			return true
		}
	}
	return false
}

// union puts the set roots.b into roots.a.
func (f *unionFind) union(roots pair) {
	f.parent[roots.b] = roots.a
	f.size[roots.a] += f.size[roots.b]
	into := f.bits(roots.a)
	for i, word := range f.bits(roots.b) {
		into[i] |= word
	}
}

// join unites the sets of two findings, and reports whether they were apart.
func (f *unionFind) join(p pair) bool {
	roots := f.roots(p)
	if roots.a != roots.b {
		f.union(roots)
	}
	return roots.a != roots.b
}
