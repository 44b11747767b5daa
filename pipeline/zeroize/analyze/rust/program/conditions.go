package program

import (
	"slices"

	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// testsPresence reports whether a switch asks if there is any data: if an Option holds it, or a vector is empty.
func (w *walker) testsPresence(s *mir.Statement) bool {
	if s.Kind != mir.Switch {
		return false
	}
	test := w.Origin(s.Args[0])
	if test == nil || len(test.Args) == 0 || test.Args[0].Constant != "" {
		return false
	}
	var regions []Region
	switch {
	case w.Calls(test, "is_empty", "is_null", "is_some", "is_none"):
		regions = w.Pointees(test.Args[0])
	case test.Kind != mir.Discriminant:
	case w.isView(test.Args[0]):
		regions = w.Pointees(test.Args[0])
	default:
		regions = w.Regions(test.Args[0].Place)
	}
	return slices.ContainsFunc(regions, func(r Region) bool { return r.Overlaps(w.Key) })
}

// isView matches the result of self.key.as_mut().
func (w *walker) isView(arg mir.Operand) bool {
	s := w.Definition(arg)
	return s != nil && w.Calls(s, "as_mut", "as_deref_mut", "get_mut", "lock")
}

// isAbsent reports whether a branch of such a switch is one without the data: unlike the others, it leads to no wipe of its own.
func (w *walker) isAbsent(s *mir.Statement, branch int) bool { return !w.wiping[s.Targets[branch]] }

// isFailure reports whether a branch of a switch is taken when a call has returned an Err.
func (w *walker) isFailure(s *mir.Statement, branch int, call *mir.Statement) bool {
	if s.Kind != mir.Switch {
		return false
	}
	test := w.Origin(s.Args[0])
	if test == nil || len(test.Args) == 0 || w.PlaceType(call.Place).Name() != "Result" {
		return false
	}
	failure := "1"
	if w.Calls(test, "is_ok") {
		failure = "0"
	} else if test.Kind != mir.Discriminant && !w.Calls(test, "is_err") {
		return false
	}
	taken := s.Cases[branch] == failure || s.Cases[branch] == "otherwise" && !slices.Contains(s.Cases, failure)
	return taken && w.Origin(test.Args[0], "branch", "map_err", "context", "with_context") == call
}
