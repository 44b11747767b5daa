package rules

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// life is how an object ends.
type life int

const (
	// onStack ends with the function, freed at a free, and destroyed with the destructor of its class.
	onStack life = iota
	freed
	destroyed
	// outlives belongs to the caller.
	outlives
	// static ends with the program.
	static
)

// basis is the rule that makes an object sensitive.
type basis int

const (
	declared basis = iota
	wiped
	copied
	// guessed gives findings that need review.
	guessed
)

// object is a region that holds a secret.
type object struct {
	*memory.Region
	in     *function
	number int
	life   life
	name   string
	typ    llvm.DebugType
	file   string
	line   int
	// size is 0 where it is not known.
	size int64
	// secret are the bytes that have to be wiped.
	secret []memory.Span

	basis     basis
	certainty zeroize.Certainty
	// reason completes "it is sensitive because".
	reason string
	// copy is the access that made it a copy of a secret.
	copy *memory.Access

	// fills may put a secret there, and final are the zeroings that nothing reads after.
	fills, final []*memory.Access
	// renewals are the allocations, after which the pointer leads to an empty block.
	renewals []*memory.Access
	// Its findings so far: that no wipe is made, that the wipe is too short, and that the compiler removes it.
	unwiped, short, removed *Finding
	passed                  passing
}

func (o *object) touches(a *memory.Access) bool {
	return slices.ContainsFunc(o.secret, a.Span.Overlaps)
}

// isRegister reports whether the variable is a SIMD value, which optimised code keeps in a register.
func (o *object) isRegister() bool {
	slot := o.in.Function.Def(o.Address)
	return slot != nil && strings.HasPrefix(slot.Type, "<")
}

// filledAtEntry reports whether the secret is there before the function does anything.
func (o *object) filledAtEntry() bool {
	if o.Stack {
		return o.Local.Arg > 0 && o.Param > 0
	}
	return o.Inherited || len(o.Origins) == 0 && len(o.Of(memory.Write)) == 0
}

// sensitive returns the function's objects that hold a secret and die in it.
func (c *checker) sensitive(f *function) []*object {
	var objects, others []*object
	for _, region := range f.Regions {
		for _, o := range c.mortal(f, region) {
			c.findWipes(o)
			if c.byDeclaration(o) || c.byWipe(o) {
				objects = append(objects, o)
			} else if o.life != destroyed && !c.public(o.name) && !o.isRegister() && (o.life == freed || c.payload(o.typ) != nil) {
				others = append(others, o)
			}
		}
	}
	// A copy of a copy is one too.
	for found := true; found; {
		before := len(others)
		others = slices.DeleteFunc(others, func(o *object) bool {
			if c.byCopy(o, objects) {
				objects = append(objects, o)
			}
			return o.copy != nil
		})
		found = len(others) < before
	}
	// A guess leads to others, as a secret passes from one buffer to the next.
	for found := true; found; {
		before := len(others)
		others = slices.DeleteFunc(others, func(o *object) bool {
			if c.byGuess(o, objects) {
				objects = append(objects, o)
			}
			return o.basis == guessed
		})
		found = len(others) < before
	}
	for _, o := range objects {
		if c.findWipes(o); o.basis == declared {
			o.copy = c.duplicate(o, objects)
		}
	}
	slices.SortStableFunc(objects, func(a, b *object) int { return a.line - b.line })
	return objects
}

// mortal returns what dies with a region in this function: nothing, the region, or the members of this.
func (c *checker) mortal(f *function, region *memory.Region) []*object {
	o := newObject(f, region)
	switch {
	case region.Name == "" || region.Local == nil && len(region.Of(memory.Free)) == 0:
		return nil
	case region.Name == "this":
		return c.members(o)
	case region.Stack:
		// A pointer holds no secret itself, and a result is not dead.
		if region.Type.Kind() == llvm.Pointer || region.Address == "%retval" {
			return nil
		}
		if slot := f.Function.Def(region.Address); slot != nil && len(slot.Args) > 0 && region.Type.Kind() != llvm.Array {
			o.size = 0
		}
	case len(region.Of(memory.Free)) > 0:
		o.life, o.size = freed, c.blockSize(o)
	default:
		return nil
	}
	o.secret = []memory.Span{o.whole()}
	return []*object{o}
}

func newObject(f *function, region *memory.Region) *object {
	o := &object{Region: region, in: f, name: region.Name, typ: region.Type, size: region.Type.Size(), file: f.source.File, line: f.source.Line}
	if region.Local != nil && region.Local.SourceLine > 0 {
		o.file, o.line = region.Local.File, region.Local.SourceLine
	}
	return o
}

func (o *object) whole() memory.Span {
	if o.size == 0 {
		return memory.Whole
	}
	return memory.Span{End: o.size}
}

// members makes an object of each member that a destructor is the last to see.
func (c *checker) members(this *object) []*object {
	// The other kinds of destructor only call this one.
	if !strings.HasSuffix(this.in.Function.Name, "D2Ev") {
		return nil
	}
	var objects []*object
	for _, m := range this.typ.Members() {
		// A member with a destructor of the project's own is dealt with there.
		if m.Name != "" && m.Type.Kind() != llvm.Pointer && m.Type.Size() > 0 && !c.hasDestructor(this.Region, m.Type, m.Offset) {
			o := *this
			o.life, o.name, o.typ, o.size, o.secret = destroyed, m.Name, m.Type, m.Type.Size(), []memory.Span{extent(m.Type, m.Offset)}
			if file := this.typ.File(); m.Line > 0 && file != "" {
				o.file, o.line = file, m.Line
			}
			objects = append(objects, &o)
		}
	}
	return objects
}

// hasDestructor reports whether a class of the project has a destructor that this function calls on the region.
func (c *checker) hasDestructor(region *memory.Region, t llvm.DebugType, offset int64) bool {
	if t.Kind() != llvm.Struct || t.Symbol() == "" || !c.Audited(t.File()) {
		return false
	}
	return slices.ContainsFunc(region.Destructors, func(a *memory.Access) bool {
		return a.Ref.Offset == offset && c.Index.Defines(c.Number, a.Callee)
	})
}

// blockSize takes the size from the allocation, or else from the struct that the pointer points to.
func (c *checker) blockSize(o *object) int64 {
	if len(o.Origins) == 1 && c.ordinaryAllocation(o) != nil {
		call, size := o.Origins[0], int64(0)
		for _, arg := range call.Args {
			if arg.Pointer() || arg.Type == "i32" && size > 0 {
				continue
			}
			n := o.in.Length(arg).Constant()
			if size > 0 && strings.Contains(call.Calls(), "calloc") {
				n *= size
			}
			if size = n; n == 0 {
				break
			}
		}
		return size
	}
	if o.typ.Kind() == llvm.Struct {
		return o.typ.Size()
	}
	return 0
}

func (c *checker) ordinaryAllocation(o *object) *llvm.Instr {
	for _, call := range o.Origins {
		name := call.Calls()
		if memory.Named(c.config.Analysis.AllocFuncs, name) && !memory.Named(c.config.Zeroize.SecureHeapAllocFuncs, name) {
			return call
		}
	}
	return nil
}

func (o *object) because(b basis, certainty zeroize.Certainty, format string, args ...any) bool {
	o.basis, o.certainty, o.reason = b, certainty, fmt.Sprintf(format, args...)
	return true
}

// byDeclaration applies the rules that look at names and types.
func (c *checker) byDeclaration(o *object) bool {
	own := o.Local != nil && o.Local.Name == o.name
	switch {
	case own && c.marked(o.Local) || slices.ContainsFunc(o.Aliases, c.marked),
		o.life == destroyed && c.marked(&llvm.Local{Name: o.name, File: o.file, SourceLine: o.line}):
		return o.because(declared, zeroize.ByAnnotation, "its declaration is marked as sensitive")
	case c.userPattern(o.name):
		return o.because(declared, zeroize.ByType, "its name matches sensitive_name_regex")
	case c.public(o.name) || slices.ContainsFunc(o.typ.Names(), func(name string) bool { return c.public(name) && o.typ.Kind() == llvm.Struct }):
		return false
	}
	base := o.secret[0].Start
	word := c.secretWord(o.name)
	for _, alias := range o.Aliases {
		if word == "" && o.life == freed {
			word = c.secretWord(alias.Name)
		}
	}
	if spans := c.holds(o); word != "" && spans != nil {
		o.secret = shift(spans, base)
		return o.because(declared, zeroize.ByType, "its name has the word %q", word)
	}
	members := append(c.markedParts(o.typ), c.secretParts(o.typ)...)
	if len(members) == 0 {
		return false
	}
	o.secret = nil
	for _, m := range members {
		o.secret = append(o.secret, memory.Subtract(shift([]memory.Span{m.span}, base), o.secret)...)
	}
	return o.because(declared, zeroize.ByType, "it has the member `%s`", members[0].name)
}

// holds applies the type filter: it returns the bytes of the object that can hold a secret.
func (c *checker) holds(o *object) []memory.Span {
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

func (c *checker) inventory(o *object) zeroize.Object {
	entry := zeroize.Object{
		Name: o.name, Type: o.typeName(), SizeBytes: o.bytes(), Function: o.in.source.Name, File: o.file, Line: o.line,
		Confidence: o.certainty, Heuristic: o.reason, HasWipe: len(o.final) > 0,
	}
	if entry.HasWipe {
		entry.WipeAPI = strings.Trim(c.means(o.final[len(o.final)-1]), "`")
	}
	return entry
}

func (o *object) typeName() string {
	if o.life == freed || o.life == outlives {
		return o.typ.String() + " *"
	}
	return o.typ.String()
}

// bytes is the size of the secret, which for a container is not that of the variable.
func (o *object) bytes() int64 {
	if isContainer(o.typ) {
		return 0
	}
	return o.size
}
