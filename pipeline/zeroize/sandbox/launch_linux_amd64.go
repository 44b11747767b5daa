package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	launcherName = "auditdesk-sandbox"
	controlFD    = 3
)

// Go cannot run code between fork and exec, so Run starts the program again under launcherName.
// Catching that here serves every binary that imports the package, tests included.
func init() {
	if len(os.Args) < 5 || os.Args[0] != launcherName {
		return
	}
	// The restrictions are the thread's, and exec keeps only the thread that calls it.
	runtime.LockOSThread()
	unix.CloseOnExec(controlFD)
	number := func(i int) uint64 {
		n, _ := strconv.ParseUint(os.Args[i], 10, 64) // Run wrote it.
		return n
	}
	err := launch(number(1), number(2), number(3) > 0, os.Args[4:])
	_, _ = unix.Write(controlFD, []byte(err.Error()))
	os.Exit(1)
}

// launch returns only if it fails.
func launch(memory, cpuSeconds uint64, countProcesses bool, args []string) error {
	path, err := exec.LookPath(args[0])
	if err != nil {
		return err
	}
	if err := dropPrivileges(); err != nil {
		return fmt.Errorf("dropping privileges: %w", err)
	}
	scoped, err := restrictFiles()
	if err != nil {
		return fmt.Errorf("the kernel does not offer Landlock, which needs Linux 5.13 or later with it turned on: %w", err)
	}
	listener, err := installFilter(scoped, countProcesses)
	if err != nil {
		return fmt.Errorf("the kernel does not take a seccomp filter with a listener: %w", err)
	}
	if err := unix.Sendmsg(controlFD, []byte{0}, unix.UnixRights(listener), nil, 0); err != nil {
		return err
	}
	return become(path, args, map[int]uint64{
		unix.RLIMIT_CORE: 0, unix.RLIMIT_FSIZE: MaxFileSize, unix.RLIMIT_CPU: cpuSeconds,
	}, memory)
}

// dropPrivileges leaves root with no more than its file ownership.
func dropPrivileges() error {
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	var none [2]unix.CapUserData
	return unix.Capset(&unix.CapUserHeader{Version: unix.LINUX_CAPABILITY_VERSION_3}, &none[0])
}

// restrictFiles allows changes beneath the current folder only. It reports whether signals are confined too.
func restrictFiles() (scoped bool, err error) {
	abi, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return false, errno
	}
	attr := unix.LandlockRulesetAttr{Handled_access_fs: unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_REMOVE_DIR |
		unix.LANDLOCK_ACCESS_FS_REMOVE_FILE | unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_DIR |
		unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO |
		unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK | unix.LANDLOCK_ACCESS_FS_MAKE_SYM}
	if abi >= 2 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_REFER
	}
	if abi >= 3 {
		attr.Handled_access_fs |= unix.LANDLOCK_ACCESS_FS_TRUNCATE
	}
	if scoped = abi >= 6; scoped {
		attr.Scoped = unix.LANDLOCK_SCOPE_SIGNAL | unix.LANDLOCK_SCOPE_ABSTRACT_UNIX_SOCKET
	}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attr)), unsafe.Sizeof(attr), 0)
	if errno != 0 {
		return false, errno
	}
	for path, access := range map[string]uint64{".": attr.Handled_access_fs, os.DevNull: unix.LANDLOCK_ACCESS_FS_WRITE_FILE} {
		fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		if err != nil {
			return false, err
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: access, Parent_fd: int32(fd)}
		_, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
		if errno != 0 {
			return false, errno
		}
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return false, errno
	}
	return scoped, nil
}

// become sets the limits and replaces the process. The Go runtime has reserved more address space than the
// limit on memory allows, so nothing may be allocated after that is set.
func become(path string, args []string, limits map[int]uint64, memory uint64) error {
	debug.SetGCPercent(-1)
	// None of these strings can hold a NUL: they came through exec.
	file, _ := syscall.BytePtrFromString(path)
	argv, _ := syscall.SlicePtrFromStrings(args)
	envp, _ := syscall.SlicePtrFromStrings(os.Environ())
	for resource, limit := range limits {
		if err := lower(resource, limit); err != nil {
			return err
		}
	}
	if err := lower(unix.RLIMIT_AS, memory); err != nil {
		return err
	}
	_, _, errno := unix.RawSyscall(unix.SYS_EXECVE,
		uintptr(unsafe.Pointer(file)), uintptr(unsafe.Pointer(&argv[0])), uintptr(unsafe.Pointer(&envp[0])))
	return fmt.Errorf("%s cannot be started: %w", path, errno)
}

func lower(resource int, to uint64) error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(resource, &limit); err != nil {
		return err
	}
	to = min(to, limit.Max)
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: to, Max: to})
}
