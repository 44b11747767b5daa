package campaigns

import "auditdesk/model"

// Insights is what stands out in the coverage. Its lists hold UIDs, or the names of campaigns.
type Insights struct {
	// Solo are the issues that one campaign found. Severe are the Critical and High ones, and SevereSolo both.
	Solo, Severe, SevereSolo []string
	// Widest are the campaigns with the most issues, and MostFound the issues with the most campaigns.
	Widest, MostFound Leaders
	// Closest are the two campaigns that share the most issues. Level counts the other pairs that share as many.
	Closest Leaders
	Level   int
	// NothingNew are the campaigns without an issue of their own.
	NothingNew []string
	// Contested are the issues whose findings differ in severity, and that no ruling has settled.
	Contested []string
}

// Leaders are those with the highest count.
type Leaders struct {
	Names []string
	Count int
}

func (l *Leaders) enter(name string, count int) {
	if count > l.Count {
		*l = Leaders{Count: count}
	}
	if count == l.Count {
		l.Names = append(l.Names, name)
	}
}

// Insights works out what stands out.
func (r *Result) Insights() Insights {
	var in Insights
	for _, issue := range r.Issues {
		in.addIssue(issue)
	}
	for i, c := range r.Campaigns {
		in.Widest.enter(c.Name, r.Coverage[i].Issues)
		if r.Coverage[i].Solo == 0 {
			in.NothingNew = append(in.NothingNew, c.Name)
		}
		for j, other := range r.Campaigns[i+1:] {
			switch shared := r.Overlap[i][i+1+j]; {
			case shared > in.Closest.Count:
				in.Closest, in.Level = Leaders{Names: []string{c.Name, other.Name}, Count: shared}, 0
			case shared == in.Closest.Count:
				in.Level++
			}
		}
	}
	return in
}

func (in *Insights) addIssue(issue *Issue) {
	solo, severe := len(issue.Campaigns) == 1, issue.Severity.Rank() <= model.High.Rank()
	if solo {
		in.Solo = append(in.Solo, issue.UID)
	}
	if severe {
		in.Severe = append(in.Severe, issue.UID)
	}
	if solo && severe {
		in.SevereSolo = append(in.SevereSolo, issue.UID)
	}
	if issue.Contested() && !issue.Ruled {
		in.Contested = append(in.Contested, issue.UID)
	}
	in.MostFound.enter(issue.UID, len(issue.Campaigns))
}

// StatusCount is a row of the table of severities by status.
type StatusCount struct {
	Severity              model.Severity
	Open, Fixed, Accepted int
}

// ByStatus has a row for each of the five severities, worst first, and their sum.
func (r *Result) ByStatus() (rows []StatusCount, total StatusCount) {
	for _, severity := range model.Severities() {
		rows = append(rows, StatusCount{Severity: severity})
	}
	for _, issue := range r.Issues {
		rows[issue.Severity.Rank()].add(issue.Status)
		total.add(issue.Status)
	}
	return rows, total
}

func (c *StatusCount) add(status Status) {
	switch status {
	case Fixed:
		c.Fixed++
	case Accepted:
		c.Accepted++
	default:
		c.Open++
	}
}
