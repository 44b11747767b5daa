package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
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
	Job
	// Campaign is the report as a whole. Its Name is the folder with the report's decisions.
	importer.Campaign
	// Campaigns are what is written: the whole, or a share for each auditor.
	Campaigns []*importer.Campaign
	// Questions has one for each entry, and Columns one for each role of a sheet's columns.
	// Those that are Required have to be put to the user.
	Questions, Columns []model.Question
	Words              []Word
	// Pieces are a document's headings. Totals is required where the findings disagree with their report.
	Pieces []Piece
	Totals model.Question

	// read is the report before any answer.
	read *importer.Report
}

// apply brings the review up to date with the answers of its own folder.
func (r *Review) apply(answers model.Answers) error {
	r.Report, r.Words = r.read, nil
	if err := r.applyColumns(answers); err != nil {
		return err
	}
	if err := r.applyLayout(answers); err != nil {
		return err
	}
	findings := r.Report.Findings
	byContent := decisionsByContent(answers, findings)
	words := r.applyWords(answers)
	r.Entries, r.Questions = nil, nil
	for _, f := range findings {
		word := words[wordKey(&f)]
		word.rate(&f)
		q := resolve(answers, &f, byContent)
		e := entry(&f, q, word.meaning())
		unrated := f.Severity == "" && !f.Verdict.Rejects()
		askedAlone := word == nil || word.Answer == Each
		q.Required = q.Reason != "" || unrated && askedAlone
		if word != nil && unrated && q.Open() {
			word.Required = true
		}
		r.Entries = append(r.Entries, e)
		r.Questions = append(r.Questions, r.scoped(q))
	}
	r.Counts = count(r.Entries, r.Report.Stated)
	r.applyTotals(answers)
	return nil
}

// scoped names a question's subjects as the run does, which may hold other reports.
func (r *Review) scoped(q model.Question) model.Question {
	q.Subjects = model.Under(r.Name, q.Subjects)
	return q
}

// entry puts a finding under its own answer or, without one, under that on its severity word.
func entry(f *importer.Finding, q model.Question, wordMeans string) importer.Entry {
	e := importer.Entry{Finding: f, Assessed: f.Severity, Omitted: cmp.Or(q.Answer, wordMeans) == Omit, Note: q.Note}
	if severity, ok := model.ParseSeverity(q.Answer); ok {
		e.Assessed, e.Overruled = severity, f.Verdict.Rejects()
	}
	return e
}

// decisionsByContent has the latest decision on each finding by its hash, whatever id it had then.
func decisionsByContent(answers model.Answers, findings []importer.Finding) map[string]model.Decision {
	present := map[string]bool{}
	for _, f := range findings {
		present[f.Hash] = true
	}
	latest := map[string]model.Decision{}
	for _, d := range answers.History() {
		onFinding := d.Kind == Kind && len(d.Subjects) == 1 && present[d.Subjects[0].Hash]
		if onFinding && d.Answer != model.Skip && d.Answer != model.Noted {
			latest[d.Subjects[0].Hash] = d
		}
	}
	return latest
}

// resolve lets a decision follow its finding. The ids that we give go by position, so a revision that adds a finding shifts them.
func resolve(answers model.Answers, f *importer.Finding, byContent map[string]model.Decision) model.Question {
	q := answers.Resolve(question(f))
	underID, decided := answers.Latest(Kind, f.Subject())
	conflict := q.Reason != "" && !decided
	if conflict || q.Answer != "" {
		return q
	}
	if d, ok := byContent[f.Hash]; ok && slices.Contains(q.Choices, d.Answer) {
		q.Answer, q.Note = d.Answer, d.Note
		q.Reason = ""
	} else if decided && !ok {
		if _, movedOn := byContent[underID.Subjects[0].Hash]; movedOn {
			q.Reason = ""
		}
	}
	return q
}

func severityAnswers() []string { return wording.Each(model.Severities(), Answer) }

func question(f *importer.Finding) model.Question {
	q := model.Question{
		Kind: Kind, Subjects: []model.Subject{f.Subject()}, Title: fmt.Sprintf("%s: %s", f.Subject().ID, f.Title),
		Choices: append(severityAnswers(), Omit),
	}
	if f.Severity != "" || f.Verdict.Rejects() {
		q.Choices = append(q.Choices, Keep)
	} else {
		q.Title += " (" + f.Basis + ")"
	}
	return q
}

// Entry returns the finding that a question of kind Kind is about.
func (r *Review) Entry(q model.Question) importer.Entry {
	return r.Entries[slices.IndexFunc(r.Questions, func(own model.Question) bool { return own.Subjects[0].ID == q.Subjects[0].ID })]
}

// Asked lists what the user has to say, or has said: of columns, of words, and of the findings that are left without a
// severity or have changed since they were decided on.
func (r *Review) Asked() []model.Question {
	words := make([]model.Question, len(r.Words))
	for i, word := range r.Words {
		words[i] = word.Question
	}
	all := slices.Concat(r.Columns, words, r.Questions, []model.Question{r.Totals})
	return slices.DeleteFunc(all, func(q model.Question) bool { return !q.Required })
}

// Ready refuses to write an empty campaign, unless it stands for a scan that failed.
func (r *Review) Ready() error {
	refuse := func(cause, remedy string) error {
		return &model.Problem{File: r.Report.File, Cause: cause, Remedy: remedy}
	}
	switch {
	case slices.ContainsFunc(r.Entries, importer.Entry.Written), r.Report.Unfinished != "":
		return nil
	case len(r.Entries) == 0 && r.Pieces != nil:
		return refuse("has no finding that was recognised", "Mark the headings of its findings with h")
	case len(r.Entries) == 0:
		return refuse("has no findings until its columns are known", "Say which column is which")
	}
	return refuse("every finding is left out or has no severity", "Give at least one a severity")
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
			// The report may not count what it rejects, and the user may have mended what was misread.
			row.Stated = n
			row.Differs = n != row.Found && n != row.Imported
			sum += n
		}
		counts = append(counts, row)
	}
	if found[""] > 0 {
		counts = append(counts, importer.Count{Label: "No severity", Found: found[""], Stated: -1})
	}
	// A total that is the sum of the stated severities, as a contest's of High and Medium, says nothing of the others.
	if stated.All > 0 && (stated.All != sum || stated.All == total.Found) {
		total.Stated = stated.All
		total.Differs = stated.All != total.Found && stated.All != total.Imported
	}
	return append(counts, total)
}
