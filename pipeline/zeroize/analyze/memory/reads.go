package memory

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// isInput reports whether a write is a call such as read, whose result is positive only if it has stored something.
func isInput(write *Access) bool { return slices.Contains(table.Inputs, LibcName(write.Callee)) }

// isResultOf reports whether a value is that of a call, directly or through a variable.
func (b *Body) isResultOf(call *llvm.Instr, t test) bool {
	storesIt := func(store *llvm.Instr) bool { return b.uncast(store.Arg(0).Text) == call.Result }
	return t.value.Text == call.Result || slices.ContainsFunc(b.stores[t.fact.variable], storesIt)
}

// excludesPositive reports whether a branch goes to a block only if the tested value is 0 or less.
func (b *Body) excludesPositive(branch *llvm.Instr, to *llvm.Block) bool {
	compare := b.Function.Def(branch.Arg(0).Text)
	if branch.Op != "br" || compare == nil || compare.Op != "icmp" {
		return false
	}
	n, isConstant := constant(compare.Arg(1))
	if !isConstant {
		return false
	}
	ifTrue := to == branch.Block.Succs[0]
	switch compare.Predicate {
	case "eq", "sle":
		return ifTrue && n <= 0
	case "slt":
		return ifTrue && n <= 1
	case "ne", "sgt", "ugt":
		return !ifTrue && n <= 0
	case "sge":
		return !ifTrue && n <= 1
	}
	return false
}
