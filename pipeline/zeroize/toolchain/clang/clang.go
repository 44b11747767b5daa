// Package clang finds the compiler and runs it on a unit with that unit's own flags, never through a shell.
package clang

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"auditdesk/model"
)

// The major versions whose IR the analyser is tested on. Newer ones are accepted.
const (
	Oldest = 14
	Newest = 19
)

// MaxOutput bounds what one run of the compiler may print.
const MaxOutput = 1 << 30

// Compiler is one installed clang. It is safe for concurrent use.
type Compiler struct {
	Path  string
	Major int
	// refused holds the flags that this clang has turned down, so that each costs one failed run.
	refused sync.Map
}

var version = regexp.MustCompile(`clang version (\d+)`)

// Find returns the clang that the configuration names or, if that is empty, the first one on PATH.
func Find(ctx context.Context, configured string) (*Compiler, error) {
	if configured != "" {
		return probe(ctx, configured)
	}
	c, first := probe(ctx, "clang")
	for major := Newest; c == nil && major >= Oldest; major-- {
		c, _ = probe(ctx, "clang-"+strconv.Itoa(major))
	}
	if c == nil {
		return nil, first
	}
	return c, nil
}

func probe(ctx context.Context, name string) (*Compiler, error) {
	fail := func(cause string, err error) (*Compiler, error) {
		remedy := fmt.Sprintf("Install clang %d or newer, or name it with the configuration key clang", Oldest)
		return nil, &model.Problem{File: name, Cause: cause, Remedy: remedy, Err: err}
	}
	path, err := exec.LookPath(name)
	if err == nil {
		// Units are compiled from their own folders.
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return fail("was not found", err)
	}
	out, err := exec.CommandContext(ctx, path, "--version").Output()
	m := version.FindSubmatch(out)
	if err != nil || m == nil {
		return fail("does not answer --version as clang does", errors.Join(err, ctx.Err()))
	}
	major, _ := strconv.Atoi(string(m[1]))
	if major < Oldest {
		return fail(fmt.Sprintf("is version %d, which is too old", major), nil)
	}
	return &Compiler{Path: path, Major: major}, nil
}

// Failure is a run of the compiler that ended in an error.
type Failure struct {
	// Stderr is all that the compiler said.
	Stderr string
	Err    error
}

// Error returns the compiler's first error line.
func (f *Failure) Error() string {
	for line := range strings.Lines(f.Stderr) {
		if strings.Contains(line, "error:") {
			return strings.TrimSpace(line)
		}
	}
	return "clang failed: " + f.Err.Error()
}

func (f *Failure) Unwrap() error { return f.Err }

// Run starts clang in dir with exactly these arguments and returns its standard output.
// The error is the context's if that has ended, and otherwise a *Failure.
func (c *Compiler) Run(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, c.Path, args...)
	stdout := &capped{limit: MaxOutput}
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, stdout, &stderr, time.Second
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case stdout.full:
		return "", &Failure{Err: errTooLong}
	case err != nil:
		return "", &Failure{Stderr: stderr.String(), Err: err}
	}
	return stdout.text.String(), nil
}

var errTooLong = fmt.Errorf("its output is larger than the limit of %d MiB", MaxOutput>>20)

type capped struct {
	text  strings.Builder
	limit int
	full  bool
}

func (w *capped) Write(p []byte) (int, error) {
	if w.full = w.text.Len()+len(p) > w.limit; w.full {
		return 0, errTooLong
	}
	return w.text.Write(p)
}

// Flags returns the unit's flags less those that this clang has refused so far, and with warnings off:
// newer versions make errors of some that gcc lets pass. They are meant to be used in u.Dir.
func (c *Compiler) Flags(u Unit) []string {
	flags := slices.DeleteFunc(slices.Clone(u.Flags), func(flag string) bool {
		_, refused := c.refused.Load(flag)
		return refused
	})
	return append(flags, "-Wno-everything", "-fno-crash-diagnostics", "-fno-color-diagnostics")
}

// Compile runs clang on the unit, with extra after the unit's own flags, and returns its standard output.
// Extra has to name the output: "-o", "-" or a file outside the audited tree.
// A flag of the unit that this clang does not know is dropped, and the run repeated.
func (c *Compiler) Compile(ctx context.Context, u Unit, extra ...string) (string, error) {
	for {
		flags := c.Flags(u)
		out, err := c.Run(ctx, u.Dir, "", slices.Concat(flags, extra, []string{"-x", u.Language, u.File})...)
		failure, failed := errors.AsType[*Failure](err)
		if !failed || !c.learn(failure.Stderr, flags, u.Flags) {
			return out, err
		}
	}
}

// IR returns the unit's LLVM IR at a level such as "O0", with full debug information.
func (c *Compiler) IR(ctx context.Context, u Unit, level string, extra ...string) (string, error) {
	args := []string{"-" + level, "-g", "-fno-discard-value-names", "-S", "-emit-llvm", "-o", "-"}
	return c.Compile(ctx, u, append(args, extra...)...)
}

var (
	refusal = regexp.MustCompile(`(?m)^(?:\S+: )?error: (?:unknown|unsupported|invalid|the clang compiler does not support) .*$`)
	quoted  = regexp.MustCompile(`'([^']+)'`)
)

// learn notes which of the unit's machine and feature flags the driver turned down, and reports whether any.
func (c *Compiler) learn(stderr string, used, own []string) bool {
	learned := false
	for _, line := range refusal.FindAllString(stderr, -1) {
		line, _, _ = strings.Cut(line, "did you mean")
		for _, m := range quoted.FindAllStringSubmatch(line, -1) {
			for _, flag := range used {
				optional := strings.HasPrefix(flag, "-m") || strings.HasPrefix(flag, "-f")
				if optional && slices.Contains(own, flag) && (flag == m[1] || strings.HasSuffix(flag, "="+m[1]) ||
					strings.HasSuffix(m[1], "=") && strings.HasPrefix(flag, m[1])) {
					c.refused.Store(flag, true)
					learned = true
				}
			}
		}
	}
	return learned
}
