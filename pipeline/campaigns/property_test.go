package campaigns_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
)

// judge makes random decisions, as the screens would record them.
type judge struct {
	*contest
	random *rand.Rand
}

func anyOf[T any](random *rand.Rand, all []T) T { return all[random.IntN(len(all))] }

func (j judge) ruling() []model.Decision {
	row := anyOf(j.random, j.Issues.Table(pipeline.ByUID))
	f := anyOf(j.random, row.All())
	switch j.random.IntN(6) {
	case 0:
		return []model.Decision{campaigns.RuleValidity(f, anyOf(j.random, campaigns.Validities()), "")}
	case 1:
		return campaigns.RuleIssueValidity(row.All(), anyOf(j.random, campaigns.Validities()), "")
	case 2:
		return []model.Decision{campaigns.RuleQuality(f, float64(j.random.IntN(11))/2, ""), campaigns.RulePrimary(f, "")}
	case 3:
		return j.Issues.SetStatus([]pipeline.Row{row}, anyOf(j.random, campaigns.Statuses()), "", "")
	}
	return []model.Decision{campaigns.RuleSeverity(row.All(), anyOf(j.random, model.Severities()), "")}
}

func (j judge) shares() map[string]campaigns.Cents {
	shares := map[string]campaigns.Cents{}
	for _, auditor := range j.Issues.Result().Auditors {
		shares[auditor.Name] = auditor.Share
	}
	return shares
}

// rule holds a ruling to the effect that was shown for it.
func (j judge) rule() {
	decisions, foretold := j.ruling(), j.shares()
	for _, move := range j.Issues.Moves(decisions) {
		foretold[move.Auditor] = move.To
	}
	j.record(decisions...)
	for name, share := range j.shares() {
		if math.Abs(float64(share-foretold[name])) > 3 {
			j.t.Fatalf("%s was to get %s, and gets %s after %+v", name, foretold[name], share, decisions)
		}
	}
}

func (j judge) act() {
	a, b := anyOf(j.random, j.Roster.Findings()), anyOf(j.random, j.Roster.Findings())
	entry := anyOf(j.random, j.Roster.Entries)
	switch choice := j.random.IntN(12); {
	case choice < 4 && a != b:
		answer := anyOf(j.random, []string{campaigns.Merge, campaigns.Merge, campaigns.Distinct})
		j.record(model.Decision{Kind: "pair", Subjects: []model.Subject{a.Subject(), b.Subject()}, Answer: answer})
	case choice == 4:
		j.record(j.Roster.Pay(entry, j.random.IntN(2) == 0, ""))
	case choice == 5:
		credit, _ := j.Roster.Credit(entry, anyOf(j.random, []string{"a", "firm"}), "")
		j.record(credit)
	default:
		j.rule()
	}
}

// settle answers the rulings that are asked again. Each answer has to close its question.
func (j judge) settle() {
	queue := j.session.Steps[len(j.session.Steps)-1].Queue
	for range 30 {
		open := queue.List()
		if len(open) == 0 {
			return
		}
		j.session.AnswerNext(pipeline.StepIssues, anyOf(j.random, open[0].Choices))
		if slices.ContainsFunc(queue.List(), func(q model.Question) bool { return q.Key() == open[0].Key() }) {
			j.t.Fatalf("the answer does not settle %+v", open[0])
		}
	}
}

func TestRandomRulingsPassTheChecksKeepTheirUIDsAndReplay(t *testing.T) {
	seeds := uint64(6)
	if os.Getenv("CI") != "" {
		seeds = 100
	}
	for seed := range seeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			j := judge{newContest(t), rand.New(rand.NewPCG(seed, 3))}
			j.options.PinIDs = true
			// given has the findings that each UID has stood for.
			given := map[string][]string{}
			for _, name := range strings.Split("abcde", "") {
				for id := range 3 {
					j.submit(fmt.Sprintf("%s/%d %s", name, id, anyOf(j.random, model.Severities())))
				}
				if name == "a" {
					continue
				}
				j.open()
				for range 8 {
					j.act()
				}
				j.settle()
				// Writing fails unless the independent checks pass.
				j.write()
				j.checkUIDs(given)
			}
			j.checkReplay()
		})
	}
}

func (j judge) checkUIDs(given map[string][]string) {
	for _, issue := range j.Written.Result.Issues {
		var keys []string
		for _, f := range issue.All() {
			keys = append(keys, f.Key())
		}
		before := given[issue.UID]
		if before != nil && !slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(before, key) }) {
			j.t.Fatalf("%s stood for %v, and now for %v", issue.UID, before, keys)
		}
		given[issue.UID] = append(before, keys...)
	}
}

// checkReplay keeps nothing but the log.
func (j judge) checkReplay() {
	want := j.Written.Result.Document()
	j.session.Close()
	for _, name := range []string{campaigns.IssuesFile, campaigns.ManifestFile} {
		if err := os.Remove(filepath.Join(j.out(), name)); err != nil {
			j.t.Fatal(err)
		}
	}
	j.options.PinIDs = false
	j.open()
	if diff := cmp.Diff(want, j.Issues.Result().Document()); diff != "" {
		j.t.Error(diff)
	}
}
