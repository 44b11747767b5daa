package configs

import (
	"strings"
	"testing"
)

func TestDedupSettingsAreChecked(t *testing.T) {
	for text, want := range map[string]string{
		"pair_weights: {function: 50}":  "",
		"bug_types: {oracle: [twap]}":   "",
		"pair_weights: {file: -1}":      "pair_weights",
		"review_score: 20":              "above the weight of the bug type",
		"merge_score: 60":               "at least review_score",
		"suggest_likeness: .nan":        "suggest_likeness",
		"bug_types: {oracle: [' ', a]}": "empty name or phrase",
	} {
		config := Default()
		if _, err := config.Merge("c.yaml", text); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
