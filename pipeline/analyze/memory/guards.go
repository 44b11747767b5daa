package memory

import (
	"slices"

	"auditdesk/pipeline/llvm"
)

// guard recognises a scope guard: an object that is handed a pointer only to keep it, and whose destructor
// wipes something other than the object itself. Each call of that destructor is a wipe of what it was handed.
func (x *Index) guard(unit int, b *Body, guard *Region) {
	if len(guard.Destructors) == 0 {
		return
	}
	destructor := guard.Destructors[0].Callee
	if len(x.Effect(unit, destructor, 0, 1).Wipes) > 0 || !x.callsWipe(unit, b.Module, destructor, 4) {
		return
	}
	for _, region := range b.Regions {
		if region == guard || !b.handedTo(region, guard) {
			continue
		}
		for _, d := range guard.Destructors {
			wipe := Wipe{Durable: true}
			region.Accesses = append(region.Accesses, &Access{Kind: Zero, Instr: d.Instr, At: d.At, Ref: start(region), Span: Whole, Callee: d.Callee, Wipe: wipe})
		}
	}
}

// handedTo reports whether a region's address goes into a guard, directly or inside a closure.
func (b *Body) handedTo(region, guard *Region) bool {
	if slices.Contains(guard.holds, region) {
		return true
	}
	return slices.ContainsFunc(region.Of(Mention), func(a *Access) bool {
		used := slices.ContainsFunc(region.Of(Read, Write), func(use *Access) bool { return use.Instr == a.Instr })
		return !used && a.Instr.Op == "call" && b.Resolve(a.Instr.Arg(0)).Region == guard
	})
}

// callsWipe reports whether a function of the module comes to a wiping function within a few calls.
func (x *Index) callsWipe(unit int, m *llvm.Module, name string, depth int) bool {
	f := m.Function(name)
	if f == nil || depth == 0 {
		return false
	}
	for in := range f.Instrs() {
		if callee := in.Calls(); callee != "" && (x.Wipes(unit, callee) || x.callsWipe(unit, m, callee, depth-1)) {
			return true
		}
	}
	return false
}
