package layers

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/assess/survey"
)

type files = map[string]string

const (
	workflow = ".github/workflows/ci.yml"
	onPR     = "on: [pull_request]\njobs:\n  a:\n    steps:\n      - run: |\n          "
	goSteps  = "go build ./... && golangci-lint run && go test -cover ./..."
	gocyclo  = "linters:\n  enable: [gocyclo]\n"
	goodDocs = `"doc_graph": {"available": true, "curated_doc_count": 1, "reachability_pct": 0.8}, "doc_staleness": {"available": true}`
	stale    = `{"promissory_markers": {"available": true, "aging_reliable": true,
		"families": {"suppression": {"stale": 11}, "disabled_test": {"stale": 11}}}}`
	own     = `{"collector": "auditdesk"}`
	mutants = `{"test_pressure": {"mutation_run": true, "survivor_density": {"overall": 0.3}}}`
)

func facts(t testing.TB, tree files, context string) Facts {
	f := Facts{Context: &assess.Context{}, NoSurvey: "there is no repository"}
	if err := json.Unmarshal([]byte(context), f.Context); context != "" && err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	for name, content := range tree {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o755) != nil || os.WriteFile(path, []byte(content), 0o644) != nil {
			t.Fatal("cannot write", name)
		}
	}
	if repo, err := checkout.Of(dir, slices.Collect(maps.Keys(tree))); err == nil {
		f.Survey = survey.Take(repo, "")
	}
	return f
}

func TestSuggestions(t *testing.T) {
	for name, c := range map[string]struct {
		layer   int
		want    assess.Status
		tree    files
		context string
	}{
		"good grade and docs": {0, "present", nil, `{"instructions_grade": "B+", ` + goodDocs + `}`},
		"low grade":           {0, "partial", nil, `{"instructions_grade": "B", ` + goodDocs + `}`},
		"broken reference": {0, "partial", nil,
			`{"instructions_grade": "A", "broken_instruction_refs": [{"path": "a"}], ` + goodDocs + `}`},
		"docs alone":            {0, "partial", nil, `{` + goodDocs + `}`},
		"neither":               {0, "missing", nil, `{"doc_graph": {"available": true}}`},
		"failed doc scan":       {0, "", nil, `{"instructions_grade": "A"}`},
		"rung 3":                {1, "present", nil, `{"observability": {"rung": 3}}`},
		"rung 1":                {1, "partial", nil, `{"observability": {"rung": 1}}`},
		"rung 0":                {1, "missing", nil, `{"observability": {"rung": 0}}`},
		"no rung":               {1, "", nil, `{"observability": {"rung": null}}`},
		"no repository":         {2, "", nil, ""},
		"static":                {2, "present", files{"a.rs": "", "vendor/a.py": "", "vendor/b.py": ""}, ""},
		"strict tsconfig":       {2, "present", files{"a.ts": "", "tsconfig.json": `{"strict": true}`}, ""},
		"commented strict":      {2, "partial", files{"a.ts": "", "tsconfig.json": "{\r\n  // \"strict\": true\r\n}"}, ""},
		"another's strict":      {2, "partial", files{"a.py": "", "pyproject.toml": "[tool.mypy]\n[tool.other]\nstrict = true"}, ""},
		"samples in test_data":  {2, "missing", files{"a.py": "", "b/test_data/a.sol": "", "b/test_data/b.sol": ""}, ""},
		"samples among tests":   {2, "missing", files{"a.py": "", "tests/a.sol": "", "tests/b.sol": ""}, ""},
		"tests inside the code": {2, "present", files{"a.py": "", "a.rs": "#[test]", "b.rs": "#[test]"}, ""},
		"no checker":            {2, "missing", files{"a.py": ""}, ""},
		"sample's linter":       {3, "missing", files{"a.go": "", "testdata/.golangci.yml": gocyclo}, ""},
		"rule in CI":            {3, "present", files{"a.go": "", ".golangci.yml": gocyclo, workflow: onPR + goSteps}, ""},
		"stale suppressions":    {3, "partial", files{"a.go": "", ".golangci.yml": gocyclo, workflow: onPR + goSteps}, stale},
		"only installed": {3, "partial",
			files{"a.go": "", ".golangci.yml": gocyclo, workflow: onPR + "go install x/golangci-lint@v2"}, ""},
		"disabled rule": {3, "partial",
			files{"a.go": "", ".golangci.yml": "linters:\n  disable: [gocyclo]", workflow: onPR + goSteps}, ""},
		"no rule, high": {3, "missing", files{"a.go": "", ".golangci.yml": ""},
			`{"stats_summary": {"files_scored": 1, "loc": {"p95": 1, "max": 2000}}}`},
		"ruff through a hook": {3, "present", files{
			"a.py":                    "",
			"ruff.toml":               "select = [\n \"C90\",\n]",
			workflow:                  onPR + "pre-commit run",
			".pre-commit-config.yaml": "repos: [{hooks: [{id: ruff}]}]",
		}, ""},
		"ruff through pipx": {3, "present",
			files{"a.py": "", "ruff.toml": `select = ["C90"]`, workflow: onPR + "pipx run ruff check"}, ""},
		"ruff's C4": {3, "partial", files{"a.py": "", "ruff.toml": `select = ["C4"]`, workflow: onPR + "ruff check"}, ""},
		"eslint in a script": {3, "present", files{
			"a.js":           "",
			".eslintrc.json": `{"complexity": ["error", 9]}`,
			workflow:         onPR + "npm run style",
			"package.json":   `{"scripts": {"style": "eslint ."}}`,
		}, ""},
		"eslint rule off": {3, "partial",
			files{"a.js": "", ".eslintrc.json": `{"complexity": "off"}`, workflow: onPR + "eslint ."}, ""},
		"depguard in CI":       {4, "present", files{".golangci.yml": "linters: {enable: [depguard]}", workflow: onPR + goSteps}, ""},
		"named test in CI":     {4, "present", files{"main_test.go": "func TestImportDirection(", workflow: onPR + goSteps}, ""},
		"script not run":       {4, "partial", files{"scripts/check-boundaries.sh": "", workflow: onPR + goSteps}, ""},
		"a package's own test": {4, "missing", files{"layers/layers_test.go": "", workflow: onPR + goSteps}, ""},
		"only a page":          {4, "missing", files{"docs/architecture.md": ""}, ""},
		"no CI":                {5, "missing", files{"a_test.go": ""}, ""},
		"all four steps":       {5, "present", files{"a_test.go": "", workflow: onPR + goSteps}, ""},
		"through make": {5, "present", files{
			"a_test.go":      "",
			".gitlab-ci.yml": "a:\n  script: [make ci]",
			"Makefile":       "GO = go\nci: one\n\t$(GO) test -cover\none:\n\tgo build; go vet",
		}, ""},
		"python build": {5, "present", files{"test_a.py": "", workflow: onPR + "python -m build; ruff check; pytest --cov"}, ""},
		"rake's default": {5, "present", files{
			"a_spec.rb": "",
			workflow:    onPR + "gem build; bundle exec rake; coveralls",
			"Rakefile":  "task default: %i[spec rubocop]",
		}, ""},
		"rake without tests": {5, "partial", files{
			"a_spec.rb": "",
			workflow:    onPR + "gem build; bundle exec rake; coveralls",
			"Rakefile":  "task :default => :rubocop",
		}, ""},
		"a matrix of scripts": {5, "present",
			files{"a_test.go": "", workflow: onPR + `bash "./ci/${KIND}_run.sh"`, "ci/unit_run.sh": goSteps}, ""},
		"any script at all":    {5, "partial", files{"a_test.go": "", workflow: onPR + "bash ci/$KIND.sh", "ci/unit_run.sh": goSteps}, ""},
		"a linter's name only": {5, "partial", files{"test_a.py": "", workflow: onPR + "uv build; pytest --cov=slither"}, ""},
		"another Makefile": {5, "partial",
			files{"a_test.go": "", workflow: onPR + "make -C lib ci", "Makefile": "ci:\n\t" + goSteps}, ""},
		"target not called": {5, "partial",
			files{"a_test.go": "", workflow: onPR + "make one", "Makefile": "one:\n\tgo build\ntwo:\n\t" + goSteps}, ""},
		"pushes only": {5, "partial",
			files{"a_test.go": "", workflow: strings.Replace(onPR, "pull_request", "push", 1) + goSteps}, ""},
		"a bare script":    {5, "partial", files{"a_test.go": "", ".ci/run": goSteps}, ""},
		"nothing to build": {5, "present", files{"a.js": "", "a.test.js": "", workflow: onPR + "eslint .; nyc mocha"}, own},
		"not built":        {5, "partial", files{"a.ts": "", "a.test.ts": "", workflow: onPR + "eslint .; nyc mocha"}, own},
		"tests gate coverage": {5, "present",
			files{"a.rb": "", "spec/spec_helper.rb": "minimum_coverage 80", workflow: onPR + "rubocop; rspec"}, own},
		"a wildcard enables the limit": {3, "present",
			files{"a.c": "", ".clang-tidy": "Checks: 'readability-*'", workflow: onPR + "clang-tidy"}, own},
		"the limit is taken out of it": {3, "partial", files{
			"a.c": "", ".clang-tidy": "Checks: 'readability-*,-readability-function-cognitive-complexity'", workflow: onPR + "clang-tidy",
		}, own},
		"tests compile the code": {5, "present", files{"a_test.go": "", workflow: onPR + "go vet; go test -cover"}, own},
		"make check":             {5, "present", files{"tests/a.c": "", workflow: onPR + "clang-tidy a.c; make -j4 check; gcovr"}, own},
		"a variable's test":      {5, "present", files{"tests/a.rs": "", workflow: onPR + "cargo clippy; $CARGO test; grcov"}, own},
		"a lane of tests":        {5, "present", files{"ATests.swift": "", workflow: onPR + "swiftlint; fastlane test_ci; codecov"}, own},
		"the shell's test":       {5, "partial", files{"tests/a.c": "", workflow: onPR + "clang-tidy a.c; make; test -f a; gcovr"}, own},
		"no tests":               {5, "partial", files{"a.go": "", workflow: onPR + goSteps}, ""},
		"stale skips":            {5, "partial", files{"a_test.go": "", workflow: onPR + goSteps}, stale},
		"no coverage":            {6, "missing", files{"a.py": ""}, mutants},
		"a sample's coverage":    {6, "missing", files{"a.rs": "", "tests/app/.nycrc": ""}, ""},
		"only a dependency":      {6, "missing", files{"package.json": `{"devDependencies": {"solidity-coverage": "1"}}`}, ""},
		"no threshold":           {6, "partial", files{".coveragerc": "[run]\nbranch = true"}, mutants},
		"no mutation run":        {6, "partial", files{".coveragerc": "[report]\nfail_under = 80"}, ""},
		"gate and mutants":       {6, "present", files{".coveragerc": "[report]\nfail_under = 80"}, mutants},
		"review service":         {7, "partial", files{".coderabbit.yaml": ""}, ""},
		"no review":              {7, "missing", files{workflow: onPR + goSteps}, ""},
		"tasks and lessons":      {8, "present", files{".taskmaster/tasks.json": "", "docs/retro-2026.md": ""}, ""},
		"tasks alone":            {8, "partial", files{"BACKLOG.md": ""}, ""},
		"look-alike names":       {8, "missing", files{"backlog.go": "", "docs/sprintf.md": "", "docs/retrofit.md": ""}, ""},
	} {
		got := Suggest(facts(t, c.tree, c.context), c.layer)
		lacks := c.want == assess.Partial || c.want == assess.Missing
		if got.Status != c.want || len(got.Evidence) == 0 || (got.Gap != "") != lacks || (got.Remedy.DoneWhen != "") != lacks {
			t.Errorf("%s: want %q, got %+v", name, c.want, got)
		}
	}
}

func TestAStrengthNamesEveryWorkflowThatEarnsIt(t *testing.T) {
	tree := files{"a_test.go": "", workflow: onPR + "slither .; go build; go test -cover", ".github/workflows/lint.yml": onPR + "go vet"}
	const want = "`.github/workflows/ci.yml` and `.github/workflows/lint.yml` " +
		"put pull requests through build, lint, test and coverage steps"
	if got := Suggest(facts(t, tree, ""), 5).Strength; got != want {
		t.Errorf("got %q", got)
	}
}

func TestALimitIsAskedForOnlyWhereItIsWanted(t *testing.T) {
	worst := func(ccn string) string {
		return `{"collector": "auditdesk", "stats_summary": {"files_scored": 1,
			"top_hotspots": [{"path": "a", "max_fn_ccn": ` + ccn + `}]}}`
	}
	for name, c := range map[string]struct {
		tree           files
		ccn, firstStep string
		reserve        bool
	}{
		"no linter":   {files{"a.rb": ""}, "25", "Set up RuboCop with", false},
		"no rule":     {files{"a.go": "", ".golangci.yml": ""}, "25", "Enable `gocyclo`", false},
		"simple code": {files{"a.go": "", ".golangci.yml": ""}, "24", "Enable `gocyclo`", true},
		"turned off":  {files{"a.rb": "", ".rubocop.yml": "Metrics/CyclomaticComplexity:\n  Enabled: false"}, "25", "Enable", true},
		"Standard":    {files{"a.rb": "", ".standard.yml": ""}, "25", "Set up RuboCop with", true},
	} {
		got := Suggest(facts(t, c.tree, worst(c.ccn)), 3).Remedy
		if got.Reserve != c.reserve || !strings.HasPrefix(got.FirstStep, c.firstStep) {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

func TestALimitCitesAFunctionThatTheLinterWouldObjectTo(t *testing.T) {
	const hotspots = `{"collector": "auditdesk", "stats_summary": {"files_scored": 4, "top_hotspots": [
		{"path": "ext.c", "max_fn_ccn": 90}, {"path": "switch.rb", "max_fn_ccn": 80, "max_fn_cases": 70},
		{"path": "zip.rb", "max_fn_ccn": 70, "left_alone": "borrowed"}, {"path": "own.rb", "max_fn_ccn": 30}]}}`
	got := Suggest(facts(t, files{"ext.c": "", "switch.rb": "", "zip.rb": "", "own.rb": ""}, hotspots), 3).Remedy
	if !strings.Contains(got.FirstStep, "own.rb") || len(got.Files) != 1 {
		t.Errorf("%+v", got)
	}
}

func TestAGradleBuildIsNotToldToRunMaven(t *testing.T) {
	if got := Suggest(facts(t, files{"A.java": "", "gradlew": ""}, own), 3).Remedy; !strings.Contains(got.DoneWhen, "`./gradlew check`") {
		t.Error(got.DoneWhen)
	}
}

func TestAMissingStepIsAddedToTheMainWorkflow(t *testing.T) {
	tree := files{"a_spec.rb": "", ".standard.yml": "", ".github/workflows/a-nightly.yml": onPR + "rspec", workflow: onPR + "rspec"}
	got := Suggest(facts(t, tree, own), 5).Remedy
	if got.FirstStep != "Add `bundle exec standardrb` to `"+workflow+"`" || got.Reserve {
		t.Errorf("%+v", got)
	}
	tree[".github/workflows/shared.yml"] = "on: pull_request\njobs: {a: {uses: org/ci/.github/workflows/ruby.yml@v1}}"
	if got := Suggest(facts(t, tree, own), 5); !got.Remedy.Reserve {
		t.Errorf("a step that may be in the borrowed workflow is asked for: %+v", got)
	}
}

// The same text stands in every kind of file that the survey parses, and CI calls them all.
func FuzzSurvey(f *testing.F) {
	f.Add(onPR + goSteps)
	f.Add("a: a\n\tmake a \\\n\t$(B)\nB = make")
	f.Add("[testenv]\ncommands =\n  tox -e a")
	f.Add(`{"scripts": {"a": "npm run a"}}`)
	const names = workflow + " Makefile tox.ini pyproject.toml package.json .pre-commit-config.yaml a.sh Taskfile.yml .golangci.toml"
	f.Fuzz(func(t *testing.T, text string) {
		tree := files{"a.py": "", ".ci/run": "make; tox -e a; npm run a; pre-commit; ./a.sh; task a"}
		for name := range strings.FieldsSeq(names) {
			tree[name] = text
		}
		all := facts(t, tree, "")
		for layer := 2; layer < assess.LayerCount; layer++ {
			if Suggest(all, layer).Status == "" {
				t.Errorf("no suggestion for layer %d", layer)
			}
		}
	})
}
