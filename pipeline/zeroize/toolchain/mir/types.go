package mir

import (
	"regexp"
	"slices"
	"strings"
)

// TypeKind is the outer form of a type.
type TypeKind uint8

// The forms. Opaque is any other: a closure, a trait object, a function pointer or an associated type.
const (
	Opaque TypeKind = iota
	Named
	Reference
	Array
	Slice
	Tuple
)

// Type is a type as MIR or the source spells it.
type Type struct {
	Kind TypeKind
	Text string
	// Path is that of a Named type, without its arguments.
	Path string
	// Args are a Named type's arguments but for lifetimes, a tuple's members, or the one type that the other forms hold.
	Args []*Type
	// Len is that of an Array, which may be a generic parameter.
	Len string
}

// maxNesting bounds a type. Those of typenum, which spell a number bit by bit, are the deepest.
const maxNesting = 48

// ParseType never fails: what it does not know is Opaque. A raw pointer is a Reference.
func ParseType(text string) *Type { return parseType(text, maxNesting) }

func parseType(text string, depth int) *Type {
	text = strings.TrimSpace(text)
	t := &Type{Text: text}
	if text == "" || depth == 0 {
		return t
	}
	var inner []string
	t.Kind, inner = t.outer()
	for _, arg := range inner {
		if !strings.HasPrefix(arg, "'") {
			t.Args = append(t.Args, parseType(arg, depth-1))
		}
	}
	return t
}

func (t *Type) outer() (TypeKind, []string) {
	text := t.Text
	if text[0] == '&' || text[0] == '*' {
		text = text[1:]
		if strings.HasPrefix(text, "'") {
			_, text, _ = strings.Cut(text, " ")
		}
		return Reference, []string{strings.TrimPrefix(strings.TrimPrefix(text, "mut "), "const ")}
	}
	if before, inside, ok := lastGroup(text, "[]"); ok && before == "" {
		element, length, sized := cut(inside, ";")
		if !sized {
			return Slice, []string{element}
		}
		t.Len = strings.TrimSpace(length)
		return Array, []string{element}
	}
	if before, inside, ok := lastGroup(text, "()"); ok && before == "" {
		return Tuple, split(inside, ",")
	}
	if !isPath(text) || strings.ContainsAny(text[:1], "<{!") || strings.HasPrefix(text, "fn(") {
		return Opaque, nil
	}
	_, args, _ := lastGroup(text, "<>")
	t.Path = strings.Join(Segments(text), "::")
	return Named, split(args, ",")
}

// Name is the last segment of a Named type's path.
func (t *Type) Name() string { return t.Path[strings.LastIndex(t.Path, ":")+1:] }

// Inner returns the first of Args, or an Opaque type.
func (t *Type) Inner() *Type {
	if len(t.Args) == 0 {
		return &Type{}
	}
	return t.Args[0]
}

// Referent is the type behind any number of references.
func (t *Type) Referent() *Type {
	for t.Kind == Reference {
		t = t.Inner()
	}
	return t
}

// Segments splits a path, and leaves out all that stands in angle brackets.
func Segments(path string) []string {
	segments := split(path, "::")
	for i, segment := range segments {
		segments[i], _, _ = strings.Cut(segment, "<")
	}
	return slices.DeleteFunc(segments, func(segment string) bool { return segment == "" })
}

// modules matches the std::vec:: of std::vec::Vec<u8>.
var modules = regexp.MustCompile(`\b(?:[a-z_]\w*::)+`)

// Short leaves the modules out of each path in a type or a statement.
func Short(text string) string { return modules.ReplaceAllString(text, "") }

// Callee is what a call says of its function.
type Callee struct {
	// Name is the function's own. It is empty for a call through a pointer.
	Name string
	// Path has no generic arguments. For a method of a trait, it is the trait's with the Name.
	Path string
	// Self is the type or the module before the Name.
	Self *Type
}

// ParseCallee reads kdf::expand::<4>, Vec::<u8>::push, <Key as Clone>::clone and core::slice::<impl [u8]>::fill.
func ParseCallee(text string) Callee {
	segments := Segments(text)
	if !isPath(text) || len(segments) == 0 {
		return Callee{Self: &Type{}}
	}
	c := Callee{Name: segments[len(segments)-1], Path: strings.Join(segments, "::")}
	self := strings.Join(segments[:len(segments)-1], "::")
	for i, part := range split(text, "::") {
		_, inside, _ := lastGroup(part, "<>")
		if block, isImpl := strings.CutPrefix(inside, "impl "); isImpl && !strings.HasSuffix(text, part) {
			self = block
			if _, typ, ok := cut(block, " for "); ok {
				self = typ
			}
		} else if typ, trait, ok := cut(inside, " as "); ok && i == 0 {
			self, c.Path = typ, strings.Join(append(Segments(trait), c.Name), "::")
		}
	}
	c.Self = ParseType(self)
	return c
}

// Impl returns the span of the impl block, or of the derive, that an item belongs to. It is zero for any other item.
func (item *Item) Impl() Span {
	const mark = "<impl at "
	start := strings.LastIndex(item.Name, mark)
	if start < 0 {
		return Span{}
	}
	span, _, _ := strings.Cut(item.Name[start+len(mark):], ">::")
	return ParseSpan(span)
}

// BaseName is the last segment of the item's name.
func (item *Item) BaseName() string { return item.Name[strings.LastIndex(item.Name, ":")+1:] }
