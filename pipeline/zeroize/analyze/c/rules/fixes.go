package rules

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// wipeArguments spells the address and the length of an object.
func (c *checker) wipeArguments(o *object) string {
	if list := c.secretParts(o.typ); len(list) > 0 && isContainer(list[0].typ) && o.Stack {
		// Wiping the whole struct would lose the container's pointer and leave its storage.
		return containerArguments(o.name+"."+list[0].name, list[0].typ)
	}
	switch {
	case isContainer(o.typ):
		return containerArguments(o.name, o.typ)
	case o.isVariable() && o.typ.Kind() == llvm.Array:
		return fmt.Sprintf("%s, sizeof %[1]s", o.name)
	case o.isVariable():
		return fmt.Sprintf("&%s, sizeof %[1]s", o.name)
	case o.isOneStruct():
		return fmt.Sprintf("%s, sizeof *%[1]s", o.name)
	case o.size > 0:
		return o.name + ", " + strconv.FormatInt(o.size, 10)
	}
	return o.name + ", " + c.lengthName(o)
}

// isVariable reports whether the object's name stands for its bytes, and not for a pointer to them.
func (o *object) isVariable() bool {
	return o.life == destroyed || o.life == static || o.Stack && (o.size > 0 || o.typ.Kind() == llvm.Array)
}

// isOneStruct reports whether the object is just the struct that its pointer's type names.
func (o *object) isOneStruct() bool {
	typedPointer := o.Local == nil || o.Local.Type.Elem().Kind() != llvm.Void
	return typedPointer && o.typ.Kind() == llvm.Struct && o.size > 0 && o.size == o.typ.Size()
}

func containerArguments(name string, t llvm.DebugType) string {
	if names := t.Names(); strings.HasPrefix(names[len(names)-1], "unique_ptr") {
		return name + ".get(), /* its length */"
	}
	if args := t.Arguments(); len(args) > 0 && args[0].Size() > 1 {
		return fmt.Sprintf("%s.data(), %[1]s.size() * sizeof %[1]s[0]", name)
	}
	return fmt.Sprintf("&%s[0], %[1]s.size()", name)
}

func (c *checker) wipeCall(o *object) string { return c.Wiper + "(" + c.wipeArguments(o) + ");" }

var (
	// The end of: free(key); /* done */
	trailingComment = regexp.MustCompile(`;\s*/[/*].*$`)
	returnStatement = regexp.MustCompile(`^return\b\s*([^;]*);`)
	functionCall    = regexp.MustCompile(`\w\s*\(`)
)

func (c *checker) code(file string, line int) string {
	return trailingComment.ReplaceAllString(c.Text(file, line), ";")
}

// statement quotes the source of an instruction, without the other statements on its line.
func (c *checker) statement(in *llvm.Instr) string {
	at := c.Module.Location(in)
	text := c.code(at.File, c.line(in))
	column := max(min(at.Column-1, len(text)), 0)
	if end := strings.Index(text[column:], ";"); end >= 0 {
		text = text[:column+end+1]
	}
	return strings.TrimSpace(text[strings.LastIndexAny(text[:column], ";{")+1:])
}

// before puts the wipe ahead of an exit, keeping a condition that shares the exit's line in force.
func (c *checker) before(o *object, exit *llvm.Instr) string {
	at := c.Module.Location(exit)
	text := c.code(at.File, at.Line)
	column := max(min(at.Column-1, len(text)), 0)
	head, tail := strings.TrimSpace(text[:column]), strings.TrimSpace(text[column:])
	steps := []string{c.wipeCall(o), tail}
	m := returnStatement.FindStringSubmatch(tail)
	switch {
	case m == nil && !strings.HasPrefix(tail, "throw") && o.life != freed && !o.in.NeverReturns(exit):
		// The exit is a closing brace, or inside a macro.
		return c.wipeCall(o)
	case m != nil && o.in.source.Result.Kind() != llvm.Void && (strings.Contains(m[1], o.name) || functionCall.MatchString(m[1])):
		// The value may depend on the secret.
		steps = []string{fmt.Sprintf("%s result = %s;", o.in.source.Result, m[1]), c.wipeCall(o), "return result;"}
	}
	if strings.HasSuffix(head, ")") || strings.HasSuffix(head, "else") {
		return head + " {\n    " + strings.Join(steps, "\n    ") + "\n}"
	}
	return strings.TrimSpace(strings.Join(steps, "\n"))
}

// fixOpaqueFree gives the fix for an object such as a BIGNUM, which only its library can wipe, and reports whether it is one.
func fixOpaqueFree(o *object, f *Finding, leak memory.Leak, exits ...int) bool {
	free := leak.Exit.Calls()
	clearing := memory.ClearingFree(free)
	if clearing != "" {
		f.FixCode = fmt.Sprintf("%s(%s);", clearing, o.name)
		f.Fix = fmt.Sprintf("Call `%s` in place of `%s` at %s.", clearing, free, lines(exits))
	}
	return clearing != ""
}

func (c *checker) fixMissing(o *object, f *Finding, leak memory.Leak) {
	if fixOpaqueFree(o, f, leak, c.line(leak.Exit)) {
		return
	}
	f.FixCode = c.before(o, leak.Exit)
	switch o.life {
	case freed:
		f.Fix = fmt.Sprintf("Put `%s` before the free at line %d.", c.wipeCall(o), c.line(leak.Exit))
	case destroyed:
		f.FixCode = fmt.Sprintf("%s() {\n    %s\n}", o.in.source.Name, c.wipeCall(o))
		f.Fix = fmt.Sprintf("Put `%s` in `%s`.", c.wipeCall(o), o.in.source.Name)
	default:
		f.Fix = fmt.Sprintf("Put `%s` after its last use, on every way out of `%s`.", c.wipeCall(o), o.in.source.Name)
	}
}

func (c *checker) fixPaths(o *object, f *Finding, leak memory.Leak, exits []int) {
	if fixOpaqueFree(o, f, leak, exits...) {
		return
	}
	f.FixCode = c.before(o, leak.Exit)
	f.Fix = fmt.Sprintf("Put `%s` before %s too, or send every exit through one place that wipes.", c.wipeCall(o), lines(exits))
}

func (c *checker) fixVanished(o *object, f *Finding, wipe *memory.Access) {
	f.FixCode = c.wipeCall(o)
	if !f.InDestructor {
		f.Fix = fmt.Sprintf("Use a wipe that the compiler has to keep: `%s`", f.FixCode)
		return
	}
	if path, member := memory.MemberAt(o.typ, wipe.Span.Start); path != "" {
		f.FixCode = c.wipeCall(&object{Region: o.Region, life: destroyed, name: path, typ: member})
	}
	f.Fix = fmt.Sprintf("In the destructor, use a wipe that the compiler has to keep: `%s`", f.FixCode)
}
