package assess_test

import (
	"fmt"
	"strings"
	"testing"
)

const (
	mutated = `"mutation_not_run_cap": null, "test_pressure": {"mutation_run": true, `
	batch   = "payouts/settlement/batch.py"
)

// doc is a patch that leaves one doc, which lies unless the fields say otherwise.
func doc(fields string) string {
	return `{"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 180, "code_churn_in_window": 1, "ratio": 2.1,
		"subject_code_count": 32, "confidence": "high"` + fields + `}]}}`
}

// The sample scores 4.5: layers 2 and 5 are Present, 4 and 7 Missing, and the other five Partial.
// Each case changes the sample in one way. The first shows the other side of most conditions.
func TestConditionalContent(t *testing.T) {
	t.Parallel()
	for name, c := range map[string][]string{
		"as it is": {`{}`, "**Score: 4.5 / 8 - Basic** - a readiness snapshot", "_Note: Mutation testing was not run.", "!costs nothing here",
			"- **Measured at commit:** `7d41c09be2a3` (2026-09-11)\n", "**Churn window:** last 12mo", "!churn means nothing", "p95 71.2, maximum 212",
			"worst function ccn 38 (`settle`), 47 commits in the window", "Every file and every top-level subtree fits", "**Heatmap key:**",
			"No hatching visible - mutation analysis was not run.", "!Diagonal lines", "Coverage data: `coverage.xml` (Cobertura)",
			"| `payouts/bank/transfer.py` | Medium | No covering test | Add tests |", "!see also", "!Declined tools", "!raw source", "No link is broken",
			"!named as an index", "what is missing is a map", "`payouts/bank/README.md` qualifies (412 days stale, 38 subject commits)", "!No doc qualifies",
			"1 graduated, 1 regressed, 1 new and 3 persistent", "file-total ccn +26, lines +148, commits -3", "!first snapshot", "!withheld",
			"| 1 | Dead-but-present | `payouts/bank/transfer.py`: `retry_delay` (unused function) |", "!Stale hub doc", "!Green-but-hollow",
			"`payouts/settlement` holds 2 of the top 5 hotspots", "!are tied", "!leave out", "!no longer exist", "!Configuration hid", "!unreliable",
			"Since the last run, 1 file left the top ten hotspots, 1 entered and 1 got worse."},
		"no git":           {`{"measured_commit": {"available": false, "reason": "no git in /home/a/payouts"}}`, "!Measured at commit", "not assessed: no git in …/payouts", "!/home/"},
		"dirty":            {`{"measured_commit": {"dirty": true}}`, "(2026-09-11) - **working tree had uncommitted changes; figures include un-committed edits**\n"},
		"dirty and behind": {`{"measured_commit": {"dirty": true, "behind": 2}}`, "edits** - **HEAD was 2 commit(s) behind `origin/main`; absolute"},
		"shallow":          {`{"churn_degenerate": true}`, "churn means nothing", "No doc qualifies, because the history"},
		"no code":          {`{"stats_summary": {"files_scored": 0}}`, "No code was scored", "!Files scored", "!Keyhole budget", "No hatching visible"},
		"failed stats":     {`{"stats_summary": {"available": false, "reason": "lizard crashed"}}`, "Complexity was not assessed: lizard crashed", "!No code was scored"},
		"bare hotspot":     {`{"stats_summary": {"top_hotspots": [{"path": "a.py", "loc": 1, "ccn": 3.0, "max_fn_ccn": null, "commits": null}]}}`, "1 line, file-total ccn 3, no breakdown by function\n"},
		"no budget":        {`{"stats_summary": {"est_tokens": {"budget": null}}}`, "!Keyhole budget"},
		"over budget": {`{"stats_summary": {"est_tokens": {"budget": {"files_over_budget": 1, "subtrees_over_budget": 2, "over_budget_subtrees": [{"path": "gen", "est_tokens": 250000}]}}}}`,
			"1 file and 2 top-level subtrees exceed it: `gen` (250,000 tokens)"},
		"only a mutation config": {`{"mutation_not_run_cap": null, "test_pressure": {"mutation_config_present": true}}`, "No hatching visible", "_Note: Mutation"},
		"survivors": {`{` + mutated + `"per_file": [{"file": "a.py", "survived": 31, "total": 100}], "survivor_density": {"overall": 0.31},
			"survivor_clusters": [{"file": "` + batch + `"}]}}`, "Diagonal lines", "!No hatching visible", "!_Note: Mutation", "Green-but-hollow", "mutation score is 69%", "see also the layer 6 lying signal"},
		"survivors at the limit": {`{` + mutated + `"per_file": [{"file": "a.py", "survived": 30, "total": 100}], "survivor_density": {"overall": 0.3},
			"survivor_clusters": [{"file": "a.py"}]}}`, "no file passed the threshold", "!Green-but-hollow", "**Score: 5.0 / 8"},
		"no totals":       {`{` + mutated + `"per_file": [{"file": "a.py", "survived": 9, "total": null}], "survivor_clusters": [{"file": "a.py"}]}}`, "totals per file are unknown", "!Green-but-hollow"},
		"no focus":        {`{"test_focus": {"entries": []}, "decline_disclosures": ["mutmut was declined on 2026-09-01"]}`, "!Where to focus", "!Coverage data", "**Declined tools**\n\n- mutmut was declined on 2026-09-01\n"},
		"failed focus":    {`{"test_focus": {"available": false}}`, "!Where to focus"},
		"unknown focus":   {`{"test_focus": {"entries": [{"path": "a.py", "risk_band": "dire", "test_signal": "unknown_no_coverage", "suggested_action": "pray"}]}}`, "| `a.py` | dire | Unknown (no coverage) | pray |"},
		"untrusted":       {`{"derived_findings": [{"name": "untrusted_hotspot", "paths": ["` + batch + `"]}]}`, "see also the `untrusted_hotspot` finding"},
		"lcov":            {`{"coverage_report": {"source": "lcov.info", "format": "lcov"}}`, "Coverage data: `lcov.info` (lcov)"},
		"no coverage":     {`{"coverage_report": {"available": false}}`, "Coverage data: none found - test signals are heuristic-only."},
		"broken coverage": {`{"coverage_report": {"parsed": false}}`, "was found but is unreadable", "!(Cobertura)"},
		"no docs":         {`{"doc_graph": {"doc_count": 0, "curated_doc_count": 0}}`, "#### Doc navigability\n\nThe repository has no docs.\n\n####"},
		"failed docs":     {`{"doc_graph": {"available": false, "reason": "timed out"}, "doc_staleness": {"available": false}}`, "not assessed: timed out", "!Links reach", "!No doc qualifies"},
		"good docs":       {`{"doc_graph": {"reachability_pct": 0.8, "orphans": []}}`, "There is no orphan", "!missing is a map", "trusting docs rather than finding them"},
		"doubted doc":     {doc(`, "subject_code_count": 33`), "they lack a map, though `payouts/bank/README.md` and `a.md` may be out of date.", "!rather than trusting"},
		"doubted, linked": {`{"doc_graph": {"reachability_pct": 1}, "doc_staleness": {"docs": []}}`, "no trouble, but `payouts/bank/README.md` may be out of date."},
		"trusted docs":    {`{"derived_findings": [], "doc_staleness": {"docs": []}}`, "finding docs rather than trusting them"},
		"docs of no age":  {`{"derived_findings": [], "doc_staleness": {"available": false}}`, "they lack a map; whether they are current was not assessed"},
		"failed scans": {`{"coverage_report": {"available": false, "reason": "timed out"}, "agent_ops": {"available": false, "reason": "unreadable"}}`,
			"Coverage data was not assessed: timed out.", "!none found - test signals", "agents were not assessed: unreadable"},
		"templates last": {`{"doc_graph": {"orphans": [".github/ISSUE_TEMPLATE/bug.md", "a.md", "b.md", "c.md"]}}`, "`a.md`, `b.md`, `c.md` and 1 more"},
		"links":          {`{"doc_graph": {"dangling_links": 1, "broken_links": [{"from": "a.md", "target": "b.md"}], "moc_named_but_not_wired": ["index.md"]}}`, "1 link is broken: `b.md` in `a.md`", "`index.md` is named as an index page"},
		"raw trees": {`{"doc_graph": {"excluded_raw_trees": [{"path": "raw", "file_count": 90}], "raw_source_doc_count": 90, "raw_source_orphan_rate": 0.5, "raw_source_broken_links": 1}}`,
			"`raw` (90 files)", "90 docs, an orphan rate of 50% and 1 broken link."},
		"just lying":      {doc(``), "`a.md` qualifies (180 days stale, 1 subject commit)"},
		"recent doc":      {doc(`, "last_commit_days": 179`), "No doc qualifies."},
		"ratio of two":    {doc(`, "ratio": 2`), "No doc qualifies."},
		"low confidence":  {doc(`, "confidence": "low"`), "No doc qualifies."},
		"wide subject":    {doc(`, "subject_code_count": 33`), "is only worth a look"},
		"source is newer": {doc(`, "last_commit_days": 1, "provenance": {"source_newer": true}`), "generated from a source that is now newer"},
		"source is older": {doc(`, "provenance": {"source_newer": false}`), "No doc qualifies."},
		"first run":       {`{"prior_stats_exists": false}`, "first snapshot", "!graduated", "!Since the last run"},
		"unreliable":      {`{"diff_reliable": false, "diff_version_note": "lizard changed"}`, "withheld: “lizard changed”.", "!starts anew", "!graduated", "!Since the last run"},
		"trend reset":     {`{"diff_reliable": false, "diff_trend_reset": true}`, "The trend starts anew"},
		"no signals":      {`{"dead_code": {"candidates": []}}`, "!Lying Signals"},
		"stale hub":       {`{"stale_hubs": [{"path": "a.md", "ratio": 3, "confidence": "high", "last_commit_days": 9, "code_churn_in_window": 3}]}`, "| 0 | Stale hub doc | `a.md`: unchanged for 9 days, 3 commits"},
		"hub of no age":   {`{"stale_hubs": [{"path": "a.md", "ratio": 3, "confidence": "high", "code_churn_in_window": 3}]}`, "`a.md`: 3 commits"},
		"second hub":      {`{"stale_hubs": [{"path": "a.md", "ratio": 9, "confidence": "low"}, {"path": "b.md", "ratio": 9, "confidence": "high"}]}`, "!Stale hub doc"},
		"calm hub":        {`{"stale_hubs": [{"path": "a.md", "ratio": 2, "confidence": "high"}]}`, "!Stale hub doc"},
		"findings note": {`{"excluded_by_config": {"count": 1}, "accretion_ratchet": {"reliable": false}, "promissory_markers": {"aging_reliable": false},
			"attention": [{"path": "Makefile", "findings": ["x"], "score": 1}, {"path": "old.py", "findings": ["x"], "score": 1}]}`,
			"top 2 rows are tied", "`old.py` no longer exists", "Configuration hid 1 more path.", "figures on growth", "ages of markers are unreliable", "!outlived"},
		"knowledge base": {`{"archetype": {"archetype": "knowledge-base", "na_layers": [2, 3, 4, 5, 6, 7], "denominator": 3}}`,
			"**Score: 1.5 / 3 - Knowledge Base · Basic (3 applicable layers)**", "costs nothing here", "| write | N/A | The repository has no code for this layer to govern. | - |", "!Layer 4 is"},
		"layer 0 is N/A": {`{"archetype": {"na_layers": [0]}, "prescribed_actions": [], "broken_instruction_refs": [{"path": "a.md"}]}`, "!mend the broken references"},
		"a long file":    {`{"stats_summary": {"loc": {"p95": 799, "max": 2000}}}`, "maximum 2,000 lines. That is the High level, which starts at a file of 2,000 lines."},
		"two rows alike": {prescribe("a", "bank/transfer.py", "api/webhooks.py"), "Row 2: the same holds for `payouts/api/webhooks.py`. Row 3: layer 4"},
		"hostile text": {`{"prescribed_actions": [{"rank": 1, "path": "Makefile", "findings": ["new_kind"],
			"action": "a | b\n</details>\u001b[2J ## Cross-Layer Findings (Keyhole Readiness) null"}]}`, `| 1 | a \| b &lt;/details>\[2J null: `, "!\x1b"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := sample(t)
			r.patch(c[0])
			holds(t, r.report("--allow-open"), c[1:]...)
		})
	}
}

func TestQuotedCommandsDoNotFailTheChecks(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.write("../.github/workflows/ci.yml", "on: pull_request\njobs: {a: {steps: [{run: 'mvn -s /home/a/settings.xml ${{ env.FLAGS }} verify'}]}}")
	holds(t, r.report(), "`mvn -s …/settings.xml ${{ env.FLAGS }} verify`")
}

func TestOnlyTheRequiredKeys(t *testing.T) {
	t.Parallel()
	r := unversioned(t)
	for _, name := range []string{"complexity-stats.json", "complexity-heatmap.svg", "doc-graph.svg"} {
		r.remove(name)
	}
	r.write("run-context.json", `{"artifact_schema_version": "1.7.0", "derived_findings": [], "attention": [], "prescribed_actions": [],
		"keyhole_summary": {"summary_text": "None."}, "findings_markdown": "## Cross-Layer Findings (Keyhole Readiness)"}`)
	holds(t, r.report("--allow-open"), "**Score: 0.0 / 8 - Not Ready**", "This score is provisional", "## Snapshots\n\nThis run has no images.", "!svg](",
		"The heatmap is left out", "The doc map is left out", "the folder is not a git checkout", "!- `doc-graph.svg`")
	holds(t, r.read("actions.json"), `"run_id": null`, `"actions": []`)
	holds(t, r.read("scorecard.json"), `"suggested": null`, `"status": null`)
}

func TestTheWorstFindingSetsTheRow(t *testing.T) {
	t.Parallel()
	for _, c := range [][]string{
		{`"unactioned_intent", "hidden_coupling"`, "4 medium characterize_first", "git log --stat -- " + batch + " payouts/bank/transfer.py"},
		{`"lying_map"`, "0 small verify_then_retire", "later commits"},
		{`"unexplained_complexity"`, "0 medium characterize_first", "Open `settle` in `" + batch + "` (ccn 38)"},
		{`"untrusted_hotspot"`, "6 medium characterize_first", "surviving mutants"},
		{`"self_referential_tests"`, "6 small verify_then_retire", "tests/test_batch.py"},
		{`"accretion_ratchet", "unactioned_intent"`, "8 small verify_then_retire", batch + ":5"},
		{`"accretion_ratchet"`, "3 medium refactor_safe", "`max_fn_ccn` below 38 or `loc` below 1,140"},
		{`"orphaned_understanding"`, "8 small characterize_first", "git shortlog"},
		{`"candidate_dead_weight"`, "1 medium verify_then_retire", "`pytest` passes"},
		{`"override_contradicts_signals"`, "0 small characterize_first", "archetype marker"},
	} {
		r := sample(t)
		r.patch(`{"prescribed_actions": [{"rank": 1, "path": "` + batch + `", "action": "act", "findings": [` + c[0] + `]}]}`)
		r.report()
		rows := r.actions()
		holds(t, fmt.Sprint(*rows[0].Layer, " ", rows[0].Effort, " ", rows[0].Mode, rows[0].FirstStep, rows[0].DoneWhen), c[1:]...)
		// Layers 4 and 7 are Missing, and so come before the Partial ones.
		if len(rows) != 3 || *rows[1].Layer != 4 || *rows[2].Layer != 7 || rows[1].Finding != "" {
			t.Errorf("free rows: %+v", rows)
		}
	}
}

func TestTestsAndReferencesFillFreeRowsFirst(t *testing.T) {
	t.Parallel()
	r := sample(t)
	r.git("rm", "-qrf", "tests", "payouts/api", "payouts/bank")
	r.patch(`{"broken_instruction_refs": [{"from": "AGENTS.md", "target": "RULES.md"}]}`)
	report := r.report()
	holds(t, report, "| 2 | add tests that record today's behaviour |", "| 3 | mend the broken references", "- `payouts/api/webhooks.py` (gone): It no longer exists")
	_, opportunities, _ := strings.Cut(report, "### Additional Opportunities\n\n")
	holds(t, opportunities[:30], "- Layer 4 is Missing")
}
