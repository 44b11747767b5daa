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

// Language counts a language's files; Tests are among Files, except those above the scope.
type Language struct {
	Name         string
	Files, Tests int
	// hasCode is false where every file is a test by its path.
	hasCode bool
}

// LanguageOf names the language of a source file. It is empty for any other file.
func LanguageOf(name string) string {
	wanted := extension(name)
	for _, l := range tools.Languages {
		if slices.Contains(l.Extensions, wanted) {
			return l.Name
		}
	}
	return ""
}

// Interpreted reports whether code in the language is run from its source.
func (l Language) Interpreted() bool {
	return l.Name != "" && l.Name != "TypeScript" && !staticallyTyped(l.Name)
}

func staticallyTyped(language string) bool {
	for _, l := range tools.Languages {
		if l.Name == language {
			return l.Static
		}
	}
	return false
}

var (
	testName   = regexp.MustCompile(`(^|/)test_[^/]*$|^(unit)?tests?\.\w+$|([._](test|spec|t)|[-_]tests?|Tests?|Spec)\.\w+$`)
	testFolder = regexp.MustCompile(`(^|/)(tests?|__tests__|spec)/`)
)

// IsTest reports whether a path is a source file of tests.
func IsTest(name string) bool {
	if extension(name) == ".go" {
		return strings.HasSuffix(name, "_test.go")
	}
	return LanguageOf(name) != "" && (testName.MatchString(name) || testFolder.MatchString(name))
}

// testsFromAbove reports whether a file lies in the tests of a folder that holds the scope, as tests/ does for src/app.
func testsFromAbove(name, scope string) bool {
	at := testFolder.FindStringIndex(name)
	return at != nil && IsTest(name) && assess.Inside(scope, name[:at[0]])
}

func (t *tree) languages() []Language {
	var all []Language
	for _, name := range t.files {
		language := LanguageOf(name)
		if language == "" || !assess.Inside(name, t.scope) {
			continue
		}
		i := slices.IndexFunc(all, func(l Language) bool { return l.Name == language })
		if i < 0 {
			i = len(all)
			all = append(all, Language{Name: language})
		}
		all[i].Files++
		all[i].hasCode = all[i].hasCode || !IsTest(name)
		if IsTest(name) || language == "Rust" && t.holdsRustTests(name) {
			all[i].Tests++
		}
	}
	for _, name := range t.files {
		if assess.Inside(name, t.scope) || !testsFromAbove(name, t.scope) {
			continue
		}
		if i := slices.IndexFunc(all, func(l Language) bool { return l.Name == LanguageOf(name) }); i >= 0 {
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
		if ext != ".go" && slices.Contains(names, path.Base(name)) && !Vendored(name) {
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

func (t *tree) types(main Language) Types {
	types := Types{Static: staticallyTyped(main.Name)}
	for _, checker := range tools.TypeCheckers {
		if !slices.Contains(checker.Languages, main.Name) {
			continue
		}
		for _, c := range t.configs(checker.Places...) {
			strict := c.find(checker.Strict)
			// A tsconfig checks JavaScript only when told to.
			if main.Name == "JavaScript" && !c.find(`"checkJs"\s*:\s*true`).Found() {
				strict = Hit{}
			}
			if strict.Found() {
				return Types{Checker: Hit{c.Source, checker.Name}, Strict: strict}
			}
			if !types.Checker.Found() {
				types.Checker = Hit{c.Source, checker.Name}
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
	for _, option := range tools.TestCommands {
		fits := main.Name != "" && (option.Languages == nil || slices.Contains(option.Languages, main.Name))
		switch {
		case !fits || !t.repo.Tracks(option.File):
		case option.Has != nil && !option.Has.MatchString(t.text(option.File)):
		case option.Lacks != nil && option.Lacks.MatchString(t.text(option.File)):
		default:
			return strings.Replace(option.Command, "npm", t.packageManager(), 1)
		}
	}
	return ""
}

func (t *tree) packageManager() string {
	switch {
	case t.repo.Tracks("pnpm-lock.yaml"):
		return "pnpm"
	case t.repo.Tracks("yarn.lock"):
		return "yarn"
	}
	return "npm"
}
