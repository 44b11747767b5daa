package history

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"time"

	"auditdesk/model/assess"
)

// Window is the recent part of the history, in which churn is counted.
type Window struct {
	*Log
	// Name is as in "last 12mo". Start is zero for all history.
	Name       string
	Start, Now time.Time
	// Degenerate is set where the counts say nothing of which files change most.
	Degenerate bool
}

// Choose takes the shortest window in which a tenth of the files changed, and one of them three times.
func (l *Log) Choose(now time.Time, names []string) *Window {
	var w *Window
	var counts []int
	for _, option := range []Window{
		{Name: "last 12mo", Start: now.AddDate(-1, 0, 0)},
		{Name: "last 24mo", Start: now.AddDate(-2, 0, 0)},
		{Name: "last 5y", Start: now.AddDate(-5, 0, 0)},
		{Name: "all history"},
	} {
		w = &option
		w.Log, w.Now = l, now
		counts = w.counts(names)
		if len(counts) > 0 && len(counts)*10 >= len(names) && slices.Max(counts) >= 3 {
			break
		}
	}
	slices.Sort(counts)
	// A squashed or imported history gives nearly every file one commit.
	percentile95 := ((len(counts)-1)*95 + 99) / 100
	flat := len(counts) >= 5 && counts[percentile95] == 1
	w.Degenerate = flat || l.Shallow() && w.Holds(l.Cut)
	return w
}

func (w *Window) counts(names []string) (counts []int) {
	for _, name := range names {
		if n := w.Count(name); n > 0 {
			counts = append(counts, n)
		}
	}
	return counts
}

// Holds reports whether a moment lies in the window.
func (w *Window) Holds(at time.Time) bool { return !at.Before(w.Start) }

// Count is the number of a file's commits in the window.
func (w *Window) Count(name string) (n int) {
	for _, edit := range w.Edits[name] {
		if w.Holds(edit.At) {
			n++
		}
	}
	return n
}

const (
	// MaxChangeSet is the size over which a commit is a sweep, such as a reformatting, and ties no files together.
	MaxChangeSet = 30
	minShared    = 5
	minDegree    = 0.5
)

// changeSets lists the given files that each commit of the window changed, sorted, leaving out sweeps.
func (w *Window) changeSets(names []string) (sets [][]string) {
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[name] = true
	}
	for _, commit := range w.Commits {
		if w.Holds(commit.At) && commit.Size <= MaxChangeSet {
			set := slices.DeleteFunc(slices.Clone(commit.Files), func(name string) bool { return !wanted[name] })
			slices.Sort(set)
			sets = append(sets, set)
		}
	}
	return sets
}

// Pairs lists the files that mostly change together, the strongest pair first.
func (w *Window) Pairs(names []string) []assess.Pair {
	commits := map[string]int{}
	sets := w.changeSets(names)
	for _, set := range sets {
		for _, name := range set {
			commits[name]++
		}
	}
	shared := map[[2]string]int{}
	for _, set := range sets {
		set = slices.DeleteFunc(set, func(name string) bool { return commits[name] < minShared })
		for i, a := range set {
			for _, b := range set[i+1:] {
				shared[[2]string{a, b}]++
			}
		}
	}
	var pairs []assess.Pair
	for pair, n := range shared {
		degree := float64(2*n) / float64(commits[pair[0]]+commits[pair[1]])
		if n >= minShared && degree >= minDegree {
			pairs = append(pairs, assess.Pair{A: pair[0], B: pair[1], Count: float64(n), Degree: assess.Rounded(degree)})
		}
	}
	slices.SortFunc(pairs, func(a, b assess.Pair) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(b.Degree, a.Degree), cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
	})
	return pairs
}

// Folder counts the commits to a folder, and those of them that changed nothing outside it.
type Folder struct{ Commits, Contained int }

// Containment is the share of the commits that stayed inside.
func (f Folder) Containment() float64 { return float64(f.Contained) / float64(f.Commits) }

// Folders counts the commits to the given files in each folder above them.
func (w *Window) Folders(names []string) map[string]Folder {
	folders := map[string]Folder{}
	for _, set := range w.changeSets(names) {
		inside := map[string]int{}
		for _, name := range set {
			for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
				inside[dir]++
			}
		}
		for dir, n := range inside {
			folder := folders[dir]
			folder.Commits++
			if n == len(set) {
				folder.Contained++
			}
			folders[dir] = folder
		}
	}
	return folders
}

var bot = regexp.MustCompile(`\[bot\]|\b(bot|dependabot|renovate|github-actions|copybara|noreply@anthropic\.com)\b`)

// Authors lists the people who edited a file.
func (l *Log) Authors(name string) []Person {
	byName := map[string]Person{}
	for _, edit := range l.Edits[name] {
		byName[edit.Author.Name] = edit.Author
	}
	return slices.DeleteFunc(slices.Collect(maps.Values(byName)), func(p Person) bool { return bot.MatchString(p.Name + " " + p.Email) })
}

// Active returns a function that reports whether a person made any commit in the window.
func (w *Window) Active() func(Person) bool {
	names, emails := map[string]bool{}, map[string]bool{}
	for _, commit := range w.Commits {
		if w.Holds(commit.At) {
			names[commit.Author.Name], emails[commit.Author.Email] = true, true
		}
	}
	return func(p Person) bool { return names[p.Name] || emails[p.Email] }
}
