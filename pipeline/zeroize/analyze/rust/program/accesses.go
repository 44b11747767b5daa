package program

import (
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/names"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// Effect is what a statement does to a region.
type Effect uint8

// The effects.
const (
	Reads Effect = iota
	// Fills puts data there, and Blanks a constant that is no wipe.
	Fills
	Blanks
	// Overwrites is a wipe.
	Overwrites
	// HandsOn gives the value a new owner. For an array, that leaves the bytes where they were.
	HandsOn
	// Ends is a drop, or the end of a variable's storage.
	Ends
)

// Access is one effect of a statement.
type Access struct {
	Region
	Effect Effect
	At     *mir.Statement
	// How is set for a wipe.
	How
}

// How describes a wipe.
type How struct {
	// Durable wipes cannot be removed by the optimiser.
	Durable bool
	// Sometimes is set for a call that wipes on only some of its paths.
	Sometimes bool
	// Name is that of the function that is called for it, or "" for an assignment.
	Name string
	// Site is where the function makes or calls it.
	Site mir.Span
}

// Accesses returns the effects of a statement, in their order.
func (f *Func) Accesses(s *mir.Statement) []Access {
	if f.accesses == nil {
		f.accesses = map[*mir.Statement][]Access{}
		for s := range f.Statements() {
			if list := f.effects(s); len(list) > 0 {
				f.accesses[s] = list
			}
		}
		f.hoistWipes()
		f.wipeTaken()
	}
	return f.accesses[s]
}

// effectList gathers the accesses of one statement.
type effectList struct {
	*Func
	s    *mir.Statement
	list []Access
}

func (e *effectList) add(effect Effect, regions []Region) {
	for _, r := range regions {
		if e.holdsData(r.Key) {
			e.list = append(e.list, Access{Region: r, Effect: effect, At: e.s})
		}
	}
}

// holdsData leaves out the many temporaries that are references or numbers.
func (f *Func) holdsData(k Key) bool {
	t := f.Type(k.Local)
	isPrimitive := t.Kind == mir.Named && t.Path != "" && t.Path == t.Name() && t.Path[0] >= 'a'
	return k.Indirect || t.Kind != mir.Reference && !isPrimitive
}

func (e *effectList) wipe(regions []Region, how How) {
	how.Site = e.Span(e.s)
	first := len(e.list)
	e.add(Overwrites, regions)
	for i := first; i < len(e.list); i++ {
		e.list[i].How = how
	}
}

func (f *Func) effects(s *mir.Statement) []Access {
	e := &effectList{Func: f, s: s}
	switch s.Kind {
	case mir.StorageDead:
		e.add(Ends, []Region{{Key: Key{Local: s.Place.Local}}})
	case mir.Drop:
		e.dropGuard()
		e.add(Ends, f.Regions(s.Place))
	case mir.Assembly:
		for _, arg := range s.Args {
			e.add(Reads, f.Reach(arg))
		}
	case mir.Call:
		e.operands()
		if !e.wipingCall() {
			e.plainCall()
		}
		e.assignment()
	case mir.Use, mir.Cast, mir.Repeat, mir.Aggregate, mir.Operator:
		if !f.copiesBox(s) && (len(s.Args) == 0 || !f.opensBox(s.Args[0])) {
			e.operands()
			e.assignment()
		}
	}
	return e.list
}

func (e *effectList) operands() {
	for _, arg := range e.s.Args {
		if arg.Constant == "" && e.s.Name != "PtrMetadata" && e.s.Name != "Len" {
			e.add(e.taking(arg), e.Regions(arg.Place))
		}
	}
}

// taking says what becomes of a value that a statement takes. MIR copies an array even where the source gives it away.
func (e *effectList) taking(arg mir.Operand) Effect {
	steps := arg.Place.Steps
	isElement := len(steps) > 0 && steps[len(steps)-1].Kind >= mir.Index
	if isElement || !e.holdsData(Key{Local: arg.Place.Local}) {
		return Reads
	}
	to := e.Destination(e.s)
	switch {
	case arg.Moved && e.Calls(to, "drop") && e.Call(to).IsStandard():
		return Ends
	case arg.Moved:
		return HandsOn
	case len(arg.Place.Steps) > 0:
		return Reads
	case to.Kind == mir.Call && !e.keeps(to):
		return Reads
	case to.Kind == mir.Use && len(to.Place.Steps) == 0 && to.Place.Local != 0, strings.HasPrefix(to.Name, "{"), to.Kind == mir.Cast:
		return Reads
	}
	return HandsOn
}

func (f *Func) keeps(call *mir.Statement) bool {
	name := f.Call(call).Name
	return slices.Contains(library.Constructors, name) || strings.HasPrefix(name, "from_") || strings.HasPrefix(name, "new_") ||
		f.Crate.Storage(f.PlaceType(call.Place)).Wiping
}

func (e *effectList) assignment() {
	s, regions := e.s, e.Regions(e.s.Place)
	if !slices.ContainsFunc(regions, func(r Region) bool { return e.holdsData(r.Key) }) {
		return
	}
	t := e.PlaceType(s.Place)
	switch {
	case !e.givesConstant(s, maxChain/2):
		e.add(Fills, regions)
	case IsInteger(t.Path) && len(s.Args) == 1 && e.Integer(s.Args[0]) == 0:
		e.wipe(regions, How{})
	case IsInteger(t.Path):
	case e.Crate.Storage(t).Heap:
		e.add(Blanks, regions)
	case e.Crate.Storage(t).Inline > 0:
		e.wipe(regions, How{})
	}
}

func (e *effectList) plainCall() {
	call := e.Call(e.s)
	returnsBorrow := e.PlaceType(e.s.Place).Kind == mir.Reference || call.IsStandard() && mayBorrow(e.PlaceType(e.s.Place).Text)
	if ReadsNoData(call.Name) || returnsBorrow && !names.Has(call.Name, library.BarrierWords) {
		return
	}
	fills := !slices.Contains(library.NoFill, call.Name) && !names.Has(call.Name, library.BarrierWords)
	for _, arg := range e.s.Args {
		reached := e.Reach(arg)
		e.add(Reads, reached)
		if fills && !e.copiesConstant() {
			e.add(Fills, Writable(reached))
		}
	}
}

// copiesConstant matches calls such as buffer.extend_from_slice(b"label").
func (e *effectList) copiesConstant() bool {
	args := e.s.Args
	return len(args) > 1 && e.Call(e.s).IsStandard() && e.IsConstant(args[len(args)-1])
}
