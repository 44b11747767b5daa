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
}

type descriptionView struct {
	*campaigns.Finding
	Markdown string
}

func (v *view) issue(issue *campaigns.Issue) issueView {
	iv := issueView{Issue: issue, Body: verbatim(issue.Primary), Related: v.related[issue]}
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

func (v *view) source(issue *campaigns.Issue, f *campaigns.Finding) string {
	c := v.campaigns[f.Campaign]
	facts := []string{string(f.Severity), "no score"}
	if f.Scored {
		facts[1] = "score " + score(f)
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
