package rust

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/sandbox"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/pipeline/zeroize/toolchain/cargo"
	"auditdesk/pipeline/zeroize/workdir"
)

const (
	manifest = "[package]\nname = \"sample\"\nversion = \"0.2.0\"\nedition = \"2021\"\n"
	// In these files, @ stands for the folder that holds the crate.
	writesMarker = `fn main() { std::fs::write("@/MARKER", "ran").unwrap(); }`
	markerScript = "#!/bin/sh\ntouch @/MARKER\nexit 1\n"
)

// crate writes files under a new folder, and returns the checker for the crate in its folder p.
func crate(t *testing.T, files map[string]string) (c *checker, top string) {
	t.Helper()
	top = t.TempDir()
	all := fstest.MapFS{"p/Cargo.toml": {Data: []byte(manifest)}, "p/src/lib.rs": {}, "work/.keep": {}}
	for name, text := range files {
		all[name] = &fstest.MapFile{Data: []byte(strings.ReplaceAll(text, "@", top)), Mode: 0o755}
	}
	if err := os.CopyFS(top, all); err != nil {
		t.Fatal(err)
	}
	p := &analyze.Preflight{Repo: top + "/p", Dir: workdir.Dir(top + "/work"), Report: func(model.Check) {}}
	p.Config.Zeroize.CargoManifest = top + "/p/Cargo.toml"
	return &checker{Preflight: p, canConfine: sandbox.Available}, top
}

func needNightly(t *testing.T) {
	t.Helper()
	sandboxtest.Need(t)
	c, err := cargo.Find("nightly", nil)
	if err == nil {
		_, err = c.Run(t.Context(), nil, "--version")
	}
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("no nightly cargo: ", err)
	}
}

func expect(t *testing.T, c *checker, state model.CheckState, words string) {
	t.Helper()
	err := c.all(t.Context())
	last := c.Checks[len(c.Checks)-1]
	if last.State != state || !strings.Contains(last.Detail, words) || (err != nil) != (state == model.CheckFailed) {
		t.Errorf("got %+v, %v; want %s with %q", last, err, state, words)
	}
}

func TestTheCratesCodeGetsNothing(t *testing.T) {
	needNightly(t)
	script := map[string]string{"p/build.rs": writesMarker}
	agree := func(c *checker) { c.Config.Zeroize.UnconfinedBuild = true }
	noSandbox := func(c *checker) { c.canConfine = func(context.Context) error { return errors.New("no Landlock") } }
	for name, test := range map[string]struct {
		files  map[string]string
		change func(*checker)
		state  model.CheckState
		words  string
		ran    bool
	}{
		"a script that writes":   {script, nil, model.CheckWarned, "tried to write to", false},
		"a dry run":              {script, func(c *checker) { agree(c); c.DryRun = true }, model.CheckPassed, "not run", false},
		"no sandbox":             {script, noSandbox, model.CheckWarned, "cannot be confined", false},
		"no sandbox, but agreed": {script, func(c *checker) { noSandbox(c); agree(c) }, model.CheckPassed, "", true},
		"a macro that reads": {
			map[string]string{"note": "private", "p/src/lib.rs": `compile_error!(include_str!("@/note"));`},
			nil, model.CheckFailed, "Permission denied", false,
		},
		"settings that name programs": {map[string]string{
			"p/bin/cargo": markerScript, "p/bin/rustc": markerScript,
			"p/rust-toolchain.toml": "[toolchain]\npath = \"@/p\"\n",
			"p/.cargo/config.toml":  "[build]\nrustc = \"bin/rustc\"\nrustc-wrapper = \"bin/rustc\"\nrustflags = [\"--cfg\", \"ready\"]\n",
			"p/src/lib.rs":          "#[cfg(not(ready))]\ncompile_error!(\"the flags are lost\");\n",
		}, nil, model.CheckPassed, "confined", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, top := crate(t, test.files)
			if test.change != nil {
				test.change(c)
			}
			expect(t, c, test.state, test.words)
			if _, err := os.Stat(top + "/MARKER"); (err == nil) != test.ran {
				t.Errorf("looking for the marker gives %v", err)
			}
		})
	}
}

func TestDependenciesReachTheConfinedCheck(t *testing.T) {
	needNightly(t)
	c, top := crate(t, map[string]string{
		"p/Cargo.toml":      manifest + "[dependencies]\nbeside = { path = \"../beside\" }\nremote = { git = \"file://@/remote\" }\n",
		"p/src/lib.rs":      "pub use beside::A;\npub use remote::B;\n",
		"beside/Cargo.toml": strings.Replace(manifest, "sample", "beside", 1), "beside/src/lib.rs": "pub struct A;",
		"remote/Cargo.toml": strings.Replace(manifest, "sample", "remote", 1), "remote/src/lib.rs": "pub struct B;",
	})
	const script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t"
	commit := exec.CommandContext(t.Context(), "sh", "-c", script)
	commit.Dir = top + "/remote"
	if out, err := commit.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	t.Setenv("CARGO_HOME", t.TempDir())
	expect(t, c, model.CheckPassed, "confined")
	if _, err := os.Stat(top + "/p/Cargo.lock"); err == nil {
		t.Error("the check has left a lock file in the crate")
	}
}

func TestTheLockFileIsMovedInTheWayThatCargoKnows(t *testing.T) {
	for help, want := range map[string]string{
		"--lockfile-path PATH": "-Zunstable-options --lockfile-path @/work/cargo/Cargo.lock",
		"--locked":             `-Zlockfile-path --config resolver.lockfile-path="@/work/cargo/Cargo.lock"`,
	} {
		mock := "#!/bin/sh\ncase \"$*\" in *--help) echo '" + help + "';; *' check '*) echo \"$*\" >@/args;; esac\n"
		c, top := crate(t, map[string]string{"bin/cargo": mock})
		t.Setenv("PATH", filepath.Join(top, "bin"))
		c.Config.Zeroize.UnconfinedBuild = true
		expect(t, c, model.CheckPassed, "unconfined")
		args, _ := os.ReadFile(top + "/args")
		if !strings.Contains(string(args), strings.ReplaceAll(want, "@", top)) {
			t.Errorf("%q is not in %q", want, args)
		}
	}
}
