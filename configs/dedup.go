package configs

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Dedup holds the settings of the search for duplicates.
type Dedup struct {
	PairWeights  PairWeights         `yaml:"pair_weights"`
	MergeScore   int                 `yaml:"merge_score"`
	ReviewScore  int                 `yaml:"review_score"`
	SuggestFrom  float64             `yaml:"suggest_likeness"`
	MergeSimilar bool                `yaml:"merge_similar"`
	BugTypes     map[string][]string `yaml:"bug_types"`
}

// PairWeights are the points that a pair of findings gets for each signal that it shares.
type PairWeights struct {
	Function int `yaml:"function"`
	Variable int `yaml:"variable"`
	BugType  int `yaml:"bug_type"`
	File     int `yaml:"file"`
}

func (d Dedup) faults() []string {
	var faults []string
	w := d.PairWeights
	weights := []int{w.Function, w.Variable, w.BugType, w.File}
	if slices.Min(weights) < 0 || slices.Max(weights) > 1000 {
		faults = append(faults, fmt.Sprintf("pair_weights are %v, but each must be from 0 to 1000", weights))
	} else if total := w.Function + w.Variable + w.BugType + w.File; d.ReviewScore <= w.BugType || d.ReviewScore > total {
		faults = append(faults, fmt.Sprintf(
			"review_score is %d, but must be above the weight of the bug type (%d) and at most the sum of pair_weights (%d)",
			d.ReviewScore, w.BugType, total))
	}
	if d.MergeScore < d.ReviewScore {
		faults = append(faults, fmt.Sprintf("merge_score is %d, but must be at least review_score (%d)", d.MergeScore, d.ReviewScore))
	}
	if !(d.SuggestFrom >= 0.01 && d.SuggestFrom <= 1) {
		faults = append(faults, fmt.Sprintf("suggest_likeness is %v, but must be from 0.01 to 1", d.SuggestFrom))
	}
	for _, name := range slices.Sorted(maps.Keys(d.BugTypes)) {
		if blank(name) || slices.ContainsFunc(d.BugTypes[name], blank) {
			faults = append(faults, fmt.Sprintf("bug_types has an empty name or phrase at %q", name))
		}
	}
	return faults
}

func blank(s string) bool { return strings.TrimSpace(s) == "" }
