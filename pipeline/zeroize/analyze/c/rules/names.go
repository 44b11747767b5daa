package rules

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

var (
	// The dK of derivedKey, and the SKe of AESKey.
	lowerUpper = regexp.MustCompile(`([a-z])([A-Z])`)
	acronym    = regexp.MustCompile(`([A-Z])([A-Z][a-z])`)
	// The k of secp256k1 and of buf4k, which is no word.
	letterAfterDigit = regexp.MustCompile(`(\d)[a-z]([^a-z]|$)`)
)

// words splits a name at anything but a letter and at changes of case: AESKey2 gives aes and key.
func words(name string) []string {
	if lower := strings.ToLower(name); lower != name {
		name = strings.ToLower(acronym.ReplaceAllString(lowerUpper.ReplaceAllString(name, "${1}_$2"), "${1}_$2"))
	}
	if strings.ContainsAny(name, "0123456789") {
		name = letterAfterDigit.ReplaceAllString(name, "$1$2")
	}
	return strings.FieldsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
}

// match returns the first of the words that is in the list, as it is or as a plural.
// An entry such as auth_token stands for two words in a row.
func match(words, list []string) string {
	candidates := slices.Clone(words)
	for i := 1; i < len(words); i++ {
		candidates = append(candidates, words[i-1]+"_"+words[i])
	}
	for _, word := range candidates {
		if slices.ContainsFunc(list, func(entry string) bool {
			return strings.EqualFold(word, entry) || len(entry) > 2 && strings.EqualFold(strings.TrimSuffix(word, "s"), entry)
		}) {
			return word
		}
	}
	return ""
}

// leaf returns the last part of a name such as ctx->keys.mac.
func leaf(name string) string { return name[strings.LastIndexAny(name, ".>*")+1:] }

// public reports whether a name says that it is no secret, or only something about one.
func (r *Rules) public(name string) bool {
	a, all := r.config.Analysis, words(leaf(name))
	last := len(all) - 1
	for last > 0 && match(all[last:], a.SensitiveWords) == "" {
		last--
	}
	return match(all, a.PublicWords) != "" || match(all[max(last, 0):], a.AttributeWords) != ""
}

// SensitiveName reports whether a name alone, whatever its type, suggests a secret.
func (r *Rules) SensitiveName(name string) bool {
	return r.userPattern(name) || r.secretWord(name) != ""
}

// secretWord returns the word that makes a name sensitive, or "".
func (r *Rules) secretWord(name string) string {
	word := match(words(leaf(name)), r.config.Analysis.SensitiveWords)
	if word == "" || r.public(name) {
		return ""
	}
	return word
}

func (r *Rules) userPattern(name string) bool {
	return name != "" && slices.ContainsFunc(r.patterns, func(re *regexp.Regexp) bool { return re.MatchString(leaf(name)) })
}

// marked reports whether a variable is annotated, or a marker stands in its declaration.
func (c *checker) marked(local *llvm.Local) bool {
	texts := []string{c.Text(local.File, local.SourceLine)}
	if local.Arg > 0 || strings.Count(texts[0], ";") > 1 {
		// Several declarations share the line.
		texts = slices.DeleteFunc(strings.FieldsFunc(texts[0], func(r rune) bool { return r == ',' || r == ';' || r == '{' }),
			func(part string) bool { return !strings.Contains(part, local.Name) })
	}
	for _, annotation := range local.Annotations {
		texts = append(texts, `annotate("`+annotation+`")`)
	}
	return slices.ContainsFunc(c.markers, func(re *regexp.Regexp) bool { return slices.ContainsFunc(texts, re.MatchString) })
}

// markedParts lists the members of a struct that have a marker in their declarations.
func (c *checker) markedParts(t llvm.DebugType) []part {
	var list []part
	for _, m := range t.Members() {
		declaration := &llvm.Local{Name: m.Name, File: t.File(), SourceLine: m.Line}
		if m.Name != "" && m.Type.Kind() != llvm.Pointer && c.Audited(t.File()) && c.marked(declaration) {
			list = append(list, part{name: m.Name, line: m.Line, typ: m.Type, span: extent(m.Type, m.Offset)})
		}
	}
	return list
}
