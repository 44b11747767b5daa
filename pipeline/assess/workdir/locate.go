package workdir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/shared/input"
)

// Target is what the user asked to have assessed.
type Target struct {
	// Repo is a repository, a folder in it, its .assess folder, or a scope's folder in that.
	Repo string
	// Scope is a folder of the repository, or the name of its folder in .assess.
	Scope string
	// Measure is set where another collector's measurements are to be replaced.
	Measure bool
	// NoGit takes Repo as it is, even inside a checkout.
	NoGit bool
}

// Locate finds the output folder of a target, which need not exist yet.
func Locate(ctx context.Context, target Target) (Folder, error) {
	repo, scope, err := repository(target.Repo, target.Scope)
	if err != nil {
		return Folder{}, err
	}
	if scope == "" && !target.Measure {
		scope = onlyImportedScope(repo)
	}
	f, err := open(repo, scope)
	if err != nil || f.Imported || target.NoGit {
		return f, err
	}
	// A folder inside a checkout is a subtree of it, with its history, CI and instructions.
	if up, prefix := checkout.Above(ctx, repo); prefix != "" {
		return open(up, path.Join(prefix, scope))
	}
	return f, nil
}

// repository strips .assess and what lies in it off the path that the user gave.
func repository(given, scope string) (repo, subtree string, err error) {
	info, err := os.Stat(given)
	if err != nil {
		return "", "", input.Explain(given, err)
	}
	repo = given
	if filepath.Base(repo) == assess.ContextFile {
		repo = filepath.Dir(repo)
	} else if !info.IsDir() {
		return "", "", &model.Problem{File: given, Cause: "is a file", Remedy: "Name the folder of a repository"}
	}
	abs, _ := filepath.Abs(repo)
	switch assess.Folder {
	case filepath.Base(abs):
		repo = filepath.Join(repo, "..")
	case filepath.Base(filepath.Dir(abs)):
		repo, scope = filepath.Join(repo, "..", ".."), filepath.Base(abs)
	}
	if scope != "" && !filepath.IsLocal(scope) {
		return "", "", notInside(scope)
	}
	scope = path.Clean(filepath.ToSlash(scope))
	if scope == "." {
		return repo, "", nil
	}
	return repo, scope, nil
}

func notInside(scope string) error {
	return &model.Problem{Cause: "--scope " + scope + " is not a folder inside the repository", Remedy: "Give its path from the top"}
}

// onlyImportedScope names the folder of another collector's run of a subtree, where that is the only run.
func onlyImportedScope(repo string) string {
	whole := Folder{Repo: repo, Sub: assess.Folder}
	scoped, _ := fs.Glob(os.DirFS(repo), path.Join(assess.Folder, "*", assess.ContextFile))
	if whole.Has(assess.ContextFile) || len(scoped) != 1 {
		return ""
	}
	slug := path.Base(path.Dir(scoped[0]))
	if f, err := open(repo, slug); err != nil || !f.Imported {
		return ""
	}
	return slug
}

// open looks at the measurements that a scope has, if any.
func open(repo, scope string) (Folder, error) {
	f := Folder{Repo: repo, Scope: scope, Sub: path.Join(assess.Folder, strings.ReplaceAll(scope, "/", "-"))}
	info, err := os.Stat(f.InRepo(scope))
	scopeExists := err == nil && info.IsDir()
	data, err := f.read(assess.ContextFile)
	switch {
	case errors.Is(err, fs.ErrNotExist) && scopeExists:
		return f, nil
	case errors.Is(err, fs.ErrNotExist):
		return f, notInside(scope)
	case err != nil:
		return f, err
	}
	var stored struct {
		Schema    string `json:"artifact_schema_version"`
		Collector string `json:"collector"`
		Scope     string `json:"scope"`
	}
	// What cannot be read may be anybody's. Context then says what is wrong with it.
	readable := input.JSON(assess.ContextFile, data, &stored) == nil
	f.Imported = !readable || stored.Collector != assess.OwnCollector || !strings.HasPrefix(stored.Schema, "1.")
	if scope == "" || stored.Scope == "" || stored.Scope == scope {
		return f, nil
	}
	if scopeExists && !f.Imported {
		return f, &model.Problem{
			File:   f.Path(""),
			Cause:  fmt.Sprintf("holds the assessment of %s, and that of %s would take its place", stored.Scope, scope),
			Remedy: "Move the folder away first",
		}
	}
	if !scopeExists {
		f.Scope = stored.Scope
	}
	return f, nil
}
