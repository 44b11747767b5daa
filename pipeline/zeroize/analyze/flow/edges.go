package flow

// edgeSet gathers the edges of a function: one of each kind, and none that a name rules out.
type edgeSet struct {
	*Program
	f    *function
	seen map[Edge]bool
}

// expand works out a function's edges from its own and its callees' summaries.
func (p *Program) expand(f *function) {
	s := edgeSet{p, f, map[Edge]bool{}}
	f.edges = nil
	for _, e := range f.Edges {
		s.add(e)
	}
	for i := range f.Calls {
		if len(f.callees[i]) == 0 {
			s.assume(i)
		}
		for _, callee := range f.callees[i] {
			for _, e := range callee.summary {
				if callee.Encodes && e.From.Root != e.To.Root {
					e.Kind = min(e.Kind, copied)
				} else if callee.Encodes {
					continue
				}
				s.instantiate(i, e)
			}
		}
	}
	f.from, f.to = make([][]int32, len(f.Roots)), make([][]int32, len(f.Roots))
	for i, e := range f.edges {
		f.from[e.From.Root] = append(f.from[e.From.Root], int32(i))
		f.to[e.To.Root] = append(f.to[e.To.Root], int32(i))
	}
}

func (s edgeSet) add(e Edge) {
	switch {
	case !s.takesSecret(s.f, e.From) || s.f.Roots[e.To.Root].ReadOnly || e.From == e.To && e.Kind != mixed:
		return
	case s.role(s.f, e.To) == output && e.Kind != mixed:
		e.To = Place{Root: published}
	case !s.takesSecret(s.f, e.To):
		return
	}
	key := Edge{From: e.From, To: e.To, Kind: e.Kind, Assumed: e.Assumed}
	if !s.seen[key] {
		s.seen[key] = true
		s.f.edges = append(s.f.edges, e)
	}
}

// instantiate adds what an edge of the callee's summary means for the arguments of a call.
func (s edgeSet) instantiate(call int, summary Edge) {
	c := &s.f.Calls[call]
	if summary.To.Root >= firstParam && !c.argument(summary.To.Root).Pointer {
		return
	}
	e := summary
	e.Line, e.Call = c.Line, int32(call+1)
	if from := c.argument(summary.From.Root); from.Mixed {
		e.Kind = mixed
	}
	if e.Kind == mixed && summary.To.Root == published {
		return
	}
	targets := c.inCaller(summary.To)
	for _, from := range c.inCaller(summary.From) {
		for _, to := range targets {
			e.From, e.To = from, to
			s.add(e)
		}
	}
}

// assume takes a function without a body to mix each pointer argument into the others, and into a pointer that it returns.
func (s edgeSet) assume(call int) {
	c := &s.f.Calls[call]
	var places []Place
	for _, arg := range c.Args {
		if arg.Pointer && !arg.Hub {
			places = append(places, arg.Places...)
		}
	}
	targets := places
	if c.Result.Pointer && !c.Result.Hub {
		targets = append(targets, c.Result.Places...)
	}
	for _, from := range places {
		for _, to := range targets {
			if from != to {
				s.add(Edge{From: from, To: to, Kind: mixed, Assumed: true, Line: c.Line, Call: int32(call + 1)})
			}
		}
	}
}

// target returns where an edge takes a secret that lies at a place.
func (e *Edge) target(place Place) Place {
	if e.Kind > assigned {
		return e.To
	}
	return place.moved(e.From, e.To)
}

// origin returns where an edge takes from what ends up at a place.
func (e *Edge) origin(place Place) Place {
	if e.Kind > assigned {
		return e.From
	}
	return place.moved(e.To, e.From)
}

// leaving calls do with each edge that reads a place.
func (p *Program) leaving(f *function, place Place, do func(e *Edge)) {
	for _, i := range f.from[place.Root] {
		if e := &f.edges[i]; p.members.overlap(e.From, place) {
			do(e)
		}
	}
}

// entering calls do with each edge that writes a place.
func (p *Program) entering(f *function, place Place, do func(e *Edge)) {
	for _, i := range f.to[place.Root] {
		if e := &f.edges[i]; p.members.overlap(e.To, place) {
			do(e)
		}
	}
}

// receivesMix reports whether a place gets more than copies. A chain of copies ends there.
func (p *Program) receivesMix(f *function, place Place) (mix bool) {
	p.entering(f, place, func(e *Edge) { mix = mix || e.Kind == mixed })
	return mix
}
