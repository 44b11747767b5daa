package actions

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"time"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/layers"
)

// This file words the rows for findings in the history. Most of them outlast a fix, so their going is not the check.

// strongestPair is the pair behind a path's coupling, with the path's own side as A.
func (p *Planner) strongestPair(place string) assess.Pair {
	var strongest assess.Pair
	for _, pair := range p.Behaviour.Pairs {
		if pair.Hidden && pair.A == place {
			return pair
		}
		if assess.Inside(pair.B, place) {
			pair.A, pair.B = pair.B, pair.A
		}
		if assess.Inside(pair.A, place) && !assess.Inside(pair.B, place) && pair.Count > strongest.Count {
			strongest = pair
		}
	}
	return strongest
}

func (p *Planner) coupling(row *assess.Row) {
	place := wording.Code(row.Path)
	row.Headline = "write down what " + place + " depends on"
	row.FirstStep = command("git log --stat --full-diff --", row.Path)
	row.DoneWhen = "A committed note or boundary test states what " + place + " depends on"
	row.ScopeFence = "That note or test; move no code"
	row.Why = place + " looks self-contained, yet its commits keep touching other places"
	row.Harm = "an edit made there alone can break something elsewhere"
	pair := p.strongestPair(row.Path)
	if pair.Count == 0 {
		return
	}
	one, other := wording.Code(pair.A), wording.Code(pair.B)
	commits := wording.Count(pair.Count, "commit")
	row.Headline = fmt.Sprintf("write down why %s keeps changing together with %s", one, other)
	row.FirstStep = "Read the commits that change both in " + command("git log --stat --", pair.A, pair.B)
	row.DoneWhen = "A comment in " + one + " names " + other + " and says what must change in both, or a test fails when only one does"
	row.Why = fmt.Sprintf("%s looks self-contained, yet %s changed together with %s in %s", place, one, other, commits)
	if pair.Hidden {
		row.Why = fmt.Sprintf("%s and %s changed together in %s, yet neither imports the other", one, other, commits)
	}
}

func (p *Planner) lyingMap(row *assess.Row) {
	file := wording.Code(row.Path)
	row.Headline = "bring " + file + " up to date with its code, or remove it"
	row.FirstStep = "Take the doc's last commit from " + command("git log -1 --", row.Path) + ", and list the later commits to its code"
	row.DoneWhen = file + " has a newer commit or is gone, and no link breaks" + p.cleared(row)
	row.ScopeFence = "That doc and the links to it; no source edits"
	row.Why = file + " fell behind the code it covers"
	row.Harm = "a reader may act on what is no longer true"
	doc, _ := find(p.DocStaleness.Docs, func(doc assess.StaleDoc) bool { return doc.Path == row.Path })
	if source := doc.Provenance.Source; source != "" {
		row.Headline = "generate " + file + " again from " + wording.Code(source)
		row.FirstStep = "See what changed in its source with " + commitsSince(doc)
		row.Why = fmt.Sprintf("%s is generated from %s, which has changed since", file, wording.Code(source))
		return
	}
	if doc.Days == nil {
		return
	}
	age, commits := wording.Count(*doc.Days, "day"), wording.Count(doc.Churn, "commit")
	row.Why = fmt.Sprintf("%s last changed %s ago, and the code it covers had %s in the churn window", file, age, commits)
	switch {
	case len(doc.Dangling) > 0:
		row.FirstStep = fmt.Sprintf("Correct %s, which the doc names and the repository does not have; then read it against %s",
			wording.Codes(doc.Dangling, 3), commitsSince(doc))
	case doc.LastCommit != "":
		row.FirstStep = "Read the doc against " + commitsSince(doc)
	case doc.Method == assess.NearestAncestor && p.RunDate != "":
		row.FirstStep = command("git log --oneline --since="+since(p.RunDate, *doc.Days)+" --", path.Dir(row.Path))
	}
}

// commitsSince is the command that lists the commits to a doc's subject after the doc's own last one.
func commitsSince(doc assess.StaleDoc) string {
	const shortCommit, shownPlaces = 12, 3
	commit := doc.LastCommit[:min(len(doc.LastCommit), shortCommit)]
	if strings.Trim(commit, "0123456789abcdef") != "" {
		commit = ""
	}
	return command("git log --oneline "+commit+"..HEAD --", doc.Subject[:min(len(doc.Subject), shownPlaces)]...)
}

// since is the date some days before a run, or the same as an age that git understands.
func since(runDate string, days float64) string {
	date, err := time.Parse(time.DateOnly, runDate)
	if err != nil {
		return fmt.Sprintf("%.0f.days", days)
	}
	return date.AddDate(0, 0, -int(days)).Format(time.DateOnly)
}

func (p *Planner) accretion(row *assess.Row) {
	file, stats := wording.Code(row.Path), p.stats(row.Path)
	var measures []string
	// In a very long file, only a very complex function is the greater trouble.
	complexFrom := float64(assess.HighCCN)
	if stats.LOC >= assess.HighMaxLOC {
		complexFrom = assess.HighMaxCCN
	}
	if stats.MaxFnCCN != nil && *stats.MaxFnCCN >= complexFrom {
		row.Source.Line = int(stats.MaxFnLine)
		row.Headline = "split up " + worstFunction(stats)
		row.FirstStep = "Pin " + layers.Target(stats) + " with a test of what it does today"
		measures = append(measures, "`max_fn_ccn` below "+wording.Decimal(*stats.MaxFnCCN))
	} else {
		row.Headline = "move one job out of " + file + " into a file of its own"
		row.FirstStep = "List the functions in " + file + ", and pick the largest group that only call each other"
	}
	if stats.LOC > 0 {
		measures = append(measures, "`loc` below "+wording.Whole(stats.LOC))
	}
	smaller := cmp.Or(strings.Join(measures, " or "), "a lower `loc` than this one")
	row.DoneWhen = fmt.Sprintf("The next run shows %s for the file, and %s", smaller, p.testsPass())
	row.ScopeFence = "One extraction; same behaviour; no reformatting"
	row.Why = file + " has only grown"
	if growth, found := find(p.Accretion.Files, func(g assess.Growth) bool { return g.Path == row.Path }); found && p.Accretion.Reliable {
		row.Why = fmt.Sprintf("%s grew by %s in %s, with deletions at %s of its churn", file,
			wording.Count(growth.Additions, "line"), wording.Count(growth.Commits, "commit"), wording.Percent(growth.Deletions))
	}
	row.Harm = "each change there has more to read and more to break"
	p.firstPart(row)
}

func (p *Planner) orphaned(row *assess.Row) {
	file, stats := wording.Code(row.Path), p.stats(row.Path)
	row.Source.Line = int(stats.MaxFnLine)
	row.Headline = "name an owner for " + file
	row.FirstStep = "List the authors with " + command("git shortlog -sn HEAD --", row.Path) + ", and open " + layers.Target(stats)
	row.DoneWhen = "A committed `CODEOWNERS` entry names a person for " + file + p.cleared(row)
	row.ScopeFence = "The owners file, docs and comments; no logic"
	row.Why = file + " is complex, with neither a human author nor recorded intent"
	if p.Own() {
		row.Why = file + " is complex, none of its authors has committed in the churn window, and `CODEOWNERS` names nobody for it"
	}
	row.Harm = "nobody can vouch for a change to it"
}
