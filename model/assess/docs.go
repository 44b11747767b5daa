package assess

import (
	"cmp"
	"slices"
	"strings"
)

// GoodReach is the share of docs that links must reach.
const GoodReach = 0.8

// DocGraph is how the docs link to each other.
type DocGraph struct {
	Scan
	Count         float64     `json:"doc_count"`
	CuratedCount  *float64    `json:"curated_doc_count"`
	Reachability  float64     `json:"reachability_pct"`
	Islands       float64     `json:"island_count"`
	Dangling      float64     `json:"dangling_links"`
	EntryPoints   []string    `json:"entry_points"`
	Orphans       []string    `json:"orphans"`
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
	Path   string `json:"path"`
	From   string `json:"from"`
	Target string `json:"target"`
	Reason string `json:"reason"`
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
		SourceNewer *bool `json:"source_newer"`
	} `json:"provenance"`
}

// InstructionFile is a graded file of instructions for agents.
type InstructionFile struct {
	Grade     string `json:"grade"`
	Subscores struct {
		Bloat float64 `json:"bloat_penalty"`
	} `json:"subscores"`
	IsAlias     bool   `json:"is_alias"`
	AliasTarget string `json:"alias_target"`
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
	Summary *struct {
		Permissions bool `json:"permissions_encoded"`
		Hooks       bool `json:"hooks_present"`
		Routines    bool `json:"routines_present"`
	} `json:"summary"`
}
