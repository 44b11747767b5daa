package campaigns_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/shared/git"
	"auditdesk/ui/app/uitest"
	campaignsui "auditdesk/ui/campaigns"
)

func headed(title, function, variable, bugType, body string) string {
	return fmt.Sprintf("# %s\n\n**Severity:** High\n**Status:** Confirmed\n**Function:** %s\n"+
		"**Root Cause Variable:** %s\n**Bug Type:** %s\n**File:** src/Pool.sol\n\n%s\n", title, function, variable, bugType, body)
}

func replay(title, more string) string {
	return "# " + title + "\n\n**Severity:** High\n**Status:** Confirmed\n\nThe signed message leaves out the chain id, so a signature " +
		"made for one chain is accepted on every other. " + more + "\n"
}

// project has one automatic group (H-02), one required pair (H-01) and one family that only its text gives away (H-03).
func project(t *testing.T) {
	t.Chdir(campaigntest.Dir(t))
	liquidate := func(title, bugType, body string) string {
		return headed(title, "liquidate", "healthFactor", bugType, body)
	}
	setOracle := func(title, body string) string { return headed(title, "setOracle", "oracle", "access-control", body) }
	files := map[string]string{
		"firm-a/findings/H-01/ISSUE.md": liquidate("Liquidation reverts", "overflow", "The subtraction underflows for bad debt."),
		"firm-a/findings/H-01/POC.sol":  "function testBadDebt() public {}\n",
		"firm-b/findings/H-01/ISSUE.md": liquidate("Bad debt cannot be liquidated", "logic-error", "Bad debt makes it underflow."),
		"firm-a/findings/H-02/ISSUE.md": setOracle("Anyone sets the feed", "No modifier."),
		"firm-b/findings/H-02/ISSUE.md": setOracle("Unguarded setter", "Strangers may call it."),
		"firm-c/findings/H-02/ISSUE.md": setOracle("Ex-owner keeps rights", "Renouncing changes nothing."),
		"firm-a/findings/H-03/ISSUE.md": replay("Signature replay", "Wallets are drained."),
		"firm-b/findings/H-03/ISSUE.md": replay("Replay of a signature", "Forks suffer."),
		"firm-c/findings/H-03/ISSUE.md": replay("Signature replay across chains", "Nonces do not help."),
	}
	for _, name := range []string{"firm-a", "firm-b", "firm-c"} {
		files[name+"/STATE.md"] = "**Report:** " + name + "\n**Commit:** abc1234\n"
	}
	campaigntest.Write(t, "audit_review", files)
}

func open(t *testing.T, width, height int) *uitest.App {
	app := uitest.Start(t, width, height, []string{"campaigns", "audit_review"}, campaignsui.Entry())
	t.Cleanup(func() { app.Quit() })
	app.Press("enter", "c")
	return app
}

// written ends the program, replays its decisions without a terminal, and returns the groups of several findings.
func written(t *testing.T, app *uitest.App) string {
	t.Helper()
	app.Quit()
	if result := uitest.Batch(t, "", []string{"campaigns", "audit_review", "--allow-open"}, campaignsui.Entry()); result.Status != 0 {
		t.Fatalf("%+v", result)
	}
	data, err := os.ReadFile(filepath.Join("audit_review", "cross-audit", "issues.json"))
	must(t, err)
	var report struct{ Issues []struct{ Findings []string } }
	must(t, json.Unmarshal(data, &report))
	var groups []string
	for _, issue := range report.Issues {
		if len(issue.Findings) > 1 {
			slices.Sort(issue.Findings)
			groups = append(groups, strings.ReplaceAll(strings.Join(issue.Findings, "+"), "firm-", ""))
		}
	}
	slices.Sort(groups)
	return strings.Join(groups, " ")
}

func wantWritten(t *testing.T, app *uitest.App, want string) {
	t.Helper()
	if got := written(t, app); got != want {
		t.Errorf("groups %q, want %q", got, want)
	}
}

const automatic = "a/H-02+b/H-02+c/H-02"

func TestReviewingAPair(t *testing.T) {
	project(t)
	app := open(t, 120, 40)
	app.Press("s")
	app.See("Skipped the family, with 3 questions.", "4 required")
	// Apart, a and b have 22.7 points each and c 12.7; merged, 17.2 each and c 12.7, which takes c from $21,859 to $26,964.
	app.See("Score 80", "function ✓ liquidate +40", "variable ✓ healthFactor +30", "type ✗ overflow ≠ logic-error", "file ✓ Pool.sol +10",
		"firm-a/H-01 · High · PoC", "one High issue; firm-a loses $2,553, firm-c gains $5,105")
	app.Golden("pair-120x40")
	app.Resize(80, 24)
	app.Golden("pair-80x24")
	app.Press("p")
	app.See("testBadDebt", "firm-b/H-01 has no PoC file")
	app.Press("esc", "l")
	app.See("1/4", "H/H", "Liquidation reverts", "Bad debt cannot be liq")
	app.Press("esc", "m")
	app.See("3 skipped questions still open, 3 required", "about 2 duplicates left")
	app.Press("u")
	app.See("Score 80")
	app.Press("m", "s", "p")
	app.See("neither finding has a PoC file")
	app.Press("r")
	wantWritten(t, app, "a/H-01+b/H-01 "+automatic)
}

func TestAFamilyOpensFirstAndMergesWithOneKey(t *testing.T) {
	project(t)
	app := open(t, 80, 24)
	app.See("untick the strays", "3 ticked", "one High issue of 3 findings")
	app.Golden("family-80x24")
	app.Press("g")
	app.See("Would one code change fix both?", "g family")
	app.Press("g", "m")
	app.See("Merged 3 findings.", "1 required")
	app.Press("u", "down", "d")
	app.See("Not now: that answer is about the first rows only")
	app.Press("space", "n")
	app.Type("same hash")
	app.Press("enter")
	app.See("2 ticked", "one High issue;")
	app.Press("m")
	app.See("Merged 2 findings, and held 1 apart.")
	wantWritten(t, app, automatic+" a/H-03+b/H-03")
	uitest.Contains(t, reports(t, out)["DEDUP_GROUPS.md"], "same hash")
}

func TestAMergeSaysThatItRaisesASeverity(t *testing.T) {
	project(t)
	low := headed("Dust debt", "liquidate", "healthFactor", "logic-error", "Bad debt makes it underflow.")
	campaigntest.Write(t, "audit_review", map[string]string{"firm-b/findings/H-01/ISSUE.md": strings.Replace(low, "High", "Low", 1)})
	app := open(t, 120, 40)
	app.Press("s")
	app.See("one High issue, raising firm-b/H-01 from Low; firm-a loses", "firm-b gains")
}

func TestTheLinkedLinesAreShownAtTheAuditedCommit(t *testing.T) {
	project(t)
	linked := func(place string) string {
		return headed("Liquidation reverts at "+place, "liquidate", "healthFactor", "", "See https://example.com/o/r/blob/main/"+place)
	}
	campaigntest.Write(t, "audit_review", map[string]string{
		"firm-a/findings/H-01/ISSUE.md": linked("app/src/Pool.sol#L30"), "firm-b/findings/H-01/ISSUE.md": linked("Gone.sol#L1"),
	})
	toPair := func() *uitest.App {
		app := open(t, 120, 40)
		for !strings.Contains(app.Screen(), "firm-a/H-01 ·") && strings.Contains(app.Screen(), "s skip ") {
			app.Press("s")
		}
		return app
	}
	app := toPair()
	app.See("Pool.sol:30")
	app.Press("b")
	app.See("no repository at hand has the commit abc1234")
	app.Quit()

	run := func(args ...string) string {
		t.Helper()
		printed, err := git.Run(t.Context(), ".", append([]string{"-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)...)
		must(t, err)
		return strings.TrimSpace(string(printed))
	}
	run("init", "-q")
	for _, line := range []string{"debt -= audited;", "debt -= later;"} {
		campaigntest.Write(t, "src", map[string]string{"Pool.sol": strings.Repeat("// above\n", 29) + line + "\n"})
		run("add", "src")
		run("commit", "-qm", line)
	}
	audited := run("rev-parse", "--short", "HEAD~")
	state := "**Report:** r\n**Commit:** " + audited + "\n"
	campaigntest.Write(t, "audit_review", map[string]string{"firm-a/STATE.md": state, "firm-b/STATE.md": state})
	must(t, os.RemoveAll(out))
	app = toPair()
	app.Press("b")
	app.See("Pool.sol:30 at "+audited, "debt -= audited;", "Gone.sol is not in commit "+audited)
	app.Quit()

	app = uitest.Start(t, 120, 40, []string{"campaigns", "audit_review", "--allow-open"}, campaignsui.Entry())
	defer app.Quit()
	app.Press("enter", "enter", "/")
	app.Type("firm-a/H-01")
	app.Press("enter", "b")
	app.See("● Issues", "debt -= audited;")
}

func TestSplittingAnAutomaticGroup(t *testing.T) {
	project(t)
	app := open(t, 120, 40)
	app.Press("G")
	app.See("3 findings automatic", "score 100 (same function setOracle")
	app.Press("enter", "/")
	app.Type("Ex-owner")
	app.Press("enter", "space", "m")
	app.See("held 1 apart", "2 findings reviewed")
	wantWritten(t, app, "a/H-02+b/H-02")
}

func TestCorrectingASignal(t *testing.T) {
	project(t)
	app := open(t, 120, 40)
	app.Press("s", "C", "down")
	app.See("bug type: logic-error (header, line 7)")
	app.Press("enter", "tab", "tab", "tab", "ctrl+u")
	app.Type("underflow")
	app.Press("enter")
	app.See("Corrected firm-b/H-01, which is now in a group of 2.")
	wantWritten(t, app, "a/H-01+b/H-01 "+automatic)
}

func TestMergingBySearchShowsTheConflict(t *testing.T) {
	project(t)
	app := open(t, 120, 40)
	find := func(first, second string) {
		app.Press("f")
		for _, words := range []string{first, second} {
			app.Type(words)
			app.Press("enter", "enter")
		}
	}
	find("subtraction", "ex-owner")
	app.See("firm-a/H-01", "firm-c/H-02 · High · in a group of 3")
	app.Press("d")
	find("subtraction", "strangers")
	app.Press("m")
	app.See(`This replaces your answer "distinct" for firm-a/H-01 and firm-c/H-02`, "firm-a/H-01 and firm-a/H-02 are of one campaign")
	app.Press("y")
	wantWritten(t, app, "a/H-01+"+automatic)
}

func TestQuestionsAsJSONLines(t *testing.T) {
	project(t)
	answers := `{"answer":"merge","members":["firm-a/H-03","firm-a/H-01"]}
{"answer":"distinct","members":["firm-a/H-03"]}
{"answer":"merge"}
{"answer":"merge"}
{"answer":"merge","members":["firm-b/H-03","firm-c/H-03"]}`
	result := batch(t, 0, answers, "audit_review", "--jsonl", "--yes")
	lines := strings.Split(result.Stdout, "\n")
	uitest.Contains(t, lines[0], `"required":true`,
		`"family":[{"id":"firm-a/H-03","ticked":true},{"id":"firm-b/H-03","ticked":true},{"id":"firm-c/H-03","ticked":true}]`)
	uitest.Contains(t, lines[1], `firm-a/H-01\" is not in this family`)
	uitest.Contains(t, lines[2], `goes with the answer \"merge\"`)
	// A plain merge has joined the pair alone.
	uitest.Contains(t, lines[4], `"group":["firm-a/H-03","firm-b/H-03"]`, `"group":["firm-c/H-03"]`)
	pair := lines[3]
	for _, want := range []string{
		`"kind":"pair"`, `"a":"firm-a/H-01"`, `"b":"firm-b/H-01"`, `"score":80`, `"required":true`,
		`{"signal":"bug_type","same":false,"points":0,"a":"overflow","b":"logic-error"}`,
		`"function":{"values":["liquidate"],"origin":"header","line":5}`,
	} {
		uitest.Contains(t, pair, want)
	}
	if strings.Contains(pair, "family") {
		t.Errorf("two findings are offered as a family: %s", pair)
	}
	uitest.Contains(t, reports(t, out)["DEDUP_GROUPS.md"], "Findings: firm-c/H-03 + firm-b/H-03\n")
	uitest.Contains(t, result.Stderr, "4 unique issues from 8 findings")
}

func TestMergeSimilarLeavesNothingToAsk(t *testing.T) {
	project(t)
	result := uitest.Batch(t, "", []string{"campaigns", "audit_review", "--yes", "--merge-similar"}, campaignsui.Entry())
	if result.Status != 0 || !strings.Contains(result.Stdout, "3 unique issues from 8 findings") {
		t.Errorf("%+v", result)
	}
}
