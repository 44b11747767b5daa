package severity

import (
	"math"
	"testing"

	"auditdesk/model"
	"auditdesk/model/importer"
)

func TestValue(t *testing.T) {
	for want, values := range map[model.Severity][]string{
		model.Critical: {"CRITICAL", "🔴 Crit", "Very high"},
		model.High:     {"High Risk.", "3 (High Risk)", "Major", "H", "High (CVSS 8.1)", "High Difficulty: Low"},
		model.Medium:   {"med", "High → Medium", "High -> Assessed: Medium", "Medium · Status: Fixed", "Moderate"},
		model.Low: {
			"~~High~~ Low", "Low (was High)", "Minor", "Low - Likelihood: High", "High (downgraded to Low)",
			"Low (downgraded from High)", "Downgraded from High to Low", "High, now Low",
		},
		model.Informational: {"Gas Optimization", "Non-Critical", "Informational/Gas", "Best Practices", "QA/Gas"},
		"": {
			"", "Undetermined", "Low/Medium", "Medium-High", "Low - Medium", "3", "Impact: High", "High impact, low likelihood",
			"High gas costs deter keepers", "Not critical", "Medium/QA", "High (downgraded)", "The fee is now high",
		},
	} {
		for _, value := range values {
			if got, ok := Value(value); got != want || ok != (want != "") {
				t.Errorf("Value(%q) = %q, %v; want %q", value, got, ok, want)
			}
		}
	}
}

func TestOfID(t *testing.T) {
	for id, want := range map[string]model.Severity{
		"H-01": model.High, "ACME-M-3": model.Medium, "L01": model.Low, "NC-2": model.Informational, "G-1": model.Informational,
		"CRIT-1": model.Critical, "FNG-11": "", "3.1.2": "", "H-ACME-3": "", "QA-1": "",
	} {
		if got, _ := OfID(id); got != want {
			t.Errorf("OfID(%q) = %q, want %q", id, got, want)
		}
	}
}

func TestOfScore(t *testing.T) {
	for _, c := range []struct {
		score float64
		want  model.Severity
	}{
		{0, model.Informational}, {0.1, model.Low}, {3.9, model.Low}, {4, model.Medium}, {6.9, model.Medium}, {7, model.High},
		{8.9, model.High}, {9, model.Critical}, {10, model.Critical}, {10.1, ""}, {-1, ""}, {math.NaN(), ""},
	} {
		if got, _ := OfScore(c.score); got != c.want {
			t.Errorf("OfScore(%v) = %q, want %q", c.score, got, c.want)
		}
	}
}

func TestVerdict(t *testing.T) {
	for want, statuses := range map[importer.Status][]string{
		importer.Disputed: {
			"Invalid (false positive)", "FALSE_POSITIVE", "Not an issue", "out-of-scope", "Closed: not a security issue", "Valid → Invalid",
			"Cannot Reproduce", "Duplicate, invalid", "Confirmed false positive", "❌ Invalid - the owner is trusted",
			"Rejected by the judge",
		},
		importer.Duplicate: {
			"Duplicate", "Dup of A-1", "Closed as duplicate of #12", "Valid, duplicate", "Dup H-01", "Fixed (duplicate of H-1)",
		},
		"": {
			"", "Open", "Valid", "Won't fix", "Risk accepted", "Fixed: invalid input is now refused", "Not a duplicate",
			"~~Invalid~~ Valid", "Validated", "Resolved in the commit that now refuses invalid input",
			"Invalid signatures are accepted", "Reject invalid input", "Duplicate entries are removed", "No longer disputed",
		},
	} {
		for _, status := range statuses {
			if got := Verdict(status).Status; got != want {
				t.Errorf("Verdict(%q) = %q, want %q", status, got, want)
			}
		}
	}
	for status, want := range map[string]string{"Dup of A-1": "A-1", "duplicate of #12.": "12", "duplicate-7": "7", "Duplicate": ""} {
		if got := Verdict(status).Of; got != want {
			t.Errorf("%q repeats %q, want %q", status, got, want)
		}
	}
}
