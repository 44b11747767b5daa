package zeroize

import (
	"maps"
	"os"
	"strings"
	"testing"

	"auditdesk/model/zeroize"
	"auditdesk/ui/app/uitest"
)

const assembleWork = "zeroize assemble --workdir work"

func TestTheReportWaitsForEveryAnswer(t *testing.T) {
	sample(t)
	result := batch(t, 3, assembleWork+" --yes")
	uitest.Contains(t, result.Stdout, "ZA-0004 OPTIMIZED_AWAY_ZEROIZE key", "ZA-0001 SECRET_COPY key_copy")
	if exists("work/report") {
		t.Error("a report was written")
	}
	batch(t, 0, assembleWork+" --allow-open")
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.FinalReportFile), "**Still open:** the unverified PoC of ZA-0001, ZA-0004")
	// What was written as open is not taken for the plugin's silent yes.
	batch(t, 3, assembleWork)
}

func TestJSONL(t *testing.T) {
	sample(t)
	result := batch(
		t,
		0,
		"zeroize --workdir work --jsonl",
		accept,
		`{"answer": "undo"}`,
		`{"answer": "reject", "note": "wrong level"}`,
		accept,
	)
	lines := strings.Split(strings.TrimSpace(result.Stdout), "\n")
	type line struct {
		Kind string
		reviewLine
	}
	var asked []string
	for _, text := range lines {
		l := decoded[line](t, text)
		asked = append(asked, l.Kind+" "+l.Finding+" "+strings.Join(l.FailedChecks, ","))
	}
	const first, second = "poc ZA-0004 optimization_level,result_plausibility", "poc ZA-0001 target_variable_match"
	same(t, []string{first, second, first, second, "done  "}, asked)
	uitest.Contains(t, lines[1], "memcpy(key_copy", "vault_export(box", "32 marker bytes", "needs_review → likely")
	same(t, answered, verdicts(t))
	same(t, 6, phase(t, "work"))
	uitest.Contains(
		t,
		uitest.Read(t, "work/"+zeroize.FinalReportFile),
		"### ZA-0004: OPTIMIZED_AWAY_ZEROIZE — high (confirmed)",
		"Note: wrong level",
		"Units analysed: 2 of 3.",
		"no sensitive object:\n\n- `src/log.c` (unit c3d4e5f6)",
		"| ZA-0005 | MISSING_ON_ERROR_PATH | `poc_za_0005.c` | 0 | exploitable | yes | likely → confirmed |",
		"| F-SRC-0001 | NOT_ON_ALL_PATHS | `src/vault.c:23` | ZA-0005 |",
		"- ZA-0004: “The compiler won't remove this.”",
		"rustc gave no MIR",
		"LEAKY_LOG",
	)
	uitest.Contains(
		t,
		uitest.Read(t, "work/"+zeroize.FinalReportFile),
		"Read these first:\n\n- ZA-0004, high and confirmed, at `src/vault.c:14`: "+
			"the memset of key is in the IR at O0 and gone at O2\n- ZA-0005, ",
		"**Signals:** source, ir\n",
		"may not remove (the `zeroize` crate)",
	)
	var rulings []zeroize.Ruling
	for _, entry := range decoded[zeroize.Results[zeroize.Final]](t, uitest.Read(t, "work/"+zeroize.FinalResultsFile)).Results {
		rulings = append(rulings, entry.Decision)
	}
	same(t, []zeroize.Ruling{zeroize.RulingAccepted, "", zeroize.RulingRejected, ""}, rulings)
}

func TestTheSameBytesTwiceAndInAnyFolder(t *testing.T) {
	var reports []map[string]string
	for _, lineEnd := range []string{"\n", "\r\n"} {
		sample(t)
		for name, text := range uitest.Tree(t, ".") {
			uitest.Write(t, name, strings.ReplaceAll(text, "\n", lineEnd))
		}
		batch(t, 0, assembleWork+" --jsonl", reject, accept)
		before := uitest.Tree(t, "work")
		uitest.Contains(t, batch(t, 0, assembleWork).Stdout, "up to date")
		same(t, before, uitest.Tree(t, "work"))
		reports = append(reports, uitest.Tree(t, "work/report"))
	}
	same(t, reports[0], reports[1])
}

func TestInterimMode(t *testing.T) {
	sample(t)
	batch(t, 0, assembleWork+" --mode interim")
	before := uitest.Tree(t, "work")
	if exists("work/"+zeroize.FinalReportFile) || exists("work/"+zeroize.FinalResultsFile) {
		t.Error("interim mode went on to the PoCs or the report")
	}
	first := decoded[struct {
		Findings []struct{ PoC map[string]any }
	}](t, before[zeroize.FindingsFile]).Findings[0]
	same(t, map[string]any{"validated": false, "validation_result": "pending"}, first.PoC)
	same(t, 6, len(decoded[[]zeroize.Raw](t, before[zeroize.RawFindingsFile])))
	same(t, "ZA-0004", decoded[map[string]string](t, before[zeroize.IDMappingFile])["F-IR-a1b2c3d4-0001"])
	batch(t, 0, assembleWork+" --mode interim")
	same(t, before, uitest.Tree(t, "work"))
}

func TestSettingsComeInLayers(t *testing.T) {
	sample(t)
	copyIs := func(flags string, want zeroize.Confidence) {
		t.Helper()
		batch(t, 0, assembleWork+" --mode interim "+flags)
		same(t, want, findingsIn(t, "work")[0].Confidence)
	}
	copyIs("", zeroize.NeedsReview)
	copyIs("--mcp-available", zeroize.Likely)
	uitest.Write(t, "work/"+zeroize.ConfigFile, "mcp_required_for_advanced: false\ncategory_severity: {MISSING_SOURCE_ZEROIZE: critical}")
	copyIs("", zeroize.Likely)
	uitest.Write(t, "mine.yaml", "mcp_required_for_advanced: true\ncategory_severity: {SECRET_COPY: low}\nzeroize_report_title: Vault")
	copyIs("--config mine.yaml", zeroize.NeedsReview)
	same(t, zeroize.Critical, findingsIn(t, "work")[1].Severity)
	copyIs("--config mine.yaml --mcp-required-for-advanced=false", zeroize.Likely)
	batch(t, 0, assembleWork+" --config mine.yaml --allow-open")
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.FinalReportFile), "# Vault\n")
}

func TestPoCResultsFromElsewhere(t *testing.T) {
	sample(t)
	uitest.Write(t, "theirs.json", `{"results": [
		{"finding_id": "ZA-0001", "compile_success": true, "exit_code": 0, "validation_result": "exploitable", "verified": false},
		{"finding_id": "ZA-0004", "compile_success": true, "exit_code": 1, "validation_result": "not_exploitable",
		  "verification": {"verified": true}}]}`)
	batch(t, 0, assembleWork+" --poc-results theirs.json")
	got := verdicts(t)
	same(
		t,
		[]string{"ZA-0001 high likely exploitable", "ZA-0004 low confirmed not_exploitable", "ZA-0005 high likely no_poc"},
		[]string{got[0], got[3], got[4]},
	)
	uitest.Contains(t, batch(t, 1, assembleWork+" --poc-results typo.json").Stderr, "typo.json: does not exist")

	remove(t, "work/poc")
	uitest.Contains(t, batch(t, 0, assembleWork+" --poc-results work/"+zeroize.FinalResultsFile).Stdout, "every finding is no_poc")
}

func TestFailOn(t *testing.T) {
	sample(t)
	uitest.Contains(t, batch(t, 4, assembleWork+" --allow-open --fail-on HIGH").Stderr, "3 findings are at or above high")
	if !exists("work/" + zeroize.SARIFFile) {
		t.Error("the files were not written")
	}
	uitest.Contains(t, batch(t, 1, assembleWork+" --allow-open --fail-on critical").Stderr, "3 gaps", "--allow-gaps")
	batch(t, 0, assembleWork+" --allow-open --fail-on critical --allow-gaps")

	for _, folder := range []string{zeroize.CompilerDir, zeroize.PoCDir} {
		remove(t, "work/"+folder)
	}
	uitest.Write(t, "work/"+zeroize.SourceFindingsFile, `{"status": "error", "message": "no parser", "findings": []}`)
	uitest.Contains(t, batch(t, 1, assembleWork+" --fail-on low").Stderr, "no part of the analysis succeeded")
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.FinalReportFile), "No findings, but no part", "Units analysed: 0 of 3.")
	remove(t, "work/"+zeroize.PreflightFile)
	remove(t, "work/"+zeroize.TUMapFile)
	uitest.Contains(t, batch(t, 1, assembleWork+" --fail-on low").Stderr, "no part of the analysis succeeded")
}

func TestWrongUsage(t *testing.T) {
	sample(t)
	for line, want := range map[string]string{
		"zeroize assemble":                     "workdir",
		assembleWork + " --mode draft":         "interim or final",
		assembleWork + " --fail-on dire":       "critical, high, medium or low",
		"zeroize preflight --languages c,go":   `languages has "go"`,
		"zeroize --opt-levels O0,O9":           `opt_levels has "O9"`,
		"zeroize --poc-categories secret_copz": `poc_categories has "SECRET_COPZ"`,
		"zeroize --enable-asm false":           "--enable-asm=false",
		"zeroize a b":                          "at most 1",
	} {
		uitest.Contains(t, batch(t, 2, line).Stderr, want)
	}
}

func TestBadInputKeepsEarlierWork(t *testing.T) {
	sample(t)
	batch(t, 0, assembleWork+" --jsonl", reject, accept)
	good := uitest.Tree(t, "work")
	for name, c := range map[string]struct{ text, want string }{
		zeroize.SourceFindingsFile: {"[{", "source-findings.json: is not valid JSON"},
		zeroize.FinalResultsFile:   {"{}", "poc_final_results.json: holds no results list"},
		zeroize.ConfigFile:         {"max_tus: many", "merged-config.yaml: line 1"},
		zeroize.StateFile:          {`{"format_version": 2}`, "newer auditdesk"},
	} {
		uitest.Write(t, "work/"+name, c.text)
		uitest.Contains(t, batch(t, 1, assembleWork).Stderr, c.want)
		want, got := maps.Clone(good), uitest.Tree(t, "work")
		want[name] = c.text
		delete(got, zeroize.ErrorReportFile)
		same(t, want, got)
		uitest.Write(t, "work/"+name, good[name])
	}
	batch(t, 0, assembleWork)
	same(t, good, uitest.Tree(t, "work"))

	remove(t, "work/"+zeroize.SourceFindingsFile)
	uitest.Contains(t, batch(t, 1, assembleWork).Stderr, "source-findings.json: does not exist", "zeroize analyze")
	uitest.Contains(t, uitest.Read(t, "work/"+zeroize.ErrorReportFile), "`../source-analysis/source-findings.json`")
	if batch(t, 1, "zeroize assemble --workdir typo"); exists("typo") {
		t.Error("a mistyped work directory was created")
	}
}

func TestAFinishedStageIsNotRedoneByAccident(t *testing.T) {
	sample(t)
	before := uitest.Tree(t, "work")
	uitest.Contains(t, batch(t, 1, "zeroize preflight project --workdir work").Stderr, "holds a run already")
	uitest.Contains(t, batch(t, 0, "zeroize work --dry-run --allow-open").Stdout, "final-report.md")
	same(t, before, uitest.Tree(t, "work"))
}

func TestOffer(t *testing.T) {
	sample(t)
	t.Setenv("TMPDIR", t.TempDir())
	uitest.Contains(t, batch(t, 0, "").Stdout, "No compile_commands.json or Cargo.toml here")
	uitest.Write(t, "Cargo.toml", "")
	uitest.Contains(t, batch(t, 0, "").Stdout, "Found Cargo.toml")
	if err := os.Chdir("work"); err != nil {
		t.Fatal(err)
	}
	uitest.Contains(t, batch(t, 0, "").Stdout, "This is a work directory, and its PoCs have run")
}
