package zeroize

// FormatVersion is written to preflight.json and orchestrator-state.json. The plugin's files have none.
const FormatVersion = 1

// Preflight is preflight.json: what a run is about, and what it can do.
type Preflight struct {
	FormatVersion int    `json:"format_version,omitempty"`
	RunID         string `json:"run_id"`
	Timestamp     string `json:"timestamp"`
	// Repo is absolute, or relative to the work directory.
	Repo          string `json:"repo"`
	CompileDB     string `json:"compile_db"`
	CargoManifest string `json:"cargo_manifest,omitempty"`
	Features
	MCPAvailable bool `json:"mcp_available"`
	// TUTotal counts the database's entries, and TUCount those chosen.
	TUTotal    int         `json:"tu_total"`
	TUCount    int         `json:"tu_count"`
	TUList     []UnitRef   `json:"tu_list"`
	TUSkipped  []string    `json:"tu_skipped,omitempty"`
	Candidates []Candidate `json:"sensitive_candidates"`
}

// Features are the settings that decide what a run can find.
type Features struct {
	OptLevels          []string `json:"opt_levels"`
	MCPMode            string   `json:"mcp_mode"`
	EnableASM          bool     `json:"enable_asm"`
	EnableSemanticIR   bool     `json:"enable_semantic_ir"`
	EnableCFG          bool     `json:"enable_cfg"`
	EnableRuntimeTests bool     `json:"enable_runtime_tests"`
}

// UnitRef names a translation unit.
type UnitRef struct {
	File string `json:"file"`
	Hash string `json:"tu_hash"`
}

// Candidate is the first place in a file where a sensitive name occurs.
type Candidate struct {
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}
