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
