package campaigns

import (
	"context"

	"auditdesk/configs"
	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/roster"
	"auditdesk/pipeline/campaigns/scoring/recheck"
	"auditdesk/pipeline/shared/paths"
)

// Aggregation is a result that has passed its checks.
type Aggregation struct {
	// Out is the output folder.
	Out      string
	Result   *campaigns.Result
	Grouping campaigns.Grouping
	// Changes say how it differs from the reports that were there before.
	Changes []string
	// Pins are the lines for the log that keep its UIDs for good, where it lacks any.
	Pins []model.Decision
}

func (r *Run) aggregate(ctx context.Context) (*Aggregation, error) {
	if problem := r.Roster.Ready(); problem != nil {
		return nil, r.Reworded(problem)
	}
	if err := r.Duplicates.index(ctx, func(model.Progress) {}); err != nil {
		return nil, err
	}
	// The rulings have not met the groups yet if those were only just indexed.
	if err := r.Apply(ctx, r.answers); err != nil {
		return nil, err
	}
	result := *r.Issues.Result()
	result.Checks = recheck.Checks(&result)
	pins := r.Issues.numbering.ledger.Record(result.Issues)
	return &Aggregation{Out: r.out, Result: &result, Grouping: r.Duplicates.Grouping(), Pins: pins}, recheck.Err(result.Checks)
}

// Rebuild works out the result for an output folder from that folder's manifest and decisions.
// It is that of the written reports unless a campaign or an answer has changed since.
func Rebuild(ctx context.Context, out string, answers model.Answers) (*Aggregation, error) {
	out = paths.Real(out)
	stored, err := ReadManifest(out)
	if err != nil {
		return nil, err
	}
	config := configs.Default()
	config.Campaigns, config.Dedup = stored.Campaigns, stored.Dedup
	r := New(Options{Paths: stored.Paths, Config: config})
	r.out = out
	r.reset()
	if r.found, err = roster.Find(ctx, r.Paths); err != nil {
		return nil, r.Reworded(err)
	}
	if r.Roster, err = roster.Load(ctx, r.Paths, r.found, out, answers); err != nil {
		return nil, err
	}
	if err := r.Apply(ctx, answers); err != nil {
		return nil, err
	}
	return r.aggregate(ctx)
}
