package dedup

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Consequence is what an answer to a pair would do besides settling that pair.
type Consequence struct {
	// Overruled are the earlier answers that hold the two groups apart, which a merge replaces.
	Overruled []model.Question
	// SameCampaign are the findings of one campaign that a merge brings together.
	SameCampaign [][2]*campaigns.Finding
	// Refusal says why the two cannot be held apart, or is empty if they can.
	Refusal string
}

// Consequence looks ahead at the answers to a pair.
func (e *Engine) Consequence(a, b *campaigns.Finding) Consequence {
	p := pairOf(e.id(a), e.id(b))
	var c Consequence
	groups := e.groups.roots(p)
	if groups.a == groups.b {
		if via, ok := e.joinedByOthers(p); ok {
			c.Refusal = fmt.Sprintf("%s and %s are joined by your merges through %s; split their group, or change one of those answers",
				a.Key(), b.Key(), e.findings[via].Key())
		}
		return c
	}
	between := e.groups.between(groups)
	slices.SortFunc(between, func(v, w verdict) int { return v.compare(w.pair) })
	for _, v := range between {
		if v.pair != p && v.apart() {
			c.Overruled = append(c.Overruled, e.answers.Resolve(e.question(v.pair)))
		}
	}
	c.SameCampaign = e.lookUpPairs(e.sameCampaignPairs(groups))
	return c
}

func (e *Engine) lookUpPairs(pairs []pair) [][2]*campaigns.Finding {
	var found [][2]*campaigns.Finding
	for _, p := range pairs {
		found = append(found, [2]*campaigns.Finding{e.findings[p.a], e.findings[p.b]})
	}
	return found
}

// joinedByOthers reports whether the reviewer's other merges join a pair, and names a finding on the way.
func (e *Engine) joinedByOthers(p pair) (via id, joined bool) {
	merges := e.newUnionFind()
	for _, v := range e.verdicts {
		if v.answer == campaigns.Merge && v.pair != p && merges.join(v.pair) {
			if v.a == p.a {
				via = v.b
			} else if v.b == p.a {
				via = v.a
			}
		}
	}
	return via, merges.find(p.a) == merges.find(p.b)
}

// sameCampaignPairs is sameCampaign for two groups.
func (e *Engine) sameCampaignPairs(groups pair) []pair {
	return e.sameCampaign(slices.Concat(e.groups.members(groups.a), e.groups.members(groups.b)))
}

// sameCampaign returns pairs that join those of the findings which share a campaign but not yet a group.
func (e *Engine) sameCampaign(findings []id) []pair {
	slices.Sort(findings)
	var pairs []pair
	for i := 1; i < len(findings); i++ {
		if a, b := findings[i-1], findings[i]; e.campaign[a] == e.campaign[b] && e.groups.of[a] != e.groups.of[b] {
			pairs = append(pairs, pair{a, b})
		}
	}
	return pairs
}

// Decide turns an answer to a pair question into decisions. A merge also records what it takes to keep both
// groups whole: it replaces the answers that held them apart, and joins their findings of one campaign,
// which no automatic merge may do.
func (e *Engine) Decide(q model.Question, answer, note string) ([]model.Decision, error) {
	decisions := []model.Decision{q.Decide(answer, note)}
	a, b, ok := e.Subjects(q)
	if !ok || answer == model.Skip {
		return decisions, nil
	}
	if answer != campaigns.Merge {
		if refusal := e.Consequence(a, b).Refusal; refusal != "" {
			return nil, &model.Problem{Cause: refusal}
		}
		return decisions, nil
	}
	p := pairOf(e.id(a), e.id(b))
	for _, other := range e.alongWith(p) {
		decisions = append(decisions, e.question(other).Decide(campaigns.Merge, "follows from merging "+a.Key()+" and "+b.Key()))
	}
	return decisions, nil
}

// alongWith returns the further pairs that the merge of p has to record.
func (e *Engine) alongWith(p pair) []pair {
	groups := e.groups.roots(p)
	if groups.a == groups.b {
		return nil
	}
	pairs := e.sameCampaignPairs(groups)
	for _, v := range e.groups.between(groups) {
		pairs = append(pairs, v.pair)
	}
	slices.SortFunc(pairs, pair.compare)
	return slices.DeleteFunc(slices.Compact(pairs), func(other pair) bool { return other == p })
}

// After returns the groups as they would be after some decisions on pairs.
func (e *Engine) After(decisions []model.Decision) [][]*campaigns.Finding {
	var changed []verdict
	replaced := map[pair]bool{}
	for i := range decisions {
		if v, ok := e.readVerdict(&decisions[i]); ok {
			changed = append(changed, v)
			replaced[v.pair] = true
		}
	}
	standing := slices.DeleteFunc(slices.Clone(e.verdicts), func(v verdict) bool { return replaced[v.pair] })
	return e.listGroups(e.partition(append(standing, changed...)))
}
