package zeroize

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/ui/app/uitest"
)

// firstRelease copies a work directory that version 1 analysed itself, and returns the arguments that name it and its code.
func firstRelease(t *testing.T) (top, arguments string) {
	t.Helper()
	top = uitest.Copy(t, "stored", "zeroize-analysed-v1")
	return top, top + "/project --workdir " + top + "/work"
}

func outcomes(t *testing.T, work string) (lines []string) {
	t.Helper()
	for _, f := range findingsIn(t, work) {
		lines = append(lines, fmt.Sprint(f.ID, " ", f.Object.Name, " ", f.Severity, " ", f.PoC.Result))
	}
	return lines
}

var asReleased = []string{"ZA-0001 key medium rejected", "ZA-0002 seed low not_exploitable"}

func TestAnOldDirectoryKeepsItsNumbersResultsAndAnswers(t *testing.T) {
	t.Parallel()
	clangtest.Find(t)
	top, arguments := firstRelease(t)
	uitest.Contains(t, batch(t, 0, "zeroize "+arguments).Stdout, "1 not_exploitable, 1 rejected")
	same(t, asReleased, outcomes(t, top+"/work"))
	uitest.Contains(t, uitest.Read(t, top+"/work/"+zeroize.FinalReportFile), "Note: the guard was not passed")
	uitest.Contains(t, batch(t, 0, "zeroize "+arguments).Stdout, "up to date")
}

func TestAnOldDirectoryIsNoExcuseForNewCode(t *testing.T) {
	t.Parallel()
	clangtest.Find(t)
	top, arguments := firstRelease(t)
	earlier := time.Now().Add(-time.Minute)
	if err := os.Chtimes(top+"/work/"+zeroize.ValidationFile, earlier, earlier); err != nil {
		t.Fatal(err)
	}
	uitest.Write(t, top+"/project/backend.c", strings.Replace(uitest.Read(t, top+"/project/backend.c"), "explicit_bzero(p, 32);", "", 1)+
		"void use(void *);\nvoid login(void) { char password[32]; use(password); }\n")
	batch(t, 0, "zeroize "+arguments)
	same(t, []string{asReleased[0], "ZA-0002 seed medium no_poc", "ZA-0003 password medium no_poc"}, outcomes(t, top+"/work"))
}

func TestAnOldDirectoryOpensWithoutClang(t *testing.T) {
	t.Setenv("PATH", "")
	top, arguments := firstRelease(t)
	uitest.Contains(t, batch(t, 1, "zeroize assemble --fail-on high "+arguments).Stderr, "did not record what it was made from")
	same(t, asReleased, outcomes(t, top+"/work"))
}

func TestCodeThatChangesUnderThePluginsFindingsIsAGap(t *testing.T) {
	sample(t)
	uitest.Write(t, "work/"+zeroize.NotesFile, "the plugin's notes")
	batch(t, 0, assembleWork+" --jsonl", reject, accept)
	uitest.Contains(t, fmt.Sprint(uitest.Tree(t, "work/previous")), "the plugin's notes")
	uitest.Write(t, "project/src/vault.c", "int n;\n")
	batch(t, 0, assembleWork)
	same(t, answered, verdicts(t))
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.FinalReportFile), "src/vault.c: it has changed since another tool analysed it")

	uitest.Write(t, "other/a.c", "")
	uitest.Contains(t, batch(t, 1, assembleWork+" other").Stderr, "findings for other code")
	uitest.Write(t, "work/"+zeroize.NotesFile, "my notes")
	uitest.Contains(t, batch(t, 1, assembleWork).Stderr, "did not write: report/notes.md")
}
