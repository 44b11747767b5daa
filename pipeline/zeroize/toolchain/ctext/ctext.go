// Package ctext tells code from comments and literals, in C and the languages that write those as C does.
package ctext

import (
	"iter"
	"strings"
)

// Kind is what a piece of text is.
type Kind int

// The kinds.
const (
	Code Kind = iota
	Comment
	Literal
)

// Pieces cuts a source file into pieces that add up to it. A quote or a comment that is never closed counts as code.
// A regular expression would do the same, and take longer than all else in a rerun.
func Pieces(text string) iter.Seq2[Kind, string] {
	return func(yield func(Kind, string) bool) {
		done, lastClose := 0, strings.LastIndex(text, "*/")
		for at := 0; at < len(text); at++ {
			kind, length := Comment, 0
			switch rest := text[at:]; {
			case strings.HasPrefix(rest, "//"):
				line, _, _ := strings.Cut(rest, "\n")
				length = len(line)
			case strings.HasPrefix(rest, "/*") && lastClose >= at+2:
				length = strings.Index(rest[2:], "*/") + len("/**/")
			case rest[0] == '"':
				kind, length = Literal, quoted(rest)
			case rest[0] == '\'':
				// The limit keeps a lifetime of Rust, or a digit separator, from opening one.
				kind, length = Literal, quoted(rest[:min(len(rest), len(`'\n'`))])
			}
			if length == 0 {
				continue
			}
			if !yield(Code, text[done:at]) || !yield(kind, text[at:at+length]) {
				return
			}
			done, at = at+length, at+length-1
		}
		yield(Code, text[done:])
	}
}

// quoted returns the length of the literal that a text starts with, or 0 if it does not end on its line.
func quoted(text string) int {
	for i := 1; i < len(text) && text[i] != '\n'; i++ {
		switch {
		case text[i] == text[0]:
			return i + 1
		case text[i] == '\\' && !strings.HasPrefix(text[i:], "\\\n"):
			i++
		}
	}
	return 0
}
