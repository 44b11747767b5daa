package history

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/pipeline/shared/git"
)

// Growth is the size of a file when it was created, and the sum of its edits since.
type Growth struct{ Initial, Commits, Added, Deleted int }

// firstRound is how many edits of each file are counted before the first are given up.
const firstRound = 25

// Growth counts the lines that the edits of some files added and deleted. That takes a diff for each edit, so it goes back in
// ever longer rounds, and leaves out a file as soon as it is hopeless.
func (l *Log) Growth(ctx context.Context, names []string, hopeless func(name string, sofar Growth) bool) (map[string]Growth, error) {
	growth := map[string]Growth{}
	names = slices.Clone(names)
	for from, to := 0, firstRound; len(names) > 0; from, to = to, to*2 {
		round := map[string][]Edit{}
		for _, name := range names {
			edits := l.Edits[name]
			round[name] = edits[from:min(to, len(edits))]
		}
		if err := l.countLines(ctx, round, growth); err != nil {
			return nil, err
		}
		maps.DeleteFunc(growth, hopeless)
		names = slices.DeleteFunc(names, func(name string) bool {
			_, hopeful := growth[name]
			return !hopeful || len(l.Edits[name]) <= to
		})
	}
	return growth, nil
}

// countLines adds some edits of some files to their growth.
func (l *Log) countLines(ctx context.Context, edits map[string][]Edit, growth map[string]Growth) error {
	type place struct{ sha, path string }
	type change struct {
		today   string
		created bool
	}
	changes := map[place]change{}
	commits, paths := map[string]bool{}, map[string]bool{}
	for name := range edits {
		for _, edit := range edits[name] {
			changes[place{edit.SHA, edit.Path}] = change{name, edit.Created}
			commits[edit.SHA] = true
			// A rename is seen only if both its paths are asked for.
			paths[":(literal)"+edit.Path] = true
			paths[":(literal)"+cmp.Or(edit.From, edit.Path)] = true
		}
	}
	if len(commits) == 0 {
		return nil
	}
	count := func(sha, path string, added, deleted int) {
		c, wanted := changes[place{sha, path}]
		if !wanted {
			return
		}
		g := growth[c.today]
		if c.created {
			g.Initial = added
		} else {
			g.Commits++
			g.Added += added
			g.Deleted += deleted
		}
		growth[c.today] = g
	}
	args := slices.Concat([]string{"log"}, sameEverywhere,
		[]string{"-M", "--numstat", "--format=%x01%H", "--no-walk=unsorted", "--stdin", "--"}, slices.Sorted(maps.Keys(paths)))
	// Neighbouring commits share most of what git has to unpack, so they go in the order of the log.
	var stdin strings.Builder
	for _, commit := range l.Commits {
		if commits[commit.SHA] {
			stdin.WriteString(commit.SHA + "\n")
		}
	}
	return git.Stream(ctx, l.dir, strings.NewReader(stdin.String()), func(out io.Reader) error {
		parseNumstat(out, count)
		return nil
	}, args...)
}

// parseNumstat reads rows of "3<tab>1<tab>path". A rename has no path there, and both in the fields that follow.
func parseNumstat(out io.Reader, count func(sha, path string, added, deleted int)) {
	next := fields(out)
	sha := ""
	for field := next(); field != ""; field = next() {
		field = strings.TrimPrefix(field, "\n")
		if commit, found := strings.CutPrefix(field, header); found {
			sha = commit
			continue
		}
		var row [3]string
		copy(row[:], strings.SplitN(field, "\t", len(row)))
		if row[2] == "" {
			next()
			row[2] = next()
		}
		added, _ := strconv.Atoi(row[0])
		deleted, _ := strconv.Atoi(row[1])
		count(sha, row[2], added, deleted)
	}
}

// maxIgnored keeps the command line of a blame short.
const maxIgnored = 200

// Written tells when each of some lines of a file was last changed, other than in its white space.
func (l *Log) Written(ctx context.Context, name string, lines []int) (map[int]time.Time, error) {
	args := []string{"blame", "-w", "--incremental", "--no-textconv", "--no-ignore-revs-file"}
	for _, sha := range l.ignored[:min(len(l.ignored), maxIgnored)] {
		args = append(args, "--ignore-rev="+sha)
	}
	for _, line := range lines {
		args = append(args, "-L", strconv.Itoa(line)+",+1")
	}
	out, err := git.Run(ctx, l.dir, append(args, "HEAD", "--", name)...)
	return parseBlame(string(out), lines), err
}

// parseBlame reads entries of "SHA old-line line count", then facts on the commit if it is new, and last "filename".
func parseBlame(out string, lines []int) map[int]time.Time {
	written, times := map[int]time.Time{}, map[string]time.Time{}
	var entry []string
	for line := range strings.Lines(out) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case len(entry) != 4:
			entry = strings.Fields(line)
		case key == "committer-time":
			seconds, _ := strconv.ParseInt(value, 10, 64)
			times[entry[0]] = time.Unix(seconds, 0).UTC()
		case key == "filename":
			first, _ := strconv.Atoi(entry[2])
			count, _ := strconv.Atoi(entry[3])
			for _, n := range lines {
				if n >= first && n < first+count {
					written[n] = times[entry[0]]
				}
			}
			entry = nil
		}
	}
	return written
}

// EditsAfter counts a file's edits that are newer than a moment.
func (l *Log) EditsAfter(name string, at time.Time) (n int) {
	for _, edit := range l.Edits[name] {
		if edit.At.After(at) {
			n++
		}
	}
	return n
}
