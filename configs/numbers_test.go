package configs

import (
	"strings"
	"testing"
)

func TestSettingsAreReadAsTypedOrRefused(t *testing.T) {
	for text, want := range map[string]string{
		"review_score: 070":                   "line 1: YAML reads 070 as the octal number 56",
		"severity_points: {high: 010}":        "octal number 8",
		"\nmax_tus: 2.7":                      "line 2: 2.7 needs to be a whole number",
		"other: &n 1.5\nmax_tus: *n":          "whole number",
		"<<: {max_tus: 2.7}":                  "whole number",
		"merge_similar: true\n---\npot: 6":    "line 2 starts a second YAML document",
		"---\nmax_tus: 3.0\npot: 0700\n---\n": "",
		"max_tus: 007\nmcp_timeout_ms: 1_000": "",
	} {
		config := Default()
		_, err := config.Merge("c.yaml", text)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
