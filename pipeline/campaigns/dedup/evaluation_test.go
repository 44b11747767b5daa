package dedup_test

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"auditdesk/configs"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/folder"
)

// contest is findings with the group that the judges put each in, by Finding.Key.
type contest struct {
	name     string
	findings []*campaigns.Finding
	truth    map[string]string
}

// TestJudgedContests plays a reviewer who answers as the judges did, on the contests in the folder
// that AUDITDESK_CONTESTS names. docs/duplicates.md has the layout and the method.
func TestJudgedContests(t *testing.T) {
	root := os.Getenv("AUDITDESK_CONTESTS")
	if root == "" {
		t.Skip("AUDITDESK_CONTESTS names no folder of judged contests")
	}
	contests := readContests(t, root)
	for _, s := range []struct {
		name                             string
		mergeSimilar, thinned            bool
		budget                           float64
		precision, recall, f1, questions float64
	}{
		{"default", false, false, 1, 0.98, 0.05, 0.97, 0.9},
		{"merge-similar", true, false, 1, 0.98, 0.50, 0.97, 0.5},
		{"six auditors", false, true, 0.5, 0.90, 0, 0.94, 0.5},
	} {
		t.Run(s.name, func(t *testing.T) {
			config := configs.Default().Dedup
			config.MergeSimilar = s.mergeSimilar
			random := rand.New(rand.NewPCG(1, 1))
			var total outcome
			for _, c := range contests {
				var own outcome
				if !s.thinned {
					own.play(t, c, config, s.budget, &total)
				}
				for i := 0; s.thinned && i < 25; i++ {
					own.play(t, c.thin(random), config, s.budget, &total)
				}
				t.Logf("%-36s %s", c.name, own)
			}
			t.Logf("%-36s %s", "all", total)
			if total.unaided.precision() < s.precision || total.unaided.recall() < s.recall ||
				total.reviewed.f1() < s.f1 || total.asked/total.findings > s.questions {
				t.Errorf("want unaided precision ≥ %v and recall ≥ %v, F1 ≥ %v, at most %v questions a finding", s.precision, s.recall, s.f1, s.questions)
			}
		})
	}
}

func readContests(t *testing.T, root string) []contest {
	files, _ := filepath.Glob(filepath.Join(root, "*", "truth.tsv"))
	if len(files) == 0 {
		t.Fatalf("no */truth.tsv under %s", root)
	}
	var contests []contest
	for _, file := range files {
		c := contest{name: filepath.Base(filepath.Dir(file)), truth: readTruth(t, file)}
		states, _ := filepath.Glob(filepath.Join(filepath.Dir(file), "audit_review", "*", "STATE.md"))
		for _, state := range states {
			for _, f := range new(folder.Reader).ReadDir(t.Context(), filepath.Dir(state)).Findings {
				if f.Campaign = filepath.Base(filepath.Dir(state)); c.truth[f.Key()] == "" {
					t.Fatalf("%s has no row for %s", file, f.Key())
				}
				c.findings = append(c.findings, f)
			}
		}
		if len(c.findings) != len(c.truth) {
			t.Fatalf("%s has %d rows for %d confirmed findings", file, len(c.truth), len(c.findings))
		}
		contests = append(contests, c)
	}
	return contests
}

func readTruth(t *testing.T, path string) map[string]string {
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	rows, err := reader.ReadAll()
	if err != nil || len(rows) == 0 || len(rows[0]) < 3 {
		t.Fatalf("%s needs the columns campaign, finding_id and group: %v", path, err)
	}
	truth := map[string]string{}
	for _, row := range rows[1:] {
		truth[row[0]+"/"+row[1]] = row[2]
	}
	return truth
}

// thin keeps six of the twelve most prolific auditors, and so few duplicates that about 11% of the findings are repeats.
func (c contest) thin(random *rand.Rand) contest {
	counts := map[string]int{}
	for _, f := range c.findings {
		counts[f.Campaign]++
	}
	auditors := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	auditors = shuffled(random, auditors[:min(12, len(auditors))])[:min(6, len(auditors))]
	groups := map[string][]*campaigns.Finding{}
	for _, f := range c.findings {
		if slices.Contains(auditors, f.Campaign) {
			groups[c.truth[f.Key()]] = append(groups[c.truth[f.Key()]], f)
		}
	}
	thinned := contest{truth: c.truth}
	doubled := max(1, int(math.Round(float64(len(groups))*11/89)))
	for _, name := range shuffled(random, slices.Sorted(maps.Keys(groups))) {
		kept := 1
		if doubled > 0 && len(groups[name]) > 1 {
			kept, doubled = 2, doubled-1
		}
		thinned.findings = append(thinned.findings, shuffled(random, groups[name])[:kept]...)
	}
	return thinned
}

func shuffled[T any](random *rand.Rand, items []T) []T {
	random.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

// pairs counts pairs of findings: those in one group of ours, of the judges', and of both.
type pairs struct{ merged, judged, right float64 }

func (p pairs) precision() float64 {
	if p.merged == 0 {
		return 1
	}
	return p.right / p.merged
}

func (p pairs) recall() float64 { return p.right / p.judged }
func (p pairs) f1() float64     { return 2 * p.right / (p.merged + p.judged) }

func (p *pairs) count(c contest, groups [][]*campaigns.Finding) {
	judged := map[string]float64{}
	for _, group := range groups {
		here := map[string]float64{}
		for i, f := range group {
			name := c.truth[f.Key()]
			p.merged, p.judged, p.right = p.merged+float64(i), p.judged+judged[name], p.right+here[name]
			judged[name]++
			here[name]++
		}
	}
}

type outcome struct {
	unaided, reviewed pairs
	// missed sums, over the questions, how far the estimate of the merges left was from their true number, left.
	asked, findings, missed, left float64
}

func (o outcome) String() string {
	return fmt.Sprintf("unaided P %.3f R %.3f | reviewed F1 %.3f | %.2f questions a finding | estimate off by %.1f of %.1f",
		o.unaided.precision(), o.unaided.recall(), o.reviewed.f1(), o.asked/o.findings, o.missed/o.asked, o.left/o.asked)
}

// play adds one contest's figures to o and to total.
func (o *outcome) play(t *testing.T, c contest, config configs.Dedup, budget float64, total *outcome) {
	d := newReview(t, config, c.findings...)
	unaided := d.Groups()
	var asked, missed, left float64
	for q, ok := d.next(); ok && asked < math.Floor(budget*float64(len(c.findings))); q, ok = d.next() {
		groups, issues := d.Groups(), map[string]bool{}
		for _, group := range groups {
			issues[c.truth[group[0].Key()]] = true
		}
		truly := float64(len(groups) - len(issues))
		asked, missed, left = asked+1, missed+math.Abs(d.Left()-truly), left+truly
		if c.truth[q.Subjects[0].ID] == c.truth[q.Subjects[1].ID] {
			d.decide(q, campaigns.Merge)
		} else {
			d.decide(q, campaigns.Distinct)
		}
	}
	for _, sum := range []*outcome{o, total} {
		sum.unaided.count(c, unaided)
		sum.reviewed.count(c, d.Groups())
		sum.asked, sum.findings, sum.missed, sum.left = sum.asked+asked, sum.findings+float64(len(c.findings)), sum.missed+missed, sum.left+left
	}
}
