package tree

import (
	"context"
	"io/fs"
	"path"

	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/parallel"
)

// File is a file that Each has reached. It can be read only during that call.
type File struct {
	// Index is its place among the names.
	Index  int
	Path   string
	folder fs.FS
	name   string
}

// Read returns the file's bytes.
func (f File) Read() ([]byte, error) { return input.ReadFS(f.folder, f.name, f.Path) }

// Size is 0 for a file that is not there.
func (f File) Size() int64 {
	info, err := fs.Stat(f.folder, f.name)
	if err != nil {
		return 0
	}
	return info.Size()
}

// maxBatch keeps all cores busy in a tree with one large folder.
const maxBatch = 16

// Each visits files on all cores, as parallel.Each does. A confined read opens every folder on the way to its file,
// so neighbours go in batches that open their folder once.
func (t *Tree) Each(ctx context.Context, names []string, worker func() func(File)) error {
	var starts []int
	for i, name := range names {
		if i == 0 || i-starts[len(starts)-1] == maxBatch || path.Dir(name) != path.Dir(names[i-1]) {
			starts = append(starts, i)
		}
	}
	starts = append(starts, len(names))
	return parallel.Each(ctx, len(starts)-1, func() func(int) {
		visit := worker()
		return func(batch int) {
			folder, err := t.root.OpenRoot(path.Dir(names[starts[batch]]))
			if err == nil {
				defer folder.Close()
			}
			for i := starts[batch]; i < starts[batch+1] && ctx.Err() == nil; i++ {
				if err == nil {
					visit(File{i, names[i], folder.FS(), path.Base(names[i])})
				} else {
					// Reading it from the top gives the error.
					visit(File{i, names[i], t.root.FS(), names[i]})
				}
			}
		}
	})
}
