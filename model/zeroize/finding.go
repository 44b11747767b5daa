package zeroize

import (
	"cmp"
	"slices"
	"strconv"
)

// Finding is an entry of findings.json: gated, and numbered ZA-0001 onwards.
type Finding struct {
	ID string `json:"id"`
	// Occurrence tells apart the findings of one Identity. Like the number, it stays with its fault.
	Occurrence int `json:"occurrence,omitempty"`
	// OriginalID is the analyser's id.
	OriginalID string     `json:"original_id"`
	Language   Language   `json:"language,omitempty"`
	Category   Category   `json:"category"`
	Severity   Severity   `json:"severity"`
	Confidence Confidence `json:"confidence"`
	// Unproven is set where the category's hard evidence is missing, so that the claim is not made.
	Unproven bool `json:"unproven,omitempty"`
	// Location's file is relative to the repository where it lies inside it.
	Location         Location          `json:"location"`
	Object           Variable          `json:"object"`
	Detail           string            `json:"detail,omitempty"`
	Evidence         []Evidence        `json:"evidence"`
	EvidenceSource   []Source          `json:"evidence_source"`
	CompilerEvidence *CompilerEvidence `json:"compiler_evidence"`
	RelatedObjects   []string          `json:"related_objects,omitempty"`
	EvidenceFiles    []string          `json:"evidence_files,omitempty"`
	Fix              string            `json:"fix"`
	PoC              PoCStatus         `json:"poc"`
	// Verdict is nil where the user has given none, or the finding has changed since.
	Verdict *FindingVerdict `json:"verdict,omitempty"`
	// Context is that of the Collected finding. A baseline needs it to tell apart the findings of one Identity.
	Context string `json:"context,omitempty"`
	// InBaseline is the same finding as the baseline has it, if it does.
	InBaseline *Finding `json:"-"`
	Trace
}

// Location is a place in a file. Line is 0 where it is not known.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// PoCStatus is what came of a finding's PoC.
type PoCStatus struct {
	Validated bool `json:"validated"`
	// Verified is nil in interim mode.
	Verified       *bool    `json:"verified,omitempty"`
	Result         Result   `json:"validation_result"`
	File           string   `json:"file,omitempty"`
	ExitCode       *int     `json:"exit_code,omitempty"`
	FailedChecks   []string `json:"failed_checks,omitempty"`
	MakefileTarget string   `json:"makefile_target,omitempty"`
	CompileOpt     string   `json:"compile_opt,omitempty"`
}

// IsVerified reports whether the PoC passed its checks.
func (p PoCStatus) IsVerified() bool { return p.Verified != nil && *p.Verified }

// Fault returns what the ledger keeps of the finding.
func (f Finding) Fault() Fault {
	return Fault{
		ID: f.ID, Category: f.Category, Location: f.Location, Function: f.Function, Object: f.Object.Name,
		Occurrence: f.Occurrence, TUHash: f.TUHash, OriginalID: f.OriginalID, Detail: f.Detail, Context: f.Context,
	}
}

// Identity is that of the finding's fault. Its number, its decisions and its SARIF fingerprint all follow it.
func (f Finding) Identity() string { return f.Fault().Identity() }

// WipeIsKept reports whether the finding says only that its wipe could vanish.
func (f Finding) WipeIsKept() bool {
	return f.Category == OptimizedAwayZeroize && f.Severity == Low && f.CompilerEvidence != nil && f.CompilerEvidence.GoneAt == ""
}

// Syntax names the language of the finding's code, for highlighting.
func (f Finding) Syntax() string {
	if f.Language == Rust {
		return "rust"
	}
	return "c"
}

// Claim is the finding in one sentence.
func (f Finding) Claim() string {
	if f.Detail == "" && len(f.Evidence) > 0 && slices.Contains(Signals(), f.Evidence[0].Source) {
		return f.Evidence[0].Detail
	}
	return cmp.Or(f.Detail, f.Category.Meaning())
}

// String gives file:line, or as much of that as is known.
func (l Location) String() string {
	if l.File == "" || l.Line < 1 {
		return l.File
	}
	return l.File + ":" + strconv.Itoa(l.Line)
}

// WorstFirst orders findings by severity, then confidence.
func WorstFirst(a, b Finding) int {
	return cmp.Or(a.Severity.Rank()-b.Severity.Rank(), a.Confidence.Rank()-b.Confidence.Rank())
}
