package campaigns

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"auditdesk/model"
	"auditdesk/model/campaigns"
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
	issueOf   map[string]*campaigns.Issue
	related   map[*campaigns.Issue][]string
}

type groupView struct {
	*campaigns.Issue
	campaigns.Group
	Name, Keys string
}

func newView(r *campaigns.Result, grouping campaigns.Grouping) *view {
	v := &view{Result: r, Grouping: grouping, campaigns: map[string]*campaigns.Campaign{}, issueOf: map[string]*campaigns.Issue{}}
	for _, c := range r.Campaigns {
		v.campaigns[c.Name] = c
		v.Findings += len(c.Findings)
	}
	groupOf := map[*campaigns.Finding]campaigns.Group{}
	for _, group := range grouping.Groups {
		for _, f := range group.Findings {
			groupOf[f] = group
		}
	}
	for _, issue := range r.Issues {
		var keys []string
		for _, f := range issue.Findings {
			v.issueOf[f.Key()] = issue
			keys = append(keys, escape.Inline(f.Key()))
		}
		for _, credit := range issue.Credits {
			v.Unscored = v.Unscored || !credit.Finding.Scored
		}
		if issue.Shared() {
			v.Split = append(v.Split, issue)
		}
		if len(keys) == 1 {
			v.Lone = append(v.Lone, issue)
		} else {
			v.Groups = append(v.Groups, groupView{issue, groupOf[issue.Primary], fmt.Sprintf("G%02d", len(v.Groups)+1), strings.Join(keys, " + ")})
		}
	}
	v.crossReference()
	return v
}

func (v *view) Caveats() string { return Caveats(v.Result, len(v.Grouping.Open)) }

func (v *view) Grid() string { return Grid(v.Result, nil) }

// PairTable lists pairs with the issues that their findings ended in.
func (v *view) PairTable(pairs []campaigns.Pair) string {
	t := escape.NewTable("Finding A", "Finding B", ">Score", "Rationale")
	side := func(f *campaigns.Finding) string { return escape.Cell(f.Key()) + " (" + v.issueOf[f.Key()].UID + ")" }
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
	list := escape.Count(len(v.Campaigns), "campaign") + ", " + escape.Count(v.Findings, "confirmed finding")
	if !v.Confirmed {
		list += "; the list is not confirmed"
	}
	dedup := escape.Count(len(v.Groups), "group") + ", " + escape.Count(len(v.Grouping.Answered), "pair") + " answered"
	if open := len(v.Grouping.Open); open > 0 {
		dedup += fmt.Sprintf(", %d left open", open)
	}
	t := escape.NewTable("Phase", "Task", "Status", "Notes")
	t.Row("0", "Campaign enumeration", status(v.Confirmed), list)
	t.Row("1", "Cross-campaign dedup", status(len(v.Grouping.Open) == 0), dedup)
	t.Row("2", "Unique issue generation", status(true), escape.Count(len(v.Issues), "unique issue"))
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
	address := strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "|", "%7C", "<", "%3C", `\`, "%5C").Replace(escape.Line(issue.URL))
	return fmt.Sprintf("[#%d](%s)", issue.Number, address)
}
