package mir

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"math"
	"strings"
)

// maxLine bounds one line. The longest in practice hold the bytes of an included file.
const maxLine = 64 << 20

// File is the index of a crate's MIR. A body is read when it is asked for, since most of a dependency never is.
type File struct {
	Items []*Item
	// Constants has the values of those that fit on one line, by name.
	Constants map[string]string
	// Unread has the lines between the items that fit no known form.
	Unread []string

	text io.ReaderAt
}

// Open indexes the text, which has to stay readable.
func Open(text io.ReaderAt) (*File, error) {
	f := &File{Constants: map[string]string{}, text: text}
	lines := bufio.NewScanner(io.NewSectionReader(text, 0, math.MaxInt64))
	lines.Buffer(make([]byte, 64<<10), maxLine)
	var offset int64
	lines.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		advance, line, err := bufio.ScanLines(data, atEOF)
		offset += int64(advance)
		return advance, line, err
	})
	var open *Item
	inside := false
	for lines.Scan() {
		line := lines.Bytes()
		switch {
		case inside && string(line) == "}":
			if open != nil {
				open.size = offset - open.offset
				f.Items = append(f.Items, open)
			}
			inside = false
		case inside, len(line) == 0, bytes.HasPrefix(line, []byte("//")):
		default:
			open, inside = f.begin(string(line)), bytes.HasSuffix(line, []byte("{"))
			if open != nil {
				open.offset = offset
			}
		}
	}
	if lines.Err() == nil && (inside || offset == 0) {
		return nil, errors.New("the MIR is cut short")
	}
	return f, lines.Err()
}

// begin reads a line that stands outside all items, and returns the item that it opens, if any.
func (f *File) begin(line string) *Item {
	word, rest, _ := strings.Cut(line, " ")
	var item *Item
	switch {
	case strings.HasPrefix(word, "alloc"):
		return nil
	case word == "fn":
		item = functionHeader(rest)
	case word == "const" || word == "static":
		item = f.constantHeader(strings.TrimPrefix(rest, "mut "))
	default:
		// An anonymous constant has no keyword.
		item = f.constantHeader(line)
	}
	if item == nil {
		f.Unread = append(f.Unread, line)
	}
	return item
}

// functionHeader reads: fill(_1: &mut [u8], _2: &str) -> u8 {
func functionHeader(line string) *Item {
	signature, result, found := cut(line, " -> ")
	name, params, listed := lastGroup(signature, "()")
	result, opens := strings.CutSuffix(result, " {")
	if !found || !listed || !opens {
		return nil
	}
	item := &Item{Name: name, Function: true, Result: result}
	for _, param := range split(params, ", ") {
		_, typ, _ := strings.Cut(param, ": ")
		item.Params = append(item.Params, typ)
	}
	return item
}

// constantHeader reads `LEN: usize = const 32_usize;` and `ZERO: Key = {`.
func (f *File) constantHeader(line string) *Item {
	name, rest, typed := cut(line, ": ")
	typ, value, found := cut(rest, " = ")
	if !typed || !found {
		return nil
	}
	if value != "{" {
		f.Constants[name] = strings.TrimSuffix(strings.TrimPrefix(value, "const "), ";")
	}
	return &Item{Name: name, Result: typ}
}

// Body reads the code of an item.
func (f *File) Body(item *Item) (*Body, error) {
	text := make([]byte, item.size)
	if n, err := f.text.ReadAt(text, item.offset); n < len(text) {
		return nil, err
	}
	return readBody(item, string(text))
}
