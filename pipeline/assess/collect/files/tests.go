package files

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/assess/collect/syntax"
)

// testAffix matches what a test's name adds to its subject's: test_parse, parse.spec, ParserTests.
var testAffix = regexp.MustCompile(`^test_|([._-](test|tests|unittest|spec|t)|Tests?|Spec)$`)

// Stem is a file's name without its folder and extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// IsHeader reports whether a path is a header of C or C++.
func IsHeader(name string) bool {
	return slices.Contains([]string{".h", ".hh", ".hpp", ".hxx"}, path.Ext(name))
}

// testPlace is where a test may lie, and what it is named after.
type testPlace struct{ language, subject, dir, dirName string }

// places lists the nearest first: beside the file, in a folder of the same name, anywhere. Go's tests lie beside their code.
func (s *Source) places(subject string) []testPlace {
	dir := strings.TrimSuffix(path.Dir(s.Path), "/__tests__")
	beside := testPlace{language: s.Language, subject: subject, dir: dir}
	if s.Language == "Go" {
		return []testPlace{beside}
	}
	return []testPlace{beside, {language: s.Language, subject: subject, dirName: path.Base(dir)}, {language: s.Language, subject: subject}}
}

// TestFiles maps each production file to the test file that is named after it. Rust may keep the tests in the file itself.
func (set *Set) TestFiles() map[string]string {
	testAt, claims := map[testPlace]string{}, map[testPlace]int{}
	for _, s := range slices.Backward(set.Sources) {
		for _, place := range s.places(subjectOf(s)) {
			if s.Test {
				testAt[place] = s.Path
			} else if !IsHeader(s.Path) {
				claims[place]++
			}
		}
	}
	tests := map[string]string{}
	for _, s := range set.Production() {
		places := s.places(subjectOf(s))
		// A test that two files could claim is neither's.
		if i := slices.IndexFunc(places, func(p testPlace) bool { return testAt[p] != "" && claims[p] == 1 }); i >= 0 {
			tests[s.Path] = testAt[places[i]]
		}
		if slices.ContainsFunc(s.Functions, func(f syntax.Function) bool { return f.Test }) {
			tests[s.Path] = s.Path
		}
	}
	return tests
}

func subjectOf(s *Source) string {
	stem := Stem(s.Path)
	if s.Test {
		stem = testAffix.ReplaceAllString(stem, "")
	}
	return strings.TrimPrefix(stem, "_")
}
