package survey

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Linter is a linter that is configured, or that CI runs without configuration. Hit.What is its name.
type Linter struct {
	Hit
	Configured bool
	// Rule is an enabled limit on complexity or length.
	Rule Hit
	InCI Command
	Advice
}

// Advice is how a linter gets a complexity limit.
type Advice struct {
	Tool, File, Setting, Command string
}

type linter struct {
	Advice
	languages, runs string
	places          []place
	rule            func(*tree, config) Hit
}

var linters = []linter{
	{Advice{"golangci-lint", ".golangci.yml", "gocyclo", "golangci-lint run"}, "Go", `golangci-lint`,
		[]place{{files: golangciFiles}}, func(t *tree, c config) Hit {
			return t.golangci(c, "gocyclo", "gocognit", "cyclop", "funlen", "nestif", "maintidx", "revive")
		}},
	{Advice{"ESLint", "eslint.config.js", "complexity", "npx eslint ."}, "TypeScript JavaScript", `\beslint\b|next lint`,
		[]place{{files: `\.eslintrc(\.\w+)?|eslint\.config\.\w+`}},
		enabled(`\b((?:cognitive-)?complexity|max-lines(?:-per-function)?|max-statements|max-depth)["']?\s*:[\s\[-]*["']?(?:error|warn|1|2)`)},
	{Advice{"Biome", "biome.json", "noExcessiveCognitiveComplexity", "npx biome lint"}, "TypeScript JavaScript", `biome (ci|check|lint)`,
		[]place{{files: `biome\.jsonc?`}}, enabled(`"(noExcessive(?:CognitiveComplexity|LinesPer\w+))"\s*:\s*(?:\{[^}]*?"level"\s*:\s*)?"(?:error|warn|on)"`)},
	{Advice{"Ruff", "pyproject.toml", "C901", "ruff check"}, "Python", `\bruff(-check|-action| check| \.|$)`,
		[]place{{files: `\.?ruff\.toml`}, {`pyproject\.toml`, `tool\.ruff`}}, ruffRule},
	{Advice{"flake8", ".flake8", "max-complexity", "flake8"}, "Python", `\bflake8\b`,
		[]place{{`\.flake8|setup\.cfg|tox\.ini`, "flake8"}}, enabled(`max[-_](?:cognitive[-_])?complexity\s*=\s*\d+`)},
	{Advice{"pylint", ".pylintrc", "too-many-branches", "pylint ."}, "Python", `\bpylint\b`,
		[]place{{files: `\.?pylintrc`}, {`pyproject\.toml`, `tool\.pylint`}},
		byDefault("too-many-branches", `(?m)^disable\s*=(?:.|\n[\s\]])*?\b(?:all|R|design|too-many-branches|R0912)\b`)},
	{Advice{"RuboCop", ".rubocop.yml", "Metrics/CyclomaticComplexity", "rubocop"}, "Ruby", `\brubocop\b`,
		[]place{{files: `\.rubocop\.yml`}},
		byDefault("Metrics/CyclomaticComplexity", `DisabledByDefault:\s*true|Metrics(?:/CyclomaticComplexity)?:\s+Enabled:\s*false`)},
	{Advice{"Clippy", "Cargo.toml", "too_many_lines", "cargo clippy"}, "Rust", `\bclippy\b`,
		[]place{{files: `\.?clippy\.toml`}, {`Cargo\.toml`, `(workspace\.)?lints\.clippy`}}, clippyRule},
	{Advice{"detekt", "detekt.yml", "CyclomaticComplexMethod", "./gradlew detekt"}, "Kotlin", `detekt|gradlew? (check|build)`,
		[]place{{files: `detekt[\w-]*\.ya?ml`}}, enabled(`(\w*ComplexMethod|LongMethod|LargeClass):\s+active:\s*true`)},
	{Advice{"Checkstyle", "checkstyle.xml", "CyclomaticComplexity", "mvn checkstyle:check"}, "Java", `checkstyle|gradlew? (check|build)|mvnw? .*verify`,
		[]place{{files: `checkstyle[\w-]*\.xml`}}, enabled(`"(CyclomaticComplexity|NPathComplexity|MethodLength|FileLength|JavaNCSS)"`)},
	{Advice{"PMD", "pmd.xml", "CyclomaticComplexity", "mvn pmd:check"}, "Java", `\bpmd|gradlew? (check|build)|mvnw? .*verify`,
		[]place{{files: `pmd[\w-]*\.xml|pmd/[\w-]*\.xml`}}, enabled(`/((?:Cyclomatic|Cognitive|NPath)Complexity|NcssCount)"`)},
	{Advice{"SwiftLint", ".swiftlint.yml", "cyclomatic_complexity", "swiftlint"}, "Swift", `(?i)swiftlint`,
		[]place{{files: `\.swiftlint\.ya?ml`}}, byDefault("cyclomatic_complexity", `only_rules:|disabled_rules:(?:\s+- \w+)*\s+- cyclomatic_complexity`)},
	{Advice{"clang-tidy", ".clang-tidy", "readability-function-cognitive-complexity", "run-clang-tidy"}, "C C++", `clang-tidy`,
		[]place{{files: `\.clang-tidy`}}, enabled(`[\s,'"](readability-function-(?:cognitive-complexity|size))[\s,'"]`)},
	{Advice{"Solhint", ".solhint.json", "code-complexity", "npx solhint '**/*.sol'"}, "Solidity", `solhint`,
		[]place{{files: `\.solhint\.json`}}, enabled(`"(code-complexity|function-max-lines)"\s*:[\s\[]*"(?:error|warn)"`)},
}

// LinterFor gives the usual linter of a language. Its Tool is empty for a language without one.
func LinterFor(language string) Advice {
	for _, l := range linters {
		if slices.Contains(strings.Fields(l.languages), language) {
			return l.Advice
		}
	}
	return Advice{}
}

// linters lists the main language's linters. Those of other languages do not limit most of the code,
// so they count only where no linter is known for the main one.
func (t *tree) linters(ci CI, main Language) []Linter {
	var found []Linter
	for _, l := range linters {
		if LinterFor(main.Name).Tool != "" && !slices.Contains(strings.Fields(l.languages), main.Name) {
			continue
		}
		one := Linter{Advice: l.Advice, InCI: ci.Runs(l.runs)}
		for _, c := range t.configs(l.places...) {
			if rule := l.rule(t, c); !one.Configured || rule.Found() && !one.Rule.Found() {
				one.Hit, one.Configured, one.Rule, one.File = Hit{c.Source, l.Tool}, true, rule, c.Path
			}
		}
		if run := ci.Runs(`(?i)` + regexp.QuoteMeta(l.Tool)); !one.Configured && run.Found() && one.InCI.Found() {
			one.Hit = Hit{run.Source, l.Tool}
		}
		if one.Found() && !one.Rule.Found() {
			one.Rule = t.ruleOutsideConfig(l.Tool, ci)
		}
		if one.Found() {
			found = append(found, one)
		}
	}
	return found
}

const clippyLimits = `(?:too_many_lines|cognitive_complexity|pedantic)`

// ruleOutsideConfig finds the limits that are set on a command line or in source.
func (t *tree) ruleOutsideConfig(tool string, ci CI) Hit {
	switch tool {
	case "flake8":
		return ci.Runs(`--max-complexity[= ]\d+`).Hit
	case "Clippy":
		if flag := ci.Runs(`-[DW] ?clippy::` + clippyLimits); flag.Found() {
			return flag.Hit
		}
		return t.grep(`#!\[(?:warn|deny|forbid)\([^)]*?(clippy::`+clippyLimits+`)`, place{files: `src/(lib|main)\.rs`})
	}
	return Hit{}
}

func enabled(pattern string) func(*tree, config) Hit {
	return func(_ *tree, c config) Hit { return c.find(pattern) }
}

// byDefault is for a rule that is on unless the configuration turns it off.
func byDefault(rule, off string) func(*tree, config) Hit {
	return func(_ *tree, c config) Hit {
		if c.find(off).Found() {
			return c.find(`(` + rule + `):\s+Enabled:\s*true`)
		}
		return Hit{c.Source, rule}
	}
}

func clippyRule(_ *tree, c config) Hit {
	return c.find(`(?m)^(` + clippyLimits + `)\s*=.*"(?:warn|deny|forbid)"`)
}

// ruffRule looks for a selector that covers a complexity or length rule which no ignore covers.
func ruffRule(_ *tree, c config) Hit {
	list := func(key, code string) Hit {
		var prefixes []string
		for n := range len(code) {
			if n > 0 || code[0] == 'C' {
				prefixes = append(prefixes, code[:n+1])
			}
		}
		return c.find(`(?m)^\s*(?:lint\.)?(?:extend-)?` + key + `\s*=\s*\[[^\]]*?["'](ALL|` + strings.Join(prefixes, "|") + `)["']`)
	}
	for _, code := range []string{"C901", "PLR0912", "PLR0915"} {
		if hit := list("select", code); hit.Found() && !list("ignore", code).Found() {
			hit.What = code
			return hit
		}
	}
	return Hit{}
}

const golangciFiles = `\.golangci\.(ya?ml|json|toml)`

// golangci returns the first of the linters that a configuration enables.
func (t *tree) golangci(c config, names ...string) Hit {
	var on, off []string
	all := false
	if extension(c.Path) == ".toml" {
		section := c.sections("linters")
		list := func(key string) []string {
			return strings.FieldsFunc(section.find(`(?m)^\s*`+key+`\s*=\s*\[([^\]]*)`).What, func(r rune) bool { return strings.ContainsRune(`"', `, r) })
		}
		on, off, all = list("enable"), list("disable"), section.find(`enable-all\s*=\s*true|default\s*=\s*"all"`).Found()
	} else {
		section := child(t.yaml(c.Path), "linters")
		on, off = words(child(section, "enable")), words(child(section, "disable"))
		all = slices.Contains(words(child(section, "default")), "all") || slices.Contains(words(child(section, "enable-all")), "true")
	}
	for _, name := range names {
		if slices.Contains(off, name) || !all && !slices.Contains(on, name) {
			continue
		}
		if name == "revive" {
			// Its limits are off unless they are listed.
			if c.find(`name: (?:cyclomatic|cognitive-complexity|function-length)\s+disabled: true`).Found() {
				return Hit{}
			}
			return c.find(`name: (cyclomatic|cognitive-complexity|function-length)`)
		}
		return cmp.Or(c.find(`\b`+name+`\b`), Hit{c.Source, name})
	}
	return Hit{}
}
