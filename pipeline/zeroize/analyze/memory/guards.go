package memory

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/toolchain/cxx"
	"auditdesk/pipeline/zeroize/toolchain/llvm"
)

// guard recognises a scope guard: an object that is handed a pointer only to keep it, and whose destructor
// wipes something other than the object itself. Each call of that destructor is a wipe of what it was handed.
func (x *Index) guard(unit int, b *Body, guard *Region) {
	if len(guard.Destructors) == 0 {
		return
	}
	destructor := guard.Destructors[0].Callee
	wipes, durable := x.callsWipe(unit, b.Module, destructor, guardDepth)
	if !wipes || len(x.Effect(unit, destructor, 0, 1).Wipes) > 0 {
		return
	}
	for _, region := range b.Regions {
		if region != guard && b.handedTo(region, guard) {
			for _, d := range guard.Destructors {
				region.wipedBy(d.Instr, d.Callee, durable)
			}
		}
	}
}

// closure recognises a lambda that does nothing but wipe. Each call of it is a wipe of what it has captured.
func (x *Index) closure(unit int, b *Body, closure *Region) {
	if !closure.Stack || closure.Param > 0 || !strings.HasPrefix(b.Function.Def(closure.Address).Type, "%class.anon") {
		return
	}
	for in := range b.Function.Instrs() {
		callee := b.Module.Function(in.Calls())
		if callee == nil || !b.invokes(in, closure) || !x.onlyWipes(unit, callee) {
			continue
		}
		wipes, durable := x.callsWipe(unit, b.Module, callee.Name, guardDepth)
		for _, store := range b.stores[closure.Address] {
			if captured := b.Resolve(store.Arg(0)).Region; wipes && captured != nil {
				captured.wipedBy(in, callee.Name, durable)
			}
		}
	}
}

// invokes reports whether an instruction calls a closure that takes no arguments.
func (b *Body) invokes(in *llvm.Instr, closure *Region) bool {
	callee := cxx.Parse(in.Calls())
	return callee.Base == "operator()" && callee.Takes() && b.slot(in.Arg(0).Text) == closure.Address
}

// onlyWipes reports whether a function hands pointers only to wiping functions and the standard library.
func (x *Index) onlyWipes(unit int, f *llvm.Function) bool {
	for in := range f.Instrs() {
		name := in.Calls()
		if in.Op == "call" && !in.Barrier && slices.ContainsFunc(in.Args, llvm.Value.Pointer) &&
			!isMarker(name) && !isContainerMethod(cxx.Parse(name)) && !x.Wipes(unit, name) {
			return false
		}
	}
	return true
}

func (r *Region) wipedBy(call *llvm.Instr, callee string, durable bool) {
	r.Accesses = append(r.Accesses, &Access{
		Kind: Zero, Instr: call, At: Point{call.Block, call.Index}, Ref: start(r), Span: Whole, Callee: callee,
		Indirect: true, Wipe: Wipe{Durable: durable},
	})
}

// handedTo reports whether a region's address goes into a guard, directly or inside a closure.
func (b *Body) handedTo(region, guard *Region) bool {
	points := func(v llvm.Value) bool { return v.Pointer() && b.Resolve(v).Region == region }
	stored := slices.ContainsFunc(b.stores[guard.Address], func(store *llvm.Instr) bool { return points(store.Arg(0)) })
	if stored || slices.Contains(guard.holds, region) {
		return true
	}
	for in := range b.Function.Instrs() {
		if in.Op != "call" || !in.Arg(0).Pointer() || b.Resolve(in.Arg(0)).Region != guard {
			continue
		}
		here := func(a *Access) bool { return a.Instr == in }
		passed := slices.ContainsFunc(in.Args, points) || slices.ContainsFunc(region.Of(Mention), here)
		if passed && !slices.ContainsFunc(region.Of(Read, Write), here) {
			return true
		}
	}
	return false
}

// guardDepth is how many calls deep the wipe of a guard or a closure may lie.
const guardDepth = 4

// callsWipe reports whether a function of the module comes to a wiping function within a few calls,
// and whether to one that is more than a plain memset.
func (x *Index) callsWipe(unit int, m *llvm.Module, name string, depth int) (wipes, durable bool) {
	f := m.Function(name)
	if f == nil || depth == 0 {
		return false, false
	}
	for in := range f.Instrs() {
		callee := in.Calls()
		switch {
		case isMemset(callee):
			wipes = true
		case in.Op == "store" && in.Volatile && in.Arg(0).Zero():
			return true, true
		case callee == "":
		case x.Wipes(unit, callee):
			return true, true
		default:
			calleeWipes, calleeDurable := x.callsWipe(unit, m, callee, depth-1)
			wipes = wipes || calleeWipes
			durable = durable || calleeDurable
		}
	}
	return wipes, durable
}
