package campaigns

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// Ruled says in plain text what a ruling decided, such as "Medium, in place of High".
func Ruled(r campaigns.Ruling) string {
	switch r.Kind {
	case campaigns.KindSeverity:
		now, _ := model.ParseSeverity(r.Answer)
		was, _ := model.ParseSeverity(r.Was)
		return inPlaceOf(string(now), string(was))
	case campaigns.KindStatus:
		return Standing(campaigns.Fix{Status: campaigns.Status(r.Answer), FixCommit: r.Commit, Regressed: r.Regressed})
	case campaigns.KindQuality:
		if r.Was == "" {
			return "score " + r.Answer + "/5"
		}
		return "score " + inPlaceOf(r.Answer+"/5", r.Was+"/5")
	case campaigns.KindAuditor:
		return "credited to " + r.Answer
	case campaigns.KindPrimary:
		return "primary finding"
	}
	return Validity(campaigns.Validity(r.Answer))
}

func inPlaceOf(now, was string) string {
	if was == "" || was == now {
		return now
	}
	return now + ", in place of " + was
}

// Standing words a status in plain text, such as "fixed in 4f2a9c1".
func Standing(fix campaigns.Fix) string {
	switch {
	case fix.Regressed:
		return "open again (regression)"
	case fix.FixCommit != "":
		return string(fix.Status) + " in " + fix.FixCommit
	}
	return string(fix.Status)
}

// Validity words a validity in plain text.
func Validity(v campaigns.Validity) string {
	if v == campaigns.Known {
		return "already known"
	}
	return strings.ReplaceAll(string(v), "-", " ")
}

// RulingTable lists rulings: those on campaigns, then by issue, then those on findings that are in none.
func (v *view) RulingTable(rulings []campaigns.Ruling) string {
	position := func(r campaigns.Ruling) int {
		if r.ID == "" {
			return -1
		}
		if at, ok := v.position[v.issueOf[r.Key()]]; ok {
			return at
		}
		return len(v.Issues)
	}
	rulings = slices.Clone(rulings)
	slices.SortStableFunc(rulings, func(a, b campaigns.Ruling) int {
		return cmp.Or(cmp.Compare(position(a), position(b)), cmp.Compare(a.Key(), b.Key()))
	})
	t := escape.NewTable("On", "Title", "Ruling", "Reason", "By")
	for _, r := range rulings {
		ruled := Ruled(r)
		if r.AtImport {
			ruled += " (at import)"
		}
		on, title := v.subject(r)
		t.Row(wording.Each([]string{on, title, ruled, cmp.Or(r.Reason, "none given"), cmp.Or(r.By, "not recorded")}, escape.Cell)...)
	}
	return t.String()
}

func (v *view) subject(r campaigns.Ruling) (on, title string) {
	issue := v.issueOf[r.Key()]
	switch {
	case r.ID == "":
		return r.Campaign, ""
	case issue == nil:
		return r.Key(), v.titles[r.Key()]
	case r.OnIssue():
		return issue.UID, issue.Title
	}
	return r.Key() + " in " + issue.UID, v.titles[r.Key()]
}

// InvalidTable gives each auditor's rate of invalid findings, and links to their statement.
func (v *view) InvalidTable() string {
	t := escape.NewTable("Auditor", ">Submitted", ">Invalid", ">Invalid Rate")
	for _, a := range v.Auditors {
		rate := absent
		if a.Submitted > 0 {
			rate = percent(100 * float64(a.Invalid) / float64(a.Submitted))
		}
		t.Row("["+escape.Cell(a.Name)+"]("+v.statements[a.Name]+")", number(a.Submitted), number(a.Invalid), rate)
	}
	return t.String()
}
