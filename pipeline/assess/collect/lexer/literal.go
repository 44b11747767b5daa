package lexer

import "strings"

// quote is one way to write a literal.
type quote struct {
	open, close string
	// hole starts code inside the literal, and ends in the bracket that the code closes.
	hole string
	// raw literals have no escapes. In a doubled one, the closing mark or the hole's written twice is text.
	raw, doubled bool
	// lines is set where the literal may run over lines. Any other ends with its line, which contains a misreading.
	lines bool
	// formats is set where a colon ends the code of a hole, as in {price:#x}.
	formats bool
	// nests is the bracket that opens a further level, as in Ruby's %w(a (b)).
	nests byte
}

// quoted takes the literal that starts here.
func (l *lexer) quoted(q quote) {
	index, start := len(l.Tokens), l.pos
	l.emit(Literal, len(q.open))
	l.literalBody(q)
	l.Tokens[index].Text, l.Tokens[index].EndLine = l.text[start:l.pos], l.line
}

func (l *lexer) literalBody(q quote) {
	depth := 0
	for l.pos < len(l.text) {
		c := l.text[l.pos]
		switch {
		case c == '\n' && !q.lines:
			return
		case l.markAt(q.hole, q.doubled):
			l.hole(q.hole, q.formats)
		case l.markAt(q.close, q.doubled && q.raw):
			l.skip(len(q.close))
			if depth == 0 {
				l.extraQuotes(q)
				return
			}
			depth--
		default:
			if c == q.nests && c != 0 {
				depth++
			}
			l.literalByte(q)
		}
	}
	l.Broken = l.Broken || q.lines
}

// markAt reports whether a mark stands here, and is not the first of a pair that stands for text.
func (l *lexer) markAt(mark string, doubles bool) bool {
	return mark != "" && l.text[l.pos] == mark[0] && l.at(mark) && (!doubles || l.peek(1) != mark[0])
}

func (l *lexer) literalByte(q quote) {
	switch c := l.text[l.pos]; {
	case c == '\\' && !q.raw && (!q.doubled || l.peek(1) != '{'):
		l.skip(2)
	case q.doubled && l.peek(1) == c && (c == '{' || c == q.close[0] && q.raw):
		l.pos += 2
	case c == '\n':
		l.skip(1)
	default:
		l.pos++
	}
}

// extraQuotes takes the quotes that belong to the text of a raw literal, as in Kotlin's """say "hi"""".
func (l *lexer) extraQuotes(q quote) {
	for q.raw && q.close == `"""` && l.peek(0) == '"' {
		l.pos++
	}
}

// hole takes the code inside a literal, up to the bracket that closes it.
func (l *lexer) hole(open string, formats bool) {
	if !l.descend() {
		return
	}
	l.add(Punct, "(")
	l.skip(len(open))
	for depth := 0; l.pos < len(l.text); l.step() {
		c := l.text[l.pos]
		if formats && depth == 0 && c == ':' && l.peek(1) != ':' {
			l.skipFormat()
			break
		}
		depth += bracketStep(c)
		if depth < 0 {
			l.pos++
			break
		}
	}
	l.first = false
	l.add(Punct, ")")
	l.nesting--
}

// descend enters a nested literal, or gives up the rest of a text that nests too deep.
func (l *lexer) descend() bool {
	if l.nesting >= maxNesting {
		l.Broken = true
		l.skip(len(l.text))
		return false
	}
	l.nesting++
	return true
}

func bracketStep(c byte) int {
	switch c {
	case '(', '[', '{':
		return 1
	case ')', ']', '}':
		return -1
	}
	return 0
}

func (l *lexer) skipFormat() {
	for depth := 0; depth >= 0 && l.pos < len(l.text) && l.text[l.pos] != '\n'; l.pos++ {
		switch l.text[l.pos] {
		case '{':
			depth++
		case '}':
			depth--
		}
	}
}

// heredocBody takes the lines of a here-document, up to the one that starts with its end word.
func (l *lexer) heredocBody(end string) {
	rest, n := l.rest(), 0
	for line := range strings.Lines(rest) {
		after, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), end)
		if found && (strings.TrimSpace(after) == "" || l.dialect.codeAfterHeredoc && wordLength(after) == 0) {
			l.first = false
			l.emit(Literal, n+len(line)-len(after))
			if l.peek(0) == '\n' {
				l.skip(1)
			}
			return
		}
		n += len(line)
	}
	l.Broken = true
	l.emit(Literal, len(rest))
}

// operandNext reports whether an operand may start here, so that / opens a regular expression and < an element.
func (l *lexer) operandNext() bool {
	last := l.last()
	switch last.Kind {
	case Word:
		member := len(l.Tokens) > 1 && l.Tokens[len(l.Tokens)-2].Text == "."
		return beforeOperand[last.Text] && !member
	case Punct:
		// TypeScript's value! is an operand that ends in an operator.
		if last.Text == "!" {
			return last.Spaced || len(l.Tokens) < 2 || l.Tokens[len(l.Tokens)-2].Text == "("
		}
		return !afterOperand[last.Text]
	}
	return false
}

var (
	beforeOperand = Set("return typeof case in of void delete throw yield await else do default " +
		"if elsif unless while until when and or not then")
	afterOperand = Set(") ] } ++ --")
)

// Set makes a set of the words of a list.
func Set(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
