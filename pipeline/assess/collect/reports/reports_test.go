package reports

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func testPaths() *Paths {
	tracked := []string{
		"app/util.py", "lib/util.py", "util.py", "src/main/java/com/acme/Cart.java", "tools/go.mod", "tools/main.go", "main.go", "web/a.js",
	}
	return NewPaths(tracked, func(string) string { return "module example.com/helper\n" })
}

type lines = map[string]map[int]bool

var coverageCases = []struct {
	format, text string
	want         lines
}{
	{"cobertura", `<?xml version="1.0" encoding="ISO-8859-1"?><!DOCTYPE coverage SYSTEM "coverage-04.dtd">
		<coverage><sources><source>
		C:\ci\build\app</source></sources><packages><package><classes><class filename="util.py">
		<methods><method><lines><line number="9" hits="1"/></lines></method></methods>
		<lines><line number="1" hits="3"/><line number="2" hits="0"/></lines></class></classes></package></packages></coverage>`,
		lines{"app/util.py": {1: true, 2: false}}},
	{"lcov", "TN:\nSF:/ci/web/a.js\nDA:1,0\nDA:2,0,sum\nend_of_record\nSF:web\\a.js\nDA:1,4\nSF:node_modules/x/web/a.js\nDA:7,1\n",
		lines{"web/a.js": {1: true, 2: false}}},
	{"jacoco", `<report><group><package name="com/acme"><sourcefile name="Cart.java"><line nr="3" mi="0" ci="2"/>
		<line nr="4" mi="1" ci="0"/></sourcefile></package></group></report>`,
		lines{"src/main/java/com/acme/Cart.java": {3: true, 4: false}}},
	{"go", "mode: set\nexample.com/helper/main.go:3.1,4.2 1 0\nexample.com/helper/main.go:3.1,4.2 1 1\n" +
		"example.com/top/main.go:8.1,8.9 1 0\n",
		lines{"tools/main.go": {3: true, 4: true}, "main.go": {8: false}}},
	{"lcov", "SF:elsewhere.c\nDA:1,1\n", lines{}},
}

func TestCoverageIsTiedToTrackedFiles(t *testing.T) {
	for _, c := range coverageCases {
		got, err := ReadCoverage(c.text, testPaths())
		if diff := cmp.Diff(Coverage{c.format, c.want}, got); diff != "" || err != nil {
			t.Errorf("%s: %v\n%s", c.format, err, diff)
		}
	}
}

func TestAFunctionIsMissedThoughItsDefLineRan(t *testing.T) {
	c := Coverage{Lines: lines{"a.py": {1: true, 2: false, 3: false, 5: true, 6: true}}}
	if !c.Missed("a.py", 1, 3) || c.Missed("a.py", 5, 6) || c.Missed("a.py", 10, 20) {
		t.Error("only the first function is known not to have run")
	}
	if rate, known := c.Rate([]string{"a.py", "b.py"}); rate != 0.6 || !known {
		t.Errorf("rate %v", rate)
	}
}

var mutationCases = map[string]Mutation{
	`{"projectRoot": "/ci/web", "files": {"a.js": {"mutants": [{"status": "Killed"}, {"status": "Timeout"}, {"status": "Survived"},
		{"status": "NoCoverage"}, {"status": "CompileError"}, {"status": "Ignored"}]}}}`: {"web/a.js": {2, 4}},
	`<mutations><mutation status='SURVIVED'><sourceFile>Cart.java</sourceFile><mutatedClass>com.acme.Cart$Line</mutatedClass></mutation>
		<mutation status='NON_VIABLE'><sourceFile>Cart.java</sourceFile><mutatedClass>com.acme.Cart</mutatedClass></mutation>
		</mutations>`: {"src/main/java/com/acme/Cart.java": {1, 1}},
	`{"outcomes": [{"scenario": "Baseline", "summary": "Timeout"}, {"scenario": {"Mutant": {"file": "util.py"}}, "summary": "MissedMutant"},
		{"scenario": {"Mutant": {"file": "util.py"}}, "summary": "CaughtMutant"},
		{"scenario": {"Mutant": {"file": "util.py"}}, "summary": "Unviable"}]}`: {"util.py": {1, 2}},
	`{"go_module": "example.com/helper", "files": [{"file_name": "main.go", "mutations": [{"status": "LIVED"},
		{"status": "NOT COVERED"}, {"status": "TIMED OUT"}, {"status": "NOT VIABLE"}]}]}`: {"tools/main.go": {2, 3}},
}

func TestMutantsAreCountedAlikeForEachTool(t *testing.T) {
	for text, want := range mutationCases {
		got, err := ReadMutation(text, testPaths())
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%.30s: %v\n%s", text, err, diff)
		}
	}
}

func TestOtherFilesAreRefused(t *testing.T) {
	for _, text := range []string{"", "<html></html>", "<coverage><packages>", "<mutations><", `{"a": 1}`, `{"files": 3}`, "[]",
		"mode: set\na.go:1.1,9999999.1 1 1\n"} {
		_, coverageErr := ReadCoverage(text, testPaths())
		_, mutationErr := ReadMutation(text, testPaths())
		if coverageErr == nil || mutationErr == nil {
			t.Errorf("%q: %v, %v", text, coverageErr, mutationErr)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, c := range coverageCases {
		f.Add(c.text)
	}
	for text := range mutationCases {
		f.Add(text)
	}
	paths := testPaths()
	f.Fuzz(func(t *testing.T, text string) {
		coverage, _ := ReadCoverage(text, paths)
		for file := range coverage.Lines {
			if !paths.tracked[file] {
				t.Errorf("%q is not tracked", file)
			}
		}
		mutation, _ := ReadMutation(text, paths)
		for file, m := range mutation {
			if !paths.tracked[file] || m.Survived > m.Total {
				t.Errorf("%q has %+v", file, m)
			}
		}
	})
}
