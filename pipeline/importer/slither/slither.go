// Package slither reads what Slither writes under --json.
package slither

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"auditdesk/model/importer"
	"auditdesk/pipeline/importer/severity"
	"auditdesk/pipeline/shared/input"
)

// Format is that of Slither's own output.
var Format = importer.Format{
	Recognises: func(file importer.Source) bool {
		return file.HasKeys("success", "error", "results") || file.HasKeys("detectors", "check", "impact")
	},
	Read: read,
}

type output struct {
	Success *bool  `json:"success"`
	Error   string `json:"error"`
	Results struct {
		Detectors []result `json:"detectors"`
	} `json:"results"`
}

type result struct {
	Check       string    `json:"check"`
	Impact      string    `json:"impact"`
	Confidence  string    `json:"confidence"`
	Description string    `json:"description"`
	Elements    []element `json:"elements"`
}

type element struct {
	Type   string `json:"type"`
	Name   string `json:"name"`
	Source struct {
		Relative string `json:"filename_relative"`
		Short    string `json:"filename_short"`
		Lines    []int  `json:"lines"`
	} `json:"source_mapping"`
}

func read(_ context.Context, file importer.Source) (*importer.Report, error) {
	var out output
	if err := input.JSON("", file.Data, &out); err != nil {
		return nil, err
	}
	report := &importer.Report{Format: "Slither", Author: "Slither", Scanner: true}
	if out.Success != nil && !*out.Success {
		// The cause is the last line of a traceback.
		cause := strings.TrimSpace(out.Error)
		cause = cause[strings.LastIndex(cause, "\n")+1:]
		report.Unfinished = fmt.Sprintf("the scan failed (%.200s)", cmp.Or(cause, "it gives no reason"))
	}
	for _, r := range out.Results.Detectors {
		report.Findings = append(report.Findings, r.finding())
	}
	if report.Findings == nil && report.Unfinished == "" {
		return nil, importer.NoFindings("the results of Slither's detectors", "A scan that found nothing needs no campaign")
	}
	importer.NumberByRule(report.Findings)
	return report, nil
}

// " (src/Till.sol#10-14)" follows each name in a description.
var inlinePlace = regexp.MustCompile(` \([^()\s]+#[\d-]+\)`)

func (r result) finding() importer.Finding {
	firstLine, _, _ := strings.Cut(strings.TrimSpace(r.Description), "\n")
	title := strings.TrimSuffix(inlinePlace.ReplaceAllString(firstLine, ""), ":")
	var places []string
	for _, e := range r.Elements {
		if place := e.place(); place != "" {
			places = append(places, "- "+place)
		}
	}
	var body importer.Body
	body.Add("", r.Description)
	body.Add(importer.AffectedCode, strings.Join(slices.Compact(places), "\n"))
	body.Add("Rule", importer.Code(r.Check)+" `Slither`")
	body.Add("Confidence", r.Confidence)
	f := importer.Finding{ID: r.Check, Title: cmp.Or(title, r.Check), Text: body.String()}
	severity.Rate(&f, r.Impact, "its detector's impact")
	return f
}

func (e element) place() string {
	file, lines := cmp.Or(e.Source.Relative, e.Source.Short), e.Source.Lines
	if file == "" {
		return ""
	}
	if len(lines) > 0 {
		file = importer.Place(file, slices.Min(lines), slices.Max(lines))
	}
	if e.Type == "function" && e.Name != "" {
		return importer.Code(file) + " - in " + importer.Code(e.Name+"()")
	}
	return importer.Code(file)
}
