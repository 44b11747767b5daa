package tokens

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// longestWord leaves out hashes and encoded data.
const longestWord = 64

func (s *Scanner) tokens(line string, flags Flags) {
	if s.zone == ignored {
		return
	}
	// joined is where the last token ended; definer is set if that was a keyword such as function.
	joined, definer := -1, false
	for i := 0; i < len(line); {
		if line[i] == ' ' {
			i++
			continue
		}
		end := wordEnd(line, i)
		if end == i {
			if line[i] == '`' && flags&InCode == 0 && (i == 0 || line[i-1] != '`') {
				flags ^= Ticked
			}
			_, size := utf8.DecodeRuneInString(line[i:])
			i += size
			continue
		}
		text, own := line[i:end], flags
		if end+1 < len(line) && line[end] != ' ' {
			if next, ok := s.link(line, i, end); ok {
				i = next
				continue
			}
			if next, name, ok := s.file(line, i); ok {
				text, end, own = name, next, own|FileName
			}
		}
		if joined >= 0 {
			own |= joint(line[joined:i], definer && flags&(InCode|Ticked) != 0)
		}
		if end < len(line) && line[end] == '(' {
			own |= Called
		}
		joined, definer = -1, false
		if text != "" && len(text) <= longestWord && !digit(text[0]) {
			s.spellings = append(s.spellings, s.words.spell(text))
			s.doc.Tokens = append(s.doc.Tokens, Token{Line: int32(s.line), Zone: s.zone, Flags: own})
			joined, definer = end, defines(text)
		}
		i = end
	}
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

// joint tells from the text between two words how the second hangs on the first.
func joint(between string, afterDefiner bool) Flags {
	switch between {
	case ".", "->":
		return Member
	case "::", "#", ":":
		return Scoped
	case " ":
		if afterDefiner {
			return Defined
		}
	}
	return 0
}

// link reads the address whose scheme is line[start:end], and returns where it ends.
func (s *Scanner) link(line string, start, end int) (int, bool) {
	if !strings.HasPrefix(line[end:], "://") {
		return 0, false
	}
	stop := len(line)
	if n := strings.IndexAny(line[start:], " \t)]>\"'`|"); n >= 0 {
		stop = start + n
	}
	address, fragment, _ := strings.Cut(line[end:stop], "#")
	address, _, _ = strings.Cut(address, "?")
	address = strings.TrimRight(address, ".,;:")
	path := address[strings.LastIndexByte(address, '/')+1:]
	for _, marker := range []string{"/blob/", "/tree/"} {
		if _, inside, ok := strings.Cut(address, marker); ok {
			_, path, _ = strings.Cut(inside, "/")
			break
		}
	}
	if dot := strings.LastIndexByte(path, '.'); dot > 0 && sourceExtensions[path[dot+1:]] {
		from, to, _ := lineRange(fragment)
		s.doc.References = append(s.doc.References, Reference{Path: path, From: from, To: to, Linked: true, Line: s.line, Zone: s.zone})
	}
	return stop, true
}

// longestPath bounds the look ahead from each word, which keeps a line of any length linear.
const longestPath = 300

// file reads a source file's path with its lines, as in src/Pair.sol:120-141, and returns its end and its bare name.
func (s *Scanner) file(line string, start int) (end int, name string, ok bool) {
	dot, base := start, start
	for dot < min(len(line), start+longestPath) && (wordByte(line[dot]) || line[dot] == '/' || line[dot] == '-') {
		if !wordByte(line[dot]) {
			base = dot + 1
		}
		dot++
	}
	if dot == len(line) || line[dot] != '.' || dot == base {
		return 0, "", false
	}
	end = wordEnd(line, dot+1)
	if !sourceExtensions[line[dot+1:end]] || strings.HasPrefix(line[end:], "(") {
		return 0, "", false
	}
	ref := Reference{Path: line[start:end], Line: s.line, Zone: s.zone}
	if end < len(line) && (line[end] == ':' || line[end] == '#') {
		var size int
		if ref.From, ref.To, size = lineRange(line[end+1:]); size > 0 {
			end += 1 + size
		}
	}
	s.doc.References = append(s.doc.References, ref)
	return end, line[base:dot], true
}

// lineRange reads 120, L120-L141 or L120C3-L141C9 at the start of text.
func lineRange(text string) (from, to, size int) {
	from, rest := lineNumber(text)
	if from == 0 {
		return 0, 0, 0
	}
	to = from
	if after, ok := strings.CutPrefix(rest, "-"); ok {
		if last, after := lineNumber(after); last > 0 {
			to, rest = max(from, last), after
		}
	}
	return from, to, len(text) - len(rest)
}

func lineNumber(text string) (number int, rest string) {
	const digits = "0123456789"
	text = strings.TrimPrefix(text, "L")
	rest = strings.TrimLeft(text, digits)
	parsed, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 24)
	if err != nil {
		return 0, text
	}
	if len(rest) > 1 && rest[0] == 'C' && digit(rest[1]) {
		rest = strings.TrimLeft(rest[1:], digits)
	}
	return int(parsed), rest
}
