package llvm

import (
	"strconv"
	"strings"
)

// maxDepth bounds the nesting of types and scopes, which in broken IR may form a cycle.
const maxDepth = 200

// layout follows natural alignment, which is that of the usual 64-bit targets.
type layout struct {
	size, align int64
	// elems are the fields of a struct with their offsets, or the one element type of an array or vector.
	elems   []string
	offsets []int64
}

// SizeOf returns the bytes that a value of an IR type takes in memory, or 0 if the type has no size.
func (m *Module) SizeOf(typ string) int64 { return m.layout(typ, 0).size }

// Step applies one index of a getelementptr, other than the first, to an aggregate type. It returns the
// element's type, and its offset in bytes.
func (m *Module) Step(typ string, index int64) (elem string, offset int64) {
	l := m.layout(typ, 0)
	switch {
	case l.offsets == nil && len(l.elems) == 1:
		return l.elems[0], index * m.SizeOf(l.elems[0])
	case index >= 0 && index < int64(len(l.offsets)):
		return l.elems[index], l.offsets[index]
	}
	return "", 0
}

func (m *Module) layout(typ string, depth int) layout {
	l, ok := m.layouts[typ]
	if !ok {
		// Stored first, so that a type which holds itself ends here.
		l = layout{align: 1}
		m.layouts[typ] = l
		if typ != "" && depth < maxDepth {
			l = m.measure(typ, depth+1)
		}
		m.layouts[typ] = l
	}
	return l
}

var floatSizes = map[string]int64{
	"half": 2, "bfloat": 2, "float": 4, "double": 8, "x86_mmx": 8, "x86_fp80": 16, "fp128": 16, "ppc_fp128": 16,
}

func (m *Module) measure(typ string, depth int) layout {
	switch {
	case IsPointer(typ):
		return layout{size: m.PointerSize, align: m.PointerSize}
	case typ[0] == '%':
		return m.layout(m.structs[typ], depth)
	case strings.HasPrefix(typ, "<{"):
		return m.measureStruct(inner(inner(typ)), true, depth)
	case typ[0] == '{':
		return m.measureStruct(inner(typ), false, depth)
	case typ[0] == '[' || typ[0] == '<':
		number, elem, _ := strings.Cut(inner(typ), " x ")
		count, _ := strconv.ParseInt(number, 10, 64)
		e := m.layout(elem, depth)
		l := layout{size: count * e.size, align: e.align, elems: []string{elem}}
		if typ[0] == '<' {
			l.align = max(l.size, 1)
		}
		return l
	case typ[0] == 'i':
		bits, _ := strconv.ParseInt(typ[1:], 10, 32)
		size := int64(1)
		for size*8 < bits {
			size *= 2
		}
		return layout{size: size, align: min(size, 16)}
	}
	return layout{size: floatSizes[typ], align: max(floatSizes[typ], 1)}
}

func (m *Module) measureStruct(fields string, packed bool, depth int) layout {
	l := layout{align: 1, elems: split(fields, ','), offsets: []int64{}}
	for _, field := range l.elems {
		f := m.layout(field, depth)
		if !packed {
			l.size, l.align = roundUp(l.size, f.align), max(l.align, f.align)
		}
		l.offsets = append(l.offsets, l.size)
		l.size += f.size
	}
	l.size = roundUp(l.size, l.align)
	return l
}

func roundUp(n, to int64) int64 { return (n + to - 1) / to * to }
