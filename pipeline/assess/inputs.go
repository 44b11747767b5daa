package assess

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/assess"
	"auditdesk/model/wording"
	"auditdesk/pipeline/assess/checkout"
	"auditdesk/pipeline/assess/layers"
	"auditdesk/pipeline/assess/survey"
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

	options     Options
	suggestions [assess.LayerCount]assess.Suggestion
	previous    []assess.ScorecardLayer
	supplied    assess.Scorecard
}

// Open reads and checks the inputs, and reports each check.
func Open(ctx context.Context, folder workdir.Folder, options Options, report func(model.Check)) (*Inputs, error) {
	r := &Inputs{Folder: folder, options: options}
	var err error
	if r.Context, err = r.Folder.Context(); err != nil {
		return nil, err
	}
	r.checkMeasurements(report)
	report(model.Check{Name: "Repository", State: model.CheckRunning})
	r.openRepository(ctx, report)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for layer := range r.suggestions {
		s := layers.Suggest(r.Facts, layer)
		// Evidence quotes the repository's commands.
		s.Evidence = wording.Each(s.Evidence, r.Folder.Clean)
		r.suggestions[layer] = s
	}
	return r, cmp.Or(r.readSupplied(report), r.readEarlier(report))
}

const measureAgain = "Run the collector again for current figures"

func (r *Inputs) checkMeasurements(report func(model.Check)) {
	facts := []string{"software"}
	if r.Archetype.KnowledgeBase() {
		facts[0] = "a knowledge base"
	}
	if r.HasCode() {
		facts = append(facts, wording.Count(r.Summary.FilesScored, "file")+" scored")
	}
	facts = append(facts, wording.Count(len(r.Prescribed), "prescribed action"))
	if r.RunDate != "" {
		facts = append(facts, "measured on "+r.RunDate)
	}
	report(model.Passed("Measurements", strings.Join(facts, ", ")))
	for _, anomaly := range r.Anomalies {
		if anomaly.Code != "ZERO_FILES_SCORED" || !r.Archetype.KnowledgeBase() {
			report(model.Warned("Collector", anomaly.Code+": "+anomaly.Description, ""))
		}
	}
	wanted := []string{assess.DocGraphFile}
	if r.HasCode() {
		wanted = append(wanted, assess.HeatmapFile, assess.StatsFile)
	}
	have, _ := r.Folder.List() // Files reports a folder that cannot be listed.
	if lacking := slices.DeleteFunc(wanted, func(name string) bool { return slices.Contains(have, name) }); len(lacking) > 0 {
		report(model.Warned("Optional files", wording.Join(lacking)+wording.Agree(len(lacking), " is", " are")+" missing", "The report leaves out what would come from there"))
	}
}

func (r *Inputs) openRepository(ctx context.Context, report func(model.Check)) {
	var err error
	if r.options.Exported {
		r.Repo, err = checkout.Exported(r.Folder.Repo)
	} else {
		r.Repo, err = checkout.Open(ctx, r.Folder.Repo)
	}
	if err != nil {
		r.NoSurvey = err.Error()
		report(model.Warned("Repository", r.NoSurvey+", so layers 2 to 8 get no suggestion", "Run in the repository that was measured, or judge those layers yourself"))
		return
	}
	r.Survey = survey.Take(r.Repo, r.Scope)
	detail := wording.Count(len(r.Repo.Files), "tracked file")
	if main := r.Survey.Main(); main.Name != "" {
		detail += ", mainly " + main.Name
	}
	report(model.Passed("Repository", detail))
	if unread := r.Survey.Unread; len(unread) > 0 {
		report(model.Warned("Tracked files", wording.Some(unread, 3), "The suggestions take no account of what could not be read"))
	}
	if !r.options.Exported {
		report(r.checkCommit())
	}
}

func (r *Inputs) checkCommit() model.Check {
	const name = "Commit"
	c, head := r.Commit, r.Repo.Head
	measured := cmp.Or(c.SHA, c.Short)
	short := func(sha string) string { return sha[:min(len(sha), 12)] }
	switch {
	case !c.Available || measured == "":
		return model.Warned(name, "the measurements name no commit: "+c.Why(), "")
	case !strings.HasPrefix(head, measured):
		return model.Warned(name, fmt.Sprintf("measured at %s, but HEAD is %s", short(measured), cmp.Or(short(head), "not a commit")), measureAgain)
	case c.Dirty:
		return model.Warned(name, "measured at HEAD ("+short(head)+") with uncommitted changes", "")
	case c.Behind > 0:
		return model.Warned(name, fmt.Sprintf("measured at HEAD (%s), which was %s behind %s", short(head), wording.Count(c.Behind, "commit"), c.Upstream), "")
	}
	return model.Passed(name, "measured at HEAD ("+short(head)+")")
}

func (r *Inputs) readSupplied(report func(model.Check)) error {
	if r.options.Scorecard == "" {
		return nil
	}
	supplied, warnings, err := r.Folder.Supplied(r.options.Scorecard, r.Context)
	if err != nil {
		return err
	}
	r.supplied = supplied
	report(model.Passed("Scorecard", r.options.Scorecard+" gives "+wording.Count(len(supplied.Layers), "layer")))
	for _, warning := range warnings {
		report(model.Warned("Scorecard", warning, ""))
	}
	given, _ := os.Stat(r.options.Scorecard)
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
	names, err := r.Folder.List()
	if err != nil {
		return nil, err
	}
	names = append(names, assess.ReportFile, assess.ActionsFile, assess.ScorecardFile)
	if len(answers.All()) > 0 {
		names = append(names, assess.DecisionsFile)
	}
	slices.Sort(names)
	result.Outputs = slices.Compact(names)
	return result, result.check()
}
