package rulings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
)

// History is what is known of the audited commits.
type History interface {
	// Audited returns the commit that a campaign audited, or "".
	Audited(campaign string) string
	// Contains reports whether a commit is known to be an earlier one, or to descend from it.
	Contains(commit, earlier string) bool
}

// AskRegressions adds a question for each fixed issue that a campaign has found again, and opens the issue
// until it is answered. It returns the campaigns that did so, by the key of the question.
func (j *Judgement) AskRegressions(history History) map[string][]string {
	finders := map[string][]string{}
	for _, i := range slices.Sorted(maps.Keys(j.fixes)) {
		group := &j.Groups[i]
		if j.fixes[i] == nil {
			continue
		}
		fix := newFix(j.fixes[i], group.FixCommit, history)
		var names, places []string
		for _, f := range group.Findings {
			if fix.foundAgainBy(f) && !slices.Contains(names, f.Campaign) {
				names = append(names, f.Campaign)
				places = append(places, f.Campaign+" at "+cmp.Or(history.Audited(f.Campaign), "an unknown commit"))
			}
		}
		if names == nil {
			continue
		}
		fixed := "fixed"
		if group.FixCommit != "" {
			fixed += " in " + group.FixCommit
		}
		reason := fmt.Sprintf("it may be a regression: it was marked %s, and found again by %s", fixed, wording.Join(places))
		q := question(campaigns.KindStatus, group.All(), reason)
		j.Questions = append(j.Questions, q)
		finders[q.Key()] = names
		group.Fix = campaigns.Fix{Status: campaigns.Open}
		group.Rulings = slices.DeleteFunc(group.Rulings, func(r campaigns.Ruling) bool { return r.Kind == campaigns.KindStatus })
	}
	return finders
}

// fix is a ruling that an issue is fixed, with the findings and commits that were known when it was made.
type fix struct {
	*ruling
	history History
	fixedIn string
	// named are the findings that the rulings name, and audited the commits at which those were found.
	named   []*campaigns.Finding
	audited []string
}

func newFix(rulings []*ruling, commit string, history History) fix {
	x := fix{ruling: rulings[len(rulings)-1], history: history, fixedIn: commit}
	for _, r := range rulings {
		x.named = append(x.named, r.findings...)
	}
	for _, f := range x.named {
		x.audited = append(x.audited, history.Audited(f.Campaign))
	}
	return x
}

// foundAgainBy leaves a doubt to the user, since an issue that is wrongly called fixed is a hidden bug.
func (x fix) foundAgainBy(f *campaigns.Finding) bool {
	commit, seen := x.history.Audited(f.Campaign), slices.Contains(x.named, f)
	switch {
	case x.history.Contains(commit, x.fixedIn):
		answered := seen && x.Fields[campaigns.FieldRegression] != ""
		return !answered
	case seen, x.predates(commit):
		return false
	}
	wasListed := slices.ContainsFunc(x.listed, func(s model.Subject) bool { return s.ID == f.Campaign })
	if commit == "" {
		return x.listed != nil && !wasListed
	}
	// A typed ruling names only one finding, but its author also saw those of the campaigns that were listed then.
	later := slices.ContainsFunc(x.audited, func(audited string) bool { return x.history.Contains(commit, audited) })
	return later || !wasListed || !x.typed()
}

// predates reports whether a commit is known to lack the fix.
func (x fix) predates(commit string) bool {
	holds := func(later string) bool { return x.history.Contains(later, commit) }
	return holds(x.fixedIn) || slices.ContainsFunc(x.audited, holds)
}
