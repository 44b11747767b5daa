// Package assess holds the data of the readiness report: a collector's measurements, the scorecard
// that a person confirms, and the actions that follow from both. Its text is plain, with `code spans`.
package assess

import (
	"cmp"
	"slices"
)

// The files of an output folder.
const (
	Folder        = ".assess"
	ContextFile   = "run-context.json"
	StatsFile     = "complexity-stats.json"
	PriorFile     = "complexity-stats.prior.json"
	SettingsFile  = "config.toml"
	HeatmapFile   = "complexity-heatmap.svg"
	DocGraphFile  = "doc-graph.svg"
	ReportFile    = "assess-report.md"
	ActionsFile   = "actions.json"
	ScorecardFile = "scorecard.json"
	DecisionsFile = "decisions.jsonl"
)

// ArtifactSchema is the schema of the measurements that are written, and OwnCollector the mark that they carry.
const (
	ArtifactSchema = "1.0.0"
	OwnCollector   = "auditdesk"
)

// FindingsHeading starts the collector's findings block, and occurs nowhere else in a report.
const FindingsHeading = "## Cross-Layer Findings (Keyhole Readiness)"

// Context is one measurement of a repository. Every metric is a float, because collectors write 165.0
// and 0 in one field; rates are fractions of 1, and a nil pointer is a value that was not measured.
type Context struct {
	RunID         string `json:"run_id"`
	RunDate       string `json:"run_date"`
	PluginVersion string `json:"plugin_version"`
	Schema        string `json:"artifact_schema_version"`
	// Collector is OwnCollector, or empty in another tool's context.
	Collector string `json:"collector"`
	Scope     string `json:"scope"`
	ScopeSlug string `json:"scope_slug"`

	Commit    Commit    `json:"measured_commit"`
	Archetype Archetype `json:"archetype"`

	Findings         []Finding    `json:"derived_findings"`
	Attention        []Attention  `json:"attention"`
	Prescribed       []Prescribed `json:"prescribed_actions"`
	FindingsMarkdown *string      `json:"findings_markdown"`
	Keyhole          *Keyhole     `json:"keyhole_summary"`
	Excluded         struct {
		Count float64  `json:"count"`
		Paths []string `json:"affected_finding_paths"`
	} `json:"excluded_by_config"`
	// AttentionFiles holds the figures of each source file in Attention.
	AttentionFiles []FileStats `json:"attention_files"`

	Summary         *StatsSummary `json:"stats_summary"`
	ChurnDegenerate bool          `json:"churn_degenerate"`
	// Stats comes from its own file.
	Stats Stats `json:"-"`

	PriorStats      bool       `json:"prior_stats_exists"`
	DiffReliable    bool       `json:"diff_reliable"`
	DiffTrendReset  bool       `json:"diff_trend_reset"`
	DiffVersionNote string     `json:"diff_version_note"`
	Diff            DiffCounts `json:"diff"`
	DiffDetail      DiffDetail `json:"diff_detail"`

	MutationCap  *MutationCap `json:"mutation_not_run_cap"`
	TestPressure TestPressure `json:"test_pressure"`
	Coverage     Coverage     `json:"coverage_report"`
	TestFocus    TestFocus    `json:"test_focus"`

	DocGraph     DocGraph     `json:"doc_graph"`
	DocStaleness DocStaleness `json:"doc_staleness"`
	StaleHubs    []StaleDoc   `json:"stale_hubs"`

	InstructionsGrade     string                     `json:"instructions_grade"`
	InstructionFiles      map[string]InstructionFile `json:"instruction_files"`
	BrokenInstructionRefs []BrokenRef                `json:"broken_instruction_refs"`
	UntrackedInstructions []string                   `json:"untracked_instruction_files"`
	AncestorInstructions  []string                   `json:"ancestor_instruction_files"`
	SensitiveInstructions map[string][]Sensitive     `json:"sensitive_instruction_content"`

	DeadCode      DeadCode      `json:"dead_code"`
	Observability Observability `json:"observability"`
	Markers       Markers       `json:"promissory_markers"`
	Accretion     Accretion     `json:"accretion_ratchet"`
	Behaviour     Behaviour     `json:"behaviour"`
	AgentOps      AgentOps      `json:"agent_ops"`

	Declined  []string  `json:"decline_disclosures"`
	Anomalies []Anomaly `json:"anomalies"`
}

// Scan says whether a block was measured. A block that was not holds zeros, which mean nothing.
type Scan struct {
	Available bool   `json:"available"`
	Reason    string `json:"reason"`
}

// Why gives the reason for a block that was not measured.
func (s Scan) Why() string { return cmp.Or(s.Reason, "the collector gave no result") }

// Failure is the Scan of a block that has an "available" key only when it failed.
type Failure struct {
	Available *bool  `json:"available,omitempty"`
	Reason    string `json:"reason,omitempty"`
}

// Failed reports whether the scan failed.
func (f Failure) Failed() bool { return f.Available != nil && !*f.Available }

// Why gives the reason for the failure.
func (f Failure) Why() string { return Scan{Reason: f.Reason}.Why() }

// Commit is the state of the checkout that was measured.
type Commit struct {
	Scan
	SHA      string  `json:"head_sha"`
	Short    string  `json:"head_short"`
	Date     string  `json:"committed_date"`
	Dirty    bool    `json:"dirty"`
	Upstream string  `json:"upstream"`
	Behind   float64 `json:"behind"`
	// Shallow is set where the history is cut, by a shallow clone or at the limit of commits.
	Shallow bool `json:"shallow"`
}

// Archetype tells software from a knowledge base.
type Archetype struct {
	Scan
	Name          string  `json:"archetype"`
	Layers        []int   `json:"applicable_layers"`
	NALayers      []int   `json:"na_layers"`
	Denominator   float64 `json:"denominator"`
	Contradiction string  `json:"contradiction_details"`
	Maintenance   struct {
		Documented bool   `json:"documented"`
		Gist       string `json:"gist"`
	} `json:"kb_maintenance"`
}

// KnowledgeBase reports whether the repository is scored as docs without code.
func (a Archetype) KnowledgeBase() bool { return a.Available && a.Name == "knowledge-base" }

// Applies reports whether a layer is scored.
func (a Archetype) Applies(layer int) bool {
	return !a.Available || !slices.Contains(a.NALayers, layer)
}

// Finding is one kind of trouble, with every path that has it.
type Finding struct {
	Name   string   `json:"name"`
	Paths  []string `json:"paths"`
	Action string   `json:"action"`
	// Evidence holds a clause for each path, where the collector gives one.
	Evidence map[string]string `json:"evidence,omitempty"`
}

// The names of the findings, worst first. The last is good news.
const (
	HiddenCoupling        = "hidden_coupling"
	LyingMapFinding       = "lying_map"
	UnexplainedComplexity = "unexplained_complexity"
	UntrustedHotspot      = "untrusted_hotspot"
	SelfReferentialTests  = "self_referential_tests"
	UnactionedIntent      = "unactioned_intent"
	AccretionRatchet      = "accretion_ratchet"
	OrphanedUnderstanding = "orphaned_understanding"
	CandidateDeadWeight   = "candidate_dead_weight"
	OverrideContradicts   = "override_contradicts_signals"
	RefactorBoundary      = "refactor_boundary"
)

// Attention is a path with the findings that name it.
type Attention struct {
	Path     string   `json:"path"`
	Findings []string `json:"findings"`
	// Score counts the findings. Priority, which orders the rows, also weighs the risk of the file.
	Score    float64 `json:"score"`
	Priority float64 `json:"priority"`
	// Hint is set where each finding, though true by its rule, is too little to ask for work on.
	Hint bool `json:"hint,omitempty"`
}

// Prescribed is an action that the report must hold.
type Prescribed struct {
	Rank     float64  `json:"rank"`
	Path     string   `json:"path"`
	Action   string   `json:"action"`
	Findings []string `json:"findings"`
}

// Keyhole sums up the findings.
type Keyhole struct {
	Text      string    `json:"summary_text"`
	Total     float64   `json:"total_concerns"`
	SafeZones float64   `json:"safe_zones"`
	Concerns  []Concern `json:"concerns"`
}

// Concern counts the paths of a finding.
type Concern struct {
	Name  string  `json:"name"`
	Count float64 `json:"count"`
}

// Anomaly is something that the collector doubts about its own run.
type Anomaly struct {
	Code        string `json:"code"`
	Description string `json:"description"`
}

// Doubts lists the anomalies, except that a knowledge base has no code.
func (c *Context) Doubts() []Anomaly {
	expected := func(a Anomaly) bool { return a.Code == "ZERO_FILES_SCORED" && c.Archetype.KnowledgeBase() }
	return slices.DeleteFunc(slices.Clone(c.Anomalies), expected)
}

// Own reports whether auditdesk made the measurement.
func (c *Context) Own() bool { return c.Collector == OwnCollector }

// Finding returns the finding of a name; it has no paths if the context lacks it.
func (c *Context) Finding(name string) Finding {
	if i := slices.IndexFunc(c.Findings, func(f Finding) bool { return f.Name == name }); i >= 0 {
		return c.Findings[i]
	}
	return Finding{Name: name}
}

// MutationRun reports whether mutation testing ran.
func (c *Context) MutationRun() bool {
	return c.TestPressure.MutationRun || c.MutationCap != nil && c.MutationCap.MutationRun
}

// Capped reports whether layer 6 cannot be Present.
func (c *Context) Capped() bool {
	if c.MutationCap != nil && c.MutationCap.Applies != nil {
		return *c.MutationCap.Applies
	}
	return !c.MutationRun()
}

// CapNote is what the evidence of a capped layer 6 carries.
func (c *Context) CapNote() string {
	if c.MutationCap != nil && c.MutationCap.Annotation != "" {
		return c.MutationCap.Annotation
	}
	return "truth-pressure unproven (mutation not run)"
}

// Comparable reports whether there is an earlier run that this one may be compared with.
func (c *Context) Comparable() bool { return c.PriorStats && c.DiffReliable }

// HasCode reports whether any code was scored.
func (c *Context) HasCode() bool {
	return c.Summary != nil && !c.Summary.Failed() && c.Summary.FilesScored > 0
}

// Hotspots lists the riskiest files, worst first.
func (c *Context) Hotspots() []FileStats {
	if !c.HasCode() {
		return nil
	}
	return c.Summary.Hotspots
}

// Ranked lists each file of the ranked lists once, hotspots first.
func (c *Context) Ranked() []FileStats {
	var files []FileStats
	seen := map[string]bool{}
	for _, f := range slices.Concat(c.Hotspots(), c.Stats.TopComplex, c.Stats.TopLarge, c.AttentionFiles) {
		if !seen[f.Path] {
			seen[f.Path] = true
			files = append(files, f)
		}
	}
	return files
}

// WorstFunctions lists the ranked files that have a breakdown, by their most complex function.
func (c *Context) WorstFunctions() []FileStats {
	files := slices.DeleteFunc(c.Ranked(), func(f FileStats) bool { return f.MaxFnCCN == nil })
	slices.SortStableFunc(files, func(a, b FileStats) int { return cmp.Compare(*b.MaxFnCCN, *a.MaxFnCCN) })
	return files
}
