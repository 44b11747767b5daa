package rules_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	source = strings.Split(string(must(os.ReadFile("testdata/faults.c"))), "\n")
	// unread matches the assembler's data directives, which are mostly debug tables, and the compiler's name.
	unread = regexp.MustCompile(`(?m)^\s*\.(?:byte|short|long|quad|uleb128|asciz|ascii|cfi_\w+|section|ident)\b.*\n|` +
		`^\.L[^B].*\n|\w* ?clang version [^"]*`)
)

// recorded returns a file that clang has made of faults.c. UPDATE_GOLDEN=1 makes it again.
func recorded(t *testing.T, name, stdin string, args ...string) string {
	t.Helper()
	if os.Getenv("UPDATE_GOLDEN") != "" {
		args = append(args, "--target=x86_64-linux-gnu", "-fdebug-compilation-dir=/", "-fno-discard-value-names", "-w", "-S", "-o", "-")
		out := must(clangtest.Find(t).Run(t.Context(), "testdata", stdin, args...))
		if err := os.WriteFile("testdata/"+name, []byte(unread.ReplaceAllString(out, "")), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return string(must(os.ReadFile("testdata/" + name)))
}

func unit(t *testing.T) rules.Unit {
	return rules.Unit{
		Module:  must(llvm.Parse(recorded(t, "O0.ll", "", "-O0", "-g", "-emit-llvm", "faults.c"))),
		Shipped: rules.Shipped{Level: "O2"},
		Audited: func(string) bool { return true },
		Text:    func(_ string, line int) string { return source[min(max(line, 1), len(source))-1] },
		Optimise: func(_ context.Context, level string) (*llvm.Module, error) {
			return llvm.Parse(recorded(t, level+".ll", "", "-"+level, "-gline-tables-only", "-emit-llvm", "faults.c"))
		},
		Assemble: func(_ context.Context, level, ir string) (string, error) {
			return recorded(t, level+".s", ir, "-"+level, "-Xclang", "-disable-llvm-passes", "-fverbose-asm", "-x", "ir", "-"), nil
		},
	}
}

func check(t *testing.T, u rules.Unit) rules.Report {
	t.Helper()
	config := configs.Default()
	config.Zeroize.OptLevels = []string{"O0", "O2"}
	r := rules.New(config)
	index := memory.NewIndex(r.Library, []memory.Summaries{memory.Summarise(u.Module, r.Library)})
	return must(r.Check(t.Context(), rules.Project{Index: index, Wiper: "explicit_bzero"}, u))
}

func TestEachCategory(t *testing.T) {
	var want, got []string
	for i, line := range source {
		if _, verdict, ok := strings.Cut(line, "// want "); ok {
			want = append(want, fmt.Sprint(i+1, " ", verdict))
		}
	}
	fixes := map[string]string{}
	for _, f := range check(t, unit(t)).Findings {
		got = append(got, fmt.Sprintf("%d %s %s %s", f.Line, f.Category, f.Symbol, f.Confidence))
		fixes[f.Function] = f.FixCode
	}
	slices.Sort(want)
	slices.Sort(got)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if fix := fixes["error_path"]; fix != "explicit_bzero(key, sizeof key);\nreturn -1;" {
		t.Errorf("the fix for the error path is %q", fix)
	}
}

func TestAFailedBuildIsAGapAndKeepsTheSourceFindings(t *testing.T) {
	u := unit(t)
	u.Optimise = func(context.Context, string) (*llvm.Module, error) { return nil, errors.New("no room") }
	report := check(t, u)
	has := func(c zeroize.Category) bool {
		return slices.ContainsFunc(report.Findings, func(f *rules.Finding) bool { return f.Category == c })
	}
	if report.Failures[rules.IR] != "the build at -O2 failed: no room" || !has(zeroize.PartialWipe) || has(zeroize.OptimizedAwayZeroize) {
		t.Errorf("got %+v", report)
	}
}
