package roster

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/text"

	"auditdesk/model"
	"auditdesk/pipeline/campaigns/campaigntest"
)

// body is about 4 KB, the mean of real contest findings.
var body = strings.Repeat(
	"## Detail\n\nThe `withdraw` function in [Vault.sol](https://example.com/Vault.sol#L88) burns **shares** before it\n"+
		"updates the total, so the next caller sees a price that is too high.\n\n- The caller deposits.\n- The caller leaves.\n\n"+
		"```solidity\nfunction withdraw(uint256 shares) external {\n    _burn(msg.sender, shares);\n    totalShares -= shares;\n}\n```\n\n",
	11,
)

// BenchmarkLoad finds and reads 5,000 findings in 200 campaigns, and reports the time as a part of goldmark's on one core.
func BenchmarkLoad(b *testing.B) {
	dir := campaigntest.Dir(b)
	titles := make([]string, 25)
	for i := range titles {
		titles[i] = fmt.Sprint("Finding ", i)
	}
	for c := range 200 {
		folder := filepath.Join(dir, "audit_review", fmt.Sprint("c", c))
		campaigntest.Campaign(b, folder, titles...)
		for i, title := range titles {
			campaigntest.Write(b, folder, map[string]string{fmt.Sprintf("findings/H-%02d/ISSUE.md", i+1): "# " + title + "\n\n" + body})
		}
	}
	var parsing time.Duration
	parser := goldmark.DefaultParser()
	for b.Loop() {
		found, err := Find(b.Context(), []string{dir})
		if err != nil {
			b.Fatal(err)
		}
		r, err := Load(b.Context(), []string{dir}, found, dir, model.Answers{})
		if err != nil || len(r.Findings()) != 5000 {
			b.Fatal(err)
		}
		b.StopTimer()
		start := time.Now()
		for _, f := range r.Findings() {
			parser.Parse(text.NewReader([]byte(f.Raw)))
		}
		parsing += time.Since(start)
		b.StartTimer()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(parsing), "×goldmark")
}
