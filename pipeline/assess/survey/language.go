package survey

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/checkout"
)

// Language counts a language's files; Tests are among Files.
type Language struct {
	Name         string
	Files, Tests int
	// hasCode is false where every file is a test by its path.
	hasCode bool
}

var languageOf = map[string]string{
	".go": "Go", ".rs": "Rust", ".java": "Java", ".kt": "Kotlin", ".swift": "Swift", ".cs": "C#", ".scala": "Scala",
	".c": "C", ".cc": "C++", ".cpp": "C++", ".cxx": "C++", ".hs": "Haskell", ".dart": "Dart", ".zig": "Zig",
	".sol": "Solidity", ".vy": "Vyper", ".move": "Move", ".cairo": "Cairo",
	".ts": "TypeScript", ".tsx": "TypeScript", ".mts": "TypeScript",
	".js": "JavaScript", ".jsx": "JavaScript", ".mjs": "JavaScript", ".cjs": "JavaScript",
	".py": "Python", ".rb": "Ruby", ".php": "PHP", ".ex": "Elixir", ".exs": "Elixir", ".lua": "Lua", ".pl": "Perl", ".sh": "Shell",
}

var staticallyTyped = strings.Fields("Go Rust Java Kotlin Swift C# Scala C C++ Haskell Dart Zig Solidity Vyper Move Cairo")

var (
	testName   = regexp.MustCompile(`(^|/)test_[^/]*$|([._](test|spec|t)|Tests?|Spec)\.\w+$`)
	testFolder = regexp.MustCompile(`(^|/)(tests?|__tests__|spec)/`)
)

// IsTest reports whether a path is a source file of tests.
func IsTest(name string) bool {
	if extension(name) == ".go" {
		return strings.HasSuffix(name, "_test.go")
	}
	return languageOf[extension(name)] != "" && (testName.MatchString(name) || testFolder.MatchString(name))
}

func (t *tree) languages() []Language {
	var all []Language
	for _, name := range t.files {
		language := languageOf[extension(name)]
		if language == "" || !assess.Inside(name, t.scope) {
			continue
		}
		i := slices.IndexFunc(all, func(l Language) bool { return l.Name == language })
		if i < 0 {
			i, all = len(all), append(all, Language{Name: language})
		}
		all[i].Files++
		all[i].hasCode = all[i].hasCode || !IsTest(name)
		if IsTest(name) || language == "Rust" && t.holdsRustTests(name) {
			all[i].Tests++
		}
	}
	// A language that only tests are written in comes last: an analyser's samples can outnumber its own code.
	weight := func(l Language) int {
		if !l.hasCode {
			return 0
		}
		return l.Files
	}
	slices.SortFunc(all, func(a, b Language) int {
		return cmp.Or(weight(b)-weight(a), b.Files-a.Files, strings.Compare(a.Name, b.Name))
	})
	return all
}

// holdsRustTests looks inside the file, because Rust keeps unit tests with the code.
func (t *tree) holdsRustTests(name string) bool {
	text, _ := t.repo.Read(name) // A file that cannot be read shows no tests.
	return strings.Contains(text, "#[test]") || strings.Contains(text, "::test]")
}

// Main is the language with the most files. It has no name in a repository without code.
func (s *Survey) Main() Language {
	if len(s.Languages) == 0 {
		return Language{}
	}
	return s.Languages[0]
}

// Tests counts the test files.
func (s *Survey) Tests() int {
	n := 0
	for _, l := range s.Languages {
		n += l.Tests
	}
	return n
}

// TestOf returns the tracked test file that is named after a source file, or "".
func TestOf(repo *checkout.Checkout, source string) string {
	if repo == nil {
		return ""
	}
	ext := path.Ext(source)
	stem := strings.TrimSuffix(path.Base(source), ext)
	names := []string{stem + "_test" + ext, "test_" + stem + ext, stem + ".test" + ext, stem + ".spec" + ext,
		stem + "_spec" + ext, stem + "Test" + ext, stem + ".t" + ext}
	for _, name := range names {
		if beside := path.Join(path.Dir(source), name); repo.Tracks(beside) {
			return beside
		}
	}
	for _, name := range repo.Files {
		if ext != ".go" && slices.Contains(names, path.Base(name)) && !foreign.MatchString(name) {
			return name
		}
	}
	return ""
}

// Types is how the main language's types are checked.
type Types struct {
	Static bool
	// Checker is a type checker's configuration, and Strict the setting that makes one strict.
	Checker, Strict Hit
}

var typeCheckers = []struct {
	name, languages, strict string
	places                  []place
}{
	{"tsc", "TypeScript JavaScript", `"strict"\s*:\s*true|@tsconfig/strictest`, []place{{files: `[tj]sconfig[^/]*\.json`}}},
	{"mypy", "Python", `(?im)^\s*(strict\s*=\s*true)`, []place{{`\.?mypy\.ini|setup\.cfg`, "mypy"}, {`pyproject\.toml`, `tool\.mypy`}}},
	{"pyright", "Python", `typeCheckingMode"?\s*[:=]\s*["']strict["']`, []place{{files: `pyrightconfig\.json`}, {`pyproject\.toml`, `tool\.(based)?pyright`}}},
	{"Sorbet", "Ruby", `--typed[=\s]+(?:strict|strong)`, []place{{files: `sorbet/config`}}},
	{"PHPStan", "PHP", `level:\s*(?:max|9|10)`, []place{{files: `phpstan\.neon(\.dist)?`}}},
}

func (t *tree) types(main Language) Types {
	types := Types{Static: slices.Contains(staticallyTyped, main.Name)}
	for _, checker := range typeCheckers {
		if !slices.Contains(strings.Fields(checker.languages), main.Name) {
			continue
		}
		for _, c := range t.configs(checker.places...) {
			strict := c.find(checker.strict)
			// A tsconfig checks JavaScript only when told to.
			if main.Name == "JavaScript" && !c.find(`"checkJs"\s*:\s*true`).Found() {
				strict = Hit{}
			}
			if strict.Found() {
				return Types{Checker: Hit{c.Source, checker.name}, Strict: strict}
			}
			if !types.Checker.Found() {
				types.Checker = Hit{c.Source, checker.name}
			}
			// A root configuration that turns strictness off is not made good by a subproject's.
			if !strings.Contains(c.Path, "/") && c.find(`(?i)\bstrict"?\s*[:=]\s*false`).Found() {
				break
			}
		}
	}
	return types
}

func (t *tree) testCommand(main Language) string {
	has := func(name, pattern string) bool {
		return t.repo.Tracks(name) && regexp.MustCompile(pattern).MatchString(t.text(name))
	}
	script := "npm test"
	if t.repo.Tracks("pnpm-lock.yaml") {
		script = "pnpm test"
	} else if t.repo.Tracks("yarn.lock") {
		script = "yarn test"
	}
	options := []struct {
		languages, command string
		usable             bool
	}{
		{"Go", "go test ./...", t.repo.Tracks("go.mod")},
		{"Rust", "cargo test", t.repo.Tracks("Cargo.toml")},
		{"Solidity", "forge test", t.repo.Tracks("foundry.toml")},
		{"Python", "pytest", has("pyproject.toml", "pytest") || has("tox.ini", "pytest") || t.repo.Tracks("pytest.ini")},
		{"TypeScript JavaScript Solidity", script, has("package.json", `"test"\s*:`) && !has("package.json", "no test specified")},
		{"Java Kotlin", "mvn test", t.repo.Tracks("pom.xml")},
		{"Java Kotlin", "./gradlew test", t.repo.Tracks("gradlew")},
		{main.Name, "make test", has("Makefile", `(?m)^test\s*:`)},
	}
	for _, o := range options {
		if o.usable && slices.Contains(strings.Fields(o.languages), main.Name) {
			return o.command
		}
	}
	return ""
}
