package zeroize

import "encoding/json"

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
	// Unaudited has a line for each pattern that an analyser says it cannot judge.
	Unaudited []string
	// MCPStatus is the word in status.json, or empty.
	MCPStatus string
	// Numbers is id-mapping.json.
	Numbers map[string]string
	// Skipped has a line for each entry or file that could not be used, and Adjusted for each that was read in part.
	Skipped, Adjusted []string
}

// Collected is a finding with what stands around it.
type Collected struct {
	Raw
	// Comments are those beside the finding's line in the audited code.
	Comments []string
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
