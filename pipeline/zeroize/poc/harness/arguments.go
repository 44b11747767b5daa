package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

const (
	bufferSize = 4096
	// maxSlots bounds the numbers that are varied. Members get only maxMemberSlots, which leaves some for later parameters.
	maxSlots, maxMemberSlots = 64, 44
	// maxNesting bounds how many pointers deep arguments are built, and maxStatements how much of them.
	maxNesting    = 3
	maxStatements = 400
	// random is POC_RANDOM, which leaves a member its random bytes.
	random = -9999
)

// group says which slots are tried with the same value first.
type group int

const (
	parameter group = iota
	member
	// switches turn on something out of the ordinary, such as a failure.
	switches
	// construction chooses between a context that the project builds, 1, and an invented one.
	construction
)

// slot is a number in the arguments for which several values are tried.
type slot struct {
	group  group
	values []int64
	// isLength is set where the name says that it counts the bytes of a buffer.
	isLength bool
}

// knowledge is what the arguments are written from.
type knowledge struct {
	object *object
	// ready returns the project's own value for a pointer type, if it has one.
	ready func(llvm.DebugType) readyValue
	// fresh returns an expression for a new struct of an opaque type, or "".
	fresh func(llvm.DebugType) string
	// chains build the contexts that parameters point to, by the parameter's position from 0.
	chains  map[int][]constructor
	secrecy func(name string) Secrecy
	// chosen is the try that the search has settled on.
	chosen try
	// stubbed is set where stubs stand in for missing functions.
	stubbed bool
}

// arguments is the code that builds a call from debug types.
type arguments struct {
	knowledge
	// typed gives the variables the source's types, for the user's setup. Not every type can be spelled.
	typed bool

	// These name the inputs of each secrecy, and the project's functions that build a context.
	secret, unmarked, public, constructors []string
	// unmarkedConst are those of the unmarked that cannot be outputs.
	unmarkedConst []string
	// fillers are the slots that give the results of stubs which fill a buffer.
	fillers []int

	slots              []slot
	stubs, build, pass []string
	names              int
	// inStruct counts the structs around the value that is being built.
	inStruct int
}

// number adds a slot, and returns the expression for its value.
func (a *arguments) number(g group, values ...int64) string {
	i := len(a.slots)
	if i == maxSlots || i >= maxMemberSlots && a.inStruct > 0 {
		return fmt.Sprint(values[0])
	}
	a.slots = append(a.slots, slot{group: g, values: values})
	value := values[0]
	if i < len(a.chosen.values) {
		value = a.chosen.values[i]
	}
	return fmt.Sprintf("poc_number(%d, %s)", i, strings.Replace(fmt.Sprint(value), fmt.Sprint(random), "POC_RANDOM", 1))
}

func (a *arguments) addf(format string, args ...any) {
	a.build = append(a.build, fmt.Sprintf(format, args...))
}

func (a *arguments) passf(format string, args ...any) {
	a.pass = append(a.pass, fmt.Sprintf(format, args...))
}

// write walks the IR's parameters, which are as the machine passes them, beside the source's.
func (a *arguments) write() error {
	f := a.object.function
	sub, _ := f.Subprogram()
	irParams := f.Params
	if len(irParams) > 0 && strings.Contains(irParams[0].Attrs, "sret") {
		a.passf("poc_pass((poc_word)poc_bytes(%d));", max(sub.Result.Size(), bufferSize))
		irParams = irParams[1:]
	}
	for i, t := range sub.Params {
		name := a.parameterName(i + 1)
		taken := a.parameter(name, t, irParams, a.chains[i])
		if taken < 0 {
			return Unsupportedf("the parameter %s has the type %s, which cannot be passed yet", name, t)
		}
		irParams = irParams[taken:]
	}
	if len(irParams) > 0 {
		return Unsupportedf("the parameters of %s do not match its debug information", sub.Name)
	}
	if a.allocates() {
		a.addf("poc_fail_allocation(%s);", a.number(switches, 0, 1, 2, 3, 4))
	}
	if a.stubbed {
		a.addf("poc_stub_results(%s);", a.number(switches, 0, 1, -1, -2, -3, -4))
	}
	a.passf("poc_call(%d);", resultBits(f.Result))
	return nil
}

func (a *arguments) parameterName(position int) string {
	for _, local := range a.object.function.Locals {
		switch {
		case local.Arg != position || identifier.FindString(local.Name) != local.Name || local.Name == "":
		case local.Name == "this":
			return "self"
		case a.typed:
			return local.Name
		default:
			// The name may have become that of a macro by the end of the unit.
			return "arg_" + local.Name
		}
	}
	return fmt.Sprintf("arg_%d", position)
}

func resultBits(irType string) int {
	if llvm.IsPointer(irType) {
		return 64
	}
	bits, _ := strconv.Atoi(strings.TrimPrefix(irType, "i"))
	return min(bits, 64)
}

// parameter declares and passes one parameter. It returns how many of the IR's that takes, or -1.
func (a *arguments) parameter(name string, t llvm.DebugType, ir []llvm.Value, chain []constructor) int {
	if kind := t.Kind(); kind == llvm.Struct || kind == llvm.Union {
		return a.byValue(name, t, ir)
	}
	if len(ir) == 0 || t.Size() > 8 {
		return -1
	}
	irType := ir[0].Type
	switch {
	case ir[0].Pointer():
		meant := meantType(a.object.function, ir[0], t)
		value := a.pointer(name, meant, 0)
		if len(chain) > 0 {
			value = a.constructed(chain, meant.Elem(), value)
		}
		if a.comparedWithNull(ir[0]) {
			value = fmt.Sprintf("(%s ? 0 : %s)", a.number(switches, 0, 1), value)
		}
		a.declare(name, a.spell(t), value)
		a.passf("poc_pass((poc_word)%s);", name)
	case irType == "double" || irType == "float":
		a.addf("%s %s = %s / 64.0;", irType, name, a.number(parameter, 32, 16, 64, 128, 1, 0))
		a.passf("poc_pass_%s(%s);", irType, name)
	case strings.HasPrefix(irType, "i"):
		a.addf("long %s = %s;", name, a.integer(name, t, parameter))
		a.passf("poc_pass((poc_word)(%s)%s);", integerType(t), name)
	default:
		return -1
	}
	return 1
}

var integerNames = map[int64]string{1: "char", 2: "short", 4: "int"}

// integerType narrows a value as the callee expects its caller to.
func integerType(t llvm.DebugType) string {
	name := cmp.Or(integerNames[t.Size()], "long")
	if strings.HasPrefix(t.Encoding(), "signed") {
		return "signed " + name
	}
	return "unsigned " + name
}

func (a *arguments) byValue(name string, t llvm.DebugType, ir []llvm.Value) int {
	if len(t.Members()) == 0 && t.Size() <= 1 {
		return 0
	}
	if len(ir) == 0 {
		return -1
	}
	a.declare(name, a.spellPointerTo(t), a.block(name, t, 0))
	switch {
	case strings.Contains(ir[0].Attrs, "byval"):
		a.passf("poc_pass_memory(%s, %d);", name, t.Size())
		return 1
	case ir[0].Pointer() && !strings.Contains(ir[0].Text, ".coerce"):
		a.passf("poc_pass((poc_word)%s);", name)
		return 1
	}
	// A small struct travels in one register or two.
	words := int(t.Size()+7) / 8
	if words > 2 || words > len(ir) {
		return -1
	}
	for i, word := range ir[:words] {
		if word.Pointer() || strings.HasPrefix(word.Type, "i") {
			a.passf("poc_pass(((poc_word *)%s)[%d]);", name, i)
		} else {
			a.passf("poc_pass_double(((double *)%s)[%d]);", name, i)
		}
	}
	return words
}

func (a *arguments) declare(name, typ, value string) {
	a.addf("%s%s = (%s)%s;", strings.Replace(typ+" ", "* ", "*", 1), name, typ, value)
}

// descriptor matches fd, infd and key_fd.
var descriptor = regexp.MustCompile(`(?:^|_)(?:in|out)?fd$`)

// position matches key_index and offset.
var position = regexp.MustCompile(`(?i)(?:index|idx|offset)$`)

func (a *arguments) integer(name string, t llvm.DebugType, g group) string {
	switch {
	case descriptor.MatchString(name):
		return "poc_descriptor()"
	case t.Encoding() == "boolean":
		return a.number(g, 0, 1)
	case t.Kind() == llvm.Enum:
		return a.number(g, union([]int64{0, 1, 2, 3}, a.constants())...)
	case g == member:
		return a.number(g, union([]int64{0, 32, 16, 1, 8, random, 64}, a.constants())...)
	}
	if position.MatchString(name) {
		return a.number(g, union([]int64{0, 1, 32}, a.constants())...)
	}
	usual := union([]int64{32, 16, 64, 128, 256, 1, 0}, a.constants())
	if lengthName.MatchString(name) {
		return a.length(g, usual...)
	}
	return a.number(g, usual...)
}

// length is number for the length of a buffer.
func (a *arguments) length(g group, values ...int64) string {
	i := len(a.slots)
	expression := a.number(g, values...)
	if i < len(a.slots) {
		a.slots[i].isLength = true
	}
	return expression
}

// secretBytes is how much of a block of unknown size is taken for the secret: no more than the least length that a try
// gives, since a fix will wipe only that much.
func (a *arguments) secretBytes(t try) int64 {
	least := int64(likelyKey)
	for i, value := range t.values {
		if a.slots[i].isLength && value >= 2*windowSize {
			least = min(least, value)
		}
	}
	return least
}

func union(first, second []int64) []int64 {
	for _, n := range second {
		if !slices.Contains(first, n) {
			first = append(first, n)
		}
	}
	return first
}
