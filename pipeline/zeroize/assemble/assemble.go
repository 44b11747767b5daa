// Package assemble turns what the analysers and PoCs left into findings that can be defended:
// it supersedes, gates and numbers them, and weighs each PoC. It reads and writes no file.
package assemble

import (
	"cmp"
	"path/filepath"
	"slices"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/paths"
)

// Interim assembles a collection up to the PoCs. MCPAvailable, if not nil, overrides status.json.
func Interim(c zeroize.Collection, config configs.Zeroize, mcpAvailable *bool) (*zeroize.Audit, error) {
	a := &zeroize.Audit{
		Collection: c, Title: config.ReportTitle, Features: config.Features(), Assembled: []zeroize.Finding{},
		MCPUsed:     *cmp.Or(mcpAvailable, new(c.MCPStatus == "success" || c.MCPStatus == "partial")),
		MCPRequired: config.MCPRequiredForAdvanced, ApprovedWipes: config.ApprovedWipeFuncs,
	}
	if c.Preflight != nil && len(c.Preflight.OptLevels) > 0 {
		a.Features = c.Preflight.Features
	}
	a.Severities = config.CategorySeverity
	adoptNumbers(&a.Numbers, c.Baseline)
	all, replaced := supersede(a)
	standing := slices.DeleteFunc(slices.Clone(all), func(f zeroize.Collected) bool { return c.Exclude.Match(inside(f.File, a.Repo)) })
	a.Excluded = len(all) - len(standing)
	if err := gate(a, standing, config); err != nil {
		return nil, err
	}
	for _, r := range replaced {
		if !c.Exclude.Match(r.Finding.File) {
			r.By = a.Mapping[r.By]
			a.Superseded = append(a.Superseded, r)
		}
	}
	a.Changes = changes(a)
	a.Groups = groups(a.Assembled)
	matchBaseline(a)
	return a, nil
}

// gate numbers the findings that stand and passes them through the gates, in the order of their numbers.
func gate(a *zeroize.Audit, standing []zeroize.Collected, config configs.Zeroize) error {
	g := newGates(a, config)
	findings := make([]zeroize.Finding, len(standing))
	faults, order := make([]zeroize.Fault, len(standing)), make([]int, len(standing))
	for i, raw := range standing {
		findings[i] = finding(a, raw.Raw, config)
		findings[i].Context = raw.Context
		g.completeObject(&findings[i])
		faults[i], order[i] = findings[i].Fault(), i
	}
	if err := number(a, faults); err != nil {
		return err
	}
	slices.SortFunc(order, func(i, j int) int { return byNumber(faults[i], faults[j]) })
	for _, i := range order {
		f := findings[i]
		f.ID, f.Occurrence = faults[i].ID, faults[i].Occurrence
		g.apply(&f, standing[i])
		a.Assembled = append(a.Assembled, f)
	}
	return nil
}

func finding(a *zeroize.Audit, raw zeroize.Raw, config configs.Zeroize) zeroize.Finding {
	f := zeroize.Finding{
		OriginalID: raw.ID, Language: raw.Language, Category: raw.Category,
		Severity: cmp.Or(raw.Severity, config.CategorySeverity[raw.Category], zeroize.Medium),
		Location: zeroize.Location{File: inside(raw.File, a.Repo, a.Dir), Line: raw.Line},
		Object:   *cmp.Or(raw.Object, &zeroize.Variable{Name: raw.Symbol}),
		Detail:   raw.Detail, Evidence: append([]zeroize.Evidence{}, raw.Evidence...), CompilerEvidence: raw.CompilerEvidence,
		RelatedObjects: raw.RelatedObjects, Fix: cmp.Or(raw.Fix, raw.Category.Advice(raw.Language)),
		PoC: zeroize.PoCStatus{Result: zeroize.Pending}, Trace: raw.Trace,
	}
	for _, file := range raw.EvidenceFiles {
		f.EvidenceFiles = append(f.EvidenceFiles, inside(file, a.Dir, a.Repo))
	}
	f.Path = slices.Clone(f.Path)
	for i := range f.Path {
		f.Path[i].File = inside(f.Path[i].File, a.Repo)
	}
	f.Chain = slices.Clone(f.Chain)
	for i := range f.Chain {
		f.Chain[i].File = inside(f.Chain[i].File, a.Repo)
	}
	return f
}

// inside makes a path relative to the first of the folders that holds it.
func inside(path string, folders ...string) string {
	for _, folder := range folders {
		if filepath.IsAbs(path) {
			path = paths.Short(folder, path)
		}
	}
	return path
}

// AtOrAbove returns the findings that --fail-on counts: those of this severity or worse whose claim is made,
// unless the user has dismissed them or the baseline has them.
func AtOrAbove(a *zeroize.Audit, threshold zeroize.Severity) []zeroize.Finding {
	return slices.DeleteFunc(slices.Clone(a.Assembled), func(f zeroize.Finding) bool {
		return f.Unproven || f.Dismissed() || isKnown(f) || f.Severity.Rank() > threshold.Rank()
	})
}
