package binarytest

import (
	"errors"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// limited runs the program where no file may grow past some blocks, which fails a write as a full disk does.
func limited(dir, blocks string, args ...string) *exec.Cmd {
	cmd := command(dir, args...)
	cmd.Path, cmd.Args = "/bin/sh", append([]string{"sh", "-c", `ulimit -f "$0" && exec "$@"`, blocks}, cmd.Args...)
	return cmd
}

func TestFullDiskKeepsAnswersAndReports(t *testing.T) {
	dir := project(t)
	wantEnd(t, command(dir, "campaigns", "--yes", "--allow-open"), 0)
	before := reports(t, dir)
	log := func() string {
		data, err := os.ReadFile(filepath.Join(dir, out, "decisions.jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	logBefore := log()

	wantEnd(t, limited(dir, "2", "campaigns", "--allow-open", "--pot", "5"), 1, "cannot be written", "Free some space")
	answering := limited(dir, "2", "campaigns", "--jsonl")
	answering.Stdin = strings.NewReader(`{"answer": "merge", "note": "` + strings.Repeat("long ", 1000) + `"}`)
	wantEnd(t, answering, 1, "decisions.jsonl: cannot be written")
	if !maps.Equal(before, reports(t, dir)) || log() != logBefore {
		t.Error("a failed write has changed the folder")
	}
	wantEnd(t, command(dir, "campaigns", "--allow-open"), 0, "up to date")
}

func TestReadOnlyFolderIsRefusedBeforeAnyQuestion(t *testing.T) {
	dir := project(t)
	folder := filepath.Join(dir, out)
	if err := errors.Join(os.Mkdir(folder, 0o555), os.Chmod(filepath.Dir(dir), 0o755), os.Chmod(filepath.Dir(filepath.Dir(dir)),
		0o755)); err != nil {
		t.Fatal(err)
	}
	cmd := command(dir, "campaigns", "--jsonl")
	if os.Geteuid() == 0 {
		const nobody = 65534 // Root may write anywhere.
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	wantEnd(t, cmd, 1, "cross-audit: cannot be written: permission denied. Make the folder writable")
}

func TestTwoRunsAtOnce(t *testing.T) {
	dir := project(t)
	first := command(dir, "campaigns", "--jsonl")
	_, inErr := first.StdinPipe()
	stdout, outErr := first.StdoutPipe()
	if err := errors.Join(inErr, outErr, first.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := stdout.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	wantEnd(t, command(dir, "campaigns", "--yes", "--allow-open"), 1, "in use by another auditdesk")
	if err := first.Process.Signal(syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
	if _ = first.Wait(); first.ProcessState.ExitCode() != 1 {
		t.Errorf("the first run ended with %v", first.ProcessState)
	}
	wantEnd(t, command(dir, "campaigns", "--yes", "--allow-open"), 0)
}
