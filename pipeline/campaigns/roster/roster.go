// Package roster decides which campaigns count: those under the given paths, as the user's decisions amend them.
package roster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/pipeline/campaigns/discovery"
	"auditdesk/pipeline/campaigns/folder"
	"auditdesk/pipeline/shared/parallel"
	"auditdesk/pipeline/shared/paths"
)

// maxCampaigns bounds the list.
const maxCampaigns = 2_000

// Entry is a row of the list.
type Entry struct {
	*campaigns.Campaign
	// Dir is the folder on disk, if there is one.
	Dir string
	// Branch is set for a campaign that only another branch or worktree has.
	Branch   string
	Included bool

	// id is the entry's subject in decisions. folder is its name without a location.
	id, folder string
	// home is where a campaign under the paths lies, as decisions spell it.
	home string
	// lostPath is set where the entry stands for an added path that cannot be searched.
	lostPath bool
}

// Roster is the list of campaigns under the answers last applied.
type Roster struct {
	// Entries are the campaigns that were found, those under the paths first, then by name.
	Entries []*Entry
	// Passed are the folders that the search did not read.
	Passed []*model.Problem
	// Search is the look at other worktrees and branches.
	Search discovery.Search

	// out is the output folder, from which reports spell paths. Decisions spell them from home, the default
	// output folder, so that a log holds wherever it is put.
	out, home string
	given     discovery.Found
	reader    folder.Reader
	read      map[string]*campaigns.Campaign
	answers   model.Answers
	// edits are the decisions that Entries reflects.
	edits []model.Decision
	// interrupted is set where Entries does not reflect them yet.
	interrupted bool
	included    []*campaigns.Campaign
	findings    []*campaigns.Finding
	rulings     []campaigns.Ruling
	// misread are faults in the decisions on auditors.
	misread []*model.Problem
	ready   *model.Problem
}

// Find searches the paths. A campaign that several of them lead to comes once.
func Find(ctx context.Context, roots []string) (discovery.Found, error) {
	var all discovery.Found
	for _, path := range roots {
		found, err := discovery.Under(ctx, path)
		all.Dirs = append(all.Dirs, found.Dirs...)
		all.Passed = append(all.Passed, found.Passed...)
		if err != nil {
			return all, err
		}
		if len(found.Dirs)+len(found.Passed) == 0 && !discovery.IsOutput(path) {
			all.Passed = append(all.Passed, noCampaign(path))
		}
	}
	slices.Sort(all.Dirs)
	all.Dirs = slices.Compact(all.Dirs)
	return all, nil
}

// Load reads the campaigns that Find found under the paths, and those that exist only elsewhere in their repositories.
func Load(ctx context.Context, roots []string, given discovery.Found, out string, answers model.Answers) (*Roster, error) {
	r := &Roster{out: out, home: out, given: given, read: map[string]*campaigns.Campaign{}, answers: answers, edits: editsIn(answers)}
	if len(given.Dirs) > 0 {
		r.home = DefaultOutput(given.Dirs)
	}
	var folders []string
	for _, root := range roots {
		path := paths.Real(root)
		inReview := filepath.Base(filepath.Dir(path)) == discovery.ReviewFolder
		if filepath.Base(path) == campaigns.StateFile || inReview && discovery.IsCampaign(path) {
			path = filepath.Dir(path) // Many campaigns of one folder need one look at git.
		}
		folders = append(folders, path)
	}
	slices.Sort(folders)
	r.Search = discovery.Elsewhere(ctx, slices.Compact(folders), r.subjects(KindCampaign, Include))
	return r, r.rebuild(ctx)
}

// Apply brings the list up to date. Unless a decision on the list itself has changed, it reads nothing.
func (r *Roster) Apply(ctx context.Context, answers model.Answers) error {
	r.answers = answers
	edits := editsIn(answers)
	same := func(a, b model.Decision) bool {
		return a.ID == b.ID && a.Answer == b.Answer && slices.Equal(a.Subjects, b.Subjects)
	}
	if !r.interrupted && slices.EqualFunc(edits, r.edits, same) {
		return nil
	}
	r.edits = edits
	err := r.rebuild(ctx)
	r.interrupted = err != nil
	return err
}

// Included returns the campaigns that count, by name.
func (r *Roster) Included() []*campaigns.Campaign { return r.included }

// Findings returns their confirmed findings.
func (r *Roster) Findings() []*campaigns.Finding { return r.findings }

// Omitted returns the campaigns under the paths that the user left out.
func (r *Roster) Omitted() []*campaigns.Campaign {
	var omitted []*campaigns.Campaign
	for _, e := range r.Entries {
		if !e.Included && e.Branch == "" {
			omitted = append(omitted, e.Campaign)
		}
	}
	return omitted
}

func (r *Roster) rebuild(ctx context.Context) error {
	local, lost := r.local(ctx)
	remote, sources := r.elsewhere(local)
	entries := slices.Concat(local, remote)
	if len(entries) > maxCampaigns {
		cause := fmt.Sprintf("%d campaigns are more than the limit of %d", len(entries), maxCampaigns)
		return &model.Problem{Cause: cause, Remedy: "Name fewer paths"}
	}
	if err := r.readAll(ctx, entries, sources); err != nil {
		return err
	}
	r.name(entries)
	r.credit(entries)
	r.Entries = slices.Concat(entries, lost, r.lostBranches(local, remote))
	slices.SortStableFunc(r.Entries, func(a, b *Entry) int {
		return cmp.Or(cmp.Compare(min(len(a.Branch), 1), min(len(b.Branch), 1)), cmp.Compare(a.Name, b.Name))
	})
	r.included, r.findings = nil, nil
	for _, e := range r.Entries {
		if e.Included {
			r.included = append(r.included, e.Campaign)
		}
	}
	slices.SortStableFunc(r.included, func(a, b *campaigns.Campaign) int { return cmp.Compare(a.Name, b.Name) })
	for _, c := range r.included {
		r.findings = append(r.findings, c.Findings...)
	}
	r.ready = r.obstacle()
	return nil
}

// local lists the campaigns under the given and the added paths, and the added paths that are gone.
func (r *Roster) local(ctx context.Context) (local, lost []*Entry) {
	dirs, passed := slices.Clone(r.given.Dirs), slices.Clone(r.given.Passed)
	for _, id := range r.subjects(KindPath, Add) {
		found, err := discovery.Under(ctx, paths.Absolute(r.home, id))
		if err == nil && len(found.Dirs) == 0 {
			err = errors.New("holds no campaign any more")
		}
		if err != nil {
			entry := unreadable(id, "was added to the list, but "+model.Cause(err), "Restore it, or leave it out on the campaign list")
			entry.lostPath = true
			lost = append(lost, entry)
			continue
		}
		dirs = append(dirs, found.Dirs...)
		passed = append(passed, found.Passed...)
	}
	slices.Sort(dirs)
	dirs = slices.Compact(dirs)
	r.Passed = slices.DeleteFunc(passed, func(p *model.Problem) bool {
		return slices.ContainsFunc(dirs, func(dir string) bool { return dir == paths.Real(p.File) })
	})
	for _, dir := range dirs {
		local = append(local, &Entry{Dir: dir, folder: filepath.Base(dir), home: paths.Relative(r.home, dir)})
	}
	for i, id := range distinctNames(local) {
		local[i].id = id
		local[i].Included = !r.leftOut(local[i])
	}
	return local, lost
}

func unreadable(id, text, remedy string) *Entry {
	c := &campaigns.Campaign{Name: id, Location: id, Notices: []campaigns.Notice{{Kind: campaigns.Fault, Text: text, Remedy: remedy}}}
	return &Entry{Campaign: c, id: id, Included: true}
}

func (r *Roster) elsewhere(local []*Entry) ([]*Entry, map[string]discovery.Source) {
	taken := r.subjects(KindCampaign, Include)
	var entries []*Entry
	sources := map[string]discovery.Source{}
	for _, source := range r.Search.Sources {
		if r.merged(local, source.Path) || slices.ContainsFunc(local, func(e *Entry) bool { return e.Dir == source.Dir }) {
			continue
		}
		sources[source.ID()] = source
		entries = append(entries, &Entry{
			Dir: source.Dir, Branch: source.Branch, id: source.ID(),
			folder: filepath.Base(source.Path), Included: slices.Contains(taken, source.ID()),
		})
	}
	return entries, sources
}

// merged reports whether a campaign of another branch has since arrived under the paths.
func (r *Roster) merged(local []*Entry, path string) bool {
	return slices.ContainsFunc(r.Search.Checkouts, func(top string) bool {
		dir := filepath.Join(top, filepath.FromSlash(path))
		return slices.ContainsFunc(local, func(e *Entry) bool { return e.Dir == dir })
	})
}

// lostBranches stands in for the campaigns that were taken in from a branch which is not here.
func (r *Roster) lostBranches(local, remote []*Entry) []*Entry {
	var lost []*Entry
	for _, d := range r.edits {
		id, branch := d.Subjects[0].ID, d.Fields[fieldBranch]
		if d.Answer != Include || branch == "" || r.merged(local, strings.TrimPrefix(id, branch+":")) ||
			slices.ContainsFunc(remote, func(e *Entry) bool { return e.id == id }) {
			continue
		}
		remedy := "Fetch the branch " + branch + ", or leave it out on the campaign list"
		entry := unreadable(id, "was taken in, but no branch or worktree here has it", remedy)
		entry.Branch = branch
		lost = append(lost, entry)
	}
	return lost
}

// readAll reads, in parallel, the campaigns that it has not read before.
func (r *Roster) readAll(ctx context.Context, entries []*Entry, sources map[string]discovery.Source) error {
	return parallel.Each(ctx, len(entries), func() func(int) {
		return func(i int) {
			e := entries[i]
			e.Campaign = r.read[e.source()]
			if e.Campaign == nil {
				e.Campaign = r.readOne(ctx, e, sources[e.id])
			}
		}
	})
}

func (e *Entry) source() string { return cmp.Or(e.Dir, e.id) }

func (r *Roster) readOne(ctx context.Context, e *Entry, source discovery.Source) *campaigns.Campaign {
	if e.Dir != "" {
		c := r.reader.ReadDir(ctx, e.Dir)
		c.Location = paths.Relative(r.out, e.Dir)
		if e.Branch != "" {
			c.Location, c.OnBranch = e.id, true // In another clone the worktree is only a branch.
		}
		return c
	}
	files, err := source.Files(ctx)
	if err != nil {
		return unreadable(e.id, err.Error(), "Check the branch out in a worktree, or leave it out on the campaign list").Campaign
	}
	c := r.reader.ReadFS(ctx, files)
	c.Location, c.OnBranch = e.id, true
	return c
}

// name gives each campaign its name. One that is renamed is copied, so that whoever holds its findings sees the change.
func (r *Roster) name(entries []*Entry) {
	names := map[*Entry]string{}
	var included []*Entry
	for _, e := range entries {
		names[e] = e.folder
		if e.Included {
			included = append(included, e)
		}
	}
	for i, name := range distinctNames(included) {
		names[included[i]] = name
	}
	for e, name := range names {
		if e.Name != name {
			renamed := *e.Campaign
			renamed.Name, renamed.Findings = name, make([]*campaigns.Finding, len(e.Findings))
			for i, f := range e.Findings {
				copied := *f
				copied.Campaign = name
				renamed.Findings[i] = &copied
			}
			e.Campaign = &renamed
		}
		r.read[e.source()] = e.Campaign
	}
}
