package zeroize

// The answers that a user can give on a finding.
const (
	Real          = "real"
	FalsePositive = "false-positive"
	AcceptedRisk  = "accepted-risk"
)

// FindingVerdict is the user's word on a finding.
type FindingVerdict struct {
	Answer string `json:"answer"`
	Reason string `json:"reason"`
	By     string `json:"by,omitempty"`
	// Subject is a hash of the finding as it was ruled on.
	Subject string `json:"subject"`
}

// Dismissed reports whether the user has ruled that the finding needs no fix.
func (f Finding) Dismissed() bool {
	return f.Verdict != nil && (f.Verdict.Answer == FalsePositive || f.Verdict.Answer == AcceptedRisk)
}

// Baseline is an earlier findings.json, whose numbers and verdicts a run takes over.
type Baseline struct {
	Timestamp string    `json:"timestamp"`
	Findings  []Finding `json:"findings"`
	// Last is the highest number that had been given.
	Last int `json:"last_number"`
}

// Group is the findings about one function or one secret.
type Group struct {
	// Name is that of the function, or else of the object.
	Name, File string
	IDs        []string
}
