package tokens

import (
	"hash/fnv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// Word is what is known of one spelling. Tokens of the same spelling share it.
type Word struct {
	Text string
	// Stem is the hash of the word without its ending, its letter case and its underscores.
	Stem uint64
	// Parts are the stems of the words inside an identifier, such as health and factor.
	Parts []uint64
	// Identifier is set for a spelling that only code has: camelCase, snake_case or _private.
	Identifier bool
	// StartsWithVerb is set for a name that starts with a verb, as getPrice and withdraw do.
	StartsWithVerb bool
	// StopWord is set for words that say nothing of a subject, such as "the" or a lone letter.
	StopWord bool
	// Keyword is set for the words of programming languages themselves.
	Keyword bool
}

// Hash is the same for the same text on every run, which keeps results repeatable.
func Hash(text string) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(text))
	return sum.Sum64()
}

// Fold gives the form in which names are compared: health_factor, _healthFactor and HealthFactor are one.
func Fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Commonplace reports whether a word is so usual in findings that showing it as shared would tell a reader nothing.
func Commonplace(word string) bool { return lists.Commonplace[strings.ToLower(word)] }

func (d dictionary) newWord(text string) *Word {
	folded := Fold(text)
	w := &Word{Text: text, Keyword: lists.Keywords[text], StopWord: len(folded) < 2 || english.IsStopWord(folded)}
	parts := split(text)
	w.Identifier = len(parts) > 1 || len(parts) == 1 && text[0] == '_'
	verbFirst := w.Identifier && lists.Verbs[parts[0]]
	loneAction := len(parts) == 1 && lists.Actions[parts[0]]
	w.StartsWithVerb = verbFirst || loneAction
	switch {
	case len(parts) > 1:
		w.Stem = Hash(folded)
		for _, part := range parts {
			if inner := d.word(strings.ToLower(part)); !inner.StopWord {
				w.Parts = append(w.Parts, inner.Stem)
			}
		}
	case folded != text:
		w.Stem = d.word(folded).Stem
	default:
		w.Stem = Hash(english.Stem(folded, false))
	}
	return w
}

// split cuts an identifier at underscores and at changes of case: LMPVault_addFee is LMP, Vault, add, Fee.
func split(name string) []string {
	var parts []string
	for piece := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '_' }) {
		start := 0
		for i := 1; i < len(piece); i++ {
			afterLower := lower(piece[i-1])
			// The last clause keeps the plural of an abbreviation, as in NFTs, in one piece.
			beforeWord := i+1 < len(piece) && lower(piece[i+1]) && piece[i+1:] != "s"
			if upper(piece[i]) && (afterLower || beforeWord) {
				parts = append(parts, piece[start:i])
				start = i
			}
		}
		parts = append(parts, piece[start:])
	}
	return parts
}

func lower(c byte) bool { return c >= 'a' && c <= 'z' }
func upper(c byte) bool { return c >= 'A' && c <= 'Z' }
func digit(c byte) bool { return c >= '0' && c <= '9' }

func wordByte(c byte) bool { return wordBytes[c] }

var wordBytes = func() (table [256]bool) {
	for c := range byte(utf8.RuneSelf) {
		table[c] = lower(c) || upper(c) || digit(c) || c == '_'
	}
	return table
}()

// ideograph reports whether a letter is of a script that puts no space between words.
func ideograph(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
