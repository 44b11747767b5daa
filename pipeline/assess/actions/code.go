package actions

import (
	"cmp"
	"fmt"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/layers"
	"auditdesk/pipeline/assess/survey"
)

// This file words the rows for findings in the code as it stands.

func (p *Planner) unexplained(row *assess.Row) {
	stats := p.stats(row.Path)
	row.Source.Line = int(stats.MaxFnLine)
	row.Headline = "write down the contract of " + worstFunction(stats)
	row.FirstStep = "Open " + layers.Target(stats) + ", and list the cases that its branches handle"
	if p.Commit.Available {
		row.FirstStep += "; " + command("git shortlog -sn HEAD --", row.Path) + " shows who to ask"
	}
	row.DoneWhen = "A doc comment on the function, written by a person, says what it is for, its inputs and its invariants" + p.cleared(row)
	row.ScopeFence = "Docs and comments; no logic, and no generated text"
	row.Why = wording.Code(row.Path) + " is complex and nothing records what it is for"
	if p.Own() && stats.MaxFnCCN != nil {
		row.Why = fmt.Sprintf("%s has a complexity of %s and no doc comment", worstFunction(stats), wording.Decimal(*stats.MaxFnCCN))
	}
	row.Why += p.churnClause(stats)
	row.Harm = "an intended change there cannot be told from a bug"
	p.firstPart(row)
}

func (p *Planner) untrusted(row *assess.Row) {
	file := wording.Code(row.Path)
	share := "at least 30% of the"
	if m, found := find(p.TestPressure.PerFile, func(m assess.Mutants) bool { return m.File == row.Path }); found && m.Total > 0 {
		share = wording.Whole(m.Survived) + " of " + wording.Whole(m.Total)
	}
	row.Headline = "add assertions that catch the surviving mutants in " + file
	row.FirstStep = "In the mutation report, list the surviving mutants of " + layers.Target(p.stats(row.Path))
	row.DoneWhen = "A new mutation run leaves under 30% of the mutants in " + file + " alive"
	row.ScopeFence = "Test files only"
	row.Why = fmt.Sprintf("%s mutants in %s survived", share, file)
	row.Harm = "a real bug there can pass the tests"
	p.firstPart(row)
}

func (p *Planner) selfReferential(row *assess.Row) {
	file := wording.Code(row.Path)
	test := "the test file beside " + file
	if name := cmp.Or(p.stats(row.Path).TestFile, survey.TestOf(p.Repo, row.Path)); name != "" {
		test, row.Source = wording.Code(name), assess.Source{Path: name}
	}
	row.Headline = "have a second person check the tests of " + file
	row.FirstStep = "Open " + test + " and check each expected value against the requirement, not against the code"
	row.DoneWhen = "A commit or pull request records a reviewer other than the author, and " + p.testsPass()
	row.ScopeFence = "That test file; no change to the code under test"
	row.Why = file + " and its tests share a commit"
	if p.Own() {
		row.Why = fmt.Sprintf("%s was created together with %s, which has one author and has never changed without it", file, test)
	}
	row.Harm = "the tests may only repeat their author's assumptions"
}

// families holds, for each family of markers, what it is called, a pattern that finds it, and the layer that it bears on.
var families = map[string]struct {
	name, pattern string
	layer         int
}{
	assess.Todo:         {"to-do", "todo|fixme|hack|xxx", 8},
	assess.Deprecation:  {"deprecation", "deprecat", 8},
	assess.Suppression:  {"suppression", "noqa|nolint|ignore|disable|suppress", 3},
	assess.DisabledTest: {"disabled test", "skip|xfail", 5},
}

func (p *Planner) markers(row *assess.Row) {
	file := wording.Code(row.Path)
	var stale assess.StaleMarkers
	if p.Markers.Available {
		stale = p.Markers.StaleByFile[row.Path]
	}
	present := stale.Families
	if len(present) == 0 {
		present = []string{assess.Todo, assess.Deprecation, assess.Suppression, assess.DisabledTest}
	}
	if only, known := families[present[0]]; known && len(present) == 1 {
		row.Layer = &only.layer
	}
	patterns := wording.Each(present, func(family string) string { return cmp.Or(families[family].pattern, family) })
	row.Headline = "resolve the stale markers in " + file
	row.FirstStep = command("git grep -niE", strings.Join(patterns, "|"), "./"+row.Path)
	if marker, found := find(p.Markers.Offenders, func(o assess.Offender) bool { return o.Path == row.Path }); found {
		aimAtMarker(row, marker)
	}
	row.DoneWhen = "Each stale marker in " + file + " is resolved, removed, or given an issue link or a reason" + p.cleared(row)
	row.ScopeFence = "Those markers; add no suppression or skip"
	row.Why = file + " holds markers of unfinished work"
	if p.Markers.Aged() && stale.Count > 0 {
		names := wording.Each(present, func(family string) string { return cmp.Or(families[family].name, family) })
		row.Why = fmt.Sprintf("%s holds %s (%s)%s outlived %s of the file", file, wording.Count(stale.Count, "stale marker"),
			strings.Join(names, ", "), wording.Agree(stale.Count, " that", ", and the oldest"), wording.Count(stale.MaxSurvived, "edit"))
	}
	row.Harm = "a reader cannot tell a live promise from a forgotten one"
}

func aimAtMarker(row *assess.Row, marker assess.Offender) {
	row.Source.Line = int(marker.Line)
	row.FirstStep = "Open " + wording.Code(fmt.Sprintf("%s:%d", row.Path, row.Source.Line))
	if marker.Keyword == "" {
		return
	}
	place := wording.Code(row.Path)
	if marker.Function != "" {
		place = wording.Code(marker.Function) + " in " + place
	}
	row.Headline = fmt.Sprintf("settle the old %s in %s", wording.Code(marker.Keyword), place)
	row.FirstStep += fmt.Sprintf(", which is %s old, and decide whether it still holds", wording.Count(marker.Days, "day"))
}

func (p *Planner) deadWeight(row *assess.Row) {
	file := wording.Code(row.Path)
	var symbols []string
	for _, c := range p.DeadCode.Candidates {
		if c.Path == row.Path {
			symbols = append(symbols, c.Symbol)
			row.Source.Line = cmp.Or(row.Source.Line, int(c.Line))
		}
	}
	row.Headline = "find out whether the code in " + file + " still runs"
	row.FirstStep = "Search for callers of the code in " + file + ", here and in the repositories that use this one"
	flagged := "some of its code"
	if len(symbols) > 0 {
		row.Headline = fmt.Sprintf("remove %s from %s unless something calls it", wording.Code(symbols[0]), file)
		row.FirstStep = command("git grep -nwF -e", symbols[0]) + ", then search the repositories that use this one"
		flagged = wording.Codes(symbols, 3)
	}
	row.DoneWhen = "Proof of use is recorded, or the code is gone and " + p.testsPass()
	row.ScopeFence = "The flagged symbols; delete nothing unproven"
	row.Why = fmt.Sprintf("%s is complex and nothing here refers to %s", file, flagged)
	row.Harm = "people may be maintaining code that never runs"
}

func (p *Planner) override(row *assess.Row) {
	marker := "the archetype marker in " + wording.Code(row.Path)
	row.Headline = "remove or explain " + marker
	row.FirstStep = "Open " + marker
	if details := p.Archetype.Contradiction; details != "" {
		row.FirstStep += ". " + wording.Sentence(details)
	}
	row.DoneWhen = "The marker is removed, or its reason is written beside it"
	row.ScopeFence = "That line only"
	row.Why = marker + " disagrees with the file mix"
	row.Harm = "the wrong layers may be scored"
}
