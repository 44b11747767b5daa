package names

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// The dK of derivedKey, and the SKe of AESKey.
	lowerUpper = regexp.MustCompile(`([a-z])([A-Z])`)
	acronym    = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	// The k of secp256k1 and of buf4k, which is no word.
	letterAfterDigit = regexp.MustCompile(`(\d)[a-z]([^a-z]|$)`)
)

// Words splits a name at anything but a letter and at changes of case: AESKey2 gives aes and key.
func Words(name string) []string {
	if lower := strings.ToLower(name); lower != name {
		name = strings.ToLower(acronym.ReplaceAllString(lowerUpper.ReplaceAllString(name, "${1}_$2"), "${1}_$2"))
	}
	if strings.ContainsAny(name, "0123456789") {
		name = letterAfterDigit.ReplaceAllString(name, "$1$2")
	}
	return strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
}

// Has reports whether one of a name's words is in the list.
func Has(name string, list []string) bool { return match(Words(name), list) != "" }

// match returns the first of the words that is in the list, as it is or as a plural.
// An entry such as auth_token stands for two words in a row.
func match(words, list []string) string {
	candidates := slices.Clone(words)
	for i := 1; i < len(words); i++ {
		candidates = append(candidates, words[i-1]+"_"+words[i])
	}
	for _, word := range candidates {
		singular := strings.TrimSuffix(word, "s")
		for _, entry := range list {
			if same(word, entry) || len(entry) > 2 && same(singular, entry) {
				return word
			}
		}
	}
	return ""
}

func same(word, entry string) bool { return len(word) == len(entry) && strings.EqualFold(word, entry) }

// Leaf returns the last part of a name such as ctx->keys.mac.
func Leaf(name string) string { return name[strings.LastIndexAny(name, ".>*")+1:] }

// length matches the end of out_len, keySize and nbytes, and n.
var length = regexp.MustCompile(`(?i)(?:len|length|size|sz|count|bytes|^n)$`)

// LengthOf reports whether a name is that of a length, and returns what stands before that word: key for key_len.
func LengthOf(name string) (what string, isLength bool) {
	at := length.FindStringIndex(name)
	if at == nil {
		return "", false
	}
	return strings.Trim(name[:at[0]], "_"), true
}

// IsLength reports whether a name is that of a length.
func IsLength(name string) bool { return length.MatchString(name) }
