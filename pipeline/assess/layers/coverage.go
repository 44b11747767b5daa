package layers

import (
	"cmp"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/survey"
)

// coverage is layer 6.
func coverage(f Facts, d *draft) {
	s, overall := f.Survey, f.TestPressure.Density.Overall
	switch {
	case !s.Coverage.Found():
		d.say("No coverage configuration, gate or CI step was found")
		d.lacks(assess.Missing, "coverage is neither measured nor enforced", gateCoverage(f))
		return
	case s.Coverage.What != "":
		d.say("CI measures coverage (%s in %s)", wording.Code(s.Coverage.What), d.cite(s.Coverage))
	default:
		d.say("%s configures coverage", d.cite(s.Coverage))
	}
	if !s.Threshold.Found() {
		d.say("No threshold is set")
		row := sharpenTests(f)
		row.Action = "hold coverage at today's level, then " + row.Action
		row.DoneWhen += "; CI fails below today's coverage"
		if f.Own() {
			// The threshold alone, as one row should be one job.
			row = gateCoverage(f)
		}
		measuredInCI := s.Coverage.What != ""
		if f.Own() && measuredInCI {
			row.Action = "make CI fail below today's coverage"
			row.Phrase = "make CI fail below today's coverage, with a threshold in {file}"
			row.FirstStep = "Take today's coverage from the last CI run, and set it as the threshold in " + wording.Code(s.Coverage.Path)
			row.Source = s.Coverage.Source
		}
		d.lacks(assess.Partial, "no coverage threshold is enforced", row)
		return
	}
	d.say("%s sets the threshold %s", d.cite(s.Threshold), wording.Code(s.Threshold.What))
	switch {
	case f.Capped() || !f.MutationRun():
		d.lacks(assess.Partial, "no mutation run shows that the tests catch broken code", sharpenTests(f))
	case overall == nil:
		d.lacks(assess.Partial, "the mutation run gave no share of survivors", sharpenTests(f))
	case *overall > assess.SurvivorLimit:
		d.lacks(assess.Partial, wording.Percent(*overall)+" of the mutants survive, and Present allows 30%", sharpenTests(f))
	default:
		d.present("%s enforces coverage and the tests catch %s of the mutants", wording.Code(s.Threshold.Path), wording.Percent(1-*overall))
	}
}

// measuredTests adds what the collector measured to layer 6.
func measuredTests(f Facts, d *draft) {
	if c := f.Coverage; c.Parsed && c.LineRate != nil {
		d.say("By %s, the tests run %s of the lines", wording.Code(c.Source), wording.Percent(*c.LineRate))
	} else if c.Available && c.Parsed {
		d.say("The collector read the coverage report %s", wording.Code(c.Source))
	} else if c.Available {
		d.say("The collector could not read the coverage report %s", wording.Code(c.Source))
	}
	if p := f.TestPressure; p.Failed() {
		d.say("Mutation results were not assessed: %s", p.Why())
	} else if p.Density.Overall != nil {
		d.say("%s of the mutants survived", wording.Percent(*p.Density.Overall))
	}
	if f.Capped() {
		d.say("%s", CapSentence(f.Context))
	}
}

// CapSentence is what the evidence of a capped layer 6 always holds.
func CapSentence(c *assess.Context) string {
	return wording.Sentence("At most Partial: " + c.CapNote())
}

func gateCoverage(f Facts) assess.Row {
	step := "the tests with coverage on"
	runner := f.Survey.CI.Step(survey.Test).What
	if command := cmp.Or(advice.CoverageCommands[runner], advice.CoverageCommands[f.Survey.TestCommand]); command != "" {
		step = wording.Code(command)
	} else if tool := advice.Languages[f.Survey.Main().Name].Coverage; f.Own() && tool != "" {
		step = "the tests with " + tool
	}
	return assess.Row{
		Action:     "measure coverage in CI and fail below today's level",
		Phrase:     "have {file} measure coverage and fail below today's level",
		Source:     assess.Source{Path: ciFile(f.Survey.CI)},
		FirstStep:  "Run " + step + ", and set the result as the threshold in " + ciName(f.Survey.CI),
		DoneWhen:   "CI passes, and fails on a trial change that lowers coverage",
		ScopeFence: "The coverage and CI configuration; add no test only to raise the number",
		Effort:     assess.Small,
	}
}

func sharpenTests(f Facts) assess.Row {
	row := assess.Row{
		Action:     "run mutation tests and sharpen the assertions that they expose",
		DoneWhen:   "The next run includes mutation testing and at most 30% of the mutants survive",
		ScopeFence: "Test files and test configuration; do not raise the coverage percentage for its own sake",
		Effort:     assess.Medium,
	}
	if clusters := f.TestPressure.Clusters; len(clusters) > 0 {
		row.Source.Path = clusters[0].File
	} else if i := slices.IndexFunc(f.Hotspots(), func(s assess.FileStats) bool { return !survey.IsTest(s.Path) }); i >= 0 {
		row.Source.Path = f.Hotspots()[i].Path
	}
	tool, target := "a mutation tester", "the most changed source file"
	if command := advice.Languages[f.Survey.Main().Name].Mutation; command != "" {
		tool = wording.Code(command)
	}
	if file := row.Source.Path; file != "" {
		target, row.Files = wording.Code(file), []string{file}
	}
	row.FirstStep = "Run " + tool + ", starting with " + target
	if f.Own() {
		row.DoneWhen = "At most 30% of the mutants survive, as the tester's report or `auditdesk assess --mutation FILE` shows"
	}
	return row
}
