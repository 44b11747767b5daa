package assess

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/model/wording"
)

// GoodReach is the share of docs that links must reach.
const GoodReach = 0.8

// DocGraph is how the docs link to each other.
type DocGraph struct {
	Scan
	Count         float64     `json:"doc_count"`
	CuratedCount  *float64    `json:"curated_doc_count"`
	Reachability  float64     `json:"reachability_pct"`
	OrphanRate    float64     `json:"orphan_rate"`
	Islands       float64     `json:"island_count"`
	Dangling      float64     `json:"dangling_links"`
	EntryPoints   []string    `json:"entry_points"`
	Orphans       []string    `json:"orphans"`
	Unreachable   []string    `json:"unreachable"`
	ThinIndexes   []string    `json:"moc_named_but_not_wired"`
	BrokenLinks   []BrokenRef `json:"broken_links"`
	RawTrees      []RawTree   `json:"excluded_raw_trees"`
	RawCount      float64     `json:"raw_source_doc_count"`
	RawOrphanRate float64     `json:"raw_source_orphan_rate"`
	RawBroken     float64     `json:"raw_source_broken_links"`
}

// Curated counts the docs that are not raw source material.
func (g DocGraph) Curated() float64 {
	if g.CuratedCount != nil {
		return *g.CuratedCount
	}
	return g.Count
}

// Navigable reports whether there are docs and links reach enough of them.
func (g DocGraph) Navigable() bool {
	return g.Available && g.Curated() > 0 && g.Reachability >= GoodReach
}

// Reach is a clause on how many docs the links reach.
func (g DocGraph) Reach() string {
	return "links reach " + wording.Percent(g.Reachability) + " of " + wording.Count(g.Curated(), "doc")
}

// OrphansByWeight lists the orphans with issue and pull-request templates last, as nobody links to those.
func (g DocGraph) OrphansByWeight() []string {
	weight := func(path string) int {
		path = strings.ToLower(path)
		if strings.Contains(path, "issue_template") || strings.Contains(path, "_request_template") {
			return 1
		}
		return 0
	}
	return slices.SortedStableFunc(slices.Values(g.Orphans), func(a, b string) int { return weight(a) - weight(b) })
}

// RawTree is a folder of source material that the doc graph leaves out.
type RawTree struct {
	Path  string  `json:"path"`
	Files float64 `json:"file_count"`
}

// BrokenRef is a link From one file to a missing Target, or a broken symbolic link at Path.
type BrokenRef struct {
	Path   string `json:"path,omitempty"`
	From   string `json:"from,omitempty"`
	Target string `json:"target,omitempty"`
	Reason string `json:"reason,omitempty"`
	// InRecord marks a link in a changelog or the like, which tells what was so at one time.
	InRecord bool `json:"in_record,omitempty"`
}

// File is the file that holds the broken reference.
func (b BrokenRef) File() string { return cmp.Or(b.From, b.Path) }

// DocStaleness compares each doc's history with that of the code it covers.
type DocStaleness struct {
	Scan
	Docs        []StaleDoc `json:"docs"`
	Association struct {
		CodeFiles float64 `json:"code_file_count"`
	} `json:"association"`
	Modularity struct {
		Large        bool    `json:"large_repo"`
		BaseDocRatio float64 `json:"base_doc_dir_ratio"`
	} `json:"modularity"`
}

// The ways in which a doc is tied to the code that it covers, its subject.
const (
	NearestAncestor = "nearest-ancestor"
	ParallelTree    = "parallel-docs-tree"
	ExplicitLinks   = "explicit-links"
	RepoBaseline    = "repo-baseline"
)

// How far the figures on a doc's subject can be trusted.
const (
	HighConfidence = "high"
	LowConfidence  = "low"
)

// StaleDoc is a doc with the churn of its subject. Ratio is code commits for each doc commit.
type StaleDoc struct {
	Path         string   `json:"path"`
	Days         *float64 `json:"last_commit_days"`
	Churn        float64  `json:"code_churn_in_window"`
	Ratio        float64  `json:"ratio"`
	SubjectFiles float64  `json:"subject_code_count"`
	Method       string   `json:"subject_method"`
	Confidence   string   `json:"confidence"`
	Provenance   struct {
		SourceNewer *bool  `json:"source_newer"`
		Source      string `json:"source,omitempty"`
	} `json:"provenance,omitzero"`
	// LastCommit last changed the doc, and Subject names the folders or files that it covers.
	LastCommit string   `json:"last_commit,omitempty"`
	Subject    []string `json:"subject,omitempty"`
	// Dangling holds the paths and code names in the doc that the repository does not have.
	Dangling []string `json:"dangling_names,omitempty"`
	PageRank float64  `json:"pagerank,omitempty"`
}

// DocMap is the doc graph as it is drawn. A link holds two indexes of Docs.
type DocMap struct {
	Docs  []MappedDoc
	Links [][2]int
}

// MappedDoc is one doc of a DocMap.
type MappedDoc struct {
	Path  string
	Lines int
	// Distance counts the links from the nearest entry point. It is Unreached where none leads here.
	Distance int
	Orphan   bool
}

// Unreached is the distance of a doc that no path of links leads to.
const Unreached = -1

// InstructionFile is a graded file of instructions for agents.
type InstructionFile struct {
	Grade string  `json:"grade"`
	Score float64 `json:"score"`
	// Days is the time since the file last changed.
	Days        *float64           `json:"freshness_days"`
	Subscores   InstructionSignals `json:"subscores"`
	IsAlias     bool               `json:"is_alias,omitempty"`
	AliasTarget string             `json:"alias_target,omitempty"`
}

// InstructionSignals counts what earns an instruction file its grade, and holds the points that its length costs.
type InstructionSignals struct {
	Directives float64 `json:"positive_directives"`
	Reasons    float64 `json:"tradeoff_phrases"`
	Paths      float64 `json:"path_references"`
	Checks     float64 `json:"verifiable_outcomes"`
	Bloat      float64 `json:"bloat_penalty"`
}

// GoodGrade reports whether a grade is B+ or better.
func GoodGrade(grade string) bool { return grade == "A" || grade == "A-" || grade == "B+" }

// Sensitive is a kind of content that should not be committed. The content itself is never read.
type Sensitive struct {
	Category string `json:"category"`
}

// AgentOps says which agent settings are committed.
type AgentOps struct {
	Failure
	Summary *AgentSummary `json:"summary"`
}

// AgentSummary is the result of AgentOps.
type AgentSummary struct {
	Permissions bool `json:"permissions_encoded"`
	Hooks       bool `json:"hooks_present"`
	Routines    bool `json:"routines_present"`
}
