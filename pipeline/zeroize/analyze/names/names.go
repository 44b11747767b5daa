// Package names says what an identifier suggests about the data behind it, by the word lists of the settings.
package names

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"auditdesk/configs"
)

// Judge judges names. It is safe for concurrent use.
type Judge struct {
	lists    configs.Analysis
	patterns []*regexp.Regexp
	markers  []*regexp.Regexp
	// meanings holds a Meaning for each name met, since a project uses few names many times.
	meanings sync.Map
}

// New prepares validated settings.
func New(config configs.Config) *Judge {
	j := &Judge{lists: config.Analysis}
	for _, pattern := range config.Zeroize.SensitiveNameRegex {
		if re, err := regexp.Compile(pattern); err == nil {
			j.patterns = append(j.patterns, re)
		}
	}
	for _, marker := range config.Zeroize.ExplicitSensitiveMarkers {
		j.markers = append(j.markers, regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(marker, ""))))
		if re, err := regexp.Compile(marker); err == nil {
			j.markers = append(j.markers, re)
		}
	}
	return j
}

// IsVague reports whether all that makes a name sensitive is a word such as key, which public things have too.
func (j *Judge) IsVague(name string) bool {
	others := slices.DeleteFunc(Words(Leaf(name)), func(word string) bool { return match([]string{word}, j.lists.VagueWords) != "" })
	return !j.Of(name).Pattern && j.sensitiveWord(others) == "" && !strings.Contains(j.Of(name).Word, "_")
}

// Meaning is what a name says.
type Meaning struct {
	// Word is the one that makes it sensitive, or "". Pattern is set if it matches sensitive_name_regex.
	Word    string
	Pattern bool
	// Public is set for a name such as public_key, and Attribute for one that is only about something, as key_file is.
	Public, Attribute bool
	// Output is set for a name such as signature, and Input for one such as salt, unless it is sensitive too.
	Output, Input bool
}

// Sensitive reports whether the name alone, whatever its type, suggests a secret.
func (m Meaning) Sensitive() bool { return m.Pattern || m.Word != "" }

// NoSecret reports whether the name says that it is no secret, or only something about one.
func (m Meaning) NoSecret() bool { return m.Public || m.Attribute }

// Of judges the last part of a name.
func (j *Judge) Of(name string) Meaning {
	name = Leaf(name)
	if known, ok := j.meanings.Load(name); ok {
		return known.(Meaning)
	}
	// The name may be a slice of a unit's IR, which must not stay in memory for its sake.
	name = strings.Clone(name)
	meaning := j.judge(name)
	j.meanings.Store(name, meaning)
	return meaning
}

// OfText is Of for a string, for which some more words are sensitive, and some fewer.
func (j *Judge) OfText(name string) Meaning {
	m, words := j.Of(name), Words(Leaf(name))
	if len(words) == 0 || m.NoSecret() {
		return m
	}
	switch last := words[len(words)-1]; {
	case slices.Contains(j.lists.TextWords, last):
		m.Word = last
	case len(m.Word) == 2:
		// As a prefix it names the struct or the subject, as in pw_dir.
		m.Word = j.sensitiveWord(slices.DeleteFunc(words, func(word string) bool { return word == m.Word && word != last }))
	}
	return m
}

func (j *Judge) judge(name string) Meaning {
	words := Words(name)
	last := max(len(words)-1, 0)
	for last > 0 && j.sensitiveWord(words[last:]) == "" {
		last--
	}
	m := Meaning{
		Pattern:   name != "" && slices.ContainsFunc(j.patterns, func(re *regexp.Regexp) bool { return re.MatchString(name) }),
		Public:    match(words, j.lists.PublicWords) != "",
		Attribute: match(words[last:], j.lists.AttributeWords) != "",
	}
	if !m.NoSecret() {
		m.Word = j.sensitiveWord(words)
	}
	if !m.Sensitive() {
		m.Output = match(words, j.lists.OutputWords) != ""
		m.Input = match(words, j.lists.InputWords) != ""
	}
	return m
}

// sensitiveWord counts a single letter only at the end: aes_k is a key, and k_table a constant.
func (j *Judge) sensitiveWord(words []string) string {
	words = slices.Clone(words)
	for i := range len(words) - 1 {
		if len(words[i]) == 1 {
			words[i] = ""
		}
	}
	return match(words, j.lists.SensitiveWords)
}

// Declaration is what a marker can be found in.
type Declaration struct {
	Name string
	// Line is the line of the source that declares it.
	Line      string
	Parameter bool
	// Annotations are the texts of its annotate attributes.
	Annotations []string
}

// Marked reports whether a variable is annotated, or a marker stands in its declaration.
func (j *Judge) Marked(d Declaration) bool {
	texts := []string{d.Line}
	if d.Parameter || strings.Count(d.Line, ";") > 1 {
		// Several declarations share the line.
		texts = slices.DeleteFunc(strings.FieldsFunc(d.Line, func(r rune) bool { return r == ',' || r == ';' || r == '{' }),
			func(part string) bool { return !strings.Contains(part, d.Name) })
	}
	for _, annotation := range d.Annotations {
		texts = append(texts, `annotate("`+annotation+`")`)
	}
	return slices.ContainsFunc(j.markers, func(re *regexp.Regexp) bool { return slices.ContainsFunc(texts, re.MatchString) })
}

// IsTest reports whether a function is a test of something. One that is called just test may be anything.
func (j *Judge) IsTest(function string) bool {
	words := Words(function)
	return j.IsSelfTest(function) || len(words) > 1 && match(words, j.lists.TestWords) != ""
}

// IsSelfTest reports whether a function checks known answers, and so has no keys but those in its text.
func (j *Judge) IsSelfTest(function string) bool { return Has(function, j.lists.SelfTestWords) }

// Concerns reports whether a function is about a secret, as load_key_file is and load_public_key is not.
func (j *Judge) Concerns(function string) bool {
	return !j.Of(function).Public && j.sensitiveWord(Words(function)) != ""
}
