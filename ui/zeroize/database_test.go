package zeroize

import (
	"path/filepath"
	"testing"

	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/ui/app/uitest"
)

func TestTheOfferToMakeACompileDatabase(t *testing.T) {
	t.Parallel()
	clangtest.Find(t)
	clangtest.Need(t, "make", "cc")
	sandboxtest.Need(t)
	repo, work := t.TempDir(), filepath.Join(t.TempDir(), "work")
	uitest.Write(t, repo+"/Makefile", "CFLAGS = -Os\nall: $(patsubst %.c,%.o,$(wildcard *.c))\n")
	uitest.Write(t, repo+"/a.c", "void get(char *);\nvoid f(void) { char key[32]; get(key); }\n")
	app := uitest.Start(t, 80, 24, []string{"zeroize", repo, "--workdir", work}, Entry())
	app.See("Press m", "m make")
	app.Press("m")
	app.See("ran make, confined", " -Os", "Ready.")
	app.Quit()

	command := "zeroize analyze " + repo + " --workdir " + work
	uitest.Contains(t, batch(t, 0, command).Stdout, "1 finding")
	uitest.Write(t, repo+"/b.c", "void get(char *);\nvoid g(void) { char seed[32]; get(seed); }\n")
	uitest.Contains(t, batch(t, 1, command).Stderr, "other build files or sources", "Pass --make-compile-db")
	uitest.Contains(t, batch(t, 0, command+" --make-compile-db").Stdout, "2 findings")
}
