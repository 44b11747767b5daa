// Package workdir reads and keeps the directory through which the stages of a zeroization audit talk.
// It reads what the zeroize-audit plugin writes as well as what we do.
package workdir

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/store"
)

const prefix = "zeroize-audit-"

// Dir is the absolute path of a work directory. No link in it is followed to the outside.
type Dir string

// NewRunID returns 12 random hex digits.
func NewRunID() string {
	id := make([]byte, 6)
	_, _ = rand.Read(id) // It never fails.
	return hex.EncodeToString(id)
}

// Default is where a run works unless the user names a place.
func Default(runID string) Dir { return Dir(filepath.Join(os.TempDir(), prefix+runID)) }

// Unfinished returns the latest run on a repository, in the default place, that has no final report yet.
func Unfinished(repo string) (Dir, bool) {
	entries, _ := os.ReadDir(os.TempDir()) // Without a listing there is nothing to resume.
	var latest Dir
	var when string
	for _, entry := range entries {
		runID, ours := strings.CutPrefix(entry.Name(), prefix)
		if !ours || !entry.IsDir() {
			continue
		}
		// The temporary folder is shared, and a run that others can write to may name any program as clang.
		if info, err := entry.Info(); err != nil || info.Mode().Perm()&0o077 != 0 {
			continue
		}
		d := Default(runID)
		if p, _ := d.Preflight(); p != nil && p.Repo == repo && p.Timestamp >= when && d.Stage() != Empty {
			latest, when = d, p.Timestamp
		}
	}
	return latest, latest != "" && latest.Stage() != Reported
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
		"mcp-evidence", zeroize.SourceDir, zeroize.CompilerDir, zeroize.RustCompilerDir, zeroize.PoCDir, zeroize.ReportDir, zeroize.TestsDir, "agent-inputs",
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
func (d Dir) Write(files ...model.File) error { return store.Replace(string(d), files...) }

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
	case !d.Has(zeroize.SourceFindingsFile) && d.Has(zeroize.StateFile):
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
	data, err := readUnder(string(d), zeroize.ConfigFile)
	if errors.Is(err, fs.ErrNotExist) {
		return config, nil, nil
	}
	if err == nil {
		warnings, err = config.Merge(d.Join(zeroize.ConfigFile), input.Text(data))
	}
	return config, warnings, err
}

// readUnder reads a file that lies inside a folder, links included.
func readUnder(folder, name string) ([]byte, error) {
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, input.Explain(folder, err)
	}
	defer root.Close()
	return input.ReadFS(root.FS(), name, filepath.Join(folder, name))
}

// readJSON leaves into alone if the file is missing.
func readJSON[T any](d Dir, name string, into *T) (found bool, err error) {
	data, err := readUnder(string(d), name)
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
