// Package depends works out which files a unit is compiled from, so that a result can be kept while they are unchanged.
//
// A list of the headers that the compiler read is not enough: a new header can hide one of those, or satisfy a
// __has_include. So every name that a file includes is looked up again, in every folder that could hold it.
// Conditionals are not evaluated, which errs on the side of too many files.
package depends

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// Snapshot reads each file once. It is safe for concurrent use.
type Snapshot struct {
	repo     string
	portable *strings.Replacer
	taken    time.Time
	files    sync.Map
}

// file is nil where a path holds none.
type file struct {
	path, hash string
	includes   []include
}

type include struct {
	name string
	// quoted names are also looked for beside the file that includes them.
	quoted bool
}

// Take starts a snapshot of a repository and the headers that it uses.
func Take(repo string) *Snapshot {
	return &Snapshot{repo: repo, taken: time.Now(), portable: strings.NewReplacer(paths.Real(repo), "<repo>", repo, "<repo>")}
}

// Inputs is all that the compiler reads for a unit.
type Inputs struct {
	// Digest covers the flags and the files' names and contents. It is the same wherever the repository lies.
	Digest string
	Files  []string
}

// Of returns a unit's inputs. Known are headers that an earlier compile read, of which a macro may have named some.
func (s *Snapshot) Of(u clang.Unit, known []string) Inputs {
	w := &walk{Snapshot: s, folders: searchPath(u), found: map[string]*file{}, searched: map[string]bool{}}
	w.visit(u.File)
	for _, name := range forcedIncludes(u.Flags) {
		w.include(u.Dir, include{name: name, quoted: true})
	}
	for _, header := range known {
		w.visit(paths.Absolute(s.repo, header))
		w.include(filepath.Dir(u.File), include{name: filepath.Base(header), quoted: true})
	}
	var contents []string
	for path, f := range w.found {
		contents = append(contents, s.portable.Replace(path)+" "+f.hash)
	}
	slices.Sort(contents)
	words := slices.Concat([]string{u.Dir, u.File, u.Language, filepath.Base(u.Driver), u.Level, u.LTO}, u.Flags, u.Tuning, w.folders)
	command := s.portable.Replace(strings.Join(words, "\x00"))
	return Inputs{Digest: model.Hash(append(contents, command)...), Files: slices.Sorted(maps.Keys(w.found))}
}

// Raced reports whether a file was written after the snapshot began, so that the compiler may have read other text.
func (s *Snapshot) Raced(in Inputs) bool { return in.WrittenSince(s.taken) }

// WrittenSince reports whether one of the files was last written between then and now.
func (in Inputs) WrittenSince(then time.Time) bool {
	return slices.ContainsFunc(in.Files, func(path string) bool {
		info, err := os.Stat(path)
		return err != nil || info.ModTime().After(then) && !info.ModTime().After(time.Now())
	})
}

type walk struct {
	*Snapshot
	folders  []string
	found    map[string]*file
	searched map[string]bool
}

func (w *walk) visit(path string) {
	f := w.read(path)
	if f == nil || w.found[f.path] != nil {
		return
	}
	w.found[f.path] = f
	for _, included := range f.includes {
		w.include(filepath.Dir(f.path), included)
	}
}

func (w *walk) include(from string, included include) {
	if included.quoted || filepath.IsAbs(included.name) {
		w.visit(under(from, included.name))
	}
	if w.searched[included.name] {
		return
	}
	w.searched[included.name] = true
	for _, folder := range w.folders {
		w.visit(under(folder, included.name))
	}
}

// under does not clean the path, because a .. after a link does not lead to where the names suggest.
func under(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return folder + string(filepath.Separator) + name
}

func (s *Snapshot) read(path string) *file {
	load, ok := s.files.Load(path)
	if !ok {
		load, _ = s.files.LoadOrStore(path, sync.OnceValue(func() *file { return s.load(path) }))
	}
	return load.(func() *file)()
}

// directive matches the ends of #include "a.h", #include_next <a.h> and __has_include(<a.h>).
var directive = regexp.MustCompile(`include(?:_next)?[ \t]*\(?[ \t]*([<"])([^>"\n]+)`)

func (s *Snapshot) load(path string) *file {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if clean := cleaned(path); clean != path {
		return s.read(clean)
	}
	data, err := input.Read(path)
	if err != nil {
		return &file{path: path, hash: fmt.Sprint(info.Size(), info.Mode(), info.ModTime().UnixNano())}
	}
	f := &file{path: path, hash: model.Hash(string(data))}
	for _, m := range directive.FindAllSubmatch(data, -1) {
		f.includes = append(f.includes, include{name: string(m[2]), quoted: m[1][0] == '"'})
	}
	return f
}

func cleaned(path string) string {
	if strings.Contains(path, "..") {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return resolved
		}
	}
	return filepath.Clean(path)
}

// searchPath lists the folders in which a header may be found. The compiler's own are left to the known headers.
func searchPath(u clang.Unit) []string {
	var folders []string
	for _, flag := range u.Flags {
		for _, prefix := range []string{"-I", "-iquote", "-isystem", "-idirafter"} {
			if folder, ok := strings.CutPrefix(flag, prefix); ok {
				folders = append(folders, folder)
			}
		}
		for _, prefix := range []string{"--sysroot=", "-isysroot"} {
			if root, ok := strings.CutPrefix(flag, prefix); ok {
				folders = append(folders, root+"/include", root+"/usr/include")
			}
		}
	}
	for _, variable := range []string{"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"} {
		folders = append(folders, filepath.SplitList(os.Getenv(variable))...)
	}
	for i, folder := range folders {
		folders[i] = under(u.Dir, folder)
	}
	return append(folders, "/usr/local/include", "/usr/include")
}

// forcedIncludes reads -include and -imacros as clang.Clean spells them.
func forcedIncludes(flags []string) []string {
	var names []string
	for i, flag := range flags {
		if name, ok := strings.CutPrefix(flag, "-imacros"); ok {
			names = append(names, name)
		}
		if flag == "-include" && i+2 < len(flags) {
			names = append(names, flags[i+2])
		}
	}
	return names
}
