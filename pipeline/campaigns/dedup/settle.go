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
	uninvolved role = iota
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
	merges, apart := e.reviseAnswers(&s, roles)

	anchor := ids[0]
	for _, other := range ids[1:] {
		if merges.join(pair{anchor, other}) {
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

// reviseAnswers changes the earlier answers that go against the roles.
// It returns the reviewer's merges and apart pairs as they will then be.
func (e *Engine) reviseAnswers(s *Settlement, roles []role) (merges *unionFind, apart []pair) {
	merges = e.newUnionFind()
	for _, v := range e.sortedVerdicts() {
		answer := v.answer
		a, b := roles[v.a], roles[v.b]
		keptWithStray := a == keep && b == stray || a == stray && b == keep
		switch {
		case a == keep && b == keep:
			answer = campaigns.Merge
		case keptWithStray && !v.apart():
			answer = campaigns.Distinct
		}
		if q := e.question(v.pair); answer != v.answer {
			s.Decisions = append(s.Decisions, q.Decide(answer, ""))
			if v.answer != "" {
				s.Overruled = append(s.Overruled, e.answers.Resolve(q))
			}
		}
		if answer == campaigns.Merge {
			merges.join(v.pair)
		} else if answer != "" {
			apart = append(apart, v.pair)
		}
	}
	return merges, apart
}
