package sandbox

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unsafe"

	"auditdesk/pipeline/shared/paths"

	"golang.org/x/sys/unix"
)

// supervisor decides on the system calls that the filter passes to it, so that what is refused can be reported.
type supervisor struct {
	listener           int
	dir                string
	processes, spawned int
	refused            []string
}

// notification and response are the kernel's seccomp_notif and seccomp_notif_resp.
type notification struct {
	id                uint64
	pid, _, number, _ uint32
	_                 uint64
	args              [6]uint64
}

type response struct {
	id    uint64
	_     int64
	errno int32
	flags uint32
}

// serve returns when the process has ended.
func (s *supervisor) serve(pid int) error {
	process, err := unix.PidfdOpen(pid, 0)
	if err != nil {
		return fmt.Errorf("watching a process: %w", err)
	}
	defer unix.Close(process)
	for {
		fds := []unix.PollFd{{Fd: int32(process), Events: unix.POLLIN}, {Fd: int32(s.listener), Events: unix.POLLIN}}
		_, err := unix.Poll(fds, -1)
		switch {
		case err != nil && !errors.Is(err, unix.EINTR):
			return err
		case fds[0].Revents != 0:
			return nil
		case fds[1].Revents&unix.POLLIN != 0:
			s.answer()
		}
	}
}

// answer ignores errors, which mean that the caller has been interrupted or is gone.
func (s *supervisor) answer() {
	var n notification
	_, _, errno := unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), unix.SECCOMP_IOCTL_NOTIF_RECV, uintptr(unsafe.Pointer(&n)))
	if errno != 0 {
		return
	}
	r := response{id: n.id, errno: -int32(s.judge(n))}
	if r.errno == 0 {
		r.flags = unix.SECCOMP_USER_NOTIF_FLAG_CONTINUE
	}
	_, _, _ = unix.Syscall(unix.SYS_IOCTL, uintptr(s.listener), unix.SECCOMP_IOCTL_NOTIF_SEND, uintptr(unsafe.Pointer(&r)))
}

func (s *supervisor) judge(n notification) unix.Errno {
	switch {
	case n.number == unix.SYS_SOCKET && n.args[0] == unix.AF_UNIX:
		// The C library tries local daemons by itself, which is not worth a report.
		return unix.EACCES
	case n.number == unix.SYS_SOCKET:
		return s.refuse("use the network")
	case slices.Contains(spawns, n.number):
		s.spawned++
		if s.spawned > s.processes {
			return s.refuse(fmt.Sprintf("start more than %d processes", s.processes))
		}
	}
	return s.judgeChanges(n)
}

// judgeChanges refuses a call that would change a file outside the scratch folder.
func (s *supervisor) judgeChanges(n notification) unix.Errno {
	for _, c := range changes[n.number] {
		path, err := c.file(n)
		if err != nil {
			return unix.ENOENT
		}
		if paths.Inside(s.dir, path) || path == os.DevNull || !filepath.IsAbs(path) {
			continue
		}
		if path == "/dev/tty" {
			// Shells ask, and this is the truth: the program has no terminal.
			return unix.ENXIO
		}
		if _, err := os.Lstat(path); err == nil && (n.number == unix.SYS_MKDIR || n.number == unix.SYS_MKDIRAT) {
			return unix.EEXIST
		}
		return s.refuse("write to " + path)
	}
	return 0
}

func (s *supervisor) refuse(what string) unix.Errno {
	if len(s.refused) < maxRefusals && !slices.Contains(s.refused, what) {
		s.refused = append(s.refused, what)
	}
	return unix.EACCES
}

// ownDescriptors maps the names that mean something else to each process to their places under /proc/PID/.
var ownDescriptors = map[string]string{"/proc/self/": "", "/dev/fd/": "fd/", "/dev/stdout": "fd/1", "/dev/stderr": "fd/2"}

// file returns the real path of what a call changes. For a pipe it is a word such as "pipe:[7]".
func (c change) file(n notification) (string, error) {
	process := fmt.Sprintf("/proc/%d/", n.pid)
	base := process + "cwd"
	if c.dir != none && int32(n.args[c.dir]) != unix.AT_FDCWD {
		base = fmt.Sprintf("%sfd/%d", process, int32(n.args[c.dir]))
	}
	if c.path == none || n.args[c.path] == 0 {
		return os.Readlink(base)
	}
	path, err := readString(process+"mem", int64(n.args[c.path]))
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(path) {
		path = base + "/" + path
	}
	for prefix, theirs := range ownDescriptors {
		if rest, ok := strings.CutPrefix(path, prefix); ok {
			path = process + theirs + rest
		}
	}
	return resolve(path, c.follows)
}

func readString(memory string, address int64) (string, error) {
	file, err := os.Open(memory)
	if err != nil {
		return "", err
	}
	defer file.Close()
	buffer := make([]byte, unix.PathMax)
	// The read is short where the string lies near the end of a mapping.
	n, err := file.ReadAt(buffer, address)
	if text, _, ended := bytes.Cut(buffer[:n], []byte{0}); ended {
		return string(text), nil
	}
	return "", errors.Join(err, unix.ENAMETOOLONG)
}

// resolve has the kernel follow the links of a path whose last part need not exist.
func resolve(path string, follow bool) (string, error) {
	flags := unix.O_PATH | unix.O_CLOEXEC
	if !follow {
		flags |= unix.O_NOFOLLOW
	}
	fd, err := unix.Open(path, flags, 0)
	if err != nil {
		parent, name := filepath.Split(strings.TrimRight(path, "/"))
		if !errors.Is(err, unix.ENOENT) || parent == "" {
			return "", err
		}
		parent, err = resolve(parent, true)
		return filepath.Join(parent, name), err
	}
	defer unix.Close(fd)
	return os.Readlink(fmt.Sprintf("/proc/self/fd/%d", fd))
}
