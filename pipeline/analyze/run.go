// Package analyze finds secrets that C and C++ code leaves in memory, by reading what clang makes of it.
package analyze

import (
	"context"
	"errors"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zero"
)

// Request says what to analyse. Repo and Workdir are absolute.
type Request struct {
	Repo, Workdir string
	Units         []zero.Unit
	Config        configs.Config
}

// Result counts what a run did.
type Result struct {
	// Analysed counts the units that went through; Resumed those of them that an earlier run had finished.
	Analysed, Resumed int
	// Failed has a line for each other unit.
	Failed   []string
	Findings int
}

// Run writes source-analysis/ and compiler-analysis/<tu_hash>/ in the work directory. A unit that fails gets a
// zero.Failure as its ir-findings.json, and the rest go on. source-findings.json is written last, so a run that
// was cancelled has none; the next Run takes up the units that are left.
func Run(_ context.Context, _ Request, _ func(model.Progress)) (Result, error) {
	return Result{}, errors.ErrUnsupported
}
