package assess

import (
	"cmp"
	"fmt"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/pipeline/assess/actions"
	"auditdesk/pipeline/assess/layers"
)

// The kinds of decision.
const (
	KindLayer     = "layer"
	KindLayerText = "layer_text"
	KindPath      = "attention"
	KindRow       = "action_text"
	KindAttach    = "attached_gap"
	KindReopen    = "reopen"
	KindSummary   = "summary"
)

// edited is the answer of a decision whose content is in its fields.
const edited = "edited"

// Result is the report under a set of answers.
type Result struct {
	assess.Report
	// LayerQuestions and Reopenings hold the questions, answered ones too.
	LayerQuestions, Reopenings []model.Question
	// Spare holds the rows that found no room in the table.
	Spare []assess.Row
	// Notices say which recorded edits no longer apply.
	Notices []string

	inputs  *Inputs
	answers model.Answers
	// drafts holds each candidate row before any edit, by id.
	drafts       map[string]assess.Row
	draftSummary string
	faults       []string
}

// Apply works out the report.
func (r *Inputs) Apply(answers model.Answers) *Result {
	result := &Result{inputs: r, answers: answers, Report: assess.Report{
		Name: r.Folder.Name(), Context: r.Context, Previous: r.previous,
		Folder: r.Folder.Sub,
	}}
	for n := range assess.LayerCount {
		result.Layers = append(result.Layers, result.layer(n))
	}
	result.Score = layers.Score(r.Archetype, result.Layers)
	planner := &actions.Planner{Facts: r.Facts, Repo: r.Repo, Layers: result.Layers}
	result.fillTable(planner.Candidates())
	result.SetAside = result.setAside()
	result.Strengths, result.Opportunities = planner.Strengths(), planner.Opportunities(result.Spare)
	result.LyingSignals = layers.LyingSignals(&result.Report)
	result.FindingsNote = planner.FindingsNote(&result.Report)
	result.draftSummary = planner.Summarize(&result.Report)
	result.Summary = cmp.Or(result.editedSummary(), result.draftSummary)
	return result
}

func (r *Result) notice(format string, args ...any) {
	r.Notices = append(r.Notices, fmt.Sprintf(format, args...))
}

func decision(kind string, subject model.Subject, asked, answer string) model.Decision {
	return model.Decision{Kind: kind, Subjects: []model.Subject{subject}, Asked: asked, Answer: answer}
}

// fields returns the text of a standing edit. An edit that no longer applies leaves a notice.
func (r *Result) fields(kind string, subject model.Subject, what string) map[string]string {
	d, ok := r.answers.Lookup(kind, subject)
	if earlier, was := r.answers.Latest(kind, subject); !ok && was && len(earlier.Fields) > 0 {
		r.notice("Your edit of %s is not used, because the facts behind it have changed. Edit it again to keep it.", what)
	}
	r.noteConflict(kind, subject, what)
	return r.cleaned(d.Fields)
}

func (r *Result) noteConflict(kind string, subject model.Subject, what string) {
	for _, rivals := range r.answers.Conflicts() {
		if rivals[0].Key() == model.Key(kind, subject) {
			r.notice("The log holds decisions on %s that conflict, so none is used. Decide again.", what)
		}
	}
}

func (r *Result) cleaned(fields map[string]string) map[string]string {
	clean := make(map[string]string, len(fields))
	for key, value := range fields {
		clean[key] = r.inputs.Folder.Clean(value)
	}
	return clean
}

// edit is a decision that keeps the values which differ from the draft; with none left, the draft stands again.
func (r *Result) edit(kind string, subject model.Subject, asked string, values, drafts map[string]string) model.Decision {
	fields := r.cleaned(values)
	for key, value := range fields {
		if value == "" || value == r.inputs.Folder.Clean(drafts[key]) {
			delete(fields, key)
		}
	}
	d := decision(kind, subject, asked, edited)
	d.Fields = fields
	return d
}

// typed returns what the person last wrote, even if it no longer applies, so that a form loses no text.
func (r *Result) typed(kind string, subject model.Subject) map[string]string {
	d, _ := r.answers.Latest(kind, subject)
	return d.Fields
}
