package rules

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// lengthName spells, for a fix, the length of a block whose size is no constant.
func (c *checker) lengthName(o *object) string {
	text := ""
	if o.typ.IsChar() {
		text = "strlen(" + o.name + ")"
	}
	return cmp.Or(c.allocatedLength(o), c.siblingLength(o), passedLength(o), text, "/* its length */")
}

// allocatedLength takes the length from the code's own wipe, or the variable given to the allocator.
func (c *checker) allocatedLength(o *object) string {
	for _, z := range o.final {
		if z.Sized && z.Span.Start == 0 && !z.Store && !c.sizeOfPointer(o, z) {
			return strconv.FormatInt(z.Span.End, 10)
		}
	}
	var calls []*llvm.Instr
	if call := c.ordinaryAllocation(o); call != nil {
		calls = append(calls, call)
	}
	for _, z := range o.final {
		calls = append(calls, z.Instr)
	}
	for _, call := range calls {
		if strings.HasSuffix(call.Calls(), "dup") {
			return "strlen(" + o.name + ")"
		}
		for _, arg := range call.Args {
			if local := o.in.Variable(arg); local != nil && !arg.Pointer() && !strings.Contains(call.Calls(), "calloc") {
				return local.Name
			}
		}
	}
	return ""
}

// passedLength is the variable that follows the block among the arguments of a call, as n does in fill(key, n).
func passedLength(o *object) string {
	for _, a := range o.Of(memory.Write, memory.Read) {
		if next := a.Instr.Arg(a.Arg + 1); a.Instr.Op == "call" && a.Span.Start == 0 && !next.Pointer() {
			if local := o.in.Variable(next); local != nil && names.IsLength(local.Name) {
				return local.Name
			}
		}
	}
	return ""
}

// siblingLength finds the length of ctx->key among the members of ctx: key_len, or else one that is called just len or size.
func (c *checker) siblingLength(o *object) string {
	leaf := names.Leaf(o.name)
	prefix, found := strings.TrimSuffix(o.name, leaf), ""
	for _, m := range c.typeOf(o, prefix).Members() {
		about, isLength := names.LengthOf(m.Name)
		switch {
		case !isLength || m.Type.Kind() != llvm.Basic:
		case strings.EqualFold(about, leaf):
			return prefix + m.Name
		case about == "" && found == "":
			found = prefix + m.Name
		}
	}
	return found
}

var identifier = regexp.MustCompile(`[A-Za-z_]\w*`)

// typeOf returns the struct that the start of an object's name, such as ctx->keys., leads to.
func (c *checker) typeOf(o *object, path string) (t llvm.DebugType) {
	for i, name := range identifier.FindAllString(path, -1) {
		members := t.Members()
		member := slices.IndexFunc(members, func(m llvm.Member) bool { return m.Name == name })
		switch {
		case i == 0 && o.Local != nil:
			t = o.Local.Type
		case i == 0 && c.Module.Variable(name) != nil:
			t = c.Module.Variable(name).Type
		case member >= 0:
			t = members[member].Type
		default:
			return llvm.DebugType{}
		}
		if t.Kind() == llvm.Pointer {
			t = t.Elem()
		}
	}
	return t
}
