// Package clangtest gives tests a real compiler.
package clangtest

import (
	"os"
	"os/exec"
	"strconv"
	"testing"

	"auditdesk/pipeline/zeroize/toolchain/clang"
)

// Find returns the default clang. Without one the test is skipped, or fails where CI is set.
func Find(t testing.TB) *clang.Compiler {
	t.Helper()
	c, err := clang.Find(t.Context(), "")
	require(t, err)
	return c
}

// All returns the default clang, and in CI also the oldest and newest supported ones that are installed beside it.
func All(t testing.TB) []*clang.Compiler {
	t.Helper()
	all := []*clang.Compiler{Find(t)}
	if os.Getenv("CI") == "" {
		return all
	}
	for _, major := range []int{clang.Oldest, clang.Newest} {
		if c, err := clang.Find(t.Context(), "clang-"+strconv.Itoa(major)); err == nil && major != all[0].Major {
			all = append(all, c)
		}
	}
	return all
}

// Need skips a test that lacks one of these programs, or fails it where CI is set.
func Need(t testing.TB, programs ...string) {
	t.Helper()
	for _, program := range programs {
		_, err := exec.LookPath(program)
		require(t, err)
	}
}

// NeedLibcxx is Need for the headers of libc++.
func NeedLibcxx(t testing.TB) {
	t.Helper()
	_, err := Find(t).Run(t.Context(), t.TempDir(), "#include <vector>", "-stdlib=libc++", "-M", "-x", "c++", "-")
	require(t, err)
}

func require(t testing.TB, lack error) {
	t.Helper()
	if lack != nil && os.Getenv("CI") != "" {
		t.Fatal(lack)
	}
	if lack != nil {
		t.Skip(lack)
	}
}
