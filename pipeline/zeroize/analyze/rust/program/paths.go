package program

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// State is what a piece of memory holds at some point.
type State uint8

// The states.
const (
	Empty State = iota
	Wiped
	Dirty
	// justFilled is Dirty, unless the call that has filled it turns out to have failed.
	justFilled
	// PlainlyWiped is after a wipe that nothing reads, which the optimiser may therefore remove.
	PlainlyWiped
	PartlyWiped
	// HandedOn is after a move, which leaves the bytes of an array behind.
	HandedOn
)

func (s State) isDirty() bool { return s == Dirty || s == justFilled }

// Route says what to follow through a function.
type Route struct {
	Key Key
	// Filled is set for data that is there at the entry. With Final, nothing fills it again.
	Filled, Final bool
	// Panics follows the edges that unwind too.
	Panics bool
}

// Exit is one way in which the memory dies with something in it.
type Exit struct {
	State State
	At    *mir.Statement
	// Cause is the access that led to the state. Its At is nil for data that was there at the entry.
	Cause Access
	// Failure is the `?` or the Err on the way, and Panic the call that unwinds. Both may be nil.
	Failure, Panic *mir.Statement
	// Suspended is set at an await, where the future may be dropped.
	Suspended bool
	// Blocks lead from the entry to At.
	Blocks []int
}

// Walk is the outcome of all paths.
type Walk struct {
	// Exits come by the length of their paths, the shortest first.
	Exits []Exit
	// Wiped is set if on some path the memory dies after a wipe that lasts, and Filled if it ever holds data.
	Wiped, Filled bool
}

// position is a point on a path.
type position struct {
	block          int
	state          State
	cause          Access
	failure, panic *mir.Statement
	previous       *position
}

type positionKey struct {
	block              int
	state              State
	filler             *mir.Statement
	failing, panicking bool
}

type walker struct {
	*Func
	Route
	Walk
	queue []*position
	seen  map[positionKey]bool
	// covered is set if the partial wipes together leave nothing out.
	covered bool
	length  int64
	// wiping are the blocks from which a wipe can be reached.
	wiping map[int]bool
}

// Walk follows one piece of memory along every path, breadth first.
func (f *Func) Walk(route Route) Walk {
	w := &walker{Func: f, Route: route, seen: map[positionKey]bool{}, length: f.Crate.Length(f.TypeAt(route.Key))}
	w.survey()
	start := position{}
	if route.Filled {
		start.state, w.Walk.Filled = Dirty, true
	}
	if entry := f.Blocks[0].Last(); f.IsCoroutine() && len(entry.Targets) > 0 {
		start.block = entry.Targets[0]
	}
	for w.queue = []*position{&start}; len(w.queue) > 0; w.queue = w.queue[1:] {
		w.run(*w.queue[0])
	}
	return w.Walk
}

func (w *walker) survey() {
	var parts []Part
	w.wiping = map[int]bool{}
	for _, a := range w.WipesMade() {
		if a.Overlaps(w.Key) {
			parts = append(parts, a.Part)
		}
	}
	w.covered = Covers(parts, w.length)
	for changed := len(parts) > 0; changed; {
		changed = false
		for i, block := range slices.Backward(w.Blocks) {
			if !w.wiping[i] && (slices.ContainsFunc(block.Last().Targets, func(t int) bool { return w.wiping[t] }) || w.wipesIn(block)) {
				w.wiping[i], changed = true, true
			}
		}
	}
}

func (w *walker) wipesIn(block mir.Block) bool {
	return slices.ContainsFunc(block.Statements, func(s *mir.Statement) bool {
		return slices.ContainsFunc(w.Accesses(s), func(a Access) bool { return a.Effect == Overwrites && a.Overlaps(w.Key) })
	})
}

// Covers reports whether the parts with known bounds add up to a whole array, whose length may be -1.
func Covers(parts []Part, length int64) bool {
	var reached int64
	for _, p := range slices.SortedFunc(slices.Values(parts), func(a, b Part) int { return int(a.From - b.From) }) {
		switch {
		case !p.Limited(length):
		case p.From > reached:
			return false
		case p.To == 0:
			return true
		default:
			reached = max(reached, p.To)
		}
	}
	return length >= 0 && reached >= length
}

func (w *walker) run(p position) {
	for _, s := range w.Blocks[p.block].Statements {
		if w.fails(s) && p.failure == nil {
			p.failure = s
		}
		for _, a := range w.Accesses(s) {
			if a.Overlaps(w.Key) {
				w.apply(&p, a)
			}
		}
	}
	last := w.Blocks[p.block].Last()
	switch resumption, suspends := w.resumption(p.block); {
	case suspends:
		if p.state.isDirty() {
			w.leave(&p, last).Suspended = true
		}
		w.next(p, resumption)
	case last.Kind == mir.Return || last.Kind == mir.Resume:
		w.end(&p, last)
	default:
		w.branch(p, last)
	}
}

// fails matches the return of an error.
func (w *walker) fails(s *mir.Statement) bool {
	if s.Kind == mir.Aggregate {
		segments := mir.Segments(s.Name)
		return len(segments) > 0 && segments[len(segments)-1] == "Err"
	}
	return w.Calls(s, "from_residual")
}

func (w *walker) apply(p *position, a Access) {
	switch {
	case a.Effect == Reads:
		p.state = afterRead(p.state, p.cause)
	case a.Effect == Fills && !w.Final:
		w.fill(p, a)
	case a.Effect == Overwrites:
		w.wipe(p, a)
	case !a.Holds(w.Key):
	case a.Effect == Ends:
		w.end(p, a.At)
	case a.Effect == Blanks && !w.Key.Indirect:
		p.state = Empty
	case a.Effect == HandsOn && p.state.isDirty():
		p.state, p.cause = HandedOn, a
	}
}

func afterRead(state State, cause Access) State {
	switch {
	case state == PlainlyWiped && !cause.Computed:
		return Wiped
	// Zeros in a part that is then read were padding.
	case state == PlainlyWiped, state == PartlyWiped && !cause.Durable, state == HandedOn:
		return Dirty
	}
	return state
}

func (w *walker) fill(p *position, a Access) {
	w.Walk.Filled = true
	switch {
	case p.state == Dirty || p.state == justFilled && p.cause.At != a.At:
		p.state = Dirty
	case a.At.Kind == mir.Call && (p.state == Empty || p.state == Wiped || p.state == justFilled):
		p.refill(justFilled, a)
	default:
		p.refill(Dirty, a)
	}
}

// refill forgets a failure from before the new data.
func (p *position) refill(state State, cause Access) {
	p.state, p.cause = state, cause
	p.failure = nil
}

func (w *walker) wipe(p *position, a Access) {
	switch {
	case p.state == Empty || p.state == Wiped:
	case a.Limited(w.length) && !w.covered && a.Holds(w.Key):
		if p.state != PlainlyWiped {
			p.state, p.cause = PartlyWiped, a
		}
	case a.Durable:
		p.state = Wiped
	default:
		p.state, p.cause = PlainlyWiped, a
	}
}

func (w *walker) end(p *position, at *mir.Statement) {
	if p.state == Wiped {
		w.Wiped = true
	} else if p.state != Empty {
		w.leave(p, at)
	}
	p.state = Empty
}

func (w *walker) leave(p *position, at *mir.Statement) *Exit {
	exit := Exit{State: p.state, At: at, Cause: p.cause, Failure: p.failure, Panic: p.panic}
	if p.state == justFilled {
		exit.State = Dirty
	}
	for step := p; step != nil; step = step.previous {
		exit.Blocks = append(exit.Blocks, step.block)
	}
	slices.Reverse(exit.Blocks)
	w.Exits = append(w.Exits, exit)
	return &w.Exits[len(w.Exits)-1]
}

// resumption returns the block at which a coroutine goes on after the return that ends this one.
func (w *walker) resumption(block int) (next int, suspends bool) {
	statements, entry := w.Blocks[block].Statements, w.Blocks[0].Last()
	if len(statements) < 2 || statements[len(statements)-1].Kind != mir.Return || !w.IsCoroutine() {
		return 0, false
	}
	// The first three variants are those of a coroutine that has not begun, has returned and has panicked.
	variant := statements[len(statements)-2]
	i := slices.Index(entry.Cases, variant.Name)
	if variant.Kind != mir.SetVariant || i < 0 || slices.Contains([]string{"0", "1", "2"}, variant.Name) {
		return 0, false
	}
	return entry.Targets[i], true
}

func (w *walker) branch(p position, last *mir.Statement) {
	wipesIfPresent := w.testsPresence(last) && slices.ContainsFunc(last.Targets, func(t int) bool { return w.wiping[t] })
	for i, target := range last.Targets {
		next := p
		hasNoData := wipesIfPresent && w.isAbsent(last, i)
		fillFailed := p.state == justFilled && w.isFailure(last, i, p.cause.At)
		if hasNoData || fillFailed {
			next.state = Empty
		}
		w.next(next, target)
	}
	isDirty := p.state == Dirty || p.state == justFilled && p.cause.At != last
	if !w.Panics || last.Unwind == mir.Nowhere || !isDirty || last.Kind == mir.Drop {
		return
	}
	if p.panic == nil {
		p.panic = last
	}
	if last.Unwind == mir.Caller {
		w.leave(&p, last)
	} else {
		w.next(p, last.Unwind)
	}
}

func (w *walker) next(p position, block int) {
	key := positionKey{block: block, state: p.state, failing: p.failure != nil, panicking: p.panic != nil}
	if p.state == justFilled {
		key.filler = p.cause.At
	}
	if !w.seen[key] {
		w.seen[key] = true
		next := p
		next.block, next.previous = block, &p
		w.queue = append(w.queue, &next)
	}
}
