package secrets

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/toolchain/mir"
)

// maxReturns is through how many calls a secret comes up. Further away, most results are public.
const maxReturns = 2

func (fl *flow) call(s *mir.Statement) {
	call := fl.fn.Call(s)
	meaning := fl.of(call.Name)
	if program.ReadsNoData(call.Name) || meaning.wipes {
		return
	}
	if !fl.summary && !meaning.declassifies {
		fl.produced(s, call)
	}
	for i, arg := range s.Args {
		switch secret := fl.operand(arg); {
		case secret == nil:
		case call.Func != nil:
			fl.through(s, fl.summaryOf(parameter{call.Func, i + 1}), secret)
		case !meaning.declassifies:
			fl.throughUnknown(s, i, secret)
		}
	}
}

// produced applies what a callee gives of its own: random bytes, or the secrets that it reads from fields.
func (fl *flow) produced(s *mir.Statement, call *program.Call) {
	source := func(regions []program.Region, format string) {
		fl.write(regions, transfer{at: s, from: &Secret{Reason: fmt.Sprintf(format, call.Name), Mixed: true}})
	}
	if call.Func != nil {
		fl.through(s, fl.flowOf(call.Func), nil)
	}
	switch {
	case fl.drawsRandom(s, call):
		source(fl.outputs(s, -1), "`%s` fills it with random bytes")
	case fl.of(call.Name).word != "" && !call.IsStandard() && fl.isSure(call.Name, fl.fn.PlaceType(s.Place)):
		source(fl.fn.Regions(s.Place), "it is what `%s` returns")
	}
}

func (fl *flow) drawsRandom(s *mir.Statement, call *program.Call) bool {
	isBuffer := func(arg mir.Operand) bool { return strings.HasPrefix(fl.fn.OperandType(arg).Text, "&mut [u8") }
	if !slices.ContainsFunc(s.Args, isBuffer) {
		return false
	}
	return fl.of(call.Name).draws || strings.Contains(call.Name, "fill") && fl.of(call.Path).draws
}

// outputs are what a call can write through its arguments, but for one of them and any random generator.
func (fl *flow) outputs(s *mir.Statement, except int) []program.Region {
	var regions []program.Region
	for i, arg := range s.Args {
		if i != except && !fl.of(typeName(fl.fn.OperandType(arg))).draws {
			regions = append(regions, fl.fn.Reach(arg)...)
		}
	}
	return program.Writable(regions)
}

// through applies a callee's flow: its summary for the secret in an argument or, without one, that of its own sources.
func (fl *flow) through(s *mir.Statement, callee *flow, argument *Secret) {
	hides := fl.of(callee.fn.BaseName()).declassifies
	for _, key := range slices.Clone(callee.order) {
		inner := callee.held[key]
		if key.Local != 0 && !key.Indirect || hides && key.Path == "" {
			continue
		}
		regions := program.Writable(fl.fn.AtCall(s, callee.fn, program.Region{Key: key}))
		if key.Local == 0 {
			regions = fl.fn.Regions(s.Place)
		}
		t := transfer{at: s, from: argument, mixed: inner.Mixed, by: callee.fn.Title()}
		switch {
		case argument != nil && inner.From == nil:
		case argument != nil:
			fl.write(regions, t)
		case !inner.localOnly && inner.returns < maxReturns:
			t.from = inner.returned(key)
			fl.write(regions, t)
		}
	}
	for _, stored := range slices.Clone(callee.stores) {
		if argument != nil {
			t := transfer{at: s, from: argument, mixed: stored.Mixed, by: callee.fn.Title()}
			fl.store(stored.field, t.step(fl, stored.field.String()))
		}
	}
}

// returned is a callee's secret as its caller gets it, in the result or behind a parameter.
func (s *Secret) returned(in program.Key) *Secret {
	up := *s
	up.returns++
	// A type may wipe a state whose output is public, as a hash does.
	up.Sure = up.Sure && !s.origin().ByWipe
	if in.Local != 0 {
		up.Place = ""
	}
	return &up
}

// throughUnknown takes a function without a body to mix each argument into the others and into its result.
// Those of the standard library only move data about.
func (fl *flow) throughUnknown(s *mir.Statement, position int, secret *Secret) {
	call, result := fl.fn.Call(s), fl.fn.PlaceType(s.Place)
	t := transfer{at: s, from: secret, by: call.Name}
	switch {
	case call.UsesEnvOrFiles():
		return
	case call.IsStandard():
		t.mixed = len(s.Args) > 1 && (isScalar(result) || strings.Contains(call.Path, "::ops::Bit"))
		// Two iterators that are joined write nothing to each other.
		if position > 0 && call.Name != "zip" && call.Name != "chain" {
			fl.write(fl.outputs(s, position), t)
		}
		if position > 0 && !t.mixed && !slices.Contains(table.Joiners, call.Name) {
			return
		}
	default:
		t.mixed = !slices.Contains(table.Conversions, call.Name) && (call.Name != "new" || call.Self.Name() != "Zeroizing")
		t.assumed = t.mixed
		fl.write(fl.outputs(s, position), t)
	}
	if slices.Contains([]string{"must_use", "branch", "unwrap", "expect"}, t.by) {
		t.by = ""
	}
	fl.write(fl.fn.Regions(s.Place), t)
}
