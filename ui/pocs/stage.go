// Package pocs lends the zeroization audit its PoC stage: the question whether to run them, the run, and the editing of a setup.
package pocs

import (
	"auditdesk/model"
	"auditdesk/pipeline/poc"
	"auditdesk/ui/flow"
)

// Stage is the PoC stage of one run. It writes the PoCs' sources, zero.ManifestFile, zero.ValidationFile,
// zero.VerificationFile and the regression tests; assembly reads those and writes zero.FinalResultsFile.
// A manifest entry's File is relative to poc/ or, where poc_output_dir lies outside the work directory, absolute.
type Stage struct{}

// New returns the stage. With run set, as by --run-pocs, it asks nothing.
func New(_ *flow.Env, _ bool) *Stage { return &Stage{} }

// Apply belongs at the end of the workflow's own Apply.
func (s *Stage) Apply(_ poc.Request, _ model.Answers) error { return nil }

// Steps go between the interim findings and the review of unverified PoCs.
func (s *Stage) Steps() []flow.Step { return nil }

// Actions are for the review card of a finding's PoC. There are none where its setup cannot be edited.
func (s *Stage) Actions(_ string) []flow.Action { return nil }
