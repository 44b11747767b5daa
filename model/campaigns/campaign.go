// Package campaigns holds audit campaigns and the result of aggregating them.
package campaigns

import (
	"cmp"
	"path"
	"slices"
	"strings"
)

// Campaign is one reviewed audit report.
type Campaign struct {
	// Name is the folder's name, with its location added where two campaigns share one.
	Name string
	// Location is the folder relative to the output folder, or branch:path.
	Location string
	// OnBranch is set where only another branch or worktree has the campaign.
	OnBranch bool
	// Report, Commit and Framework are as STATE.md gives them. Commit is empty where it is not known.
	Report, Commit, Framework string
	// Unreviewed is set where the findings were taken as reported.
	Unreviewed bool
	// Auditor is who is credited with the findings. It is empty where the campaign stands for itself.
	Auditor string
	// Scan is set for a scanner's output that nobody has reviewed.
	Scan bool
	// Unpaid keeps the campaign out of the pot, and out of the count of finders that divides an issue's points.
	Unpaid bool
	// Unfinished says why the review looks incomplete, if it does.
	Unfinished string
	// Findings are the confirmed ones, by id.
	Findings  []*Finding
	Uncounted []Uncounted
	// Rulings are those made at import. They do not name the campaign, as its name depends on the others.
	Rulings []Ruling
	Notices []Notice
}

// AuditorName is the campaign's row on the leaderboard.
func (c *Campaign) AuditorName() string { return cmp.Or(c.Auditor, c.Name) }

// NoticeKind says what a notice means for the result.
type NoticeKind string

// The kinds of notice.
const (
	// Fault is input that cannot be read. No report is written until it is mended or its campaign left out.
	Fault NoticeKind = "fault"
	// NotCounted is a finding whose status is not Confirmed.
	NotCounted NoticeKind = "not counted"
	// Disagreement is two files that say different things.
	Disagreement NoticeKind = "disagreement"
	// Remark is anything else that was assumed or passed over.
	Remark NoticeKind = "remark"
)

// Notice is a visible line about something that was left out, assumed or overruled.
type Notice struct {
	Kind NoticeKind `json:"kind"`
	// File is relative to the campaign's folder.
	File   string `json:"file"`
	Text   string `json:"text"`
	Remedy string `json:"remedy,omitempty"`
}

// NoticesOf returns the notices of one kind.
func (c *Campaign) NoticesOf(kind NoticeKind) []Notice {
	var found []Notice
	for _, notice := range c.Notices {
		if notice.Kind == kind {
			found = append(found, notice)
		}
	}
	return found
}

// IssuePath locates a finding's ISSUE.md as Location does the campaign.
func (c *Campaign) IssuePath(f *Finding) string { return c.file(f, "ISSUE.md") }

// PoCPath is IssuePath for the PoC, or empty where there is none.
func (c *Campaign) PoCPath(f *Finding) string {
	if f.PoC == nil {
		return ""
	}
	return c.file(f, f.PoC.Name)
}

func (c *Campaign) file(f *Finding, name string) string {
	return path.Join(c.Location, "findings", f.ID, name)
}

// Commits returns the different commits that the campaigns audited.
func Commits(campaigns []*Campaign) []string {
	var commits []string
	for _, c := range campaigns {
		listed := slices.ContainsFunc(commits, func(other string) bool { return SameCommit(other, c.Commit) })
		if c.Commit != "" && !listed {
			commits = append(commits, c.Commit)
		}
	}
	return commits
}

// SameCommit compares two commits by name, and takes a short hash for its long form.
func SameCommit(a, b string) bool {
	const shortest = 7
	n := min(len(a), len(b))
	return (n >= shortest || len(a) == len(b)) && strings.EqualFold(a[:n], b[:n])
}
