package files

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/assess/collect/lexer"
	"auditdesk/pipeline/assess/collect/tree"
)

// This file finds production code that is measured, but that its maintainers would not rework.

// noticeBytes is how much of a file's start is searched for its copyright.
const noticeBytes = 2000

// holders lists the words that name a file's copyright holders, in lower case.
func holders(text string) []string {
	var names []string
	for line := range strings.Lines(strings.ToLower(text[:min(len(text), noticeBytes)])) {
		if !strings.Contains(line, "copyright") || !words.Copyright.MatchString(line) {
			continue
		}
		for word := range lexer.Words(line) {
			if len(word) > 2 && !words.NotAHolder.MatchString(word) && !slices.Contains(names, word) {
				names = append(names, strings.Clone(word))
			}
		}
	}
	return names
}

// markBorrowed marks the files whose copyright holder is named neither by the repository's licence nor by half of its notices.
// Where no holder is the repository's own, no file is borrowed.
func (set *Set) markBorrowed(t *tree.Tree) {
	own := map[string]bool{}
	for _, name := range t.Regular {
		if words.Licence.MatchString(name) {
			for _, word := range holders(t.Text(name)) {
				own[word] = true
			}
		}
	}
	named := map[string]int{}
	notices := 0
	for _, s := range set.Sources {
		if len(s.holders) > 0 {
			notices++
		}
		for _, word := range s.holders {
			named[word]++
		}
	}
	for word, n := range named {
		// A few notices among many files without one are more likely those of borrowed code.
		if n*2 >= notices && n*4 >= len(set.Sources) {
			own[word] = true
		}
	}
	for _, s := range set.Sources {
		s.Borrowed = len(own) > 0 && len(s.holders) > 0 && !slices.ContainsFunc(s.holders, func(word string) bool { return own[word] })
	}
}

// deprecatedClass matches a top-level class with @deprecated, @Deprecated or [Obsolete] above it.
var deprecatedClass = regexp.MustCompile(`(?m)^(?: \* )?(?:@[Dd]eprecated|\[Obsolete)\b.*\n(?:(?: \*|[@\[#]).*\n)*(?:\w+ )*class (\w+)`)

// isDeprecated reports whether the class that a file is named after is deprecated.
func isDeprecated(name, text string) bool {
	if !strings.Contains(text, "eprecated") && !strings.Contains(text, "[Obsolete") {
		return false
	}
	return slices.ContainsFunc(deprecatedClass.FindAllStringSubmatch(text, -1), func(m []string) bool { return m[1] == Stem(name) })
}
