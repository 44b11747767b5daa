// Package sarif reads a scanner's SARIF 2.1.0 log as an audit report.
package sarif

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/shared/input"
)

// maxObjects bounds memory: an empty object decodes to some 400 bytes.
const maxObjects = 1_000_000

// Format is that of scanners' logs.
var Format = importer.Format{
	Extensions: []string{".sarif"},
	Recognises: func(file importer.Source) bool { return file.HasKeys("runs") },
	Read:       read,
}

func read(_ context.Context, file importer.Source) (*importer.Report, error) {
	runs, err := decode(file.Data)
	if err != nil {
		return nil, err
	}
	report := &importer.Report{Format: "SARIF", Scanner: true}
	left := map[omission]int{}
	var failures []string
	for _, run := range runs {
		scan := newScan(run)
		report.Author = cmp.Or(report.Author, run.Tool.Driver.Name)
		if len(run.VersionControls) > 0 {
			report.Commit = cmp.Or(report.Commit, run.VersionControls[0].RevisionID)
		}
		failures = append(failures, run.failures()...)
		for _, result := range run.Results {
			if why := leftOut(result); why != "" {
				left[why]++
			} else {
				report.Findings = append(report.Findings, scan.finding(result))
			}
		}
	}
	report.Unfinished = wording.Some(slices.Compact(failures), 3)
	for _, why := range []omission{suppressed, passed, absent, empty} {
		if left[why] > 0 {
			results := wording.Count(left[why], "result is", "results are")
			report.Notes = append(report.Notes, fmt.Sprintf("%s left out as %s.", results, why))
		}
	}
	if len(report.Findings) == 0 && report.Unfinished == "" {
		lookedFor := strings.TrimRight("results in the log's runs. "+strings.Join(report.Notes, " "), ". ")
		return nil, importer.NoFindings(lookedFor, "A scan that found nothing needs no campaign")
	}
	importer.NumberByRule(report.Findings)
	return report, nil
}

// decode refuses other JSON, other versions and too many results.
func decode(data []byte) ([]*run, error) {
	if bytes.Count(data, []byte("{")) > maxObjects {
		return nil, &model.Problem{
			Cause:  fmt.Sprintf("has more than the limit of %d JSON objects", maxObjects),
			Remedy: "Scan with fewer rules, or split the file",
		}
	}
	var whole log
	err := input.JSON("", data, &whole)
	switch {
	// Another version has other types, so its number explains the error.
	case whole.Version != "" && !strings.HasPrefix(whole.Version, "2.1"):
		return nil, &model.Problem{Cause: fmt.Sprintf("has the SARIF version %q", whole.Version), Remedy: "Have the scanner write 2.1.0"}
	case err != nil:
		return nil, err
	case whole.Version == "":
		return nil, importer.NoFindings(`the "version" and "runs" of a SARIF log`, "Have the scanner write SARIF, as with semgrep --sarif")
	case whole.Runs == nil:
		// The standard's way to say that the scanner could not start.
		return []*run{{}}, nil
	}
	runs := slices.DeleteFunc(whole.Runs, func(r *run) bool { return r == nil })
	results := 0
	for _, run := range runs {
		results += len(run.Results)
	}
	if max(results, len(runs)) > importer.MaxFindings {
		return nil, importer.TooMany("results")
	}
	return runs, nil
}

// failures says why a run's results are incomplete. By the standard, a notification of the level "error" means that they are.
func (r *run) failures() []string {
	var reasons []string
	for _, invocation := range r.Invocations {
		before := len(reasons)
		for _, note := range slices.Concat(invocation.ExecutionNotes, invocation.ConfigurationNotes) {
			if strings.EqualFold(note.Level, "error") {
				reasons = append(reasons, reason(note.Message.Text))
			}
		}
		if invocation.Successful != nil && !*invocation.Successful && len(reasons) == before {
			reasons = append(reasons, reason(cmp.Or(invocation.StartFailure, invocation.ExitReason)))
		}
	}
	if r.Results == nil && reasons == nil {
		return []string{"the log has no list of results, so the scan did not run"}
	}
	return reasons
}

func reason(said string) string {
	said = strings.TrimRight(wording.OneLine(said), ".")
	if said == "" {
		return "the scan failed, and gives no reason"
	}
	return fmt.Sprintf("the scan failed (%.200s)", said)
}

// omission is why a result is no finding.
type omission string

const (
	suppressed omission = "suppressed"
	passed     omission = "passed or not applicable"
	absent     omission = "gone since the baseline"
	empty      omission = "empty"
)

func leftOut(r *result) omission {
	switch {
	case r == nil:
		return empty
	case r.suppressed():
		return suppressed
	case r.Kind == "pass", r.Kind == "notApplicable":
		return passed
	case r.BaselineState == "absent":
		return absent
	}
	return ""
}

func (r *result) suppressed() bool {
	for _, suppression := range r.Suppressions {
		if suppression.Status == "rejected" || suppression.Status == "underReview" {
			return false
		}
	}
	return len(r.Suppressions) > 0
}
