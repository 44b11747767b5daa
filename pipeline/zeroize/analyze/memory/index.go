package memory

import (
	"maps"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
)

// Index says what the functions of a whole project do to their arguments. It never changes once made.
type Index struct {
	library *Library
	public  map[string]*definition
	private []map[string]*definition
	calls   map[string]int
	// asked is set in a Watched index.
	asked map[string]bool
}

type definition struct {
	unit   int
	params []Parameter
	// target is set in place of params for a pointer to a function.
	target  string
	effects []Effect
	started bool
}

// Effect is what a call does to the memory behind one argument.
type Effect struct {
	// Name is that of the parameter.
	Name    string
	Untyped bool
	Effects
	// Wipes hold when the call returns. Their spans count from the pointer.
	Wipes []Step
}

// NewIndex joins the summaries of all units. Where two define a symbol, each sees its own and others see the first.
func NewIndex(library *Library, units []Summaries) *Index {
	x := &Index{library: library, public: map[string]*definition{}, calls: map[string]int{}}
	var all []*definition
	for i, unit := range units {
		own := map[string]*definition{}
		for name, params := range unit.Functions {
			own[name] = &definition{unit: i, params: params}
		}
		for name, target := range unit.Pointers {
			own[name] = &definition{unit: i, target: target}
		}
		hidden := map[string]bool{}
		for _, name := range unit.Private {
			hidden[name] = true
		}
		for _, name := range slices.Sorted(maps.Keys(own)) {
			all = append(all, own[name])
			if x.public[name] == nil && !hidden[name] {
				x.public[name] = own[name]
			}
		}
		for name, n := range unit.Calls {
			x.calls[name] += n
		}
		x.private = append(x.private, own)
	}
	for _, d := range all {
		x.solve(d)
	}
	for _, d := range all {
		d.params = nil
	}
	return x
}

// find follows pointers to a definition, or gives nil and the last name on the way.
func (x *Index) find(unit int, name string) (*definition, string) {
	if x.asked != nil {
		x.asked[name] = true
	}
	for range 8 {
		d := x.private[unit][name]
		if d == nil {
			d = x.public[name]
		}
		if d == nil || d.target == "" {
			return d, name
		}
		unit, name = d.unit, d.target
	}
	return nil, name
}

// Target returns the function that a symbol stands for, which differs for an alias and a pointer to a function.
func (x *Index) Target(unit int, name string) string {
	_, target := x.find(unit, name)
	return target
}

// Defines reports whether the project has a body for the function.
func (x *Index) Defines(unit int, name string) bool {
	d, _ := x.find(unit, name)
	return d != nil
}

// Home returns the unit that defines the function.
func (x *Index) Home(unit int, name string) (home int, defined bool) {
	d, _ := x.find(unit, name)
	if d == nil {
		return 0, false
	}
	return d.unit, true
}

// Effect returns what a call from a unit does through the argument at arg, of count arguments.
func (x *Index) Effect(unit int, name string, arg, count int) Effect {
	d, name := x.find(unit, name)
	effect := Effect{Effects: Effects{Reads: true, Writes: true}}
	if d != nil {
		x.solve(d)
		if arg < len(d.effects) {
			effect = d.effects[arg]
		}
	}
	if arg == 0 && effect.Writes && len(effect.Wipes) == 0 && (x.library.Wipes(name) || x.library.SoundsLikeWipe(name)) {
		wipe := Step{Span: Whole, Exact: true, Wipe: Wipe{Durable: true}}
		// Of more arguments than two, only the known functions are sure to have the length last.
		if count == 2 || count > 2 && x.library.Wipes(name) {
			wipe.Wipe.Length = Length{Bytes: 1, Param: count}
		}
		return Effect{Wipes: []Step{wipe}}
	}
	return effect
}

// Wipes reports whether a call wipes through any of its arguments.
func (x *Index) Wipes(unit int, name string) bool {
	d, _ := x.find(unit, name)
	return len(x.Effect(unit, name, 0, 1).Wipes) > 0 ||
		d != nil && slices.ContainsFunc(d.effects, func(e Effect) bool { return len(e.Wipes) > 0 })
}

// solve works out a function's effects from those of its callees. One that is part of a cycle is seen as unknown.
func (x *Index) solve(d *definition) {
	if d.started {
		return
	}
	d.started = true
	effects := make([]Effect, len(d.params))
	for i, p := range d.params {
		effects[i] = x.combine(d.unit, p)
	}
	d.effects = effects
}

// combine joins what a function does itself through a parameter with what its callees do.
func (x *Index) combine(unit int, p Parameter) Effect {
	e := Effect{Name: p.Name, Untyped: p.Untyped, Effects: p.Direct}
	called := make([]Effect, len(p.Steps))
	for i, step := range p.Steps {
		if step.Callee != "" {
			called[i] = x.Effect(unit, step.Callee, step.Arg, len(step.Args))
			e.add(called[i].Effects, step.Exact && step.Span == Whole)
		}
	}
	e.Wipes = lastingWipes(p.Steps, called)
	for i := range e.Wipes {
		e.Wipes[i].Wipe.Incidental = e.Wipes[i].Wipe.Incidental || e.Writes
	}
	return e
}

// add takes in the effects of a callee. One that is handed only a part of the object does not free the object.
func (e *Effects) add(callee Effects, whole bool) {
	e.Reads = e.Reads || callee.Reads
	e.Writes = e.Writes || callee.Writes
	e.Frees = e.Frees || callee.Frees && whole
	e.Locks = e.Locks || callee.Locks
	e.Keeps = e.Keeps || callee.Keeps
}

// lastingWipes returns the wipes among the steps that nothing writes over before the return. called has each step's effect.
func lastingWipes(steps []Step, called []Effect) (wipes []Step) {
	refills := func(step int) bool { return called[step].Writes && len(called[step].Wipes) == 0 }
	for i, step := range steps {
		if !step.Sure || slices.ContainsFunc(step.Unless, refills) {
			continue
		}
		if step.Callee == "" {
			wipes = append(wipes, Step{Span: step.Span, Sized: step.Sized, Wipe: step.Wipe})
		}
		for _, wipe := range called[i].Wipes {
			wipes = append(wipes, step.place(wipe))
		}
	}
	return wipes[:min(len(wipes), maxSteps)]
}

// place puts a callee's wipe in the terms of the function that makes the call.
func (s Step) place(wipe Step) Step {
	placed := Step{Span: s.Span, Wipe: wipe.Wipe}
	placed.Wipe.Site = s.Wipe.Site
	if length := wipe.Wipe.Length; length.Param > 0 {
		placed.Wipe.Length = Length{}
		if length.Param <= len(s.Args) {
			placed.Wipe.Length = s.Args[length.Param-1].times(length.Bytes)
		}
	}
	if !s.Exact {
		placed.Wipe.Length = Length{}
		return placed
	}
	placed.Span.Start += wipe.Span.Start
	if n := placed.Wipe.Length.Constant(); n > 0 && (wipe.Sized || wipe.Wipe.Length.Param > 0) {
		placed.Span.End, placed.Sized = placed.Span.Start+n, true
	} else if wipe.Span.End < Far {
		placed.Span.End = s.Span.Start + wipe.Span.End
	}
	return placed
}

// Apply replaces each call among a body's accesses with what the callee does.
func (x *Index) Apply(unit int, b *Body) {
	for _, region := range b.Regions {
		var accesses []*Access
		for _, a := range region.Accesses {
			if a.Kind == Call {
				accesses = append(accesses, x.expand(unit, b, a)...)
			} else {
				accesses = append(accesses, a)
			}
		}
		region.Accesses = accesses
		b.liftLoops(region)
	}
	for _, region := range b.Regions {
		x.guard(unit, b, region)
		x.closure(unit, b, region)
	}
}

func (x *Index) expand(unit int, b *Body, a *Access) []*Access {
	step := b.step(a)
	e := x.Effect(unit, step.Callee, a.Arg, len(step.Args))
	var accesses []*Access
	add := func(kind Kind) *Access {
		one := *a
		one.Kind, one.Parameter = kind, e.Name
		accesses = append(accesses, &one)
		return &one
	}
	if strings.Contains(a.Instr.Arg(a.Arg).Attrs, "byval(") {
		// The callee works on a copy.
		add(Read).ByValue = len(e.Wipes) == 0
		return accesses
	}
	if e.Reads {
		add(Read)
	}
	if e.Keeps {
		add(Mention)
	}
	if e.Writes {
		add(Write)
	}
	for _, wipe := range e.Wipes {
		placed, zero := step.place(wipe), add(Zero)
		zero.Span, zero.Sized = placed.Span, placed.Sized
		zero.Wipe = placed.Wipe
		zero.Site = wipe.Wipe.Site
	}
	// A function such as key_free(struct key *) is audited itself, so its call does not count as a free here.
	if e.Frees && e.Untyped && a.Ref.Field == Whole {
		add(Free)
	}
	if e.Locks {
		add(Lock)
	}
	return accesses
}

// Wiper returns the durable wiping function that the project calls most, or "".
func (x *Index) Wiper() string {
	best := ""
	for _, name := range slices.Sorted(maps.Keys(x.calls)) {
		if x.calls[name] <= x.calls[best] || cxx.Parse(name).Kind != cxx.NotMangled || strings.HasPrefix(name, "llvm.") {
			continue
		}
		unit := max(slices.IndexFunc(x.private, func(own map[string]*definition) bool { return own[name] != nil }), 0)
		e := x.Effect(unit, name, 0, 2)
		onlyWipes := len(e.Wipes) == 1 && !e.Frees && !e.Writes
		if onlyWipes && e.Wipes[0].Wipe.Durable && e.Wipes[0].Wipe.Length == (Length{Bytes: 1, Param: 2}) {
			best = name
		}
	}
	return best
}
