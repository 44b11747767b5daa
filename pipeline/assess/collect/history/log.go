// Package history reads what git knows of each file: its edits through renames, who made them, and what changed with it.
package history

import (
	"bufio"
	"context"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/assess/collect/tree"
	"auditdesk/pipeline/shared/git"
)

// MaxCommits is how many of the newest commits are read.
const MaxCommits = 50_000

// Commit is a commit other than a merge.
type Commit struct {
	SHA    string
	At     time.Time
	Author Person
	// Size counts the files that it edited, and Files holds today's paths of those that still exist.
	Size  int
	Files []string
	edits []fileEdit
}

// Person is an author, in lower case. People change their name or their address, seldom both at once.
type Person struct{ Name, Email string }

// Edit is what one commit did to one file.
type Edit struct {
	*Commit
	// Path is the file's path at the time, and From the one before, if this commit moved it.
	Path, From string
	Created    bool
}

// Log is the history of HEAD.
type Log struct {
	dir string
	// Commits and the Edits of each of today's paths are newest first.
	Commits []*Commit
	Edits   map[string][]Edit
	// Cut is when the newest commit was made whose parents are not read. It is zero for a whole history.
	Cut time.Time
	// OverLimit is set where MaxCommits made the cut, and ExactRenames where a missing object hid the other renames.
	OverLimit, ExactRenames bool
	// ignored holds the commits of .git-blame-ignore-revs that the history has.
	ignored []string
	files   map[string]*file
}

// file is one file under all its names.
type file struct {
	// today is empty for a file that no longer exists.
	today string
	// ended is set once its creation or deletion was seen, and same where it turned out to be another file.
	ended bool
	same  *file
}

type fileEdit struct {
	file       *file
	path, from string
	created    bool
}

// Read reads the log of a tree that has a commit.
func Read(ctx context.Context, t *tree.Tree, limit int, report func(model.Progress)) (*Log, error) {
	r := newReader(t, limit, report)
	err := r.read(ctx, "-M")
	if err != nil && ctx.Err() == nil {
		// Only inexact renames need the files' contents, which a partial clone lacks.
		r = newReader(t, limit, report)
		r.ExactRenames = true
		err = r.read(ctx, "-M100%")
	}
	if err != nil {
		return nil, err
	}
	r.index()
	return r.Log, nil
}

type reader struct {
	*Log
	tree   *tree.Tree
	limit  int
	report func(model.Progress)
	ignore map[string]bool
	// renames are those of the current commit, which all happen at once.
	renames map[string]*file
}

func newReader(t *tree.Tree, limit int, report func(model.Progress)) *reader {
	r := &reader{
		Log:  &Log{dir: t.Dir, Edits: map[string][]Edit{}, files: map[string]*file{}},
		tree: t, limit: limit, report: report, ignore: map[string]bool{}, renames: map[string]*file{},
	}
	if t.Has(ignoreRevs) {
		for line := range strings.Lines(t.Text(ignoreRevs)) {
			sha, _, _ := strings.Cut(line, "#")
			r.ignore[strings.ToLower(strings.TrimSpace(sha))] = true
		}
	}
	return r
}

const ignoreRevs = ".git-blame-ignore-revs"

// sameEverywhere overrides the settings that would change what a log prints.
var sameEverywhere = []string{
	"-z", "--root", "--no-color", "--no-ext-diff", "--no-textconv", "--no-notes", "--no-follow", "--encoding=UTF-8", "-l1000",
	"--ignore-submodules=all", "--diff-algorithm=myers",
}

// header starts the field that describes a commit. Its files follow as "M", "path" or "R90", "old", "new".
const header = "\x01"

func (r *reader) read(ctx context.Context, renames string) error {
	args := slices.Concat([]string{"log"}, sameEverywhere, []string{
		renames, "--no-merges", "--date-order", "--name-status", "--format=%x01%H%n%ct%n%aN%n%aE",
		"--max-count=" + strconv.Itoa(r.limit+1), r.tree.Commit.SHA, "--",
	})
	return git.Stream(ctx, r.dir, nil, r.parse, args...)
}

// fields returns a function that gives the next field of git's -z output, and an empty one at the end.
func fields(out io.Reader) func() string {
	in := bufio.NewReaderSize(out, 64<<10)
	return func() string {
		// A read fails only where git does, and git.Stream reports that.
		field, _ := in.ReadString(0)
		return strings.TrimSuffix(field, "\x00")
	}
}

func (r *reader) parse(out io.Reader) error {
	next := fields(out)
	commit := &Commit{}
	for field := next(); field != ""; field = next() {
		switch status := strings.TrimPrefix(field, "\n"); {
		case strings.HasPrefix(status, header):
			commit = r.begin(status[len(header):])
		case strings.HasPrefix(status, "R"):
			old := next()
			r.rename(commit, old, next(), status == "R100")
		default:
			r.edit(commit, next(), status)
		}
	}
	r.applyRenames()
	return nil
}

// begin starts a commit. One whose changes do not count is left off the list.
func (r *reader) begin(description string) *Commit {
	r.applyRenames()
	var parts [4]string
	copy(parts[:], strings.Split(strings.ToLower(description), "\n"))
	seconds, _ := strconv.ParseInt(parts[1], 10, 64)
	commit := &Commit{SHA: parts[0], At: time.Unix(seconds, 0).UTC(), Author: Person{parts[2], parts[3]}}
	full := len(r.Commits)+len(r.ignored) >= r.limit
	switch {
	case full || slices.Contains(r.tree.Boundaries, commit.SHA):
		// A boundary seems to create every file.
		r.OverLimit = r.OverLimit || full
		if commit.At.After(r.Cut) {
			r.Cut = commit.At
		}
	case r.ignore[commit.SHA]:
		r.ignored = append(r.ignored, commit.SHA)
	default:
		r.Commits = append(r.Commits, commit)
	}
	const every = 500
	if len(r.Commits)%every == 1 {
		r.report(model.Progress{Label: "Reading the history", Done: len(r.Commits)})
	}
	return commit
}

// named is the file that has a path at the point that the log has reached.
func (r *reader) named(name string) *file {
	f := r.files[name]
	if f == nil {
		f = &file{}
		if r.tree.Has(name) {
			f.today = name
		}
		r.files[name] = f
	}
	return f
}

func (r *reader) edit(commit *Commit, name, status string) {
	f := r.named(name)
	f.ended = f.ended || status == "A" || status == "D"
	commit.edits = append(commit.edits, fileEdit{file: f, path: name, created: status == "A"})
}

func (r *reader) rename(commit *Commit, old, name string, pure bool) {
	f := r.named(name)
	r.renames[old] = f
	if !pure {
		commit.edits = append(commit.edits, fileEdit{file: f, path: name, from: old})
	}
}

// applyRenames makes each old path mean, from here back, the file that it became.
func (r *reader) applyRenames() {
	for old, f := range r.renames {
		// A branch may have gone on editing the old path after the rename was made.
		if known := r.files[old]; known != nil && known.today == "" && !known.ended && f.today != "" {
			known.same = f
		}
		r.files[old] = f
	}
	clear(r.renames)
}

func (r *reader) index() {
	for _, commit := range r.Commits {
		commit.Size = len(commit.edits)
		for _, e := range commit.edits {
			today := e.file.today
			if e.file.same != nil {
				today = e.file.same.today
			}
			edits := r.Edits[today]
			if today == "" || len(edits) > 0 && edits[len(edits)-1].Commit == commit {
				continue
			}
			r.Edits[today] = append(edits, Edit{Commit: commit, Path: e.path, From: e.from, Created: e.created})
			commit.Files = append(commit.Files, today)
		}
		commit.edits = nil
	}
}

// Shallow reports whether the history is cut.
func (l *Log) Shallow() bool { return !l.Cut.IsZero() }

// Today is the path that a file of the past has now, or empty.
func (l *Log) Today(old string) string {
	if f := l.files[old]; f != nil {
		return f.today
	}
	return ""
}

// Removed returns a function that reports whether the history has a file or a folder that the tree has not.
func (l *Log) Removed(t *tree.Tree) func(name string) bool {
	folders := map[string]bool{}
	for name := range l.files {
		for dir := path.Dir(name); dir != "." && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return func(name string) bool {
		return (l.files[name] != nil || folders[name]) && !t.Has(name) && len(t.Under(name)) == 0
	}
}
