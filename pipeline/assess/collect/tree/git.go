package tree

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/shared/git"
)

// askGit fills the tree in from git. The error is a clause that says why it cannot.
func (t *Tree) askGit(ctx context.Context) error {
	prefix, err := t.line(ctx, "rev-parse", "--show-prefix")
	switch {
	case err != nil:
		return checkout.Explain(err)
	case prefix != "":
		return errors.New("the folder is not the top of a git checkout; for its history, run from the top with `--scope`")
	}
	for _, ask := range []func(context.Context) error{t.askHead, t.askFiles, t.askChanges, t.askBoundaries} {
		if err := ask(ctx); err != nil {
			return err
		}
	}
	t.askUpstream(ctx)
	return ctx.Err()
}

func (t *Tree) line(ctx context.Context, args ...string) (string, error) {
	out, err := git.Run(ctx, t.Dir, args...)
	return strings.TrimSpace(string(out)), err
}

func (t *Tree) askHead(ctx context.Context) error {
	out, err := t.line(ctx, "rev-list", "--max-count=1", "--format=%cI", "HEAD", "--")
	if err != nil {
		return errors.New("the repository has no commit")
	}
	sha, date, _ := strings.Cut(strings.TrimPrefix(out, "commit "), "\n")
	if t.Date, err = time.Parse(time.RFC3339, date); err != nil {
		return errors.New("the date of HEAD cannot be read")
	}
	const short = 12
	t.Commit = assess.Commit{Scan: assess.Scan{Available: true}, SHA: sha, Short: sha[:short], Date: t.Date.Format(time.DateOnly)}
	return nil
}

func (t *Tree) askFiles(ctx context.Context) error {
	out, err := git.Run(ctx, t.Dir, "ls-files", "-z", "--stage")
	if err != nil {
		return fmt.Errorf("the files cannot be listed (%w)", err)
	}
	// 100644 2c8cd3ac958a… 0<tab>src/app.py
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if _, name, found := strings.Cut(entry, "\t"); found {
			t.add(name, strings.HasPrefix(entry, "100"))
		}
	}
	return nil
}

func (t *Tree) askChanges(ctx context.Context) error {
	out, err := git.Run(ctx, t.Dir, "status", "--porcelain", "-z", "--untracked-files=no", "--no-renames", "--ignore-submodules=all")
	if err != nil {
		return fmt.Errorf("the changed files cannot be listed (%w)", err)
	}
	t.Changed = map[string]bool{}
	const status = len("MM ")
	for entry := range strings.SplitSeq(string(out), "\x00") {
		if len(entry) > status && !assess.Inside(entry[status:], assess.Folder) {
			t.Changed[entry[status:]] = true
		}
	}
	t.Commit.Dirty = len(t.Changed) > 0
	return nil
}

func (t *Tree) askBoundaries(ctx context.Context) error {
	shallow, err := t.line(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil || shallow != "true" {
		return err
	}
	roots, err := t.line(ctx, "rev-list", "--max-parents=0", "HEAD", "--")
	if err != nil {
		return err
	}
	// A true first commit names no parent even in its own text.
	t.Boundaries = slices.DeleteFunc(strings.Fields(roots), func(sha string) bool {
		text, _ := t.line(ctx, "cat-file", "commit", sha)
		head, _, _ := strings.Cut(text, "\n\n")
		return !strings.Contains(head, "\nparent ")
	})
	return nil
}

func (t *Tree) askUpstream(ctx context.Context) {
	upstream, err := t.line(ctx, "rev-parse", "--abbrev-ref", "@{upstream}")
	if err != nil {
		return
	}
	count, _ := t.line(ctx, "rev-list", "--count", "HEAD..@{upstream}", "--")
	t.Commit.Upstream = upstream
	t.Commit.Behind, _ = strconv.ParseFloat(count, 64)
}

// The attributes by which a repository disowns a file.
const (
	VendoredAttribute  = "linguist-vendored"
	GeneratedAttribute = "linguist-generated"
)

// Disowned maps each of the paths that has one of those attributes to it.
func (t *Tree) Disowned(ctx context.Context, names []string) map[string]string {
	if !t.Commit.Available || !slices.ContainsFunc(t.Paths, func(name string) bool { return strings.HasSuffix(name, ".gitattributes") }) {
		return nil
	}
	stdin := strings.NewReader(strings.Join(names, "\x00"))
	// Attributes that git cannot read disown nothing.
	out, _ := git.RunWithInput(ctx, t.Dir, stdin, "check-attr", "-z", "--stdin", VendoredAttribute, GeneratedAttribute)
	disowned := map[string]string{}
	for row := range slices.Chunk(strings.Split(string(out), "\x00"), 3) {
		if len(row) == 3 && (row[2] == "set" || row[2] == "true") {
			disowned[row[0]] = row[1]
		}
	}
	return disowned
}
