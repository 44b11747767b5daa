package dedup

import (
	"container/heap"
	"slices"
)

// textMergeFrom is the strength at which texts alone make a family.
const textMergeFrom = 0.30

// agglomeration merges groups by their texts, the strongest tie first.
type agglomeration struct {
	*Engine
	sets      *forest
	ties      [][]tie
	tally     *tally
	sites     []sites
	proposals proposals
}

// proposal holds as long as its groups have the sizes that they had when it was made.
type proposal struct {
	groups, best pair
	size         int32
	strength     float64
}

func (e *Engine) mergeByText(sets *forest) []link {
	n := len(e.findings)
	g := &agglomeration{Engine: e, sets: sets, ties: make([][]tie, n), tally: e.newTally(), sites: make([]sites, n)}
	for i, near := range e.near {
		root := sets.find(id(i))
		g.ties[root] = slices.Grow(g.ties[root], len(near))
		for _, n := range near {
			g.ties[root] = append(g.ties[root], tie{to: n.Text, sum: int64(n.Likeness), best: pairOf(id(i), n.Text), likeness: n.Likeness})
		}
		g.sites[root] = e.addSites(g.sites[root], id(i))
	}
	for root := range id(n) {
		g.propose(root, root)
	}
	var links []link
	for len(g.proposals) > 0 {
		p := heap.Pop(&g.proposals).(proposal)
		if sets.roots(p.groups) != p.groups || sets.size[p.groups.a]+sets.size[p.groups.b] != p.size || g.contested(p) {
			continue
		}
		links = append(links, link{p.best, p.strength})
		a, b := p.groups.a, p.groups.b
		sets.union(p.groups)
		g.ties[a], g.ties[b] = append(g.ties[a], g.ties[b]...), nil
		g.sites[a] = e.addSites(g.sites[a], g.sites[b]...)
		g.propose(a, 0)
	}
	return links
}

// current returns a group's ties, one for each other group as the groups are now.
func (g *agglomeration) current(root id) []tie {
	for _, t := range g.ties[root] {
		if t.to = g.sets.find(t.to); t.to != root {
			g.tally.add(t)
		}
	}
	g.ties[root] = append(g.ties[root][:0], g.tally.take()...)
	return g.ties[root]
}

// propose queues the merges of a group with the groups from an id on.
func (g *agglomeration) propose(root, from id) {
	for _, t := range g.current(root) {
		groups := pairOf(root, t.to)
		if strength := g.sets.strength(groups, t.sum); t.to >= from && strength >= textMergeFrom && !g.excluded(groups) {
			heap.Push(&g.proposals, proposal{groups, t.best, g.sets.size[root] + g.sets.size[t.to], strength})
		}
	}
}

// excluded reports whether two groups share a campaign, or are stated to be about different functions.
func (g *agglomeration) excluded(groups pair) bool {
	_, differ := g.otherFunctions(g.sites[groups.a], g.sites[groups.b])
	return differ || g.sets.clash(groups)
}

// contested reports whether either group fits a third nearly as well, which the merge would shut out.
func (g *agglomeration) contested(p proposal) bool {
	least := rivalShare * p.strength
	for _, side := range []pair{p.groups, {p.groups.b, p.groups.a}} {
		for _, t := range g.current(side.a) {
			if t.to != side.b && g.sets.strength(pair{side.a, t.to}, t.sum) >= least && g.sets.clash(pair{side.b, t.to}) {
				return true
			}
		}
	}
	return false
}

type proposals []proposal

func (h proposals) Len() int      { return len(h) }
func (h proposals) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h *proposals) Push(p any)   { *h = append(*h, p.(proposal)) }

func (h proposals) Less(i, j int) bool {
	return h[i].strength > h[j].strength || h[i].strength == h[j].strength && h[i].groups.compare(h[j].groups) < 0
}

func (h *proposals) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
