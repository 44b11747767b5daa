package program

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// Wipe is what a function wipes behind a parameter.
type Wipe struct {
	Access
	// Escape is a way out of the function that passes no wipe, or nil.
	Escape *Exit
}

// Wipes sums a function up. A function that calls itself has none for that call.
func (f *Func) Wipes() []Wipe {
	if f.summarised {
		return f.wipes
	}
	f.summarised = true
	if !slices.ContainsFunc(f.Params, mayBorrow) {
		return nil
	}
	var all []Wipe
	for _, a := range f.WipesMade() {
		if !a.Indirect || slices.ContainsFunc(all, func(w Wipe) bool { return w.Region == a.Region }) {
			continue
		}
		if w, lasts := f.summarise(a); lasts {
			all = append(all, w)
		}
	}
	f.wipes = all
	return all
}

// WipesMade lists the wipes that the function makes or calls, but for those made only in a panic.
func (f *Func) WipesMade() []Access {
	var all []Access
	for s := range f.Statements() {
		for _, a := range f.Accesses(s) {
			if a.Effect == Overwrites && !f.Blocks[s.Block].Cleanup {
				all = append(all, a)
			}
		}
	}
	return all
}

// summarise reports whether a wipe lasts until the return on some path.
func (f *Func) summarise(a Access) (w Wipe, lasts bool) {
	// What a drop does after its wipe, such as freeing or unlocking, puts no secret back.
	walk := f.Walk(Route{Key: a.Key, Filled: true, Final: f.BaseName() == "drop" || f.Crate.IsWipe(f.BaseName())})
	w = Wipe{Access: a}
	removable := false
	for i, exit := range walk.Exits {
		removable = removable || exit.State == PlainlyWiped
		lasts = lasts || exit.State == PlainlyWiped || exit.State == PartlyWiped
		if exit.State == Dirty && w.Escape == nil {
			w.Escape = &walk.Exits[i]
		}
	}
	w.Sometimes = w.Sometimes || w.Escape != nil
	w.Durable = w.Durable || walk.Wiped && !removable
	return w, lasts || walk.Wiped
}

// Wipes returns what the drop of the field's type wipes of the field.
func (f *Field) Wipes() []Wipe { return f.WipesBy(f.Def.Drop()) }

// HasZeroize reports whether the zeroize method of the field's type wipes the field.
func (f *Field) HasZeroize() bool {
	return slices.ContainsFunc(f.Def.Methods("zeroize"), func(method *Func) bool { return len(f.WipesBy(method)) > 0 })
}

// WipesBy returns what a method, which may be nil, wipes of the field.
func (f *Field) WipesBy(method *Func) []Wipe {
	if method == nil {
		return nil
	}
	key := Key{Local: 1, Indirect: true, Path: f.step()}
	return slices.DeleteFunc(slices.Clone(method.Wipes()), func(w Wipe) bool { return !w.Overlaps(key) })
}

// wipingCall adds the wipes that a call makes, and reports whether that is all that it does.
func (e *effectList) wipingCall() bool {
	call, args := e.Call(e.s), e.s.Args
	switch {
	case len(args) == 0:
		return false
	case slices.Contains(library.VolatileWipes, call.Name):
		e.overwrite(How{Name: call.Name, Durable: true})
	case e.storesConstant(call):
		e.overwrite(How{Name: call.Name})
	case e.Crate.IsWipe(call.Name) && (call.Func == nil || call.Func.isOpaque()):
		e.wipe(e.wipedBy(args[0]), How{Name: call.Name, Durable: true})
	case e.Crate.IsWipe(call.Name):
		e.wipeAs(call.Func)
	case e.wipeEach():
	default:
		return e.wipeThrough(e.body(call))
	}
	return true
}

// storesConstant matches calls such as key.fill(0) and ptr::write(p, 0), but not the write of a stream.
func (e *effectList) storesConstant(call *Call) bool {
	args := e.s.Args
	isStream := call.Name == "write" && !strings.Contains(call.Path, "ptr::")
	return call.Func == nil && len(args) > 1 && slices.Contains(library.PlainWipes, call.Name) && e.IsConstant(args[1]) && !isStream
}

// wipedBy looks through an iterator or a reference, as in key.iter_mut().zeroize().
func (f *Func) wipedBy(arg mir.Operand) []Region {
	if t := f.OperandType(arg).Inner(); t.Kind == mir.Reference || t.Name() == "IterMut" {
		return Writable(f.Reach(arg))
	}
	return f.Pointees(arg)
}

// overwrite is for the calls of the standard library that store a value.
func (e *effectList) overwrite(how How) {
	args := e.s.Args
	regions := e.Pointees(args[0])
	var part Part
	switch {
	case len(args) == 3:
		part.To = max(e.Integer(args[2]), 0)
	case IsInteger(e.OperandType(args[0]).Inner().Path):
		part.Element = true
	}
	for i := range regions {
		// A count of 1 is that of a whole value.
		if part.To != 1 || IsInteger(e.OperandType(args[0]).Inner().Path) {
			regions[i].Part = regions[i].within(part)
		}
	}
	// Copying a constant other than zeros is how a buffer gets a label.
	if !strings.HasSuffix(how.Name, "_from_slice") || e.isRepeat(args[1]) {
		e.wipe(regions, how)
	}
}

// isRepeat matches &[0; 32], which rustc moves into a constant of its own.
func (f *Func) isRepeat(arg mir.Operand) bool {
	s := f.Origin(arg)
	return s != nil && (s.Kind == mir.Repeat || f.PlaceType(s.Place).Referent().Kind == mir.Array && strings.Contains(s.Text, "promoted"))
}

// isOpaque reports whether a function in which we see no wipe may still make one, in code that we cannot read.
func (f *Func) isOpaque() bool {
	if len(f.Wipes()) > 0 {
		return false
	}
	for s := range f.Statements() {
		if s.Kind == mir.Assembly || s.Kind == mir.Call && !f.Call(s).IsStandard() || f.Calls(s, library.VolatileWipes...) {
			return true
		}
	}
	return false
}

// body also looks in the dependencies, for a function that may well be a wipe.
func (e *effectList) body(call *Call) *Func {
	if call.Func != nil || call.Name == "" || e.BaseName() != "drop" && !IsClearing(call.Name) {
		return call.Func
	}
	for _, path := range []string{call.Path, call.Self.Path} {
		if owner := e.Crate.owner(path); owner != nil && owner != e.Crate {
			if found := owner.resolve(e.Func, e.s, call.Callee); found != nil {
				return found
			}
		}
	}
	return nil
}

// wipeThrough adds all effects of a callee that wipes something, and reports whether it is one.
func (e *effectList) wipeThrough(callee *Func) bool {
	writes := func(arg mir.Operand) bool {
		return slices.ContainsFunc(e.Pointees(arg), func(r Region) bool { return !r.Shared })
	}
	if callee == nil || !slices.ContainsFunc(e.s.Args, writes) || len(callee.Wipes()) == 0 {
		return false
	}
	if !callee.onlyWipes() {
		e.plainCall()
	}
	e.wipeAs(callee)
	return true
}

// onlyWipes reports whether a function neither reads nor fills what its parameters point to.
func (f *Func) onlyWipes() bool {
	for s := range f.Statements() {
		if slices.ContainsFunc(f.Accesses(s), func(a Access) bool { return a.Indirect && a.Effect != Overwrites }) {
			return false
		}
	}
	return true
}

func (e *effectList) wipeAs(callee *Func) {
	for _, w := range callee.Wipes() {
		how := w.How
		how.Name = callee.BaseName()
		w.Element = false
		e.wipe(e.AtCall(e.s, callee, w.Region), how)
	}
}

// wipeEach is for key.iter_mut().for_each(|b| *b = 0), for_each(Zeroize::zeroize), and a call of a closure that wipes what it holds.
func (e *effectList) wipeEach() bool {
	args := e.s.Args
	before := len(e.list)
	if function := mir.ParseCallee(args[len(args)-1].Constant).Name; function != "" && len(args) == 2 && e.Crate.IsWipe(function) {
		e.wipe(e.Reach(args[0]), How{Name: function, Durable: true})
	}
	for _, arg := range args {
		closure := e.closure(e.OperandType(arg))
		if closure == nil {
			continue
		}
		for _, w := range closure.Wipes() {
			how := How{Name: e.Call(e.s).Name, Durable: w.Durable, Sometimes: w.Sometimes}
			if w.Local == 1 {
				e.wipe(Writable(e.Reach(arg)), how)
			} else {
				e.wipe(Writable(e.Reach(args[0])), how)
			}
		}
	}
	return len(e.list) > before
}

// Writable removes the regions that are reached through a shared reference.
func Writable(regions []Region) []Region {
	return slices.DeleteFunc(regions, func(r Region) bool { return r.Shared })
}

// dropGuard adds the wipe by a value that borrows a buffer in order to wipe it when it is dropped.
func (e *effectList) dropGuard() {
	guard, t := mir.Operand{Place: e.s.Place}, e.PlaceType(e.s.Place)
	if len(e.s.Place.Steps) > 0 || !mayBorrow(t.Text) {
		return
	}
	var wipes []Wipe
	if closure := e.closure(t); closure != nil {
		wipes = closure.Wipes()
	} else if d := e.Crate.Def(t); d != nil {
		for _, field := range d.Fields {
			if mayBorrow(field.Type.Text) || d.Crate.isParameter(field.Type) {
				wipes = append(wipes, field.Wipes()...)
			}
		}
	}
	if len(wipes) > 0 || isWiping(t) {
		e.wipe(Writable(e.Reach(guard)), How{Name: "the drop of " + t.Name(), Durable: len(wipes) == 0 || wipes[0].Durable})
	}
}
