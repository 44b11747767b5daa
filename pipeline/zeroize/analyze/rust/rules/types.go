package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

var (
	unwipedField    = fault{Source, zeroize.MissingSourceZeroize, zeroize.High}
	suppressedDrop  = fault{Source, zeroize.MissingSourceZeroize, zeroize.Critical}
	partialDrop     = fault{Source, zeroize.PartialWipe, zeroize.High}
	conditionalDrop = fault{MIR, zeroize.NotOnAllPaths, zeroize.High}
	copyType        = fault{Source, zeroize.SecretCopy, zeroize.Critical}
	printedField    = fault{Source, zeroize.SecretCopy, zeroize.Low}
	wideCopy        = fault{Source, zeroize.SecretCopy, zeroize.Medium}
	spareCapacity   = fault{Source, zeroize.PartialWipe, zeroize.Medium}
)

func (c *checker) checkType(d *program.Def) {
	var first *object
	for _, field := range d.Fields {
		o := c.fieldObject(field)
		if o == nil {
			continue
		}
		c.Objects = append(c.Objects, c.entry(o))
		c.checkField(o)
		if !o.storage.Wiping || o.storage.Def == nil {
			c.checkPrinting(o)
		}
		if first == nil || o.secret.Sure && !first.secret.Sure {
			first = o
		}
	}
	if first != nil {
		c.checkCopying(first)
	}
}

// fieldObject returns nil for a field without a secret, or with one that is reported at the field's own type.
func (c *checker) fieldObject(field *program.Field) *object {
	storage, secret := field.Storage(), c.secrets.OfField(field)
	storage.Suppressed = storage.Suppressed && !c.isReleased(field)
	if storage.Suppressed && secret == nil {
		secret = c.secrets.OfType(field.Type)
	}
	if secret == nil || !storage.Suppressed && c.isReported(storage.Def) {
		return nil
	}
	// Zeroize on a type that is Copy serves those who keep a secret in it. Most of its values hold none.
	if secret.ByWipe && !secret.Sure && c.cloneOfCopyType(field.Def) != nil {
		return nil
	}
	o := &object{name: field.String(), typ: field.Type, storage: storage, secret: secret, field: field}
	o.file, o.line = field.Def.Declaration().File, field.Line()
	if wipes := field.Wipes(); len(wipes) > 0 {
		o.wipe = cmp.Or(wipes[0].Name, "assignment")
	} else if storage.Wiping && !storage.Suppressed {
		o.wipe = "Drop"
	}
	c.doubtDependencyType(o)
	return o
}

// doubtDependencyType lowers a secret in a dependency's type that offers no wipe. We see only part of such a type, and the
// crate could do little about it.
func (c *checker) doubtDependencyType(o *object) {
	if d := o.storage.Def; d != nil && d.Crate != c.Crate && !o.storage.Wiping && len(d.Methods("zeroize")) == 0 {
		doubted := *o.secret
		doubted.Sure = false
		o.secret = &doubted
	}
}

// isReported reports whether one of the crate's own types has a secret field, at any depth.
func (c *checker) isReported(d *program.Def) bool { return c.hasSecret(d, map[*program.Def]bool{}) }

func (c *checker) hasSecret(d *program.Def, seen map[*program.Def]bool) bool {
	if d == nil || d.Crate != c.Crate || d.Declaration() == nil || seen[d] {
		return false
	}
	seen[d] = true
	return slices.ContainsFunc(d.Fields, func(field *program.Field) bool {
		secret := c.secrets.OfField(field)
		isPlainValue := secret != nil && !secret.Sure && c.cloneOfCopyType(d) != nil
		return secret != nil && !isPlainValue || c.hasSecret(field.Storage().Def, seen)
	})
}

func (c *checker) checkField(o *object) {
	wipes, drop := o.field.Wipes(), o.field.Def.Drop()
	switch {
	case len(wipes) > 0:
		c.checkDropWipes(o, drop, wipes)
	case o.storage.Suppressed:
		c.suppressedField(o)
	case !o.storage.Wiping:
		c.unwipedField(o, drop)
	}
}

// isReleased reports whether any drop of the crate drops a ManuallyDrop field by hand, as the owner of a union has to.
func (c *checker) isReleased(field *program.Field) bool {
	for _, drop := range c.functions {
		isField := func(r program.Region) bool { return drop.FieldAt(r.Key) == field }
		if drop.BaseName() != "drop" {
			continue
		}
		for s := range drop.Statements() {
			releases := drop.Calls(s, "drop", "take", "drop_in_place") && len(s.Args) == 1
			if releases && slices.ContainsFunc(drop.Pointees(s.Args[0]), isField) {
				return true
			}
		}
	}
	return false
}

func (c *checker) suppressedField(o *object) {
	f := c.report(o, suppressedDrop, "`%s` is in a `ManuallyDrop`, so it is never dropped and never wiped.", o.name)
	f.note(zeroize.FromSource, "No drop of `%s` wipes or drops it.", o.field.Def.Name())
	c.quoteType(f, o)
	f.fix("Wipe `"+o.name+"` in its type's `Drop`, or take away the `ManuallyDrop`.", dropCode(o.field))
}

func (c *checker) unwipedField(o *object, drop *program.Func) {
	d := o.field.Def
	holders, wiping := c.holders(o.field)
	public := d.Declaration().Type == nil || d.Declaration().Public
	if holders > 0 && holders == wiping && !public {
		return
	}
	var f *Finding
	if drop != nil && len(drop.Wipes()) > 0 {
		f = c.report(o, partialDrop, "The drop of `%s` wipes other fields, but not `%s`.", d.Name(), o.field.Name)
		for _, w := range drop.Wipes() {
			f.note(zeroize.FromSource, "It wipes `%s` at line %d.", cmp.Or(drop.Spell(w.Key), "another field"), w.Site.Line)
		}
		f.MIR = excerpt(drop, drop.Wipes()[0].At, nil)
	} else {
		f = c.report(o, unwipedField, "`%s` is not wiped when its `%s` is dropped.", o.name, d.Name())
		f.note(zeroize.FromSource, "%s", whyNotDropped(d, drop))
		c.quoteType(f, o)
	}
	if wiping > 0 {
		f.note(zeroize.FromSource, "Of the %d fields that hold a `%s`, the drops of their types wipe %d.", holders, d.Name(), wiping)
	}
	if holders > 0 && holders == wiping {
		f.doubt()
	}
	f.fix(dropAdvice(o, drop != nil, c.cloneOfCopyType(d) != nil), dropCode(o.field))
}

func whyNotDropped(d *program.Def, drop *program.Func) string {
	switch {
	case drop != nil:
		return "The type has a `Drop`, which wipes nothing."
	case len(d.Methods("zeroize")) > 0:
		return "The type has a `zeroize`, but no `Drop` that calls it."
	}
	return "The type has no `Drop`."
}

// holders counts the fields that hold the type of a field, and those of them that a Zeroizing or their own type's drop wipes.
func (c *checker) holders(inner *program.Field) (all, wiping int) {
	for _, d := range c.Crate.Defs() {
		for _, field := range d.Fields {
			if field.Storage().Def != inner.Def {
				continue
			}
			all++
			isWrapped := strings.Contains(field.Type.Text, "Zeroizing<") && inner.HasZeroize()
			if isWrapped || slices.ContainsFunc(field.Wipes(), func(w program.Wipe) bool {
				return d.Drop().FieldAt(w.Key) == inner || strings.Count(w.Path, "/") <= 1
			}) {
				wiping++
			}
		}
	}
	return all, wiping
}

// quoteType shows where the field is filled or, failing that, what is known of it.
func (c *checker) quoteType(f *Finding, o *object) {
	if d := o.field.Def; d.Made != nil {
		f.MIR = excerpt(d.Maker, d.Made, nil)
		return
	}
	f.MIR = &zeroize.Excerpt{Text: "// The crate constructs no " + o.field.Def.Name() + ". The field has the type " + mir.Short(o.typ.Text)}
}

func (c *checker) checkDropWipes(o *object, drop *program.Func, wipes []program.Wipe) {
	d, length := o.field.Def, c.Crate.Length(o.typ)
	var parts []program.Part
	for _, w := range wipes {
		parts = append(parts, w.Part)
	}
	whole := slices.DeleteFunc(slices.Clone(wipes), func(w program.Wipe) bool {
		return w.Limited(length) && drop.FieldAt(w.Key) == o.field && !program.Covers(parts, length)
	})
	always := slices.DeleteFunc(slices.Clone(whole), func(w program.Wipe) bool { return w.Sometimes })
	switch {
	case len(whole) == 0:
		f := c.report(o, partialDrop, "The drop of `%s` wipes only part of `%s`.", d.Name(), o.field.Name)
		f.note(zeroize.FromSource, "At line %d, %s wipes %s.", wipes[0].Site.Line, wiper(wipes[0].How), covered(wipes[0].Part, length))
		f.MIR = excerpt(drop, wipes[0].At, nil)
		f.fix("Wipe the whole of `"+o.name+"`.", dropCode(o.field))
	case len(always) == 0:
		c.conditionalDrop(o, drop, whole[0])
	case !slices.ContainsFunc(always, func(w program.Wipe) bool { return w.Durable }) && !o.storage.Wiping:
		c.plain = append(c.plain, plainWipe{object: o, in: drop, Access: always[0].Access})
	default:
		c.checkSpareCapacity(o, drop, always[0].Access)
	}
}

func (c *checker) conditionalDrop(o *object, drop *program.Func, w program.Wipe) {
	f := c.report(o, conditionalDrop, "The drop of `%s` wipes `%s` on only some of its paths.", o.field.Def.Name(), o.field.Name)
	f.MIR = excerpt(drop, w.At, nil)
	if w.Escape != nil {
		f.note(zeroize.FromCFG, "A path through the drop passes the wipe at line %d by.", w.Site.Line)
		f.Path, f.MIR = c.steps(f, drop, *w.Escape), excerpt(drop, w.Escape.At, w.Escape.Blocks)
	} else {
		f.note(zeroize.FromCFG, "At line %d it calls %s, which can return without wiping.", w.Site.Line, wiper(w.How))
	}
	f.fix("Wipe `"+o.name+"` whatever the condition.", dropCode(o.field))
}

// checkSpareCapacity is for a vector that is wiped as a slice, which ends at its length.
func (c *checker) checkSpareCapacity(o *object, in *program.Func, wipe program.Access) {
	shortened := shortening(in, wipe)
	grows := o.typ.Name() == "Vec" || o.typ.Name() == "String"
	worthReporting := c.wide() || shortened != nil
	wipedByCall := wipe.At.Kind == mir.Call && len(wipe.At.Args) > 0
	if !grows || !worthReporting || !wipedByCall {
		return
	}
	if given := in.OperandType(wipe.At.Args[0]).Referent(); given.Path == o.typ.Path || in.Call(wipe.At).Func != nil {
		return
	}
	f := c.report(o, spareCapacity, "`%s` is wiped up to its length, so what it held beyond that stays.", o.name)
	f.note(zeroize.FromSource, "The wipe at line %d is given a slice or its elements, and not the `%s`.", wipe.Site.Line, o.typ.Name())
	f.MIR = excerpt(in, wipe.At, nil)
	if shortened == nil {
		f.doubt()
	} else {
		f.note(zeroize.FromSource, "`%s` at line %d has shortened it.", in.Call(shortened).Name, in.Span(shortened).Line)
	}
	f.fix("Call `zeroize` on the `"+o.typ.Name()+"` itself, which wipes its whole capacity.", o.expression()+".zeroize();")
}

// shortening returns a call that cuts a vector short before its wipe, or nil.
func shortening(in *program.Func, wipe program.Access) *mir.Statement {
	for s := range in.Statements() {
		if s.Block < wipe.At.Block && in.Calls(s, "clear", "truncate") && len(s.Args) > 0 && in.Call(s).IsStandard() &&
			slices.ContainsFunc(in.Pointees(s.Args[0]), func(r program.Region) bool { return r.Key == wipe.Key }) {
			return s
		}
	}
	return nil
}

var derivesCopy = regexp.MustCompile(`derive\([^)]*\bCopy\b`)

// cloneOfCopyType returns the type's clone if the type is Copy, and else nil.
func (c *checker) cloneOfCopyType(d *program.Def) *program.Func {
	declared := d.Declaration()
	derived := declared != nil && declared.Type != nil && derivesCopy.MatchString(declared.Attributes)
	for _, clone := range d.Methods("clone") {
		for s := range clone.Statements() {
			// _0 = copy (*_1)
			copiesAll := s.Kind == mir.Use && s.Place.Local == 0 && s.Args[0].Place.Local == 1 && len(s.Args[0].Place.Steps) == 1
			if copiesAll || derived {
				return clone
			}
		}
	}
	return nil
}

func (c *checker) checkCopying(o *object) {
	d := o.field.Def
	if clone := c.cloneOfCopyType(d); clone != nil && o.secret.Sure {
		f := c.report(o, copyType, "`%s` is `Copy`, so every assignment leaves a copy of its secret, and it can have no `Drop`.", d.Name())
		f.note(zeroize.FromSource, "Its `clone` copies it whole.")
		f.MIR = excerpt(clone, clone.Blocks[0].Statements[0], nil)
		f.fix("Take `Copy` off `"+d.Name()+"`, and give it a wiping `Drop`.", dropCode(o.field))
	} else if clones := d.Methods("clone"); len(clones) > 0 && c.wide() {
		f := c.report(o, wideCopy, "`%s` is `Clone`, so its secret can be copied freely.", d.Name())
		f.MIR = excerpt(clones[0], clones[0].Blocks[0].Last(), nil)
		f.doubt()
		f.fix("Take `Clone` off `"+d.Name()+"`, and share it by reference or in an `Arc`.", "Arc<"+d.Name()+">")
	}
}

// checkPrinting reports a Debug or a Serialize that reads the field.
func (c *checker) checkPrinting(o *object) {
	d := o.field.Def
	for _, method := range slices.Concat(d.Methods("fmt"), d.Methods("serialize")) {
		head := method.ImplHead()
		isDebug, isSerialize := strings.Contains(head, "Debug"), strings.Contains(head, "Serialize")
		s := reader(method, o.field)
		if !isDebug && !isSerialize || s == nil || !o.secret.Sure || strings.Contains(o.typ.Path, "secrecy::") {
			continue
		}
		if isDebug {
			f := c.report(o, printedField, "The `Debug` of `%s` prints `%s`.", d.Name(), o.field.Name)
			f.MIR, f.Function = excerpt(method, s, nil), method.Title()
			f.fix("Write a `Debug` that leaves `"+o.field.Name+"` out.", debugCode(d))
		} else {
			f := c.report(o, printedField, "The `Serialize` of `%s` writes `%s` to buffers that nothing wipes.", d.Name(), o.field.Name)
			f.MIR, f.Function = excerpt(method, s, nil), method.Title()
			f.fix("Skip the field, or wipe whatever it is serialised into.", "#[serde(skip)]\n"+o.field.Name+": "+mir.Short(o.typ.Text)+",")
		}
	}
}

// reader returns a call in a method that reads a field of self, or nil.
func reader(method *program.Func, field *program.Field) *mir.Statement {
	for s := range method.Statements() {
		if s.Kind == mir.Call && slices.ContainsFunc(method.Accesses(s), func(a program.Access) bool {
			return a.Effect == program.Reads && method.FieldAt(a.Key) == field
		}) {
			return s
		}
	}
	return nil
}
