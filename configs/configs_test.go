package configs

import (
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
