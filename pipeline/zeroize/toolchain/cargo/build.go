package cargo

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/sandbox"
)

// Build is what a build has left.
type Build struct {
	// Records has every crate that compiled, by its ID.
	Records map[string]*Record
	// Failure is nil if all did. Errors has the compiler's first for each package, by its manifest.
	Failure error
	Errors  map[string]string
	// Local are the folders of the packages in the audited tree or beside it that are no members of the workspace.
	Local []string
}

// RefusedError says that a build failed after the sandbox had stopped something.
type RefusedError struct{ error }

// Crates returns the library and the programs of a package, in that order.
func (b *Builder) Crates(build *Build, p *Package) []*Record {
	var library, programs []*Record
	for _, r := range slices.SortedFunc(maps.Values(build.Records), func(a, b *Record) int { return strings.Compare(a.Crate, b.Crate) }) {
		switch {
		case !r.Primary || b.Original(r, r.Package) != p.Dir():
		case r.Program:
			programs = append(programs, r)
		default:
			library = append(library, r)
		}
	}
	return append(library, programs...)
}

// Last returns the records of the last build. One that cannot be read is left out, and so its crate counts as not built.
func (b *Builder) Last() *Build {
	build := &Build{Records: map[string]*Record{}, Errors: map[string]string{}}
	root, err := os.OpenRoot(b.Dir)
	if err != nil {
		return build
	}
	defer root.Close()
	names, _ := fs.Glob(root.FS(), recordsName+"/*.json") // The pattern is well formed.
	for _, name := range names {
		var r Record
		if data, err := input.ReadFS(root.FS(), name, name); err == nil && json.Unmarshal(data, &r) == nil && len(r.Sources) > 0 {
			build.Records[r.ID()] = &r
		}
	}
	return build
}

// OpenMIR follows no link out of the Builder's folder.
func (b *Builder) OpenMIR(r *Record) (*os.File, error) {
	root, err := os.OpenRoot(b.Dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	name := paths.Relative(b.Dir, r.Output+".mir")
	// Opening a named pipe would block.
	if info, err := root.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("rustc has left no MIR")
	}
	return root.Open(name)
}

// message is a line of cargo's --message-format=json.
type message struct {
	Package  string `json:"package_id"`
	Manifest string `json:"manifest_path"`
	Message  struct {
		Level    string `json:"level"`
		Rendered string `json:"rendered"`
	} `json:"message"`
}

func (build *Build) read(b *Builder, result sandbox.Result, messages io.Reader) {
	first := ""
	for lines := json.NewDecoder(messages); ; {
		var m message
		if lines.Decode(&m) != nil {
			break
		}
		manifest := b.Original(&Record{}, m.Manifest)
		isLocal := strings.Contains(m.Package, "path+") || paths.Inside(b.tree(), m.Manifest)
		if m.Manifest != "" && isLocal && b.Workspace.memberIn(filepath.Dir(manifest)) == nil {
			build.Local = append(build.Local, filepath.Dir(manifest))
		}
		if strings.HasPrefix(m.Message.Level, "error") {
			build.Errors[manifest] = cmp.Or(build.Errors[manifest], b.tidy(m.Message.Rendered))
			first = cmp.Or(first, build.Errors[manifest])
		}
	}
	switch {
	case result.Exited(0):
	case len(result.Refused) > 0:
		build.Failure = RefusedError{errors.New(b.tidy("cargo " + result.Ending()))}
	default:
		build.Failure = errors.New(cmp.Or(first, b.tidy(FirstError(result.Output)), "cargo "+result.Ending()))
	}
}

// tidy takes the paths of our own folders out of a message.
func (b *Builder) tidy(text string) string {
	return strings.TrimSpace(strings.NewReplacer(b.tree()+"/", "", b.tree(), ".", b.Dir+"/", "").Replace(text))
}

// reusableName is a file that says for what the target folder can be used again.
const reusableName = "reusable"

func (b *Builder) reuseKey() string {
	return model.Hash(b.Version, b.Dir, b.Top, strings.Join(mirFlags, " "))
}

// keep marks the compiled dependencies for the next build, unless cargo would go by file times to tell whether one has changed.
func (b *Builder) keep(build *Build) error {
	if len(build.Local) > 0 || b.Unconfined {
		return nil
	}
	return store.Replace(b.Dir, model.File{Path: reusableName, Data: []byte(b.reuseKey())})
}

// clear removes what may not be used again. An old target folder holds programs that cargo runs, so no unconfined build gets one.
func (b *Builder) clear() error {
	key, _ := input.ReadIn(b.Dir, reusableName) // Without the file, nothing is kept.
	if info, err := os.Lstat(b.Dir); err != nil || !info.IsDir() || b.Unconfined || string(key) != b.reuseKey() {
		if err := errors.Join(os.RemoveAll(b.Dir), os.MkdirAll(b.Dir, 0o700)); err != nil {
			return err
		}
	}
	root, err := os.OpenRoot(b.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	err = errors.Join(root.RemoveAll(reusableName), root.MkdirAll(recordsName, 0o700))
	for id, r := range b.Last().Records {
		if paths.Inside(b.tree(), r.Package) {
			err = errors.Join(err, root.Remove(path.Join(recordsName, id+".json")))
		}
	}
	return err
}
