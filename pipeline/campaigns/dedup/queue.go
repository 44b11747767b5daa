package dedup

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tuning"
)

// need orders the kinds of open question.
type need uint8

const (
	askedAgain need = iota
	required
	suggested
)

// candidate is an open question about two groups, put as one about a finding of each.
type candidate struct {
	pair
	need           need
	sharedCampaign bool
	certainty      int8
	// worst is the Rank of the severity that the merged issue would have, and points is what the merge would move.
	worst          int8
	points, chance float32
}

// compare puts what is required first, then what is surer, and among like certainty what matters most.
func (c candidate) compare(d candidate) int {
	switch {
	case c.need != d.need:
		return cmp.Compare(c.need, d.need)
	case c.certainty != d.certainty:
		return cmp.Compare(d.certainty, c.certainty)
	case c.worst != d.worst:
		return cmp.Compare(c.worst, d.worst)
	case c.points != d.points:
		return cmp.Compare(d.points, c.points)
	case c.chance != d.chance:
		return cmp.Compare(d.chance, c.chance)
	}
	return c.pair.compare(d.pair)
}

// requeue replaces the candidates that have a changed finding.
func (e *Engine) requeue(changed []bool) {
	var fresh []candidate
	sums := e.newEdgeSums()
	for i, group := range e.groups.of {
		if group != id(i) || !changed[group] {
			continue
		}
		// Of two changed groups the lower speaks for both.
		skip := func(other id) bool { return changed[other] && other <= group }
		for _, t := range e.edgesOf(group, sums, skip) {
			if c, ok := e.candidate(pairOf(group, t.to), t); ok {
				fresh = append(fresh, c)
			}
		}
		fresh = append(fresh, e.reopened(group, changed)...)
	}
	slices.SortFunc(fresh, candidate.compare)
	kept := slices.DeleteFunc(e.queue, func(c candidate) bool { return changed[c.a] || changed[c.b] })

	// Both lists are in order, and are merged from their ends so that no third is needed.
	e.queue = append(kept, fresh...) //nolint:gocritic // kept is the queue's own array
	end := len(kept)
	for i, c := range slices.Backward(fresh) {
		at, _ := slices.BinarySearchFunc(e.queue[:end], c, candidate.compare)
		copy(e.queue[at+i+1:], e.queue[at:end])
		e.queue[at+i], end = c, at
	}
}

// edgesOf adds a group's edges to those in sums, and takes them all.
func (e *Engine) edgesOf(group id, sums *edgeSums, skip func(other id) bool) []edge {
	for _, a := range e.groups.members(group) {
		for _, n := range e.neighbours[a] {
			if to := e.groups.of[n.Text]; !skip(to) {
				sums.add(textEdge(a, n, to))
			}
		}
		for _, s := range e.scored[a] {
			if to := e.groups.of[s.other]; !skip(to) {
				sums.add(edge{to: to, best: pairOf(a, s.other), score: s.score, likeness: s.likeness})
			}
		}
	}
	return sums.take()
}

// candidate returns the question about two groups, if they are worth one.
func (e *Engine) candidate(groups pair, t edge) (candidate, bool) {
	m := match{a: e.groups.stats[groups.a], b: e.groups.stats[groups.b], edge: t}
	if t.score == 0 && m.linkage() < min(tuning.MinLinkage, e.config.SuggestFrom) {
		return candidate{}, false
	}
	m.sharedCampaign = e.groups.shareCampaign(groups)
	chance := e.chance(&m)
	c := candidate{pair: t.best, need: required, sharedCampaign: m.sharedCampaign, chance: float32(chance)}
	switch {
	case int(t.score) >= e.config.ReviewScore:
	case e.ruledOut(&m):
		return c, false
	case chance >= tuning.RequiredChance:
	case t.score > 0 || e.worthSuggesting(&m, chance):
		c.need = suggested
	default:
		return c, false
	}
	c.certainty = certainty(chance)
	c.worst = int8(min(m.a.worst, m.b.worst))
	c.points = float32(e.pointsMoved(&m))
	return c, len(e.groups.between(groups)) == 0
}

// ruledOut reports whether a merge would take two results of one scan, which are two places in the code, for one.
func (e *Engine) ruledOut(m *match) bool {
	return m.sharedCampaign && e.scanned(m.edge.best.a) && e.scanned(m.edge.best.b)
}

func (e *Engine) worthSuggesting(m *match, chance float64) bool {
	if m.sharedCampaign && chance < tuning.MinRepeatChance {
		return false
	}
	return m.linkage()/math.Pow(1+m.refusals(), tuning.RefusalExponent) >= e.config.SuggestFrom
}

// reopened returns a group's pairs whose answers no longer count or are contradicted by merges, unless other answers settle them.
func (e *Engine) reopened(group id, changed []bool) []candidate {
	var again []candidate
	for _, v := range e.groups.answered[group] {
		groups := e.groups.roots(v.pair)
		if groups.a != group && changed[groups.a] {
			continue
		}
		contradicted := v.apart() && groups.a == groups.b
		unsettled := v.answer == "" && groups.a != groups.b && !slices.ContainsFunc(e.groups.between(groups), verdict.apart)
		if contradicted || unsettled {
			again = append(again, candidate{pair: v.pair, need: askedAgain})
		}
	}
	return again
}

// Next implements model.Queue.
func (e *Engine) Next(passOver func(key string) bool) (model.Question, bool) {
	for _, c := range e.queue {
		if q := e.open(c); !passOver(q.Key()) {
			return q, true
		}
	}
	return model.Question{}, false
}

// List implements model.Queue. The answered questions come first, oldest first.
func (e *Engine) List() []model.Question {
	list := make([]model.Question, 0, len(e.verdicts)+len(e.queue))
	for _, v := range e.verdicts {
		if e.stands(v) {
			list = append(list, e.answers.Resolve(e.question(v.pair)))
		}
	}
	for _, c := range e.queue {
		list = append(list, e.open(c))
	}
	return list
}

// Tally implements model.Queue.
func (e *Engine) Tally() model.Tally {
	t := model.Tally{Required: e.required()}
	t.Linked = t.Required > 0
	t.Optional = len(e.queue) - t.Required
	for _, v := range e.verdicts {
		if e.stands(v) {
			t.Answered++
		}
	}
	return t
}

func (e *Engine) required() int {
	return sort.Search(len(e.queue), func(i int) bool { return e.queue[i].need == suggested })
}

// stands reports whether a verdict is an answer that the groups agree with.
func (e *Engine) stands(v verdict) bool {
	return v.answer == campaigns.Merge || v.apart() && e.groups.of[v.a] != e.groups.of[v.b]
}

func (e *Engine) question(p pair) model.Question {
	a, b := e.findings[p.a], e.findings[p.b]
	return model.Question{
		Kind:     KindPair,
		Subjects: []model.Subject{a.Subject(), b.Subject()},
		Title:    a.Key() + " and " + b.Key() + ": " + a.Title,
		Choices:  []string{campaigns.Merge, campaigns.Related, campaigns.Distinct},
		Required: e.campaign[p.a] != e.campaign[p.b] && e.pairScore(p) >= e.config.ReviewScore,
	}
}

func (e *Engine) open(c candidate) model.Question {
	q := e.question(c.pair)
	q.Required = c.need != suggested
	if c.need != askedAgain {
		return q
	}
	q = e.answers.Resolve(q)
	if !q.Open() {
		q.Reason = "the answer \"" + q.Answer + "\" conflicts with merges that join the two"
		q.Answer, q.Note = "", ""
	}
	return q
}

// Question returns the question about any two findings, with its answer if it has one.
func (e *Engine) Question(a, b *campaigns.Finding) model.Question {
	p := pairOf(e.id(a), e.id(b))
	if at := slices.IndexFunc(e.queue, func(c candidate) bool { return c.pair == p }); at >= 0 {
		return e.open(e.queue[at])
	}
	return e.answers.Resolve(e.question(p))
}
