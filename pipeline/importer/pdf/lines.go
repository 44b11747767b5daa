package pdf

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"auditdesk/pipeline/importer/pdf/pages"
)

// Distances are in parts of the font's size.
const (
	// sameBaseline allows for code, badges and raised marks that sit a little off the line.
	sameBaseline = 0.42
	// cellGap is wider than a space.
	cellGap = 1.0
	// widestJustifiedGap is the most that justifying a line stretches its spaces.
	widestJustifiedGap = 4.0
	spaceGap           = 0.15
)

// line is words on one baseline with no wide gap between them: a line of a paragraph, of code or of one cell.
type line struct {
	words []pages.Word
	page  int
	// drawn is its place in the order of drawing, in which a cell's lines follow one another.
	drawn int
	// tier is the same for the lines of a page that share a baseline.
	tier int
	text string
	// look is the style of its largest word that is not code, if it has one.
	look pages.Style
	// baseline is that of the same word.
	baseline float64
}

func (l *line) left() float64  { return l.words[0].Left }
func (l *line) right() float64 { return l.words[len(l.words)-1].Right }

func newLine(words []pages.Word, page int) *line {
	l := &line{words: words, page: page}
	var text strings.Builder
	chosen, best := words[0], -1
	for i, w := range words {
		if i > 0 && w.Spaced {
			text.WriteByte(' ')
		}
		text.WriteString(w.Text)
		rank := styleRank(w)
		if rank > best || rank == best && w.Size > chosen.Size {
			chosen, best = w, rank
		}
	}
	l.text = strings.ReplaceAll(text.String(), string(pages.LineEndHyphen), "-")
	l.look, l.baseline = chosen.Style, chosen.Baseline
	return l
}

// styleRank says how well a word shows its line's style: prose before code, and code before marks.
func styleRank(w pages.Word) int {
	switch {
	case !strings.ContainsFunc(w.Text, isAlphanumeric):
		return 0
	case w.Mono:
		return 1
	}
	return 2
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// share is the part of the line's characters that are in such words.
func (l *line) share(such func(pages.Word) bool) float64 {
	all, matching := 0, 0
	for _, w := range l.words {
		all += len(w.Text)
		if such(w) {
			matching += len(w.Text)
		}
	}
	return float64(matching) / float64(all)
}

// drawnWord is a word with its place in the order of drawing.
type drawnWord struct {
	pages.Word
	drawn int
}

// linesOf returns a page's lines from the top, and from the left within a tier.
func linesOf(page pages.Page, number int) (lines []*line) {
	words := make([]drawnWord, len(page.Words))
	for i, w := range page.Words {
		words[i] = drawnWord{w, i}
	}
	slices.SortStableFunc(words, func(a, b drawnWord) int { return cmp.Compare(a.Baseline, b.Baseline) })
	var tiers [][]drawnWord
	stops := map[float64]bool{}
	for len(words) > 0 {
		n := 1
		for n < len(words) && sharesBaseline(words[0], words[n]) {
			n++
		}
		tier := inOrder(words[:n])
		for _, piece := range splitAtGaps(tier, nil)[1:] {
			stops[math.Round(piece[0].Left*2)] = true
		}
		tiers = append(tiers, tier)
		words = words[n:]
	}
	for i, tier := range tiers {
		for _, piece := range splitAtGaps(tier, stops) {
			l := lineOf(piece, number)
			l.tier = i
			lines = append(lines, l)
		}
	}
	return lines
}

// sharesBaseline allows more for a larger word, up to twice the size of the tier's first.
func sharesBaseline(first, w drawnWord) bool {
	size := max(first.Size, min(w.Size, 2*first.Size))
	return w.Baseline-first.Baseline <= sameBaseline*size
}

func lineOf(piece []drawnWord, page int) *line {
	words := make([]pages.Word, len(piece))
	drawn := piece[0].drawn
	for i, w := range piece {
		words[i] = w.Word
		// A bullet may be drawn long before its text.
		if i == 1 && isBullet(piece[0].Text) {
			drawn = w.drawn
		}
	}
	l := newLine(words, page)
	l.drawn = drawn
	return l
}

// inOrder sorts a tier from the left, and drops words that are printed twice for a shadow or for weight.
func inOrder(words []drawnWord) []drawnWord {
	slices.SortStableFunc(words, func(a, b drawnWord) int { return cmp.Compare(a.Left, b.Left) })
	words = slices.CompactFunc(words, func(a, b drawnWord) bool { return a.Text == b.Text && math.Abs(a.Left-b.Left) < a.Size/10 })
	for i := 1; i < len(words); i++ {
		w, before := &words[i], words[i-1]
		gap := (w.Left - before.Right) / w.Size
		neighbours := w.drawn == before.drawn+1
		// Inline code is padded, which makes no space before a comma.
		closes := gap < 2*spaceGap+0.1 && before.Mono != w.Mono && (strings.ContainsAny(w.Text[:1], ".,;:)") || before.Text == "(")
		// A space in code is as wide as a letter.
		closes = closes || before.Mono && w.Mono && gap < spaceGap+0.05
		spaced := gap > spaceGap
		if neighbours {
			spaced = w.Spaced || gap > 2*spaceGap
		}
		w.Spaced = spaced && !closes
	}
	return words
}

// splitAtGaps cuts a tier into lines. A narrower gap will do at a stop, where a cell of another tier begins.
func splitAtGaps(words []drawnWord, stops map[float64]bool) (pieces [][]drawnWord) {
	if justified(words) {
		return [][]drawnWord{words}
	}
	start := 0
	for i := 1; i < len(words); i++ {
		before, w := words[i-1], words[i]
		gap := (w.Left - before.Right) / max(before.Size, w.Size)
		wide := gap > cellGap || gap > cellGap/2 && stops[math.Round(w.Left*2)]
		inCode := before.Mono && w.Mono
		afterMarker := i == start+1 && marks(before.Text, w.Word, gap)
		if wide && !inCode && !afterMarker {
			pieces = append(pieces, words[start:i])
			start = i
		}
	}
	return append(pieces, words[start:])
}

// marks reports whether a word is the bullet or the number of what follows it.
func marks(word string, next pages.Word, gap float64) bool {
	return isBullet(word) && gap < 3 || itemNumber.MatchString(word) && gap < 2 || isDigits(word) && next.Mono
}

// justified reports whether all gaps are alike, as in a line that was stretched to the margin.
func justified(words []drawnWord) bool {
	if marks(words[0].Text, pages.Word{}, 0) {
		words = words[1:]
	}
	if len(words) < 3 {
		return false
	}
	narrowest, widest := math.Inf(1), 0.0
	prose := false
	for i := 1; i < len(words); i++ {
		if words[i].Spaced {
			gap := (words[i].Left - words[i-1].Right) / words[i].Size
			narrowest, widest = min(narrowest, gap), max(widest, gap)
		}
		prose = prose || startsLower(words[i].Text) || strings.HasSuffix(words[i].Text, ",")
	}
	return prose && widest < widestJustifiedGap && widest < 1.4*narrowest
}

// "1.", "a)", "(iv)"
var itemNumber = regexp.MustCompile(`^\(?(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]$`)

func isBullet(word string) bool {
	return len([]rune(word)) == 1 && strings.ContainsAny(word, "•●○◦▪■□‣⁃∙·–−-*➢►▸✓")
}

func isDigits(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }
