package rules

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// checkWide has the rules about single statements that only wide_search asks for.
func (at site) checkWide() {
	if at.in.Calls(at.s, "uninitialized") {
		at.uninitialised()
	}
	fields := at.in.FieldsOf(at.s)
	for i, arg := range at.s.Args {
		if at.s.Kind != mir.Call && fields == nil {
			return
		}
		o := at.object(arg)
		if o == nil && at.in.OperandType(arg).Kind == mir.Reference && at.in.OperandType(arg).Text[0] == '*' {
			o = at.pointee(arg)
		}
		if o == nil || !o.secret.Sure {
			continue
		}
		if fields == nil {
			at.wideCall(o, arg)
		} else if at.secrets.OfField(fields[i]) != nil && len(fields[i].Wipes()) == 0 && !o.storage.Wiping && o.secret.Guarded {
			at.doubtful(o, "`%s` is moved into `%s`, which nothing wipes.", o.name, fields[i]).
				fix("Make the field wipe itself.", fields[i].Name+": Zeroizing<"+mir.Short(o.typ.Text)+">,")
		}
	}
}

// pointee is object for a raw pointer, whose type does not say how much lies behind it.
func (at site) pointee(arg mir.Operand) *object {
	key, span := at.key(arg), at.in.Span(at.s)
	secret := at.secrets.In(at.in, arg)
	if secret == nil || at.in.Spell(key) == "" {
		return nil
	}
	typ := at.in.TypeAt(key)
	return &object{
		name: at.in.Spell(key), typ: typ, storage: at.Crate.Storage(typ), secret: secret,
		function: at.in, file: span.File, line: span.Line,
	}
}

func (at site) doubtful(o *object, format string, args ...any) *Finding {
	f := at.report(o, wideCopy, format, args...)
	f.doubt()
	return f
}

func (at site) wideCall(o *object, arg mir.Operand) {
	call, typ := at.in.Call(at.s), at.in.OperandType(arg)
	switch {
	case strings.HasPrefix(call.Name, "from_raw_parts"):
		at.doubtful(o, "`%s` makes a second way to `%s`, which can outlive its wipe.", call.Name, o.name).
			fix("Borrow `"+o.name+"` in safe code.", "&"+o.name+"[..]")
	case call.Func == nil && !program.IsStandard(call.Path) && typ.Text[0] == '*' && !at.Crate.IsWipe(call.Name):
		at.doubtful(o, "`%s` is passed to the foreign function `%s`, which may keep a copy.", o.name, call.Name).
			fix("Check that `"+call.Name+"` wipes what it copies of `"+o.name+"`.", "")
	case call.Func != nil && typ.Kind != mir.Reference && o.storage.Inline > 0:
		at.doubtful(o, "`%s` is passed to `%s` by value, which copies it.", o.name, call.Name).
			fix("Pass `"+o.name+"` by reference.", call.Name+"(&"+o.name+")")
	}
}

func (at site) uninitialised() {
	for _, local := range at.secrets.Locals(at.in) {
		if slices.ContainsFunc(at.in.Regions(at.s.Place), func(r program.Region) bool { return r.Key == local.Key }) {
			o := at.localObject(at.in, local)
			f := at.report(o, uninitialised, "`%s` starts as `mem::uninitialized`, so it may hold an earlier secret.", o.name)
			f.doubt()
			f.fix("Start from zeros.", "let mut "+o.name+": "+mir.Short(o.typ.Text)+" = Default::default();")
		}
	}
}
