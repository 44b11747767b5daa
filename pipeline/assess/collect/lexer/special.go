package lexer

import (
	"strings"
	"unicode/utf8"
)

// directive takes a preprocessor line with its continuations, up to any comment.
func (l *lexer) directive() bool {
	if !l.first || l.peek(0) != '#' {
		return false
	}
	rest, inString := l.rest(), false
	n := 1
	for ; n < len(rest) && rest[n] != '\n'; n++ {
		switch {
		case rest[n] == '\\':
			n++
		case rest[n] == '"':
			inString = !inString
		case inString:
		case strings.HasPrefix(rest[n:], "//"):
			l.emit(Directive, n)
			return true
		case strings.HasPrefix(rest[n:], "/*"):
			// A macro goes on after a block comment.
			inside, _, _ := strings.Cut(rest[n+2:], "*/")
			n += len(inside) + len("/**")
		}
	}
	l.emit(Directive, n)
	return true
}

// cSpecial takes directives, and raw strings such as u8R"end(text)end".
func cSpecial(l *lexer) bool {
	const maxDelimiter = 16
	n := wordLength(l.rest())
	if n == 0 || n > len("u8R") || l.peek(n-1) != 'R' || l.peek(n) != '"' {
		return l.directive()
	}
	after := l.rest()[n+1:]
	after = after[:min(len(after), maxDelimiter+1)]
	delimiter, _, found := strings.Cut(after, "(")
	if !found || strings.ContainsAny(delimiter, "\" \n") {
		return false
	}
	l.quoted(quote{open: l.rest()[:n+len(delimiter)+2], close: ")" + delimiter + `"`, raw: true, lines: true})
	return true
}

// run counts the bytes equal to c, from an offset on. No literal has a longer fence than it counts.
func (l *lexer) run(offset int, c byte) int {
	const maxFence = 255
	n := 0
	for n < maxFence && l.peek(offset+n) == c {
		n++
	}
	return n
}

// cSharpSpecial takes directives, and raw strings such as $$"""text""".
func cSharpSpecial(l *lexer) bool {
	dollars := l.run(0, '$')
	quotes := l.run(dollars, '"')
	if quotes < len(`"""`) {
		return l.directive()
	}
	l.quoted(quote{open: l.rest()[:dollars+quotes], close: strings.Repeat(`"`, quotes), raw: true, lines: true})
	return true
}

// swiftSpecial takes conditions of compilation, and raw strings such as #"text"#.
func swiftSpecial(l *lexer) bool {
	hashes := l.run(0, '#')
	mark := string(l.peek(hashes))
	if hashes == 0 || mark != `"` && mark != "/" {
		return (l.at("#if") || l.at("#else") || l.at("#endif")) && l.directive()
	}
	if strings.HasPrefix(l.rest()[hashes:], "\"\"\"\n") {
		mark = `"""`
	}
	l.quoted(quote{open: l.rest()[:hashes+len(mark)], close: mark + l.rest()[:hashes], raw: true, lines: true})
	return true
}

// rustSpecial tells the character 'a' from the lifetime 'a, and takes raw strings such as br#"text"#.
func rustSpecial(l *lexer) bool {
	if l.peek(0) == '\'' {
		_, size := utf8.DecodeRuneInString(l.rest()[1:])
		if l.peek(1) != '\\' && l.peek(1+size) != '\'' {
			return false
		}
		l.quoted(singleQuote)
		return true
	}
	n := wordLength(l.rest())
	if prefix := l.rest()[:n]; prefix != "r" && prefix != "br" && prefix != "cr" {
		return false
	}
	hashes := l.run(n, '#')
	if l.peek(n+hashes) != '"' {
		return false
	}
	l.quoted(quote{open: l.rest()[:n+hashes+1], close: `"` + strings.Repeat("#", hashes), raw: true, lines: true})
	return true
}

// pythonSpecial takes strings with a prefix, such as rf"{name}\n".
func pythonSpecial(l *lexer) bool {
	n := wordLength(l.rest())
	mark := l.peek(n)
	if n == 0 || n > len("rf") || mark != '"' && mark != '\'' {
		return false
	}
	prefix := strings.ToLower(l.rest()[:n])
	if strings.Trim(prefix, "rbfut") != "" {
		return false
	}
	q := quote{close: string(mark), lines: l.run(n, mark) >= 3}
	if q.lines {
		q.close = strings.Repeat(q.close, 3)
	}
	q.open = l.rest()[:n+len(q.close)]
	if strings.ContainsAny(prefix, "ft") {
		q.hole = "{"
		q.doubled, q.formats = true, true
	}
	l.quoted(q)
	return true
}

// phpSpecial takes attributes, which start like a comment, here-documents and the text between ?> and <?php.
func phpSpecial(l *lexer) bool {
	switch {
	case l.at("#["):
		l.emit(Punct, 1)
	case l.at("?>"):
		l.add(Punct, ";")
		phpText(l)
	case l.at("<<<"):
		after := strings.TrimLeft(l.rest()[len("<<<"):], ` '"`)
		end := after[:wordLength(after)]
		if end == "" {
			return false
		}
		l.heredocs = append(l.heredocs, end)
		l.emit(Literal, lineLength(l.rest()))
	default:
		return false
	}
	return true
}

func phpText(l *lexer) {
	text, code, _ := strings.Cut(l.rest(), "<?")
	n := len(text) + len("<?")
	if strings.HasPrefix(code, "php") {
		n += len("php")
	}
	l.emit(Literal, n)
	l.add(Punct, ";")
}
