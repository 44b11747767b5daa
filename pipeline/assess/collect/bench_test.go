//go:build unix

package collect

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// usage is the CPU time of this process and of the gits that it ran, and the peak memory of it plus that of the largest git.
func usage() (cpu time.Duration, megabytes float64) {
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var u syscall.Rusage
		_ = syscall.Getrusage(who, &u)
		cpu += time.Duration(u.Utime.Nano() + u.Stime.Nano())
		megabytes += float64(u.Maxrss) / 1024
	}
	if runtime.GOOS == "darwin" {
		megabytes /= 1024
	}
	return cpu, megabytes
}

func cost(r *repo) float64 {
	r.checkout()
	before, _ := usage()
	r.measure(Request{})
	after, _ := usage()
	return (after - before).Seconds()
}

// BenchmarkTree measures the repository that AUDITDESK_BENCH_TREE names, on all cores.
func BenchmarkTree(b *testing.B) {
	r := &repo{t: b, dir: os.Getenv("AUDITDESK_BENCH_TREE")}
	if r.dir == "" {
		b.Skip("AUDITDESK_BENCH_TREE names no folder")
	}
	total := 0.0
	for b.Loop() {
		total += cost(r)
	}
	_, megabytes := usage()
	b.ReportMetric(total/float64(b.N), "cpu-s/op")
	b.ReportMetric(megabytes, "peak-MB")
}

// generated has files of 10 KB in folders of twenty, and commits that each edit three. One file in twenty has a TODO.
func generated(b *testing.B, files, commits int) *repo {
	r := newRepo(b)
	name := func(i int) string { return fmt.Sprintf("part%d/file%d.py", i%files/20, i%files) }
	all := texts{}
	for i := range files {
		var text strings.Builder
		if i%20 == 0 {
			text.WriteString("# TODO: tidy\n")
		}
		for j := range 30 {
			text.WriteString(function(fmt.Sprintf("f%d_%d", i, j), (i+j)%18))
		}
		all[name(i)] = text.String()
	}
	r.commit(all)
	for i := range commits {
		r.day = i * 1000 / commits
		r.edit(1, name(i), name(i+1), name(i*7))
	}
	return r
}

// BenchmarkTenTimes reports how much more CPU ten times the source, and ten times the commits, take.
func BenchmarkTenTimes(b *testing.B) {
	base, source, commits := generated(b, 300, 600), generated(b, 3000, 600), generated(b, 300, 6000)
	var one, tenSource, tenCommits float64
	for b.Loop() {
		one += cost(base)
		tenSource += cost(source)
		tenCommits += cost(commits)
	}
	b.ReportMetric(tenSource/one, "x-source")
	b.ReportMetric(tenCommits/one, "x-commits")
}
