package campaigns

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// statementPaths gives each auditor a file of their own, also where file names ignore letter case.
func statementPaths(auditors []campaigns.Auditor) map[string]string {
	namesakes := map[string]int{}
	for _, a := range auditors {
		namesakes[strings.ToLower(fileWord(a.Name))]++
	}
	paths := map[string]string{}
	for _, a := range auditors {
		word := fileWord(a.Name)
		if namesakes[strings.ToLower(word)] > 1 {
			word += "-" + model.Hash(a.Name)
		}
		paths[a.Name] = "auditors/" + word + ".md"
	}
	return paths
}

// statement is what one auditor submitted, and how their share comes about.
type statement struct {
	campaigns.Auditor
	All *view
	// Earning and Others are tables of the findings that earn points, and of all the rest.
	Earning, Others *escape.Table
	// Merges says why each of the auditor's findings is one issue with others.
	Merges  *escape.Table
	Rulings []campaigns.Ruling
	// Unscored is set where some credit rests on a finding without a score.
	Unscored bool
}

func (v *view) statement(a campaigns.Auditor) *statement {
	s := &statement{
		Auditor: a,
		All:     v,
		Earning: escape.NewTable("Finding", "Title", "Submitted as", "Issue", "Counted as", ">n", "Base × uniqueness × quality", ">Points"),
		Others:  escape.NewTable("Finding", "Title", "Why it earns nothing"),
		Merges:  escape.NewTable("Finding", "Issue", "Also found by", "Why they are one issue"),
	}
	for _, c := range a.Campaigns {
		for _, f := range c.Findings {
			s.addFinding(c, f)
		}
		for _, f := range c.Uncounted {
			s.Others.Row(escape.Cell(c.Name+"/"+f.ID), escape.Cell(f.Title), escape.Cell("not confirmed in its campaign: "+f.Why))
		}
	}
	if !s.Earning.Empty() {
		s.Earning.Row(bold("Total"), "", "", "", "", "", "", bold(exactPoints(a.Points)))
	}
	s.Rulings = slices.DeleteFunc(slices.Clone(v.Rulings), func(r campaigns.Ruling) bool { return !s.touches(r) })
	return s
}

// touches reports whether a ruling is on the auditor's own work, or bears on the points of an issue that they found.
func (s *statement) touches(r campaigns.Ruling) bool {
	if s.All.campaigns[r.Campaign].AuditorName() == s.Name {
		return r.Kind != campaigns.KindStatus
	}
	if r.ID == "" {
		return true // Who is paid, and as whom, bears on every share.
	}
	issue := s.All.issueOf[r.Key()]
	bears := r.Kind == campaigns.KindSeverity || r.Kind == campaigns.KindValidity
	return bears && issue != nil && issue.CreditOf(s.Name).Finding != nil
}

func (s *statement) addFinding(c *campaigns.Campaign, f *campaigns.Finding) {
	key, title := escape.Cell(f.Key()), escape.Cell(f.Title)
	if out, excluded := s.All.excluded[f]; excluded {
		s.Others.Row(key, title, escape.Cell("ruled "+Validity(out.Validity)+": "+cmp.Or(out.Reason, "no reason given")))
		return
	}
	issue := s.All.issueOf[f.Key()]
	link, credit := "["+issue.UID+"](../"+IssuePath(issue)+")", issue.CreditOf(s.Name)
	switch {
	case c.Unpaid:
		s.Others.Row(key, title, "counts in "+link+", but its campaign is unpaid")
	case credit.Finding != f:
		s.Others.Row(key, title, "counts in "+link+", which is paid once, for "+escape.Cell(credit.Finding.Key()))
	default:
		s.Unscored = s.Unscored || !credit.Scored
		claimed := string(cmp.Or(f.Claimed, f.Severity))
		s.Earning.Row(key, title, claimed, link, countedAs(issue, f), number(issue.N), working(issue, credit), exactPoints(credit.Points))
	}
	if len(issue.Findings) > 1 {
		s.Merges.Row(key, link, s.others(issue), s.All.whyMerged(f))
	}
}

// countedAs says where a severity that is not the auditor's own comes from.
func countedAs(issue *campaigns.Issue, f *campaigns.Finding) string {
	severity := string(issue.PaidAs)
	switch {
	case issue.Ruled:
		return severity + ", by a ruling"
	case issue.PaidAs != issue.Severity:
		return severity + ", the highest of its paid findings"
	case issue.Severity != f.Severity:
		return severity + ", the highest of its findings"
	case f.Claimed != "" && f.Claimed != f.Severity:
		return severity + ", as assessed"
	}
	return severity
}

func (s *statement) others(issue *campaigns.Issue) string {
	var names []string
	for _, credit := range issue.Credits {
		switch {
		case credit.Auditor == s.Name:
		case credit.Paid:
			names = append(names, credit.Auditor)
		default:
			names = append(names, credit.Auditor+" (unpaid)")
		}
	}
	return cmp.Or(escape.Pipes(some(names, mostNames)), "nobody else")
}

func (v *view) whyMerged(f *campaigns.Finding) string {
	link := v.links[f]
	other, how := link.A, "automatically"
	if other == f {
		other = link.B
	}
	if other == nil {
		return ""
	}
	if link.Answer != "" {
		how = "by " + cmp.Or(link.By, "the reviewer")
	}
	return escape.Cell(fmt.Sprintf("merged with %s %s: %s", other.Key(), how, reason(link)))
}

// exactPoints has enough places for a reader to arrive at the share to the cent.
func exactPoints(points *big.Rat) string { return decimal(points, 2, 8) }

// Working is the division that gives the share.
func (s *statement) Working() string {
	all := s.All.Points
	if all.Sign() == 0 {
		return "Nobody has points, so nothing is shared."
	}
	due := new(big.Rat).Quo(s.Points, all)
	due.Mul(due, big.NewRat(int64(s.All.Rules.Pot), 1))
	cents := campaigns.Cents(new(big.Int).Quo(due.Num(), due.Denom()).Int64())
	line := fmt.Sprintf("%s ÷ %s × %s = %s", exactPoints(s.Points), exactPoints(all), s.All.Rules.Pot, cents)
	const intro = "The share is the auditor's points, divided by all points, times the pot:\n\n"
	switch {
	case s.Share > cents:
		return intro + line + ", rounded down.\n\nIt also takes one of the cents left over from rounding: " + bold(s.Share.String()) + "."
	case !due.IsInt():
		return intro + line + ", rounded down."
	}
	return intro + line
}

// Reports names the auditor's campaigns.
func (s *statement) Reports() string {
	return some(wording.Each(s.Campaigns, func(c *campaigns.Campaign) string { return c.Name }), len(s.Campaigns))
}
