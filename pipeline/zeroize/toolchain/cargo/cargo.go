// Package cargo runs the user's cargo on someone else's crate.
//
// A crate can run code through its build scripts and macros, and name programs in .cargo/config.toml and rust-toolchain.toml.
// Cargo finds those two files from its current folder. So what has to run unconfined, to resolve and download
// the dependencies, starts far from the crate and compiles nothing; and what compiles runs in the sandbox.
package cargo

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// The names of a crate's files.
const (
	ManifestName = "Cargo.toml"
	LockName     = "Cargo.lock"
)

// Cargo is the installed cargo, with the user's default toolchain.
type Cargo struct {
	Path    string
	outside installed.Outside
}

// Find looks for cargo on PATH.
func Find(outside installed.Outside) (*Cargo, error) {
	path, err := outside.Find("cargo")
	return &Cargo{Path: path, outside: outside}, err
}

var quietEnv = []string{"RUSTUP_AUTO_INSTALL=0", "CARGO_TERM_COLOR=never"}

// Run starts cargo unconfined, where it reads the user's settings and none of a crate's. Its error is cargo's first.
func (c *Cargo) Run(ctx context.Context, args ...string) (string, error) {
	return c.ask(ctx, c.Path, args...)
}

func (c *Cargo) ask(ctx context.Context, program string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = installed.NeutralDir(), &stderr
	cmd.Env = slices.Concat(c.outside.Environ(), quietEnv)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if err != nil {
		return "", errors.New(cmp.Or(FirstError(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// FirstError returns the first line of cargo's or the compiler's output that reports an error, or "".
// Where cargo lists causes, the deepest follows.
func FirstError(output string) string {
	const heading = "\nCaused by:\n"
	var cause string
	if i := strings.LastIndex(output, heading); i >= 0 {
		cause, _, _ = strings.Cut(output[i+len(heading):], "\n")
		cause = ": " + strings.TrimSpace(cause)
	}
	for line := range strings.Lines(output) {
		if strings.HasPrefix(line, "error") || strings.Contains(line, ": error") {
			return strings.TrimSpace(line) + cause
		}
	}
	return ""
}

// Toolchain is the rustc that goes with a cargo.
type Toolchain struct {
	*Cargo
	// Version is all that rustc -vV prints. Release and Host are two of its lines.
	Version, Release, Host string
	Rustc, sysroot         string
}

// FindToolchain looks for cargo and rustc on PATH.
func FindToolchain(ctx context.Context, outside installed.Outside) (t *Toolchain, err error) {
	t = &Toolchain{}
	if t.Cargo, err = Find(outside); err != nil {
		return nil, err
	}
	if t.Rustc, err = outside.Find("rustc"); err != nil {
		return nil, err
	}
	if t.sysroot, err = t.ask(ctx, t.Rustc, "--print", "sysroot"); err != nil {
		return nil, err
	}
	// What is on PATH may be rustup, which would look for a rust-toolchain.toml in the crate.
	if direct, err := exec.LookPath(filepath.Join(t.sysroot, "bin", "rustc")); err == nil {
		t.Rustc = direct
	}
	t.Version, err = t.ask(ctx, t.Rustc, "-vV")
	for line := range strings.Lines(t.Version) {
		switch name, value, _ := strings.Cut(strings.TrimSpace(line), ": "); name {
		case "release":
			t.Release = value
		case "host":
			t.Host = value
		}
	}
	return t, err
}

func rustupHome() string {
	home, _ := os.UserHomeDir() // Without one, the variable has to name the folder.
	return cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup"))
}
