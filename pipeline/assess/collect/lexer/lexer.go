// Package lexer splits source text into tokens and comments. It knows just enough of each language to tell code
// from strings and comments, and accepts any input.
package lexer

import (
	"iter"
	"strings"
)

// Kind is a class of token.
type Kind uint8

// The kinds. A Literal is a string, a regular expression, a Ruby symbol or the text of a JSX element.
// A Directive is a whole preprocessor line.
const (
	Punct Kind = iota
	Word
	Number
	Literal
	Directive
)

// Token is one token. Code inside a literal, as in "${a}", follows the literal's token, in parentheses.
type Token struct {
	Text          string
	Line, EndLine int32
	// Indent is the indentation of the token's line.
	Indent int32
	Kind   Kind
	// First is set on the token that starts a line, and Spaced on one that follows white space.
	First, Spaced bool
}

// Comment is one comment, with its delimiters.
type Comment struct {
	Text          string
	Line, EndLine int
	// Trailing is set where code comes before it on its line.
	Trailing bool
}

// Source is a text as tokens and comments.
type Source struct {
	Tokens   []Token
	Comments []Comment
	// Broken is set where a comment or a literal of several lines never ends.
	Broken bool
}

// Scan replaces the source with a text whose lines end in \n. It reuses the memory of the text before.
func (s *Source) Scan(text string, dialect *Dialect) {
	*s = Source{Tokens: s.Tokens[:0], Comments: s.Comments[:0]}
	l := lexer{Source: s, dialect: dialect, text: text, line: 1, first: true}
	if dialect.prologue != nil {
		dialect.prologue(&l)
	}
	l.indent = indentation(l.rest())
	for l.pos < len(text) {
		l.step()
	}
}

// maxNesting bounds literals inside literals, and so the depth of the stack.
const maxNesting = 200

type lexer struct {
	*Source
	dialect       *Dialect
	text          string
	pos           int
	line, indent  int32
	first, spaced bool
	nesting       int
	// heredocs holds the end words of the here-documents that begin on the next line.
	heredocs []string
}

func (l *lexer) rest() string { return l.text[l.pos:] }

func (l *lexer) at(prefix string) bool { return strings.HasPrefix(l.rest(), prefix) }

// peek returns the byte at an offset from the position, or 0 outside the text.
func (l *lexer) peek(offset int) byte {
	if i := l.pos + offset; i >= 0 && i < len(l.text) {
		return l.text[i]
	}
	return 0
}

func (l *lexer) last() Token {
	if len(l.Tokens) == 0 {
		return Token{}
	}
	return l.Tokens[len(l.Tokens)-1]
}

// skip moves over n bytes, which may hold line ends.
func (l *lexer) skip(n int) {
	end := min(l.pos+n, len(l.text))
	l.line += int32(strings.Count(l.text[l.pos:end], "\n"))
	l.pos = end
}

// add appends a token without moving.
func (l *lexer) add(kind Kind, text string) *Token {
	l.Tokens = append(l.Tokens, Token{
		Text: text, Line: l.line, EndLine: l.line, Indent: l.indent, Kind: kind, First: l.first, Spaced: l.spaced,
	})
	l.first, l.spaced = false, false
	return &l.Tokens[len(l.Tokens)-1]
}

// emit makes a token of the next n bytes.
func (l *lexer) emit(kind Kind, n int) {
	token := l.add(kind, l.text[l.pos:min(l.pos+n, len(l.text))])
	if kind == Literal || kind == Directive {
		l.skip(n)
		token.EndLine = l.line
		return
	}
	l.pos += len(token.Text)
}

// step takes one token, comment or piece of white space.
func (l *lexer) step() {
	switch c := l.text[l.pos]; {
	case c == '\n':
		l.newLine()
	case c <= ' ':
		l.pos++
		l.spaced = true
	case c == '\\' && l.peek(1) == '\n':
		l.skip(2)
		l.spaced = true
	case l.dialect.opens[c] && l.opening():
	case isDigit(c):
		l.emit(Number, numberLength(l.rest()))
	case isWordByte(c):
		l.emit(Word, wordLength(l.rest()))
	default:
		l.emit(Punct, operatorLength(l.rest()))
	}
}

// opening takes the comment or literal that starts here, if one does.
func (l *lexer) opening() bool {
	if l.dialect.special != nil && l.dialect.special(l) || l.comment() {
		return true
	}
	for _, q := range l.dialect.quotes {
		if l.at(q.open) {
			l.quoted(q)
			return true
		}
	}
	return false
}

func (l *lexer) newLine() {
	l.skip(1)
	for _, end := range l.heredocs {
		l.heredocBody(end)
	}
	l.heredocs = nil
	l.first, l.spaced = true, true
	l.indent = indentation(l.rest())
}

func (l *lexer) comment() bool {
	d := l.dialect
	if d.blockOpen != "" && l.at(d.blockOpen) {
		l.takeComment(l.blockLength())
		return true
	}
	for _, start := range d.lineComments {
		if l.at(start) {
			l.takeComment(lineLength(l.rest()))
			return true
		}
	}
	return false
}

func (l *lexer) takeComment(n int) {
	c := Comment{Text: l.rest()[:n], Line: int(l.line), Trailing: !l.first}
	l.skip(n)
	c.EndLine = int(l.line)
	l.Comments = append(l.Comments, c)
	l.spaced = true
}

func (l *lexer) blockLength() int {
	d, rest := l.dialect, l.rest()
	depth := 1
	for i := len(d.blockOpen); i < len(rest); i++ {
		switch {
		case rest[i] == d.blockClose[0] && strings.HasPrefix(rest[i:], d.blockClose):
			i += len(d.blockClose) - 1
			depth--
			if depth == 0 {
				return i + 1
			}
		case d.nestedBlocks && strings.HasPrefix(rest[i:], d.blockOpen):
			i += len(d.blockOpen) - 1
			depth++
		}
	}
	l.Broken = true
	return len(rest)
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

func isWordByte(c byte) bool { return isLetter(c) || isDigit(c) || c == '_' || c == '$' || c >= 0x80 }

func wordLength(s string) int {
	n := 0
	for n < len(s) && isWordByte(s[n]) {
		n++
	}
	return n
}

// Words gives each word of any text.
func Words(text string) iter.Seq[string] {
	return func(do func(string) bool) {
		for i := 0; i < len(text); i++ {
			n := wordLength(text[i:])
			if n > 0 && !do(text[i:i+n]) {
				return
			}
			i += n
		}
	}
}

// numberLength takes in the separators of 1'000 and the point of 1.5.
func numberLength(s string) int {
	n := wordLength(s)
	for n+1 < len(s) && (s[n] == '\'' || s[n] == '.') && isDigit(s[n+1]) {
		n += 1 + wordLength(s[n+1:])
	}
	return n
}

// operatorLength keeps together the operators that would otherwise pass for a branch, a label or an assignment.
// A > always stands alone, as two of them may close type arguments.
func operatorLength(s string) int {
	switch s[:min(3, len(s))] {
	case "&&=", "||=", "??=", "===", "!==", "...", "?->":
		return min(3, len(s))
	}
	switch s[:min(2, len(s))] {
	case "&&", "||", "??", "?.", "=>", "->", "::", "==", "!=", "<=", ">=", ":=", "++", "--", "..":
		return 2
	}
	return 1
}

func lineLength(s string) int {
	if n := strings.IndexByte(s, '\n'); n >= 0 {
		return n
	}
	return len(s)
}

func indentation(line string) (width int32) {
	for i := range len(line) {
		switch line[i] {
		case ' ':
			width++
		case '\t':
			width += 8 - width%8
		default:
			return width
		}
	}
	return width
}
