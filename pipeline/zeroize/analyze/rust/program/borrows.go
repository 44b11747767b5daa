package program

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// borrows says what each local may point to, anywhere in its function. An iterator or a closure points to all that it holds.
type borrows struct {
	pointees [][]Region
	// boxCopies are the temporaries through which MIR looks into a Box that is a field.
	boxCopies map[int]bool
	places    map[Key]placeFacts
	variables map[Key]*mir.Variable
	// settled is set once the pointees are complete.
	settled bool
}

type placeFacts struct {
	typ   *mir.Type
	field *Field
}

// maxPointees bounds the regions of one local, and so the rounds.
const maxPointees = 16

func (f *Func) borrowed() *borrows {
	if f.borrows != nil {
		return f.borrows
	}
	b := &borrows{pointees: make([][]Region, len(f.Locals)), boxCopies: map[int]bool{}, places: map[Key]placeFacts{}}
	f.borrows = b
	for i, param := range f.Params {
		if mayBorrow(param) {
			b.pointees[i+1] = []Region{{Key: Key{Local: i + 1, Indirect: true}, Shared: isShared(param)}}
		}
	}
	for changed := true; changed; {
		changed = false
		for s := range f.Statements() {
			if s.Assigns() && f.lend(s) {
				changed = true
			}
		}
	}
	b.settled = true
	return b
}

func isShared(typ string) bool {
	return strings.HasPrefix(typ, "&") && !strings.HasPrefix(typ, "&mut ")
}

// lend adds to the pointees of the local that a statement assigns, and reports whether any was new.
func (f *Func) lend(s *mir.Statement) (changed bool) {
	b, local := f.borrows, s.Place.Local
	if slices.ContainsFunc(s.Place.Steps, func(step mir.Step) bool { return step.Kind == mir.Deref }) {
		return false
	}
	var lent []Region
	switch {
	case f.copiesBox(s):
		lent, b.boxCopies[local] = f.Regions(s.Args[0].Place), true
	case mayBorrow(f.Locals[local].Type):
		lent = f.lentBy(s)
	}
	for _, r := range lent {
		r.Shared = r.Shared || isShared(f.Locals[local].Type)
		if len(b.pointees[local]) < maxPointees && !f.pointsTo(local, r) {
			b.pointees[local], changed = append(b.pointees[local], r), true
		}
	}
	return changed
}

// pointsTo goes by the key alone for a variable, which a loop such as `rest = &mut rest[16..]` would move for ever.
func (f *Func) pointsTo(local int, r Region) bool {
	for i, known := range f.borrows.pointees[local] {
		if known.Key == r.Key && known.Shared == r.Shared {
			if known.Part != r.Part {
				f.borrows.pointees[local][i].Part = Part{Computed: true, Element: r.Element}
			}
			return true
		}
	}
	return false
}

func (f *Func) copiesBox(s *mir.Statement) bool {
	return s.Kind == mir.Use && !s.Args[0].Moved && s.Args[0].Constant == "" && len(s.Args[0].Place.Steps) > 0 &&
		f.Type(s.Place.Local).Name() == "Box" && f.VariableIn(s.Place.Local) == nil
}

func (f *Func) lentBy(s *mir.Statement) []Region {
	switch {
	case s.Kind == mir.Borrow:
		return f.Regions(s.Args[0].Place)
	case s.Kind == mir.Call:
		return f.lentByCall(s)
	case s.Kind == mir.Cast && f.opensBox(s.Args[0]):
		return f.Regions(s.Args[0].Place)
	}
	var lent []Region
	for _, arg := range s.Args {
		lent = append(lent, f.Pointees(arg)...)
	}
	return lent
}

// opensBox matches how MIR dereferences a Box: copy ((_1.0: Unique<T>).0: NonNull<T>) as *const T (Transmute)
func (f *Func) opensBox(arg mir.Operand) bool {
	steps := arg.Place.Steps
	return len(steps) >= 2 && strings.Contains(steps[len(steps)-2].Text, "ptr::Unique<")
}

func (f *Func) lentByCall(s *mir.Statement) []Region {
	call := f.Call(s)
	if call.Func != nil && call.Func.borrowed().settled {
		var lent []Region
		for _, r := range call.Func.borrows.pointees[0] {
			lent = append(lent, f.AtCall(s, call.Func, r)...)
		}
		return lent
	}
	args, part := f.borrowedPart(s)
	var lent []Region
	for _, arg := range args {
		for _, r := range f.Reach(arg) {
			// What an iterator yields outlives the iterator.
			if t := f.Type(r.Local); r.Indirect || !mayBorrow(t.Text) || t.Kind == mir.Named && !IsStandard(t.Path) {
				r.Part = r.within(part)
				lent = append(lent, r)
			}
		}
	}
	return lent
}

// borrowedPart says which arguments the result of an unknown function points into, and at what part of them.
func (f *Func) borrowedPart(s *mir.Statement) (args []mir.Operand, part Part) {
	args = s.Args
	switch {
	case len(args) == 2 && f.Calls(s, "index", "index_mut", "get", "get_mut", "get_unchecked", "get_unchecked_mut"):
		args, part = args[:1], f.indexPart(args[1])
	case len(args) == 2 && f.Calls(s, "take", "from_raw_parts_mut"):
		part.To = max(f.Integer(args[1]), 0)
	case f.Calls(s, library.Elements...):
		part.Element = true
	case strings.HasPrefix(f.Call(s).Name, "split"):
		part.Computed = true
	}
	return args, part
}

// AtCall returns what a region behind a callee's parameter is in the caller.
func (f *Func) AtCall(s *mir.Statement, callee *Func, r Region) []Region {
	if !r.Indirect || r.Local > len(s.Args) {
		return nil
	}
	regions := f.Pointees(s.Args[r.Local-1])
	for i := range regions {
		outer := &regions[i]
		outer.Part, outer.Shared = outer.within(r.Part), outer.Shared || r.Shared
		inner := Key{Local: r.Local, Indirect: true}
		for _, step := range strings.Split(r.Path, "/")[1:] {
			inner.Path += "/" + step
			if strings.Count(outer.Path, "/") < maxFields {
				outer.Path += "/" + step
				f.adopt(outer.Key, callee, inner)
			}
		}
	}
	return regions
}

// adopt takes over what a callee knows of a field. One in another crate spells its types differently.
func (f *Func) adopt(k Key, callee *Func, theirs Key) {
	if _, known := f.borrows.places[k]; !known && callee.Crate == f.Crate {
		f.borrows.places[k] = callee.borrows.places[theirs]
	}
}

// behind returns what the values in some regions point to.
func (f *Func) behind(regions []Region) []Region {
	var all []Region
	for _, r := range regions {
		if r.Indirect {
			all = append(all, r)
			continue
		}
		for _, pointee := range f.borrows.pointees[r.Local] {
			pointee.Shared = pointee.Shared || r.Shared
			all = append(all, pointee)
		}
	}
	return all
}

// Pointees returns what an operand points to.
func (f *Func) Pointees(arg mir.Operand) []Region {
	if arg.Constant != "" || !mayBorrow(f.PlaceType(arg.Place).Text) {
		return nil
	}
	return f.behind(f.Regions(arg.Place))
}

// Reach returns what an operand points to, and what that does in turn.
func (f *Func) Reach(arg mir.Operand) []Region {
	all := f.Pointees(arg)
	for i := 0; i < len(all) && len(all) < 4*maxPointees; i++ {
		for _, r := range f.behind(all[i : i+1]) {
			if !slices.Contains(all, r) {
				all = append(all, r)
			}
		}
	}
	return all
}
