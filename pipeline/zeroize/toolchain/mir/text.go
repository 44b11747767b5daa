package mir

import (
	"iter"
	"strings"
)

// topLevel yields each position that lies in no brackets and no literal. An opening bracket itself lies in none.
func topLevel(text string) iter.Seq[int] {
	return func(yield func(int) bool) {
		depth := 0
		for i := 0; i < len(text); i++ {
			if depth == 0 && !yield(i) {
				return
			}
			switch text[i] {
			case '"', '\'':
				i = literalEnd(text, i)
			case '(', '[', '{':
				depth++
			case ')', ']', '}':
				depth--
			case '<', '>':
				depth += angle(text, i)
			}
		}
	}
}

// angle is 1 for an opening angle bracket, -1 for a closing one, and 0 for part of an arrow or an operator.
func angle(text string, i int) int {
	if text[i] == '<' {
		if strings.HasPrefix(strings.TrimLeft(text[i:], "<="), " ") {
			return 0
		}
		return 1
	}
	before := strings.TrimRight(text[:i], ">")
	if strings.HasSuffix(before, " ") || strings.HasSuffix(text[:i], "-") {
		return 0
	}
	return -1
}

// literalEnd returns the position of the closing quote. The apostrophe of a lifetime ends where it begins.
func literalEnd(text string, start int) int {
	quote := text[start]
	if quote == '\'' && !strings.HasSuffix(text[:start], "const ") {
		return start
	}
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case quote:
			return i
		}
	}
	return len(text)
}

// cut is strings.Cut for a separator at the top level.
func cut(text, separator string) (before, after string, found bool) {
	for i := range topLevel(text) {
		if strings.HasPrefix(text[i:], separator) {
			return text[:i], text[i+len(separator):], true
		}
	}
	return text, "", false
}

// split cuts at every separator at the top level, and leaves out empty parts.
func split(text, separator string) []string {
	var parts []string
	for text != "" {
		var part string
		part, text, _ = cut(text, separator)
		part = strings.TrimSpace(part)
		if part != "" {
			parts = append(parts, part)
		}
	}
	return parts
}

// lastGroup splits f::<T>(a, b) into f::<T> and a, b. The brackets are a pair such as "()".
func lastGroup(text, brackets string) (before, inside string, found bool) {
	last := -1
	for i := range topLevel(text) {
		last = i
	}
	if last < 0 || last == len(text)-1 || text[last] != brackets[0] || text[len(text)-1] != brackets[1] {
		return text, "", false
	}
	return text[:last], text[last+1 : len(text)-1], true
}
