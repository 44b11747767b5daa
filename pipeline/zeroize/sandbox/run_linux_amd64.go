package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Available returns the reason why programs cannot be confined here, or nil.
func Available(ctx context.Context) error {
	dir, err := os.MkdirTemp("", "auditdesk-sandbox-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	result, err := Run(ctx, Command{Dir: dir, Args: []string{"sh", "-c", ":"}, Timeout: time.Minute, Memory: 1 << 30})
	if err == nil && !result.Exited(0) {
		err = errors.New("a confined shell " + result.Ending())
	}
	return err
}

// Run confines a program and waits for it. An error means that it was not started, or that ctx ended.
func Run(ctx context.Context, c Command) (Result, error) {
	dir, err := filepath.EvalSymlinks(c.Dir)
	if err != nil {
		return Result{}, err
	}
	rules, err := fileRules(dir, c.readable())
	if err != nil {
		return Result{}, err
	}
	defer rules.Close()
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return Result{}, err
	}
	defer unix.Close(pair[0])
	theirs := os.NewFile(uintptr(pair[1]), "control")
	limited, cancel := context.WithTimeout(ctx, c.Timeout)
	defer cancel()
	var output head
	cmd := launcher(limited, c, dir)
	cmd.ExtraFiles = []*os.File{theirs, rules}
	cmd.Stdout, cmd.Stderr = cmp.Or[io.Writer](c.Stdout, &output), &output

	// The kernel sends Pdeathsig when the starting thread ends, so this goroutine keeps its thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := errors.Join(cmd.Start(), theirs.Close()); err != nil {
		return Result{}, errors.Join(ctx.Err(), err)
	}
	refused, err := oversee(cmd, pair[0], &supervisor{dir: dir, processes: c.Processes})
	switch {
	case ctx.Err() != nil:
		return Result{}, ctx.Err()
	case err != nil && limited.Err() == nil:
		return Result{}, err
	}
	result := Result{Output: output.text.String(), Refused: refused}
	status, _ := cmd.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case status.Exited():
		result.ExitCode = new(status.ExitStatus())
	case limited.Err() != nil:
		result.TimedOut = true
	default:
		result.Signal = unix.SignalName(status.Signal())
	}
	return result, nil
}

// launcher starts this program again, to confine itself and then become the command.
func launcher(ctx context.Context, c Command, dir string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/proc/self/exe")
	// The time-out does the stopping. The limit on processor time is for processes that outlive this one.
	cpu := int(c.Timeout.Seconds()+1) * runtime.NumCPU() * 2
	limits := []string{strconv.FormatUint(c.Memory, 10), strconv.Itoa(cpu), strconv.Itoa(c.Processes)}
	cmd.Args = slices.Concat([]string{launcherName}, limits, c.Args)
	cmd.Env = []string{"PATH=" + systemPath, "HOME=" + dir, "TMPDIR=" + dir, "LC_ALL=C"}
	for _, entry := range c.Env {
		cmd.Env = append(cmd.Env, commandPrefix+entry)
	}
	cmd.Dir = cmp.Or(c.StartIn, dir)
	cmd.Stdin = strings.NewReader(c.Stdin)
	cmd.WaitDelay = 5 * time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	return cmd
}

// oversee answers the filter until the command ends, and then ends whatever it left running.
func oversee(cmd *exec.Cmd, control int, s *supervisor) (refused []string, err error) {
	s.listener, err = receive(control)
	if err == nil {
		defer unix.Close(s.listener)
		err = s.serve(cmd.Process.Pid)
	}
	// Not yet reaped, the leader still holds the group's number. The filter lets no process leave the group.
	_ = unix.Kill(-cmd.Process.Pid, unix.SIGKILL)
	_ = cmd.Wait() // The caller reads the status from ProcessState.
	if err == nil {
		// A second message says why the launcher could not become the command.
		if _, err = receive(control); errors.Is(err, errClosed) {
			err = nil
		}
	}
	return s.refused, err
}

var errClosed = errors.New("the launcher ended before it was confined")

// receive returns the descriptor that the launcher sends, or its complaint.
func receive(control int) (int, error) {
	text, rights := make([]byte, 1024), make([]byte, unix.CmsgSpace(4))
	n, size, _, _, err := unix.Recvmsg(control, text, rights, unix.MSG_CMSG_CLOEXEC)
	switch {
	case errors.Is(err, unix.EINTR):
		return receive(control)
	case err != nil:
		return -1, err
	case n == 0:
		return -1, errClosed
	case size == 0:
		return -1, errors.New(string(text[:n]))
	}
	messages, err := unix.ParseSocketControlMessage(rights[:size])
	if err != nil {
		return -1, err
	}
	fds, err := unix.ParseUnixRights(&messages[0])
	if err != nil {
		return -1, fmt.Errorf("receiving the filter: %w", err)
	}
	return fds[0], nil
}
