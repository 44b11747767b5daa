package assess

import (
	"cmp"
	"context"
	"os"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/assess/layers"
	"auditdesk/pipeline/assess/workdir"
)

// Inputs are what one assessment reads.
type Inputs struct {
	Folder workdir.Folder
	layers.Facts
	// Repo is nil without a repository at hand.
	Repo *checkout.Checkout
	// Earlier is the actions.json on disk.
	Earlier workdir.Earlier
	// ReplacesScorecard is set where scorecard.json on disk may be replaced without asking.
	ReplacesScorecard bool

	suggestions [assess.LayerCount]assess.Suggestion
	previous    []assess.ScorecardLayer
	supplied    assess.Scorecard
}

// read surveys the repository, and reads the given scorecard and what earlier runs left.
func (r *Inputs) read(ctx context.Context, scorecard string, report func(model.Check)) error {
	report(model.Running(checkRepository, ""))
	r.openRepository(ctx, report)
	if err := ctx.Err(); err != nil {
		return err
	}
	for layer := range r.suggestions {
		s := layers.Suggest(r.Facts, layer)
		// Evidence quotes the repository's commands.
		s.Evidence = wording.Each(s.Evidence, r.Folder.Clean)
		r.suggestions[layer] = s
	}
	return cmp.Or(r.readSupplied(scorecard, report), r.readEarlier(report))
}

func (r *Inputs) readSupplied(file string, report func(model.Check)) error {
	if file == "" {
		return nil
	}
	supplied, warnings, err := r.Folder.Supplied(file, r.Context)
	if err != nil {
		return err
	}
	r.supplied = supplied
	report(model.Passed("Scorecard", file+" gives "+wording.Count(len(supplied.Layers), "layer")))
	for _, warning := range warnings {
		report(model.Warned("Scorecard", warning, ""))
	}
	given, _ := os.Stat(file)
	stored, _ := os.Stat(r.Folder.Path(assess.ScorecardFile))
	r.ReplacesScorecard = os.SameFile(given, stored)
	return nil
}

func (r *Inputs) readEarlier(report func(model.Check)) error {
	previous, err := r.Folder.Previous(r.RunID)
	if err != nil {
		return err
	}
	r.previous = previous.Layers
	if previous.Warning != "" {
		report(model.Warned("Earlier scorecard", previous.Warning, "The statuses of the last run are not shown"))
	}
	if r.Earlier, err = r.Folder.Actions(); err != nil {
		return err
	}
	if n := len(r.Earlier.Actions); n > 0 {
		report(model.Passed("Earlier actions", wording.Count(n, "action")+" in "+assess.ActionsFile+"; one that recurs keeps its status"))
	}
	return nil
}

// Final is Apply for the moment of writing. It looks at the folder again, because others may have
// claimed or finished an action since the run began.
func (r *Inputs) Final(answers model.Answers) (*Result, error) {
	var err error
	if r.Earlier, err = r.Folder.Actions(); err != nil {
		return nil, err
	}
	result := r.Apply(answers)
	if len(result.faults) > 0 {
		return nil, &model.Problem{
			File:   r.Folder.Path(assess.DecisionsFile),
			Cause:  strings.Join(result.faults, "; "),
			Remedy: "Edit the row again in the Top 3 step, or correct that line",
		}
	}
	return result, result.check()
}
