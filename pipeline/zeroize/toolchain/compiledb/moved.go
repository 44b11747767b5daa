package compiledb

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
)

// move says that the tree which was at from is now at to. The zero value moves nothing.
// A database holds absolute paths, so one that was copied with its tree still describes the original.
type move struct{ from, to string }

func within(repo, path string) bool {
	return paths.Inside(repo, path) || paths.Inside(paths.Real(repo), paths.Real(path))
}

// findMove picks the folder under which most files from outside the repository have a counterpart in it.
// A file that has an entry of its own is no counterpart: the one outside is then another file of the same name.
// A database with more files inside the repository than that is taken at its word.
func findMove(entries []zeroize.Unit, repo string) move {
	listed := map[string]bool{}
	for _, entry := range entries {
		listed[paths.Real(entry.File)] = true
	}
	votes, inside := map[string]int{}, 0
	for _, entry := range entries {
		if within(repo, entry.File) {
			inside++
			continue
		}
		for root := entry.File; root != filepath.Dir(root); {
			root = filepath.Dir(root)
			counterpart := filepath.Join(repo, paths.Relative(root, entry.File))
			if isFile(counterpart) && !listed[paths.Real(counterpart)] {
				votes[root]++
			}
		}
	}
	var best move
	// In this order a tie goes to the shorter root, which leaves more of each path to agree.
	for _, root := range slices.Sorted(maps.Keys(votes)) {
		if votes[root] > votes[best.from] && votes[root] >= inside {
			best = move{from: root, to: repo}
		}
	}
	return best
}

// path maps one absolute path. Where the repository is a part of what was copied, as src of /old/src and /new/src,
// the paths beside it are mapped if they are there.
func (m move) path(path string) string {
	if paths.Inside(m.to, path) && !paths.Inside(m.to, m.from) {
		return path
	}
	if paths.Inside(m.from, path) {
		return filepath.Join(m.to, paths.Relative(m.from, path))
	}
	if filepath.Base(m.from) != filepath.Base(m.to) || m.from == filepath.Dir(m.from) {
		return path
	}
	mapped := move{filepath.Dir(m.from), filepath.Dir(m.to)}.path(path)
	if _, err := os.Stat(mapped); err != nil {
		return path
	}
	return mapped
}

// pathFlag matches -I, -I../include and --sysroot=/sdk. Its group is the flag without a path.
var pathFlag = regexp.MustCompile(`^(-[IF]|-i(?:system|quote|dirafter|sysroot|macros|nclude)|--include|--sysroot=?)`)

// apply maps an entry's file, folder and search paths.
func (m move) apply(entry zeroize.Unit) (zeroize.Unit, error) {
	if m.from == "" {
		return entry, nil
	}
	unit := entry
	unit.File, unit.Directory = m.path(entry.File), m.path(entry.Directory)
	if !isFolder(unit.Directory) {
		// A build folder is often not copied.
		unit.Directory = m.to
	}
	unit.Arguments = slices.Clone(entry.Arguments)
	pending := ""
	for i, arg := range entry.Arguments {
		flag := pathFlag.FindString(arg)
		switch {
		case strings.HasPrefix(arg, "@") && unit.File != entry.File:
			return unit, errors.New("its response file was made for another copy of the tree; make the compile database again")
		case arg == "-Xclang":
		case pending != "":
			unit.Arguments[i], pending = m.argument(pending, arg, entry.Directory), ""
		case flag == arg:
			pending = flag
		case flag != "" && arg != "-include-pch":
			unit.Arguments[i] = flag + m.argument(flag, arg[len(flag):], entry.Directory)
		}
	}
	return unit, nil
}

// argument maps the path that follows a flag, which may be relative to the entry's folder.
func (m move) argument(flag, path, dir string) string {
	mapped := m.path(paths.Absolute(dir, path))
	forced := strings.HasSuffix(flag, "include") || flag == "-imacros"
	if forced && !filepath.IsAbs(path) && !isFile(mapped) {
		// The compiler looks for it along the search path.
		return path
	}
	return mapped
}
