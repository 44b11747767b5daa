package zeroize

import (
	"cmp"
	"maps"
	"slices"
)

// Manifest is poc_manifest.json.
type Manifest struct {
	PoCs []PoC `json:"pocs"`
}

// Generator marks the entries of the manifest that auditdesk wrote.
const Generator = "auditdesk"

// PoC is an entry of the manifest.
type PoC struct {
	FindingID string   `json:"finding_id"`
	Category  Category `json:"category"`
	// File is relative to the PoC folder, and empty where no PoC could be made.
	File           string `json:"poc_file"`
	MakefileTarget string `json:"makefile_target,omitempty"`
	CompileOpt     string `json:"compile_opt,omitempty"`
	Technique      string `json:"technique,omitempty"`
	TargetFunction string `json:"target_function,omitempty"`
	TargetVariable string `json:"target_variable,omitempty"`
	SourceFile     string `json:"source_file,omitempty"`
	Notes          string `json:"notes,omitempty"`

	Language Language `json:"language,omitempty"`
	// Supported is false, with a Reason, where no PoC could be made. Nil means true.
	Supported  *bool  `json:"poc_supported,omitempty"`
	Reason     string `json:"reason,omitempty"`
	CompileCmd string `json:"compile_cmd,omitempty"`
	RunCmd     string `json:"run_cmd,omitempty"`
	// Generator is "auditdesk" on the entries that we wrote.
	Generator string `json:"generator,omitempty"`
}

// Results is the shape of the three files of PoC results.
type Results[T Validation | Verification | Final] struct {
	Timestamp string `json:"timestamp"`
	Results   []T    `json:"results"`
}

// Result is what a PoC showed.
type Result string

// The results. Inconclusive is any exit other than 0 and 1, a signal or a time-out.
const (
	Exploitable    Result = "exploitable"
	NotExploitable Result = "not_exploitable"
	Inconclusive   Result = "inconclusive"
	CompileFailure Result = "compile_failure"
	NoPoC          Result = "no_poc"
	Rejected       Result = "rejected"
	Pending        Result = "pending"
)

// Validation is an entry of poc_validation_results.json: how the PoC built and ran.
type Validation struct {
	FindingID      string   `json:"finding_id"`
	Category       Category `json:"category"`
	File           string   `json:"poc_file"`
	CompileSuccess bool     `json:"compile_success"`
	// ExitCode is nil where the PoC did not run, or was ended by a signal or a time-out.
	ExitCode *int   `json:"exit_code"`
	Result   Result `json:"validation_result"`
	// Output is what the run printed, or the compiler if the build failed. For NoPoC it is the reason.
	Output string `json:"output,omitempty"`
	// Retry is set where it was the machine that could not run the PoC, so that a later run tries again.
	Retry bool `json:"retry,omitempty"`
}

// Verdict is the outcome of one verification check.
type Verdict string

// The verdicts.
const (
	Pass Verdict = "pass"
	Warn Verdict = "warn"
	Fail Verdict = "fail"
)

// The names of the six checks.
const (
	CheckTargetVariable = "target_variable_match"
	CheckTargetFunction = "target_function_match"
	CheckTechnique      = "technique_appropriate"
	CheckOptLevel       = "optimization_level"
	CheckExitCode       = "exit_code_interpretation"
	CheckPlausibility   = "result_plausibility"
)

// checkWords has, for each check, what it is about and what its failure means.
var checkWords = map[string]struct{ topic, failure string }{
	CheckTargetVariable: {"the object", "It does not look for the finding's object."},
	CheckTargetFunction: {"the function", "It does not call the finding's function."},
	CheckTechnique:      {"the technique", "Its technique does not suit the fault."},
	CheckOptLevel:       {"the optimisation level", "It was not built at a level that shows the fault."},
	CheckExitCode:       {"the exit code", "Its exit code does not say whether the secret was wiped."},
	CheckPlausibility:   {"the plausibility of the result", "Its result does not fit the other evidence."},
}

// CheckTopic names what a check is about.
func CheckTopic(name string) string { return cmp.Or(checkWords[name].topic, name) }

// CheckFailure says in a sentence what it means that a check has failed.
func CheckFailure(name string) string {
	return cmp.Or(checkWords[name].failure, "It fails the check "+name+".")
}

// Checks holds a verdict for each check, by name.
type Checks map[string]Verdict

// With lists the checks that have a verdict, by name.
func (c Checks) With(verdict Verdict) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c)), func(name string) bool { return c[name] != verdict })
}

// Review says whether a PoC tests what its finding claims.
type Review struct {
	Verified bool   `json:"verified"`
	Checks   Checks `json:"checks"`
	Notes    string `json:"notes"`
}

// Verification is an entry of poc_verification.json.
type Verification struct {
	FindingID string `json:"finding_id"`
	File      string `json:"poc_file"`
	Review
}

// Ruling is the user's word on an unverified PoC.
type Ruling string

// The rulings.
const (
	RulingAccepted Ruling = "accepted"
	RulingRejected Ruling = "rejected"
	RulingOpen     Ruling = "open"
)

// Final is an entry of poc_final_results.json. Assembly writes that file from the other two and the answers.
type Final struct {
	Validation
	Verification Review `json:"verification"`
	// Decision is set on a PoC that compiled and is not verified.
	Decision Ruling `json:"decision,omitempty"`
	// DecidedIn names the decision log where Decision is a copy of an answer there, which an undo takes back.
	DecidedIn string `json:"decided_in,omitempty"`
}
