// Package dedup sorts findings into unique issues, and ranks the pairs that a person has to judge.
//
// New works in stages:
//
//  1. tokens takes each finding apart.
//  2. signals finds its function, variable, bug type and file, which give each pair a score.
//  3. likeness finds the findings whose texts are most like it, its neighbours.
//  4. Copies, and pairs at the merge score that pass the guards, become automatic merges (copies.go, automatic.go, guards.go).
//  5. The groups are the reviewer's merges, and then the automatic ones that break no rule (partition.go).
//  6. Two groups with a scored pair or neighbours between them make a question (queue.go). It is required at the
//     review score, or where the chance of a merge is high (estimate.go). Likely groups are offered together (family.go).
//
// For example, a/1 and b/1 both state the function mint, the variable supply and an overflow: they score 90 and merge.
// c/1 states nothing, but its text is 40% like each of theirs, so the reviewer is asked once, about c/1 and the more
// alike of the two. An answer repeats stage 5, and stage 6 for the groups that have changed: a question depends on its
// two groups and on no other.
//
// The package tuning holds the figures, and docs/design/duplicates.md the rules.
package dedup

import (
	"cmp"
	"context"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/likeness"
	"auditdesk/pipeline/campaigns/dedup/signals"
	"auditdesk/pipeline/campaigns/dedup/tokens"
	"auditdesk/pipeline/shared/parallel"
)

// The kinds of decision.
const (
	// KindPair answers whether two findings are one issue.
	KindPair = "pair"
	// KindSignals corrects the signals of one finding.
	KindSignals = "signals"
)

// id is a finding's position in the order of campaigns and ids. A group goes by the id of its first finding.
type id = int32

// Engine holds the grouping of one set of findings under the answers last applied. It is a model.Queue.
type Engine struct {
	config   configs.Dedup
	rules    campaigns.Rules
	types    *signals.Vocabulary
	scanner  *tokens.Scanner
	findings []*campaigns.Finding
	byKey    map[string]id
	// campaign numbers each finding's campaign, from 0 to campaigns-1.
	campaign   []int32
	campaigns  int
	extracted  []campaigns.Signals
	texts      *likeness.Index
	neighbours [][]likeness.Neighbour
	// results is empty for a finding that no scanner made.
	results []tokens.Result
	copies  []copySet
	// copyOf gives each finding the first that is word for word the same, which may be itself.
	copyOf []id
	// alone holds the stats that each finding has as a group of its own.
	alone         []groupStats
	linkageWeight float64

	// These follow from the corrections too.
	corrections map[id]map[string]string
	profiles    []signals.Profile
	scored      [][]scoredPair
	bridges     map[id]pair
	clusters    []cluster
	// redundancy is the share of findings that repeat another of their cluster.
	redundancy float64
	automatic  []link

	// These follow from the answers to pairs too.
	answers  model.Answers
	verdicts []verdict
	groups   *partition
	queue    []candidate
}

// Settings are what a grouping depends on besides the findings and the answers.
type Settings struct {
	configs.Dedup
	// Rules only put the questions in order.
	Rules campaigns.Rules
}

// New indexes the findings, given in any order, and applies the answers.
func New(
	ctx context.Context, findings []*campaigns.Finding, settings Settings, answers model.Answers, report func(model.Progress),
) (*Engine, error) {
	e := &Engine{
		config:  settings.Dedup,
		rules:   settings.Rules,
		types:   signals.NewVocabulary(settings.BugTypes),
		scanner: tokens.NewScanner(),
	}
	e.byKey = make(map[string]id, len(findings))
	e.findings = slices.SortedFunc(slices.Values(findings), func(a, b *campaigns.Finding) int {
		return cmp.Or(cmp.Compare(a.Campaign, b.Campaign), cmp.Compare(a.ID, b.ID))
	})
	for i, f := range e.findings {
		if i == 0 || f.Campaign != e.findings[i-1].Campaign {
			e.campaigns++
		}
		e.byKey[f.Key()] = id(i)
		e.campaign = append(e.campaign, int32(e.campaigns-1))
	}

	report(model.Progress{Label: "Reading the findings", Total: 3})
	bags, err := e.read(ctx)
	if err != nil {
		return nil, err
	}
	report(model.Progress{Label: "Comparing their texts", Done: 1, Total: 3})
	if e.texts, err = likeness.NewIndex(ctx, bags); err != nil {
		return nil, err
	}
	if e.neighbours, err = e.texts.Neighbours(ctx); err != nil {
		return nil, err
	}
	if e.neighbours, err = e.adjust(ctx, e.neighbours); err != nil {
		return nil, err
	}
	report(model.Progress{Label: "Scoring pairs", Done: 2, Total: 3})
	e.copies = e.findCopies()
	e.describeAlone()
	e.correct(e.readCorrections(answers))
	if err := e.checkPairLimit(); err != nil {
		return nil, err
	}
	e.score()
	e.Apply(answers)
	return e, nil
}

func (e *Engine) read(ctx context.Context) ([]likeness.Bag, error) {
	bags := make([]likeness.Bag, len(e.findings))
	e.extracted = make([]campaigns.Signals, len(e.findings))
	e.results = make([]tokens.Result, len(e.findings))
	err := parallel.Each(ctx, len(e.findings), func() func(int) {
		scanner, counter := tokens.NewScanner(), new(likeness.Counter)
		return func(i int) {
			doc := scanner.Scan(e.findings[i])
			e.extracted[i], bags[i] = signals.Extract(doc, e.types), counter.Count(doc)
			e.results[i], _ = tokens.ResultOf(e.findings[i])
		}
	})
	return bags, err
}

// describeAlone works out what the estimates need to know of each finding.
func (e *Engine) describeAlone() {
	e.linkageWeight = linkageWeightFor(len(e.findings))
	e.alone = make([]groupStats, len(e.findings))
	e.copyOf = make([]id, len(e.findings))
	for i, f := range e.findings {
		e.copyOf[i] = id(i)
		e.alone[i] = groupStats{size: 1, worst: f.Severity.Rank()}
		for _, n := range e.neighbours[i] {
			e.alone[i].squares += n.Likeness.Square()
		}
	}
	for _, set := range e.copies {
		for _, at := range set.findings {
			e.copyOf[at] = set.findings[0]
		}
	}
}

// Apply brings the grouping and the queue up to date. The result depends on these answers only, not on those applied before.
func (e *Engine) Apply(answers model.Answers) {
	if corrections := e.readCorrections(answers); !sameCorrections(corrections, e.corrections) {
		e.correct(corrections)
		e.score()
	}
	before, earlier := e.groups, e.verdicts
	e.answers, e.verdicts = answers, e.readVerdicts(answers)
	e.groups = e.partition(e.verdicts)
	e.requeue(e.changed(before, earlier))
}

// changed marks the findings whose group has gained or lost a finding or an answer.
func (e *Engine) changed(before *partition, earlier []verdict) []bool {
	changed := make([]bool, len(e.findings))
	for i, group := range e.groups.of {
		if before == nil {
			changed[group] = true
		} else if was := before.of[i]; was != group {
			changed[group], changed[e.groups.of[was]] = true, true
		}
	}
	same := 0
	for same < min(len(earlier), len(e.verdicts)) && earlier[same] == e.verdicts[same] {
		same++
	}
	for _, v := range slices.Concat(earlier[same:], e.verdicts[same:]) {
		changed[e.groups.of[v.a]], changed[e.groups.of[v.b]] = true, true
	}
	for i, group := range e.groups.of {
		changed[i] = changed[group]
	}
	return changed
}

// Findings returns all findings, ordered by campaign and id.
func (e *Engine) Findings() []*campaigns.Finding { return e.findings }

// Subjects returns the two findings of a pair question.
func (e *Engine) Subjects(q model.Question) (a, b *campaigns.Finding, ok bool) {
	if len(q.Subjects) != 2 {
		return nil, nil, false
	}
	i, okA := e.byKey[q.Subjects[0].ID]
	j, okB := e.byKey[q.Subjects[1].ID]
	if !okA || !okB || i == j {
		return nil, nil, false
	}
	return e.findings[i], e.findings[j], true
}

func (e *Engine) id(f *campaigns.Finding) id { return e.byKey[f.Key()] }

// both names the findings of a pair.
func (e *Engine) both(p pair) string { return e.findings[p.a].Key() + " and " + e.findings[p.b].Key() }

func (e *Engine) lookUp(ids []id) []*campaigns.Finding {
	findings := make([]*campaigns.Finding, len(ids))
	for i, at := range ids {
		findings[i] = e.findings[at]
	}
	return findings
}

// pair is two findings, or two groups, the lower id first.
type pair struct{ a, b id }

func pairOf(a, b id) pair { return pair{min(a, b), max(a, b)} }

func (p pair) compare(q pair) int { return cmp.Or(cmp.Compare(p.a, q.a), cmp.Compare(p.b, q.b)) }
