package publish_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/publish/github/githubtest"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
	campaignsui "auditdesk/ui/campaigns"
	publishui "auditdesk/ui/publish"
)

const out = "audit_review/cross-audit/"

// project is the current folder, with written reports of three issues, and a GitHub.
type project struct {
	*githubtest.Server
	t *testing.T
}

func finding(campaign, id, severity, title, text string) map[string]string {
	dir := "audit_review/" + campaign
	return map[string]string{
		dir + "/STATE.md":                     "**Commit:** 4f2a9c1\n",
		dir + "/findings/" + id + "/RESULT":   fmt.Sprintf("%s|Confirmed|%s|%[2]s|5|High|High|%s\n", id, severity, title),
		dir + "/findings/" + id + "/ISSUE.md": fmt.Sprintf("# %s\n\n**Severity:** %s\n\n%s\n", title, severity, text),
	}
}

func start(t *testing.T) *project {
	p := &project{githubtest.Start(t), t}
	t.Chdir(campaigntest.Dir(t))
	p.write(
		finding(
			"firm-a",
			"H-01",
			"High",
			"Anyone can drain the vault",
			"Told by @alice in #12; see [the test](/home/al/t.sol).\n\n```\n// @audit #3\n```",
		),
	)
	p.write(finding("firm-a", "L-01", "Low", "Typo in an event", "Spelling."))
	p.write(finding("firm-b", "M-01", "Medium", "Stale price from @oracle", "Old rounds."))
	p.write(map[string]string{"audit_review/firm-a/findings/H-01/POC.sol": "contract Drain {} // @dev ```\r\n"})
	p.aggregate()
	return p
}

func (p *project) write(files map[string]string) { campaigntest.Write(p.t, ".", files) }

func (p *project) entries() []flow.Entry {
	return []flow.Entry{campaignsui.Entry(), publishui.EntryOn(p.Server)}
}

// run checks a command's status, and that its output has each of want.
func (p *project) run(status int, line string, want ...string) {
	p.t.Helper()
	result := uitest.Batch(p.t, "", strings.Fields(line), p.entries()...)
	output := result.Stdout + result.Stderr
	if result.Status != status || strings.Contains(output, githubtest.Token) || p.Breaches != nil {
		p.t.Fatalf("%s: status %d, want %d; breaches %v\n%s", line, result.Status, status, p.Breaches, output)
	}
	uitest.Contains(p.t, output, want...)
}

func (p *project) aggregate() { p.run(0, "campaigns --yes --allow-open") }

func (p *project) files() map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(out, func(path string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(path)
		files[strings.TrimPrefix(filepath.ToSlash(path), out)] = string(data)
		return nil
	})
	return files
}

func (p *project) holds(want ...string) {
	p.t.Helper()
	var titles []string
	for _, issue := range p.Issues {
		titles = append(titles, strings.ReplaceAll(issue.Title, "\u200b", "¦"))
	}
	if !slices.Equal(titles, want) {
		p.t.Fatalf("GitHub holds %q, want %q", titles, want)
	}
}

const (
	parentOfTwo = "Cross-Audit Aggregation: 2 Unique Issues from 2 Campaigns"
	parent      = "Cross-Audit Aggregation: 3 Unique Issues from 2 Campaigns"
	drain       = "U01: Anyone can drain the vault"
	stale       = "U02: Stale price from @¦oracle"
	typo        = "U03: Typo in an event"
)

func TestBatchSendsNothingUnlessTold(t *testing.T) {
	p := start(t)
	before := p.files()
	p.run(1, "publish --confirm", "Pass --repo")
	p.run(3, "publish --repo acme/vault --yes", "is private", "create    "+drain, "pass --confirm")
	p.run(0, "publish --repo acme/vault --dry-run --confirm --bodies", "4 issues to create; 12 writes", "contract Drain", "nothing sent")
	p.Public = true
	p.run(3, "publish --repo acme/vault --confirm", "PUBLIC", "--allow-public")
	p.run(3, "publish --repo acme/vault --allow-public", "pass --confirm")
	for _, flags := range []string{"--severity=", "--issues=", "--repo=", "--repo vault", "--severity grave", "--parent 0",
		"--all --issues U01"} {
		p.run(2, "publish --repo acme/vault --confirm --allow-public "+flags)
	}
	p.run(1, "publish --repo acme/vault --confirm --allow-public --issues U09", `no issue "U09"`)
	p.run(1, "publish --repo acme/vault --confirm --allow-public --severity critical", "no issue is chosen")
	if p.Writes() != 0 || !maps.Equal(before, p.files()) {
		t.Fatalf("%d writes were sent, or files changed", p.Writes())
	}
	p.run(0, "publish --repo acme/vault --confirm --allow-public")
	p.holds(parent, drain, stale, typo)
}

func TestNothingToSendNeedsNoConfirmation(t *testing.T) {
	p := start(t)
	p.run(0, "publish --repo acme/vault --confirm")
	created, writes := p.files()["CREATED_ISSUES.md"], p.Writes()
	if err := os.Remove(out + "published.jsonl"); err != nil {
		t.Fatal(err)
	}
	p.aggregate()
	p.Public = true
	p.run(0, "publish --repo acme/vault", "Nothing to send", "4 issues unchanged")
	if p.Writes() != writes || p.files()["CREATED_ISSUES.md"] != created {
		t.Errorf("%d more writes, and the numbers are\n%s", p.Writes()-writes, p.files()["CREATED_ISSUES.md"])
	}
}

func TestPublishingThenALateCampaign(t *testing.T) {
	p := start(t)
	p.run(0, "publish "+out+" --repo acme/vault --confirm", "4 issues created", "https://github.example/acme/vault/issues/1")
	uitest.Contains(
		t,
		p.Issues[0].Body,
		"| High | 1 | 33.3% |",
		"| U01 [#2](https://github.example/acme/vault/issues/2) | Anyone can drain",
		"## Leaderboard",
		"## Auditor Overlap",
		"## Key Insights",
	)
	uitest.Contains(
		t,
		p.Issues[1].Body,
		"\n- firm-a/H-01 (High",
		"Told by @\u200balice in #\u200b12; see the test.",
		"\n// @audit #3\n",
		"````solidity\ncontract Drain {} // @dev ```\n````",
	)
	files := p.files()
	uitest.Contains(t, files["STATE.md"], "| 5 | GitHub publication | COMPLETE |")
	uitest.Contains(t, files["ISSUE_MAPPING.sh"], "\nU01|2|single|", "\nU03|4|single|")
	uitest.Contains(t, files["CREATED_ISSUES.md"], "| U02 | [#3](https://github.example/acme/vault/issues/3) | Medium |")
	writes := p.Writes()
	p.aggregate()
	p.run(0, "publish --confirm", "4 issues unchanged")
	if !maps.Equal(files, p.files()) || p.Writes() != writes || strings.Contains(fmt.Sprint(files), githubtest.Token) {
		t.Fatal("a second run changed something, or the token is in a file")
	}

	p.write(finding("late", "C-01", "Critical", "Forged signatures", "Replay."))
	p.run(1, "publish --confirm", "auditdesk campaigns")
	p.aggregate()
	uitest.Contains(t, p.files()["ISSUE_MAPPING.sh"], "\nU04||single|", "\nU01|2|single|")
	p.run(0, "publish --confirm", "1 issue created, 1 updated")
	p.holds("Cross-Audit Aggregation: 4 Unique Issues from 3 Campaigns",
		"U01: Anyone can drain the vault", "U02: Stale price from @¦oracle", "U03: Typo in an event", "U04: Forged signatures")
}

func TestOnlyWhatIsWrittenIsPublished(t *testing.T) {
	p := start(t)
	p.write(finding("firm-b", "M-01", "Medium", "Stale price from @oracle", "Reworded."))
	p.run(1, "publish --repo acme/vault --confirm", "U02/ISSUE.md", "out of date", "auditdesk campaigns")
	p.aggregate()
	p.write(map[string]string{out + "issues/U01/ISSUE.md": "# Redacted\n"})
	p.run(1, "publish --repo acme/vault --confirm", "edited by hand")
	p.run(1, "publish audit_review/none --repo acme/vault --confirm", "holds no written campaign reports")
	if len(p.Requests) != 0 {
		t.Errorf("%d requests were sent", len(p.Requests))
	}
}

func TestAnIssueHeldBackIsNamedNowhere(t *testing.T) {
	p := start(t)
	p.write(map[string]string{out + "decisions.jsonl": p.files()["decisions.jsonl"] +
		`{"kind":"pair","subjects":[{"id":"firm-a/H-01"},{"id":"firm-b/M-01"}],"answer":"related"}` + "\n"})
	p.aggregate()
	uitest.Contains(t, p.files()["issues/U02/ISSUE.md"], "drain the vault")
	p.run(0, "publish --repo acme/vault --confirm --severity MED,low", "Held back: 1 issue")
	p.holds(parentOfTwo, stale, typo)
	for _, issue := range p.Issues {
		if strings.Contains(issue.Body, "drain") || strings.Contains(issue.Body, "High |") {
			t.Errorf("#%d gives it away:\n%s", issue.Number, issue.Body)
		}
	}
	p.run(0, "publish --confirm --issues u1")
	p.holds(parent, stale, typo, drain)
}

func TestLongTextsAndAFailureOnTheWay(t *testing.T) {
	p := start(t)
	p.write(finding("firm-a", "L-01", "Low", strings.Repeat("語", 300), strings.Repeat("A paragraph for @bob.\n\n", 4000)))
	p.write(map[string]string{
		"audit_review/firm-a/findings/L-01/POC.py":  strings.Repeat("step()  # @x\n", 6000),
		"audit_review/firm-b/findings/M-01/POC.bin": "\x00\x01",
	})
	p.aggregate()
	p.Once(
		func(r githubtest.Request) bool { return r.Write() && strings.HasSuffix(r.Path, "/comments") },
		githubtest.Fault{Status: 401, Message: "Bad credentials"},
	)
	p.run(1, "publish --repo acme/vault --confirm", "gh auth login")
	uitest.Contains(t, p.files()["STATE.md"], "| PENDING | 3 of 3 issues published", "interrupted")
	p.run(0, "publish --confirm")
	p.holds(parent, drain, stale, "U03: "+strings.Repeat("語", 250)+"…")
	uitest.Contains(t, p.Issues[2].Body, "is not text")
	whole := p.Issues[3].Body
	for _, comment := range p.Issues[3].Comments {
		whole += comment.Body
	}
	if a, b := strings.Count(whole, "for @\u200bbob."), strings.Count(whole, "\nstep()  # @x"); a != 4000 || b != 6000 {
		t.Errorf("%d paragraphs and %d lines of code arrived", a, b)
	}

	p.write(map[string]string{"audit_review/firm-a/findings/L-01/POC.py": strings.Repeat("x", 2<<20)})
	p.aggregate()
	p.run(1, "publish --confirm", "limit of 2 MiB")
}
