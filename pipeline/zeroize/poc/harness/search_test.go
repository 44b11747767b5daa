package harness

import (
	"strings"
	"testing"

	"auditdesk/model/zeroize"
)

func TestOnlyWhatChangesWithTheSeedIsASecret(t *testing.T) {
	const ones = "18446744073709551615"
	pairs := parseObservations("failed it crashed\n" +
		"returned 5 -1 0 0 0:77:1 8:1:1 16:2:1 24:3:0\n" +
		"returned 6 -1 0 0 0:77:1 8:" + ones + ":1 16:" + ones + ":1 24:" + ones + ":0\n" +
		"returned 7 -1 0 0 0:")
	if len(pairs) != 2 || pairs[0][0].failure != "it crashed" {
		t.Fatalf("read %+v", pairs)
	}
	windows, reached := choose(Target{Category: zeroize.PartialWipe}, 32, likelyKey, pairs[1])
	if !reached || len(windows) != 2 || windows[0].Offset != 8 || windows[1].Offset != 16 {
		t.Errorf("chose %+v, reached %v", windows, reached)
	}
}

func FuzzTextFromTheAuditedCode(f *testing.F) {
	f.Add("returned 5 2 1 0 0:77:1 8:1:0\nreturned 5 2 1 0 0:9:1\nfailed */ _ZTSN5vault6SignerE\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, pair := range parseObservations(text) {
			if windows, _ := choose(Target{}, 0, likelyKey, pair); len(windows) > maxWindows {
				t.Errorf("%d windows", len(windows))
			}
			try{patches: pair[0].patches}.statements()
		}
		plainName(text)
		if c := comment(text); strings.Contains(c, "*/") || strings.Contains(c, "\n") {
			t.Errorf("%q ends its comment", c)
		}
	})
}
