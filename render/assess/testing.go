package assess

import (
	"cmp"
	"fmt"
	"slices"

	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// Hatching is markdown.
func (v view) Hatching() string {
	if !v.Context.MutationRun() {
		how := "Run `/assess` and accept the mutation offer to enable it. " +
			"`/assess` is the collector's command, in bjcoombs/ai-native-toolkit."
		if v.Context.Own() {
			how = "To enable it, pass the report of Stryker, PIT, cargo-mutants or Gremlins to `auditdesk assess --mutation FILE`."
		}
		return "No hatching visible - mutation analysis was not run. The hatching would mark covered-but-unpinned code " +
			"(tests that execute without constraining). " + how
	}
	var hatched []string
	totals := false
	for _, m := range v.Context.TestPressure.PerFile {
		totals = totals || m.Total > 0
		if m.Total > 0 && m.Survived/m.Total > assess.SurvivorLimit {
			hatched = append(hatched, fmt.Sprintf("%s (%s)", wording.Code(m.File), wording.Percent(m.Survived/m.Total)))
		}
	}
	switch {
	case len(hatched) > 0:
		return inline("Diagonal lines mark files where over 30% of the mutants survived, and crossed lines over 50%: " +
			wording.Some(hatched, 5) + ". The tests execute that code without checking it, and better assertions are the cure.")
	case totals:
		return "Mutation analysis ran, and no file passed the threshold of 30% surviving mutants, so nothing is hatched."
	}
	return "Mutation analysis ran, but the totals per file are unknown, so nothing is hatched."
}

var focusWords = map[string]string{
	"high": "High", "medium": "Medium", "low": "Low",
	"no_covering_test": "No covering test", "covered_but_hollow": "Covered but hollow", "unknown_no_coverage": "Unknown (no coverage)",
	"add_tests": "Add tests", "strengthen_assertions": "Strengthen assertions",
}

func (v view) Focus() [][]string {
	if !v.Context.TestFocus.Available {
		return nil
	}
	var rows [][]string
	word := func(value string) string { return cmp.Or(focusWords[value], value) }
	for _, e := range v.Context.TestFocus.Entries {
		action := word(e.Action)
		// Tests under another name may well run the file.
		if v.Context.Own() && e.Signal == assess.UnknownCoverage {
			action = "Measure its coverage"
		}
		rows = append(rows, []string{wording.Code(e.Path), word(e.Risk), word(e.Signal), action})
	}
	return rows
}

// CoverageLine is markdown.
func (v view) CoverageLine() string {
	c := v.Context.Coverage
	switch {
	case !c.Available && c.Reason != "":
		return inline(wording.Paragraph("Coverage data was not assessed: "+c.Reason, "The test signals are heuristic"))
	case !c.Available:
		return "Coverage data: none found - test signals are heuristic-only."
	case !c.Parsed:
		return "Coverage data: " + escape.Code(c.Source) + " was found but is unreadable, so the test signals are heuristic."
	}
	format := cmp.Or(map[string]string{"cobertura": "Cobertura", "jacoco": "JaCoCo", "go": "Go profile"}[c.Format], c.Format)
	line := fmt.Sprintf("Coverage data: %s (%s)", escape.Code(c.Source), inline(format))
	if c.LineRate != nil {
		line += ". The tests run " + wording.Percent(*c.LineRate) + " of the production lines."
	}
	return line
}

// FocusPointers points to where else the report speaks of a file in the testing table.
func (v view) FocusPointers() string {
	var untrusted, sentences []string
	for _, e := range v.Context.TestFocus.Entries {
		if slices.Contains(v.Context.Finding(assess.UntrustedHotspot).Paths, e.Path) {
			untrusted = append(untrusted, e.Path)
		}
		hollow := func(s assess.LyingSignal) bool { return s.Layer == assess.CoverageLayer && s.Path == e.Path }
		if slices.ContainsFunc(v.LyingSignals, hollow) {
			sentences = append(sentences, "For "+wording.Code(e.Path)+", see also the layer 6 lying signal")
		}
	}
	if len(untrusted) > 0 {
		sentences = append(sentences, "For "+wording.Codes(untrusted, len(untrusted))+", see also the `untrusted_hotspot` finding")
	}
	return wording.Paragraph(sentences...)
}
