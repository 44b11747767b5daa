package zeroize

import "slices"

// Audit is an assembled run: all that the reports say.
type Audit struct {
	Collection
	Title string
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
	// Mapping holds every number ever given, so that none is given twice.
	Mapping    map[string]string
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
	s := Summary{Total: len(a.Assembled), BySeverity: map[Severity]int{}, ByCategory: map[Category]int{}, ByConfidence: map[Confidence]int{}}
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
	if counter := map[Result]*int{
		Exploitable: &s.Exploitable, NotExploitable: &s.NotExploitable, Rejected: &s.Rejected,
		CompileFailure: &s.CompileFailures, Pending: &s.Pending,
	}[p.Result]; counter != nil {
		*counter++
	}
}

// Gaps lists what keeps the analysis from being complete: failed analysers, and units and patterns that were not analysed.
func (c *Collection) Gaps() []string {
	var gaps []string
	for _, unit := range c.Units {
		if unit.Gap != "" {
			gaps = append(gaps, unit.File+": "+unit.Gap)
		}
	}
	for _, file := range c.Files {
		if file.Failure != "" && !file.OfListedUnit {
			gaps = append(gaps, file.Path+": "+file.Failure)
		}
	}
	return append(gaps, c.Unaudited...)
}

// Blind reports whether the analysis has seen nothing of the code, so that its lack of findings means nothing.
func (c *Collection) Blind() bool {
	if len(c.Units) > 0 {
		return len(c.Findings) == 0 && !slices.ContainsFunc(c.Units, func(u UnitCoverage) bool { return u.Gap == "" })
	}
	return len(c.Findings) == 0 && !slices.ContainsFunc(c.Files, func(f FindingsSource) bool { return f.Failure == "" })
}
