// Package installed finds the programs that the user has installed, and never one that the audited code brings along.
package installed

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/pipeline/shared/paths"
)

// Outside lists the folders whose content is someone else's: the audited tree and the work directory.
// Its methods look for programs everywhere else.
type Outside []string

// searchPaths are the variables through which a program finds other programs and its libraries.
var searchPaths = []string{"PATH", "COMPILER_PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"}

// Excludes reports whether a path lies in one of the folders, by its name or through a link.
func (o Outside) Excludes(path string) bool {
	return slices.ContainsFunc(o, func(folder string) bool {
		return folder != "" && (paths.Inside(folder, path) || paths.Inside(paths.Real(folder), paths.Real(path)))
	})
}

// search splits a list such as PATH. A relative or empty entry goes too, since compilers run inside the audited tree.
func (o Outside) search(list string) []string {
	return slices.DeleteFunc(filepath.SplitList(list), func(dir string) bool { return !filepath.IsAbs(dir) || o.Excludes(dir) })
}

// Find returns the absolute path of a program. A name with a folder in it is the user's choice, and is taken as it is.
func (o Outside) Find(name string) (string, error) {
	if filepath.Base(name) != name {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", err
		}
		return filepath.Abs(path)
	}
	for _, dir := range o.search(os.Getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil && !o.Excludes(path) {
			return path, nil
		}
	}
	return "", &exec.Error{Name: name, Err: exec.ErrNotFound}
}

// ErrProjectsOwn is the error for a program that may have come with the audited code.
var ErrProjectsOwn = errors.New("it is not installed outside the audited tree")

// FindNamedByProject is Find for a name that the audited code has chosen. A path has to be absolute, and outside the folders
// and the checkouts that they are part of. Where nothing is there, as on another machine, the program is looked for on PATH.
func (o Outside) FindNamedByProject(name string) (string, error) {
	if filepath.Base(name) == name {
		return o.Find(name)
	}
	// Through /proc/self/cwd, an absolute path is a relative one.
	relative := !filepath.IsAbs(name) || paths.Inside("/proc", filepath.Clean(name)) || paths.Inside("/dev", filepath.Clean(name))
	if relative || o.withCheckouts().Excludes(name) {
		return "", ErrProjectsOwn
	}
	if path, err := exec.LookPath(filepath.Clean(name)); err == nil {
		return path, nil
	}
	return o.Find(filepath.Base(name))
}

// withCheckouts adds the nearest git checkout around each folder, unless that is the user's home.
func (o Outside) withCheckouts() Outside {
	all := slices.Clone(o)
	home, _ := os.UserHomeDir()
	for _, folder := range o {
		for dir := folder; dir != filepath.Dir(dir) && dir != home; dir = filepath.Dir(dir) {
			if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
				all = append(all, dir)
				break
			}
		}
	}
	return all
}

// Environ is the environment for such a program: ours, with no search path that leads into the folders.
func (o Outside) Environ() []string {
	var env []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if !slices.Contains(searchPaths, strings.ToUpper(name)) {
			env = append(env, entry)
		} else if dirs := o.search(value); len(dirs) > 0 {
			env = append(env, name+"="+strings.Join(dirs, string(filepath.ListSeparator)))
		}
	}
	return env
}

// Variables returns these entries of Environ.
func (o Outside) Variables(names ...string) []string {
	return slices.DeleteFunc(o.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(names, name)
	})
}

// NeutralDir is a current folder for programs that read settings from there and from all folders above.
func NeutralDir() string { return filepath.VolumeName(os.TempDir()) + string(filepath.Separator) }

// Files returns what a program needs to read of its installation: itself and, where it lies in a bin folder, that folder
// with the libraries and headers beside it. It leaves out share and etc, which under ~/.local hold the user's data.
func Files(program string) []string {
	var files []string
	for _, path := range []string{program, paths.Real(program)} {
		files = append(files, path)
		bin := filepath.Dir(path)
		if filepath.Base(bin) != "bin" {
			continue
		}
		entries, _ := os.ReadDir(filepath.Dir(bin)) // What cannot be listed cannot be read either.
		for _, entry := range entries {
			name := entry.Name()
			// The last is a system root, such as x86_64-conda-linux-gnu.
			if slices.Contains([]string{"bin", "lib", "lib64", "libexec", "include"}, name) || strings.Contains(name, "-linux-") {
				files = append(files, filepath.Join(filepath.Dir(bin), name))
			}
		}
	}
	return files
}
