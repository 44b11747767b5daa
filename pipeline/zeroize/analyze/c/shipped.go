package c

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c/rules"
	"auditdesk/pipeline/zeroize/analyze/memory"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/installed"
	"auditdesk/pipeline/zeroize/toolchain/machine"
	"auditdesk/pipeline/zeroize/toolchain/shipped"
)

// openToolchain finds our clang and the compilers of the database.
func openToolchain(ctx context.Context, request analyze.Request) (*shipped.Toolchain, error) {
	outside := installed.Outside{request.Repo, request.Workdir}
	ours, err := clang.Find(ctx, request.Config.Analysis.Clang, outside...)
	if err != nil {
		return nil, err
	}
	units := slices.Concat(request.Units, request.Excluded, request.Others)
	return shipped.Open(ctx, ours, units, request.Config.Zeroize.OptLevels, outside), nil
}

// optimiser is the clang whose optimised IR is read for a unit: the database's, if it is one.
func (r *run) optimiser(u *unit) *clang.Compiler {
	if u.build.IsClang() {
		return u.build.Compiler
	}
	return r.toolchain.Clang
}

// shipped describes a unit's own build to the rules. keep are the symbols that the unit offers to others.
func (r *run) shipped(u *unit, index *memory.Index, keep []string) rules.Shipped {
	s := rules.Shipped{Name: u.build.String(), Level: u.build.Level, LTO: u.build.LTO != "", OtherCompiler: !u.build.IsClang()}
	if u.build.GivesIR() {
		return s
	}
	s.Code = func(ctx context.Context, helpers []string) (*machine.Program, error) {
		program, err := r.machineCode(ctx, u, index, keep, helpers)
		if err != nil {
			return nil, fmt.Errorf("its build with %s failed: %w", u.build, err)
		}
		return program, nil
	}
	return s
}

// machineCode builds a unit. Under link-time optimisation it adds the units of the helpers that wipe or free, and of theirs.
// The rest of the project is left out, since each unit would otherwise cost a whole build.
func (r *run) machineCode(ctx context.Context, u *unit, index *memory.Index, keep, helpers []string) (*machine.Program, error) {
	link, err := shipped.NewLink(ctx, u.build, keep)
	if err != nil {
		return nil, err
	}
	defer link.Close()
	for more := r.helperUnits(u, index, helpers); ; {
		for _, helper := range more {
			if err := link.Add(ctx, helper.build); err != nil {
				return nil, err
			}
		}
		program, err := link.Code(ctx)
		if err != nil {
			return nil, err
		}
		ending := func(symbol string) bool {
			return index.Wipes(u.number, symbol) || index.Effect(u.number, symbol, 0, 1).Frees
		}
		more = r.helperUnits(u, index, slices.DeleteFunc(program.Callees(), func(symbol string) bool { return !ending(symbol) }))
		if len(more) == 0 {
			return program, nil
		}
	}
}

// helperUnits returns the units that define these functions and that a unit's link does not have yet, and notes them there.
func (r *run) helperUnits(u *unit, index *memory.Index, functions []string) (more []*unit) {
	for _, function := range functions {
		number, defined := index.Home(u.number, function)
		if !defined || number == u.number || u.build.LTO == "" {
			continue
		}
		helper := r.units[number]
		sameLink := helper.build.LTO != "" && helper.build.Compiler == u.build.Compiler
		if slices.Contains(u.second.Linked, helper.Hash) {
			continue
		}
		// One that is not linked is noted too, as its flags may change.
		u.second.Linked = append(u.second.Linked, helper.Hash)
		if sameLink {
			more = append(more, helper)
		}
	}
	return more
}

// linkedInputs covers the other units that a unit's report rests on.
func (r *run) linkedInputs(u *unit) (keys []string) {
	if len(u.second.Linked) == 0 {
		return nil
	}
	for _, other := range r.units {
		if slices.Contains(u.second.Linked, other.Hash) {
			keys = append(keys, other.first.Key)
		}
	}
	return keys
}

// builds says, for the report, which build each unit was judged by.
func (r *run) builds() []zeroize.Build {
	builds := []zeroize.Build{}
	for _, u := range r.audited() {
		if u.failure != "" {
			continue
		}
		report := u.second.Report
		b := zeroize.Build{Compiler: u.build.String(), LevelAssumed: u.build.Assumed, StandIn: u.build.StandIn}
		if report.Unbuilt != "" {
			b.Compiler, b.StandIn = fmt.Sprintf("%s -%s", r.optimiser(u), u.build.Level), r.tree.shorten(report.Unbuilt)
		}
		i := slices.IndexFunc(builds, func(other zeroize.Build) bool { return other.Compiler == b.Compiler && other.StandIn == b.StandIn })
		if i < 0 {
			i, builds = len(builds), append(builds, b)
		}
		builds[i].Units++
		if b.StandIn != "" && report.Questioned {
			builds[i].Unsure = append(builds[i].Unsure, u.name)
		}
	}
	slices.SortStableFunc(builds, func(a, b zeroize.Build) int { return cmp.Compare(b.Units, a.Units) })
	return builds
}
