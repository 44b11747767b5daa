// Package checkout reads a repository's tracked files. It runs none of the repository's code.
package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model/assess"
	"auditdesk/pipeline/shared/git"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// Checkout is a repository at hand.
type Checkout struct {
	Dir string
	// Head is empty where there is no commit.
	Head string
	// Files are the tracked files, sorted. The output folder is left out, so that committing a
	// report does not change the next one.
	Files []string
}

// Open lists what git tracks in dir. The error is a clause that says why there is no repository at hand.
func Open(ctx context.Context, dir string) (*Checkout, error) {
	prefix, err := git.Run(ctx, dir, "rev-parse", "--show-prefix")
	switch {
	case err != nil:
		return nil, Explain(err)
	case strings.TrimSpace(string(prefix)) != "":
		return nil, errors.New("the folder is not the top of a git checkout")
	}
	list, err := git.Run(ctx, dir, "ls-files", "-z")
	if err != nil {
		return nil, errors.New("`git ls-files` fails in the folder")
	}
	c, err := Of(dir, strings.Split(string(list), "\x00"))
	if err != nil {
		return nil, err
	}
	if head, err := git.Run(ctx, dir, "rev-parse", "--verify", "--quiet", "HEAD"); err == nil {
		c.Head = strings.TrimSpace(string(head))
	}
	return c, nil
}

// Explain words the failure of a first git command in a folder, as a clause.
func Explain(err error) error {
	switch {
	case errors.Is(err, git.ErrNotInstalled):
		return errors.New("git is not installed")
	case errors.Is(err, git.ErrDistrustOwner):
		return errors.New("git does not trust the folder's owner (see `safe.directory`)")
	}
	return errors.New("the folder is not a git checkout")
}

// Above finds the top of the checkout that tracks files in dir, and the path from there to dir.
// The prefix is empty where dir is the top, or no part of a checkout.
func Above(ctx context.Context, dir string) (top, prefix string) {
	out, err := git.Run(ctx, dir, "rev-parse", "--show-prefix")
	prefix = strings.TrimSuffix(string(out), "/\n")
	if err != nil || strings.TrimSpace(prefix) == "" {
		return "", ""
	}
	if tracked, err := git.Run(ctx, dir, "ls-files", "-z"); err != nil || len(tracked) == 0 {
		return "", ""
	}
	// The real path, as going up from a linked folder leads elsewhere.
	return paths.Shown(filepath.Join(paths.Real(dir), strings.Repeat("../", strings.Count(prefix, "/")+1))), prefix
}

// Of is a repository whose files someone else has listed.
func Of(dir string, files []string) (*Checkout, error) {
	files = slices.DeleteFunc(files, func(name string) bool { return name == "" || assess.Inside(name, assess.Folder) })
	if len(files) == 0 {
		return nil, errors.New("git tracks no file in the folder")
	}
	slices.Sort(files)
	return &Checkout{Dir: dir, Files: slices.Compact(files)}, nil
}

// Tracks reports whether a file is tracked. A nil Checkout tracks none.
func (c *Checkout) Tracks(name string) bool {
	if c == nil {
		return false
	}
	_, found := slices.BinarySearch(c.Files, name)
	return found
}

// Named lists the tracked files of a name, in any folder.
func (c *Checkout) Named(base string) []string {
	if c == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Files), func(name string) bool { return path.Base(name) != base })
}

// Gone reports whether a path is known not to exist. Without a checkout nothing is known.
func (c *Checkout) Gone(name string) bool {
	if c == nil || !filepath.IsLocal(name) {
		return false
	}
	// A sparse checkout tracks files that are not on disk.
	i, _ := slices.BinarySearch(c.Files, name+"/")
	tracksBelow := i < len(c.Files) && assess.Inside(c.Files[i], name)
	if c.Tracks(name) || tracksBelow {
		return false
	}
	_, err := os.Lstat(filepath.Join(c.Dir, filepath.FromSlash(name)))
	return errors.Is(err, fs.ErrNotExist)
}

// Read returns a tracked file's text. No link leads it out of the repository.
func (c *Checkout) Read(name string) (string, error) {
	if !c.Tracks(name) {
		return "", input.Explain(name, fs.ErrNotExist)
	}
	data, err := input.ReadIn(c.Dir, name)
	return input.Text(data), err
}
