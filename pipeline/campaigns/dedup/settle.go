package dedup

import (
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Settlement is the decisions that make one group of some findings.
type Settlement struct {
	Decisions []model.Decision
	// Overruled are the earlier answers that the decisions turn round.
	Overruled []model.Question
	// SameCampaign are the findings of one campaign that come together.
	SameCampaign [][2]*campaigns.Finding
}

type role int

const (
	bystander role = iota
	keep
	stray
)

// Settle makes the kept findings one group, and holds the strays apart from it. Every finding that is now
// in a group with a kept one has to be one or the other.
func (e *Engine) Settle(kept, strays []*campaigns.Finding) Settlement {
	if len(kept) == 0 {
		return Settlement{}
	}
	roles := make([]role, len(e.findings))
	for _, f := range strays {
		roles[e.id(f)] = stray
	}
	ids := make([]id, len(kept))
	for i, f := range kept {
		ids[i] = e.id(f)
		roles[ids[i]] = keep
	}
	s := Settlement{SameCampaign: e.lookUpPairs(e.sameCampaign(slices.Clone(ids)))}
	merges, apart := e.mend(&s, roles)

	anchor := ids[0]
	for _, other := range ids[1:] {
		if roots := merges.roots(pair{anchor, other}); roots.a != roots.b {
			merges.union(roots)
			s.Decisions = append(s.Decisions, e.question(pairOf(anchor, other)).Decide(campaigns.Merge, ""))
		}
	}
	held := map[pair]bool{}
	for _, p := range apart {
		held[merges.roots(p)] = true
	}
	for _, f := range strays {
		if p := pairOf(anchor, e.id(f)); !held[merges.roots(p)] {
			held[merges.roots(p)] = true
			s.Decisions = append(s.Decisions, e.question(p).Decide(campaigns.Distinct, ""))
		}
	}
	return s
}

// mend changes the earlier answers that go against the roles, and returns the reviewer's merges and apart pairs as they will then be.
func (e *Engine) mend(s *Settlement, roles []role) (merges *forest, apart []pair) {
	merges = e.newForest()
	for _, v := range e.sortedVerdicts() {
		answer := v.answer
		switch a, b := roles[v.a], roles[v.b]; {
		case a == keep && b == keep:
			answer = campaigns.Merge
		case min(a, b) == keep && !v.apart():
			answer = campaigns.Distinct
		}
		if q := e.question(v.pair); answer != v.answer {
			s.Decisions = append(s.Decisions, q.Decide(answer, ""))
			if v.answer != "" {
				s.Overruled = append(s.Overruled, e.answers.Resolve(q))
			}
		}
		if roots := merges.roots(v.pair); answer == campaigns.Merge && roots.a != roots.b {
			merges.union(roots)
		} else if answer != campaigns.Merge && answer != "" {
			apart = append(apart, v.pair)
		}
	}
	return merges, apart
}
