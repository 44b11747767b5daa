package dedup

import (
	"slices"
	"strconv"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Settlement is the decisions that make one group of some findings.
type Settlement struct {
	Decisions []model.Decision
	// Kept are now one group, and Strays are held apart from it.
	Kept, Strays []*campaigns.Finding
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

// Settle merges the chosen findings of a family, given by their keys. It holds apart from them those that were
// ticked, or in a group with a chosen one, and are not chosen. The other rows stay open.
func (e *Engine) Settle(family Family, chosen []string, note string) (Settlement, error) {
	if len(chosen) == 0 {
		return Settlement{}, &model.Problem{Cause: "tick at least one finding to keep"}
	}
	keptGroups := map[id]bool{}
	for _, key := range chosen {
		if !slices.ContainsFunc(family, func(m Member) bool { return m.Finding.Key() == key }) {
			return Settlement{}, &model.Problem{Cause: strconv.Quote(key) + " is not in this family"}
		}
		keptGroups[e.groups.of[e.byKey[key]]] = true
	}
	var kept, strays []*campaigns.Finding
	for _, m := range family {
		switch {
		case slices.Contains(chosen, m.Finding.Key()):
			kept = append(kept, m.Finding)
		case m.Ticked || keptGroups[e.groups.of[e.id(m.Finding)]]:
			strays = append(strays, m.Finding)
		}
	}
	s := e.settle(kept, strays)
	if len(s.Decisions) == 0 {
		return s, &model.Problem{Cause: "that would change nothing"}
	}
	for i := range s.Decisions {
		s.Decisions[i].Note = note
	}
	return s, nil
}

func (e *Engine) settle(kept, strays []*campaigns.Finding) Settlement {
	roles := make([]role, len(e.findings))
	for _, f := range strays {
		roles[e.id(f)] = stray
	}
	ids := make([]id, len(kept))
	for i, f := range kept {
		ids[i] = e.id(f)
		roles[ids[i]] = keep
	}
	s := Settlement{Kept: kept, Strays: strays, SameCampaign: e.lookUpPairs(e.sameCampaign(slices.Clone(ids)))}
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
