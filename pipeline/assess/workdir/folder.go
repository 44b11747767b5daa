// Package workdir reads what lies in a repository's .assess folder: a collector's measurements, and
// the scorecard and actions of earlier runs.
package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/input"
)

// Folder is where one run's inputs and outputs lie.
type Folder struct {
	// Repo is the repository as the user named it, and Sub the folder inside it, with forward slashes.
	Repo, Sub string
}

// Locate finds the measurements of a repository. The path may also be its .assess folder or a scope's folder in that.
func Locate(repo, scope string) (Folder, error) {
	if _, err := os.Stat(repo); err != nil {
		return Folder{}, input.Explain(repo, err)
	}
	if filepath.Base(repo) == assess.ContextFile {
		repo = filepath.Dir(repo)
	}
	switch abs, _ := filepath.Abs(repo); assess.Folder {
	case filepath.Base(abs):
		repo = filepath.Join(repo, "..")
	case filepath.Base(filepath.Dir(abs)):
		repo, scope = filepath.Join(repo, "..", ".."), filepath.Base(abs)
	}
	if scope != "" && !filepath.IsLocal(scope) {
		return Folder{}, &model.Problem{Cause: "--scope " + scope + " is not a folder inside .assess", Remedy: "Give the folder's name alone"}
	}
	f := Folder{Repo: repo, Sub: path.Join(assess.Folder, filepath.ToSlash(scope))}
	_, err := f.stat(assess.ContextFile)
	if errors.Is(err, fs.ErrNotExist) {
		return f.elsewhere(scope)
	}
	if err != nil {
		return f, input.Explain(f.Path(assess.ContextFile), err)
	}
	return f, nil
}

// elsewhere takes the only scoped run, or says what is missing.
func (f Folder) elsewhere(scope string) (Folder, error) {
	scoped, _ := fs.Glob(os.DirFS(f.Repo), path.Join(assess.Folder, "*", assess.ContextFile))
	if len(scoped) == 1 && scope == "" {
		return Locate(f.Repo, path.Base(path.Dir(scoped[0])))
	}
	problem := &model.Problem{
		File:  f.Path(assess.ContextFile),
		Cause: "does not exist. It holds the measurements that the report is made from: complexity, history, docs and tests",
		Remedy: "The collector in bjcoombs/ai-native-toolkit writes it: " +
			"run its /assess command in the repository, then run auditdesk assess again",
		Err: fs.ErrNotExist,
	}
	if len(scoped) > 0 {
		slugs := wording.Each(scoped, func(name string) string { return path.Base(path.Dir(name)) })
		problem.Remedy = "There are measurements of " + wording.Join(slugs) + ": choose with --scope"
	} else if _, err := os.Stat(filepath.Join(f.Repo, assess.ContextFile)); err == nil {
		problem.Remedy = "There is one in " + f.Repo + " itself: move the collector's files into a folder named .assess"
	}
	return f, problem
}

// Path locates a file of the folder, or with "" the folder itself.
func (f Folder) Path(name string) string {
	return filepath.Join(f.Repo, filepath.FromSlash(f.Sub), name)
}

// Name is the repository's name, which only its directory holds.
func (f Folder) Name() string {
	abs, _ := filepath.Abs(f.Repo)
	return filepath.Base(abs)
}

// within runs a read that no link can lead out of the repository.
func within[T any](f Folder, read func(fs.FS) (T, error)) (result T, err error) {
	root, err := os.OpenRoot(f.Repo)
	if err != nil {
		return result, err
	}
	defer root.Close()
	return read(root.FS())
}

func (f Folder) stat(name string) (fs.FileInfo, error) {
	return within(f, func(root fs.FS) (fs.FileInfo, error) { return fs.Stat(root, path.Join(f.Sub, name)) })
}

func (f Folder) read(name string) ([]byte, error) {
	return within(f, func(root fs.FS) ([]byte, error) { return input.ReadFS(root, path.Join(f.Sub, name), f.Path(name)) })
}

// List names what the folder holds, without hidden files; a folder's name ends in a slash.
func (f Folder) List() ([]string, error) {
	entries, err := within(f, func(root fs.FS) ([]fs.DirEntry, error) { return fs.ReadDir(root, f.Sub) })
	if err != nil {
		return nil, input.Explain(f.Path(""), err)
	}
	var names []string
	for _, entry := range entries {
		info, err := f.stat(entry.Name())
		switch {
		case err != nil || strings.HasPrefix(entry.Name(), "."):
		case info.IsDir():
			names = append(names, entry.Name()+"/")
		default:
			names = append(names, entry.Name())
		}
	}
	return names, nil
}

// InRepo locates a file of the repository.
func (f Folder) InRepo(name string) string { return filepath.Join(f.Repo, filepath.FromSlash(name)) }
