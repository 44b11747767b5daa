// Package cargo runs the user's cargo on someone else's crate.
//
// A crate can run code through its build scripts and macros, and name programs in .cargo/config.toml and rust-toolchain.toml.
// Cargo finds those two files from its current folder. So what has to run unconfined, to resolve and download
// the dependencies, starts far from the crate and compiles nothing; and what compiles runs in the sandbox.
package cargo

import (
	"cmp"
	"context"
	"encoding/json"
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

// Cargo is the installed cargo, with one toolchain.
type Cargo struct {
	Path string
	// toolchain is an argument such as +nightly, or none for the user's default.
	toolchain []string
	outside   installed.Outside
}

// Find looks for cargo on PATH. The toolchain may be empty.
func Find(toolchain string, outside installed.Outside) (*Cargo, error) {
	path, err := outside.Find("cargo")
	c := &Cargo{Path: path, outside: outside}
	if toolchain != "" {
		c.toolchain = []string{"+" + toolchain}
	}
	return c, err
}

// Command returns the words that start cargo with these arguments.
func (c *Cargo) Command(args ...string) []string {
	return slices.Concat([]string{c.Path}, c.toolchain, args)
}

var quietEnv = []string{"RUSTUP_AUTO_INSTALL=0", "CARGO_TERM_COLOR=never"}

// Run starts cargo unconfined, where it reads the user's settings and none of a crate's. Its error is cargo's first.
func (c *Cargo) Run(ctx context.Context, env []string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, c.Path, c.Command(args...)[1:]...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = installed.NeutralDir(), &stderr
	cmd.Env = slices.Concat(c.outside.Environ(), quietEnv, env)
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

// Quote returns a string of TOML.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes, and TOML reads it as JSON does.
	return string(quoted)
}

func rustupHome() string {
	home, _ := os.UserHomeDir() // Without one, the variable has to name the folder.
	return cmp.Or(os.Getenv("RUSTUP_HOME"), filepath.Join(home, ".rustup"))
}
