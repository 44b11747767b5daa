package campaigns

import (
	"auditdesk/model"
	"auditdesk/model/importer"
)

// Finding is one confirmed finding of a campaign.
type Finding struct {
	Campaign string
	ID       string
	Title    string
	// Summary is the last field of RESULT.
	Summary string
	// Severity is the assessed one, else the auditor's.
	Severity model.Severity
	// Claimed is the auditor's own severity, where that is known.
	Claimed model.Severity
	// Score is the quality from 0 to 5, where Scored.
	Score  float64
	Scored bool
	// Raw is ISSUE.md byte for byte. Text is the same decoded, with \n line ends.
	Raw, Text string
	UTF16     bool
	// Hash changes with what the auditor wrote, but not with how the file was saved.
	Hash string
	// Path locates ISSUE.md for an editor. It is empty for a campaign read from another branch.
	Path string
	// PoC is nil where there is none.
	PoC *PoC
	// Judged is what the judges of the named contest made of it, where an import found that.
	Contest string
	Judged  importer.Judgement
}

// Uncounted is a finding that its campaign does not confirm.
type Uncounted struct {
	ID, Title string
	// Why is its status, such as "Duplicate of H-01".
	Why string
	// Disputed is set where the campaign's review found it wrong.
	Disputed bool
}

// PoC is a finding's proof of concept.
type PoC struct {
	// Name is the file's name, such as POC.sol.
	Name string
	// Raw is the file byte for byte, and Text the same decoded.
	Raw, Text string
}

// Key names a finding across campaigns, as campaign/id.
func (f *Finding) Key() string { return f.Campaign + "/" + f.ID }

// Subject names the finding in a decision.
func (f *Finding) Subject() model.Subject { return model.Subject{ID: f.Key(), Hash: f.Hash} }
