package secrets

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// flow is where secrets go in one function. The order of its statements is ignored.
type flow struct {
	*Finder
	fn *program.Func
	// summary is set where it follows one parameter, whatever that holds, and no source.
	summary bool

	held map[program.Key]*Secret
	// order has the keys of held as they were found, and byLocal the same for each local.
	order   []program.Key
	byLocal map[int][]program.Key
	changed bool
	// stores are the fields of the crate's types that get a secret.
	stores []store
	// published are the places that are copied into a public one.
	published map[program.Key]bool
	// wipedParts are fields of variables that the function wipes on their own.
	wipedParts []program.Key
}

type store struct {
	field *program.Field
	*Secret
}

// parameter is one of a function, counted from 1.
type parameter struct {
	fn     *program.Func
	number int
}

func (f *Finder) newFlow(fn *program.Func) *flow {
	return &flow{Finder: f, fn: fn, held: map[program.Key]*Secret{}, byLocal: map[int][]program.Key{}, published: map[program.Key]bool{}}
}

// flowOf follows a function's own sources. In a recursive call it returns what is known so far.
func (f *Finder) flowOf(fn *program.Func) *flow {
	fl := f.flows[fn]
	if fl == nil {
		fl = f.newFlow(fn)
		f.flows[fn] = fl
		fl.seed()
		fl.spread()
		fl.inferBackward()
	}
	return fl
}

// summaryOf follows one parameter.
func (f *Finder) summaryOf(p parameter) *flow {
	fl := f.summaries[p]
	if fl == nil {
		fl = f.newFlow(p.fn)
		f.summaries[p], fl.summary = fl, true
		if v := p.fn.VariableIn(p.number); v == nil || !f.of(v.Name).public {
			fl.hold(program.Key{Local: p.number}, &Secret{Sure: true})
			fl.hold(program.Key{Local: p.number, Indirect: true}, &Secret{Sure: true})
			fl.spread()
		}
	}
	return fl
}

func (fl *flow) hold(key program.Key, secret *Secret) {
	old := fl.held[key]
	if secret.rank() <= old.rank() {
		return
	}
	if old == nil {
		fl.order, fl.byLocal[key.Local] = append(fl.order, key), append(fl.byLocal[key.Local], key)
	}
	fl.held[key], fl.changed = secret, true
}

// spread ends because a place only ever gets surer.
func (fl *flow) spread() {
	for fl.changed = true; fl.changed; {
		fl.changed = false
		for s := range fl.fn.Statements() {
			switch {
			case fl.fn.Blocks[s.Block].Cleanup:
			case s.Kind == mir.Call:
				fl.call(s)
			case s.Assigns() && s.Kind != mir.Discriminant:
				fl.assignment(s)
			}
		}
	}
}

// within returns the surest secret in a place, or in a part of it.
func (fl *flow) within(key program.Key) (secret *Secret) {
	for _, other := range fl.byLocal[key.Local] {
		if key.Holds(other) {
			secret = surer(secret, fl.held[other])
		}
	}
	return secret
}

// read returns the secret in a place: its own, that of a field on the way to it, or that of the whole which it is part of.
func (fl *flow) read(key program.Key) *Secret {
	secret := fl.within(key)
	for ; key.Path != ""; key = key.Parent() {
		field := fl.fn.FieldAt(key)
		if field != nil {
			if source := fl.source(field); source != nil && !fl.summary {
				return surer(secret, source)
			}
			// The other fields of a type with a secret are not that secret.
			if !fl.mayHoldSecret(field) && field.Type.Kind != mir.Reference || fl.source(field) == nil && fl.hasSource(field.Def) {
				return secret
			}
		}
		if whole := fl.held[key.Parent()]; whole != nil && secret == nil {
			// The secret may lie in another part.
			secret = whole.doubted()
		}
	}
	return secret
}

func (f *Finder) hasSource(d *program.Def) bool {
	return slices.ContainsFunc(d.Fields, func(field *program.Field) bool { return f.source(field) != nil })
}

// operand returns the secret that an operand is or points to.
func (fl *flow) operand(arg mir.Operand) (secret *Secret) {
	if arg.Constant != "" {
		return nil
	}
	for _, r := range fl.fn.Regions(arg.Place) {
		secret = surer(secret, fl.read(r.Key))
	}
	// A value that has data of its own need not hold what it borrows.
	ownsData := fl.crate.Owns(fl.crate.Storage(fl.fn.OperandType(arg)))
	for _, r := range fl.fn.Reach(arg) {
		borrowed := fl.read(r.Key)
		if borrowed != nil && ownsData {
			borrowed = borrowed.doubted()
		}
		secret = surer(secret, borrowed)
	}
	// A reference that is named as a secret points to one.
	if !slices.ContainsFunc(arg.Place.Steps, func(s mir.Step) bool { return s.Kind == mir.Field }) {
		secret = surer(secret, fl.held[program.Key{Local: arg.Place.Local}])
	}
	return secret
}

// carries reports whether a value of a type can hold a secret. Lengths, flags and types with public names cannot.
func (f *Finder) carries(t *mir.Type) bool {
	for t.Kind == mir.Reference || len(t.Args) > 0 && (t.Name() == "Option" || t.Name() == "Result") {
		t = t.Inner()
	}
	return !slices.Contains([]string{"usize", "isize", "bool", "()", "!", "f32", "f64"}, t.Text) &&
		!strings.Contains(t.Path, "::Range") && !f.of(typeName(t)).publicIfStored
}

// transfer is how a statement passes a secret on.
type transfer struct {
	at      *mir.Statement
	from    *Secret
	mixed   bool
	assumed bool
	// by is the function that is called for it, or "".
	by string
}

func (t transfer) step(fl *flow, place string) *Secret {
	next := *t.from
	next.From = t.from
	next.Place = place
	next.Function, next.Span = fl.fn, fl.fn.Span(t.at)
	next.Mixed = t.from.Mixed || t.mixed
	next.Sure = t.from.Sure && !t.mixed
	next.Assumed = t.assumed
	next.Marked, next.ByWipe = false, false
	switch name := t.from.Name(); {
	case t.by != "" && t.mixed:
		next.Reason = fmt.Sprintf("`%s` mixes `%s` into it", t.by, name)
	case t.by != "":
		next.Reason = fmt.Sprintf("`%s` copies `%s` into it", t.by, name)
	case t.mixed:
		next.Reason = fmt.Sprintf("it is computed from `%s`", name)
	case t.from.Place == "" && t.from.From != nil:
		// What filled the temporary has filled this.
		next.Reason, next.Assumed = t.from.Reason, t.from.Assumed
	case t.from.Place == "" && t.from.Reason != "":
		next.Reason, next.From = t.from.Reason, nil
	default:
		next.Reason = fmt.Sprintf("`%s` is copied into it", name)
	}
	return &next
}

func (fl *flow) write(regions []program.Region, t transfer) {
	for _, r := range regions {
		rank := t.from.rank()
		if t.mixed {
			rank = mixedSecret
		}
		if rank <= fl.held[r.Key].rank() {
			continue
		}
		if fl.isPublicPlace(r.Key) && !fl.keepsPassword(r.Key, t) {
			fl.publish(t)
			continue
		}
		place := fl.fn.Spell(r.Key)
		// A reference or a number is only a step on the way.
		if typ := fl.fn.TypeAt(r.Key); !r.Indirect && (typ.Kind == mir.Reference || isScalar(typ)) {
			place = ""
		}
		fl.hold(r.Key, t.step(fl, place))
		if field := fl.fn.FieldAt(r.Key); field != nil {
			fl.store(field, t.step(fl, field.String()))
		}
	}
}

func (fl *flow) store(field *program.Field, secret *Secret) {
	if !slices.ContainsFunc(fl.stores, func(s store) bool { return s.field == field }) {
		fl.stores = append(fl.stores, store{field, secret})
	}
}

// isPublicPlace reports whether a place, or a whole that it is part of, has a public name or type.
func (fl *flow) isPublicPlace(key program.Key) bool {
	if !fl.carries(fl.fn.TypeAt(key)) {
		return true
	}
	for ; key.Path != "" && fl.fn.VariableAt(key) == nil; key = key.Parent() {
		if field := fl.fn.FieldAt(key); field != nil && fl.of(field.Name).publicIfStored {
			return true
		}
	}
	v := fl.fn.VariableAt(key)
	return v != nil && fl.of(v.Name).public
}

// keepsPassword reports whether a password is copied into a variable with a name such as salt, which does not make it public.
func (fl *flow) keepsPassword(key program.Key, t transfer) bool {
	v := fl.fn.VariableAt(key)
	return v != nil && fl.of(v.Name).input && t.from.password && t.from.Sure && !t.mixed && fl.carries(fl.fn.TypeAt(key))
}

// publish notes the variables that a statement copies into a public place.
func (fl *flow) publish(t transfer) {
	for _, arg := range t.at.Args {
		if t.mixed || arg.Constant != "" || !fl.fn.Calls(t.at, "copy_from_slice", "extend_from_slice", "clone_from_slice") {
			continue
		}
		for _, r := range fl.fn.Pointees(arg) {
			fl.published[r.Key] = fl.published[r.Key] || r.Shared && !r.Limited(-1)
		}
	}
}

func (fl *flow) assignment(s *mir.Statement) {
	if !fl.carries(fl.fn.PlaceType(s.Place)) {
		return
	}
	fields, variables := fl.fn.FieldsOf(s), 0
	var secret *Secret
	for i, arg := range s.Args {
		if arg.Constant != "" {
			continue
		}
		variables++
		in := fl.operand(arg)
		if in != nil && fields != nil {
			fl.store(fields[i], transfer{at: s, from: in}.step(fl, fields[i].String()))
			if fl.of(fields[i].Name).publicIfStored {
				continue
			}
		}
		secret = surer(secret, in)
	}
	if secret != nil {
		fl.write(fl.fn.Regions(s.Place), transfer{at: s, from: secret, mixed: s.Kind == mir.Operator && variables > 1})
	}
}
