package preflight

import (
	"context"
	"encoding/json"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/analyze"
	"auditdesk/pipeline/zeroize/analyze/c"
	"auditdesk/pipeline/zeroize/analyze/rust"
	"auditdesk/pipeline/zeroize/toolchain/cargo/cargotest"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
	"auditdesk/pipeline/zeroize/workdir"
)

// TestMain lets the test binary stand in for an MCP server.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "mock-answers":
		_ = mcp.NewServer(&mcp.Implementation{Name: "mock", Version: "2"}, nil).Run(context.Background(), &mcp.StdioTransport{})
	case "mock-knows-only-initialize":
		var request struct {
			ID     json.RawMessage
			Method string
		}
		for in := json.NewDecoder(os.Stdin); in.Decode(&request) == nil; {
			if request.Method == "initialize" {
				os.Stdout.WriteString(`{"jsonrpc": "2.0", "id": ` + string(request.ID) +
					`, "result": {"protocolVersion": "2024-11-05", "capabilities": {}, "serverInfo": {"name": "old"}}}` + "\n")
			}
		}
	case "mock-is-silent":
		_, _ = io.Copy(io.Discard, os.Stdin)
	case "mock-babbles":
		os.Stdout.WriteString("hello\n")
	default:
		state, _ := os.MkdirTemp("", "state-")
		defer os.RemoveAll(state)
		os.Setenv("XDG_STATE_HOME", state)
		m.Run()
	}
}

func mock(behaviour string) string { return strconv.Quote(os.Args[0]) + " mock-" + behaviour }

var analyzers = []analyze.Analyzer{c.Analyzer, rust.Analyzer}

type files map[string]string

func tree(t *testing.T, content files) string {
	t.Helper()
	dir, all := t.TempDir(), fstest.MapFS{}
	for name, data := range content {
		all[name] = &fstest.MapFile{Data: []byte(data), Mode: 0o755}
	}
	if err := os.CopyFS(dir, all); err != nil {
		t.Fatal(err)
	}
	return dir
}

func listing(dir string) (names []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		names = append(names, name+" "+model.Hash(string(data)))
		return nil
	})
	return names
}

type outcome struct {
	zeroize.Preflight
	dir    workdir.Dir
	checks []model.Check
	err    error
}

// check runs a preflight, and holds it to what every one must do.
func check(t *testing.T, repo string, change func(*configs.Config)) outcome {
	t.Helper()
	config := configs.Default()
	if change != nil {
		change(&config)
	}
	o, before := outcome{dir: workdir.Dir(filepath.Join(t.TempDir(), "work"))}, listing(repo)
	request := Request{Analyzers: analyzers, Repo: repo, Dir: o.dir, RunID: "0123456789ab", Config: config, Now: time.Unix(0, 0)}
	o.Preflight, _, o.err = Run(t.Context(), request, func(c model.Check) {
		if c.State != model.CheckRunning {
			o.checks = append(o.checks, c)
		}
	})
	if diff := cmp.Diff(before, listing(repo)); diff != "" {
		t.Errorf("the audited tree has changed:\n%s", diff)
	}
	if passed := o.err == nil; o.dir.Has(zeroize.StateFile) != passed || o.dir.Has(zeroize.FailureFile) == passed {
		t.Errorf("the error is %v, and the directory has %v", o.err, listing(string(o.dir)))
	}
	return o
}

func (o outcome) expect(t *testing.T, name string, state model.CheckState, words string) {
	t.Helper()
	i := slices.IndexFunc(o.checks, func(c model.Check) bool { return c.Name == name })
	if i < 0 || o.checks[i].State != state || !strings.Contains(o.checks[i].Detail, words) {
		t.Fatalf("want %s %s with %q, got %+v", name, state, words, o.checks)
	}
	if failed := state == model.CheckFailed; failed != (o.err != nil) || failed && (i != len(o.checks)-1 || o.checks[i].Remedy == "") {
		t.Errorf("a failure must end the run and give a remedy: %v, %+v", o.err, o.checks)
	}
}

func cProject() files {
	return files{
		"a.c": "// the key\n#ifndef READY\n#error flags\n#endif\nchar *s = \"secret\";\n" +
			"int mask, key_len, aesKey;\nint f(void) { return aesKey; }\n",
		"b.cpp": "int seed;\n",
		"build/compile_commands.json": `[{"directory": "..", "file": "a.c", "command": "gcc -DREADY -fconserve-stack -MD -c a.c -o a.o"},
			{"directory": "..", "file": "b.cpp", "arguments": ["g++", "-c", "b.cpp"]}]`,
	}
}

func TestCProject(t *testing.T) {
	clangtest.Find(t)
	repo := tree(t, cProject())
	o := check(t, repo, func(c *configs.Config) { c.Zeroize.MaxTUs, c.Zeroize.MCPCommand = 1, mock("answers") })
	o.expect(t, "Trial compile", model.CheckPassed, "a.c")
	o.expect(t, "MCP server", model.CheckPassed, "mock 2")
	stored, err := o.dir.Preflight()
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(repo, "a.c")
	if diff := cmp.Diff(&zeroize.Preflight{
		FormatVersion: 1, RunID: "0123456789ab", Timestamp: "1970-01-01T00:00:00Z", Repo: repo,
		CompileDB: filepath.Join(repo, "build", "compile_commands.json"),
		Features: zeroize.Features{OptLevels: []string{"O0", "O1", "O2"}, MCPMode: "prefer", EnableASM: true,
			EnableSemanticIR: true, EnableCFG: true},
		MCPAvailable: true, LanguageMode: "c",
		Coverage: zeroize.Coverage{
			TUTotal: 2, TUCount: 1, TUList: []zeroize.UnitRef{{File: file, Hash: o.TUList[0].Hash}},
			LeftOut: []zeroize.Gap{{Path: "b.cpp", Reason: "max_tus is 1"}}, TUSkipped: []string{"b.cpp: max_tus is 1"},
		},
		Candidates: []zeroize.Candidate{{Name: "aesKey", File: file, Line: 6}},
	}, stored); diff != "" {
		t.Error(diff)
	}
	var state struct {
		Phase  *int                         `json:"current_phase"`
		Phases map[string]map[string]string `json:"phases"`
	}
	data, _ := os.ReadFile(o.dir.Join(zeroize.StateFile))
	if json.Unmarshal(data, &state) != nil || *state.Phase != 0 || state.Phases["0"]["status"] != "complete" {
		t.Errorf("the state is %s", data)
	}
	if merged, unknown, err := o.dir.Settings(); err != nil || unknown != nil || merged.Zeroize.MaxTUs != 1 {
		t.Errorf("merged-config.yaml does not read back: %v, %v", unknown, err)
	}
	if info, _ := os.Stat(string(o.dir)); info.Mode().Perm() != 0o700 {
		t.Errorf("the directory has mode %v", info.Mode())
	}
}

func TestEachCCheck(t *testing.T) {
	clangtest.Find(t)
	const db = "build/compile_commands.json"
	for _, c := range []struct {
		name  string
		state model.CheckState
		words string
		edit  func(files, *configs.Config)
	}{
		{"Repository", model.CheckFailed, "has no compile_commands.json", func(f files, _ *configs.Config) { delete(f, db) }},
		{
			"Compile database", model.CheckFailed, "does not exist",
			func(_ files, c *configs.Config) { c.Zeroize.CompileDB = "nowhere.json" },
		},
		{"Compile database", model.CheckFailed, "not valid JSON", func(f files, _ *configs.Config) { f[db] = "[" }},
		{"Translation units", model.CheckFailed, "no entries", func(f files, _ *configs.Config) { f[db] = "[]" }},
		{
			"Translation units", model.CheckFailed, "a.c: it does not exist",
			func(f files, _ *configs.Config) { delete(f, "a.c"); delete(f, "b.cpp") },
		},
		{"Translation units", model.CheckWarned, "1 of 2", func(f files, _ *configs.Config) { delete(f, "b.cpp") }},
		{"clang", model.CheckFailed, "not found", func(_ files, c *configs.Config) { c.Analysis.Clang = "no-such-clang" }},
		{
			"Trial compile", model.CheckWarned, "b.cpp compiles, but a.c",
			func(f files, _ *configs.Config) { f["a.c"] = "#include <absent.h>" },
		},
		{
			"Trial compile", model.CheckFailed, "absent.h",
			func(f files, _ *configs.Config) { f["a.c"], f["b.cpp"] = "#include <absent.h>", "?" },
		},
		{"MCP server", model.CheckWarned, "no-such-server", func(_ files, c *configs.Config) { c.Zeroize.MCPCommand = "no-such-server" }},
		{"MCP server", model.CheckFailed, "no command", func(_ files, c *configs.Config) { c.Zeroize.MCPMode = configs.MCPRequire }},
	} {
		t.Run(c.name+" "+c.words, func(t *testing.T) {
			t.Parallel()
			content, config := cProject(), configs.Default()
			c.edit(content, &config)
			check(t, tree(t, content), func(to *configs.Config) { *to = config }).expect(t, c.name, c.state, c.words)
		})
	}
}

func TestAClangWithoutAssemblyTurnsItOff(t *testing.T) {
	script := "#!/bin/sh\ncase \"$*\" in *-emit-llvm*) ;; *' -S '*) echo 'error: no target' >&2; exit 1;; esac\nexec " + clangtest.Find(
		t,
	).Path + " \"$@\"\n"
	wrapper := filepath.Join(tree(t, files{"clang": script}), "clang")
	o := check(t, tree(t, cProject()), func(c *configs.Config) { c.Analysis.Clang = wrapper })
	if o.expect(t, "Assembly", model.CheckWarned, "no target"); o.EnableASM {
		t.Error("enable_asm is still on")
	}
}

func TestRelocate(t *testing.T) {
	for _, c := range []struct{ given, to, want string }{
		{"/old/build/db.json", "/new", "/new/build/db.json"},
		{"/build/db.json", "/new", ""},
		{"/build/db.json", "/old", "/build/db.json"},
		{"db.json", "/new", "db.json"},
	} {
		z := configs.Zeroize{CompileDB: c.given, CargoManifest: c.given}
		if Relocate(analyzers, &z, "/old", c.to); z.CompileDB != c.want || z.CargoManifest != c.want {
			t.Errorf("%+v: got %q and %q", c, z.CompileDB, z.CargoManifest)
		}
	}
}

func TestHandshakeWithAServerThatIgnoresNewerRequests(t *testing.T) {
	if name, err := handshake(t.Context(), mock("knows-only-initialize"), 20*time.Second); name != "old" || err != nil {
		t.Errorf("got %q, %v", name, err)
	}
}

func TestHandshakeFailures(t *testing.T) {
	for command, want := range map[string]string{
		mock("is-silent"): "within 300ms", mock("babbles"): "did not complete the handshake",
		"no-such-server": "not found", `"open`: "open quote",
	} {
		if _, err := handshake(t.Context(), command, 300*time.Millisecond); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", command, err, want)
		}
	}
}

func TestPluginTools(t *testing.T) {
	const native, crate = "extract_compile_flags.py emit_ir.sh ", "emit_rust_mir.sh emit_rust_ir.sh "
	for _, c := range []struct {
		tools, words string
		rust, uv     bool
		state        model.CheckState
		asm          bool
	}{
		{native + "emit_asm.sh", "", false, false, model.CheckPassed, true},
		{native, "enable_asm is off", false, false, model.CheckWarned, false},
		{"emit_ir.sh", "extract_compile_flags.py: does not exist", false, false, model.CheckFailed, true},
		{native + crate, "uv: is not on PATH", true, false, model.CheckFailed, true},
		{native + crate + "emit_asm.sh emit_rust_asm.sh", "scripts/check_rust_asm.py is missing", true, true, model.CheckWarned, true},
	} {
		content := files{"bin/other": ""}
		for name := range strings.FieldsSeq(c.tools) {
			content["skills/zeroize-audit/tools/"+name] = ""
		}
		if c.uv {
			content["bin/uv"] = ""
		}
		r := &run{Preflight: &analyze.Preflight{Report: func(model.Check) {}}, found: analyzers[:1]}
		r.Config.Zeroize = configs.Zeroize{PluginDir: tree(t, content), EnableASM: true}
		if c.rust {
			r.found = analyzers
		}
		t.Setenv("PATH", filepath.Join(r.Config.Zeroize.PluginDir, "bin"))
		err := r.Check("Plugin tools", r.plugin)
		outcome{checks: r.Checks, err: err}.expect(t, "Plugin tools", c.state, c.words)
		if r.Config.Zeroize.EnableASM != c.asm {
			t.Errorf("%s: enable_asm is %v", c.tools, r.Config.Zeroize.EnableASM)
		}
	}
}

func TestCrate(t *testing.T) {
	crate := func(rest string) string {
		return tree(t, files{"Cargo.toml": cargotest.Manifest("sample", rest), "src/lib.rs": ""})
	}
	t.Run("no cargo", func(t *testing.T) {
		t.Setenv("PATH", "")
		check(t, crate(""), nil).expect(t, "Rust toolchain", model.CheckFailed, "does not run")
	})
	cargotest.Need(t)
	t.Setenv("CARGO_HOME", t.TempDir())

	sound := check(t, crate("[dev-dependencies]\nabsent = \"1\"\n"), nil)
	sound.expect(t, "Confinement", model.CheckPassed, "confined")
	for _, c := range sound.checks {
		if c.State == model.CheckWarned || c.Name == "MCP server" {
			t.Errorf("a sound crate gets %+v", c)
		}
	}

	lacking := check(t, crate("[dependencies]\nabsent = \"1\"\n"), nil)
	lacking.expect(t, "Dependencies", model.CheckFailed, "absent")
	if lacking.err == nil || !strings.Contains(lacking.err.Error(), "`cargo fetch`") {
		t.Errorf("got %v, want advice to fetch", lacking.err)
	}

	misspelt := func(c *configs.Config) { c.Zeroize.CargoFeatures = []string{"wipe"} }
	check(t, crate(""), misspelt).expect(t, "Crates", model.CheckFailed, "has no feature wipe")
}

func TestACrateBesideANamedDatabaseIsPointedOut(t *testing.T) {
	clangtest.Find(t)
	content := cProject()
	content["Cargo.toml"] = cargotest.Manifest("sample", "")
	named := func(c *configs.Config) { c.Zeroize.CompileDB = "build/compile_commands.json" }
	check(t, tree(t, content), named).expect(t, "Rust", model.CheckWarned, "Cargo.toml is not audited")
}
