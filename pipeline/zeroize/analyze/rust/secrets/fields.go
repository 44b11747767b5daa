package secrets

import (
	"fmt"
	"slices"

	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// OfField returns why a field holds a secret, or nil.
func (f *Finder) OfField(field *program.Field) *Secret {
	if secret := f.source(field); secret != nil {
		return secret
	}
	if !f.mayHoldSecret(field) {
		return nil
	}
	if stored := f.filled[field]; stored != nil {
		doubted := *stored
		doubted.Sure = false
		return &doubted
	}
	switch {
	case field.HasZeroize():
		return &Secret{Place: field.String(), Reason: "its type's `zeroize` wipes it", ByWipe: true}
	case f.generators[field.Def] != nil && field.Storage().Def == nil && !f.hasSource(field.Def):
		return &Secret{Place: field.String(), Reason: fmt.Sprintf("`%s` makes secret bytes from it", f.generators[field.Def].Title())}
	case f.wide && field.Storage().Inline >= f.crate.MinBytes && field.Storage().Def == nil:
		return &Secret{Place: field.String(), Reason: "`wide_search` takes every array in a struct for one"}
	}
	return nil
}

// mayHoldSecret reports whether a field owns data, and has no name that makes that public.
func (f *Finder) mayHoldSecret(field *program.Field) bool {
	isPublic := func(name string) bool { return f.of(name).publicIfStored }
	return f.crate.Owns(field.Storage()) &&
		!slices.ContainsFunc([]string{field.Name, field.Variant, field.Def.Name(), typeName(field.Type)}, isPublic)
}

// source is OfField for the reasons that need no flow. Only these fields pass a secret on to whatever reads them.
func (f *Finder) source(field *program.Field) *Secret {
	secret, known := f.declared[field]
	if !known {
		secret = f.judgeField(field)
		if secret != nil {
			secret.password = f.of(field.Name).password
			secret.Place, secret.Guarded = field.String(), field.Storage().Wiping || len(field.Wipes()) > 0
		}
		f.declared[field] = secret
	}
	return secret
}

func (f *Finder) judgeField(field *program.Field) *Secret {
	word := f.of(field.Name).word
	switch {
	case !f.crate.Owns(field.Storage()):
		return nil
	case f.isMarked(field):
		return &Secret{Reason: "its declaration has a marker", Sure: true, Marked: true}
	case word != "" && !f.isPublicType(field.Def.Name()) && !f.isPublicType(typeName(field.Type)):
		return &Secret{Reason: fmt.Sprintf("its name has the word `%s`", word), Sure: f.isSure(field.Name, field.Type)}
	case len(field.Wipes()) > 0:
		return &Secret{Reason: "its type's drop wipes it", Sure: true, ByWipe: true}
	case f.wiped[Object("", field.String())]:
		return &Secret{Reason: "a build with another feature wipes it", Sure: true, ByWipe: true}
	}
	return f.byTypeName(field)
}

// isPublicType is for a type such as PublicKey or KeyError, whose field key is no secret.
func (f *Finder) isPublicType(name string) bool {
	return f.judge.Of(name).Public || names.Has(name, table.Public) || names.Has(name, []string{"error"})
}

func (f *Finder) byTypeName(field *program.Field) *Secret {
	d := field.Def
	if !f.mayHoldSecret(field) || slices.ContainsFunc(d.Fields, func(other *program.Field) bool {
		return other.Variant == field.Variant && f.of(other.Name).word != "" && f.crate.Owns(other.Storage())
	}) {
		return nil
	}
	// A drop that wipes other fields has passed this one over on purpose, or by mistake.
	passedOver := slices.ContainsFunc(d.Fields, func(other *program.Field) bool { return other.Storage().Wiping || len(other.Wipes()) > 0 })
	for _, name := range []string{field.Variant, d.Name()} {
		if word := f.of(name).word; word != "" {
			reason := fmt.Sprintf("the name `%s` has the word `%s`", name, word)
			return &Secret{Reason: reason, Sure: f.isSure(name, field.Type) && isNeutral(field.Name) && !passedOver}
		}
	}
	return nil
}

func (f *Finder) isMarked(field *program.Field) bool {
	source := field.Source()
	if source == nil {
		return false
	}
	line := field.Def.Declaration().Attributes + source.Attributes + " " + source.Type
	return f.judge.Marked(names.Declaration{Name: field.Name, Line: line})
}

// OfType returns why a value of a type holds a secret, whatever it is called, or nil.
func (f *Finder) OfType(t *mir.Type) *Secret {
	storage := f.crate.Storage(t)
	if secret := f.heldBy(storage.Def, map[*program.Def]bool{}); secret != nil {
		return secret
	}
	if storage.Wiping && f.crate.Owns(storage) {
		return &Secret{Reason: "its type wipes it", Sure: true, Guarded: true}
	}
	return nil
}

// heldBy looks through the fields of one of the crate's types, and theirs.
func (f *Finder) heldBy(d *program.Def, seen map[*program.Def]bool) (secret *Secret) {
	if d == nil || d.Crate != f.crate || seen[d] {
		return nil
	}
	seen[d] = true
	for _, field := range d.Fields {
		secret = surer(surer(secret, f.source(field)), f.heldBy(field.Storage().Def, seen))
	}
	return secret
}
