// Package tree lists a repository's files, with git or without, and reads them and the collector's settings.
package tree

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"auditdesk/model/assess"
	"auditdesk/pipeline/shared/input"
)

// Tree is an open repository. Paths lead from Dir, with slashes.
type Tree struct {
	Dir string
	// Paths holds all that is tracked, and Regular what is neither a link nor a submodule. Both are sorted.
	Paths, Regular []string
	// Commit is unavailable, with the reason, where there is no git or no commit.
	Commit assess.Commit
	// Date is when HEAD was committed.
	Date time.Time
	// Changed holds the tracked files that differ from HEAD.
	Changed map[string]bool
	// Boundaries are the commits at which a shallow clone ends.
	Boundaries []string
	root       *os.Root
}

// Open lists what git tracks in dir or, failing that or if told to, what the folder holds.
func Open(ctx context.Context, dir string, noGit bool) (*Tree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, input.Explain(dir, err)
	}
	t := &Tree{Dir: dir, root: root}
	err = errors.New("the folder is measured without git")
	if !noGit {
		err = t.askGit(ctx)
	}
	if err != nil {
		*t = Tree{Dir: dir, root: root}
		t.Commit.Reason = err.Error()
		err = t.walk(ctx)
	}
	if err != nil {
		t.Close()
		return nil, err
	}
	slices.Sort(t.Paths)
	slices.Sort(t.Regular)
	// A file with a conflict is listed once for each side.
	t.Paths, t.Regular = slices.Compact(t.Paths), slices.Compact(t.Regular)
	return t, nil
}

// Close releases the folder.
func (t *Tree) Close() { _ = t.root.Close() }

// add leaves out the output folder, so that a report never measures itself.
func (t *Tree) add(name string, regular bool) {
	if assess.Inside(name, assess.Folder) {
		return
	}
	t.Paths = append(t.Paths, name)
	if regular {
		t.Regular = append(t.Regular, name)
	}
}

// Has reports whether a path is tracked.
func (t *Tree) Has(name string) bool {
	_, found := slices.BinarySearch(t.Paths, name)
	return found
}

// Under lists the tracked paths in a folder.
func (t *Tree) Under(dir string) []string {
	// In byte order "0" follows "/".
	first, _ := slices.BinarySearch(t.Paths, dir+"/")
	end, _ := slices.BinarySearch(t.Paths, dir+"0")
	return t.Paths[first:end]
}

// Read returns a file's bytes. No link leads it out of the repository.
func (t *Tree) Read(name string) ([]byte, error) { return input.ReadFS(t.root.FS(), name, name) }

// Stat describes a file.
func (t *Tree) Stat(name string) (fs.FileInfo, error) { return t.root.Stat(name) }

// Text returns a file's text, which is empty if it cannot be read.
func (t *Tree) Text(name string) string {
	data, _ := t.Read(name)
	return input.Text(data)
}

// Without git to say what is ignored, the walk skips build output, and hidden folders other than those of settings.
var (
	buildFolders    = strings.Fields("node_modules __pycache__ bower_components venv site-packages CMakeFiles DerivedData htmlcov")
	topBuildFolders = strings.Fields("build dist target out obj _build coverage artifacts cache")
	settingsFolders = strings.Fields(".github .gitlab .circleci .buildkite .woodpecker .forgejo .gitea " +
		".claude .cursor .cargo .config .husky")
	manifests = strings.Fields("package.json Cargo.toml pom.xml build.gradle build.gradle.kts pyproject.toml setup.py CMakeLists.txt")
)

func (t *Tree) walk(ctx context.Context) error {
	return fs.WalkDir(t.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && name == ".":
			return input.Explain(t.Dir, err)
		case err != nil, entry.IsDir() && name != "." && t.skips(name, entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && entry.Name() != ".git":
			t.add(name, entry.Type().IsRegular())
		}
		return ctx.Err()
	})
}

// skips takes an ordinary word such as build for output only at the top of a project.
func (t *Tree) skips(dir, base string) bool {
	if strings.HasPrefix(base, ".") {
		return !slices.Contains(settingsFolders, base)
	}
	if !slices.Contains(topBuildFolders, base) {
		return slices.Contains(buildFolders, base)
	}
	parent := strings.TrimSuffix(dir, base)
	if base == "cache" || base == "artifacts" {
		return t.exists(parent+"foundry.toml") || t.exists(parent+"hardhat.config.js") || t.exists(parent+"hardhat.config.ts")
	}
	return parent == "" || base == "obj" || slices.ContainsFunc(manifests, func(name string) bool { return t.exists(parent + name) })
}

func (t *Tree) exists(name string) bool {
	_, err := t.Stat(name)
	return err == nil
}
