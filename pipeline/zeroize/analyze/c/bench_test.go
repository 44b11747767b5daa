package c_test

import (
	"cmp"
	"context"
	"flag"
	"path/filepath"
	"testing"
	"time"

	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/zeroize/analyze/c"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/pipeline/zeroize/toolchain/compiledb"
)

var project = flag.String("project", "", "the repository, with a compile database, that the benchmark analyses")

// BenchmarkAgainstPlainBuild reports the static pass's time as a multiple of clang -O2 -c on the same cores.
func BenchmarkAgainstPlainBuild(b *testing.B) {
	repo := must(filepath.Abs(cmp.Or(*project, "../../../../testdata/demo/zeroize/project")))
	units := must(compiledb.Load(compiledb.Find(repo), repo)).Units
	compiler := clangtest.Find(b)
	var plain, analysis time.Duration
	for b.Loop() {
		objects, start := b.TempDir(), time.Now()
		err := parallel.Try(b.Context(), len(units), func(ctx context.Context, i int) error {
			u := units[i]
			flags := must(clang.Clean(u.Directory, u.File, u.Arguments))
			_, err := compiler.Compile(ctx, flags, "-O2", "-c", "-o", filepath.Join(objects, u.Hash+".o"))
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
		plain += time.Since(start)

		r := request(b, repo)
		r.Units, start = units, time.Now()
		must(c.Run(b.Context(), r, nil))
		analysis += time.Since(start)
	}
	b.ReportMetric(analysis.Seconds()/plain.Seconds(), "x-plain-build")
	b.ReportMetric(plain.Seconds()/float64(b.N), "plain-s")
}
