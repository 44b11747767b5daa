package importer

import "auditdesk/model"

// Judgement is what a contest's judges made of a submission. It changes nothing until the user takes it as a decision.
type Judgement struct {
	// Group is shared by the submissions of one issue.
	Group    string         `json:"group,omitempty"`
	Severity model.Severity `json:"severity,omitempty"`
	// Unawarded is set for a submission that the judges' final report does not credit.
	Unawarded bool `json:"unawarded,omitempty"`
}

// JudgingFile holds a campaign's Judging.
const JudgingFile = "judging.json"

// JudgingVersion is the format of that file.
const JudgingVersion = 1

// Judging is the judgements on one campaign's findings.
type Judging struct {
	Version int `json:"version"`
	// Contest is shared by the campaigns whose groups are the same ones.
	Contest string `json:"contest"`
	// Findings goes by id.
	Findings map[string]Judgement `json:"findings"`
}
