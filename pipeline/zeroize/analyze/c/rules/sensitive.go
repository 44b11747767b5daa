package rules

import (
	"fmt"
	"slices"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/flow"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// sensitive returns the function's objects that hold a secret and die in it.
func (c *checker) sensitive(f *function) []*object {
	var secrets, others []*object
	for _, region := range f.Regions {
		for _, o := range c.candidates(f, region) {
			c.findWipes(o)
			c.findFlow(o)
			if c.byDeclaration(o) || c.byWipe(o) {
				secrets = append(secrets, o)
			} else if c.couldHoldSecret(o) {
				others = append(others, o)
			}
		}
	}
	secrets, others = c.addCopies(secrets, others)
	for _, o := range others {
		if c.byFlow(o, flow.Probable) || o.life != destroyed && c.byGuess(o) || c.byFlow(o, flow.Possible) {
			secrets = append(secrets, o)
		}
	}
	for _, o := range secrets {
		// The rules have narrowed down which bytes are secret.
		c.findWipes(o)
		if o.basis == declared {
			o.copy = c.duplicate(o, secrets)
		}
	}
	slices.SortStableFunc(secrets, func(a, b *object) int { return a.line - b.line })
	return secrets
}

func (c *checker) couldHoldSecret(o *object) bool {
	return !c.Names.Of(o.name).NoSecret() && !o.isRegister() && (o.life == freed || c.payload(o.typ) != nil)
}

// addCopies moves objects to the secrets until it finds no more: a copy of a copy is a secret too.
func (c *checker) addCopies(secrets, others []*object) (all, left []*object) {
	for {
		left = nil
		for _, o := range others {
			if o.life != destroyed && c.byCopy(o, secrets) {
				secrets = append(secrets, o)
			} else {
				left = append(left, o)
			}
		}
		if len(left) == len(others) {
			return secrets, left
		}
		others = left
	}
}

// because records why an object is sensitive. It returns true, which is the answer of the rule that calls it.
func (o *object) because(b basis, certainty zeroize.Certainty, format string, args ...any) bool {
	o.basis, o.certainty = b, certainty
	o.reason = fmt.Sprintf(format, args...)
	return true
}

// byDeclaration applies the rules that look at names and types.
func (c *checker) byDeclaration(o *object) bool {
	switch {
	case c.hasMarker(o):
		return o.because(declared, zeroize.ByAnnotation, "its declaration is marked as sensitive")
	case c.Names.Of(o.name).Pattern:
		return o.because(declared, zeroize.ByType, "its name matches sensitive_name_regex")
	case c.Names.Of(o.name).Public, o.typ.Kind() == llvm.Struct && c.isPublicType(o.typ):
		return false
	}
	return c.byName(o) || c.byMember(o)
}

func (c *checker) hasMarker(o *object) bool {
	isVariable := o.Local != nil && o.Local.Name == o.name
	return isVariable && c.marked(o.Local) || slices.ContainsFunc(o.Aliases, c.marked) ||
		o.life == destroyed && c.marked(&llvm.Local{Name: o.name, File: o.file, SourceLine: o.line})
}

func (c *checker) byName(o *object) bool {
	word := c.Names.Of(o.name).Word
	if o.life == freed && o.typ.IsChar() || o.typ.Elem().IsChar() {
		word = c.Names.OfText(o.name).Word
	}
	for _, alias := range o.Aliases {
		if word == "" && o.life == freed {
			word = c.Names.Of(alias.Name).Word
		}
	}
	spans := c.secretBytes(o)
	if word == "" || spans == nil {
		return false
	}
	o.secret = shift(spans, o.secret[0].Start)
	if o.Local != nil && o.Local.Name == o.name && len(o.final) == 0 && flow.MayBeOtherKey(c.Names, o.in.Body, o.Local) {
		return o.because(guessed, zeroize.ByName, "its name has the word %q, though it is used as a name or a public key is", word)
	}
	return o.because(declared, zeroize.ByType, "its name has the word %q", word)
}

func (c *checker) byMember(o *object) bool {
	members := append(c.markedParts(o.typ), c.secretParts(o.typ)...)
	if len(members) == 0 {
		return false
	}
	base := o.secret[0].Start
	o.secret = nil
	for _, m := range members {
		o.secret = append(o.secret, memory.Subtract(shift([]memory.Span{m.span}, base), o.secret)...)
	}
	return o.because(declared, zeroize.ByType, "it has the member `%s`", members[0].name)
}

// secretBytes applies the type filter: it returns the bytes of the object that can hold a secret.
func (c *checker) secretBytes(o *object) []memory.Span {
	kind := o.typ.Kind()
	buffer := kind == llvm.Void || kind == llvm.Basic || kind == llvm.Struct && o.typ.Size() == 0
	switch {
	case o.size > 0 && o.size < c.config.Analysis.MinSecretBytes && !isContainer(o.typ):
		return nil
	case buffer && (o.life == freed || o.size == 0):
		return []memory.Span{o.whole()}
	case isContainer(o.typ):
		return []memory.Span{extent(o.typ, 0)}
	}
	return c.payload(o.typ)
}

func shift(spans []memory.Span, by int64) []memory.Span {
	var shifted []memory.Span
	for _, s := range spans {
		shifted = append(shifted, memory.Span{Start: s.Start + by, End: min(s.End+by, memory.Far)})
	}
	return shifted
}
