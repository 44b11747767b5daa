package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

const (
	// maxStubs bounds the declarations that are looked up for one PoC, at one run of clang each.
	maxStubs         = 16
	integerRegisters = 6
)

// StubsEnding follows a PoC's name in that of the file with its stubs.
const StubsEnding = "_missing.s"

// access is what a stub does with an argument. A positive value is the number of bytes that it fills.
// The others are those of enum access in poc_call.h.
type access int64

const (
	ignores access = -iota
	reads
	mayWrite
	fillsByLength
)

// stubSource defines the missing symbols. One without a stub ends the run when it is called.
func (l *linkage) stubSource() string {
	var out strings.Builder
	out.WriteString("# Functions that neither the project nor an installed library defines. See poc_call.h.\n.text\n")
	for _, symbol := range l.missing {
		accesses, ok := l.stubs[symbol]
		if !ok {
			fmt.Fprintf(&out, ".weak %[1]s\n%[1]s: lea 1f(%%rip), %%rdi; jmp poc_missing; 1: .asciz %[1]s\n", quoteC(symbol))
			continue
		}
		table := strings.ReplaceAll(strings.Trim(fmt.Sprint(accesses), "[]"), " ", ", ")
		fmt.Fprintf(&out, ".weak %[1]s\n%[1]s: lea 1f(%%rip), %%rax; mov %%rax, poc_called_stub(%%rip); jmp poc_stub; "+
			".balign 8; 1: .quad %[2]s; .asciz %[1]s\n", quoteC(symbol), table)
	}
	return out.String()
}

// addStubs builds the twin again if stubs can stand in for functions that it lacks.
func (p *prover) addStubs(ctx context.Context) error {
	l := &p.linkage
	l.stubs = map[string][integerRegisters]access{}
	wanted := slices.DeleteFunc(slices.Clone(l.missing), func(symbol string) bool { return !p.mayStub(symbol) })
	for _, symbol := range wanted[:min(len(wanted), maxStubs)] {
		if accesses, ok := p.args.object.accesses(symbol, p.declaration(ctx, symbol)); ok {
			l.stubs[symbol] = accesses
			p.proof.Facts.Stubbed = append(p.proof.Facts.Stubbed, plainName(symbol))
		}
	}
	if len(l.stubs) == 0 {
		return nil
	}
	p.args.stubbed = true
	if err := p.writeSource(p.args.typed); err != nil {
		return err
	}
	return p.buildPlainTwin(ctx)
}

// mayStub rules out what the unit does not declare, what does not return, and what is named like a wipe:
// some wipes take a pointer to const.
func (p *prover) mayStub(symbol string) bool {
	f := p.args.object.module.Function(symbol)
	named := func(word string) bool { return strings.Contains(strings.ToLower(symbol), strings.ToLower(word)) }
	return f != nil && !f.Variadic && !strings.Contains(f.Attributes(), "noreturn") && !slices.ContainsFunc(p.options.WipeWords, named)
}

// plainName is the name in the source of a function of C, or of one at file scope in C++.
func plainName(symbol string) string {
	if parts := cxx.Parse(symbol).Identifiers(); len(parts) > 0 {
		return parts[0]
	}
	return symbol
}

// declaration returns a function's type, since the IR does not say which pointers are to const.
// It is no Func where the name alone does not lead to the symbol, as with a method or an overload.
func (p *prover) declaration(ctx context.Context, symbol string) llvm.DebugType {
	if identifier.FindString(symbol) != symbol {
		return llvm.DebugType{}
	}
	f := p.compileBody(ctx, fmt.Sprintf("__typeof__(%[1]s) *f = %[1]s;\n", plainName(symbol)))
	if f == nil || len(f.Locals) != 1 {
		return llvm.DebugType{}
	}
	for in := range f.Instrs() {
		if in.Op == "store" && in.Arg(0).Global() == symbol {
			return f.Locals[0].Type.Elem()
		}
	}
	return llvm.DebugType{}
}

// accesses says how a stub treats each argument in a register. There is no stub where an argument
// could lead to the object through a further pointer, or where the result is not an integer.
func (o *object) accesses(symbol string, signature llvm.DebugType) (all [integerRegisters]access, ok bool) {
	result, params := signature.Signature()
	inRegisters := len(params) <= len(all) && len(params) == len(o.module.Function(symbol).Params)
	if signature.Kind() != llvm.Func || result.Kind() != llvm.Void && !isInteger(result) || !inRegisters {
		return all, false
	}
	for i, t := range params {
		to := t.Elem()
		switch {
		case isInteger(t):
		case t.Kind() != llvm.Pointer || !pointerFree(to, 0):
			return all, false
		case to.Const():
			all[i] = reads
		case to.Size() <= 1 && startsWithLength(params[i+1:]):
			all[i] = fillsByLength
		case o.alwaysPassed(symbol, i):
			all[i] = access(o.size)
		default:
			all[i] = mayWrite
		}
	}
	return all, true
}

func startsWithLength(params []llvm.DebugType) bool {
	return len(params) > 0 && isInteger(params[0]) && params[0].Size() >= 4
}

func isInteger(t llvm.DebugType) bool {
	return (t.Kind() == llvm.Basic || t.Kind() == llvm.Enum) && !strings.Contains(t.Encoding(), "float") && t.Size() <= 8
}

func pointerFree(t llvm.DebugType, depth int) bool {
	switch t.Kind() {
	case llvm.Pointer, llvm.Func:
		return false
	case llvm.Array:
		return depth < maxSteps && pointerFree(t.Elem(), depth+1)
	case llvm.Struct, llvm.Union:
		hasPointer := func(m llvm.Member) bool { return !pointerFree(m.Type, depth+1) }
		return depth < maxSteps && t.Size() > 0 && !slices.ContainsFunc(t.Members(), hasPointer)
	default:
		return true
	}
}

// alwaysPassed reports whether each call of the symbol has the object, a whole local, as this argument.
func (o *object) alwaysPassed(symbol string, position int) bool {
	if len(o.steps) != 1 || o.size == 0 || o.size != o.local.Type.Size() {
		return false
	}
	for _, f := range o.module.Functions {
		for in := range f.Instrs() {
			if in.Calls() == symbol && (f != o.function || startOf(f, in.Arg(position).Text) != o.local.Address) {
				return false
			}
		}
	}
	return true
}

// startOf follows a pointer back through what leaves its address as it is.
func startOf(f *llvm.Function, pointer string) string {
	for {
		def := f.Def(pointer)
		if def == nil || def.Op != "bitcast" && def.Op != "getelementptr" ||
			slices.ContainsFunc(def.Args[1:], func(index llvm.Value) bool { return !index.Zero() }) {
			return pointer
		}
		pointer = def.Arg(0).Text
	}
}
