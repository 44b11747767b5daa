package memory

import (
	"slices"

	"auditdesk/pipeline/llvm"
)

func throws(in *llvm.Instr) bool {
	name := in.Calls()
	return name == "__cxa_throw" || name == "__cxa_rethrow"
}

// next returns the blocks that may follow one. Of the edges that an exception takes, only a throw's own is followed.
func next(block *llvm.Block) []*llvm.Block {
	last := block.Last()
	switch {
	case last.Op != "call" || last.Callee.Text == "asm" || len(block.Succs) != 2:
		return block.Succs
	case throws(last):
		return block.Succs[1:]
	}
	return block.Succs[:1]
}

// leaves reports whether an instruction ends the function's run while the program goes on.
func leaves(in *llvm.Instr) bool {
	return in.Op == "ret" || in.Op == "resume" || in.Op == "call" && len(in.Labels) == 0 && throws(in)
}

// reachable marks, by index, the blocks that can come after one.
func (b *Body) reachable(from *llvm.Block) []bool {
	seen, ok := b.reach[from]
	if ok {
		return seen
	}
	seen = make([]bool, len(b.Function.Blocks))
	for stack := slices.Clone(next(from)); len(stack) > 0; {
		block := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !seen[block.Index] {
			seen[block.Index] = true
			stack = append(stack, next(block)...)
		}
	}
	b.reach[from] = seen
	return seen
}

// Reaches reports whether one point can come before another.
func (b *Body) Reaches(from, to Point) bool {
	return from.Block == to.Block && from.Index < to.Index || b.reachable(from.Block)[to.Block.Index]
}

// Precedes reports whether an access can come before any of the others that touches the same bytes.
func (b *Body) Precedes(a *Access, others []*Access) bool {
	return slices.ContainsFunc(others, func(other *Access) bool { return a.Span.Overlaps(other.Span) && b.Reaches(a.At, other.At) })
}

// Follows reports whether an access can come after, or from the same call as, any of the others that touches the same bytes.
func (b *Body) Follows(a *Access, others []*Access) bool {
	return slices.ContainsFunc(others, func(other *Access) bool {
		return a.Span.Overlaps(other.Span) && (other.Instr == a.Instr || b.Reaches(other.At, a.At))
	})
}

// Escapes reports whether the function can be left from a point without passing any of the stops.
func (b *Body) Escapes(from Point, stops []*Access) bool {
	last := map[*llvm.Block]int{}
	for _, stop := range stops {
		if index, ok := last[stop.At.Block]; !ok || stop.At.Index > index {
			last[stop.At.Block] = stop.At.Index
		}
	}
	seen := make([]bool, len(b.Function.Blocks))
	for stack := []Point{from}; len(stack) > 0; {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if index, ok := last[p.Block]; ok && index > p.Index {
			continue
		}
		if leaves(p.Block.Last()) {
			return true
		}
		for _, block := range next(p.Block) {
			if !seen[block.Index] {
				seen[block.Index] = true
				stack = append(stack, Point{block, -2})
			}
		}
	}
	return false
}
