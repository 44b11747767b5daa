package c

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
)

// tree is the audited repository.
type tree struct {
	root *os.Root
	// real is dir without symbolic links; a compile database may spell either.
	dir, real string
	names     sync.Map
}

func openTree(dir string) (*tree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, input.Explain(dir, err)
	}
	t := &tree{root: root, dir: dir}
	if t.real, err = filepath.EvalSymlinks(dir); err != nil {
		t.real = dir
	}
	return t, nil
}

// relative gives a file of the repository relative to it, and any other as it is.
func (t *tree) relative(file string) string {
	if name, ok := t.names.Load(file); ok {
		return name.(string)
	}
	name := paths.Short(t.dir, file)
	if resolved, err := filepath.EvalSymlinks(file); err == nil && filepath.IsAbs(name) {
		if inside := paths.Short(t.real, resolved); !filepath.IsAbs(inside) {
			name = inside
		}
	}
	t.names.Store(file, name)
	return name
}

// audited tells the project's code from that of the system's headers.
func (t *tree) audited(u *unit, file string) bool {
	return file == u.File || file != "" && !filepath.IsAbs(t.relative(file))
}

// shorten takes the repository's own path out of a message.
func (t *tree) shorten(message string) string {
	separator := string(filepath.Separator)
	return strings.NewReplacer(t.dir+separator, "", t.real+separator, "").Replace(message)
}

// reader returns a function that gives a line of a file, or "" if the file is not inside the repository.
// It keeps what it has read, so each unit has its own.
func (t *tree) reader() func(file string, line int) string {
	files := map[string][]string{}
	return func(file string, line int) string {
		lines, ok := files[file]
		if !ok {
			if data, err := input.ReadFS(t.root.FS(), t.relative(file), file); err == nil {
				lines = strings.Split(input.Text(data), "\n")
			}
			files[file] = lines
		}
		if line < 1 || line > len(lines) {
			return ""
		}
		return lines[line-1]
	}
}
