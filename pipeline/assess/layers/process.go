package layers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/prose"
	"auditdesk/model/readiness"
	"auditdesk/pipeline/assess/survey"
)

// ciFile names the configuration that a new step belongs in.
func ciFile(ci survey.CI) string {
	steps := ci.Steps()
	for _, step := range []survey.Step{steps[2], steps[0], steps[1]} {
		if step.Found() {
			return prose.Code(step.Config)
		}
	}
	if len(ci.Configs) > 0 {
		return prose.Code(ci.Configs[0].Path)
	}
	return "a new `.github/workflows/ci.yml`"
}

func addToCI(f Facts, action, what string) readiness.Row {
	return readiness.Row{
		Action:     action,
		FirstStep:  "Add " + what + " to " + ciFile(f.Survey.CI),
		DoneWhen:   "A pull request's checks show " + what + ", and pass",
		ScopeFence: "The CI configuration" + noQuieting,
		Effort:     readiness.Small,
	}
}

// pipeline is layer 5.
func pipeline(f Facts, d *draft) {
	const action = "run build, lint, test and coverage steps on pull requests"
	ci := f.Survey.CI
	defer describeTests(f, d)
	if len(ci.Configs) == 0 {
		d.say("No CI configuration is tracked")
		d.lacks(readiness.Missing, "no CI runs on a change", addToCI(f, action, "build, lint, test and coverage steps"))
		return
	}
	var found, lacking, elsewhere []string
	last := ""
	for _, step := range ci.Steps() {
		if !step.Found() {
			lacking = append(lacking, step.Name)
			continue
		}
		found = append(found, fmt.Sprintf("%s (%s in %s)", step.Name, prose.Code(step.What), d.cite(step.Hit)))
		if step.Path == last {
			found[len(found)-1] = fmt.Sprintf("%s (%s, same file)", step.Name, prose.Code(step.What))
		}
		last = step.Path
		if !step.OnPullRequests {
			elsewhere = append(elsewhere, step.Name)
		}
	}
	steps := func(names []string) string { return prose.Join(names) + prose.Agree(len(names), " step", " steps") }
	if len(found) > 0 {
		d.say("Steps found: %s", prose.Join(found))
	} else {
		d.say("CI is configured in %s", d.cite(survey.Hit{Source: readiness.Source{Path: ci.Configs[0].Path}}))
	}
	if len(lacking) > 0 {
		d.say("Not found: %s", prose.Join(lacking))
	}
	if len(elsewhere) > 0 {
		d.say("No tracked file runs the %s on pull requests", steps(elsewhere))
	}
	switch stale := f.Markers.Stale(readiness.DisabledTest); {
	case len(lacking) > 0:
		d.lacks(readiness.Partial, "CI lacks the "+steps(lacking), addToCI(f, action, "the "+steps(lacking)))
	case len(elsewhere) > 0:
		row := addToCI(f, action, "the "+steps(elsewhere))
		row.FirstStep = "Have pull requests trigger " + ciFile(ci)
		d.lacks(readiness.Partial, "no tracked file runs the "+steps(elsewhere)+" on pull requests", row)
	case f.Survey.Tests() == 0:
		d.lacks(readiness.Partial, "there are no test files for CI to run", AddTests(f))
	case stale > staleLimit:
		d.lacks(readiness.Partial, fmt.Sprintf("%s are stale, and Present allows %d", prose.Count(stale, "disabled test"), staleLimit),
			clearStale(f, readiness.DisabledTest, "disabled tests"))
	default:
		configs := prose.Each(ci.Steps(), func(step survey.Step) string { return step.Config })
		configs = slices.Compact(slices.Sorted(slices.Values(configs)))
		d.present("%s %s pull requests through build, lint, test and coverage steps", prose.Codes(configs, 4), prose.Agree(len(configs), "puts", "put"))
	}
}

func describeTests(f Facts, d *draft) {
	var counts []string
	for _, l := range f.Survey.Languages {
		if l.Tests > 0 {
			counts = append(counts, prose.Whole(l.Tests)+" in "+l.Name)
		}
	}
	if len(counts) > 4 {
		counts = append(counts[:3], fmt.Sprintf("some in %d other languages", len(counts)-3))
	}
	d.say("Test files: %s", cmp.Or(prose.Join(counts), "none"))
	if stale := f.Markers.Stale(readiness.DisabledTest); stale > 0 {
		d.say("%s %s stale", prose.Count(stale, "disabled test"), prose.Agree(stale, "is", "are"))
	}
}

// AddTests is the action for a repository that has code and no tests.
func AddTests(f Facts) readiness.Row {
	row := readiness.Row{
		Action:     "add tests that record today's behaviour",
		FirstStep:  "Write a test of the main entry point that asserts what it does today",
		DoneWhen:   "A test is committed and passes, and fails when the code under test is broken on purpose",
		ScopeFence: "Test files and their set-up only; no rewrite",
		Effort:     readiness.Medium,
	}
	if hot := f.Hotspots(); len(hot) > 0 {
		row.FirstStep, row.Files = "Open "+Target(hot[0])+" and write a test that asserts what it does today", []string{hot[0].Path}
	}
	if command := f.Survey.TestCommand; command != "" {
		row.DoneWhen = prose.Code(command) + " runs a committed test, which fails when the code under test is broken on purpose"
	}
	return row
}

// Target aims work at a file's most complex function, by name where that is known.
func Target(file readiness.FileStats) string {
	switch {
	case file.MaxFnCCN == nil:
		return prose.Code(file.Path)
	case file.MaxFnName != "":
		return fmt.Sprintf("%s in %s (ccn %s)", prose.Code(file.MaxFnName), prose.Code(file.Path), prose.Decimal(*file.MaxFnCCN))
	}
	return fmt.Sprintf("the most complex function in %s (ccn %s)", prose.Code(file.Path), prose.Decimal(*file.MaxFnCCN))
}

// coverage is layer 6.
func coverage(f Facts, d *draft) {
	s, overall := f.Survey, f.TestPressure.Density.Overall
	switch {
	case !s.Coverage.Found():
		d.say("No coverage configuration, gate or CI step was found")
		d.lacks(readiness.Missing, "coverage is neither measured nor enforced", gateCoverage(f))
		return
	case s.Coverage.What != "":
		d.say("CI measures coverage (%s in %s)", prose.Code(s.Coverage.What), d.cite(s.Coverage))
	default:
		d.say("%s configures coverage", d.cite(s.Coverage))
	}
	if !s.Threshold.Found() {
		d.say("No threshold is set")
		row := sharpenTests(f)
		row.Action = "hold coverage at today's level, then " + row.Action
		row.DoneWhen += "; CI fails below today's coverage"
		d.lacks(readiness.Partial, "no coverage threshold is enforced", row)
		return
	}
	d.say("%s sets the threshold %s", d.cite(s.Threshold), prose.Code(s.Threshold.What))
	switch {
	case f.Capped() || !f.MutationRun():
		d.lacks(readiness.Partial, "no mutation run shows that the tests catch broken code", sharpenTests(f))
	case overall == nil:
		d.lacks(readiness.Partial, "the mutation run gave no share of survivors", sharpenTests(f))
	case *overall > readiness.SurvivorLimit:
		d.lacks(readiness.Partial, prose.Percent(*overall)+" of the mutants survive, and Present allows 30%", sharpenTests(f))
	default:
		d.present("%s enforces coverage and the tests catch %s of the mutants", prose.Code(s.Threshold.Path), prose.Percent(1-*overall))
	}
}

// measuredTests adds what the collector measured to layer 6.
func measuredTests(f Facts, d *draft) {
	if c := f.Coverage; c.Available && c.Parsed {
		d.say("The collector read the coverage report %s", prose.Code(c.Source))
	} else if c.Available {
		d.say("The collector could not read the coverage report %s", prose.Code(c.Source))
	}
	if p := f.TestPressure; p.Failed() {
		d.say("Mutation results were not assessed: %s", p.Why())
	} else if p.Density.Overall != nil {
		d.say("%s of the mutants survived", prose.Percent(*p.Density.Overall))
	}
	if f.Capped() {
		d.say("%s", CapSentence(f.Context))
	}
}

// CapSentence is what the evidence of a capped layer 6 always holds.
func CapSentence(c *readiness.Context) string {
	return prose.Sentence("At most Partial: " + c.CapNote())
}

func gateCoverage(f Facts) readiness.Row {
	command := cmp.Or(map[string]string{
		"go test ./...": "go test -coverprofile=cover.out ./...", "pytest": "pytest --cov",
		"cargo test": "cargo llvm-cov", "forge test": "forge coverage",
	}[f.Survey.TestCommand], f.Survey.TestCommand)
	step := "the tests with coverage on"
	if command != f.Survey.TestCommand {
		step = prose.Code(command)
	}
	return readiness.Row{
		Action:     "measure coverage in CI and fail below today's level",
		FirstStep:  "Run " + step + ", and set the result as the threshold in " + ciFile(f.Survey.CI),
		DoneWhen:   "CI passes, and fails on a trial change that lowers coverage",
		ScopeFence: "The coverage and CI configuration; add no test only to raise the number",
		Effort:     readiness.Small,
	}
}

func sharpenTests(f Facts) readiness.Row {
	target, files := "the most changed source file", []string(nil)
	if clusters := f.TestPressure.Clusters; len(clusters) > 0 {
		target, files = prose.Code(clusters[0].File), []string{clusters[0].File}
	} else if i := slices.IndexFunc(f.Hotspots(), func(s readiness.FileStats) bool { return !survey.IsTest(s.Path) }); i >= 0 {
		target, files = prose.Code(f.Hotspots()[i].Path), []string{f.Hotspots()[i].Path}
	}
	tool := cmp.Or(map[string]string{
		"Go": "`gremlins unleash`", "Python": "`mutmut run`", "Rust": "`cargo mutants`",
		"TypeScript": "`npx stryker run`", "JavaScript": "`npx stryker run`",
	}[f.Survey.Main().Name], "a mutation tester")
	return readiness.Row{
		Action:     "run mutation tests and sharpen the assertions that they expose",
		FirstStep:  "Run " + tool + ", starting with " + target,
		DoneWhen:   "The next run includes mutation testing and at most 30% of the mutants survive",
		ScopeFence: "Test files and test configuration; do not raise the coverage percentage for its own sake",
		Effort:     readiness.Medium,
		Files:      files,
	}
}

// review is layer 7.
func review(f Facts, d *draft) {
	row := readiness.Row{
		Action:     "have a review service comment on every pull request",
		FirstStep:  "Commit a review service's configuration, such as `.coderabbit.yaml`, with this repository's design rules",
		DoneWhen:   "The latest pull request shows the service's review",
		ScopeFence: "The service's configuration; it does not replace human review",
		Effort:     readiness.Small,
	}
	services := f.Survey.Reviewers
	if len(services) == 0 {
		d.say("No review service is configured in tracked files")
		d.lacks(readiness.Missing, "no service reviews the design of a change", row)
		return
	}
	for _, service := range services {
		d.say("%s sets up review by %s", d.cite(service), service.What)
	}
	row.FirstStep = fmt.Sprintf("Open %s, and check that the latest pull requests have a review by %s", prose.Code(services[0].Path), services[0].What)
	d.lacks(readiness.Partial, "it is not confirmed that "+services[0].What+" reviews every change", row)
}

// learning is layer 8.
func learning(f Facts, d *draft) {
	tasks, lessons := f.Survey.Tasks, f.Survey.Lessons
	list := func(hits []survey.Hit) string {
		if len(hits) == 0 {
			return "none found"
		}
		d.cite(hits[0])
		return prose.Codes(prose.Each(hits, func(h survey.Hit) string { return h.What }), 3)
	}
	d.say("Task tooling: %s", list(tasks))
	d.say("Retrospectives, learnings or postmortems: %s", list(lessons))
	status := readiness.Partial
	if len(tasks)+len(lessons) == 0 {
		status = readiness.Missing
	}
	switch {
	case len(tasks) == 0:
		d.lacks(status, "no backlog or task tooling is tracked", readiness.Row{
			Action:     "keep the backlog in the repository",
			FirstStep:  "Create `BACKLOG.md` with the open work, or with links to where it is tracked",
			DoneWhen:   "The file is committed, and each entry says when it is done",
			ScopeFence: "That file only; start none of the work in it",
			Effort:     readiness.Small,
		})
	case len(lessons) == 0:
		d.lacks(status, "no retrospective, learnings or postmortem file is tracked", readiness.Row{
			Action:     "record lessons, and the rule that each one changed",
			FirstStep:  "Create `docs/learnings.md` with the last change that went wrong",
			DoneWhen:   "The file is committed, and an entry links to the rule or check that it changed",
			ScopeFence: "That file and the rule it names; no source edits",
			Effort:     readiness.Small,
		})
	default:
		d.present("tasks are kept in %s and lessons in %s", prose.Code(tasks[0].What), prose.Code(lessons[0].What))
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
		support = append(support, cmp.Or(prose.Join(have), "no permissions, hooks or routines")+" for agents are committed")
	}
	if m := f.Markers; m.Available && m.TodoBare+m.TodoLinked > 0 {
		support = append(support, fmt.Sprintf("%s of %s %s to an issue", prose.Whole(m.TodoLinked),
			prose.Count(m.TodoBare+m.TodoLinked, "TODO"), prose.Agree(m.TodoLinked, "links", "link")))
	}
	if len(support) > 0 {
		d.say("As support only: %s", strings.Join(support, "; "))
	}
	if f.AgentOps.Failed() {
		d.say("The settings for agents were not assessed: %s", f.AgentOps.Why())
	}
}
