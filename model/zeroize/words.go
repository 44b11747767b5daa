// Package zeroize holds the data of a zeroization audit. Its JSON is that of the work directory,
// which the zeroize-audit plugin reads and writes too.
package zeroize

import "slices"

// Category is a kind of fault.
type Category string

// The eleven categories.
const (
	MissingSourceZeroize   Category = "MISSING_SOURCE_ZEROIZE"
	PartialWipe            Category = "PARTIAL_WIPE"
	NotOnAllPaths          Category = "NOT_ON_ALL_PATHS"
	SecretCopy             Category = "SECRET_COPY"
	InsecureHeapAlloc      Category = "INSECURE_HEAP_ALLOC"
	OptimizedAwayZeroize   Category = "OPTIMIZED_AWAY_ZEROIZE"
	StackRetention         Category = "STACK_RETENTION"
	RegisterSpill          Category = "REGISTER_SPILL"
	MissingOnErrorPath     Category = "MISSING_ON_ERROR_PATH"
	NotDominatingExits     Category = "NOT_DOMINATING_EXITS"
	LoopUnrolledIncomplete Category = "LOOP_UNROLLED_INCOMPLETE"
)

// Categories lists the categories in the order of reports.
func Categories() []Category {
	return []Category{
		MissingSourceZeroize, PartialWipe, NotOnAllPaths, SecretCopy, InsecureHeapAlloc, OptimizedAwayZeroize,
		StackRetention, RegisterSpill, MissingOnErrorPath, NotDominatingExits, LoopUnrolledIncomplete,
	}
}

// Severity ranks a finding.
type Severity string

// The severities.
const (
	Critical Severity = "critical"
	High     Severity = "high"
	Medium   Severity = "medium"
	Low      Severity = "low"
)

// Severities lists the severities, worst first.
func Severities() []Severity { return []Severity{Critical, High, Medium, Low} }

// Rank is 0 for the worst severity and grows from there; it is -1 for an unknown word.
func (s Severity) Rank() int { return slices.Index(Severities(), s) }

// Confidence says how well a finding is supported.
type Confidence string

// The confidences.
const (
	Confirmed   Confidence = "confirmed"
	Likely      Confidence = "likely"
	NeedsReview Confidence = "needs_review"
)

// Confidences lists the confidences, surest first.
func Confidences() []Confidence { return []Confidence{Confirmed, Likely, NeedsReview} }

// Rank is 0 for the surest confidence and grows from there; it is -1 for an unknown word.
func (c Confidence) Rank() int { return slices.Index(Confidences(), c) }

// Source says where a piece of evidence comes from.
type Source string

// The first five are signals for the gates. The last two tag the notes that assembly adds.
const (
	FromSource    Source = "source"
	FromMCP       Source = "mcp"
	FromIR        Source = "ir"
	FromASM       Source = "asm"
	FromCFG       Source = "cfg"
	FromAssembler Source = "assembler"
	FromPoC       Source = "poc"
)

// Signals lists the sources that count for the gates.
func Signals() []Source { return []Source{FromSource, FromMCP, FromIR, FromASM, FromCFG} }

// Language is that of a unit or a finding.
type Language string

// The languages.
const (
	C    Language = "c"
	CPP  Language = "cpp"
	Rust Language = "rust"
)
