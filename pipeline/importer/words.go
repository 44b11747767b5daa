package importer

import (
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/importer"
	"auditdesk/model/wording"
	"auditdesk/pipeline/importer/severity"
)

// KindWord is that of the decisions on what a report's own word means.
const KindWord = "word"

// Each is the answer that a word means nothing by itself, so that each of its findings is asked about.
const Each = "each"

// Word is a report's own severity or status word, and the question what it means.
type Word struct {
	model.Question
	// Text is the word as the report first spells it.
	Text string
	// Findings are those that have a severity word. A status word lists none.
	Findings []*importer.Finding
}

// wordKey is empty for a finding that has a severity, or a word that only says that it has none.
func wordKey(f *importer.Finding) string {
	if f.Severity != "" || severity.Unrated(f.Word) {
		return ""
	}
	return strings.ToLower(wording.OneLine(f.Word))
}

// applyWords adds a question for each severity word that several findings share, or that has an answer. It returns them by key.
func (r *Review) applyWords(answers model.Answers) map[string]*Word {
	var keys []string
	sharing := map[string][]*importer.Finding{}
	for i := range r.Report.Findings {
		f := &r.Report.Findings[i]
		key := wordKey(f)
		if key != "" && sharing[key] == nil {
			keys = append(keys, key)
		}
		sharing[key] = append(sharing[key], f)
	}
	places := map[string]int{}
	for _, key := range keys {
		text := wording.OneLine(sharing[key][0].Word)
		q := answers.Resolve(model.Question{
			Kind: KindWord, Subjects: []model.Subject{{ID: "severity:" + key}}, Choices: append(severityAnswers(), Omit, Each),
			Title: fmt.Sprintf("the severity %q of %s", text, wording.Count(len(sharing[key]), "finding")),
		})
		if len(sharing[key]) > 1 || !q.Open() {
			q.Required = !q.Open()
			places[key] = len(r.Words)
			r.Words = append(r.Words, Word{Question: r.scoped(q), Text: text, Findings: sharing[key]})
		}
	}
	words := map[string]*Word{}
	for key, at := range places {
		words[key] = &r.Words[at]
	}
	return words
}

// meaning is the answer on a word, which may be nil.
func (w *Word) meaning() string {
	if w == nil {
		return ""
	}
	return w.Answer
}

// rate gives a finding the severity that the user says its word means.
func (w *Word) rate(f *importer.Finding) {
	if meant, ok := model.ParseSeverity(w.meaning()); ok {
		f.Severity, f.Basis = meant, fmt.Sprintf("%q, as explained on import", w.Text)
	}
}

var statuses = []importer.Status{importer.Confirmed, importer.Disputed, importer.Duplicate}

// StatusAnswer is the word for a status in the decision log.
func StatusAnswer(status importer.Status) string { return strings.ToLower(string(status)) }

// applyStatuses adds a question for each of a sheet's unknown status words, and returns the answers so far.
func (r *Review) applyStatuses(answers model.Answers, words []string) map[string]importer.Status {
	meanings := map[string]importer.Status{}
	for _, word := range words {
		q := answers.Resolve(model.Question{
			Kind: KindWord, Subjects: []model.Subject{{ID: "status:" + word}}, Title: fmt.Sprintf("the status %q", word),
			Choices: wording.Each(statuses, StatusAnswer), Required: true,
		})
		for _, status := range statuses {
			if q.Answer == StatusAnswer(status) {
				meanings[word] = status
			}
		}
		r.Words = append(r.Words, Word{Question: r.scoped(q), Text: word})
	}
	return meanings
}

// Word returns the word that a question of kind KindWord is about.
func (r *Review) Word(q model.Question) Word {
	at := slices.IndexFunc(r.Words, func(word Word) bool { return word.Key() == q.Key() })
	if at < 0 {
		return Word{Question: q}
	}
	return r.Words[at]
}
