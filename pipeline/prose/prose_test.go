package prose_test

import (
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/pipeline/prose"
)

func TestZonesAndLines(t *testing.T) {
	text := "# title\n**Source:** hidden\nopening\n## Details\nbody\n```\ncode\n```\n**Impact:** story\n### Recommended Mitigation Steps\nfix\n" +
		"#### deeper\n## Tool used\nhidden\n## elsewhere\n"
	want := []struct {
		word string
		zone prose.Zone
		line int32
	}{
		{"title", prose.Title, 0}, {"summary", prose.Summary, 0}, {"opening", prose.Summary, 3}, {"body", prose.Body, 5}, {"code", prose.Body, 7},
		{"story", prose.Story, 9}, {"fix", prose.Fix, 11}, {"deeper", prose.Fix, 12}, {"elsewhere", prose.Body, 15},
	}
	tokens := prose.NewScanner().Scan(&model.Finding{Title: "title", Summary: "summary", Text: text}).Tokens
	if len(tokens) != len(want) {
		t.Fatalf("%d tokens, want %d", len(tokens), len(want))
	}
	for i, token := range tokens {
		if w := want[i]; token.Text != w.word || token.Zone != w.zone || token.Line != w.line || token.Is(prose.InCode) != (w.word == "code") {
			t.Errorf("%s in zone %d on line %d, want %v", token.Text, token.Zone, token.Line, w)
		}
	}
}

func TestSpellingsOfOneWordShareAStem(t *testing.T) {
	tokens := prose.NewScanner().Phrase("healthFactor _health_factor Health factors").Tokens
	whole := tokens[0]
	if tokens[1].Stem != whole.Stem || len(whole.Parts) != 2 || whole.Parts[0] != tokens[2].Stem || whole.Parts[1] != tokens[3].Stem {
		t.Errorf("stems of %+v and %+v", *whole.Word, *tokens[1].Word)
	}
}

func TestTrimmedDropsOnlyKnownHeaderLinesAtTheTop(t *testing.T) {
	got := prose.Trimmed("# T\n**Source:** a\n**File:** x.sol\n**Odds:** low\n**Status:** Confirmed\nText\n**Status:** quoted\n")
	if want := "# T\n**Odds:** low\nText\n**Status:** quoted\n"; got != want {
		t.Errorf("%q", got)
	}
}

// BenchmarkLongLine shows that one line of any kind costs the same for each byte, however long.
func BenchmarkLongLine(b *testing.B) {
	for _, piece := range []string{"word ", "a/", "a-", "a.", "`", "h://", "a.sol:1 ", "漢"} {
		b.Run(piece, func(b *testing.B) {
			f := &model.Finding{Text: strings.Repeat(piece, 1<<20/len(piece))}
			scanner := prose.NewScanner()
			b.SetBytes(int64(len(f.Text)))
			for b.Loop() {
				scanner.Scan(f)
			}
		})
	}
}
