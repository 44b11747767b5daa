package campaigns

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"auditdesk/model"
)

// Issue is one unique issue: a group of findings, or a lone one.
type Issue struct {
	UID      string
	Title    string
	Severity model.Severity
	// Ruled is set where a ruling gave the severity.
	Ruled bool
	// PaidAs gives the points. It is below Severity where only unpaid campaigns rate the issue that high.
	PaidAs model.Severity
	Fix
	Primary *Finding
	// Findings start with the primary; the rest go by campaign and id.
	Findings []*Finding
	// Excluded are the findings of its group that were ruled out.
	Excluded []Exclusion
	// Rulings are those on the issue and on the findings of its group.
	Rulings []Ruling
	// Campaigns names those that found it, in order.
	Campaigns []string
	// N counts the paid auditors that found it.
	N int
	// Base and Uniqueness are the factors that all finders share.
	Base, Uniqueness *big.Rat
	// Credits has one entry for each auditor that found the issue, by name.
	Credits []Credit
}

// UID spells an issue's number.
func UID(number int) string { return fmt.Sprintf("U%02d", number) }

// Shared reports whether several auditors found the issue.
func (i *Issue) Shared() bool { return len(i.Credits) > 1 }

// Contested reports whether its findings differ in severity.
func (i *Issue) Contested() bool {
	return slices.ContainsFunc(i.Findings, func(f *Finding) bool { return f.Severity != i.Primary.Severity })
}

// CreditOf returns an auditor's credit. It has no Finding where they did not find the issue.
func (i *Issue) CreditOf(auditor string) Credit {
	at, found := slices.BinarySearchFunc(i.Credits, auditor, func(c Credit, name string) int { return cmp.Compare(c.Auditor, name) })
	if !found {
		return Credit{}
	}
	return i.Credits[at]
}

// All returns its findings, then those that were ruled out.
func (i *Issue) All() []*Finding { return withExcluded(i.Findings, i.Excluded) }

func withExcluded(findings []*Finding, excluded []Exclusion) []*Finding {
	all := slices.Clone(findings)
	for _, out := range excluded {
		all = append(all, out.Finding)
	}
	return all
}

// Credit is what one auditor earns for one issue.
type Credit struct {
	Auditor string
	// Finding is the auditor's best-scored finding in the issue, of a paid campaign if there is one.
	Finding *Finding
	// Paid is unset where that finding's campaign is unpaid. Points are then zero.
	Paid bool
	// Score is the finding's own or the ruled one, where Scored.
	Score           float64
	Scored          bool
	Quality, Points *big.Rat
}

// Highest returns the worst severity among some findings.
func Highest(findings []*Finding) model.Severity {
	return slices.MinFunc(findings, func(a, b *Finding) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) }).Severity
}

// Heir returns the group that holds most of the findings that were once an issue. A tie goes to the earlier finding.
func Heir[Group comparable](findings []*Finding, groupOf map[*Finding]Group) Group {
	held := map[Group]int{}
	for _, f := range findings {
		held[groupOf[f]]++
	}
	return groupOf[slices.MaxFunc(findings, func(a, b *Finding) int { return cmp.Compare(held[groupOf[a]], held[groupOf[b]]) })]
}
