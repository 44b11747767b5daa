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
	// Overlap counts the issues that two campaigns both found. It is indexed like Campaigns.
	Overlap     [][]int
	Checks      []Verification
	Publication Publication
}

// Issue is one unique issue: a group of findings, or a lone one.
type Issue struct {
	UID      string
	Title    string
	Severity model.Severity
	Fix
	Primary *Finding
	// Findings start with the primary; the rest go by campaign and id.
	Findings []*Finding
	// Base and Uniqueness are the factors that all finders share.
	Base, Uniqueness *big.Rat
	// Credits has one entry for each campaign that found the issue, by name.
	Credits []Credit
}

// Shared reports whether several campaigns found the issue.
func (i *Issue) Shared() bool { return len(i.Credits) > 1 }

// Credit is what one campaign earns for one issue.
type Credit struct {
	// Finding is the campaign's best-scored finding in the issue.
	Finding         *Finding
	Quality, Points *big.Rat
}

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
	Paid bool
	// Issues counts the unique issues that the campaign found, and Solo those that no other did.
	Issues, Solo int
	Points       *big.Rat
	Share        Cents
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

// GitHubIssue is a published issue.
type GitHubIssue struct {
	Number int
	URL    string
}
