# Each case changes the sample's context by a JSON merge patch, and lists what the report then holds and lacks.
# The sample scores 4.5: layers 2 and 5 are Present, 4 and 7 Missing, and the other five Partial.
# The first case shows the other side of most conditions.

as it is:
  patch: |
    {}
  holds:
    - "**Score: 4.5 / 8 - Basic** - a readiness snapshot"
    - "_Note: Mutation testing was not run."
    - "- **Measured at commit:** `7d41c09be2a3` (2026-09-11)\n"
    - "**Churn window:** last 12mo"
    - "p95 71.2, maximum 212"
    - "worst function ccn 38 (`settle`), 47 commits in the window"
    - "Every file and every top-level subtree fits"
    - "**Heatmap key:**"
    - "No hatching visible - mutation analysis was not run."
    - "Coverage data: `coverage.xml` (Cobertura)"
    - "| `payouts/bank/transfer.py` | Medium | No covering test | Add tests |"
    - "No link is broken"
    - "what is missing is a map"
    - "`payouts/bank/README.md` qualifies (412 days stale, 38 subject commits)"
    - "1 graduated, 1 regressed, 1 new and 3 persistent"
    - "file-total ccn +26, lines +148, commits -3"
    - "| 1 | Dead-but-present | `payouts/bank/transfer.py`: `retry_delay` (unused function) |"
    - "`payouts/settlement` holds 2 of the top 5 hotspots"
    - "Since the last run, 1 file left the top ten hotspots, 1 entered and 1 got worse."
  lacks:
    - "costs nothing here"
    - "churn means nothing"
    - "Diagonal lines"
    - "see also"
    - "Declined tools"
    - "raw source"
    - "named as an index"
    - "No doc qualifies"
    - "first snapshot"
    - "withheld"
    - "Stale hub doc"
    - "Green-but-hollow"
    - "are tied"
    - "leave out"
    - "no longer exist"
    - "Configuration hid"
    - "unreliable"
no git:
  patch: |
    {"measured_commit": {"available": false, "reason": "no git in /home/a/payouts"}}
  holds: ["not assessed: no git in …/payouts"]
  lacks: ["Measured at commit", "/home/"]
dirty:
  patch: |
    {"measured_commit": {"dirty": true}}
  holds: ["(2026-09-11) - **working tree had uncommitted changes; figures include un-committed edits**\n"]
dirty and behind:
  patch: |
    {"measured_commit": {"dirty": true, "behind": 2}}
  holds: ["edits** - **HEAD was 2 commit(s) behind `origin/main`; absolute"]
shallow:
  patch: |
    {"churn_degenerate": true, "derived_findings": []}
  holds: ["churn means nothing", "No doc qualifies, because the history"]
no code:
  patch: |
    {"stats_summary": {"files_scored": 0}}
  holds: ["No code was scored", "No hatching visible"]
  lacks: ["Files scored", "Keyhole budget"]
failed stats:
  patch: |
    {"stats_summary": {"available": false, "reason": "lizard crashed"}}
  holds: ["Complexity was not assessed: lizard crashed"]
  lacks: ["No code was scored"]
bare hotspot:
  patch: |
    {"stats_summary": {"top_hotspots": [{"path": "a.py", "loc": 1, "ccn": 3.0, "max_fn_ccn": null, "commits": null}]}}
  holds: ["1 line, file-total ccn 3, no breakdown by function\n"]
no budget:
  patch: |
    {"stats_summary": {"est_tokens": {"budget": null}}}
  lacks: ["Keyhole budget"]
over budget:
  patch: |
    {"stats_summary": {"est_tokens": {"budget": {"files_over_budget": 1, "subtrees_over_budget": 2,
    "over_budget_subtrees": [{"path": "gen", "est_tokens": 250000}]}}}}
  holds: ["1 file and 2 top-level subtrees exceed it: `gen` (250,000 tokens)"]
only a mutation config:
  patch: |
    {"mutation_not_run_cap": null, "test_pressure": {"mutation_config_present": true}}
  holds: ["No hatching visible", "_Note: Mutation"]
survivors:
  patch: |
    {"mutation_not_run_cap": null, "test_pressure": {"mutation_run": true, "per_file": [{"file": "a.py", "survived": 31,
    "total": 100}], "survivor_density": {"overall": 0.31}, "survivor_clusters": [{"file": "payouts/settlement/batch.py"}]}}
  holds: ["Diagonal lines", "Green-but-hollow", "mutation score is 69%", "see also the layer 6 lying signal"]
  lacks: ["No hatching visible", "_Note: Mutation"]
survivors at the limit:
  patch: |
    {"mutation_not_run_cap": null, "test_pressure": {"mutation_run": true, "per_file": [{"file": "a.py", "survived": 30,
    "total": 100}], "survivor_density": {"overall": 0.3}, "survivor_clusters": [{"file": "a.py"}]}}
  holds: ["no file passed the threshold", "**Score: 5.0 / 8"]
  lacks: ["Green-but-hollow"]
no totals:
  patch: |
    {"mutation_not_run_cap": null, "test_pressure": {"mutation_run": true, "per_file": [{"file": "a.py", "survived": 9,
    "total": null}], "survivor_clusters": [{"file": "a.py"}]}}
  holds: ["totals per file are unknown"]
  lacks: ["Green-but-hollow"]
no focus:
  patch: |
    {"test_focus": {"entries": []}, "decline_disclosures": ["mutmut was declined on 2026-09-01"]}
  holds: ["**Declined tools**\n\n- mutmut was declined on 2026-09-01\n"]
  lacks: ["Where to focus", "Coverage data"]
failed focus:
  patch: |
    {"test_focus": {"available": false}}
  lacks: ["Where to focus"]
unknown focus:
  patch: |
    {"test_focus": {"entries": [{"path": "a.py", "risk_band": "dire", "test_signal": "unknown_no_coverage",
    "suggested_action": "pray"}]}}
  holds: ["| `a.py` | dire | Unknown (no coverage) | pray |"]
untrusted:
  patch: |
    {"derived_findings": [{"name": "untrusted_hotspot", "paths": ["payouts/settlement/batch.py"]}]}
  holds: ["see also the `untrusted_hotspot` finding"]
lcov:
  patch: |
    {"coverage_report": {"source": "lcov.info", "format": "lcov"}}
  holds: ["Coverage data: `lcov.info` (lcov)"]
no coverage:
  patch: |
    {"coverage_report": {"available": false}}
  holds: ["Coverage data: none found - test signals are heuristic-only."]
broken coverage:
  patch: |
    {"coverage_report": {"parsed": false}}
  holds: ["was found but is unreadable"]
  lacks: ["(Cobertura)"]
no docs:
  patch: |
    {"doc_graph": {"doc_count": 0, "curated_doc_count": 0}}
  holds: ["#### Doc navigability\n\nThe repository has no docs.\n\n####"]
failed docs:
  patch: |
    {"doc_graph": {"available": false, "reason": "timed out"}, "doc_staleness": {"available": false}}
  holds: ["not assessed: timed out"]
  lacks: ["Links reach", "No doc qualifies"]
good docs:
  patch: |
    {"doc_graph": {"reachability_pct": 0.8, "orphans": []}}
  holds: ["There is no orphan", "trusting docs rather than finding them"]
  lacks: ["missing is a map"]
doubted doc:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 180, "code_churn_in_window": 1, "ratio": 2.1,
    "subject_code_count": 33, "confidence": "high"}]}}
  holds:
    - "they lack a map, though `a.md` and `payouts/bank/README.md` may be out of date."
    - "`payouts/bank/README.md` is worth a look: the collector flags it"
  lacks: ["rather than trusting"]
doubted, linked:
  patch: |
    {"doc_graph": {"reachability_pct": 1}, "doc_staleness": {"docs": []}}
  holds: ["no trouble, but `payouts/bank/README.md` may be out of date."]
trusted docs:
  patch: |
    {"derived_findings": [], "doc_staleness": {"docs": []}}
  holds: ["finding docs rather than trusting them"]
docs of no age:
  patch: |
    {"derived_findings": [], "doc_staleness": {"available": false}}
  holds: ["they lack a map; whether they are current was not assessed"]
failed scans:
  patch: |
    {"coverage_report": {"available": false, "reason": "timed out"}, "agent_ops": {"available": false, "reason": "unreadable"}}
  holds: ["Coverage data was not assessed: timed out.", "agents were not assessed: unreadable"]
  lacks: ["none found - test signals"]
templates last:
  patch: |
    {"doc_graph": {"orphans": [".github/ISSUE_TEMPLATE/bug.md", "a.md", "b.md", "c.md"]}}
  holds: ["`a.md`, `b.md`, `c.md` and `.github/ISSUE_TEMPLATE/bug.md`"]
links:
  patch: |
    {"doc_graph": {"dangling_links": 1, "broken_links": [{"from": "a.md", "target": "b.md"}],
    "moc_named_but_not_wired": ["index.md"]}}
  holds: ["1 link is broken: `b.md` in `a.md`", "`index.md` is named as an index page"]
raw trees:
  patch: |
    {"doc_graph": {"excluded_raw_trees": [{"path": "raw", "file_count": 90}], "raw_source_doc_count": 90,
    "raw_source_orphan_rate": 0.5, "raw_source_broken_links": 1}}
  holds: ["`raw` (90 files)", "90 docs, an orphan rate of 50% and 1 broken link."]
just lying:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 180, "code_churn_in_window": 1, "ratio": 2.1,
    "subject_code_count": 32, "confidence": "high"}]}}
  holds: ["`a.md` qualifies (180 days stale, 1 subject commit)", "By the collector's own figures, `a.md` also fell behind"]
recent doc:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 179, "code_churn_in_window": 1, "ratio": 2.1,
    "subject_code_count": 32, "confidence": "high"}]}, "derived_findings": []}
  holds: ["No doc qualifies."]
ratio of two:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 180, "code_churn_in_window": 1, "ratio": 2,
    "subject_code_count": 32, "confidence": "high"}]}, "derived_findings": []}
  holds: ["No doc qualifies."]
low confidence:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 180, "code_churn_in_window": 1, "ratio": 2.1,
    "subject_code_count": 32, "confidence": "low"}]}, "derived_findings": []}
  holds: ["No doc qualifies."]
wide subject:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 180, "code_churn_in_window": 1, "ratio": 2.1,
    "subject_code_count": 33, "confidence": "high"}]}}
  holds: ["is only worth a look"]
source is newer:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 1, "code_churn_in_window": 1, "ratio": 2.1,
    "subject_code_count": 32, "confidence": "high", "provenance": {"source_newer": true}}]}}
  holds: ["generated from a source that is now newer"]
source is older:
  patch: |
    {"doc_staleness": {"docs": [{"path": "a.md", "last_commit_days": 180, "code_churn_in_window": 1, "ratio": 2.1,
    "subject_code_count": 32, "confidence": "high", "provenance": {"source_newer": false}}]}, "derived_findings": []}
  holds: ["No doc qualifies."]
first run:
  patch: |
    {"prior_stats_exists": false}
  holds: ["first snapshot"]
  lacks: ["graduated", "Since the last run"]
unreliable:
  patch: |
    {"diff_reliable": false, "diff_version_note": "lizard changed"}
  holds: ["withheld: “lizard changed”."]
  lacks: ["starts anew", "graduated", "Since the last run"]
trend reset:
  patch: |
    {"diff_reliable": false, "diff_trend_reset": true}
  holds: ["The trend starts anew"]
no signals:
  patch: |
    {"dead_code": {"candidates": []}}
  lacks: ["Lying Signals"]
stale hub:
  patch: |
    {"stale_hubs": [{"path": "payouts/bank/README.md", "ratio": 3, "confidence": "high", "last_commit_days": 9,
    "code_churn_in_window": 3}]}
  holds: ["| 0 | Stale hub doc | `payouts/bank/README.md`: unchanged for 9 days, 3 commits"]
hub of no age:
  patch: |
    {"stale_hubs": [{"path": "payouts/bank/README.md", "ratio": 3, "confidence": "high", "code_churn_in_window": 3}]}
  holds: ["`payouts/bank/README.md`: 3 commits"]
second hub:
  patch: |
    {"stale_hubs": [{"path": "a.md", "ratio": 9, "confidence": "low"}, {"path": "payouts/bank/README.md", "ratio": 9,
    "confidence": "high"}]}
  lacks: ["Stale hub doc"]
hub that does not lie:
  patch: |
    {"stale_hubs": [{"path": "a.md", "ratio": 3, "confidence": "high", "last_commit_days": 9}]}
  lacks: ["Stale hub doc"]
findings note:
  patch: |
    {"excluded_by_config": {"count": 1}, "accretion_ratchet": {"reliable": false},
    "promissory_markers": {"aging_reliable": false}, "attention": [{"path": "Makefile", "findings": ["x"],
    "score": 1}, {"path": "old.py", "findings": ["x"], "score": 1}]}
  holds:
    - "top 2 rows are tied"
    - "`old.py` no longer exists"
    - "Configuration hid 1 more path."
    - "figures on growth"
    - "ages of markers are unreliable"
  lacks: ["outlived"]
knowledge base:
  patch: |
    {"archetype": {"archetype": "knowledge-base", "na_layers": [2, 3, 4, 5, 6, 7], "denominator": 3}}
  holds:
    - "**Score: 1.5 / 3 - Knowledge Base · Basic (3 applicable layers)**"
    - "costs nothing here"
    - "| write | N/A | The repository has no code for this layer to govern. | - |"
  lacks: ["Layer 4 is"]
layer 0 is N/A:
  patch: |
    {"archetype": {"na_layers": [0]}, "prescribed_actions": [], "broken_instruction_refs": [{"path": "a.md"}]}
  lacks: ["mend the broken references"]
a long file:
  patch: |
    {"stats_summary": {"loc": {"p95": 799, "max": 2000}}}
  holds: ["maximum 2,000 lines. That is the High level, which starts at a file of 2,000 lines."]
two rows alike:
  patch: |
    {"run_id": "a", "prescribed_actions": [{"rank": 1, "path": "payouts/bank/transfer.py", "action": "review",
    "findings": ["self_referential_tests"]}, {"rank": 2, "path": "payouts/api/webhooks.py", "action": "review",
    "findings": ["self_referential_tests"]}]}
  holds: ["Row 2: the same holds for `payouts/api/webhooks.py`. Row 3: layer 4"]
hostile text:
  patch: |
    {"prescribed_actions": [{"rank": 1, "path": "Makefile", "findings": ["new_kind"],
    "action": "a | b\n</details>\u001b[2J ## Cross-Layer Findings (Keyhole Readiness) null"}]}
  holds: ["| 1 | a \\| b &lt;/details>\\[2J null: "]
  lacks: ["\u001b"]
