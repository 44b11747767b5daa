package harness

import (
	"fmt"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// The wipe is assembly and not a call, so that it cannot be removed and leaves the stack below the frame as it was.
const forcedWipe = `  call void asm sideeffect "movq %rsp, poc_frame(%rip); ` +
	`movq poc_wipe_at(%rip), %rdi; movq poc_wipe_size(%rip), %rcx; xorl %eax, %eax; rep stosb", ` +
	`"~{rdi},~{rcx},~{rax},~{memory},~{dirflag},~{flags}"()`

// twin returns the IR with a call that records the object before anything that may wipe it.
func (o *object) twin() string { return o.insert(map[int]string{}, watchCall, mayWipe) }

// traced is twin, with the comparisons traced too.
func (o *object) traced() string {
	added, declarations := traceComparisons(o.module, 0)
	return o.insert(added, watchCall, mayWipe) + declarations
}

const watchCall = "  call void @poc_watch()"

func mayWipe(in *llvm.Instr) bool {
	return in.Op == "call" || in == in.Block.Last() || in.Op == "store" && in.Arg(0).Zero()
}

// forced returns the IR with a wipe of the object at each return.
func (o *object) forced() string {
	return o.insert(map[int]string{}, forcedWipe, func(in *llvm.Instr) bool { return in.Op == "ret" })
}

func (o *object) insert(added map[int]string, code string, before func(*llvm.Instr) bool) string {
	for in := range o.function.Instrs() {
		if before(in) {
			added[in.Line] += code + "\n"
		}
	}
	pointer, locate := o.locateCall()
	// A debug record belongs to the instruction that follows it, so the call goes after the records.
	at := o.local.Line + 1
	for strings.HasPrefix(strings.TrimSpace(o.module.Lines[at]), "#dbg_") {
		at++
	}
	added[at] = locate + added[at]
	return withLines(o.module, added) +
		fmt.Sprintf("declare void @poc_watch() nounwind\ndeclare void @poc_locate(%s, i64) nounwind\n", pointer)
}

// withLines returns a module's text with code added ahead of some of its lines.
func withLines(m *llvm.Module, added map[int]string) string {
	var out strings.Builder
	for i, line := range m.Lines {
		out.WriteString(added[i] + line + "\n")
	}
	return out.String()
}

// locateCall tells the runtime where the variable is. It also returns the module's type for a pointer to bytes.
func (o *object) locateCall() (pointer, code string) {
	address, size := o.local.Address, fmt.Sprint(o.local.Type.Size())
	// The record names the address with its type, as in "metadata [32 x i8]* %key" or "#dbg_declare(ptr %key".
	_, record, _ := strings.Cut(o.module.Lines[o.local.Line], "declare(")
	typ, _, _ := strings.Cut(strings.TrimPrefix(record, "metadata "), " "+address+",")
	pointer = "i8*"
	if typ == "ptr" {
		pointer = typ
	}
	if def := o.function.Def(address); def != nil && def.Op == "alloca" && def.Arg(0).Type == "i64" {
		code = fmt.Sprintf("  %%poc.size = mul i64 %s, %d\n", def.Arg(0).Text, o.module.SizeOf(def.Type))
		size = "%poc.size"
	}
	code += fmt.Sprintf("  %%poc.at = bitcast %s %s to %s\n", typ, address, pointer)
	code += fmt.Sprintf("  call void @poc_locate(%s %%poc.at, i64 %s)\n", pointer, size)
	return pointer, code
}
