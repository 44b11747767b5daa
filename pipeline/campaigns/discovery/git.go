package discovery

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"testing/fstest"

	"auditdesk/pipeline/shared/git"
	"auditdesk/pipeline/shared/input"
)

// maxTreeBytes bounds a campaign that is read from git, which is held in memory whole.
const maxTreeBytes = 4 * input.MaxFileSize

// object is a line of git ls-tree.
type object struct {
	mode, id, path string
	size           int
}

func listTree(ctx context.Context, repo, tree string, flags ...string) ([]object, error) {
	out, err := git.Run(ctx, repo, append(append([]string{"ls-tree", "-r", "-z"}, flags...), tree)...)
	var objects []object
	for line := range strings.SplitSeq(string(out), "\x00") {
		meta, path, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(meta); len(fields) >= 3 {
			o := object{mode: fields[0], id: fields[2], path: path}
			if len(fields) > 3 {
				o.size, _ = strconv.Atoi(fields[3]) // A submodule has "-".
			}
			objects = append(objects, o)
		}
	}
	return objects, err
}

// Files reads a campaign on a branch from git's objects, without a checkout.
func (s Source) Files(ctx context.Context) (fs.FS, error) {
	objects, err := listTree(ctx, s.repo, s.tree, "-l")
	if err != nil {
		return nil, err
	}
	files := fstest.MapFS{}
	var blobs []object
	var ids strings.Builder
	total := 0
	for _, o := range objects {
		if !strings.HasPrefix(o.mode, "100") {
			files[o.path] = &fstest.MapFile{Mode: fs.ModeIrregular} // A link or a submodule leads nowhere.
			continue
		}
		blobs = append(blobs, o)
		total += o.size
		ids.WriteString(o.id + "\n")
	}
	if total > maxTreeBytes {
		return nil, fmt.Errorf("is larger than the limit of %d MiB for a campaign on a branch", maxTreeBytes>>20)
	}
	out, err := git.RunWithInput(ctx, s.repo, strings.NewReader(ids.String()), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for _, o := range blobs {
		head, rest, _ := bytes.Cut(out, []byte("\n"))
		if string(head) != fmt.Sprintf("%s blob %d", o.id, o.size) || len(rest) <= o.size {
			return nil, fmt.Errorf("git does not have %s", o.path)
		}
		files[o.path] = &fstest.MapFile{Data: rest[:o.size]}
		out = rest[o.size+1:]
	}
	return files, nil
}
