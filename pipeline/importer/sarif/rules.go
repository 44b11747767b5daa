package sarif

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
)

// scan is one run, with its rules by id.
type scan struct {
	*run
	rules map[string]*rule
	// levels are those that the run's configuration sets in place of a rule's own.
	levels map[string]string
}

func newScan(r *run) *scan {
	s := &scan{run: r, rules: map[string]*rule{}, levels: map[string]string{}}
	for _, component := range append(r.Tool.Extensions, r.Tool.Driver) {
		for _, rule := range component.Rules {
			if rule != nil && rule.ID != "" {
				s.rules[rule.ID] = rule
			}
		}
	}
	for _, invocation := range r.Invocations {
		for _, override := range invocation.Overrides {
			if id, _ := s.rule(override.Descriptor); id != "" {
				s.levels[id] = override.Configuration.Level
			}
		}
	}
	return s
}

// rule follows a reference, by id before index. It returns an empty rule for one that the log does not describe.
func (s *scan) rule(reference ruleReference) (id string, found *rule) {
	if reference.ID != "" {
		base, _, _ := strings.Cut(reference.ID, "/")
		return reference.ID, cmp.Or(s.rules[reference.ID], s.rules[base], &rule{})
	}
	component := s.Tool.Driver
	if reference.Component.Index != nil {
		component = at(s.Tool.Extensions, reference.Component.Index)
	}
	found = cmp.Or(at(component.Rules, reference.Index), &rule{})
	return found.ID, found
}

func (s *scan) finding(r *result) importer.Finding {
	reference := r.Rule
	reference.ID, reference.Index = cmp.Or(r.RuleID, reference.ID), cmp.Or(reference.Index, r.RuleIndex)
	id, rule := s.rule(reference)
	message := s.message(r, rule)
	f := importer.Finding{ID: shortID(id, rule.Name), Title: title(id, rule, message), Text: s.body(r, id, rule, message)}
	if !rateByScore(&f, r, rule) && !rateByOwnWord(&f, r, rule) {
		s.rateByLevel(&f, r, cmp.Or(s.levels[id], s.levels[rule.ID], rule.Default.Level))
	}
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

// rateByScore reports whether there is a security-severity. One that cannot be read leaves the finding to the user.
func rateByScore(f *importer.Finding, r *result, rule *rule) bool {
	word := string(cmp.Or(r.Properties.SecuritySeverity, rule.Properties.SecuritySeverity))
	if severity.Unrated(word) {
		return false
	}
	rated, ok := severity.Value(word)
	if score, err := strconv.ParseFloat(word, 64); err == nil {
		rated, ok = severity.OfScore(score)
	}
	f.Severity, f.Basis = rated, "its security-severity, "+word
	if !ok {
		f.Word, f.Basis = word, fmt.Sprintf("its security-severity is %q, which is no score from 0 to 10", word)
	}
	return true
}

// rateByOwnWord reads the scanner's own severity, which SARIF's three levels cannot hold: Bandit's property, or gosec's tag.
func rateByOwnWord(f *importer.Finding, r *result, rule *rule) bool {
	for _, bag := range []properties{r.Properties, rule.Properties} {
		for _, word := range append([]scalar{bag.IssueSeverity, bag.Severity}, bag.Tags...) {
			for _, rated := range model.Severities() {
				if strings.EqualFold(string(word), string(rated)) {
					f.Severity, f.Basis = rated, fmt.Sprintf("the scanner's own rating, %q", word)
					return true
				}
			}
		}
	}
	return false
}

var (
	levels = map[string]model.Severity{"error": model.High, "warning": model.Medium, "note": model.Low, "none": model.Informational}
	// Aderyn has High and Low issues only, and writes the first as warnings.
	aderynLevels = map[string]model.Severity{"error": model.High, "warning": model.High, "note": model.Low, "none": model.Informational}
)

func (s *scan) rateByLevel(f *importer.Finding, r *result, ruleLevel string) {
	level := cmp.Or(r.Level, ruleLevel, "warning")
	if r.Level == "" && r.Kind != "" && r.Kind != "fail" {
		level = "none"
	}
	scale, whose := levels, "its"
	if strings.Contains(strings.ToLower(s.Tool.Driver.Name), "aderyn") {
		scale, whose = aderynLevels, "Aderyn's"
	}
	f.Severity, f.Basis = scale[strings.ToLower(level)], fmt.Sprintf("%s level, %q", whose, level)
	if f.Severity == "" {
		f.Word, f.Basis = level, fmt.Sprintf("its level is %q, which SARIF does not have", level)
	}
}
