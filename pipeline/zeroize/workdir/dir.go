// Package workdir reads and keeps the directory through which the stages of a zeroization audit talk.
// It reads what the zeroize-audit plugin writes as well as what we do.
package workdir

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
)

// Dir is the absolute path of a work directory. No link in it is followed to the outside.
type Dir string

// NewRunID returns 12 random hex digits.
func NewRunID() string {
	id := make([]byte, 6)
	_, _ = rand.Read(id) // It never fails.
	return hex.EncodeToString(id)
}

// Choose returns the directory that the user has named or, without one, the default for a repository.
func Choose(named, repo string) (Dir, error) {
	if named == "" {
		return Default(repo)
	}
	full, err := filepath.Abs(named)
	if err != nil {
		return "", input.Explain(".", err)
	}
	return Dir(full), nil
}

// Default is a repository's own lasting folder among the user's state, such as zeroize/libvault-3f2a9c01d4e5.
func Default(repo string) (Dir, error) {
	state, err := paths.State()
	if err != nil {
		return "", &model.Problem{Cause: "there is no folder for auditdesk's state: " + err.Error(), Remedy: "Name a --workdir", Err: err}
	}
	repo = paths.Real(repo)
	return Dir(filepath.Join(state, "zeroize", fmt.Sprintf("%.40s-%.12s", filepath.Base(repo), model.Hash(repo)))), nil
}

// Join returns the path of a file in the directory.
func (d Dir) Join(name string) string { return filepath.Join(string(d), filepath.FromSlash(name)) }

// Create makes the directory and its folders, for the user alone.
func (d Dir) Create() error {
	// An empty folder was made for this run. One that holds something has other uses, and keeps its mode.
	if entries, err := os.ReadDir(string(d)); err == nil && len(entries) == 0 {
		_ = os.Chmod(string(d), 0o700) // Only its owner can, and the folders in it are private anyway.
	}
	for _, name := range []string{
		"mcp-evidence", zeroize.SourceDir, zeroize.CompilerDir, zeroize.RustCompilerDir,
		zeroize.PoCDir, zeroize.ReportDir, zeroize.TestsDir, "agent-inputs",
	} {
		if err := os.MkdirAll(d.Join(name), 0o700); err != nil {
			return input.Explain(d.Join(name), err)
		}
	}
	return nil
}

// Has reports whether a file is there.
func (d Dir) Has(name string) bool {
	_, err := os.Lstat(d.Join(name))
	return err == nil
}

// Write replaces stage files.
func (d Dir) Write(files ...model.File) error { return store.Replace(string(d), Private(files)...) }

// Private returns the files for their owner alone. They quote the audited code, in a folder that may be open to others.
func Private(files []model.File) []model.File {
	files = slices.Clone(files)
	for i := range files {
		files[i].Withheld = model.OwnerOnly
	}
	return files
}

// Remove deletes the files that are there.
func (d Dir) Remove(names ...string) error {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return input.Explain(string(d), err)
	}
	defer root.Close()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return input.Explain(d.Join(name), err)
		}
	}
	return nil
}

// Stage is the last stage that left output.
type Stage int

// The stages.
const (
	Empty Stage = iota
	Checked
	Analysed
	PoCsRun
	Reported
)

// Stage looks at the files and not at the state's word, which a killed run may have left behind them.
func (d Dir) Stage() Stage {
	switch {
	case !d.Has(zeroize.SourceFindingsFile) && (d.Has(zeroize.StateFile) || d.Has(zeroize.CacheDir)):
		return Checked
	case !d.Has(zeroize.SourceFindingsFile):
		return Empty
	case d.Has(zeroize.FinalReportFile):
		return Reported
	case d.Has(zeroize.FinalResultsFile) || d.Has(zeroize.ValidationFile):
		return PoCsRun
	}
	return Analysed
}

// Preflight reads preflight.json, and returns nil if there is none.
func (d Dir) Preflight() (*zeroize.Preflight, error) {
	var p zeroize.Preflight
	if found, err := readVersioned(d, zeroize.PreflightFile, &p); !found || err != nil {
		return nil, err
	}
	return &p, nil
}

// Resolve makes absolute a path that a file in the directory gives.
func (d Dir) Resolve(path string) string {
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return d.Join(path)
}

// storedSettings returns the defaults with merged-config.yaml, if there is one, laid over them.
func (d Dir) storedSettings() (config configs.Config, warnings []string, err error) {
	config = configs.Default()
	data, err := input.ReadIn(string(d), zeroize.ConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil, nil
	}
	if err == nil {
		warnings, err = config.Merge(d.Join(zeroize.ConfigFile), input.Text(data))
	}
	return config, warnings, err
}

// readJSON leaves into alone if the file is missing.
func readJSON[T any](d Dir, name string, into *T) (found bool, err error) {
	data, err := input.ReadIn(string(d), name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return true, err
	}
	return true, input.JSON(d.Join(name), data, into)
}

func readVersioned[T any](d Dir, name string, into *T) (found bool, err error) {
	var head struct {
		Version int `json:"format_version"`
	}
	if found, err := readJSON(d, name, &head); !found || err != nil {
		return found, err
	}
	if head.Version > zeroize.FormatVersion {
		return true, model.Newer(d.Join(name), head.Version)
	}
	return readJSON(d, name, into)
}

// folders lists the folders in a folder, by name. A link counts, so that it is reported when it is read.
func (d Dir) folders(name string) ([]string, error) {
	root, err := os.OpenRoot(string(d))
	if err != nil {
		return nil, input.Explain(string(d), err)
	}
	defer root.Close()
	entries, err := fs.ReadDir(root.FS(), name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, input.Explain(d.Join(name), err)
	}
	var names []string
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Type().IsRegular() }) {
		names = append(names, entry.Name())
	}
	return names, nil
}
