package rust_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze/rust/program"
	"auditdesk/pipeline/zeroize/analyze/rust/rules"
	"auditdesk/pipeline/zeroize/analyze/rust/secrets"
	"auditdesk/pipeline/zeroize/toolchain/cargo/cargotest"
	"auditdesk/pipeline/zeroize/toolchain/mir"
	"auditdesk/pipeline/zeroize/toolchain/rustsrc"
)

var (
	samples  = must(filepath.Abs("../../../../testdata/rust/rules"))
	fixtures = filepath.Join(samples, "../mir")
	crates   = []string{"faulty", "mended"}
)

// expected lists what the samples' comments of some kinds name.
func expected(kinds ...string) (want []string) {
	for _, file := range must(fs.Glob(os.DirFS(samples), "*/src/*.rs")) {
		for i, line := range strings.Split(string(must(os.ReadFile(filepath.Join(samples, file)))), "\n") {
			_, comment, _ := strings.Cut(line, " // ")
			if kind, faults, _ := strings.Cut(comment, ": "); slices.Contains(kinds, kind) {
				for fault := range strings.SplitSeq(faults, "; ") {
					want = append(want, fmt.Sprintf("%s:%d %s", file, i+1, fault))
				}
			}
		}
	}
	slices.Sort(want)
	return want
}

func described(found []zeroize.Raw) (got []string) {
	for _, f := range found {
		got = append(got, fmt.Sprintf("%s:%d %s %s %s %s", f.File, f.Line, f.Category, f.Severity, f.Confidence, f.Symbol))
	}
	slices.Sort(got)
	return got
}

func TestEachRuleThroughCargo(t *testing.T) {
	t.Parallel()
	r := request(t, samples)
	found, gaps := analyse(t, r)
	same(t, nil, gaps)
	same(t, expected("finds", "optimised"), described(found))
	for _, f := range found {
		if f.MIR == nil || f.Fix == "" || f.FixCode == "" || len(f.Evidence) == 0 {
			t.Errorf("%s at %s:%d lacks its MIR, its evidence or its fix", f.Category, f.File, f.Line)
		}
	}
	if os.Getenv("UPDATE_GOLDEN") != "" {
		recordFixtures(t, r.Workdir)
	}
}

// padding matches the comments that stand alone, and the space that aligns the others.
var padding = regexp.MustCompile(`(?m)^ *//.*\n| +( )`)

func recordFixtures(t *testing.T, workdir string) {
	for _, name := range crates {
		file := must(filepath.Glob(filepath.Join(workdir, zeroize.CargoDir, "target/*/debug/deps", name+"-*.mir")))[0]
		text := padding.ReplaceAll(must(os.ReadFile(file)), []byte("$1"))
		if err := os.WriteFile(filepath.Join(fixtures, name+".mir"), text, 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// fromFixture is a sample crate with some MIR, and without a compiler.
func fromFixture(config configs.Config, name string, text []byte) (*program.Crate, *secrets.Words) {
	words, sources := secrets.NewWords(config), map[string]*rustsrc.File{}
	crate := &program.Crate{
		Settings: &program.Settings{IsWipe: words.IsWipe, MinBytes: config.Analysis.MinSecretBytes},
		Name:     name, Files: []string{name + "/src/lib.rs"},
		Open:   func() (*mir.File, error) { return mir.Open(bytes.NewReader(text)) },
		Source: func(file string) *rustsrc.File { return sources[file] },
	}
	for _, file := range must(fs.Glob(os.DirFS(samples), name+"/src/*.rs")) {
		sources[file] = rustsrc.Parse(string(must(os.ReadFile(filepath.Join(samples, file)))))
		if file != crate.Files[0] {
			crate.Files = append(crate.Files, file)
		}
	}
	crate.Uses = []*program.Crate{{Settings: crate.Settings, Name: "zeroize", Open: func() (*mir.File, error) { return &mir.File{}, nil }}}
	return crate, words
}

func checkFixtures(t *testing.T, wide bool) []string {
	t.Helper()
	config := configs.Default()
	config.Analysis.WideSearch = wide
	var found []zeroize.Raw
	for _, name := range crates {
		crate, words := fromFixture(config, name, must(os.ReadFile(filepath.Join(fixtures, name+".mir"))))
		report := must(rules.Check(t.Context(), config, words, rules.Unit{Crate: crate, Path: func(file string) string { return file }}))
		same(t, nil, crate.Unread)
		for _, f := range report.Findings {
			found = append(found, f.Raw)
		}
	}
	return described(found)
}

func TestEachRuleOnRecordedMIR(t *testing.T) {
	t.Parallel()
	want := expected("finds")
	for i := range want {
		// Only optimised code confirms a finding.
		want[i] = strings.Replace(want[i], "confirmed", "likely", 1)
	}
	same(t, want, checkFixtures(t, false))
}

func TestTheWideRules(t *testing.T) {
	t.Parallel()
	// They find more in the other faulty samples, all of which has to be needs_review.
	usual := checkFixtures(t, false)
	added := slices.DeleteFunc(checkFixtures(t, true), func(f string) bool {
		isElsewhere := strings.HasPrefix(f, "faulty/") && !strings.Contains(f, "/wide.rs")
		return slices.Contains(usual, f) || isElsewhere && strings.Contains(f, "needs_review")
	})
	same(t, expected("wide"), added)
}

// FuzzRules changes the MIR of one function. Whatever the reader accepts, the rules have to get through.
func FuzzRules(f *testing.F) {
	for function := range strings.SplitAfterSeq(string(must(os.ReadFile(filepath.Join(fixtures, "faulty.mir")))), "\n}\n") {
		f.Add(function)
	}
	config := configs.Default()
	config.Analysis.WideSearch = true
	crate, words := fromFixture(config, "faulty", nil)
	f.Fuzz(func(t *testing.T, text string) {
		crate.Open = func() (*mir.File, error) { return mir.Open(strings.NewReader(text)) }
		must(rules.Check(t.Context(), config, words, rules.Unit{Crate: crate, Path: func(file string) string { return file }}))
	})
}

// The trait stands in for serde's, which the rule knows by its name.
func TestASerializeThatWritesASecret(t *testing.T) {
	t.Parallel()
	const login = `
		pub trait Serialize { fn serialize(&self, out: &mut Vec<u8>); }
		pub struct Login { pub user: String, pub password: zeroize::Zeroizing<String> }
		impl Serialize for Login {
			fn serialize(&self, out: &mut Vec<u8>) { out.extend_from_slice(self.FIELD.as_bytes()) }
		}`
	for field, want := range map[string][]string{"password": {"SECRET_COPY Login.password"}, "user": nil} {
		r := crate(t, map[string]string{
			"Cargo.toml": cargotest.Manifest("sample", "[dependencies]\nzeroize = \"1\"\n"),
			"src/lib.rs": strings.Replace(login, "FIELD", field, 1),
		})
		r.Config.Zeroize.EnableASM = false
		same(t, want, symbols(t, r))
	}
}

func TestAWideSearchNamesACrateThatWipesNothing(t *testing.T) {
	t.Parallel()
	const wiped = "impl Drop for Session { fn drop(&mut self) { unsafe { std::ptr::write_volatile(&mut self.key, [0; 32]) } } }"
	for source, want := range map[string][]string{
		unwiped:         {"MISSING_SOURCE_ZEROIZE Session.key", "MISSING_SOURCE_ZEROIZE sample"},
		unwiped + wiped: nil,
	} {
		r := crate(t, map[string]string{"src/lib.rs": source})
		r.Config.Analysis.WideSearch = true
		same(t, want, symbols(t, r))
	}
}
