package dedup

import (
	"slices"

	"auditdesk/model/campaigns"
)

// partition is the groups under one set of answers.
type partition struct {
	*unionFind
	// of gives each finding's group, and next the following finding of that group, or 0.
	of, next []id
	// made marks the automatic merges that were carried out.
	made []bool
	// answered lists, for each group, the verdicts other than merges that touch it.
	answered map[id][]verdict
	// stats is indexed by group.
	stats []groupStats
}

// partition takes the reviewer's merges first, since they outrank the automatic ones.
func (e *Engine) partition(verdicts []verdict) *partition {
	p := &partition{unionFind: e.newUnionFind(), made: make([]bool, len(e.automatic)), answered: map[id][]verdict{}}
	for _, v := range verdicts {
		if v.answer == campaigns.Merge {
			p.join(v.pair)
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
		if roots.a == roots.b || p.shareCampaign(roots) || len(p.between(roots)) > 0 {
			continue
		}
		p.union(roots)
		p.made[i] = true
		if moved := p.answered[roots.b]; moved != nil {
			p.answered[roots.a] = append(p.answered[roots.a], moved...)
			delete(p.answered, roots.b)
		}
	}
	p.index(e.alone)
	return p
}

// index lists the findings of each group, and adds up the stats that each would have alone.
func (p *partition) index(alone []groupStats) {
	n := len(alone)
	p.stats = slices.Clone(alone)
	p.of, p.next = make([]id, n), make([]id, n)
	for i := id(n) - 1; i >= 0; i-- {
		group := p.find(i)
		p.of[i] = group
		if group != i {
			p.next[i], p.next[group] = p.next[group], i
			p.stats[group] = p.stats[group].plus(alone[i])
		}
	}
	for group, verdicts := range p.answered {
		p.stats[group].refusals = int32(len(verdicts))
	}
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

func (p *partition) members(group id) []id {
	all := append(make([]id, 0, p.size[group]), group)
	for at := p.next[group]; at != 0; at = p.next[at] {
		all = append(all, at)
	}
	return all
}
