package pager

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"auditdesk/ui/app/theme"
)

func view(source Source, width, height int) string {
	p := New(theme.New(theme.Dark()), source)
	p.Resize(width, height)
	return ansi.Strip(strings.Join(p.View(), "\n"))
}

func TestRendering(t *testing.T) {
	for markdown, want := range map[string]string{
		"# Title\n\nSome **bold** `a<b`.":              "# Title\n\nSome bold a<b.",
		"- one two three four five six\n  - seven":     "• one two three four\n  five six\n  • seven",
		"> one two three four five six":                "│ one two three four\n│ five six",
		"<!-- note -->\n\nVec<u8> &lt;b> &amp;lt;":     "<!-- note -->\n\nVec<u8> <b> &lt;",
		"[rules](../R.md)":                             "rules ../R.md",
		"[//]: # (unseen)":                             "[//]: # (unseen)",
		"a\n\n```c\n\tint x;\n```\nb":                  "a\n\n▏    int x;\n\nb",
		"```\nabcdefghijklmnopqrstuvwxyz":              "▏abcdefghijklmnopqr›",
		"| a | n |\n|---|--:|\n| **x\\|y** | 12 | z |": "a   │  n │\n────┼────┼──\nx|y │ 12 │ z",
		"清算関数は古い価格を使うので危険":                             "清算関数は古い価格を\n使うので危険",
	} {
		if got := view(Source{Text: markdown}, 20, 10); got != want {
			t.Errorf("%q shows as\n%s\nwant\n%s", markdown, got, want)
		}
	}
}

func TestOnlyTheAuthorsWrappingIsUndone(t *testing.T) {
	long := strings.Repeat("word ", 13) + "end"
	for markdown, want := range map[string]string{
		long + "\nnext":       long + " next",
		long + ";\nnext":      long + ";\nnext",
		long + "\n**Key:** v": long + "\nKey: v",
		"short\nnext":         "short\nnext",
	} {
		if got := view(Source{Text: markdown}, 100, 10); got != want {
			t.Errorf("%q shows as %q", markdown, got)
		}
	}
}

func TestSlidingKeepsTheFirstColumnAndNarrowBlocks(t *testing.T) {
	p := New(theme.New(theme.Dark()), Source{Text: "| id | aaaaaaaa | bbbbbbbb | cccccccc |\n|-|-|-|-|\n| U1 | 1 | 2 | 3 |\n\n```\nx\n```"})
	p.Resize(20, 9)
	p.Slide(9)
	want := "id │‹bbbb │ cccccccc\n───┼‹─────┼─────────\nU1 │‹     │ 3\n\n▏x"
	if got := ansi.Strip(strings.Join(p.View(), "\n")); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestATableOfSentencesIsStacked(t *testing.T) {
	long := strings.Repeat("word ", 10) + "end"
	got := view(Source{Text: "| n | Why | How |\n|-|-|-|\n| 1 | " + long + " | " + long + " |"}, 40, 20)
	if want := "n: 1\nWhy: word word word word word word word\n  word word word end\nHow: word"; !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestCodeOpensAtItsLine(t *testing.T) {
	got := view(
		Source{Text: strings.Repeat("x\n", 99) + "here\n" + strings.Repeat("y\n", 50), Language: "c", FirstLine: 11, Line: 110},
		20,
		3,
	)
	if want := "109  x\n110▶ here\n111  y"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestMarksAreWholeWordsAndShowWithoutColour(t *testing.T) {
	p := New(theme.New(theme.Palette{}), Source{Text: "Mint reminted", Marks: []string{"mint"}})
	p.Resize(20, 1)
	if got := p.View()[0]; !strings.HasPrefix(got, "\x1b[4") || !strings.HasSuffix(got, "Mint"+reset+" reminted") {
		t.Errorf("got %q", got)
	}
}

func TestScrollingPassesEveryWord(t *testing.T) {
	var text strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&text, "w%d%s", i, map[bool]string{true: "\n\n", false: " "}[i%1000 == 7])
	}
	p := New(theme.New(theme.Dark()), Source{Text: text.String()})
	p.Resize(60, 20)
	seen := map[string]bool{}
	for range 40 {
		for _, word := range strings.Fields(ansi.Strip(strings.Join(p.View(), " "))) {
			seen[word] = true
		}
		p.Page(1)
	}
	if len(seen) != 3000 || p.Place() != "↑ end" {
		t.Errorf("saw %d of 3000 words, and stand at %q", len(seen), p.Place())
	}
}

func FuzzPager(f *testing.F) {
	for _, seed := range []string{"# a\n&#27;[2J", "| a |\n|-|\n| `&#7;` |", "<details>\nx\n</details>", "```diff\n+\x1b]0;x\a",
		"> 1. \t監\u0301", "![a](&#27;)"} {
		f.Add(seed, uint8(20))
	}
	colours := theme.New(theme.Dark())
	f.Fuzz(func(t *testing.T, text string, size uint8) {
		width := 8 + int(size)
		p := New(colours, Source{Text: text, Folds: true, Marks: []string{"a"}})
		p.Resize(width, 5)
		for _, act := range []func(){p.End, p.ToggleFolds, func() { p.Find("a", 1) }, func() { p.Slide(1) }, p.ToggleFolds, p.Home} {
			act()
			for _, l := range p.View() {
				if parse(l, "").width() > width || strings.ContainsAny(ansi.Strip(l), "\x1b\a\r\n\u009b") {
					t.Fatalf("line %q", l)
				}
			}
		}
	})
}

// BenchmarkFrame compares the cost of a frame in a 1 MB text with that in a 10 KB one. Each frame
// scrolls a page into text that has not been rendered yet. Opening a text is reported apart.
func BenchmarkFrame(b *testing.B) {
	const section = "## Liquidation\n\nThe `liquidate` function reads **healthFactor** before the interest has accrued, so a " +
		"position that is under water looks healthy.\n\n```solidity\nfunction liquidate(address user) external {\n" +
		"    require(healthFactor(user) < 1e18, \"healthy\");\n}\n```\n\n| Who | Loss |\n|---|---|\n| lender | all |\n\n"
	colours := theme.New(theme.Dark())
	texts := [2]string{strings.Repeat(section, 10<<10/len(section)), strings.Repeat(section, 1<<20/len(section))}
	var opening, drawing [2]time.Duration
	const frames = 8
	for b.Loop() {
		for i, text := range texts {
			began := time.Now()
			p := New(colours, Source{Text: text})
			opened := time.Now()
			for range frames {
				p.Resize(116, 36)
				_, _ = p.View(), p.Place()
				p.Page(1)
			}
			opening[i], drawing[i] = opening[i]+opened.Sub(began), drawing[i]+time.Since(opened)
		}
	}
	b.ReportMetric(float64(drawing[1])/float64(drawing[0]), "1MB/10KB")
	b.ReportMetric(drawing[1].Seconds()*1e3/float64(b.N*frames), "ms/frame")
	b.ReportMetric(opening[1].Seconds()*1e3/float64(b.N), "ms/open-1MB")
}
