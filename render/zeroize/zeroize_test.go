package zeroize

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer/html"

	"auditdesk/model/zeroize"
)

func rendered(t *testing.T, a *zeroize.Audit) map[string]string {
	t.Helper()
	a.Outcomes = make([]zeroize.Outcome, len(a.Assembled))
	files, err := Files(a)
	if err != nil {
		t.Fatal(err)
	}
	byPath := map[string]string{}
	for _, file := range files {
		byPath[file.Path] = string(file.Data)
	}
	return byPath
}

func headings(markdown string) []string {
	return slices.DeleteFunc(strings.Split(markdown, "\n"), func(line string) bool { return !strings.HasPrefix(line, "#") })
}

func TestAnEmptyReportHasEverySection(t *testing.T) {
	files := rendered(t, &zeroize.Audit{Title: "Zeroize Audit Report", Final: true, Assembled: []zeroize.Finding{}})
	if diff := cmp.Diff([]string{
		"# Zeroize Audit Report", "## Executive Summary", "## Sensitive Objects Inventory", "## Findings", "## PoC Validation Results",
		"## Superseded Findings", "## Confidence Gate Summary", "## Analysis Coverage", "## Appendix: Evidence Files",
	}, headings(files[zeroize.FinalReportFile])); diff != "" {
		t.Error(diff)
	}
	if !strings.Contains(files[zeroize.FindingsFile], `"findings": []`) || len(validSARIF(t, files).Results) != 0 {
		t.Error(files[zeroize.FindingsFile])
	}
}

func validSARIF(t *testing.T, files map[string]string) *sarif.Run {
	t.Helper()
	report, err := sarif.FromString(files[zeroize.SARIFFile])
	if err == nil {
		err = report.Validate()
	}
	if err != nil || strings.Contains(files[zeroize.SARIFFile], ": null") {
		t.Fatalf("%v\n%s", err, files[zeroize.SARIFFile])
	}
	return report.Runs[0]
}

func TestSARIF(t *testing.T) {
	a := &zeroize.Audit{Final: true, Assembled: []zeroize.Finding{
		{
			ID: "ZA-0001", Category: zeroize.MissingOnErrorPath, Severity: zeroize.Critical,
			Location: zeroize.Location{File: "my src/a#1.c", Line: 9},
			Detail:   "key[0](x) stays", Fix: "Wipe it.",
			Trace: zeroize.Trace{Path: []zeroize.PathStep{{Line: 3, Note: "filled"}, {Line: 9}}},
		},
		{ID: "ZA-0002", Category: zeroize.SecretCopy, Severity: zeroize.Medium, Location: zeroize.Location{File: "/usr/include/a.h"}},
		{ID: "ZA-0003", Category: zeroize.StackRetention, Severity: zeroize.High, Unproven: true},
	}}
	a.Files = []zeroize.FindingsSource{{Path: "a.json", Failure: "the analyser failed"}}
	run := validSARIF(t, rendered(t, a))
	first, second, third := run.Results[0], run.Results[1], run.Results[2]
	place := first.Locations[0].PhysicalLocation
	if diff := cmp.Diff(
		[]any{
			"error", `ZA-0001: key\[0\](x) stays. Wipe it.`, "my%20src/a%231.c", 9, 2, "MISSING_ON_ERROR_PATH", "warning",
			"file:///usr/include/a.h", "review", "none", false,
		},
		[]any{
			first.Level, *first.Message.Text, *place.ArtifactLocation.URI, *place.Region.StartLine,
			len(first.CodeFlows[0].ThreadFlows[0].Locations),
			*run.Tool.Driver.Rules[first.RuleIndex].ID, second.Level, *second.Locations[0].PhysicalLocation.ArtifactLocation.URI,
			third.Kind, third.Level, *run.Invocations[0].ExecutionSuccessful,
		}); diff != "" {
		t.Error(diff)
	}
}

func TestTheChainIsInTheReportAndInSARIF(t *testing.T) {
	files := rendered(t, &zeroize.Audit{Final: true, Assembled: []zeroize.Finding{{
		ID: "ZA-0001", Category: zeroize.MissingSourceZeroize, Severity: zeroize.High, Location: zeroize.Location{File: "kdf.c", Line: 14},
		Trace: zeroize.Trace{Chain: []zeroize.ChainStep{
			{File: "kdf.c", Line: 12, Place: "master", Reason: "parameter with a sensitive name"},
			{File: "kdf.c", Line: 18, Place: "st", Reason: "absorb() mixes master into it", Assumed: true},
		}},
	}}})
	want := "**How the secret gets there:**\n\n- `kdf.c:12` `master`: parameter with a sensitive name\n" +
		"- `kdf.c:18` `st`: absorb() mixes master into it (assumed)\n\n"
	if !strings.Contains(files[zeroize.FinalReportFile], want) {
		t.Error(files[zeroize.FinalReportFile])
	}
	var got []string
	for _, step := range validSARIF(t, files).Results[0].CodeFlows[0].ThreadFlows[0].Locations {
		got = append(got, fmt.Sprint(*step.Location.PhysicalLocation.Region.StartLine, " ", *step.Location.Message.Text))
	}
	steps := []string{"12 master: parameter with a sensitive name", "18 st: absorb() mixes master into it (assumed)"}
	if diff := cmp.Diff(steps, got); diff != "" {
		t.Error(diff)
	}
}

func TestCodeScanningGetsWhatItNeeds(t *testing.T) {
	run := validSARIF(t, rendered(t, &zeroize.Audit{Final: true, Assembled: []zeroize.Finding{
		{ID: "ZA-0001", Category: zeroize.SecretCopy, Severity: zeroize.Low, Language: zeroize.Rust},
		{ID: "ZA-0002", Category: zeroize.SecretCopy, Severity: zeroize.High, Location: zeroize.Location{File: "a.c"}},
		{ID: "ZA-0003", Category: zeroize.PartialWipe, Severity: zeroize.Low, Location: zeroize.Location{File: "a.c", Line: 7}},
	}}))
	var got []string
	for _, result := range run.Results {
		place, rule := result.Locations[0].PhysicalLocation, run.Tool.Driver.Rules[result.RuleIndex]
		got = append(
			got,
			fmt.Sprint(*place.ArtifactLocation.URI, ":", *place.Region.StartLine, " ", rule.Properties.Properties["security-severity"]),
		)
		if *rule.FullDescription.Text == "" || *rule.Help.Text == "" {
			t.Errorf("%s is not described", *rule.ID)
		}
	}
	if diff := cmp.Diff([]string{"Cargo.toml:1 8.0", "a.c:1 8.0", "a.c:7 2.0"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFindingsJSONHasWhatThePluginReads(t *testing.T) {
	files := rendered(t, &zeroize.Audit{Final: true, Assembled: []zeroize.Finding{{
		ID: "ZA-0001", Category: zeroize.SecretCopy, Severity: zeroize.Low, Location: zeroize.Location{File: "a.c", Line: 7},
		Object: zeroize.Variable{Name: "key"}, Fix: "Wipe it.", PoC: zeroize.PoCStatus{MakefileTarget: "poc_1"},
	}}})
	for _, want := range []string{
		`  "tool": "zeroize-audit"`, `  "version": "0.2.0"`, `      "file": "a.c"`, `      "line": 7`, `      "symbol": "key"`,
		`      "suggested_fix": "Wipe it."`, `        "makefile_target": "poc_1"`, `      "language": "unknown"`,
	} {
		if !strings.Contains(files[zeroize.FindingsFile], "\n"+want) {
			t.Errorf("%s is not in:\n%s", want, files[zeroize.FindingsFile])
		}
	}
}

func TestFingerprintsDifferAndOutlastAnEdit(t *testing.T) {
	prints := func(lines ...int) (all []string) {
		a := &zeroize.Audit{Final: true}
		for i, line := range lines {
			place := zeroize.Location{File: "a.rs", Line: line}
			a.Assembled = append(
				a.Assembled,
				zeroize.Finding{Category: zeroize.SecretCopy, Severity: zeroize.Low, Location: place, Occurrence: i},
			)
		}
		for _, result := range validSARIF(t, rendered(t, a)).Results {
			all = append(all, result.PartialFingerprints["primaryLocationLineHash"])
		}
		return all
	}
	if before, after := prints(3, 9), prints(13, 19); before[0] == before[1] || !slices.Equal(before, after) {
		t.Errorf("got %v, then %v", before, after)
	}
}

// withText puts one text in every place that a producer can write to.
func withText(s string) *zeroize.Audit {
	a := &zeroize.Audit{Title: s, Final: true, Warnings: []string{s}, Overrides: []zeroize.Override{{ID: "ZA-0001", Text: s}}}
	a.Preflight = &zeroize.Preflight{RunID: s, Timestamp: s, CompileDB: s}
	a.Preflight.LeftOut, a.Exclude = []zeroize.Gap{{Path: s, Reason: s}}, zeroize.Globs{s + "/x"}
	a.Changes = &zeroize.Changes{
		Since: s,
		Fixed: []zeroize.Fault{{ID: "ZA-0002", Object: s, Function: s, Location: zeroize.Location{File: s}}},
	}
	a.Features = zeroize.Features{OptLevels: []string{s}, MCPMode: s}
	a.Repo, a.MCPStatus, a.Skipped, a.Adjusted, a.PoCs.Skipped = s, s, []string{s}, []string{s}, []string{s}
	a.Files = []zeroize.FindingsSource{{Path: s, Failure: s}}
	a.Objects = []zeroize.Object{
		{ID: s, Name: s, Type: s, File: s, Confidence: zeroize.Certainty(s), Heuristic: s, HasWipe: true, WipeAPI: s},
	}
	a.Superseded = []zeroize.Superseded{{Finding: zeroize.Raw{ID: s, File: s}, Reason: s}}
	excerpt := &zeroize.Excerpt{Level: s, Text: s}
	a.Assembled = []zeroize.Finding{{
		ID: "ZA-0001", OriginalID: s, Category: zeroize.SecretCopy, Severity: zeroize.Low, Detail: s, Fix: s,
		Location: zeroize.Location{File: s}, Object: zeroize.Variable{Name: s, Type: s},
		Evidence: []zeroize.Evidence{
			{Source: zeroize.FromIR, Detail: s + "."},
		}, EvidenceFiles: []string{s}, PoC: zeroize.PoCStatus{File: s, FailedChecks: []string{s}},
		CompilerEvidence: &zeroize.CompilerEvidence{OptLevels: []string{s}, O0: s, DiffSummary: s},
		Trace: zeroize.Trace{
			Function: s,
			FixCode:  s,
			IRBefore: excerpt,
			IRAfter:  excerpt,
			Assembly: excerpt,
			Path:     []zeroize.PathStep{{File: s, Note: s}},
			Chain:    []zeroize.ChainStep{{File: s, Place: s, Function: s, Reason: s}},
		},
	}}
	return a
}

// structure lists the tags that markdown turns into.
func structure(t *testing.T, markdown string) (tags []string) {
	t.Helper()
	var out bytes.Buffer
	converter := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithRendererOptions(html.WithUnsafe()))
	if err := converter.Convert([]byte(markdown), &out); err != nil {
		t.Fatal(err)
	}
	for _, piece := range strings.Split(out.String(), "<")[1:] {
		// A code span in a finding's text is meant to stay one.
		if tag, _, _ := strings.Cut(piece, ">"); strings.Trim(tag, "/") != "code" {
			tags = append(tags, tag)
		}
	}
	return tags
}

func TestHostileTextStaysText(t *testing.T) {
	plain := rendered(t, withText("plain"))
	for _, hostile := range []string{"a | b\n## Findings", "<img src=x> [a](b) *c*", "```\n# x", "1. \x1b]0;title\a\u202e", "---",
		`a\|b`, "~~~"} {
		files := rendered(t, withText(hostile))
		validSARIF(t, files)
		for _, name := range []string{zeroize.FinalReportFile, zeroize.NotesFile} {
			if diff := cmp.Diff(structure(t, plain[name]), structure(t, files[name])); diff != "" ||
				strings.ContainsAny(files[name], "\x1b\a\u202e") {
				t.Errorf("%q changes %s:\n%s", hostile, name, diff)
			}
		}
	}
}
