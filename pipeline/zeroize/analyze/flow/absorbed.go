package flow

import "slices"

// A block often takes in a secret in one function and is freed in another, which is handed it by code that is not in
// sight. What ties the two together is the type: the member that points to the block, or the struct that lies in it.

// holder is a member of a struct, what that member points to, or the struct as a whole.
type holder struct {
	structName, member string
	pointee            bool
	// parent is the member that the struct is, if it lies in another.
	parent Step
}

// absorbed has the visits in which a secret is written to memory that outlives the function.
func (s *spread) absorbed() best[holder] {
	absorbed := best[holder]{}
	for at, v := range s.visits {
		written := v.note.move == forward && v.note.edge.Kind != aliased && v.state.origin != byCall
		written = written || v.note.move == fromSource && v.state.origin == byCall
		if written && !v.state.assumed && v.state.tier() <= Probable {
			for _, h := range s.holders(v.state) {
				absorbed.consider(s, h, at)
			}
		}
	}
	return absorbed
}

// holders describes a place by the types on the way to it.
func (s *spread) holders(found fact) []holder {
	if pointer, ok := s.pointerTo(found.place); ok {
		// A function that frees any struct of the type does not say where that lies.
		anywhere := pointer
		anywhere.parent = noStep
		return []holder{pointer, anywhere}
	}
	// Only the part of the path since the last pointer lies in the block.
	steps := found.place.Path.steps()
	inBlock := found.f.Roots[found.place.Root].Pointee
	for slices.Contains(steps, deref) {
		steps, inBlock = steps[slices.Index(steps, deref)+1:], true
	}
	if !inBlock || len(steps) == 0 || s.members.at(steps[len(steps)-1]).Small {
		return nil
	}
	m := s.members.at(steps[0])
	return []holder{{structName: m.Struct}, {structName: m.Struct, member: m.Name}}
}

// pointerTo returns the member that points straight to a place, if one does.
func (p *Program) pointerTo(place Place) (holder, bool) {
	steps := place.Path.steps()
	last := len(steps) - 1
	if last < 1 || steps[last] != deref || steps[last-1] == deref {
		return holder{}, false
	}
	m := p.members.at(steps[last-1])
	h := holder{structName: m.Struct, member: m.Name, pointee: true}
	if last > 1 && steps[last-2] != deref {
		h.parent = steps[last-2]
	}
	return h, true
}

// likeAbsorbed returns a visit in which something of the object's kind takes in a secret.
func (s *spread) likeAbsorbed(o Object, absorbed best[holder]) (at int, found bool) {
	var holders []holder
	for _, place := range o.Places {
		if pointer, ok := s.pointerTo(place); ok {
			holders = append(holders, pointer)
		}
	}
	for _, name := range o.Types {
		holders = append(holders, holder{structName: name, member: o.Member})
	}
	for _, h := range holders {
		if at, ok := absorbed[h]; ok {
			return at, true
		}
	}
	return 0, false
}
