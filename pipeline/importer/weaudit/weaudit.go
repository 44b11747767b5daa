// Package weaudit reads the file in which weAudit, an extension of VS Code, keeps an auditor's findings.
package weaudit

import (
	"context"
	"slices"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// Format is that of .vscode/NAME.weaudit.
var Format = importer.Format{
	Extensions: []string{".weaudit"},
	Recognises: func(file importer.Source) bool { return file.HasKeys("treeEntries") },
	Read:       read,
}

type workspace struct {
	Commit   string  `json:"gitSha"`
	Open     []entry `json:"treeEntries"`
	Resolved []entry `json:"resolvedEntries"`
}

// findingType is the entryType of a finding. Any other entry is a note.
const findingType = 0

type entry struct {
	Label   string `json:"label"`
	Type    int    `json:"entryType"`
	Author  string `json:"author"`
	Details struct {
		Severity       string `json:"severity"`
		Difficulty     string `json:"difficulty"`
		Type           string `json:"type"`
		Description    string `json:"description"`
		Exploit        string `json:"exploit"`
		Recommendation string `json:"recommendation"`
	} `json:"details"`
	Locations []struct {
		Path string `json:"path"`
		// The lines count from 0.
		StartLine int    `json:"startLine"`
		EndLine   int    `json:"endLine"`
		Label     string `json:"label"`
	} `json:"locations"`
}

func read(_ context.Context, file importer.Source) (*importer.Report, error) {
	var saved workspace
	if err := input.JSON("", file.Data, &saved); err != nil {
		return nil, err
	}
	report := &importer.Report{Format: "weAudit", Commit: saved.Commit}
	notes := 0
	for i, e := range slices.Concat(saved.Open, saved.Resolved) {
		if e.Type != findingType {
			notes++
			continue
		}
		f := e.finding()
		// To resolve an entry is how an auditor takes it off their list.
		if i >= len(saved.Open) {
			f.Verdict = importer.Verdict{Status: importer.Disputed, Said: "resolved by its author in weAudit"}
		}
		report.Findings = append(report.Findings, f)
	}
	if report.Findings == nil {
		return nil, importer.NoFindings("findings among weAudit's entries", "Check that it is the right auditor's file")
	}
	if notes > 0 {
		report.Notes = []string{wording.Count(notes, "note is", "notes are") + " left out, as no finding."}
	}
	return report, nil
}

func (e entry) finding() importer.Finding {
	var places []string
	for _, l := range e.Locations {
		place := "- " + importer.Code(importer.Place(l.Path, l.StartLine+1, l.EndLine+1))
		if label := importer.Code(l.Label); label != "" {
			place += " - " + label
		}
		places = append(places, place)
	}
	var body importer.Body
	body.Add("", e.Details.Description)
	body.Add(importer.AffectedCode, strings.Join(places, "\n"))
	body.Add("Exploit Scenario", e.Details.Exploit)
	body.Add("Recommendation", e.Details.Recommendation)
	body.Add("Type", e.Details.Type)
	body.Add("Difficulty", e.Details.Difficulty)
	f := importer.Finding{Title: e.Label, Auditor: e.Author, Text: body.String()}
	severity.Rate(&f, e.Details.Severity, "its severity")
	return f
}
