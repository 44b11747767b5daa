package campaigns

import (
	"context"
	"errors"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	publishpipeline "auditdesk/pipeline/publish"
	"auditdesk/ui/app/flow"
	publishui "auditdesk/ui/publish"
)

// Written is Rebuild as the publish workflow takes it.
func Written(ctx context.Context, out string, answers model.Answers) (*campaigns.Result, campaigns.Grouping, error) {
	a, err := Rebuild(ctx, out, answers)
	if err != nil {
		return nil, campaigns.Grouping{}, err
	}
	return a.Result, a.Grouping, nil
}

// recallPublication makes what has been published, or the choice not to, part of the result.
func (w *workflow) recallPublication() error {
	log, err := publishpipeline.ReadLog(w.out)
	if err == nil {
		w.written.Result.Publication = log.Publication(w.written.Result.Issues, w.answers)
	}
	return w.reworded(err)
}

// publishing offers the optional last step.
func (w *workflow) publishing() []flow.Action {
	actions := publishui.Actions(w.env, Written, w.out, w.written.Result.Publication)
	for i, action := range actions {
		if w.Demo && action.Key != publishui.SkipKey {
			actions[i].Do = func() (flow.Outcome, error) {
				return flow.Outcome{}, errors.New("the demo sends nothing; on your own reports this key leads to a preview")
			}
		}
	}
	return actions
}
