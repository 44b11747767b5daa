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
	// Declined is set where the maintainers have turned the limit off, or have chosen a linter without one.
	Declined bool
	InCI     Command
	Advice
}

// Advice is how a linter gets a complexity limit.
type Advice struct {
	Tool, File, Setting, Command string
}

// linter is an entry of the table.
type linter struct {
	Advice                 Advice
	Languages              []string
	Places                 []place
	Runs, Rule, Group, Off string
	Fixed                  bool
}

func linterFor(language string) linter {
	for _, l := range tools.Linters {
		if slices.Contains(l.Languages, language) {
			return l
		}
	}
	return linter{}
}

// LinterFor gives the usual linter of a language. Its Tool is empty for a language without one.
func LinterFor(language string) Advice { return linterFor(language).Advice }

// linters lists the main language's linters. Those of other languages do not limit most of the code,
// so they count only where no linter is known for the main one.
func (t *tree) linters(ci CI, main Language) []Linter {
	var found []Linter
	for _, l := range tools.Linters {
		if LinterFor(main.Name).Tool != "" && !slices.Contains(l.Languages, main.Name) {
			continue
		}
		if one := t.findLinter(l, ci); one.Found() {
			found = append(found, one)
		}
	}
	return found
}

func (t *tree) findLinter(l linter, ci CI) Linter {
	one := Linter{Advice: l.Advice, InCI: ci.Runs(l.Runs)}
	for _, c := range t.configs(l.Places...) {
		rule := t.limit(l, c)
		firstWithRule := rule.Found() && !one.Rule.Found()
		if !one.Configured || firstWithRule {
			one.Hit = Hit{c.Source, one.Tool}
			one.Configured = true
			one.Rule = rule
			one.Declined = !rule.Found() && strings.Contains(c.text, l.Advice.Setting)
			one.File = c.Path
		}
	}
	if !one.Configured && one.InCI.Found() {
		one.Hit = Hit{ci.Runs(`(?i)` + regexp.QuoteMeta(one.Tool)).Source, one.Tool}
	}
	one.Declined = one.Declined || l.Fixed
	if one.Found() && !one.Rule.Found() {
		one.Rule = t.ruleOutsideConfig(one.Tool, ci)
	}
	return one
}

// limit finds a rule on complexity or length that a configuration has on.
func (t *tree) limit(l linter, c config) Hit {
	switch {
	case l.Fixed:
		return Hit{}
	case l.Group != "" && !strings.Contains(c.text, l.Advice.Setting):
		return cmp.Or(c.find(l.Rule), c.find(l.Group))
	case l.Rule != "":
		return c.find(l.Rule)
	case l.Off != "" && c.find(l.Off).Found():
		return c.find(`(` + l.Advice.Setting + `):\s+Enabled:\s*true`)
	case l.Off != "":
		return Hit{c.Source, l.Advice.Setting}
	case l.Advice.Tool == "Ruff":
		return ruffRule(c)
	}
	return t.golangci(c, "gocyclo", "gocognit", "cyclop", "funlen", "nestif", "maintidx", "revive")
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
		return t.grep(`#!\[(?:warn|deny|forbid)\([^)]*?(clippy::`+clippyLimits+`)`, place{Files: `src/(lib|main)\.rs`})
	}
	return Hit{}
}

// ruffRule looks for a selector that covers a complexity or length rule which no ignore covers.
func ruffRule(c config) Hit {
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

// golangciLinters is the linters section of a golangci-lint configuration.
type golangciLinters struct {
	enable, disable []string
	enableAll       bool
}

func (t *tree) readGolangci(c config) golangciLinters {
	if extension(c.Path) != ".toml" {
		section := child(t.yaml(c.Path), "linters")
		has := func(key, value string) bool { return slices.Contains(words(child(section, key)), value) }
		return golangciLinters{
			enable:    words(child(section, "enable")),
			disable:   words(child(section, "disable")),
			enableAll: has("default", "all") || has("enable-all", "true"),
		}
	}
	section := c.sections("linters")
	list := func(key string) []string {
		items := section.find(`(?m)^\s*` + key + `\s*=\s*\[([^\]]*)`).What
		return strings.FieldsFunc(items, func(r rune) bool { return strings.ContainsRune(`"', `, r) })
	}
	return golangciLinters{
		enable:    list("enable"),
		disable:   list("disable"),
		enableAll: section.find(`enable-all\s*=\s*true|default\s*=\s*"all"`).Found(),
	}
}

// golangci returns the first of the linters that a configuration enables.
func (t *tree) golangci(c config, names ...string) Hit {
	set := t.readGolangci(c)
	for _, name := range names {
		enabled := set.enableAll || slices.Contains(set.enable, name)
		if !enabled || slices.Contains(set.disable, name) {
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
