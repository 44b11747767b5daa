package scoring

import (
	"cmp"
	"maps"
	"math/big"
	"slices"
	"strconv"

	"auditdesk/model"
	"auditdesk/model/campaigns"
)

// Score works out the issues, the leaderboard and the overlap. The order of its inputs does not matter.
// Points are exact fractions, so that equal points are equal however they were added up.
func Score(audits []*campaigns.Campaign, groups []campaigns.Judged, rules campaigns.Rules) *campaigns.Result {
	r := &campaigns.Result{
		Campaigns: slices.SortedFunc(slices.Values(audits), func(a, b *campaigns.Campaign) int { return cmp.Compare(a.Name, b.Name) }),
		Rules:     rules,
		Issues:    issues(groups, payeesOf(audits), newPrices(rules)),
		Points:    new(big.Rat),
	}
	for _, group := range groups {
		r.Excluded = append(r.Excluded, group.Excluded...)
		r.Rulings = append(r.Rulings, group.Rulings...)
	}
	slices.SortFunc(r.Excluded, func(a, b campaigns.Exclusion) int { return byKey(a.Finding, b.Finding) })
	r.Severities = severities(r.Issues)
	r.Coverage, r.Overlap = coverage(r)
	r.Auditors = auditors(r)
	for _, auditor := range r.Auditors {
		r.Points.Add(r.Points, auditor.Points)
	}
	rank(r.Auditors)
	divide(r.Auditors, r.Points, rules.Pot)
	return r
}

// Unruled returns groups on which nothing is ruled.
func Unruled(groups [][]*campaigns.Finding) []campaigns.Judged {
	judged := make([]campaigns.Judged, len(groups))
	for i, group := range groups {
		judged[i].Findings = group
	}
	return judged
}

func coverage(r *campaigns.Result) (counts []campaigns.Coverage, overlap [][]int) {
	index := make(map[string]int, len(r.Campaigns))
	counts = make([]campaigns.Coverage, len(r.Campaigns))
	for i, c := range r.Campaigns {
		index[c.Name] = i
		overlap = append(overlap, make([]int, len(r.Campaigns)))
	}
	for _, issue := range r.Issues {
		rows := make([]int, len(issue.Campaigns))
		for i, name := range issue.Campaigns {
			rows[i] = index[name]
		}
		for _, row := range rows {
			counts[row].Issues++
			if len(rows) == 1 {
				counts[row].Solo++
			}
			for _, column := range rows {
				overlap[row][column]++
			}
		}
	}
	return counts, overlap
}

// auditors returns the rows of the leaderboard by name, without ranks and shares.
func auditors(r *campaigns.Result) []campaigns.Auditor {
	byName, byCampaign := map[string]*campaigns.Auditor{}, map[string]*campaigns.Auditor{}
	for _, c := range r.Campaigns {
		name := c.AuditorName()
		if byName[name] == nil {
			byName[name] = &campaigns.Auditor{Name: name, Points: new(big.Rat)}
		}
		byCampaign[c.Name] = byName[name]
		addCampaign(byName[name], c)
	}
	for _, out := range r.Excluded {
		if out.Validity == campaigns.Invalid {
			byCampaign[out.Finding.Campaign].Invalid++
		}
	}
	for _, issue := range r.Issues {
		for _, credit := range issue.Credits {
			auditor := byName[credit.Auditor]
			auditor.Points.Add(auditor.Points, credit.Points)
			auditor.Issues++
			auditor.BySeverity[issue.Severity.Rank()]++
			if !issue.Shared() {
				auditor.Solo++
			}
		}
	}
	var rows []campaigns.Auditor
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		rows = append(rows, *byName[name])
	}
	return rows
}

func addCampaign(auditor *campaigns.Auditor, c *campaigns.Campaign) {
	auditor.Campaigns = append(auditor.Campaigns, c)
	auditor.Paid = auditor.Paid || !c.Unpaid
	auditor.Submitted += len(c.Findings) + len(c.Uncounted)
	for _, finding := range c.Uncounted {
		if finding.Disputed {
			auditor.Invalid++
		}
	}
}

func severities(issues []*campaigns.Issue) []campaigns.SeverityCount {
	var rows []campaigns.SeverityCount
	for _, severity := range model.Severities() {
		rows = append(rows, campaigns.SeverityCount{Severity: severity})
	}
	for _, issue := range issues {
		row := &rows[issue.Severity.Rank()]
		row.Count++
		row.Percent = 100 * float64(row.Count) / float64(len(issues))
	}
	return rows
}

// rank takes auditors in order of name. Equal points share a rank, and the next is skipped: 1, 1, 3.
func rank(auditors []campaigns.Auditor) {
	slices.SortStableFunc(auditors, func(a, b campaigns.Auditor) int { return b.Points.Cmp(a.Points) })
	for i := range auditors {
		auditors[i].Rank = i + 1
		if i > 0 && auditors[i].Points.Cmp(auditors[i-1].Points) == 0 {
			auditors[i].Rank = auditors[i-1].Rank
		}
	}
}

// divide rounds each share down, then gives the cents left over to the largest remainders.
// Where nobody has points, nobody has a share.
func divide(ranked []campaigns.Auditor, total *big.Rat, pot campaigns.Cents) {
	if total.Sign() == 0 {
		return
	}
	left := pot
	order, remainders := make([]int, len(ranked)), make([]*big.Rat, len(ranked))
	for i := range ranked {
		share := new(big.Rat).Quo(ranked[i].Points, total)
		part, _ := share.Float64()
		share.Mul(share, big.NewRat(int64(pot), 1))
		whole := new(big.Int).Quo(share.Num(), share.Denom())
		ranked[i].Share, ranked[i].Percent = campaigns.Cents(whole.Int64()), 100*part
		order[i], remainders[i] = i, share.Sub(share, new(big.Rat).SetInt(whole))
		left -= ranked[i].Share
	}
	slices.SortStableFunc(order, func(a, b int) int { return remainders[b].Cmp(remainders[a]) })
	for _, i := range order[:left] {
		ranked[i].Share++
	}
}

// prices gives the factors of the points as exact fractions. Those are slow, so issues share them.
type prices struct {
	rules   campaigns.Rules
	bases   map[model.Severity]*big.Rat
	factors map[int]*big.Rat
	credits map[terms]campaigns.Credit
}

// terms are all that a credit's points depend on.
type terms struct {
	severity model.Severity
	n        int
	score    float64
	paid     bool
}

func newPrices(rules campaigns.Rules) *prices {
	p := &prices{rules, map[model.Severity]*big.Rat{}, map[int]*big.Rat{}, map[terms]campaigns.Credit{}}
	for _, severity := range model.Severities() {
		p.bases[severity] = exact(rules.Base[severity])
	}
	return p
}

// exact is the decimal that was written, such as 9/10, not the nearest binary number.
func exact(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'f', -1, 64))
	return r
}

func (p *prices) uniqueness(severity model.Severity, n int) *big.Rat {
	if severity == model.Informational || n == 0 {
		n = 1
	}
	if p.factors[n] == nil {
		decay, power := exact(p.rules.Decay), big.NewInt(int64(n-1))
		above, below := new(big.Int).Exp(decay.Num(), power, nil), new(big.Int).Exp(decay.Denom(), power, nil)
		p.factors[n] = new(big.Rat).SetFrac(above, below.Mul(below, big.NewInt(int64(n))))
	}
	return p.factors[n]
}

func (p *prices) price(issue *campaigns.Issue, credit *campaigns.Credit) {
	key := terms{issue.PaidAs, issue.N, score(*credit), credit.Paid}
	priced, known := p.credits[key]
	if !known {
		priced.Quality, priced.Points = exact(key.score), new(big.Rat)
		priced.Quality.Quo(priced.Quality, big.NewRat(campaigns.FullScore, 1))
		if credit.Paid {
			priced.Points.Mul(issue.Base, priced.Quality).Mul(priced.Points, issue.Uniqueness)
		}
		p.credits[key] = priced
	}
	credit.Quality, credit.Points = priced.Quality, priced.Points
}
