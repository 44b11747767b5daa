package flow

import "slices"

// Step leads from a place to one inside or behind it. It is deref, or the position of a member in a table.
type Step int32

const (
	noStep Step = iota
	deref
	firstMember
)

// maxSteps bounds a path. A longer one is cut short, and so stands for all that lies beyond.
const maxSteps = 4

// Path is filled from the front. All elements of an array share one.
type Path [maxSteps]Step

// Place is some memory: a root of the function, and the way from there.
type Place struct {
	Root int32
	Path Path
}

func (p Path) steps() []Step {
	return p[:p.len()]
}

func (p Path) len() int {
	n := 0
	for n < maxSteps && p[n] != noStep {
		n++
	}
	return n
}

// then returns the place some steps further on.
func (p Place) then(steps ...Step) Place {
	copy(p.Path[p.Path.len():], steps)
	return p
}

// cut returns the place that the first n steps lead to.
func (p Place) cut(n int) Place {
	clear(p.Path[n:])
	return p
}

// within reports whether a place is the outer one, or lies inside or behind it.
func (p Place) within(outer Place) bool { return p.cut(outer.Path.len()) == outer }

// moved returns what corresponds to p when from is given the name to. If p is not within from, that is all of to.
func (p Place) moved(from, to Place) Place {
	if !p.within(from) {
		return to
	}
	return to.then(p.Path[from.Path.len():]...)
}

// direct reports whether the place lies in its root's own bytes.
func (p Place) direct() bool { return !slices.Contains(p.Path[:], deref) }

// Member is a member of a struct.
type Member struct {
	Struct string
	Index  int64
	Name   string
	Role   Role `json:",omitempty"`
	// Small is set for a flag or a counter, which makes no secret of the struct around it.
	Small bool `json:",omitempty"`
}

// members is the table that the steps of a path point into.
type members []Member

func (t members) at(s Step) *Member { return &t[s-firstMember] }

// last returns the member that a path ends in, or the zero Member.
func (t members) last(path Path) Member {
	n := path.len()
	if n == 0 || path[n-1] == deref {
		return Member{}
	}
	return *t.at(path[n-1])
}

// overlap reports whether two places may share a byte: one lies within the other, or their paths part where they take
// the same memory for different types.
func (t members) overlap(a, b Place) bool {
	if a.Root != b.Root {
		return false
	}
	for i, x := range a.Path {
		y := b.Path[i]
		switch {
		case x == noStep || y == noStep:
			return true
		case x != y:
			return x == deref || y == deref || t.at(x).Struct != t.at(y).Struct
		}
	}
	return true
}

// spell writes a place as the source would, or gives "" for a temporary.
func (t members) spell(root Root, path Path) string {
	name, pointer := root.Name, root.Pointee
	for _, step := range path.steps() {
		switch {
		case name == "":
		case step == deref:
			pointer = true
		case t.at(step).Name == "":
		case pointer:
			name, pointer = name+"->"+t.at(step).Name, false
		default:
			name += "." + t.at(step).Name
		}
	}
	return name
}
