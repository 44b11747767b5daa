// Package discovery finds campaigns: under folders, and in a repository's other worktrees and branches.
package discovery

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// The folder that holds campaigns, and the default output folder inside it.
const (
	ReviewFolder = "audit_review"
	OutputFolder = "cross-audit"
)

// maxFolders bounds the search under one path.
const maxFolders = 200_000

// Found is what lies under a path.
type Found struct {
	// Dirs are the campaigns' folders: absolute, without symbolic links, in order of name.
	Dirs []string
	// Passed are folders that could hide or be a campaign, each with the reason why it was not read.
	Passed []*model.Problem
}

// Under searches a folder, which may also be one campaign or a folder of campaigns by any name.
// When ctx ends, it returns what it has found with the error.
func Under(ctx context.Context, path string) (Found, error) {
	info, err := os.Stat(path)
	if err != nil {
		return Found{}, input.Explain(path, err)
	}
	if !info.IsDir() {
		if filepath.Base(path) != campaigns.StateFile {
			const remedy = "Name a campaign's folder, or one that holds " + ReviewFolder
			return Found{}, &model.Problem{File: path, Cause: "is a file, not a folder", Remedy: remedy}
		}
		path = filepath.Dir(path)
	}
	w := walker{top: paths.Real(path)}
	if IsCampaign(w.top) {
		return Found{Dirs: []string{w.top}}, nil
	}
	err = w.walk(ctx, w.top)
	return w.Found, err
}

// IsCampaign reports whether a folder is a campaign. Many a STATE.md is something else, so
// outside audit_review it takes a findings folder too.
func IsCampaign(dir string) bool {
	return has(dir, campaigns.StateFile) && !IsOutput(dir) && (has(dir, "findings") || filepath.Base(filepath.Dir(dir)) == ReviewFolder)
}

// IsOutput reports whether a folder holds cross-audit reports, ours or the toolkit's.
func IsOutput(dir string) bool {
	return filepath.Base(dir) == OutputFolder || has(dir, campaigns.ManifestFile) || has(dir, "DEDUP_GROUPS.md") && !has(dir, "findings")
}

func has(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

type walker struct {
	Found
	top     string
	visited int
}

func (w *walker) walk(ctx context.Context, dir string) error {
	w.visited++
	if w.visited > maxFolders {
		const remedy = "Name the " + ReviewFolder + " folder itself"
		return &model.Problem{File: w.top, Cause: fmt.Sprintf("holds more than %d folders", maxFolders), Remedy: remedy}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	children, err := os.ReadDir(dir)
	if err != nil {
		if dir == w.top {
			return input.Explain(dir, err)
		}
		problem, _ := errors.AsType[*model.Problem](input.Explain(dir, err))
		w.pass(dir, "is not searched: "+problem.Cause, problem.Remedy)
	}
	if lists(children, campaigns.StateFile) && lists(children, "findings") && !IsOutput(dir) {
		w.pass(dir, "looks like a campaign, but is not counted: it does not lie directly in "+ReviewFolder, "To count it, add it as a path")
	}
	for _, child := range children {
		if err := w.visit(ctx, dir, child); err != nil {
			return err
		}
	}
	return nil
}

// visit takes a child of a folder as a campaign, passes over it, or searches it.
func (w *walker) visit(ctx context.Context, dir string, child fs.DirEntry) error {
	name := child.Name()
	if child.Type().IsRegular() || name == ".git" || name == "node_modules" {
		return nil
	}
	path, inReview := filepath.Join(dir, name), filepath.Base(dir) == ReviewFolder
	switch {
	case child.Type()&fs.ModeSymlink != 0:
		w.link(path, inReview)
	case !child.IsDir(), inReview && name == OutputFolder:
	case (inReview || dir == w.top) && IsCampaign(path):
		w.Dirs = append(w.Dirs, path)
	case inReview && lacksState(path):
		w.pass(path, "has findings but no STATE.md, so it is not read as a campaign", "Add a STATE.md with a **Commit:** line")
	case !isWorktree(path):
		return w.walk(ctx, path)
	}
	return nil
}

func lacksState(dir string) bool { return has(dir, "findings") && !has(dir, campaigns.StateFile) }

func lists(children []fs.DirEntry, name string) bool {
	return slices.ContainsFunc(children, func(child fs.DirEntry) bool { return child.Name() == name })
}

// link follows a link to a campaign only if it stays under the path that the user named.
func (w *walker) link(path string, inReview bool) {
	if !inReview && filepath.Base(path) != ReviewFolder {
		return
	}
	target := paths.Real(path)
	switch {
	case inReview && paths.Inside(w.top, target) && IsCampaign(target):
		w.Dirs = append(w.Dirs, target)
	case filepath.Base(path) != OutputFolder:
		w.pass(path, "is a link, which is not followed", "To count what it leads to, add it as a path")
	}
}

func (w *walker) pass(path, cause, remedy string) {
	w.Passed = append(w.Passed, &model.Problem{File: path, Cause: cause, Remedy: remedy})
}

// isWorktree spots a second checkout inside the first. Its campaigns are offered by Elsewhere, not counted twice.
func isWorktree(dir string) bool {
	data, err := input.Read(filepath.Join(dir, ".git"))
	return err == nil && filepath.Base(filepath.Dir(strings.TrimSpace(string(data)))) == "worktrees"
}
