// Package secrets decides which fields and variables of a crate hold secrets.
//
// A name, a marker or a wipe makes a source. From there the bytes are followed through each function, and through its
// callees by their summaries. In
//
//	pub fn new(key: &[u8]) -> Self { let mut sponge = Sponge::default(); sponge.absorb(key); sponge }
//
// key is a source, and the summary of absorb says that it mixes its second parameter into Sponge.state. So that field holds a
// secret, although its name says nothing. A copy of a source is as sure as the source; a mix needs review.
package secrets

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// Secret says why something holds one. It is the last step of a chain that begins at a source.
type Secret struct {
	From *Secret
	// Place is what holds it after this step, in Function. It is empty for a temporary.
	Place    string
	Function *program.Func
	Span     mir.Span
	// Reason is a clause about the place, such as "its name has the word key".
	Reason string
	// Assumed is set for a step through a call whose body is not known.
	Assumed bool

	// Sure is set for a source that can be relied on, and for a copy of one. Mixed is set once it is no longer a copy.
	Sure, Mixed bool
	// Marked is set for a source that the user has marked, and Guarded where the source gets wiped.
	Marked, Guarded bool
	// ByWipe is set where nothing but a wipe speaks for it.
	ByWipe bool
	// password is set where the source is one.
	password bool
	// localOnly is set for a source that says nothing about the callers: a parameter, a wipe or a backward inference.
	localOnly bool
	// returns counts the calls through which it has come up.
	returns int
}

// rank orders secrets by how sure they are.
type rank int

const (
	noSecret rank = iota
	mixedSecret
	unsureCopy
	sureSecret
)

func (s *Secret) rank() rank {
	switch {
	case s == nil:
		return noSecret
	case s.Sure:
		return sureSecret
	case !s.Mixed:
		return unsureCopy
	}
	return mixedSecret
}

// surer returns the first unless the second is surer.
func surer(a, b *Secret) *Secret {
	if b.rank() > a.rank() {
		return b
	}
	return a
}

func (s *Secret) doubted() *Secret {
	weaker := *s
	weaker.Sure, weaker.Mixed = false, true
	return &weaker
}

// origin is the source at which the chain begins.
func (s *Secret) origin() *Secret {
	for s.From != nil {
		s = s.From
	}
	return s
}

// Name is that of the last place of the chain that has one.
func (s *Secret) Name() string {
	for ; s != nil; s = s.From {
		if s.Place != "" {
			return s.Place
		}
	}
	return "a secret"
}

// Finder finds the secrets of one crate.
type Finder struct {
	*Words
	crate *program.Crate
	wide  bool
	// wiped names what another build wipes, as Object does.
	wiped map[string]bool

	declared map[*program.Field]*Secret
	filled   map[*program.Field]*Secret
	// generators has, for a type that gives secret bytes, a method that does.
	generators map[*program.Def]*program.Func
	flows      map[*program.Func]*flow
	summaries  map[parameter]*flow
}

// Object names a variable of a function, or with "" for that a field, in a way that holds for every build of the crate.
func Object(function, name string) string { return function + "\x00" + name }

// Find follows the secrets through all functions of a crate that has been read whole.
func Find(crate *program.Crate, functions []*program.Func, words *Words, wiped map[string]bool) *Finder {
	f := &Finder{
		Words: words, crate: crate, wide: words.lists.WideSearch, wiped: wiped,
		declared: map[*program.Field]*Secret{}, filled: map[*program.Field]*Secret{},
		flows: map[*program.Func]*flow{}, summaries: map[parameter]*flow{}, generators: map[*program.Def]*program.Func{},
	}
	for _, function := range functions {
		if f.of(function.BaseName()).generates && len(function.Params) > 0 && strings.HasPrefix(function.Params[0], "&mut ") {
			if d := crate.Def(function.Type(1).Referent()); d != nil && f.generators[d] == nil {
				f.generators[d] = function
			}
		}
		for _, store := range f.flowOf(function).stores {
			f.filled[store.field] = surer(f.filled[store.field], store.Secret)
		}
	}
	return f
}

// Local is a variable, or a field of one, that holds a secret.
type Local struct {
	Key program.Key
	*Secret
}

// Locals returns those of a function that own their data.
func (f *Finder) Locals(function *program.Func) []Local {
	fl := f.flowOf(function)
	keys := slices.Clone(fl.wipedParts)
	for _, v := range function.Variables {
		key := function.KeyOf(v)
		isOwn := len(v.Place.Steps) == 0 && !key.Indirect || function.IsCoroutine() && len(v.Place.Steps) > 2
		if isOwn && function.VariableAt(key) != nil && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	var locals []Local
	for _, key := range keys {
		if !f.crate.Owns(f.crate.Storage(function.TypeAt(key))) {
			continue
		}
		if secret := fl.verdict(key); secret != nil {
			locals = append(locals, Local{Key: key, Secret: secret})
		}
	}
	return locals
}

// In returns the secret that an operand is or points to, or nil.
func (f *Finder) In(function *program.Func, arg mir.Operand) *Secret {
	return surer(f.OfType(function.OperandType(arg).Referent()), f.flowOf(function).operand(arg))
}
