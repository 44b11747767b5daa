package layers

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/survey"
)

// ciFile is the configuration that a new step belongs in: the one that runs the tests, if any does.
func ciFile(ci survey.CI) string {
	first := ".github/workflows/ci.yml"
	if len(ci.Configs) > 0 {
		first = ci.Configs[0].Path
	}
	return cmp.Or(ci.TestConfig(), ci.Step(survey.Build).Config, ci.Step(survey.Lint).Config, first)
}

// ciName words that file.
func ciName(ci survey.CI) string {
	if len(ci.Configs) == 0 {
		return "a new " + wording.Code(ciFile(ci))
	}
	return wording.Code(ciFile(ci))
}

func addToCI(f Facts, action, what string) assess.Row {
	return assess.Row{
		Action:     action,
		Phrase:     "have {file} run " + what,
		Source:     assess.Source{Path: ciFile(f.Survey.CI)},
		FirstStep:  "Add " + what + " to " + ciName(f.Survey.CI),
		DoneWhen:   "A pull request's checks show " + what + ", and pass",
		ScopeFence: "The CI configuration" + noQuieting,
		Effort:     assess.Small,
	}
}

const runAllSteps = "run build, lint, test and coverage steps on pull requests"

// addSteps is the action for the steps that CI lacks.
func addSteps(f Facts, lacking []string) assess.Row {
	if !f.Own() {
		return addToCI(f, runAllSteps, "the "+stepNames(lacking))
	}
	// Linting is layer 3's to ask for, and coverage layer 6's. Where nothing else is lacking, the layers share a row.
	others := slices.DeleteFunc(slices.Clone(lacking), func(step string) bool { return step == survey.Coverage })
	if len(others) == 0 {
		return gateCoverage(f)
	}
	if slices.Equal(others, []string{survey.Lint}) {
		if len(f.Survey.Linters) > 0 {
			return runInCI(f, bestLinter(f.Survey))
		}
		return limitComplexity(f, survey.Linter{})
	}
	row := addToCI(f, "add the "+stepNames(others)+" to CI", "the "+stepNames(others))
	row.FirstStep += stepCommands(f, others)
	return row
}

// pipeline is layer 5.
func pipeline(f Facts, d *draft) {
	ci := f.Survey.CI
	defer describeTests(f, d)
	if len(ci.Configs) == 0 {
		d.say("No CI configuration is tracked")
		d.lacks(assess.Missing, "no CI runs on a change", addToCI(f, runAllSteps, "build, lint, test and coverage steps"))
		return
	}
	all := neededSteps(f)
	lacking, elsewhere := describeSteps(all, ci, d)
	stale := f.Markers.Stale(assess.DisabledTest)
	switch {
	case len(lacking) > 0:
		d.lacks(assess.Partial, "CI lacks the "+stepNames(lacking), addSteps(f, lacking))
		if borrowed := ci.Borrowed(); f.Own() && borrowed.Found() {
			d.say("%s calls %s, whose steps cannot be seen from here", d.cite(borrowed.Hit), wording.Code(borrowed.What))
			d.Remedy.Reserve = true
		}
	case len(elsewhere) > 0:
		row := addToCI(f, runAllSteps, "the "+stepNames(elsewhere))
		row.Phrase += " on pull requests"
		row.FirstStep = "Have pull requests trigger " + ciName(ci)
		d.lacks(assess.Partial, "no tracked file runs the "+stepNames(elsewhere)+" on pull requests", row)
	case f.Survey.Tests() == 0:
		d.lacks(assess.Partial, "there are no test files for CI to run", AddTests(f))
	case stale > staleLimit:
		d.lacks(assess.Partial, fmt.Sprintf("%s are stale, and Present allows %d", wording.Count(stale, "disabled test"), staleLimit),
			clearStale(f, assess.DisabledTest, "disabled tests"))
	default:
		configs := wording.Each(all, func(step survey.Step) string { return step.Config })
		configs = slices.Compact(slices.Sorted(slices.Values(configs)))
		names := wording.Each(all, func(step survey.Step) string { return step.Name })
		d.present("%s %s pull requests through %s", wording.Codes(configs, 4), wording.Agree(len(configs), "puts", "put"), stepNames(names))
	}
}

// neededSteps are the steps that CI should have. Code that is run from source, or that its tests compile, needs no build.
// Tests whose own configuration sets a coverage threshold need no step for it.
// With another collector's context all four count, as the stored answers to this layer were given to that evidence.
func neededSteps(f Facts) []survey.Step {
	steps := f.Survey.CI.Steps()
	if !f.Own() {
		return steps
	}
	for i, step := range steps {
		// A linter may run as part of the build.
		if step.Name == survey.Lint && !step.Found() && len(f.Survey.Linters) > 0 {
			steps[i].Command = bestLinter(f.Survey).InCI
		}
	}
	compiledByTests := f.Survey.Types.Static && f.Survey.CI.Step(survey.Test).Found()
	needless := map[string]bool{
		survey.Build:    f.Survey.Main().Interpreted() || compiledByTests,
		survey.Coverage: f.Survey.Threshold.Found(),
	}
	return slices.DeleteFunc(steps, func(step survey.Step) bool { return needless[step.Name] && !step.Found() })
}

func stepNames(names []string) string {
	return wording.Join(names) + wording.Agree(len(names), " step", " steps")
}

// stepCommands names the commands for some steps, where they are known, as the end of a sentence.
func stepCommands(f Facts, steps []string) string {
	known := map[string]string{
		survey.Lint: survey.LinterFor(f.Survey.Main().Name).Command,
		survey.Test: f.Survey.TestCommand,
	}
	var commands []string
	for _, step := range steps {
		if known[step] != "" {
			commands = append(commands, known[step])
		}
	}
	if len(commands) == 0 {
		return ""
	}
	return ", such as " + wording.Codes(commands, len(commands))
}

// describeSteps gives the evidence on the steps, and names those that are lacking or not run on pull requests.
func describeSteps(steps []survey.Step, ci survey.CI, d *draft) (lacking, elsewhere []string) {
	var found []string
	last := ""
	for _, step := range steps {
		if !step.Found() {
			lacking = append(lacking, step.Name)
			continue
		}
		found = append(found, fmt.Sprintf("%s (%s in %s)", step.Name, wording.Code(step.What), d.cite(step.Hit)))
		if step.Path == last {
			found[len(found)-1] = fmt.Sprintf("%s (%s, same file)", step.Name, wording.Code(step.What))
		}
		last = step.Path
		if !step.OnPullRequests {
			elsewhere = append(elsewhere, step.Name)
		}
	}
	if len(found) > 0 {
		d.say("Steps found: %s", wording.Join(found))
	} else {
		d.say("CI is configured in %s", d.cite(survey.Hit{Source: assess.Source{Path: ci.Configs[0].Path}}))
	}
	if len(lacking) > 0 {
		d.say("Not found: %s", wording.Join(lacking))
	}
	if len(elsewhere) > 0 {
		d.say("No tracked file runs the %s on pull requests", stepNames(elsewhere))
	}
	return lacking, elsewhere
}

func describeTests(f Facts, d *draft) {
	var counts []string
	for _, l := range f.Survey.Languages {
		if l.Tests > 0 {
			counts = append(counts, wording.Whole(l.Tests)+" in "+l.Name)
		}
	}
	if len(counts) > 4 {
		counts = append(counts[:3], fmt.Sprintf("some in %d other languages", len(counts)-3))
	}
	d.say("Test files: %s", cmp.Or(wording.Join(counts), "none"))
	if stale := f.Markers.Stale(assess.DisabledTest); stale > 0 {
		d.say("%s %s stale", wording.Count(stale, "disabled test"), wording.Agree(stale, "is", "are"))
	}
}

// AddTests is the action for a repository that has code and no tests.
func AddTests(f Facts) assess.Row {
	row := assess.Row{
		Action:     "add tests that record today's behaviour",
		FirstStep:  "Write a test of the main entry point that asserts what it does today",
		DoneWhen:   "A test is committed and passes, and fails when the code under test is broken on purpose",
		ScopeFence: "Test files and their set-up only; no rewrite",
		Effort:     assess.Medium,
	}
	if hot := f.Hotspots(); len(hot) > 0 {
		row.Source = assess.Source{Path: hot[0].Path, Line: int(hot[0].MaxFnLine)}
		row.FirstStep, row.Files = "Open "+Target(hot[0])+" and write a test that asserts what it does today", []string{hot[0].Path}
	}
	if command := f.Survey.TestCommand; command != "" {
		row.DoneWhen = wording.Code(command) + " runs a committed test, which fails when the code under test is broken on purpose"
	}
	return row
}

// Target aims work at a file's most complex function, by name where that is known.
func Target(file assess.FileStats) string {
	switch {
	case file.MaxFnCCN == nil:
		return wording.Code(file.Path)
	case file.MaxFnLine > 0:
		place := wording.Code(fmt.Sprintf("%s:%.0f", file.Path, file.MaxFnLine))
		return fmt.Sprintf("%s at %s (ccn %s)", wording.Code(file.MaxFnName), place, wording.Decimal(*file.MaxFnCCN))
	case file.MaxFnName != "":
		return fmt.Sprintf("%s in %s (ccn %s)", wording.Code(file.MaxFnName), wording.Code(file.Path), wording.Decimal(*file.MaxFnCCN))
	}
	return fmt.Sprintf("the most complex function in %s (ccn %s)", wording.Code(file.Path), wording.Decimal(*file.MaxFnCCN))
}
