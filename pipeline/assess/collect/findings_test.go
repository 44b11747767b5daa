package collect

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"auditdesk/model/assess"
)

// troubled has one path for each finding that history or text gives, and beside it one that just misses the rule.
func troubled(t testing.TB) *repo {
	r := newRepo(t)
	r.author = "gone"
	r.commit(texts{
		"old/legacy.py": documented("legacy", 14), "old/owned.py": documented("owned", 14), "old/simple.py": documented("simple", 13),
		"CODEOWNERS": "*.py @ann\n/old/\nowned.py @ann\n",
	})
	r.author = "ann"
	r.commit(texts{
		"pyproject.toml": "[project]\n",
		"core/engine.py": function("run", 29), "core/README.md": "Start at `run_engine`.\n",
		"core/retry.py":  "# FIXME: loses the error\n# TODO(#4): later\n" + function("retry", 3),
		"core/musing.py": "# TODO: could be nicer\n" + function("muse", 8),
		"api/routes.py":  function("route", 5), "web/client.py": function("call", 1),
		"api/schema.py": "import web.forms\n", "web/forms.py": "x = 1\n",
		"misc/grow.py": documented("grow", 9), "misc/churn.py": documented("churn", 9),
		"misc/spare.py": documented("spare", 14) + function("_unused", 1) + function("_used_elsewhere", 1),
		"misc/user.py":  "f = spare._used_elsewhere\n",
	})
	r.commit(texts{"misc/cart.py": documented("cart", 9), "misc/test_cart.py": "x = 1\n"})
	r.commit(texts{"misc/till.py": documented("till", 9), "misc/test_till.py": "x = 1\n"})
	r.day = 500
	r.commit(texts{"core/engine.py": r.texts["core/engine.py"] + "# FIXME: too young to be stale\n"})
	r.edit(9, "core/engine.py")
	r.edit(5, "core/retry.py", "core/musing.py")
	r.edit(5, "api/routes.py", "web/client.py")
	r.edit(5, "api/schema.py", "web/forms.py")
	r.edit(1, "misc/test_till.py")
	r.edit(1, "misc/cart.py", "misc/test_cart.py")
	for i := range 5 {
		more := strings.Repeat(fmt.Sprintf("g%d = 1\n", i), 40)
		r.commit(texts{"misc/grow.py": r.texts["misc/grow.py"] + more})
		r.commit(texts{"misc/churn.py": documented("churn", 9) + strings.Repeat(more, i+2)})
	}
	return r
}

func TestEachFindingNamesItsPathAndSparesTheNearMiss(t *testing.T) {
	t.Parallel()
	r := troubled(t)
	mutants := `{"files": {"core/engine.py": {"mutants": [` + strings.Repeat(`{"status": "Survived"},`, 3) +
		strings.Repeat(`{"status": "Killed"},`, 6) + `{"status": "Timeout"}]}, "api/routes.py": {"mutants": [{"status": "Killed"}]}}}`
	c := r.measure(Request{Mutation: r.write("mutation.json", mutants)}).Context

	want := map[string]string{
		"hidden_coupling":        "api/routes.py",
		"lying_map":              "core/README.md",
		"unexplained_complexity": "core/engine.py",
		"untrusted_hotspot":      "core/engine.py",
		"self_referential_tests": "misc/cart.py",
		"unactioned_intent":      "core/musing.py core/retry.py",
		"accretion_ratchet":      "misc/grow.py",
		"orphaned_understanding": "old/legacy.py",
		"candidate_dead_weight":  "misc/spare.py",
		"refactor_boundary":      "core", // Not misc, which holds over half of the code.
	}
	if diff := cmp.Diff(want, flagged(c)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, line := range []string{
		"- `api/routes.py`: changed together with `web/client.py` in 5 commits, and neither file refers to the other\n",
		"- `core/engine.py`: `run` (line 1, complexity 30) has no doc comment\n",
		"- `core/engine.py`: 3 of 10 mutants survived\n",
		"- `core/retry.py`: the `FIXME` at line 1 is 500 days old and outlived 5 edits\n",
		"- `misc/grow.py`: grew by 200 lines in 5 commits, and deletions were 0% of the lines changed\n",
		"- `misc/spare.py`: nothing in the repository calls `_unused` (line 18)\n",
		"- and 4 more paths\n",
	} {
		if !strings.Contains(*c.FindingsMarkdown, line) {
			t.Errorf("no %q in\n%s", line, *c.FindingsMarkdown)
		}
	}
	var prescribed []string
	for _, p := range c.Prescribed {
		prescribed = append(prescribed, p.Path+" "+p.Findings[0])
	}
	wantFirst := []string{"core/engine.py unexplained_complexity", "core/README.md lying_map", "misc/grow.py accretion_ratchet"}
	if diff := cmp.Diff(wantFirst, prescribed); diff != "" {
		t.Errorf("prescribed (-want +got):\n%s", diff)
	}
	if c.Capped() || c.Markers.TodoLinked != 1 || c.Markers.TodoBare != 3 || !c.Behaviour.Pairs[0].Hidden {
		t.Errorf("%+v\n%+v\n%+v", c.MutationCap, c.Markers, c.Behaviour.Pairs)
	}
}

func TestAHintIsListedAndNotPrescribed(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	inside := func(marker, code string) string { return strings.Replace(code, ":\n", ":\n    # "+marker+"\n", 1) }
	r.commit(texts{
		"a/README.md": "Numbers.\n", "a/todo.py": inside("TODO: nicer", function("f", 9)),
		"b/hack.py": inside("HACK: for Mondays", function("f", 9)), "b/simple.py": inside("FIXME: wrong", function("f", 8)),
		"b/idle.py": function("f", 20), "b/fault.py": "# TODO: nicer\n" + inside("FIXME: wrong", function("f", 9)),
		"b/long.py": documented("f", 9) + strings.Repeat("x = 1\n", 400),
	})
	r.day = 400
	r.edit(10, "a/todo.py")
	r.edit(5, "b/hack.py", "b/simple.py", "b/fault.py")
	for range 5 {
		r.commit(texts{"b/long.py": r.texts["b/long.py"] + strings.Repeat("y = 1\n", 40)})
	}
	c := r.measure(Request{}).Context
	if len(c.Attention) != 7 || len(c.Prescribed) != 1 || c.Prescribed[0].Path != "b/fault.py" {
		t.Errorf("attention %v\nprescribed %v", c.Attention, c.Prescribed)
	}
	for _, row := range c.Attention {
		if row.Hint != (row.Path != "b/fault.py") {
			t.Errorf("%+v", row)
		}
	}
	cited := slices.IndexFunc(c.Markers.Offenders, func(m assess.Offender) bool { return m.Path == "b/fault.py" })
	if m := c.Markers.Offenders[cited]; m.Keyword != "FIXME" {
		t.Errorf("the marker to cite is %+v", m)
	}
}

func TestCodeThatIsNotTheProductsIsNoHotspot(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	tangle := func(gap string) string {
		return "function f(n) {" + strings.Repeat("if (n > 100000000) n--;"+gap, 50) + "}\n"
	}
	r.commit(texts{
		"app.js":         tangle("") + "function own(n) {\n  return n ? 1 : 2\n}\n" + strings.Repeat("own(1)\n", 9),
		"website/nav.js": tangle("\n"), "iOS Example/a.js": tangle("\n"),
		"test.js": tangle("\n"), "app-test.js": tangle("\n"), "zip.js": "// zip 1.0\n// Vendored from its makers.\n" + tangle("\n"),
		"lex.c":   "\n#line 1 \"lex.rl\"\nint f(int n) { return n ? 1 : 2; }\n",
		"list.js": "// THIS FILE IS AUTO-GENERATED. Run make to renew it.\n" + tangle("\n"),
	})
	hotspots := r.measure(Request{}).Context.Hotspots()
	if len(hotspots) != 1 || hotspots[0].MaxFnName != "own" {
		t.Errorf("%+v", hotspots)
	}
}

func TestAMildlyComplexFunctionNeedsAContractOnlyInABusyFile(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit(texts{"mild.py": function("f", 18), "busy.py": function("f", 18), "complex.py": function("f", 19)})
	r.edit(8, "mild.py")
	r.edit(9, "busy.py")
	hints := map[string]bool{}
	for _, row := range r.measure(Request{}).Context.Attention {
		hints[row.Path] = row.Hint
	}
	if got := fmt.Sprint(hints); got != "map[busy.py:false complex.py:false mild.py:true]" {
		t.Error(got)
	}
}

func TestBorrowedAndDeprecatedCodeIsLeftAlone(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	const theirs = "# Copyright 2012-present The Zip Authors\n\n"
	class := func(name string) string {
		return "/**\n * @deprecated Gone.\n */\nfinal class " + name + " {\nvoid f() {" + strings.Repeat("if (a) b();\n", 20) + "}}\n"
	}
	r.commit(texts{
		"LICENSE": "Copyright (c) 2020 The Acme Authors\n", "own.py": "# Copyright 2021 Ann Lee, Acme Inc.\n\n" + function("f", 20),
		"also.py": "# Copyright 2021 Acme\nx = 1\n", "more.py": "# Copyright 2021 Acme\nx = 1\n", "bare.py": function("f", 20),
		"zip.py": theirs + function("f", 40), "adopted.py": theirs + function("f", 20),
		"Old.java": class("Old"), "New.java": class("Helper"),
	})
	r.edit(4, "adopted.py")
	c := r.measure(Request{}).Context
	want := map[string]string{"zip.py": "borrowed", "Old.java": "deprecated"}
	for _, file := range c.Hotspots() {
		if file.LeftAlone != want[file.Path] {
			t.Errorf("%s is left alone as %q", file.Path, file.LeftAlone)
		}
	}
	for _, row := range c.Attention {
		if row.Hint != (want[row.Path] != "") {
			t.Errorf("%+v", row)
		}
	}
	if len(c.Attention) != 6 {
		t.Errorf("%+v", c.Attention)
	}
}

func TestAFunctionDescribedInItsHeaderIsExplained(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	body := "(int n) {\n" + strings.Repeat("if (n) n--;\n", 20) + "}\n"
	header := "/* Counts down. */\nvoid told(int n);\nvoid untold(int n);\n"
	r.commit(texts{"api.h": header, "a.c": "void told" + body, "b.c": "void untold" + body})
	if got := flagged(r.measure(Request{}).Context)[assess.UnexplainedComplexity]; got != "b.c" {
		t.Errorf("unexplained: %q", got)
	}
}

func TestAMarkerOverridesTheArchetypeAndIsFlaggedIfItDisagrees(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit(texts{"README.md": "[a](a.md)\n", "a.md": "A TODO is a note.\n", "b.md": "TODO: write\n"})
	plain := r.measure(Request{})
	c := plain.Context
	if !c.Archetype.KnowledgeBase() || c.Archetype.Denominator != 3 ||
		len(c.Prescribed)+len(c.Markers.Families) > 0 || plain.StatsJSON != nil {
		t.Errorf("%s", plain.ContextJSON)
	}
	r.commit(texts{"AGENTS.md": "assess-archetype: software\n"})
	c = r.measure(Request{}).Context
	if c.Archetype.KnowledgeBase() || flagged(c)[assess.OverrideContradicts] != "AGENTS.md" {
		t.Errorf("%+v, %v", c.Archetype, flagged(c))
	}
}

func TestTheRungRisesWithEachKindOfEvidence(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	for rung, step := range []texts{
		{"go.mod": "require (\n\tgo.uber.org/zap v1.0.0 // indirect\n\texample.com/logrus-like v1.0.0\n)\n"},
		{"package.json": `{"dependencies": {"pino": "9"}}`},
		{"docs/ops.md": "Grafana pages whoever is on-call.\n"},
		{"docs/runbook.md": "```sh\nkubectl logs app\n```\n", ".claude/settings.json": `{"permissions": {"deny": ["Bash"]}}`},
	} {
		r.commit(step)
		c := r.measure(Request{}).Context
		if *c.Observability.Rung != float64(rung) || *c.AgentOps.Summary != (assess.AgentSummary{Permissions: rung == 3}) {
			t.Errorf("want rung %d: %+v %+v", rung, c.Observability, c.AgentOps.Summary)
		}
	}
}

func TestCoverageIsFoundAndPointsAtTheFunctionThatNeverRan(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	r.commit(texts{"a.py": function("a", 9), "b.py": function("b", 5), "c.py": function("c", 2)})
	r.edit(1, "d.py", "test_d.py")
	r.write("coverage.txt", "TOTAL 80%\n")
	r.write("coverage/lcov.info", "SF:a.py\nDA:1,1\nDA:2,0\nSF:b.py\nDA:1,1\nDA:2,1\nSF:test_d.py\nDA:1,1\n")
	c := r.measure(Request{}).Context
	want := []assess.FocusEntry{
		{Path: "a.py", Risk: "high", Signal: "no_covering_test", Action: "add_tests"},
		{Path: "c.py", Risk: "high", Signal: "unknown_no_coverage", Action: "add_tests"},
	}
	diff := cmp.Diff(want, c.TestFocus.Entries)
	if diff != "" || c.Coverage.Source != "coverage/lcov.info" || *c.Coverage.LineRate != 0.75 {
		t.Errorf("%+v\n%s", c.Coverage, diff)
	}
	c = r.measure(Request{Coverage: r.write("other.info", "SF:elsewhere.py\nDA:1,1\n")}).Context
	if !c.Coverage.Available || c.Coverage.Parsed {
		t.Errorf("%+v", c.Coverage)
	}
}
