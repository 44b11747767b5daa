package flow

import "slices"

const (
	// maxRounds bounds how often the functions of a cycle are summarised.
	maxRounds = 4
	// maxSummary bounds the edges of one summary. Past it, the summary gets coarser.
	maxSummary = 200
)

// summarise works out all summaries, callees first.
func (p *Program) summarise() {
	order := p.calleesFirst()
	stale := map[*function]bool{}
	for round := range maxRounds {
		for _, f := range order {
			if round > 0 && !stale[f] {
				continue
			}
			delete(stale, f)
			before := f.summary
			p.expand(f)
			f.publics = p.publications(f)
			f.summary = p.summary(f)
			if slices.Equal(before, f.summary) {
				continue
			}
			for _, call := range f.callers {
				stale[call.caller] = true
			}
		}
	}
}

func (p *Program) calleesFirst() (order []*function) {
	seen := map[*function]bool{}
	var visit func(f *function)
	visit = func(f *function) {
		if seen[f] || f.Test {
			return
		}
		seen[f] = true
		for _, callees := range f.callees {
			for _, callee := range callees {
				visit(callee)
			}
		}
		order = append(order, f)
	}
	for _, f := range p.functions {
		visit(f)
	}
	return order
}

// reached is a place that data gets to from the start of a search, and how.
type reached struct {
	place   Place
	kind    Kind
	assumed bool
}

// summary lists the edges that a caller can see: between parameters, to the result, and to a public output.
func (p *Program) summary(f *function) []Edge {
	var summary []Edge
	for _, public := range f.publics {
		if f.outside(public.place.Root) {
			summary = append(summary, Edge{From: public.place, To: Place{Root: published}, Kind: copied, Bytes: public.bytes})
		}
	}
	steps := map[Place][]reached{}
	started := map[Place]bool{}
	var s search[reached, struct{}]
	for _, first := range f.edges {
		if !f.outside(first.From.Root) || started[first.From] {
			continue
		}
		started[first.From] = true
		s.reset()
		for _, i := range f.from[first.From.Root] {
			if e := f.edges[i]; e.From == first.From {
				s.add(reached{e.To, e.Kind, e.Assumed}, start, struct{}{})
			}
		}
		s.run(func(at int, here reached) {
			if _, known := steps[here.place]; !known {
				steps[here.place] = p.steps(f, here.place)
			}
			for _, next := range steps[here.place] {
				s.add(reached{next.place, max(here.kind, next.kind), here.assumed || next.assumed}, at, struct{}{})
			}
		})
		summary = append(summary, visibleEdges(f, first.From, &s)...)
	}
	return coarsen(f, summary)
}

// visibleEdges turns what a search from one place has reached into the edges that callers can see.
func visibleEdges(f *function, from Place, s *search[reached, struct{}]) (edges []Edge) {
	for _, v := range s.visits {
		to := v.state
		certain := reached{to.place, to.kind, false}
		withinHub := to.place.Root == from.Root && f.Roots[to.place.Root].Hub
		if f.outside(to.place.Root) && to.place.Root != published && !withinHub && (!to.assumed || !s.seen[certain]) {
			edges = append(edges, Edge{From: from, To: to.place, Kind: to.kind, Assumed: to.assumed})
		}
	}
	return edges
}

// steps lists where the data at a place goes next.
func (p *Program) steps(f *function, place Place) []reached {
	var steps []reached
	seen := map[reached]bool{}
	least := aliased
	if p.receivesMix(f, place) {
		least = mixed
	}
	p.leaving(f, place, func(e *Edge) {
		next := reached{e.target(place), max(e.Kind, least), e.Assumed}
		if !place.within(e.From) {
			// The edge takes only a part, so the members no longer line up.
			next.kind = max(next.kind, copied)
		}
		if !seen[next] {
			seen[next] = true
			steps = append(steps, next)
		}
	})
	return steps
}

// coarsen brings a summary within its bound: it drops the edges within one root, then those of hubs, and then shortens the paths.
func coarsen(f *function, summary []Edge) []Edge {
	if len(summary) > maxSummary {
		summary = slices.DeleteFunc(summary, func(e Edge) bool { return e.From.Root == e.To.Root })
	}
	if len(summary) > maxSummary {
		summary = slices.DeleteFunc(summary, func(e Edge) bool { return f.Roots[e.From.Root].Hub || f.Roots[e.To.Root].Hub })
	}
	for length := maxSteps - 1; length >= 0 && len(summary) > maxSummary; length-- {
		seen := map[Edge]bool{}
		var shorter []Edge
		for _, e := range summary {
			if e.From.Path.len() > length || e.To.Path.len() > length {
				e.From, e.To = e.From.cut(length), e.To.cut(length)
				e.Kind = max(e.Kind, copied)
			}
			if !seen[e] {
				seen[e] = true
				shorter = append(shorter, e)
			}
		}
		summary = shorter
	}
	return slices.Clone(summary)
}

// publication is a place that is copied to a public output, with the bytes that are, or 0 for all.
type publication struct {
	place Place
	bytes int32
}

// publications searches backward from the public outputs, along copies.
func (p *Program) publications(f *function) []publication {
	var s search[publication, struct{}]
	s.add(publication{place: Place{Root: published}}, start, struct{}{})
	s.run(func(at int, here publication) {
		if at > 0 && p.receivesMix(f, here.place) {
			return
		}
		p.entering(f, here.place, func(e *Edge) {
			next := publication{e.origin(here.place), e.Bytes}
			if here.bytes > 0 && (e.Bytes == 0 || here.bytes < e.Bytes) {
				next.bytes = here.bytes
			}
			s.add(next, at, struct{}{})
		})
	})
	var list []publication
	for _, v := range s.visits[1:] {
		list = append(list, v.state)
	}
	return list
}
