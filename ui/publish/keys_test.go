package publish_test

import (
	"strings"
	"testing"

	"auditdesk/pipeline/publish/github/githubtest"
	"auditdesk/ui/app/uitest"
)

func (p *project) open(line string) *uitest.App {
	return uitest.Start(p.t, 80, 24, strings.Fields(line), p.entries()...)
}

func TestChooseASubsetAndDiscloseIt(t *testing.T) {
	p := start(t)
	p.Public = true
	before := p.files()["decisions.jsonl"]
	app := p.open("publish")
	app.Press("enter", "u")
	if app.See("nothing to undo", "No repository yet"); p.files()["decisions.jsonl"] != before {
		t.Fatal("undo reached an answer about the campaigns")
	}
	app.Press("r")
	app.Type("acme/nope")
	app.Press("enter")
	app.See("404", "acme/nope")
	app.Press("ctrl+u")
	app.Type("acme/vault")
	app.Press("enter", "S", "down", "space", "enter")
	app.Golden("publish-choose-80x24")
	app.Press("u", "i", "down", "down", "space", "enter")
	app.See("2 of 3 issues: picked by hand", "hold U03")
	app.Press("enter")
	app.Golden("publish-plan-80x24")
	app.Press("enter", "tab")
	app.Resize(120, 40)
	app.Golden("publish-preview-120x40")
	app.Press("w", "esc", "w", "y", "enter")
	if app.See("This repository is PUBLIC", "nothing was sent"); p.Writes() != 0 {
		t.Fatal("something was sent before the name was typed")
	}
	app.Type("acme/vault")
	app.Press("enter")
	app.See("3 issues created", "CREATED_ISSUES.md")
	app.Quit()
	p.holds(parentOfTwo, drain, stale)

	p.run(0, "publish --dry-run", "Held back: 1 issue", "nothing to send")
	p.run(0, "publish --confirm --allow-public --all", "1 issue created")
}

func TestCancelAndGoOn(t *testing.T) {
	p := start(t)
	p.Add(githubtest.Issue{Title: "Audit", Body: "Ours"})
	reached, release := make(chan struct{}), make(chan struct{})
	p.Inject = func(r githubtest.Request) *githubtest.Fault {
		if r.Creates() {
			p.Inject = nil
			close(reached)
			<-release
		}
		return nil
	}
	app := p.open("publish --repo acme/vault")
	app.Press("enter", "p")
	app.Type("#1")
	app.Press("enter", "enter", "enter", "w")
	app.Tap("y")
	<-reached
	app.Await("4 of 11, about")
	app.Tap("esc")
	close(release)
	app.Settle()
	app.See("What was done is kept")
	uitest.Contains(t, p.files()["STATE.md"], "| PENDING |")
	app.Press("R", "w")
	app.See("Only what is still missing is sent")
	app.Press("y")
	app.See("Published to")
	app.Quit()
	p.holds("Audit", drain, stale, typo)
	uitest.Contains(t, p.Issues[0].Comments[0].Body, "U03 [#4]")
}

func TestTheWalkThroughEndsWithSkippingOrPublishing(t *testing.T) {
	p := start(t)
	t.Setenv("GH_REPO", githubtest.Repo)
	app := p.open("campaigns --allow-open")
	toDone(app)
	app.Press("x")
	uitest.Contains(t, p.files()["STATE.md"], "| 5 | GitHub publication | SKIPPED |")
	if len(p.Requests) != 0 {
		t.Fatal("skipping sent a request")
	}
	app.Press("O", "enter")
	app.See("parent only", "is private")
	app.Press("enter", "enter", "w", "y")
	app.See("1 issue created")
	app.Quit()
	p.holds(parent)
	uitest.Contains(t, p.files()["STATE.md"], "| COMPLETE | Only the parent")
}

func toDone(app *uitest.App) {
	for i := 0; i < 5 && !strings.Contains(app.Screen(), "● Preview"); i++ {
		app.Press("enter")
	}
	app.Press("w")
	app.See("Publish to GitHub")
}

func TestTheDemoSendsNothing(t *testing.T) {
	p := &project{githubtest.Start(t), t}
	t.Setenv("GH_REPO", githubtest.Repo)
	t.Setenv("TMPDIR", t.TempDir())
	app := p.open("demo campaigns --yes --allow-open")
	toDone(app)
	for _, key := range []string{"P", "O"} {
		app.Press(key)
		app.See("the demo sends nothing")
	}
	if app.Quit(); len(p.Requests) != 0 {
		t.Errorf("%d requests were sent", len(p.Requests))
	}
}

func TestHomeOffersItOnceReportsAreWritten(t *testing.T) {
	p := start(t)
	p.run(0, "publish --repo acme/vault --confirm --parent-only")
	app := p.open("")
	app.See("Resumes or updates what went to 127.0.0.1/acme/vault")
	app.Quit()
}
