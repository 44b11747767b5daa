package c

import (
	"context"
	"slices"
	"strconv"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/toolchain/clang"
	"auditdesk/pipeline/zeroize/toolchain/depends"
)

// Survey says what Run would work from now. Without a clang, the basis has no digest of the compiler.
func Survey(ctx context.Context, request analyze.Request) (analyze.Basis, error) {
	basis := analyze.Basis{Units: map[string]analyze.UnitBasis{}}
	basis.Rules = analyze.RulesDigest(request.Config)
	if toolchain, err := openToolchain(ctx, request); err == nil {
		basis.Compiler, _ = toolchain.Digest() // One that has just gone is as good as none.
	}
	all := slices.Concat(request.Units, request.Excluded, request.Others)
	snapshot := depends.Take(request.Repo)
	last, inputs := make([]compiled, len(all)), make([]depends.Inputs, len(all))
	err := parallel.Try(ctx, len(all), func(_ context.Context, i int) error {
		u := &unit{Unit: all[i]}
		last[i] = analyze.Recall[compiled](request.Workdir, u.cachePath(compiledName))
		inputs[i] = inputsOf(snapshot, all[i], last[i].Headers)
		return nil
	})
	if err != nil {
		return basis, err
	}
	code := []string{strconv.Itoa(len(request.Units))}
	for i, u := range all {
		current := last[i].Digest == inputs[i].Digest
		if !current || last[i].Symbols == "" {
			last[i].Symbols = inputs[i].Digest
		}
		basis.Units[u.Hash] = analyze.UnitBasis{Inputs: inputs[i], Symbols: last[i].Symbols, Defines: last[i].Defines}
		if i >= len(request.Units)+len(request.Excluded) {
			continue
		}
		code = append(code, u.Hash, inputs[i].Digest)
		basis.Retry = basis.Retry || last[i].Retry
		if !current {
			basis.Changed = append(basis.Changed, u)
		}
	}
	basis.Code = model.Hash(code...)
	return basis, nil
}

// inputsOf also covers a unit whose flags cannot be read: its command stays as it is until someone mends it.
func inputsOf(snapshot *depends.Snapshot, u zeroize.Unit, headers []string) depends.Inputs {
	flags, err := clang.Clean(u.Directory, u.File, u.Arguments)
	if err != nil {
		flags = clang.Unit{Dir: u.Directory, File: u.File, Flags: append(slices.Clone(u.Arguments), err.Error())}
	}
	return snapshot.Of(flags, headers)
}
