package compiledb

import (
	"context"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
)

// generatedIn are files that mark their folder as the output of CMake, Meson, cargo or an audit.
var generatedIn = []string{"CMakeCache.txt", "meson-private", "CACHEDIR.TAG", zeroize.PreflightFile}

// Unlisted returns the repository's C and C++ sources that have no entry and are not excluded.
// They are other systems' code, or a sign that the database is out of date.
func (db *DB) Unlisted(ctx context.Context, exclude zeroize.Globs) (names []string, err error) {
	listed := map[string]bool{}
	for _, unit := range db.Units {
		listed[db.name(unit)] = true
	}
	for _, gap := range db.Unusable {
		listed[gap.Path] = true
	}
	tree := os.DirFS(db.repo)
	err = fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			// A folder that cannot be read holds nothing that a build could.
		case entry.IsDir() && name != "." && holdsNoSources(tree, name):
			return fs.SkipDir
		case !entry.IsDir() && hasSourceEnding(name) && !listed[name] && !exclude.Match(name):
			names = append(names, name)
		}
		return ctx.Err()
	})
	return names, err
}

func holdsNoSources(tree fs.FS, dir string) bool {
	return strings.HasPrefix(path.Base(dir), ".") || slices.ContainsFunc(generatedIn, func(mark string) bool {
		_, err := fs.Stat(tree, path.Join(dir, mark))
		return err == nil
	})
}
