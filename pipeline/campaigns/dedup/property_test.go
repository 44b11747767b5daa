package dedup_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
)

// scenario is a random review: few bugs and few names, so that findings collide in every way.
type scenario struct {
	*testing.T
	*rand.Rand
	config   configs.Dedup
	findings []*campaigns.Finding
}

func pick[T any](s *scenario, from ...T) T { return from[s.IntN(len(from))] }

func newScenario(t *testing.T, seed uint64) *scenario {
	s := &scenario{T: t, Rand: rand.New(rand.NewPCG(seed, 7)), config: defaults}
	s.config.MergeSimilar = s.IntN(2) == 0
	words := strings.Fields(feeReport + feeOther + unsignedReport)
	for i := range 2 + s.IntN(16) {
		bug := s.IntN(4)
		function, variable := []string{"mint", "mint", "burn", "swap"}[bug], pick(s, "supply", "supply", "cap")
		text := fmt.Sprintf("%s in `%s()` through `%s`\n\n", pick(s, "Overflow", "Overflow", "Revert"), function, variable)
		for range 5 + s.IntN(30) {
			text += strings.Trim(words[bug*20+s.IntN(30)], "`#()") + " "
		}
		if s.IntN(3) == 0 {
			text += fmt.Sprintf("\n**Function:** %s\n**Root Cause Variable:** %s\n**Bug Type:** overflow\n", function, variable)
		}
		if i > 0 && s.IntN(6) == 0 {
			text = strings.TrimPrefix(pick(s, s.findings...).Text, "# ")
		}
		f := finding(fmt.Sprintf("c%d/%d", s.IntN(7), i), text)
		f.Severity = pick(s, model.Severities()...)
		s.findings = append(s.findings, f)
	}
	return s
}

// act does one thing that a reviewer, or a merge of two logs, can do.
func (s *scenario) act(d *review) {
	a, b := pick(s, s.findings...), pick(s, s.findings...)
	answer := pick(s, campaigns.Merge, campaigns.Merge, campaigns.Distinct, campaigns.Related)
	switch n := s.IntN(12); {
	case n < 5:
		if q, ok := d.next(); ok {
			a, b, _ = d.Subjects(q)
			s.answer(d, a, b, answer)
		}
	case n < 7 && a != b:
		s.answer(d, a, b, answer)
	case n == 7 && a != b:
		raw := d.Question(a, b).Decide(answer, "")
		raw.ID = fmt.Sprint(len(d.log))
		if s.IntN(3) == 0 {
			raw.Subjects[0].Hash = "outdated"
		}
		d.record(raw)
	case n == 8:
		d.record(d.Correct(a, map[string]string{pick(s, "function", "variable"): pick(s, "mint", "supply", "")})...)
	case n == 9:
		s.settle(d, a)
	default:
		d.log = d.log[:max(len(d.log)-1-s.IntN(2), 0)]
		d.record()
	}
}

func (s *scenario) answer(d *review, a, b *campaigns.Finding, answer string) {
	if answer != campaigns.Merge && d.Consequence(a, b).Refusal != "" {
		return
	}
	both := slices.Concat(d.Group(a), d.Group(b))
	decisions, _ := d.Decide(d.Question(a, b), answer, "")
	foreseen := d.After(decisions)
	d.answer(a, b, answer)
	group := d.Group(a)
	switch {
	case answer != campaigns.Merge && slices.Contains(group, b):
		s.Fatalf("%s left %s and %s together", answer, a.Key(), b.Key())
	case answer == campaigns.Merge && slices.ContainsFunc(both, func(f *campaigns.Finding) bool { return !slices.Contains(group, f) }):
		s.Fatalf("merging %s and %s broke up a group: %s", a.Key(), b.Key(), d.groups())
	case spell(foreseen) != d.groups():
		s.Fatalf("the effect shown was %s, the result is %s", spell(foreseen), d.groups())
	}
}

func (s *scenario) settle(d *review, anchor *campaigns.Finding) {
	family := d.Family(anchor, pick(s, s.findings...))
	var chosen []string
	for _, m := range family {
		if s.IntN(4) > 0 {
			chosen = append(chosen, m.Finding.Key())
		}
	}
	settled, err := d.Settle(family, chosen, "")
	if err != nil {
		return
	}
	d.record(settled.Decisions...)
	group := d.Group(settled.Kept[0])
	for _, m := range family {
		if slices.Contains(group, m.Finding) != slices.Contains(chosen, m.Finding.Key()) {
			s.Fatalf("chose %v, and the groups are %s", chosen, d.groups())
		}
	}
}

type snapshot struct {
	Grouping campaigns.Grouping
	Open     []model.Question
	Tally    model.Tally
	Left     float64
}

func (d *review) snapshot() snapshot {
	return snapshot{d.Grouping(), slices.DeleteFunc(d.List(), func(q model.Question) bool { return !q.Open() }), d.Tally(), d.Left()}
}

func TestTheResultDependsOnlyOnFindingsAndStandingAnswers(t *testing.T) {
	samePointer := cmp.Comparer(func(a, b *campaigns.Finding) bool { return a == b })
	for seed := range uint64(60) {
		s := newScenario(t, seed)
		d := newReview(t, s.config, s.findings...)
		for step := range 14 {
			s.act(d)
			answers := model.Fold(d.log...)
			log := slices.Concat(shuffled(s.Rand, slices.Clone(answers.All())), slices.Concat(answers.Conflicts()...))
			fresh := resume(t, s.config, log, shuffled(s.Rand, slices.Clone(s.findings))...)
			if got, want := d.snapshot(), fresh.snapshot(); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d, step %d (-resumed +incremental):\n%s", seed, step, cmp.Diff(want, got, samePointer))
			}
		}
	}
}

func TestTheGroupingRulesHold(t *testing.T) {
	for seed := range uint64(200) {
		s := newScenario(t, seed)
		d := newReview(t, s.config, s.findings...)
		for step := range 12 {
			if broken := s.brokenRule(d); broken != "" {
				t.Fatalf("seed %d, step %d: %s\ngroups: %s\nlog: %+v", seed, step, broken, d.groups(), d.log)
			}
			s.act(d)
		}
	}
}

// groupOf numbers the group of each finding, by key.
type groupOf map[string]int

func (g groupOf) between(a, b string) [2]int { return [2]int{min(g[a], g[b]), max(g[a], g[b])} }

// brokenRule checks the result against the log, by other means than the engine's.
func (s *scenario) brokenRule(d *review) string {
	group, count := groupOf{}, 0
	for i, g := range d.Grouping().Groups {
		for _, f := range g.Findings {
			group[f.Key()] = i
			count++
		}
		if len(g.Links) != len(g.Findings)-1 || (g.Rationale == "") != (len(g.Links) == 0) {
			return "a group's links do not account for it"
		}
	}
	if count != len(s.findings) || len(group) != count {
		return "a finding is lost or listed twice"
	}
	byReviewer, apart := s.reviewed(d)
	held := map[[2]int]bool{}
	for _, p := range apart {
		held[group.between(p[0], p[1])] = true
		if group[p[0]] == group[p[1]] && byReviewer[p[0]] != byReviewer[p[1]] {
			return "an automatic merge joins what an answer holds apart"
		}
	}
	asked, broken := brokenQueue(d, group, held)
	if broken != "" {
		return broken
	}
	return s.brokenPair(d, group, byReviewer, func(a, b string) bool { return held[group.between(a, b)] || asked[group.between(a, b)] })
}

// brokenQueue also returns the groups with a required question between them.
func brokenQueue(d *review, group groupOf, held map[[2]int]bool) (asked map[[2]int]bool, broken string) {
	asked = map[[2]int]bool{}
	var tally model.Tally
	for _, q := range d.List() {
		groups := group.between(q.Subjects[0].ID, q.Subjects[1].ID)
		switch {
		case !q.Open():
			tally.Answered++
		case q.Reason == "" && (held[groups] || groups[0] == groups[1]):
			return nil, "a settled question is asked: " + q.Title
		case q.Required && tally.Optional > 0:
			return nil, "a required question follows a suggestion"
		case q.Required:
			tally.Required++
			tally.Linked = true
			asked[groups] = true
		default:
			tally.Optional++
		}
	}
	if tally != d.Tally() || tally.Required != len(d.Grouping().Open) {
		return nil, "the tally is not that of the list"
	}
	return asked, ""
}

func (s *scenario) brokenPair(d *review, group map[string]int, byReviewer map[string]string, dealtWith func(a, b string) bool) string {
	for _, a := range s.findings {
		for _, m := range d.Others(a) {
			x, y := a.Key(), m.Finding.Key()
			together, oneCampaign := group[x] == group[y], a.Campaign == m.Finding.Campaign
			switch {
			case byReviewer[x] == byReviewer[y] && !together:
				return "a merge was not carried out"
			case together && oneCampaign && byReviewer[x] != byReviewer[y]:
				return "an automatic merge joins two findings of one campaign"
			case !together && !oneCampaign && m.Score >= s.config.ReviewScore && !dealtWith(x, y):
				return x + " and " + y + " are neither grouped, answered nor asked"
			}
		}
	}
	return ""
}

// reviewed labels the findings by the closure of the standing merges, and lists the pairs held apart.
func (s *scenario) reviewed(d *review) (label map[string]string, apart [][2]string) {
	label = map[string]string{}
	for _, f := range s.findings {
		label[f.Key()] = f.Key()
	}
	for _, line := range model.Fold(d.log...).All() {
		if line.Kind != dedup.KindPair || line.Subjects[0].Hash == "outdated" {
			continue
		}
		a, b := line.Subjects[0].ID, line.Subjects[1].ID
		if line.Answer != campaigns.Merge {
			apart = append(apart, [2]string{a, b})
			continue
		}
		from, to := label[a], label[b]
		for key := range label {
			if label[key] == from {
				label[key] = to
			}
		}
	}
	return label, apart
}
