// Package stats ranks the source files by risk, sums up their sizes, and compares the ranking with the last run's.
package stats

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/collect/files"
	"auditdesk/pipeline/assess/collect/history"
)

const (
	// Budget is the tokens of one context window.
	Budget = 200_000
	// Top is the length of a ranked list, and bandSize the number of files in which the costlier findings are sought.
	Top      = 10
	bandSize = 30
)

// Ranking holds a row for each source file.
type Ranking struct {
	// Rows are by path, and Production by score, the riskiest first.
	Rows, Production []assess.FileStats
	scope            string
	functions        []float64
}

// Rank scores the files. The window is nil without history.
func Rank(set *files.Set, scope string, window *history.Window) *Ranking {
	r := &Ranking{scope: scope}
	tests := set.TestFiles()
	for _, s := range set.Sources {
		row := assess.FileStats{
			Path: s.Path, LOC: float64(s.Lines), Tokens: float64(s.Tokens), CCN: float64(s.Complexity()),
			Test: s.Test, TestFile: tests[s.Path],
		}
		if worst, found := s.Worst(); found {
			row.MaxFnCCN = new(float64(worst.Complexity))
			row.MaxFnName, row.MaxFnLine = worst.Name, float64(worst.Line)
			row.MaxFnCases = float64(worst.Arms)
		}
		if window != nil {
			row.Commits = new(float64(window.Count(s.Path)))
		}
		row.LeftAlone = leftAlone(s, Commits(row))
		for _, f := range s.Functions {
			r.functions = append(r.functions, float64(f.Complexity))
		}
		r.Rows = append(r.Rows, row)
	}
	r.Production = slices.DeleteFunc(slices.Clone(r.Rows), func(row assess.FileStats) bool { return row.Test })
	r.Production = descending(r.Production, Score)
	return r
}

// leftAlone says why nobody should be asked to rework a file. Borrowed code that keeps changing has been adopted.
func leftAlone(s *files.Source, commits float64) string {
	const adoptedFrom = 5
	switch {
	case s.Deprecated:
		return "deprecated"
	case s.Borrowed && commits < adoptedFrom:
		return "borrowed"
	}
	return ""
}

// Score blends complexity, churn and size. The worst function weighs more than the file's sum, which mostly measures length.
func Score(row assess.FileStats) float64 {
	complexity := row.CCN
	if row.MaxFnCCN != nil {
		complexity = math.Pow(*row.MaxFnCCN, 0.7) * math.Pow(row.CCN, 0.3)
	}
	return assess.Rounded(math.Sqrt(complexity * (1 + Commits(row)) * row.Tokens))
}

// Commits is a row's commits, or 0 without history.
func Commits(row assess.FileStats) float64 {
	if row.Commits == nil {
		return 0
	}
	return *row.Commits
}

func descending(rows []assess.FileStats, by func(assess.FileStats) float64) []assess.FileStats {
	return slices.SortedFunc(slices.Values(rows), func(a, b assess.FileStats) int {
		return cmp.Or(cmp.Compare(by(b), by(a)), strings.Compare(a.Path, b.Path))
	})
}

// First is the start of a list.
func First[T any](list []T, n int) []T { return slices.Clone(list[:min(n, len(list))]) }

// Row returns the row of a path, which is empty for what is no source file.
func (r *Ranking) Row(name string) assess.FileStats {
	i, found := slices.BinarySearchFunc(r.Rows, name, func(row assess.FileStats, name string) int {
		return strings.Compare(row.Path, name)
	})
	if !found {
		return assess.FileStats{}
	}
	return r.Rows[i]
}

// Band lists the riskiest production files.
func (r *Ranking) Band() []assess.FileStats { return First(r.Production, bandSize) }

func loc(row assess.FileStats) float64    { return row.LOC }
func ccn(row assess.FileStats) float64    { return row.CCN }
func tokens(row assess.FileStats) float64 { return row.Tokens }

// Summary is the part of the figures that the context holds too.
func (r *Ranking) Summary() *assess.StatsSummary {
	s := &assess.StatsSummary{FilesScored: float64(len(r.Rows)), Hotspots: First(r.Production, Top)}
	if len(r.Rows) > 0 {
		s.LOC, s.CCN = spread(r.column(loc)), spread(r.column(ccn))
		s.Tokens.Spread, s.Tokens.Budget = spread(r.column(tokens)), r.budget()
	}
	return s
}

// Details is the part that only the stats file holds.
func (r *Ranking) Details(window *history.Window) assess.Stats {
	s := assess.Stats{TopComplex: First(descending(r.Production, ccn), Top), TopLarge: First(descending(r.Production, loc), Top)}
	s.FnCCN.Spread, s.FnCCN.Functions = spread(r.functions), float64(len(r.functions))
	if window != nil {
		s.ChurnWindow = "commits (" + window.Name + ")"
	}
	return s
}

func (r *Ranking) column(of func(assess.FileStats) float64) []float64 {
	values := make([]float64, len(r.Rows))
	for i, row := range r.Rows {
		values[i] = of(row)
	}
	return values
}

func spread(values []float64) assess.Spread {
	if len(values) == 0 {
		return assess.Spread{}
	}
	slices.Sort(values)
	percentile := func(share float64) *float64 {
		at := share * float64(len(values)-1)
		below, above := values[int(at)], values[int(math.Ceil(at))]
		return new(assess.Rounded(below + (above-below)*(at-math.Floor(at))))
	}
	return assess.Spread{P50: percentile(0.5), P95: percentile(0.95), Max: percentile(1)}
}

func (r *Ranking) budget() *assess.Budget {
	b := &assess.Budget{Budget: Budget}
	prefix := strings.TrimPrefix(r.scope+"/", "/")
	subtrees := map[string]float64{}
	for _, row := range r.Rows {
		b.Total += row.Tokens
		if row.Tokens > Budget {
			b.FilesOver++
		}
		if top, _, nested := strings.Cut(strings.TrimPrefix(row.Path, prefix), "/"); nested {
			subtrees[prefix+top] += row.Tokens
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(subtrees)) {
		if subtrees[dir] > Budget {
			b.Subtrees = append(b.Subtrees, assess.Subtree{Path: dir, Tokens: subtrees[dir]})
		}
	}
	slices.SortStableFunc(b.Subtrees, func(a, b assess.Subtree) int { return cmp.Compare(b.Tokens, a.Tokens) })
	b.SubtreesOver, b.Subtrees = float64(len(b.Subtrees)), First(b.Subtrees, Top)
	return b
}
