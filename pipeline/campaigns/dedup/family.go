package dedup

import (
	"cmp"
	"slices"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// Member is one row of a proposed family.
type Member struct {
	Finding *campaigns.Finding
	// Grouped is set for the findings that are in the anchor's group already.
	Grouped bool
	// Likely is set where the program would keep the finding in.
	Likely bool
	// Likeness is that of its text to the anchor's, from 0 to 1, and Score its pair score with the anchor.
	Likeness float64
	Score    int
}

// Family proposes the findings that report the same issue as anchor: its group, then that of partner if
// there is one, then the groups that fit, and last a few doubtful ones. The anchor comes first.
func (e *Engine) Family(anchor, partner *campaigns.Finding) []Member {
	first := e.id(anchor)
	home := e.groups.of[first]
	sets, sums := e.groups.clone(), e.newEdgeSums()
	taken := map[id]bool{}
	var members []Member
	var edges []edge
	take := func(group id, likely bool) {
		taken[group] = true
		members = append(members, e.memberRows(first, group, likely)...)
		if !likely {
			return
		}
		if group != home {
			sets.union(sets.roots(pair{home, group}))
		}
		found := slices.Clone(e.edgesOf(group, sums, func(other id) bool { return taken[other] }))
		for _, t := range slices.Concat(edges, found) {
			sums.add(t)
		}
		edges = slices.Clone(sums.take())
		for _, v := range e.groups.answered[group] {
			if v.apart() {
				taken[e.groups.of[v.a]], taken[e.groups.of[v.b]] = true, true
			}
		}
	}
	take(home, true)
	if partner != nil && !taken[e.groups.of[e.id(partner)]] {
		other := e.groups.of[e.id(partner)]
		at := slices.IndexFunc(edges, func(t edge) bool { return t.to == other })
		take(other, at >= 0 && fit(sets, home, edges[at]) >= tuning.TickLinkage)
	}
	for doubtful := 0; doubtful < tuning.MaxUnticked; {
		best, strongest := id(-1), e.config.SuggestFrom
		for _, t := range edges {
			if linkage := fit(sets, home, t); !taken[t.to] && (linkage > strongest || linkage == strongest && t.to < best) {
				best, strongest = t.to, linkage
			}
		}
		if best < 0 {
			break
		}
		if strongest < tuning.TickLinkage {
			doubtful++
		}
		take(best, strongest >= tuning.TickLinkage)
	}
	return members
}

func fit(sets *unionFind, home id, t edge) float64 {
	groups := sets.roots(pair{home, t.to})
	if groups.a == groups.b {
		return 0
	}
	if sets.shareCampaign(groups) {
		return sets.linkage(groups, t.sum) * tuning.SharedCampaignFactor
	}
	return sets.linkage(groups, t.sum)
}

func (e *Engine) memberRows(anchor, group id, likely bool) []Member {
	var rows []Member
	for _, at := range e.groups.members(group) {
		row := e.member(anchor, at)
		row.Likely = likely
		rows = append(rows, row)
	}
	slices.SortStableFunc(rows, moreAlike)
	return rows
}

func (e *Engine) member(anchor, at id) Member {
	row := Member{Finding: e.findings[at], Grouped: e.groups.of[at] == e.groups.of[anchor], Score: e.pairScore(pair{anchor, at}), Likeness: 1}
	if at != anchor {
		// Weights are rounded down, so that even a copy comes after the anchor itself.
		row.Likeness = e.texts.Likeness(int(anchor), int(at)).Float()
	}
	return row
}

func moreAlike(a, b Member) int { return cmp.Compare(b.Likeness, a.Likeness) }

// Others returns every other finding, the most like anchor first.
func (e *Engine) Others(anchor *campaigns.Finding) []Member {
	first := e.id(anchor)
	var rows []Member
	for at := range id(len(e.findings)) {
		if at != first {
			rows = append(rows, e.member(first, at))
		}
	}
	slices.SortStableFunc(rows, moreAlike)
	return rows
}
