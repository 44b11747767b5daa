package machine

import (
	"slices"
	"testing"
)

func TestWhatAnInstructionCanDoToMemory(t *testing.T) {
	for _, c := range []struct {
		format, text string
		kind         Kind
		callee       string
	}{
		{"elf64-x86-64", "movups %xmm0,0x10(%rbx)", Store, ""},
		{"elf64-x86-64", "movb   $0x0,(%rdi,%rax,1)", Store, ""},
		{"elf64-x86-64", "rep stos %rax,%es:(%rdi)", Store, ""},
		{"elf64-x86-64", "mov    0x8(%rdi,%rax,1),%rdx", Other, ""},
		{"elf64-x86-64", "cmpq   $0x0,(%rdi)", Other, ""},
		{"elf64-x86-64", "jne    401008 <f+0x8>", Other, ""},
		{"elf64-x86-64", "call   401100 <wipe.constprop.0>", Call, "wipe"},
		{"elf64-x86-64", "call   *%rax", Call, ""},
		{"elf64-x86-64", "jmp    0 <f-0x401000>\n\t\t\t401001: R_X86_64_PLT32\tmemset-0x4", Call, "memset"},
		{"elf32-littlearm", "strd\tr3, r3, [sp, #8]", Store, ""},
		{"elf32-littlearm", "b.w\t8100 <wipe>", Call, "wipe"},
		{"elf32-littlearm", "bx\tlr", Other, ""},
		{"elf64-littleaarch64", "stp\txzr, xzr, [sp, #16]", Store, ""},
		{"elf32-avr", "st\tX+, r1", Store, ""},
		{"elf32-avr", "brne\t.-6 ; 0x20 <.L3>", Other, ""},
		{"elf32-littleriscv", "sw\tzero,12(sp)", Store, ""},
	} {
		p := parse("program: file format "+c.format+"\n\n00401000 <f>:\n  401000:\t"+c.text+"\n", &Lines{})
		if len(p.Instrs) != 1 || p.Instrs[0].Kind != c.kind || p.Instrs[0].Callee != c.callee {
			t.Errorf("%q gave %+v", c.text, p.Instrs[0])
		}
	}
}

func TestAnAddressLeadsThroughItsInlinedCalls(t *testing.T) {
	at := func(start, end uint64, line int) extent {
		return extent{start: start, end: end, Frame: Frame{Line: line}}
	}
	l := &Lines{rows: []extent{at(0, 40, 1)}, calls: []extent{at(10, 30, 2), at(10, 20, 3), at(10, 20, 4), at(24, 26, 5)}}
	l.sort()
	for address, want := range map[uint64][]int{5: {1}, 12: {1, 4, 3, 2}, 22: {1, 2}, 25: {1, 5, 2}, 28: {1, 2}, 30: {1}, 40: nil} {
		var got []int
		for _, frame := range l.At(address) {
			got = append(got, frame.Line)
		}
		if !slices.Equal(got, want) {
			t.Errorf("at %d: %v, want %v", address, got, want)
		}
	}
}
