package zeroize

import "auditdesk/model"

// Digests stand for all that an analysis is made from.
type Digests struct {
	// Code covers the units with their flags, sources and headers, wherever the repository lies.
	Code string `json:"code"`
	// Rules covers auditdesk itself and its settings. Compiler is empty where none can be found.
	Rules    string `json:"rules"`
	Compiler string `json:"compiler"`
}

// Analysis is analysis.json, the record of the last analysis that auditdesk made in a work directory.
type Analysis struct {
	FormatVersion int `json:"format_version"`
	// Unfinished is set from before the first file of findings is touched until the last is in place.
	Unfinished bool `json:"unfinished,omitempty"`
	Digests
	// Timestamp is when an analysis was first made from these digests.
	Timestamp string `json:"timestamp"`
	// Output is a digest of the findings that it wrote, and Files counts their files.
	Output string `json:"output"`
	Files  int    `json:"files"`
}

// Ledger is numbers.json: which fault each number stands for, now or once.
type Ledger struct {
	FormatVersion int `json:"format_version"`
	// Last is the highest number ever given.
	Last   int     `json:"last"`
	Faults []Fault `json:"faults"`
	// Reported is the last analysis that had a final report, and Before the one before that.
	Reported *Milestone `json:"reported,omitempty"`
	Before   *Milestone `json:"before,omitempty"`
}

// Fault is a number with its meaning, as it was last seen.
type Fault struct {
	ID       string   `json:"id"`
	Category Category `json:"category"`
	Location Location `json:"location"`
	Function string   `json:"function,omitempty"`
	Object   string   `json:"object"`
	// Occurrence counts the faults of the same identity that were numbered before this one.
	Occurrence int    `json:"occurrence,omitempty"`
	TUHash     string `json:"tu_hash,omitempty"`
	// Gone is set where the last analysis did not find it.
	Gone bool `json:"gone,omitempty"`

	// These tell apart the faults of one identity.
	OriginalID string `json:"original_id,omitempty"`
	Detail     string `json:"detail,omitempty"`
	Context    string `json:"context,omitempty"`
}

// Identity is the same for a fault wherever its lines move and whatever number it has.
// Several faults share one where a function has the same fault twice.
func (f Fault) Identity() string {
	return model.Hash(string(f.Category), f.Location.File, f.Function, f.Object)
}

// Milestone is an analysis that was reported.
type Milestone struct {
	// Key tells it from other analyses.
	Key       string   `json:"key"`
	Timestamp string   `json:"timestamp"`
	IDs       []string `json:"ids"`
}

// Changes compares an audit with the one that was reported before it.
type Changes struct {
	// Since is the time of that one.
	Since          string
	New, Unchanged []string
	// Fixed are no longer found. Unchecked are not either, but this run did not look for them.
	Fixed, Unchecked []Fault
}
