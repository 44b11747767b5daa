package rust

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/input"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/shared/store"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// The limits of a confined cargo check. The memory is the address space of each process.
const (
	checkTimeout = time.Hour
	checkMemory  = 32 << 30
)

// build keeps the target folder and the lock file, which cargo would make or update, out of the audited tree.
type build struct {
	scratch string
	// workspace is the folder of the workspace's manifest.
	workspace string
	// lockFlags make cargo use the copy of the lock file.
	lockFlags []string
}

// prepare starts from an empty folder: an old target folder holds programs that cargo would run.
func (c *checker) prepare(ctx context.Context) (build, error) {
	b := build{scratch: c.Dir.Join("cargo")}
	if err := errors.Join(os.RemoveAll(b.scratch), os.Mkdir(b.scratch, 0o700)); err != nil {
		return b, input.Explain(b.scratch, err)
	}
	root, err := c.cargo.Run(ctx, nil, "locate-project", "--workspace", "--message-format", "plain", "--manifest-path", c.manifest)
	if err != nil {
		return b, err
	}
	b.workspace = filepath.Dir(root)
	b.lockFlags = c.lockFlags(ctx, filepath.Join(b.scratch, cargo.LockName))
	pinned, err := input.ReadIn(b.workspace, cargo.LockName)
	if errors.Is(err, fs.ErrNotExist) {
		return b, nil
	}
	if err != nil {
		return b, err
	}
	return b, store.Replace(b.scratch, model.File{Path: cargo.LockName, Data: pinned})
}

// lockFlags picks one of the two ways that cargo has had to move the lock file. One that knows neither refuses the -Z flag.
func (c *checker) lockFlags(ctx context.Context, lock string) []string {
	help, _ := c.cargo.Run(ctx, nil, "check", "--help") // The check itself reports a cargo that fails.
	if strings.Contains(help, "--lockfile-path") {
		return []string{"-Zunstable-options", "--lockfile-path", lock}
	}
	return []string{"-Zlockfile-path", "--config", "resolver.lockfile-path=" + cargo.Quote(lock)}
}

// checkArgs are the arguments of cargo check. They name the crate's own settings, which may hold flags and vendored sources.
func (c *checker) checkArgs(b build) []string {
	args := []string{"check", "--manifest-path", c.manifest, "--message-format", "short"}
	settings := slices.Concat(cargo.FilesAbove(c.manifest, ".cargo/config.toml"), cargo.FilesAbove(c.manifest, ".cargo/config"))
	// The last file wins, and has to be the nearest.
	for _, file := range slices.Backward(settings) {
		if paths.Inside(c.Repo, file) || paths.Inside(b.workspace, file) {
			args = append(args, "--config", file)
		}
	}
	return append(args, b.lockFlags...)
}

func (c *checker) checkUnconfined(ctx context.Context) error {
	b, err := c.prepare(ctx)
	if err != nil {
		return err
	}
	target := filepath.Join(b.scratch, "target")
	_, err = c.cargo.Run(ctx, []string{"CARGO_BUILD_BUILD_DIR=" + target}, append(c.checkArgs(b), "--target-dir", target)...)
	return err
}

func (c *checker) checkConfined(ctx context.Context) error {
	b, err := c.prepare(ctx)
	if err != nil {
		return err
	}
	box := sandbox.Command{
		Dir: b.scratch, StartIn: installed.NeutralDir(), Args: c.cargo.Command(c.checkArgs(b)...),
		Readable: append(cargo.FilesAbove(c.manifest, cargo.ManifestName), filepath.Dir(c.manifest), b.workspace),
		Timeout:  checkTimeout, Memory: checkMemory,
	}
	if paths.Inside(c.Repo, c.manifest) {
		box.Readable = append(box.Readable, c.Repo)
	}
	c.cargo.Confine(&box)
	// A crate that has vendored its dependencies passes although they cannot be fetched.
	notSupplied := c.cargo.Supply(ctx, &box, c.manifest, b.lockFlags...)
	result, err := sandbox.Run(ctx, box)
	if err != nil || result.Exited(0) {
		return err
	}
	if len(result.Refused) > 0 {
		return analyze.Warning{Detail: "does not pass confined: cargo " + result.Ending(), Remedy: ifTrusted}
	}
	return cmp.Or(notSupplied, errors.New(cmp.Or(cargo.FirstError(result.Output), "cargo "+result.Ending())))
}
