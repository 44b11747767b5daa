package campaigns_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	pipeline "auditdesk/pipeline/campaigns"
	"auditdesk/pipeline/campaigns/campaigntest"
	"auditdesk/pipeline/shared/store"
	render "auditdesk/render/campaigns"
	"auditdesk/ui/app/flow"
	"auditdesk/ui/app/uitest"
	campaignsui "auditdesk/ui/campaigns"
)

const out = "audit_review/cross-audit"

func entry() flow.Entry { return campaignsui.Entry() }

// samples makes a copy of the demo the current folder.
func samples(t *testing.T) {
	t.Chdir(uitest.Copy(t, "demo", "campaigns"))
}

func batch(t *testing.T, status int, stdin string, args ...string) uitest.Result {
	t.Helper()
	result := uitest.Batch(t, stdin, append([]string{"campaigns"}, args...), entry())
	if result.Status != status {
		t.Fatalf("%v ends with %d, not %d:\n%s%s", args, result.Status, status, result.Stdout, result.Stderr)
	}
	return result
}

// reports returns the files of an output folder, apart from the decision log.
func reports(t *testing.T, dir string) map[string]string {
	return uitest.Tree(t, dir, store.LogName)
}

func move(t *testing.T, from, to string) {
	t.Helper()
	if err := os.Rename(from, to); err != nil {
		t.Fatal(err)
	}
}

// judged writes the answers to the demo's required pairs as a person might, without ids or hashes.
func judged(t *testing.T) {
	var log string
	for _, pair := range [][3]string{
		{"firm-a/H-02", "firm-b/FB-03", "merge"}, {"firm-b/FB-02", "scanner/S-01", "merge"},
		{"firm-a/M-01", "firm-b/FB-05", "related"}, {"firm-a/M-02", "scanner/S-02", "distinct"},
		{"contest/H-01", "firm-b/FB-01", "merge"}, {"contest/M-01", "firm-a/M-02", "merge"}, {"contest/M-02", "firm-b/FB-06", "merge"},
	} {
		log += fmt.Sprintf(`{"kind":"pair","subjects":[{"id":%q},{"id":%q}],"answer":%q}`+"\n", pair[0], pair[1], pair[2])
	}
	campaigntest.Write(t, out, map[string]string{store.LogName: log})
}

func TestBatchWritesOnlyOnceAnswered(t *testing.T) {
	samples(t)
	uitest.Contains(t, batch(t, 3, "").Stdout, "Is the list of 4 campaigns complete?", "firm-a/H-02")
	if _, err := os.Stat(out); err == nil {
		t.Error("an output folder was left behind")
	}
	batch(t, 3, "", "--yes")
	if files := reports(t, out); len(files) > 0 {
		t.Errorf("%d reports were written with questions open", len(files))
	}
	batch(t, 0, "", "--allow-open")
	uitest.Contains(t, reports(t, out)["AUDITOR_SCORECARD.md"], "**Provisional:** 8 pairs of findings are not yet reviewed")

	judged(t)
	uitest.Contains(t, batch(t, 0, "", "--yes", "--pot", "$1,000").Stdout, "12 unique issues from 20 findings in 4 campaigns.")
	// firm-a: 20 × 0.27 + 10 × 0.27 × 0.934 + 10 × 0.45 × 0.866 + 3 × 0.8 + 3 × 0.45 × 0.866 + 0.734 = 16.1219.
	// With firm-b's 18.465, contest's 14.7373 and scanner's 5.104, all points are 54.4282.
	uitest.Contains(
		t,
		reports(t, out)["AUDITOR_SCORECARD.md"],
		"| 2 | firm-a | 6 | 2 | 1 | 2 | 2 | 1 | 0 | 16.12 | $296.20 (29.62%) |",
		"**54.43**",
	)
	uitest.Contains(t, batch(t, 0, "").Stdout, "is up to date")
	uitest.Contains(t, batch(t, 0, "", "--pot=1000").Stdout, "is up to date")
}

func TestJSONL(t *testing.T) {
	samples(t)
	result := batch(t, 0, `{"answer":"complete"}`+"\n"+strings.Repeat(`{"answer":"distinct","note":"two fixes"}`+"\n", 8), "--jsonl")
	type line struct {
		Kind      string
		Files     []string
		Campaigns []struct {
			Name, Commit, Location string
			Confirmed              int
		}
	}
	var lines []line
	for text := range strings.Lines(result.Stdout) {
		var l line
		if err := json.Unmarshal([]byte(text), &l); err != nil {
			t.Fatalf("%v: %s", err, text)
		}
		lines = append(lines, l)
	}
	first, last := lines[0], lines[len(lines)-1]
	if got := fmt.Sprint(first.Kind, len(first.Campaigns), first.Campaigns[1]); got != "campaigns4 {firm-a 4f2a9c1 "+filepath.Join(
		"audit_review",
		"firm-a",
	)+" 6}" {
		t.Error(got)
	}
	if lines[4].Kind != "pair" || last.Kind != "done" ||
		!slices.ContainsFunc(last.Files, func(f string) bool { return strings.HasSuffix(f, "issues.json") }) {
		t.Errorf("%+v", lines)
	}
	uitest.Contains(t, reports(t, out)["dedup/DEDUP_RESULT_firm-a-H-02_firm-b-FB-03"], "firm-a/H-02|firm-b/FB-03|DISTINCT|two fixes")
}

func TestSameBytesAnywhere(t *testing.T) {
	samples(t)
	judged(t)
	batch(t, 0, "", "--yes")
	want := reports(t, out)
	log, err := os.ReadFile(filepath.Join(out, store.LogName))
	if err != nil {
		t.Fatal(err)
	}
	elsewhere := uitest.Copy(t, "demo", "campaigns")
	campaigntest.Write(t, elsewhere, map[string]string{out + "/" + store.LogName: string(log)})
	batch(t, 0, "", filepath.Join(elsewhere, "audit_review"))
	if diff := cmp.Diff(want, reports(t, filepath.Join(elsewhere, out))); diff != "" {
		t.Error(diff)
	}
}

func TestPathsLeadFromAnyOut(t *testing.T) {
	samples(t)
	move(t, "audit_review/scanner", "../scanner")
	campaigntest.Write(
		t,
		out,
		map[string]string{store.LogName: `{"kind":"campaign-path","subjects":[{"id":"../../../scanner"}],"answer":"add"}` + "\n"},
	)
	batch(t, 0, "", "--yes", "--allow-open")
	log, err := os.ReadFile(filepath.Join(out, store.LogName))
	if err != nil {
		t.Fatal(err)
	}
	far := filepath.Join(campaigntest.Dir(t), "far", "away")
	campaigntest.Write(t, far, map[string]string{store.LogName: string(log)})
	batch(t, 0, "", "--allow-open", "--out", far)
	hidden := cmpopts.IgnoreMapEntries(func(name, _ string) bool {
		return strings.HasPrefix(name, ".") || name == "PARSED_FINDINGS.md" || name == "ISSUE_MAPPING.sh"
	})
	if diff := cmp.Diff(reports(t, out), reports(t, far), hidden); diff != "" {
		t.Error(diff)
	}
	for _, name := range []string{"PARSED_FINDINGS.md", "ISSUE_MAPPING.sh"} {
		paths := regexp.MustCompile(`[^|]+/ISSUE\.md`).FindAllString(reports(t, far)[name], -1)
		for _, path := range paths {
			uitest.Read(t, filepath.Join(far, path))
		}
		if len(paths) != 20 {
			t.Errorf("%s leads to %d findings, not 20", name, len(paths))
		}
	}
	decisions, _, err := store.ReadLog(far)
	if err == nil {
		_, err = pipeline.Rebuild(t.Context(), far, model.Fold(decisions...))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestANamedPathWithoutACampaignIsPointedOut(t *testing.T) {
	samples(t)
	campaigntest.Write(t, "late", map[string]string{"notes.txt": ""})
	result := batch(t, 3, "", "audit_review", "late", "--jsonl")
	uitest.Contains(t, result.Stderr, "late: holds no campaign")
	uitest.Contains(t, result.Stdout, `"warnings":["late: holds no campaign`)
}

func TestOurOutputIsNeverACampaign(t *testing.T) {
	samples(t)
	campaigntest.Write(t, ".", map[string]string{"findings/notes.txt": ""})
	for _, want := range []string{"Wrote", "is up to date"} {
		uitest.Contains(t, batch(t, 0, "", "--yes", "--allow-open", "--out", ".").Stdout, want, "in 4 campaigns")
	}
	for _, want := range []string{"Wrote", "is up to date"} {
		paths, _ := filepath.Glob("audit_review/*")
		result := batch(t, 0, "", append(paths, "--yes", "--allow-open")...)
		if uitest.Contains(t, result.Stdout, want, "in 4 campaigns"); strings.Contains(result.Stderr, "Search") {
			t.Error(result.Stderr)
		}
		campaigntest.Write(t, out, map[string]string{"findings/notes.txt": ""})
	}
}

func TestBadInputKeepsTheReports(t *testing.T) {
	const result = "audit_review/firm-b/findings/FB-02/RESULT"
	samples(t)
	judged(t)
	batch(t, 0, "", "--yes")
	before := reports(t, out)
	campaigntest.Write(t, ".", map[string]string{"empty/notes.txt": "", "wrong.yaml": "uniqueness_decay: 2"})
	for want, args := range map[string][]string{
		"missing: does not exist":                  {"missing"},
		"empty: holds no campaign":                 {"empty"},
		"notes.txt: is empty":                      {"empty/notes.txt"},
		"only one campaign counts, firm-a":         {"audit_review/firm-a"},
		"pot is 0, but must be positive":           {"--pot", "0"},
		`"1.000" is not an amount`:                 {"--pot", "1.000"},
		"firm-a: is a campaign":                    {"--out", "audit_review/firm-a"},
		"lies among a campaign's findings":         {"--out", "audit_review/firm-a/findings/out"},
		"cannot be written":                        {"--out", "empty/notes.txt/reports"},
		"uniqueness_decay is 2, but must be above": {"--config", "wrong.yaml"},
	} {
		ended := uitest.Batch(t, "", append([]string{"campaigns", "--yes"}, args...), entry())
		if uitest.Contains(t, ended.Stderr, want); ended.Status == 0 {
			t.Errorf("%v succeeds", args)
		}
	}
	batch(t, 2, "", "--pot", "plenty")
	campaigntest.Write(t, ".", map[string]string{result: "FB-02|Confirmed|High|Severe|5|High|High|Summary"})
	uitest.Contains(
		t,
		batch(t, 1, "", "--yes", "--allow-open").Stderr,
		filepath.FromSlash(result)+`: has the unknown severity "Severe"`,
		"Use Critical, High",
	)
	if diff := cmp.Diff(before, reports(t, out)); diff != "" {
		t.Error(diff)
	}

	const newer = "version: 2\n"
	campaigntest.Write(t, out, map[string]string{campaigns.ManifestFile: newer})
	uitest.Contains(t, batch(t, 1, "", "--overwrite").Stderr, "written by a newer auditdesk")
	if reports(t, out)[campaigns.ManifestFile] != newer {
		t.Error("a newer version's file was replaced")
	}
}

func TestRebuild(t *testing.T) {
	samples(t)
	judged(t)
	campaigntest.Write(t, ".", map[string]string{"own.yaml": "severity_points: {critical: 50}"})
	batch(t, 0, "", "--yes", "--pot", "5000", "--merge-similar", "--config", "own.yaml")
	t.Chdir(filepath.Dir(out))
	log, _, err := store.ReadLog("cross-audit")
	if err != nil {
		t.Fatal(err)
	}
	rebuilt, err := pipeline.Rebuild(t.Context(), "cross-audit", model.Fold(log...))
	if err != nil {
		t.Fatal(err)
	}
	files, err := render.Files(rebuilt.Result, rebuilt.Grouping)
	written := reports(t, "cross-audit")
	for _, file := range files {
		if diff := cmp.Diff(written[file.Path], string(file.Data)); diff != "" {
			t.Errorf("%s: %s", file.Path, diff)
		}
	}
	if err != nil || rebuilt.Result.Rules.Pot != campaigns.Cents(500000) {
		t.Error(err, rebuilt.Result.Rules)
	}
	campaigntest.Campaign(t, "late", "A late finding")
	later, err := pipeline.Rebuild(t.Context(), "cross-audit", model.Fold(log...))
	if err != nil || len(later.Result.Issues) != len(rebuilt.Result.Issues)+1 {
		t.Errorf("a late campaign does not add its issue: %v", err)
	}
}

// randomCampaigns draws signals from so few values that merges, rivals and chains are common.
func randomCampaigns(t *testing.T, random *rand.Rand, dir string) (paths, keys []string) {
	for c := range 2 + random.IntN(4) {
		name := fmt.Sprint("c", c)
		files := map[string]string{"STATE.md": ""}
		for f := range random.IntN(5) {
			files[fmt.Sprintf("findings/F%d/ISSUE.md", f)] = fmt.Sprintf(
				"# Title %d\n**Severity:** %s\n**File:** Pool.sol\n**Function:** fn%d\n"+
					"**Root Cause Variable:** amount%d\n**Bug Type:** %s\n**Finding Score:** %d/5\n",
				random.IntN(
					3,
				),
				model.Severities()[random.IntN(5)],
				random.IntN(2),
				random.IntN(2),
				[]string{"DoS", "overflow"}[random.IntN(2)],
				random.IntN(6),
			)
			keys = append(keys, fmt.Sprintf("%s/F%d", name, f))
		}
		paths = append(paths, filepath.Join(dir, "audit_review", name))
		campaigntest.Write(t, paths[c], files)
	}
	return paths, keys
}

func TestRandomReviewsLoseNothingInAnyOrder(t *testing.T) {
	for seed := range uint64(12) {
		random, dir := rand.New(rand.NewPCG(seed, 2)), campaigntest.Dir(t)
		paths, keys := randomCampaigns(t, random, dir)
		var answers string
		for range random.IntN(12) {
			answers += fmt.Sprintf(`{"answer":%q}`+"\n", []string{"merge", "related", "distinct", "skip"}[random.IntN(4)])
		}
		batch(t, 0, answers, append(paths, "--jsonl", "--yes", "--allow-open")...)
		written := reports(t, filepath.Join(dir, out))
		var result struct {
			Issues []struct{ Findings []string }
		}
		if err := json.Unmarshal([]byte(written["issues.json"]), &result); err != nil {
			t.Fatal(err)
		}
		var placed []string
		for _, issue := range result.Issues {
			placed = append(placed, issue.Findings...)
		}
		if slices.Sort(placed); !slices.Equal(placed, keys) {
			t.Fatalf("seed %d: the issues hold %v, not %v", seed, placed, keys)
		}
		random.Shuffle(len(paths), func(i, j int) { paths[i], paths[j] = paths[j], paths[i] })
		batch(t, 0, "", append(paths, "--allow-open")...)
		if diff := cmp.Diff(written, reports(t, filepath.Join(dir, out))); diff != "" {
			t.Fatalf("seed %d: the replay differs: %s", seed, diff)
		}
	}
}
