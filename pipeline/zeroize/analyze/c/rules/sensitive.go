package rules

import (
	"fmt"
	"slices"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// sensitive returns the function's objects that hold a secret and die in it.
func (c *checker) sensitive(f *function) []*object {
	var secrets, others []*object
	for _, region := range f.Regions {
		for _, o := range c.candidates(f, region) {
			c.findWipes(o)
			if c.byDeclaration(o) || c.byWipe(o) {
				secrets = append(secrets, o)
			} else if c.couldHoldSecret(o) {
				others = append(others, o)
			}
		}
	}
	secrets, others = propagate(secrets, others, c.byCopy)
	secrets, _ = propagate(secrets, others, c.byGuess)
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
	return o.life != destroyed && !c.public(o.name) && !o.isRegister() && (o.life == freed || c.payload(o.typ) != nil)
}

// propagate moves objects to the secrets until the rule finds no more: a copy of a copy is a secret too.
func propagate(secrets, others []*object, rule func(o *object, secrets []*object) bool) (all, left []*object) {
	for {
		left = nil
		for _, o := range others {
			if rule(o, secrets) {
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
	case c.userPattern(o.name):
		return o.because(declared, zeroize.ByType, "its name matches sensitive_name_regex")
	case c.public(o.name), o.typ.Kind() == llvm.Struct && slices.ContainsFunc(o.typ.Names(), c.public):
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
	word := c.secretWord(o.name)
	for _, alias := range o.Aliases {
		if word == "" && o.life == freed {
			word = c.secretWord(alias.Name)
		}
	}
	spans := c.secretBytes(o)
	if word == "" || spans == nil {
		return false
	}
	o.secret = shift(spans, o.secret[0].Start)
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
