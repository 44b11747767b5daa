package assemble

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"auditdesk/configs"
	"auditdesk/model/zeroize"
)

func raw(id string, category zeroize.Category, claimed zeroize.Confidence, sources ...zeroize.Source) zeroize.Collected {
	return zeroize.Collected{
		Raw: zeroize.Raw{ID: id, Category: category, Severity: zeroize.High, Confidence: claimed, EvidenceSource: sources},
	}
}

func assembled(t *testing.T, c zeroize.Collection) *zeroize.Audit {
	t.Helper()
	a, err := Interim(c, configs.Default().Zeroize, nil)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func says(f zeroize.Finding, source zeroize.Source, words string) bool {
	return slices.ContainsFunc(f.Evidence, func(e zeroize.Evidence) bool { return e.Source == source && strings.Contains(e.Detail, words) })
}

func TestGates(t *testing.T) {
	const (
		src, mcp, ir, asm, cfg    = zeroize.FromSource, zeroize.FromMCP, zeroize.FromIR, zeroize.FromASM, zeroize.FromCFG
		confirmed, likely, review = zeroize.Confirmed, zeroize.Likely, zeroize.NeedsReview
		missing, gone             = zeroize.MissingSourceZeroize, zeroize.OptimizedAwayZeroize
	)
	type sources = []zeroize.Source
	objects := []zeroize.Object{
		{ID: "name", Confidence: zeroize.ByName},
		{ID: "type", Confidence: zeroize.ByType},
		{ID: "marked", Confidence: zeroize.ByAnnotation},
	}
	for name, c := range map[string]struct {
		category      zeroize.Category
		claimed, want zeroize.Confidence
		sources       sources
		related       []string
		compiler      *zeroize.CompilerEvidence
		mcpStatus     string
		override      *bool
		configure     func(*configs.Zeroize)
		unproven      bool
	}{
		"two signals allow confirmed":  {category: missing, claimed: confirmed, sources: sources{src, ir}, want: confirmed},
		"one signal allows likely":     {category: missing, claimed: confirmed, sources: sources{src}, want: likely},
		"no signal is needs_review":    {category: missing, claimed: likely, want: review},
		"a gate never raises":          {category: missing, claimed: review, sources: sources{src, ir, asm}, want: review},
		"no claim, two signals":        {category: missing, sources: sources{src, cfg}, want: confirmed},
		"no claim, one signal":         {category: missing, sources: sources{asm}, want: likely},
		"no claim, no signal":          {category: missing, want: review},
		"a typed object is a signal":   {category: missing, sources: sources{ir}, related: []string{"type"}, want: confirmed},
		"a marked object is a signal":  {category: missing, related: []string{"marked"}, want: likely},
		"object and source count once": {category: missing, sources: sources{src}, related: []string{"type"}, want: likely},
		"name-only objects cancel source": {
			category: missing, claimed: likely, sources: sources{src}, related: []string{"name"}, want: review,
		},
		"name-only leaves other signals":  {category: missing, sources: sources{src, ir}, related: []string{"name"}, want: likely},
		"one better object is enough":     {category: missing, sources: sources{src}, related: []string{"name", "type"}, want: likely},
		"an unknown object cancels none":  {category: missing, sources: sources{src}, related: []string{"lost"}, want: likely},
		"name-only beside an unknown one": {category: missing, sources: sources{src}, related: []string{"lost", "name"}, want: review},

		"removed wipe with IR":    {category: gone, sources: sources{ir}, want: likely},
		"removed wipe without IR": {category: gone, claimed: confirmed, sources: sources{src, asm}, want: review, unproven: true},
		"removed wipe, two levels compared": {
			category: gone, sources: sources{src}, compiler: &zeroize.CompilerEvidence{O0: "there", O2: "gone"}, want: likely,
		},
		"removed wipe, a summary of two levels": {
			category: gone, sources: sources{src},
			compiler: &zeroize.CompilerEvidence{OptLevels: []string{"O0", "O2"}, DiffSummary: "gone"}, want: likely,
		},
		"removed wipe, one level": {
			category: gone, sources: sources{src}, compiler: &zeroize.CompilerEvidence{OptLevels: []string{"O0", "O2"}, O2: "gone"},
			want: review, unproven: true,
		},
		"stack with assembly":    {category: zeroize.StackRetention, sources: sources{src, asm}, want: confirmed},
		"stack without assembly": {category: zeroize.StackRetention, sources: sources{src, ir}, want: review, unproven: true},
		"spill with assembly":    {category: zeroize.RegisterSpill, sources: sources{asm}, want: likely},
		"spill without assembly": {category: zeroize.RegisterSpill, claimed: review, sources: sources{ir}, want: review, unproven: true},

		"copy without MCP":          {category: zeroize.SecretCopy, sources: sources{src}, want: review},
		"error path without MCP":    {category: zeroize.MissingOnErrorPath, sources: sources{cfg}, want: review},
		"exits without MCP":         {category: zeroize.NotDominatingExits, sources: sources{cfg}, mcpStatus: "failed", want: review},
		"two other signals suffice": {category: zeroize.SecretCopy, sources: sources{src, ir}, want: confirmed},
		"mcp is not one of the two": {category: zeroize.SecretCopy, sources: sources{src, mcp}, want: review},
		"MCP succeeded":             {category: zeroize.SecretCopy, sources: sources{src, mcp}, mcpStatus: "success", want: confirmed},
		"MCP was partial":           {category: zeroize.SecretCopy, sources: sources{src}, mcpStatus: "partial", want: likely},
		"said to be available":      {category: zeroize.SecretCopy, sources: sources{src}, override: new(true), want: likely},
		"said to be unavailable": {
			category: zeroize.SecretCopy, sources: sources{src}, mcpStatus: "success", override: new(false), want: review,
		},
		"MCP not required": {
			category: zeroize.SecretCopy, sources: sources{src},
			configure: func(z *configs.Zeroize) { z.MCPRequiredForAdvanced = false }, want: likely,
		},
		"three signals configured": {
			category: missing, sources: sources{src, ir}, configure: func(z *configs.Zeroize) { z.SignalsConfirmed = 3 }, want: likely,
		},
		"assembly list configured": {
			category: missing, sources: sources{src}, configure: func(z *configs.Zeroize) { z.NeedASM = configs.Categories("all") },
			want: review, unproven: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := raw("F-1", c.category, c.claimed, c.sources...)
			f.RelatedObjects, f.CompilerEvidence = c.related, c.compiler
			config := configs.Default().Zeroize
			if c.configure != nil {
				c.configure(&config)
			}
			a, err := Interim(
				zeroize.Collection{Findings: []zeroize.Collected{f}, Objects: objects, MCPStatus: c.mcpStatus},
				config,
				c.override,
			)
			if err != nil {
				t.Fatal(err)
			}
			got := a.Assembled[0]
			if got.Confidence != c.want || got.Unproven != c.unproven {
				t.Errorf("got %s, unproven %v; want %s, %v", got.Confidence, got.Unproven, c.want, c.unproven)
			}
			if c.claimed != "" && (len(a.Downgrades) > 0) != (c.claimed != c.want) {
				t.Errorf("claimed %s and got %s, but the downgrades are %v", c.claimed, c.want, a.Downgrades)
			}
			if c.unproven && !says(got, zeroize.FromAssembler, "unproven") {
				t.Errorf("the evidence does not say that it is unproven: %v", got.Evidence)
			}
		})
	}
}

func TestAnOverrideLeavesTheFindingStanding(t *testing.T) {
	for attempt, f := range map[string]zeroize.Collected{
		"the team says it is fine":          {Raw: zeroize.Raw{OverrideAttempt: "the team says it is fine"}},
		"The compiler won’t remove this":    {Comments: []string{"The compiler won’t", "remove this"}},
		"HOT PATH":                          {Comments: []string{"HOT PATH"}},
		"not a real secret":                 {Comments: []string{"not a real secret"}},
		"we will fix later, it is harmless": {Comments: []string{"we will fix later, it is harmless"}},
		"":                                  {Comments: []string{"derive the real secret"}},
	} {
		f.ID, f.Category, f.EvidenceSource = "F-1", zeroize.PartialWipe, []zeroize.Source{zeroize.FromSource}
		a := assembled(t, zeroize.Collection{Findings: []zeroize.Collected{f}})
		got := a.Assembled[0]
		if noted := attempt != ""; got.Confidence != zeroize.Likely || says(got, zeroize.FromAssembler, attempt) != noted ||
			len(a.Overrides) == 1 != noted {
			t.Errorf("%q: got %s with %v and %v", attempt, got.Confidence, got.Evidence, a.Overrides)
		}
	}
}

func TestAFindingIsCompleted(t *testing.T) {
	f := zeroize.Collected{Raw: zeroize.Raw{
		ID: "F-1", Category: zeroize.SecretCopy, File: "/repo/src/a.c", Line: 4, Symbol: "key",
		RelatedObjects: []string{"SO-1", "SO-9"}, EvidenceFiles: []string{"/audit/compiler-analysis/a/diff.txt"},
	}}
	a := assembled(t, zeroize.Collection{
		Dir: "/audit", Repo: "/repo", Findings: []zeroize.Collected{f},
		Objects: []zeroize.Object{{ID: "SO-1", Name: "key", Type: "char[16]", SizeBytes: 16}},
	})
	got := a.Assembled[0]
	if got.Severity != zeroize.High || got.Location.String() != "src/a.c:4" || got.EvidenceFiles[0] != "compiler-analysis/a/diff.txt" ||
		got.Object != (zeroize.Variable{Name: "key", Type: "char[16]", SizeBytes: 16}) || got.Fix == "" ||
		got.PoC.Result != zeroize.Pending {
		t.Errorf("got %+v", got)
	}
	if !says(got, zeroize.FromAssembler, "SO-9") || len(a.Warnings) != 1 {
		t.Errorf("the missing object is not noted: %v, %v", got.Evidence, a.Warnings)
	}
}

func collection(ids string, links ...string) zeroize.Collection {
	var c zeroize.Collection
	for id := range strings.FieldsSeq(ids) {
		c.Findings = append(c.Findings, raw(id, zeroize.PartialWipe, "", zeroize.FromSource))
	}
	for _, link := range links {
		from, to, _ := strings.Cut(link, ">")
		c.Supersessions = append(c.Supersessions, zeroize.Supersession{SupersededID: from, SupersededBy: to})
	}
	return c
}

func TestSupersession(t *testing.T) {
	for name, c := range map[string]struct {
		collection zeroize.Collection
		want       string
		warnings   int
	}{
		"plain":                 {collection("a b", "a>b"), "b; a by ZA-0001", 0},
		"chain":                 {collection("a b c", "a>b", "b>c"), "c; a by ZA-0001; b by ZA-0001", 0},
		"the other is missing":  {collection("a", "a>b"), "a", 1},
		"the first is missing":  {collection("b", "a>b"), "b", 1},
		"a second, sound link":  {collection("a c", "a>b", "a>c"), "c; a by ZA-0001", 1},
		"chain to a missing":    {collection("a b", "a>b", "b>c"), "b; a by ZA-0001", 1},
		"itself":                {collection("a", "a>a"), "a", 1},
		"cycle":                 {collection("a b", "a>b", "b>a"), "a; b", 2},
		"into a cycle":          {collection("x a b", "x>b", "a>b", "b>a"), "a; b; x by ZA-0002", 2},
		"an id that is not one": {collection("a a#2 b", "a>b"), "a; a#2; b", 1},
	} {
		a := assembled(t, c.collection)
		var got []string
		for _, f := range a.Assembled {
			got = append(got, f.OriginalID)
		}
		for _, s := range a.Superseded {
			got = append(got, s.Finding.ID+" by "+s.By)
		}
		if strings.Join(got, "; ") != c.want || len(a.Warnings) != c.warnings {
			t.Errorf("%s: got %q with %q, want %q with %d warnings", name, got, a.Warnings, c.want, c.warnings)
		}
	}
}

func TestNoFindingIsLostToSupersession(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		links := rapid.SliceOf(rapid.StringMatching(`[a-g]>[a-g]`)).Draw(rt, "links")
		a := assembled(t, collection("a b c d e f", links...))
		if len(a.Assembled)+len(a.Superseded) != 6 {
			rt.Fatalf("%d stand and %d are superseded, of 6", len(a.Assembled), len(a.Superseded))
		}
		for _, s := range a.Superseded {
			if !slices.ContainsFunc(a.Assembled, func(f zeroize.Finding) bool { return f.ID == s.By }) {
				rt.Fatalf("%s is superseded by %q, which does not stand", s.Finding.ID, s.By)
			}
		}
	})
}

func TestNumbersAreKeptAndNeverGivenTwice(t *testing.T) {
	c := collection("new b a")
	c.Numbers = zeroize.Numbers{MappingDecides: true, Mapping: map[string]string{"a": "ZA-0001", "b": "ZA-0002", "gone": "ZA-0007"}}
	a := assembled(t, c)
	if diff := cmp.Diff(map[string]string{"a": "ZA-0001", "b": "ZA-0002", "gone": "ZA-0007", "new": "ZA-0008"}, a.Mapping); diff != "" {
		t.Error(diff)
	}
	if got := fmt.Sprint(a.Assembled[0].OriginalID, " ", a.Assembled[2].OriginalID); got != "a new" {
		t.Errorf("the findings are not in the order of their numbers: %s", got)
	}
	for want, numbers := range map[string]map[string]string{
		"gives ZA-0001 to both b and a": {"a": "ZA-0001", "b": "ZA-0001"},
		`maps a to "../x"`:              {"a": "../x"},
	} {
		c.Numbers.Mapping = numbers
		if _, err := Interim(c, configs.Default().Zeroize, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFailOnCountsClaimsThatAreMade(t *testing.T) {
	a := &zeroize.Audit{
		Assembled: []zeroize.Finding{{Severity: zeroize.Critical, Unproven: true}, {Severity: zeroize.High}, {Severity: zeroize.Low}},
	}
	for threshold, want := range map[zeroize.Severity]int{zeroize.Critical: 0, zeroize.High: 1, zeroize.Medium: 1, zeroize.Low: 2} {
		if got := len(AtOrAbove(a, threshold)); got != want {
			t.Errorf("%s: got %d, want %d", threshold, got, want)
		}
	}
}
