// Package git is the one way to run git. A repository may come from anyone, and its configuration can name
// programs, so git runs with all of those off. It only reads, and never fetches.
package git

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// Error is a git command that ended with a failure.
type Error struct {
	Command string
	// Complaint is the first line that git printed about it, in English.
	Complaint string
}

func (e *Error) Error() string { return "git " + e.Command + ": " + e.Complaint }

// The failures that callers tell apart. Git gives them no exit status of their own.
var (
	ErrNotInstalled  = exec.ErrNotFound
	ErrNoRepository  = errors.New("not a git repository")
	ErrDistrustOwner = errors.New("dubious ownership")
)

// Is lets errors.Is find ErrNoRepository and ErrDistrustOwner.
func (e *Error) Is(target error) bool {
	known := errors.Is(target, ErrNoRepository) || errors.Is(target, ErrDistrustOwner)
	return known && strings.Contains(e.Complaint, target.Error())
}

// Run returns the output of a command on the repository around dir.
// One that compares the work tree needs --ignore-submodules=all, as each submodule has its own configuration.
func Run(ctx context.Context, dir string, args ...string) ([]byte, error) {
	return RunWithInput(ctx, dir, nil, args...)
}

// RunWithInput is Run with a standard input.
func RunWithInput(ctx context.Context, dir string, stdin io.Reader, args ...string) ([]byte, error) {
	out, err := command(ctx, dir, stdin, args).Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		return nil, failure(ctx, args[0], exit, string(exit.Stderr))
	}
	return out, err
}

// Stream is RunWithInput for an output too large to hold. Git is stopped if read returns an error.
func Stream(ctx context.Context, dir string, stdin io.Reader, read func(io.Reader) error, args ...string) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	git := command(running, dir, stdin, args)
	var complaints strings.Builder
	git.Stderr = &complaints
	out, err := git.StdoutPipe()
	if err != nil {
		return err
	}
	if err := git.Start(); err != nil {
		return err
	}
	readErr := read(out)
	if readErr != nil {
		stop()
	}
	_, _ = io.Copy(io.Discard, out)
	err = git.Wait()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed && readErr == nil {
		return failure(ctx, args[0], exit, complaints.String())
	}
	return cmp.Or(ctx.Err(), readErr, err)
}

func command(ctx context.Context, dir string, stdin io.Reader, args []string) *exec.Cmd {
	options := slices.Clone(programsOff)
	if !slices.Contains(objectsOnly, args[0]) {
		options = append(options, driversOff(ctx, dir)...)
	}
	git := exec.CommandContext(ctx, "git", slices.Concat(options, []string{"-C", dir}, args)...)
	git.Stdin = stdin
	git.Env = environment()
	git.WaitDelay = time.Second
	return git
}

func failure(ctx context.Context, name string, exit *exec.ExitError, complaints string) error {
	first, _, _ := strings.Cut(complaints, "\n")
	return cmp.Or[error](ctx.Err(), &Error{Command: name, Complaint: cmp.Or(strings.TrimPrefix(first, "fatal: "), exit.Error())})
}

var programsOff = []string{
	"--no-pager",
	"-c", "core.fsmonitor=false",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "log.showSignature=false",
}

// objectsOnly are the commands that never pass a file through a filter or a diff driver, as we call them.
var objectsOnly = []string{"cat-file", "config", "for-each-ref", "ls-tree", "rev-list", "rev-parse", "worktree"}

// emptyVariable holds the value that turns a driver off.
const emptyVariable = "AUDITDESK_GIT_EMPTY"

// driversOff blanks each filter and diff driver by name, since git has no switch for them all.
func driversOff(ctx context.Context, dir string) (options []string) {
	const drivers = `^(filter\..*\.(clean|smudge|process|required)|diff\.(external|.*\.(command|textconv)))$`
	// It fails where there is none, and where the command itself is about to fail.
	keys, _ := Run(ctx, dir, "config", "-z", "--name-only", "--get-regexp", drivers)
	for key := range strings.SplitSeq(string(keys), "\x00") {
		if key != "" {
			// With -c, an equals sign in a driver's name would end the key.
			options = append(options, "--config-env="+key+"="+emptyVariable)
		}
	}
	return options
}

// redirecting are the variables that would point every folder at one repository. A git hook sets them.
var redirecting = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_IMPLICIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE", "GIT_PREFIX",
	"GIT_OBJECT_DIRECTORY", "GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_NAMESPACE",
	"GIT_CONFIG", "GIT_REPLACE_REF_BASE",
}

func environment() []string {
	kept := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(redirecting, name)
	})
	return append(kept,
		"LC_ALL=C",
		"GIT_OPTIONAL_LOCKS=0",
		"GIT_TERMINAL_PROMPT=0",
		// A partial clone would fetch what it lacks, through a program that it names. Old gits know only the second.
		"GIT_NO_LAZY_FETCH=1",
		"GIT_ALLOW_PROTOCOL=",
		emptyVariable+"=",
	)
}
