package memory

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Query asks on which paths an object dies while it is filled.
type Query struct {
	Region *Region
	// Accesses are those that count: a Write fills, a Zero or a Move empties, a Free ends the object.
	Accesses []*Access
	// Filled is set if the object holds its secret when the function starts.
	Filled bool
	// Heap is set if the object outlives a return. With Owned, a return that reports a failure still loses it.
	Heap, Owned bool
}

// Leak is one path on which an object dies filled.
type Leak struct {
	// Fill is nil if the object was filled before the function began.
	Fill *Access
	// Branches are the decisions on the way from the fill.
	Branches []Branch
	// Exit is the return statement, the throw, the free or, where Fatal is set, a call that never returns.
	Exit  *llvm.Instr
	Fatal bool
	// Error is set if the path looks like the handling of a failure, and FillFailed if that of the only filling call.
	Error, FillFailed bool
}

// Branch is a conditional branch, and the block that the path goes on to.
type Branch struct {
	From *llvm.Instr
	To   *llvm.Block
}

// stage is what the object holds at a point of a path.
type stage int

const (
	empty stage = iota
	// unchecked is filled by one call whose result has not been looked at, and failed by one that has reported failure.
	unchecked
	failed
	filled
)

// state is the end of a path so far.
type state struct {
	block    *llvm.Block
	stage    stage
	fill     *Access
	facts    facts
	previous *state
}

// maxStates is how many sets of facts one block is visited with; further paths go on without facts.
const maxStates = 24

// search goes breadth first through the states that a function can be in.
type search struct {
	*Body
	Query
	byBlock map[*llvm.Block][]*Access
	seen    map[string]bool
	visits  map[*llvm.Block]int
	queue   []*state
	leaks   []Leak
}

// Leaks returns a shortest path to each place where the object can die filled, the calls that never return last.
func (b *Body) Leaks(q Query) []Leak {
	b.track()
	s := &search{Body: b, Query: q, byBlock: map[*llvm.Block][]*Access{}, seen: map[string]bool{}, visits: map[*llvm.Block]int{}}
	for _, a := range q.Accesses {
		s.byBlock[a.At.Block] = append(s.byBlock[a.At.Block], a)
	}
	for _, list := range s.byBlock {
		slices.SortStableFunc(list, func(x, y *Access) int { return cmp.Compare(x.At.Index, y.At.Index) })
	}
	first := &state{block: b.Function.Blocks[0]}
	if q.Filled {
		first.stage = filled
	}
	for s.queue = []*state{first}; len(s.queue) > 0; s.queue = s.queue[1:] {
		s.walk(s.queue[0])
	}
	slices.SortStableFunc(s.leaks, func(x, y Leak) int { return cmp.Compare(x.Exit.Line, y.Exit.Line) })
	fatal := slices.DeleteFunc(slices.Clone(s.leaks), func(leak Leak) bool { return !leak.Fatal })
	return append(slices.DeleteFunc(s.leaks, func(leak Leak) bool { return leak.Fatal }), fatal...)
}

func (s *search) walk(at *state) {
	accesses := s.byBlock[at.block]
	for _, in := range at.block.Instrs {
		for ; len(accesses) > 0 && accesses[0].At.Index <= in.Index; accesses = accesses[1:] {
			s.apply(at, accesses[0])
		}
		if in.Op == "store" {
			at.facts = s.assign(at.facts, in)
		}
		if (leaves(in) || s.NeverReturns(in)) && (!s.Heap || s.Owned) {
			s.noteLeak(at, in)
		}
	}
	for i, block := range at.block.Succs {
		facts, possible := s.take(at.facts, at.block, i)
		if possible && slices.Contains(next(at.block), block) && !s.holdsNothing(at.block, i) {
			s.push(&state{block: block, stage: s.stageOn(at, block), fill: at.fill, facts: facts, previous: at})
		}
	}
}

func (s *search) apply(at *state, a *Access) {
	switch a.Kind {
	case Write:
		if at.stage != empty {
			at.stage = filled
			break
		}
		at.stage, at.fill = filled, a
		if a.Instr.Op == "call" && a.Instr.Result != "" {
			at.stage = unchecked
		}
	case Free:
		s.noteLeak(at, a.Instr)
		at.stage, at.fill = empty, nil
	case Zero, Move:
		at.stage, at.fill = empty, nil
	}
}

func (s *search) push(at *state) {
	if s.visits[at.block] >= maxStates {
		at.facts = nil
	}
	// The blocks that return are told apart by where they were entered from, so that each return statement is met.
	from := -1
	if leaves(at.block.Last()) {
		from = at.previous.block.Index
	}
	key := fmt.Sprint(at.block.Index, at.stage, from, at.facts)
	if !s.seen[key] {
		s.seen[key] = true
		s.visits[at.block]++
		s.queue = append(s.queue, at)
	}
}

// holdsNothing reports whether a branch is taken only if the pointer is null, the container empty or the wipe's length 0.
func (s *search) holdsNothing(block *llvm.Block, i int) bool {
	if len(block.Succs) != 2 || block.Last().Op != "br" {
		return false
	}
	t := s.test(block.Last())
	if !t.simple || t.fact.value != 0 {
		return false
	}
	// zero is set if this is the side on which the tested value is 0.
	zero := t.fact.equal == (i == 0)
	if in := s.Function.Def(t.value.Text); in != nil && isSizeQuery(cxx.Parse(in.Calls())) {
		asksIfEmpty := cxx.Parse(in.Calls()).Base == "empty"
		return s.Resolve(in.Arg(0)).Region == s.Region && zero != asksIfEmpty
	}
	if !zero {
		return false
	}
	if t.value.Pointer() {
		return s.Resolve(t.value).Region == s.Region
	}
	tested := s.copied(t.value)
	isLength := func(arg llvm.Value) bool {
		if t.fact.variable != "" {
			return s.scalar(arg.Text) == t.fact.variable
		}
		return tested.Region != nil && tested.Exact && s.copied(arg) == tested
	}
	return slices.ContainsFunc(s.byBlock[block.Succs[1-i]], func(a *Access) bool {
		return a.Kind == Zero && slices.ContainsFunc(a.Instr.Args, isLength)
	})
}

// stageOn returns the stage after a branch. Where that tests the result of the filling call, the side that never uses
// the object again is taken for its failure.
func (s *search) stageOn(at *state, to *llvm.Block) stage {
	if at.stage != unchecked || len(next(at.block)) < 2 {
		return at.stage
	}
	branch := at.block.Last()
	tested := s.isResultOf(at.fill.Instr, s.test(branch))
	if tested && isInput(at.fill) {
		if s.excludesPositive(branch, to) {
			return empty
		}
		// A test for an error may be followed by one for the end of the input.
		if s.excludesPositive(branch, otherSide(at.block, to)) {
			return unchecked
		}
	}
	used := slices.ContainsFunc(s.Region.Accesses, func(a *Access) bool {
		return a.Kind != Free && s.Reaches(Point{to, blockStart}, a.At)
	})
	if tested && !used {
		return failed
	}
	return filled
}

func otherSide(block, side *llvm.Block) *llvm.Block {
	if side == block.Succs[0] {
		return block.Succs[1]
	}
	return block.Succs[0]
}

// noteLeak records the path that ends in a state, if the object is filled there. Each exit keeps one path.
func (s *search) noteLeak(at *state, exit *llvm.Instr) {
	if at.stage == empty {
		return
	}
	blocks := at.blocksSinceFill()
	leak := Leak{Fill: at.fill, Exit: exit, Branches: decisions(blocks), FillFailed: at.stage == failed, Fatal: s.NeverReturns(exit)}
	if exit.Op != "call" {
		leak.Exit = statement(blocks)
	}
	leak.Error = leak.FillFailed || s.isError(at, leak, blocks)
	if s.Heap && (leaves(exit) || leak.Fatal) && !leak.Error {
		return
	}
	i := slices.IndexFunc(s.leaks, func(other Leak) bool { return other.Exit == leak.Exit })
	if i < 0 {
		s.leaks = append(s.leaks, leak)
	} else if s.leaks[i].FillFailed && !leak.FillFailed {
		s.leaks[i] = leak
	}
}

func (at *state) blocksSinceFill() (blocks []*llvm.Block) {
	for step := at; step != nil; step = step.previous {
		blocks = append(blocks, step.block)
		if at.fill != nil && step.block == at.fill.At.Block {
			break
		}
	}
	slices.Reverse(blocks)
	return blocks
}
