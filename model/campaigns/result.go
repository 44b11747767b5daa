package campaigns

import (
	"math/big"

	"auditdesk/model"
)

// Rules are the figures that scoring uses.
type Rules struct {
	Base map[model.Severity]float64
	// Decay is the 0.9 of 0.9^(n−1) / n.
	Decay float64
	Pot   Cents
}

// Result is all that the reports say. Points are exact fractions; only display rounds them.
type Result struct {
	// Campaigns are those that count, by name.
	Campaigns []*Campaign
	// Omitted are the campaigns that were found and do not count.
	Omitted []*Campaign
	// Confirmed is set when the user has called the list of campaigns complete.
	Confirmed bool
	// Unsettled counts the rulings that wait to be made again. None of them is followed.
	Unsettled int
	Rules     Rules
	// Issues are in UID order.
	Issues []*Issue
	// Excluded are the findings that were ruled out, by campaign and id.
	Excluded []Exclusion
	// Rulings are all that stand, those made at import too.
	Rulings []Ruling
	// Severities has a row for each of the five, worst first.
	Severities []SeverityCount
	// Auditors are in order of rank, then name.
	Auditors []Auditor
	// Points is the sum of all auditors' points.
	Points *big.Rat
	// Coverage and Overlap, which counts the issues that two campaigns both found, are indexed like Campaigns.
	Coverage    []Coverage
	Overlap     [][]int
	Checks      []Verification
	Publication Publication
}

// Coverage counts the unique issues that a campaign found, and Solo those that no other did.
type Coverage struct{ Issues, Solo int }

// SeverityCount is a row of the severity table.
type SeverityCount struct {
	Severity model.Severity
	Count    int
	Percent  float64
}

// Auditor is a row of the leaderboard.
type Auditor struct {
	Name string
	Rank int
	// Paid is unset where none of the auditor's campaigns takes part in the pot.
	Paid      bool
	Campaigns []*Campaign
	// Issues counts the unique issues that the auditor found, and Solo those that no other did.
	Issues, Solo int
	// BySeverity divides Issues by the rank of their severity.
	BySeverity [5]int
	// Submitted counts all findings, and Invalid those that were ruled invalid or that their campaign disputes.
	Submitted, Invalid int
	Points             *big.Rat
	Share              Cents
	// Percent is the part of all points.
	Percent float64
}

// Verification is one independent check of a result.
type Verification struct {
	Name   string
	Passed bool
	// Value is what was measured, or what is wrong.
	Value string
}

// PhaseStatus is the state of a phase in STATE.md.
type PhaseStatus string

// The states of a phase.
const (
	Pending  PhaseStatus = "PENDING"
	Complete PhaseStatus = "COMPLETE"
	Skipped  PhaseStatus = "SKIPPED"
)

// Publication is what has been sent to GitHub. The zero value is a publication that is pending.
type Publication struct {
	Status PhaseStatus
	// Note is plain text for STATE.md.
	Note string
	// Parent has the number 0 where there is none.
	Parent GitHubIssue
	// Issues is keyed by UID.
	Issues map[string]GitHubIssue
}

// Sent reports whether anything has gone to GitHub.
func (p Publication) Sent() bool { return p.Parent.Number != 0 || len(p.Issues) > 0 }

// GitHubIssue is a published issue.
type GitHubIssue struct {
	Number int
	URL    string
}
