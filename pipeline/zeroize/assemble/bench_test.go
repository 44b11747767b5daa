package assemble

import (
	"fmt"
	"strconv"
	"testing"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// BenchmarkAssemble shows that the time for a finding does not grow with their number, even where they form one chain.
func BenchmarkAssemble(b *testing.B) {
	config := configs.Default().Zeroize
	for _, n := range []int{1_000, 10_000} {
		var c zeroize.Collection
		var set zeroize.PoCSet
		for i := range n {
			c.Findings = append(c.Findings, raw(strconv.Itoa(i), zeroize.SecretCopy, zeroize.Confirmed, zeroize.FromSource))
			if i < n/2 {
				c.Supersessions = append(
					c.Supersessions,
					zeroize.Supersession{SupersededID: strconv.Itoa(i), SupersededBy: strconv.Itoa(i + 1)},
				)
				set.Entries = append(
					set.Entries,
					*with(entry(0, false, ""), func(e *zeroize.PoCEntry) { e.FindingID = fmt.Sprintf("ZA-%04d", i+1) }),
				)
			}
		}
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				interim, err := Interim(c, config, nil)
				if err != nil {
					b.Fatal(err)
				}
				Reviews(interim, Final(interim, set, model.Answers{}), model.Answers{})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/finding")
		})
	}
}
