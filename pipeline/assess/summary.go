package assess

import (
	"cmp"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/wording"
)

func (r *Result) summarySubject() model.Subject {
	return model.Subject{ID: "summary", Hash: model.Hash(r.inputs.RunID, strings.ReplaceAll(r.draftSummary, wording.Code(r.Name), ""))}
}

// editedSummary is the person's own summary, if it still holds.
func (r *Result) editedSummary() string {
	// Layers answered for this very run, and no answer since the edit, mean the same facts even if we word them otherwise.
	all := r.answers.All()
	sameRun := !r.Context.Own() && len(r.LayerQuestions) > 0 && !slices.ContainsFunc(r.LayerQuestions, model.Question.Open)
	if sameRun && len(all) > 0 && all[len(all)-1].Kind == KindSummary {
		return r.cleaned(all[len(all)-1].Fields)["text"]
	}
	return r.fields(KindSummary, r.summarySubject(), "the summary")["text"]
}

// SummaryText is the summary to start an edit from.
func (r *Result) SummaryText() string {
	return cmp.Or(r.typed(KindSummary, r.summarySubject())["text"], r.Summary)
}

// EditSummary replaces the summary. Empty text brings back the generated one.
func (r *Result) EditSummary(text string) model.Decision {
	return r.edit(KindSummary, r.summarySubject(), "Summary", map[string]string{"text": text}, map[string]string{"text": r.draftSummary})
}
