package zeroize

import (
	"os"
	"testing"

	"auditdesk/model/wording"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/ui/app/uitest"
)

const guarded = `#include <string.h>
void fetch(unsigned char *out, size_t size);
void use(const void *data);

void unlock(const char *header) {
    unsigned char key[32];
    if ((*(const unsigned long *)header ^ 0x31762d746c756176) != 0)
        return;
    fetch(key, sizeof key);
    use(key);
}
`

// analysed returns a work directory with one finding, which a PoC reaches only with a setup.
func analysed(t *testing.T) (work string) {
	t.Helper()
	repo, work := tiny(t, "unlock.c", guarded), t.TempDir()
	sandboxtest.Need(t)
	uitest.Write(t, repo+"/patient.yaml", "poc_timeout_seconds: 600\npoc_libraries: []\nopt_levels: [O0]\n")
	batch(t, 0, "zeroize analyze "+repo+" --workdir "+work+" --config "+repo+"/patient.yaml")
	return work
}

// expectResults takes no results where no PoC may have run.
func expectResults(t *testing.T, work string, want ...string) {
	t.Helper()
	var got []string
	if file := work + "/" + zeroize.ValidationFile; exists(file) {
		results := decoded[zeroize.Results[zeroize.Validation]](t, uitest.Read(t, file)).Results
		got = wording.Each(results, func(v zeroize.Validation) string { return string(v.Result) })
	}
	same(t, want, got)
}

func TestNothingRunsWithoutConsent(t *testing.T) {
	t.Parallel()
	work := analysed(t)
	pocs := "zeroize pocs --workdir " + work
	uitest.Contains(t, batch(t, 0, pocs+" --batch --yes").Stderr, "1 PoC was not run", "--run-pocs")
	uitest.Contains(t, batch(t, 0, pocs+" --run-pocs --dry-run").Stderr, "a dry run starts none")
	expectResults(t, work)
	uitest.Contains(t, batch(t, 0, pocs+" --jsonl", `{"answer":"run"}`).Stdout, `"function":"unlock","variable":"key","level":"O0"`)
	expectResults(t, work, "inconclusive")

	// It proved nothing, so the report waits for no answer.
	uitest.Contains(t, batch(t, 0, "zeroize --workdir "+work).Stdout, "PoCs: 1 inconclusive.")
}

func TestWithoutConfinementThereIsNoPoCUntilALaterRun(t *testing.T) {
	work, path := analysed(t), os.Getenv("PATH")
	pocs := "zeroize pocs --run-pocs --workdir " + work
	// The trial of the sandbox then finds no shell.
	t.Setenv("PATH", t.TempDir())
	uitest.Contains(t, batch(t, 0, pocs).Stderr, "no PoC: cannot be run here")
	expectResults(t, work, "no_poc")
	t.Setenv("PATH", path)
	uitest.Contains(t, batch(t, 0, pocs+" --dry-run").Stderr, "1 PoC would be built and run")
}

func TestASetupIsTriedAndThenRun(t *testing.T) {
	t.Parallel()
	work := analysed(t)
	app := uitest.Start(t, 80, 24, []string{"zeroize", "pocs", "--workdir", work}, Entry())
	app.Press("enter")
	app.See("reads only the project", "calls unlock at -O0, looks for key")
	app.Press("y")
	app.See("c setup")
	app.Press("c")
	app.See("char *header")
	app.Type(`memcpy(header, "vault-v1", 8)`)
	app.Press("ctrl+s")
	app.See("That did not compile", "expected ';'")
	expectResults(t, work, "inconclusive")
	app.Type(";")
	app.Press("ctrl+s")
	app.Quit()
	expectResults(t, work, "exploitable")
}
