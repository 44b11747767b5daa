package program

import (
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// Key names a piece of memory: a local or, with Indirect set, what a parameter points to, and then a field of that.
// An Option, a Box or the like is one with what it holds, and so is a field with what it points to.
type Key struct {
	Local    int
	Indirect bool
	// Path has a step such as /.0 or /Password.0 for each field.
	Path string
}

// Holds reports whether another key is this one or lies inside it.
func (k Key) Holds(other Key) bool {
	rest, found := strings.CutPrefix(other.Path, k.Path)
	return k.Local == other.Local && k.Indirect == other.Indirect && found && (rest == "" || rest[0] == '/')
}

// Overlaps reports whether one key holds the other.
func (k Key) Overlaps(other Key) bool { return k.Holds(other) || other.Holds(k) }

// Parent is the key without its last field.
func (k Key) Parent() Key {
	k.Path = k.Path[:max(strings.LastIndex(k.Path, "/"), 0)]
	return k
}

// Part is some elements of an array or a vector. The zero Part is all of them.
type Part struct {
	// From and To are known bounds. To is 0 for the end.
	From, To int64
	// Computed is set for bounds that are known only at run time, and Element for one element at a time.
	Computed, Element bool
}

// Limited reports whether the bounds are known to leave something out of an array, whose length may be -1.
func (p Part) Limited(length int64) bool {
	return p.From > 0 || p.To > 0 && (length < 0 || p.To < length)
}

// within is the part that another takes of this one.
func (p Part) within(inner Part) Part {
	if inner.To > 0 {
		p.To = p.From + inner.To
	}
	p.From += inner.From
	p.Computed, p.Element = p.Computed || inner.Computed, p.Element || inner.Element
	return p
}

// Region is a part of a key.
type Region struct {
	Key
	Part
	// Shared is set where it is reached through a reference that cannot write.
	Shared bool
}

// maxFields bounds a path.
const maxFields = 4

// Regions returns where a place may lie.
func (f *Func) Regions(p mir.Place) []Region {
	b := f.borrowed()
	regions := []Region{{Key: Key{Local: p.Local}}}
	if b.boxCopies[p.Local] {
		regions = append([]Region{}, b.pointees[p.Local]...)
	}
	f.project(p, func(owner *mir.Type, variant string, s mir.Step) {
		if s.Kind == mir.Deref && owner.Kind == mir.Reference {
			regions = f.behind(regions)
			return
		}
		for i := range regions {
			f.enter(&regions[i], owner, variant, s)
		}
	})
	return regions
}

func (f *Func) enter(r *Region, owner *mir.Type, variant string, s mir.Step) {
	switch {
	case s.Kind == mir.Index:
		r.Part = r.within(f.indexPart(mir.Operand{Place: mir.Place{Local: s.Number}}))
	case s.Kind == mir.Subslice:
		r.Computed = true
	case s.Kind == mir.Field && !IsStandard(owner.Path) && strings.Count(r.Path, "/") < maxFields:
		r.Path += step(variant, s.Number)
		place := placeFacts{typ: f.Crate.Type(s.Text)}
		if owner.Kind == mir.Named && f.Crate.owner(owner.Path) == f.Crate {
			place.field = f.Crate.own(owner).Field(variant, s.Number)
		}
		f.borrows.places[r.Key] = place
	}
}

// indexPart is what an index or a range selects. For the counter of a loop, that is all that the loop runs over.
func (f *Func) indexPart(index mir.Operand) Part {
	isRange := strings.Contains(f.OperandType(index).Path, "Range") || strings.Contains(index.Constant, "Range")
	part := Part{Element: !isRange}
	if n := f.Integer(index); n >= 0 && !isRange {
		return Part{From: n, To: n + 1, Element: true}
	}
	s := f.Origin(index, "next", "into_iter", "rev")
	if s == nil || s.Kind != mir.Aggregate || !strings.Contains(s.Name, "::Range") {
		part.Computed = isRange && !strings.Contains(f.OperandType(index).Path+index.Constant, "RangeFull")
		return part
	}
	for i, name := range s.Fields {
		switch n := f.Integer(s.Args[i]); {
		case n < 0:
			part.Computed = true
		case name == "start":
			part.From = n
		case strings.Contains(s.Name, "Inclusive"):
			part.To = n + 1
		default:
			part.To = n
		}
	}
	return part
}

// FieldAt returns the field of one of the crate's own types that a key ends in, or nil.
func (f *Func) FieldAt(k Key) *Field { return f.borrowed().places[k].field }

// TypeAt is the type of a key.
func (f *Func) TypeAt(k Key) *mir.Type {
	switch t := f.borrowed().places[k].typ; {
	case t != nil:
		return t
	case k.Path != "":
		return &mir.Type{}
	case k.Indirect:
		return f.Type(k.Local).Referent()
	}
	return f.Type(k.Local)
}

// KeyOf returns the memory that a variable names. For a parameter that is a reference, that is what it points to.
func (f *Func) KeyOf(v mir.Variable) Key {
	if len(v.Place.Steps) == 0 {
		return Key{Local: v.Place.Local, Indirect: f.IsParam(v.Place.Local) && f.Type(v.Place.Local).Kind == mir.Reference}
	}
	if regions := f.Regions(v.Place); len(regions) == 1 {
		return regions[0].Key
	}
	return Key{Local: v.Place.Local, Path: "/"}
}

// VariableAt returns the variable that is exactly a key, or nil.
func (f *Func) VariableAt(k Key) *mir.Variable {
	b := f.borrowed()
	if b.variables == nil {
		b.variables = map[Key]*mir.Variable{}
		for i, v := range f.Variables {
			if key := f.KeyOf(v); b.variables[key] == nil && f.IsWritten(v) {
				b.variables[key] = &f.Variables[i]
			}
		}
	}
	return b.variables[k]
}

// Spell gives a key as the source would, such as self.state, or "" for a temporary.
func (f *Func) Spell(k Key) string {
	if v := f.VariableAt(k); v != nil {
		return v.Name
	}
	if k.Path == "" {
		return ""
	}
	owner, name := f.Spell(k.Parent()), k.Path[strings.LastIndex(k.Path, ".")+1:]
	if field := f.FieldAt(k); field != nil {
		name = field.Name
	}
	if owner == "" {
		return ""
	}
	return owner + "." + name
}
