package zeroize

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/ui/app/uitest"
)

// planted are the faults that the demo's project was written to have.
var planted = []string{
	"MISSING_ON_ERROR_PATH file_key src/record.c", "MISSING_SOURCE_ZEROIZE recovery_key src/backup.c",
	"OPTIMIZED_AWAY_ZEROIZE file_key src/record.c", "SECRET_COPY block src/crypto.c",
}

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
	app.See("recovery_key[KEY_BYTES]", "Keep it on record as inconclusive?", "a accept")
	app.Press("r", "enter", "w")
	app.See("3 exploitable, 1 rejected")
	app.Quit()
	stored := demoFolder(t, "stored")
	same(t, planted, faults(t, stored))
	for _, f := range findingsIn(t, stored) {
		lines := strings.Split(uitest.Read(t, filepath.Join(stored, "..", "project", f.Location.File)), "\n")
		uitest.Contains(t, strings.Join(lines[f.Location.Line-1:f.Location.Line+3], "\n"), f.Object.Name)
	}
}

func TestTheLiveDemoByKeys(t *testing.T) {
	clangtest.Find(t)
	if err := sandbox.Available(t.Context()); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	t.Setenv("TMPDIR", t.TempDir())
	app := uitest.Start(t, 120, 40, []string{"demo", "zeroize"}, Entry())
	app.See("Trial compile", "Ready.")
	app.Press("enter")
	app.See("4 findings")
	live := demoFolder(t, "live")
	same(t, 3, phase(t, live))
	app.Press("enter", "r")
	app.See("recovery_key", "proved nothing", "change setup")
	app.Press("c")
	app.Type("memcpy(b->magic, BACKUP_MAGIC, sizeof b->magic);")
	app.Press("ctrl+s")
	app.See("4 exploitable")
	app.Press("enter", "w")
	same(t, 0, app.Quit().Status)
	same(t, planted, faults(t, live))
	same(t, 6, phase(t, live))
	uitest.Contains(t, batch(t, 0, "zeroize --workdir "+live).Stdout, "up to date", "4 exploitable")
}

func TestStageByStage(t *testing.T) {
	clangtest.Find(t)
	t.Chdir(uitest.Copy(t, "demo", "zeroize"))
	state := t.TempDir()
	t.Setenv("XDG_STATE_HOME", state)
	tree := uitest.Tree(t, "project")

	batch(t, 0, "zeroize project --dry-run")
	if left, _ := os.ReadDir(state); len(left) > 0 {
		t.Errorf("a dry run left %v", left)
	}
	work := strings.TrimSpace(strings.TrimPrefix(batch(t, 0, "zeroize preflight project --max-tus 1").Stdout, "Workdir: "))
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
	if uitest.Contains(t, report, "Units analysed: 4 of 4."); strings.Contains(report, state) || strings.Contains(report, "/zeroize/project") {
		t.Errorf("the report has a path of this machine:\n%s", report)
	}
	same(t, tree, uitest.Tree(t, "project"))

	uitest.Contains(t, batch(t, 0, "zeroize analyze --workdir "+work).Stdout, "is from an earlier run")
	uitest.Write(t, "project/src/backup.c", "")
	uitest.Contains(t, batch(t, 0, "zeroize project").Stdout, "3 findings", "Since the last run: 0 new, 1 fixed, 3 unchanged.", work)
	uitest.Contains(t, uitest.Read(t, filepath.Join(work, zeroize.FinalReportFile)),
		"| ZA-0001 | fixed | MISSING_SOURCE_ZEROIZE | `recovery_key` in `", "Unchanged: ZA-0002, ZA-0003, ZA-0004.", "| `../compiler-analysis/")
}

func TestPreflightAloneByKeys(t *testing.T) {
	clangtest.Find(t)
	t.Chdir(uitest.Copy(t, "demo", "zeroize"))
	database := uitest.Read(t, "project/compile_commands.json")
	uitest.Write(t, "project/compile_commands.json", "[]")
	app := uitest.Start(t, 80, 24, []string{"zeroize", "preflight", "project", "--workdir", "work"}, Entry())
	app.See("has no entries", "bear -- make", "Preflight failed.")
	uitest.Write(t, "project/compile_commands.json", database)
	app.Press("R", "enter")
	app.See("The preflight has passed", "Workdir:")
	if same(t, 0, app.Quit().Status); exists("work/" + zeroize.FailureFile) {
		t.Error("the record of the failure is still there")
	}
}

func TestAWorkDirectoryFollowsTheRepositoryThatIsNamed(t *testing.T) {
	clangtest.Find(t)
	t.Chdir(t.TempDir())
	for _, repo := range []string{"one", "two"} {
		if err := os.Mkdir(repo, 0o755); err != nil {
			t.Fatal(err)
		}
		uitest.Write(t, repo+"/"+repo+".c", "int x;")
		uitest.Write(t, repo+"/compile_commands.json", `[{"directory": ".", "file": "`+repo+`.c", "command": "cc"}]`)
	}
	expect := func(command, unit string, cfg bool) {
		t.Helper()
		batch(t, 0, "zeroize "+command+" --workdir work")
		p := decoded[zeroize.Preflight](t, uitest.Read(t, "work/"+zeroize.PreflightFile))
		same(t, []any{unit, cfg}, []any{filepath.Base(p.TUList[0].File), p.EnableCFG})
	}
	expect("preflight two --enable-asm=false --enable-cfg=false", "two.c", false)
	expect("preflight one", "one.c", true)
	expect("analyze two --enable-cfg=false", "two.c", false)
}

func TestAUnitThatDoesNotCompileIsAGap(t *testing.T) {
	clangtest.Find(t)
	t.Chdir(uitest.Copy(t, "demo", "zeroize"))
	uitest.Write(t, "project/src/backup.c", "#include <absent.h>\n")
	uitest.Contains(t, batch(t, 0, "zeroize project --workdir work --max-tus 2").Stdout, "The analysis is incomplete")
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.FinalReportFile), "Units analysed: 1 of 4.", "absent.h", "SECRET_COPY — high")
}

func TestACrateIsSentToThePlugin(t *testing.T) {
	t.Chdir(t.TempDir())
	uitest.Write(t, zeroize.PreflightFile, `{"repo": ".", "cargo_manifest": "Cargo.toml"}`)
	uitest.Write(t, zeroize.StateFile, "{}")
	uitest.Contains(t, batch(t, 1, "zeroize --workdir .").Stderr, "the analysis of a Rust crate comes from")
}
