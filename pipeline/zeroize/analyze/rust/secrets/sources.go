package secrets

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// seed marks the variables that are sources.
func (fl *flow) seed() {
	wipes := fl.deliberateWipes()
	for _, v := range fl.fn.Variables {
		key := fl.fn.KeyOf(v)
		if fl.fn.VariableAt(key) == nil {
			continue
		}
		if secret := fl.judgeVariable(v, fl.fn.PlaceType(v.Place)); secret != nil {
			secret.Place = v.Name
			secret.Function, secret.Span = fl.fn, v.Span
			secret.password = fl.of(v.Name).password
			secret.localOnly = fl.fn.IsParam(v.Place.Local)
			secret.Guarded = secret.Guarded || slices.ContainsFunc(wipes, func(a program.Access) bool { return a.Key == key })
			fl.hold(key, secret)
		}
	}
	for _, a := range wipes {
		place := fl.fn.Spell(a.Key)
		if place == "" {
			continue
		}
		if a.Path != "" && fl.fn.VariableAt(a.Key) == nil && !slices.Contains(fl.wipedParts, a.Key) {
			fl.wipedParts = append(fl.wipedParts, a.Key)
		}
		fl.hold(a.Key, &Secret{
			Place: place, Function: fl.fn, Span: a.Site, Reason: "the code wipes it",
			Sure: !fl.of(place).public, Guarded: true, ByWipe: true, localOnly: true,
		})
	}
}

func (fl *flow) judgeVariable(v mir.Variable, t *mir.Type) *Secret {
	word, typeWord := fl.of(v.Name).word, fl.of(typeName(t)).word
	storage := fl.crate.Storage(t.Referent())
	switch {
	case !fl.carries(t):
		return nil
	case fl.isMarkedVariable(v):
		return &Secret{Reason: "its declaration has a marker", Sure: true, Marked: true, Guarded: storage.Wiping}
	case word != "" && !fl.isLookupKey(v) && !isScalar(t.Referent()):
		sure := fl.isSure(v.Name, t) && (word != "key" || !fl.of(fl.fn.BaseName()).verifies)
		return &Secret{Reason: fmt.Sprintf("its name has the word `%s`", word), Sure: sure, Guarded: storage.Wiping}
	case fl.wiped[Object(fl.fn.Title(), v.Name)]:
		return &Secret{Reason: "a build with another feature wipes it", Sure: true, ByWipe: true}
	case storage.Def != nil && storage.Def.Crate == fl.crate:
		// Its fields speak for themselves.
		return nil
	case storage.Wiping:
		return &Secret{Reason: "its type wipes it", Sure: true, Guarded: true}
	case typeWord != "" && !fl.of(v.Name).public && !fl.of(fl.fn.BaseName()).verifies:
		return &Secret{Reason: fmt.Sprintf("its type's name has the word `%s`", typeWord)}
	}
	return fl.byFunctionName(v, t)
}

// byFunctionName is for the only buffer that a function such as set_key is given.
func (fl *flow) byFunctionName(v mir.Variable, t *mir.Type) *Secret {
	isBytes := func(text string) bool { return strings.HasPrefix(text, "&[u8") }
	word := fl.of(fl.fn.BaseName()).word
	if word == "" || !fl.fn.IsParam(v.Place.Local) || !isBytes(t.Text) || fl.of(v.Name).public {
		return nil
	}
	if len(slices.DeleteFunc(slices.Clone(fl.fn.Params), func(param string) bool { return !isBytes(param) })) > 1 {
		return nil
	}
	return &Secret{Reason: fmt.Sprintf("it is what `%s` takes, whose name has the word `%s`", fl.fn.Title(), word)}
}

func isScalar(t *mir.Type) bool { return program.IsInteger(t.Path) }

func (fl *flow) isMarkedVariable(v mir.Variable) bool {
	line := fl.crate.Source(v.Span.File).Line(v.Span.Line)
	return fl.judge.Marked(names.Declaration{Name: v.Name, Line: line, Parameter: fl.fn.IsParam(v.Place.Local)})
}

// isLookupKey reports whether a variable named key is used as that of a map.
func (fl *flow) isLookupKey(v mir.Variable) bool {
	if fl.of(v.Name).word != "key" {
		return false
	}
	for s := range fl.fn.Statements() {
		if len(s.Args) < 2 || !fl.fn.Calls(s, table.Lookups...) ||
			!names.Has(typeName(fl.fn.OperandType(s.Args[0])), []string{"map", "set"}) {
			continue
		}
		for arg, depth := s.Args[1], 0; depth < 6 && arg.Constant == ""; depth++ {
			origin := fl.fn.Definition(arg)
			if arg.Place.Local == v.Place.Local {
				return true
			}
			if origin == nil || len(origin.Args) == 0 {
				break
			}
			arg = origin.Args[0]
		}
	}
	return false
}

// deliberateWipes are those of the function's own variables that show an intent. Zeros that are read afterwards do not,
// and nor do those that a function such as reset leaves in passing.
func (fl *flow) deliberateWipes() []program.Access {
	return slices.DeleteFunc(fl.fn.WipesMade(), func(a program.Access) bool {
		switch {
		case a.Indirect && !fl.fn.IsCoroutine():
			return true
		case a.Durable && (fl.IsWipe(a.Name) || strings.Contains(a.Name, "volatile") || a.Name == "for_each" || program.IsClearing(a.Name)):
			return false
		case a.Durable || a.Path != "" && fl.fn.VariableAt(a.Key) == nil || fl.crate.Storage(fl.fn.TypeAt(a.Key)).Def != nil:
			return true
		}
		walk := fl.fn.Walk(program.Route{Key: a.Key})
		return walk.Wiped || !slices.ContainsFunc(walk.Exits, func(e program.Exit) bool { return e.State == program.PlainlyWiped })
	})
}

// inferBackward marks what is passed as a sensitive parameter, or stored in a sensitive field.
func (fl *flow) inferBackward() {
	for s := range fl.fn.Statements() {
		callee := fl.fn.Call(s).Func
		fields := fl.fn.FieldsOf(s)
		for i, arg := range s.Args {
			switch {
			case callee != nil && !fl.of(callee.BaseName()).verifies && !slices.Contains(table.Lookups, callee.BaseName()):
				param := callee.VariableIn(i + 1)
				if param != nil && fl.of(param.Name).word != "" && fl.isSure(param.Name, callee.Type(i+1)) {
					fl.suspect(s, arg, fmt.Sprintf("it is passed to `%s` as `%s`", callee.Title(), param.Name))
				}
			case fields != nil && fl.source(fields[i]).rank() == sureSecret:
				fl.suspect(s, arg, fmt.Sprintf("it is stored in `%s`", fields[i]))
			}
		}
	}
}

func (fl *flow) suspect(s *mir.Statement, arg mir.Operand, reason string) {
	regions := fl.fn.Pointees(arg)
	if origin := fl.fn.Definition(arg); origin != nil && origin.Kind == mir.Use && origin.Args[0].Constant == "" {
		regions = append(regions, fl.fn.Regions(origin.Args[0].Place)...)
	}
	for _, r := range regions {
		if place := fl.fn.Spell(r.Key); place != "" && r.Path == "" && !r.Indirect && !fl.of(place).public && fl.held[r.Key] == nil {
			fl.hold(r.Key, &Secret{Place: place, Function: fl.fn, Span: fl.fn.Span(s), Reason: reason, localOnly: true})
		}
	}
}

// verdict says whether a variable holds a secret, once the flow is complete.
func (fl *flow) verdict(key program.Key) *Secret {
	secret := fl.within(key)
	name := fl.fn.Spell(key)
	switch {
	case secret != nil && (secret.Sure || !fl.published[key]):
		return secret
	case fl.wide && len(fl.order) > 0 && !fl.of(name).public:
		return &Secret{Place: name, Reason: "`wide_search` takes every buffer in a function with a secret for one"}
	}
	return fl.OfType(fl.fn.TypeAt(key))
}
