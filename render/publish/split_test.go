package publish

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func numbered(format string, n int) string {
	var out strings.Builder
	for i := range n {
		fmt.Fprintf(&out, format, i)
	}
	return out.String()
}

func TestALongTextContinuesWithNothingCut(t *testing.T) {
	word := regexp.MustCompile(`w\d+`)
	for name, c := range map[string]struct{ source, everyPart string }{
		"paragraphs":     {numbered("w%d by @a.\n\n", 500), "@\u200ba"},
		"one line":       {numbered("w%d 語 ", 900), "語"},
		"code":           {"````sol\n" + numbered("  w%d; // @audit #1\n```\n", 400) + "````\n", "````sol\n"},
		"code in a list": {"1. x\n\n   > ~~~c\n" + numbered("   > w%d @audit\n", 400) + "   > ~~~\n\n", ""},
		"table":          {"| A | B |\n|---|---|\n" + numbered("| w%d | #1 |\n", 400), "| A | B |\n|---|---|\n| w"},
		"long code span": {"`" + numbered("w%d @a\n", 600) + "`", ""},
	} {
		t.Run(name, func(t *testing.T) {
			parts := enterprise.split(c.source, 1000)
			for i, part := range parts {
				if length(part) > 1000 || !strings.Contains(part, c.everyPart) || live(toHTML(part)) != "" {
					t.Errorf("part %d of %d is wrong:\n%s", i+1, len(parts), part)
				}
			}
			whole := strings.Join(parts, "\n")
			if len(parts) < 4 || !slices.Equal(word.FindAllString(whole, -1), word.FindAllString(c.source, -1)) {
				t.Errorf("the %d parts do not hold every word once, in order", len(parts))
			}
			if got, want := strings.Count(whole, "@audit"), strings.Count(c.source, "@audit"); got != want {
				t.Errorf("%d of %d lines of code are as written", got, want)
			}
		})
	}
}

func TestTheLimitCountsCharacters(t *testing.T) {
	for size, want := range map[int]int{1000: 1, 1001: 2} {
		if got := enterprise.split(strings.Repeat("語", size), 1000); len(got) != want || strings.Count(strings.Join(got, ""), "語") != size {
			t.Errorf("%d characters make %d parts, want %d", size, len(got), want)
		}
	}
}

func TestEachPartIsInertOnItsOwn(t *testing.T) {
	for seed := range 100 {
		source := ""
		for i := range 20 {
			source += soup(40).Example(seed*20 + i)
		}
		for _, part := range enterprise.split(source, 300) {
			if found := live(toHTML(part)); found != "" || length(part) > 300 {
				t.Fatalf("%q is live, or the part too long: %q", found, part)
			}
		}
	}
}
