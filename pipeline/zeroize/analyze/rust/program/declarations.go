package program

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"auditdesk/model/wording"
	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

// Declaration is where a type stands in the source.
type Declaration struct {
	File string
	Line int
	// Type is nil for one that a macro declares. Line is then where the macro is given its name.
	*rustsrc.Type
}

// Declaration returns nil for a type that is in none of the crate's readable files.
func (d *Def) Declaration() *Declaration {
	if !d.searched {
		d.declaration, d.searched = d.findDeclaration(), true
	}
	return d.declaration
}

// findDeclaration takes, of the files that have the name, the one whose module fits the type's path best.
func (d *Def) findDeclaration() (best *Declaration) {
	segments := mir.Segments(d.Path)
	module, bestFit := segments[:len(segments)-1], -1
	consider := func(found *Declaration, inline []string, bonus int) {
		in := slices.Concat(d.Crate.moduleOf(found.File), inline)
		fit := bonus
		if slices.Equal(in, module) {
			fit += 4
		} else if len(in) < len(module) && slices.Equal(in, module[:len(in)]) {
			fit += 2
		}
		if fit > bestFit {
			best, bestFit = found, fit
		}
	}
	for _, file := range d.Crate.Files {
		source := d.Crate.Source(file)
		if source == nil || !strings.Contains(source.Text, d.Name()) {
			continue
		}
		for _, t := range source.Types {
			if t.Name == d.Name() {
				consider(&Declaration{File: file, Line: t.Line, Type: t}, t.Modules, 1)
			}
		}
		if line := source.Mention(d.Name()); line > 0 {
			consider(&Declaration{File: file, Line: line}, nil, 0)
		}
	}
	return best
}

// moduleOf gives a file the path that it has by convention: src/kdf/mod.rs is kdf.
func (c *Crate) moduleOf(file string) []string {
	name, inside := strings.CutPrefix(filepath.ToSlash(file), path.Dir(filepath.ToSlash(c.Files[0]))+"/")
	if file == c.Files[0] || !inside && path.IsAbs(name) {
		return nil
	}
	return strings.Split(strings.TrimSuffix(strings.TrimSuffix(name, ".rs"), "/mod"), "/")
}

// Behind returns the place behind the declaration, where code has the type and its private fields in scope.
func (d *Def) Behind() (file string, offset int) {
	found := d.Declaration()
	if found.Type == nil || found.InMacro {
		return found.File, len(d.Crate.Source(found.File).Text)
	}
	return found.File, found.End
}

// Instance spells the type for that place, with 32 for each generic length. It fails for one that is generic over a type.
func (d *Def) Instance() (typ string, ok bool) {
	found := d.Declaration()
	if found.Type == nil || len(found.Lifetimes)+len(found.Generics) == 0 {
		return d.Name(), true
	}
	args := slices.Repeat([]string{"'static"}, len(found.Lifetimes))
	for _, param := range found.Generics {
		switch _, preset, hasDefault := strings.Cut(param, " = "); {
		case hasDefault:
			args = append(args, preset)
		case strings.HasPrefix(param, "const ") && strings.HasSuffix(param, "usize"):
			args = append(args, strconv.Itoa(guessedLength))
		default:
			return "", false
		}
	}
	return d.Name() + "<" + strings.Join(args, ", ") + ">", true
}

// Source returns the field as its type declares it, or nil.
func (f *Field) Source() *rustsrc.Field {
	d := f.Def.Declaration()
	if d == nil || d.Type == nil {
		return nil
	}
	byName := func(s rustsrc.Field) bool { return s.Variant == f.Variant && s.Name == f.Name }
	if i := slices.IndexFunc(d.Fields, byName); i >= 0 {
		return &d.Fields[i]
	}
	// A field under a #[cfg] may shift the numbers.
	for i, s := range d.Fields {
		if strings.Contains(s.Attributes, "cfg(") {
			break
		}
		if s.Variant == f.Variant && s.Index == f.Index {
			return &d.Fields[i]
		}
	}
	return nil
}

// Line is that of the field or, for a type that a macro declares, of the type. The type has to have a Declaration.
func (f *Field) Line() int {
	if source := f.Source(); source != nil {
		return source.Line
	}
	return f.Def.Declaration().Line
}

// addUnused completes the types from the source: a struct that the crate never constructs, or a field that it never
// touches, leaves no trace in MIR.
func (c *Crate) addUnused() {
	declared := map[*rustsrc.Type]*Def{}
	for _, d := range c.Defs() {
		if found := d.Declaration(); found != nil && found.Type != nil {
			declared[found.Type] = d
			// A macro may declare several types in one place.
			d.complete(found.Type)
		}
	}
	for _, file := range c.Files {
		source := c.Source(file)
		if source == nil {
			continue
		}
		for _, t := range source.Types {
			d := declared[t]
			if d == nil && !t.Conditional && !t.InMacro {
				d = c.own(c.Type(strings.Join(slices.Concat(c.moduleOf(file), t.Modules, []string{t.Name}), "::")))
			}
			if d != nil {
				d.declaration, d.searched = &Declaration{File: file, Line: t.Line, Type: t}, true
				d.complete(t)
			}
		}
	}
}

func (d *Def) complete(t *rustsrc.Type) {
	for _, s := range t.Fields {
		if strings.Contains(s.Attributes, "cfg(") || strings.HasPrefix(s.Name, "$") || strings.HasPrefix(s.Variant, "$") {
			return
		}
		f := d.add(s.Variant, s.Index)
		f.Name = s.Name
		if f.Type.Text == "" {
			f.Type = d.Crate.Type(s.Type)
		}
	}
}

// ImplHead is the source that opens the function's impl block, such as "impl Drop for Keys", or the name of its derive.
func (f *Func) ImplHead() string { return wording.OneLine(f.Crate.Text(f.Impl())) }

// Declaration returns the function in the source, or nil. That of a closure is the one around it.
func (f *Func) Declaration() *rustsrc.Function {
	span := f.Locals[0].Span
	source := f.Crate.Source(span.File)
	if source == nil {
		return nil
	}
	return source.FunctionAt(source.Offset(span.Line, span.Column))
}

// Title is what a reader calls the function: Keys::derive, or expand. It has no line in it, so it lasts through edits.
func (f *Func) Title() string {
	name := f.Name
	for strings.HasSuffix(name, "}") && strings.Contains(name, "::{") {
		name = name[:strings.LastIndex(name, "::{")]
	}
	base := name[strings.LastIndex(name, ":")+1:]
	if f.Impl().Line == 0 {
		return base
	}
	if d := f.Declaration(); d != nil && d.Impl != nil && !strings.Contains(d.Impl.Self, "$") {
		return strings.TrimPrefix(mir.ParseType(d.Impl.Self).Referent().Name()+"::"+base, "::")
	}
	for _, text := range append(slices.Clone(f.Params), f.Result) {
		for t := f.Crate.Type(text); t.Text != ""; t = t.Inner() {
			if d := f.Crate.Def(t); d != nil && d.Crate == f.Crate {
				return d.Name() + "::" + base
			}
		}
	}
	return base
}

// IsWritten tells a variable of the source from one that the compiler made up, such as the val of a `?`.
func (f *Func) IsWritten(v mir.Variable) bool {
	words := strings.Fields(f.Crate.Text(v.Span))
	if len(words) == 0 {
		return false
	}
	last := strings.TrimPrefix(strings.TrimPrefix(words[len(words)-1], "&"), "r#")
	return last == strings.TrimPrefix(v.Name, "r#") || strings.HasPrefix(last, "$")
}
