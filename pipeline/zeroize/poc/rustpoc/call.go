package rustpoc

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// argument is one of the function's.
type argument struct {
	name string
	// typ is that of the PoC's variable, and borrow is what the call puts before that.
	typ    *mir.Type
	borrow string
	// standIn is the type that the PoC takes for a generic one. Where it knows none, only a setup can give a value.
	standIn    string
	needsSetup bool
}

func (a argument) slot() string { return a.name + "_slot" }

// taken is the argument as it comes straight from its slot.
func (a argument) taken() string {
	if a.borrow == "" {
		return a.slot() + ".take()"
	}
	return a.borrow + "*" + a.slot() + ".0"
}

func (w *writer) arguments() []argument {
	var all []argument
	for i := range w.function.Params {
		a := argument{name: "argument_" + strconv.Itoa(i+1), typ: w.function.Type(i + 1)}
		if v := w.function.VariableIn(i + 1); v != nil {
			a.name = v.Name
		}
		if a.name == "self" {
			a.name = "this"
		}
		if strings.HasPrefix(a.typ.Text, "&") && !isUnsized(a.typ.Inner()) {
			a.borrow = "&"
			if strings.HasPrefix(a.typ.Text, "&mut ") {
				a.borrow = "&mut "
			}
			a.typ = a.typ.Inner()
		}
		a.standIn = w.standIn(a.typ.Text)
		a.needsSetup = a.standIn == "" && w.isGeneric(a.typ.Text)
		all = append(all, a)
	}
	return all
}

// signature is the function's source up to its body.
func (w *writer) signature() string {
	return w.crate.Source(w.function.Locals[0].Span.File).Text[w.declaration.Start:w.declaration.Body]
}

var standIns = map[string]string{
	"AsRef<[u8]>": "poc::Vec<u8>", "Into<Vec<u8>>": "poc::Vec<u8>", "AsRef<str>": "poc::String", "Into<String>": "poc::String",
}

func (w *writer) standIn(typ string) string {
	for bound, standIn := range standIns {
		if mir.Short(typ) == "impl "+bound || strings.Contains(w.signature(), typ+": "+bound) && w.isGeneric(typ) {
			return standIn
		}
	}
	return ""
}

var word = regexp.MustCompile(`\w+`)

// isGeneric reports whether a type mentions a parameter of the function or of its impl block.
func (w *writer) isGeneric(typ string) bool {
	parameters := []string{"impl", "Self"}
	declared := w.declaration.Generics
	if w.declaration.Impl != nil {
		declared = slices.Concat(declared, w.declaration.Impl.Generics)
	}
	for _, parameter := range declared {
		parameters = append(parameters, word.FindString(strings.TrimPrefix(parameter, "const ")))
	}
	return slices.ContainsFunc(word.FindAllString(typ, -1), func(name string) bool { return slices.Contains(parameters, name) })
}

func (w *writer) callFunction() []string {
	var slots, taken, fills, inputs, missing, links, passed []string
	settlesGenerics := !w.declaration.IsGeneric()
	for _, a := range w.arguments() {
		slot := "let " + a.slot() + " = poc::slot();"
		if a.standIn != "" {
			slot = "let " + a.slot() + " = poc::slot::<" + a.standIn + ">();"
		}
		slots = append(slots, slot)
		taken = append(taken, a.taken())
		passed = append(passed, a.borrow+a.name)
		settlesGenerics = settlesGenerics || w.isGeneric(a.typ.Text)
		if a.needsSetup {
			missing = append(missing, a.name+": "+mir.Short(a.typ.Text))
			links = append(links, a.slot()+".suits(&"+a.name+");")
			continue
		}
		fills = append(fills, w.fill(a.slot()+".0", a.name, a.typ, false))
		inputs = append(inputs, declare(a.name, a.slot()+".take()", a.typ.Text))
	}
	callee := "let callee = " + w.path() + ";"
	if !settlesGenerics {
		missing = append(missing, "callee: "+w.path()+"::<..>")
	}
	// The call that never happens tells the compiler the types of the slots.
	infer := "if false { unsafe { callee(" + strings.Join(taken, ", ") + ") }; }"
	making := slices.Concat(slots, []string{infer}, block("unsafe", fills...), inputs)
	if strings.Contains(w.target.Setup.Statements, "let callee") {
		// The types follow from the callee, so such a setup comes first.
		return slices.Concat(lines(w.target.Setup.Statements), making, links, w.call(passed))
	}
	return w.withSetup(append([]string{callee}, making...), missing, append(links, w.call(passed)...))
}

func (w *writer) call(passed []string) []string {
	call, failed := "callee("+strings.Join(passed, ", ")+")", "false"
	if qualifiers, _, _ := strings.Cut(w.signature(), "fn "); strings.Contains(qualifiers, "async") {
		call = "poc::cancel(" + call + ")"
	} else if w.returnsResult() {
		failed = "result.is_err()"
	}
	return []string{"let result = poc::observe(|| unsafe { " + call + " });", "poc::conclude(" + failed + ")"}
}

func (s *subject) returnsResult() bool {
	return s.function != nil && s.function.Type(0).Name() == "Result"
}

var lifetime = regexp.MustCompile(`'\w+`)

// path names the function from its own module.
func (w *writer) path() string {
	d := w.declaration
	if d.Impl == nil {
		return d.Name
	}
	self := d.Impl.Self
	switch {
	case d.Impl.Trait != "" && (self == "" || len(d.Impl.Generics) > 0):
		return mir.ParseType(d.Impl.Trait).Path + "::" + d.Name
	case d.Impl.Trait != "":
		self += " as " + d.Impl.Trait
	case len(d.Impl.Generics) > 0:
		return mir.ParseType(self).Path + "::" + d.Name
	}
	return "<" + lifetime.ReplaceAllString(self, "'_") + ">::" + d.Name
}
