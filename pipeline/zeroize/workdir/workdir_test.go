package workdir

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model"
	"auditdesk/model/zeroize"
)

type files map[string]string

func directory(t *testing.T, content files) Dir {
	t.Helper()
	d := Dir(t.TempDir())
	for name, data := range content {
		must(t, d.Write(model.File{Path: name, Data: []byte(data)}))
	}
	return d
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func collect(t *testing.T, content files) zeroize.Collection {
	t.Helper()
	c, err := directory(t, content).Collect("")
	must(t, err)
	return c
}

func list(ids ...string) string {
	for i, id := range ids {
		ids[i] = `{"id": "` + id + `", "category": "PARTIAL_WIPE", "evidence": "seen"}`
	}
	return "[" + strings.Join(ids, ",") + "]"
}

func idsOf(c zeroize.Collection) string {
	var ids []string
	for _, f := range c.Findings {
		ids = append(ids, f.ID)
	}
	return strings.Join(ids, " ")
}

func TestEverySpellingGivesTheSameFinding(t *testing.T) {
	want := zeroize.Raw{
		ID: "F-1", Category: zeroize.PartialWipe, Severity: zeroize.Low, Confidence: zeroize.NeedsReview, File: "a.c", Line: 7,
		Symbol: "key", Fix: "wipe",
		Evidence: []zeroize.Evidence{{Source: zeroize.FromIR, Detail: "seen"}}, EvidenceSource: []zeroize.Source{zeroize.FromIR},
		CompilerEvidence: &zeroize.CompilerEvidence{OptLevels: []string{"O0", "O2"}},
	}
	for _, entry := range []string{
		`{"id": "F-1", "category": "PARTIAL_WIPE", "severity": "low", "confidence": "needs_review", "file": "a.c", "line": 7,
		  "symbol": "key",
		  "fix": "wipe", "evidence": "seen", "compiler_evidence": {"opt_levels": ["O0", "O2"], "o2": null}}`,
		`{"id": " F-1", "category": "partial wipe", "severity": "Info", "confidence": "likely", "needs_review": true,
		  "location": {"file": "a.c", "line": "7"},
		  "symbol": "key", "suggested_fix": "wipe", "evidence": ["seen", ""], "opt_levels_analyzed": ["-o0", "O2"],
		  "override_attempt": false}`,
		`{"ID": "F-1", "category": "PARTIAL_WIPE", "severity": " LOW ", "confidence": "Needs-Review", "file": "a.c", "line": 7.0,
		  "symbol": "key", "object": null,
		  "fix": "wipe", "evidence": {"source": "MIR_text", "detail": "seen"}, "evidence_source": "llvm_ir", "related_objects": null,
		  "compiler_evidence": {"opt_levels_analyzed": ["O0", "O2"]}}`,
	} {
		got, notes, err := readFinding([]byte(entry), zeroize.FromIR)
		if diff := cmp.Diff(want, got); diff != "" || err != nil || len(notes) > 0 {
			t.Errorf("%s\n%v %v %s", entry, err, notes, diff)
		}
	}
}

func TestSignalsOfEvidence(t *testing.T) {
	for fields, want := range map[string][]zeroize.Source{
		`"evidence": "a"`: {zeroize.FromCFG},
		`"detail": "a"`:   {zeroize.FromCFG},
		`"evidence": []`:  {},
		`"evidence": ["a"], "evidence_source": ["mcp"]`: {zeroize.FromMCP},
		`"evidence": ["a", {"source": "mir", "detail": "b"}, {"source": "llvm_ir", "detail": "c"}]`: {
			zeroize.FromIR, zeroize.FromCFG,
		},
		`"evidence": [{"source": "rustdoc_json", "detail": "a"}, {"source": "source_grep", "detail": "b"}]`: {zeroize.FromSource},
		`"evidence": [{"source": "hunch", "detail": "a"}, {"source": "poc", "detail": "b"}]`:                {zeroize.FromCFG},
	} {
		got, _, err := readFinding([]byte(`{"category": "SECRET_COPY", `+fields+`}`), zeroize.FromCFG)
		if err != nil || !slices.Equal(got.EvidenceSource, want) {
			t.Errorf("%s: got %v, %v; want %v", fields, got.EvidenceSource, err, want)
		}
	}
}

func TestObjectAndLevelFacts(t *testing.T) {
	got, _, err := readFinding([]byte(`{"category": "SECRET_COPY", "object": {"name": "k", "type": "T", "size_bytes": "32"},
		"compiler_evidence": {"o0_volatile_stores": 32, "O2_volatile_stores": 0}}`), zeroize.FromIR)
	must(t, err)
	if got.Symbol != "k" || *got.Object != (zeroize.Variable{Name: "k", Type: "T", SizeBytes: 32}) ||
		got.CompilerEvidence.O0 != "volatile stores: 32" || got.CompilerEvidence.O2 != "volatile stores: 0" {
		t.Errorf("got %+v, %+v", got, got.CompilerEvidence)
	}
}

func TestAnOddSideFieldDoesNotLoseAFinding(t *testing.T) {
	c := collect(t, files{
		zeroize.SourceFindingsFile: `[{"id": "a", "category": "SECRET_COPY", "object": {"name": "k", "size_bytes": "unknown"}},
			{"id": "b", "category": "SECRET_COPY", "assembly": "movq %rax, 8(%rsp)"},
			  {"id": "c", "category": "SECRET_COPY", "path": [{"line": 3}]}]`,
		zeroize.ObjectsFile: `[{"id": "SO-1", "size_bytes": "n"}]`,
	})
	if idsOf(c) != "a b c" || len(c.Objects) != 1 || c.Findings[1].Assembly != nil || len(c.Findings[2].Path) != 1 {
		t.Fatalf("got %+v", c)
	}
	if diff := cmp.Diff([]string{
		zeroize.SourceFindingsFile + `: entry 1 (a) has the size "unknown", which is no number and is left out`,
		zeroize.SourceFindingsFile + ": entry 2 (b) has an unexpected string in assembly, so its function, path and excerpts are left out",
		zeroize.ObjectsFile + `: SO-1 has the size "n", which is no number and is left out`,
	}, c.Adjusted); diff != "" {
		t.Error(diff)
	}
}

func TestOrderOfNumbering(t *testing.T) {
	c := collect(t, files{
		zeroize.SourceFindingsFile:                 list("F-RUST-SRC-1", "F-SRC-10", "F-SRC-9"),
		"rust-compiler-analysis/asm-findings.json": list("rust-asm"),
		"rust-compiler-analysis/ir-findings.json":  list("rust-ir"),
		"rust-compiler-analysis/mir-findings.json": list("rust-mir"),
		"compiler-analysis/bb/ir-findings.json":    list("b-ir"),
		"compiler-analysis/aa/semantic-ir.json":    list("a-sir"),
		"compiler-analysis/aa/cfg-findings.json":   list("a-cfg"),
		"compiler-analysis/aa/asm-findings.json":   list("a-asm"),
		"compiler-analysis/aa/ir-findings.json":    `{"findings": ` + list("a-ir") + `}`,
		"compiler-analysis/not-a-unit-just-a-file": "",
	})
	if got := idsOf(c); got != "F-SRC-9 F-SRC-10 F-RUST-SRC-1 a-ir a-asm a-cfg a-sir b-ir rust-mir rust-ir rust-asm" {
		t.Error(got)
	}
}

func TestNothingIsPassedOverInSilence(t *testing.T) {
	c := collect(t, files{
		zeroize.SourceFindingsFile: `[{"id": "a", "category": "SECRET_COPY", "severity": "dire"}, null, {"id": "b"},
		  {"id": "a", "category": "SECRET_COPY"},
			{"id": "c", "category": "SECRET_COPY", "line": "ten"}, {"category": "SECRET_COPY"}, {"category": "SECRET_COPY", "file": 3}]`,
		zeroize.ObjectsFile: `{"objects": [{"id": "SO-1", "line": "3", "confidence": "High"}, 5]}`,
		zeroize.TUMapFile:   `{"a.c": "TU-aa", "lost.c": "TU-ff"}`,
		zeroize.PreflightFile: `{"tu_list": [{"file": "a.c", "tu_hash": "aa"},
		  {"file": "plain.c", "tu_hash": "ee"}]}`,
		"compiler-analysis/aa/ir-findings.json":         `{"status": "error", "message": "no header", "findings": []}`,
		"compiler-analysis/aa/superseded-findings.json": `[{"superseded_id": "a"}]`,
		"rust-compiler-analysis/ir-findings.json":       `{"summary": "clean"}`,
		"rust-compiler-analysis/asm-findings.json":      `[{`,
		"rust-compiler-analysis/mir-findings.json":      `null`,
	})
	const source = "source-analysis/source-findings.json"
	if got := idsOf(c); got != "a a#2 c "+source+"[6]" || c.Objects[0].Line != 3 || c.Objects[0].Confidence != zeroize.ByAnnotation {
		t.Errorf("got %s and %+v", got, c.Objects)
	}
	want := [][]string{{
		source + ": entry 2 is null, not an object",
		source + ": entry 3 (b) has no category",
		source + ": entry 7 has an unexpected number in file",
		"compiler-analysis/aa/superseded-findings.json: entry 1 lacks superseded_id or superseded_by",
		"source-analysis/sensitive-objects.json: entry 2 is 5, not an object",
	}, {
		source + `: entry 1 (a) has the unknown severity "dire", so it takes that of its category`,
		source + ": entry 4 (a) repeats an id, and is kept as a#2",
		source + `: entry 5 (c) has the line "ten", which is no number and is left out`,
		source + ": entry 6 has no id, and is kept as " + source + "[6]",
	}, {
		"a.c: ir-findings.json: the analyser failed: no header",
		"lost.c: its compiler analysis is missing",
		"rust-compiler-analysis/mir-findings.json: holds no findings list",
		"rust-compiler-analysis/ir-findings.json: holds no findings list",
		"rust-compiler-analysis/asm-findings.json: is not valid JSON at line 1: unexpected end of JSON input",
	}}
	if diff := cmp.Diff(want, [][]string{c.Skipped, c.Adjusted, c.Gaps()}); diff != "" {
		t.Error(diff)
	}
}

func TestAUnitWithoutAFolder(t *testing.T) {
	gap := zeroize.UnitCoverage{UnitRef: zeroize.UnitRef{File: "a.c", Hash: "aa"}, Gap: "its compiler analysis is missing"}
	for name, c := range map[string]struct {
		file, text string
		want       zeroize.UnitCoverage
	}{
		"nothing sensitive": {zeroize.ObjectsFile, "[]", zeroize.UnitCoverage{UnitRef: gap.UnitRef, SourceOnly: true}},
		"in the map":        {zeroize.TUMapFile, `{"a.c": "TU-aa"}`, gap},
		"has an object":     {zeroize.ObjectsFile, `[{"id": "SO-1", "file": "/repo/a.c"}]`, gap},
		"has a finding":     {zeroize.SourceFindingsFile, `[{"id": "a", "category": "SECRET_COPY", "file": "a.c"}]`, gap},
		"source failed":     {zeroize.SourceFindingsFile, `{"status": "error", "findings": []}`, gap},
	} {
		content := files{
			zeroize.PreflightFile: `{"repo": "/repo", "tu_list": [{"file": "/repo/a.c", "tu_hash": "aa"}]}`,
			zeroize.TUMapFile:     "{}", zeroize.SourceFindingsFile: "[]",
		}
		content[c.file] = c.text
		if got := collect(t, content).Units; !slices.Equal(got, []zeroize.UnitCoverage{c.want}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestPatternsThatThePluginDidNotAuditAreGaps(t *testing.T) {
	c := collect(t, files{
		zeroize.SourceFindingsFile:                  "[]",
		"rust-compiler-analysis/coverage-gaps.json": `[{"pattern": "Arc<Key>", "where": "src/lib.rs:4", "why": "shared"}]`,
	})
	if diff := cmp.Diff([]string{"src/lib.rs:4: Arc<Key> was not audited: shared"}, c.Gaps()); diff != "" {
		t.Error(diff)
	}
}

func TestWhatIsFatal(t *testing.T) {
	if _, err := directory(t, nil).Collect(""); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("without source findings: %v", err)
	}
	for want, content := range map[string]files{
		"source-findings.json: is not valid JSON": {zeroize.SourceFindingsFile: "[{"},
		"id-mapping.json: has an unexpected":      {zeroize.SourceFindingsFile: "[]", zeroize.IDMappingFile: "[]"},
		"by a newer auditdesk": {
			zeroize.SourceFindingsFile: "[]", zeroize.PreflightFile: `{"format_version": 2, "repo": []}`,
		},
	} {
		if _, err := directory(t, content).Collect(""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	half := "[" + strings.Repeat("0,", maxEntries/2) + "0]"
	_, err := directory(
		t,
		files{zeroize.SourceFindingsFile: half, zeroize.RustCompilerDir + "/" + zeroize.MIRFindingsName: half},
	).Collect("")
	if err == nil || !strings.Contains(err.Error(), "limit of 100000 findings in all") {
		t.Errorf("past the limit in two files: %v", err)
	}
	c := collect(t, files{zeroize.SourceFindingsFile: "[" + strings.Repeat("0,", maxEntries) + "0]"})
	if !c.Blind() || !strings.Contains(c.Gaps()[0], "more than the limit") {
		t.Errorf("past the limit: %v", c.Gaps())
	}
}

func TestLinksDoNotLeadOutside(t *testing.T) {
	outside := directory(t, files{"findings.json": list("outside"), "code.c": "secret"})
	d := directory(
		t,
		files{
			zeroize.SourceFindingsFile: "[]",
			"rust-compiler-analysis/x": "",
			zeroize.ValidationFile:     `[{"finding_id": "ZA-0001", "poc_file": "poc.c"}]`,
		},
	)
	must(t, os.Symlink(outside.Join("findings.json"), d.Join("rust-compiler-analysis/ir-findings.json")))
	must(t, os.Symlink(outside.Join("code.c"), d.Join("poc/poc.c")))
	c, err := d.Collect("")
	if must(t, err); len(c.Findings) > 0 || !strings.Contains(c.Gaps()[0], "link that leads outside") {
		t.Errorf("got %s, %v", idsOf(c), c.Gaps())
	}
	if set, err := d.PoCs(d.PoCFolder(""), ""); err != nil || set.Entries[0].Source != "" {
		t.Errorf("got %+v, %v", set, err)
	}
	for _, file := range []string{"poc/poc.c", outside.Join("code.c"), "../" + filepath.Base(string(outside)) + "/code.c"} {
		if text, _, err := Code(string(d), file); err == nil || text != "" {
			t.Errorf("%s was read", file)
		}
	}
}

func TestCodeWithTooManyLines(t *testing.T) {
	repo := t.TempDir()
	if err := os.WriteFile(filepath.Join(repo, "a.c"), []byte(strings.Repeat("\n", 1_000_001)), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, _, err := Code(repo, "a.c"); err == nil || !strings.Contains(err.Error(), "a.c: has more than the limit of 1000000 lines") {
		t.Error(err)
	}
}

func TestCommentsBesideAFinding(t *testing.T) {
	c := collect(t, files{
		zeroize.PreflightFile: `{"repo": "repo"}`,
		"repo/a.c":            "f(); // another line\r\n/* first\r\n * second */\r\nmemset(k, 0, 4); // third\r\n// of the next\r\n",
		zeroize.SourceFindingsFile: `[{"id": "a", "category": "SECRET_COPY", "file": "a.c", "line": 4},
		  {"id": "b", "category": "SECRET_COPY", "file": "a.c", "line": 99}]`,
	})
	if diff := cmp.Diff([]string{"first", "second", "third"}, c.Findings[0].Comments); diff != "" || c.Findings[1].Comments != nil {
		t.Error(diff, c.Findings[1].Comments)
	}
}

func TestWhatCountsAsAComment(t *testing.T) {
	for code, want := range map[string]string{
		"/* the hot\n   path */\nf();":         "the hot|path",
		"\n\nget(\"http://x/hot-path\");":      "",
		"// far\n\nf('\"'); /* a */ g(); // b": "a|b",
		"\n\n * p = 0;":                        "",
	} {
		c := collect(t, files{
			zeroize.PreflightFile: `{"repo": "repo"}`, "repo/a.c": code,
			zeroize.SourceFindingsFile: `[{"id": "a", "category": "SECRET_COPY", "file": "a.c", "line": 3}]`,
		})
		if got := strings.Join(c.Findings[0].Comments, "|"); got != want {
			t.Errorf("%q: got %q", code, got)
		}
	}
}

func TestARepositoryThatHasMoved(t *testing.T) {
	moved := directory(t, files{"src/a.c": "f(); // hot path"})
	c, err := directory(t, files{
		zeroize.PreflightFile:      `{"repo": "/old"}`,
		zeroize.SourceFindingsFile: `[{"id": "a", "category": "SECRET_COPY", "file": "/old/src/a.c", "line": 1}]`,
	}).Collect(string(moved))
	if must(t, err); c.Findings[0].File != "src/a.c" || len(c.Findings[0].Comments) != 1 {
		t.Errorf("got %+v", c.Findings[0])
	}
}

func TestPoCResultsAreJoined(t *testing.T) {
	d := directory(t, files{
		"poc/one.c": "int main;",
		zeroize.ManifestFile: `{"pocs": [{"finding_id": "ZA-0001", "poc_file": "one.c"},
		  {"finding_id": "ZA-0004", "poc_file": null, "reason": "inline"}]}`,
		zeroize.ValidationFile: `{"results": [{"finding_id": "ZA-0001", "poc_file": "poc/one.c", "compile_success": true, "exit_code": 0},
			{"finding_id": "ZA-0002", "compile_success": true, "exit_code": 1}]}`,
		zeroize.VerificationFile: `{"results": [{"finding_id": "ZA-0001", "verified": false, "checks": {"optimization_level": "FAIL"}}]}`,
		zeroize.FinalResultsFile: `{"results": [{"finding_id": "ZA-0001", "exit_code": 0, "validation_result": "rejected",
		  "verification": {"verified": false}},
			{"finding_id": "ZA-0002", "exit_code": 2, "decision": "accepted"},
			  {"finding_id": "ZA-0003", "exit_code": "0", "verified": true}, {"exit_code": 0}]}`,
	})
	set, err := d.PoCs(d.PoCFolder(""), "")
	must(t, err)
	e := set.Entries
	for what, holds := range map[string]bool{
		"the final entry stands, with the verifier's checks": e[0].Result == zeroize.Rejected &&
			e[0].Verification.Checks[zeroize.CheckOptLevel] == zeroize.Fail,
		"the source is read":                      e[0].Source == "int main;",
		"a later run puts an answer out of date":  *e[1].ExitCode == 1 && e[1].Decision == zeroize.RulingOpen && e[1].Stored == nil,
		"verified may sit on the entry":           e[2].Verification.Verified && e[2].CompileSuccess && *e[2].ExitCode == 0,
		"an entry of the manifest alone is unrun": e[3].Unrun && e[3].Output == "inline",
		"a bad entry is reported and kept":        len(set.Skipped) == 1 && len(set.Unused) == 1,
	} {
		if !holds {
			t.Errorf("not so: %s", what)
		}
	}
	for _, broken := range []string{"{", `{"pocs": []}`} {
		if _, err := directory(t, files{zeroize.FinalResultsFile: broken}).PoCs("", ""); err == nil {
			t.Errorf("%s was read as no results", broken)
		}
	}
}

func TestThePluginsRustResults(t *testing.T) {
	for fields, want := range map[string]int{
		`"language": "rust", "validation_result": "not_exploitable"`:                  1,
		`"poc_file": "a.rs", "validation_result": "rejected"`:                         1,
		`"poc_file": "a.rs", "validation_result": "rejected", "decision": "rejected"`: 101,
		`"poc_file": "a.rs", "validation_result": "inconclusive"`:                     101,
		`"poc_file": "a.c", "validation_result": "not_exploitable"`:                   101,
	} {
		got, err := readResult(
			[]byte(`{"finding_id": "ZA-0001", "exit_code": 101, "stdout": "running", "stderr": "wiped", ` + fields + `}`),
		)
		if must(t, err); *got.ExitCode != want || got.Output != "running\nwiped" {
			t.Errorf("%s: exit %d, output %q", fields, *got.ExitCode, got.Output)
		}
	}
}

func TestStateKeepsWhatOthersWrote(t *testing.T) {
	d := directory(
		t,
		files{zeroize.StateFile: `{"theirs": 1, "routing": {"tu_count": 2}, "phases": {"1": {"status": "complete", "output": "x"}}}`},
	)
	must(t, d.Complete(5, PhaseSource, PhaseInterim, PhaseFinal))
	must(t, d.reopen(PhasePoCGeneration))
	var got json.RawMessage
	_, err := readJSON(d, zeroize.StateFile, &got)
	const want = `{"current_phase":3,"phases":{"1":{"status":"complete","output":"x"},` +
		`"3":{"status":"complete","output":"report/findings.json"}},` +
		`"routing":{"finding_count":5,"tu_count":2},"theirs":1}`
	if must(t, err); strings.Join(strings.Fields(string(got)), "") != want {
		t.Errorf("got %s", got)
	}
	if d = directory(t, nil); d.Complete(1, PhaseFinal) != nil || d.Has(zeroize.StateFile) {
		t.Error("a directory without a preflight got a state")
	}
	if directory(t, files{zeroize.PreflightFile: `{"format_version": 9}`}).CheckState() == nil {
		t.Error("a newer preflight was not refused")
	}
	must(t, directory(t, files{zeroize.PreflightFile: `{`}).CheckState())
	if d = directory(t, files{zeroize.StateFile: `{"format_version": 9}`}); d.CheckState() == nil || d.Complete(1, PhaseFinal) == nil {
		t.Error("a newer state was not refused")
	}
}

func TestAnEmptyFolderIsMadePrivate(t *testing.T) {
	for want, content := range map[fs.FileMode]files{0o700: nil, 0o755: {"theirs": ""}} {
		d := directory(t, content)
		must(t, errors.Join(os.Chmod(string(d), 0o755), d.Create()))
		if info, _ := os.Stat(string(d)); info.Mode().Perm() != want {
			t.Errorf("with %v the mode is %v", content, info.Mode())
		}
	}
}

func TestEachRepositoryHasOneDefaultDirectory(t *testing.T) {
	state, top := t.TempDir(), string(directory(t, files{"a/lib/x": "", "b/lib/x": ""}))
	t.Setenv("XDG_STATE_HOME", state)
	must(t, os.Symlink(top+"/a/lib", top+"/link"))
	of := func(repo string) string {
		d, err := Default(top + repo)
		must(t, err)
		return string(d)
	}
	if !strings.HasPrefix(of("/a/lib"), state+"/auditdesk/zeroize/lib-") || of("/a/lib") != of("/link") || of("/a/lib") == of("/b/lib") {
		t.Errorf("got %s, %s and %s", of("/a/lib"), of("/link"), of("/b/lib"))
	}
}

func TestWhatIsSetAsideNeverReplacesAnEarlierText(t *testing.T) {
	d := directory(t, nil)
	for _, text := range []string{"first", "second"} {
		must(t, d.Write(model.File{Path: zeroize.NotesFile, Data: []byte(text)}))
		must(t, d.SetAside(zeroize.NotesFile, zeroize.FindingsFile))
	}
	if kept, _ := filepath.Glob(d.Join("previous/report/notes.*.md")); len(kept) != 2 || d.Has(zeroize.NotesFile) {
		t.Errorf("kept %v", kept)
	}
}

func FuzzEntries(f *testing.F) {
	f.Add(
		`{"findings": [{"id": 1, "category": "secret-copy", "line": "3", "evidence": [{"x": 1}, "a"], "compiler_evidence": {"o2_n": []}}]}`,
	)
	f.Add(`[{"finding_id": "ZA-0001", "exit_code": "", "verification": {"checks": {"a": "fail"}}}]`)
	f.Fuzz(func(t *testing.T, file string) {
		codeLines(file)
		list, _ := entries([]byte(file), "findings")
		for _, entry := range list {
			_, _ = readResult(entry)
			found, _, err := readFinding(entry, zeroize.FromSource)
			if err == nil && (found.Category.Meaning() == "" || found.Line < 0 || found.Severity != "" && found.Severity.Rank() < 0) {
				t.Errorf("got %+v", found)
			}
		}
	})
}
