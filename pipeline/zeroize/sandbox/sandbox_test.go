//go:build linux && amd64

package sandbox_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
)

func shell(t *testing.T, script string, args ...string) sandbox.Command {
	t.Helper()
	sandboxtest.Need(t)
	return sandbox.Command{
		Dir: t.TempDir(), Args: append([]string{"bash", "-c", script, "bash"}, args...), Timeout: time.Minute, Memory: 256 << 20,
	}
}

func run(t *testing.T, c sandbox.Command) sandbox.Result {
	t.Helper()
	result, err := sandbox.Run(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestProgramWorksInItsFolder(t *testing.T) {
	t.Setenv("AUDIT_TOKEN", "hidden")
	c := shell(t, `mkdir -p "$PWD/a/b" && cat > a/b/f && mv a/b/f g && chmod 600 g && touch g && rm -r a &&
		echo x > /dev/null && cat g > /dev/stderr && echo "[$AUDIT_TOKEN]"; exit 7`)
	c.Stdin = "in\n"
	if r := run(t, c); !r.Exited(7) || r.Output != "in\n[]\n" || len(r.Refused) > 0 {
		t.Errorf("it %s and printed %q", r.Ending(), r.Output)
	}
}

func TestChangesElsewhereAreRefusedAndReported(t *testing.T) {
	for _, script := range []string{
		`echo x > "$1/new"`, `echo x >> "$1/old"`, `rm "$1/old"`, `mv "$1/old" .`, `mkdir "$1/new"`, `chmod 777 "$1/old"`,
		`touch -c "$1/old"`, `truncate -s 0 "$1/old"`, `ln -s "$1" link && echo x > link/old`, `cd "$1" && echo x > new`,
	} {
		t.Run(script, func(t *testing.T) {
			other := t.TempDir()
			old := filepath.Join(other, "old")
			if err := os.WriteFile(old, []byte("kept"), 0o600); err != nil {
				t.Fatal(err)
			}
			before, _ := os.Stat(old)
			r := run(t, shell(t, script, other))
			if r.Exited(0) || len(r.Refused) == 0 || !strings.HasPrefix(r.Refused[0], "write to "+other) {
				t.Errorf("it %s", r.Ending())
			}
			entries, _ := os.ReadDir(other)
			after, err := os.Stat(old)
			if err != nil || len(entries) != 1 || after.Size() != 4 ||
				after.Mode() != before.Mode() || !after.ModTime().Equal(before.ModTime()) {
				t.Errorf("the other folder changed: %v, %v, %v", entries, after, err)
			}
		})
	}
}

// The supervisor takes a dangling link for a new file in the folder, which leaves this one to Landlock.
func TestDanglingLinkCreatesNothingElsewhere(t *testing.T) {
	other := t.TempDir()
	r := run(t, shell(t, `ln -s "$1/new" link && echo x > link`, other))
	if entries, _ := os.ReadDir(other); r.Exited(0) || len(entries) > 0 {
		t.Errorf("it %s and left %v", r.Ending(), entries)
	}
}

func TestOnlyWhatIsGrantedCanBeRead(t *testing.T) {
	home := t.TempDir()
	t.Setenv("HOME", home)
	files := fstest.MapFS{"private/note": {Data: []byte("MARKER")}, "private/MARKER": {}, "project/a.c": {Data: []byte("source")}}
	if err := errors.Join(os.CopyFS(home, files), os.Symlink("../private/note", home+"/project/link")); err != nil {
		t.Fatal(err)
	}
	c := shell(t, `cat "$1/project/a.c" "$1/private/note" "$1/project/link"; ls "$1/private"; ln "$1/private/note" n; cat n`, home)
	c.Readable = []string{home + "/project", home + "/absent", home, "/", ""}
	if r := run(t, c); !strings.HasPrefix(r.Output, "source") || strings.Contains(r.Output, "MARKER") {
		t.Errorf("it printed %q", r.Output)
	}
}

func TestNoNetwork(t *testing.T) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	r := run(t, shell(t, `echo x > "/dev/tcp/127.0.0.1/$1"`, port))
	if r.Exited(0) || !slices.Equal(r.Refused, []string{"use the network"}) {
		t.Errorf("it %s", r.Ending())
	}
	_ = listener.SetDeadline(time.Now().Add(50 * time.Millisecond))
	if _, err := listener.Accept(); err == nil {
		t.Error("the listener got a connection")
	}
}

func TestEndings(t *testing.T) {
	hang := shell(t, `while :; do :; done`)
	hang.Timeout = 300 * time.Millisecond
	if r := run(t, hang); !r.TimedOut || r.ExitCode != nil {
		t.Errorf("a loop %s", r.Ending())
	}
	if r := run(t, shell(t, `f() { f; }; ulimit -s 256; f`)); r.Signal != "SIGSEGV" {
		t.Errorf("endless recursion %s", r.Ending())
	}
	if r := run(t, shell(t, `dd if=/dev/zero of=/dev/null bs=300M count=1`)); r.Exited(0) || !strings.Contains(r.Output, "memory") {
		t.Errorf("a large allocation %s and printed %q", r.Ending(), r.Output)
	}
	if r := run(t, shell(t, `head -c 20000000 /dev/zero`)); !r.Exited(0) || len(r.Output) != sandbox.MaxOutput {
		t.Errorf("a noisy program %s, and %d bytes were kept", r.Ending(), len(r.Output))
	}
	many := shell(t, `for i in 1 2 3 4 5; do (:); done`)
	many.Processes = 3
	if r := run(t, many); !slices.Equal(r.Refused, []string{"start more than 3 processes"}) {
		t.Errorf("five subshells %s", r.Ending())
	}
	missing := shell(t, "")
	missing.Args = []string{"./absent"}
	if _, err := sandbox.Run(t.Context(), missing); err == nil || !strings.Contains(err.Error(), "absent") {
		t.Errorf("a missing program gave %v", err)
	}
}

func TestNothingOutlivesTheRun(t *testing.T) {
	r := run(t, shell(t, `sleep 600 & echo $!`))
	for range 200 {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%s/stat", strings.TrimSpace(r.Output)))
		if err != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the background process still runs")
}

func TestCancel(t *testing.T) {
	c := shell(t, `sleep 600`)
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(100*time.Millisecond, cancel)
	if _, err := sandbox.Run(ctx, c); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestAllOfItHoldsForAnOrdinaryUser(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("the other tests have run as one")
	}
	sandboxtest.Need(t)
	// The folders of t.TempDir are closed to other users.
	dir, err := os.MkdirTemp("", "sandbox-test-")
	if err != nil {
		t.Fatal(err)
	}
	defer os.RemoveAll(dir)
	self, err := os.ReadFile("/proc/self/exe")
	if err := errors.Join(err, os.Chmod(dir, 0o777), os.WriteFile(dir+"/test", self, 0o755)); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), dir+"/test")
	cmd.Dir, cmd.Env = dir, []string{"CI=1", "TMPDIR=" + dir, "PATH=/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
}

// A Go program that starts with this variable prints a line for each package, so the launcher would show that it has got it.
func TestOnlyTheCommandGetsItsVariables(t *testing.T) {
	c := shell(t, `echo "$GODEBUG $LC_ALL"; env | grep -c AUDITDESK`)
	c.Env = []string{"GODEBUG=inittrace=1", "LC_ALL=C.UTF-8", "LC_ALL=POSIX"}
	if r := run(t, c); r.Output != "inittrace=1 POSIX\n0\n" {
		t.Errorf("it %s and printed %q", r.Ending(), r.Output)
	}
}
