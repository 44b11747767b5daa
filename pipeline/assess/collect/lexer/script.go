package lexer

import "strings"

// scriptSpecial takes JavaScript's regular expressions, #private names and the #! line.
func scriptSpecial(l *lexer) bool {
	switch c, next := l.peek(0), l.peek(1); {
	case l.pos == 0 && l.at("#!"):
		l.takeComment(lineLength(l.rest()))
	case c == '#' && isWordByte(next):
		l.emit(Word, 1+wordLength(l.rest()[1:]))
	case c == '/' && next != '/' && next != '*' && l.operandNext():
		l.emit(Literal, patternLength(l.rest()))
	default:
		return false
	}
	return true
}

// patternLength measures a regular expression, in whose classes a slash is text: /[/]+/.
func patternLength(s string) int {
	inClass := false
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = s[i] == '['
		case '\n':
			return i
		case '/':
			if !inClass {
				return i + 1
			}
		}
	}
	return len(s)
}

func jsxSpecial(l *lexer) bool {
	if l.peek(0) != '<' {
		return scriptSpecial(l)
	}
	if l.peek(-1) == '<' || !l.operandNext() || !startsElement(l.rest()[1:]) {
		return false
	}
	l.element()
	return true
}

// startsElement tells what follows the < of an element from type parameters: <T,>, <T extends U>, <T>(value: T).
func startsElement(s string) bool {
	n := wordLength(s)
	if n == 0 {
		return strings.HasPrefix(s, ">")
	}
	for _, parameters := range []string{",", " extends ", " = ", ": "} {
		if strings.HasPrefix(s[n:], parameters) {
			return false
		}
	}
	capital := s[0] >= 'A' && s[0] <= 'Z'
	return !isDigit(s[0]) && s[:n] != "const" && (!capital || !strings.HasPrefix(s[n:], ">("))
}

// element takes a JSX element with all its children. Only the code in braces gives more than literals.
func (l *lexer) element() {
	for open := l.tag(); open > 0; {
		switch c := l.peek(0); {
		case l.pos == len(l.text):
			l.Broken = true
			return
		case c == '<':
			open += l.tag()
		case c == '{':
			l.hole("{", false)
		case c <= ' ':
			l.skip(1)
		default:
			l.emit(Literal, lengthBefore(l.rest(), "<{\n"))
		}
	}
}

// tag takes one tag, and returns the change in the number of open elements.
func (l *lexer) tag() int {
	change := 1
	if l.at("</") {
		change = -1
	}
	l.emit(Literal, 1)
	// Type arguments put angle brackets inside a tag: <List<Item> />.
	for angles := 1; angles > 0 && l.pos < len(l.text); {
		switch c := l.peek(0); {
		case c == '{':
			l.hole("{", false)
		case c == '"' || c == '\'':
			l.quoted(quote{open: string(c), close: string(c), raw: true, lines: true})
		case c <= ' ':
			l.skip(1)
		case c == '<':
			angles++
			l.pos++
		case c == '>':
			angles--
			l.emit(Literal, 1)
		case l.at("/>") && change > 0:
			change = 0
			l.pos++
		case !l.comment():
			l.emit(Literal, max(1, wordLength(l.rest())))
		}
	}
	return change
}

func lengthBefore(s, stops string) int {
	if n := strings.IndexAny(s, stops); n >= 0 {
		return n
	}
	return len(s)
}
