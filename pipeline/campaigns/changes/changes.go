// Package changes says in words how a result differs from the one that was written.
package changes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
)

// mostItems bounds the list in a sentence.
const mostItems = 12

// Describe returns a sentence for each kind of change. Issues are followed by their findings, since UIDs can move.
func Describe(was, now campaigns.Document) []string {
	c := comparison{was: was, now: now}
	c.followOld()
	c.followNew()
	var lines []string
	for _, kind := range []struct {
		label string
		items []string
	}{
		{"New", c.added},
		{"Merged", c.merged},
		{"Split", c.split},
		{"Re-rated", c.rerated},
		{"Regressed", c.regressed},
		{"Status", c.statuses},
		{"Ruled out", ruledOut(was, now)},
		{"Gone", c.gone},
		{"More findings", c.joined},
		{"Pot", pot(was, now)},
		{"Shares", shares(was, now)},
		{"Renumbered", c.renumbered},
	} {
		if kind.items != nil {
			lines = append(lines, kind.label+": "+wording.Some(kind.items, mostItems)+".")
		}
	}
	return lines
}

type comparison struct {
	was, now campaigns.Document

	added, merged, split, gone, joined []string
	rerated, statuses, renumbered      []string
	regressed                          []string
}

// holders returns the issues that hold any of the findings, in order, and counts the findings that none holds.
func holders(findings []string, issueOf map[string]*campaigns.IssueRecord) (issues []*campaigns.IssueRecord, unheld int) {
	for _, key := range findings {
		switch issue := issueOf[key]; {
		case issue == nil:
			unheld++
		case !slices.Contains(issues, issue):
			issues = append(issues, issue)
		}
	}
	slices.SortFunc(issues, func(a, b *campaigns.IssueRecord) int {
		return cmp.Or(cmp.Compare(len(a.UID), len(b.UID)), cmp.Compare(a.UID, b.UID))
	})
	return issues, unheld
}

func byFinding(d campaigns.Document) map[string]*campaigns.IssueRecord {
	issueOf := map[string]*campaigns.IssueRecord{}
	for i, issue := range d.Issues {
		for _, key := range issue.Findings {
			issueOf[key] = &d.Issues[i]
		}
	}
	return issueOf
}

func uids(issues []*campaigns.IssueRecord) string {
	const most = 4
	return wording.Some(wording.Each(issues, func(issue *campaigns.IssueRecord) string { return issue.UID }), most)
}

func named(issue campaigns.IssueRecord) string {
	return fmt.Sprintf("%s %s “%s”", issue.UID, issue.Severity, issue.Title)
}

func (c *comparison) followOld() {
	issueOf := byFinding(c.now)
	for _, old := range c.was.Issues {
		switch heirs, _ := holders(old.Findings, issueOf); len(heirs) {
		case 0:
			c.gone = append(c.gone, "the former "+named(old))
		case 1:
		default:
			c.split = append(c.split, fmt.Sprintf("the former %s (into %s)", old.UID, uids(heirs)))
		}
	}
}

func (c *comparison) followNew() {
	issueOf := byFinding(c.was)
	for _, issue := range c.now.Issues {
		sources, fresh := holders(issue.Findings, issueOf)
		if sources == nil {
			c.added = append(c.added, named(issue))
			continue
		}
		if fresh > 0 {
			c.joined = append(c.joined, fmt.Sprintf("%s (+%d)", issue.UID, fresh))
		}
		if len(sources) > 1 {
			c.merged = append(c.merged, fmt.Sprintf("%s (from the former %s)", issue.UID, uids(sources)))
		} else if sources[0].UID != issue.UID {
			c.renumbered = append(c.renumbered, sources[0].UID+" → "+issue.UID)
		}
		worst := slices.MinFunc(sources, func(a, b *campaigns.IssueRecord) int { return cmp.Compare(a.Severity.Rank(), b.Severity.Rank()) })
		if worst.Severity != issue.Severity {
			c.rerated = append(c.rerated, fmt.Sprintf("%s from %s to %s", issue.UID, worst.Severity, issue.Severity))
		}
		if issue.Regression && !worst.Regression {
			c.regressed = append(c.regressed, named(issue))
		}
		if before := cmp.Or(worst.Status, campaigns.Open); before != issue.Status {
			c.statuses = append(c.statuses, fmt.Sprintf("%s from %s to %s", issue.UID, before, issue.Status))
		}
	}
}

func ruledOut(was, now campaigns.Document) []string {
	before := map[string]bool{}
	for _, out := range was.Excluded {
		before[out.Finding] = true
	}
	var items []string
	for _, out := range now.Excluded {
		if !before[out.Finding] {
			items = append(items, fmt.Sprintf("%s (%s)", out.Finding, out.Validity))
		}
	}
	return items
}

func pot(was, now campaigns.Document) []string {
	if was.Shared() == now.Shared() {
		return nil
	}
	return []string{fmt.Sprintf("%s is shared, not %s", now.Shared(), was.Shared())}
}

// shares lists the largest move first.
func shares(was, now campaigns.Document) []string {
	moved := map[string]campaigns.Cents{}
	for _, auditor := range now.Auditors {
		moved[auditor.Name] += auditor.ShareCents
	}
	for _, auditor := range was.Auditors {
		moved[auditor.Name] -= auditor.ShareCents
	}
	size := func(name string) campaigns.Cents { return max(moved[name], -moved[name]) }
	names := slices.SortedFunc(maps.Keys(moved), func(a, b string) int { return cmp.Or(cmp.Compare(size(b), size(a)), cmp.Compare(a, b)) })
	var items []string
	for _, name := range names {
		if moved[name] != 0 {
			items = append(items, name+" "+moved[name].Signed())
		}
	}
	return items
}
