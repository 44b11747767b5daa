package assess

import "math"

// Rounded keeps four decimals of a measurement, as the last digits of a float differ between processors.
func Rounded(n float64) float64 { return math.Round(n*1e4) / 1e4 }

// Spread is a metric's distribution.
type Spread struct {
	P50 *float64 `json:"p50,omitempty"`
	P95 *float64 `json:"p95,omitempty"`
	Max *float64 `json:"max,omitempty"`
}

// Known reports whether the metric was measured.
func (s Spread) Known() bool { return s.P95 != nil && s.Max != nil }

// Reaches reports whether the p95 or the maximum is at its limit or over it.
func (s Spread) Reaches(p95, most float64) bool {
	return s.Known() && (*s.P95 >= p95 || *s.Max >= most)
}

// StatsSummary is the size and complexity of the scored files.
type StatsSummary struct {
	Failure
	FilesScored float64 `json:"files_scored"`
	LOC         Spread  `json:"loc"`
	// CCN is summed over each file.
	CCN    Spread `json:"ccn"`
	Tokens struct {
		Spread
		Budget *Budget `json:"budget,omitempty"`
	} `json:"est_tokens"`
	Hotspots []FileStats `json:"top_hotspots"`
}

// Budget compares the code with one context window.
type Budget struct {
	Total        float64   `json:"total"`
	Budget       float64   `json:"budget"`
	FilesOver    float64   `json:"files_over_budget"`
	SubtreesOver float64   `json:"subtrees_over_budget"`
	Subtrees     []Subtree `json:"over_budget_subtrees"`
}

// Subtree is a top-level directory and its size.
type Subtree struct {
	Path   string  `json:"path"`
	Tokens float64 `json:"est_tokens"`
}

// FileStats is one row of a ranked list. CCN is the file's total, MaxFnCCN that of its worst function.
type FileStats struct {
	Path      string   `json:"path"`
	LOC       float64  `json:"loc"`
	Tokens    float64  `json:"est_tokens"`
	CCN       float64  `json:"ccn"`
	MaxFnCCN  *float64 `json:"max_fn_ccn"`
	MaxFnName string   `json:"max_fn_name"`
	Commits   *float64 `json:"commits"`
	// MaxFnLine is where the worst function starts, or 0.
	MaxFnLine float64 `json:"max_fn_line"`
	// MaxFnCases is the part of the worst function's complexity that the cases of a switch make up.
	MaxFnCases float64 `json:"max_fn_cases,omitempty"`
	// LeftAlone says why the file gets no action, if it gets none: "borrowed" or "deprecated".
	LeftAlone string `json:"left_alone,omitempty"`
	// Test marks a file of tests. Those are in no ranked list.
	Test bool `json:"test,omitempty"`
	// TestFile is the file that holds this one's tests, going by its name.
	TestFile string `json:"test_file,omitempty"`
}

// Stats is what only complexity-stats.json holds.
type Stats struct {
	FnCCN struct {
		Spread
		Functions float64 `json:"function_count"`
	} `json:"fn_ccn"`
	ChurnWindow string      `json:"churn_window"`
	TopComplex  []FileStats `json:"top_complex"`
	TopLarge    []FileStats `json:"top_large"`
}

// PerFunction is the complexity of single functions; it is unknown where none was counted.
func (s Stats) PerFunction() Spread {
	if s.FnCCN.Functions == 0 {
		return Spread{}
	}
	return s.FnCCN.Spread
}

// The levels of per-function complexity and of file length that the report speaks of.
const (
	HighCCN     = 15
	HighMaxCCN  = 50
	WatchCCN    = 10
	WatchMaxCCN = 30
	HighLOC     = 800
	HighMaxLOC  = 2000
	WatchLOC    = 500
	WatchMaxLOC = 1500
)

// DiffCounts counts the movements in the top ten hotspots.
type DiffCounts struct {
	Graduated  float64 `json:"graduated"`
	Regressed  float64 `json:"regressed"`
	New        float64 `json:"new"`
	Persistent float64 `json:"persistent"`
}

// DiffDetail names the files behind DiffCounts.
type DiffDetail struct {
	Graduated  []Delta `json:"graduated"`
	Regressed  []Delta `json:"regressed"`
	New        []Delta `json:"new"`
	Persistent []Delta `json:"persistent"`
}

// Delta is how a hotspot changed.
type Delta struct {
	Path    string  `json:"path"`
	CCN     float64 `json:"ccn_delta"`
	Commits float64 `json:"commits_delta"`
	LOC     float64 `json:"loc_delta"`
}

// MutationCap keeps layer 6 below Present until mutation testing has run.
type MutationCap struct {
	Applies     *bool  `json:"applies"`
	MutationRun bool   `json:"mutation_run"`
	Annotation  string `json:"annotation"`
}

// SurvivorLimit is the share of surviving mutants above which tests count as hollow.
const SurvivorLimit = 0.3

// TestPressure is the result of mutation testing.
type TestPressure struct {
	Failure
	MutationRun bool      `json:"mutation_run"`
	PerFile     []Mutants `json:"per_file"`
	Density     struct {
		Overall *float64 `json:"overall"`
	} `json:"survivor_density"`
	Clusters []Mutants `json:"survivor_clusters"`
}

// Mutants counts the mutants of one file.
type Mutants struct {
	File     string  `json:"file"`
	Survived float64 `json:"survived"`
	// Total is 0 where it is not known.
	Total float64 `json:"total"`
}

// Hollow reports whether so many survived that the file's tests cannot be trusted.
func (m Mutants) Hollow() bool { return m.Total > 0 && m.Survived/m.Total >= SurvivorLimit }

// Coverage locates a coverage report. Its Format is cobertura, lcov, jacoco or go.
type Coverage struct {
	Scan
	Source string `json:"source"`
	Format string `json:"format"`
	Parsed bool   `json:"parsed"`
	// LineRate is the share of production lines that ran.
	LineRate *float64 `json:"line_rate,omitempty"`
}

// TestFocus ranks the files that most need testing.
type TestFocus struct {
	Scan
	Entries []FocusEntry `json:"entries"`
}

// The signals of a hotspot whose worst function never ran under test, and of one of which nothing tells whether it did.
const (
	NoCoveringTest  = "no_covering_test"
	UnknownCoverage = "unknown_no_coverage"
)

// MostlySwitch reports whether cases make up over a third of the worst function. Such a function, an interpreter's loop
// or a parser's state, is long by its nature, and is read one case at a time.
func (f FileStats) MostlySwitch() bool { return f.MaxFnCCN != nil && f.MaxFnCases*3 > *f.MaxFnCCN }

// FocusEntry is one file of TestFocus.
type FocusEntry struct {
	Path   string `json:"path"`
	Risk   string `json:"risk_band"`
	Signal string `json:"test_signal"`
	Action string `json:"suggested_action"`
}

// DeadCode lists symbols that nothing in the repository refers to.
type DeadCode struct {
	Scan
	Count      float64     `json:"candidate_count"`
	Candidates []Candidate `json:"candidates"`
	Tools      []Tool      `json:"tools"`
}

// Candidate is a symbol that may be dead.
type Candidate struct {
	Path   string  `json:"path"`
	Symbol string  `json:"symbol"`
	Kind   string  `json:"kind"`
	Line   float64 `json:"line"`
}

// ToolRan is the status of a tool that looked.
const ToolRan = "ran"

// Tool is a dead-code tool.
type Tool struct {
	Name   string `json:"tool"`
	Status string `json:"status"`
	Reason string `json:"reason"`
}

// Observability rates telemetry from rung 0, none, to 3, reachable by an agent.
type Observability struct {
	Failure
	Rung         *float64 `json:"rung"`
	Instrumented Signals  `json:"instrumented"`
	Discoverable Signals  `json:"discoverable"`
	Reachable    Signals  `json:"reachable"`
}

// Signals is the evidence for one rung.
type Signals struct {
	Present bool     `json:"present"`
	Signals []string `json:"signals"`
}

// Markers counts TODOs, deprecations, suppressions and disabled tests.
type Markers struct {
	Scan
	AgingReliable bool                    `json:"aging_reliable"`
	TodoBare      float64                 `json:"todo_bare"`
	TodoLinked    float64                 `json:"todo_linked"`
	Families      map[string]Family       `json:"families"`
	StaleByFile   map[string]StaleMarkers `json:"stale_by_file"`
	Offenders     []Offender              `json:"top_offenders"`
}

// Family counts the markers of one kind.
type Family struct {
	Total float64 `json:"total"`
	Stale float64 `json:"stale"`
}

// The marker families.
const (
	Todo         = "todo"
	Deprecation  = "deprecation"
	Suppression  = "suppression"
	DisabledTest = "disabled_test"
)

// Aged reports whether the markers' ages can be used.
func (m Markers) Aged() bool { return m.Available && m.AgingReliable }

// Stale counts a family's stale markers, or gives 0 where ages cannot be used.
func (m Markers) Stale(family string) float64 {
	if !m.Aged() {
		return 0
	}
	return m.Families[family].Stale
}

// StaleMarkers sums up one file's stale markers.
type StaleMarkers struct {
	Count       float64  `json:"count"`
	Families    []string `json:"families"`
	MaxSurvived float64  `json:"max_survived"`
}

// Offender locates a stale marker.
type Offender struct {
	Path   string  `json:"path"`
	Line   float64 `json:"line"`
	Family string  `json:"family"`
	// Keyword is the marker's own word, such as FIXME or noqa, and Function the function around it, if any.
	Keyword  string  `json:"keyword"`
	Function string  `json:"function"`
	Days     float64 `json:"age_days"`
	Survived float64 `json:"survived_touches"`
}

// Accretion lists files that only grow.
type Accretion struct {
	Scan
	Reliable bool     `json:"reliable"`
	Files    []Growth `json:"files"`
}

// Growth is what happened to a file after the commit that created it.
type Growth struct {
	Path      string  `json:"path"`
	Additions float64 `json:"net_additions"`
	Commits   float64 `json:"commit_count"`
	Deletions float64 `json:"deletion_fraction"`
}

// Behaviour is how files change together.
type Behaviour struct {
	Failure
	Pairs []Pair `json:"change_coupling_pairs"`
	// Containment is, for a folder, the share of its commits that changed no production file outside it.
	Containment map[string]float64 `json:"containment_by_dir"`
}

// Pair is two files that change together.
type Pair struct {
	A     string  `json:"file_a"`
	B     string  `json:"file_b"`
	Count float64 `json:"co_change_count"`
	// Degree is Count divided by the mean of the two files' commits.
	Degree float64 `json:"degree"`
	// Hidden marks the pair behind a hidden_coupling finding on A: B lies elsewhere, and neither refers to the other.
	Hidden bool `json:"hidden,omitempty"`
}
