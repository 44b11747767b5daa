package harness

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Secrecy is what a name says of its value.
type Secrecy int

// The secrecies.
const (
	Unmarked Secrecy = iota
	Secret
	Public
)

// seed is a run's. The values are those of poc_inputs.h.
type seed int

const (
	allButPublicChanged seed = 2
	onlySecretsChanged  seed = 3
)

// secrecyOf goes by the last name on a path such as ctx.peer.pk that says anything.
func (a *arguments) secrecyOf(path string) Secrecy {
	for _, name := range slices.Backward(identifier.FindAllString(path, -1)) {
		if s := a.secrecy(name); s != Unmarked {
			return s
		}
	}
	return Unmarked
}

// input wraps an expression for new random memory, so that the runtime knows whether to change it with the seed.
// A struct is taken for state that may hold a secret, and so is whatever it points to.
func (a *arguments) input(path string, t llvm.DebugType, memory string) string {
	isState := t.Kind() == llvm.Struct || identifier.FindString(path) != path
	isObject := a.object.local.Arg > 0 && path == a.parameterName(a.object.local.Arg)
	switch secrecy := a.secrecyOf(path); {
	case secrecy == Public:
		a.public = appendNew(a.public, path)
		return "poc_public(" + memory + ")"
	case secrecy == Secret:
		a.secret = appendNew(a.secret, path)
	case !isState && !isObject:
		a.unmarked = appendNew(a.unmarked, path)
		if t.Const() {
			a.unmarkedConst = appendNew(a.unmarkedConst, path)
		}
		return "poc_unmarked(" + memory + ")"
	}
	return memory
}

func appendNew(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
}

// span is the bytes of a member.
type span struct{ start, end int64 }

// secretMembers lists the arrays in a struct that are named as secrets, or lie in a member that is.
func (a *arguments) secretMembers(t llvm.DebugType, offset int64, depth int) (spans []span) {
	for _, m := range t.Members() {
		start := offset + m.Offset
		switch {
		case a.secrecy(m.Name) == Secret && m.Type.Size() >= 2*windowSize && pointerFree(m.Type, 0):
			spans = append(spans, span{start, start + m.Type.Size()})
		case m.Type.Kind() == llvm.Struct && depth < maxNesting:
			spans = append(spans, a.secretMembers(m.Type, start, depth+1)...)
		}
	}
	return spans
}

// inSecretMembers leaves out what a struct holds beside its named secrets, since a fix may well wipe only those.
func (a *arguments) inSecretMembers(pair runPair) runPair {
	spans := a.secretMembers(a.object.typ, 0, 0)
	narrowed := pair
	for i := range pair {
		narrowed[i].windows = keep(pair[i].windows, func(w window) bool {
			return slices.ContainsFunc(spans, func(s span) bool { return w.Offset >= s.start && w.Offset+windowSize <= s.end })
		})
	}
	if len(secretWindows(narrowed)) < 2 {
		return pair
	}
	return narrowed
}
