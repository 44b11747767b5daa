package flow

import "slices"

// level is how a place comes by its secret, the strongest first.
type level uint8

const (
	// held is a source, or tied to one by backward inference.
	held level = iota
	// derived is computed from a secret in this function or its callees.
	derived
	// inherited is handed down by every caller. It never travels up again, so one keyed digest does not taint all digests.
	inherited
	// possible is handed down by some caller.
	possible
)

// maxRises is through how many calls a secret travels up.
const maxRises = 2

// fact says that a place holds a secret.
type fact struct {
	f      *function
	place  Place
	level  level
	origin origin
	// rises counts the calls through which it has come up.
	rises   uint8
	assumed bool
}

// move is how a fact follows from the one before.
type move uint8

const (
	fromSource move = iota
	forward
	backward
	down
	up
)

// cause has the source, the edge or the call behind a move.
type cause struct {
	move   move
	source *Source
	edge   *Edge
	call   *Call
}

// spread is the search for all that holds a secret.
type spread struct {
	*Program
	search[fact, cause]
	// offers has, for each parameter, the secrets that callers pass to it, until every caller has passed one.
	offers map[parameter]*offers
	// waiting lists the keys of offers in the order in which they were met.
	waiting []parameter
	// passed has, for each function, the arguments of its calls by the roots that they refer to.
	passed map[*function]map[int32][]passing
	// wipes is set once wipes count as sources.
	wipes bool
}

type parameter struct {
	f    *function
	root int32
}

type offers struct {
	callers []*function
	facts   []visit[fact, cause]
}

type passing struct {
	call, arg int
	place     Place
}

// seed starts the search from the sources of one origin.
func (s *spread) seed(from origin, without ObjectKey, withoutUnit int) {
	for _, f := range s.functions {
		for i := range f.Sources {
			source := &f.Sources[i]
			leftOut := from == byWipe && f.unit == withoutUnit && without == ObjectKey{f.Symbol, source.Object}
			if source.Origin == from && !leftOut && s.holds(f, source) {
				s.reach(fact{f: f, place: source.Place, origin: from}, start, cause{source: source})
			}
		}
	}
}

// holds reports whether a source is one, now that it is known what the callees do.
func (s *spread) holds(f *function, source *Source) bool {
	if source.If.Callee != "" {
		effect := s.index.Effect(f.unit, source.If.Callee, source.If.Arg, source.If.Count)
		return len(effect.Wipes) > 0 && !effect.Writes
	}
	if source.Origin == byMember {
		// To free a member or to set it to zero says nothing of the caller's object.
		return s.isUsed(f, source.Place)
	}
	return true
}

func (p *Program) isUsed(f *function, place Place) (used bool) {
	use := func(e *Edge) { used = used || e.Kind != aliased }
	p.leaving(f, place, use)
	p.entering(f, place, use)
	return used
}

// handsOn reports whether a function reads or writes the bytes behind a parameter, as one that only wipes them does not.
func (p *Program) handsOn(f *function, parameter Place) bool {
	effect := p.index.Effect(f.unit, f.Symbol, int(parameter.Root-firstParam), f.Params)
	return effect.Untyped && (effect.Reads || effect.Writes || effect.Keeps)
}

func (s *spread) reach(next fact, from int, why cause) {
	wholeHub := next.place.Path[0] == noStep && next.f.Roots[next.place.Root].Hub && why.move != fromSource
	if next.place.Root != published && s.takesSecret(next.f, next.place) && !next.f.Test && !wholeHub {
		s.add(next, from, why)
	}
}

func (s *spread) expand(at int, here fact) {
	s.leaving(here.f, here.place, func(e *Edge) {
		next := here
		next.place, next.level = e.target(here.place), max(here.level, derived)
		next.assumed = here.assumed || e.Assumed
		s.reach(next, at, cause{move: forward, edge: e})
	})
	if here.level == held && here.origin != byCall && !here.f.Verifies && !s.receivesMix(here.f, here.place) {
		s.entering(here.f, here.place, func(e *Edge) {
			next := here
			next.place = e.origin(here.place)
			// A stream that a callee takes a secret out of holds much else.
			isStream := e.Call > 0 && !e.From.direct()
			if (e.Bytes == 0 || e.Bytes >= minCopy) && !here.f.isConstant(next.place.Root) && !isStream {
				s.reach(next, at, cause{move: backward, edge: e})
			}
		})
	}
	s.descend(at, here)
	if here.f.outside(here.place.Root) && s.canRise(at, here) {
		s.rise(at, here)
	}
}

// minCopy is the least that has to be copied into a secret for its source to be one too.
const minCopy = 16

// canRise reports whether the callers' arguments hold a secret too. What a function derives from a named parameter does
// not rise, or an optional key would taint the callers that pass none. Nor does a type, which the callers see for themselves,
// or a wipe: a primitive wipes what might be secret.
func (s *spread) canRise(at int, here fact) bool {
	switch {
	case here.rises >= maxRises || here.origin >= byType || here.level > derived || here.f.Roots[here.place.Root].Hub:
		return false
	case here.origin == byName && s.visits[at].note.move == fromSource:
		// A single letter is also what arithmetic calls any operand.
		root := here.f.Roots[here.place.Root]
		isNamedParameter := len(root.Name) != 1 && s.visits[at].note.source.Parameter
		return isNamedParameter && (s.isUsed(here.f, here.place) || s.handsOn(here.f, here.place))
	}
	return here.origin != byName || here.level == held
}

func (s *spread) rise(at int, here fact) {
	for _, site := range here.f.callers {
		c := &site.caller.Calls[site.call]
		next := here
		next.f, next.rises = site.caller, here.rises+1
		isInference := here.level == held && here.origin != byCall
		byValue := here.place.Root != result && !c.argument(here.place.Root).Pointer
		if isInference && site.caller.Verifies || byValue {
			continue
		}
		for _, place := range c.inCaller(here.place) {
			next.place = place
			if !site.caller.isConstant(next.place.Root) {
				s.reach(next, at, cause{move: up, call: c})
			}
		}
	}
}

func (f *function) isConstant(root int32) bool { return f.Roots[root].ReadOnly && !f.outside(root) }

// descend offers a secret to the functions that it is passed to.
func (s *spread) descend(at int, here fact) {
	for _, arg := range s.passings(here.f)[here.place.Root] {
		if !s.members.overlap(arg.place, here.place) {
			continue
		}
		c := &here.f.Calls[arg.call]
		for _, callee := range here.f.callees[arg.call] {
			if arg.arg >= callee.Params || callee == here.f || callee.Roots[int(firstParam)+arg.arg].Hub {
				continue
			}
			next := fact{f: callee, place: Place{Root: firstParam + int32(arg.arg)}, level: max(here.level, inherited)}
			next.origin, next.assumed = here.origin, here.assumed
			if c.Args[arg.arg].Pointer {
				next.place = here.place.moved(arg.place, next.place)
			}
			s.offer(here.f, visit[fact, cause]{next, at, cause{move: down, call: c}})
		}
	}
}

func (s *spread) passings(f *function) map[int32][]passing {
	if s.passed[f] == nil {
		s.passed[f] = map[int32][]passing{}
		for i, c := range f.Calls {
			for j, arg := range c.Args {
				for _, place := range arg.Places {
					s.passed[f][place.Root] = append(s.passed[f][place.Root], passing{i, j, place})
				}
			}
		}
	}
	return s.passed[f]
}

// offer holds a secret back until every caller has passed one to that parameter.
func (s *spread) offer(caller *function, offered visit[fact, cause]) {
	key := parameter{offered.state.f, offered.state.place.Root}
	if offered.state.level == possible {
		s.accept(offered)
		return
	}
	o := s.offers[key]
	if o == nil {
		o = &offers{}
		s.offers[key], s.waiting = o, append(s.waiting, key)
	}
	if !slices.Contains(o.callers, caller) {
		o.callers = append(o.callers, caller)
	}
	o.facts = append(o.facts, offered)
	if len(o.callers) >= key.f.callerCount {
		for _, v := range o.facts {
			s.accept(v)
		}
		o.facts = o.facts[:0]
	}
}

func (s *spread) accept(v visit[fact, cause]) {
	if s.wipes {
		v.state.origin = byWipe
	}
	s.reach(v.state, v.from, v.note)
}

// acceptRest lets in the secrets that only some callers pass.
func (s *spread) acceptRest() {
	for _, key := range s.waiting {
		for _, v := range s.offers[key].facts {
			v.state.level = possible
			s.reach(v.state, v.from, v.note)
		}
	}
}
