package importer

import (
	"strconv"

	"auditdesk/model"
)

// Finding is one finding as its author gave it.
type Finding struct {
	// ID is the report's own, if any, until the importer makes it a unique folder name.
	ID    string
	Title string
	// Auditor is set where a file holds the findings of several. Each gets a campaign.
	Auditor string
	// Severity is empty where the report gives none that we know.
	Severity model.Severity
	// Basis says where the severity was read, or why there is none.
	Basis string
	// Word is the rating that stands in place of a severity, such as "Tier 2". The user is asked once what it means.
	Word string
	// Verdict is set where the report itself rejects the finding.
	Verdict Verdict
	// Judged is what a contest's judges made of it.
	Judged Judgement
	// File holds the finding, where the report is a folder. It leads from that folder.
	File string
	// Line is where the finding starts in the report, and Page the same in a PDF. Both count from 1, and may be 0.
	Line, Page int
	// Text is the auditor's text, as markdown.
	Text string
	// Headed is set where Text begins with the finding's own heading.
	Headed bool
	// PoC is taken from Text by the importer, unless the reader has set it.
	PoC *PoC
	// Hash changes with the finding, but not with how the file was saved.
	Hash string
}

// Rate gives the finding a severity, and says where that was read.
func (f *Finding) Rate(severity model.Severity, basis string) {
	f.Severity, f.Basis = severity, basis
	f.Word = ""
}

// Subject names the finding in a decision.
func (f *Finding) Subject() model.Subject {
	if f.Auditor != "" {
		return model.Subject{ID: f.Auditor + "/" + f.ID, Hash: f.Hash}
	}
	return model.Subject{ID: f.ID, Hash: f.Hash}
}

// Status is a finding's standing, as RESULT words it.
type Status string

// The statuses. Only a confirmed finding is paid.
const (
	Confirmed Status = "Confirmed"
	Disputed  Status = "Disputed"
	Duplicate Status = "Duplicate"
)

// Verdict is a report's rejection of one of its own findings. The zero value rejects nothing.
type Verdict struct {
	// Status is Disputed or Duplicate.
	Status Status
	// Said is the report's own wording, such as "Out of scope".
	Said string
	// Of is the id of the finding that a duplicate repeats, if the report gives it.
	Of string
}

// Rejects reports whether there is a verdict.
func (v Verdict) Rejects() bool { return v.Status != "" }

// PoC is a proof of concept.
type PoC struct {
	// Extension has no dot.
	Extension string
	Code      string
}

// NumberByRule tells apart a scanner's results, whose ids are those of their rules. Counting by rule keeps the ids of
// other rules when a scan changes.
func NumberByRule(findings []Finding) {
	seen := map[string]int{}
	for i := range findings {
		if f := &findings[i]; f.ID != "" {
			seen[f.ID]++
			f.ID += "-" + strconv.Itoa(seen[f.ID])
		}
	}
}
