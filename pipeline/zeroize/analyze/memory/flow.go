package memory

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// blockStart is the Index of a Point that lies before all others in its block.
const blockStart = -2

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

// NeverReturns reports whether an instruction is a call such as exit or longjmp, after which the function does not go on.
// A throw is followed to its handler, and a failed assertion is taken not to happen.
func (r *Resolver) NeverReturns(in *llvm.Instr) bool {
	callee := r.Module.Function(in.Calls())
	return callee != nil && strings.Contains(callee.Attributes(), "noreturn") && !throws(in) &&
		!slices.Contains(table.Assertions, callee.Name) && !isMarker(callee.Name) && !cxx.Parse(callee.Name).InStd()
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
		stack = stack[:len(stack)-1]
		if !seen[block.Index] {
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

// until returns a test of whether a point can be reached from another without passing any of the stops.
func (b *Body) until(from Point, stops []Point) func(Point) bool {
	byBlock := map[*llvm.Block][]int{}
	for _, stop := range stops {
		byBlock[stop.Block] = append(byBlock[stop.Block], stop.Index)
	}
	stopped := func(block *llvm.Block, after, before int) bool {
		return slices.ContainsFunc(byBlock[block], func(index int) bool { return after < index && index < before })
	}
	entered := make([]bool, len(b.Function.Blocks))
	for stack := []Point{from}; len(stack) > 0; {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if stopped(p.Block, p.Index, len(p.Block.Instrs)) {
			continue
		}
		for _, block := range next(p.Block) {
			if !entered[block.Index] {
				entered[block.Index] = true
				stack = append(stack, Point{block, blockStart})
			}
		}
	}
	return func(to Point) bool {
		return entered[to.Block.Index] && !stopped(to.Block, blockStart, to.Index) ||
			to.Block == from.Block && from.Index < to.Index && !stopped(to.Block, from.Index, to.Index)
	}
}

// Escapes reports whether the function can return or throw from a point without passing any of the stops.
func (b *Body) Escapes(from Point, stops []*Access) bool { return b.reachesAny(from, stops, b.exits) }

// Ends is Escapes, with the calls that never return as further ways out.
func (b *Body) Ends(from Point, stops []*Access) bool {
	return b.reachesAny(from, stops, slices.Concat(b.exits, b.fatalCalls))
}

func (b *Body) reachesAny(from Point, stops []*Access, goals []Point) bool {
	points := make([]Point, len(stops))
	for i, stop := range stops {
		points[i] = stop.At
	}
	return slices.ContainsFunc(goals, b.until(from, points))
}
