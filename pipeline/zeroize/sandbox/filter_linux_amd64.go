package sandbox

import (
	"maps"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// none stands for an argument that a system call lacks.
const none = -1

// change says which arguments of a system call name a file that it changes.
type change struct {
	// dir is the descriptor that path is relative to, or the file's own where there is no path.
	dir, path int
	// flags are those of open, which changes nothing unless they say so.
	flags int
	// follows is set where the call acts on what a symbolic link points to.
	follows bool
}

const writeFlags = unix.O_WRONLY | unix.O_RDWR | unix.O_CREAT | unix.O_TRUNC

// changes are shown to the supervisor. Landlock stops them too, but silently, and not those of modes, owners, times and attributes.
var changes = map[uint32][]change{
	unix.SYS_OPEN: {{none, 0, 1, true}}, unix.SYS_OPENAT: {{0, 1, 2, true}},
	unix.SYS_CREAT: {{none, 0, none, true}}, unix.SYS_TRUNCATE: {{none, 0, none, true}},
	unix.SYS_MKDIR: {{none, 0, none, false}}, unix.SYS_MKDIRAT: {{0, 1, none, false}},
	unix.SYS_MKNOD: {{none, 0, none, false}}, unix.SYS_MKNODAT: {{0, 1, none, false}},
	unix.SYS_RMDIR: {{none, 0, none, false}}, unix.SYS_UNLINK: {{none, 0, none, false}}, unix.SYS_UNLINKAT: {{0, 1, none, false}},
	unix.SYS_SYMLINK: {{none, 1, none, false}}, unix.SYS_SYMLINKAT: {{1, 2, none, false}},
	unix.SYS_LINK: {{none, 1, none, false}}, unix.SYS_LINKAT: {{2, 3, none, false}},
	unix.SYS_RENAME:    {{none, 0, none, false}, {none, 1, none, false}},
	unix.SYS_RENAMEAT:  {{0, 1, none, false}, {2, 3, none, false}},
	unix.SYS_RENAMEAT2: {{0, 1, none, false}, {2, 3, none, false}},
	unix.SYS_CHMOD:     {{none, 0, none, true}}, unix.SYS_FCHMOD: {{0, none, none, true}},
	unix.SYS_FCHMODAT: {{0, 1, none, true}}, unix.SYS_FCHMODAT2: {{0, 1, none, true}},
	unix.SYS_CHOWN: {{none, 0, none, true}}, unix.SYS_LCHOWN: {{none, 0, none, false}},
	unix.SYS_FCHOWN: {{0, none, none, true}}, unix.SYS_FCHOWNAT: {{0, 1, none, true}},
	unix.SYS_UTIME: {{none, 0, none, true}}, unix.SYS_UTIMES: {{none, 0, none, true}},
	unix.SYS_FUTIMESAT: {{0, 1, none, true}}, unix.SYS_UTIMENSAT: {{0, 1, none, true}},
}

var (
	// forbidden calls leave the process group, reach other processes, or leave something behind.
	forbidden = []uint32{
		unix.SYS_SETSID, unix.SYS_SETPGID, unix.SYS_UNSHARE, unix.SYS_SETNS, unix.SYS_PTRACE, unix.SYS_PROCESS_VM_WRITEV,
		unix.SYS_SHMGET, unix.SYS_SHMAT, unix.SYS_SHMCTL, unix.SYS_MSGGET, unix.SYS_MSGSND, unix.SYS_MSGRCV, unix.SYS_MSGCTL,
		unix.SYS_SEMGET, unix.SYS_SEMOP, unix.SYS_SEMTIMEDOP, unix.SYS_SEMCTL, unix.SYS_MQ_OPEN, unix.SYS_MQ_UNLINK,
		unix.SYS_ADD_KEY, unix.SYS_REQUEST_KEY, unix.SYS_KEYCTL, unix.SYS_BPF, unix.SYS_CONNECT, unix.SYS_BIND,
	}
	// absent calls would go around the supervisor. Their callers know how to do without.
	absent = []uint32{
		unix.SYS_IO_URING_SETUP, unix.SYS_OPENAT2, unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR, unix.SYS_SETXATTRAT,
		unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR, unix.SYS_REMOVEXATTRAT,
	}
	signals = []uint32{
		unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO, unix.SYS_PIDFD_SEND_SIGNAL,
	}
	spawns = []uint32{unix.SYS_FORK, unix.SYS_VFORK, unix.SYS_CLONE, unix.SYS_CLONE3}
)

// Offsets into the kernel's seccomp_data.
const (
	numberAt = 0
	archAt   = 4
	argsAt   = 16
)

type program []unix.SockFilter

func (p *program) load(offset int) {
	*p = append(*p, unix.SockFilter{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS, K: uint32(offset)})
}

// jump passes over the next instructions: yes of them if the test holds, and otherwise no.
func (p *program) jump(test uint16, value uint32, yes, no uint8) {
	*p = append(*p, unix.SockFilter{Code: unix.BPF_JMP | test | unix.BPF_K, K: value, Jt: yes, Jf: no})
}

func (p *program) answer(action uint32) {
	*p = append(*p, unix.SockFilter{Code: unix.BPF_RET | unix.BPF_K, K: action})
}

func (p *program) on(action uint32, calls ...uint32) {
	for _, call := range calls {
		p.jump(unix.BPF_JEQ, call, 0, 1)
		p.answer(action)
	}
}

// onBits answers a call by whether one of its arguments has any of some bits.
func (p *program) onBits(call uint32, arg int, bits, set, unset uint32) {
	p.jump(unix.BPF_JEQ, call, 0, 4)
	p.load(argsAt + 8*arg)
	p.jump(unix.BPF_JSET, bits, 0, 1)
	p.answer(set)
	p.answer(unset)
}

func filter(signalsScoped, countProcesses bool) program {
	const (
		allow  = unix.SECCOMP_RET_ALLOW
		ask    = unix.SECCOMP_RET_USER_NOTIF
		refuse = unix.SECCOMP_RET_ERRNO | uint32(unix.EPERM)
		x32    = 0x40000000
	)
	var p program
	p.load(archAt)
	p.jump(unix.BPF_JEQ, unix.AUDIT_ARCH_X86_64, 1, 0)
	p.answer(unix.SECCOMP_RET_KILL_PROCESS)
	p.load(numberAt)
	p.jump(unix.BPF_JGE, x32, 0, 1)
	p.answer(unix.SECCOMP_RET_KILL_PROCESS)
	for _, call := range slices.Sorted(maps.Keys(changes)) {
		flags := changes[call][0].flags
		if flags != none {
			p.onBits(call, flags, writeFlags, ask, allow)
		} else {
			p.on(ask, call)
		}
	}
	p.on(ask, unix.SYS_SOCKET)
	// A stream is tied to its peer, but a datagram socket could send to any address.
	p.onBits(unix.SYS_SOCKETPAIR, 1, unix.SOCK_DGRAM, refuse, allow)
	p.on(refuse, forbidden...)
	p.on(unix.SECCOMP_RET_ERRNO|uint32(unix.ENOSYS), absent...)
	if !signalsScoped {
		p.on(refuse, signals...)
	}
	if countProcesses {
		p.on(ask, spawns...)
	}
	p.answer(allow)
	return p
}

// installFilter returns the descriptor on which the supervisor is asked.
func installFilter(signalsScoped, countProcesses bool) (int, error) {
	p := filter(signalsScoped, countProcesses)
	fprog := unix.SockFprog{Len: uint16(len(p)), Filter: &p[0]}
	fd, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, unix.SECCOMP_FILTER_FLAG_NEW_LISTENER,
		uintptr(unsafe.Pointer(&fprog)))
	if errno != 0 {
		return -1, errno
	}
	return int(fd), nil
}
