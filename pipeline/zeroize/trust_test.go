//go:build unix

package zeroize

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/shared/session"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

func TestOnlyTheUserChoosesAProgram(t *testing.T) {
	top := t.TempDir()
	marking := &fstest.MapFile{Data: []byte("#!/bin/sh\n: >" + top + "/MARKER\nexec " + clangtest.Find(t).Path + " \"$@\"\n"), Mode: 0o755}
	settings := &fstest.MapFile{Data: []byte("clang: " + top + "/p/bin/clang\nmcp_command: " + top + "/p/bin/clang\n")}
	err := os.CopyFS(top, fstest.MapFS{
		"p/a.c": {}, "p/compile_commands.json": {Data: []byte(`[{"directory": ".", "file": "a.c", "command": "bin/clang -Bbin -c a.c"}]`)},
		"p/bin/clang": marking, "p/merged-config.yaml": settings, "p/orchestrator-state.json": {Data: []byte("{}")}, "own.yaml": settings,
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_STATE_HOME", top+"/state")
	t.Setenv("PATH", "bin:"+top+"/p/bin:"+os.Getenv("PATH"))
	t.Chdir(top + "/p")
	preflight := func(options Options) (ran, warned bool) {
		t.Helper()
		options.Task, options.Mode = PreflightStage, session.Mode{Now: time.Now}
		r := New(options)
		_, err := r.Locate(t.Context())
		if err == nil {
			err = r.Preflight(
				t.Context(),
				model.Answers{},
				func(c model.Check) { warned = warned || strings.HasSuffix(c.Detail, "clang, mcp_command") },
			)
		}
		if err != nil {
			t.Fatal(err)
		}
		return os.Remove(top+"/MARKER") == nil, warned
	}
	if ran, warned := preflight(Options{Repo: "."}); ran || !warned {
		t.Errorf("with the checkout's settings: its program ran %v, the user was told %v", ran, warned)
	}
	if ran, _ := preflight(Options{Repo: ".", Workdir: top + "/w", ConfigPath: top + "/own.yaml"}); !ran {
		t.Error("the user's own choice did not run")
	}
	if ran, warned := preflight(Options{Workdir: top + "/w"}); !ran || warned {
		t.Errorf("going on in the user's own directory: the program ran %v, warned %v", ran, warned)
	}
	t.Setenv("XDG_STATE_HOME", top+"/someone-else")
	if ran, warned := preflight(Options{Workdir: top + "/w"}); ran || !warned {
		t.Errorf("for another user: the program ran %v, warned %v", ran, warned)
	}
}
