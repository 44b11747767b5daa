package harness

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

// Target is the object that a PoC looks for.
type Target struct {
	// Name is that of the PoC's files, without an ending. Title heads its source.
	Name, Title string
	// Build is the unit as the project builds it.
	Build shipped.Build
	// Function is a symbol or a name in the source. Without one, File and Line have to lie in the function.
	Function string
	File     string
	Line     int
	// Variable is a local or a parameter, or the way from one to a member, as in ctx->key.
	Variable string
	// Size is the object's, in bytes, or 0 where it is not known.
	Size     int64
	Category zeroize.Category
	// Level is the optimisation level of the real build, such as O2. It overrules that of Build.
	Level string
	Setup Setup
	// FixCalls are the functions that the suggested fix calls.
	FixCalls []string
}

// Setup is the user's code: statements that run before the call, and definitions at file scope.
type Setup struct{ Statements, Definitions string }

// Trimmed is the setup as it is stored.
func (s Setup) Trimmed() Setup {
	return Setup{Statements: strings.TrimSpace(s.Statements), Definitions: strings.TrimSpace(s.Definitions)}
}

// Unsupported says why the technique does not apply to a target.
type Unsupported string

func (u Unsupported) Error() string { return string(u) }

// Unsupportedf formats the reason.
func Unsupportedf(format string, args ...any) error { return Unsupported(fmt.Sprintf(format, args...)) }

const (
	windowSize = 8
	maxSteps   = 8
)

// object is a target as found in the IR.
type object struct {
	module   *llvm.Module
	function *llvm.Function
	local    *llvm.Local
	// steps lead from the local to the object: an offset, then for each further step a pointer to follow and an offset.
	steps []int64
	// size is 0 where the type does not give it.
	size int64
	typ  llvm.DebugType
}

var identifier = regexp.MustCompile(`[A-Za-z_$][\w$]*`)

func locate(ir string, t Target) (*object, error) {
	m, err := llvm.Parse(ir)
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(m.Triple, "x86_64") || !strings.Contains(m.Triple, "linux") || m.PointerSize != 8 {
		return nil, Unsupportedf("the unit is built for %s, and PoCs need x86-64 Linux", m.Triple)
	}
	functions := candidates(m, t)
	if len(functions) == 0 {
		return nil, Unsupportedf("the unit has no function %s", cmp.Or(t.Function, fmt.Sprintf("at line %d", t.Line)))
	}
	variable, _, _ := strings.Cut(t.Variable, "[")
	names := identifier.FindAllString(variable, -1)
	for _, f := range functions {
		for _, way := range [][]string{names, append([]string{"this"}, names...)} {
			if o := follow(f, way, t.Line); o != nil {
				o.module = m
				return o, o.usable(t)
			}
		}
	}
	return nil, Unsupportedf("%q is no local variable or parameter of %s, nor a member of one", t.Variable, sourceName(functions[0]))
}

func (o *object) usable(t Target) error {
	if o.size > 0 && o.size < windowSize {
		return Unsupportedf("%s has %d bytes, too few to recognise in memory", t.Variable, o.size)
	}
	if len(o.steps) > maxSteps {
		return Unsupportedf("%s lies behind more than %d pointers", t.Variable, maxSteps-1)
	}
	return nil
}

func sourceName(f *llvm.Function) string {
	s, _ := f.Subprogram()
	return cmp.Or(s.Name, f.Name)
}

// candidates lists the functions that the target may mean, those that hold its line first.
func candidates(m *llvm.Module, t Target) []*llvm.Function {
	if f := m.Function(t.Function); f != nil && f.Defined() {
		return []*llvm.Function{f}
	}
	name := t.Function[strings.LastIndex(t.Function, ":")+1:]
	var best, named, holding, prefixed []*llvm.Function
	for _, f := range m.Functions {
		here := holds(m, f, t.File, t.Line)
		switch {
		case !f.Defined():
		case here && sourceName(f) == name:
			best = append(best, f)
		case here:
			holding = append(holding, f)
		case sourceName(f) == name:
			named = append(named, f)
		case name != "" && strings.HasSuffix(f.Name, "_"+name):
			// Projects put a prefix on their symbols with macros.
			prefixed = append(prefixed, f)
		}
	}
	if len(best)+len(named)+len(holding) == 0 && len(prefixed) == 1 {
		return prefixed
	}
	return slices.Concat(best, named, holding)
}

func holds(m *llvm.Module, f *llvm.Function, file string, line int) bool {
	s, ok := f.Subprogram()
	if !ok || s.File != file || s.Line > line {
		return false
	}
	for in := range f.Instrs() {
		if at := m.Location(in); at.File == file && at.Line >= line {
			return true
		}
	}
	return false
}

// follow goes from the variable of the first name, through members, to memory that can hold a secret.
func follow(f *llvm.Function, names []string, line int) *object {
	if len(names) == 0 {
		return nil
	}
	o := &object{function: f, steps: []int64{0}, local: localNamed(f, names[0], line)}
	if o.local == nil {
		return nil
	}
	t := o.local.Type
	for _, name := range names[1:] {
		t = o.through(t)
		member, ok := memberNamed(t, name, 0)
		if !ok {
			return nil
		}
		o.steps[len(o.steps)-1] += member.Offset
		t = member.Type
	}
	pointed := t.Kind() == llvm.Pointer
	t = o.through(t)
	o.typ = t
	switch {
	case ownsStorage(t):
		o.steps = append(o.steps, 0)
	case !pointed || t.Kind() != llvm.Basic:
		o.size = t.Size()
	}
	return o
}

// localNamed returns, of the variables of one name, the last one that is declared before a line, or else the first.
func localNamed(f *llvm.Function, name string, line int) (found *llvm.Local) {
	for _, local := range f.Locals {
		if local.Name == name && (found == nil || local.SourceLine <= line && local.SourceLine > found.SourceLine) {
			found = local
		}
	}
	return found
}

// through follows a type's pointers, and adds a step for each.
func (o *object) through(t llvm.DebugType) llvm.DebugType {
	for t.Kind() == llvm.Pointer && len(o.steps) <= maxSteps {
		o.steps = append(o.steps, 0)
		t = t.Elem()
	}
	return t
}

func memberNamed(t llvm.DebugType, name string, depth int) (llvm.Member, bool) {
	for _, member := range t.Members() {
		if member.Name == name {
			return member, true
		}
		if member.Name != "" || depth > maxSteps {
			continue
		}
		if inner, ok := memberNamed(member.Type, name, depth+1); ok {
			inner.Offset += member.Offset
			return inner, true
		}
	}
	return llvm.Member{}, false
}

// standardClass returns the name of a class of the C++ library without its template arguments, or "".
func standardClass(t llvm.DebugType) string {
	if class := cxx.Parse(t.Symbol()); class.InStd() {
		return class.Base
	}
	return ""
}

// ownsStorage reports whether a type begins with a pointer to the block that holds its value.
func ownsStorage(t llvm.DebugType) bool {
	return slices.Contains([]string{"vector", "basic_string", "unique_ptr", "shared_ptr"}, standardClass(t))
}
