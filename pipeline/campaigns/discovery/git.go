package discovery

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing/fstest"

	"auditdesk/pipeline/shared/input"
)

// maxTreeBytes bounds a campaign that is read from git, which is held in memory whole.
const maxTreeBytes = 4 * input.MaxFileSize

// git runs a command that only reads, and never fetches.
func git(ctx context.Context, dir, stdin string, args ...string) ([]byte, error) {
	command := exec.CommandContext(ctx, "git", args...)
	command.Dir = dir
	command.Stdin = strings.NewReader(stdin)
	for _, variable := range os.Environ() {
		// A git hook sets these, and they would point every folder at its repository.
		if name, _, _ := strings.Cut(variable, "="); name != "GIT_DIR" && name != "GIT_WORK_TREE" {
			command.Env = append(command.Env, variable)
		}
	}
	command.Env = append(command.Env, "LC_ALL=C", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	out, err := command.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		first, _, _ := strings.Cut(string(exit.Stderr), "\n")
		return nil, fmt.Errorf("git %s: %s", args[0], cmp.Or(strings.TrimPrefix(first, "fatal: "), exit.Error()))
	}
	return out, err
}

// object is a line of git ls-tree.
type object struct {
	mode, id, path string
	size           int
}

func listTree(ctx context.Context, repo, tree string, flags ...string) ([]object, error) {
	out, err := git(ctx, repo, "", append(append([]string{"ls-tree", "-r", "-z"}, flags...), tree)...)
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
		blobs, total = append(blobs, o), total+o.size
		ids.WriteString(o.id + "\n")
	}
	if total > maxTreeBytes {
		return nil, fmt.Errorf("is larger than the limit of %d MiB for a campaign on a branch", maxTreeBytes>>20)
	}
	out, err := git(ctx, s.repo, ids.String(), "cat-file", "--batch")
	if err != nil {
		return nil, err
	}
	for _, o := range blobs {
		head, rest, _ := bytes.Cut(out, []byte("\n"))
		if string(head) != fmt.Sprintf("%s blob %d", o.id, o.size) || len(rest) <= o.size {
			return nil, fmt.Errorf("git does not have %s", o.path)
		}
		files[o.path], out = &fstest.MapFile{Data: rest[:o.size]}, rest[o.size+1:]
	}
	return files, nil
}
