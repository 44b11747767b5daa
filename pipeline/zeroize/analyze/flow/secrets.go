package flow

import (
	"fmt"
	"slices"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// Tier is how sure it is that an object holds a secret, the surest first.
type Tier uint8

// The tiers.
const (
	// Likely is tied to a sensitive name, or derived from one in the same function.
	Likely Tier = iota
	// Probable is any other that is held or derived, or that every caller hands down.
	Probable
	// Wiped has no better source than an object that the code wipes.
	Wiped
	// Possible is handed down by some caller, or is a block at the end of a long chain.
	Possible
)

// ObjectKey names an Object of a unit.
type ObjectKey struct{ Function, ID string }

// Secret says why an object holds a secret.
type Secret struct {
	Tier Tier
	// Reason completes "it is sensitive because". It has no line numbers, so that it outlasts edits elsewhere.
	Reason string
	Chain  []zeroize.ChainStep
	// Members are those of a struct that a secret of the Likely tier is known to reach.
	Members []string
}

// Secrets has the objects of one unit that hold a secret.
type Secrets map[ObjectKey]Secret

// Digest covers all but the chains.
func (s Secrets) Digest() string {
	var parts []string
	for key, secret := range s {
		parts = append(parts, fmt.Sprintf("%q %q %d %q %q", key.Function, key.ID, secret.Tier, secret.Reason, secret.Members))
	}
	slices.Sort(parts)
	return model.Hash(parts...)
}

// Options vary the search.
type Options struct {
	// Wide adds the Possible tier.
	Wide bool
	// Unwiped is a local of the unit at this position whose own wipes are to be overlooked.
	Unwiped ObjectKey
	Unit    int
}

// Secrets follows all sources, and returns what they reach in each unit.
func (p *Program) Secrets(options Options) []Secrets {
	s := &spread{Program: p, offers: map[parameter]*offers{}, passed: map[*function]map[int32][]passing{}}
	for _, from := range []origin{byName, byMember, byCall, byType} {
		s.seed(from, options.Unwiped, options.Unit)
	}
	s.run(s.expand)
	// Wipes come last, so that what has any other source is known not to depend on one.
	s.wipes = true
	s.seed(byWipe, options.Unwiped, options.Unit)
	s.run(s.expand)
	if options.Wide {
		s.wipes = false
		s.acceptRest()
		s.run(s.expand)
	}
	return s.collect(options.Wide)
}

func (f fact) tier() Tier {
	switch {
	case f.level == possible:
		return Possible
	case f.origin == byWipe:
		return Wiped
	case f.assumed || f.level == inherited || f.origin == byCall || f.origin == byType:
		return Probable
	case f.level == held || f.origin == byName && f.rises == 0:
		return Likely
	}
	return Probable
}

// best keeps, for each key, the first visit of the surest tier.
type best[Key comparable] map[Key]int

func (b best[Key]) consider(s *spread, key Key, at int) {
	if old, known := b[key]; !known || s.visits[at].state.tier() < s.visits[old].state.tier() {
		b[key] = at
	}
}

// maxHeapChain is the longest chain that is trusted for a block. Pointers tie blocks together so loosely that longer ones
// mostly end at names, messages and packets.
const maxHeapChain = 3

func (s *spread) collect(wide bool) []Secrets {
	byRoot := map[parameter][]int{}
	for at, v := range s.visits {
		key := parameter{v.state.f, v.state.place.Root}
		byRoot[key] = append(byRoot[key], at)
	}
	absorbed := s.absorbed()
	all := make([]Secrets, s.units)
	for i := range all {
		all[i] = Secrets{}
	}
	for _, f := range s.functions {
		for _, o := range f.Objects {
			if !s.ends(f, o) {
				continue
			}
			secret, found := s.within(f, o, byRoot)
			if at, ok := s.likeAbsorbed(o, absorbed); ok && !found {
				secret, found = s.absorbedSecret(at), true
			}
			if !o.Stack && len(secret.Chain) > maxHeapChain {
				secret.Tier = Possible
			}
			if found && (wide || secret.Tier != Possible) {
				all[f.unit][ObjectKey{f.Symbol, o.ID}] = secret
			}
		}
	}
	return all
}

// within describes the surest secret in an object's own bytes. byRoot has the visits to each root.
func (s *spread) within(f *function, o Object, byRoot map[parameter][]int) (secret Secret, found bool) {
	surest := best[string]{}
	var members []string
	for _, place := range o.Places {
		for _, at := range byRoot[parameter{f, place.Root}] {
			here := s.visits[at].state
			if !s.fills(here, o, place) {
				continue
			}
			surest.consider(s, o.ID, at)
			if first := here.place.moved(place, Place{}).Path[0]; first >= firstMember && here.tier() == Likely {
				members = append(members, s.members.at(first).Name)
			}
		}
	}
	at, found := surest[o.ID]
	if found {
		secret = s.secret(at)
		secret.Members = slices.Compact(slices.Sorted(slices.Values(members)))
	}
	return secret, found
}

// ends reports whether an object does end in its function.
func (s *spread) ends(f *function, o Object) bool {
	return o.If.Callee == "" || s.index.Effect(f.unit, o.If.Callee, o.If.Arg, o.If.Count).Frees
}

// fills reports whether a fact puts a secret in the bytes of an object that lies at a place.
func (s *spread) fills(found fact, o Object, place Place) bool {
	inside := found.place.moved(place, Place{})
	behindPointer := !inside.direct() && (o.Stack || len(o.Types) > 0)
	if !s.members.overlap(found.place, place) || behindPointer || s.members.last(inside.Path).Small {
		return false
	}
	return !slices.ContainsFunc(found.f.publics, func(public publication) bool {
		return found.place.within(public.place) && (public.bytes == 0 || public.bytes >= o.Bytes)
	})
}
