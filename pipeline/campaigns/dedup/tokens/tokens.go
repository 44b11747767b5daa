package tokens

import (
	"unicode"
	"unicode/utf8"
)

// longestWord leaves out hashes and encoded data.
const longestWord = 64

// tokens adds the words of one line.
func (s *Scanner) tokens(line string, flags Flags) {
	if s.zone == ignored {
		return
	}
	var before span
	for i := 0; i < len(line); {
		if line[i] == ' ' {
			i++
			continue
		}
		end := wordEnd(line, i)
		if end == i {
			flags = afterPunctuation(line, i, flags)
			_, size := utf8.DecodeRuneInString(line[i:])
			i += size
			continue
		}
		word := s.span(line, i, end)
		if word.isToken() {
			token := Token{Word: s.words.word(word.text), Line: int32(s.line), Zone: s.zone, Flags: flags | word.flags}
			if before.isToken() {
				token.Flags |= joint(before.text, line[before.end:i], flags)
			}
			s.doc.Tokens = append(s.doc.Tokens, token)
		}
		if !word.isLink {
			before = word
		}
		i = word.end
	}
}

// span is a word, a number, a file's path or a link within a line.
type span struct {
	// text is the word, or the bare name of the file.
	text   string
	end    int
	flags  Flags
	isLink bool
}

func (w span) isToken() bool { return w.text != "" && len(w.text) <= longestWord && !digit(w.text[0]) }

// span reads what begins with the word line[start:end].
func (s *Scanner) span(line string, start, end int) span {
	word := span{text: line[start:end], end: end}
	if end+1 < len(line) && line[end] != ' ' {
		if next, ok := s.link(line, start, end); ok {
			return span{end: next, isLink: true}
		}
		if next, name, ok := s.file(line, start); ok {
			word = span{text: name, end: next, flags: FileName}
		}
	}
	if word.end < len(line) && line[word.end] == '(' {
		word.flags |= Called
	}
	return word
}

// afterPunctuation enters or leaves inline code at the first backtick of a run.
func afterPunctuation(line string, at int, flags Flags) Flags {
	startsRun := line[at] == '`' && (at == 0 || line[at-1] != '`')
	if startsRun && flags&InCode == 0 {
		return flags ^ InlineCode
	}
	return flags
}

// wordEnd returns the end of the word that starts at i, or i if none does.
func wordEnd(line string, start int) int {
	i := start
	for i < len(line) {
		if wordByte(line[i]) {
			i++
			continue
		}
		if line[i] < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(line[i:])
		if ideograph(r) && i == start {
			return i + size
		}
		if !unicode.IsLetter(r) || ideograph(r) {
			break
		}
		i += size
	}
	return i
}

// joint tells from a word and the text after it how the next word depends on it.
func joint(first, between string, flags Flags) Flags {
	switch between {
	case ".", "->":
		return Member
	case "::", "#", ":":
		return Scoped
	case " ":
		if flags&(InCode|InlineCode) != 0 && lists.Definers[first] {
			return Defined
		}
	}
	return 0
}
