package zeroize

import "slices"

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
	// The plugin's workflows read these three. The last two are null without a crate.
	LanguageMode  string  `json:"language_mode,omitempty"`
	RustCrateRoot *string `json:"rust_crate_root"`
	RustTUHash    *string `json:"rust_tu_hash"`
	Features
	MCPAvailable bool `json:"mcp_available"`
	Coverage
	Candidates []Candidate `json:"sensitive_candidates"`
	// CommandSettings marks a merged-config.yaml that holds nothing but what one command was given.
	CommandSettings string `json:"command_settings,omitempty"`
}

// Coverage says what became of each entry of the compile database.
type Coverage struct {
	// TUTotal counts the entries, and TUCount those chosen.
	TUTotal int       `json:"tu_total"`
	TUCount int       `json:"tu_count"`
	TUList  []UnitRef `json:"tu_list"`
	// LeftOut are the entries that are neither chosen nor excluded. TUSkipped has the same, a line for each.
	LeftOut    []Gap    `json:"tu_left_out,omitempty"`
	TUSkipped  []string `json:"tu_skipped,omitempty"`
	TUExcluded []string `json:"tu_excluded,omitempty"`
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

// LooksFor reports whether a run with these features can find faults of a category.
func (f Features) LooksFor(category Category) bool {
	switch category {
	case StackRetention, RegisterSpill:
		return f.EnableASM
	case LoopUnrolledIncomplete:
		return f.EnableSemanticIR
	case MissingOnErrorPath, NotDominatingExits:
		return f.EnableCFG
	case OptimizedAwayZeroize:
		return slices.ContainsFunc(f.OptLevels, func(level string) bool { return level != "O0" })
	default:
		return true
	}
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
