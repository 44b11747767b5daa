package llvm

import (
	"path/filepath"
	"strconv"
	"strings"
)

// node is a piece of metadata: a specialised one such as !DIFile(…), or a tuple, whose kind is empty.
type node struct {
	kind  string
	parts []string
	// place keeps what was worked out for a file or a location, which are asked for again and again.
	place *Location
}

var noNode = &node{}

// node never returns nil: a missing node has no kind and no fields.
func (m *Module) node(id int) *node {
	if n, ok := m.nodes[id]; ok {
		return n
	}
	text := strings.TrimPrefix(m.raw[id], "distinct ")
	open := strings.IndexAny(text, "({")
	if open < 1 {
		return noNode
	}
	n := &node{kind: text[1:open], parts: split(inner(text[open:]), ',')}
	m.nodes[id] = n
	return n
}

func (n *node) field(name string) string {
	for _, part := range n.parts {
		if len(part) > len(name)+1 && part[len(name)] == ':' && strings.HasPrefix(part, name) {
			return part[len(name)+2:]
		}
	}
	return ""
}

func (n *node) text(name string) string { return unquote(n.field(name)) }

func (n *node) number(name string) int64 {
	number, _ := strconv.ParseInt(n.field(name), 10, 64)
	return number
}

func (m *Module) child(n *node, name string) *node { return m.node(ref(n.field(name))) }

func (m *Module) file(n *node) string {
	file := m.child(n, "file")
	if file.kind != "DIFile" {
		return ""
	}
	if file.place == nil {
		name := file.text("filename")
		if !filepath.IsAbs(name) {
			name = filepath.Join(file.text("directory"), name)
		}
		file.place = &Location{File: filepath.Clean(name)}
	}
	return file.place.File
}

// Subprogram is what the source says of a function.
type Subprogram struct {
	// Name is as the source has it once macros are expanded; Symbol is the mangled name, or else the same.
	Name, Symbol string
	File         string
	Line         int
	// Class is the type of which it is a method, if any.
	Class DebugType
	// Result is the zero DebugType for void.
	Result DebugType
	Params []DebugType
}

// Subprogram returns the function's debug information, or false if it has none.
func (f *Function) Subprogram() (Subprogram, bool) {
	m := f.module
	n := m.node(f.dbg)
	if n.kind != "DISubprogram" {
		return Subprogram{}, false
	}
	s := Subprogram{Name: n.text("name"), Symbol: symbol(n), File: m.file(n), Line: int(n.number("line"))}
	if scope := m.debugType(n.field("scope")); scope.Kind() == Struct || scope.Kind() == Union {
		s.Class = scope
	}
	s.Result, s.Params = m.debugType(n.field("type")).Signature()
	return s, true
}

func symbol(subprogram *node) string {
	if name := subprogram.text("linkageName"); name != "" {
		return name
	}
	return subprogram.text("name")
}

// Variable returns what the source says of a global or a static local, or nil.
func (m *Module) Variable(global string) *Local {
	_, attached, _ := strings.Cut(m.Globals[global], ", !dbg ")
	n := m.child(m.node(ref(attached)), "var")
	if n.kind != "DIGlobalVariable" {
		return nil
	}
	return &Local{Name: n.text("name"), File: m.file(n), SourceLine: int(n.number("line")), Type: m.debugType(n.field("type"))}
}

// Location is a place in the source.
type Location struct {
	File         string
	Line, Column int
	// Function is the source name of the function whose text holds the place.
	Function string
}

// Location returns where the instruction comes from; its Line is 0 if that is not known.
func (m *Module) Location(in *Instr) Location { return m.location(m.node(in.dbg)) }

// Locations returns the instruction's place, then each call through which it was inlined, the outermost last.
func (m *Module) Locations(in *Instr) []Location {
	var chain []Location
	for n := m.node(in.dbg); n.kind == "DILocation" && len(chain) < maxDepth; n = m.child(n, "inlinedAt") {
		chain = append(chain, m.location(n))
	}
	return chain
}

func (m *Module) location(n *node) Location {
	if n.kind != "DILocation" {
		return Location{}
	}
	if n.place != nil {
		return *n.place
	}
	scope := m.child(n, "scope")
	at := Location{File: m.file(scope), Line: int(n.number("line")), Column: int(n.number("column"))}
	for depth := 0; scope != noNode && scope.kind != "DISubprogram" && depth < maxDepth; depth++ {
		scope = m.child(scope, "scope")
	}
	at.Function, n.place = scope.text("name"), &at
	return at
}
