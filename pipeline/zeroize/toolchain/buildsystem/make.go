package buildsystem

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/shell"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
)

// A Makefile builds in its own tree, so it gets a mirror: real folders, with a link for each file.
// bear would record the compiler's runs, but it needs a socket, which the sandbox refuses. Scripts ahead on PATH do that here.
const (
	mirrorName  = "mirror"
	scriptsName = "bin"
	callsName   = "calls"
)

// recorder notes the folder, the compiler and its arguments, and then runs it.
const recorder = `#!/bin/sh
printf '%%s\0' "$PWD" %[1]s "$@" > "$(mktemp %[2]s/XXXXXXXX)"
exec %[1]s "$@"
`

// products are left out of the mirror, so that every unit is compiled.
var products = []string{".o", ".obj", ".lo", ".la", ".a", ".so", ".d", ".gch"}

func (j *job) mirror() string { return filepath.Join(j.dir, mirrorName) }

func (j *job) make(ctx context.Context) error {
	if err := j.prepare(); err != nil {
		return input.Explain(j.dir, err)
	}
	return j.record(ctx)
}

func (j *job) configureAndMake(ctx context.Context) error {
	if err := j.prepare(); err != nil {
		return input.Explain(j.dir, err)
	}
	if err := j.run(ctx, j.mirror(), "sh", "./configure"); err != nil {
		return err
	}
	return j.record(ctx)
}

func (j *job) prepare() error {
	err := walk(j.repo, j.dir, func(name string, entry fs.DirEntry) error {
		switch {
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(j.mirror(), name), 0o700)
		case slices.Contains(products, filepath.Ext(name)), isProgram(filepath.Join(j.repo, name)):
			return nil
		}
		return os.Symlink(filepath.Join(j.repo, name), filepath.Join(j.mirror(), name))
	})
	scripts, calls := filepath.Join(j.dir, scriptsName), filepath.Join(j.dir, callsName)
	err = errors.Join(err, os.Mkdir(scripts, 0o700), os.Mkdir(calls, 0o700))
	for _, compiler := range j.compilers() {
		script := fmt.Appendf(nil, recorder, shell.Quote(compiler), shell.Quote(calls))
		name := filepath.Join(scripts, filepath.Base(compiler))
		err = errors.Join(err, os.WriteFile(name, script, 0o700)) //nolint:gosec // It has to run.
	}
	j.path = scripts + string(filepath.ListSeparator) + j.path
	return err
}

// isProgram reports whether a file is an ELF program, which an earlier build has left.
func isProgram(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Mode()&0o100 == 0 {
		return false
	}
	file, err := elf.Open(path)
	return err == nil && file.Close() == nil
}

// compilers returns each gcc and clang on the user's PATH.
func (j *job) compilers() (found []string) {
	for _, folder := range filepath.SplitList(j.path) {
		entries, _ := os.ReadDir(folder) // PATH may name folders that are not there.
		for _, entry := range entries {
			if !clang.IsDriver(entry.Name()) {
				continue
			}
			if path, err := j.outside.Find(entry.Name()); err == nil && !slices.Contains(found, path) {
				found = append(found, path)
			}
		}
	}
	return found
}

// entry is one of a compile database.
type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Arguments []string `json:"arguments"`
}

// record runs make and writes the database. A build that fails has left units out, so it gives none.
func (j *job) record(ctx context.Context) error {
	if err := j.run(ctx, j.mirror(), "make", fmt.Sprint("-j", runtime.NumCPU())); err != nil {
		return err
	}
	calls, err := os.ReadDir(filepath.Join(j.dir, callsName))
	if err != nil {
		return input.Explain(j.dir, err)
	}
	entries := []entry{}
	for _, call := range calls {
		data, err := input.ReadIn(j.dir, callsName+"/"+call.Name())
		if err != nil {
			return err
		}
		entries = append(entries, j.entries(strings.Split(strings.TrimSuffix(string(data), "\x00"), "\x00"))...)
	}
	if len(entries) == 0 {
		return &model.Problem{Cause: "make ran no gcc or clang from PATH", Remedy: compiledb.Remedy}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), slices.Compare(a.Arguments, b.Arguments))
	})
	data, err := model.JSON(entries)
	if err != nil {
		return err
	}
	return store.Replace(j.dir, model.File{Path: paths.Relative(j.dir, Database(j.dir)), Data: data})
}

var unitEndings = []string{".c", ".cc", ".cpp", ".cxx", ".c++", ".s", ".S"}

// entries turns a recorded call into an entry for each file that it compiled. They name the project and not its mirror,
// where only the headers that the build has generated are looked for.
func (j *job) entries(call []string) (entries []entry) {
	if len(call) < 3 || slices.ContainsFunc(call, func(arg string) bool { return arg == "-E" || arg == "-M" || arg == "-MM" }) {
		return nil
	}
	folder, args := call[0], call[1:]
	for _, arg := range args {
		file := paths.Absolute(folder, arg)
		// The trials of a configure script are gone by now.
		if _, err := os.Stat(file); err != nil || !slices.Contains(unitEndings, filepath.Ext(arg)) {
			continue
		}
		e := entry{Directory: j.original(folder), File: j.original(file)}
		generated := []string{"-iquote" + filepath.Dir(file)}
		for i, word := range args {
			e.Arguments = append(e.Arguments, strings.ReplaceAll(word, j.mirror(), j.repo))
			if word == "-I" && i+1 < len(args) {
				word += args[i+1]
			}
			if include, ok := strings.CutPrefix(word, "-I"); ok {
				generated = append(generated, "-I"+paths.Absolute(folder, include))
			}
		}
		e.Arguments = append(e.Arguments, generated...)
		entries = append(entries, e)
	}
	return entries
}

// original returns the project's counterpart of a path in the mirror, if it has one.
func (j *job) original(path string) string {
	own := filepath.Join(j.repo, paths.Relative(j.mirror(), path))
	if _, err := os.Stat(own); err != nil || !paths.Inside(j.mirror(), path) {
		return path
	}
	return own
}
