package program

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

// Def is a struct, an enum or a union. MIR has no declarations, so it is pieced together from where the type is used.
type Def struct {
	Crate  *Crate
	Path   string
	Fields []*Field
	// Made is a statement that constructs it, in the function Maker. Both may be nil.
	Made  *mir.Statement
	Maker *Func

	declaration *Declaration
	searched    bool
}

// Field is a field of a Def.
type Field struct {
	Def *Def
	// Variant is empty in a struct.
	Variant string
	Index   int
	// Name is the Index where no other is known.
	Name string
	Type *mir.Type
}

// Name is the type's own.
func (d *Def) Name() string { return d.Path[strings.LastIndex(d.Path, ":")+1:] }

// String gives Keys.seed, or Login::Password.0.
func (f *Field) String() string {
	return strings.TrimSuffix(f.Def.Name()+"::"+f.Variant, "::") + "." + f.Name
}

// step is the field as a part of a Key's path.
func (f *Field) step() string { return step(f.Variant, f.Index) }

func step(variant string, index int) string { return "/" + variant + "." + strconv.Itoa(index) }

// Field returns nil for one that has not been met.
func (d *Def) Field(variant string, index int) *Field {
	for _, f := range d.Fields {
		if f.Variant == variant && f.Index == index {
			return f
		}
	}
	return nil
}

func (d *Def) add(variant string, index int) *Field {
	f := d.Field(variant, index)
	if f == nil {
		f = &Field{Def: d, Variant: variant, Index: index, Name: strconv.Itoa(index), Type: &mir.Type{}}
		d.Fields = append(d.Fields, f)
		slices.SortFunc(d.Fields, func(a, b *Field) int { return cmp.Or(strings.Compare(a.Variant, b.Variant), a.Index-b.Index) })
	}
	return f
}

// own returns the Def for a type of this crate, which it adds if it is new, and nil for any other type.
func (c *Crate) own(t *mir.Type) *Def {
	if t.Kind != mir.Named || c.owner(t.Path) != c {
		return nil
	}
	for _, d := range c.defs[t.Name()] {
		if d.Path == t.Path {
			return d
		}
	}
	d := &Def{Crate: c, Path: t.Path}
	c.defs[t.Name()] = append(c.defs[t.Name()], d)
	return d
}

// learn takes fields from each construction, `_0 = Keys { seed: move _2 }`, and each projection, `((*_1).0: [u8; 32])`.
func (c *Crate) learn(f *Func) {
	for s := range f.Statements() {
		c.learnPlace(f, s.Place)
		for _, arg := range s.Args {
			c.learnPlace(f, arg.Place)
		}
		if s.Kind == mir.Aggregate && s.Name != "" {
			c.learnConstruction(f, s)
		}
	}
}

func (c *Crate) learnConstruction(f *Func, s *mir.Statement) {
	d := c.own(f.PlaceType(s.Place))
	if d == nil {
		return
	}
	// A derived impl constructs it too, but a reader wants to see where the data comes from.
	if d.Made == nil || d.Maker.BaseName() == "clone" {
		d.Made, d.Maker = s, f
	}
	for i, arg := range s.Args {
		field := d.filledBy(s, i)
		if i < len(s.Fields) {
			field.Name = s.Fields[i]
		}
		if arg.Constant == "" && field.Type.Text == "" {
			field.Type = f.PlaceType(arg.Place)
		}
	}
}

// filledBy returns the field that an operand of a construction fills. That of a union has one operand, whichever it fills.
func (d *Def) filledBy(s *mir.Statement, operand int) *Field {
	if len(s.Fields) != 1 {
		return d.add(d.variantOf(s), operand)
	}
	if declared := d.Declaration(); declared != nil && declared.Type != nil && declared.Keyword == "union" {
		operand = max(slices.IndexFunc(declared.Fields, func(f rustsrc.Field) bool { return f.Name == s.Fields[0] }), 0)
	}
	return d.add(d.variantOf(s), operand)
}

func (d *Def) variantOf(s *mir.Statement) string {
	segments := mir.Segments(s.Name)
	if len(segments) == 0 || strings.Join(segments, "::") == d.Path {
		return ""
	}
	if last := segments[len(segments)-1]; last != d.Name() || len(segments) > 1 && segments[len(segments)-2] == last {
		return last
	}
	return ""
}

// FieldsOf returns the field that each operand of a construction fills, or nil for any other statement.
func (f *Func) FieldsOf(s *mir.Statement) []*Field {
	if s.Kind != mir.Aggregate || s.Name == "" {
		return nil
	}
	d := f.Crate.own(f.PlaceType(s.Place))
	if d == nil {
		return nil
	}
	fields := make([]*Field, len(s.Args))
	for i := range fields {
		fields[i] = d.filledBy(s, i)
	}
	return fields
}

func (c *Crate) learnPlace(f *Func, p mir.Place) {
	f.project(p, func(owner *mir.Type, variant string, s mir.Step) {
		if s.Kind != mir.Field {
			return
		}
		if d := c.own(owner); d != nil && d.add(variant, s.Number).Type.Text == "" {
			d.add(variant, s.Number).Type = c.Type(s.Text)
		}
	})
}

// Defs returns the types of a crate that has been read whole.
func (c *Crate) Defs() []*Def {
	var all []*Def
	for _, name := range slices.Sorted(maps.Keys(c.defs)) {
		all = append(all, c.defs[name]...)
	}
	return all
}

// Def looks a type up in this crate or in one that it uses, and returns nil for any that is no struct or enum of theirs.
func (c *Crate) Def(t *mir.Type) *Def {
	if t.Kind != mir.Named {
		return nil
	}
	owner := c.owner(t.Path)
	if owner == nil {
		return nil
	}
	found := owner.named(t.Name())
	if i := slices.IndexFunc(found, func(d *Def) bool { return strings.HasSuffix("::"+t.Path, "::"+d.Path) }); i >= 0 {
		return found[i]
	}
	// A type that is known only from the source lacks its module.
	if owner == c && t.Path == t.Name() && len(found) == 1 {
		return found[0]
	}
	if owner == c {
		return nil
	}
	// It has been exported under another path, perhaps from another crate.
	for _, used := range owner.Uses {
		if len(found) == 0 {
			found = used.named(t.Name())
		}
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// maxBodies bounds how many functions of a dependency are read to learn one type.
const maxBodies = 24

// named reads, in a crate that has not been read whole, the functions that give or take a type of this name.
func (c *Crate) named(name string) []*Def {
	c.load()
	if c.whole || c.sought[name] {
		return c.defs[name]
	}
	c.sought[name] = true
	is := func(text string) bool { return strings.Contains(text, name) && mentions(c.Type(text), name) }
	var givers, takers []*mir.Item
	for _, item := range c.file.Items {
		if is(item.Result) {
			givers = append(givers, item)
		} else if len(item.Params) > 0 && is(item.Params[0]) {
			takers = append(takers, item)
		}
	}
	for _, item := range slices.Concat(givers[:min(len(givers), maxBodies)], takers[:min(len(takers), maxBodies)]) {
		c.function(item)
	}
	return c.defs[name]
}

func mentions(t *mir.Type, name string) bool {
	return t.Kind == mir.Named && t.Name() == name || slices.ContainsFunc(t.Args, func(arg *mir.Type) bool { return mentions(arg, name) })
}

// Methods returns the functions of a name, in impl blocks, whose first parameter is the type or a reference to it.
func (d *Def) Methods(name string) []*Func {
	var methods []*Func
	for _, item := range d.Crate.byName[name] {
		if len(item.Params) == 0 || d.Crate.Type(item.Params[0]).Referent().Path != d.Path || item.Impl().Line == 0 {
			continue
		}
		if f := d.Crate.function(item); f != nil {
			methods = append(methods, f)
		}
	}
	return methods
}

// Drop returns the type's Drop::drop, or nil.
func (d *Def) Drop() *Func {
	for _, f := range d.Methods("drop") {
		// An inherent method may have the name too. A derive shows as its own name, such as ZeroizeOnDrop.
		head := f.ImplHead()
		if !strings.HasPrefix(head, "impl") || strings.Contains(head, "Drop for") {
			return f
		}
	}
	return nil
}
