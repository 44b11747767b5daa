package rust_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"auditdesk/model"
	"auditdesk/pipeline/zeroize/analyze/rust"
	"auditdesk/pipeline/zeroize/toolchain/cargo/cargotest"
)

const unwiped = "pub struct Session { pub key: [u8; 32] }\n"

func hasGap(t *testing.T, gaps []string, words ...string) {
	t.Helper()
	for _, word := range words {
		if len(gaps) != 1 || !strings.Contains(gaps[0], word) {
			t.Errorf("got the gaps %q, want one with %q", gaps, word)
		}
	}
}

func TestAWipeUnderAFeature(t *testing.T) {
	t.Parallel()
	r := crate(t, map[string]string{
		"Cargo.toml": cargotest.Manifest("sample",
			"[dependencies]\nzeroize = { version = \"1\", optional = true }\n[features]\nextra = []\n"),
		"src/lib.rs": unwiped + `
			#[cfg(feature = "zeroize")]
			impl Drop for Session { fn drop(&mut self) { zeroize::Zeroize::zeroize(&mut self.key) } }
			#[cfg(feature = "extra")]
			pub fn login(typed: &str) -> Login { Login { password: typed.into() } }
			#[cfg(feature = "extra")]
			pub struct Login { pub password: String }`,
	})
	found, _ := analyse(t, r)
	same(t, []string{"src/lib.rs:1 NOT_ON_ALL_PATHS medium likely Session.key"}, described(found))
	same(t, "`Session.key` is wiped only with the feature `zeroize`, which this build lacks.", found[0].Detail)

	r.Config.Zeroize.CargoFeatures = []string{"zeroize"}
	same(t, nil, symbols(t, r))
	r.Config.Zeroize.CargoFeatures, r.Config.Zeroize.AllFeatures = nil, true
	same(t, []string{"MISSING_SOURCE_ZEROIZE Login.password"}, symbols(t, r))
}

func TestAWorkspaceWithAMemberThatDoesNotBuild(t *testing.T) {
	t.Parallel()
	r := crate(t, map[string]string{
		"Cargo.toml":        "[workspace]\nmembers = [\"core\", \"tool\", \"broken\"]\n",
		"Cargo.lock":        "version = 3\n\n[[package]]\nname = \"gone\"\nversion = \"0.1.0\"\n",
		"core/Cargo.toml":   cargotest.Manifest("vault-core", ""),
		"core/src/lib.rs":   unwiped,
		"tool/Cargo.toml":   cargotest.Manifest("tool", "[dependencies]\nvault-core = { path = \"../core\" }\n"),
		"tool/src/main.rs":  "fn main() { let mut password = String::new(); std::io::stdin().read_line(&mut password).unwrap(); }",
		"broken/Cargo.toml": cargotest.Manifest("broken", ""),
		"broken/src/lib.rs": "pub fn f() -> u8 { absent }",
	})
	found, gaps := analyse(t, r)
	same(t, []string{
		"core/src/lib.rs:1 MISSING_SOURCE_ZEROIZE high likely Session.key",
		"tool/src/main.rs:1 MISSING_SOURCE_ZEROIZE high likely password",
	}, described(found))
	hasGap(t, gaps, "broken/Cargo.toml: it does not build", "cannot find value `absent`")

	r.Config.Zeroize.Exclude = []string{"broken", "core"}
	same(t, []string{"MISSING_SOURCE_ZEROIZE password"}, symbols(t, r))
}

func TestAMissingDependencyIsAGap(t *testing.T) {
	t.Parallel()
	_, gaps := analyse(t, crate(t, map[string]string{"Cargo.toml": cargotest.Manifest("sample", "[dependencies]\nabsent = \"1\"\n")}))
	hasGap(t, gaps, "absent", "`cargo fetch`")
}

func TestWhatTheBuildDoesNotUseNeedNotBeThere(t *testing.T) {
	t.Parallel()
	const unused = "[dependencies]\nabsent = { version = \"1\", optional = true }\n[dev-dependencies]\nlost = \"1\"\n"
	r := crate(t, map[string]string{"Cargo.toml": cargotest.Manifest("sample", unused), "src/lib.rs": unwiped})
	same(t, []string{"MISSING_SOURCE_ZEROIZE Session.key"}, symbols(t, r))
}

func TestAnEditIsSeenAndNothingElseIsBuiltAgain(t *testing.T) {
	t.Parallel()
	r := crate(t, map[string]string{"src/lib.rs": "mod keys;", "src/keys.rs": unwiped})
	same(t, []string{"MISSING_SOURCE_ZEROIZE Session.key"}, symbols(t, r))
	if err := rust.Run(t.Context(), r, func(p model.Progress) { t.Errorf("an unchanged crate gets %q", p.Label) }); err != nil {
		t.Fatal(err)
	}
	// Cargo itself goes by the times of files.
	file := filepath.Join(r.Repo, "src/keys.rs")
	then := must(os.Stat(file)).ModTime()
	cargotest.Write(t, r.Repo, map[string]string{"src/keys.rs": strings.Replace(unwiped, "key", "psk", 1)})
	if err := os.Chtimes(file, then, then); err != nil {
		t.Fatal(err)
	}
	same(t, []string{"MISSING_SOURCE_ZEROIZE Session.psk"}, symbols(t, r))
}

func TestTheTypesOfDependenciesAreRead(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	const library = `
		pub struct Bare(pub [u8; 32]);
		pub struct Wiping(pub [u8; 32]);
		pub fn bare() -> Bare { Bare([1; 32]) }
		impl Drop for Wiping { fn drop(&mut self) { unsafe { std::ptr::write_volatile(&mut self.0, [0; 32]) } } }`
	cargotest.Write(t, top, map[string]string{
		"beside/Cargo.toml": cargotest.Manifest("beside", ""), "beside/src/lib.rs": library,
		"remote/Cargo.toml": cargotest.Manifest("remote", ""), "remote/src/lib.rs": library,
		"repo/Cargo.toml": cargotest.Manifest("sample",
			"[dependencies]\nbeside = { path = \"../beside\" }\nremote = { git = \"file://"+top+"/remote\" }\n"),
		"repo/src/lib.rs": `
			pub struct Keys { pub a_key: beside::Bare, pub b_key: beside::Wiping, pub c_key: remote::Bare, pub d_key: remote::Wiping }
			pub fn keys(a_key: beside::Bare, b_key: beside::Wiping, c_key: remote::Bare, d_key: remote::Wiping) -> Keys {
				Keys { a_key, b_key, c_key, d_key }
			}`,
	})
	r := request(t, top+"/repo")
	r.Config.Zeroize.EnableASM = false
	const script = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm t && cd ../repo && cargo fetch"
	fetch := exec.CommandContext(t.Context(), "sh", "-c", script)
	fetch.Dir = top + "/remote"
	if out, err := fetch.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	same(t, []string{"MISSING_SOURCE_ZEROIZE Keys.a_key", "MISSING_SOURCE_ZEROIZE Keys.c_key"}, symbols(t, r))
}

func TestDerivedWipes(t *testing.T) {
	if os.Getenv("CI") == "" {
		t.Skip("building the derive macros takes long")
	}
	t.Parallel()
	r := crate(t, map[string]string{
		"Cargo.toml": cargotest.Manifest("sample", "[dependencies]\nzeroize = { version = \"1\", features = [\"derive\"] }\n"),
		"src/lib.rs": `
			use zeroize::{Zeroize, ZeroizeOnDrop};
			#[derive(Zeroize, ZeroizeOnDrop)] pub struct Whole { pub key: [u8; 32], pub seed: Vec<u8> }
			#[derive(Zeroize, ZeroizeOnDrop)] pub enum Either { Password(String), Key([u8; 32]) }
			#[derive(Zeroize, ZeroizeOnDrop)] pub struct Skipping { pub key: [u8; 32], #[zeroize(skip)] pub seed: Vec<u8> }
			#[derive(Zeroize)] pub struct Manual { pub key: [u8; 32] }`,
	})
	same(t, []string{"MISSING_SOURCE_ZEROIZE Manual.key", "PARTIAL_WIPE Skipping.seed"}, symbols(t, r))
}

func TestTheCratesCodeGetsNothing(t *testing.T) {
	t.Parallel()
	// In these files, @ stands for the folder that holds the repository.
	const (
		writesMarker = `fn main() { std::fs::write("@/MARKER", "ran").unwrap(); }`
		markerScript = "#!/bin/sh\ntouch @/MARKER\nexit 1\n"
	)
	for name, test := range map[string]struct {
		files      map[string]string
		unconfined bool
		gap        string
	}{
		"a script that writes": {files: map[string]string{"repo/build.rs": writesMarker}, gap: "--unconfined-build"},
		"a script that writes to the tree": {
			files: map[string]string{"repo/build.rs": strings.Replace(writesMarker, "@", "@/repo", 1)}, gap: "write",
		},
		"a script that is trusted": {files: map[string]string{"repo/build.rs": writesMarker}, unconfined: true},
		"a macro that reads": {
			files: map[string]string{"note": "private", "repo/src/lib.rs": `compile_error!(include_str!("@/note"));`},
			gap:   "Permission denied",
		},
		"settings that name programs": {files: map[string]string{
			"repo/bin/cargo": markerScript, "repo/bin/rustc": markerScript,
			"repo/rust-toolchain.toml": "[toolchain]\npath = \"@/repo\"\n",
			"repo/.cargo/config.toml": "[build]\nrustc = \"bin/rustc\"\nrustc-wrapper = \"bin/rustc\"\n" +
				"rustflags = [\"--cfg\", \"ready\"]\n",
			"repo/src/lib.rs": "#[cfg(not(ready))]\ncompile_error!(\"the flags are lost\");\n",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := crate(t, nil)
			top := filepath.Dir(r.Repo)
			for file, text := range test.files {
				cargotest.Write(t, top, map[string]string{file: strings.ReplaceAll(text, "@", top)})
			}
			r.Config.Zeroize.UnconfinedBuild = test.unconfined
			if _, gaps := analyse(t, r); test.gap == "" {
				same(t, nil, gaps)
			} else {
				hasGap(t, gaps, test.gap)
			}
			if _, err := os.Stat(top + "/MARKER"); (err == nil) != test.unconfined {
				t.Errorf("looking for the marker gives %v", err)
			}
		})
	}
}

func TestCodeInAFileThatIsNotReadIsAGap(t *testing.T) {
	t.Parallel()
	const login = "pub fn login(typed: &str) -> usize { let password = typed.to_string(); password.len() }\n"
	r := crate(t, map[string]string{
		"src/lib.rs":    `mod linked; include!("login.in"); pub const HELP: &str = include_str!("help.txt");`,
		"src/login.in":  login,
		"src/help.txt":  "Text is no code.",
		"shared/key.rs": unwiped,
	})
	if err := os.Symlink(filepath.Join(r.Repo, "shared/key.rs"), filepath.Join(r.Repo, "src/linked.rs")); err != nil {
		t.Fatal(err)
	}
	_, gaps := analyse(t, r)
	hasGap(t, gaps, "the code in src/linked.rs and src/login.in was passed over")

	r.Config.Zeroize.Exclude = []string{"linked.rs", "*.in"}
	same(t, nil, symbols(t, r))
}
