package files

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/assess/collect/syntax"
)

// testAffix matches what a test's name adds to its subject's: test_parse, parse.spec, ParserTests.
var testAffix = regexp.MustCompile(`^test_|([._](test|tests|unittest|spec|t)|Tests?|Spec)$`)

// Stem is a file's name without its folder and extension.
func Stem(name string) string { return strings.TrimSuffix(path.Base(name), path.Ext(name)) }

// TestFiles maps each production file to the test file that is named after it. Rust may keep them in the file itself.
func (set *Set) TestFiles() map[string]string {
	bySubject := map[string][]*Source{}
	for _, s := range set.Sources {
		if s.Test {
			subject := testAffix.ReplaceAllString(Stem(s.Path), "")
			bySubject[subject] = append(bySubject[subject], s)
		}
	}
	namesakes := map[string]int{}
	for _, s := range set.Production() {
		namesakes[s.Language+"/"+Stem(s.Path)]++
	}
	tests := map[string]string{}
	for _, s := range set.Production() {
		stem := Stem(s.Path)
		test := closestTest(s, bySubject[strings.TrimPrefix(stem, "_")], namesakes[s.Language+"/"+stem] == 1)
		if slices.ContainsFunc(s.Functions, func(f syntax.Function) bool { return f.Test }) {
			test = s.Path
		}
		if test != "" {
			tests[s.Path] = test
		}
	}
	return tests
}

// closestTest prefers a test beside the file, then one in a folder of the same name. Any other will do only for a unique name.
func closestTest(s *Source, tests []*Source, unique bool) string {
	dir := path.Dir(s.Path)
	beside := func(test *Source) bool { return strings.TrimSuffix(path.Dir(test.Path), "/__tests__") == dir }
	parallel := func(test *Source) bool { return path.Base(path.Dir(test.Path)) == path.Base(dir) }
	anywhere := func(*Source) bool { return unique }
	for _, fits := range []func(*Source) bool{beside, parallel, anywhere} {
		if i := slices.IndexFunc(tests, func(test *Source) bool { return test.Language == s.Language && fits(test) }); i >= 0 {
			return tests[i].Path
		}
		if s.Language == "Go" {
			break
		}
	}
	return ""
}
