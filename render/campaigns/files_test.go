package campaigns_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/scoring"
	render "auditdesk/render/campaigns"
)

type sample struct {
	campaigns []*campaigns.Campaign
	grouping  campaigns.Grouping
	published campaigns.Publication
	// rule may put rulings on the groups.
	rule func([]campaigns.Judged)
}

func finding(name, id string, severity model.Severity, score float64, body string) *campaigns.Finding {
	return &campaigns.Finding{
		Campaign: name,
		ID:       id,
		Title:    "Title of " + id,
		Severity: severity,
		Score:    score,
		Scored:   score > 0,
		Raw:      body,
		Text:     strings.ReplaceAll(body, "\r\n", "\n"),
	}
}

func (s *sample) issue(findings ...*campaigns.Finding) {
	s.grouping.Groups = append(s.grouping.Groups, campaigns.Group{Findings: findings, Rationale: "one fix"})
	for _, f := range findings {
		at := slices.IndexFunc(s.campaigns, func(c *campaigns.Campaign) bool { return c.Name == f.Campaign })
		if at < 0 {
			at, s.campaigns = len(s.campaigns), append(s.campaigns, &campaigns.Campaign{Name: f.Campaign, Location: "../" + f.Campaign})
		}
		s.campaigns[at].Findings = append(s.campaigns[at].Findings, f)
	}
}

type output map[string]string

func (s *sample) render(t testing.TB) output {
	t.Helper()
	var groups [][]*campaigns.Finding
	for _, group := range s.grouping.Groups {
		groups = append(groups, group.Findings)
	}
	judged := scoring.Unruled(groups)
	if s.rule != nil {
		s.rule(judged)
	}
	r := scoring.Score(s.campaigns, judged, configs.Default().Campaigns.Rules())
	r.Confirmed, r.Publication = true, s.published
	if rows := gridRows(r); rows != len(r.Issues) {
		t.Errorf("the grid has %d rows for %d issues", rows, len(r.Issues))
	}
	files, err := render.Files(r, s.grouping)
	if err != nil {
		t.Fatal(err)
	}
	out := output{}
	for _, file := range files {
		out[file.Path] = string(file.Data)
	}
	if len(out) != len(files) {
		t.Error("two files have one name")
	}
	return out
}

func (o output) has(t *testing.T, file string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(o[file], want) {
			t.Errorf("%s lacks %q:\n%s", file, want, o[file])
		}
	}
}

func toHTML(t testing.TB, markdown string) string {
	var out bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestReports(t *testing.T) {
	const primary = "# One\r\n\r\n## Description\r\n\r\nA's own  words.\r\n\r\n## Fix\r\n\r\nNo end of line"
	a1, b1 := finding(
		"a",
		"C-1",
		model.Critical,
		5,
		primary,
	), finding(
		"b",
		"H-1",
		model.High,
		4,
		"# Two\n\n**Severity:** High\n\n## Summary\n\nB's `Vec<u8>`.\n",
	)
	b2 := finding("b", "L-1", model.Low, 0, "# Three\n")
	a1.PoC = &campaigns.PoC{Name: "PoC.t.sol", Raw: "test"}
	var s sample
	s.issue(a1, b1)
	s.issue(b2)
	s.campaigns[1].Unreviewed = true
	related := campaigns.Pair{A: a1, B: b2, Score: 70, Answer: campaigns.Related, Note: "two fixes", Rationale: "same function"}
	s.grouping.Related, s.grouping.Answered = []campaigns.Pair{related}, []campaigns.Pair{related}
	s.grouping.Places = map[string]campaigns.Place{"a/C-1": {File: "Pool.sol", Function: "mint"}}
	out := s.render(t)

	// 9 and 7.2 + 1 points share 10,000,000 cents as 5,232,558.1 and 4,767,441.9.
	out.has(
		t,
		"AUDITOR_SCORECARD.md",
		"| 1 | a | 1 | 0 | 1 | 0 | 0 | 0 | 0 | 9.00 | $52,325.58 (52.33%) |",
		"| 2 | b | 2 | 1 | 1 | 0 | 0 | 1 | 0 | 8.20 | $47,674.42 (47.67%) |",
		"| U01 | Title of C-1 | Crit | 20 | 2 | 0.45 | 1.00 | 9.00 | 0.80 | 7.20 |",
		"| U02 | Title of L-1 | Low | 1 | 1 | 1 | -- | -- | 1.00* | 1.00 |",
		"| b | H-1 | 4/5 | 20 × 0.45 × 0.80 | 7.20 |",
		"the findings of b were taken as reported and not reviewed",
	)
	out.has(t, "COVERAGE_GRID.md", "| U01 | Title of C-1 | Crit | **C-1** | H-1 |", "| Critical | 1 | 50.0% |", "| b | 1 | **2** |",
		"| b | unknown | 2 | 1 | 1 |", "Largest overlap: a and b share 1 issue.", "counted at the highest severity: 1 issue (U01).")
	out.has(
		t,
		"DEDUP_GROUPS.md",
		"## Unique Issues: 2\n",
		"**Group G01: Title of C-1**",
		"- Findings: a/C-1 + b/H-1\n",
		"| a/C-1 (U01) | b/L-1 (U02) | 70 |",
	)
	out.has(t, "SCORING_RULES.md", "| 4 | 0.18225 |", "- B: 20 × 0.45 × 0.80 = 7.20")
	out.has(
		t,
		"PARSED_FINDINGS.md",
		"\na|C-1|Title of C-1|Critical|Pool.sol|mint|5|../a/findings/C-1/ISSUE.md|../a/findings/C-1/PoC.t.sol\n",
	)
	out.has(
		t,
		"issues/U01/ISSUE.md",
		"# U01: Title of C-1\n",
		primary,
		"- U02: Title of L-1 (two fixes)",
		"- b/H-1 (High, score 4/5): Title of H-1\n",
		"### a/C-1: Title of C-1\n\nA's own  words.\n\n### b/H-1: Title of H-1\n\n#### Summary\n\nB's `Vec<u8>`.\n",
	)
	out.has(t, "issues/U01/POC.t.sol", "test")
	out.has(t, "dedup/DEDUP_RESULT_a-C-1_b-L-1", "a/C-1|b/L-1|RELATED|two fixes (same function)\n")
	out.has(t, "issues.json", `"points": 8.2,`, `"share_cents": 4767442`)
	out.has(
		t,
		"STATE.md",
		"# Cross-Audit Aggregation State\n",
		"\n## Campaign Summary\n",
		"\n## Phase Progress\n",
		"| b | 2 | unknown |",
		"| 5 | GitHub publication | PENDING |",
	)
	if out["CREATED_ISSUES.md"]+out["coverage_grid.csv"] != "" {
		t.Error("there is a file that nothing calls for")
	}

	s.published = campaigns.Publication{
		Status: campaigns.Complete,
		Issues: map[string]campaigns.GitHubIssue{"U01": {Number: 7, URL: "https://example.com/7"}},
	}
	s.grouping.Open = []campaigns.Pair{{A: a1, B: b2, Score: 80}}
	out = s.render(t)
	out.has(t, "CREATED_ISSUES.md", "| U01 | [#7](https://example.com/7) | Critical |", "| U02 | not published | Low |")
	out.has(
		t,
		"ISSUE_MAPPING.sh",
		"\nU01|7|multi|../a/findings/C-1/ISSUE.md|../a/findings/C-1/PoC.t.sol|../b/findings/H-1/ISSUE.md|\nU02||single|",
	)
	out.has(
		t,
		"STATE.md",
		"| 1 | Cross-campaign dedup | PENDING |",
		"| 5 | GitHub publication | COMPLETE |",
		"**Provisional:** 1 pair of findings is",
	)
}

func contest(audits int) *sample {
	s := &sample{}
	var all []*campaigns.Finding
	for n := range audits {
		all = append(all, finding(fmt.Sprintf("c%02d", n), "H-1", model.High, 5, "# Text\n"))
	}
	s.issue(all...)
	s.issue(finding("c01", "M-1", model.Medium, 5, "# Text\n"))
	return s
}

func TestPastADozenCampaigns(t *testing.T) {
	contest(12).render(t).has(t, "COVERAGE_GRID.md", "| # | Title | Sev | c00 | c01 |")
	out := contest(13).render(t)
	out.has(
		t,
		"COVERAGE_GRID.md",
		"| U01 | Title of H-1 | High | c00 | **H-1** |\n| U01 |  |  | c01 | H-1 |",
		"| c01 | 2 | c00 (1), c02 (1), c03 (1) |",
	)
	out.has(t, "AUDITOR_SCORECARD.md", "| U01 | Title of H-1 | High | 10 | 13 | 0.02173 | c00 | 1.00 | 0.22 |")
	out.has(t, "coverage_grid.csv", "\nU02,Title of M-1,Medium,c01/M-1,,M-1,,,,,,,,,,,\n")
	out.has(t, "overlap_matrix.csv", "\nc01,1,2,1,1,1,1,1,1,1,1,1,1,1\n")
	contest(41).render(t).has(t, "leaderboard.svg", "The first 40 of 41 auditors")
}

func TestTheSummaryStaysAPageAndHidesNothingThatMayBeReal(t *testing.T) {
	s := contest(7)
	for n := range 30 {
		s.issue(finding("c02", fmt.Sprint("L-", n), model.Low, 5, "# Text\n"))
	}
	s.rule = func(groups []campaigns.Judged) {
		for at, validity := range map[int]campaigns.Validity{1: campaigns.Known, 2: campaigns.Invalid} {
			groups[at] = campaigns.Judged{Excluded: []campaigns.Exclusion{{Finding: groups[at].Findings[0], Validity: validity}}}
		}
	}
	out := s.render(t)
	out.has(t, "SUMMARY.md", "**30 of 30 issues are open: 1 High and 29 Low.**", "| c00, c01 and 5 more |", "Not listed: 10 Low.",
		"| --- |\n| Medium | Title of M-1 | already known |\n\n")
	if lines := strings.Count(out["SUMMARY.md"], "\n"); lines > 70 {
		t.Errorf("the summary has %d lines", lines)
	}
}

func TestAuditorsWhoseNamesMakeOneFileName(t *testing.T) {
	var s sample
	for _, name := range []string{"firm a", "firm-a", "Firm-A", "other"} {
		s.issue(finding(name, "1", model.Low, 5, "# Text\n"))
	}
	// render fails on two files of one name.
	s.render(t).has(t, "auditors/other.md", "1.00 ÷ 4.00 × $100,000.00 = $25,000.00\n")
}

func TestNoFindings(t *testing.T) {
	out := (&sample{campaigns: []*campaigns.Campaign{{Name: "a"}, {Name: "b"}}}).render(t)
	out.has(t, "AUDITOR_SCORECARD.md", "| 1 | b | 0 | 0 | 0 | 0 | 0 | 0 | 0 | 0.00 | $0.00 (0.00%) |")
	out.has(t, "issues.json", `"issues": []`)
}

func TestAwkwardTextStaysText(t *testing.T) {
	const awkward = "=a|<b>&[x](y)\x1b[2J\u202e$(echo ran)`echo ran`../表\nMAPPING\n"
	for _, size := range []int{2, 13} {
		s := contest(size)
		one, two := finding(awkward, awkward, model.Critical, 5, "# Text\n"), finding("c00", "x|y", model.Low, 5, "# Text\n")
		twin := finding("c00", "X y", model.Low, 5, "")
		s.issue(one, two, twin)
		one.Title = awkward
		last := s.campaigns[size]
		last.Commit, last.Unfinished, last.Notices = awkward, awkward, []campaigns.Notice{{File: awkward, Text: awkward}}
		last.Uncounted = []campaigns.Uncounted{{ID: awkward, Title: awkward, Why: awkward}}
		s.campaigns[1].Auditor = awkward + "too"
		s.rule = func(groups []campaigns.Judged) {
			groups[2].Fix = campaigns.Fix{Status: campaigns.Fixed, FixCommit: awkward}
			groups[2].Rulings = []campaigns.Ruling{
				{Kind: campaigns.KindStatus, Campaign: awkward, ID: awkward, Answer: "fixed", Commit: awkward,
					Reason: awkward, By: awkward},
			}
		}
		pair := campaigns.Pair{A: one, B: two, Answer: campaigns.Merge, Note: awkward, Rationale: awkward}
		s.grouping.Answered, s.grouping.Open = []campaigns.Pair{pair, {A: one, B: twin}}, []campaigns.Pair{pair}
		for name, content := range s.render(t) {
			if !regexp.MustCompile(`^([\pL\w-]+/)*[\pL\w-]+(\.\w+)?$`).MatchString(name) {
				t.Errorf("the file name %q", name)
			}
			if !strings.HasSuffix(name, ".json") && strings.ContainsAny(content, "\x1b\u202e") {
				t.Errorf("%s holds a control character", name)
			}
			if err := stillText(t, name, content); err != nil {
				t.Errorf("%s: %v:\n%s", name, err, content)
			}
		}
	}
}

func stillText(t *testing.T, name, content string) error {
	switch name[strings.LastIndex(name, ".")+1:] {
	case "md":
		if page := toHTML(t, content); strings.Contains(page, "<b>") || strings.Contains(page, `href="y"`) ||
			strings.Contains(page, ">=a</td>") {
			return errors.New("text became markup")
		}
	case "csv":
		rows, err := csv.NewReader(strings.NewReader(content)).ReadAll()
		if slices.ContainsFunc(slices.Concat(rows...), func(cell string) bool { return strings.HasPrefix(cell, "=") }) {
			return errors.New("a cell is a formula")
		}
		return err
	case "svg":
		if strings.Contains(content, "<b>") {
			return errors.New("text became an element")
		}
		return xml.Unmarshal([]byte(content), new(struct{}))
	case "sh":
		shell := exec.Command("sh")
		shell.Stdin, shell.Stderr = strings.NewReader(content), io.Discard
		printed, err := shell.Output()
		if errors.Is(err, exec.ErrNotFound) {
			return nil
		}
		if rows := strings.Split(string(printed), "\n"); len(rows) != 4 || strings.Count(rows[0], "|") != 8 ||
			!strings.Contains(rows[0], "$(echo ran)`echo ran`") {
			return fmt.Errorf("it prints %q", printed)
		}
		return err
	}
	return nil
}

// FuzzDescriptions holds that no auditor's text hides the next auditor's, or brings HTML into the part that we compose.
func FuzzDescriptions(f *testing.F) {
	for _, body := range []string{
		"```\nopen", "~~~~sol\nopen", "<!-- open", "<script>", "# T\n## Description\n<div>\n```\n<i>\n", "Set\n===\n > ## x\n#",
	} {
		f.Add(body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		var s sample
		primary := finding("a", "1", model.High, 5, "# Text\n")
		primary.PoC = &campaigns.PoC{Name: "POC.sol"}
		s.issue(primary, finding("b", "2", model.High, 5, body), finding("c", "3", model.High, 5, "Last words"))
		page := toHTML(t, s.render(t)["issues/U01/ISSUE.md"])
		if !strings.HasSuffix(page, "<p>Last words</p>\n") || strings.Contains(page, "<script") || strings.Contains(page, "<!--") ||
			strings.Contains(page, "<i>") {
			t.Error(page)
		}
	})
}

func TestAnOpenBlockInThePrimaryIsClosed(t *testing.T) {
	for _, body := range []string{"````\n```\nopen", "<!-- open"} {
		var s sample
		s.issue(finding("a", "1", model.High, 5, body), finding("b", "2", model.High, 5, "B"))
		out := s.render(t)
		out.has(t, "issues/U01/ISSUE.md", body)
		if page := toHTML(t, out["issues/U01/ISSUE.md"]); !strings.Contains(page, "<h2>Auditor Descriptions</h2>") {
			t.Error(page)
		}
	}
}

func TestADescriptionFullOfMarkupIsShownAsCode(t *testing.T) {
	body := "<b>" + strings.Repeat("*a_ [a](\n", 4000)
	var s sample
	s.issue(finding("a", "1", model.High, 5, "# One\n\n## Description\n\n"+body), finding("b", "2", model.High, 5, "B"))
	if !strings.Contains(s.render(t)["issues/U01/ISSUE.md"], "### a/1: Title of 1\n\n```markdown\n"+body+"```\n") {
		t.Error("the description is not a code block")
	}
}

// gridRows reads the rendered grid back, and counts its issues.
func gridRows(r *campaigns.Result) int {
	uids := map[string]bool{}
	for _, line := range strings.Split(render.Grid(r, nil), "\n")[2:] {
		uid, _, _ := strings.Cut(strings.TrimPrefix(line, "| "), " ")
		uids[uid] = true
	}
	return len(uids)
}
