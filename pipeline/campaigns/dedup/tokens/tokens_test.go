package tokens_test

import (
	"strings"
	"testing"

	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/dedup/tokens"
)

func TestZonesAndLines(t *testing.T) {
	text := "# title\n**Source:** hidden\nopening\n## Details\nbody\n```\ncode\n```\n**Impact:** story\n" +
		"### Recommended Mitigation Steps\nfix\n" +
		"#### deeper\n## Tool used\nhidden\n## Severity Assessment\nhidden\n## Verification\nhidden\n## elsewhere\n"
	want := []struct {
		word string
		zone tokens.Zone
		line int32
	}{
		{
			"title",
			tokens.Title,
			0,
		}, {"summary", tokens.Summary, 0}, {"opening", tokens.Summary, 3}, {"body", tokens.Body, 5}, {"code", tokens.Body, 7},
		{"story", tokens.Impact, 9}, {"fix", tokens.Fix, 11}, {"deeper", tokens.Fix, 12}, {"elsewhere", tokens.Body, 19},
	}
	words := tokens.NewScanner().Scan(&campaigns.Finding{Title: "title", Summary: "summary", Text: text}).Tokens
	if len(words) != len(want) {
		t.Fatalf("%d tokens, want %d", len(words), len(want))
	}
	for i, token := range words {
		if w := want[i]; token.Text != w.word || token.Zone != w.zone || token.Line != w.line ||
			token.Is(tokens.InCode) != (w.word == "code") {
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
	const link = "https://example.com/o/r/blob/main/src/a_b.sol"
	for _, c := range []struct{ text, want string }{
		{
			"**Source:** a\n**File:** x.sol\n**Odds:** low\n**Status:** Confirmed\nText\n**Status:** quoted",
			"— Text **Status:** quoted **Odds:** low",
		},
		{"## Summary\n\nFirst\nline\n\nSecond", "— First line Second"},
		{"## Summary\nT\n## Detail\n" + link + "\n\nFirst", "— First ## Summary ## Detail `a_b.sol`"},
		{
			"## Affected Code\n- `a.sol:1` - here\n## Description\nFirst\n## Fix\nLast",
			"— First ## Affected Code - `a.sol:1` - here ## Fix Last",
		},
		{"## Summary\n```\n**Status:** code\n```", "``` **Status:** code ```"},
		{"## Summary\n1. Step", "1. Step"},
		{"**Status:** Confirmed", ""},
		{"T on exit.", "on exit."},
		{"---\n## [H-01] T\n*Submitted by [a](https://example.com/1)*\n\nFirst", "— First *Submitted by [a](https://example.com/1)*"},
		{"## Severity\n**Impact:** High\n\n## Description\nFirst", "— First ## Severity **Impact:** High"},
		{"Severity: High\nImpact: High\n\nDescription: First", "— First Severity: High Impact: High"},
		{"## Found by\nann, bo\n## Summary\nFirst", "— First ## Found by ann, bo"},
		{"| Risk | High |\n\n**Description**\n\nFirst", "— First | Risk | High |"},
		{"## Impact\nLoss\n## Details\nFirst", "— First ## Impact Loss"},
		{"## Impact\nFirst\n## Steps\nSecond", "— First ## Steps Second"},
		{"**Context:** [a_b.sol#L3](" + link + "#L3-L9)\n\nFirst", "— First **Context:** `a_b.sol:3-9`"},
		{"See [here](" + link + "#L3), <" + link + "#L4> or `" + link + "`.", "— See here (`a_b.sol:3`), `a_b.sol:4` or `a_b.sol`."},
		{"See https://docs.rs and " + link + "#L5.", "— See https://docs.rs and `a_b.sol:5`."},
	} {
		got := strings.Join(strings.Fields(tokens.Brief("# T\n"+c.text+"\n")), " ")
		if want := strings.TrimSpace("**T** " + c.want); got != want {
			t.Errorf("%q gives %q, want %q", c.text, got, want)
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

func TestABriefPassesOverASummaryThatSaysNothing(t *testing.T) {
	for _, summary := range []string{"_No response_", "N/A", "See vulnerability detail", "See _Title_."} {
		text := "# Fees\n\n## Summary\n\n" + summary + "\n\n## Root Cause\n\nLost at https://example.com/o/r/blob/main/Fee.sol/#L7\n"
		if got := tokens.Brief(text); !strings.HasPrefix(got, "**Fees** — Lost at `Fee.sol:7`") {
			t.Errorf("with the summary %q:\n%s", summary, got)
		}
	}
}

func TestAHeadingThatRepeatsTheTitleMayEndInASpacedFullStop(t *testing.T) {
	f := &campaigns.Finding{Title: "Fees are lost", Text: "## Fees are lost .\n\nbody\n"}
	if got := strings.TrimSpace(tokens.PlainText(f)); got != "body" {
		t.Errorf("got %q, want the body alone", got)
	}
}
