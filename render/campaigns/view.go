package campaigns

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
	"auditdesk/model/wording"
	"auditdesk/render/escape"
)

// view is what the templates see.
type view struct {
	*campaigns.Result
	Grouping campaigns.Grouping
	Findings int
	Groups   []groupView
	// Lone are the issues of one finding, and Split those of several campaigns.
	Lone, Split []*campaigns.Issue
	// Unscored is set where some credit rests on a finding without a score.
	Unscored bool

	campaigns map[string]*campaigns.Campaign
	// issueOf and titles go by a finding's key. A finding that is ruled out keeps the issue of its group, if that is one.
	issueOf  map[string]*campaigns.Issue
	titles   map[string]string
	excluded map[*campaigns.Finding]campaigns.Exclusion
	// links has a merge that ties each finding to its group.
	links    map[*campaigns.Finding]campaigns.Pair
	position map[*campaigns.Issue]int
	related  map[*campaigns.Issue][]string
	// statements has the path of each auditor's.
	statements map[string]string
}

type groupView struct {
	*campaigns.Issue
	campaigns.Group
	Name, Keys, RuledOut string
}

func newView(r *campaigns.Result, grouping campaigns.Grouping) *view {
	v := &view{Result: r, Grouping: grouping, statements: statementPaths(r.Auditors)}
	v.indexFindings()
	v.indexIssues()
	v.indexGroups()
	v.crossReference()
	return v
}

func (v *view) indexFindings() {
	v.campaigns, v.titles = map[string]*campaigns.Campaign{}, map[string]string{}
	for _, c := range v.Campaigns {
		v.campaigns[c.Name] = c
		v.Findings += len(c.Findings)
		for _, f := range c.Findings {
			v.titles[f.Key()] = f.Title
		}
		for _, f := range c.Uncounted {
			v.titles[c.Name+"/"+f.ID] = f.Title
		}
	}
	v.excluded = map[*campaigns.Finding]campaigns.Exclusion{}
	for _, out := range v.Excluded {
		v.excluded[out.Finding] = out
	}
}

func (v *view) indexIssues() {
	v.issueOf, v.position = map[string]*campaigns.Issue{}, map[*campaigns.Issue]int{}
	for i, issue := range v.Issues {
		v.position[issue] = i
		for _, f := range issue.All() {
			v.issueOf[f.Key()] = issue
		}
		for _, credit := range issue.Credits {
			v.Unscored = v.Unscored || credit.Paid && !credit.Scored
		}
		if issue.Shared() {
			v.Split = append(v.Split, issue)
		}
	}
}

func (v *view) indexGroups() {
	groupOf := map[*campaigns.Finding]campaigns.Group{}
	v.links = map[*campaigns.Finding]campaigns.Pair{}
	for _, group := range v.Grouping.Groups {
		for _, f := range group.Findings {
			groupOf[f] = group
		}
		for _, link := range slices.Backward(group.Links) {
			v.links[link.A], v.links[link.B] = link, link
		}
	}
	key := func(f *campaigns.Finding) string { return escape.Inline(f.Key()) }
	for _, issue := range v.Issues {
		if len(issue.Findings) == 1 {
			v.Lone = append(v.Lone, issue)
			continue
		}
		v.Groups = append(v.Groups, groupView{
			Issue:    issue,
			Group:    groupOf[issue.Primary],
			Name:     fmt.Sprintf("G%02d", len(v.Groups)+1),
			Keys:     strings.Join(wording.Each(issue.Findings, key), " + "),
			RuledOut: wording.Join(wording.Each(issue.All()[len(issue.Findings):], key)),
		})
	}
}

func (v *view) Caveats() string { return Caveats(v.Result, v.Grouping) }

// Provisional is the caveats that can still change a share.
func (v *view) Provisional() string { return quote(provisional(v.Result, v.Grouping)) }

func (v *view) DuplicatesLeft() string { return wording.Sentence(DuplicatesLeft(v.Grouping)) }

func (v *view) Grid() string { return Grid(v.Result, nil) }

// PairTable lists pairs with the issues that their findings ended in.
func (v *view) PairTable(pairs []campaigns.Pair) string {
	t := escape.NewTable("Finding A", "Finding B", ">Score", "Rationale")
	side := func(f *campaigns.Finding) string {
		if _, out := v.excluded[f]; out {
			return escape.Cell(f.Key()) + " (ruled out)"
		}
		return escape.Cell(f.Key()) + " (" + v.issueOf[f.Key()].UID + ")"
	}
	for _, pair := range pairs {
		t.Row(side(pair.A), side(pair.B), number(pair.Score), escape.Cell(reason(pair)))
	}
	return t.String()
}

// BasePoints lists the base points in a line.
func (v *view) BasePoints() string {
	var parts []string
	for _, severity := range model.Severities() {
		parts = append(parts, string(severity)+" "+plain(v.Rules.Base[severity]))
	}
	return strings.Join(parts, ", ")
}

func (v *view) uniqueness(n float64) float64 { return math.Pow(v.Rules.Decay, n-1) / n }

// FactorTable illustrates the uniqueness formula.
func (v *view) FactorTable() string {
	t := escape.NewTable(">Finders (n)", ">Factor for each", ">Paid in all")
	for _, n := range []float64{1, 2, 3, 4, 5, 10} {
		t.Row(plain(n), rounded(v.uniqueness(n)), percent(100*n*v.uniqueness(n)))
	}
	return t.String()
}

func rounded(x float64) string { return plain(math.Round(x*1e5) / 1e5) }

// Example works out a Critical issue with two finders, for one of the given score.
func (v *view) Example(score float64) string {
	base, shared := v.Rules.Base[model.Critical], v.uniqueness(2)
	return fmt.Sprintf("%s × %s × %.2f = %.2f", plain(base), rounded(shared), score/5, base*shared*score/5)
}

// Phases is the table of STATE.md.
func (v *view) Phases() string {
	status := func(done bool) string {
		if done {
			return string(campaigns.Complete)
		}
		return string(campaigns.Pending)
	}
	list := wording.Count(len(v.Campaigns), "campaign") + ", " + wording.Count(v.Findings, "confirmed finding")
	if !v.Confirmed {
		list += "; the list is not confirmed"
	}
	dedup := wording.Count(len(v.Groups), "group") + ", " + wording.Count(len(v.Grouping.Answered), "pair") + " answered"
	if open := len(v.Grouping.Open); open > 0 {
		dedup += fmt.Sprintf(", %d left open", open)
	}
	if v.Grouping.ProbablyLeft() > 0 {
		dedup += "; " + DuplicatesLeft(v.Grouping)
	}
	t := escape.NewTable("Phase", "Task", "Status", "Notes")
	t.Row("0", "Campaign enumeration", status(v.Confirmed), list)
	t.Row("1", "Cross-campaign dedup", status(len(v.Grouping.Open) == 0), dedup)
	t.Row("2", "Unique issue generation", status(v.Unsettled == 0), wording.Count(len(v.Issues), "unique issue"))
	t.Row("3", "Coverage grid", status(true), fmt.Sprintf("%d shared, %d solo", len(v.Split), len(v.Issues)-len(v.Split)))
	t.Row("4", "Auditor scoring", status(true), fmt.Sprintf("%s points, a pot of %s", Points(v.Points), v.Rules.Pot))
	t.Row("5", "GitHub publication", string(cmp.Or(v.Publication.Status, campaigns.Pending)), escape.Cell(v.Publication.Note))
	return t.String()
}

// Notes is a table of all that was left out, assumed or overruled in reading, or empty.
func (v *view) Notes() string {
	t := escape.NewTable("Campaign", "File", "Kind", "Note")
	for _, c := range v.Campaigns {
		if c.Unfinished != "" {
			t.Row(escape.Cell(c.Name), campaigns.StateFile, "unfinished", escape.Cell(c.Unfinished))
		}
		for _, notice := range c.Notices {
			t.Row(escape.Cell(c.Name), escape.Cell(notice.File), string(notice.Kind), escape.Cell(notice.Text))
		}
	}
	for _, r := range v.Rulings {
		if r.AtImport && r.Kind == campaigns.KindSeverity {
			t.Row(escape.Cell(r.Campaign), escape.Cell("findings/"+r.ID), "ruling", "rated "+Ruled(r)+" at import")
		}
	}
	for _, out := range v.Excluded {
		t.Row(escape.Cell(out.Finding.Campaign), escape.Cell("findings/"+out.Finding.ID), "ruling", "ruled "+Validity(out.Validity))
	}
	if t.Empty() {
		return ""
	}
	return t.String()
}

// Published links to a GitHub issue.
func (v *view) Published(issue campaigns.GitHubIssue) string {
	if issue.Number == 0 {
		return "not published"
	}
	return fmt.Sprintf("[#%d](%s)", issue.Number, escape.Address(issue.URL))
}
