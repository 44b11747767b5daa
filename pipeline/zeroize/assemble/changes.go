package assemble

import (
	"path"
	"slices"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
)

func milestone(a *zeroize.Audit) *zeroize.Milestone {
	m := &zeroize.Milestone{IDs: wording.Each(a.Assembled, func(f zeroize.Finding) string { return f.ID })}
	parts := append([]string{a.Output()}, m.IDs...)
	if a.Analysis != nil {
		parts = append(parts, a.Analysis.Code)
	}
	if a.Preflight != nil {
		m.Timestamp = a.Preflight.Timestamp
	}
	m.Key = model.Hash(parts...)
	return m
}

// Reported returns the audit's ledger as it stands once the report is written.
// Reporting the same analysis again moves nothing, so that the report comes out the same.
func Reported(a *zeroize.Audit) zeroize.Ledger {
	ledger, now := a.Ledger, milestone(a)
	if ledger.Reported == nil || ledger.Reported.Key != now.Key {
		ledger.Before, ledger.Reported = ledger.Reported, now
	}
	return ledger
}

// changes compares the audit with the last other one that was reported.
func changes(a *zeroize.Audit) *zeroize.Changes {
	before := Reported(a).Before
	if before == nil {
		return nil
	}
	was := map[string]bool{}
	for _, id := range before.IDs {
		was[id] = true
	}
	c := &zeroize.Changes{Since: before.Timestamp}
	unchecked := uncheckedIn(a)
	for _, fault := range a.Ledger.Faults {
		switch {
		case !fault.Gone && was[fault.ID]:
			c.Unchanged = append(c.Unchanged, fault.ID)
		case !fault.Gone:
			c.New = append(c.New, fault.ID)
		case was[fault.ID] && unchecked(fault):
			c.Unchecked = append(c.Unchecked, fault)
		case was[fault.ID]:
			c.Fixed = append(c.Fixed, fault)
		}
	}
	return c
}

// uncheckedIn returns a function that reports whether the audit would have missed a fault that is still there.
func uncheckedIn(a *zeroize.Audit) func(zeroize.Fault) bool {
	// These hold both the units' files and their hashes, because a fault in a header is known by its unit's hash.
	failed, listed := map[string]bool{}, map[string]bool{}
	for _, unit := range a.Units {
		for _, name := range []string{unit.File, unit.Hash} {
			listed[name] = true
			failed[name] = failed[name] || unit.Gap != "" && name != ""
		}
	}
	someLeftOut := a.Preflight != nil && len(a.Preflight.LeftOut)+len(a.Preflight.TUExcluded) > 0
	return func(fault zeroize.Fault) bool {
		file := fault.Location.File
		leftOut := someLeftOut && !listed[file] && !listed[fault.TUHash]
		leftOut = leftOut || languageLeftOut(a.Units, file)
		return failed[file] || failed[fault.TUHash] || leftOut || a.Exclude.Match(file) || !a.Features.LooksFor(fault.Category)
	}
}

// languageLeftOut reports whether there are units, and all are on the other side of a repository that mixes Rust with C.
func languageLeftOut(units []zeroize.UnitCoverage, file string) bool {
	return len(units) > 0 && !slices.ContainsFunc(units, func(unit zeroize.UnitCoverage) bool { return isRust(unit.File) == isRust(file) })
}

func isRust(file string) bool { return path.Ext(file) == ".rs" || path.Base(file) == "Cargo.toml" }
