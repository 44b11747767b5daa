package sandbox

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	launcherName = "auditdesk-sandbox"
	// The descriptors that Run hands to the launcher.
	controlFD = 3
	rulesetFD = 4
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
	unix.CloseOnExec(rulesetFD)
	number := func(i int) uint64 {
		n, _ := strconv.ParseUint(os.Args[i], 10, 64) // Run wrote it.
		return n
	}
	restoreEnv()
	err := launch(number(1), number(2), number(3) > 0, os.Args[4:])
	_, _ = unix.Write(controlFD, []byte(err.Error()))
	os.Exit(1)
}

// commandPrefix hides the command's variables from the launcher, which starts unconfined. A crate can choose some of them,
// and one such as LD_PRELOAD would run its code there.
const commandPrefix = "AUDITDESK_COMMAND_"

// restoreEnv gives the command's variables their own names.
func restoreEnv() {
	entries := os.Environ()
	os.Clearenv()
	for _, entry := range entries {
		name, value, _ := strings.Cut(strings.TrimPrefix(entry, commandPrefix), "=")
		_ = os.Setenv(name, value) // It refuses only an empty name.
	}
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
	abi, err := landlockABI()
	if err != nil {
		return err
	}
	if err := ruleset(rulesetFD).enforce(); err != nil {
		return err
	}
	listener, err := installFilter(abi >= abiScopes, countProcesses)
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
