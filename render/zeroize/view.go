package zeroize

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/render/escape"
)

var functions = template.FuncMap{
	"inline":      func(s any) string { return escape.Inline(fmt.Sprint(s)) },
	"cell":        func(s any) string { return cmp.Or(escape.Cell(fmt.Sprint(s)), "—") },
	"code":        func(s any) string { return escape.Code(fmt.Sprint(s)) },
	"codeCell":    codeCell,
	"item":        item,
	"fence":       escape.Fence,
	"count":       wording.Count[int],
	"join":        strings.Join,
	"place":       func(file string, line int) zeroize.Location { return zeroize.Location{File: file, Line: line} },
	"object":      object,
	"state":       func(c *zeroize.CompilerEvidence, level string) string { return *c.State(level) },
	"verified":    Verified,
	"fromReport":  fromReport,
	"changes":     Changes,
	"restates":    restates,
	"severities":  zeroize.Severities,
	"confidences": zeroize.Confidences,
	"categories":  zeroize.Categories,
}

func codeCell(s any) string { return cmp.Or(escape.Pipes(escape.Code(fmt.Sprint(s))), "—") }

// item is text at the start of a line, where a dash or a number would begin a list or a rule.
func item(s string) string {
	s = escape.Inline(s)
	rest := strings.TrimLeft(s, "0123456789")
	switch {
	case rest != s && (strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, ")")):
		return s[:len(s)-len(rest)] + `\` + rest
	case s != "" && strings.ContainsAny(s[:1], "-+=|"):
		return `\` + s
	}
	return s
}

func object(f zeroize.Finding) string {
	if f.Object.Name == "" {
		return "not named"
	}
	var facts []string
	if f.Object.Type != "" {
		facts = append(facts, escape.Code(f.Object.Type))
	}
	if f.Object.SizeBytes > 0 {
		facts = append(facts, wording.Count(int(f.Object.SizeBytes), "byte"))
	}
	line := escape.Code(f.Object.Name)
	if len(facts) > 0 {
		line += " (" + strings.Join(facts, ", ") + ")"
	}
	if f.Function != "" {
		line += " in " + escape.Code(f.Function)
	}
	return line
}

// Verified is a table cell on whether a PoC passed its checks.
func Verified(p zeroize.PoCStatus) string {
	switch {
	case p.IsVerified():
		return "yes"
	case p.Validated:
		return "no, accepted"
	}
	return "no"
}

// restates reports whether the finding's one sentence is also among its evidence.
func restates(f zeroize.Finding) bool {
	return slices.ContainsFunc(f.Evidence, func(e zeroize.Evidence) bool { return e.Detail == f.Detail })
}

// fromReport spells a path in the work directory from the folder that holds the reports.
func fromReport(name string) string {
	if name == "" || filepath.IsAbs(name) {
		return name
	}
	if inside, ok := strings.CutPrefix(name, zeroize.ReportDir+"/"); ok {
		return inside
	}
	return "../" + name
}

// Changes says in a sentence how an audit differs from the one before.
func Changes(c *zeroize.Changes) string {
	sentence := fmt.Sprintf("Since the last run: %d new, %d fixed, %d unchanged", len(c.New), len(c.Fixed), len(c.Unchanged))
	if len(c.Unchecked) > 0 {
		sentence += fmt.Sprintf(", %d not checked", len(c.Unchecked))
	}
	return sentence + "."
}

// view is an audit with what the templates would otherwise have to work out.
type view struct {
	*zeroize.Audit
	Run     zeroize.Preflight
	Summary zeroize.Summary
	// Worst are the findings by severity and then confidence.
	Worst    []zeroize.Finding
	Gaps     []string
	pocPaths map[string]string
}

func newView(a *zeroize.Audit) view {
	v := view{Audit: a, Run: *cmp.Or(a.Preflight, &zeroize.Preflight{}), Summary: a.Summary(), Gaps: a.Gaps()}
	v.Worst = slices.SortedStableFunc(slices.Values(a.Assembled), zeroize.WorstFirst)
	v.pocPaths = map[string]string{}
	for _, entry := range a.PoCs.Entries {
		v.pocPaths[entry.FindingID] = entry.Path
	}
	return v
}

// RepoName leaves out the folders above, which say nothing to a reader on another machine.
func (v view) RepoName() string {
	if v.Repo == "" {
		return ""
	}
	return filepath.Base(v.Repo)
}

// PoCFile is the way from the report to a finding's PoC, or its bare name if the file is missing.
func (v view) PoCFile(f zeroize.Finding) string {
	way, err := filepath.Rel(filepath.Join(v.Dir, zeroize.ReportDir), v.pocPaths[f.ID])
	if err != nil || v.pocPaths[f.ID] == "" || f.PoC.File == "" {
		return f.PoC.File
	}
	return filepath.ToSlash(way)
}

// Numbered returns the findings that have these numbers, as the ledger keeps them.
func (v view) Numbered(ids []string) []zeroize.Fault {
	wanted := map[string]bool{}
	for _, id := range ids {
		wanted[id] = true
	}
	return slices.DeleteFunc(slices.Clone(v.Ledger.Faults), func(fault zeroize.Fault) bool { return !wanted[fault.ID] })
}

// InRepo shortens a path from preflight.json.
func (v view) InRepo(path string) string {
	if rel, err := filepath.Rel(v.Run.Repo, path); err == nil && path != "" && filepath.IsLocal(rel) {
		return filepath.ToSlash(rel)
	}
	if filepath.IsAbs(path) {
		return filepath.Base(path)
	}
	return path
}

// Headline gives the totals in a sentence.
func Headline(a *zeroize.Audit) string {
	s := a.Summary()
	switch {
	case a.Blind():
		return "No findings, but no part of the analysis succeeded."
	case s.Total == 0 && len(a.Gaps())+len(a.Skipped) > 0:
		return "No findings in what was analysed."
	case s.Total == 0:
		return "No findings."
	}
	line := fmt.Sprintf("%s: %s; %s.", wording.Count(s.Total, "finding"),
		counted(zeroize.Severities(), s.BySeverity), counted(zeroize.Confidences(), s.ByConfidence))
	standing := slices.DeleteFunc(slices.Clone(a.Assembled), zeroize.Finding.Dismissed)
	if len(standing) < s.Total {
		line += fmt.Sprintf(" Dismissed: %d.", s.Total-len(standing))
	}
	return line
}

func counted[K ~string](order []K, counts map[K]int) string {
	var parts []string
	for _, key := range order {
		if counts[key] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[key], key))
		}
	}
	return strings.Join(parts, ", ")
}

// PoCStatus says in a sentence what came of the PoCs of a final audit.
func PoCStatus(a *zeroize.Audit) string {
	counts := map[zeroize.Result]int{}
	for _, f := range a.Assembled {
		counts[f.PoC.Result]++
	}
	switch {
	case len(a.Assembled) == 0:
		return "none needed"
	case !a.PoCs.Ran:
		return "none was run, so every finding is no_poc"
	}
	return counted([]zeroize.Result{
		zeroize.Exploitable, zeroize.NotExploitable, zeroize.Inconclusive, zeroize.Rejected,
		zeroize.Pending, zeroize.CompileFailure, zeroize.NoPoC,
	}, counts)
}

func (v view) Headline() string  { return Headline(v.Audit) }
func (v view) PoCStatus() string { return PoCStatus(v.Audit) }

// MCP says whether MCP counts as available, and what that did.
func (v view) MCP() string {
	held := 0
	for _, d := range v.Downgrades {
		if d.ForMCP {
			held++
		}
	}
	switch {
	case v.MCPUsed:
		return "available, so no finding was lowered for want of it"
	case !v.MCPRequired:
		return "not used; `mcp_required_for_advanced` is off, so no finding was lowered for that"
	case held == 0:
		return "not used, which lowered no finding"
	}
	return "not used, which lowered " + wording.Count(held, "finding") + " to needs_review"
}

// Wipe is the inventory's cell on how an object is wiped.
func (v view) Wipe(o zeroize.Object) string {
	switch {
	case !o.HasWipe:
		return "none"
	case o.WipeAPI == "":
		return "yes"
	case slices.Contains(v.ApprovedWipes, o.WipeAPI):
		return codeCell(o.WipeAPI)
	}
	return codeCell(o.WipeAPI) + ", not on the approved list"
}

// Analysed counts the units without a gap.
func (v view) Analysed() int {
	return len(slices.DeleteFunc(slices.Clone(v.Units), func(u zeroize.UnitCoverage) bool { return u.Gap != "" }))
}

// SourceOnly lists the units that needed no compiler analysis.
func (v view) SourceOnly() []zeroize.UnitCoverage {
	return slices.DeleteFunc(slices.Clone(v.Units), func(u zeroize.UnitCoverage) bool { return !u.SourceOnly })
}

// AllUnits counts the entries of the compile database, and the crate. The plugin records only those that it chose.
func (v view) AllUnits() int {
	return max(len(v.Units), max(v.Run.TUTotal, v.Run.TUCount)+max(0, len(v.Units)-len(v.Run.TUList)))
}

// Leading are the few worst findings that have passed their gates and that no PoC has refuted.
func (v view) Leading() []zeroize.Finding {
	const most = 5
	firm := slices.DeleteFunc(slices.Clone(v.Worst), func(f zeroize.Finding) bool {
		return f.Dismissed() || f.Confidence == zeroize.NeedsReview || f.PoC.Result == zeroize.NotExploitable
	})
	return firm[:min(len(firm), most)]
}

// Unproven lists the numbers of the findings whose claim is not made.
func (v view) Unproven() []string {
	return v.numbers(func(f zeroize.Finding) bool { return f.Unproven })
}

// Pending lists the numbers of the findings whose PoC awaits an answer.
func (v view) Pending() []string {
	return v.numbers(func(f zeroize.Finding) bool { return f.PoC.Result == zeroize.Pending })
}

func (v view) numbers(keep func(zeroize.Finding) bool) []string {
	var ids []string
	for _, f := range v.Assembled {
		if keep(f) {
			ids = append(ids, f.ID)
		}
	}
	return ids
}

// Disproved lists the findings that a verified PoC has brought down to low.
func (v view) Disproved() []string {
	return v.numbers(func(f zeroize.Finding) bool { return f.PoC.IsVerified() && f.PoC.Result == zeroize.NotExploitable })
}

// Ruled lists the findings that have a verdict.
func (v view) Ruled() []zeroize.Finding {
	return slices.DeleteFunc(slices.Clone(v.Assembled), func(f zeroize.Finding) bool { return f.Verdict == nil })
}

// Related lists the groups of more than one finding.
func (v view) Related() []zeroize.Group {
	return slices.DeleteFunc(slices.Clone(v.Groups), func(g zeroize.Group) bool { return len(g.IDs) < 2 })
}

// WithFiles lists the findings that name an evidence file.
func (v view) WithFiles() []zeroize.Finding {
	return slices.DeleteFunc(slices.Clone(v.Assembled), func(f zeroize.Finding) bool { return len(f.EvidenceFiles) == 0 })
}

type row struct{ Name, State, Cost string }

// Stages says which stages ran.
func (v view) Stages() []row {
	preflight := "passed"
	if v.Preflight == nil {
		preflight = "no record: " + zeroize.PreflightFile + " is missing"
	}
	generation, validation := "did not run", "did not run"
	if v.PoCs.Listed || v.PoCs.Ran {
		generation = "ran"
	}
	if v.PoCs.Ran {
		validation = "ran: " + v.PoCStatus()
	}
	return []row{
		{Name: "Preflight", State: preflight},
		{Name: "MCP evidence", State: cmp.Or(v.MCPStatus, "did not run")},
		{Name: "Source analysis", State: v.stage(zeroize.SourceDir)},
		{Name: "Compiler analysis, C and C++", State: v.stage(zeroize.CompilerDir)},
		{Name: "Compiler analysis, Rust", State: v.stage(zeroize.RustCompilerDir)},
		{Name: "PoC generation", State: generation},
		{Name: "PoC validation", State: validation},
	}
}

func (v view) stage(folder string) string {
	var files, failed, findings int
	for _, file := range v.Files {
		if !strings.HasPrefix(file.Path, folder+"/") {
			continue
		}
		files, findings = files+1, findings+file.Findings
		if file.Failure != "" {
			failed++
		}
	}
	switch {
	case files == 0:
		return "did not run"
	case failed == files:
		return "failed"
	case failed > 0:
		return fmt.Sprintf("ran with %s: %s", wording.Count(failed, "failure"), wording.Count(findings, "raw finding"))
	}
	return "ran: " + wording.Count(findings, "raw finding")
}

// Switches lists the features, with what it costs to have one off.
func (v view) Switches() []row {
	feature := func(name string, on bool, cost string) row {
		if on {
			return row{Name: name, State: "on"}
		}
		return row{Name: name, State: "off", Cost: cost}
	}
	return []row{
		feature("enable_asm", v.Features.EnableASM, "STACK_RETENTION and REGISTER_SPILL are not looked for"),
		feature("enable_semantic_ir", v.Features.EnableSemanticIR, "LOOP_UNROLLED_INCOMPLETE is not looked for"),
		feature("enable_cfg", v.Features.EnableCFG, "MISSING_ON_ERROR_PATH and NOT_DOMINATING_EXITS are not told from NOT_ON_ALL_PATHS"),
		feature("enable_runtime_tests", v.Features.EnableRuntimeTests, "no regression tests are written"),
	}
}
