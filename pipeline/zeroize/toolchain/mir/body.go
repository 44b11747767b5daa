package mir

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

type bodyReader struct {
	*Body
	// limit bounds the number of a local: each takes a line.
	limit   int
	inBlock bool
}

func readBody(item *Item, text string) (*Body, error) {
	r := &bodyReader{Body: &Body{Item: item, Locals: make([]Local, 1)}, limit: len(text) + len(item.Params)}
	for _, typ := range item.Params {
		r.Locals = append(r.Locals, Local{Type: typ})
	}
	begun := ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "//") {
			continue
		}
		code, span := cutComment(begun + line)
		begun = ""
		// The template of an asm! may run over several lines.
		if strings.HasPrefix(code, "asm!(") && !endsStatement(code) {
			begun = code + " "
		} else if !r.line(strings.TrimSuffix(code, ";"), span) {
			r.Unread = append(r.Unread, code)
		}
	}
	if err := r.check(); err != nil {
		return nil, fmt.Errorf("the MIR of %s %w", item.Name, err)
	}
	return r.Body, nil
}

// endsStatement is false for a line that stops inside a string.
func endsStatement(code string) bool {
	_, _, found := cut(code, ";")
	return found
}

// cutComment parts a line such as: _1 = move _2; // scope 0 at src/lib.rs:3:9: 3:12
func cutComment(line string) (code string, span Span) {
	scope := strings.LastIndex(line, " scope ")
	start := strings.LastIndex(line[:max(scope, 0)], " //")
	if start < 0 {
		return line, Span{}
	}
	_, at, _ := strings.Cut(line[scope:], " at ")
	return strings.TrimSpace(line[:start]), ParseSpan(at)
}

// ParseSpan reads src/lib.rs:3:9: 3:12. Any other text gives the zero Span.
func ParseSpan(text string) Span {
	var numbers [4]int
	for i := range slices.Backward(numbers[:]) {
		colon := strings.LastIndexByte(text, ':')
		n, err := strconv.Atoi(strings.TrimSpace(text[colon+1:]))
		if colon < 0 || err != nil || n < 0 {
			return Span{}
		}
		numbers[i], text = n, text[:colon]
	}
	return Span{File: text, Line: numbers[0], Column: numbers[1], EndLine: numbers[2], EndColumn: numbers[3]}
}

// line reports whether it knew the form.
func (r *bodyReader) line(code string, span Span) bool {
	word, rest, _ := strings.Cut(code, " ")
	switch {
	case code == "}":
		r.inBlock = false
	case r.inBlock:
		return r.statement(code, span)
	case word == "let":
		return r.local(strings.TrimPrefix(rest, "mut "), span)
	case word == "debug":
		return r.variable(rest, span)
	case strings.TrimSuffix(word, ":") == "bb"+strconv.Itoa(len(r.Blocks)):
		r.Blocks, r.inBlock = append(r.Blocks, Block{Cleanup: strings.HasPrefix(rest, "(cleanup)")}), true
	default:
		return word == "scope"
	}
	return true
}

func (r *bodyReader) local(text string, span Span) bool {
	name, typ, _ := strings.Cut(text, ": ")
	place, ok := parsePlace(name)
	if !ok || place.Local > r.limit {
		return false
	}
	for len(r.Locals) <= place.Local {
		r.Locals = append(r.Locals, Local{})
	}
	r.Locals[place.Local] = Local{Type: typ, Span: span}
	return true
}

func (r *bodyReader) variable(text string, span Span) bool {
	name, value, _ := strings.Cut(text, " => ")
	place, ok := parsePlace(value)
	if ok {
		r.Variables = append(r.Variables, Variable{Name: name, Place: place, Span: span})
	}
	return ok || strings.HasPrefix(value, "const ")
}

func (r *bodyReader) statement(code string, span Span) bool {
	if isInert(code) {
		return true
	}
	s := &Statement{Unwind: Nowhere, Text: code, Span: span, Block: len(r.Blocks) - 1}
	known := s.parse(code)
	if !known {
		s.Kind, s.Place = Other, Place{}
		s.Args, s.Fields = nil, nil
	}
	block := &r.Blocks[s.Block]
	s.Index = len(block.Statements)
	block.Statements = append(block.Statements, s)
	return known
}

// check lets the users of a body index its locals and blocks without a test.
func (r *bodyReader) check() error {
	if len(r.Blocks) == 0 || slices.ContainsFunc(r.Blocks, func(b Block) bool { return len(b.Statements) == 0 }) {
		return errors.New("lacks its code")
	}
	for s := range r.Statements() {
		if !r.isSound(s) {
			return fmt.Errorf("names a local or a block that it lacks, in %.80q", s.Text)
		}
	}
	if slices.ContainsFunc(r.Variables, func(v Variable) bool { return !r.has(v.Place) }) {
		return errors.New("has a variable in a local that it lacks")
	}
	return nil
}

func (r *bodyReader) isSound(s *Statement) bool {
	return r.has(s.Place) && s.Unwind < len(r.Blocks) &&
		!slices.ContainsFunc(s.Args, func(arg Operand) bool { return !r.has(arg.Place) }) &&
		!slices.ContainsFunc(s.Targets, func(target int) bool { return target >= len(r.Blocks) })
}

func (r *bodyReader) has(p Place) bool {
	return p.Local < len(r.Locals) &&
		!slices.ContainsFunc(p.Steps, func(s Step) bool { return s.Kind == Index && s.Number >= len(r.Locals) })
}
