package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"auditdesk/pipeline/importer/pdf/pages"
)

// Text that is set wide comes a letter at a time: "S E V E R I T Y". So does all text in a font that misstates its size.

const (
	// letterWidth is that of e, a, n or o, in parts of the font's size.
	letterWidth = 0.54
	// leastSpacedLetters tells a word that is set wide from "a b".
	leastSpacedLetters = 4
	// wordGap is how much wider than the gaps between letters a space is.
	wordGap = 0.17
)

func isLetterAlone(w pages.Word) bool { return !w.Mono && utf8.RuneCountInString(w.Text) == 1 }

// joinLetters makes words of letters that stand apart.
func joinLetters(all []pages.Page) {
	misstated := correctSizes(all)
	for i, page := range all {
		var words []pages.Word
		for rest := page.Words; len(rest) > 0; {
			n := spacedRun(rest)
			if misstated[rest[0].Font] || isSetWide(rest[:n]) {
				words = append(words, asWords(rest[:n])...)
			} else {
				words = append(words, rest[:n]...)
			}
			rest = rest[n:]
		}
		all[i].Words = words
	}
}

// correctSizes mends the fonts whose letters are far wider than their size allows, and returns them.
func correctSizes(all []pages.Page) map[string]bool {
	widths := map[string][]float64{}
	for _, page := range all {
		for _, w := range page.Words {
			if isLetterAlone(w) && strings.ContainsAny(w.Text, "eano") {
				widths[w.Font] = append(widths[w.Font], (w.Right-w.Left)/w.Size)
			}
		}
	}
	misstated, scales := map[string]bool{}, map[string]float64{}
	for font, seen := range widths {
		scales[font] = median(seen) / letterWidth
		misstated[font] = len(seen) >= leastSpacedLetters && scales[font] > 1.7
	}
	for _, page := range all {
		for i, w := range page.Words {
			if misstated[w.Font] {
				page.Words[i].Size = math.Round(w.Size*scales[w.Font]*10) / 10
			}
		}
	}
	return misstated
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[(len(values)-1)/2] }

// spacedRun counts the short words at the start that are in one style, on one line. It is at least 1.
func spacedRun(words []pages.Word) int {
	short := func(w pages.Word) bool { return !w.Mono && utf8.RuneCountInString(w.Text) <= 2 }
	n := 1
	for ; n < len(words) && short(words[0]) && short(words[n]); n++ {
		w, before := words[n], words[n-1]
		onLine := math.Abs(w.Baseline-before.Baseline) < sameBaseline*w.Size && w.Left > before.Left
		if !onLine || w.Style != before.Style || w.Left-before.Right > 2*w.Size {
			break
		}
	}
	return n
}

func isSetWide(run []pages.Word) bool {
	alone := 0
	for _, w := range run {
		if isLetterAlone(w) && strings.ContainsFunc(w.Text, unicode.IsLetter) {
			alone++
		}
	}
	return alone >= leastSpacedLetters && 5*alone > 3*len(run)
}

func asWords(run []pages.Word) []pages.Word {
	gaps := []float64{0}
	for i := 1; i < len(run); i++ {
		gaps = append(gaps, (run[i].Left-run[i-1].Right)/run[i].Size)
	}
	usual := median(gaps)
	words := []pages.Word{run[0]}
	for i := 1; i < len(run); i++ {
		last := &words[len(words)-1]
		if gaps[i] > usual+wordGap {
			words = append(words, run[i])
			continue
		}
		last.Text += run[i].Text
		last.Right = run[i].Right
	}
	return words
}
