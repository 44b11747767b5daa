package clang_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

func write(t *testing.T, dir, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

func TestClean(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "outer.rsp", "-I\"a dir\" -DCALL(x)=x\r\n@inner.rsp\r\n")
	write(t, dir, "inner.rsp", "-fplugin=p.so -DINNER")
	for name, c := range map[string]struct{ file, command, language, want string }{
		"outputs": {"a.c", "gcc -O2 -g -Wall -c a.c -o -Dtrap -MD -MF a.d -MT a.o -Wp,-MMD,b.d -save-temps -ftime-trace --coverage -DX",
			"c", "-DX"},
		"code": {"a.c", "clang -fplugin=p.so -fpass-plugin=p.so -Xclang -load -Xclang p.so -mllvm -march=x -B bin --config c -specs=s",
			"c", ""},
		"two words": {"a.c", "cc -I inc -D A=1 -isystem sys --sysroot root -U B",
			"c", "-Iinc|-DA=1|-isystemsys|--sysroot=root|-UB"},
		"wrapper": {"a.c", "ccache /usr/bin/gcc-12 -maes -fPIC -fconserve-stack -flto -fsanitize=address",
			"c", "-maes|-fPIC"},
		"cross": {"a.c", "arm-none-eabi-gcc -mthumb -mcpu=cortex-m3",
			"c", "--target=arm-none-eabi|-mthumb|-mcpu=cortex-m3"},
		"one word":  {"a.c", "avr-gcc -mmcu=atmega328p", "c", "--target=avr|-mmcu=atmega328p"},
		"no target": {"a.c", "musl-gcc", "c", ""},
		"apple":     {"a.c", "cc -arch armv7", "c", "--target=armv7-apple-darwin"},
		"passed on": {"a.c", "gcc -Wp,-D_FORTIFY_SOURCE=2 -include pre.h",
			"c", "-D_FORTIFY_SOURCE=2|-Xclang|-include|-Xclang|pre.h"},
		"precompiled": {"a.c", "clang -Xclang -include-pch -Xclang p.pch -Xclang -include -Xclang p.h",
			"c", "-Xclang|-include|-Xclang|p.h"},
		"new draft": {"a.c", "gcc --std=gnu23", "c", "-std=gnu2x"},
		"c as c++":  {"a.c", "g++ -std=c99", "c++", "-std=gnu++17"},
		"at signs": {"a.c", "gcc -I@a -isystem@b -Wp,-D,@c -U@d -DTO=a@b --target=../e --sysroot=@f",
			"c", "-I./@a|-isystem./@b|-DTO=a@b|--sysroot=./@f"},
		"told":     {"a.inc", "gcc -x c", "c", ""},
		"response": {"a.cc", "c++ -std=c++20 @outer.rsp", "c++", "-std=c++20|-Ia dir|-DCALL(x)=x|-DINNER"},
	} {
		t.Run(name, func(t *testing.T) {
			u, err := clang.Clean(dir, c.file, strings.Fields(c.command))
			if err != nil {
				t.Fatal(err)
			}
			got := []string{u.File, u.Language, strings.Join(u.Flags, "|")}
			if diff := cmp.Diff([]string{filepath.Join(dir, c.file), c.language, c.want}, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestBadResponseFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "self.rsp", "@self.rsp")
	write(t, dir, "open.rsp", `-D"X`)
	for file, want := range map[string]string{"self.rsp": "more than 64", "open.rsp": "open quote", "none.rsp": "does not exist"} {
		_, err := clang.Clean(dir, "a.c", []string{"cc", "@" + file})
		if problem, ok := errors.AsType[*model.Problem](err); !ok || !strings.Contains(problem.Cause, want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}

func TestFindNamesTheRemedy(t *testing.T) {
	_, err := clang.Find(t.Context(), filepath.Join(t.TempDir(), "clang"))
	if err == nil || !strings.Contains(err.Error(), "was not found. Install clang 14") {
		t.Errorf("got %v", err)
	}
}

func TestCompilesWhatGCCDoesAndWritesNothing(t *testing.T) {
	for _, c := range clangtest.All(t) {
		dir := t.TempDir()
		write(t, dir, "a.c", "int f(void) { char *p = N; return undeclared(p); }\n")
		write(t, dir, "bad.c", "int f(void) { return }\n")
		command := strings.Fields("gcc -DN=7 -Werror -mpreferred-stack-boundary=4 -mtune=intel -MD -o a.o -c a.c")
		u, _ := clang.Clean(dir, "a.c", command)
		if ir, err := c.IR(t.Context(), u, "O0"); err != nil || !strings.Contains(ir, "@undeclared") {
			t.Errorf("clang %d: %v", c.Major, err)
		}
		u, _ = clang.Clean(dir, "bad.c", command)
		if _, err := c.IR(t.Context(), u, "O0"); err == nil || !strings.Contains(err.Error(), "bad.c:1:22: error: expected expression") {
			t.Errorf("clang %d: got %v, want the compiler's error", c.Major, err)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Errorf("the folder now holds %v", entries)
		}
	}
}

func TestNoMessageQuotesAFileFromElsewhere(t *testing.T) {
	dir, other := t.TempDir(), t.TempDir()
	write(t, other, "note", "PRIVATE word;\n")
	write(t, dir, "a.c", "#include \"note.h\"\n")
	if err := os.Symlink(filepath.Join(other, "note"), filepath.Join(dir, "note.h")); err != nil {
		t.Fatal(err)
	}
	u, _ := clang.Clean(dir, "a.c", []string{"cc"})
	_, err := clangtest.Find(t).IR(t.Context(), u, "O0")
	failure, failed := errors.AsType[*clang.Failure](err)
	if !failed || strings.Contains(failure.Stderr, "PRIVATE") || !strings.Contains(err.Error(), "note.h:1:1: error: this file") {
		t.Errorf("got %#v", err)
	}
}

func TestNoValueIsReadAsAResponseFile(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.c", "int f(void) { return 1; }\n")
	write(t, dir, "more", "X -dependency-file written.d -MT x")
	for _, c := range clangtest.All(t) {
		u, _ := clang.Clean(dir, "a.c", strings.Fields("gcc -I@more -D@more -U@more -iquote@more -Wp,-include,@more"))
		if _, err := c.IR(t.Context(), u, "O0"); err != nil {
			t.Errorf("clang %d: %v", c.Major, err)
		}
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Fatalf("clang %d: the folder now holds %v", c.Major, entries)
		}
	}
	if _, err := clang.Clean(dir, "@more", []string{"gcc"}); err == nil || !strings.Contains(err.Error(), "Rename it") {
		t.Errorf("got %v for a source named like a response file", err)
	}
}
