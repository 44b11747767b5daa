package flow

import (
	"slices"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/analyze/names"
)

// Program is the flow of a whole project.
type Program struct {
	index     *memory.Index
	members   members
	functions []*function
	units     int
}

// function is a Function in its Program.
type function struct {
	*Function
	unit int
	// callees has, for each of the Calls, the functions that it may reach. None stands for one without a body.
	callees [][]*function
	callers []site
	// callerCount counts the other functions that call it.
	callerCount int

	// edges are its own and those of its callees' summaries. from and to have their positions, by root.
	edges    []Edge
	from, to [][]int32
	summary  []Edge
	// publics are the places that are copied to a public output.
	publics []publication
}

// site is one call.
type site struct {
	caller *function
	call   int
}

// Link joins the units, which it takes over, and works out what each function passes on. The index has the same units.
func Link(units []Unit, index *memory.Index) *Program {
	p := &Program{index: index, units: len(units)}
	steps := map[memberKey]Step{}
	public := map[string]*function{}
	own := make([]map[string]*function, len(units))
	for i, unit := range units {
		renumbered := p.addMembers(unit.Members, steps)
		own[i] = map[string]*function{}
		for _, extracted := range unit.Functions {
			extracted.eachPlace(renumbered.apply)
			f := &function{Function: extracted, unit: i}
			p.functions, own[i][f.Symbol] = append(p.functions, f), f
			if !f.Private && public[f.Symbol] == nil {
				public[f.Symbol] = f
			}
		}
	}
	find := func(unit int, symbol string) *function {
		symbol = index.Target(unit, symbol)
		if f := own[unit][symbol]; f != nil {
			return f
		}
		return public[symbol]
	}
	bySignature, byShape := map[string][]*function{}, map[string][]*function{}
	for i, unit := range units {
		for _, symbol := range unit.AddressTaken {
			if f := find(i, symbol); f != nil && !f.Test && !slices.Contains(bySignature[f.Signature], f) {
				bySignature[f.Signature] = append(bySignature[f.Signature], f)
				byShape[f.Shape] = append(byShape[f.Shape], f)
			}
		}
	}
	for _, f := range p.functions {
		for _, c := range f.Calls {
			callee := find(f.unit, c.Callee)
			switch {
			case callee != nil:
				f.addCall([]*function{callee})
			case c.Shape != "":
				f.addCall(likeliest(byShape[c.Shape], c.Name, 1))
			default:
				f.addCall(likeliest(bySignature[c.Signature], c.Name, 0))
			}
		}
	}
	p.summarise()
	return p
}

// renumbering has, for each step of a unit, that of the program.
type renumbering []Step

func (r renumbering) apply(p *Place) {
	for i, step := range p.Path {
		p.Path[i] = r[step]
	}
}

func (p *Program) addMembers(list []Member, steps map[memberKey]Step) renumbering {
	renumbered := renumbering{noStep, deref}
	for _, m := range list {
		key := memberKey{m.Struct + " " + m.Name, m.Index}
		if _, known := steps[key]; !known {
			steps[key] = firstMember + Step(len(p.members))
			p.members = append(p.members, m)
		}
		renumbered = append(renumbered, steps[key])
	}
	return renumbered
}

func (f *Function) eachPlace(do func(*Place)) {
	all := func(places []Place) {
		for i := range places {
			do(&places[i])
		}
	}
	for i := range f.Edges {
		do(&f.Edges[i].From)
		do(&f.Edges[i].To)
	}
	for _, c := range f.Calls {
		all(c.Result.Places)
		for _, arg := range c.Args {
			all(arg.Places)
		}
	}
	for i := range f.Sources {
		do(&f.Sources[i].Place)
	}
	for _, o := range f.Objects {
		all(o.Places)
	}
}

// addCall notes whom the next of the Calls reaches. A test is no caller: it passes whatever it likes.
func (f *function) addCall(callees []*function) {
	for _, callee := range callees {
		if f.Test {
			continue
		}
		if callee != f && (len(callee.callers) == 0 || callee.callers[len(callee.callers)-1].caller != f) {
			callee.callerCount++
		}
		callee.callers = append(callee.callers, site{f, len(f.callees)})
	}
	f.callees = append(f.callees, callees)
}

// likeliest picks the functions that share the most words with the name of a pointer, and at least so many.
func likeliest(candidates []*function, pointer string, least int) []*function {
	words := names.Words(names.Leaf(pointer))
	var best []*function
	most := least
	for _, f := range candidates {
		shared := len(slices.DeleteFunc(names.Words(f.Name), func(word string) bool { return !slices.Contains(words, word) }))
		if shared > most {
			best, most = nil, shared
		}
		if shared == most {
			best = append(best, f)
		}
	}
	return best
}

// role is what the innermost name with a meaning says of a place.
func (p *Program) role(f *function, place Place) Role {
	for _, step := range slices.Backward(place.Path[:]) {
		if step >= firstMember && p.members.at(step).Role != neutral {
			return p.members.at(step).Role
		}
	}
	return f.Roots[place.Root].Role
}

// takesSecret reports whether a place can hold a secret, as far as its name goes.
func (p *Program) takesSecret(f *function, place Place) bool { return p.role(f, place) <= sensitive }

// outside reports whether a root is one that callers see.
func (f *function) outside(root int32) bool { return int(root) < int(firstParam)+f.Params }

// argument returns what a call binds a root of its callee to.
func (c *Call) argument(root int32) Argument {
	switch {
	case root == published:
		return Argument{Places: []Place{{Root: published}}, Pointer: true}
	case root == result:
		return c.Result
	case int(root-firstParam) < len(c.Args):
		return c.Args[root-firstParam]
	}
	return Argument{}
}

// inCaller returns the places of the caller that a callee's place stands for.
func (c *Call) inCaller(place Place) []Place {
	arg := c.argument(place.Root)
	if !arg.Pointer || place.Path[0] == noStep {
		return arg.Places
	}
	places := make([]Place, len(arg.Places))
	for i, base := range arg.Places {
		places[i] = base.then(place.Path[:]...)
	}
	return places
}
