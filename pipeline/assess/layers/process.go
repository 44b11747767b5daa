package layers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/survey"
)

// ciFile names the configuration that a new step belongs in.
func ciFile(ci survey.CI) string {
	steps := ci.Steps()
	for _, step := range []survey.Step{steps[2], steps[0], steps[1]} {
		if step.Found() {
			return wording.Code(step.Config)
		}
	}
	if len(ci.Configs) > 0 {
		return wording.Code(ci.Configs[0].Path)
	}
	return "a new `.github/workflows/ci.yml`"
}

func addToCI(f Facts, action, what string) assess.Row {
	return assess.Row{
		Action:     action,
		FirstStep:  "Add " + what + " to " + ciFile(f.Survey.CI),
		DoneWhen:   "A pull request's checks show " + what + ", and pass",
		ScopeFence: "The CI configuration" + noQuieting,
		Effort:     assess.Small,
	}
}

// pipeline is layer 5.
func pipeline(f Facts, d *draft) {
	const action = "run build, lint, test and coverage steps on pull requests"
	ci := f.Survey.CI
	defer describeTests(f, d)
	if len(ci.Configs) == 0 {
		d.say("No CI configuration is tracked")
		d.lacks(assess.Missing, "no CI runs on a change", addToCI(f, action, "build, lint, test and coverage steps"))
		return
	}
	var found, lacking, elsewhere []string
	last := ""
	for _, step := range ci.Steps() {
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
	steps := func(names []string) string { return wording.Join(names) + wording.Agree(len(names), " step", " steps") }
	if len(found) > 0 {
		d.say("Steps found: %s", wording.Join(found))
	} else {
		d.say("CI is configured in %s", d.cite(survey.Hit{Source: assess.Source{Path: ci.Configs[0].Path}}))
	}
	if len(lacking) > 0 {
		d.say("Not found: %s", wording.Join(lacking))
	}
	if len(elsewhere) > 0 {
		d.say("No tracked file runs the %s on pull requests", steps(elsewhere))
	}
	switch stale := f.Markers.Stale(assess.DisabledTest); {
	case len(lacking) > 0:
		d.lacks(assess.Partial, "CI lacks the "+steps(lacking), addToCI(f, action, "the "+steps(lacking)))
	case len(elsewhere) > 0:
		row := addToCI(f, action, "the "+steps(elsewhere))
		row.FirstStep = "Have pull requests trigger " + ciFile(ci)
		d.lacks(assess.Partial, "no tracked file runs the "+steps(elsewhere)+" on pull requests", row)
	case f.Survey.Tests() == 0:
		d.lacks(assess.Partial, "there are no test files for CI to run", AddTests(f))
	case stale > staleLimit:
		d.lacks(assess.Partial, fmt.Sprintf("%s are stale, and Present allows %d", wording.Count(stale, "disabled test"), staleLimit),
			clearStale(f, assess.DisabledTest, "disabled tests"))
	default:
		configs := wording.Each(ci.Steps(), func(step survey.Step) string { return step.Config })
		configs = slices.Compact(slices.Sorted(slices.Values(configs)))
		d.present("%s %s pull requests through build, lint, test and coverage steps", wording.Codes(configs, 4), wording.Agree(len(configs), "puts", "put"))
	}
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
	case file.MaxFnName != "":
		return fmt.Sprintf("%s in %s (ccn %s)", wording.Code(file.MaxFnName), wording.Code(file.Path), wording.Decimal(*file.MaxFnCCN))
	}
	return fmt.Sprintf("the most complex function in %s (ccn %s)", wording.Code(file.Path), wording.Decimal(*file.MaxFnCCN))
}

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
	if c := f.Coverage; c.Available && c.Parsed {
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
	command := cmp.Or(map[string]string{
		"go test ./...": "go test -coverprofile=cover.out ./...", "pytest": "pytest --cov",
		"cargo test": "cargo llvm-cov", "forge test": "forge coverage",
	}[f.Survey.TestCommand], f.Survey.TestCommand)
	step := "the tests with coverage on"
	if command != f.Survey.TestCommand {
		step = wording.Code(command)
	}
	return assess.Row{
		Action:     "measure coverage in CI and fail below today's level",
		FirstStep:  "Run " + step + ", and set the result as the threshold in " + ciFile(f.Survey.CI),
		DoneWhen:   "CI passes, and fails on a trial change that lowers coverage",
		ScopeFence: "The coverage and CI configuration; add no test only to raise the number",
		Effort:     assess.Small,
	}
}

func sharpenTests(f Facts) assess.Row {
	target, files := "the most changed source file", []string(nil)
	if clusters := f.TestPressure.Clusters; len(clusters) > 0 {
		target, files = wording.Code(clusters[0].File), []string{clusters[0].File}
	} else if i := slices.IndexFunc(f.Hotspots(), func(s assess.FileStats) bool { return !survey.IsTest(s.Path) }); i >= 0 {
		target, files = wording.Code(f.Hotspots()[i].Path), []string{f.Hotspots()[i].Path}
	}
	tool := cmp.Or(map[string]string{
		"Go": "`gremlins unleash`", "Python": "`mutmut run`", "Rust": "`cargo mutants`",
		"TypeScript": "`npx stryker run`", "JavaScript": "`npx stryker run`",
	}[f.Survey.Main().Name], "a mutation tester")
	return assess.Row{
		Action:     "run mutation tests and sharpen the assertions that they expose",
		FirstStep:  "Run " + tool + ", starting with " + target,
		DoneWhen:   "The next run includes mutation testing and at most 30% of the mutants survive",
		ScopeFence: "Test files and test configuration; do not raise the coverage percentage for its own sake",
		Effort:     assess.Medium,
		Files:      files,
	}
}

// review is layer 7.
func review(f Facts, d *draft) {
	row := assess.Row{
		Action:     "have a review service comment on every pull request",
		FirstStep:  "Commit a review service's configuration, such as `.coderabbit.yaml`, with this repository's design rules",
		DoneWhen:   "The latest pull request shows the service's review",
		ScopeFence: "The service's configuration; it does not replace human review",
		Effort:     assess.Small,
	}
	services := f.Survey.Reviewers
	if len(services) == 0 {
		d.say("No review service is configured in tracked files")
		d.lacks(assess.Missing, "no service reviews the design of a change", row)
		return
	}
	for _, service := range services {
		d.say("%s sets up review by %s", d.cite(service), service.What)
	}
	row.FirstStep = fmt.Sprintf("Open %s, and check that the latest pull requests have a review by %s", wording.Code(services[0].Path), services[0].What)
	d.lacks(assess.Partial, "it is not confirmed that "+services[0].What+" reviews every change", row)
}

// learning is layer 8.
func learning(f Facts, d *draft) {
	tasks, lessons := f.Survey.Tasks, f.Survey.Lessons
	list := func(hits []survey.Hit) string {
		if len(hits) == 0 {
			return "none found"
		}
		d.cite(hits[0])
		return wording.Codes(wording.Each(hits, func(h survey.Hit) string { return h.What }), 3)
	}
	d.say("Task tooling: %s", list(tasks))
	d.say("Retrospectives, learnings or postmortems: %s", list(lessons))
	status := assess.Partial
	if len(tasks)+len(lessons) == 0 {
		status = assess.Missing
	}
	switch {
	case len(tasks) == 0:
		d.lacks(status, "no backlog or task tooling is tracked", assess.Row{
			Action:     "keep the backlog in the repository",
			FirstStep:  "Create `BACKLOG.md` with the open work, or with links to where it is tracked",
			DoneWhen:   "The file is committed, and each entry says when it is done",
			ScopeFence: "That file only; start none of the work in it",
			Effort:     assess.Small,
		})
	case len(lessons) == 0:
		d.lacks(status, "no retrospective, learnings or postmortem file is tracked", assess.Row{
			Action:     "record lessons, and the rule that each one changed",
			FirstStep:  "Create `docs/learnings.md` with the last change that went wrong",
			DoneWhen:   "The file is committed, and an entry links to the rule or check that it changed",
			ScopeFence: "That file and the rule it names; no source edits",
			Effort:     assess.Small,
		})
	default:
		d.present("tasks are kept in %s and lessons in %s", wording.Code(tasks[0].What), wording.Code(lessons[0].What))
	}
}

// measuredHabits adds to layer 8 the support that is never enough alone.
func measuredHabits(f Facts, d *draft) {
	var support []string
	if ops := f.AgentOps.Summary; ops != nil && !f.AgentOps.Failed() {
		var have []string
		for name, present := range map[string]bool{"permissions": ops.Permissions, "hooks": ops.Hooks, "routines": ops.Routines} {
			if present {
				have = append(have, name)
			}
		}
		slices.Sort(have)
		support = append(support, cmp.Or(wording.Join(have), "no permissions, hooks or routines")+" for agents are committed")
	}
	if m := f.Markers; m.Available && m.TodoBare+m.TodoLinked > 0 {
		support = append(support, fmt.Sprintf("%s of %s %s to an issue", wording.Whole(m.TodoLinked),
			wording.Count(m.TodoBare+m.TodoLinked, "TODO"), wording.Agree(m.TodoLinked, "links", "link")))
	}
	if len(support) > 0 {
		d.say("As support only: %s", strings.Join(support, "; "))
	}
	if f.AgentOps.Failed() {
		d.say("The settings for agents were not assessed: %s", f.AgentOps.Why())
	}
}
