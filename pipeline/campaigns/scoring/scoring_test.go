package scoring_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/scoring"
	"auditdesk/pipeline/campaigns/scoring/recheck"
)

type group = []*campaigns.Finding

const unscored = -1

func finding(key string, severity model.Severity, score float64) *campaigns.Finding {
	name, id, _ := strings.Cut(key, "/")
	return &campaigns.Finding{Campaign: name, ID: id, Title: id, Severity: severity, Score: max(score, 0), Scored: score >= 0}
}

func campaignsOf(groups []group, idle ...string) []*campaigns.Campaign {
	var all []*campaigns.Campaign
	for _, name := range idle {
		all = append(all, &campaigns.Campaign{Name: name})
	}
	for _, f := range slices.Concat(groups...) {
		at := slices.IndexFunc(all, func(c *campaigns.Campaign) bool { return c.Name == f.Campaign })
		if at < 0 {
			at, all = len(all), append(all, &campaigns.Campaign{Name: f.Campaign})
		}
		all[at].Findings = append(all[at].Findings, f)
	}
	return all
}

var defaults = configs.Default().Campaigns.Rules()

func leaderboard(r *campaigns.Result) []string {
	var rows []string
	for _, a := range r.Auditors {
		rows = append(rows, fmt.Sprintf("%d %s %d/%d %s %d", a.Rank, a.Name, a.Solo, a.Issues, a.Points.FloatString(5), a.Share))
	}
	return rows
}

func TestLeaderboard(t *testing.T) {
	const c, h, m, l, i = model.Critical, model.High, model.Medium, model.Low, model.Informational
	for name, test := range map[string]struct {
		groups []group
		idle   []string
		want   []string
	}{
		"a shared Critical": {
			[]group{{finding("a/1", c, 5), finding("b/1", c, 4)}}, []string{"idle"},
			[]string{"1 a 0/1 9.00000 5555556", "2 b 0/1 7.20000 4444444", "3 idle 0/0 0.00000 0"},
		},
		"the highest severity counts for all, and no score is 1": {
			[]group{{finding("a/1", l, unscored), finding("b/1", h, 2.5), finding("c/1", m, 0), finding("d/1", m, 2.5)}}, nil,
			[]string{"1 a 0/1 1.82250 5000000", "2 b 0/1 0.91125 2500000", "2 d 0/1 0.91125 2500000", "4 c 0/1 0.00000 0"},
		},
		"two findings of one campaign are one finder": {
			[]group{{finding("a/1", m, 2), finding("a/2", m, 4)}, {finding("b/1", l, 3)}}, nil,
			[]string{"1 a 1/1 2.40000 8000000", "2 b 1/1 0.60000 2000000"},
		},
		"Informational is not divided, and the odd cent goes by name": {
			[]group{{finding("c/1", i, 5), finding("b/1", i, 5), finding("a/1", i, 5)}}, nil,
			[]string{"1 a 0/1 0.25000 3333334", "1 b 0/1 0.25000 3333333", "1 c 0/1 0.25000 3333333"},
		},
		"0.1 + 0.2 ties with 0.3": {
			[]group{{finding("a/1", l, 0.5)}, {finding("a/2", l, 1)}, {finding("b/1", l, 1.5)}}, nil,
			[]string{"1 a 2/2 0.30000 5000000", "1 b 1/1 0.30000 5000000"},
		},
		"nothing found": {nil, []string{"b", "a"}, []string{"1 a 0/0 0.00000 0", "1 b 0/0 0.00000 0"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := scoring.Score(campaignsOf(test.groups, test.idle...), scoring.Unruled(test.groups), defaults)
			if diff := cmp.Diff(test.want, leaderboard(r)); diff != "" {
				t.Error(diff)
			}
			if err := recheck.Err(recheck.Checks(r)); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestUIDsAndPrimaries(t *testing.T) {
	written := func(key string, severity model.Severity, title string, length int, poc bool) *campaigns.Finding {
		f := finding(key, severity, 5)
		f.Title, f.Text = title, strings.Repeat("x", length)
		if poc {
			f.PoC = &campaigns.PoC{}
		}
		return f
	}
	groups := []group{
		{written("a/1", model.High, "Banana", 1, false)},
		{written("a/2", model.High, "apple", 1, false)},
		{
			written("a/3", model.High, "long", 99, false), written("b/3", model.High, "short PoC", 5, true),
			written("c/3", model.High, "longer PoC", 6, true), written("d/3x", model.Informational, "gas note", 999, true),
		},
		{written("a/4", model.Low, "as long", 9, false), written("b/4", model.High, "more severe", 9, false)},
		{written("a/5", model.Critical, "zebra", 1, false)},
	}
	for n := range 95 {
		groups = append(groups, group{written(fmt.Sprint("d/", n), model.Low, fmt.Sprintf("filler %02d", n), 1, false)})
	}
	var got []string
	for _, issue := range scoring.Score(campaignsOf(groups), scoring.Unruled(groups), defaults).Issues {
		got = append(got, issue.UID+" "+issue.Title)
	}
	want := []string{"U01 zebra", "U02 longer PoC", "U03 more severe", "U04 apple", "U05 Banana", "U100 filler 94"}
	if diff := cmp.Diff(want, append(got[:5], got[99])); diff != "" {
		t.Error(diff)
	}
}

func randomGroups(random *rand.Rand) []group {
	campaigns, groups := 2+random.IntN(30), make([]group, random.IntN(40))
	for g := range groups {
		for n := range 1 + random.IntN(1+random.IntN(20)) {
			key := fmt.Sprintf("c%d/%d-%d", random.IntN(campaigns), g, n)
			f := finding(key, model.Severities()[random.IntN(5)], float64(random.IntN(601)-100)/100)
			f.Title, f.Text = fmt.Sprint(random.IntN(4)), strings.Repeat("x", random.IntN(3))
			groups[g] = append(groups[g], f)
		}
	}
	return groups
}

func outline(r *campaigns.Result) []string {
	lines := append(leaderboard(r), fmt.Sprint(r.Overlap, r.Severities))
	for _, issue := range r.Issues {
		for _, f := range issue.Findings {
			lines = append(lines, issue.UID+" holds "+f.Key())
		}
		for _, credit := range issue.Credits {
			lines = append(lines, issue.UID+" credits "+credit.Finding.Key())
		}
	}
	return lines
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	items = slices.Clone(items)
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func TestRandomCampaignsPassTheChecksInAnyOrder(t *testing.T) {
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		rules, groups := defaults, randomGroups(random)
		rules.Pot = 1 + campaigns.Cents(random.Int64N(int64(campaigns.MaxPot)>>random.IntN(45)))
		rules.Decay = float64(1+random.IntN(100)) / 100
		campaigns := campaignsOf(groups, "idle")
		r := scoring.Score(campaigns, scoring.Unruled(groups), rules)
		if err := recheck.Err(recheck.Checks(r)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		estimate := scoring.Estimate(campaigns, scoring.Unruled(groups), rules)
		for i, a := range r.Auditors {
			if off := estimate[a.Name] - int64(a.Share); off < -1 || off > 1 {
				t.Fatalf("seed %d: the estimate for %s is %d cents off", seed, a.Name, off)
			}
			if i > 0 && a.Share > r.Auditors[i-1].Share {
				t.Fatalf("seed %d: %s gets more than the auditor above", seed, a.Name)
			}
		}
		groups = shuffled(random, groups)
		for i := range groups {
			groups[i] = shuffled(random, groups[i])
		}
		again := outline(scoring.Score(shuffled(random, campaigns), scoring.Unruled(groups), rules))
		if !slices.Equal(outline(r), again) {
			t.Fatalf("seed %d: the order matters:\n%s", seed, cmp.Diff(outline(r), again))
		}
	}
}
