package rules

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

var (
	leakedValue   = fault{Source, zeroize.MissingSourceZeroize, zeroize.Critical}
	rawBox        = fault{Source, zeroize.MissingSourceZeroize, zeroize.High}
	bitwiseCopy   = fault{Source, zeroize.SecretCopy, zeroize.High}
	escapingCopy  = fault{Source, zeroize.SecretCopy, zeroize.Medium}
	uninitialised = fault{Source, zeroize.MissingSourceZeroize, zeroize.Low}
)

// growers are the calls that can move a vector to a larger block, and free the old one as it is.
var growers = []string{
	"push", "push_str", "extend", "extend_from_slice", "append", "insert", "insert_str", "resize", "reserve", "reserve_exact",
	"shrink_to_fit", "read_line", "read_to_end", "read_to_string",
}

// site is a statement under examination.
type site struct {
	*checker
	in *program.Func
	s  *mir.Statement
}

func (c *checker) checkCalls(in *program.Func) {
	for s := range in.Statements() {
		if in.Blocks[s.Block].Cleanup || !s.Assigns() {
			continue
		}
		at := site{c, in, s}
		if c.wide() {
			at.checkWide()
		}
		if len(s.Args) > 0 {
			at.check()
		}
	}
}

func (at site) check() {
	s, call := at.s, at.in.Call(at.s)
	switch {
	case s.Kind == mir.Aggregate && strings.HasPrefix(s.Name, "{closure"):
		at.capture()
	case s.Kind == mir.Cast && s.Name == "Transmute", at.in.Calls(s, "transmute", "transmute_copy"):
		at.transmute()
	case s.Kind != mir.Call:
	case at.isStandard("forget", "leak"), at.isStandard("new") && call.Self.Name() == "ManuallyDrop":
		at.leak()
	case at.isStandard("into_raw") && call.Self.Name() == "Box":
		at.intoRaw()
	case at.isStandard("take", "replace", "swap") && strings.Contains(call.Path, "mem::"):
		at.moveOut()
	case at.in.Calls(s, growers...) && call.Func == nil:
		at.growth()
	default:
		at.conversion()
	}
}

func (at site) isStandard(names ...string) bool {
	return at.in.Calls(at.s, names...) && program.IsStandard(at.in.Call(at.s).Path)
}

// object returns the secret that an argument is or points to, or nil.
func (at site) object(arg mir.Operand) *object {
	return at.objectAs(arg, at.in.OperandType(arg).Referent())
}

func (at site) objectAs(arg mir.Operand, typ *mir.Type) *object {
	secret := at.secrets.In(at.in, arg)
	if secret == nil || !at.Crate.Owns(at.Crate.Storage(typ)) {
		return nil
	}
	span := at.in.Span(at.s)
	name := cmp.Or(at.in.Spell(at.key(arg)), secret.Name())
	return &object{name: name, typ: typ, storage: at.Crate.Storage(typ), secret: secret, function: at.in, file: span.File, line: span.Line}
}

// key is what an argument points to, or the variable whose value it is.
func (at site) key(arg mir.Operand) program.Key {
	if regions := at.in.Pointees(arg); len(regions) > 0 && at.in.OperandType(arg).Kind == mir.Reference {
		return regions[0].Key
	}
	if s := at.in.Definition(arg); s != nil && s.Kind == mir.Use && s.Args[0].Constant == "" && at.in.VariableIn(arg.Place.Local) == nil {
		arg = s.Args[0]
	}
	if regions := at.in.Regions(arg.Place); len(regions) > 0 {
		return regions[0].Key
	}
	return program.Key{}
}

func (at site) report(o *object, kind fault, format string, args ...any) *Finding {
	f := at.checker.report(o, kind, format, args...)
	f.note(zeroize.FromSource, "The MIR has `%s`.", quote(at.s))
	at.locate(f, at.in, at.s)
	return f
}

// isWipedHere reports whether the function wipes a place, or drops it by hand.
func (at site) isWipedHere(key program.Key) bool {
	for s := range at.in.Statements() {
		if at.in.Calls(s, "drop", "into_inner", "take", "drop_in_place") && len(s.Args) == 1 && at.key(s.Args[0]).Overlaps(key) {
			return true
		}
	}
	return slices.ContainsFunc(at.in.WipesMade(), func(a program.Access) bool { return a.Durable && a.Overlaps(key) })
}

func (at site) leak() {
	o := at.object(at.s.Args[0])
	name := at.in.Call(at.s).Name
	if name == "new" {
		name = "ManuallyDrop"
	}
	// A value that goes into a field is judged with that field.
	to := at.in.Consumer(at.s.Place.Local)
	if o == nil || to != nil && at.in.FieldsOf(at.in.Destination(to)) != nil {
		return
	}
	if at.isWipedHere(at.key(at.s.Args[0])) || at.isWipedHere(program.Key{Local: at.s.Place.Local}) {
		return
	}
	f := at.report(o, leakedValue, "`%s` keeps `%s` from being dropped, so it is never wiped.", name, o.name)
	// This is also how the contents are moved out of a type that has a Drop.
	if o.name == "self" {
		f.doubt()
	}
	f.fix("Let `"+o.name+"` be dropped, or wipe it first.", o.name+".zeroize();")
}

func (at site) intoRaw() {
	o := at.object(at.s.Args[0])
	if o == nil {
		return
	}
	f := at.report(o, rawBox, "`Box::into_raw` takes `%s` out of Rust's hands, so no drop wipes it.", o.name)
	if back := at.reclaimer(o.typ); back != nil {
		f.note(zeroize.FromSource, "`%s` takes such a pointer back, if it is called.", back.Title())
		f.doubt()
	}
	f.fix("Offer a function that takes the pointer back and drops it, and see that it is called.",
		"drop(unsafe { Box::from_raw(pointer) });")
}

func (c *checker) reclaimer(box *mir.Type) *program.Func {
	for _, in := range c.functions {
		for s := range in.Statements() {
			if in.Calls(s, "from_raw") && in.PlaceType(s.Place).Text == box.Text {
				return in
			}
		}
	}
	return nil
}

func (at site) capture() {
	for _, arg := range at.s.Args {
		if o := at.object(arg); o != nil && !arg.Moved && at.in.OperandType(arg).Kind != mir.Reference && o.storage.Inline > 0 {
			at.report(o, bitwiseCopy, "A `move` closure takes a copy of `%s`, which nothing wipes.", o.name).
				fix("Let the closure borrow `"+o.name+"`.", "let "+o.name+" = &"+o.name+";")
		}
	}
}

// transmute passes over casts to pointers, since that is also how MIR opens a Box.
func (at site) transmute() {
	o, result := at.object(at.s.Args[0]), at.in.PlaceType(at.s.Place)
	if o == nil || result.Kind == mir.Reference || !at.Crate.IsBare(at.Crate.Storage(result)) {
		return
	}
	if at.isWipedHere(program.Key{Local: at.s.Place.Local}) && !o.storage.Wiping {
		return
	}
	at.report(o, bitwiseCopy, "`transmute` copies `%s` into a `%s`, which no drop wipes.", o.name, mir.Short(result.Text)).
		fix("Look at `"+o.name+"` through a reference, or wipe the result.",
			"let words = Zeroizing::new(unsafe { transmute("+o.name+") });")
}

// isGuarded reports whether a place gets wiped by a drop, or later in this function.
func (at site) isGuarded(key program.Key) bool {
	for k := key; ; k = k.Parent() {
		if field := at.in.FieldAt(k); field != nil && len(field.Wipes()) > 0 {
			return true
		}
		if k.Path == "" {
			break
		}
	}
	return at.Crate.Storage(at.in.TypeAt(key)).Wiping || !key.Indirect && at.isWipedHere(key)
}

func (at site) moveOut() {
	// A value that is taken out in order to be wiped counts as a wipe of its place.
	if slices.ContainsFunc(at.in.Accesses(at.s), func(a program.Access) bool { return a.Effect == program.Overwrites && a.Durable }) {
		return
	}
	name := at.in.Call(at.s).Name
	o, key := at.object(at.s.Args[0]), at.key(at.s.Args[0])
	other := program.Key{Local: at.s.Place.Local}
	if name == "swap" && len(at.s.Args) == 2 {
		other = at.key(at.s.Args[1])
		if at.isGuarded(other) {
			o, key, other = at.object(at.s.Args[1]), other, key
		}
	}
	if o == nil || o.storage.Wiping || !at.isGuarded(key) || at.isGuarded(other) || at.feedsWiping() {
		return
	}
	at.report(o, escapingCopy, "`mem::%s` moves the secret out of `%s`, to where nothing wipes it.", name, o.name).
		fix("Give the value to an owner that wipes it.", "Zeroizing::new(mem::take(&mut "+o.name+"))")
}

// feedsWiping reports whether the result of the call goes straight into something that wipes it.
func (at site) feedsWiping() bool {
	to := at.in.Consumer(at.s.Place.Local)
	return to != nil && at.Crate.Storage(at.in.PlaceType(at.in.Destination(to).Place)).Wiping
}

func (at site) growth() {
	arg := at.s.Args[0]
	if strings.HasPrefix(at.in.Call(at.s).Name, "read_") {
		arg = at.s.Args[len(at.s.Args)-1]
	}
	o, key := at.object(arg), at.key(arg)
	if o == nil || !slices.Contains([]string{"Vec", "String"}, o.typ.Name()) || !at.isGuarded(key) || !at.mayHoldData(key) {
		return
	}
	isSame := func(f *Finding) bool { return f.LinkageName == at.in.Name && f.Symbol == o.name && f.Stage == Source }
	if slices.ContainsFunc(at.Findings, isSame) {
		return
	}
	at.report(o, escapingCopy, "`%s` can move `%s` to a larger block, and frees the old one unwiped.", at.in.Call(at.s).Name, o.name).
		fix("Give `"+o.name+"` its full capacity before it holds a secret.", "Zeroizing::new("+o.typ.Name()+"::with_capacity(capacity))")
}

// mayHoldData is false for a variable that was made with a capacity, and for the first filling of one that was made empty.
func (at site) mayHoldData(key program.Key) bool {
	made := at.in.Origin(mir.Operand{Place: mir.Place{Local: key.Local}}, "new", "from")
	switch {
	case key.Indirect || made == nil:
		return true
	case at.in.Calls(made, "with_capacity"):
		return false
	case len(made.Args) > 0 || at.in.InLoop(at.s):
		return true
	}
	for s := range at.in.Statements() {
		if s != at.s && s.Block < at.s.Block && at.in.Calls(s, growers...) && len(s.Args) > 0 && at.key(s.Args[0]) == key {
			return !strings.HasPrefix(at.in.Call(s).Name, "reserve")
		}
	}
	return false
}

// conversion reports a bare copy without a name, of a guarded secret or on the heap. One that has a name is judged along its paths.
func (at site) conversion() {
	if !at.in.Calls(at.s, "to_vec", "to_owned", "to_string", "clone", "into", "from", "format") || len(at.s.Place.Steps) > 0 {
		return
	}
	result, local := at.in.PlaceType(at.s.Place), at.resultLocal()
	storage := at.Crate.Storage(result)
	if !at.Crate.IsBare(storage) || storage.Def != nil || at.in.VariableIn(local) != nil {
		return
	}
	o := at.object(at.s.Args[0])
	if at.in.Calls(at.s, "format") {
		o = at.objectAs(at.s.Args[0], result)
	}
	if o == nil || !o.secret.Sure || !o.secret.Guarded && (!storage.Heap || local == 0) {
		return
	}
	if local == 0 || firstExit(at.in.Walk(program.Route{Key: program.Key{Local: local}}), inState(program.Dirty)) != nil {
		name := at.in.Call(at.s).Name
		at.report(o, escapingCopy, "`%s` copies `%s` into a `%s`, which nothing wipes.", name, o.name, mir.Short(result.Text)).
			fix("Lend `"+o.name+"` by reference, or wrap the copy.", "Zeroizing::new("+at.Crate.Text(at.in.Span(at.s))+")")
	}
}

// resultLocal is where the call's result ends up. format! passes it through a call that does nothing.
func (at site) resultLocal() int {
	if next := at.in.Consumer(at.s.Place.Local); next != nil && at.in.Calls(at.in.Destination(next), "must_use") {
		return at.in.Destination(next).Place.Local
	}
	return at.s.Place.Local
}
