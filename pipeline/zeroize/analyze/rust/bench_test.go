package rust_test

import (
	"cmp"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/analyze/rust"
)

var (
	project = flag.String("project", "", "the repository that the benchmark analyses")
	member  = flag.String("member", ".", "the folder of the package in that")
	home    = flag.String("cargo-home", "", "the cargo home that has its dependencies")
)

// BenchmarkAgainstCargoBuild reports a first analysis's time as a multiple of a first cargo build, and our own memory.
func BenchmarkAgainstCargoBuild(b *testing.B) {
	b.Setenv("CARGO_HOME", cmp.Or(*home, os.Getenv("CARGO_HOME")))
	repo := b.TempDir()
	if err := os.CopyFS(repo, os.DirFS(cmp.Or(*project, samples))); err != nil {
		b.Fatal(err)
	}
	manifest := filepath.Join(repo, *member, "Cargo.toml")
	var plain, analysis time.Duration
	for b.Loop() {
		r := request(b, repo)
		r.Config.Zeroize.CargoManifest = manifest
		build := exec.CommandContext(b.Context(), "cargo", "build", "--offline", "--manifest-path", manifest, "--target-dir", b.TempDir())
		start := time.Now()
		if out, err := build.CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
		plain += time.Since(start)

		start = time.Now()
		err := rust.Run(b.Context(), r, func(p model.Progress) {
			if p.Log != "" {
				b.Error(p.Log)
			}
		})
		if err != nil {
			b.Fatal(err)
		}
		analysis += time.Since(start)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(analysis.Seconds()/plain.Seconds(), "x-cargo-build")
	b.ReportMetric(plain.Seconds()/float64(b.N), "build-s")
	b.ReportMetric(float64(memory.Sys)/1e6, "peak-MB")
}
