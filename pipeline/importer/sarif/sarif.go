// Package sarif reads a scanner's SARIF 2.1.0 log as an audit report.
package sarif

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// maxObjects bounds memory: the library takes up to 400 bytes for an empty object.
const maxObjects = 1_000_000

// Format is that of scanners' logs.
var Format = importer.Format{
	Extensions:      []string{".sarif"},
	VagueExtensions: []string{".json"},
	Recognises: func(file importer.Source) bool {
		return strings.HasPrefix(strings.TrimSpace(file.Text), "{") && strings.Contains(file.Text, `"runs"`)
	},
	Read: func(_ context.Context, file importer.Source) (*importer.Report, error) {
		return Read(file.Data)
	},
}

// Read decodes a log. Its errors do not name the file.
func Read(data []byte) (*importer.Report, error) {
	if err := checkEnvelope(data); err != nil {
		return nil, err
	}
	var log sarif.Report
	if err := input.JSON("", data, &log); err != nil {
		return nil, err
	}
	report := &importer.Report{Format: "SARIF"}
	left := map[string]int{}
	for _, run := range log.Runs {
		if run == nil {
			continue
		}
		report.Commit = cmp.Or(report.Commit, revision(run))
		scan := newScan(run)
		for _, result := range run.Results {
			if why := leftOut(result); why != "" {
				left[why]++
			} else {
				report.Findings = append(report.Findings, scan.finding(result))
			}
		}
	}
	for _, why := range []string{suppressed, passed, absent, empty} {
		if n := left[why]; n == 1 {
			report.Notes = append(report.Notes, "1 result is left out as "+why+".")
		} else if n > 1 {
			report.Notes = append(report.Notes, fmt.Sprintf("%d results are left out as %s.", n, why))
		}
	}
	if len(report.Findings) == 0 {
		return nil, &model.Problem{
			Cause:  strings.TrimRight("no finding was recognised. Looked for: results in the log's runs. "+strings.Join(report.Notes, " "), ". "),
			Remedy: "A scan that found nothing needs no campaign",
		}
	}
	number(report.Findings)
	return report, nil
}

// checkEnvelope refuses other JSON, other versions and too many results, before the costly decoding.
func checkEnvelope(data []byte) error {
	if bytes.Count(data, []byte("{")) > maxObjects {
		return &model.Problem{Cause: fmt.Sprintf("has more than the limit of %d JSON objects", maxObjects), Remedy: "Scan with fewer rules, or split the file"}
	}
	var envelope struct {
		Version string `json:"version"`
		Runs    []struct {
			Results []struct{} `json:"results"`
		} `json:"runs"`
	}
	notSARIF := &model.Problem{
		Cause:  "is JSON, but no SARIF log: it has no \"version\" and \"runs\"",
		Remedy: "Have the scanner write SARIF, as with slither --sarif, semgrep --sarif or aderyn -o report.sarif",
	}
	if strings.HasPrefix(strings.TrimSpace(input.Text(data[:min(len(data), 64)])), "[") {
		return notSARIF
	}
	if err := input.JSON("", data, &envelope); err != nil {
		return err
	}
	if envelope.Runs == nil {
		return notSARIF
	}
	if !strings.HasPrefix(envelope.Version, "2.1") {
		return &model.Problem{Cause: fmt.Sprintf("has the SARIF version %q", envelope.Version), Remedy: "Have the scanner write version 2.1.0"}
	}
	results := 0
	for _, run := range envelope.Runs {
		results += len(run.Results)
	}
	if max(results, len(envelope.Runs)) > importer.MaxFindings {
		return &model.Problem{
			Cause:  fmt.Sprintf("has more than the limit of %d results", importer.MaxFindings),
			Remedy: "Scan with fewer rules, or split the file",
		}
	}
	return nil
}

// Why a result is no finding.
const (
	suppressed = "suppressed"
	passed     = "passed or not applicable"
	absent     = "gone since the baseline"
	empty      = "empty"
)

func leftOut(result *sarif.Result) string {
	switch {
	case result == nil:
		return empty
	case len(result.Suppressions) > 0 && !slices.ContainsFunc(result.Suppressions, contested):
		return suppressed
	case result.Kind == "pass", result.Kind == "notApplicable":
		return passed
	case value(result.BaselineState) == "absent":
		return absent
	}
	return ""
}

func contested(s *sarif.Suppression) bool {
	return s == nil || value(s.Status) == "rejected" || value(s.Status) == "underReview"
}

func revision(run *sarif.Run) string {
	if len(run.VersionControlProvenance) == 0 {
		return ""
	}
	return value(value(run.VersionControlProvenance[0]).RevisionID)
}

// number tells apart the results of one rule. Counting by rule keeps the ids of other rules when a scan changes.
func number(findings []importer.Finding) {
	seen := map[string]int{}
	for i := range findings {
		if f := &findings[i]; f.ID != "" {
			seen[f.ID]++
			f.ID += "-" + strconv.Itoa(seen[f.ID])
		}
	}
}

// scan is one run, with its rules by id.
type scan struct {
	*sarif.Run
	driver *sarif.ToolComponent
	rules  map[string]*sarif.ReportingDescriptor
	// levels are those that the run's configuration sets in place of a rule's own.
	levels map[string]string
}

func newScan(run *sarif.Run) *scan {
	tool := value(run.Tool)
	s := &scan{Run: run, driver: cmp.Or(tool.Driver, &sarif.ToolComponent{}), rules: map[string]*sarif.ReportingDescriptor{}, levels: map[string]string{}}
	for _, component := range slices.Concat(tool.Extensions, []*sarif.ToolComponent{s.driver}) {
		for _, rule := range value(component).Rules {
			if id := value(value(rule).ID); id != "" {
				s.rules[id] = rule
			}
		}
	}
	for _, invocation := range run.Invocations {
		for _, override := range value(invocation).RuleConfigurationOverrides {
			if id := value(value(value(override).Descriptor).ID); id != "" {
				s.levels[id] = value(override.Configuration).Level
			}
		}
	}
	return s
}

// rule goes by id first, because the library reads a missing index as 0.
func (s *scan) rule(result *sarif.Result) (string, sarif.ReportingDescriptor) {
	reference := value(result.Rule)
	if id := cmp.Or(value(result.RuleID), value(reference.ID)); id != "" {
		base, _, _ := strings.Cut(id, "/")
		return id, value(cmp.Or(s.rules[id], s.rules[base]))
	}
	component := s.driver
	if reference.ToolComponent != nil {
		component = at(value(s.Tool).Extensions, reference.ToolComponent.Index)
	}
	rule := value(at(value(component).Rules, cmp.Or(reference.Index, result.RuleIndex)))
	return value(rule.ID), rule
}

func (s *scan) finding(result *sarif.Result) importer.Finding {
	id, rule := s.rule(result)
	message := s.message(result, rule)
	f := importer.Finding{ID: shortID(id, value(rule.Name)), Title: title(id, rule, message), Text: s.body(result, id, rule, message)}
	f.Severity, f.Basis = severityOf(result, rule, s.levels[id])
	return f
}

// shortID drops a rule's namespace, as in "java.lang.audit.weak-ssl" or "py/sql-injection", and Slither's leading numbers.
func shortID(id, name string) string {
	if name != "" && strings.HasSuffix(id, name) {
		id = name
	}
	if last := id[strings.LastIndexAny(id, "./")+1:]; len(last) > 3 {
		return last
	}
	return id
}

func severityOf(result *sarif.Result, rule sarif.ReportingDescriptor, configured string) (model.Severity, string) {
	for _, bag := range []*sarif.PropertyBag{result.Properties, rule.Properties} {
		given := value(bag).Properties["security-severity"]
		if given == nil || given == "" {
			continue
		}
		word := strings.TrimSpace(fmt.Sprint(given))
		rated, ok := severity.Value(word)
		if score, err := strconv.ParseFloat(word, 64); err == nil {
			rated, ok = severity.OfScore(score)
		}
		if !ok {
			return "", fmt.Sprintf("its security-severity is %q, which is no score from 0 to 10", word)
		}
		return rated, "its security-severity, " + word
	}
	level := cmp.Or(result.Level, configured, value(rule.DefaultConfiguration).Level, "warning")
	if result.Level == "" && result.Kind != "" && result.Kind != "fail" {
		level = "none"
	}
	severity, ok := levels[strings.ToLower(level)]
	if !ok {
		return "", fmt.Sprintf("its level is %q, which SARIF does not have", level)
	}
	return severity, fmt.Sprintf("its level, %q", level)
}

var levels = map[string]model.Severity{"error": model.High, "warning": model.Medium, "note": model.Low, "none": model.Informational}

// value reads an optional property.
func value[T any](p *T) T {
	if p == nil {
		return *new(T)
	}
	return *p
}

func at[T any](items []*T, index int) *T {
	if index < 0 || index >= len(items) {
		return nil
	}
	return items[index]
}
