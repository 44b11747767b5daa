package survey

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/assess"
)

// Boundary is a check of the structure: a tool's rules, or a test or script named for it, where Hit.What is empty.
type Boundary struct {
	Hit
	InCI Command
}

var (
	structureName = regexp.MustCompile(`(?i)architectur|(^|[_.-])(arch|layering)[_.-]|` +
		`conventions?|boundar(y|ies)|import[_-]?(direction|rules)`)
	scriptFolder = regexp.MustCompile(`^(\.?ci|\.github|scripts?|tools|hack|bin)/`)
)

// structureTest matches "func TestImportDirection" or "def test_layering".
const structureTest = `(?i)\b(?:func|def|fn) (test\w*?(?:architecture|layering|imports?_?(?:direction|rules|\w*?one_?way))\w*)`

func (t *tree) boundaries(ci CI) []Boundary {
	all := slices.Concat(t.boundaryTools(ci), t.boundaryFiles(ci), t.boundaryTests(ci))
	return slices.DeleteFunc(all, func(b Boundary) bool { return !b.Found() })
}

func (t *tree) boundaryTools(ci CI) []Boundary {
	var all []Boundary
	for _, tool := range tools.BoundaryTools {
		hit := t.first(tool.Name, tool.Place)
		if tool.Has != "" {
			hit = t.grep(tool.Has, tool.Place)
		}
		all = append(all, Boundary{hit, ci.Runs(cmp.Or(tool.Runs, tools.Steps.Test.pattern()))})
	}
	if cycles := ci.Runs(`madge .*--circular|\bdpdm\b`); cycles.Found() {
		cycles.What = strings.Fields(cycles.What)[0]
		all = append(all, Boundary{Hit{cycles.Source, "a check for import cycles"}, cycles})
	}
	golangci := linterFor("Go")
	for _, c := range t.configs(golangci.Places...) {
		all = append(all, Boundary{t.golangci(c, "depguard"), ci.Runs(golangci.Runs)})
	}
	return all
}

// boundaryFiles finds the tests and scripts that are named for the structure.
func (t *tree) boundaryFiles(ci CI) []Boundary {
	var all []Boundary
	for _, name := range t.files {
		runnable := LanguageOf(name) != "" || extension(name) == ""
		if !runnable || !structureName.MatchString(path.Base(name)) {
			continue
		}
		file := Hit{Source: assess.Source{Path: name}}
		called := ci.Runs(regexp.QuoteMeta(path.Base(name)))
		switch {
		case IsTest(name) && !called.Found():
			all = append(all, Boundary{file, ci.Runs(tools.Steps.Test.pattern())})
		case IsTest(name) || extension(name) == ".sh" || scriptFolder.MatchString(name):
			all = append(all, Boundary{file, called})
		}
	}
	return all
}

// boundaryTests finds such a test inside a file of another name. It looks at the top, where checks of the whole tree live.
func (t *tree) boundaryTests(ci CI) []Boundary {
	var all []Boundary
	tests := ci.Runs(tools.Steps.Test.pattern())
	for _, name := range t.files {
		if IsTest(name) && strings.Count(name, "/") <= 1 && !structureName.MatchString(path.Base(name)) {
			all = append(all, Boundary{t.config(name).find(structureTest), tests})
		}
	}
	return all
}

func (t *tree) coverage(ci CI) (configured, threshold Hit) {
	in := tools.Coverage
	threshold = cmp.Or(
		ci.Runs(`--(cov-)?fail-under[\w-]*[= ][1-9][\d.]*|--check-coverage`).Hit,
		t.grep(`fail_under\s*=\s*[1-9][\d.]*`, in.Python),
		t.grep(in.Thresholds.pattern(), in.Shared, in.Own),
		t.grep(`(?m)^\s*((?:total|fail-under)\s*[:=]\s*[1-9][\d.]*)`, in.Own),
	)
	if !threshold.Found() && !t.grep(`informational:\s*true`, in.Codecov).Found() {
		threshold = t.grep(`target:\s*["']?(?:[1-9][\d.]*%?|auto)`, in.Codecov)
	}
	configured = cmp.Or(
		ci.Runs(tools.Steps.Coverage.pattern()).Hit,
		t.first("", in.Python, in.Codecov, in.Own),
		Hit{Source: t.grep(in.Settings.pattern(), in.Shared).Source},
		Hit{Source: threshold.Source},
	)
	return configured, threshold
}

func (t *tree) reviewers(ci CI) []Hit {
	var found []Hit
	for _, service := range tools.ReviewServices {
		run := ci.Runs(service.Runs)
		if service.NeedsPullRequests && !run.OnPullRequests {
			run = Command{}
		}
		source := cmp.Or(t.first("", place{Files: service.Files}).Source, run.Source)
		if source.Path == "" && service.Instructions != "" {
			source = t.grep(`(?i)\breview`, place{Files: service.Instructions}).Source
		}
		if source.Path != "" {
			found = append(found, Hit{source, service.Name})
		}
	}
	return found
}

// planning finds task tooling and records of lessons. What names the file, or a tool's folder.
func (t *tree) planning() (tasks, learned []Hit) {
	for _, name := range t.files {
		hit := Hit{assess.Source{Path: name}, name}
		written := slices.Contains(tools.Planning.Extensions, extension(name))
		if folder := tools.Planning.TaskTools.FindString(name); folder != "" {
			if !slices.ContainsFunc(tasks, func(h Hit) bool { return h.What == folder }) {
				tasks = append(tasks, Hit{hit.Source, folder})
			}
		} else if written && tools.Planning.TaskFiles.MatchString(name) {
			tasks = append(tasks, hit)
		}
		if written && tools.Planning.Lessons.MatchString(name) {
			learned = append(learned, hit)
		}
	}
	return tasks, learned
}
