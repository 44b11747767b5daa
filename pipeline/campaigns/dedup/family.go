package dedup

import (
	"cmp"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// Member is one row of a family.
type Member struct {
	Finding *campaigns.Finding
	// Grouped is set for the findings that are in the anchor's group already.
	Grouped bool
	// Ticked is set where the program would keep the finding in.
	Ticked bool
	// Likeness is that of its text to the anchor's, from 0 to 1, and Score its pair score with the anchor.
	Likeness float64
	Score    int
}

// Family is the findings that may report one issue. The first is its anchor.
type Family []Member

// Ticked returns the findings that the program would merge.
func (f Family) Ticked() []*campaigns.Finding {
	var ticked []*campaigns.Finding
	for _, m := range f {
		if m.Ticked {
			ticked = append(ticked, m.Finding)
		}
	}
	return ticked
}

// minFamily is the number of findings from which a family is put to the reviewer in place of a pair.
const minFamily = 3

// FamilyOf proposes the family round a pair. Its anchor is the finding with the larger group.
func (e *Engine) FamilyOf(a, b *campaigns.Finding) Family {
	if e.groups.size[e.groups.of[e.id(b)]] > e.groups.size[e.groups.of[e.id(a)]] {
		a, b = b, a
	}
	return e.Family(a, b)
}

// Offered returns the family that stands for an open question, or nil unless three or more findings look like one issue.
func (e *Engine) Offered(q model.Question) Family {
	a, b, ok := e.Subjects(q)
	if !ok || !q.Open() || !q.Required || q.Reason != "" {
		return nil
	}
	family := e.FamilyOf(a, b)
	if partner := family[1]; partner.Grouped || !partner.Ticked || len(family.Ticked()) < minFamily {
		return nil
	}
	return family
}

// Family proposes the findings that report the same issue as anchor. What is new to judge comes first: after the anchor
// the partner, if there is one, then the groups that fit, then a few doubtful ones, and last the rest of the anchor's group.
func (e *Engine) Family(anchor, partner *campaigns.Finding) Family {
	first := e.id(anchor)
	g := e.newGrowth(e.groups.of[first])
	g.clusters = append(g.clusters, e.clusters[first].root)
	family := Family{e.member(first, first, true)}
	if partner != nil && partner != anchor {
		second := e.id(partner)
		group := e.groups.of[second]
		ticked := group == g.home || g.chanceOf(group) >= tuning.TickChance
		family = append(family, e.member(first, second, ticked))
		if group != g.home {
			family = append(family, e.members(first, group, second, ticked)...)
			g.take(group, ticked)
		}
		g.clusters = append(g.clusters, e.clusters[second].root)
	}
	for unticked := 0; unticked < tuning.MaxUnticked; {
		group, chance := g.likeliest()
		if chance < tuning.ShowChance {
			break
		}
		ticked := chance >= tuning.TickChance
		g.take(group, ticked)
		if !ticked && e.groups.size[group] > tuning.MaxUntickedSize {
			continue
		}
		if !ticked {
			unticked++
		}
		family = append(family, e.members(first, group, first, ticked)...)
	}
	rest := e.members(first, g.home, first, true)
	return append(family, slices.DeleteFunc(rest, func(m Member) bool { return m.Finding == partner })...)
}

// growth adds group after group to a family, and keeps its edges to the others up to date.
type growth struct {
	engine *Engine
	home   id
	sets   *unionFind
	stats  groupStats
	edges  []edge
	sums   *edgeSums
	// closed marks the groups that are taken, or that an answer holds apart from a ticked one.
	closed []bool
	// clusters are those of the anchor and the partner.
	clusters []id
}

func (e *Engine) newGrowth(home id) *growth {
	g := &growth{engine: e, home: home, sets: e.groups.clone(), sums: e.newEdgeSums(), closed: make([]bool, len(e.findings))}
	g.take(home, true)
	return g
}

// take closes a group, and adds it to the family if it is ticked.
func (g *growth) take(group id, ticked bool) {
	g.closed[group] = true
	if !ticked {
		return
	}
	groups := g.engine.groups
	g.sets.join(pair{g.home, group})
	g.stats = g.stats.plus(groups.stats[group])
	for _, v := range groups.answered[group] {
		if v.apart() {
			g.closed[groups.of[v.a]], g.closed[groups.of[v.b]] = true, true
		}
	}
	for _, t := range g.edges {
		if !g.closed[t.to] {
			g.sums.add(t)
		}
	}
	g.edges = append(g.edges[:0], g.engine.edgesOf(group, g.sums, func(other id) bool { return g.closed[other] })...)
}

func (g *growth) chanceOf(group id) float64 {
	at := slices.IndexFunc(g.edges, func(t edge) bool { return t.to == group })
	if at < 0 {
		return 0
	}
	return g.chance(g.edges[at])
}

func (g *growth) chance(t edge) float64 {
	shared := g.sets.shareCampaign(g.sets.roots(pair{g.home, t.to}))
	m := match{a: g.stats, b: g.engine.groups.stats[t.to], edge: t, sharedCampaign: shared}
	if g.engine.ruledOut(&m) {
		return 0
	}
	return g.engine.chance(&m)
}

// belongsElsewhere reports whether a group is part of another cluster. Taking it would lead the family on into that
// cluster, which is often another bug of the same function. It gets a family of its own, and then one question.
func (g *growth) belongsElsewhere(group id) bool {
	own := g.engine.clusters[group]
	return own.size > g.engine.groups.size[group] && !slices.Contains(g.clusters, own.root)
}

// likeliest returns the open group that fits best.
func (g *growth) likeliest() (group id, chance float64) {
	for _, t := range g.edges {
		if g.closed[t.to] || g.belongsElsewhere(t.to) {
			continue
		}
		own := g.chance(t)
		if own > chance || own == chance && t.to < group {
			group, chance = t.to, own
		}
	}
	return group, chance
}

// members returns the rows of a group but for one finding, the most like the anchor first.
func (e *Engine) members(anchor, group, except id, ticked bool) []Member {
	var rows []Member
	for _, at := range e.groups.members(group) {
		if at != except {
			rows = append(rows, e.member(anchor, at, ticked))
		}
	}
	slices.SortStableFunc(rows, moreAlike)
	return rows
}

func (e *Engine) member(anchor, at id, ticked bool) Member {
	row := Member{Finding: e.findings[at], Ticked: ticked, Score: e.pairScore(pair{anchor, at}), Likeness: 1}
	row.Grouped = e.groups.of[at] == e.groups.of[anchor]
	if at != anchor {
		row.Likeness = e.texts.Likeness(int(anchor), int(at)).Float()
	}
	return row
}

func moreAlike(a, b Member) int { return cmp.Compare(b.Likeness, a.Likeness) }

// Inspect shows a finding's group as a family in which only that group is ticked, so that it can be confirmed or split.
func (e *Engine) Inspect(anchor *campaigns.Finding) Family {
	var group, others Family
	for _, m := range e.Family(anchor, nil) {
		m.Ticked = m.Grouped
		if m.Grouped {
			group = append(group, m)
		} else {
			others = append(others, m)
		}
	}
	return append(group, others...)
}

// Others returns every other finding, the most like anchor first.
func (e *Engine) Others(anchor *campaigns.Finding) []Member {
	first := e.id(anchor)
	var rows []Member
	for at := range id(len(e.findings)) {
		if at != first {
			rows = append(rows, e.member(first, at, false))
		}
	}
	slices.SortStableFunc(rows, moreAlike)
	return rows
}

// Within returns the open questions about two of these findings.
func (e *Engine) Within(findings []*campaigns.Finding) []model.Question {
	among := make([]bool, len(e.findings))
	for _, f := range findings {
		among[e.id(f)] = true
	}
	var open []model.Question
	for _, c := range e.queue {
		if among[c.a] && among[c.b] {
			open = append(open, e.open(c))
		}
	}
	return open
}
