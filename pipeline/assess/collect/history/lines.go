package history

import (
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/pipeline/shared/git"
)

// Growth sums a file's edits after the one that created it.
type Growth struct{ Commits, Added, Deleted int }

// Growth counts the lines that the edits of some files added and deleted.
func (l *Log) Growth(ctx context.Context, names []string) (map[string]Growth, error) {
	type place struct{ sha, path string }
	today := map[place]string{}
	commits, paths := map[string]bool{}, map[string]bool{}
	for _, name := range names {
		for _, edit := range l.Edits[name] {
			paths[":(literal)"+edit.Path] = true
			if !edit.Created {
				today[place{edit.SHA, edit.Path}] = name
				commits[edit.SHA] = true
			}
		}
	}
	growth := map[string]Growth{}
	if len(commits) == 0 {
		return growth, nil
	}
	// A rename is seen only if both its paths are asked for.
	for old, f := range l.files {
		if slices.Contains(names, f.today) {
			paths[":(literal)"+old] = true
		}
	}
	count := func(sha, path string, added, deleted int) {
		if name, wanted := today[place{sha, path}]; wanted {
			g := growth[name]
			growth[name] = Growth{g.Commits + 1, g.Added + added, g.Deleted + deleted}
		}
	}
	args := slices.Concat([]string{"log"}, sameEverywhere,
		[]string{"-M", "--numstat", "--format=%x01%H", "--no-walk=unsorted", "--stdin", "--"}, slices.Sorted(maps.Keys(paths)))
	stdin := strings.NewReader(strings.Join(slices.Sorted(maps.Keys(commits)), "\n") + "\n")
	err := git.Stream(ctx, l.dir, stdin, func(out io.Reader) error {
		parseNumstat(out, count)
		return nil
	}, args...)
	return growth, err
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
	return parseBlame(string(out)), err
}

// parseBlame reads entries of "SHA old-line line count", then facts on the commit if it is new, and last "filename".
func parseBlame(out string) map[int]time.Time {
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
			for i := range count {
				written[first+i] = times[entry[0]]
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
