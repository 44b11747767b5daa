package syntax

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// samples holds a text for each language, by a file name of that language.
func samples(t testing.TB) map[string]string {
	names, _ := filepath.Glob("testdata/*.txt")
	texts := map[string]string{}
	for _, name := range names {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		texts[strings.TrimSuffix(name, ".txt")] = string(data)
	}
	return texts
}

func read(name, text string) File { return new(Reader).Read(text, LanguageOf(name)) }

// The first line of each function of a sample ends in what was counted there by reading: "// = parse 3 documented".
var counted = regexp.MustCompile(`(?://|#) = (.*)$`)

func TestEachLanguageIsCountedByTheSameRules(t *testing.T) {
	languages := map[string]bool{}
	for name, text := range samples(t) {
		languages[LanguageOf(name).Name] = true
		var want, got []string
		for i, line := range strings.Split(text, "\n") {
			if m := counted.FindStringSubmatch(line); m != nil {
				want = append(want, fmt.Sprint(i+1, ": ", m[1]))
			}
		}
		for _, f := range read(name, text).Functions {
			got = append(got, describe(f))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
	if len(languages) != 14 {
		t.Errorf("the samples cover %v", languages)
	}
}

func describe(f Function) string {
	text := fmt.Sprintf("%d: %s %d", f.Line, f.Name, f.Complexity)
	if f.Documented {
		text += " documented"
	}
	if f.Private {
		text += " private"
	}
	if f.Test {
		text += " test"
	}
	return text
}

func TestLinesLeaveOutCommentsAndDocstrings(t *testing.T) {
	for name, c := range map[string]struct {
		text string
		want int
	}{
		"a.py":  {"\"\"\"Doc\nstring.\"\"\"\n# note\n\nx = \"\"\"a\n# b\n\"\"\"\nf(\n    'alone'\n)\n", 6},
		"a.c":   {"/* a\n b */ int x;\n// c\n#define A \\\n  1\n", 3},
		"a.go":  {"package a\n\n// b\nvar s = `\n// c\n`\n", 4},
		"a.lua": {"--[[ a\nb ]]\nprint('--')\n-- c\n", 1},
		"a.sh":  {"#!/bin/sh\necho it's\n# a\necho b\n", 2},
		"b.py":  {"# only a comment\n", 0},
	} {
		if got := read(name, c.text).Lines; got != c.want {
			t.Errorf("%s has %d lines, want %d", name, got, c.want)
		}
	}
}

func TestTextThatCannotBeFollowedGetsSizesOnly(t *testing.T) {
	for name, text := range map[string]string{
		"a.c":  "int f() { return 1; }\nint g() { if (a) {\n",
		"a.js": "function f() {}\nconst s = `never closed\n",
		"a.rb": "def f\n  if a\nend\n",
		"a.go": "package a\nfunc f() {}\nfunc (\n",
		"a.rs": "fn f() { (] }\n",
	} {
		if file := read(name, text); !file.Unbalanced || file.Functions != nil || file.Lines == 0 {
			t.Errorf("%s gave %+v", name, file)
		}
	}
}

func TestAListOfCasesIsATable(t *testing.T) {
	cases := strings.Repeat("case 1: return 2;\n", 15)
	for body, want := range map[string]bool{cases: true, cases + strings.Repeat("if (a) b();\n", 6): false} {
		if got := read("a.c", "int f() { switch (n) {\n"+body+"} }").Functions[0]; got.IsTable() != want {
			t.Errorf("%+v: table is %t", got, !want)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range samples(f) {
		f.Add(text)
	}
	f.Add(strings.Repeat("`${", 500))
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Count(text, "\n") + 1
		var reader Reader
		for _, language := range languages {
			file := reader.Read(text, language)
			if file.Lines < 0 || file.Lines > lines {
				t.Errorf("%s: %d of %d lines", language.Name, file.Lines, lines)
			}
			for _, f := range file.Functions {
				if f.Complexity < 1 || f.Line < 1 || f.EndLine > lines {
					t.Errorf("%s: %+v in %d lines", language.Name, f, lines)
				}
			}
		}
	})
}
