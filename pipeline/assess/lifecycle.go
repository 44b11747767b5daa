package assess

import (
	"cmp"
	"slices"

	"auditdesk/model"
	"auditdesk/model/assess"
)

// earlier finds a row in the actions.json on disk, under today's text or one that it had before.
func (r *Result) earlier(row assess.Row) (assess.Action, bool) {
	if row.Edited || row.Formerly == "" {
		return r.inputs.Earlier.Find(row.Action)
	}
	return r.inputs.Earlier.Find(row.Action, row.Formerly)
}

// Reopening is the question whether a row that was done stays done.
func (r *Result) Reopening(row assess.Row) model.Question {
	was, _ := r.earlier(row)
	finished := []string{r.inputs.RunID, row.Action}
	for _, field := range []*string{was.ClaimedBy, was.CompletedSHA} {
		finished = append(finished, *cmp.Or(field, new("")))
	}
	return r.answers.Resolve(model.Question{
		Kind: KindReopen, Subjects: []model.Subject{{ID: row.ID, Hash: model.Hash(finished...)}},
		Title: row.Action, Choices: []string{assess.Reopened, assess.Done},
	})
}

// lifecycle hands on the status of the same action in an earlier run. Only a person reopens one.
func (r *Result) lifecycle(row assess.Row) assess.Lifecycle {
	was, ok := r.earlier(row)
	if !ok {
		return assess.Lifecycle{Status: assess.Pending}
	}
	if was.Status != assess.Done && was.Status != assess.Reopened {
		return was.Lifecycle
	}
	q := r.Reopening(row)
	returned := was.Status == assess.Done && r.inputs.Earlier.RunID != r.inputs.RunID
	if returned || !q.Open() {
		r.Reopenings = append(r.Reopenings, q)
	}
	was.Status = cmp.Or(q.Answer, was.Status)
	return was.Lifecycle
}

// setAside lists the earlier actions that someone has taken up and that have no row now.
func (r *Result) setAside() []assess.Action {
	inTable := map[string]bool{}
	for _, row := range r.Rows {
		if was, ok := r.earlier(row); ok {
			inTable[was.Action] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.inputs.Earlier.Actions), func(a assess.Action) bool {
		return inTable[a.Action] || a.Lifecycle == assess.Lifecycle{Status: assess.Pending}
	})
}
