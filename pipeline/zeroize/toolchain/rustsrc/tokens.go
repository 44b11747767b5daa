package rustsrc

import (
	"regexp"
	"strings"
)

// token is a word, a literal or one mark. Comments and white space are none.
type token struct {
	text   string
	offset int
	// pair is the position of the bracket that belongs to this one, and parent that of the bracket around it, or -1.
	pair, parent int
}

var (
	// r#"…"#, br"…"
	rawOpening = regexp.MustCompile(`^[bc]?r(#*)"`)
	// "a\"b", 'a', '\u{41}', 'static, r#type, key2, ->, ::
	plainToken = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"?|'(?:[^'\\]|\\.[^']{0,8})'|(?:'|r#)?[\pL\pN_]+|->|=>|::|.)`)
)

func tokenize(text string) []token {
	var tokens []token
	open := -1
	for at := 0; at < len(text); {
		length, isToken := next(text[at:])
		t := token{text: text[at : at+length], offset: at, pair: -1, parent: open}
		at += length
		if !isToken {
			continue
		}
		switch {
		case t.text == "(" || t.text == "[" || t.text == "{":
			open = len(tokens)
		case (t.text == ")" || t.text == "]" || t.text == "}") && open >= 0:
			tokens[open].pair, t.pair = len(tokens), open
			open = tokens[open].parent
			t.parent = open
		}
		tokens = append(tokens, t)
	}
	return tokens
}

// next returns the length of what the text begins with.
func next(text string) (length int, isToken bool) {
	switch {
	case strings.IndexByte(" \t\r\n", text[0]) >= 0:
		return 1, false
	case strings.IndexByte("()[]{},;.#&", text[0]) >= 0:
		return 1, true
	case strings.HasPrefix(text, "//"):
		line, _, _ := strings.Cut(text, "\n")
		return len(line), false
	case strings.HasPrefix(text, "/*"):
		return commentLength(text), false
	}
	if m := rawOpening.FindStringSubmatch(text[:min(len(text), 260)]); m != nil {
		_, rest, _ := strings.Cut(text[len(m[0]):], `"`+m[1])
		return len(text) - len(rest), true
	}
	return plainToken.FindStringIndex(text)[1], true
}

// commentLength follows the nesting of block comments.
func commentLength(text string) int {
	depth := 0
	for i := 0; i+1 < len(text); i++ {
		switch text[i : i+2] {
		case "/*":
			depth++
			i++
		case "*/":
			depth--
			i++
		}
		if depth == 0 {
			return i + 1
		}
	}
	return len(text)
}

// at returns the text of a token, or "" past either end.
func (f *File) at(i int) string {
	if i < 0 || i >= len(f.tokens) {
		return ""
	}
	return f.tokens[i].text
}

// after returns the position behind a token, or behind the group that it opens.
func (f *File) after(i int) int { return max(i, f.tokens[i].pair) + 1 }

// seek returns the first of the marks from a position on, in the same brackets and outside angle brackets.
// Without one, it returns the position of the closing bracket, or the number of tokens.
func (f *File) seek(i int, marks ...string) int {
	angles := 0
	for ; i < len(f.tokens); i = f.after(i) {
		t := f.tokens[i]
		if t.pair >= 0 && t.pair < i {
			break
		}
		for _, mark := range marks {
			if t.text == mark && (angles <= 0 || mark == ";") {
				return i
			}
		}
		switch t.text {
		case "<":
			angles++
		case ">":
			angles--
		}
	}
	return i
}

// offset returns where a token begins, or the end of the text.
func (f *File) offset(i int) int {
	if i >= len(f.tokens) {
		return len(f.Text)
	}
	return f.tokens[i].offset
}

// between returns the tokens from one position up to another, with one space wherever the source has a gap.
func (f *File) between(from, to int) string {
	var text strings.Builder
	for i := from; i < min(to, len(f.tokens)); i++ {
		if i > from && f.tokens[i].offset > f.tokens[i-1].offset+len(f.tokens[i-1].text) {
			text.WriteByte(' ')
		}
		text.WriteString(f.tokens[i].text)
	}
	return text.String()
}
