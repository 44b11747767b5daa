// Package x86 reads x86-64 assembly as clang prints it, to see which stack slots a function leaves filled.
package x86

import (
	"regexp"
	"strconv"
	"strings"
)

// Marker begins the comment, put there through inline assembly, that ties a number to a stack slot.
const Marker = "slot-marker"

// Function is the code of one function, without directives.
type Function struct {
	Lines []Line
	// Slots has the address for each marker's number.
	Slots map[int]Slot
}

// Line is an instruction or, where Op is empty, a label.
type Line struct {
	Text     string
	Op       string
	Operands []string
	Comment  string
	// SourceLine and Column are from the last .loc directive.
	SourceLine, Column int
}

// Slot is a part of the frame.
type Slot struct {
	Base         string
	Offset, Size int64
}

func (s Slot) String() string {
	if s.Offset == 0 {
		return "(" + s.Base + ")"
	}
	return strconv.FormatInt(s.Offset, 10) + "(" + s.Base + ")"
}

func (s Slot) overlaps(t Slot) bool {
	return s.Base != "" && s.Base == t.Base && s.Offset < t.Offset+t.Size && t.Offset < s.Offset+s.Size
}

// memoryOperand matches (%rsp), -48(%rbp) and 16(%rsp,%rax,4).
var memoryOperand = regexp.MustCompile(`^(-?\d*)\((%\w+)(?:,[^)]*)?\)$`)

func address(operand string) (Slot, bool) {
	m := memoryOperand.FindStringSubmatch(operand)
	if m == nil {
		return Slot{}, false
	}
	offset, _ := strconv.ParseInt(m[1], 10, 64)
	return Slot{Base: m[2], Offset: offset, Size: 1}, true
}

// Parse returns the functions by symbol.
func Parse(text string) map[string]*Function {
	functions := map[string]*Function{}
	var f *Function
	var at Line
	for raw := range strings.Lines(text) {
		code, comment, _ := strings.Cut(raw, "#")
		code, comment = strings.TrimSpace(code), strings.TrimSpace(strings.TrimLeft(comment, "#"))
		words := strings.Fields(code)
		switch {
		case strings.HasSuffix(code, ":") && strings.HasPrefix(comment, "@"):
			f, at = &Function{Slots: map[int]Slot{}}, Line{}
			functions[strings.Trim(comment[1:], `"`)] = f
		case f == nil:
		case strings.HasPrefix(comment, "-- End function"):
			f = nil
		case strings.HasPrefix(comment, Marker):
			f.mark(strings.Fields(comment))
		case len(words) >= 4 && words[0] == ".loc":
			at.SourceLine, _ = strconv.Atoi(words[2])
			at.Column, _ = strconv.Atoi(words[3])
		case strings.HasSuffix(code, ":") && strings.Contains(code, "LBB"):
			f.Lines = append(f.Lines, Line{Text: code})
		case code != "" && code[0] != '.' && !strings.HasSuffix(code, ":"):
			at.Op, at.Comment = words[0], comment
			at.Operands = nil
			for _, word := range words[1:] {
				at.Operands = append(at.Operands, strings.TrimSuffix(word, ","))
			}
			at.Text = strings.Join(words, " ")
			f.Lines = append(f.Lines, at)
		}
	}
	return functions
}

// mark reads "slot-marker NUMBER SIZE ADDRESS".
func (f *Function) mark(words []string) {
	if len(words) != 4 {
		return
	}
	number, _ := strconv.Atoi(words[1])
	if slot, ok := address(words[3]); ok {
		slot.Size, _ = strconv.ParseInt(words[2], 10, 64)
		f.Slots[number] = slot
	}
}

// Has reports whether any instruction comes from a place in the source.
func (f *Function) Has(line, column int) bool {
	for _, l := range f.Lines {
		if l.SourceLine == line && l.Column == column {
			return true
		}
	}
	return false
}
