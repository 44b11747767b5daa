package x86_test

import (
	"strings"
	"testing"

	"auditdesk/pipeline/zeroize/toolchain/x86"
)

const listing = `f:                                      # @f
	#APP
	# slot-marker 0 32 16(%rsp)
	#NO_APP
	leaq	16(%rsp), %r14
	.loc	0 7 30 prologue_end
	movq	%r14, %rdi
	callq	fill@PLT
	movq	8(%r14), %rax
	movq	%rax, (%rsp)                    # 8-byte Spill
	BODY
	retq
                                        # -- End function
`

func TestTrace(t *testing.T) {
	for body, want := range map[string]struct {
		cleared bool
		spills  int
	}{
		"nop":                             {false, 1},
		"movq %r14, %rdi\ncallq wipe@PLT": {true, 1},
		"callq wipe":                      {false, 1},
		"xorps %xmm0, %xmm0\nmovaps %xmm0, (%r14)":           {true, 1},
		"movq $0, 48(%rsp)":                                  {false, 1},
		"movq $0, (%rsp)":                                    {false, 0},
		"movq $0, 16(%rsp)\nmovq %r14, %rsi\ncallq fill":     {false, 1},
		"movl %eax, %ecx\nmovq %rcx, 8(%rsp) # 8-byte Spill": {false, 2},
		"addl $1, %eax\nmovq %rax, 8(%rsp) # 8-byte Spill":   {false, 1},
	} {
		f := x86.Parse(strings.Replace(listing, "BODY", body, 1))["f"]
		fate := f.Trace(f.Slots[0], func(symbol string) bool { return symbol == "wipe" })
		if fate.Cleared != want.cleared || len(fate.Spills) != want.spills || fate.Return != len(f.Lines)-1 {
			t.Errorf("%q: got %+v, want %+v", body, fate, want)
		}
		if f.Slots[0].String() != "16(%rsp)" || !f.Has(7, 30) || f.Has(7, 31) {
			t.Errorf("the slot or the places are wrong: %+v", f)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(listing)
	f.Fuzz(func(t *testing.T, text string) {
		for _, function := range x86.Parse(text) {
			fate := function.Trace(function.Slots[0], func(string) bool { return true })
			for _, spill := range fate.Spills {
				if spill.Load > spill.Store || spill.Store >= len(function.Lines) {
					t.Fatalf("a spill out of order: %+v", spill)
				}
			}
		}
	})
}
