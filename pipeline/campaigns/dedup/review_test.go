package dedup_test

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup"
)

// failer is what testing.T and rapid.T have in common.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// review is an engine with a decision log in memory.
type review struct {
	*dedup.Engine
	t   failer
	log []model.Decision
}

func settings(config configs.Dedup) dedup.Settings {
	return dedup.Settings{Dedup: config, Rules: configs.Default().Campaigns.Rules()}
}

func newReview(t failer, config configs.Dedup, findings ...*campaigns.Finding) *review {
	return resume(t, config, nil, findings...)
}

func resume(t failer, config configs.Dedup, log []model.Decision, findings ...*campaigns.Finding) *review {
	t.Helper()
	engine, err := dedup.New(context.Background(), findings, settings(config), model.Fold(log...), func(model.Progress) {})
	if err != nil {
		t.Fatalf("%v", err)
	}
	return &review{Engine: engine, t: t, log: slices.Clone(log)}
}

func (d *review) next() (model.Question, bool) { return d.Next(func(string) bool { return false }) }

func (d *review) record(decisions ...model.Decision) {
	d.log = append(d.log, decisions...)
	d.Apply(model.Fold(d.log...))
}

func (d *review) decide(q model.Question, answer string) {
	d.t.Helper()
	decisions, err := d.Decide(q, answer, "")
	if err != nil {
		d.t.Fatalf("%v", err)
	}
	d.record(decisions...)
}

func (d *review) answer(a, b *campaigns.Finding, answer string) {
	d.t.Helper()
	d.decide(d.Question(a, b), answer)
}

func (d *review) settle(family dedup.Family, chosen ...string) {
	d.t.Helper()
	s, err := d.Settle(family, chosen, "")
	if err != nil {
		d.t.Fatalf("%v", err)
	}
	d.record(s.Decisions...)
}

// groups spells the groups as "a/1+b/1 c/1".
func (d *review) groups() string { return spell(d.Groups()) }

func spell(groups [][]*campaigns.Finding) string {
	var spelt []string
	for _, group := range groups {
		var keys []string
		for _, f := range group {
			keys = append(keys, f.Key())
		}
		spelt = append(spelt, strings.Join(keys, "+"))
	}
	return strings.Join(spelt, " ")
}

// required spells the open required questions as "a/1?b/1", in the order of their names.
func (d *review) required() string {
	var spelt []string
	for _, q := range d.List() {
		if q.Open() && q.Required {
			spelt = append(spelt, q.Subjects[0].ID+"?"+q.Subjects[1].ID)
		}
	}
	slices.Sort(spelt)
	return strings.Join(spelt, " ")
}

func (d *review) want(groups, required string) {
	d.t.Helper()
	if d.groups() != groups || d.required() != required {
		d.t.Fatalf("groups %q and required questions %q, want %q and %q", d.groups(), d.required(), groups, required)
	}
}

// finding is one named campaign/id, whose first line is its title.
func finding(key, text string) *campaigns.Finding {
	campaign, id, _ := strings.Cut(key, "/")
	title, _, _ := strings.Cut(text, "\n")
	return &campaigns.Finding{Campaign: campaign, ID: id, Title: title, Text: "# " + text, Hash: model.Hash(text), Severity: model.High}
}

// stated is a finding with nothing but header lines.
func stated(key, function, variable, bugType, file string) *campaigns.Finding {
	return finding(key, fmt.Sprintf("%s\n\n**Function:** %s\n**Root Cause Variable:** %s\n**Bug Type:** %s\n**File:** %s\n",
		key, function, variable, bugType, file))
}
