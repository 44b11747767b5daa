package memory

import (
	"regexp"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// decisions returns the conditional branches on a path, without those of assertions.
func decisions(blocks []*llvm.Block) (branches []Branch) {
	for i, block := range blocks[:len(blocks)-1] {
		taken := blocks[i+1]
		asserts := slices.ContainsFunc(next(block), func(to *llvm.Block) bool { return to != taken && to.Last().Op == "unreachable" })
		if len(next(block)) > 1 && !asserts {
			branches = append(branches, Branch{block.Last(), taken})
		}
	}
	return branches
}

var (
	// epilogue matches the blocks that clang shares between a function's return statements, such as %return and %cleanup12.
	epilogue = regexp.MustCompile(`^%(?:return|cleanup|ehcleanup|eh\.resume|lpad)\d*$`)
	// errorLabel matches labels of the source such as %out_err. Those that clang makes up, such as %if.then, have a dot.
	errorLabel = regexp.MustCompile(`(?i)^%[^.]*(?:err|fail|bad|abort)[^.]*$`)
)

// ResultSlot is where clang keeps the result of a function that has several return statements.
const ResultSlot = "%retval"

// statement returns the instruction that stands for the return statement at the end of a path.
func statement(blocks []*llvm.Block) *llvm.Instr {
	for _, block := range slices.Backward(blocks) {
		if !epilogue.MatchString(block.Name) {
			return block.Last()
		}
	}
	return blocks[len(blocks)-1].Last()
}

// isError reports whether a path looks like the handling of a failure: by its labels, by the value that it returns,
// or else by whether its last decision tests the result of a call.
func (s *search) isError(at *state, leak Leak, blocks []*llvm.Block) bool {
	if leak.Fatal {
		succeeds := strings.HasSuffix(leak.Exit.Calls(), "exit") && leak.Exit.Arg(0).Zero()
		return !succeeds
	}
	if throws(leak.Exit) || slices.ContainsFunc(blocks, func(block *llvm.Block) bool { return errorLabel.MatchString(block.Name) }) {
		return true
	}
	if returns := s.stores[ResultSlot]; len(returns) > 0 {
		last := returns[len(returns)-1]
		if last.Block == leak.Exit.Block {
			n, _ := constant(last.Arg(0))
			return n < 0
		}
		if result, known := at.facts.about(ResultSlot); known {
			return isFailure(result, last.Arg(0))
		}
	}
	return len(leak.Branches) > 0 && s.testsCall(leak.Branches[len(leak.Branches)-1].From)
}

// isFailure judges a result against that of the function's last return statement, which is taken for success.
func isFailure(result fact, success llvm.Value) bool {
	usual, fixed := constant(success)
	switch {
	case !result.equal:
		// if (rc) return rc;
		return result.value == 0
	case result.value == 0:
		// 0 is a failure where it means false or null.
		return usual > 0 || success.Pointer() || success.Type == "i1"
	}
	return result.value < 0 || !fixed || usual != result.value
}

// testsCall reports whether a branch looks at the result of a call, directly or through a variable.
func (b *Body) testsCall(branch *llvm.Instr) bool {
	isCall := func(value string) bool {
		in := b.Function.Def(b.uncast(value))
		return in != nil && in.Op == "call"
	}
	storesCall := func(store *llvm.Instr) bool { return isCall(store.Arg(0).Text) }
	t := b.test(branch)
	return isCall(t.value.Text) || slices.ContainsFunc(b.stores[t.fact.variable], storesCall)
}
