// Package clang finds the compiler and runs it on a unit with that unit's own flags, never through a shell.
// It also runs a project's gcc, whose command line is nearly the same.
package clang

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/paths"
	"auditdesk/pipeline/zeroize/toolchain/installed"
)

// The major versions whose IR the analyser is tested on. Newer ones are accepted.
const (
	Oldest = 14
	Newest = 19
)

// MaxOutput bounds what one run of the compiler may print.
const MaxOutput = 1 << 30

// Compiler is one installed clang or gcc. It is safe for concurrent use.
type Compiler struct {
	Path string
	// GCC is set for a gcc, which gives machine code and no IR.
	GCC   bool
	Major int
	// Version is all that it answers to --version.
	Version string
	release string
	outside installed.Outside
	env     []string
	// refused holds the flags that this clang has turned down, so that each costs one failed run.
	refused *sync.Map
	// confinement is set in a compiler that Confined has returned.
	confinement *confinement
}

var (
	// Debian clang version 14.0.6
	clangVersion = regexp.MustCompile(`clang version ((\d+)[\d.]*)`)
	// arm-none-eabi-gcc (15:12.2.rel1-1) 12.2.1 20221205
	gccVersion = regexp.MustCompile(`(?s)^[^\n]*\) ((\d+)[\d.]*).*Free Software Foundation`)
)

// Open asks the program at a path which compiler it is.
func Open(ctx context.Context, path string, outside installed.Outside) (*Compiler, error) {
	c := &Compiler{Path: path, outside: outside, env: append(outside.Environ(), "LC_ALL=C"), refused: new(sync.Map)}
	var err error
	if c.Version, err = c.Run(ctx, installed.NeutralDir(), "", "--version"); err != nil {
		return nil, err
	}
	m := clangVersion.FindStringSubmatch(c.Version)
	if m == nil {
		m, c.GCC = gccVersion.FindStringSubmatch(c.Version), true
	}
	if m == nil {
		return nil, errors.New("it answers --version as neither gcc nor clang does")
	}
	c.release = m[1]
	c.Major, _ = strconv.Atoi(m[2])
	return c, nil
}

// String names the compiler and its release, as in "gcc 12.2.0" or "avr-gcc 5.4.0".
func (c *Compiler) String() string {
	if !c.GCC {
		return "clang " + c.release
	}
	if m := driver.FindStringSubmatch(filepath.Base(c.Path)); m != nil && m[1] != "" {
		return m[1] + "-gcc " + c.release
	}
	return "gcc " + c.release
}

// Find returns the clang that the configuration names or, if that is empty, the first one on PATH.
// No program or library is looked for in the untrusted folders: the audited tree and the work directory.
func Find(ctx context.Context, configured string, untrusted ...string) (*Compiler, error) {
	if configured != "" {
		return probe(ctx, configured, untrusted)
	}
	c, first := probe(ctx, "clang", untrusted)
	for major := Newest; c == nil && major >= Oldest; major-- {
		c, _ = probe(ctx, "clang-"+strconv.Itoa(major), untrusted)
	}
	if c == nil {
		return nil, first
	}
	return c, nil
}

func probe(ctx context.Context, name string, outside installed.Outside) (*Compiler, error) {
	fail := func(cause string, err error) (*Compiler, error) {
		remedy := fmt.Sprintf("Install clang %d or newer, or name it with the configuration key clang", Oldest)
		return nil, &model.Problem{File: name, Cause: cause, Remedy: remedy, Err: err}
	}
	path, err := outside.Find(name)
	if err != nil {
		return fail("was not found", err)
	}
	c, err := Open(ctx, path, outside)
	if err != nil || c.GCC {
		return fail("does not answer --version as clang does", errors.Join(err, ctx.Err()))
	}
	if c.Major < Oldest {
		return fail(fmt.Sprintf("is version %d, which is too old", c.Major), nil)
	}
	return c, nil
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
	return "the compiler failed: " + f.Err.Error()
}

func (f *Failure) Unwrap() error { return f.Err }

// Run starts the compiler in dir with exactly these arguments and returns its standard output.
// The error is the context's if that has ended, and otherwise a *Failure.
func (c *Compiler) Run(ctx context.Context, dir, stdin string, args ...string) (string, error) {
	if c.confinement != nil {
		return c.runConfined(ctx, dir, stdin, args)
	}
	stdout, _, err := c.start(ctx, c.Path, dir, stdin, args)
	return stdout, err
}

// Tool runs one of the programs that come with the compiler, such as objdump. It is not confined.
func (c *Compiler) Tool(ctx context.Context, name string, args ...string) (string, error) {
	program, err := c.program(ctx, name)
	if err != nil {
		return "", err
	}
	stdout, _, err := c.start(ctx, program, installed.NeutralDir(), "", args)
	return stdout, err
}

// program returns the path of a program that the compiler would run.
func (c *Compiler) program(ctx context.Context, name string) (string, error) {
	out, err := c.Run(ctx, installed.NeutralDir(), "", "-print-prog-name="+name)
	if err != nil {
		return "", err
	}
	return c.outside.Find(strings.TrimSpace(out))
}

func (c *Compiler) start(ctx context.Context, program, dir, stdin string, args []string) (output, messages string, err error) {
	cmd := exec.CommandContext(ctx, program, args...)
	stdout := &capped{limit: MaxOutput}
	var stderr bytes.Buffer
	cmd.Dir, cmd.Env = dir, c.env
	cmd.Stdout, cmd.Stderr = stdout, &stderr
	cmd.WaitDelay = time.Second
	if stdin != "" {
		cmd.Stdin = strings.NewReader(stdin)
	}
	err = cmd.Run()
	switch {
	case ctx.Err() != nil:
		return "", "", ctx.Err()
	case stdout.full:
		return "", "", &Failure{Err: errTooLong}
	case err != nil:
		return "", "", &Failure{Stderr: c.withoutOtherFiles(dir, stderr.String()), Err: err}
	}
	return stdout.text.String(), stderr.String(), nil
}

// diagnostic matches the start of a message, and captures its file:
//
//	../keys/a.c:3:14: fatal error: 'a.h' file not found
var diagnostic = regexp.MustCompile(`(?m)^(\S.*?):\d+:\d+: (?:fatal )?error: `)

// withoutOtherFiles cuts the compiler's messages short at the first about a file that is neither source nor the project's.
// They quote it, so #include "/home/you/.netrc" would bring that file into the report.
func (c *Compiler) withoutOtherFiles(dir, stderr string) string {
	for _, at := range diagnostic.FindAllStringSubmatchIndex(stderr, -1) {
		file := paths.Real(paths.Absolute(dir, stderr[at[2]:at[3]]))
		if _, err := os.Stat(file); err == nil && !IsSource(file) && !c.outside.Excludes(file) {
			return stderr[:at[1]] + "this file is included, and is no C or C++\n"
		}
	}
	return stderr
}

var errTooLong = fmt.Errorf("its output is larger than the limit of %d MiB", MaxOutput>>20)

// capped is a buffer that fails once it is full.
type capped struct {
	text  strings.Builder
	limit int
	full  bool
}

func (w *capped) Write(p []byte) (int, error) {
	if w.text.Len()+len(p) > w.limit {
		w.full = true
		return 0, errTooLong
	}
	return w.text.Write(p)
}

// Flags returns the unit's flags less those that this clang has refused so far, and with warnings off:
// newer versions make errors of some that gcc lets pass. They are meant to be used in u.Dir.
func (c *Compiler) Flags(u Unit) []string {
	if c.GCC {
		return gccFlags(u)
	}
	flags := slices.DeleteFunc(slices.Concat(u.Flags, u.System), func(flag string) bool {
		_, refused := c.refused.Load(flag)
		return refused
	})
	return append(flags, "-Wno-everything", "-fno-crash-diagnostics", "-fno-color-diagnostics")
}

// Compile runs the compiler on the unit, with extra after the unit's own flags, and returns its standard output.
// Extra has to name the output: "-o", "-" or a file outside the audited tree.
// A flag of the unit that this clang does not know is dropped, and the run repeated.
func (c *Compiler) Compile(ctx context.Context, u Unit, extra ...string) (string, error) {
	for {
		flags := c.Flags(u)
		out, err := c.Run(ctx, u.Dir, "", slices.Concat(flags, extra, []string{"-x", u.Language, u.File})...)
		failure, failed := errors.AsType[*Failure](err)
		if !failed || !c.dropRefused(failure.Stderr, flags, u.Flags) && !c.grantHeaders(ctx, u) {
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
	// refusal matches a line such as:
	//
	//	clang: error: unknown argument: '-mpreferred-stack-boundary=4'
	refusal = regexp.MustCompile(`(?m)^(?:\S+: )?error: (?:unknown|unsupported|invalid|the clang compiler does not support) .*$`)
	quoted  = regexp.MustCompile(`'([^']+)'`)
)

// dropRefused notes which of the unit's own machine and feature flags the driver turned down, and reports whether any.
func (c *Compiler) dropRefused(stderr string, used, own []string) (dropped bool) {
	for _, line := range refusal.FindAllString(stderr, -1) {
		line, _, _ = strings.Cut(line, "did you mean")
		for _, m := range quoted.FindAllStringSubmatch(line, -1) {
			for _, flag := range used {
				optional := strings.HasPrefix(flag, "-m") || strings.HasPrefix(flag, "-f")
				if optional && slices.Contains(own, flag) && names(m[1], flag) {
					c.refused.Store(flag, true)
					dropped = true
				}
			}
		}
	}
	return dropped
}

// names reports whether a word that clang quotes is a flag such as -mtune=intel, its value or its name.
func names(word, flag string) bool {
	return flag == word || strings.HasSuffix(flag, "="+word) || strings.HasSuffix(word, "=") && strings.HasPrefix(flag, word)
}
