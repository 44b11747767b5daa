package llvm

import (
	"slices"
	"strconv"
	"strings"
)

// Kind sorts the source's types.
type Kind int

// The kinds of type. A reference is a Pointer and a class is a Struct.
const (
	Void Kind = iota
	Basic
	Enum
	Pointer
	Array
	Struct
	Union
	Func
)

// DebugType is a type of the source. The zero value is void. Its methods look through typedefs and qualifiers.
type DebugType struct {
	m *Module
	n *node
}

// Member is a data member or a base class.
type Member struct {
	// Name is empty for a base class and for an anonymous struct or union.
	Name string
	// Offset is in bytes.
	Offset   int64
	Line     int
	Type     DebugType
	BitField bool
}

func (m *Module) debugType(reference string) DebugType {
	n := m.node(ref(reference))
	if n == noNode {
		return DebugType{}
	}
	return DebugType{m, n}
}

func (t DebugType) field(name string) string {
	if t.n == nil {
		return ""
	}
	return t.n.field(name)
}

func (t DebugType) tag() string { return strings.TrimPrefix(t.field("tag"), "DW_TAG_") }

func (t DebugType) base() DebugType {
	if t.n == nil {
		return t
	}
	return t.m.debugType(t.field("baseType"))
}

// layers returns the typedefs and qualifiers around the type, outermost first, and last the type itself.
func (t DebugType) layers() []DebugType {
	layers := []DebugType{t}
	for len(layers) < maxDepth {
		switch t.tag() {
		case "typedef", "const_type", "volatile_type", "restrict_type", "atomic_type":
			t = t.base()
			layers = append(layers, t)
		default:
			return layers
		}
	}
	return append(layers, DebugType{})
}

// Bare returns the type without typedefs and qualifiers. Bare types of one module can be compared with ==.
func (t DebugType) Bare() DebugType {
	layers := t.layers()
	return layers[len(layers)-1]
}

// Kind returns what sort of type it is.
func (t DebugType) Kind() Kind {
	t = t.Bare()
	switch {
	case t.n == nil:
		return Void
	case t.n.kind == "DIBasicType":
		return Basic
	case t.n.kind == "DISubroutineType":
		return Func
	}
	switch t.tag() {
	case "pointer_type", "reference_type", "rvalue_reference_type", "ptr_to_member_type":
		return Pointer
	case "array_type":
		return Array
	case "structure_type", "class_type":
		return Struct
	case "union_type":
		return Union
	case "enumeration_type":
		return Enum
	}
	return Void
}

// Size is in bytes. It is 0 for an incomplete type and an array of variable length.
func (t DebugType) Size() int64 {
	t = t.Bare()
	if t.n == nil {
		return 0
	}
	if t.Kind() == Pointer {
		return t.m.PointerSize
	}
	return t.n.number("size") / 8
}

// Elem returns what a pointer points to or an array holds. For an array of arrays it is the innermost element.
func (t DebugType) Elem() DebugType { return t.Bare().base() }

// Const reports whether the type itself is const, as the Elem of a const char * is.
func (t DebugType) Const() bool { return t.qualified("const_type") }

// Volatile reports whether the type itself is volatile.
func (t DebugType) Volatile() bool { return t.qualified("volatile_type") }

func (t DebugType) qualified(tag string) bool {
	return slices.ContainsFunc(t.layers(), func(layer DebugType) bool { return layer.tag() == tag })
}

// Encoding is a word such as "signed", "unsigned_char", "boolean" or "float" for a Basic type.
func (t DebugType) Encoding() string {
	return strings.TrimPrefix(t.Bare().field("encoding"), "DW_ATE_")
}

// Names returns the type's typedef names, outermost first, and then its own.
func (t DebugType) Names() []string {
	var names []string
	for _, layer := range t.layers() {
		if name := unquote(layer.field("name")); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Symbol returns the mangled name of a C++ class, such as "_ZTS3Key", or "".
func (t DebugType) Symbol() string { return unquote(t.Bare().field("identifier")) }

// File returns where the bare type is declared.
func (t DebugType) File() string {
	t = t.Bare()
	if t.n == nil {
		return ""
	}
	return t.m.file(t.n)
}

func (t DebugType) list(name string) []DebugType {
	t = t.Bare()
	if t.n == nil {
		return nil
	}
	var list []DebugType
	for _, part := range t.m.child(t.n, name).parts {
		list = append(list, t.m.debugType(part))
	}
	return list
}

// Members lists what a struct or union holds. Static members and methods are left out.
func (t DebugType) Members() []Member {
	var members []Member
	for _, e := range t.list("elements") {
		flags := e.field("flags")
		if e.tag() != "member" && e.tag() != "inheritance" || strings.Contains(flags, "DIFlagStaticMember") {
			continue
		}
		members = append(members, Member{
			Name: e.n.text("name"), Offset: e.n.number("offset") / 8, Line: int(e.n.number("line")),
			Type: e.base(), BitField: strings.Contains(flags, "DIFlagBitField"),
		})
	}
	return members
}

// Arguments returns the type arguments of a class template.
func (t DebugType) Arguments() []DebugType {
	var args []DebugType
	for _, param := range t.list("templateParams") {
		if param.n != nil && param.n.kind == "DITemplateTypeParameter" {
			args = append(args, t.m.debugType(param.field("type")))
		}
	}
	return args
}

// Signature returns the result and the parameters of a Func.
func (t DebugType) Signature() (result DebugType, params []DebugType) {
	types := t.list("types")
	if len(types) == 0 {
		return DebugType{}, nil
	}
	// A variadic function's list ends in null.
	return types[0], slices.DeleteFunc(types[1:], func(param DebugType) bool { return param.n == nil })
}

// String spells the type for a reader, as in "const uint8_t[32]". It is not always a valid declaration.
func (t DebugType) String() string { return t.spell(0) }

func (t DebugType) spell(depth int) string {
	if t.n == nil || depth > maxDepth {
		return "void"
	}
	name := t.n.text("name")
	switch tag := t.tag(); tag {
	case "const_type", "volatile_type":
		if t.base().tag() == "pointer_type" {
			return t.base().spell(depth+1) + strings.TrimSuffix(tag, "_type")
		}
		return strings.TrimSuffix(tag, "_type") + " " + t.base().spell(depth+1)
	case "restrict_type", "atomic_type":
		return t.base().spell(depth + 1)
	case "pointer_type":
		return strings.Replace(t.base().spell(depth+1)+" *", "* *", "**", 1)
	case "reference_type", "rvalue_reference_type":
		return t.base().spell(depth+1) + " &"
	case "array_type":
		return t.base().spell(depth+1) + t.dimensions()
	case "structure_type", "union_type", "enumeration_type":
		if t.field("identifier") == "" || name == "" {
			keyword := strings.NewReplacer("structure_type", "struct", "enumeration_type", "enum", "_type", "").Replace(tag)
			return strings.TrimSpace(keyword + " " + name)
		}
	}
	if t.n.kind == "DISubroutineType" {
		return "function"
	}
	return name
}

func (t DebugType) dimensions() string {
	var out strings.Builder
	for _, subrange := range t.list("elements") {
		count := subrange.field("count")
		if n, err := strconv.Atoi(count); err != nil || n < 0 {
			count = ""
		}
		out.WriteString("[" + count + "]")
	}
	return out.String()
}

// IsChar reports whether the type is plain char, of which text is made.
func (t DebugType) IsChar() bool { return t.Bare().String() == "char" }
