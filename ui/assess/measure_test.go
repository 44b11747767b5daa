package assess_test

import (
	"encoding/xml"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/ui/app/uitest"
	assessui "auditdesk/ui/assess"
)

// unmeasured is a copy of the demo's sample, which has no .assess folder and no git.
func unmeasured(t *testing.T) repo {
	return repo{t, filepath.Join(uitest.Copy(t, "demo", "assess"), "payouts")}
}

func committed(t *testing.T) repo {
	r := unmeasured(t)
	r.git("init", "-q", "--template=")
	r.commit()
	return r
}

func (r repo) commit() {
	r.git("add", "--", ".", ":!.assess")
	r.git("commit", "-qm", "Change")
}

func (r repo) has(name string) bool {
	_, err := os.Stat(r.path(name))
	return err == nil
}

func (r repo) everything() string {
	return r.outputs() + r.read("run-context.json") + r.read("complexity-heatmap.svg") + r.read("doc-graph.svg")
}

// The sample's settle has a loop, seven ifs, an elif, a conditional expression and six ands and ors.
const settleRow = "| 1 | write down the contract of `settle` in `" + batch + "` | 0 | medium | Open `settle` at `" + batch + ":21` (ccn 17)"

func TestAnyFolderIsMeasuredAndReported(t *testing.T) {
	t.Parallel()
	for _, r := range []repo{committed(t), unmeasured(t)} {
		holds(t, r.report(), settleRow, "correct or remove the link to `docs/refunds.md`", "!bjcoombs", "--mutation FILE",
			"The most useful next step is to write down the contract of `settle`", "](./complexity-heatmap.svg)", "](./doc-graph.svg)")
		holds(t, r.read("actions.json"), `"action": "write down the contract of settle in `+batch+`"`)
		holds(t, labels(t, r.read("complexity-heatmap.svg")), "\nbatch.py\n", "\nsettle ccn 17", "\npayouts/\n")
		holds(t, labels(t, r.read("doc-graph.svg")), "\nREADME.md\n", "\ndocs/fees.md\n", "\nnot reached\n")
		first := r.everything()
		if r.report(); r.everything() != first {
			t.Error("a rerun differs")
		}
	}
}

// labels lists the text that a picture shows without hovering.
func labels(t *testing.T, svg string) string {
	t.Helper()
	shown, element := "\n", ""
	for decoder := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return shown
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			element = token.Name.Local
		case xml.CharData:
			if element == "text" {
				shown, element = shown+string(token)+"\n", ""
			}
		}
	}
}

func TestAFilesNameStaysTextInThePictures(t *testing.T) {
	t.Parallel()
	r := unmeasured(t)
	const name = "<script>&\x1b\uffff"
	if os.WriteFile(filepath.Join(r.dir, name+".md"), nil, 0o644) != nil {
		t.Skip("the file system refuses the name")
	}
	if err := os.Rename(filepath.Join(r.dir, batch), filepath.Join(r.dir, name+".py")); err != nil {
		t.Fatal(err)
	}
	r.report()
	holds(t, labels(t, r.read("doc-graph.svg")), "<script>&")
	holds(t, labels(t, r.read("complexity-heatmap.svg")), "<script>&")
}

func TestARerunAfterAnEditEqualsAFreshRun(t *testing.T) {
	t.Parallel()
	r, fresh := committed(t), unmeasured(t)
	r.report()
	if err := os.CopyFS(filepath.Join(fresh.dir, ".git"), os.DirFS(filepath.Join(r.dir, ".git"))); err != nil {
		t.Fatal(err)
	}
	for _, both := range []repo{r, fresh} {
		both.edit("../"+batch, "    batch: dict", `    """Pays each merchant that is due."""`+"\n    batch: dict")
		holds(t, both.report(), "!contract of `settle`", "uncommitted changes")
	}
	for _, name := range []string{"assess-report.md", "actions.json", "run-context.json", "complexity-stats.json"} {
		if r.read(name) != fresh.read(name) {
			t.Errorf("%s differs from that of a fresh run", name)
		}
	}
}

func TestANewCommitAsksOnlyTheLayersThatItChanged(t *testing.T) {
	t.Parallel()
	r := committed(t)
	r.report()
	r.write("../BACKLOG.md", "# Backlog")
	r.commit()
	asked := r.run(strings.Repeat(`{"answer": "partial"}`+"\n", 9), "--jsonl").Stdout
	holds(t, asked, `"layer":0`, `"layer":8`, `!"layer":2`, `!"layer":5`, `"kind":"done"`)
}

func TestAnotherCollectorsContextIsReplacedOnlyWhenAsked(t *testing.T) {
	t.Parallel()
	r := sample(t)
	theirs := r.read("run-context.json")
	r.report()
	for _, flags := range [][]string{{"--measure-only"}, {"--coverage", "cover.out"}} {
		holds(t, r.run("", append(flags, "--batch", "--yes")...).Stderr, "Add --measure")
	}
	if r.read("run-context.json") != theirs {
		t.Fatal("their context was replaced")
	}
	r.edit("actions.json", `"pending"`, `"claimed"`)
	holds(t, r.report("--measure"), "which measured the files")
	holds(t, r.read("run-context.json"), `"collector": "auditdesk"`)
	holds(t, r.read("actions.json"), `"set_aside"`, `"claimed"`)
}

func TestADryRunWritesNothing(t *testing.T) {
	t.Parallel()
	r := committed(t)
	holds(t, r.run("", "--batch", "--yes", "--dry-run").Stdout, "settle")
	if r.has("") {
		t.Error("a dry run made .assess")
	}
}

func TestMeasuringAloneLeavesTheReportAndRemovesAnObsoletePicture(t *testing.T) {
	t.Parallel()
	r := committed(t)
	result := r.run("", "--batch", "--measure-only")
	if result.Status != 0 || r.has("assess-report.md") || !r.has("complexity-heatmap.svg") {
		t.Fatal(result)
	}
	report := r.report()
	r.git("rm", "-rq", "payouts", "tests")
	r.run("", "--batch", "--measure-only")
	if r.read("assess-report.md") != report || r.has("complexity-heatmap.svg") || r.has("complexity-stats.json") {
		t.Error("the report changed, or the figures on code that is gone are left")
	}
}

func TestASubtreeHasItsOwnFolder(t *testing.T) {
	t.Parallel()
	r := committed(t)
	inside := repo{t, filepath.Join(r.dir, "payouts", "bank")}
	inside.run("", "--batch", "--yes")
	first := r.read("payouts-bank/assess-report.md")
	holds(t, first, "# Codebase Assessment: payouts (`payouts/bank`)", "`.assess/payouts-bank/actions.json`", "!`settle`",
		"Test files: 1 in Python", "!add tests that record")
	for _, scope := range []string{"payouts/bank/", "payouts-bank"} {
		result := r.run("", "--batch", "--scope", scope)
		if result.Status != 0 || r.read("payouts-bank/assess-report.md") != first {
			t.Errorf("--scope %s: %v", scope, result)
		}
	}
	holds(t, r.run("", "--batch", "--scope", "nowhere").Stderr, "is not a folder inside the repository")
	holds(t, r.report(), settleRow)
}

func TestWhatFilesCannotShowFillsNoRowUntilAPersonSaysSo(t *testing.T) {
	t.Parallel()
	r := repo{t, t.TempDir()}
	for name, text := range map[string]string{"README.md": "[a](a.md) [b](b.md)", "a.md": "A", "b.md": "B"} {
		r.write("../"+name, text)
	}
	holds(t, r.report(), "Knowledge Base", "| 1 | write instructions for agents in `AGENTS.md` |", "!| 2 |", "- Layer 8 is Missing")
	card := r.write("card.yaml", "layers: [{layer: 8, status: missing, evidence: We have no tracker at all.}]")
	holds(t, r.report("--scorecard", card), "| 2 | keep the backlog in `BACKLOG.md` |")
}

func TestTwoLayersThatNeedOneJobShareARow(t *testing.T) {
	t.Parallel()
	r := unmeasured(t)
	r.write("../.github/workflows/ci.yml", "on: pull_request\njobs: {a: {steps: [{run: ruff check; pytest}]}}")
	r.write("../pyproject.toml", "[tool.pytest.ini_options]")
	if n := strings.Count(r.report(), "have `.github/workflows/ci.yml` measure coverage"); n != 1 {
		t.Errorf("the job is asked for %d times", n)
	}
}

func TestAHotspotWithoutAFindingGetsARow(t *testing.T) {
	t.Parallel()
	r := unmeasured(t)
	const head = "def route(n):\n    \"\"\"Picks a bank.\"\"\"\n"
	r.write("../payouts/route.py", head+strings.Repeat("    if n: n -= 1\n", 24))
	r.write("../payouts/table.py", head+"    match n:\n"+strings.Repeat("        case 1:\n            if n: n -= 1\n", 30))
	r.write("../payouts/parse.py", "def parse(n):\n    match n:\n"+strings.Repeat("        case 1:\n            if n: n -= 1\n", 60))
	r.write("../payouts/net.py", "def net(n):\n"+strings.Repeat("    if n: n -= 1\n", 19))
	holds(t, r.report(), "| 1 | write down the contract of `net`",
		"| 2 | split up `route` in `payouts/route.py` | 3 | medium | Pin `route` at `payouts/route.py:1` (ccn 25)",
		"row 2 from the top ten hotspots, and row 3 from a layer gap",
		"!split up `route` in `payouts/table.py`", "!contract of `parse` in `payouts/parse.py` |")
	coverage := r.write("../lcov.info", "SF:payouts/route.py\nDA:1,1\nDA:3,0\n")
	holds(t, r.report("--coverage", coverage), "| 2 | put `route` in `payouts/route.py` under test | 6 |", "!split up")
}

func TestALinkInAChangelogIsNoAction(t *testing.T) {
	t.Parallel()
	r := unmeasured(t)
	r.write("../docs/refunds.md", "See [[fees]], and [[1]](https://example.com).")
	r.write("../CHANGELOG.md", "Added [a](a.py).")
	holds(t, r.report(), "1 link is broken: `a.py` in `CHANGELOG.md`", "!mend the broken link")
}

func TestAnEmptyFolderIsRefused(t *testing.T) {
	t.Parallel()
	r := repo{t, t.TempDir()}
	holds(t, r.run("", "--batch").Stderr, "has no files to assess")
	if r.has("") {
		t.Error("left .assess behind")
	}
}

func TestOutputsOfAPrivateSourceArePrivate(t *testing.T) {
	t.Parallel()
	r := unmeasured(t)
	if err := os.Chmod(filepath.Join(r.dir, batch), 0o600); err != nil {
		t.Fatal(err)
	}
	r.report()
	if info, err := os.Stat(r.path("complexity-heatmap.svg")); err != nil || info.Mode().Perm()&0o077 != 0 {
		t.Errorf("%v, %v", info.Mode(), err)
	}
}

func TestThePreviewOpensOnTheScoreAndTheTop3(t *testing.T) {
	r := unmeasured(t)
	app := r.start(80, 24, "--yes")
	app.Press("enter", "enter", "enter")
	app.See("Score: ", "1. Write down the contract of settle", "2. Mend the broken link in README.md", "3. Fill in the instructions")
	r.edit("../"+batch, "    batch: dict", `    """Pays each merchant that is due."""`+"\n    batch: dict")
	app.Press("w")
	app.See("changed since the preview")
	app.Quit()
	if r.has("assess-report.md") {
		t.Error("a report on the code as it was before the edit was written")
	}
}

func TestTheDemoNeedsNoGit(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("PATH", "")
	holds(t, uitest.Batch(t, "", []string{"demo", "assess"}, assessui.Entry()).Stdout, "1. write down the contract of settle")
}
