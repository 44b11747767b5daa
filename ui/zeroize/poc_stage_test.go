package zeroize_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/ui/app/uitest"
	zeroizeui "auditdesk/ui/zeroize"
)

const guarded = `#include <string.h>
void fetch(unsigned char *out, size_t size);
void use(const void *data);

void unlock(const char *header) {
    unsigned char key[32];
    if (memcmp(header, "vault-v1", 8))
        return;
    fetch(key, sizeof key);
    use(key);
}
`

// analysed moves to a folder whose work directory has one finding, which a PoC reaches only with a setup.
func analysed(t *testing.T) {
	t.Helper()
	clangtest.Find(t)
	sandboxtest.Need(t)
	t.Chdir(t.TempDir())
	if err := os.Mkdir("project", 0o700); err != nil {
		t.Fatal(err)
	}
	for path, text := range map[string]string{
		"project/unlock.c":              guarded,
		"project/compile_commands.json": `[{"directory": ".", "file": "unlock.c", "command": "cc -c unlock.c"}]`,
		"patient.yaml":                  "poc_timeout_seconds: 600\npoc_libraries: []\n",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	batch(t, "", "zeroize analyze project --workdir work --config patient.yaml")
}

func batch(t *testing.T, stdin, line string, wanted ...string) {
	t.Helper()
	result := uitest.Batch(t, stdin, strings.Fields(line), zeroizeui.Entry())
	said := result.Stdout + result.Stderr
	if result.Status != 0 || slices.ContainsFunc(wanted, func(want string) bool { return !strings.Contains(said, want) }) {
		t.Fatalf("%s: exit %d, want 0 and %q:\n%s", line, result.Status, wanted, said)
	}
}

// expectResults takes no arguments where no PoC may have run.
func expectResults(t *testing.T, want ...zeroize.Result) {
	t.Helper()
	var file struct{ Results []zeroize.Validation }
	if data, err := os.ReadFile("work/" + zeroize.ValidationFile); err == nil {
		if err := json.Unmarshal(data, &file); err != nil {
			t.Fatal(err)
		}
	}
	if !slices.EqualFunc(file.Results, want, func(v zeroize.Validation, r zeroize.Result) bool { return v.Result == r }) {
		t.Fatalf("the results are %+v, want %v", file.Results, want)
	}
}

func TestNothingRunsWithoutConsent(t *testing.T) {
	analysed(t)
	batch(t, "", "zeroize pocs --workdir work --batch --yes", "1 PoC was not run", "--run-pocs")
	batch(t, "", "zeroize pocs --workdir work --run-pocs --dry-run", "a dry run starts none")
	expectResults(t)
	batch(t, `{"answer":"run"}`, "zeroize pocs --workdir work --jsonl", `"function":"unlock","variable":"key","level":"O0"`)
	expectResults(t, zeroize.Inconclusive)
}

func TestWithoutConfinementThereIsNoPoCUntilALaterRun(t *testing.T) {
	analysed(t)
	path := os.Getenv("PATH")
	// The trial of the sandbox then finds no shell.
	t.Setenv("PATH", t.TempDir())
	batch(t, "", "zeroize pocs --workdir work --run-pocs", "no PoC: cannot be run here")
	expectResults(t, zeroize.NoPoC)
	t.Setenv("PATH", path)
	batch(t, "", "zeroize pocs --workdir work --run-pocs", "ZA-0001: inconclusive")
	expectResults(t, zeroize.Inconclusive)
}

func TestASetupIsTriedAndThenRun(t *testing.T) {
	analysed(t)
	app := uitest.Start(t, 80, 24, []string{"zeroize", "pocs", "--workdir", "work"}, zeroizeui.Entry())
	app.Press("enter")
	app.See("reads only the project", "calls unlock at -O0, looks for key")
	app.Press("r")
	app.See("change setup")
	app.Press("c")
	app.See("char *header")
	app.Type(`memcpy(header, "vault-v1", 8)`)
	app.Press("ctrl+s")
	app.See("That did not compile", "expected ';'")
	expectResults(t, zeroize.Inconclusive)
	app.Type(";")
	app.Press("ctrl+s")
	app.Quit()
	expectResults(t, zeroize.Exploitable)
}
