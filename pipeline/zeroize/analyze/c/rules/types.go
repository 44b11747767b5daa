package rules

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// containerName matches the names in the debug information of containers with the standard allocator or deleter:
//
//	vector<unsigned char, std::allocator<unsigned char> >
//	unique_ptr<char[], std::default_delete<char[]> >
var containerName = regexp.MustCompile(`^(?:vector|basic_string)<.*std::(?:__1::)?allocator<|^unique_ptr<.*\[\].*default_delete<`)

// isContainer reports whether a type is a standard container of numbers whose storage is freed unwiped.
func isContainer(t llvm.DebugType) bool {
	if t.Kind() != llvm.Struct {
		return false
	}
	names, args := t.Names(), t.Arguments()
	return len(names) > 0 && containerName.MatchString(names[len(names)-1]) && (len(args) == 0 || args[0].Kind() != llvm.Pointer)
}

// part is a member of a struct that can hold a secret.
type part struct {
	name string
	line int
	typ  llvm.DebugType
	span memory.Span
}

// maxNesting bounds the search through structs inside structs.
const maxNesting = 8

// parts lists the arrays, unions and containers inside a type, and reports whether it also holds a pointer.
func parts(t llvm.DebugType, name string, offset int64, depth int) (list []part, pointers bool) {
	whole := []part{{name: name, typ: t, span: extent(t, offset)}}
	kind := t.Kind()
	switch {
	case isContainer(t) || kind == llvm.Union:
		return whole, false
	case kind == llvm.Pointer:
		return nil, true
	case depth > maxNesting:
	case kind == llvm.Array:
		if inner, pointers := parts(t.Elem(), name, offset, depth+1); len(inner) == 0 && pointers {
			return nil, true
		}
		return whole, false
	case kind == llvm.Struct:
		for _, m := range t.Members() {
			path := strings.Trim(name+"."+m.Name, ".")
			if strings.HasPrefix(m.Name, "_M_") || strings.HasPrefix(m.Name, "__") {
				// The inside of a std::array goes by the name of the array.
				path = name
			}
			inner, has := parts(m.Type, path, offset+m.Offset, depth+1)
			for _, p := range inner {
				if depth == 0 {
					p.line = m.Line
				}
				list = append(list, p)
			}
			pointers = pointers || has
		}
	}
	return list, pointers
}

func extent(t llvm.DebugType, offset int64) memory.Span {
	if t.Size() == 0 {
		return memory.Span{Start: offset, End: memory.Far}
	}
	return memory.Span{Start: offset, End: offset + t.Size()}
}

// payload returns the bytes of a type that can hold a secret, or nil if there are too few.
func (r *Rules) payload(t llvm.DebugType) []memory.Span {
	list, pointers := parts(t, "", 0, 0)
	if len(list) == 0 && !pointers && t.Kind() == llvm.Struct && t.Size() > 0 {
		list = []part{{span: extent(t, 0)}}
	}
	var spans []memory.Span
	for _, p := range list {
		if !r.Names.Of(p.name).NoSecret() {
			spans = append(spans, p.span)
		}
	}
	if total(spans) < r.config.Analysis.MinSecretBytes {
		return nil
	}
	return spans
}

// secretParts lists the members of a struct that are sensitive by their names.
func (r *Rules) secretParts(t llvm.DebugType) []part {
	if t.Kind() != llvm.Struct || r.isPublicType(t) {
		return nil
	}
	list, _ := parts(t, "", 0, 0)
	return slices.DeleteFunc(list, func(p part) bool {
		path := strings.ReplaceAll(p.name, ".", "_")
		return !r.Names.Of(p.name).Pattern && (r.Names.Of(path).Word == "" || p.span.Len() < r.config.Analysis.MinSecretBytes)
	})
}
