package tokens

import (
	"strconv"
	"strings"
)

// link reads the address whose scheme is line[start:end], and returns where it ends:
//
//	https://github.com/org/repo/blob/main/src/Pair.sol#L120-L141
func (s *Scanner) link(line string, start, end int) (int, bool) {
	if !strings.HasPrefix(line[end:], "://") {
		return 0, false
	}
	stop := len(line)
	if n := strings.IndexAny(line[start:], " \t)]>\"'`|"); n >= 0 {
		stop = start + n
	}
	if ref, ok := readAddress(line[end:stop]); ok {
		ref.Line, ref.Zone = s.line, s.zone
		s.doc.References = append(s.doc.References, ref)
	}
	return stop, true
}

// readAddress reads an address without its scheme, and is false unless that leads to a source file.
func readAddress(address string) (Reference, bool) {
	address, fragment, _ := strings.Cut(address, "#")
	address, _, _ = strings.Cut(address, "?")
	address = strings.TrimRight(address, ".,;:/")
	ref := Reference{Path: address[strings.LastIndexByte(address, '/')+1:], Linked: true}
	for _, marker := range []string{"/blob/", "/tree/"} {
		if _, inside, ok := strings.Cut(address, marker); ok {
			ref.Revision, ref.Path, _ = strings.Cut(inside, "/")
			break
		}
	}
	ref.From, ref.To, _ = lineRange(fragment)
	dot := strings.LastIndexByte(ref.Path, '.')
	// The host of https://docs.rs is no file.
	inPath := strings.Count(address, "/") > len("//")
	return ref, inPath && dot > 0 && lists.SourceExtensions[ref.Path[dot+1:]]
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
	if !lists.SourceExtensions[line[dot+1:end]] || strings.HasPrefix(line[end:], "(") {
		return 0, "", false
	}
	ref := Reference{Path: line[start:end], Line: s.line, Zone: s.zone}
	if end < len(line) && (line[end] == ':' || line[end] == '#') {
		from, to, size := lineRange(line[end+1:])
		if size > 0 {
			ref.From, ref.To = from, to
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
