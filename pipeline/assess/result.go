package assess

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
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
		LyingSignals: layers.LyingSignals(r.Context),
	}}
	for n := range assess.LayerCount {
		result.Layers = append(result.Layers, result.layer(n))
	}
	result.Score = layers.Score(r.Archetype, result.Layers)
	planner := &actions.Planner{Facts: r.Facts, Repo: r.Repo, Layers: result.Layers}
	result.fillTable(planner.Candidates())
	result.SetAside = result.setAside()
	result.Strengths, result.Opportunities = planner.Strengths(), planner.Opportunities(result.Spare)
	result.FindingsNote = planner.FindingsNote()
	result.draftSummary = planner.Summarize(&result.Report)
	result.Summary = cmp.Or(result.fields(KindSummary, result.summarySubject(), "the summary")["text"], result.draftSummary)
	return result
}

// fields returns the text of a standing edit. An edit that no longer applies leaves a notice.
func (r *Result) fields(kind string, subject model.Subject, what string) map[string]string {
	d, ok := r.answers.Lookup(kind, subject)
	if earlier, was := r.answers.Latest(kind, subject); !ok && was && len(earlier.Fields) > 0 {
		r.Notices = append(r.Notices, "Your edit of "+what+" is not used, because the facts behind it have changed. Edit it again to keep it.")
	}
	r.noteConflict(kind, subject, what)
	return r.cleaned(d.Fields)
}

func (r *Result) noteConflict(kind string, subject model.Subject, what string) {
	for _, rivals := range r.answers.Conflicts() {
		if rivals[0].Key() == model.Key(kind, subject) {
			r.Notices = append(r.Notices, "The log holds decisions on "+what+" that conflict, so none is used. Decide again.")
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

func (r *Result) layerSubject(n int) model.Subject {
	s := r.inputs.suggestions[n]
	return model.Subject{ID: fmt.Sprintf("layer/%d", n), Hash: model.Hash(append([]string{r.inputs.RunID, string(s.Status)}, s.Evidence...)...)}
}

// Refusal says why a layer cannot have a status, or is empty.
func (r *Result) Refusal(layer int, status assess.Status) string {
	if layer == assess.CoverageLayer && status == assess.Present && r.Context.Capped() {
		return "layer 6 cannot be Present until mutation testing has run"
	}
	return ""
}

// LayerOf returns the layer that a question is about.
func (r *Result) LayerOf(q model.Question) assess.Layer {
	return r.Layers[slices.IndexFunc(r.Layers, func(l assess.Layer) bool { return r.layerSubject(l.Number).ID == q.Subjects[0].ID })]
}

// ScoreIf is the score that a status for one layer would give.
func (r *Result) ScoreIf(layer int, status assess.Status) assess.Score {
	trial := slices.Clone(r.Layers)
	trial[layer].Status = status
	return layers.Score(r.Context.Archetype, trial)
}

func (r *Result) layerQuestion(n int) model.Question {
	q := r.answers.Resolve(model.Question{
		Kind: KindLayer, Subjects: []model.Subject{r.layerSubject(n)}, Required: true,
		Title:   fmt.Sprintf("Layer %d: %s", n, assess.Topics[n].Name),
		Choices: []string{string(assess.Present), string(assess.Partial), string(assess.Missing)},
		Default: string(r.inputs.suggestions[n].Status),
	})
	if earlier, was := r.answers.Latest(KindLayer, q.Subjects...); was && q.Open() && slices.Contains(q.Choices, earlier.Answer) {
		q.Reason = fmt.Sprintf("the run or its evidence has changed since the answer %q", earlier.Answer)
	}
	if refusal := r.Refusal(n, assess.Status(q.Answer)); refusal != "" {
		q.Answer, q.Reason = "", refusal
	}
	return q
}

func (r *Result) layer(n int) assess.Layer {
	s := r.inputs.suggestions[n]
	l := assess.Layer{Number: n, Suggestion: s, Evidence: strings.Join(s.Evidence, " ")}
	if s.Status == assess.NA {
		l.Status, l.Gap = assess.NA, "-"
		return l
	}
	given, note := assess.Stored(r.inputs.supplied.Layers, n), ""
	if l.Status = given.Status; l.Status == "" {
		q := r.layerQuestion(n)
		r.LayerQuestions = append(r.LayerQuestions, q)
		l.Status, note = assess.Status(q.Answer), r.inputs.Folder.Clean(q.Note)
	}
	if l.Status != "" && l.Status != s.Status {
		verdict := "Set to " + l.Status.Label() + " by the assessor"
		if s.Status != "" {
			verdict += ", in place of the suggested " + s.Status.Label()
		}
		l.Evidence, l.Basis = wording.Paragraph(strings.TrimSuffix(verdict+": "+note, ": "), l.Evidence), note
	}
	text := r.fields(KindLayerText, r.layerSubject(n), fmt.Sprintf("layer %d", n))
	if own := cmp.Or(text["evidence"], given.Evidence, l.Evidence); own != l.Evidence {
		l.Evidence, l.Basis = own, own
	}
	if n == assess.CoverageLayer && r.Context.Capped() && !strings.Contains(l.Evidence, r.Context.CapNote()) {
		l.Evidence = wording.Paragraph(l.Evidence, layers.CapSentence(r.Context))
	}
	l.Gap = "-"
	if status := l.Counted(); status == assess.Partial || status == assess.Missing {
		l.Gap = cmp.Or(text["gap"], stated(given.Gap), s.Gap, wording.Sentence(l.Basis), layers.Needs[n])
	}
	return l
}

// stated is a gap's text, or empty for the dash that stands for none.
func stated(gap string) string {
	if gap == "-" {
		return ""
	}
	return gap
}

// edit is a decision that keeps the values which differ from the draft; with none left, the draft stands again.
func (r *Result) edit(kind string, subject model.Subject, asked string, values, drafts map[string]string) model.Decision {
	fields := r.cleaned(values)
	for key, value := range fields {
		if value == "" || value == r.inputs.Folder.Clean(drafts[key]) {
			delete(fields, key)
		}
	}
	return model.Decision{Kind: kind, Subjects: []model.Subject{subject}, Asked: asked, Answer: edited, Fields: fields}
}

// typed returns what the person last wrote, even if it no longer applies, so that a form loses no text.
func (r *Result) typed(kind string, subject model.Subject) map[string]string {
	d, _ := r.answers.Latest(kind, subject)
	return d.Fields
}

// LayerText is the evidence and gap to start an edit from.
func (r *Result) LayerText(n int) (evidence, gap string) {
	typed, l := r.typed(KindLayerText, r.layerSubject(n)), r.Layers[n]
	return cmp.Or(typed["evidence"], l.Evidence), cmp.Or(typed["gap"], stated(l.Gap))
}

// EditLayer replaces a layer's evidence and gap. Empty text brings back the suggestion's.
func (r *Result) EditLayer(n int, evidence, gap string) model.Decision {
	others := slices.DeleteFunc(slices.Clone(r.answers.All()), func(d model.Decision) bool { return d.Kind == KindLayerText })
	draft := r.inputs.Apply(model.Fold(others...)).Layers[n]
	return r.edit(KindLayerText, r.layerSubject(n), fmt.Sprintf("Evidence and gap of layer %d", n),
		map[string]string{"evidence": evidence, "gap": gap}, map[string]string{"evidence": draft.Evidence, "gap": draft.Gap})
}

func (r *Result) summarySubject() model.Subject {
	return model.Subject{ID: "summary", Hash: model.Hash(r.inputs.RunID, strings.ReplaceAll(r.draftSummary, wording.Code(r.Name), ""))}
}

// SummaryText is the summary to start an edit from.
func (r *Result) SummaryText() string {
	return cmp.Or(r.typed(KindSummary, r.summarySubject())["text"], r.Summary)
}

// EditSummary replaces the summary. Empty text brings back the generated one.
func (r *Result) EditSummary(text string) model.Decision {
	return r.edit(KindSummary, r.summarySubject(), "Summary", map[string]string{"text": text}, map[string]string{"text": r.draftSummary})
}
