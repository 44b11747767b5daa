package importer

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
)

// Kind is that of the decisions made on an imported finding.
const Kind = "severity"

// The answers besides the five severities.
const (
	Omit = "omit"
	// Keep takes the finding as reported.
	Keep = "keep"
)

// Answer is the word for a severity in the decision log.
func Answer(severity model.Severity) string { return strings.ToLower(string(severity)) }

// Review is a report under the user's answers.
type Review struct {
	importer.Campaign
	// Questions has one for each entry. Those that are Required have to be put to the user.
	Questions []model.Question
}

// Apply brings the review up to date with the answers.
func (r *Review) Apply(answers model.Answers) {
	r.Entries, r.Questions = nil, nil
	byContent := decisionsByContent(answers, r.Report.Findings)
	for i := range r.Report.Findings {
		f := &r.Report.Findings[i]
		q := resolve(answers, f, byContent)
		q.Required = f.Severity == "" || q.Reason != ""
		e := importer.Entry{Finding: f, Assessed: f.Severity, Omitted: q.Answer == Omit, Note: q.Note}
		if severity, ok := model.ParseSeverity(q.Answer); ok {
			e.Assessed = severity
		}
		r.Entries, r.Questions = append(r.Entries, e), append(r.Questions, q)
	}
	r.Counts = count(r.Entries, r.Report.Stated)
}

// decisionsByContent has the latest decision on each finding by its hash, whatever id it had then.
func decisionsByContent(answers model.Answers, findings []importer.Finding) map[string]model.Decision {
	present := map[string]bool{}
	for _, f := range findings {
		present[f.Hash] = true
	}
	latest := map[string]model.Decision{}
	for _, d := range answers.History() {
		if d.Kind == Kind && len(d.Subjects) == 1 && present[d.Subjects[0].Hash] && d.Answer != model.Skip && d.Answer != model.Noted {
			latest[d.Subjects[0].Hash] = d
		}
	}
	return latest
}

// resolve lets a decision follow its finding. The ids that we give go by position, so a revision that adds a finding shifts them.
func resolve(answers model.Answers, f *importer.Finding, byContent map[string]model.Decision) model.Question {
	q := answers.Resolve(question(f))
	underID, decided := answers.Latest(Kind, f.Subject())
	if conflict := q.Reason != "" && !decided; conflict || q.Answer != "" {
		return q
	}
	if d, ok := byContent[f.Hash]; ok && slices.Contains(q.Choices, d.Answer) {
		q.Answer, q.Note, q.Reason = d.Answer, d.Note, ""
	} else if decided && !ok {
		if _, movedOn := byContent[underID.Subjects[0].Hash]; movedOn {
			q.Reason = ""
		}
	}
	return q
}

func question(f *importer.Finding) model.Question {
	q := model.Question{Kind: Kind, Subjects: []model.Subject{f.Subject()}, Title: fmt.Sprintf("%s: %s", f.ID, f.Title)}
	for _, severity := range model.Severities() {
		q.Choices = append(q.Choices, Answer(severity))
	}
	if q.Choices = append(q.Choices, Omit); f.Severity != "" {
		q.Choices = append(q.Choices, Keep)
	} else {
		q.Title += " (" + f.Basis + ")"
	}
	return q
}

// Asked lists the findings without a severity, and those that have changed since they were decided on.
func (r *Review) Asked() []model.Question {
	var asked []model.Question
	for _, q := range r.Questions {
		if q.Required {
			asked = append(asked, q)
		}
	}
	return asked
}

// Ready refuses to write an empty campaign.
func (r *Review) Ready() error {
	if r.Total().Imported > 0 {
		return nil
	}
	return &model.Problem{File: r.Report.File, Cause: "every finding is left out or has no severity", Remedy: "Give at least one a severity"}
}

func count(entries []importer.Entry, stated importer.Totals) []importer.Count {
	found, imported := map[model.Severity]int{}, map[model.Severity]int{}
	total := importer.Count{Label: "Total", Found: len(entries), Stated: -1}
	for _, e := range entries {
		found[e.Severity]++
		if e.Imported() {
			imported[e.Assessed]++
			total.Imported++
		}
	}
	var counts []importer.Count
	sum := 0
	for _, severity := range model.Severities() {
		row := importer.Count{Label: string(severity), Found: found[severity], Imported: imported[severity], Stated: -1}
		if n, ok := stated.BySeverity[severity]; ok {
			row.Stated, row.Differs = n, n != row.Found
			sum += n
		}
		counts = append(counts, row)
	}
	if found[""] > 0 {
		counts = append(counts, importer.Count{Label: "No severity", Found: found[""], Stated: -1})
	}
	// A total that is the sum of the stated severities, as a contest's of High and Medium, says nothing of the others.
	if stated.All > 0 && (stated.All != sum || stated.All == total.Found) {
		total.Stated, total.Differs = stated.All, stated.All != total.Found
	}
	return append(counts, total)
}
