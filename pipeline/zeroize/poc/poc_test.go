package poc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/zeroize"
	"auditdesk/pipeline/zeroize/poc/harness"
	"auditdesk/pipeline/zeroize/sandbox/sandboxtest"
	"auditdesk/pipeline/zeroize/toolchain/clang/clangtest"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func request(t *testing.T, findings ...zeroize.Finding) Request {
	t.Helper()
	clangtest.Find(t)
	sandboxtest.Need(t)
	for i := range findings {
		findings[i].ID = fmt.Sprintf("ZA-%04d", i+1)
	}
	config := configs.Default()
	// No verdict may depend on the speed of the machine.
	config.PoCs.TimeoutSeconds, config.PoCs.BuildTimeoutSeconds = 600, 3600
	return Request{Workdir: t.TempDir(), Findings: findings, Config: config, Now: func() time.Time { return time.Unix(0, 0) }}
}

// fullRun is set in CI. Each PoC takes a dozen runs of clang, so elsewhere only a few stand for the rest.
var fullRun = os.Getenv("CI") != ""

// few returns the first cases, or all in a full run.
func few[T any](cases []T, n int) []T {
	if fullRun {
		return cases
	}
	return cases[:n]
}

func onlyInFullRun(t *testing.T) {
	if !fullRun {
		t.Skip("it builds many programs; set CI=1")
	}
}

// inProject sets a request in a copy of the sample project, under a name that make and the shell would like to act on.
func inProject(t *testing.T, r Request, flags ...string) Request {
	t.Helper()
	r.Repo = filepath.Join(t.TempDir(), "it's $(touch run) `x` #%")
	if err := os.CopyFS(r.Repo, os.DirFS("../../../testdata/pocs/project")); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"faults.c", "faults.cpp", "awkward.c", "undefined.c", "support.c"} {
		r.Units = append(r.Units, unit(r.Repo, name, flags...))
	}
	return r
}

func unit(repo, name string, flags ...string) zeroize.Unit {
	return zeroize.Unit{File: filepath.Join(repo, name), Directory: repo, Arguments: append([]string{"cc"}, flags...), Hash: name}
}

// compilers are gcc and each clang.
func compilers(t *testing.T) []string {
	t.Helper()
	clangtest.Need(t, "gcc")
	names := []string{"gcc"}
	for _, compiler := range clangtest.All(t) {
		names = append(names, filepath.Base(compiler.Path))
	}
	return names
}

// builtBy gives every unit this compiler, with its flags. A clang makes the twins too.
func builtBy(r Request, command string) Request {
	words := strings.Fields(command)
	for i, u := range r.Units {
		r.Units[i].Arguments = slices.Concat(words, u.Arguments[1:])
	}
	if strings.HasPrefix(words[0], "clang") {
		r.Config.Analysis.Clang = words[0]
	}
	return r
}

func finding(category zeroize.Category, file, function, variable string) zeroize.Finding {
	return zeroize.Finding{
		Category: category, Location: zeroize.Location{File: file},
		Object: zeroize.Variable{Name: variable}, Trace: zeroize.Trace{Function: function},
	}
}

// finish runs what is left to do, and returns the results as assembly reads them.
func finish(t *testing.T, r Request, decisions ...model.Decision) []zeroize.PoCEntry {
	t.Helper()
	plan := must(NewPlan(r, model.Fold(decisions...)))
	if err := errors.Join(plan.run(t.Context(), plan.Jobs, func(model.Progress) {}), plan.Finish()); err != nil {
		t.Fatal(err)
	}
	if left := must(NewPlan(r, model.Fold(decisions...))).Jobs; len(left) > 0 {
		t.Errorf("%d jobs are left, the first for %s", len(left), left[0].Finding.ID)
	}
	return must(r.dir().PoCs(r.Folder(), "")).Entries
}

func expect(t *testing.T, e zeroize.PoCEntry, result zeroize.Result, verified bool, words string) {
	t.Helper()
	said := e.Verification.Notes + "\n" + e.Output
	if e.Result != result || e.Verification.Verified != verified || !strings.Contains(said, words) {
		t.Errorf("%s (%s) is %s, verified %v; want %s, %v, %q:\n%s",
			e.FindingID, e.Manifest.TargetFunction, e.Result, e.Verification.Verified, result, verified, words, said)
	}
}

func TestFaultyAndFixedCodeAreToldApart(t *testing.T) {
	samples := []struct {
		zeroize.Finding
		// trusted is set where an exit 1 on the fixed code may lower a severity with nobody asked.
		trusted bool
	}{
		{finding(zeroize.MissingSourceZeroize, "faults.c", "missing", "key"), true},
		{finding(zeroize.OptimizedAwayZeroize, "faults.c", "optimised", "key"), false},
		{finding(zeroize.OptimizedAwayZeroize, "faults.c", "release", "session"), false},
		{finding(zeroize.MissingOnErrorPath, "faults.c", "error_path", "key"), false},
		{finding(zeroize.PartialWipe, "faults.c", "partial", "key"), false},
		{finding(zeroize.MissingSourceZeroize, "faults.c", "ring_release", "ring->secret"), true},
		{finding(zeroize.MissingSourceZeroize, "faults.c", "beside_a_copy", "key"), false},
		{finding(zeroize.RegisterSpill, "faults.c", "spilled", "key"), false},
		{finding(zeroize.MissingSourceZeroize, "faults.cpp", "~Signer", "secret"), true},
		{finding(zeroize.OptimizedAwayZeroize, "faults.cpp", "sign", "key"), false},
		{finding(zeroize.MissingSourceZeroize, "faults.cpp", "expand", "key"), true},
	}
	t.Parallel()
	samples = few(samples, 2)
	for _, compiler := range compilers(t) {
		for _, flag := range []string{"-DFAULTY", "-DFIXED"} {
			t.Run(compiler+flag, func(t *testing.T) {
				t.Parallel()
				var findings []zeroize.Finding
				for _, s := range samples {
					findings = append(findings, s.Finding)
				}
				r := builtBy(inProject(t, request(t, findings...), flag), compiler)
				r.Config.PoCs.Tries = 24
				entries := finish(t, r)
				for i, s := range samples {
					if flag == "-DFIXED" {
						expect(t, entries[i], zeroize.NotExploitable, s.trusted, "")
					} else {
						expect(t, entries[i], zeroize.Exploitable, true, "")
					}
				}
			})
		}
	}
}

func TestAWipeThatIsKeptByLuckNeedsNoReview(t *testing.T) {
	onlyInFullRun(t)
	t.Parallel()
	f := finding(zeroize.OptimizedAwayZeroize, "faults.c", "lucky", "key")
	f.Severity, f.CompilerEvidence = zeroize.Low, &zeroize.CompilerEvidence{DiffSummary: "At O2 the wipe is still there"}
	expect(t, finish(t, inProject(t, request(t, f)))[0], zeroize.NotExploitable, true, "as the finding says")
}

func TestTroubleIsReportedAndTheRunGoesOn(t *testing.T) {
	t.Parallel()
	cases := []struct {
		function string
		result   zeroize.Result
		words    string
	}{
		{"crashes", zeroize.Inconclusive, "crashed: Segmentation fault"},
		{"exits", zeroize.Inconclusive, "exited with 0 in place of returning"},
		{"unlinked", zeroize.Inconclusive, "let elsewhere write to the object"},
		{"writes", zeroize.Exploitable, "tried to write to "},
		{"constant", zeroize.Inconclusive, "held no secret"},
		{"unheard_of", zeroize.NoPoC, "no function unheard_of"},
	}
	cases = few(cases, 1)
	var findings []zeroize.Finding
	for _, c := range cases {
		findings = append(findings, finding(zeroize.MissingSourceZeroize, "awkward.c", c.function, "key"))
	}
	outside := t.TempDir()
	r := inProject(t, request(t, findings...), `-DOUTSIDE="`+outside+`"`)
	entries := finish(t, r)
	for i, c := range cases {
		expect(t, entries[i], c.result, false, c.words)
	}
	if left := must(os.ReadDir(outside)); len(left) > 0 {
		t.Errorf("a PoC wrote %v", left)
	}
}

func TestAPoCReadsTheProjectAndNoOtherFile(t *testing.T) {
	t.Parallel()
	top := t.TempDir()
	const body = `(const unsigned char *s) { unsigned char key[32]; __builtin_memcpy(key, s, SIZE); %s }` + "\n"
	const head = "#include <stdio.h>\n#include <generated.h>\nvoid f"
	show := func(file string) string {
		return `{ char line[64] = ""; FILE *in = fopen("` + top + file + `", "r"); if (in) fputs(fgets(line, 64, in), stderr); }`
	}
	err := os.CopyFS(top, fstest.MapFS{
		"note": {Data: []byte("PRIVATE")}, "p/data": {Data: []byte("OF THE PROJECT")},
		"build/generated.h": {Data: []byte("#define SIZE 32\n")},
		"p/opens.c":         {Data: fmt.Appendf(nil, head+body, show("/p/data")+show("/note"))},
		"p/embeds.c":        {Data: fmt.Appendf(nil, head+body, `__asm__(".data; .incbin \"`+top+`/note\"; .text");`)},
	})
	if err != nil {
		t.Fatal(err)
	}
	r := request(t,
		finding(zeroize.MissingSourceZeroize, "opens.c", "f", "key"),
		finding(zeroize.MissingSourceZeroize, "embeds.c", "f", "key"))
	r.Repo = top + "/p"
	for _, name := range []string{"opens.c", "embeds.c"} {
		r.Units = append(r.Units, unit(r.Repo, name, "-I..", "-I../build"))
	}
	entries := finish(t, r)
	expect(t, entries[0], zeroize.Exploitable, true, "OF THE PROJECT")
	expect(t, entries[1], zeroize.CompileFailure, false, "incbin")
	if strings.Contains(entries[0].Output+entries[1].Output, "PRIVATE") {
		t.Errorf("the other file is in the results: %+v", entries)
	}
}

func TestAHangIsStoppedAndTheRunGoesOn(t *testing.T) {
	onlyInFullRun(t)
	t.Parallel()
	r := inProject(t, request(t,
		finding(zeroize.MissingSourceZeroize, "awkward.c", "hangs", "key"),
		finding(zeroize.MissingSourceZeroize, "awkward.c", "unheard_of", "key"),
	), `-DOUTSIDE=""`)
	r.Config.PoCs.TimeoutSeconds = 2
	entries := finish(t, r)
	expect(t, entries[0], zeroize.Inconclusive, false, "time limit")
	expect(t, entries[1], zeroize.NoPoC, false, "no function unheard_of")
}

func TestStubsStandInForNothingThatMightWipe(t *testing.T) {
	t.Parallel()
	const missing = zeroize.MissingSourceZeroize
	cases := []struct {
		category zeroize.Category
		function string
		result   zeroize.Result
		words    string
	}{
		{zeroize.OptimizedAwayZeroize, "fetched", zeroize.Exploitable, "nothing defines: fetch, use"},
		{missing, "fetched_and_finished", zeroize.Inconclusive, "let finish write to the object"},
		{missing, "fetched_and_wiped", zeroize.NotExploitable, ""},
		{missing, "only_used", zeroize.Exploitable, "nothing defines: use"},
		{missing, "fetched_whole", zeroize.Exploitable, ""},
		{zeroize.MissingOnErrorPath, "rejected", zeroize.Exploitable, ""},
		{missing, "only_finished", zeroize.Inconclusive, "let finish write to the object"},
		{missing, "finished_in_place", zeroize.Inconclusive, "let transform write to the object"},
		{missing, "finished_by_a_member", zeroize.Inconclusive, "called end_job, which no unit"},
		{missing, "wiped_through_const", zeroize.Inconclusive, "called forget_bytes, which no unit"},
	}
	cases = few(cases, 1)
	for _, compiler := range clangtest.All(t) {
		t.Run(fmt.Sprint(compiler.Major), func(t *testing.T) {
			t.Parallel()
			var findings []zeroize.Finding
			for _, c := range cases {
				findings = append(findings, finding(c.category, "undefined.c", c.function, "key"))
			}
			r := inProject(t, request(t, findings...))
			r.Config.Analysis.Clang, r.Config.PoCs.Libraries = compiler.Path, nil
			entries := finish(t, r)
			for i, c := range cases {
				expect(t, entries[i], c.result, c.result != zeroize.Inconclusive, c.words)
			}
		})
	}
}

func TestCancelResumeAndSetup(t *testing.T) {
	onlyInFullRun(t)
	t.Parallel()
	r := inProject(t, request(t,
		finding(zeroize.MissingSourceZeroize, "awkward.c", "guarded", "key"),
		finding(zeroize.PartialWipe, "faults.c", "partial", "key"),
		finding(zeroize.SecretCopy, "faults.c", "beside_a_copy", "copy"),
	), `-DOUTSIDE=""`)
	r.Config.Zeroize.PoCCategories = configs.Categories("MISSING_SOURCE_ZEROIZE", "SECRET_COPY")
	plan := must(NewPlan(r, model.Answers{}))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := plan.run(ctx, plan.Jobs, func(p model.Progress) {
		if p.Done == 1 {
			cancel()
		}
	})
	left := must(NewPlan(r, model.Answers{})).Jobs
	if !errors.Is(err, context.Canceled) || len(left) != 1 || left[0].Finding.ID != "ZA-0003" {
		t.Fatalf("the cancelled run gave %v and left %d jobs", err, len(left))
	}
	entries := finish(t, r)
	expect(t, entries[0], zeroize.Inconclusive, false, "held no secret")
	expect(t, entries[1], zeroize.Exploitable, true, "")

	job, _ := plan.Editable("ZA-0001")
	complaint := must(plan.trySetup(t.Context(), job, harness.Setup{Statements: "sead[0] = 1;"}))
	if !strings.Contains(complaint, "sead") {
		t.Errorf("a misspelt name drew %q", complaint)
	}
	edit := must(job.EditSetup(harness.Setup{Statements: `memcpy(seed, "vault-v1", 8);`}))
	expect(t, finish(t, r, edit)[0], zeroize.Exploitable, true, "")
	if undone := must(NewPlan(r, model.Answers{})).Jobs; len(undone) != 1 {
		t.Errorf("without the edit, %d jobs are due", len(undone))
	}
}

func TestRegressionTestFailsUntilTheFix(t *testing.T) {
	onlyInFullRun(t)
	t.Parallel()
	r := inProject(t, request(t, finding(zeroize.OptimizedAwayZeroize, "faults.c", "optimised", "key")),
		"-DTEXT=$(shell touch run)'\n`touch run`")
	r.Findings[0].Location.File, r.Findings[0].TUHash = "*/ #error\n", "faults.c"
	r.Config.Zeroize.EnableRuntimeTests, r.Config.Zeroize.PoCOutputDir = true, t.TempDir()
	expect(t, finish(t, r)[0], zeroize.Exploitable, true, "")
	runMake := func(dir string, args ...string) (string, error) {
		out, err := exec.CommandContext(t.Context(), "make", append([]string{"-s", "-C", dir}, args...)...).CombinedOutput()
		return string(out), err
	}
	if out, err := runMake(r.Folder(), "run-all"); err != nil || !strings.Contains(out, "exit 0") {
		t.Errorf("make run-all: %v\n%s", err, out)
	}
	tests := r.dir().Join(zeroize.TestsDir)
	if out, err := runMake(tests); err == nil || !strings.Contains(out, "still in memory") {
		t.Errorf("before the fix: %v\n%s", err, out)
	}
	fixed := t.TempDir()
	header := append([]byte("#define FIXED\n"), must(os.ReadFile(r.Repo+"/support.h"))...)
	if err := errors.Join(os.CopyFS(fixed, os.DirFS(r.Repo)), os.WriteFile(fixed+"/support.h", header, 0o600)); err != nil {
		t.Fatal(err)
	}
	if out, err := runMake(tests, "ROOT="+fixed); err != nil {
		t.Errorf("after the fix: %v\n%s", err, out)
	}
	for _, dir := range []string{r.Repo, r.Folder(), tests} {
		if _, err := os.Stat(dir + "/run"); err == nil {
			t.Errorf("text was run as a command in %s", dir)
		}
	}
}

func TestThePluginsManifest(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("cargo"); err != nil && os.Getenv("CI") == "" {
		t.Skip(err)
	}
	r := request(t, slices.Repeat([]zeroize.Finding{finding(zeroize.MissingSourceZeroize, "load.c", "load", "key")}, 8)...)
	r.Findings = few(r.Findings, 6)
	if err := os.CopyFS(r.Workdir, os.DirFS("../../../testdata/pocs/plugin")); err != nil {
		t.Fatal(err)
	}
	before := must(os.ReadFile(r.dir().Join(zeroize.ManifestFile)))
	entries := finish(t, r)
	expect(t, entries[0], zeroize.Exploitable, true, "no control run")
	expect(t, entries[1], zeroize.Exploitable, false, "does not call load")
	expect(t, entries[2], zeroize.CompileFailure, false, "No rule to make target")
	expect(t, entries[3], zeroize.NoPoC, false, "not a plain name")
	expect(t, entries[4], zeroize.NoPoC, false, "no probe for Rust")
	expect(t, entries[5], zeroize.Exploitable, true, "1 passed")
	if fullRun {
		expect(t, entries[6], zeroize.NotExploitable, false, "Secret was wiped")
		expect(t, entries[7], zeroize.Inconclusive, false, "exited with 101")
	}
	if after := must(os.ReadFile(r.dir().Join(zeroize.ManifestFile))); string(after) != string(before) || r.dir().Has("poc/poc_left") {
		t.Error("the plugin's folder was changed")
	}
}

func TestOnlyAPoCThatTheMachineCouldNotRunIsTriedAgain(t *testing.T) {
	for stored, again := range map[string]bool{
		`"output": "no sandbox", "retry": true`:      true,
		`"output": "cannot be run here: no sandbox"`: true, // As the first release wrote it.
		`"output": "the manifest gives none"`:        false,
	} {
		f := finding(zeroize.MissingSourceZeroize, "load.c", "load", "key")
		f.ID = "ZA-0001"
		r := Request{Workdir: t.TempDir(), Findings: []zeroize.Finding{f}, Config: configs.Default()}
		results := `{"results": [{"finding_id": "ZA-0001", "validation_result": "no_poc", ` + stored + `}]}`
		err := os.CopyFS(r.Workdir, os.DirFS("../../../testdata/pocs/plugin"))
		if err := errors.Join(err, r.dir().Write(model.File{Path: zeroize.ValidationFile, Data: []byte(results)})); err != nil {
			t.Fatal(err)
		}
		if jobs := must(NewPlan(r, model.Answers{})).Jobs; (len(jobs) == 1) != again {
			t.Errorf("after %s, %d jobs are due", stored, len(jobs))
		}
	}
}

func TestConsentIsNotTakenFromTheLog(t *testing.T) {
	plan := &Plan{Jobs: []Job{{Target: harness.Target{Name: "one"}}}}
	var theirs, ours Consent
	q := theirs.Questions(plan, model.Answers{})[0]
	log := model.Fold(theirs.Decide(q, AnswerRun, ""))
	if q.Required || q.Default != "" || !theirs.Given(plan, log) || theirs.Given(plan, model.Answers{}) {
		t.Errorf("consent does not follow the answer to %+v", q)
	}
	if ours.Given(plan, log) || !ours.Questions(plan, log)[0].Open() {
		t.Error("someone else's log was enough")
	}
	if declined := model.Fold(q.Decide(AnswerDecline, "")); ours.Questions(plan, declined)[0].Open() || ours.Given(plan, declined) {
		t.Error("a refusal does not replay")
	}
	plan.Jobs[0].Target.Setup.Statements = "abort();"
	if theirs.Given(plan, log) {
		t.Error("consent covers code that was not shown")
	}
}
