package llvm

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/wording"
)

// Parse reads a module. Lines that it has no use for are passed over; a broken function is an error.
func Parse(text string) (*Module, error) {
	if strings.Contains(text, "\ntarget triple = \"avr") {
		// Code has an address space of its own there, which every call and function pointer names.
		text = strings.ReplaceAll(text, " addrspace(1)", "")
	}
	m := &Module{
		Lines: strings.Split(text, "\n"), PointerSize: 8, Globals: map[string]string{},
		byName: map[string]*Function{}, aliases: map[string]string{}, structs: map[string]string{},
		layouts: map[string]layout{}, attrs: map[string]string{}, raw: map[int]string{}, nodes: map[int]*node{},
	}
	var records []record
	for i := 0; i < len(m.Lines); i++ {
		line := strings.TrimSuffix(m.Lines[i], "\r")
		if !strings.HasPrefix(line, "define ") && !strings.HasPrefix(line, "declare ") {
			m.topLevel(line)
			continue
		}
		f, err := m.header(line, i)
		if err == nil && strings.HasPrefix(line, "define ") {
			err = f.body(&records)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d of the IR: %w", i+1, err)
		}
		m.Functions = append(m.Functions, f)
		m.byName[f.Name] = f
		i = f.End
	}
	m.declare(records)
	return m, nil
}

// pointerBits matches the p:32: in the data layout "e-m:e-p:32:32-i64:64".
var pointerBits = regexp.MustCompile(`[-"]p0?:(\d{2,3}):`)

func (m *Module) topLevel(line string) {
	name, value, ok := strings.Cut(line, " = ")
	if !ok || name == "" {
		return
	}
	switch {
	case name[0] == '!':
		if id := ref(name); id >= 0 {
			m.raw[id] = value
		}
	case name[0] == '%':
		m.structs[name] = strings.TrimPrefix(value, "type ")
	case name[0] == '@':
		name = unquote(name[1:])
		m.Globals[name] = value
		if keywords := value[:len(value)-len(skipToType(value))]; strings.HasSuffix(keywords, "alias ") {
			m.aliases[name] = Value{Text: value}.Global()
		}
	case name == "target triple":
		m.Triple = unquote(value)
	case name == "target datalayout":
		if found := pointerBits.FindStringSubmatch(value); found != nil {
			bits, _ := strconv.ParseInt(found[1], 10, 64)
			m.PointerSize = max(bits/8, 1)
		}
	case strings.HasPrefix(name, "attributes #"):
		m.attrs[strings.TrimPrefix(name, "attributes ")] = value
	}
}

var linkages = []string{"private", "internal", "available_externally", "linkonce", "linkonce_odr", "weak", "weak_odr", "extern_weak"}

func (m *Module) header(line string, at int) (*Function, error) {
	f := &Function{module: m, Start: at, End: at, dbg: -1}
	words := split(line, ' ')
	n := slices.IndexFunc(words, func(word string) bool { return strings.HasPrefix(word, "@") })
	if n < 0 {
		return nil, fmt.Errorf("a function has no name")
	}
	end := nameEnd(words[n], 1)
	f.Name = unquote(words[n][1:end])
	f.Result = skipToType(strings.Join(words[:n], " "))
	for _, param := range split(inner(words[n][end:]), ',') {
		if param == "..." {
			f.Variadic = true
		} else {
			f.Params = append(f.Params, parseValue(param))
		}
	}
	for i, word := range words {
		switch {
		case i < n && slices.Contains(linkages, word):
			f.Linkage = word
		case strings.HasPrefix(word, "#"):
			f.group = word
		case word == "!dbg" && i+1 < len(words):
			f.dbg = ref(words[i+1])
		}
	}
	return f, nil
}

// record is a dbg.declare, kept until the metadata at the end of the file has been read.
type record struct {
	function *Function
	address  string
	variable int
	line     int
}

func (f *Function) body(records *[]record) error {
	lines := f.module.Lines
	f.defs = map[string]*Instr{}
	var block *Block
	for i := f.Start + 1; i < len(lines); i++ {
		text := strings.TrimSpace(lines[i])
		switch {
		case text == "}":
			f.End = i
			return f.link()
		case text == "" || text[0] == ';':
		case lines[i][0] != ' ':
			block = f.addBlock("%" + text[:nameEnd(text, 0)])
		case strings.HasPrefix(text, "#dbg_"), strings.Contains(text, "call void @llvm.dbg."):
			if r, ok := f.record(text, i); ok {
				*records = append(*records, r)
			}
		default:
			if block == nil {
				block = f.addBlock(f.entryName())
			}
			end := continues(lines, i)
			if end > i {
				text = wording.OneLine(strings.Join(lines[i:end+1], " "))
			}
			in := parseInstr(text)
			f.module.TypedPointers = f.module.TypedPointers || strings.HasSuffix(in.Arg(len(in.Args)-1).Type, "*")
			in.Line, in.End = i, end
			in.Block, in.Index = block, len(block.Instrs)
			block.Instrs = append(block.Instrs, in)
			i = end
			if in.Result != "" {
				f.defs[in.Result] = in
			}
		}
	}
	return fmt.Errorf("the function %s does not end", f.Name)
}

// entryName is the number that an unlabelled first block takes, after the unnamed parameters.
func (f *Function) entryName() string {
	n := 0
	for _, param := range f.Params {
		if param.Text == "%"+strconv.Itoa(n) {
			n++
		}
	}
	return "%" + strconv.Itoa(n)
}

func (f *Function) addBlock(name string) *Block {
	block := &Block{Name: name, Function: f, Index: len(f.Blocks)}
	f.Blocks = append(f.Blocks, block)
	return block
}

// continues returns the last line of the instruction that starts at line i.
func continues(lines []string, i int) int {
	for i+1 < len(lines) {
		next := lines[i+1]
		if !strings.HasPrefix(next, "  ]") && (!strings.HasPrefix(next, "    ") || strings.HasPrefix(next, "    #dbg_")) {
			break
		}
		i++
	}
	return i
}

func (f *Function) record(text string, line int) (record, bool) {
	before, args, ok := strings.Cut(text, "declare(")
	parts := split(args, ',')
	if !ok || len(parts) < 2 || strings.Contains(before, "(") {
		return record{}, false
	}
	address := parseValue(strings.TrimPrefix(parts[0], "metadata "))
	return record{f, address.Text, ref(strings.TrimPrefix(parts[1], "metadata ")), line}, true
}

func (f *Function) link() error {
	byName := make(map[string]*Block, len(f.Blocks))
	for _, block := range f.Blocks {
		if len(block.Instrs) == 0 {
			return fmt.Errorf("the block %s of %s is empty", block.Name, f.Name)
		}
		byName[block.Name] = block
	}
	for _, block := range f.Blocks {
		for _, label := range block.Last().Labels {
			next := byName[label]
			if next == nil {
				return fmt.Errorf("%s branches to %s, which it does not have", f.Name, label)
			}
			block.Succs = append(block.Succs, next)
			next.Preds = append(next.Preds, block)
		}
	}
	return nil
}

// declare turns the debug records into locals.
func (m *Module) declare(records []record) {
	for _, r := range records {
		n := m.node(r.variable)
		if n.kind != "DILocalVariable" || !strings.HasPrefix(r.address, "%") {
			continue
		}
		r.function.Locals = append(r.function.Locals, &Local{
			Name: n.text("name"), Address: r.address, Arg: int(n.number("arg")), File: m.file(n),
			SourceLine: int(n.number("line")), Type: m.debugType(n.field("type")), Line: r.line,
		})
	}
	for _, f := range m.Functions {
		for in := range f.Instrs() {
			if in.Op == "call" && strings.HasPrefix(in.Callee.Text, "@llvm.var.annotation") && len(in.Args) > 1 {
				f.annotate(in)
			}
		}
	}
}

func (f *Function) annotate(call *Instr) {
	address := call.Args[0].Text
	if cast := f.Def(address); cast != nil && cast.Op == "bitcast" {
		address = cast.Arg(0).Text
	}
	for _, local := range f.Locals {
		if local.Address == address {
			local.Annotations = append(local.Annotations, f.module.String(call.Args[1].Global()))
		}
	}
}

// String returns the text that a global holds, without its final NUL, or "".
func (m *Module) String(global string) string {
	value := m.Globals[global]
	i := strings.Index(value, ` c"`)
	if i < 0 {
		return ""
	}
	return strings.TrimSuffix(unquote(value[i+2:quoteEnd(value, i+2)+1]), "\x00")
}
