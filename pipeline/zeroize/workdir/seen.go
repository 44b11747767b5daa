package workdir

import (
	"maps"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

// Seen is seen-sources.json. Another tool does not record what it analysed, so this has the code as it was
// when auditdesk first met that tool's findings.
type Seen struct {
	FormatVersion int `json:"format_version"`
	// Analysis tells one analysis of that tool from the next.
	Analysis string `json:"analysis"`
	// Files has a hash of each unit and of each file with a finding, as far as they could be read.
	Files map[string]string `json:"files"`
}

// See looks at the code that a collection is about.
func See(c zeroize.Collection) Seen {
	seen := Seen{FormatVersion: zeroize.FormatVersion, Analysis: c.Output(), Files: map[string]string{}}
	if c.Preflight != nil {
		seen.Analysis = model.Hash(seen.Analysis, c.Preflight.RunID, c.Preflight.Timestamp)
	}
	names := map[string]bool{}
	for _, unit := range c.Units {
		names[unit.File] = true
	}
	for _, f := range c.Findings {
		names[f.File] = true
	}
	for name := range names {
		if text, _, err := Code(c.Repo, name); err == nil {
			seen.Files[name] = model.Hash(strings.ReplaceAll(text, "\r\n", "\n"))
		}
	}
	return seen
}

func (d Dir) firstSeen(now Seen) Seen {
	var first Seen
	if _, err := readVersioned(d, zeroize.SeenFile, &first); err != nil || first.Analysis != now.Analysis {
		return now
	}
	for name, hash := range now.Files {
		if first.Files != nil && first.Files[name] == "" {
			first.Files[name] = hash
		}
	}
	return first
}

// ChangedSinceSeen lists the files that are no longer as they were first seen.
func (d Dir) ChangedSinceSeen(now Seen) []string {
	first := d.firstSeen(now)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(first.Files)), func(name string) bool { return first.Files[name] == now.Files[name] })
}

// SaveSeen records the files that have not been seen with this analysis before.
func (d Dir) SaveSeen(now Seen) error { return saveJSON(d, zeroize.SeenFile, d.firstSeen(now)) }
