package program

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// Call is what a call statement calls.
type Call struct {
	mir.Callee
	// Func is its body, if that is in the same crate and does not depend on a generic type.
	Func *Func
}

// IsStandard reports whether the standard library has the function, and not only its trait.
func (c *Call) IsStandard() bool {
	self := c.Self.Referent()
	return c.Func == nil && IsStandard(c.Path) &&
		(self.Kind != mir.Named || IsStandard(self.Path) || self.Path == "str" || IsInteger(self.Path))
}

// UsesEnvOrFiles reports whether the function is one of std::env or std::fs, whose result does not come from its arguments.
func (c *Call) UsesEnvOrFiles() bool {
	return strings.Contains(c.Path, "::env::") || strings.Contains(c.Path, "::fs::")
}

// Call has an empty name for a statement that is no call.
func (f *Func) Call(s *mir.Statement) *Call {
	if s.Kind != mir.Call {
		return &Call{Callee: mir.Callee{Self: &mir.Type{}}}
	}
	if f.calls == nil {
		f.calls = map[*mir.Statement]*Call{}
	}
	call := f.calls[s]
	if call == nil {
		call = &Call{Callee: mir.ParseCallee(s.Name)}
		if !call.IsStandard() || strings.HasPrefix(s.Name, "<") {
			call.Func = f.Crate.resolve(f, s, call.Callee)
		}
		f.calls[s] = call
	}
	return call
}

// Calls reports whether a statement calls a function with one of these names.
func (f *Func) Calls(s *mir.Statement, names ...string) bool {
	return s.Kind == mir.Call && slices.Contains(names, f.Call(s).Name)
}

// resolve looks in this crate for what a function of this or another crate calls.
// A call says Keys::new, and the definition <impl at src/keys.rs:9:1: 9:10>::new, so methods are matched by their types.
func (c *Crate) resolve(caller *Func, s *mir.Statement, callee mir.Callee) *Func {
	c.load()
	var byPath, blanket *mir.Item
	for _, item := range c.byName[callee.Name] {
		m := matcher{from: caller.Crate, to: c}
		switch {
		case len(item.Params) != len(s.Args):
		case item.Name == callee.Path, c != caller.Crate && item.Impl().Line == 0:
			byPath = item
		case item.Impl().Line == 0 || !m.fits(caller, s, item):
		case slices.ContainsFunc(append([]string{item.Result}, item.Params...), m.mentions(callee.Self.Referent())):
			return c.function(item)
		case m.generic && strings.HasPrefix(s.Name, "<") && c == caller.Crate.owner(callee.Path):
			blanket = item
		}
	}
	if blanket != nil {
		return c.function(blanket)
	}
	// The default body of a trait's method says little about a type that is not known.
	if byPath == nil || strings.HasPrefix(s.Name, "<") && caller.Crate.Def(callee.Self) == nil {
		return nil
	}
	return c.function(byPath)
}

// matcher compares the types at a call with those of a definition, which another crate may spell differently.
type matcher struct {
	from, to *Crate
	// generic is set once a parameter of the definition has stood for a type.
	generic bool
}

func (m *matcher) fits(caller *Func, s *mir.Statement, item *mir.Item) bool {
	for i, arg := range s.Args {
		if arg.Constant == "" && !m.same(caller.PlaceType(arg.Place), m.to.Type(item.Params[i])) {
			return false
		}
	}
	return m.same(caller.PlaceType(s.Place), m.to.Type(item.Result))
}

func (m *matcher) same(actual, formal *mir.Type) bool {
	switch {
	case formal.Kind == mir.Opaque || m.to.isParameter(formal):
		m.generic = true
		return true
	case actual.Kind != formal.Kind:
		return false
	case actual.Kind == mir.Named:
		return actual.Path == formal.Path || m.from != m.to && actual.Name() == formal.Name()
	}
	return m.same(actual.Inner(), formal.Inner())
}

func (m *matcher) mentions(self *mir.Type) func(text string) bool {
	var in func(*mir.Type) bool
	in = func(t *mir.Type) bool {
		known := t.Kind != mir.Opaque && !m.to.isParameter(t)
		return known && m.same(self, t) || slices.ContainsFunc(t.Args, in)
	}
	return func(text string) bool { return in(m.to.Type(text)) }
}

// closure returns the body of the closure that a type is or holds, or nil.
func (f *Func) closure(t *mir.Type) *Func {
	_, rest, found := strings.Cut(t.Text, "{closure@")
	place, _, _ := strings.Cut(rest, "}")
	if !found {
		return nil
	}
	// A macro gives the closures of all its expansions one place, but they follow their function in the text.
	items := f.Crate.file.Items
	for _, item := range items[slices.Index(items, f.Item)+1:] {
		if !strings.HasPrefix(item.Name, f.Name+"::") {
			break
		}
		if item.Function && len(item.Params) > 0 && strings.HasSuffix(item.Params[0], "{closure@"+place+"}") {
			return f.Crate.function(item)
		}
	}
	return nil
}
