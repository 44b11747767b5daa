package zeroize

import (
	"slices"
	"strings"
)

// Raw is a finding as an analyser writes it, before the gates.
type Raw struct {
	ID       string   `json:"id"`
	Language Language `json:"language,omitempty"`
	Category Category `json:"category"`
	// Severity and Confidence may be empty; assembly then works them out.
	Severity   Severity   `json:"severity,omitempty"`
	Confidence Confidence `json:"confidence,omitempty"`
	// File is absolute, or relative to the repository.
	File string `json:"file"`
	Line int    `json:"line"`
	// Symbol names the sensitive object.
	Symbol string    `json:"symbol"`
	Object *Variable `json:"object,omitempty"`
	// Detail is the finding in one sentence.
	Detail           string            `json:"detail,omitempty"`
	Evidence         []Evidence        `json:"evidence"`
	EvidenceSource   []Source          `json:"evidence_source"`
	CompilerEvidence *CompilerEvidence `json:"compiler_evidence,omitempty"`
	RelatedObjects   []string          `json:"related_objects,omitempty"`
	RelatedFindings  []string          `json:"related_findings,omitempty"`
	// EvidenceFiles are relative to the work directory.
	EvidenceFiles []string `json:"evidence_files,omitempty"`
	// Fix is prose in which code stands between backticks.
	Fix             string `json:"fix,omitempty"`
	OverrideAttempt string `json:"override_attempt,omitempty"`
	Trace
}

// Trace is what the built-in analyser adds to a finding. It passes through assembly unchanged,
// for the findings browser and the PoC generator.
type Trace struct {
	// Function is the name in the source, and LinkageName the symbol where that differs.
	Function    string `json:"function,omitempty"`
	LinkageName string `json:"linkage_name,omitempty"`
	// TUHash names the unit in which the finding was made.
	TUHash string `json:"tu_hash,omitempty"`
	// Local is the variable of Function that is the object or, where Heap is set, that points to it.
	// It is "this" for a member that a destructor leaves behind. DeclLine is the line that declares it.
	Local    string `json:"local,omitempty"`
	DeclLine int    `json:"decl_line,omitempty"`
	// Heap is set where the object is a block that Function frees, or the storage of a C++ container.
	Heap bool `json:"heap,omitempty"`
	// MIR is an excerpt of that of a Rust function.
	MIR *Excerpt `json:"mir_excerpt,omitempty"`
	// IRBefore is an excerpt of the IR at O0, and IRAfter of the optimised IR.
	IRBefore *Excerpt `json:"ir_before,omitempty"`
	IRAfter  *Excerpt `json:"ir_after,omitempty"`
	Assembly *Excerpt `json:"assembly,omitempty"`
	// Chain leads from the source of the secret to the object.
	Chain []ChainStep `json:"chain,omitempty"`
	// Path leads from the fill to an exit that lacks the wipe.
	Path []PathStep `json:"path,omitempty"`
	// FixCode is the fix as it would read for this variable.
	FixCode string `json:"fix_code,omitempty"`
}

// Excerpt is a few lines of compiler output.
type Excerpt struct {
	// Level is the optimisation level, such as O2.
	Level string `json:"level,omitempty"`
	Text  string `json:"text"`
	// Mark is the line of Text that matters most, from 1, or 0.
	Mark int `json:"mark,omitempty"`
}

// PathStep is one source line on a path through a function.
type PathStep struct {
	// File is empty where it is the finding's own.
	File string `json:"file,omitempty"`
	Line int    `json:"line"`
	Note string `json:"note,omitempty"`
}

// Variable is the object that a finding is about.
type Variable struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	SizeBytes int64  `json:"size_bytes"`
}

// Evidence is one observation.
type Evidence struct {
	Source Source `json:"source"`
	Detail string `json:"detail"`
}

// CompilerEvidence says what became of a wipe at each optimisation level.
type CompilerEvidence struct {
	// Compiler is the build that was judged, as in "gcc 12.2.0 -O2".
	Compiler  string   `json:"compiler,omitempty"`
	OptLevels []string `json:"opt_levels"`
	O0        string   `json:"o0,omitempty"`
	O1        string   `json:"o1,omitempty"`
	O2        string   `json:"o2,omitempty"`
	O3        string   `json:"o3,omitempty"`
	Os        string   `json:"os,omitempty"`
	Oz        string   `json:"oz,omitempty"`
	// GoneAt is the first level at which the wipe is gone.
	GoneAt      string `json:"gone_at,omitempty"`
	DiffSummary string `json:"diff_summary,omitempty"`
}

// OptLevels lists the optimisation levels.
func OptLevels() []string { return []string{"O0", "O1", "O2", "O3", "Os", "Oz"} }

// Level spells -o2 as O2.
func Level(s string) string {
	s = strings.TrimLeft(strings.TrimSpace(s), "-")
	if len(s) == 2 {
		return strings.ToUpper(s[:1]) + strings.ToLower(s[1:])
	}
	return s
}

// State returns the field that describes a level, or nil if the word is none of OptLevels.
func (c *CompilerEvidence) State(level string) *string {
	return map[string]*string{"O0": &c.O0, "O1": &c.O1, "O2": &c.O2, "O3": &c.O3, "Os": &c.Os, "Oz": &c.Oz}[level]
}

// Described lists the levels that have a state.
func (c *CompilerEvidence) Described() []string {
	return slices.DeleteFunc(OptLevels(), func(level string) bool { return *c.State(level) == "" })
}

// Failure is what a failed analyser writes in place of its list of findings.
type Failure struct {
	// Status is "error".
	Status   string `json:"status"`
	Message  string `json:"message"`
	Findings []Raw  `json:"findings"`
}

// Failed returns the file content for an analyser that failed.
func Failed(message string) Failure {
	return Failure{Status: "error", Message: message, Findings: []Raw{}}
}

// Certainty says why an object is thought to be sensitive.
type Certainty string

// The certainties.
const (
	ByName       Certainty = "low"
	ByType       Certainty = "medium"
	ByAnnotation Certainty = "high"
)

// Object is an entry of sensitive-objects.json.
type Object struct {
	ID         string    `json:"id"`
	Name       string    `json:"name"`
	Type       string    `json:"type"`
	SizeBytes  int64     `json:"size_bytes,omitempty"`
	Function   string    `json:"function,omitempty"`
	File       string    `json:"file"`
	Line       int       `json:"line"`
	Confidence Certainty `json:"confidence"`
	Heuristic  string    `json:"heuristic"`
	HasWipe    bool      `json:"has_wipe"`
	WipeAPI    string    `json:"wipe_api"`
}

// Supersession says that one finding takes the place of another.
type Supersession struct {
	SupersededID string `json:"superseded_id"`
	SupersededBy string `json:"superseded_by"`
	Reason       string `json:"reason"`
}
