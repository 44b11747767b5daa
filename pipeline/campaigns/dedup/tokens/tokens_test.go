package tokens_test

import (
	"strings"
	"testing"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
)

func TestZonesAndLines(t *testing.T) {
	text := "# title\n**Source:** hidden\nopening\n## Details\nbody\n```\ncode\n```\n**Impact:** story\n### Recommended Mitigation Steps\nfix\n" +
		"#### deeper\n## Tool used\nhidden\n## Severity Assessment\nhidden\n## Verification\nhidden\n## elsewhere\n"
	want := []struct {
		word string
		zone tokens.Zone
		line int32
	}{
		{"title", tokens.Title, 0}, {"summary", tokens.Summary, 0}, {"opening", tokens.Summary, 3}, {"body", tokens.Body, 5}, {"code", tokens.Body, 7},
		{"story", tokens.Impact, 9}, {"fix", tokens.Fix, 11}, {"deeper", tokens.Fix, 12}, {"elsewhere", tokens.Body, 19},
	}
	words := tokens.NewScanner().Scan(&campaigns.Finding{Title: "title", Summary: "summary", Text: text}).Tokens
	if len(words) != len(want) {
		t.Fatalf("%d tokens, want %d", len(words), len(want))
	}
	for i, token := range words {
		if w := want[i]; token.Text != w.word || token.Zone != w.zone || token.Line != w.line || token.Is(tokens.InCode) != (w.word == "code") {
			t.Errorf("%s in zone %d on line %d, want %v", token.Text, token.Zone, token.Line, w)
		}
	}
}

func TestSpellingsOfOneWordShareAStem(t *testing.T) {
	tokens := tokens.NewScanner().Phrase("healthFactor _health_factor Health factors").Tokens
	whole := tokens[0]
	if tokens[1].Stem != whole.Stem || len(whole.Parts) != 2 || whole.Parts[0] != tokens[2].Stem || whole.Parts[1] != tokens[3].Stem {
		t.Errorf("stems of %+v and %+v", *whole.Word, *tokens[1].Word)
	}
}

func TestBriefStartsWithTheAuditorsWords(t *testing.T) {
	for text, want := range map[string]string{
		"# T\n**Source:** a\n**File:** x.sol\n**Odds:** low\n**Status:** Confirmed\nText\n**Status:** quoted\n": "**T** — Text **Status:** quoted **Odds:** low",
		"# T.\n\n## Summary\n\nFirst\nline\n\nSecond\n":                                                         "**T** — First line Second",
		"# T\n## Summary\nT\n## Detail\nhttps://example.com/a.sol\n\nFirst\n":                                   "**T** — First ## Summary ## Detail https://example.com/a.sol",
		"# T\n## Affected Code\n- `a.sol:1` - here\n## Description\nFirst\n## Fix\nLast\n":                      "**T** — First ## Affected Code - `a.sol:1` - here ## Fix Last",
		"# T\n## Summary\n```\n**Status:** code\n```\n":                                                         "**T** ``` **Status:** code ```",
		"# T\n## Summary\n1. Step\n":                                                                            "**T** 1. Step",
		"# T\n**Status:** Confirmed\n":                                                                          "**T**",
		"# Fees are lost\n\nFees are lost on exit.\n":                                                           "**Fees are lost** on exit.",
		"No title": "No title",
	} {
		if got := strings.Join(strings.Fields(tokens.Brief(text)), " "); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func FuzzBriefKeepsTheLastWords(f *testing.F) {
	f.Add("# T\n**Status:** x\n## Affected Code\n- a\n## Summary\nhttps://h\nT and\n```\n#")
	f.Fuzz(func(t *testing.T, text string) {
		if got := tokens.Brief("# Title\n" + text + "\n\nlast words"); !strings.Contains(got, "last words") {
			t.Errorf("%q", got)
		}
	})
}

// BenchmarkLongLine shows that one line of any kind costs the same for each byte, however long.
func BenchmarkLongLine(b *testing.B) {
	for _, piece := range []string{"word ", "a/", "a-", "a.", "`", "h://", "a.sol:1 ", "漢"} {
		b.Run(piece, func(b *testing.B) {
			f := &campaigns.Finding{Text: strings.Repeat(piece, 1<<20/len(piece))}
			scanner := tokens.NewScanner()
			b.SetBytes(int64(len(f.Text)))
			for b.Loop() {
				scanner.Scan(f)
			}
		})
	}
}
