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

var structureName = regexp.MustCompile(`(?i)architectur|(^|[_.-])(arch|layering)[_.-]|conventions?|boundar(y|ies)|import[_-]?(direction|rules)`)

const structureTest = `(?i)\b(?:func|def|fn) (test\w*?(?:architecture|layering|imports?_?(?:direction|rules|\w*?one_?way))\w*)`

func (t *tree) boundaries(ci CI) []Boundary {
	tests := ci.Runs(testStep)
	all := []Boundary{
		{t.first("go-arch-lint", place{files: `\.go-arch-lint\.ya?ml`}), ci.Runs(`go-arch-lint`)},
		{t.first("import-linter", place{`\.importlinter|setup\.cfg|pyproject\.toml`, `(tool\.)?importlinter`}), ci.Runs(`lint-imports|import-linter`)},
		{t.first("tach", place{files: `tach\.toml`}), ci.Runs(`\btach\b`)},
		{t.first("dependency-cruiser", place{files: `\.dependency-cruiser\.\w+`}), ci.Runs(`depcruise|dependency-cruise`)},
		{t.grep(`(?i)archunit`, place{files: `pom\.xml|build\.gradle(\.kts)?|libs\.versions\.toml`}), tests},
		{t.grep(`boundaries/element-types|import/no-restricted-paths|enforce-module-boundaries`, place{files: `\.eslintrc(\.\w+)?|eslint\.config\.\w+`}), ci.Runs(`\beslint\b`)},
	}
	if cycles := ci.Runs(`madge .*--circular|\bdpdm\b`); cycles.Found() {
		cycles.What = strings.Fields(cycles.What)[0]
		all = append(all, Boundary{Hit{cycles.Source, "a check for import cycles"}, cycles})
	}
	for _, c := range t.configs(place{files: golangciFiles}) {
		all = append(all, Boundary{t.golangci(c, "depguard"), ci.Runs(`golangci-lint`)})
	}
	for _, name := range t.files {
		if languageOf[extension(name)] == "" && extension(name) != "" || !structureName.MatchString(path.Base(name)) {
			continue
		}
		file := Hit{Source: assess.Source{Path: name}}
		if called := ci.Runs(regexp.QuoteMeta(path.Base(name))); IsTest(name) && !called.Found() {
			all = append(all, Boundary{file, tests})
		} else if IsTest(name) || extension(name) == ".sh" || scriptFolder.MatchString(name) {
			all = append(all, Boundary{file, called})
		}
	}
	// A test inside a file of another name is looked for at the top, where checks of the whole tree live.
	for _, name := range t.files {
		if IsTest(name) && strings.Count(name, "/") <= 1 && !structureName.MatchString(path.Base(name)) {
			all = append(all, Boundary{config{assess.Source{Path: name}, t.text(name)}.find(structureTest), tests})
		}
	}
	return slices.DeleteFunc(all, func(b Boundary) bool { return !b.Found() })
}

var scriptFolder = regexp.MustCompile(`^(\.?ci|\.github|scripts?|tools|hack|bin)/`)

func (t *tree) coverage(ci CI) (configured, threshold Hit) {
	python := place{`\.coveragerc|setup\.cfg|tox\.ini|pyproject\.toml`, `run|report|coverage:\w+|tool\.coverage`}
	codecov := place{files: `\.?codecov\.ya?ml`}
	own := place{files: `\.nycrc(\.\w+)?|\.c8rc(\.json)?|\.testcoverage\.ya?ml|\.?tarpaulin\.toml|\.simplecov|\.coveralls\.yml|\.solcover\.js`}
	shared := place{files: `(jest|vitest|vite)\.config\.\w+|package\.json|pom\.xml|build\.gradle(\.kts)?|(spec|test|rails)_helper\.rb|pytest\.ini|pyproject\.toml`}
	threshold = cmp.Or(
		ci.Runs(`--(cov-)?fail-under[\w-]*[= ][1-9][\d.]*|--check-coverage`).Hit,
		t.grep(`fail_under\s*=\s*[1-9][\d.]*`, python),
		t.grep(`--cov-fail-under[= ][1-9][\d.]*|coverageThreshold|(?s:coverage\s*:.*?(thresholds)\s*:)|minimum_coverage[ (]+\d+|`+
			`jacocoTestCoverageVerification|COVEREDRATIO|"check-coverage"\s*:\s*true`, shared, own),
		t.grep(`(?m)^\s*((?:total|fail-under)\s*[:=]\s*[1-9][\d.]*)`, own),
	)
	if !threshold.Found() && !t.grep(`informational:\s*true`, codecov).Found() {
		threshold = t.grep(`target:\s*["']?(?:[1-9][\d.]*%?|auto)`, codecov)
	}
	file := func(hit Hit) Hit { return Hit{Source: hit.Source} }
	return cmp.Or(
		ci.Runs(coverageStep).Hit,
		t.first("", python, codecov, own),
		file(t.grep(`collectCoverage|[\s"'{,]coverage["']?\s*:|jacoco|SimpleCov\.start|--cov\b`, shared)),
		file(threshold),
	), threshold
}

var reviewServices = []struct{ name, files, runs string }{
	{"CodeRabbit", `\.coderabbit\.ya?ml`, `coderabbitai/`},
	{"Sonar", `sonar-project\.properties|\.sonarcloud\.properties`, `(?i)sonarsource/|sonar-scanner|sonar:sonar`},
	{"Code Climate", `\.codeclimate\.(ya?ml|json)|\.qlty/qlty\.toml`, `codeclimate analyze`},
	{"Copilot", `\.github/(copilot-[\w-]*review[\w.-]*|instructions/[\w.-]*review[\w.-]*)`, `copilot-pull-request-reviewer|--add-reviewer @?copilot`},
	{"DeepSource", `\.deepsource\.toml`, `deepsourcelabs/`},
	{"Codacy", `\.codacy\.ya?ml`, `codacy-analysis`},
	{"Sourcery", `\.sourcery\.yaml`, `sourcery review`},
	{"PR-Agent", `\.pr_agent\.toml`, `/pr-agent`},
	{"Greptile", `greptile\.json`, `greptileai/`},
	{"Gemini Code Assist", `\.gemini/(config\.yaml|styleguide\.md)`, `run-gemini-cli`},
	{"Bugbot", `\.cursor/BUGBOT\.md`, `cursor/bugbot`},
	{"Claude", `\.github/workflows/claude[\w-]*review\.ya?ml`, `anthropics/claude-code`},
}

func (t *tree) reviewers(ci CI) []Hit {
	var found []Hit
	for _, service := range reviewServices {
		hit := t.first(service.name, place{files: service.files})
		// An agent's action that only answers comments reviews no change.
		if run := ci.Runs(service.runs); !hit.Found() && run.Found() && (run.OnPullRequests || service.name != "Claude") {
			hit = Hit{run.Source, service.name}
		}
		if !hit.Found() && service.name == "Copilot" {
			hit = Hit{t.grep(`(?i)\breview`, place{files: `\.github/copilot-instructions\.md`}).Source, service.name}
		}
		if hit.Found() {
			found = append(found, hit)
		}
	}
	return found
}

var (
	taskTool = regexp.MustCompile(`^(?:.*/)?\.(?:taskmaster|speckit|specify|gsd|beads)/`)
	taskFile = regexp.MustCompile(`(?i)(^|[/_. -])(backlog|sprints?)([/_. \d-]|$)`)
	lessons  = regexp.MustCompile(`(?i)(^|[/_. -])(retros?|retrospectives?|learnings|lessons[_ -]learn(ed|t)|post[_-]?mortems?)([/_. \d-]|$)|(^|/)lessons\.\w+$`)
)

// planning finds task tooling and records of lessons. What names the file, or a tool's folder.
func (t *tree) planning() (tasks, learned []Hit) {
	for _, name := range t.files {
		hit := Hit{assess.Source{Path: name}, name}
		written := slices.Contains(strings.Fields(".md .mdx .txt .rst .adoc .org .yml .yaml"), extension(name)) || extension(name) == ""
		if folder := taskTool.FindString(name); folder != "" {
			if !slices.ContainsFunc(tasks, func(h Hit) bool { return h.What == folder }) {
				tasks = append(tasks, Hit{hit.Source, folder})
			}
		} else if written && taskFile.MatchString(name) {
			tasks = append(tasks, hit)
		}
		if written && lessons.MatchString(name) {
			learned = append(learned, hit)
		}
	}
	return tasks, learned
}
