// Package shell splits and quotes the words of a command line. It runs and expands nothing.
package shell

import (
	"errors"
	"regexp"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// ErrOpenQuote says that a quote is not closed.
var ErrOpenQuote = errors.New("a quote is not closed")

// Compile databases and response files have a shell's quotes, but none of its operators and expansions: -DMAX(a)=$a is
// one word. So the parser sees such a character as its stand-in, a code point from Unicode's last private-use plane.
const (
	plainCharacters = "()<>|&;$`#~{*?["
	standIns        = 0x10ff00
)

func standIn(c rune) string { return string(standIns + c) }

// hiding replaces the plain characters, after the given pairs of old and new text.
func hiding(pairs ...string) *strings.Replacer {
	for _, c := range plainCharacters {
		pairs = append(pairs, string(c), standIn(c))
	}
	return strings.NewReplacer(pairs...)
}

var (
	posix = hiding(`\\`, `\\`, `\$`, `\$`, "\\`", "\\`")
	// On Windows only a double quote is escaped, and only a double quote quotes.
	windows = hiding(`\\"`, standIn('\\')+`"`, `\"`, `\"`, `\`, standIn('\\'), `'`, standIn('\''))

	// windowsProgram matches the start of:
	//
	//	"C:\Program Files\LLVM\bin\clang.exe" -c a.c
	//	tools\gcc.exe -c a.c
	windowsProgram = regexp.MustCompile(`(?i)^\s*"?(?:[a-z]:\\|[^\s/"]*\.exe\b)`)
)

// Split returns the words of a command line, without their quotes.
// Backslashes separate folders on Windows, and in a command that starts a Windows program.
func Split(text string) ([]string, error) {
	hide := posix
	if runtime.GOOS == "windows" || windowsProgram.MatchString(text) {
		hide = windows
	}
	var parsed []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(hide.Replace(strings.ToValidUTF8(text, "\uFFFD")))) {
		if err != nil {
			return nil, ErrOpenQuote
		}
		parsed = append(parsed, word)
	}
	words, err := expand.Fields(&expand.Config{}, parsed...)
	for i, word := range words {
		words[i] = strings.Map(reveal, word)
	}
	return words, err
}

func reveal(c rune) rune {
	if c >= standIns {
		return c - standIns
	}
	return c
}

// Quote makes text one word for any POSIX shell.
func Quote(text string) string {
	quoted, err := syntax.Quote(text, syntax.LangPOSIX)
	if err != nil {
		// The library declines control characters, which single quotes hold as they are.
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	}
	return quoted
}
