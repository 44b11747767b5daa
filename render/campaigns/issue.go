package campaigns

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model/campaigns"
	"auditdesk/render/escape"
)

// IssuePath is where an issue's ISSUE.md lies in the output folder.
func IssuePath(issue *campaigns.Issue) string { return "issues/" + issue.UID + "/ISSUE.md" }

// pocName keeps the primary's extension, whatever its letter case.
func pocName(poc *campaigns.PoC) string { return "POC" + poc.Name[len("POC"):] }

type issueView struct {
	*campaigns.Issue
	Sources, Related []string
	Descriptions     []descriptionView
	Unreviewed, PoC  string
	Body             string
	// Standing is the status, and Reasons are those of the rulings on the issue as a whole.
	Standing string
	Reasons  []string
}

type descriptionView struct {
	*campaigns.Finding
	Markdown string
}

func (v *view) issue(issue *campaigns.Issue) issueView {
	iv := issueView{Issue: issue, Body: verbatim(issue.Primary), Related: v.related[issue]}
	iv.Standing, iv.Reasons = escape.Inline(Standing(issue.Fix)), reasons(issue)
	if issue.Primary.PoC != nil {
		iv.PoC = pocName(issue.Primary.PoC)
	}
	var unreviewed []string
	for _, f := range issue.Findings {
		iv.Sources = append(iv.Sources, v.source(issue, f))
		if v.campaigns[f.Campaign].Unreviewed && !slices.Contains(unreviewed, f.Campaign) {
			unreviewed = append(unreviewed, f.Campaign)
		}
	}
	iv.Unreviewed = some(unreviewed, maxColumns)
	if len(issue.Findings) == 1 {
		return iv
	}
	iv.Body += closer(issue.Primary.Text)
	for _, f := range issue.Findings {
		markdown, whole := description(f)
		if whole && f == issue.Primary {
			markdown = "*The primary finding, given in full above.*"
		}
		iv.Descriptions = append(iv.Descriptions, descriptionView{f, markdown})
	}
	return iv
}

// reasons names no judge, as the page may be published.
func reasons(issue *campaigns.Issue) []string {
	var lines []string
	for _, r := range issue.Rulings {
		switch {
		case r.OnIssue() && r.Reason != "":
			lines = append(lines, escape.Inline("Ruled "+Ruled(r)+": "+r.Reason))
		case r.Kind == campaigns.KindSeverity:
			lines = append(lines, "Ruled "+Ruled(r)+".")
		}
	}
	return slices.Compact(lines)
}

func (v *view) source(issue *campaigns.Issue, f *campaigns.Finding) string {
	c := v.campaigns[f.Campaign]
	facts := []string{string(f.Severity), "no score"}
	if f.Scored {
		facts[1] = "score " + plain(f.Score) + "/5"
	}
	for _, r := range issue.Rulings {
		if r.Kind == campaigns.KindQuality && r.Key() == f.Key() {
			facts[1] = Ruled(r)
		}
	}
	if f.PoC != nil {
		facts = append(facts, "with a PoC")
	}
	if f == issue.Primary && len(issue.Findings) > 1 {
		facts = append(facts, "primary")
	}
	if c.OnBranch {
		facts = append(facts, "from "+escape.Code(c.Location))
	}
	return fmt.Sprintf("%s (%s): %s", escape.Inline(f.Key()), strings.Join(facts, ", "), escape.Inline(f.Title))
}

// crossReference lists, for each issue, those that the reviewer called related.
func (v *view) crossReference() {
	v.related = map[*campaigns.Issue][]string{}
	for _, pair := range v.Grouping.Related {
		a, b := v.issueOf[pair.A.Key()], v.issueOf[pair.B.Key()]
		if a == nil || b == nil {
			continue // One is ruled out.
		}
		for _, link := range [][2]*campaigns.Issue{{a, b}, {b, a}} {
			line := link[1].UID + ": " + escape.Inline(link[1].Title)
			if pair.Note != "" {
				line += " (" + escape.Inline(pair.Note) + ")"
			}
			v.related[link[0]] = append(v.related[link[0]], line)
		}
	}
	for issue, lines := range v.related {
		slices.SortFunc(lines, cmp.Compare)
		v.related[issue] = slices.Compact(lines)
	}
}
