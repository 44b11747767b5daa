package dedup

import (
	"container/heap"
	"slices"

	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// cluster is the group that a finding would be in if texts alone merged.
type cluster struct {
	root id
	size int32
}

// findClusters starts from the automatic merges so far. Under merge_similar it returns the merges that the texts make.
func (e *Engine) findClusters() []link {
	sets := e.newUnionFind()
	for _, l := range e.automatic {
		sets.join(l.pair)
	}
	byText := e.mergeByText(sets, 0)
	e.redundancy = float64(len(e.automatic)+len(byText)) / float64(max(len(e.findings), 1))
	e.clusters = make([]cluster, len(e.findings))
	for i := range e.clusters {
		root := sets.find(id(i))
		e.clusters[i] = cluster{root, sets.size[root]}
	}
	if !e.config.MergeSimilar {
		return nil
	}
	// Where all write about the same few functions, every likeness is low, but a group still resembles its duplicates alone.
	return append(byText, e.mergeByText(sets, tuning.ExclusivityBonus)...)
}

// agglomeration is agglomerative clustering by average linkage: it merges the two closest groups, again and again.
type agglomeration struct {
	*Engine
	sets      *unionFind
	edges     [][]edge
	sums      *edgeSums
	sites     []functionSites
	proposals proposals
	// outward sums the squares of each group's edges. Bonus is how much the exclusivity of an edge raises its linkage.
	outward []int64
	bonus   float64
}

// proposal holds as long as its groups have the sizes that they had when it was made.
type proposal struct {
	groups, best pair
	size         int32
	linkage      float64
}

func (e *Engine) mergeByText(sets *unionFind, bonus float64) []link {
	n := len(e.findings)
	g := &agglomeration{
		Engine: e, sets: sets, bonus: bonus, sums: e.newEdgeSums(),
		edges: make([][]edge, n), sites: make([]functionSites, n), outward: make([]int64, n),
	}
	for i, near := range e.neighbours {
		root := sets.find(id(i))
		g.edges[root] = slices.Grow(g.edges[root], len(near))
		for _, n := range near {
			if sets.find(n.Text) != root {
				g.edges[root] = append(g.edges[root], textEdge(id(i), n, n.Text))
				g.outward[root] += n.Likeness.Square()
			}
		}
		g.sites[root] = e.addSites(g.sites[root], id(i))
	}
	for root := range id(n) {
		g.propose(root, root)
	}
	var links []link
	for len(g.proposals) > 0 {
		p := heap.Pop(&g.proposals).(proposal)
		outdated := sets.roots(p.groups) != p.groups || sets.size[p.groups.a]+sets.size[p.groups.b] != p.size
		if outdated || g.contested(p) {
			continue
		}
		links = append(links, link{p.best, alikeText})
		a, b := p.groups.a, p.groups.b
		sets.union(p.groups)
		g.edges[a], g.edges[b] = append(g.edges[a], g.edges[b]...), nil
		g.sites[a] = e.addSites(g.sites[a], g.sites[b]...)
		g.outward[a] = 0
		for _, t := range g.current(a) {
			g.outward[a] += t.squares
		}
		g.propose(a, 0)
	}
	return links
}

// current returns a group's edges, one for each other group as the groups are now.
func (g *agglomeration) current(root id) []edge {
	for _, t := range g.edges[root] {
		t.to = g.sets.find(t.to)
		if t.to != root {
			g.sums.add(t)
		}
	}
	g.edges[root] = append(g.edges[root][:0], g.sums.take()...)
	return g.edges[root]
}

// propose queues the merges of a group with the groups from an id on.
func (g *agglomeration) propose(root, from id) {
	for _, t := range g.current(root) {
		groups := pairOf(root, t.to)
		size := g.sets.size[root] + g.sets.size[t.to]
		linkage := g.sets.linkage(groups, t.sum)
		bonus := 0.0
		if size >= tuning.MinBonusSize {
			bonus = g.bonus * exclusivity(t.squares, g.outward[root], g.outward[t.to])
		}
		if t.to >= from && linkage*(1+bonus) >= tuning.ClusterLinkage && !g.excluded(groups) {
			heap.Push(&g.proposals, proposal{groups, t.best, size, linkage})
		}
	}
}

// excluded reports whether two groups share a campaign, or are stated to be about different functions.
func (g *agglomeration) excluded(groups pair) bool {
	_, differ := g.otherFunctions(g.sites[groups.a], g.sites[groups.b])
	return differ || g.sets.shareCampaign(groups)
}

// contested reports whether either group fits a third nearly as well, which the merge would shut out.
func (g *agglomeration) contested(p proposal) bool {
	least := tuning.RivalShare * p.linkage
	for _, side := range []pair{p.groups, {p.groups.b, p.groups.a}} {
		for _, t := range g.current(side.a) {
			if t.to != side.b && g.sets.linkage(pair{side.a, t.to}, t.sum) >= least && g.sets.shareCampaign(pair{side.b, t.to}) {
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
	if h[i].linkage != h[j].linkage {
		return h[i].linkage > h[j].linkage
	}
	return h[i].groups.compare(h[j].groups) < 0
}

func (h *proposals) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
