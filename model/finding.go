package model

import "strings"

// Severity ranks an audit finding. Its values are the words that reports print.
type Severity string

// The five severities.
const (
	Critical      Severity = "Critical"
	High          Severity = "High"
	Medium        Severity = "Medium"
	Low           Severity = "Low"
	Informational Severity = "Informational"
)

// Severities lists the severities, worst first.
func Severities() []Severity { return []Severity{Critical, High, Medium, Low, Informational} }

// Rank is 0 for the worst severity and grows from there.
func (s Severity) Rank() int {
	switch s {
	case Critical:
		return 0
	case High:
		return 1
	case Medium:
		return 2
	case Low:
		return 3
	default:
		return 4
	}
}

// ParseSeverity reads a severity word or one of its usual short forms, in any letter case.
func ParseSeverity(word string) (Severity, bool) {
	switch strings.ToLower(strings.TrimSpace(word)) {
	case "critical", "crit", "c":
		return Critical, true
	case "high", "h":
		return High, true
	case "medium", "med", "m":
		return Medium, true
	case "low", "l":
		return Low, true
	case "informational", "info", "i", "gas", "design", "mitigated":
		return Informational, true
	}
	return "", false
}

// Finding is one confirmed finding of a campaign.
type Finding struct {
	Campaign string
	ID       string
	Title    string
	// Summary is the last field of RESULT.
	Summary string
	// Severity is the assessed one, else the auditor's.
	Severity Severity
	// Score is the quality from 0 to 5, where Scored.
	Score  float64
	Scored bool
	// Raw is ISSUE.md byte for byte. Text is the same decoded, with \n line ends.
	Raw, Text string
	// Hash changes with what the auditor wrote, but not with how the file was saved.
	Hash string
	// Path locates ISSUE.md for an editor. It is empty for a campaign read from another branch.
	Path string
	// PoC is nil where there is none.
	PoC *PoC
}

// PoC is a finding's proof of concept.
type PoC struct {
	// Name is the file's name, such as POC.sol.
	Name string
	Raw  string
}

// Key names a finding across campaigns, as campaign/id.
func (f *Finding) Key() string { return f.Campaign + "/" + f.ID }

// Subject names the finding in a decision.
func (f *Finding) Subject() Subject { return Subject{ID: f.Key(), Hash: f.Hash} }
