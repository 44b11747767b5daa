package assemble

import (
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
)

// adoptNumbers starts a ledger that has no faults yet from the baseline, which then counts as the last report.
func adoptNumbers(n *zeroize.Numbers, baseline *zeroize.Baseline) {
	if baseline == nil || len(n.Ledger.Faults) > 0 || n.MappingDecides {
		return
	}
	n.Ledger.Last = max(n.Ledger.Last, baseline.Last)
	n.Ledger = Seed(*n, baseline.Findings)
	if n.Ledger.Reported == nil {
		ids := wording.Each(n.Ledger.Faults, func(fault zeroize.Fault) string { return fault.ID })
		n.Ledger.Reported = &zeroize.Milestone{Timestamp: baseline.Timestamp, IDs: ids}
	}
}

// matchBaseline gives each finding its counterpart in the baseline. It goes by the faults, because a directory
// with a past of its own may have given the baseline's numbers to others.
func matchBaseline(a *zeroize.Audit) {
	if a.Baseline == nil {
		return
	}
	earlier, known := map[string]zeroize.Fault{}, map[string]*zeroize.Finding{}
	for i, f := range a.Baseline.Findings {
		earlier[f.ID], known[f.ID] = f.Fault(), &a.Baseline.Findings[i]
	}
	faults := faultsOf(a.Assembled)
	for i := range faults {
		faults[i].ID = ""
	}
	recognise(faults, earlier)
	for i, fault := range faults {
		if fault.ID != "" {
			a.Assembled[i].InBaseline = known[fault.ID]
		}
	}
}

// isKnown reports whether the baseline had a finding, and it has not become worse or lost a dismissal since.
func isKnown(f zeroize.Finding) bool {
	earlier := f.InBaseline
	return earlier != nil && !earlier.Unproven && !earlier.Dismissed() && f.Severity.Rank() >= earlier.Severity.Rank()
}
