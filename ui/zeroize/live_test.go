package zeroize

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/ui/app/uitest"
)

// planted are the faults that the C of the demo's project was written to have.
var planted = []string{
	"MISSING_ON_ERROR_PATH file_key src/record.c",
	"MISSING_SOURCE_ZEROIZE pad src/backup.c", "MISSING_SOURCE_ZEROIZE recovery_key src/backup.c",
	"OPTIMIZED_AWAY_ZEROIZE file_key src/record.c", "SECRET_COPY block src/crypto.c",
}

// plantedWithRust also has that of its crate.
var plantedWithRust = slices.Insert(slices.Clone(planted), 1, "MISSING_SOURCE_ZEROIZE Unlocked.passphrase agent/src/lib.rs")

func faults(t *testing.T, dir string) (lines []string) {
	t.Helper()
	for _, f := range findingsIn(t, dir) {
		lines = append(lines, fmt.Sprint(f.Category, " ", f.Object.Name, " ", f.Location.File))
	}
	slices.Sort(lines)
	return lines
}

func demoFolder(t *testing.T, name string) string {
	t.Helper()
	found, _ := filepath.Glob(filepath.Join(os.TempDir(), "auditdesk-demo-*", "zeroize", name))
	if len(found) != 1 {
		t.Fatalf("the demo left %v", found)
	}
	return found[0]
}

func TestTheDemoNeedsNothingButTheBinary(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	t.Setenv("PATH", "")
	app := uitest.Start(t, 80, 24, []string{"demo", "zeroize"}, Entry())
	app.See("without clang")
	app.Press("enter", "enter")
	app.See("pad[KEY_BYTES]", "The value of pad does not depend on key", "needs_review → likely", "stays medium, needs_review")
	app.Press("r", "enter", "w")
	app.See("5 exploitable, 1 rejected")
	app.Quit()
	stored := demoFolder(t, "stored")
	same(t, plantedWithRust, faults(t, stored))
	for _, f := range findingsIn(t, stored) {
		lines := strings.Split(uitest.Read(t, filepath.Join(stored, "..", "project", f.Location.File)), "\n")
		uitest.Contains(t, strings.Join(lines[f.Location.Line-1:f.Location.Line+3], "\n"), strings.TrimPrefix(f.Object.Name, "Unlocked."))
	}
}

func TestTheLiveDemoByKeys(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("six PoCs take long; set CI to run them")
	}
	t.Setenv("TMPDIR", t.TempDir())
	app := uitest.Start(t, 120, 40, []string{"demo", "zeroize"}, Entry())
	app.See("Trial compile", "Ready.")
	app.Press("enter")
	app.See("6 findings")
	live := demoFolder(t, "live")
	same(t, 3, phase(t, live))
	app.Press("enter", "y")
	app.See("does not depend on key", "c setup")
	app.Press("a")
	app.See("6 exploitable")
	app.Press("enter", "w")
	same(t, 0, app.Quit().Status)
	same(t, plantedWithRust, faults(t, live))
	same(t, 6, phase(t, live))
	uitest.Contains(t, batch(t, 0, "zeroize --workdir "+live).Stdout, "up to date", "6 exploitable")
}

func TestStageByStage(t *testing.T) {
	t.Parallel()
	clangtest.Find(t)
	project := uitest.Copy(t, "demo", "zeroize", "project")
	remove(t, project+"/agent/Cargo.toml")
	tree := uitest.Tree(t, project)

	batch(t, 0, "zeroize --dry-run "+project)
	if left, _ := filepath.Glob(os.Getenv("XDG_STATE_HOME") + "/auditdesk/zeroize/project-*"); len(left) > 0 {
		t.Errorf("a dry run left %v", left)
	}
	work := strings.TrimSpace(strings.TrimPrefix(batch(t, 0, "zeroize preflight --max-tus 1 "+project).Stdout, "Workdir: "))
	same(t, 0, phase(t, work))
	uitest.Contains(t, batch(t, 1, "zeroize pocs --workdir "+work).Stderr, "no source analysis has run")

	// A flag that changes the run brings the preflight up to date.
	batch(t, 4, "zeroize analyze --max-tus 0 --fail-on high --workdir "+work)
	same(t, planted, faults(t, work))
	same(t, 3, phase(t, work))

	result := batch(t, 0, "zeroize --workdir "+work)
	uitest.Contains(t, result.Stdout, "every finding is no_poc")
	uitest.Contains(t, result.Stderr, "its analysis is done")
	report := uitest.Read(t, filepath.Join(work, zeroize.FinalReportFile))
	uitest.Contains(t, report, "Units analysed: 4 of 4.")
	if strings.Contains(report, work) || strings.Contains(report, project) {
		t.Errorf("the report has a path of this machine:\n%s", report)
	}
	same(t, tree, uitest.Tree(t, project))

	uitest.Write(t, project+"/src/backup.c", "")
	uitest.Contains(t, batch(t, 0, "zeroize analyze --workdir "+work).Stdout, "is from an earlier run")
	uitest.Contains(t, batch(t, 0, "zeroize "+project).Stdout, "3 findings", "Since the last run: 0 new, 2 fixed, 3 unchanged.", work)
	uitest.Contains(t, uitest.Read(t, filepath.Join(work, zeroize.FinalReportFile)),
		"| ZA-0001 | fixed | MISSING_SOURCE_ZEROIZE | `recovery_key` in `", "Unchanged: ZA-0003, ZA-0004, ZA-0005.",
		"| `../compiler-analysis/")
}

// tiny returns a new repository whose one unit has this name and text.
func tiny(t *testing.T, unit, text string) (repo string) {
	t.Helper()
	clangtest.Find(t)
	repo = t.TempDir()
	uitest.Write(t, repo+"/"+unit, text)
	uitest.Write(t, repo+"/compile_commands.json", `[{"directory": ".", "file": "`+unit+`", "command": "cc"}]`)
	return repo
}

func TestPreflightAloneByKeys(t *testing.T) {
	t.Parallel()
	repo, work := tiny(t, "a.c", "int x;"), t.TempDir()
	database := uitest.Read(t, repo+"/compile_commands.json")
	uitest.Write(t, repo+"/compile_commands.json", "[]")
	app := uitest.Start(t, 160, 24, []string{"zeroize", "preflight", repo, "--workdir", work}, Entry())
	app.See("has no entries", "bear -- make", "Preflight failed.")
	uitest.Write(t, repo+"/compile_commands.json", database)
	app.Press("R", "enter")
	app.See("The preflight has passed", "Workdir:")
	same(t, 0, app.Quit().Status)
	if exists(work + "/" + zeroize.FailureFile) {
		t.Error("the record of the failure is still there")
	}
}

func TestAWorkDirectoryFollowsTheRepositoryThatIsNamed(t *testing.T) {
	t.Parallel()
	one, two := tiny(t, "one.c", "int x;"), tiny(t, "two.c", "int x;")
	work := t.TempDir()
	expect := func(command, unit string, cfg bool) {
		t.Helper()
		batch(t, 0, "zeroize "+command+" --workdir "+work)
		p := decoded[zeroize.Preflight](t, uitest.Read(t, work+"/"+zeroize.PreflightFile))
		same(t, []any{unit, cfg}, []any{filepath.Base(p.TUList[0].File), p.EnableCFG})
	}
	expect("preflight --enable-asm=false --enable-cfg=false "+two, "two.c", false)
	expect("preflight "+one, "one.c", true)
	expect("analyze --enable-cfg=false "+two, "two.c", false)
	expect(one, "one.c", false)
}

func TestEveryReportHasTheGaps(t *testing.T) {
	t.Parallel()
	repo, work := tiny(t, "a.c", "int x;"), t.TempDir()
	uitest.Write(t, repo+"/b.c", "#include <absent.h>\n")
	uitest.Write(t, repo+"/c.c", "")
	entry := func(unit string) string { return `{"directory": ".", "file": "` + unit + `", "command": "cc"}` }
	uitest.Write(t, repo+"/compile_commands.json", "["+entry("a.c")+","+entry("b.c")+","+entry("c.c")+"]")
	command := "zeroize " + repo + " --workdir " + work + " --fail-on low --max-tus 2"
	uitest.Contains(t, batch(t, 1, command).Stdout, "No findings in what was analysed.", "lists 2 gaps")
	for _, name := range []string{zeroize.FinalReportFile, zeroize.NotesFile, zeroize.FindingsFile, zeroize.SARIFFile} {
		uitest.Contains(t, strings.ReplaceAll(uitest.Read(t, work+"/"+name), `\_`, "_"), "absent.h", "c.c: max_tus is 2")
	}
	batch(t, 0, command+" --exclude "+repo+"/b.c")
	uitest.Contains(t, uitest.Read(t, work+"/"+zeroize.FinalReportFile), "Units analysed: 2 of 3.", "no gap: `/b.c`, with 1 unit.")
}
