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
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
	"auditdesk/pipeline/campaigns/folder"
)

// contest is findings with the group that the judges put each in, by Finding.Key.
type contest struct {
	name     string
	findings []*campaigns.Finding
	truth    map[string]string
}

// trial is a way of reviewing, with its goals.
type trial struct {
	name                  string
	mergeSimilar, thinned bool
	// requiredOnly stops at the first suggestion, and takes a family where one is offered.
	requiredOnly bool
	// budget and presses are key presses for each finding: where the reviewer gives up, and the goal.
	budget, presses       float64
	precision, recall, f1 float64
}

var trials = []trial{
	{name: "required", requiredOnly: true, budget: 1, presses: 0.6, precision: 0.98, f1: 0.95},
	{name: "required, six auditors", requiredOnly: true, thinned: true, budget: 0.5, presses: 0.2, precision: 0.90, f1: 0.85},
	{name: "every pair", budget: 1, presses: 0.9, precision: 0.98, recall: 0.05, f1: 0.97},
	{name: "every pair, merge-similar", mergeSimilar: true, budget: 1, presses: 0.5, precision: 0.98, recall: 0.50, f1: 0.97},
	{name: "every pair, six auditors", thinned: true, budget: 0.5, presses: 0.5, precision: 0.90, f1: 0.94},
}

// TestJudgedContests plays a reviewer who answers as the judges did, on the contests in the folder
// that AUDITDESK_CONTESTS names. docs/figures.md has the layout and the method.
func TestJudgedContests(t *testing.T) {
	root := os.Getenv("AUDITDESK_CONTESTS")
	if root == "" {
		t.Skip("AUDITDESK_CONTESTS names no folder of judged contests")
	}
	contests := readContests(t, root)
	for _, s := range trials {
		t.Run(s.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 1))
			var total outcome
			for _, c := range contests {
				var own outcome
				if !s.thinned {
					s.play(t, c, &own, &total)
				}
				for i := 0; s.thinned && i < 25; i++ {
					s.play(t, c.thin(random), &own, &total)
				}
				t.Logf("%-36s %s", c.name, own)
			}
			t.Logf("%-36s %s", "all", total)
			if total.unaided.precision() < s.precision || total.unaided.recall() < s.recall ||
				total.reviewed.f1() < s.f1 || total.presses/total.findings > s.presses {
				t.Errorf("the goals are %+v", s)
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
	unaided, reviewed            pairs
	questions, presses, findings float64
	// estimated and left are the duplicates left at the end: the program's estimate, and their true number.
	estimated, left float64
	// ticks counts the rows that families proposed to add, and wrongTicks those of another issue.
	ticks, wrongTicks float64
}

func (o *outcome) countTick(m dedup.Member, belongs bool) {
	if !m.Ticked || m.Grouped {
		return
	}
	o.ticks++
	if !belongs {
		o.wrongTicks++
	}
}

func (o outcome) String() string {
	return fmt.Sprintf("unaided P %.3f R %.3f | reviewed F1 %.3f", o.unaided.precision(), o.unaided.recall(), o.reviewed.f1()) +
		fmt.Sprintf(" | %.2f questions and %.2f presses a finding", o.questions/o.findings, o.presses/o.findings) +
		fmt.Sprintf(" | %.0f of %.0f ticks wrong | left %.0f, estimated %.0f", o.wrongTicks, o.ticks, o.left, o.estimated)
}

// play reviews one contest, and adds its figures to the sums.
func (s trial) play(t *testing.T, c contest, sums ...*outcome) {
	config := configs.Default().Dedup
	config.MergeSimilar = s.mergeSimilar
	d := newReview(t, config, c.findings...)
	unaided := d.Groups()
	var questions, presses float64
	for presses < math.Floor(s.budget*float64(len(c.findings))) {
		q, ok := d.next()
		if !ok || s.requiredOnly && !q.Required {
			break
		}
		questions++
		presses += s.answer(d, q, c.truth, sums)
	}
	issues := map[string]bool{}
	for _, group := range d.Groups() {
		issues[c.truth[group[0].Key()]] = true
	}
	for _, sum := range sums {
		sum.unaided.count(c, unaided)
		sum.reviewed.count(c, d.Groups())
		sum.questions += questions
		sum.presses += presses
		sum.findings += float64(len(c.findings))
		sum.estimated += d.Left()
		sum.left += float64(len(d.Groups()) - len(issues))
	}
}

// answer returns the key presses that it took: one, and one more for each tick that had to change.
func (s trial) answer(d *review, q model.Question, truth map[string]string, sums []*outcome) (presses float64) {
	issue := truth[q.Subjects[0].ID]
	if issue != truth[q.Subjects[1].ID] {
		d.decide(q, campaigns.Distinct)
		return 1
	}
	family := d.Offered(q)
	if !s.requiredOnly || family == nil {
		d.decide(q, campaigns.Merge)
		return 1
	}
	var chosen []string
	for _, m := range family {
		belongs := truth[m.Finding.Key()] == issue
		if belongs {
			chosen = append(chosen, m.Finding.Key())
		}
		if belongs != m.Ticked {
			presses++
		}
		for _, sum := range sums {
			sum.countTick(m, belongs)
		}
	}
	d.settle(family, chosen...)
	return presses + 1
}
