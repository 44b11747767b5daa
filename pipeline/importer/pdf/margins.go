package pdf

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// marginPart is how much of a page's height, at either end, may hold running text.
	marginPart = 0.16
	// runningPart is the least part of the pages on which running text stands.
	runningPart = 0.3
	// marginTiers is how many lines deep a running header or footer may be.
	marginTiers = 4
)

// slot is a place in the margin of every page.
type slot struct {
	// fromEdge is negative at the foot of the page.
	fromEdge, size int
}

// marginText is the outermost tier at one end of a page.
type marginText struct {
	page, tier int
	text       string
	// cells are the texts of its lines.
	cells []string
	// numbers are those that may be the page's.
	numbers []int
}

// smallNumber is one that is no part of an id such as I-01.
var smallNumber = regexp.MustCompile(`(?:^-?|[^\w-]-?)(\d{1,4})\b`)

// withoutRunningText drops the headers, footers and page numbers, from the edges inwards, and returns what they said.
// Text runs if most of what stands in its place is the same on other pages, or holds the page's number.
func withoutRunningText(all [][]*line, heights []float64, bodySize float64) (dropped []string) {
	for range marginTiers {
		slots := map[slot][]marginText{}
		for i, lines := range all {
			for _, edge := range outermost(lines) {
				if at, ok := slotOf(edge[0], heights[i]); ok {
					slots[at] = append(slots[at], newMarginText(edge, bodySize))
				}
			}
		}
		for _, texts := range slots {
			for _, t := range running(texts, len(all)) {
				all[t.page-1] = slices.DeleteFunc(all[t.page-1], func(l *line) bool { return l.tier == t.tier })
				dropped = append(dropped, t.text)
			}
		}
	}
	slices.Sort(dropped)
	return slices.Compact(dropped)
}

// outermost returns a page's first and last tiers.
func outermost(lines []*line) [][]*line {
	if len(lines) == 0 {
		return nil
	}
	tier := func(n int) []*line {
		return slices.DeleteFunc(slices.Clone(lines), func(l *line) bool { return l.tier != n })
	}
	first, last := lines[0].tier, lines[len(lines)-1].tier
	if first == last {
		return [][]*line{tier(first)}
	}
	return [][]*line{tier(first), tier(last)}
}

func slotOf(l *line, height float64) (slot, bool) {
	fromEdge := l.baseline
	if fromEdge > height/2 {
		fromEdge -= height
	}
	return slot{int(math.Round(fromEdge / 3)), int(l.look.Size)}, math.Abs(fromEdge) < marginPart*height
}

func newMarginText(tier []*line, bodySize float64) marginText {
	t := marginText{page: tier[0].page, tier: tier[0].tier}
	var texts []string
	for _, l := range tier {
		texts = append(texts, l.text)
		// With one finding to a page, the numbers in their headings rise as the pages' do.
		plainType := l.look.Size <= bodySize*1.25 && !l.look.Bold
		if plainType || isDigits(l.text) || l != tier[0] {
			for _, m := range smallNumber.FindAllStringSubmatch(l.text, -1) {
				n, _ := strconv.Atoi(m[1]) // The pattern allows only digits.
				t.numbers = append(t.numbers, n)
			}
		}
	}
	t.text, t.cells = strings.Join(texts, " "), texts
	return t
}

// running returns those of a slot's texts that are a header or a footer.
func running(texts []marginText, pageCount int) []marginText {
	repeats, cellRepeats := map[string]int{}, map[string]int{}
	offsets := map[int]int{}
	for _, t := range texts {
		repeats[t.text]++
		for _, text := range t.cells {
			cellRepeats[text]++
		}
		for _, n := range t.numbers {
			offsets[n-t.page]++
		}
	}
	enough := max(2, runningPart*float64(pageCount))
	found := slices.DeleteFunc(slices.Clone(texts), func(t marginText) bool {
		numbered := slices.ContainsFunc(t.numbers, func(n int) bool { return float64(offsets[n-t.page]) >= enough })
		// The report's name may stand beside that of the chapter.
		named := slices.ContainsFunc(t.cells, func(text string) bool {
			return len(text) > 15 && float64(cellRepeats[text]) >= max(enough, 0.9*float64(len(texts))) && !isStructure(text)
		})
		if numbered || named {
			return false
		}
		repeated := repeats[t.text] >= 2 && !isStructure(t.text)
		return !repeated
	})
	if float64(len(found)) < max(enough, 0.7*float64(len(texts))) {
		return nil
	}
	return found
}

// isStructure reports whether a line that many pages begin or end with belongs to their findings.
func isStructure(text string) bool {
	name, _, _ := strings.Cut(text, ":")
	return isLabel(name) || !strings.ContainsFunc(text, isAlphanumeric)
}
