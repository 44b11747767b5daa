// Package buildsystem makes a compile database for a project that has none, by running its CMake, Meson or make.
// That runs the project's own scripts, so it is confined, and all that it writes goes to a folder outside the tree.
package buildsystem

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

const (
	timeout = time.Hour
	memory  = 32 << 30
	// stampName holds the digest of the build files from which the database was made.
	stampName = "made-from"
)

// System is a way to build a project.
type System struct {
	// Name is that of its program, and Command is what will run, for the user to read.
	Name, Command string
	// markers are the files of which one at the top of a project says that it is built so.
	markers []string
	make    func(*job, context.Context) error
}

var systems = []System{
	{"cmake", "cmake -DCMAKE_BUILD_TYPE=Release -DCMAKE_EXPORT_COMPILE_COMMANDS=ON", []string{"CMakeLists.txt"}, (*job).cmake},
	{"meson", "meson setup --buildtype=release", []string{"meson.build"}, (*job).meson},
	{"make", "make", makefiles, (*job).make},
	{"make", "./configure && make", []string{"configure"}, (*job).configureAndMake},
}

var makefiles = []string{"GNUmakefile", "makefile", "Makefile"}

// Detect returns the first build system that the project uses and this machine has.
func Detect(repo string, outside installed.Outside) (System, bool) {
	for _, s := range systems {
		uses := slices.ContainsFunc(s.markers, func(name string) bool {
			_, err := os.Stat(filepath.Join(repo, name))
			return err == nil
		})
		if _, err := outside.Find(s.Name); uses && err == nil {
			return s, true
		}
	}
	return System{}, false
}

// Database is where Make leaves its result in dir.
func Database(dir string) string { return filepath.Join(dir, "build", compiledb.Name) }

// job is one run of a build system.
type job struct {
	repo, dir string
	outside   installed.Outside
	// path is PATH for the commands.
	path string
}

// Make replaces dir with a new folder that holds the database. The caller has the user's consent.
func (s System) Make(ctx context.Context, repo, dir string, outside installed.Outside) error {
	if err := sandbox.Available(ctx); err != nil {
		return &model.Problem{Cause: s.Name + " cannot be confined here: " + err.Error(), Remedy: compiledb.Remedy, Err: err}
	}
	stamp := digest(repo, dir)
	if err := errors.Join(os.RemoveAll(dir), os.MkdirAll(filepath.Dir(Database(dir)), 0o700)); err != nil {
		return input.Explain(dir, err)
	}
	j := &job{repo: repo, dir: dir, outside: outside, path: strings.TrimPrefix(strings.Join(outside.Variables("PATH"), ""), "PATH=")}
	if err := s.make(j, ctx); err != nil {
		return err
	}
	// The build may have left a link of this name.
	return store.Replace(dir, model.File{Path: stampName, Data: []byte(stamp), Withheld: model.OwnerOnly})
}

// IsCurrent reports whether dir holds a database, and the project's build files and list of sources are still as they were then.
func IsCurrent(repo, dir string) bool {
	stamp, err := input.ReadIn(dir, stampName)
	return err == nil && string(stamp) == digest(repo, dir)
}

var (
	buildFiles   = append([]string{"CMakeLists.txt", "meson.build", "meson.options", "meson_options.txt", "configure"}, makefiles...)
	buildEndings = []string{".cmake", ".mk", ".in", ".am"}
)

func digest(repo, dir string) string {
	parts := []string{repo}
	// What cannot be listed cannot be built either.
	_ = walk(repo, dir, func(name string, entry fs.DirEntry) error {
		switch {
		case slices.Contains(buildFiles, entry.Name()), slices.Contains(buildEndings, filepath.Ext(name)):
			data, _ := input.ReadIn(repo, name)
			parts = append(parts, name, model.Hash(string(data)))
		case clang.IsSource(name):
			parts = append(parts, name)
		}
		return nil
	})
	return model.Hash(parts...)
}

// walk visits the project's files and folders by their paths in it, less git's, and the work directory that holds dir.
func walk(repo, dir string, visit func(name string, entry fs.DirEntry) error) error {
	return fs.WalkDir(os.DirFS(repo), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(repo, name)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && (entry.Name() == ".git" || full == dir || full == filepath.Dir(dir)):
			return fs.SkipDir
		}
		return visit(name, entry)
	})
}

func (j *job) cmake(ctx context.Context) error {
	build := filepath.Dir(Database(j.dir))
	return j.run(ctx, j.dir, "cmake", "-S", j.repo, "-B", build, "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
}

func (j *job) meson(ctx context.Context) error {
	return j.run(ctx, j.dir, "meson", "setup", "--buildtype=release", filepath.Dir(Database(j.dir)), j.repo)
}

func (j *job) run(ctx context.Context, in, name string, args ...string) error {
	program, err := j.outside.Find(name)
	if err != nil {
		return &model.Problem{File: name, Cause: "was not found", Remedy: "Install it", Err: err}
	}
	readable := append(installed.Files(program), j.repo)
	for _, compiler := range j.compilers() {
		readable = append(readable, installed.Files(compiler)...)
	}
	result, err := sandbox.Run(ctx, sandbox.Command{
		Dir: j.dir, StartIn: in, Readable: readable, Args: append([]string{program}, args...),
		Env: append(j.outside.Variables("CC", "CXX"), "PATH="+j.path), Timeout: timeout, Memory: memory,
	})
	if err != nil || result.Exited(0) {
		return err
	}
	return &model.Problem{
		Cause:  fmt.Sprintf("%s %s: %s", name, result.Ending(), complaint(result.Output)),
		Remedy: "It has no network and cannot write to the project. " + compiledb.Remedy,
	}
}

// complaint returns a build's first error with the two lines after it, or else its last lines.
func complaint(output string) string {
	const most = 3
	lines := strings.Split(strings.TrimSpace(output), "\n")
	first := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(strings.ToLower(line), "error") })
	if first < 0 {
		first = max(len(lines)-most, 0)
	}
	return wording.OneLine(strings.Join(lines[first:min(first+most, len(lines))], " "))
}
