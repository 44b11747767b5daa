package program

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// wipeTaken reads mem::take(&mut self.key).zeroize() as a wipe of the field. That holds only for data on the heap, which
// stays where it is; an array is copied out.
func (f *Func) wipeTaken() {
	for s := range f.Statements() {
		if !f.Calls(s, "take", "replace") || len(s.Args) == 0 || !IsStandard(f.Call(s).Path) {
			continue
		}
		if storage := f.Crate.Storage(f.PlaceType(s.Place)); !storage.Heap || storage.Inline > 0 {
			continue
		}
		if how, wiped := f.wipeOfValue(s.Place.Local); wiped {
			e := &effectList{Func: f, s: s}
			e.wipe(f.Pointees(s.Args[0]), how)
			f.accesses[s] = append(f.accesses[s], e.list...)
		}
	}
}

// wipeOfValue follows a value from owner to owner, until one is wiped or wipes it when it is dropped here.
func (f *Func) wipeOfValue(local int) (how How, wiped bool) {
	for range maxChain {
		next := f.Consumer(local)
		if next == nil && local != 0 && f.Crate.Storage(f.Type(local)).Wiping {
			return How{Name: "the drop of " + f.Type(local).Name(), Durable: true}, true
		}
		for s := range f.Statements() {
			isWipe := func(a Access) bool { return a.Effect == Overwrites && a.Key == Key{Local: local} && !a.Limited(-1) }
			if i := slices.IndexFunc(f.accesses[s], isWipe); i >= 0 {
				return f.accesses[s][i].How, true
			}
		}
		if next == nil || next.Kind != mir.Use && next.Kind != mir.Call || len(next.Place.Steps) > 0 {
			break
		}
		local = next.Place.Local
	}
	return How{}, false
}
