// Package workdir finds a repository's .assess folder and reads what lies in it: measurements, and
// the scorecard and actions of earlier runs.
package workdir

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"auditdesk/pipeline/shared/input"
)

// Folder is where one run's inputs and outputs lie.
type Folder struct {
	// Repo is the repository as the user named it, and Sub the folder inside it, with forward slashes.
	Repo, Sub string
	// Scope is the subtree that the folder is for, or empty for the whole repository.
	Scope string
	// Imported is set where the folder holds measurements that auditdesk did not make.
	Imported bool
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

// read lets no link lead out of the repository.
func (f Folder) read(name string) ([]byte, error) {
	return input.ReadIn(f.Repo, path.Join(f.Sub, name))
}

// Optional reads a file of the folder, and gives nil where there is none.
func (f Folder) Optional(name string) ([]byte, error) {
	data, err := f.read(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Has reports whether the folder holds a file.
func (f Folder) Has(name string) bool {
	_, err := os.Stat(f.Path(name))
	return err == nil
}

// InRepo locates a file of the repository.
func (f Folder) InRepo(name string) string { return filepath.Join(f.Repo, filepath.FromSlash(name)) }
