package discovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/shared/git"
	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/shared/paths"
)

// maxBranches bounds how many branches are searched, the newest first.
const maxBranches = 300

// Source is a campaign in another worktree or on another branch.
type Source struct {
	// Branch has no remote in its name, so that it is the same in every clone. A worktree without one has its folder's name.
	Branch string
	// Path is the campaign's folder in the repository.
	Path string
	// Dir is set for a worktree. Otherwise Files reads the campaign.
	Dir string

	repo, tree string
}

// ID names the source in a decision.
func (s Source) ID() string { return s.Branch + ":" + s.Path }

// Search is what the repositories around some folders hold outside those checkouts.
type Search struct {
	// Checkouts are the top folders of the repositories.
	Checkouts []string
	Sources   []Source
	// Worktrees and Branches count those that were searched.
	Worktrees, Branches int
	// Gaps say what could not be searched.
	Gaps []string
}

// Elsewhere finds the campaigns that the checkouts around the folders lack. A campaign that is the same
// on several branches comes once. Those whose ID is wanted always come.
func Elsewhere(ctx context.Context, folders, wanted []string) Search {
	var s Search
	for _, folder := range folders {
		out, err := git.Run(ctx, folder, "rev-parse", "--show-toplevel")
		switch {
		case errors.Is(err, git.ErrNotInstalled):
			return Search{Gaps: []string{"git is not installed"}}
		case err != nil && !errors.Is(err, git.ErrNoRepository):
			s.Gaps = append(s.Gaps, err.Error())
		case err == nil:
			if top := paths.Real(strings.TrimSuffix(string(out), "\n")); !slices.Contains(s.Checkouts, top) {
				s.Checkouts = append(s.Checkouts, top)
				s.offer(top, slices.Concat(s.worktrees(ctx, top), s.branches(ctx, top, wanted)), wanted)
			}
		}
	}
	return s
}

// offer keeps the candidates that add something. Worktrees come first, and stand for their branches.
func (s *Search) offer(top string, candidates []Source, wanted []string) {
	ids, contents := map[string]bool{}, map[[2]string]bool{}
	for _, c := range s.Sources {
		ids[c.ID()] = true
	}
	for _, c := range candidates {
		checkedOut := func(worktree Source) bool { return worktree.Dir != "" && worktree.ID() == c.ID() }
		if slices.Contains(wanted, c.ID()) || c.Dir == "" && slices.ContainsFunc(candidates, checkedOut) {
			contents[[2]string{c.Path, c.tree}] = c.Dir == ""
		}
	}
	for _, c := range candidates {
		content := [2]string{c.Path, c.tree}
		known := contents[content] || has(filepath.Join(top, filepath.FromSlash(c.Path)), campaigns.StateFile)
		if !ids[c.ID()] && (!known || slices.Contains(wanted, c.ID())) {
			s.Sources = append(s.Sources, c)
			ids[c.ID()], contents[content] = true, c.Dir == ""
		}
	}
}

func (s *Search) worktrees(ctx context.Context, top string) []Source {
	out, err := git.Run(ctx, top, "worktree", "list", "--porcelain")
	if err != nil {
		s.Gaps = append(s.Gaps, err.Error())
	}
	var sources []Source
	for block := range strings.SplitSeq(string(out), "\n\n") {
		fields := map[string]string{}
		for line := range strings.SplitSeq(block, "\n") {
			key, value, _ := strings.Cut(line, " ")
			fields[key] = value
		}
		dir := paths.Real(fields["worktree"])
		if fields["worktree"] == "" || dir == top || !has(dir, ".git") {
			continue
		}
		s.Worktrees++
		found, err := Under(ctx, dir)
		if err != nil {
			s.Gaps = append(s.Gaps, err.Error())
		}
		branch := cmp.Or(strings.TrimPrefix(fields["branch"], "refs/heads/"), filepath.Base(dir))
		for _, campaign := range found.Dirs {
			if rel, err := filepath.Rel(dir, campaign); err == nil {
				sources = append(sources, Source{Branch: branch, Path: filepath.ToSlash(rel), Dir: campaign})
			}
		}
	}
	return sources
}

type ref struct {
	branch, tree string
	remote       bool
}

func (s *Search) refs(ctx context.Context, top string, wanted []string) []ref {
	const format = "--format=%(refname) %(tree) %(symref)"
	out, err := git.Run(ctx, top, "for-each-ref", "--sort=-committerdate", format, "refs/heads", "refs/remotes")
	if err != nil {
		s.Gaps = append(s.Gaps, err.Error())
	}
	var refs []ref
	older := 0
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		if len(fields) != 2 {
			continue // origin/HEAD only points at another branch.
		}
		r := ref{branch: strings.TrimPrefix(fields[0], "refs/heads/"), tree: fields[1]}
		if name, ok := strings.CutPrefix(fields[0], "refs/remotes/"); ok {
			_, r.branch, _ = strings.Cut(name, "/")
			r.remote = true
		}
		if len(refs) < maxBranches || slices.ContainsFunc(wanted, func(id string) bool { return strings.HasPrefix(id, r.branch+":") }) {
			refs = append(refs, r)
		} else {
			older++
		}
	}
	if older > 0 {
		s.Gaps = append(s.Gaps, fmt.Sprintf("only the newest %d of %d branches were searched", len(refs), len(refs)+older))
	}
	slices.SortStableFunc(refs, func(a, b ref) int {
		switch {
		case a.remote == b.remote:
			return cmp.Compare(a.branch, b.branch)
		case a.remote:
			return 1
		}
		return -1
	})
	return refs
}

func (s *Search) branches(ctx context.Context, top string, wanted []string) []Source {
	refs := s.refs(ctx, top, wanted)
	s.Branches += len(refs)
	found, failed := make([][]Source, len(refs)), make([]error, len(refs))
	parallel.For(len(refs), func(i int) { found[i], failed[i] = onBranch(ctx, top, refs[i]) })
	for i, err := range failed {
		if err != nil {
			s.Gaps = append(s.Gaps, fmt.Sprintf("branch %s: %v", refs[i].branch, err))
		}
	}
	return slices.Concat(found...)
}

func onBranch(ctx context.Context, top string, r ref) ([]Source, error) {
	objects, err := listTree(ctx, top, r.tree, "-t")
	trees, paths := map[string]string{}, map[string]bool{}
	var dirs []string
	for _, o := range objects {
		switch dir := path.Dir(o.path); {
		case path.Base(dir) == ReviewFolder:
			trees[o.path] = o.id
		case path.Base(path.Dir(dir)) == ReviewFolder:
			paths[o.path] = true
			if path.Base(o.path) == campaigns.StateFile && !slices.Contains(strings.Split(dir, "/"), "node_modules") {
				dirs = append(dirs, dir)
			}
		}
	}
	var sources []Source
	for _, dir := range dirs {
		if path.Base(dir) != OutputFolder && !paths[dir+"/DEDUP_GROUPS.md"] {
			sources = append(sources, Source{Branch: r.branch, Path: dir, repo: top, tree: trees[dir]})
		}
	}
	return sources, err
}
