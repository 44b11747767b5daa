package llvm

import (
	"iter"
	"slices"
	"strings"
)

// Instrs yields the function's instructions in the order of the text.
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, block := range f.Blocks {
			for _, in := range block.Instrs {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Arg returns an operand, or the zero Value if there are too few.
func (in *Instr) Arg(i int) Value {
	if i < 0 || i >= len(in.Args) {
		return Value{}
	}
	return in.Args[i]
}

// Calls returns the name of the function that the instruction calls directly, or "".
func (in *Instr) Calls() string { return in.Callee.Global() }

// IsCast reports whether the instruction converts its one operand.
func (in *Instr) IsCast() bool {
	switch in.Op {
	case "bitcast", "addrspacecast", "ptrtoint", "inttoptr", "trunc", "zext", "sext",
		"fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp":
		return true
	}
	return false
}

// Expression returns a constant such as `getelementptr (%struct.app, ptr @app, i32 0, i32 2)` as the instruction that it
// stands for, or nil if the value is no getelementptr or bitcast.
func (v Value) Expression() *Instr {
	op, rest := cut(v.Text, ' ')
	open := strings.IndexByte(rest, '(')
	if op != "getelementptr" && op != "bitcast" || open < 0 || strings.Contains(rest[:open], "inrange") {
		return nil
	}
	return parseInstr(op + " " + inner(rest[open:]))
}

func parseInstr(text string) *Instr {
	in := &Instr{dbg: -1}
	if text[0] == '%' {
		end := nameEnd(text, 1)
		in.Result, text = text[:end], strings.TrimPrefix(text[end:], " = ")
	}
	in.Op, text = cut(text, ' ')
	if in.Op == "tail" || in.Op == "musttail" || in.Op == "notail" {
		in.Op, text = cut(text, ' ')
	}
	in.Op = strings.TrimSuffix(in.Op, ",")
	parts := in.takeMetadata(split(text, ','))
	if len(parts) == 0 {
		return in
	}
	if in.Op == "call" || in.Op == "invoke" || in.Op == "callbr" {
		in.parseCall(strings.Join(parts, ", "))
		return in
	}
	first := skipToType(parts[0])
	keywords := strings.TrimSpace(parts[0][:len(parts[0])-len(first)])
	in.Volatile, parts[0] = strings.Contains(keywords, "volatile"), first
	if in.Op == "icmp" {
		in.Predicate = keywords
	}
	in.parseOperands(parts)
	return in
}

// takeMetadata strips the attachments and the alignment off the end.
func (in *Instr) takeMetadata(parts []string) []string {
	for len(parts) > 0 {
		last := parts[len(parts)-1]
		if !strings.HasPrefix(last, "!") && !strings.HasPrefix(last, "align ") {
			break
		}
		if id, ok := strings.CutPrefix(last, "!dbg "); ok {
			in.dbg = ref(id)
		}
		parts = parts[:len(parts)-1]
	}
	return parts
}

func (in *Instr) parseOperands(parts []string) {
	switch {
	case in.Op == "alloca" || in.Op == "load" || in.Op == "getelementptr":
		in.Type, parts = parts[0], parts[1:]
	case in.IsCast():
		if i := strings.LastIndex(parts[0], " to "); i >= 0 {
			in.Type, parts[0] = parts[0][i+4:], parts[0][:i]
		}
	case in.Op == "phi":
		in.Type, parts[0] = cutType(parts[0])
		for _, part := range parts {
			value, label := cut(inner(part), ',')
			in.Args = append(in.Args, Value{Type: in.Type, Text: value})
			in.Labels = append(in.Labels, label)
		}
		return
	case in.Op == "switch" || in.Op == "indirectbr":
		in.Args = []Value{parseValue(parts[0])}
		in.takeLabels(strings.Join(parts[1:], " "))
		return
	case in.Op == "landingpad":
		return
	}
	for _, part := range parts {
		in.addOperand(part)
	}
}

func (in *Instr) addOperand(text string) {
	if label, ok := strings.CutPrefix(text, "label "); ok {
		in.Labels = append(in.Labels, label)
		return
	}
	untyped := skipToType(text) != text || isBare(text)
	if untyped && len(in.Args) > 0 {
		// The second operand of arithmetic shares the type of the first.
		in.Args = append(in.Args, Value{Type: in.Args[0].Type, Text: text})
		return
	}
	value := parseValue(text)
	if strings.HasPrefix(value.Text, "%") {
		// An atomic access has its ordering after the address.
		value.Text, _ = cut(value.Text, ' ')
	}
	in.Args = append(in.Args, value)
}

func isBare(operand string) bool {
	_, rest := cut(operand, ' ')
	return rest == ""
}

// takeLabels reads the targets of a terminator, and the cases of a switch.
func (in *Instr) takeLabels(text string) {
	words := strings.Fields(strings.NewReplacer("[", " ", "]", " ", ",", " ").Replace(text))
	for i, word := range words {
		if word != "label" || i+1 == len(words) {
			continue
		}
		in.Labels = append(in.Labels, words[i+1])
		if in.Op == "switch" && i >= 2 {
			in.Args = append(in.Args, Value{Type: words[i-2], Text: words[i-1]})
		}
	}
}

// parseCall reads what follows the opcode in:
//
//	call noundef i32 @derive(ptr %key, i64 32) #3
//	invoke void @use(ptr %key) to label %next unwind label %lpad
func (in *Instr) parseCall(text string) {
	in.Op = "call"
	words := split(skipToType(text), ' ')
	if i := slices.Index(words, "to"); i >= 0 {
		in.takeLabels(strings.Join(words[i:], " "))
		words = words[:i]
	}
	n := len(words) - 1
	for n >= 0 && !strings.HasSuffix(words[n], ")") {
		n--
	}
	if n < 1 {
		return
	}
	word := words[n]
	end := nameEnd(word, 1)
	switch word[0] {
	case '(':
		end = groupEnd(word, 0)
	case '"':
		end = quoteEnd(word, 0) + 1
	}
	in.Type, in.Callee.Text = words[0], word[:end]
	if slices.Contains(words[:n], "asm") {
		in.Callee = Value{Attrs: word[:end], Text: "asm"}
		in.Barrier = words[n-1] == `"",`
	}
	for _, arg := range split(inner(word[end:]), ',') {
		in.Args = append(in.Args, parseValue(arg))
	}
}
