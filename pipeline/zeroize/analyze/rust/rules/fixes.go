package rules

import (
	"fmt"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// expression is the object as its type's methods, or its function, would spell it.
func (o *object) expression() string {
	if o.field != nil {
		return "self." + o.field.Name
	}
	return o.name
}

func dropAdvice(o *object, hasDrop, isCopy bool) string {
	name := o.field.Def.Name()
	switch {
	case o.storage.Def != nil && len(o.storage.Def.Methods("zeroize")) == 0:
		return fmt.Sprintf("`%s` has no `zeroize`. Add one or turn its crate's on, and call it in the `Drop` of `%s`.",
			o.storage.Def.Name(), name)
	case hasDrop:
		return fmt.Sprintf("Wipe `%s` in the `Drop` of `%s` too, with the `zeroize` crate.", o.field.Name, name)
	case isCopy:
		return fmt.Sprintf("Take `Copy` off `%s`, and give it a `Drop` that wipes `%s` with the `zeroize` crate.", name, o.field.Name)
	}
	return fmt.Sprintf("Give `%s` a `Drop` that wipes `%s` with the `zeroize` crate, or make the field a `Zeroizing<%s>`.",
		name, o.field.Name, mir.Short(o.typ.Text))
}

// implHead repeats the type's generic parameters: impl<const N: usize> Drop for Key<N>
func implHead(trait string, d *program.Def) string {
	declaration := d.Declaration()
	if declaration.Type == nil || len(declaration.Lifetimes)+len(declaration.Generics) == 0 {
		return "impl " + trait + " for " + d.Name()
	}
	params, args := declaration.Parameters()
	return fmt.Sprintf("impl<%s> %s for %s<%s>", params, trait, d.Name(), args)
}

func dropCode(field *program.Field) string {
	wipe := "self." + field.Name + ".zeroize();"
	if field.Variant != "" {
		wipe = fmt.Sprintf("if let Self::%s { %s: secret, .. } = self {\n    secret.zeroize();\n}", field.Variant, field.Name)
	}
	return implHead("Drop", field.Def) + " {\n    fn drop(&mut self) {\n" + indent(wipe, "        ") + "\n    }\n}"
}

func debugCode(d *program.Def) string {
	return implHead("fmt::Debug", d) + " {\n    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {\n" +
		fmt.Sprintf("        f.debug_struct(%q).finish_non_exhaustive()\n    }\n}", d.Name())
}

func indent(code, margin string) string { return margin + strings.ReplaceAll(code, "\n", "\n"+margin) }

// wrapped rewrites the variable's let so that a Zeroizing owns the value from the start.
func (c *checker) wrapped(o *object) string {
	if o.variable == nil {
		return o.name + ".zeroize();"
	}
	span := o.variable.Span
	source := c.Crate.Source(span.File)
	const longest = 160
	if let, ok := source.LetAt(source.Offset(span.Line, span.Column)); ok && let.Pattern == c.Crate.Text(span) && len(let.Value) < longest {
		if let.Type != "" {
			let.Pattern += ": Zeroizing<" + let.Type + ">"
		}
		return fmt.Sprintf("let %s = Zeroizing::new(%s);", let.Pattern, let.Value)
	}
	// Moving an array into a Zeroizing would leave it where it is.
	if o.storage.Inline > 0 && o.function.IsParam(o.variable.Place.Local) {
		return fmt.Sprintf("%s: &%s", o.name, mir.Short(o.typ.Text))
	}
	if o.storage.Inline > 0 {
		return o.name + ".zeroize();"
	}
	return fmt.Sprintf("let %s = Zeroizing::new(%s);", c.Crate.Text(span), o.name)
}

func (c *checker) fixLocal(f *Finding, o *object) {
	code := c.wrapped(o)
	switch {
	case strings.HasPrefix(code, "let "):
		f.fix("Keep `"+o.name+"` in a `zeroize::Zeroizing`, which wipes it on every way out.", code)
	case strings.HasSuffix(code, ";"):
		f.fix("Wipe `"+o.name+"` with the `zeroize` crate on every way out.", code)
	default:
		f.fix("Take `"+o.name+"` by reference, so that the function has no copy to wipe.", code)
	}
}

// boxedFields declares a type's secret arrays anew.
func (c *checker) boxedFields(d *program.Def) string {
	var lines []string
	for _, field := range d.Fields {
		if field.Storage().Inline < c.Crate.MinBytes || c.secrets.OfField(field) == nil && c.isReported(d) {
			continue
		}
		line := "Box<" + mir.Short(field.Type.Text) + ">,"
		if field.Name != strconv.Itoa(field.Index) {
			line = field.Name + ": " + line
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// blank is a value of a type that holds nothing yet.
func blank(t *mir.Type) string {
	switch {
	case t.Name() == "Zeroizing":
		return "Zeroizing::new(" + blank(t.Inner()) + ")"
	case t.Kind == mir.Array:
		return "[" + blank(t.Inner()) + "; " + t.Len + "]"
	case program.IsInteger(t.Path):
		return "0"
	}
	return "<" + mir.Short(t.Text) + ">::default()"
}
