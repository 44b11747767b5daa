package zeroize

import (
	"encoding/json"
	"slices"

	"auditdesk/model"
)

// Collection is all that the analysers left in a work directory.
type Collection struct {
	// Preflight is nil where the directory has none.
	Preflight *Preflight
	// Dir and Repo are absolute. Repo is empty where it is not known.
	Dir, Repo string
	// Findings are in the order of numbering, and their ids are unique.
	Findings      []Collected
	Objects       []Object
	HasObjects    bool
	Supersessions []Supersession
	Files         []FindingsSource
	Units         []UnitCoverage
	// Builds are those by which our analysis of C and C++ judged the units.
	Builds []Build
	// Unaudited has a line for each pattern that an analyser says it cannot judge.
	Unaudited []string
	// MCPStatus is the word in status.json, or empty.
	MCPStatus string
	Numbers   Numbers
	// Analysis is nil where auditdesk has recorded none.
	Analysis *Analysis
	// Outdated says why the findings may not be those of the code as it is now.
	Outdated []Gap
	// Baseline is nil unless the user has named one.
	Baseline *Baseline
	// Exclude is the setting of that name.
	Exclude Globs
	// Skipped has a line for each entry or file that could not be used, and Adjusted for each that was read in part.
	Skipped, Adjusted []string
}

// Collected is a finding with what stands around it.
type Collected struct {
	Raw
	// Comments are those beside the finding's line in the audited code.
	Comments []string
	// Context has a word for the finding's line and for each line of code around it, the nearest first: a short hash, or NoLine.
	Context string
}

// NoLine stands in a Context for a line before the start of the file or after its end.
const NoLine = "-"

// Numbers is what a work directory says about the numbers that have been given.
type Numbers struct {
	// Mapping is id-mapping.json, from the analysers' ids to numbers.
	Mapping map[string]string
	Ledger  Ledger
	// MappingDecides is set where someone else has had the last word on the numbers.
	MappingDecides bool
}

// FindingsSource is one file of findings.
type FindingsSource struct {
	Path     string
	Findings int
	// Failure is why the file says nothing about the code.
	Failure string
	// OfListedUnit is set where the failure is also the Gap of a unit.
	OfListedUnit bool
}

// UnitCoverage says whether a unit was analysed.
type UnitCoverage struct {
	UnitRef
	// Gap is empty for a unit that was.
	Gap string
	// SourceOnly is set where the source analysis found nothing sensitive, so that no compiler analysis followed.
	SourceOnly bool
}

// CrateCoverage is an entry of crates.json: a package by its manifest, and what of it was not analysed.
type CrateCoverage struct {
	UnitRef
	Gap string `json:"gap,omitempty"`
}

// PoCSet is what the PoC stages left in a work directory.
type PoCSet struct {
	// Listed is set where there is a manifest, and Ran where there is a file of results.
	Listed, Ran bool
	Entries     []PoCEntry
	// Unused are the entries of poc_final_results.json that could not be used, which a rewrite keeps.
	Unused  []json.RawMessage
	Skipped []string
}

// PoCEntry is one PoC with its results.
type PoCEntry struct {
	// Final's Result is NoPoC for an entry that only the manifest has.
	Final
	Manifest PoC
	// Source is the PoC's text, read from Path. Both are empty where the file is missing.
	Source, Path string
	// Stored is the entry as poc_final_results.json has it, or nil.
	Stored json.RawMessage
	// Unrun is set for an entry that only the manifest has.
	Unrun bool
}

// Output is a digest of the raw findings.
func (c *Collection) Output() string {
	parts := make([]string, len(c.Findings))
	for i, f := range c.Findings {
		data, _ := json.Marshal(f.Raw) // Plain structs always encode.
		parts[i] = string(data)
	}
	return model.Hash(parts...)
}

// HasForeignFindings reports whether another tool made any of the findings. Ours all name their unit and
// language, and those about Rust quote its MIR.
func (c *Collection) HasForeignFindings() bool {
	return slices.ContainsFunc(c.Findings, func(f Collected) bool {
		return f.TUHash == "" || f.Language != C && f.Language != CPP && f.MIR == nil
	})
}

// Ours reports whether auditdesk made the analysis, or at least that of C and C++.
func (c *Collection) Ours() bool {
	if c.Analysis != nil {
		someOurs := slices.ContainsFunc(c.Findings, func(f Collected) bool { return f.TUHash != "" })
		return c.Analysis.Unfinished || someOurs || !c.HasForeignFindings()
	}
	// Version 1 of the work directory has no record of the analysis.
	return c.Preflight != nil && c.Preflight.CompileDB != "" && !c.HasForeignFindings() &&
		(c.Preflight.FormatVersion > 0 || len(c.Findings) > 0)
}
