package memory

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// fact says that a variable is, or is not, a constant. Facts keep a path from taking two branches that exclude each other.
type fact struct {
	variable string
	value    int64
	equal    bool
}

// facts are sorted by variable, with at most one for each. They are never changed in place.
type facts []fact

func (fs facts) about(variable string) (fact, bool) {
	i := slices.IndexFunc(fs, func(f fact) bool { return f.variable == variable })
	if i < 0 {
		return fact{}, false
	}
	return fs[i], true
}

func (fs facts) without(variable string) facts {
	if _, ok := fs.about(variable); !ok {
		return fs
	}
	return slices.DeleteFunc(slices.Clone(fs), func(f fact) bool { return f.variable == variable })
}

// with adds a fact, and reports false if it contradicts what is known.
func (fs facts) with(f fact) (facts, bool) {
	if old, ok := fs.about(f.variable); ok {
		if old.equal {
			return fs, (old.value == f.value) == f.equal
		}
		if old.value == f.value {
			return fs, !f.equal
		}
	}
	added := append(slices.Clone(fs.without(f.variable)), f)
	slices.SortFunc(added, func(a, b fact) int { return strings.Compare(a.variable, b.variable) })
	return added, true
}

func constant(v llvm.Value) (int64, bool) {
	if v.Zero() {
		return 0, true
	}
	return v.Int()
}

// test is a branch's condition: the value it looks at and, where it is that simple, what holds if it is true.
type test struct {
	value llvm.Value
	fact  fact
	// simple is set for a comparison with a constant, and exact if the opposite fact holds where that is false.
	simple, exact bool
}

func (b *Body) test(branch *llvm.Instr) test {
	t := test{value: branch.Arg(0), simple: true, exact: true}
	in := b.Function.Def(t.value.Text)
	if in != nil && in.Op == "icmp" {
		subject, other := in.Arg(0), in.Arg(1)
		if _, ok := constant(subject); ok && (in.Predicate == "eq" || in.Predicate == "ne") {
			subject, other = other, subject
		}
		t.value = subject
		t.fact.value, t.simple = constant(other)
		switch in.Predicate {
		case "eq":
			t.fact.equal = true
		case "ne":
		case "ugt", "sgt", "slt":
			// All that is kept of x > 5 is that x is not 5. Only for an unsigned x > 0 does the opposite follow too.
			t.exact = in.Predicate == "ugt" && t.fact.value == 0
		default:
			t.simple = false
		}
	}
	t.value.Text = b.uncast(t.value.Text)
	t.fact.variable = b.holder(t.value.Text, branch.Block)
	return t
}

// holder returns the variable that has a value at the end of a block, or "".
func (b *Body) holder(value string, block *llvm.Block) string {
	variable := b.scalar(value)
	for _, in := range slices.Backward(block.Instrs) {
		to := in.Arg(1).Text
		switch {
		case in.Result == value:
			return variable
		case in.Op != "store":
		case to == variable:
			return ""
		case b.uncast(in.Arg(0).Text) == value && b.slot(to) == to && !b.escapes[to]:
			return to
		}
	}
	return ""
}

// track picks the variables whose facts can matter: those that are tested twice, or set to a constant and tested.
func (b *Body) track() {
	if b.tracked != nil {
		return
	}
	b.tracked = map[string]bool{ResultSlot: true}
	tested := map[string]bool{}
	for _, block := range b.Function.Blocks {
		if len(block.Succs) < 2 || block.Last().Op == "call" {
			continue
		}
		t := b.test(block.Last())
		if name := t.fact.variable; name != "" && t.simple {
			b.tracked[name] = tested[name] || len(b.stores[name]) > 1
			tested[name] = true
		}
	}
}

// assign returns the facts after a store.
func (b *Body) assign(fs facts, store *llvm.Instr) facts {
	variable := store.Arg(1).Text
	if !b.tracked[variable] {
		return fs
	}
	f, known := fs.about(b.scalar(store.Arg(0).Text))
	if n, ok := constant(store.Arg(0)); ok {
		f, known = fact{value: n, equal: true}, true
	}
	fs = fs.without(variable)
	if known {
		f.variable = variable
		fs, _ = fs.with(f)
	}
	return fs
}

// take returns the facts after the branch of a block to its successor i, and reports whether that can happen.
func (b *Body) take(fs facts, block *llvm.Block, i int) (facts, bool) {
	branch := block.Last()
	if len(block.Succs) < 2 || branch.Op != "br" && branch.Op != "switch" {
		return fs, true
	}
	t := b.test(branch)
	if !t.simple || !b.tracked[t.fact.variable] {
		return fs, true
	}
	f := t.fact
	known, _ := fs.about(f.variable)
	switch {
	case branch.Op == "switch" && i > 0:
		f.value, f.equal = constant(branch.Arg(i))
	case branch.Op == "switch":
		return fs, !known.equal || !slices.ContainsFunc(branch.Args[1:], func(v llvm.Value) bool {
			n, _ := constant(v)
			return n == known.value
		})
	case i == 1 && !t.exact:
		return fs, true
	case i == 1:
		f.equal = !f.equal
	}
	return fs.with(f)
}
