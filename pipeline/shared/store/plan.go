package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
)

const (
	manifestName    = ".auditdesk-files.json"
	manifestVersion = 1
)

// manifest tells our files from other people's. While a write is under way a file has two hashes,
// the old and the new, so that a killed run leaves nothing that looks edited.
type manifest struct {
	Version int                 `json:"version"`
	Files   map[string][]string `json:"files"`
}

// fingerprint ignores line ends, which git changes on checkout.
func fingerprint(data []byte) string {
	return model.Hash(strings.ReplaceAll(string(data), "\r\n", "\n"))
}

func readManifest(dir string) (manifest, error) {
	var m manifest
	shown := filepath.Join(dir, manifestName)
	data, err := input.ReadIn(dir, manifestName)
	if err == nil {
		err = input.JSON(shown, data, &m)
	}
	if m.Version > manifestVersion {
		return m, model.Newer(shown, m.Version)
	}
	if problem, ok := errors.AsType[*model.Problem](err); ok && !errors.Is(err, fs.ErrNotExist) {
		problem.Remedy = "Delete it; you will then be asked before any file is replaced"
		return m, problem
	}
	if m.Files == nil {
		m.Files = map[string][]string{}
	}
	m.Version = manifestVersion
	return m, nil
}

func (m manifest) file(withheld fs.FileMode) model.File {
	data, _ := json.MarshalIndent(m, "", "  ") // Strings and lists of them always encode.
	return model.File{Path: manifestName, Data: append(data, '\n'), Withheld: withheld}
}

// Plan compares a result with the folder. Unless partial, our files that the result lacks are stale.
func Plan(dir string, files []model.File, partial bool) ([]model.Change, error) {
	m, err := readManifest(dir)
	if err != nil {
		return nil, err
	}
	changes := make([]model.Change, 0, len(files))
	wanted, obsolete := map[string]bool{}, map[string]bool{}
	for _, file := range files {
		if file.Obsolete {
			obsolete[file.Path] = true
			continue
		}
		if !fs.ValidPath(file.Path) || wanted[file.Path] {
			return nil, fmt.Errorf("the result names the file %q twice, or outside the output folder", file.Path)
		}
		wanted[file.Path] = true
		change := model.Change{File: file, State: model.FileUnchanged}
		change.Old, err = input.ReadIn(dir, file.Path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			change.State = model.FileNew
		case err != nil:
			return nil, err
		case !bytes.Equal(change.Old, file.Data):
			change.State = model.FileChanged
			change.Edited = !file.Absorbs && !slices.Contains(m.Files[file.Path], fingerprint(change.Old))
		}
		changes = append(changes, change)
	}
	stale := func(name string) bool { return obsolete[name] || !partial && !wanted[name] && name != LogName }
	return append(changes, m.staleFiles(dir, stale)...), nil
}

// staleFiles lists our files that are on disk and pass a test.
func (m manifest) staleFiles(dir string, stale func(name string) bool) []model.Change {
	var changes []model.Change
	for _, name := range slices.Sorted(maps.Keys(m.Files)) {
		if !stale(name) {
			continue
		}
		// What cannot be read is not what we wrote, so it is not ours to remove.
		if old, err := input.ReadIn(dir, name); err == nil {
			edited := !slices.Contains(m.Files[name], fingerprint(old))
			changes = append(changes, model.Change{File: model.File{Path: name}, State: model.FileStale, Old: old, Edited: edited})
		}
	}
	return changes
}

// Commit carries out a plan. It refuses if a file is no longer as the plan found it.
func Commit(dir string, changes []model.Change) error {
	before, err := readManifest(dir)
	if err != nil {
		return err
	}
	if err := checkUntouched(dir, changes); err != nil {
		return err
	}
	c := newTransaction(dir, before, changes)
	if len(c.write) > 0 {
		if err := Replace(dir, append([]model.File{c.during.file(c.withheld)}, c.write...)...); err != nil {
			return err
		}
	}
	if err := removeAll(dir, c.remove); err != nil {
		return err
	}
	if err := restrict(dir, changes, c.withheld); err != nil {
		return err
	}
	if len(c.write) == 0 && maps.EqualFunc(before.Files, c.after.Files, slices.Equal) {
		return nil
	}
	return Replace(dir, c.after.file(c.withheld))
}

// restrict takes permissions from the files that were not written anew, whose source may have been made private since.
func restrict(dir string, changes []model.Change, fromLog fs.FileMode) error {
	for _, change := range changes {
		if err := withhold(dir, change.Path, change.Withheld); err != nil {
			return err
		}
	}
	return withhold(dir, LogName, fromLog)
}

func checkUntouched(dir string, changes []model.Change) error {
	for _, change := range changes {
		now, _ := input.ReadIn(dir, change.Path) // A file that is not there has no bytes, as in the plan.
		if !bytes.Equal(now, change.Old) {
			return &model.Problem{
				File:   filepath.Join(dir, change.Path),
				Cause:  "has changed since the preview",
				Remedy: "Look at the preview again",
			}
		}
	}
	return nil
}

// transaction is the work of a plan, with the manifest as it has to stand during that work and after it.
type transaction struct {
	write         []model.File
	remove        []string
	during, after manifest
	withheld      fs.FileMode
}

func newTransaction(dir string, before manifest, changes []model.Change) transaction {
	c := transaction{remove: gone(dir, before, changes), during: before, after: before}
	c.during.Files = maps.Clone(before.Files)
	c.after.Files = maps.Clone(before.Files)
	for _, change := range changes {
		if change.State == model.FileStale {
			if !change.Edited {
				c.remove = append(c.remove, change.Path)
			}
			continue
		}
		hash := fingerprint(change.Data)
		c.after.Files[change.Path] = []string{hash}
		c.withheld |= change.Withheld
		if change.State != model.FileUnchanged {
			c.during.Files[change.Path] = append(slices.Clone(before.Files[change.Path]), hash)
			c.write = append(c.write, change.File)
		}
	}
	for _, name := range c.remove {
		delete(c.after.Files, name)
	}
	return c
}

// gone lists our files that are neither in the plan nor on disk, as after a run that was killed while removing them.
func gone(dir string, m manifest, changes []model.Change) []string {
	names := maps.Clone(m.Files)
	for _, change := range changes {
		delete(names, change.Path)
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool {
		_, err := input.ReadIn(dir, name)
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// removeAll removes files, and the folders that this leaves empty.
func removeAll(dir string, names []string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return unwritable(dir, err)
	}
	defer root.Close()
	for _, name := range names {
		if err := root.Remove(name); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return unwritable(filepath.Join(dir, name), err)
		}
		for parent := path.Dir(name); parent != "." && root.Remove(parent) == nil; {
			parent = path.Dir(parent)
		}
	}
	return nil
}
