package c_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

func TestAFindingShowsTheWayFromItsSource(t *testing.T) {
	t.Parallel()
	all := findings(t, request(t, samples, "flow/faulty.c", "flow/hash.c"))
	inner := all[slices.IndexFunc(all, func(f zeroize.Raw) bool { return f.Symbol == "inner" })]
	got := wording.Each(inner.Chain, func(s zeroize.ChainStep) string {
		return fmt.Sprintf("%s:%d %s: %s", s.File, s.Line, s.Place, s.Why())
	})
	want := []string{
		"flow/faulty.c:6 mac_key: parameter with a sensitive name",
		"flow/faulty.c:10 h.pending: hash_add() copies mac_key into it",
		"flow/faulty.c:11 inner: hash_end() mixes h.pending into it",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnlyAWipeMakesNoHighFinding(t *testing.T) {
	t.Parallel()
	repo := t.TempDir()
	writeFile(t, repo, "a.c", `#include <string.h>
void fill(void *);
void tidy(void) { char b[32]; fill(b); memset(b, 0, 32); }
void keyed(void) { char key[32]; fill(key); memset(key, 0, 32); }
`)
	// A finding without a severity gets that of its category, which is high.
	if got, want := removed(t, request(t, repo, "a.c")), []string{"keyed", "tidy medium"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLibcxxGivesTheFindingsOfLibstdcxx(t *testing.T) {
	t.Parallel()
	r := request(t, samples, "cpp/*.cpp", "flow/*.cpp")
	clangtest.NeedLibcxx(t)
	want := verdicts(findings(t, r))
	r.Workdir = t.TempDir()
	if diff := cmp.Diff(want, verdicts(findings(t, builtBy(r, r.Config.Analysis.Clang+" -stdlib=libc++")))); diff != "" {
		t.Error(diff)
	}
}
