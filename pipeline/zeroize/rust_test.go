package zeroize_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/shared/session/sessiontest"
	pipeline "auditdesk/pipeline/zeroize"
	"auditdesk/pipeline/zeroize/toolchain/cargo/cargotest"
)

const pocSamples = "../../testdata/rust/pocs/"

// sampleCrate copies the faulty or the mended crate. Outside CI it has only one field and one variable.
func sampleCrate(t *testing.T, name string) command {
	t.Helper()
	cargotest.Need(t)
	c := command{Repo: t.TempDir(), Workdir: filepath.Join(t.TempDir(), "work"), RunPoCs: true}
	must(t, os.CopyFS(c.Repo, os.DirFS(pocSamples+name)))
	if os.Getenv("CI") == "" {
		c.write(t, "src/more.rs", "")
	}
	return c
}

func subject(f zeroize.Finding) string { return strings.TrimSpace(f.Function + " " + f.Object.Name) }

func TestRustPoCsTellAFaultFromItsFix(t *testing.T) {
	t.Parallel()
	c, mended := sampleCrate(t, "faulty"), sampleCrate(t, "mended")
	proven, unproven := []string{"Session.key", "unlock key"}, []string(nil)
	if os.Getenv("CI") != "" {
		proven = append(proven, "Login::Password.0", "Lazy.seed", "Plain.key",
			"Door::open key", "filled key", "waiting key", "forgotten key")
		unproven = []string{"generic password", "misnamed key"}
	}
	// In CI, each PoC is also built by hand, against the fault and against its fix.
	got := map[zeroize.Result][]string{}
	for _, f := range c.run(t).Audit.Assembled {
		got[f.PoC.Result] = append(got[f.PoC.Result], subject(f))
		if !f.PoC.IsVerified() || os.Getenv("CI") == "" {
			continue
		}
		for repo, want := range map[string]string{c.Repo: "exit 0", mended.Repo: "exit 1"} {
			rebuild := exec.CommandContext(t.Context(), "sh", "-c", `make "$0" ROOT="$1" && { "./$0"; echo "exit $?"; }`,
				f.PoC.MakefileTarget, repo)
			rebuild.Dir = filepath.Join(c.Workdir, zeroize.PoCDir)
			if out, _ := rebuild.CombinedOutput(); !strings.HasSuffix(string(out), want+"\n") {
				t.Errorf("the PoC for %s should %s: %s", subject(f), want, out)
			}
		}
	}
	same(t, slices.Sorted(slices.Values(proven)), slices.Sorted(slices.Values(got[zeroize.Exploitable])))
	same(t, unproven, slices.Sorted(slices.Values(got[zeroize.Inconclusive])))
	same(t, nil, numbered(mended.run(t)))
}

func TestAGenericFunctionTakesASetup(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("its five builds take long; set CI to run them")
	}
	t.Parallel()
	cargotest.Need(t)
	c := command{Repo: t.TempDir(), Workdir: filepath.Join(t.TempDir(), "work"), RunPoCs: true}
	c.write(t, "Cargo.toml", cargotest.Manifest("tool", ""))
	c.write(t, "src/main.rs", `fn read<S: Iterator<Item = u8>>(source: S, limit: usize) {
		let password: Vec<u8> = source.take(limit).collect();
		std::hint::black_box(&password);
	}
	fn main() {}`)
	audit := pipeline.New(c.options())
	run := sessiontest.Start(t, audit, audit.Mode)
	run.WalkThrough()
	same(t, zeroize.Inconclusive, audit.Audit.Assembled[0].PoC.Result)
	same(t, []string{"source: S"}, audit.PoCs.Arguments("ZA-0001"))

	job, _ := audit.PoCs.Plan.Editable("ZA-0001")
	complaint, err := audit.PoCs.TrySetup(t.Context(), job, pipeline.Setup{Statements: "let source = absent();"})
	if err != nil || !strings.Contains(complaint, "cannot find function `absent`") {
		t.Errorf("a faulty setup gives %q, %v", complaint, err)
	}
	setup := pipeline.Setup{Statements: "let source = typed();", Definitions: "fn typed() -> impl Iterator<Item = u8> {\n" +
		"    poc::secret_value::<&[u8]>().iter().copied()\n}"}
	if complaint, err = audit.PoCs.TrySetup(t.Context(), job, setup); complaint != "" || err != nil {
		t.Fatal(complaint, err)
	}
	decision, err := job.EditSetup(setup)
	must(t, err)
	must(t, run.Record(t.Context(), decision))
	must(t, audit.PoCs.Rerun(t.Context(), "ZA-0001", func(model.Progress) {}))
	run.Close()
	if poc := c.run(t).Audit.Assembled[0].PoC; poc.Result != zeroize.Exploitable || !poc.IsVerified() {
		t.Errorf("with the setup: %+v", poc)
	}
}

func TestARepositoryWithCAndRust(t *testing.T) {
	t.Parallel()
	cargotest.Need(t)
	c := project(t, unwiped)
	c.write(t, ".git/HEAD", "")
	c.write(t, "bindings/Cargo.toml", cargotest.Manifest("bindings", ""))
	c.write(t, "bindings/src/lib.rs", "pub struct Session { pub key: [u8; 32] }")
	same(t, []string{"ZA-0001 key in unlock", "ZA-0002 Session.key in "}, numbered(c.run(t)))

	c.write(t, "a.c", "int n;\n")
	same(t, []string{"ZA-0002 Session.key in "}, numbered(c.run(t)))

	c.write(t, "bindings/src/lib.rs", "pub struct Session { pub key: Absent }")
	audit := c.run(t)
	same(t, nil, numbered(audit))
	says(t, audit.Gate(), "bindings/Cargo.toml")
}
