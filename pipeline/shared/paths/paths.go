// Package paths spells file paths: in full, for a stored file, and short for a person.
package paths

import (
	"errors"
	"path/filepath"

	"auditdesk/model"
)

// Real makes a path absolute and resolves the links in as much of it as exists.
func Real(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Real(parent), filepath.Base(path))
	}
	return path
}

// Relative spells a path from a folder, with forward slashes. It climbs out of the folder where it has to.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// Absolute is the reverse of Relative.
func Absolute(dir, path string) string {
	path = filepath.FromSlash(path)
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// Inside reports whether a path is a folder or lies under it. It goes by the names, and follows no link.
func Inside(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && dir != "" && filepath.IsLocal(relative)
}

// Short is Relative for a path inside the folder. Any other path stays as it is.
func Short(dir, path string) string {
	if Inside(dir, path) {
		return Relative(dir, path)
	}
	return path
}

// Shown shortens a path that lies under the current folder.
func Shown(path string) string {
	here, _ := filepath.Abs(".") // Without a current folder the path stays long.
	return Short(here, path)
}

// ShortProblem returns the error with the file of its Problem, if it is one, spelled from the folder.
func ShortProblem(dir string, err error) error {
	problem, ok := errors.AsType[*model.Problem](err)
	if !ok || problem.File == dir {
		return err
	}
	short := *problem
	short.File = Short(dir, problem.File)
	return &short
}
