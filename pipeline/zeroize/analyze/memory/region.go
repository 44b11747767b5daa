package memory

import (
	"cmp"
	"math"
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Far is the end of a span whose length is not known.
const Far = math.MaxInt64 / 4

// Span is the bytes from Start up to End.
type Span struct{ Start, End int64 }

// Whole covers any object.
var Whole = Span{0, Far}

// Overlaps reports whether the spans share a byte.
func (s Span) Overlaps(t Span) bool { return s.Start < t.End && t.Start < s.End }

// Len is in bytes.
func (s Span) Len() int64 { return s.End - s.Start }

// Subtract returns the parts of the spans that none of the holes covers.
func Subtract(spans, holes []Span) []Span {
	holes = slices.SortedFunc(slices.Values(holes), func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	var left []Span
	for _, s := range spans {
		for _, hole := range holes {
			if !hole.Overlaps(s) {
				continue
			}
			if hole.Start > s.Start {
				left = append(left, Span{s.Start, hole.Start})
			}
			s.Start = min(hole.End, s.End)
		}
		if s.Len() > 0 {
			left = append(left, s)
		}
	}
	return left
}

// Region is one piece of memory: a stack slot, a global, or what a pointer points to.
type Region struct {
	// Name is how the source would spell it, or the pointer to it; it is empty for a temporary.
	Name string
	// Type is that of its content, where known.
	Type llvm.DebugType
	// Local is the variable that it is or, unless Stack, through which it is reached.
	Local *llvm.Local
	// Aliases are further variables that point to its start.
	Aliases []*llvm.Local
	// Stack is set for the function's own slots, and Address is then the value that points to it.
	Stack   bool
	Address string
	// Global is set for a variable with static storage, and Name is then its symbol.
	Global bool
	// Param is the position, from 1, of the IR parameter that points to it, or 0.
	Param int
	// Inherited is set if it may be there when the function starts: behind a parameter, a member or a global.
	Inherited bool
	// Origins are the calls that returned it.
	Origins  []*llvm.Instr
	Accesses []*Access
	// Destructors are the calls of destructors on it, whatever they do.
	Destructors []*Access

	// holds are the regions that may be reached through this one.
	holds []*Region
	// assignments are the stores that give a pointer variable each of the places that it may point to.
	assignments []*llvm.Instr
}

// Reassigned reports whether the region is that of a pointer which may lead to several places.
func (r *Region) Reassigned() bool { return len(r.holds) > 0 }

// Ref is where a pointer points. Region is nil where that is not known.
type Ref struct {
	Region *Region
	// Offset is a lower bound unless the Ref is Exact.
	Offset int64
	Exact  bool
	// Field is the innermost struct member around the place, or Whole.
	Field Span
	// Inside is set for the elements of a C++ container, which stand for the container itself.
	Inside bool

	// index is the first variable index on the way, with its stride; indices counts them.
	index   string
	stride  int64
	indices int
}

func start(r *Region) Ref { return Ref{Region: r, Exact: true, Field: Whole} }

// Span returns the bytes that an access of n bytes may touch; n is 0 where it is not known.
func (r Ref) Span(n int64) Span {
	switch {
	case r.Inside:
		return r.Field
	case r.Exact && n > 0:
		return Span{r.Offset, r.Offset + min(n, Far)}
	}
	return Span{r.Offset, max(r.Field.End, r.Offset+1)}
}

// maxNesting bounds the search through structs inside structs.
const maxNesting = 32

// MemberAt returns the member that starts at an offset and is no struct itself, with the path to it.
func MemberAt(t llvm.DebugType, offset int64) (string, llvm.DebugType) {
	path := ""
	for range maxNesting {
		members := t.Members()
		i := slices.IndexFunc(members, func(m llvm.Member) bool { return m.Offset <= offset && offset < m.Offset+m.Type.Size() })
		if t.Kind() != llvm.Struct || i < 0 {
			break
		}
		if path != "" && members[i].Name != "" {
			path += "."
		}
		path += members[i].Name
		offset -= members[i].Offset
		t = members[i].Type
	}
	return path, t
}
