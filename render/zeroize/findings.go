package zeroize

import (
	"cmp"

	"auditdesk/model"
	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
)

// The plugin's schema fixes the tool's name. The version is that of the plugin whose files ours were checked against.
const (
	pluginName    = "zeroize-audit"
	pluginVersion = "0.2.0"
)

type findingsFile struct {
	Tool      string          `json:"tool"`
	Version   string          `json:"version"`
	Generator string          `json:"generator"`
	RunID     string          `json:"run_id"`
	Timestamp string          `json:"timestamp"`
	Repo      string          `json:"repo"`
	Findings  []flatFinding   `json:"findings"`
	Summary   zeroize.Summary `json:"summary"`
	Last      int             `json:"last_number"`
	Gaps      []string        `json:"gaps"`
	Changes   *changedNumbers `json:"changes,omitempty"`
}

// flatFinding repeats some fields under the names that the plugin's scripts read.
type flatFinding struct {
	zeroize.Finding
	Language     zeroize.Language `json:"language"`
	File         string           `json:"file"`
	Line         int              `json:"line"`
	Symbol       string           `json:"symbol"`
	NeedsReview  bool             `json:"needs_review"`
	SuggestedFix string           `json:"suggested_fix"`
	PoC          flatPoC          `json:"poc"`
}

// flatPoC has the plugin's required fields even where they are empty, once the PoC stage is over.
type flatPoC struct {
	zeroize.PoCStatus
	File             *string `json:"file,omitempty"`
	MakefileTarget   *string `json:"makefile_target,omitempty"`
	CompileOpt       *string `json:"compile_opt,omitempty"`
	NeedsAdjustments *bool   `json:"requires_manual_adjustment,omitempty"`
}

type changedNumbers struct {
	Since     string   `json:"since"`
	New       []string `json:"new"`
	Fixed     []string `json:"fixed"`
	Unchanged []string `json:"unchanged"`
	Unchecked []string `json:"not_checked"`
}

func findingsJSON(v view) ([]byte, error) {
	file := findingsFile{
		Tool: pluginName, Version: pluginVersion, Generator: zeroize.Generator,
		RunID: v.Run.RunID, Timestamp: v.Run.Timestamp, Repo: v.Run.Repo, Last: v.Ledger.Last,
		Findings: []flatFinding{}, Summary: v.Summary, Gaps: append(append([]string{}, v.Gaps...), v.Skipped...),
	}
	for _, f := range v.Assembled {
		file.Findings = append(file.Findings, flatten(f, v.Final))
	}
	if c := v.Changes; c != nil {
		id := func(fault zeroize.Fault) string { return fault.ID }
		file.Changes = &changedNumbers{
			Since:     c.Since,
			New:       append([]string{}, c.New...),
			Fixed:     append([]string{}, wording.Each(c.Fixed, id)...),
			Unchanged: append([]string{}, c.Unchanged...),
			Unchecked: append([]string{}, wording.Each(c.Unchecked, id)...),
		}
	}
	return model.JSON(file)
}

func flatten(f zeroize.Finding, final bool) flatFinding {
	flat := flatFinding{
		Finding:      f,
		Language:     cmp.Or(f.Language, "unknown"),
		File:         f.Location.File,
		Line:         f.Location.Line,
		Symbol:       f.Object.Name,
		NeedsReview:  f.Confidence == zeroize.NeedsReview,
		SuggestedFix: f.Fix,
		PoC:          flatPoC{PoCStatus: f.PoC},
	}
	if final {
		flat.PoC.File = &f.PoC.File
		flat.PoC.MakefileTarget = &f.PoC.MakefileTarget
		flat.PoC.CompileOpt = &f.PoC.CompileOpt
		flat.PoC.NeedsAdjustments = new(f.PoC.File != "" && !f.PoC.Validated)
	}
	return flat
}
