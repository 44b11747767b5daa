package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
)

// Folders is where a run keeps its decisions and files: one folder, or several that stand side by side in Dir.
//
// Each of several is a whole output folder by itself, and is used alone or with others from one run to the next.
// In memory, the path of a file and the id of a decision's subject begin with the folder's name and a slash.
type Folders struct {
	Dir string
	// Parts are the folders in Dir that have a decision log. Without any, Dir itself is the output folder.
	Parts []string
	// Others are further folders in Dir that an earlier run wrote, and whose files may now be stale.
	Others []string
	// Mode is that of a new folder.
	Mode fs.FileMode
	// Withheld are the permissions that a log must not have.
	Withheld fs.FileMode
}

// Lock is Lock for each folder that has a log.
func (f Folders) Lock() (release func(), err error) {
	if f.Parts == nil {
		return Lock(f.Dir, f.Mode)
	}
	var releases []func()
	release = func() {
		for _, one := range slices.Backward(releases) {
			one()
		}
	}
	for _, part := range f.Parts {
		one, err := Lock(filepath.Join(f.Dir, part), f.Mode)
		if err != nil {
			release()
			return nil, err
		}
		releases = append(releases, one)
	}
	return release, nil
}

// ReadLog returns the lines of all logs, oldest first.
func (f Folders) ReadLog() (lines []model.Decision, warnings []string, err error) {
	if f.Parts == nil {
		return ReadLog(f.Dir)
	}
	type dated struct {
		model.Decision
		// latest never falls within a log, so that a clock that was put back cannot reorder it.
		latest time.Time
	}
	var all []dated
	for _, part := range f.Parts {
		own, ownWarnings, err := ReadLog(filepath.Join(f.Dir, part))
		if err != nil {
			return nil, nil, err
		}
		warnings = append(warnings, ownWarnings...)
		var latest time.Time
		for _, d := range own {
			if d.At.After(latest) {
				latest = d.At
			}
			d.Subjects = model.Under(part, d.Subjects)
			all = append(all, dated{d, latest})
		}
	}
	slices.SortStableFunc(all, func(a, b dated) int { return a.latest.Compare(b.latest) })
	for _, d := range all {
		lines = append(lines, d.Decision)
	}
	return lines, warnings, nil
}

// AppendLog adds each decision to the log of its subjects' folder, and an undo to the logs of the earlier lines that it takes back.
func (f Folders) AppendLog(decisions, earlier []model.Decision) error {
	if f.Parts == nil {
		return f.appendTo(f.Dir, decisions)
	}
	for _, part := range f.Parts {
		var own []model.Decision
		for _, d := range decisions {
			subjects, inside := model.Within(part, d.Subjects)
			if inside || undoesIn(part, d, earlier) {
				d.Subjects = subjects
				own = append(own, d)
			}
		}
		if own == nil {
			continue
		}
		if err := f.appendTo(filepath.Join(f.Dir, part), own); err != nil {
			return err
		}
	}
	return nil
}

func (f Folders) appendTo(dir string, decisions []model.Decision) error {
	if f.Withheld != 0 {
		// A new log is made empty first, so that it never holds an answer under wider permissions.
		if err := appendLines(dir, LogName, nil, 0o644&^f.Withheld); err != nil {
			return unwritable(filepath.Join(dir, LogName), err)
		}
		if err := withhold(dir, LogName, f.Withheld); err != nil {
			return err
		}
	}
	return AppendLog(dir, decisions)
}

func undoesIn(part string, undo model.Decision, earlier []model.Decision) bool {
	return undo.Kind == model.Undo && slices.ContainsFunc(earlier, func(d model.Decision) bool {
		_, inside := model.Within(part, d.Subjects)
		return inside && slices.Contains(undo.Undoes, d.ID)
	})
}

// Plan is Plan for each folder.
func (f Folders) Plan(files []model.File, partial bool) ([]model.Change, error) {
	if f.Parts == nil {
		return Plan(f.Dir, files, partial)
	}
	names, byFolder := split(files, func(file *model.File) *string { return &file.Path })
	for _, name := range slices.Concat(f.Parts, f.Others) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	var changes []model.Change
	for _, name := range names {
		if !filepath.IsLocal(name) {
			return nil, errors.New("the result names a file outside the output folder")
		}
		own, err := Plan(filepath.Join(f.Dir, name), byFolder[name], partial)
		if err != nil {
			return nil, err
		}
		for _, change := range own {
			change.Path = name + "/" + change.Path
			changes = append(changes, change)
		}
	}
	return changes, nil
}

// Commit is Commit for each folder.
func (f Folders) Commit(changes []model.Change) error {
	if f.Parts == nil {
		return Commit(f.Dir, changes)
	}
	names, byFolder := split(changes, func(change *model.Change) *string { return &change.Path })
	for _, name := range names {
		dir := filepath.Join(f.Dir, name)
		if err := os.MkdirAll(dir, f.Mode); err != nil {
			return unwritable(dir, err)
		}
		if err := Commit(dir, byFolder[name]); err != nil {
			return err
		}
	}
	return nil
}

// split sorts items by the first folder of their path, which it takes off. The names keep their order.
func split[T any](items []T, pathOf func(*T) *string) (names []string, byFolder map[string][]T) {
	byFolder = map[string][]T{}
	for _, item := range items {
		path := pathOf(&item)
		name, rest, _ := strings.Cut(*path, "/")
		*path = rest
		if byFolder[name] == nil {
			names = append(names, name)
		}
		byFolder[name] = append(byFolder[name], item)
	}
	return names, byFolder
}
