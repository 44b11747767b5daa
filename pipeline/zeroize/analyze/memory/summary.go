package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// Summaries is what one unit tells the others. It is small, and is all that stays in memory of a unit.
type Summaries struct {
	// Functions are by symbol, with an entry for each IR parameter.
	Functions map[string][]Parameter
	// Pointers maps an alias, or a global that starts out pointing to a function, to that function.
	Pointers map[string]string
	// Private lists the symbols that other units cannot see.
	Private []string
	// Calls counts the calls of each function that takes a pointer and a number, as a wiping function does.
	Calls map[string]int
}

// Parameter is what a function does through one pointer.
type Parameter struct {
	Name string `json:",omitempty"`
	// Untyped is set for a pointer to void or to numbers.
	Untyped bool    `json:",omitempty"`
	Direct  Effects `json:",omitzero"`
	Steps   []Step  `json:",omitempty"`
}

// Effects say which kinds of access a function makes, in whatever order.
type Effects struct {
	Reads  bool `json:",omitempty"`
	Writes bool `json:",omitempty"`
	Frees  bool `json:",omitempty"`
	Locks  bool `json:",omitempty"`
	// Keeps is set where the pointer is stored for later.
	Keeps bool `json:",omitempty"`
}

// Step is a zeroing or, where Callee is set, a call that is handed the pointer.
type Step struct {
	Span   Span
	Exact  bool     `json:",omitempty"`
	Sized  bool     `json:",omitempty"`
	Callee string   `json:",omitempty"`
	Arg    int      `json:",omitempty"`
	Args   []Length `json:",omitempty"`
	Wipe   Wipe     `json:",omitzero"`
	// Sure is set if the function cannot write to the span and return without this step after.
	Sure bool `json:",omitempty"`
	// Unless lists the other steps that must write nothing for that to hold.
	Unless []int `json:",omitempty"`
}

// maxSteps bounds the steps of one parameter; a function with more is taken to write through it and not to wipe.
const maxSteps = 256

// Summarise describes each function that the module defines.
func Summarise(m *llvm.Module, library *Library) Summaries {
	s := Summaries{Functions: map[string][]Parameter{}, Pointers: map[string]string{}, Calls: map[string]int{}}
	for _, f := range m.Functions {
		if !f.Defined() {
			continue
		}
		s.Functions[f.Name] = Scan(m, f, library).parameters()
		if f.Linkage == "internal" || f.Linkage == "private" {
			s.Private = append(s.Private, f.Name)
		}
		for in := range f.Instrs() {
			if name := in.Calls(); name != "" && len(in.Args) == 2 && in.Args[0].Pointer() && !in.Args[1].Pointer() {
				s.Calls[name]++
			}
		}
	}
	s.addPointers(m)
	return s
}

// addPointers notes the aliases, and the globals that hold one pointer to a function.
func (s *Summaries) addPointers(m *llvm.Module) {
	for name, value := range m.Globals {
		target := llvm.Value{Text: value}.Global()
		if typ, _, _ := strings.Cut(value, "@"); m.Function(target) == nil || strings.ContainsAny(typ, "[{") {
			continue
		}
		s.Pointers[name] = target
		if strings.HasPrefix(value, "internal ") {
			s.Private = append(s.Private, name)
		}
	}
}

func (b *Body) parameters() []Parameter {
	params := make([]Parameter, len(b.Function.Params))
	for _, region := range b.Regions {
		if region.Param > 0 {
			params[region.Param-1] = b.parameter(region)
		}
	}
	return params
}

func (b *Body) parameter(region *Region) Parameter {
	kind := region.Type.Kind()
	writes := region.Of(Write)
	p := Parameter{Name: region.Name, Untyped: kind == llvm.Void || kind == llvm.Basic, Direct: Effects{
		Reads: len(region.Of(Read)) > 0, Writes: len(writes) > 0, Keeps: len(region.Of(Mention)) > 0,
		Frees: len(region.Of(Free)) > 0, Locks: len(region.Of(Lock)) > 0,
	}}
	// Accesses that are alike make one step, so that a wipe on each of two branches is seen to cover both.
	var groups [][]*Access
	position := map[string]int{}
	for _, a := range region.Of(Zero, Call) {
		step := b.step(a)
		key := fmt.Sprint(step.Span, step.Callee, step.Arg, step.Args, step.Wipe.Length, a.Kind)
		i, ok := position[key]
		if !ok {
			i = len(groups)
			position[key] = i
			groups = append(groups, nil)
			p.Steps = append(p.Steps, step)
		}
		groups[i] = append(groups[i], a)
	}
	if len(groups) > maxSteps {
		p.Steps = nil
		p.Direct.Reads, p.Direct.Writes = true, true
		return p
	}
	for i, group := range groups {
		step := &p.Steps[i]
		outlasts := func(a *Access) bool { return a.Span.Overlaps(step.Span) && b.Escapes(a.At, group) }
		step.Sure = !slices.ContainsFunc(writes, outlasts)
		if !step.Sure {
			continue
		}
		for j, other := range groups {
			if j != i && other[0].Kind == Call && slices.ContainsFunc(other, outlasts) {
				step.Unless = append(step.Unless, j)
			}
		}
	}
	return p
}

// unknownCallee is the Callee of a step that calls through a pointer.
const unknownCallee = "?"

func (b *Body) step(a *Access) Step {
	step := Step{Span: a.Span, Exact: a.Ref.Exact && !a.Ref.Inside, Sized: a.Sized, Wipe: a.Wipe}
	step.Wipe.Site = b.Module.Location(a.Instr)
	if a.Kind != Call {
		return step
	}
	step.Callee, step.Arg = cmp.Or(a.Callee, unknownCallee), a.Arg
	for _, arg := range a.Instr.Args {
		if arg.Pointer() {
			step.Args = append(step.Args, Length{})
		} else {
			step.Args = append(step.Args, b.Length(arg))
		}
	}
	return step
}
