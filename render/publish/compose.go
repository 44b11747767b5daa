package publish

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/publish"
	"auditdesk/model/wording"
	"auditdesk/model/wording/markup"
	campaignsrender "auditdesk/render/campaigns"
	"auditdesk/render/escape"
)

// maxText bounds an issue with its PoC, at some 35 comments.
const maxText = 2 << 20

// Composer writes the issues of one result.
type Composer struct {
	source publish.Source
	page   func(*campaigns.Issue) ([]byte, error)
}

// New returns a Composer whose texts name no issue but those listed.
func New(source publish.Source) *Composer {
	named := map[string]bool{}
	for _, issue := range source.Listed {
		for _, finding := range issue.Findings {
			named[finding.Key()] = true
		}
	}
	grouping := source.Grouping
	heldBack := func(p campaigns.Pair) bool { return !named[p.A.Key()] || !named[p.B.Key()] }
	grouping.Related = slices.DeleteFunc(slices.Clone(grouping.Related), heldBack)
	return &Composer{source: source, page: campaignsrender.IssuePages(source.Result, grouping)}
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
	file, err := c.page(issue)
	if err != nil {
		return "", nil, err
	}
	poc := issue.Primary.PoC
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
	code := poc.Text
	if strings.Contains(code, "\x00") {
		return "*This file is not text, so it cannot be shown here. It lies beside the issue's ISSUE.md.*"
	}
	language := strings.ToLower(strings.TrimPrefix(path.Ext(poc.Name), "."))
	if language == "sol" {
		language = "solidity"
	}
	return escape.Fence(language, code)
}

// Parent is the overview. Where issues are held back it tells only of those listed: a count, or an auditor's
// points, would give away that there is a grave one.
func (c *Composer) Parent(links map[string]campaigns.GitHubIssue) (title string, parts []string) {
	r := c.source.Result
	n := neutraliser{host: c.source.Host, own: map[string]bool{}}
	grid := []string{"## Coverage Grid", "The primary finding of each issue is in bold.", c.grid(links, n.own)}
	sections := append([]string{"These issues are a selection, from " + wording.Count(len(r.Campaigns), "audit campaign") + "."}, grid...)
	if len(c.source.Listed) == len(r.Issues) {
		sections = slices.Concat([]string{
			fmt.Sprintf("%s found %s.", wording.Count(len(r.Campaigns), "audit campaign"), wording.Count(len(r.Issues), "unique issue")),
			campaignsrender.Caveats(r, c.source.Grouping),
			"## Severity Distribution", campaignsrender.SeverityTable(r),
		}, grid, []string{
			"## Leaderboard", campaignsrender.Leaderboard(r),
			"## Auditor Overlap", "The number of issues that two campaigns both found.", campaignsrender.Overlap(r),
			"## Key Insights", campaignsrender.Insights(r),
		})
	}
	body := strings.Join(slices.DeleteFunc(sections, func(s string) bool { return s == "" }), "\n\n") + "\n"
	title = fmt.Sprintf("Cross-Audit Aggregation: %d Unique Issues from %d Campaigns", len(c.source.Listed), len(r.Campaigns))
	return title, n.split(body, c.source.MaxPart)
}

// grid links to the listed issues that have a number, and adds those addresses to own.
func (c *Composer) grid(links map[string]campaigns.GitHubIssue, own map[string]bool) string {
	listed := *c.source.Result
	listed.Issues = c.source.Listed
	return campaignsrender.Grid(&listed, func(issue *campaigns.Issue) string {
		link, ok := links[issue.UID]
		if !ok {
			return issue.UID
		}
		address := escape.Address(link.URL)
		own[address] = true
		return fmt.Sprintf("%s [#%d](%s)", issue.UID, link.Number, address)
	})
}

// Group is an intermediate parent. It names no UID, so it stays true when they change.
func (c *Composer) Group(n int) (title string, parts []string) {
	return fmt.Sprintf("Cross-Audit Aggregation: Issues, Part %d", n),
		[]string{
			"GitHub allows an issue 100 sub-issues, so the findings are spread over several parts. " +
				"The parent of this issue has the overview.\n",
		}
}
