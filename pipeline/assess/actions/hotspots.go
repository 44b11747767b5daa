package actions

import (
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/layers"
)

// This file words the rows for hotspots whose figures speak for themselves, with or without a finding.

const (
	// A function is tangled from this complexity on, not counting the cases of a switch.
	tangledFrom = 25
	// Splitting one pays where its file has had this many commits in the churn window.
	busyFrom = 2
)

// hotspotRows gives the row for the riskiest untested function, then that for the riskiest tangled one.
func (p *Planner) hotspotRows() []assess.Row {
	free := slices.DeleteFunc(slices.Clone(p.Hotspots()), func(file assess.FileStats) bool {
		return file.MaxFnCCN == nil || file.LeftAlone != "" || p.prescribes(file.Path)
	})
	var rows []assess.Row
	if file, found := find(free, p.untested); found {
		rows = append(rows, p.testRow(file))
	}
	if file, found := find(free, p.tangled); found {
		rows = append(rows, p.splitRow(file))
	}
	return rows
}

func (p *Planner) prescribes(file string) bool {
	return slices.ContainsFunc(p.Prescribed, func(row assess.Prescribed) bool { return row.Path == file })
}

func (p *Planner) untested(file assess.FileStats) bool {
	return slices.ContainsFunc(p.TestFocus.Entries, func(e assess.FocusEntry) bool {
		return e.Path == file.Path && e.Signal == assess.NoCoveringTest
	})
}

func (p *Planner) tangled(file assess.FileStats) bool {
	if !p.Own() || file.MaxFnCCN == nil || p.untested(file) {
		return false
	}
	branches := *file.MaxFnCCN - file.MaxFnCases
	idle := file.Commits != nil && !p.ChurnDegenerate && *file.Commits < busyFrom
	return branches >= tangledFrom && !file.MostlySwitch() && !idle
}

func (p *Planner) hotspotRow(file assess.FileStats, headline, fact, harm string) assess.Row {
	return assess.Row{
		ID: "path/" + file.Path, Path: file.Path, Hotspot: true, Files: []string{file.Path},
		Source:   assess.Source{Path: file.Path, Line: int(file.MaxFnLine)},
		Headline: headline, Action: assess.Unmarked(headline), Effort: assess.Medium,
		Why: fact + p.churnClause(file) + ", so " + harm, Harm: harm,
	}
}

// churnClause says how often a file changed, where that is known and worth saying.
func (p *Planner) churnClause(file assess.FileStats) string {
	if file.Commits == nil || *file.Commits <= 1 || p.ChurnDegenerate {
		return ""
	}
	return ", in a file that changed " + wording.Count(*file.Commits, "time") + " in the churn window"
}

func (p *Planner) testRow(file assess.FileStats) assess.Row {
	function := worstFunction(file)
	fact := fmt.Sprintf("by %s, no test runs %s", wording.Code(p.Coverage.Source), function)
	row := p.hotspotRow(file, "put "+function+" under test", fact, "any change to it can break it unnoticed")
	row.Layer, row.Mode = new(assess.CoverageLayer), characterizeFirst
	row.FirstStep = "Open " + layers.Target(file) + ", and write a test that asserts what it does today"
	row.DoneWhen = "A new coverage report shows the function as run, and " + p.testsPass()
	row.ScopeFence = "Test files only"
	return row
}

func (p *Planner) splitRow(file assess.FileStats) assess.Row {
	function, ccn := worstFunction(file), wording.Decimal(*file.MaxFnCCN)
	fact := function + " has a complexity of " + ccn
	row := p.hotspotRow(file, "split up "+function, fact, "each change there has many paths to keep working")
	row.Layer, row.Mode = new(3), refactorSafe
	row.FirstStep = "Pin " + layers.Target(file) +
		" with a test of what it does today, then move its longest block into a function of its own"
	row.DoneWhen = fmt.Sprintf("`auditdesk assess` shows a `max_fn_ccn` below %s for the file, and %s", ccn, p.testsPass())
	row.ScopeFence = "That function and what is moved out of it; same behaviour; no reformatting"
	return row
}
