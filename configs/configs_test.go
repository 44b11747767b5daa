package configs

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func TestDefaultsAreValidAndSurviveBeingPrinted(t *testing.T) {
	entries, _ := defaults.ReadDir(".")
	for _, entry := range entries {
		data, _ := defaults.ReadFile(entry.Name())
		config := Default()
		if warnings, err := config.Merge(entry.Name(), string(data)); err != nil || len(warnings) > 0 {
			t.Errorf("%v, %v", warnings, err)
		}
	}
	want, got := Default(), Config{}
	printed, err := want.YAML()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := got.Merge("printed", string(printed)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Error(diff)
	}
}

func TestMergeFaultsNameTheLine(t *testing.T) {
	for file, want := range map[string]string{
		"# none\nmax_tus: many\n": `f.yaml: line 2: "max_tus: many" needs a whole number`,
		"enable_asm: perhaps":     "needs true or false",
		"opt_levels: {a: b}":      "needs a list",
		"- a list":                "needs a map of keys",
		"a:\n\tb: c":              "is not valid YAML: line 2",
		"mcp_mode: sometimes":     "sometimes",
		"pot: 1\npot: 2":          "already defined",
	} {
		config := Default()
		if _, err := config.Merge("f.yaml", file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestYAMLThatWouldTakeMinutesToDecode(t *testing.T) {
	var keys strings.Builder
	for i := range 1001 {
		fmt.Fprintf(&keys, "k%d: 1\n", i)
	}
	for _, c := range [][2]string{
		{strings.Repeat("#", 1<<20+1), "is larger than the limit of 1 MiB"},
		{keys.String(), "line 1 starts a map with more than the limit of 1000 keys"},
		{strings.Repeat("a: 1\n", 1000), `line 2: the key "a" is already defined at line 1. Correct`},
		{"a: &a [" + strings.Repeat("1,", 400) + "]\nb: [" + strings.Repeat("*a,", 400) + "]", "has more than the limit of 100000 values"},
		{"a: &a [*a]", "has more than the limit of 100000 values"},
	} {
		config := Default()
		if _, err := config.Merge("f.yaml", c[0]); err == nil || !strings.Contains(err.Error(), "f.yaml: "+c[1]) {
			t.Errorf("got %.200v, want %s", err, c[1])
		}
	}
}

func TestAnUnknownKeyOfTwoLinesIsOneWarning(t *testing.T) {
	config := Default()
	warnings, err := config.Merge("f.yaml", `"a\nb": 1`)
	if diff := cmp.Diff([]string{`f.yaml: line 1: the unknown key "a\nb" is ignored`}, warnings); err != nil || diff != "" {
		t.Error(err, diff)
	}
}
