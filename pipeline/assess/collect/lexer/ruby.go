package lexer

import "strings"

func rubySpecial(l *lexer) bool {
	switch l.peek(0) {
	case '=':
		return l.rubyBlockComment()
	case '%':
		return l.rubyPercent()
	case '/':
		return l.rubyPattern()
	case '<':
		return l.rubyHeredoc()
	case '?':
		return l.rubyCharacter()
	case ':':
		return l.rubySymbol()
	case '$', '@':
		// $' and $" are variables.
		l.emit(Word, 1+max(1, wordLength(l.rest()[1:])))
		return true
	}
	return l.rubyName()
}

func (l *lexer) atLineStart() bool { return l.pos == 0 || l.peek(-1) == '\n' }

func (l *lexer) rubyBlockComment() bool {
	if !l.atLineStart() || !l.at("=begin") {
		return false
	}
	inside, _, _ := strings.Cut(l.rest(), "\n=end")
	l.takeComment(min(len(inside)+len("\n=end"), len(l.rest())))
	return true
}

// rubyName takes a name with its ? or !. A label, such as if:, is a literal, so that it is no keyword.
func (l *lexer) rubyName() bool {
	if l.atLineStart() && l.at("__END__\n") {
		l.skip(len(l.text))
		return true
	}
	n := l.rubyNameLength(0)
	switch {
	case n == 0:
		return false
	case l.peek(n) == ':' && l.peek(n+1) != ':':
		l.emit(Literal, n)
	default:
		l.emit(Word, n)
	}
	return true
}

func (l *lexer) rubyNameLength(offset int) int {
	n := wordLength(l.rest()[offset:])
	if c := l.peek(offset + n); n > 0 && (c == '?' || c == '!') && l.peek(offset+n+1) != '=' {
		n++
	}
	return n
}

func (l *lexer) rubySymbol() bool {
	n := l.rubyNameLength(1)
	if n == 0 && strings.IndexByte("/%`", l.peek(1)) >= 0 {
		n = 1
	}
	afterLabel := !l.spaced && l.last().Kind == Literal
	if n == 0 || afterLabel {
		return false
	}
	l.emit(Literal, 1+n)
	return true
}

// rubyOperandNext also sees the first argument of a call without parentheses: split /,/ but not width / 2.
func (l *lexer) rubyOperandNext() bool {
	last := l.last()
	if last.Text == "def" || last.Text == "." {
		return false
	}
	argument := last.Kind == Word && l.spaced && l.peek(1) > ' ' && l.peek(1) != '='
	return l.first || argument || l.operandNext()
}

func (l *lexer) rubyPattern() bool {
	if !l.rubyOperandNext() {
		return false
	}
	l.quoted(quote{open: "/", close: "/", hole: "#{", lines: true})
	return true
}

// rubyCharacter takes ?a and ?".
func (l *lexer) rubyCharacter() bool {
	n := len("?a")
	if l.peek(1) == '\\' {
		n++
	}
	if l.peek(1) <= ' ' || isWordByte(l.peek(n)) || !l.rubyOperandNext() {
		return false
	}
	l.emit(Literal, n)
	return true
}

// rubyPercent takes %w[a b], %r{c} and %(d).
func (l *lexer) rubyPercent() bool {
	n, form := 1, byte('Q')
	if isLetter(l.peek(1)) {
		n, form = 2, l.peek(1)
	}
	mark := l.peek(n)
	if mark <= ' ' || isWordByte(mark) || strings.IndexByte("qQwWiIrsx", form) < 0 || !l.rubyOperandNext() {
		return false
	}
	q := quote{open: l.rest()[:n+1], close: string(mark), lines: true}
	if i := strings.IndexByte("([{<", mark); i >= 0 {
		q.close, q.nests = ")]}>"[i:i+1], mark
	}
	if strings.IndexByte("QWIrx", form) >= 0 {
		q.hole = "#{"
	}
	l.quoted(q)
	return true
}

// rubyHeredoc takes the <<~END that announces a here-document.
func (l *lexer) rubyHeredoc() bool {
	if !l.at("<<") {
		return false
	}
	n := len("<<")
	indented := l.peek(n) == '~' || l.peek(n) == '-'
	if indented {
		n++
	}
	after := l.rest()[n:]
	end := after[:wordLength(after)]
	switch mark := l.peek(n); {
	case mark == '"' || mark == '\'':
		end = after[1 : 1+lengthBefore(after[1:], string(mark)+"\n")]
		n += len(`""`)
	case !indented && end != strings.ToUpper(end), isDigit(mark):
		end = ""
	}
	if end == "" || !indented && !l.rubyOperandNext() {
		l.emit(Punct, len("<<"))
		return true
	}
	l.heredocs = append(l.heredocs, end)
	l.emit(Literal, n+len(end))
	return true
}
