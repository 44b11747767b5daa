package rustpoc

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// maxTypes bounds the crate's own types that a PoC makes. Any further one gets its default, or zeros.
const maxTypes = 24

// need has the PoC implement Make for those of the crate's types that a type mentions.
func (w *writer) need(t *mir.Type) {
	if d := w.crate.Def(t); d != nil && d.Crate == w.crate && !slices.Contains(w.types, d) && len(w.types) < maxTypes && canMake(d) {
		w.types = append(w.types, d)
	}
	for _, arg := range t.Args {
		w.need(arg)
	}
}

func canMake(d *program.Def) bool {
	if d.Declaration() == nil || len(d.Fields) == 0 {
		return false
	}
	_, isConcrete := d.Instance()
	return isConcrete && !slices.ContainsFunc(d.Fields, func(f *program.Field) bool { return isUnsized(f.Type) })
}

func isUnsized(t *mir.Type) bool {
	return t.Kind == mir.Slice || t.Path == "str" || strings.HasPrefix(t.Text, "dyn ") || t.Name() == "Path" || t.Name() == "CStr"
}

// addMakers writes a site for each needed type. One may need further ones.
func (w *writer) addMakers() {
	for len(w.sites) <= len(w.types) {
		d := w.types[len(w.sites)-1]
		typ, _ := d.Instance()
		body := w.makeStruct(d)
		if d.Fields[0].Variant != "" {
			body = w.makeVariant(d)
		}
		code := block("impl poc::Make for "+typ, block("fn make() -> Self", body...)...)
		w.sites = append(w.sites, behind(d, "make_"+strconv.Itoa(len(w.sites)), code))
	}
}

func (w *writer) makeStruct(d *program.Def) []string {
	fields := d.Fields
	if declared := d.Declaration(); declared.Type != nil && declared.Keyword == "union" {
		fields = []*program.Field{w.chosen(d)}
	}
	var fills []string
	for _, f := range fields {
		place := "&raw mut (*it.0)." + f.Name
		switch length := w.arrayLength(d); {
		case f.Source() == nil && d.Made == nil:
			// Its name is not known.
		case f.Type.Text == "usize" && length > 0:
			fills = append(fills, fmt.Sprintf("(%s).write_unaligned(poc::pick(&[%d, 0, 1]));", place, length))
		default:
			fills = append(fills, w.fill(place, f.Name, f.Type, f == w.field))
		}
	}
	return slices.Concat([]string{"let it = poc::slot::<Self>();"}, block("unsafe", fills...), []string{"it.take()"})
}

// arrayLength is that of a struct's first array, or -1. A usize beside an array mostly says how much of it is used.
func (w *writer) arrayLength(d *program.Def) int64 {
	for _, f := range d.Fields {
		if length := w.crate.Length(f.Type); length > 0 {
			return length
		}
	}
	return -1
}

// chosen is the field that decides which variant of an enum, or member of a union, is made.
func (w *writer) chosen(d *program.Def) *program.Field {
	if w.field != nil && w.field.Def == d {
		return w.field
	}
	return d.Fields[0]
}

func (w *writer) makeVariant(d *program.Def) []string {
	variant := w.chosen(d).Variant
	var slots, taken, fills []string
	for _, f := range d.Fields {
		if f.Variant == variant {
			slot := "field_" + f.Name
			slots = append(slots, "let "+slot+" = poc::slot();")
			taken = append(taken, f.Name+": "+slot+".take()")
			fills = append(fills, w.fill(slot+".0", f.Name, f.Type, f == w.field))
		}
	}
	build := "let build = || " + d.Name() + "::" + variant + " { " + strings.Join(taken, ", ") + " };"
	return slices.Concat(slots, []string{build, "if false { return build(); }"}, block("unsafe", fills...), []string{"build()"})
}

// fill gives a place its value. Its name decides which seed that follows.
func (w *writer) fill(place, name string, t *mir.Type, isTarget bool) string {
	w.need(t)
	fill := "poc::fill!(" + place + ")"
	storage := w.crate.Storage(t)
	isSecret := isTarget || w.words.IsSecret(name, t)
	switch {
	case isSecret && storage.Inline > 0 && !storage.Heap:
		return "poc::flat_secret(" + place + ", || " + fill + ");"
	case isSecret:
		return "poc::secret(|| " + fill + ");"
	case w.words.IsPublic(name):
		return "poc::public(|| " + fill + ");"
	}
	return fill + ";"
}
