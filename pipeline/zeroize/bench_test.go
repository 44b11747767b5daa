//go:build linux

package zeroize_test

import (
	"cmp"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/parallel"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
)

var tree = flag.String("project", "", "the repository, with a compile database inside it, that the benchmarks analyse")

// copies makes a repository of so many copies of the project, and returns it with its units. The project stays untouched.
func copies(b *testing.B, n int) (repo string, units []zeroize.Unit) {
	clangtest.Find(b)
	project, err := filepath.Abs(cmp.Or(*tree, "../../testdata/demo/zeroize/project"))
	must(b, err)
	db, err := compiledb.Load(compiledb.Find(project), project)
	must(b, err)
	type entry struct {
		Directory string   `json:"directory"`
		File      string   `json:"file"`
		Arguments []string `json:"arguments"`
	}
	var entries []entry
	repo = b.TempDir()
	for i := range n {
		copied := filepath.Join(repo, fmt.Sprint("copy", i))
		must(b, os.CopyFS(copied, os.DirFS(project)))
		moved := strings.NewReplacer(project, copied).Replace
		for _, u := range db.Units {
			u.Directory, u.File, u.Arguments = moved(u.Directory), moved(u.File), slices.Clone(u.Arguments)
			for j, argument := range u.Arguments {
				u.Arguments[j] = moved(argument)
			}
			units, entries = append(units, u), append(entries, entry{u.Directory, u.File, u.Arguments})
		}
	}
	data, err := json.Marshal(entries)
	must(b, cmp.Or(err, os.WriteFile(filepath.Join(repo, compiledb.Name), data, 0o600)))
	return repo, units
}

func usage(who int) (u syscall.Rusage) {
	_ = syscall.Getrusage(who, &u) // It fails only for an unknown who.
	return u
}

// cpuTime is that of this process and of the compilers that it runs.
func cpuTime(work func()) float64 {
	now := func() time.Duration {
		own, children := usage(syscall.RUSAGE_SELF), usage(syscall.RUSAGE_CHILDREN)
		return time.Duration(own.Utime.Nano() + own.Stime.Nano() + children.Utime.Nano() + children.Stime.Nano())
	}
	start := now()
	work()
	return (now() - start).Seconds()
}

func (c command) analyse(b *testing.B) {
	c.Task = pipeline.AnalyzeStage
	_, err := c.try(b.Context(), func(model.Progress) {})
	must(b, err)
}

// plainBuild compiles each unit at -O2 with its own compiler, and without debug information.
func plainBuild(b *testing.B, units []zeroize.Unit) {
	must(b, parallel.Try(b.Context(), len(units), func(ctx context.Context, i int) error {
		u := units[i]
		cleaned, err := clang.Clean(u.Directory, u.File, u.Arguments)
		if err != nil {
			return err
		}
		build := exec.CommandContext(ctx, u.Arguments[0], append(cleaned.Flags, "-O2", "-c", u.File, "-o", os.DevNull)...)
		build.Dir = u.Directory
		return build.Run()
	}))
}

// BenchmarkAnalysis compares the CPU time of zeroize analyze with that of a plain build, and then edits the units at the
// quartiles of the database, one at a time, and compares the reruns with the first run.
func BenchmarkAnalysis(b *testing.B) {
	var plain, first, rerun float64
	const edits = 3
	for b.Loop() {
		repo, units := copies(b, 1)
		c := command{Repo: repo, Workdir: filepath.Join(b.TempDir(), "work")}
		plain += cpuTime(func() { plainBuild(b, units) })
		first += cpuTime(func() { c.analyse(b) })
		for i := range edits {
			file := units[(i+1)*len(units)/(edits+1)].File
			text, err := os.ReadFile(file)
			must(b, cmp.Or(err, os.WriteFile(file, fmt.Appendf(text, "\nint edited_%d(void) { return 1; }\n", i), 0o600)))
			rerun += cpuTime(func() { c.analyse(b) }) / edits
		}
	}
	b.ReportMetric(plain/float64(b.N), "plain-cpu-s")
	b.ReportMetric(first/plain, "first/plain")
	b.ReportMetric(rerun/first, "rerun/first")
}

// BenchmarkTenTimesTheUnits reports the peak memory of this process, so it has to run alone.
func BenchmarkTenTimesTheUnits(b *testing.B) {
	repo, units := copies(b, 10)
	for b.Loop() {
		command{Repo: repo, Workdir: filepath.Join(b.TempDir(), "work")}.analyse(b)
	}
	b.ReportMetric(float64(len(units)), "units")
	b.ReportMetric(float64(usage(syscall.RUSAGE_SELF).Maxrss)/1024, "peak-MiB")
}
