package publish

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/publish"
	"auditdesk/model/wording/markup"
	campaignsrender "auditdesk/render/campaigns"
	"auditdesk/render/escape"
)

// maxText bounds an issue with its PoC, at some 35 comments.
const maxText = 2 << 20

// Composer writes the issues of one result.
type Composer struct {
	source publish.Source
	result *campaigns.Result
	open   int
	listed []*campaigns.Issue
	files  map[string][]byte
}

// New returns a Composer whose texts name no issue but those listed.
func New(source publish.Source) (*Composer, error) {
	result, grouping, listed := source.Result, source.Grouping, source.Listed
	named := map[string]bool{}
	for _, issue := range listed {
		for _, finding := range issue.Findings {
			named[finding.Key()] = true
		}
	}
	grouping.Related = slices.DeleteFunc(slices.Clone(grouping.Related), func(p campaigns.Pair) bool { return !named[p.A.Key()] || !named[p.B.Key()] })
	files, err := campaignsrender.Files(result, grouping)
	c := &Composer{source: source, result: result, open: len(grouping.Open), listed: listed, files: map[string][]byte{}}
	for _, file := range files {
		c.files[file.Path] = file.Data
	}
	return c, err
}

// title is cut to fit; the body's heading has all of it.
func (c *Composer) title(s string) string {
	title := []rune(line(escape.Line(s)))
	if len(title) > c.source.MaxTitle {
		title = append(title[:c.source.MaxTitle-1], '…')
	}
	return string(title)
}

// Issue is an issue's ISSUE.md, followed by its PoC.
func (c *Composer) Issue(issue *campaigns.Issue) (title string, parts []string, err error) {
	file, poc := c.files[campaignsrender.IssuePath(issue)], issue.Primary.PoC
	if len(file) > maxText || poc != nil && len(file)+len(poc.Raw) > maxText {
		return "", nil, &model.Problem{
			File:   campaignsrender.IssuePath(issue),
			Cause:  fmt.Sprintf("is larger, with its PoC, than the limit of %d MiB for publishing", maxText>>20),
			Remedy: "Shorten it in its campaign, or leave the issue out",
		}
	}
	// The primary's byte order mark lies inside the file, where it would spoil a heading.
	body := strings.ReplaceAll(c.source.Decode(file), "\n\ufeff", "\n")
	if err := markup.CheckInlines(body); err != nil {
		return "", nil, &model.Problem{
			File:   campaignsrender.IssuePath(issue),
			Cause:  "cannot be published, because " + err.Error(),
			Remedy: "Simplify it in its campaign, or leave the issue out",
		}
	}
	n := neutraliser{host: c.source.Host}
	body = n.markdown(body)
	if poc != nil {
		body = strings.TrimRight(body, "\n") + "\n\n## Proof of Concept: " + escape.Inline(poc.Name) + "\n\n" + c.poc(poc) + "\n"
	}
	return c.title(issue.UID + ": " + issue.Title), n.split(body, c.source.MaxPart), nil
}

func (c *Composer) poc(poc *campaigns.PoC) string {
	code := c.source.Decode([]byte(poc.Raw))
	if strings.Contains(code, "\x00") {
		return "*This file is not text, so it cannot be shown here. It lies beside the issue's ISSUE.md.*"
	}
	language := strings.ToLower(strings.TrimPrefix(path.Ext(poc.Name), "."))
	if language == "sol" {
		language = "solidity"
	}
	return escape.Fence(language, code)
}

var inLink = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "|", "%7C", "<", "%3C", `\`, "%5C")

// Parent is the overview. Its grid links to the issues that have a number.
func (c *Composer) Parent(links map[string]campaigns.GitHubIssue) (title string, parts []string) {
	r := c.result
	n := neutraliser{host: c.source.Host, own: map[string]bool{}}
	listed := *r
	listed.Issues = c.listed
	grid := campaignsrender.Grid(&listed, func(issue *campaigns.Issue) string {
		link, ok := links[issue.UID]
		if !ok {
			return issue.UID
		}
		address := inLink.Replace(escape.Line(link.URL))
		n.own[address] = true
		return fmt.Sprintf("%s [#%d](%s)", issue.UID, link.Number, address)
	})
	legend := "The primary finding of each issue is in bold."
	if len(c.listed) < len(r.Issues) {
		legend += fmt.Sprintf(" Only %d of the %d issues are listed here; the other tables count them all.", len(c.listed), len(r.Issues))
	}
	sections := []string{
		fmt.Sprintf("%s found %s.", escape.Count(len(r.Campaigns), "audit campaign"), escape.Count(len(r.Issues), "unique issue")),
		campaignsrender.Caveats(r, c.open),
		"## Severity Distribution", campaignsrender.SeverityTable(r),
		"## Coverage Grid", legend, grid,
		"## Leaderboard", campaignsrender.Leaderboard(r),
		"## Auditor Overlap", "The number of issues that two campaigns both found.", campaignsrender.Overlap(r),
		"## Key Insights", campaignsrender.Insights(r),
	}
	body := strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n\n") + "\n"
	return fmt.Sprintf("Cross-Audit Aggregation: %d Unique Issues from %d Campaigns", len(r.Issues), len(r.Campaigns)), n.split(body, c.source.MaxPart)
}

// Group is an intermediate parent. It names no UID, so it stays true when they change.
func (c *Composer) Group(n int) (title string, parts []string) {
	return fmt.Sprintf("Cross-Audit Aggregation: Issues, Part %d", n),
		[]string{"GitHub allows an issue 100 sub-issues, so the findings are spread over several parts. The parent of this issue has the overview.\n"}
}
