package roster

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/shared/paths"
)

// The kinds of decision on the list, each with its answers.
const (
	KindList = "campaigns"
	Complete = "complete"

	KindCampaign = "campaign"
	Include      = "include"
	Exclude      = "exclude"

	KindPath = "campaign-path"
	Add      = "add"
	Remove   = "remove"
)

const (
	fieldBranch   = "branch"
	fieldLocation = "location"
)

// Kinds lists the kinds of decision that are made on the list.
func Kinds() []string {
	return []string{KindList, KindCampaign, KindPath, campaigns.KindAuditor, campaigns.KindPay}
}

func editsIn(answers model.Answers) []model.Decision {
	var edits []model.Decision
	for _, d := range answers.All() {
		if slices.Contains(Kinds(), d.Kind) && d.Kind != KindList && len(d.Subjects) == 1 {
			edits = append(edits, d)
		}
	}
	return edits
}

func (r *Roster) subjects(kind, answer string) []string {
	var ids []string
	for _, d := range r.edits {
		if d.Kind == kind && d.Answer == answer {
			ids = append(ids, d.Subjects[0].ID)
		}
	}
	return ids
}

func (r *Roster) leftOut(e *Entry) bool {
	d, decided := r.latest(KindCampaign, e)
	return decided && d.Answer == Exclude
}

// namedBy goes by name or, where a namesake has since changed the name, by location.
func (e *Entry) namedBy(d model.Decision) bool {
	return d.Subjects[0].ID == e.id || e.home != "" && d.Fields[fieldLocation] == e.home
}

// latest returns the last decision of a kind on an entry.
func (r *Roster) latest(kind string, e *Entry) (model.Decision, bool) {
	for _, d := range slices.Backward(r.edits) {
		if d.Kind == kind && e.namedBy(d) {
			return d, true
		}
	}
	return model.Decision{}, false
}

// Toggle returns the decision that leaves out an entry that counts, or takes in one that does not.
func (r *Roster) Toggle(e *Entry) model.Decision {
	d := model.Decision{Kind: KindCampaign, Subjects: []model.Subject{{ID: e.id}}, Answer: Include, Asked: "Count the campaign " + e.id}
	if e.Included {
		d.Answer = Exclude
	}
	switch {
	case e.lostPath:
		return pathDecision(e.id, Remove)
	case e.Branch != "":
		d.Fields = map[string]string{fieldBranch: e.Branch}
	default:
		d.Fields = map[string]string{fieldLocation: e.home}
	}
	return d
}

// AddPath returns the decision that adds the campaigns under a path, and how many of them are new.
func (r *Roster) AddPath(ctx context.Context, path string) (model.Decision, int, error) {
	found, err := discovery.Under(ctx, path)
	if err != nil {
		return model.Decision{}, 0, err
	}
	if len(found.Dirs) == 0 {
		return model.Decision{}, 0, noCampaign(path)
	}
	fresh := slices.DeleteFunc(found.Dirs, func(dir string) bool {
		return slices.ContainsFunc(r.Entries, func(e *Entry) bool { return e.Dir == dir && e.Branch == "" })
	})
	if len(fresh) == 0 {
		return model.Decision{}, 0, &model.Problem{File: path, Cause: "holds only campaigns that are already on the list"}
	}
	return pathDecision(paths.Relative(r.home, paths.Real(path)), Add), len(fresh), nil
}

func pathDecision(id, answer string) model.Decision {
	return model.Decision{Kind: KindPath, Subjects: []model.Subject{{ID: id}}, Answer: answer, Asked: "Search the path " + id}
}

// noCampaign is the error for a path under which nothing was found.
func noCampaign(path string) *model.Problem {
	return &model.Problem{
		File:   path,
		Cause:  "holds no campaign (" + discovery.ReviewFolder + "/NAME/STATE.md)",
		Remedy: "Name the folder that holds your campaigns, or make them from reports with `auditdesk import`",
	}
}

// Question asks whether the list is complete. Its subjects are the campaigns, so an answer covers that exact set.
func (r *Roster) Question() model.Question {
	q := model.Question{
		Kind: KindList, Choices: []string{Complete}, Required: true, Default: Complete,
		Title: fmt.Sprintf("Is the list of %d campaigns complete?", len(r.included)),
	}
	for _, c := range r.included {
		q.Subjects = append(q.Subjects, model.Subject{ID: c.Name, Hash: model.Hash(c.Commit)})
	}
	q = r.answers.Resolve(q)
	switch {
	case q.Open() && q.Reason == "":
		q.Reason = r.sinceConfirmed(q.Subjects)
	case !q.Open() && r.ready != nil:
		q.Answer, q.Reason = "", "a campaign can no longer be read"
	}
	return q
}

func (r *Roster) sinceConfirmed(now []model.Subject) string {
	for _, d := range slices.Backward(r.answers.All()) {
		if d.Kind != KindList {
			continue
		}
		var changes []string
		if names := missing(now, d.Subjects); names != "" {
			changes = append(changes, "added "+names)
		}
		if names := missing(d.Subjects, now); names != "" {
			changes = append(changes, "gone "+names)
		}
		return "the list has changed since it was confirmed: " + strings.Join(changes, "; ")
	}
	return ""
}

func missing(these, from []model.Subject) string {
	const most = 5
	var names []string
	for _, s := range these {
		if !slices.ContainsFunc(from, func(other model.Subject) bool { return other.ID == s.ID }) {
			names = append(names, s.ID)
		}
	}
	return wording.Some(names, most)
}

// File locates the subject of one of the entry's notices.
func (e *Entry) File(notice campaigns.Notice) string {
	if e.Dir == "" {
		return strings.TrimSuffix(e.Location+"/"+notice.File, "/")
	}
	return filepath.Join(e.Dir, filepath.FromSlash(notice.File))
}

// Faults returns what has to be mended in the campaigns that count.
func (r *Roster) Faults() []*model.Problem {
	var faults []*model.Problem
	for _, e := range r.Entries {
		if !e.Included {
			continue
		}
		for _, notice := range e.NoticesOf(campaigns.Fault) {
			faults = append(faults, &model.Problem{File: e.File(notice), Cause: notice.Text, Remedy: notice.Remedy})
		}
	}
	return faults
}

// Ready returns why the list cannot be confirmed or reported on, if anything keeps it from that.
func (r *Roster) Ready() *model.Problem { return r.ready }

func (r *Roster) obstacle() *model.Problem {
	if faults := r.Faults(); len(faults) > 0 {
		return faults[0]
	}
	if len(r.misread) > 0 {
		return r.misread[0]
	}
	if len(r.included) >= 2 {
		return nil
	}
	problem := &model.Problem{
		Cause:  "no campaign counts, and it takes at least two",
		Remedy: "Name the path of another, or make one from a report with `auditdesk import`",
	}
	if len(r.included) == 1 {
		problem.Cause = "only one campaign counts, " + r.included[0].Name + ", and it takes at least two"
	}
	if len(r.Entries) >= 2 {
		problem.Remedy = "Take in another on the campaign list"
	}
	return problem
}
