// Package assemble turns what the analysers and PoCs left into findings that can be defended:
// it supersedes, gates and numbers them, and weighs each PoC. It reads and writes no file.
package assemble

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"auditdesk/configs"
	"auditdesk/model"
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
	standing, replaced := supersede(a)
	if err := number(a, standing); err != nil {
		return nil, err
	}
	for _, r := range replaced {
		r.By = a.Mapping[r.By]
		a.Superseded = append(a.Superseded, r)
	}
	slices.SortStableFunc(standing, func(x, y zeroize.Collected) int {
		return numberOf(a.Mapping[x.ID]) - numberOf(a.Mapping[y.ID])
	})
	g := newGates(a, config)
	for _, raw := range standing {
		f := finding(a, raw.Raw, config)
		g.apply(&f, raw)
		a.Assembled = append(a.Assembled, f)
	}
	return a, nil
}

func finding(a *zeroize.Audit, raw zeroize.Raw, config configs.Zeroize) zeroize.Finding {
	f := zeroize.Finding{
		ID: a.Mapping[raw.ID], OriginalID: raw.ID, Language: raw.Language, Category: raw.Category,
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

var numbered = regexp.MustCompile(`^ZA-(\d{1,9})$`)

func numberOf(id string) int {
	m := numbered.FindStringSubmatch(id)
	if m == nil {
		return -1
	}
	n, _ := strconv.Atoi(m[1]) // Nine digits always fit.
	return n
}

// number keeps the numbers already given, because PoCs refer to them, and goes on after the highest.
func number(a *zeroize.Audit, standing []zeroize.Collected) error {
	a.Mapping = map[string]string{}
	maps.Copy(a.Mapping, a.Numbers)
	last := 0
	for _, id := range a.Mapping {
		last = max(last, numberOf(id))
	}
	holders := map[string]string{}
	for _, f := range standing {
		if a.Mapping[f.ID] == "" {
			last++
			a.Mapping[f.ID] = fmt.Sprintf("ZA-%04d", last)
		}
		id := a.Mapping[f.ID]
		problem := &model.Problem{File: filepath.Join(a.Dir, zeroize.IDMappingFile), Remedy: "Mend the entry, or take it out for a new number"}
		if numberOf(id) < 0 {
			problem.Cause = fmt.Sprintf("maps %s to %q, which is not a number like ZA-0001", f.ID, id)
		}
		if other, taken := holders[id]; taken {
			problem.Cause = fmt.Sprintf("gives %s to both %s and %s", id, other, f.ID)
		}
		if problem.Cause != "" {
			return problem
		}
		holders[id] = f.ID
	}
	return nil
}

// AtOrAbove returns the findings that --fail-on counts: those of this severity or worse whose claim is made.
func AtOrAbove(a *zeroize.Audit, threshold zeroize.Severity) []zeroize.Finding {
	return slices.DeleteFunc(slices.Clone(a.Assembled), func(f zeroize.Finding) bool {
		return f.Unproven || f.Severity.Rank() > threshold.Rank()
	})
}
