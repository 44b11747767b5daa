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
	// Verbal is set for a name that starts with a verb, as getPrice and withdraw do.
	Verbal bool
	// Filler is set for words that say nothing of a subject, such as "the" or a lone letter.
	Filler bool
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
func Commonplace(word string) bool { return commonplace[strings.ToLower(word)] }

func (d *dictionary) newWord(text string) *Word {
	folded := Fold(text)
	w := &Word{Text: text, Keyword: keywords[text], Filler: len(folded) < 2 || english.IsStopWord(folded)}
	parts := split(text)
	w.Identifier = len(parts) > 1 || len(parts) == 1 && text[0] == '_'
	w.Verbal = len(parts) > 0 && (w.Identifier && verbs[parts[0]] || len(parts) == 1 && actions[parts[0]])
	switch {
	case len(parts) > 1:
		w.Stem = Hash(folded)
		for _, part := range parts {
			if inner := d.word(strings.ToLower(part)); !inner.Filler {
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
				parts, start = append(parts, piece[start:i]), i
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

// defines reports whether a keyword is followed by the name of a new function.
func defines(word string) bool {
	switch word {
	case "function", "modifier", "fn", "fun", "func", "def":
		return true
	}
	return false
}

func set(words string) map[string]bool {
	all := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		all[word] = true
	}
	return all
}

var (
	verbs = set(`get set add remove update execute handle process calculate calc compute validate verify check create cancel
		convert apply accrue settle initialize init preview safe before after on parse`)
	// actions start the names of variables as often as those of functions, as in withdrawFee, and count only alone.
	actions  = set("deposit withdraw mint burn redeem claim transfer swap borrow repay liquidate unstake")
	keywords = set(`function modifier fn fun func def contract library interface struct enum impl trait class event error
		if else elif for while do switch match case break continue return returns try catch throw revert require assert emit
		new delete import pragma using is as in let var const mut pub static self this super msg abi keccak256 sizeof
		public private internal external view pure payable virtual override constant immutable memory storage calldata
		unchecked assembly mapping type address bool string bytes bytes4 bytes32 byte char void int uint
		uint8 uint16 uint24 uint32 uint40 uint48 uint64 uint96 uint112 uint128 uint160 uint224 uint256 int24 int64 int128 int256
		u8 u16 u32 u64 u128 u256 i32 i64 i128 usize size_t true false nil null NULL None Some Ok Err console log`)
	commonplace = set(`also would could may might must however instead since due thus therefore within without via even
		use used uses using lead leads cause causes result results issue function functions contract contracts code line lines sol`)
	sourceExtensions = set("sol vy yul huff rs go c h cc cpp hpp py ts tsx js jsx move cairo java kt cs rb php swift circom nr fc func tact sw")
)
