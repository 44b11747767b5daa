package zeroize

// Audit is an assembled run: all that the reports say.
type Audit struct {
	Collection
	Title string
	// RepoInGit is the path of Repo from the top of the git checkout around it, or empty.
	RepoInGit string
	// Final is set once PoC results are merged.
	Final bool
	// Features are those of the preflight or, without one, of the settings.
	Features Features
	// ApprovedWipes is the setting approved_wipe_funcs.
	ApprovedWipes []string
	// MCPUsed says whether MCP counts as available, and MCPRequired whether that matters.
	MCPUsed, MCPRequired bool
	// Assembled are the findings that stand, by number.
	Assembled []Finding
	// Mapping gives the number for each analyser's id, and Ledger every number ever given.
	Mapping map[string]string
	Ledger  Ledger
	// Changes is nil where no other analysis has been reported before.
	Changes *Changes
	// Groups has every finding once.
	Groups []Group
	// Lapsed are the numbers of the findings that have changed since their verdict.
	Lapsed []string
	// Excluded counts the findings that are left out because their path is.
	Excluded int
	// Severities is the setting category_severity.
	Severities map[Category]Severity
	Superseded []Superseded
	Downgrades []Downgrade
	Overrides  []Override
	// Warnings name supersessions, related objects and PoC results that fit nothing.
	Warnings []string

	// Outcomes has one entry for each of Assembled, in a final audit.
	Outcomes []Outcome
	PoCs     PoCSet
}

// Superseded is a finding that another has replaced.
type Superseded struct {
	Finding Raw
	// By is the number of the finding that stands in its place.
	By, Reason string
}

// Downgrade is a gate's lowering of a confidence.
type Downgrade struct {
	ID       string
	From, To Confidence
	Reason   string
	// ForMCP is set where the lack of MCP was the cause.
	ForMCP bool
}

// Override is a refused attempt to argue a finding away.
type Override struct {
	ID, Text string
}

// Outcome is what a finding's PoC did to it.
type Outcome struct {
	// Entry is nil where the finding has no PoC.
	Entry *PoCEntry
	// Impact is a few words, such as "likely → confirmed".
	Impact string
	// Note is what the user wrote beside their answer.
	Note string
}

// Summary is the summary of findings.json.
type Summary struct {
	Total        int                `json:"total"`
	BySeverity   map[Severity]int   `json:"by_severity"`
	ByCategory   map[Category]int   `json:"by_category"`
	ByConfidence map[Confidence]int `json:"by_confidence"`
	PoCs         *PoCSummary        `json:"poc_validation_summary,omitempty"`
}

// PoCSummary counts findings by what came of their PoCs.
type PoCSummary struct {
	TotalFindings        int `json:"total_findings"`
	Generated            int `json:"pocs_generated"`
	Validated            int `json:"pocs_validated"`
	Verified             int `json:"pocs_verified"`
	Exploitable          int `json:"exploitable_confirmed"`
	NotExploitable       int `json:"not_exploitable"`
	Rejected             int `json:"rejected"`
	CompileFailures      int `json:"compile_failures"`
	NoPoC                int `json:"no_poc_generated"`
	VerificationFailures int `json:"verification_failures"`
	// Pending is for the reports; the plugin's summary has no such field.
	Pending int `json:"-"`
}

// Summary counts the findings that stand.
func (a *Audit) Summary() Summary {
	s := Summary{
		Total:        len(a.Assembled),
		BySeverity:   map[Severity]int{},
		ByCategory:   map[Category]int{},
		ByConfidence: map[Confidence]int{},
	}
	if a.Final {
		s.PoCs = &PoCSummary{TotalFindings: s.Total}
	}
	for _, f := range a.Assembled {
		s.BySeverity[f.Severity]++
		s.ByCategory[f.Category]++
		s.ByConfidence[f.Confidence]++
		if a.Final {
			s.PoCs.count(f.PoC)
		}
	}
	return s
}

func (s *PoCSummary) count(p PoCStatus) {
	if p.Result == NoPoC {
		s.NoPoC++
		return
	}
	s.Generated++
	if p.Validated {
		s.Validated++
	}
	switch {
	case p.IsVerified():
		s.Verified++
	case p.Result != CompileFailure:
		s.VerificationFailures++
	}
	switch p.Result {
	case Exploitable:
		s.Exploitable++
	case NotExploitable:
		s.NotExploitable++
	case Rejected:
		s.Rejected++
	case CompileFailure:
		s.CompileFailures++
	case Pending:
		s.Pending++
	default:
	}
}
